"""The HTML report: one file with no script, which loads nothing. Its layout is in `templates`."""

from collections.abc import Mapping
from importlib.metadata import version

from verify.kernel import RULES
from verify.report import coverage, evidence, graph, summary, suspicion
from verify.report.arrangement import arrange, gravity
from verify.results import Report


def to_html(report: Report, settings: Mapping[str, object], *, every: bool = False) -> str:
    from verify.report.templating import templates  # no other format waits for Jinja

    environment = templates()
    environment.globals.update(coverage=coverage, graph=graph, suspicion=suspicion, uses=graph.uses(report))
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
