"""`verify check`."""

import os
from dataclasses import replace
from enum import StrEnum
from itertools import accumulate
from pathlib import Path
from typing import Annotated

import typer

from verify.cli.common import (
    DEFAULTS,
    INTERRUPTED_STATUS,
    Digits,
    Jobs,
    MaxDim,
    NoCache,
    Preamble,
    Seed,
    Timeout,
    Trials,
    cannot_write,
    checked_options,
    complain,
    run_with_progress,
)
from verify.cli.delivery import FORMAT_OF_SUFFIX, Delivery, Format
from verify.cli.watching import keep_checking
from verify.engine.cache import opened_cache
from verify.report.destination import require_writable
from verify.results import Status


class FailOn(StrEnum):
    UNDECIDED = "undecided"
    REFUTED = "refuted"


def check(
    targets: Annotated[
        list[str] | None,
        typer.Argument(metavar="PATH_OR_ID", help="Files (.tex, .md, .py), folders, FILE:ID, or bundled results' ids."),
    ] = None,
    form: Annotated[
        Format | None,
        typer.Option("--format", case_sensitive=False, help="Form of the report. By default text, or as FILE ends."),
    ] = None,
    output: Annotated[
        Path | None,
        typer.Option("--output", "-o", metavar="FILE", readable=False, help="Write the report to this file."),
    ] = None,
    scripts: Annotated[
        Path | None,
        typer.Option(metavar="FOLDER", file_okay=False, help="Write a SymPy script here for each counterexample."),
    ] = None,
    fail_on: Annotated[
        FailOn,
        typer.Option(case_sensitive=False, help="With `refuted`, only a refuted or vacuous result fails the run."),
    ] = FailOn.UNDECIDED,
    preamble: Preamble = None,
    watch: Annotated[bool, typer.Option("--watch", help="Check again whenever a file changes, until Ctrl-C.")] = False,
    no_cache: NoCache = False,
    timeout: Timeout = DEFAULTS.timeout,
    jobs: Jobs = DEFAULTS.jobs,
    seed: Seed = DEFAULTS.seed,
    trials: Trials = DEFAULTS.trials,
    max_dim: MaxDim = DEFAULTS.max_dim,
    digits: Digits = DEFAULTS.digits,
    every: Annotated[
        bool, typer.Option("--all", help="Print every result and cause in full, however many there are.")
    ] = False,
) -> None:
    """Prove or refute results, by default the bundled ones.

    Exit status: 0 all proved; 1 something refuted or vacuous; 2 bad input; 3 something undecided or unsupported.
    """
    options = checked_options(timeout, jobs, preamble, seed=seed, trials=trials, max_dim=max_dim, digits=digits)
    targets = targets or []
    # FILE:ID names a file too, and an id may hold colons of its own.
    files = [file for target in targets for file in accumulate(target.split(":"), "{}:{}".format)]
    files += [str(preamble)] if preamble else []
    if output:
        form = form or FORMAT_OF_SUFFIX.get(output.suffix.lower())
        try:
            require_writable(output, files)
        except OSError as error:
            cannot_write(output, error)
            raise typer.Exit(Status.BAD_INPUT) from None
    delivery = Delivery(form or Format.TEXT, output, scripts, fail_on is FailOn.REFUTED, not (targets or every), every)
    if watch and (obstacle := _against_watching([file for file in files if Path(file) != preamble], delivery)):
        complain(f"error: --watch needs {obstacle}")
        raise typer.Exit(Status.BAD_INPUT)
    with opened_cache(lasting=not no_cache) as cache:
        options = replace(options, evidence=form is Format.JSON, cache=cache)
        if not watch:
            raise typer.Exit(delivery.deliver(run_with_progress(targets, options)))
        keep_checking(targets, files, options, delivery)
    raise typer.Exit(INTERRUPTED_STATUS)


def _against_watching(files: list[str], delivery: Delivery) -> str | None:
    if not any(map(os.path.exists, files)):
        return "a file or folder that exists"
    if not delivery.output and delivery.form is not Format.TEXT:
        return f"--output for a report in the {delivery.form} format"
    return None
