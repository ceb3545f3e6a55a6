"""The `verify` command, with a file for each subcommand. docs/command.md is its manual."""

import io
import signal
import sys
from importlib.metadata import version
from typing import Annotated

import typer

from verify.cli.check import check
from verify.cli.show import rules, show

app = typer.Typer(
    help="Checks inequality proofs: each step gets an exact certificate, a certified counterexample, or `undecided`.",
    no_args_is_help=True,
    add_completion=False,
    pretty_exceptions_enable=False,
    rich_markup_mode=None,
    context_settings={"help_option_names": ["-h", "--help"]},
)
for command in (check, show, rules):
    app.command()(command)


def _print_version(wanted: bool) -> None:
    if wanted:
        print(f"verify {version('verify-proofs')}")
        raise typer.Exit


@app.callback()
def _common(
    _: Annotated[bool, typer.Option("--version", callback=_print_version, help="Show the version and exit.")] = False,
) -> None:
    """Typer finds the options that come before a command here."""


def main() -> None:
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="backslashreplace")  # not every terminal's encoding has ∇
    signal.signal(signal.SIGTERM, signal.default_int_handler)  # a cancelled CI job ends as Ctrl-C does
    app(prog_name="verify")
