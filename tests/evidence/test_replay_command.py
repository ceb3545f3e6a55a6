"""`verify replay`, and `replay` in Python."""

import json
import os
import subprocess
import sys
from pathlib import Path

import pytest
from typer.testing import CliRunner

from verify.cli import app
from verify.engine import replay
from verify.evidence import StoredReport
from verify.report.as_json import to_json
from verify.results import Outcome, Report, Result

FORMAT_1 = Path(__file__).with_name("format_1.json")
EXPECTED = [("lemma-1", "proved"), ("lemma-2", "refuted"), ("lemma-3", "vacuous"), ("lemma-4", "refuted")]
SEARCH = ("verify.prover", "verify.refuter", "verify.symbolic", "verify.proofs", "sympy", "highspy", "numpy", "mpmath")

DOCUMENT = r"""**Lemma 1.** Let $a \in \mathbb{R}$. Then $a^2 + 1 > 0$.

*Proof.* We have $a + \frac{1}{} \le$. Also $a^2 \ge 0$.
"""


def invoke(*arguments):
    return CliRunner().invoke(app, list(map(str, arguments)), catch_exceptions=False)


def test_the_command_and_its_workers_import_no_search(tmp_path, written):
    (tmp_path / "r.json").write_text("\ufeff" + written, encoding="utf-8", newline="\r\n")
    command = [sys.executable, "-m", "verify", "replay", tmp_path / "r.json", "-j", "1"]
    done = subprocess.run(command, capture_output=True, encoding="utf-8", env=os.environ | {"PYTHONVERBOSE": "1"})
    imported = [line.split("'")[1] for line in done.stderr.splitlines() if line.startswith("import '")]
    assert (done.returncode, imported.count("verify.kernel")) == (0, 2)
    assert [name for name in imported if name.startswith(SEARCH)] == []
    assert "5 proved, 4 refuted, 1 vacuous, 1 with no verdict to replay." in " ".join(done.stdout.split())


def test_a_report_in_format_1_still_replays():
    found = replay(FORMAT_1, jobs=1)
    assert found
    assert [(each.id, each.verdict) for each in found.results] == EXPECTED


def test_a_cited_result_is_stored_though_it_was_not_asked_for():
    report = json.loads(FORMAT_1.read_bytes())
    asked = {each["id"] for each in report["results"]}
    citing, name, key = next(
        (index, name, key)
        for index, each in enumerate(report["results"])
        for name, key in report["evidence"]["records"][each["evidence"]].get("cites", {}).items()
        if name not in asked and not name.startswith("step")
    )
    del report["evidence"]["records"][key]
    assert not StoredReport(json.dumps(report).encode()).replay(citing).ok, name


def test_check_writes_what_replay_reads_and_a_rewording_is_status_3(tmp_path):
    path = tmp_path / "r.json"
    (tmp_path / "a.md").write_text(DOCUMENT)
    assert invoke("check", tmp_path / "a.md", "-o", path, "--trials", 100, "-j", 1).exit_code == 2
    report = json.loads(path.read_bytes())
    assert "unreadable" in [step["verdict"] for step in report["results"][0]["steps"]]
    report["results"].insert(0, report["results"][0] | {"id": "[red]\x1b[31m", "formula": "0 = 1"})
    path.write_text(json.dumps(report))
    done = invoke("replay", path, "-j", 1)
    assert done.exit_code == 3
    assert done.stdout.startswith(
        '[red]\\x1b[31m: NOT CONFIRMED AS WORDED\n  claim: `formula` is "0 = 1" in the report'
    )
    assert "claim is proved: a² + 1 > 0" in done.stdout
    assert "differ from its evidence in 1 of 2 results" in " ".join(done.stdout.split())


def test_a_result_that_overruns_fails(report):
    report["results"][1:] = []
    [found] = replay(report, timeout=1e-6, jobs=1).results
    assert (found.id, found.fails) == ("young", True)
    assert "time-out" in found.findings[0].message


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (None, "No such file"),
        (b'{\n"schema": }', "line 2 column 11"),
        (b"\xff\x00\xfe", "cannot be read as JSON"),
        (b"[" * 100_000, "nested too deeply"),
        (b"[]", "not a report"),
        (b'{"schema": 1, "schema": 1}', "twice"),
        (b'{"schema": 2, "results": []}', "its schema is 2"),
        (b'{"schema": 1, "results": []}', "no results"),
        (b'{"schema": 1, "results": [%s0]}' % (b"0," * 100_000), "more than 100,000 claims"),
        (b'{"schema": 1, "results": [0], "evidence": {"format": 2}}', "its format is 2"),
        (to_json(Report((Result("a", "", None, 1, Outcome("", 1)),))).encode(), "no evidence"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_bad_input_gets_one_line_and_status_2(tmp_path, content, cause):
    if content is not None:
        (tmp_path / "r.json").write_bytes(content)
    done = invoke("replay", tmp_path / "r.json")
    [line] = done.stderr.splitlines()
    assert (done.exit_code, done.stdout) == (2, "")
    assert cause in line
