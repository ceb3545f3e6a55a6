"""`verify probe`."""

import sys
from dataclasses import asdict
from enum import StrEnum
from typing import Annotated

import typer
from rich.console import Console

from verify.cli.common import DEFAULTS, INTERRUPTED_STATUS, Digits, MaxDim, Preamble, Trials, checked_options, complain
from verify.cli.progress import progress_bar
from verify.engine import BadOption, Options
from verify.probing import Agenda, Interrupted, ProbeReport, Topic, run
from verify.probing.as_json import to_json
from verify.probing.as_text import write_probe
from verify.report.page import Page
from verify.results import Status


class Format(StrEnum):
    TEXT = "text"
    JSON = "json"


def probe(
    targets: Annotated[
        list[str],
        typer.Argument(metavar="PATH_OR_ID", help="Files (.tex, .md, .py), folders, FILE:ID, or bundled results' ids."),
    ],
    ask: Annotated[
        list[str] | None,
        typer.Option(metavar="TOPIC,…", help=f"Any of {', '.join(Topic)}. By default all, or none with --constant."),
    ] = None,
    constant: Annotated[
        str | None, typer.Option(metavar="NAME", help="Bracket the best value of a symbol or number, as L or 1/32.")
    ] = None,
    width: Annotated[float, typer.Option(metavar="W", help="Width of that bracket.")] = Agenda.width,
    mutants: Annotated[int, typer.Option(metavar="N", help="Most mutants of each result.")] = Agenda.mutants,
    every: Annotated[bool, typer.Option("--all", help="List the refuted mutants too.")] = False,
    form: Annotated[Format, typer.Option("--format", case_sensitive=False, help="Form of the report.")] = Format.TEXT,
    preamble: Preamble = None,
    timeout: Annotated[
        float, typer.Option(metavar="SECONDS", help="Time limit for each search. Its effort grows with it.")
    ] = DEFAULTS.timeout,
    jobs: Annotated[int, typer.Option("--jobs", "-j", metavar="N", help="Searches to run at once.")] = DEFAULTS.jobs,
    seed: Annotated[int, typer.Option(metavar="N", help="Seed of the trials and of the mutants.")] = DEFAULTS.seed,
    trials: Trials = DEFAULTS.trials,
    max_dim: MaxDim = DEFAULTS.max_dim,
    digits: Digits = DEFAULTS.digits,
) -> None:
    """Ask whether hypotheses are needed and constants sharp, what repairs a false step, and whether a slip would show.

    Exit status: 0 whatever the answers are; 2 bad input; 3 an internal error.
    """
    options = checked_options(timeout, jobs, preamble, seed=seed, trials=trials, max_dim=max_dim, digits=digits)
    topics = tuple(topic.strip().lower() for each in ask for topic in each.split(",")) if ask else None
    try:
        agenda = Agenda(topics, constant, width, mutants)
    except BadOption as error:
        complain(f"error: --{error.name} must be {error.demand}")
        raise typer.Exit(Status.BAD_INPUT) from None
    report = _run_with_progress(targets, agenda, options)
    status = INTERRUPTED_STATUS if report.interrupted else report.status
    if form is Format.JSON:
        settings = asdict(agenda) | asdict(options.settings) | {"timeout": options.timeout}
        sys.stdout.buffer.write((to_json(report, settings, status) + "\n").encode(errors="backslashreplace"))
    else:
        for each in report:
            write_probe(Page(Console()), each, every_mutant=every)
    _write_errors(report)
    raise typer.Exit(status)


def _run_with_progress(targets: list[str], agenda: Agenda, options: Options) -> ProbeReport:
    with progress_bar("Probing") as progress:
        try:
            return run(targets, agenda, options, progress)
        except Interrupted as interruption:
            return interruption.report


def _write_errors(report: ProbeReport) -> None:
    sys.stdout.flush()
    for each in report:
        for error in each.errors:
            complain(f"{each.result.id}: {error}. This is a fault in verify: please report it.")
    for problem in report.problems:
        complain(f"error: {problem}")
    if report.interrupted:
        complain("Interrupted: the questions that were still open are left out.")
    elif not report.probes and not report.problems:
        complain("error: nothing to probe")
