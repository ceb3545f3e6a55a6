"""Places as a notebook's user knows them: cells, and not the temporary files that stand for them."""

from collections.abc import Callable
from dataclasses import fields, is_dataclass, replace
from pathlib import Path
from typing import Any

from verify.probing.findings import Probe, ProbeReport
from verify.results import Outcome, Problem, Report, Result

Move = Callable[[str, int | None], tuple[str, int | None]]  # from a file and line to those that are shown


def moved(value: Any, move: Move, within: str | None = None) -> Any:
    """A copy with every place moved. `within` is the file of an outcome that names none."""
    if type(value) is tuple:
        return tuple(moved(each, move, within) for each in value)
    if not is_dataclass(value) or isinstance(value, type):
        return value
    file = getattr(value, "file", None) or within
    changes = {field.name: moved(getattr(value, field.name), move, file) for field in fields(value)}
    if isinstance(value, Result | Outcome | Problem) and file:
        shown, changes["line"] = move(file, value.line)
        changes["file"] = value.file and shown
    return replace(value, **changes)


def in_cells(value: object, shell: Any) -> object:
    """A lemma that was written in a Python cell is placed as a traceback would place it: In[3]."""

    def move(file: str, line: int | None) -> tuple[str, int | None]:
        named = shell.compile.format_code_name(file) or shell.compile.format_code_name(str(Path(file).absolute()))
        return named[1] if named else file, line

    return moved(value, move) if isinstance(value, Report | Result | ProbeReport | Probe) else value
