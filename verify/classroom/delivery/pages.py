"""The HTML pages: single files with no script, which load nothing. They build on the report's templates."""

from collections.abc import Sequence
from dataclasses import replace
from functools import cache, lru_cache
from types import SimpleNamespace

from jinja2 import ChoiceLoader, Environment, PackageLoader, StrictUndefined
from markupsafe import Markup

from verify.classroom.delivery import feedback, overview
from verify.classroom.delivery.merging import FEEDBACK
from verify.classroom.delivery.overview import Student
from verify.classroom.delivery.storage import checker_version
from verify.classroom.grades import Exercise, Standing
from verify.report import evidence
from verify.report.as_html import MARKS
from verify.report.mathml import mathml
from verify.report.page import counted, inert
from verify.report.typeset import links, typeset
from verify.results import Outcome, Problem

SIGNS = {Standing.CORRECT: "✓", Standing.INCORRECT: "✗", Standing.INCOMPLETE: "…", Standing.REVIEW: "?"}
REMEMBERED_PLOTS = 256


def feedback_page(student: Student) -> str:
    return _environment().get_template("feedback.html").render(student=student, grade=student.grade)


def summary_page(exercise: Exercise, students: Sequence[Student], notes: Sequence[str]) -> str:
    return _environment().get_template("summary.html").render(exercise=exercise, students=students, notes=notes)


@cache
def _environment() -> Environment:
    environment = Environment(
        loader=ChoiceLoader([PackageLoader("verify.classroom.delivery"), PackageLoader("verify.report")]),
        autoescape=True,
        finalize=lambda value: value if isinstance(value, Markup) else inert(str(value)),
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        keep_trailing_newline=True,
    )
    environment.filters.update(typeset=typeset, mathml=mathml, links=links, in_brief=_in_brief)
    environment.tests["problem"] = lambda part: isinstance(part, Problem)
    environment.globals.update(
        evidence=evidence,
        feedback=feedback,
        overview=overview,
        counted=counted,
        plots=_plots,
        version=checker_version(),
        MARKS=MARKS,
        SIGNS=SIGNS,
        FEEDBACK=FEEDBACK,
    )
    return environment


@cache
def _plots() -> SimpleNamespace:
    """A class repeats its mistakes, so each plot is drawn once."""
    from verify.report import plots  # only a page with a counterexample waits for Matplotlib

    remembered = lru_cache(REMEMBERED_PLOTS)
    return SimpleNamespace(sweep_svg=remembered(plots.sweep_svg), curve_svg=remembered(plots.curve_svg))


def _in_brief(step: Outcome) -> Outcome:
    found = step.counterexample
    return replace(step, counterexample=found and replace(found, plot=None, script="", holds=()), instance=None)
