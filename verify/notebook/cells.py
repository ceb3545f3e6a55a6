"""A cell's text as a document. Its lines are numbered as in the cell, whose first line is `%%verify` itself."""

import re
from contextlib import suppress
from dataclasses import dataclass, replace
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from verify import reader
from verify.engine import check
from verify.engine.places import shown_path
from verify.notebook.places import moved
from verify.results import Report

LATEX, MARKDOWN = "cell.tex", "cell.md"
FIRST_LINE = 2
_DEFINITION = re.compile(r"\s*\\((re)?newcommand|providecommand|def|let|Declare\w+|NewDocumentCommand|usepackage)\b")
_COMMENT = re.compile(r"(?<!\\)%.*")
_PROOF = re.compile(
    r"(?P<environment>\\begin\s*\{proof\})"
    r"|(?:^|(?<=[.$\]]\s))\s*(?:[*_]{1,2}|\\(?:emph|textit|textbf)\{)?Proof(?:[.:][*_}]*|[*_}]+[.:]?|\s*$)",
    re.IGNORECASE,
)

Line = tuple[int, str]  # its number in the cell, and its text


@dataclass(frozen=True)
class Source:
    name: str  # its suffix gives the format
    lines: list[Line]

    @property
    def text(self) -> str:
        return "".join(f"{line}\n" for _, line in self.lines)


def as_document(cell: str) -> Source:
    """As it stands if it has a result in either format. Otherwise it is one statement, in LaTeX."""
    lines = [(1, ""), *enumerate(re.split(r"\r\n?|\n", cell.removeprefix("\ufeff").rstrip()), FIRST_LINE)]
    latex = Source(LATEX, lines)
    with suppress(reader.Refused):  # the check then says why
        for source in (latex, Source(MARKDOWN, lines)):
            if reader.read_text(source.text, source.name):
                return source
        if start := _statement_start(lines):
            return Source(LATEX, [*lines[: start - 1], *_opened(lines[start - 1], lines[start:])])
    return latex


def _statement_start(lines: list[Line]) -> int | None:
    """Macros are defined before the statement opens, so that they last into the proof."""
    depth = 0
    for index, (_, line) in enumerate(lines):
        code = _COMMENT.sub("", line)
        if code.strip() and depth <= 0 and not _DEFINITION.match(code):
            return index
        depth += code.count("{") - code.count("}")
    return None


def _opened(before: Line, lines: list[Line]) -> list[Line]:
    """What is added has lines of its own, so that every column stays where it was."""
    opening, last = [before, (lines[0][0], r"\begin{lemma}")], lines[-1][0]
    for index, (number, line) in enumerate(lines):
        if mark := _PROOF.search(_COMMENT.sub("", line)):
            statement = [*opening, *lines[:index], (number, line[: mark.start()]), (number, r"\end{lemma}")]
            start = mark.start() if mark["environment"] else mark.end()
            proof = [(number, " " * start + line[start:]), *lines[index + 1 :]]
            if not mark["environment"]:
                proof = [(number, r"\begin{proof}"), *proof, (last, r"\end{proof}")]
            return [*statement, *proof]
    return [*opening, *lines, (last, r"\end{lemma}")]


def check_cell(cell: str, **options: Any) -> Report:
    """The options are those of `check`."""
    source = as_document(cell)
    with TemporaryDirectory(prefix="verify-") as folder:
        path = Path(folder).resolve() / source.name
        path.write_text(source.text, encoding="utf-8")
        report = check(path, includes=bool(options.get("preamble")), **options)

    def move(file: str, line: int | None) -> tuple[str, int | None]:
        if file != shown_path(str(path)):
            return file, line
        return source.name, line and source.lines[min(line, len(source.lines)) - 1][0]

    placed: Report = moved(report, move)
    return replace(placed, sources=tuple(each for each in report.sources if each != str(path)))
