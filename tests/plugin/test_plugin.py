"""`pytest --verify`, run as a user would. Starting workers is slow, so one run answers many questions."""

import os
import subprocess
import sys
from pathlib import Path
from xml.etree import ElementTree

import pytest

from verify.engine import Options, piecemeal
from verify.engine.pool import Pool

pytest_plugins = ["pytester"]

HEAD = 'from verify import Lemma, real\na = real("a")\n'
TRUE, FALSE = r"$a^2 \ge 0$", r"$a^2 \ge a$"
UNREADABLE = r"$a^2 \ge \frac{1}$"


def suite(name, claim="a**2 >= 0", erratum=False):
    variable = name.replace("-", "_")
    return f"{variable} = Lemma({name!r}, erratum={erratum})\n{variable}.claim({claim})\n"


def lemma(label, claim=TRUE):
    return f"\\begin{{lemma}}\\label{{{label}}}\nLet $a \\in \\mathbb{{R}}$. Then {claim}.\n\\end{{lemma}}\n"


def write(pytester, files):
    for name, text in files.items():
        (pytester.path / name).parent.mkdir(parents=True, exist_ok=True)
        (pytester.path / name).write_text(text, encoding="utf-8")


def outcomes(run):
    reports = [each for each in run.reprec.getreports("pytest_runtest_logreport") if each.when == "call"]
    return {each.nodeid: "xfailed" if hasattr(each, "wasxfail") else each.outcome for each in reports}


@pytest.fixture(autouse=True)
def loaded():
    """pytester forgets the modules that a run imports, and the engine's must stay."""
    import verify.proofs

    import verify.pytest_plugin.hooks  # noqa: F401


@pytest.fixture
def workers(monkeypatch):
    """The processes that were started to judge results."""
    started, start = [], subprocess.Popen

    def recording(command, **keywords):
        process = start(command, **keywords)
        if command[-1].endswith(":judge"):
            started.append(process)
        return process

    monkeypatch.setattr(subprocess, "Popen", recording)
    return started


def test_a_project_of_suites_documents_and_tests(pytester, workers):
    errata = suite("slip", "a**2 >= a", True) + suite("no-slip", erratum=True)
    files = {
        "proofs/__init__.py": "from . import broken\n",
        "proofs/sound.py": HEAD + suite("sound"),
        "proofs/broken.py": HEAD + "1 / 0\n",
        "lemmas/__init__.py": "from .base import square\n",
        "lemmas/base.py": HEAD + suite("square"),
        "lemmas/more.py": "from .base import *\n" + suite("false", "a**2 >= a") + errata,
        "lemmas/script.py": "open('ran', 'w')\n",
        "lemmas/ignored.py": HEAD + "open('ran', 'w')\n",
        "paper.tex": "\\newcommand{\\sq}{a^2}\n\\input{chapter}\n% verify: skipp\n" + lemma("bad", UNREADABLE),
        "chapter.tex": lemma("lem:in[1]", r"$\sq \ge 0$"),
        "README.md": "Only prose.\n",
        "test_own.py": "import verify\ndef test_sum():\n    assert 1 + 1 == 2\n",
        "test_both.py": HEAD + suite("beside") + "def test_id():\n    assert beside.statement().id == 'beside'\n",
    }
    write(pytester, files)
    run = pytester.runpytest("--verify", "--ignore=lemmas/ignored.py", "--junitxml=out.xml", "--strict-markers")
    assert outcomes(run) == {
        "proofs/sound.py::sound": "passed",
        "lemmas/base.py::square": "passed",
        "lemmas/more.py::false": "failed",
        "lemmas/more.py::slip": "xfailed",
        "lemmas/more.py::no-slip": "failed",
        "paper.tex::lem:in(1)": "passed",
        "paper.tex::bad": "failed",
        "test_own.py::test_sum": "passed",
        "test_both.py::test_id": "passed",
        "test_both.py::beside": "passed",
    }
    errors = {each.nodeid: str(each.longrepr) for each in run.reprec.getfailedcollections()}
    assert errors["proofs/broken.py"] == "proofs/broken.py:3: ZeroDivisionError: division by zero"
    assert "skipp" in errors["paper.tex::(errors)"]
    run.stdout.fnmatch_lines(["*lemmas/more.py:*the claim is refuted", "*Counterexample*", "*a = *", "*left side:*"])
    run.stdout.no_re_match_line(r".*(Traceback|NotProved|nodes\.py)")
    failure = ElementTree.parse("out.xml").find(".//testcase[@name='false']/failure")
    assert "Counterexample" in failure.text
    assert not Path("ran").exists()
    assert [each.poll() is not None for each in workers] == [True]


def test_selection_checks_nothing_else(pytester, monkeypatch, workers):
    write(pytester, {"a.tex": lemma("one") + lemma("two", FALSE) + lemma("three"), "b.tex": "\\input{a}\n"})
    listed = pytester.runpytest("--verify", "a.tex", "b.tex", "--collect-only", "-q")
    assert listed.outlines[:4] == ["b.tex::one", "b.tex::two", "b.tex::three", ""]
    assert workers == []

    checked, check = [], piecemeal.Checker.check
    monkeypatch.setattr(piecemeal.Checker, "check", lambda self, job: checked.append(job.lemma.id) or check(self, job))
    assert outcomes(pytester.runpytest("--verify", "a.tex", "-x", "-k", "not one")) == {"a.tex::two": "failed"}
    assert checked == ["two"]
    assert pytester.runpytest("--verify", "a.tex", "--lf", "--collect-only", "-q").outlines[:2] == ["a.tex::two", ""]
    listed = pytester.runpytest("--verify", "b.tex::one", "a.tex::three", "--collect-only", "-q")
    assert listed.outlines[:3] == ["b.tex::one", "a.tex::three", ""]


def test_what_is_not_decided_can_be_skipped_but_an_erratum_cannot(pytester, workers):
    files = {
        "pytest.ini": "[pytest]\nverify_fail_on = refuted\nverify_timeout = 60\n",
        "a.tex": "\n" + lemma("late"),
        "empty.md": "Prose.\n",
        "slow.py": HEAD + suite("slip", "a**2 >= a", True),
    }
    write(pytester, files)
    run = pytester.runpytest("--verify", "a.tex", "empty.md", "slow.py", "--verify-timeout", "1e-6", "-rs")
    assert outcomes(run) == {"a.tex::late": "skipped", "slow.py::slip": "failed"}
    run.assert_outcomes(failed=1, skipped=2)
    run.stdout.fnmatch_lines(["SKIPPED * empty.md:1: *nothing to check*", "SKIPPED * a.tex:2: the claim is undecided"])
    assert [each.poll() is not None for each in workers] == [True, True]


def test_the_preamble_reaches_the_worker_under_xdist(pytester):
    pytest.importorskip("xdist")
    files = {
        "pytest.ini": "[pytest]\nverify_preamble = macros.sty\n",
        "macros.sty": "\\newcommand{\\sq}{a^2}\n",
        "text/a.tex": lemma("true", r"$\sq \ge 0$") + lemma("false", r"$\sq \ge a$"),
    }
    write(pytester, files)
    run = pytester.runpytest("--verify", "text", "-n", "1", "--verify-seed=3")
    assert outcomes(run) == {"text/a.tex::true": "passed", "text/a.tex::false": "failed"}
    run.stdout.fnmatch_lines(["*Counterexample*"])


@pytest.mark.parametrize(
    ("option", "message"),
    [
        ("--verify-timeout=0", "--verify-timeout must be above 0*"),
        ("--verify-seed=x", "--verify-seed must be a whole number, not 'x'"),
        ("--verify-seed=-1", "--verify-seed must be a whole number from 0*"),
        ("--verify-preamble=no.tex", "--verify-preamble must be a file that exists, not 'no.tex'"),
        ("--override-ini=verify_fail_on=never", "verify_fail_on must be undecided or refuted, not 'never'"),
    ],
)
def test_a_bad_setting_is_a_usage_error(pytester, option, message):
    run = pytester.runpytest("--verify", option)
    assert run.ret == pytest.ExitCode.USAGE_ERROR
    run.stderr.fnmatch_lines([f"ERROR: {message}"])


def test_an_abandoned_result_does_not_answer_for_the_next(pytester, monkeypatch):
    write(pytester, {"a.tex": lemma("true") + lemma("false", FALSE)})
    [plan] = piecemeal.plan_each_file([pytester.path], [], Options(), lambda path: True).values()
    true, false = plan.jobs.values()
    checker, attend = piecemeal.Checker(Options()), Pool._attend

    def interrupted(pool, worker, waiting):
        if worker.index is not None:
            raise TimeoutError  # as a plugin that limits a test's time does
        return attend(pool, worker, waiting)

    try:
        with monkeypatch.context() as patch, pytest.raises(TimeoutError):
            patch.setattr(Pool, "_attend", interrupted)
            checker.check(true)
        assert str(checker.check(false)) == "false: refuted"
    finally:
        checker.close()


UNTOUCHED = """
import sys

def test_nothing_is_loaded(pytestconfig):
    assert {"verify", "sympy", "numpy"}.isdisjoint(sys.modules)
    assert not any(each.startswith(("verify", "erratum")) for each in pytestconfig.getini("markers"))

def test_a_module_of_that_name_is_not_rewritten():
    import verify
    assert verify.MINE and "@pytest_ar" not in vars(verify)
"""


def test_a_run_that_does_not_ask_is_unchanged(pytester):
    files = {"verify.py": "MINE = True\nassert MINE\n", "test_it.py": UNTOUCHED, "a.tex": lemma("false", FALSE)}
    # An installed wheel lists its files, and pytest marks them for rewriting.
    files["site/lists-1.dist-info/METADATA"] = "Name: lists\nVersion: 1\n"
    files["site/lists-1.dist-info/RECORD"] = "verify/__init__.py,,\n"
    files["site/lists-1.dist-info/entry_points.txt"] = "[pytest11]\nverify-proofs = _verify_pytest\n"
    files["site/verify/__init__.py"] = ""
    write(pytester, files)

    def run(*args):
        command = [sys.executable, "-m", "pytest", "-p", "no:hypothesispytest", "-W", "error", *args]
        return subprocess.run(command, env=os.environ | {"PYTHONPATH": "site"}, capture_output=True, text=True)

    assert " 2 passed in " in run().stdout
    assert "A module of your own that is named verify would hide it" in run("--verify").stderr


def test_a_projects_own_option_comes_first(pytester):
    conftest = "def pytest_addoption(parser):\n    parser.addoption('--verify', action='store_true')\n"
    test = "def test_own(pytestconfig):\n    assert pytestconfig.getoption('verify')\n"
    write(pytester, {"conftest.py": conftest, "test_it.py": test, "a.tex": lemma("one")})
    assert outcomes(pytester.runpytest("--verify")) == {"test_it.py::test_own": "passed"}
    assert "a.tex::one" in pytester.runpytest("--verify-proofs", "--collect-only", "-q").outlines
    pytester.runpytest("--help").stdout.fnmatch_lines(["*--verify-proofs *", "*--verify-timeout*"])
