"""`verify show` and `verify rules`."""

from dataclasses import replace
from typing import Annotated

import typer
from rich.console import Console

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
    checked_options,
    run_with_progress,
    write_errors,
)
from verify.engine.cache import opened_cache
from verify.report.detail import write_whole
from verify.report.page import Page
from verify.report.rules import write_rules


def show(
    targets: Annotated[
        list[str], typer.Argument(metavar="PATH_OR_ID", help="A bundled result's id, FILE:ID, or a whole file.")
    ],
    preamble: Preamble = None,
    no_cache: NoCache = False,
    timeout: Timeout = DEFAULTS.timeout,
    jobs: Jobs = DEFAULTS.jobs,
    seed: Seed = DEFAULTS.seed,
    trials: Trials = DEFAULTS.trials,
    max_dim: MaxDim = DEFAULTS.max_dim,
    digits: Digits = DEFAULTS.digits,
) -> None:
    """Print a result with its chain and certificates.

    It is checked first, so the exit status is that of `verify check`.
    """
    options = checked_options(timeout, jobs, preamble, seed=seed, trials=trials, max_dim=max_dim, digits=digits)
    with opened_cache(lasting=not no_cache) as cache:
        report = run_with_progress(targets, replace(options, cache=cache))
    for result in (*report.results, *report.chains):
        write_whole(Page(Console()), result)
    write_errors(report)
    raise typer.Exit(INTERRUPTED_STATUS if report.interrupted else report.status())


def rules() -> None:
    """List the rules that the kernel trusts."""
    write_rules(Page(Console()))
