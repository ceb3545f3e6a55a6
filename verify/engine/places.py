"""Files and lines as a report shows them."""

from pathlib import Path
from typing import TYPE_CHECKING

from verify.results import Problem

if TYPE_CHECKING:
    from verify.reader import Fault, Sources

EXCERPT_MARGIN = 200  # characters of a long line that are kept after the fault


def shown_path(file: str | None) -> str | None:
    """Relative to the working folder, when it lies in it."""
    if file is None or not Path(file).is_relative_to(Path.cwd()):
        return file
    return str(Path(file).relative_to(Path.cwd()))


def problem(fault: "Fault", sources: "Sources") -> Problem:
    """At its real file and line, with its fix as a comment of that file."""
    from verify.reader import MARKDOWN_SUFFIXES  # not at the top: the workers read no document

    place, message = sources.place(fault.line), sources.explained(fault).message
    comment = "<!-- {} -->" if place.file.lower().endswith(MARKDOWN_SUFFIXES) else "% {}"
    fix = comment.format(fault.fix) if fault.fix and sources.access.comments else ""
    excerpt = place.written[: fault.column + EXCERPT_MARGIN]
    return Problem(message, shown_path(place.file), place.line, fault.column, excerpt, fault.cause, fix)
