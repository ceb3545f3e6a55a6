"""A long document that is mostly out of scope, in every format."""

import json
from dataclasses import replace
from urllib.parse import unquote
from xml.etree.ElementTree import fromstring

import pytest

from verify.report import coverage
from verify.report.as_github import to_github
from verify.report.as_html import to_html
from verify.report.as_json import to_json
from verify.report.as_junit import to_junit
from verify.report.as_markdown import to_markdown
from verify.report.as_scripts import to_scripts
from verify.report.detail import write_whole
from verify.report.page import plain_text
from verify.report.summary import write_summary
from verify.results import Counterexample, Outcome, Problem, Report, Result, Status, Verdict

FOUND = Counterexample(1, (("a", "−3"),), "a > 0", "−3", "0", script="pass")
PROVED = Outcome("a ≤ a", 3, Verdict.PROVED, column=1)
REFUTED = Outcome("a > 0", 7, Verdict.REFUTED, counterexample=FOUND, column=4)
DOUBT = Problem("q is not declared", "p.tex", 9, 2, cause="an undeclared symbol", fix="% verify: assume $q > 0$")
SUSPECT = Outcome("q > 0", 9, column=2, partial=(DOUBT,), instance=replace(FOUND, values=(("q", "−5"),)))
EMPTY = Problem("nothing to check", "p.tex", is_emptiness=True)


def result(id, claim=PROVED, *steps, **fields):
    return Result(id, "", "p.tex", 1, claim, steps, **fields)


def chain(*steps):
    return result("chain-9", Outcome("placeholder", 9), *steps)


def lost(number, file="p.tex"):
    fault = Problem(f"no meaning for word{number}", file, 100 + number, 1, f"excerpt{number}", cause="unknown wording")
    return result(f"lost{number}", Outcome("", 100 + number, Verdict.UNREADABLE, column=1, fault=fault))


PAPER = Report(
    (*map(lost, range(7)), result("maybe", SUSPECT, SUSPECT), result("good"), result("slip", PROVED, PROVED, REFUTED)),
    chains=(chain(PROVED, replace(SUSPECT, instance=None)),),
    unchecked=(Problem("a bare display", "p.tex", 50), Problem("a `verify: skip` comment", "p.tex", 60)),
)


def text(report, every=False):
    return plain_text(lambda page: write_summary(page, report, brief=False, every=every))


def markdown(report, every=False):
    return to_markdown(report, brief=False, every=every)


def html(report):
    return to_html(report, {}).partition("<body>")[2]


def github(report):
    return to_github(report, only_refuted_fails=True)


@pytest.mark.parametrize("render", [text, markdown, html, github])
def test_refutations_lead_then_instances_then_coverage_and_causes(render):
    page = render(PAPER)
    marks = "2 is refuted", "−5", "in running text", "unknown wording", "an undeclared symbol"
    places = [page.index(mark) for mark in marks]
    assert places == sorted(places)
    assert "verify: assume $q" in page
    assert "verify: skip" in page
    assert "placeholder" not in page


@pytest.mark.parametrize("render", [text, markdown])
def test_many_unreadable_results_are_condensed_but_a_few_are_not(render):
    assert "excerpt6" not in render(PAPER)
    assert "leaves out 7 results" in render(PAPER)
    assert "excerpt6" in render(PAPER, every=True)
    assert "excerpt6" in render(Report(PAPER.results[4:]))


def test_html_folds_results_but_drops_none():
    page = html(PAPER)
    assert [page.count(f'id="result-{n}"') for n in range(11)] == [1] * 11


def test_a_suites_failure_is_not_condensed_away():
    suite = result("own", Outcome("a ≤ c", 5, reason="no idea"))
    assert "no idea" in text(replace(PAPER, results=(*PAPER.results, suite)))


def test_instances_past_the_first_few_keep_their_places():
    page = text(Report(tuple(result(f"r{n}", replace(SUSPECT, line=n + 1)) for n in range(8))))
    assert page.count("q = −5") == 5
    assert "And 3 more, at p.tex:6:2, p.tex:7:2, p.tex:8:2" in page


def test_json_counts_coverage_and_each_place_of_a_cause_once():
    document = json.loads(to_json(PAPER))
    assert document["coverage"] == {
        "statements": {"found": 10, "read": 3, "decided": 2},
        "parts": {"found": 0, "read": 0, "decided": 0},
        "steps": {"found": 3, "read": 3, "decided": 2},
        "chains": 1,
        "chain_steps": {"found": 2, "read": 2, "decided": 1},
        "unchecked_displays": 1,
        "unchecked_remarks": 0,
        "unchecked_includes": 0,
        "skipped": 1,
    }
    assert [(each["cause"], each["count"], each["first"]["line"], each["fix"]) for each in document["causes"]] == [
        ("unknown wording", 7, 100, "% verify: skip"),
        ("an undeclared symbol", 1, 9, DOUBT.fix),
        ("an undeclared symbol", 1, 9, DOUBT.fix),
    ]
    assert [each["in_result"] for each in document["causes"]] == [True, True, False]
    assert len(document["results"]) == 10
    assert "verdict" not in document["chains"][0]


def test_running_text_crowds_out_neither_a_result_nor_its_causes():
    doubts = [replace(DOUBT, line=line, cause=f"noise {n}") for n in range(9) for line in (1, 2)]
    page = text(Report((lost(1),), chains=tuple(chain(replace(SUSPECT, partial=(each,))) for each in doubts)))
    assert "excerpt1" in page
    assert "Instance in dimension" not in page
    assert page.count("q = −5") == 5
    assert page.index("1× unknown wording") < page.index("2× noise 0")
    assert "noise 7" not in page


def test_a_comment_is_suggested_in_the_files_own_syntax():
    assert coverage.causes(Report((lost(1, "p.md"),)))[0].fix == "<!-- verify: skip -->"


@pytest.mark.parametrize(
    ("report", "strict", "lenient"),
    [
        (Report((result("r"),), chains=(chain(SUSPECT, lost(1).claim),)), 0, 0),
        (Report((), chains=(chain(PROVED),)), 0, 0),
        (Report((), chains=(chain(PROVED, lost(1).claim),)), 3, 0),
        (Report((), (EMPTY,)), 2, 0),
        (Report((), (Problem("no such file"),)), 2, 2),
        (Report((lost(1),)), 2, 0),
        (Report((result("r", parts=(PROVED, REFUTED)),)), 1, 1),
        (Report((result("r", remarks=(DOUBT,)),), unchecked=(DOUBT,)), 0, 0),
    ],
)
def test_the_status_and_junit_agree(report, strict, lenient):
    for only_refuted_fails, status in (False, strict), (True, lenient):
        assert report.status(only_refuted_fails=only_refuted_fails) is Status(status)
        root = fromstring(to_junit(report, only_refuted_fails=only_refuted_fails).encode())
        assert (root.get("failures") == root.get("errors") == "0") == (status == 0)


def test_junit_leads_with_the_refutation_and_holds_the_coverage():
    root = fromstring(to_junit(PAPER, only_refuted_fails=True).encode())
    assert [case.get("name") for case in root.iter("testcase")][:2] == ["slip", "maybe"]
    assert "7× unknown wording" in root.find("testsuite[@name='coverage']/system-out").text


def whole(report):
    return plain_text(lambda page: write_whole(page, report[0]))


@pytest.mark.parametrize("render", [whole, markdown, html])
def test_parts_remarks_definitions_and_signs_are_told(render):
    claim = replace(REFUTED, counterexample=replace(FOUND, nonpositive=("a",)))
    parts = replace(PROVED, label="(i)"), replace(claim, label="(ii)", file="appendix.tex")
    told = result("r", claim, parts=parts, remarks=(Problem("a rate", "p.tex", 4),), definitions=(("tame", "mild"),))
    page = " ".join(render(Report((told,))).split())
    for expected in "art (ii) is refuted", "appendix.tex:7:4", "Not checked: p.tex:4: a rate", "mild":
        assert expected in page
    assert page.count("bound a only from above") == 1
    assert "mild" not in render(Report((replace(told, claim=PROVED, parts=()),)))
    assert "r-part-2.py" in to_scripts(Report((told,)))


def test_annotations_have_their_places():
    lines = github(PAPER).splitlines()
    assert lines[0].startswith("::error file=p.tex,line=7,col=4,title=slip%3A step 2 is refuted::a > 0%0A")
    assert [line.split()[0] for line in lines[:-1]] == ["::error", *["::warning"] * 2, *["::notice"] * 4]


def test_a_documents_text_cannot_start_a_command(hostile):
    name = "a,line=1::%0A\r\n::add-mask::x"
    report = replace(hostile, results=(*hostile.results, Result(name, "", name, 1, replace(REFUTED, formula=name))))
    *commands, _ = github(report).splitlines()
    assert all(line.startswith(("::error ", "::warning ", "::notice ")) and line.isprintable() for line in commands)
    _, properties, message = commands[1].split("::", 2)
    pairs = [each.split("=", 1) for each in properties.removeprefix("error ").split(",")]
    assert [key for key, _ in pairs] == ["file", "line", "col", "title"]
    assert unquote(pairs[0][1]) == unquote(message).splitlines()[0] == r"a,line=1::%0A\r\n::add-mask::x"


@pytest.mark.parametrize("render", [text, markdown, html])
def test_causes_and_labels_stay_text(render):
    words = "<script>\x1b[31m"
    fault = Problem(words, words, 1, 1, cause=words + "!", fix="\x1b")
    page = render(Report((result("r", parts=(replace(SUSPECT, label=words, partial=(fault,)),)), lost(1))))
    assert "\x1b" not in page
    assert render is text or "<script>" not in page.replace(r"\<", "").replace("`<script>", "")
