"""`verify sheet`."""

from pathlib import Path
from typing import Annotated

import typer
from rich.console import Console

from verify.classroom.sheets import KEY, MOST_ERRORS, SHEETS, BadRoster, NoSheet, make_sheets, read_roster, write_sheets
from verify.cli.common import DEFAULTS, Jobs, Preamble, Timeout, cannot_write, checked_options, complain
from verify.report.page import Page, counted
from verify.results import Status


def sheet(
    target: Annotated[
        str, typer.Argument(metavar="PATH_OR_ID", help="A bundled result's id, FILE:ID, or a file with one proof.")
    ],
    students: Annotated[
        str,
        typer.Option(
            metavar="FILE_OR_NAMES", help="A name on each line, a CSV file with a column `name`, or NAME,NAME,…"
        ),
    ],
    output: Annotated[
        Path, typer.Option("--output", "-o", metavar="DIR", file_okay=False, help="For the sheets and the key.")
    ],
    seed: Annotated[int, typer.Option(metavar="N", help="With a student's name, it decides their sheet.")] = 0,
    errors: Annotated[int, typer.Option(metavar="N", min=1, max=MOST_ERRORS, help="Slips on each sheet.")] = 1,
    preamble: Preamble = None,
    timeout: Timeout = DEFAULTS.timeout,
    jobs: Jobs = DEFAULTS.jobs,
) -> None:
    """Make find-the-error sheets from a proved chain.

    Each student's sheet goes to DIR/sheets, and the answer key to DIR/key.html. Every step that the key lists has a
    certified counterexample, and every other step is proved.
    """
    options = checked_options(timeout, jobs, preamble)
    try:
        names = read_roster(students)
        with Console(stderr=True).status("Planting errors"):
            handout = make_sheets(target, names, errors, seed, options)
        write_sheets(handout, output)
    except (BadRoster, NoSheet) as error:
        complain(f"error: {error}")
        raise typer.Exit(Status.BAD_INPUT) from None
    except OSError as error:
        cannot_write(output, error)
        raise typer.Exit(Status.BAD_INPUT) from None
    page = Page(Console())
    for note in handout.notes:
        page.line(note)
    different = len({tuple(each.slip for each in planted) for planted in handout.sheets.values()})
    page.line(f"{counted(len(names), 'sheet')} with {counted(errors, 'slip')} each, in {counted(different, 'version')}")
    page.line(f"To hand out: {output / SHEETS}")
    page.line(f"Answer key: {output / KEY}")
