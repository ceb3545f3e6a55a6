"""The `verify` command. docs/command.md is its manual."""

import io
import signal
import sys
from dataclasses import asdict
from enum import StrEnum
from importlib.metadata import version
from itertools import accumulate
from pathlib import Path
from typing import Annotated

import typer
from rich.console import Console
from rich.progress import BarColumn, MofNCompleteColumn, Progress, TextColumn, TimeElapsedColumn
from rich.text import Text

from verify.engine import BadOption, Interrupted, Options, run
from verify.report.as_html import to_html
from verify.report.as_json import to_json
from verify.report.as_junit import to_junit
from verify.report.as_markdown import to_markdown
from verify.report.destination import require_writable, write_atomically
from verify.report.detail import write_whole
from verify.report.page import Page, inert, plain_text
from verify.report.rules import write_rules
from verify.report.summary import INTERRUPTED, errors, write_summary
from verify.results import Report, Status

INTERRUPTED_STATUS = 130  # as shells report Ctrl-C
DEFAULTS = Options()

app = typer.Typer(
    help="Checks inequality proofs: each step gets an exact certificate, a certified counterexample, or `undecided`.",
    no_args_is_help=True,
    add_completion=False,
    pretty_exceptions_enable=False,
    rich_markup_mode=None,
    context_settings={"help_option_names": ["-h", "--help"]},
)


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


Seed = Annotated[int, typer.Option(metavar="N", help="Seed of the random trials.")]
Trials = Annotated[int, typer.Option(metavar="N", help="Random trials for each step and claim.")]
MaxDim = Annotated[int, typer.Option(metavar="N", help="Largest dimension of a trial's spaces.")]
Digits = Annotated[int, typer.Option(metavar="N", help="Decimal digits of the high-precision trials.")]
Timeout = Annotated[float, typer.Option(metavar="SECONDS", help="Time limit for each result.")]
Jobs = Annotated[int, typer.Option("--jobs", "-j", metavar="N", help="Results to check at once.")]


def _print_version(wanted: bool) -> None:
    if wanted:
        print(f"verify {version('verify-proofs')}")
        raise typer.Exit


@app.callback()
def _common(
    _: Annotated[bool, typer.Option("--version", callback=_print_version, help="Show the version and exit.")] = False,
) -> None:
    """Typer finds the options that come before a command here."""


@app.command()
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
    options = _options(seed, trials, max_dim, digits, timeout, jobs)
    targets = targets or []
    if output:
        form = form or FORMAT_OF_SUFFIX.get(output.suffix.lower())
        # FILE:ID names a file too, and an id may hold colons of its own.
        files = [file for target in targets for file in accumulate(target.split(":"), "{}:{}".format)]
        try:
            require_writable(output, files)
        except OSError as error:
            _cannot_write(output, error)
            raise typer.Exit(Status.BAD_INPUT) from None
    report = _run(targets, options)
    lenient, brief = fail_on is FailOn.REFUTED, not (targets or every)
    status = INTERRUPTED_STATUS if report.interrupted else report.status(only_refuted_fails=lenient)

    def document() -> bytes:
        return _render(report, form or Format.TEXT, options, status, lenient=lenient, brief=brief)

    if output and not _save(output, document(), report) and status in (Status.SUCCESS, Status.UNDECIDED):
        status = Status.BAD_INPUT
    if output or form in (None, Format.TEXT):
        write_summary(Page(Console()), report, brief=brief)
    else:
        sys.stdout.buffer.write(document())
    _write_errors(report)
    raise typer.Exit(status)


@app.command()
def show(
    targets: Annotated[
        list[str], typer.Argument(metavar="PATH_OR_ID", help="A bundled result's id, FILE:ID, or a whole file.")
    ],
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
    report = _run(targets, _options(seed, trials, max_dim, digits, timeout, jobs))
    for result in report:
        write_whole(Page(Console()), result)
    _write_errors(report)
    raise typer.Exit(INTERRUPTED_STATUS if report.interrupted else report.status())


@app.command()
def rules() -> None:
    """List the rules that the kernel trusts."""
    write_rules(Page(Console()))


def _options(seed: int, trials: int, max_dim: int, digits: int, timeout: float, jobs: int) -> Options:
    try:
        return Options(seed, trials, max_dim, digits, timeout, jobs)
    except BadOption as error:
        _complain(f"error: --{error.name.replace('_', '-')} must be {error.demand}")
        raise typer.Exit(Status.BAD_INPUT) from None


def _run(targets: list[str], options: Options) -> Report:
    console = Console(stderr=True)
    columns = TextColumn("Checking"), BarColumn(), MofNCompleteColumn(), TimeElapsedColumn()
    with Progress(*columns, console=console, transient=True, disable=not console.is_interactive) as bar:
        task = bar.add_task("", total=None)
        try:
            return run(targets, options, lambda done, total: bar.update(task, completed=done, total=total))
        except Interrupted as interruption:
            return interruption.report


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
        _cannot_write(path, error)
        return False
    return True


def _cannot_write(path: Path, error: OSError) -> None:
    _complain(f"error: cannot write {path}: {error.strerror or error}")


def _write_errors(report: Report) -> None:
    sys.stdout.flush()
    for result in report:
        for reason in dict.fromkeys(outcome.reason for outcome in result.outcomes if outcome.internal_error):
            _complain(f"{result.id}: {reason}. This is a fault in verify: please report it.")
    for problem in report.problems:
        _complain(f"error: {problem}")
    if report.interrupted:
        _complain(INTERRUPTED)
    elif not report.results and not report.problems:
        _complain("error: nothing to check")


def _complain(message: str) -> None:
    Page(Console(stderr=True)).row(Text(inert(message), "bold red"))


def main() -> None:
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="backslashreplace")  # not every terminal's encoding has ∇
    signal.signal(signal.SIGTERM, signal.default_int_handler)  # a cancelled CI job ends as Ctrl-C does
    app(prog_name="verify")
