"""`verify exercises`."""

from importlib.resources import files
from pathlib import Path
from typing import Annotated

import typer

from verify import reader
from verify.cli.common import cannot_write
from verify.report.page import counted, inert
from verify.results import Status

SOLUTIONS = "solutions"


def exercises(
    folder: Annotated[Path | None, typer.Argument(metavar="[FOLDER]", help="Where to copy them.")] = None,
) -> None:
    """List the bundled exercises, or copy them to a folder.

    Their solutions go to FOLDER/solutions. A file that is already there is kept as it is.
    """
    home = Path(str(files("verify.exercises")))
    paths = sorted(path for path in home.iterdir() if path.suffix in reader.SUFFIXES)
    if folder is None:
        width = max(len(path.name) for path in paths)
        for path in paths:
            print(f"{path.name:{width}}  {reader.read_document(path, [], reader.Access()).entries[0].lemma.title}")
        print("\n`verify exercises FOLDER` copies them, with their solutions.")
        return
    copied = 0
    for name in [Path(part, path.name) for part in ("", SOLUTIONS) for path in paths]:
        try:
            copied += _copy(home / name, folder / name)
        except OSError as error:
            cannot_write(folder / name, error)
            raise typer.Exit(Status.BAD_INPUT) from None
    print(inert(f"Copied {counted(copied, 'file')} to {folder}. The solutions are in {folder / SOLUTIONS}."))


def _copy(source: Path, target: Path) -> bool:
    target.parent.mkdir(parents=True, exist_ok=True)
    try:
        with target.open("xb") as file:
            file.write(source.read_bytes())
    except FileExistsError:
        print(inert(f"Kept {target}, which was already there."))
        return False
    return True
