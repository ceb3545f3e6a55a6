"""The options, progress bar and error messages that the commands share."""

import sys
from dataclasses import replace
from pathlib import Path
from typing import Annotated, Any

import typer
from rich.console import Console
from rich.text import Text

from verify.cli.progress import progress_bar
from verify.engine import BadOption, Interrupted, Options, run
from verify.report.page import Page, inert
from verify.report.summary import INTERRUPTED, errors, excused
from verify.results import Report, Status

INTERRUPTED_STATUS = 130  # as shells report Ctrl-C
DEFAULTS = Options()

Seed = Annotated[int, typer.Option(metavar="N", help="Seed of the random trials.")]
Trials = Annotated[int, typer.Option(metavar="N", help="Random trials for each step and claim.")]
MaxDim = Annotated[int, typer.Option(metavar="N", help="Largest dimension of a trial's spaces.")]
Digits = Annotated[int, typer.Option(metavar="N", help="Decimal digits of the high-precision trials.")]
Timeout = Annotated[float, typer.Option(metavar="SECONDS", help="Time limit for each result.")]
Jobs = Annotated[int, typer.Option("--jobs", "-j", metavar="N", help="Results to check at once.")]
NoCache = Annotated[bool, typer.Option("--no-cache", help="Search for everything, and keep nothing for later runs.")]
Preamble = Annotated[
    Path | None,
    typer.Option(metavar="FILE", exists=True, dir_okay=False, help="Macros for a chapter that has no preamble."),
]


def checked_options(timeout: float, jobs: int, preamble: Path | None = None, **harness: Any) -> Options:
    try:
        return replace(DEFAULTS, timeout=timeout, jobs=jobs, preamble=preamble, **harness)
    except BadOption as error:
        complain(f"error: --{error.name.replace('_', '-')} must be {error.demand}")
        raise typer.Exit(Status.BAD_INPUT) from None


def run_with_progress(targets: list[str], options: Options) -> Report:
    with progress_bar("Checking") as progress:
        try:
            return run(targets, options, progress)
        except Interrupted as interruption:
            return interruption.report


def cannot_write(path: Path, error: OSError) -> None:
    complain(f"error: cannot write {path}: {error.strerror or error}")


def write_errors(report: Report, *, only_refuted_fails: bool = False) -> None:
    sys.stdout.flush()
    for result in (*report.results, *report.chains):
        for reason in dict.fromkeys(outcome.reason for outcome in result.outcomes if outcome.internal_error):
            complain(f"{result.id}: {reason}. This is a fault in verify: please report it.")
    for message in excused(report, only_refuted_fails=only_refuted_fails):
        complain(f"warning: {message}")
    for message in errors(report, only_refuted_fails=only_refuted_fails):
        complain(message if message == INTERRUPTED else f"error: {message}")


def complain(message: str) -> None:
    Page(Console(stderr=True)).row(Text(inert(message), "bold red"))
