"""The set-up of every HTML template. Whatever is put in one stays text."""

from types import ModuleType

from jinja2 import ChoiceLoader, Environment, PackageLoader, StrictUndefined
from markupsafe import Markup

from verify.report import evidence, summary
from verify.report.mathml import mathml
from verify.report.page import counted, inert
from verify.report.typeset import links, typeset
from verify.results import Problem, Status, Verdict

# A verdict is a word and a shape, so that colour is never needed.
MARKS = {
    Verdict.PROVED: "✓",
    Verdict.REFUTED: "✗",
    Verdict.VACUOUS: "∅",
    Verdict.UNDECIDED: "?",
    Verdict.UNSUPPORTED: "?",
    Verdict.UNREADABLE: "!",
}
STATUS_MARKS = {Status.SUCCESS: "✓", Status.FAILED: "✗", Status.BAD_INPUT: "!", Status.UNDECIDED: "?"}


def templates(*packages: str) -> Environment:
    """Those of the packages, and then the report's own."""
    environment = Environment(
        loader=ChoiceLoader([PackageLoader(package) for package in (*packages, "verify.report")]),
        autoescape=True,
        finalize=_inert,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        keep_trailing_newline=True,
    )
    environment.filters.update(typeset=typeset, mathml=mathml, links=links)
    environment.tests["problem"] = lambda part: isinstance(part, Problem)
    environment.globals.update(
        counted=counted, evidence=evidence, summary=summary, plots=_plots, MARKS=MARKS, STATUS_MARKS=STATUS_MARKS
    )
    return environment


def _plots() -> ModuleType:
    from verify.report import plots  # only a report with a counterexample waits for Matplotlib

    return plots


def _inert(value: object) -> object:
    return value if isinstance(value, Markup) else inert(str(value))
