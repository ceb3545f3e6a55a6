"""`--watch`, and the files that a report must never replace."""

import json
import os
import signal
import subprocess
import sys
from pathlib import Path

import pytest
from typer.testing import CliRunner

from verify.cli import app
from verify.cli.delivery import Delivery, Format
from verify.cli.watching import Watcher
from verify.results import Outcome, Report, Result, Verdict

LEMMA = "\\begin{lemma}\nLet $a \\in \\mathbb{R}$. Then $\\sq{a} \\ge 0$.\n\\end{lemma}\n"


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("paper/deep").mkdir(parents=True)
    Path("paper/main.tex").write_text("main")
    Path("part.tex").write_text("part")


def save(name, text):
    Path("draft").write_text(text)
    Path("draft").replace(name)


@pytest.mark.parametrize(
    ("named", "written", "changes"),
    [
        ("paper/main.tex", "paper/main.tex", True),
        ("paper/main.tex", "part.tex", True),
        ("paper/main.tex", "paper/new.sty", True),
        ("paper/main.tex", "paper/main.aux", False),
        ("paper/main.tex", "paper/deep/new.tex", False),
        ("paper", "paper/deep/new.md", True),
        ("paper", "paper/.#main.tex", False),
        ("paper", "paper/report.md", False),
    ],
)
def test_what_counts_as_a_change(named, written, changes):
    watcher = Watcher([named], Path("paper/report.md"))
    watcher.add(["paper/main.tex", "part.tex"])
    assert not watcher.has_changed()
    save(written, "same")
    assert watcher.has_changed() == changes


def test_a_file_may_vanish_and_return():
    watcher = Watcher(["part.tex"], None)
    Path("part.tex").unlink()
    assert watcher.has_changed()
    watcher.reset()
    watcher.add([])
    assert not watcher.has_changed()
    save("part.tex", "back")
    assert watcher.has_changed()


def test_an_include_that_is_saved_during_the_first_run_is_not_missed(monkeypatch):
    monkeypatch.setattr("time.time_ns", lambda: Path("part.tex").stat().st_ctime_ns - 1)
    watcher = Watcher(["paper/main.tex"], None)
    watcher.add(["part.tex"])
    assert watcher.has_changed()


def test_a_watch_follows_edits_survives_a_broken_file_and_ends_on_ctrl_c():
    def checked():
        next(line for line in process.stdout if "Watching" in line)
        return json.loads(Path("out.json").read_text())

    Path("paper/main.tex").write_text(LEMMA)
    Path("macros.tex").write_text("\\newcommand{\\sq}[1]{#1^2}")
    options = "--watch --preamble macros.tex -o out.json -j 1 --trials 50 --timeout 20"
    command = [sys.executable, "-m", "verify", "check", "paper/main.tex", *options.split()]
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.PIPE, text=True) as process:
        try:
            [first] = checked()["results"]
            assert first["verdict"] == "proved"
            Path("paper/main.tex").write_bytes(b"\xff\xfe\xff")
            assert checked()["exit_status"] == 2
            save("paper/main.tex", "\n\n" + LEMMA)
            [moved] = checked()["results"]
            assert (moved["line"], moved["claim_line"], moved["cached"]) == (3, 4, True)
            save("macros.tex", "\\newcommand{\\sq}[1]{#1^3}")
            assert checked()["results"][0]["verdict"] == "refuted"
        finally:
            os.kill(process.pid, signal.SIGINT)
        assert "Traceback" not in process.communicate()[1]
    assert process.returncode == 130


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ("check --watch", "needs a file or folder"),
        ("check part.tex --watch --format json", "needs --output"),
        ("check part.tex -o paper/main.tex", "a document's source"),
        ("check paper --preamble part.tex -o part.tex", "one of the files to check"),
        *((f"{name} part.tex --preamble none.tex", "does not exist") for name in ("check", "show", "probe")),
    ],
)
def test_wrong_usage(arguments, cause):
    ran = CliRunner().invoke(app, arguments.split())
    assert ran.exit_code == 2
    assert cause in ran.stderr


def test_a_report_replaces_an_earlier_report_but_no_other_source():
    Path("notes.md").write_text("## Proof check\n\nMy own notes.")
    proved = Result("r", "", "part.tex", 1, Outcome("a ≤ a", 1, Verdict.PROVED))
    report = Report((proved,), sources=("notes.md", "report.md"))
    statuses = [
        Delivery(Format.MARKDOWN, Path(name), None, False, False, False).deliver(report)
        for name in ("notes.md", "report.md", "report.md")
    ]
    assert statuses == [2, 0, 0]
    assert "My own notes." in Path("notes.md").read_text()
