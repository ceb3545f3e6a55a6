"""The command, run as a user runs it."""

import json
import os
import signal
import subprocess
import sys
import time
from pathlib import Path

import pytest
from typer.testing import CliRunner

from verify.cli import app
from verify.engine.pool import Pool
from verify.kernel import RULES

COMMAND = [sys.executable, "-m", "verify"]

SUITE = """\
from verify import Lemma, reals
print("chatter")
a, b = reals("a b")

good = Lemma("good", "[bold]Title[/bold] \\x1b[31m")
good.claim(2 * a * b <= a**2 + b**2)
good.chain(2 * a * b).eq(a**2 + b**2 - (a - b) ** 2).le(a**2 + b**2)

slip = Lemma("slip")
slip.claim(a**2 >= 0)
slip.have(a**2 >= a)
"""

# Python runs this file at the start of each process. It makes the prover fail on the second step of some lemmas.
FAULTS = """
import os, pathlib, sys
if sys.argv[-1].endswith(":judge"):
    from verify.prover import Prover
    prove = Prover.prove

    def faulty(self, lemma, step, **how):
        if (lemma.id, step) == ("stuck", 1):
            pathlib.Path("pid.part").write_text(str(os.getpid()))
            os.rename("pid.part", "pid")
            sum(range(10**15))
        if (lemma.id, step) == ("crash", 1):
            os._exit(9)
        return prove(self, lemma, step, **how)

    Prover.prove = faulty
"""

FAULTY_SUITE = """
from verify import Lemma, real
a = real("a")
for id in "before", "stuck", "crash", "after":
    lemma = Lemma(id)
    lemma.claim(a**2 + 2 > 0)
    lemma.have(a**2 >= 0)
    lemma.have(a**2 + 1 > 0)
"""


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("COLUMNS", "80")
    monkeypatch.delenv("FORCE_COLOR", raising=False)
    Path("suite.py").write_text(SUITE)


@pytest.fixture
def faults(tmp_path, monkeypatch):
    Path("site").mkdir()
    Path("site/sitecustomize.py").write_text(FAULTS)
    Path("faulty.py").write_text(FAULTY_SUITE)
    monkeypatch.setenv("PYTHONPATH", str(tmp_path / "site"))


def verify(*arguments):
    return subprocess.run([*COMMAND, *arguments], capture_output=True, encoding="utf-8")


def invoke(*arguments):
    """In this process, which is quicker."""
    return CliRunner().invoke(app, arguments, catch_exceptions=False)


def verdicts(report):
    return {each["id"]: [part["verdict"] for part in (*each["steps"], each)] for each in report["results"]}


def test_json_is_alone_on_standard_output():
    Path("broken.py").write_text("import verify\n1 / 0")
    done = verify("check", "broken.py", "suite.py", "--format", "json", "--seed", "7")
    report = json.loads(done.stdout)
    assert (done.returncode, report["exit_status"], report["schema"], report["settings"]["seed"]) == (1, 1, 1, 7)
    assert done.stderr == "chatter\nerror: broken.py:2: ZeroDivisionError: division by zero\n"
    assert report["problems"] == [{"message": "ZeroDivisionError: division by zero", "file": "broken.py", "line": 2}]
    assert verdicts(report) == {"good": ["proved"] * 3, "slip": ["refuted", "proved"]}
    good, slip = report["results"]
    assert (slip["file"], slip["line"], slip["steps"][0]["line"], slip["ok"]) == ("suite.py", 9, 11, False)
    assert slip["steps"][0]["counterexample"]["values"][0]["name"] == "a"
    assert "counterexample" not in slip
    assert all(part["tested"] and part["certificate"]["words"] for part in (good, *good["steps"]))


def test_the_summary_points_at_the_false_step():
    done = invoke("check", "suite.py")
    assert done.exit_code == 1
    assert "suite.py:11: step 1 is refuted" in done.stdout
    assert "Counterexample in dimension 1:" in done.stdout
    assert done.stdout.endswith("1 proved, 1 with a refuted step\n")
    assert max(map(len, done.stdout.splitlines())) <= 80


def test_an_erratum_succeeds_by_being_refuted():
    done = invoke("check", "erratum-7", "--format", "json")
    [result] = json.loads(done.stdout)["results"]
    assert (done.exit_code, result["erratum"], result["ok"]) == (0, True, True)
    assert "refuted" in [part["verdict"] for part in (result, *result["steps"])]


def test_show_prints_certificates_and_keeps_a_title_as_text():
    done = invoke("show", "suite.py:good")
    assert done.exit_code == 0
    assert done.stdout.startswith("good: [bold]Title[/bold] \\x1b[31m\n")
    assert done.stdout.count("Certificate:") == 3
    assert "Trusted rules:" in done.stdout
    assert "slip" not in done.stdout


def test_rules_are_listed_even_where_the_terminal_is_ascii(monkeypatch):
    monkeypatch.setenv("PYTHONIOENCODING", "ascii")
    done = verify("rules")
    assert done.returncode == 0
    assert set(RULES) <= set(done.stdout.splitlines())


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["check", "porp22"], "did you mean 'prop22'?"),
        (["show", "porp22"], "did you mean 'prop22'?"),
        (["check", "absent.py", "--fail-on", "refuted"], "absent.py: no such file"),
        (["check", "--max-dim", "0"], "--max-dim must be"),
        (["check", "--timeout", "-1"], "--timeout must be"),
    ],
)
def test_wrong_usage_gets_one_line_and_status_2(arguments, cause):
    done = invoke(*arguments)
    assert (done.exit_code, done.stdout) == (2, "")
    [line] = done.stderr.splitlines()
    assert cause in line


def test_undecided_fails_the_run_unless_only_refuted_does():
    Path("never.py").write_text(
        "from verify import *\na = real('a')\nn = Lemma('n')\nn.assume(a < 0)\nn.claim(sqrt(a) > 1)"
    )
    done = invoke("check", "never.py")
    assert done.exit_code == 3
    assert "Not tested" in done.stdout
    assert invoke("check", "never.py", "--fail-on", "refuted").exit_code == 0


def test_a_stuck_or_crashed_result_keeps_its_decided_steps_and_costs_no_other(faults):
    done = verify("check", "faulty.py", "--jobs", "1", "--timeout", "5", "--format", "json")
    report = json.loads(done.stdout)
    whole, partial = ["proved"] * 3, ["proved", "undecided", "undecided"]
    assert verdicts(report) == {"before": whole, "stuck": partial, "crash": partial, "after": whole}
    assert report["results"][1]["reason"] == "stopped at the time-out of 5 s"
    assert report["results"][2]["reason"] == "internal error: the worker process ended with status 9"
    assert "crash: internal error" in done.stderr
    assert done.returncode == 3


@pytest.mark.parametrize("stop", [signal.SIGINT, signal.SIGTERM])
def test_an_interruption_reports_what_was_finished_and_leaves_no_worker(faults, stop):
    arguments = "check", "faulty.py", "--jobs", "1", "--format", "json"
    with subprocess.Popen([*COMMAND, *arguments], stdout=subprocess.PIPE) as process:
        while not Path("pid").exists() and process.poll() is None:
            time.sleep(0.05)
        process.send_signal(stop)
        report = json.loads(process.stdout.read())
    assert (process.returncode, report["interrupted"], list(verdicts(report))) == (130, True, ["before"])
    with pytest.raises(ProcessLookupError):
        os.kill(int(Path("pid").read_text()), 0)


def test_an_interrupted_replay_lists_what_it_confirmed(monkeypatch):
    invoke("check", "suite.py", "--trials", "100", "--output", "report.json")
    run = Pool.run

    def interrupted(pool, tasks):
        yield next(run(pool, tasks))
        raise KeyboardInterrupt

    monkeypatch.setattr(Pool, "run", interrupted)
    done = invoke("replay", "report.json", "--jobs", "1")
    assert done.exit_code == 130
    assert [line.partition(":")[0] for line in done.stdout.splitlines()] == ["good", "Interrupted"]
