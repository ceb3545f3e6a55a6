"""`verify check`."""

import sys
from dataclasses import asdict, replace
from enum import StrEnum
from itertools import accumulate
from pathlib import Path
from typing import Annotated

import typer
from rich.console import Console

from verify.cli.common import (
    DEFAULTS,
    INTERRUPTED_STATUS,
    Digits,
    Jobs,
    MaxDim,
    Seed,
    Timeout,
    Trials,
    cannot_write,
    checked_options,
    run_with_progress,
    write_errors,
)
from verify.engine import Options
from verify.report.as_html import to_html
from verify.report.as_json import to_json
from verify.report.as_junit import to_junit
from verify.report.as_markdown import to_markdown
from verify.report.as_scripts import to_scripts
from verify.report.destination import require_writable, write_atomically
from verify.report.page import Page, inert, plain_text
from verify.report.summary import errors, write_summary
from verify.results import Report, Status


class Format(StrEnum):
    TEXT = "text"
    JSON = "json"
    HTML = "html"
    MARKDOWN = "markdown"
    JUNIT = "junit"


FORMAT_OF_SUFFIX = {
    ".json": Format.JSON,
    ".html": Format.HTML,
    ".htm": Format.HTML,
    ".md": Format.MARKDOWN,
    ".markdown": Format.MARKDOWN,
    ".xml": Format.JUNIT,
}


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
    timeout: Timeout = DEFAULTS.timeout,
    jobs: Jobs = DEFAULTS.jobs,
    seed: Seed = DEFAULTS.seed,
    trials: Trials = DEFAULTS.trials,
    max_dim: MaxDim = DEFAULTS.max_dim,
    digits: Digits = DEFAULTS.digits,
    every: Annotated[
        bool, typer.Option("--all", help="List the library's supporting lemmas, and its errata's counterexamples.")
    ] = False,
) -> None:
    """Prove or refute results, by default the bundled ones.

    Exit status: 0 all proved; 1 something refuted or vacuous; 2 bad input; 3 something undecided or unsupported.
    """
    options = checked_options(seed, trials, max_dim, digits, timeout, jobs)
    targets = targets or []
    if output:
        form = form or FORMAT_OF_SUFFIX.get(output.suffix.lower())
        # FILE:ID names a file too, and an id may hold colons of its own.
        files = [file for target in targets for file in accumulate(target.split(":"), "{}:{}".format)]
        try:
            require_writable(output, files)
        except OSError as error:
            cannot_write(output, error)
            raise typer.Exit(Status.BAD_INPUT) from None
    report = run_with_progress(targets, replace(options, evidence=form is Format.JSON))
    lenient, brief = fail_on is FailOn.REFUTED, not (targets or every)
    status = INTERRUPTED_STATUS if report.interrupted else report.status(only_refuted_fails=lenient)

    def document() -> bytes:
        return _render(report, form or Format.TEXT, options, status, lenient=lenient, brief=brief)

    saved = [not output or _save(output, document(), report), not scripts or _save_scripts(scripts, report)]
    if not all(saved) and status in (Status.SUCCESS, Status.UNDECIDED):
        status = Status.BAD_INPUT
    if output or form in (None, Format.TEXT):
        write_summary(Page(Console()), report, brief=brief)
    else:
        sys.stdout.buffer.write(document())
    write_errors(report)
    raise typer.Exit(status)


def _render(report: Report, form: Format, options: Options, status: int, *, lenient: bool, brief: bool) -> bytes:
    settings = asdict(options.settings) | {"timeout": options.timeout}
    match form:
        case Format.TEXT:
            text = plain_text(lambda page: write_summary(page, report, brief=brief))
            text += "".join(f"error: {inert(error)}\n" for error in errors(report))
        case Format.JSON:
            text = to_json(report, settings, status) + "\n"
        case Format.HTML:
            text = to_html(report, settings)
        case Format.MARKDOWN:
            text = to_markdown(report, brief=brief)
        case Format.JUNIT:
            text = to_junit(report, only_refuted_fails=lenient)
    return text.encode(errors="backslashreplace")


def _save(path: Path, document: bytes, report: Report) -> bool:
    try:
        # Only now are the files under a folder known.
        require_writable(
            path, filter(None, [each.file for each in report.results] + [each.file for each in report.problems])
        )
        write_atomically(path, document)
    except OSError as error:
        cannot_write(path, error)
        return False
    return True


def _save_scripts(folder: Path, report: Report) -> bool:
    try:
        folder.mkdir(parents=True, exist_ok=True)
    except OSError as error:
        cannot_write(folder, error)
        return False
    saved = [_save(folder / name, source.encode(), report) for name, source in to_scripts(report).items()]
    return all(saved)
