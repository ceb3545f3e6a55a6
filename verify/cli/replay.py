"""`verify replay`. It imports nothing that searches."""

from collections import Counter
from pathlib import Path
from typing import Annotated

import typer
from rich.console import Console
from rich.text import Text

from verify.engine import replaying
from verify.evidence import Replay, Replayed
from verify.report.page import Page, counted, inert


def replay(
    report: Annotated[
        Path, typer.Argument(metavar="REPORT.json", readable=False, help="Written by `verify check --format json`.")
    ],
    timeout: Annotated[
        float, typer.Option(metavar="SECONDS", help="Time limit for each result.")
    ] = replaying.REPLAY_SECONDS,
    jobs: Annotated[int | None, typer.Option("--jobs", "-j", metavar="N", help="Results to replay at once.")] = None,
) -> None:
    """Check a JSON report again, with the kernel and the certifier alone.

    Exit status: 0 every verdict is confirmed; 1 something fails; 2 bad input; 3 the evidence holds, but the
    report's words differ from it.
    """
    page = Page(Console())
    try:
        found = replaying.replay(report, timeout=timeout, jobs=jobs)
    except replaying.Interrupted as interruption:
        for result in interruption.results:
            _write_result(page, result)
        page.line("Interrupted: the other results were not replayed.", style="bold red")
        raise
    if found.problem:
        Page(Console(stderr=True)).row(Text(inert(f"error: {found.problem}"), "bold red"))
    else:
        for result in found.results:
            _write_result(page, result)
        _write_totals(page, found)
    raise typer.Exit(found.status)


def _tally(results: tuple[Replayed, ...]) -> str:
    verdicts = Counter(verdict for result in results for verdict in result.confirmed)
    parts = [f"{number:,} {verdict}" for verdict, number in sorted(verdicts.items())]
    if undecided := sum(result.undecided for result in results):
        parts.append(f"{undecided:,} with no verdict to replay")
    return ", ".join(parts)


def _write_result(page: Page, result: Replayed) -> None:
    if result.fails:
        page.line(f"{result.id}: FAILS", style="bold red")
    elif not result.ok:
        page.line(f"{result.id}: NOT CONFIRMED AS WORDED", style="bold yellow")
    else:
        claim = f"{result.verdict}" if result.verdict else "not decided"
        has_steps = len(result.confirmed) + result.undecided > 1
        page.line(f"{result.id}: {claim}" + (f" (claim and steps: {_tally((result,))})" if has_steps else ""))
    for finding in result.findings:
        page.line(str(finding), 1, "red" if finding.is_failure else "yellow")
    if result.statement:
        page.line("What was checked:", 1)
        for line in result.statement:
            page.line(line, 2)


def _write_totals(page: Page, found: Replay) -> None:
    page.line()
    for failure in found.failures:
        page.line(failure, style="bold red")
    total = counted(len(found.results), "result")
    if found.ok:
        page.line(f"Replayed {total}. Claims and steps: {_tally(found.results)}.", style="green")
    elif (failed := sum(result.fails for result in found.results)) or found.failures:
        page.line("The report fails" + (f" in {failed:,} of {total}." if failed else "."), style="bold red")
    else:
        reworded = sum(not result.ok for result in found.results)
        page.line(
            f"The report's words differ from its evidence in {reworded:,} of {total}. It was edited, or written by a "
            "release that prints differently. Believe only what was checked, as shown above.",
            style="bold yellow",
        )
