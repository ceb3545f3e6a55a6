"""The bundled exercises, and a slice of the generated class."""

import runpy
from pathlib import Path

from typer.testing import CliRunner

from verify.cli import app
from verify.reader import read_document

ROOT = Path(__file__).parents[2]
EXERCISES = sorted(path for path in (ROOT / "exercises").iterdir() if path.suffix in (".tex", ".md"))


def test_each_exercise_has_no_proof_and_a_solution_of_the_same_statement():
    assert len(EXERCISES) >= 8
    for path in EXERCISES:
        [posed], [solved] = (read_document(each).entries for each in (path, path.parent / "solutions" / path.name))
        assert posed.lemma.goal() == solved.lemma.goal()
        assert not posed.lemma.steps and len(solved.lemma.steps) >= 3
        assert not solved.readings[0].claim.doubts


def test_the_list_names_every_exercise_with_its_title():
    run = CliRunner().invoke(app, ["exercises"])
    assert run.exit_code == 0 and "One step of gradient descent" in run.output
    assert all(path.name in run.output for path in EXERCISES)


def test_copying_keeps_a_file_that_is_there(tmp_path):
    (tmp_path / "pl-step.tex").write_text("mine")
    run = CliRunner().invoke(app, ["exercises", str(tmp_path)])
    assert run.exit_code == 0 and "Kept" in run.output and f"Copied {2 * len(EXERCISES) - 1} files" in run.output
    assert (tmp_path / "pl-step.tex").read_text() == "mine"
    assert (tmp_path / "solutions/pl-step.tex").read_bytes() == (ROOT / "exercises/solutions/pl-step.tex").read_bytes()
    run = CliRunner().invoke(app, ["exercises", str(tmp_path / "pl-step.tex")])
    assert run.exit_code == 2 and "cannot write" in run.output


def test_a_class_with_each_kind_of_submission_is_graded_as_expected(tmp_path):
    benchmark = runpy.run_path(str(ROOT / "benchmarks/classroom.py"))
    kinds = benchmark["KINDS"]
    cases = benchmark["generate"](tmp_path, size=len(kinds), materials=benchmark["MATERIALS"][:1])
    assert {case.kind for case in cases} == set(kinds)
    pairs = benchmark["graded"](tmp_path, cases, jobs=2)
    assert [(case.kind, found.status) for case, found in pairs if not case.agrees(found)] == []
