"""The summary of a run: a line for each result, notes and totals. On a terminal, what was refuted comes first."""

from collections import Counter
from collections.abc import Sequence
from typing import NamedTuple

from rich.cells import cell_len
from rich.text import Text

from verify.report import coverage, suspicion
from verify.report.arrangement import Arrangement, arrange
from verify.report.detail import write_faults, write_findings
from verify.report.page import INDENT, Page, counted, inert
from verify.results import Report, Result, Status, Verdict

HEADINGS = ("result", "verdict", "steps", "trials", "ratio", "time")
TEXT_COLUMNS = 3  # the others hold numbers, and are aligned on the right
GRAVEST_FIRST = (Verdict.REFUTED, Verdict.VACUOUS, Verdict.UNREADABLE, Verdict.UNSUPPORTED, Verdict.UNDECIDED)
MOST_PLACES = 6
NOT_REFUTED = "Nothing was refuted."
NOTHING = "nothing to check"
INTERRUPTED = "Interrupted: the report holds only the results that were finished."
STATUS_STYLES = {Status.SUCCESS: "green", Status.FAILED: "red", Status.BAD_INPUT: "red", Status.UNDECIDED: "yellow"}


class Row(NamedTuple):
    cells: tuple[str, ...]
    status: Status
    result: Result | None  # none for the line that supporting lemmas share


def write_summary(page: Page, report: Report, *, brief: bool, every: bool = False) -> None:
    """When brief, supporting lemmas that are proved share one line, and errata that are refuted show no detail."""
    shown = arrange(report, brief=brief, every=every)
    _write_findings(page, shown)
    for result in shown.detailed:
        write_faults(page, result)
    if coverage.has_gaps(report):
        write_coverage(page, report, every=every)
    rows, notes = summarise(report, brief=brief, shown=shown)
    if rows:
        _table(page, rows)
        page.line()
    if notes:
        for note in notes:
            page.line(note, style="yellow")
        page.line()
    if shown.is_condensed:
        page.line(left_out(shown))
        page.line()
    if report.results or report.chains:
        page.line(totals(report), style=f"bold {STATUS_STYLES[report.status()]}")


def _write_findings(page: Page, shown: Arrangement) -> None:
    if shown.is_condensed:
        page.line("Refuted" if shown.refuted else NOT_REFUTED, style="bold red" if shown.refuted else "bold")
        page.line()
    for result in (*shown.refuted, *shown.suspected):
        (write_findings if shown.is_condensed else write_faults)(page, result)
    if shown.sketched:
        page.line(suspicion.HEADING, style="bold yellow")
        page.line(suspicion.EXPLANATION, 1)
        page.line()
    for each in map(suspicion.suspicion, shown.sketched):
        page.line(f"{each.place}: {each.title}", 1, "yellow")
        page.line(each.formula, 2, "bold")
        for remark in each.remarks:
            page.line(f"{remark.words} {remark.formula}", 2, remark.style)
        page.line()
    if shown.mentioned:
        page.line(more_instances(shown), 1)
        page.line()


def more_instances(shown: Arrangement) -> str:
    places = [suspicion.suspicion(result).place for result in shown.mentioned[:MOST_PLACES]]
    rest = ", …" if len(shown.mentioned) > MOST_PLACES else ""
    return f"And {len(shown.mentioned):,} more, at {', '.join(places)}{rest}"


def write_coverage(page: Page, report: Report, *, every: bool) -> None:
    table = [coverage.HEADINGS, *coverage.rows(report)]
    widths = [max(map(len, column)) for column in zip(*table, strict=True)]
    for cells in table:
        numbers = (cell.rjust(width) for cell, width in zip(cells[1:], widths[1:], strict=True))
        page.row(Text("  ".join([cells[0].ljust(widths[0]), *numbers]), "bold" if cells is table[0] else ""))
    if sentence := coverage.not_checked(report):
        page.line(sentence)
    page.line()
    if causes := coverage.causes(report):
        listed = causes if every else coverage.commonest(causes)
        page.line(coverage.causes_heading(listed, causes), style="bold")
        for cause in listed:
            page.line(f"{cause.count:,}× {cause.heading}", 1)
            page.line(cause.example, 3, "dim")
            if cause.quotation:
                page.line(f"“{cause.quotation}”", 3, "dim")
            if cause.first.fix:
                page.row(Text(inert(f"{INDENT * 3}{cause.advice} {cause.fix}"), "cyan"))  # unwrapped, to be copied
        if general := coverage.general_fixes(listed):
            page.line(coverage.OR_SKIP, 1)
            page.line(" or ".join(general), 3, "cyan")
        page.line()


def left_out(shown: Arrangement) -> str:
    unlisted = f"The table leaves out {counted(len(shown.unlisted), 'result')} in which nothing was decided. "
    return f"{unlisted if shown.unlisted else ''}For the rest in full, use --all or verify show."


def summarise(report: Report, *, brief: bool, shown: Arrangement | None = None) -> tuple[list[Row], list[str]]:
    """The table's rows, and the notes under it."""
    folded = [result for result in report if brief and result.supporting and result.ok]
    uses = Counter(result.id for result in report)
    hidden = set(map(id, [*folded, *(shown.unlisted if shown else ())]))
    listed = [(f"{each.file}:{each.id}" if uses[each.id] > 1 else each.id, each) for each in report]
    listed = [(name, result) for name, result in listed if id(result) not in hidden]
    rows = [Row(_cells(result, name), result.status, result) for name, result in listed]
    if folded:
        rows.append(Row(_folded_cells(folded), Status.SUCCESS, None))
    if shown and shown.is_condensed:  # without the fine print of results that are not proved anyway
        listed = [(name, result) for name, result in listed if result.verdict is Verdict.PROVED]
    return rows, [note for name, result in listed for note in notes_on(result, name)]


def errors(report: Report, *, only_refuted_fails: bool = False) -> list[str]:
    """Why the results are not all that was asked for."""
    found = [str(problem) for problem in report.problems if not (only_refuted_fails and problem.is_emptiness)]
    if report.interrupted:
        return [*found, INTERRUPTED]
    return found if report.results or report.chains or report.problems or only_refuted_fails else [NOTHING]


def excused(report: Report, *, only_refuted_fails: bool) -> list[str]:
    """The errors that do not fail this run."""
    failing = set(errors(report, only_refuted_fails=only_refuted_fails))
    return [each for each in errors(report) if each not in failing]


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
    """The gravest verdict among the steps, or else among the claim's parts, and how many have it."""
    verdicts = Counter(step.verdict for result in results for step in result.steps)
    kind = "" if verdicts else "parts "
    verdicts = verdicts or Counter(part.verdict for result in results for part in result.parts)
    for verdict in (*GRAVEST_FIRST, Verdict.PROVED):
        if verdicts[verdict]:
            return f"{verdicts[verdict]}/{verdicts.total()} {kind}{verdict}"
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


def _caveats(result: Result, name: str) -> list[str]:
    if result.verdict is not Verdict.PROVED:
        return []
    notes = [f"{name}: proved without what was not read at {each}" for each in result.unread]
    return notes + [f"{name}: not checked, at {each}" for each in result.remarks]


def notes_on(result: Result, name: str) -> list[str]:
    """What `proved` alone would leave unsaid."""
    proved = [outcome for outcome in result.outcomes if outcome.verdict is Verdict.PROVED]
    notes = _caveats(result, name)
    if conditions := dict.fromkeys(condition for outcome in proved for condition in outcome.conditions):
        notes.append(f"{name}: checked where {' and '.join(conditions)}")
    untested = [called for called, each in result.named if each.verdict is Verdict.PROVED and not each.tested]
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
        where = "step" if any(step.verdict is gravest for step in result.steps) else "part"
        kind = f"with {'a' if gravest in (Verdict.REFUTED, Verdict.VACUOUS) else 'an'} {gravest} {where}"
    return kind, kind


def totals(report: Report) -> str:
    if not report.results:
        tally = coverage.measure(report).chain_steps
        steps = f"{tally.decided:,} of {counted(tally.found, 'step')} proved"
        return f"No result, and {counted(len(report.chains), 'chain')} in running text: {steps}"
    kinds = ", ".join(counted(number, *kind) for kind, number in Counter(map(_kind, report)).items())
    cached = f" ({count:,} replayed from the cache)" if (count := sum(each.cached for each in report)) else ""
    return f"{counted(len(report), 'result')} in {report.seconds:.1f} s{cached}: {kinds}"
