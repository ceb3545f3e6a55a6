"""The HTML report: one file with no script, which loads nothing. Its layout is in `templates`."""

from collections.abc import Mapping
from importlib.metadata import version
from types import ModuleType

from jinja2 import Environment, PackageLoader, StrictUndefined
from markupsafe import Markup

from verify.kernel import RULES
from verify.report import coverage, evidence, graph, summary, suspicion
from verify.report.arrangement import arrange, gravity
from verify.report.mathml import mathml
from verify.report.page import counted, inert
from verify.report.typeset import links, typeset
from verify.results import Problem, Report, Status, Verdict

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


def to_html(report: Report, settings: Mapping[str, object], *, every: bool = False) -> str:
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
        coverage=coverage,
        evidence=evidence,
        graph=graph,
        summary=summary,
        suspicion=suspicion,
        plots=_plots,
        MARKS=MARKS,
        STATUS_MARKS=STATUS_MARKS,
    )
    rows, _ = summary.summarise(report, brief=False)
    folded = graph.folded(report)
    leading = [position for position in range(len(report)) if position not in folded]
    checked = (*report.results, *report.chains)
    trusted = {name for result in checked for name in evidence.trusted(result)}
    shown = arrange(report, brief=False, every=every)
    positions = {id(result): position for position, result in enumerate(checked)}
    # With gaps to explain, what was found comes before the explanation, and so before the table.
    found = [*shown.refuted, *shown.suspected, *shown.sketched, *shown.mentioned] if coverage.has_gaps(report) else []
    first = {positions[id(result)] for result in found}
    unlisted = sorted(positions[id(result)] for result in shown.unlisted)
    leading = sorted(set(leading).difference(unlisted), key=lambda position: (report[position].erratum, position))
    return environment.get_template("report.html").render(
        report=report,
        rows=rows,
        counted=counted,
        shown=shown,
        every=every,
        position_of=lambda result: positions[id(result)],
        leading=leading,
        following=sorted(
            (position for position in leading if position not in first),
            key=lambda position: (report[position].erratum, gravity(report[position])),
        ),
        unlisted=unlisted,
        chains=[chain for chain in report.chains if positions[id(chain)] not in first],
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
