"""Finding and loading suites."""

import os
from pathlib import Path

import pytest

import verify
from verify.engine import Options, library, targets
from verify.engine.targets import make_plan

HEADER = "from verify import Lemma, real\na = real('a')\n"


def lemma(id, name="lemma"):
    return f"{name} = Lemma({id!r})\n{name}.claim(a**2 >= 0)\n"


@pytest.fixture
def write(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)

    def write(name, text):
        Path(name).parent.mkdir(parents=True, exist_ok=True)
        Path(name).write_bytes(text.encode())

    return write


def planned(*names, timeout=60):
    plan = make_plan(names, Options(jobs=1, timeout=timeout))
    return [lemma.id for lemma in plan.jobs], list(map(str, plan.problems))


def test_every_lemma_that_had_a_name_is_found_once(write):
    more = "def make(id):\n    made = Lemma(id)\n    made.claim(a >= a)\n    return made\n"
    more += "several = [lemma, *[make(id) for id in 'cd']]\nby_name = {'e': make('e')}\n"
    write("my lemmas.v2.py", "\ufeff" + (HEADER + lemma("α") + lemma("b") + more).replace("\n", "\r\n"))
    assert planned("my lemmas.v2.py", "./my lemmas.v2.py:b") == (["α", "b", "c", "d", "e"], [])


def test_siblings_of_the_same_name_in_two_folders_stay_apart(write, tmp_path):
    for folder in "xy":
        write(f"{folder}/shared.py", HEADER + lemma(f"shared-{folder}"))
        write(f"{folder}/random.py", HEADER + "import shared\n" + lemma("same"))
    plan = make_plan(["x/random.py", "y/random.py"], Options(jobs=1))
    known = [[lemma.id for lemma in job.known[len(library()) :]] for job in plan.jobs.values()]
    assert known == [["shared-x", "same"], ["shared-y", "same"]]
    assert not list(tmp_path.rglob("__pycache__"))


def test_a_folder_runs_only_its_suites(write):
    write("proofs/__init__.py", "")
    write("proofs/base.py", HEADER + lemma("base"))
    write("proofs/deep/__init__.py", "")
    write("proofs/deep/more.py", "from ..base import Lemma, a, lemma as base\n" + lemma("more"))
    write("proofs/train.py", "raise SystemExit('not a suite')")
    write("proofs/env/pyvenv.cfg", "")
    write("proofs/env/other.py", HEADER + lemma("installed"))
    write("proofs/.hidden/other.py", HEADER + lemma("hidden"))
    assert planned("proofs") == (["base", "more"], [])


def test_a_bundled_result_that_is_imported_is_not_reported(write):
    write("suite.py", HEADER + "from verify.proofs import LIBRARY\n" + lemma("mine"))
    assert planned("suite.py") == (["mine"], [])


def test_a_suite_may_reuse_a_bundled_id(write):
    write("suite.py", HEADER + lemma("prop22"))
    own, bundled = make_plan(["suite.py", "prop22"], Options(jobs=1)).jobs.values()
    assert Path(own.lemma.source.file).name == "suite.py"
    assert bundled.lemma in library()


def test_the_librarys_own_folder_is_the_library():
    ids, problems = planned(Path(__file__).parents[2] / "proofs")
    assert (sorted(ids), problems) == (sorted(lemma.id for lemma in library()), [])


BROKEN = {
    "syntax": ("x = (", "syntax.py:3: SyntaxError: '(' was never closed"),
    "name": ("\nnope", "name.py:4: NameError: name 'nope' is not defined"),
    "inner": ("import helper", "helper.py:2: ValueError: two lines"),
    "language": ("0 < a < 1", "language.py:3: "),
    "unfinished": ("\nlemma = Lemma('u')", "unfinished.py:4: the lemma u has no claim"),
    "exits": ("raise SystemExit(0)", "exits.py:3: SystemExit: 0"),
    "dies": ("import os; os._exit(0)", "dies.py: the worker process ended with status 0"),
    "empty": ("", "empty.py: nothing to check"),
    "twice": (lemma("t") + lemma("t"), "twice.py:5: duplicate id: 't' already names the result at twice.py:3"),
}


def test_each_broken_suite_gets_one_line_and_loses_no_other(write):
    write("helper.py", "\nraise ValueError('two\\nlines')")
    write("good.py", HEADER + lemma("good"))
    for name, (text, _) in BROKEN.items():
        write(f"{name}.py", HEADER + text)
    ids, problems = planned(*(f"{name}.py" for name in BROKEN), "good.py")
    assert ids == ["good"]
    for problem, (_, start) in zip(problems, BROKEN.values(), strict=True):
        assert problem.startswith(start)
        assert "\n" not in problem


def test_a_suite_that_never_ends_is_stopped(write, monkeypatch):
    monkeypatch.setattr(targets, "LEAST_LOADING_SECONDS", 0)
    write("loop.py", "while True: pass")
    assert planned("loop.py", timeout=0.5) == ([], ["loop.py: it was still running after 0.5 s, and was stopped"])


def test_a_suite_that_checks_itself_does_not_recurse(write):
    write("itself.py", "import verify\nraise ValueError(*verify.check(__file__).problems)")
    [problem] = planned("itself.py")[1]
    assert "it checks itself without end" in problem


def test_mistakes_in_names_suggest_the_nearest(write):
    write("notes.py", HEADER + lemma("descent-step"))
    write("notes.txt", "")
    write("nothing/readme.txt", "")
    assert planned("Prop_22", "zzz", "note.py", "notes.py:descent", "notes.txt", "nothing", "prop14") == (
        ["prop14"],
        [
            "no file or bundled result is named 'Prop_22'; did you mean 'prop22'?",
            "no file or bundled result is named 'zzz'",
            "note.py: no such file or folder; did you mean 'notes.py'?",
            "notes.py: no result here has the id 'descent'; did you mean 'descent-step'?",
            "notes.txt: not a document or a suite: its name must end in .tex, .md or .py",
            "nothing: this folder has no .tex or .md file, and no Python file that imports verify",
        ],
    )


def test_what_is_no_lemma_is_refused():
    with pytest.raises(TypeError, match="cannot check a"):
        make_plan([verify.real("a") >= 0], Options())


def test_a_huge_suite_is_refused_before_it_is_compiled(write):
    write("huge.py", "")
    os.truncate("huge.py", 200_000_000)
    [problem] = make_plan(["huge.py"], Options(jobs=1)).problems
    assert str(problem) == "huge.py: it is larger than the limit of 10,000,000 bytes"
