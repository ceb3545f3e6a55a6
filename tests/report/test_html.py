"""The HTML report, parsed and in a browser."""

import json
import os
import shutil
import subprocess
from dataclasses import replace
from html.parser import HTMLParser
from http.server import BaseHTTPRequestHandler, HTTPServer
from threading import Thread

import pytest

import verify
from verify.report.as_html import to_html
from verify.report.as_json import to_json
from verify.report.graph import NODE_HEIGHT, lay_out, route
from verify.report.typeset import typeset
from verify.results import Certificate, Outcome, Report, Result, Trials, Verdict

CHROMIUM = shutil.which("chromium")
FLAGS = [
    *("--headless", "--disable-gpu", "--disable-quic", "--no-first-run", "--disable-background-networking"),
    *("--disable-component-update", "--disable-sync", "--enable-logging=stderr"),
    *(["--no-sandbox"] if hasattr(os, "geteuid") and os.geteuid() == 0 else []),
]


class Parsed(HTMLParser):
    def __init__(self, report):
        super().__init__()
        self.tags, self.attributes, self.text = set(), [], ""
        self.feed(to_html(report, {"seed": 7}))
        self.text = " ".join(self.text.split())

    def handle_starttag(self, tag, attributes):
        self.tags.add(tag)
        self.attributes += attributes

    def handle_data(self, data):
        self.text += data

    def values(self, name):
        return {value for key, value in self.attributes if key == name}


def citing(id, *names, file="notes.py"):
    claim = Outcome("a ≤ b", 1, Verdict.PROVED, certificate=Certificate((), ("logic",), names))
    return Result(id, "", file, 1, claim)


def edges(*results):
    return {(a.name if a.position is None else a.position, b.position) for a, b in lay_out(Report(results)).edges}


def test_it_holds_the_verdicts_and_their_evidence(results):
    page = Parsed(Report((*results.values(), citing("user", "good")), interrupted=True))
    for part in (
        "✓ Step 1 is proved",
        "✗ Step 2 is refuted notes.py:4",
        "the square (a − b)²",
        "Counterexample in dimension 2: a = 1/2 f = t ↦ |t|",
        "left side|1/2|right side−7",
        "It meets the hypotheses as understood",
        r"b.tex:2:5: no such command a + \oops",
        "nothing in it was refuted",
        "Results used: good",
        "orderSquares, sums and products",
        "Interrupted",
        "seed 7",
    ):
        assert part in page.text
    assert "cauchy-schwarz" not in page.text
    assert page.values("href") - {f"#{id}" for id in page.values("id")} == {"data:,"}
    assert "nothing to check" in Parsed(Report(())).text


def test_slack_is_plotted_in_html_and_stays_out_of_json(results):
    claim = replace(results["good"].claim, trials=Trials(2000, 1500, 1.0, ratio_counts=(1000, 0, 1, 250)))
    report = Report((replace(results["good"], claim=claim),))
    page = Parsed(report)
    assert "in 1,251 of them, with 250 within 25% of the bound" in page.text
    assert (page.values("x"), page.values("height")) == ({"0", "2", "3"}, {"1.0", "0.04", "0.25"})
    assert "figure" not in Parsed(Report((results["good"],))).tags
    [result] = json.loads(to_json(report, {}, 0))["results"]
    assert list(result["trials"]) == ["run", "admissible", "tightest_ratio", "tightest", "note"]


def test_the_workers_count_the_ratios_of_inequalities_only():
    a = verify.real("a")
    lemma = verify.Lemma("third")
    lemma.claim(a**2 + 1 <= 3 * a**2 + 3)
    lemma.chain(2 * (a**2 + 1)).eq(2 * a**2 + 2)
    [result] = verify.check(lemma, jobs=1, trials=200)
    trials = result.claim.trials
    assert {bin: count for bin, count in enumerate(trials.ratio_counts) if count} == {6: trials.admissible}
    assert result.steps[0].tested
    assert not any(result.steps[0].trials.ratio_counts)


def test_input_stays_text(hostile, markup):
    page = Parsed(hostile)
    assert page.tags.isdisjoint({"script", "img"})
    assert not any("alert" in value for _, value in page.attributes)
    assert page.text.isprintable()
    assert f": {markup}" + r"\n# e\x00\x1b[31m\ud800\uffff\u202e" in page.text


@pytest.mark.parametrize(
    ("formula", "expected"),
    [
        ("K_F² < 1", "K<sub>F</sub>² &lt; 1"),
        ("Σ_{k=0}^{n−1} x_{k+1}", "Σ<sub>k=0</sub><sup>n−1</sup> x<sub>k+1</sub>"),
        ("(1 − a)^k·b^(1/2)", "(1 − a)<sup>k</sup>·b<sup>1/2</sup>"),
        ("2^f(x) + 2^k² + 2^1.5", "2^f(x) + 2^k² + 2^1.5"),
        ("step_size·prox_g(x)", "step_size·prox<sub>g</sub>(x)"),
        ("x_{<b>}", "x<sub>&lt;b&gt;</sub>"),
    ],
)
def test_indices_are_set_only_where_their_extent_is_plain(formula, expected):
    assert str(typeset(formula)).replace("<var>", "").replace("</var>", "") == expected


def test_variables_are_italic_and_words_are_not():
    assert typeset("f is L-smooth") == "<var>f</var> is <var>L</var>-smooth"


def test_the_graph_has_results_but_no_rules_or_own_steps():
    results = citing("c", "a", "b", "norm", "step 1 of c"), citing("b", "a"), citing("a", "tool"), citing("alone")
    assert edges(*results) == {(1, 0), (2, 1), ("tool", 2)}  # a → c is implied
    graph = lay_out(Report(results))
    assert [node.name for node in graph.nodes] == ["tool", "a", "b", "c"]
    assert all(a.x + a.width < b.x < b.x + b.width <= graph.width for a, b in graph.edges)


def test_a_long_chain_keeps_only_its_links_and_reads_each_result_a_few_times(monkeypatch):
    count, reads = 300, []
    monkeypatch.setattr(Result, "verdict", property(lambda result: reads.append(1) or result.claim.verdict))
    results = [citing("r0"), *(citing(f"r{n}", f"r{n - 1}", f"r{n // 2}", "r0") for n in range(1, count))]
    assert edges(*results) == {(n - 1, n) for n in range(1, count)}
    to_html(Report(tuple(results)), {})
    assert len(reads) < 30 * count


def test_a_circle_of_shared_ids_does_not_hide_who_cites_it():
    assert edges(citing("a", "b"), citing("b", "a", file="theirs.py"), citing("c", "a", "b")) & {(0, 2), (1, 2)}


def test_a_long_edge_does_not_pass_behind_a_node():
    nodes = lay_out(Report((citing("c", "a", "b"), citing("a"), citing("b", "z"), citing("z")))).nodes
    a, b, c, _ = sorted(nodes, key=lambda node: node.name)
    _, (left, y), (right, same_y), _ = (map(int, part.split()[-2:]) for part in route(a, c)[1:].split("C"))
    assert (left, right, y) == (b.x, b.x + b.width, same_y)
    assert 0 < y < b.y or y > b.y + NODE_HEIGHT


def test_supporting_lemmas_are_folded_and_edges_pass_through_them(results):
    tool, deeper = (replace(each, supporting=True) for each in (citing("tool", "deeper"), citing("deeper", "a")))
    assert edges(tool, deeper, citing("a"), citing("b", "tool")) == {(2, 3)}
    broken = replace(results["slip"], supporting=True)
    leading, folded = to_html(Report((tool, broken, citing("b", "tool"))), {}).split('<section id="supporting">')
    assert ('id="result-1"' in leading, 'id="result-2"' in leading, 'id="result-0"' in folded) == (True, True, True)
    assert "supporting" not in Parsed(Report((tool,))).values("id")


def test_a_shared_id_is_not_taken_for_another_result(results):
    theirs, others = citing("a", file="theirs.py"), citing("a", file="others.py")
    assert edges(theirs, citing("a"), citing("b", "a")) == {(1, 2)}
    assert edges(theirs, others, citing("b", "a")) == {("a", 2)}
    assert edges(replace(results["known"], id="a"), citing("b", "a")) == {("a", 1)}
    assert edges(citing("a", "a")) == {("a", 0)}
    assert edges(citing("a", "b"), citing("b", "a", file="theirs.py")) == {(0, 1), (1, 0)}


def browse(folder, html):
    """The console's messages, and the addresses that the page asked for."""
    folder.mkdir()
    page, log = folder / "report.html", folder / "network.json"
    page.write_text(html, encoding="utf-8")
    command = [CHROMIUM, *FLAGS, f"--user-data-dir={folder / 'profile'}", f"--log-net-log={log}", "--dump-dom"]
    done = subprocess.run([*command, page.as_uri()], capture_output=True, encoding="utf-8", timeout=120, check=True)
    assert "Trusted rules used" in done.stdout
    requests = [event.get("params", {}) for event in json.loads(log.read_text(encoding="utf-8"))["events"]]
    # The browser's own requests have no origin.
    asked = {each["url"] for each in requests if each.get("initiator", "not an origin") != "not an origin"}
    return [line for line in done.stderr.splitlines() if ":CONSOLE" in line], asked


@pytest.mark.skipif(CHROMIUM is None, reason="chromium is not on PATH")
def test_the_librarys_report_logs_no_error_and_requests_nothing(tmp_path, library_report):
    html = to_html(library_report, {})
    assert all(part in html for part in ("<mfrac>", "Dependency graph", "Both sides of the relation"))
    assert browse(tmp_path / "library", html) == ([], set())


@pytest.mark.skipif(CHROMIUM is None, reason="chromium is not on PATH")
def test_a_browser_logs_no_error_and_requests_nothing(tmp_path, results, hostile):
    html = to_html(Report((*results.values(), *hostile, citing("user", "good")), hostile.problems), {})
    assert browse(tmp_path / "report", html) == ([], set())

    # The same watch does see a page that loads something, here from a server of this test's.
    with HTTPServer(("127.0.0.1", 0), BaseHTTPRequestHandler) as server:
        Thread(target=server.serve_forever, daemon=True).start()
        address = f"http://127.0.0.1:{server.server_port}/image.png"
        images = f'<img src="{address}"><img src="blocked.png"></main>'
        spoilt = html.replace("img-src data:", f"img-src data: {address}").replace("</main>", images)
        messages, asked = browse(tmp_path / "spoilt", spoilt)
        server.shutdown()
    assert asked == {address}
    assert any("blocked.png" in message for message in messages)
