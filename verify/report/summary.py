"""The terminal report of a run: what went wrong in full, then a line for each result, then the totals."""

from collections import Counter
from collections.abc import Sequence

from rich.cells import cell_len
from rich.text import Text

from verify.report.detail import write_faults
from verify.report.page import Page, counted, inert
from verify.results import Report, Result, Status, Verdict

HEADINGS = ("result", "verdict", "steps", "trials", "ratio", "time")
TEXT_COLUMNS = 3  # the others hold numbers, and are aligned on the right
GRAVEST_FIRST = (Verdict.REFUTED, Verdict.VACUOUS, Verdict.UNREADABLE, Verdict.UNSUPPORTED, Verdict.UNDECIDED)
STATUS_STYLES = {Status.SUCCESS: "green", Status.FAILED: "red", Status.BAD_INPUT: "red", Status.UNDECIDED: "yellow"}


def write_summary(page: Page, report: Report, *, brief: bool) -> None:
    """When brief, supporting lemmas that are proved share one line, and errata that are refuted show no detail."""
    for result in report:
        is_from_document = result.claim.column is not None  # its author needs to see how it was understood
        if not result.ok or is_from_document or (result.erratum and not brief):
            write_faults(page, result)
    folded = [result for result in report if brief and result.supporting and result.ok]
    uses = Counter(result.id for result in report)
    names = {result: f"{result.file}:{result.id}" if uses[result.id] > 1 else result.id for result in report}
    rows = [(_cells(result, names[result]), result.status) for result in report if result not in folded]
    if folded:
        rows.append((_folded_cells(folded), Status.SUCCESS))
    if rows:
        _table(page, rows)
        page.line()
    if notes := [note for result in report if result not in folded for note in _notes(result, names[result])]:
        for note in notes:
            page.line(note, style="yellow")
        page.line()
    if report.results:
        page.line(_totals(report), style=f"bold {STATUS_STYLES[report.status()]}")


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


def _table(page: Page, rows: list[tuple[tuple[str, ...], Status]]) -> None:
    """Not a rich table, which would cut a long id short to fit the terminal."""
    styled = [(HEADINGS, "bold"), *((cells, STATUS_STYLES[status]) for cells, status in rows)]
    widths = [max(cell_len(cells[column]) for cells, _ in styled) for column in range(len(HEADINGS))]
    for cells, style in styled:
        texts = [
            Text(cell, style if column in (1, 2) or cells is HEADINGS else "") for column, cell in enumerate(cells)
        ]
        for column, (text, width) in enumerate(zip(texts, widths, strict=True)):
            text.align("left" if column < TEXT_COLUMNS else "right", width)
        page.row(Text("  ").join(texts))


def _notes(result: Result, name: str) -> list[str]:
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


def _totals(report: Report) -> str:
    kinds = ", ".join(counted(number, *kind) for kind, number in Counter(map(_kind, report)).items())
    return f"{counted(len(report), 'result')} in {report.seconds:.1f} s: {kinds}"
