"""The `verify` command, with a file for each subcommand. docs/command.md is its manual."""

import gc
import io
import sys
from importlib import import_module
from typing import Annotated, Any

import typer
from typer.core import TyperGroup

from verify.cli.interruption import handle_interruptions
from verify.engine.worker import OBJECTS_PER_COLLECTION

# Each subcommand, with the module that holds the function of that name.
COMMANDS = {
    "check": "check",
    "show": "show",
    "probe": "probe",
    "replay": "replay",
    "rules": "show",
    "exercises": "exercises",
    "sheet": "sheet",
    "grade": "grade",
}


class _Commands(TyperGroup):
    """Imports only the subcommand that runs, so that `verify replay` loads no search."""

    def list_commands(self, ctx: Any) -> list[str]:
        return list(COMMANDS)

    def get_command(self, ctx: Any, cmd_name: str) -> Any:
        for name in [cmd_name] if cmd_name in COMMANDS else COMMANDS:  # a mistyped name is compared with them all
            single = typer.Typer(add_completion=False, rich_markup_mode=None)
            single.command()(getattr(import_module(f"{__name__}.{COMMANDS[name]}"), name))
            self.commands[name] = typer.main.get_command(single)
        return self.commands.get(cmd_name)


app = typer.Typer(
    cls=_Commands,
    help="Checks inequality proofs: each step gets an exact certificate, a certified counterexample, or `undecided`.",
    no_args_is_help=True,
    add_completion=False,
    pretty_exceptions_enable=False,
    rich_markup_mode=None,
    context_settings={"help_option_names": ["-h", "--help"]},
)


def _print_version(wanted: bool) -> None:
    if wanted:
        from importlib.metadata import version  # slow to import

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
    handle_interruptions()
    gc.set_threshold(OBJECTS_PER_COLLECTION)
    try:
        app(prog_name="verify")
    finally:
        gc.freeze()  # spares the last collection
