"""The HTML report: one file with no script, which loads nothing. Its layout is in `templates`."""

from collections.abc import Mapping
from importlib.metadata import version
from types import ModuleType

from jinja2 import Environment, PackageLoader, StrictUndefined
from markupsafe import Markup

from verify.kernel import RULES
from verify.report import evidence, graph, summary
from verify.report.mathml import mathml
from verify.report.page import counted, inert
from verify.report.typeset import links, typeset
from verify.results import Problem, Report, Status, Verdict, place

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


def to_html(report: Report, settings: Mapping[str, object]) -> str:
    environment = Environment(
        loader=PackageLoader("verify.report"),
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
        evidence=evidence,
        graph=graph,
        summary=summary,
        plots=_plots,
        place=place,
        MARKS=MARKS,
        STATUS_MARKS=STATUS_MARKS,
    )
    rows, _ = summary.summarise(report, brief=False)
    folded = graph.folded(report)
    leading = [position for position in range(len(report)) if position not in folded]
    trusted = {name for result in report for name in evidence.trusted(result)}
    return environment.get_template("report.html").render(
        report=report,
        rows=rows,
        counted=counted,
        leading=sorted(leading, key=lambda position: report[position].erratum),
        folded=folded,
        rules=[rule for name, rule in RULES.items() if name in trusted],
        settings=settings,
        version=version("verify-proofs"),
    )


def _plots() -> ModuleType:
    from verify.report import plots  # only a report with a counterexample waits for Matplotlib

    return plots


def _inert(value: object) -> object:
    return value if isinstance(value, Markup) else inert(str(value))
