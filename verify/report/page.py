"""Lines on a terminal or in a pipe. Nothing that is written here can act as markup or as an escape code."""

import io
import re
import textwrap
from collections.abc import Callable

from rich.cells import cell_len
from rich.console import Console
from rich.text import Text

from verify.results import Verdict

INDENT = "  "
FILE_WIDTH = 100
CONTROL_CHARACTER = re.compile(r"[\x00-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069\ud800-\udfff\ufffe\uffff]")
STYLES = dict.fromkeys(Verdict, "red") | {
    Verdict.PROVED: "green",
    Verdict.UNDECIDED: "yellow",
    Verdict.UNSUPPORTED: "yellow",
}


def inert(text: str) -> str:
    """With each control character spelt out, and whatever else UTF-8 or XML cannot hold."""
    return CONTROL_CHARACTER.sub(lambda match: ascii(match[0])[1:-1], text)


def counted(number: int, singular: str, plural: str = "") -> str:
    return f"{number:,} {singular if number == 1 else plural or singular + 's'}"


class Page:
    def __init__(self, console: Console) -> None:
        self.console = console

    def line(self, text: str = "", depth: int = 0, style: str = "") -> None:
        """Wrapped at spaces only, so that a path or a number can be copied whole."""
        lines = textwrap.wrap(
            inert(text),
            self.console.width,
            initial_indent=INDENT * depth,
            subsequent_indent=INDENT * (depth + 2),
            break_long_words=False,
            break_on_hyphens=False,
        )
        self.row(Text("\n".join(lines), style))

    def excerpt(self, line: str, column: int, depth: int) -> None:
        """A document's line, cut to fit, with a caret under one column."""
        line, room = line.replace("\t", " "), max(self.console.width - len(INDENT) * depth - 2, 20)
        before, after = inert(line[: column - 1]).lstrip(), inert(line[column - 1 :]).rstrip()
        if len(before) + len(after) > room and len(before) > room // 2:
            before = "…" + before[-(room // 2) :]
        if len(before) + len(after) > room:
            after = after[: room - len(before)] + "…"
        self.row(Text(INDENT * depth + before + after))
        self.row(Text(INDENT * depth + " " * cell_len(before) + "^", "bold"))

    def row(self, text: Text) -> None:
        self.console.print(text, soft_wrap=True)


def plain_text(write: Callable[[Page], None]) -> str:
    """What `write` puts on a page, without colour, whatever the terminal is."""
    text = io.StringIO()
    write(Page(Console(file=text, width=FILE_WIDTH, color_system=None, force_jupyter=False)))
    return text.getvalue()
