"""The HTML pages: single files with no script, which load nothing. They build on the report's templates."""

from collections.abc import Sequence
from dataclasses import replace
from functools import cache

from jinja2 import Environment

from verify.classroom.delivery import feedback, overview
from verify.classroom.delivery.merging import FEEDBACK
from verify.classroom.delivery.overview import Student
from verify.classroom.delivery.storage import checker_version
from verify.classroom.grades import Exercise, Standing
from verify.report.templating import templates
from verify.results import Outcome

SIGNS = {Standing.CORRECT: "✓", Standing.INCORRECT: "✗", Standing.INCOMPLETE: "…", Standing.REVIEW: "?"}


def feedback_page(student: Student) -> str:
    return _environment().get_template("feedback.html").render(student=student, grade=student.grade)


def summary_page(exercise: Exercise, students: Sequence[Student], notes: Sequence[str]) -> str:
    return _environment().get_template("summary.html").render(exercise=exercise, students=students, notes=notes)


@cache
def _environment() -> Environment:
    environment = templates("verify.classroom.delivery")
    environment.filters.update(in_brief=_in_brief)
    environment.globals.update(
        feedback=feedback, overview=overview, version=checker_version(), SIGNS=SIGNS, FEEDBACK=FEEDBACK
    )
    return environment


def _in_brief(step: Outcome) -> Outcome:
    found = step.counterexample
    return replace(step, counterexample=found and replace(found, plot=None, script="", holds=()), instance=None)
