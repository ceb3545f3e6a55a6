"""The summary of a run: a line for each result, notes and totals. On a terminal, what went wrong comes first."""

from collections import Counter
from collections.abc import Sequence
from typing import NamedTuple

from rich.cells import cell_len
from rich.text import Text

from verify.report.detail import write_faults
from verify.report.page import Page, counted, inert
from verify.results import Report, Result, Status, Verdict

HEADINGS = ("result", "verdict", "steps", "trials", "ratio", "time")
TEXT_COLUMNS = 3  # the others hold numbers, and are aligned on the right
GRAVEST_FIRST = (Verdict.REFUTED, Verdict.VACUOUS, Verdict.UNREADABLE, Verdict.UNSUPPORTED, Verdict.UNDECIDED)
INTERRUPTED = "Interrupted: the report holds only the results that were finished."
STATUS_STYLES = {Status.SUCCESS: "green", Status.FAILED: "red", Status.BAD_INPUT: "red", Status.UNDECIDED: "yellow"}


class Row(NamedTuple):
    cells: tuple[str, ...]
    status: Status
    result: Result | None  # none for the line that supporting lemmas share


def write_summary(page: Page, report: Report, *, brief: bool) -> None:
    """When brief, supporting lemmas that are proved share one line, and errata that are refuted show no detail."""
    for result in report:
        if needs_detail(result, brief=brief):
            write_faults(page, result)
    rows, notes = summarise(report, brief=brief)
    if rows:
        _table(page, rows)
        page.line()
    if notes:
        for note in notes:
            page.line(note, style="yellow")
        page.line()
    if report.results:
        page.line(totals(report), style=f"bold {STATUS_STYLES[report.status()]}")


def needs_detail(result: Result, *, brief: bool) -> bool:
    is_from_document = result.claim.column is not None  # its author needs to see how it was understood
    return not result.ok or is_from_document or (result.erratum and not brief)


def summarise(report: Report, *, brief: bool) -> tuple[list[Row], list[str]]:
    """The table's rows, and the notes under it."""
    folded = [result for result in report if brief and result.supporting and result.ok]
    uses = Counter(result.id for result in report)
    names = {result: f"{result.file}:{result.id}" if uses[result.id] > 1 else result.id for result in report}
    listed = [result for result in report if result not in folded]
    rows = [Row(_cells(result, names[result]), result.status, result) for result in listed]
    if folded:
        rows.append(Row(_folded_cells(folded), Status.SUCCESS, None))
    return rows, [note for result in listed for note in notes_on(result, names[result])]


def errors(report: Report) -> list[str]:
    """Why the results are not all that was asked for."""
    if report.interrupted:
        return [*map(str, report.problems), INTERRUPTED]
    return [*map(str, report.problems)] if report.results or report.problems else ["nothing to check"]


def _cells(result: Result, name: str) -> tuple[str, ...]:
    verdict = str(result.verdict)
    if result.erratum:
        verdict += " (erratum)"
    trials = result.claim.trials
    tested = f"{trials.admissible:,}" if trials and trials.admissible else "none"
    ratio = f"{trials.tightest_ratio:.4g}" if trials and trials.tightest_ratio is not None else "-"
    if result.verdict is Verdict.REFUTED:
        tested = ratio = "-"  # the search stops at the first counterexample
    return inert(name), verdict, _steps([result]), tested, ratio, f"{result.seconds:.1f} s"


def _folded_cells(results: Sequence[Result]) -> tuple[str, ...]:
    trials = sum(result.claim.trials.admissible for result in results if result.claim.trials)
    seconds = sum(result.seconds for result in results)
    name = counted(len(results), "supporting lemma")
    return name, Verdict.PROVED, _steps(results), f"{trials:,}", "-", f"{seconds:.1f} s"


def _steps(results: Sequence[Result]) -> str:
    """The gravest verdict among the steps, and how many have it."""
    verdicts = Counter(step.verdict for result in results for step in result.steps)
    for verdict in (*GRAVEST_FIRST, Verdict.PROVED):
        if verdicts[verdict]:
            return f"{verdicts[verdict]}/{verdicts.total()} {verdict}"
    return "-"


def _table(page: Page, rows: list[Row]) -> None:
    """Not a rich table, which would cut a long id short to fit the terminal."""
    styled = [(HEADINGS, "bold"), *((row.cells, STATUS_STYLES[row.status]) for row in rows)]
    widths = [max(cell_len(cells[column]) for cells, _ in styled) for column in range(len(HEADINGS))]
    for cells, style in styled:
        texts = [
            Text(cell, style if column in (1, 2) or cells is HEADINGS else "") for column, cell in enumerate(cells)
        ]
        for column, (text, width) in enumerate(zip(texts, widths, strict=True)):
            text.align("left" if column < TEXT_COLUMNS else "right", width)
        page.row(Text("  ").join(texts))


def notes_on(result: Result, name: str) -> list[str]:
    """What `proved` alone would leave unsaid."""
    proved = [outcome for outcome in result.outcomes if outcome.verdict is Verdict.PROVED]
    notes = [f"{name}: proved without what was not read at {each}" for each in result.unread if result.ok]
    if conditions := dict.fromkeys(condition for outcome in proved for condition in outcome.conditions):
        notes.append(f"{name}: checked where {' and '.join(conditions)}")
    untested = [
        "the claim" if outcome is result.claim else f"step {number}"
        for number, outcome in enumerate(result.outcomes, 1)
        if outcome.verdict is Verdict.PROVED and not outcome.tested
    ]
    if untested:
        notes.append(f"{name}: proved but not tested, as no trial met the hypotheses: {', '.join(untested)}")
    return notes


def _kind(result: Result) -> tuple[str, str]:
    """How the totals count it: in the singular, and in the plural."""
    if result.erratum:
        fate = "refuted as expected" if result.ok else "not refuted"
        return f"erratum {fate}", f"errata {fate}"
    verdicts = {outcome.verdict for outcome in result.outcomes}
    gravest = next((each for each in GRAVEST_FIRST if each in verdicts), result.verdict)
    kind = str(gravest)
    if result.verdict not in (gravest, Verdict.REFUTED):
        kind = "with a refuted step" if gravest is Verdict.REFUTED else f"with an {gravest} step"
    return kind, kind


def totals(report: Report) -> str:
    kinds = ", ".join(counted(number, *kind) for kind, number in Counter(map(_kind, report)).items())
    return f"{counted(len(report), 'result')} in {report.seconds:.1f} s: {kinds}"
