"""The files of one document: which of them may be read, and one sequence of line numbers for them all."""

import os
from bisect import bisect_right
from collections.abc import Iterable
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import NamedTuple

from verify.reader.tokens import MAX_FILE_BYTES, Fault, Refused, Token, doubt

MAX_INCLUDES = 500  # in one document
MAX_INCLUDE_DEPTH = 16
MAX_DOCUMENT_CHARACTERS = 4_000_000  # with all that it includes

MARKDOWN_SUFFIXES = (".md", ".qmd")
_INCLUDED_SUFFIXES = (".tex", ".ltx", ".sty", ".cls", ".def", ".tikz", *MARKDOWN_SUFFIXES)
_PROJECT_MARKS = (".git", "_quarto.yml", "myst.yml", "_toc.yml", "latexmkrc", ".latexmkrc")
_NOT_INCLUDED = "an included file was not read"
_NOT_UTF8 = "it is not UTF-8 text: save it as UTF-8"


@dataclass(frozen=True)
class Access:
    """What a document may bring in besides its own text."""

    preamble: Path | None = None
    includes: bool = True
    comments: bool = True  # those that start with `verify:`
    folder: Path | None = None  # that the user named, with the document somewhere inside


@dataclass(frozen=True)
class File:
    name: str
    text: str = field(repr=False)
    within: tuple[Path, ...] = ()  # itself, and the files that led to it

    @property
    def is_markdown(self) -> bool:
        return self.name.lower().endswith(MARKDOWN_SUFFIXES)


class Place(NamedTuple):
    file: str
    line: int
    written: str


def decoded(path: Path) -> str:
    """Raises `Refused`."""
    try:
        if not path.is_file():
            raise Refused("it is not a regular file" if path.exists() else "no such file")
        if path.stat().st_size > MAX_FILE_BYTES:
            raise Refused(f"it is larger than the limit of {MAX_FILE_BYTES:,} bytes")
        text = path.read_text(encoding="utf-8-sig")
    except UnicodeDecodeError:
        raise Refused(_NOT_UTF8) from None
    except OSError as error:
        raise Refused(error.strerror or str(error)) from None
    if "\0" in text:
        raise Refused(_NOT_UTF8)
    return text


def project_folder(document: Path, named: Path | None) -> Path:
    """The nearest folder that is marked as a project, or else the one that the user named, or else its own."""
    own, home = document.parent.resolve(), Path.home().resolve()
    for folder in (own, *own.parents):
        if folder in (home, folder.parent):
            break
        if any((folder / mark).exists() for mark in _PROJECT_MARKS):
            return folder
    return named.resolve() if named else own


class Sources:
    def __init__(self, main: File, access: Access) -> None:
        self.main, self.access = main, access
        self.read = list(main.within)
        self.errors: list[Fault] = []  # what the author must mend
        self.missed: list[Fault] = []  # includes that were not followed
        self.awaited: list[Path] = []  # where in the project those would be found
        self.borrowed: set[Path] = set()  # documents of which only the preamble was read
        self.preamble: File | None = None
        self._roots = [project_folder(Path(main.name), access.folder)] if main.within and access.includes else []
        self._starts: list[int] = []
        self._spans: list[tuple[str, int]] = []  # each a file, and what was added to its line numbers
        self._lines: dict[str, list[str]] = {}
        self._explanations: dict[tuple[int, int], str] = {}
        self._next_line, self._characters, self._includes = 1, len(main.text), 0
        if access.preamble:
            try:
                text, path = decoded(access.preamble), access.preamble.resolve()
            except Refused as refusal:
                raise Refused(f"the preamble {access.preamble}: {refusal}") from None
            self.preamble = File(str(path), text, (path,))
            self._roots += [path.parent] * access.includes
            self.read.append(path)
            self.borrowed.add(path)

    def number(self, file: File, first: int = 1, count: int | None = None) -> int:
        """Gives the next numbers to lines of a file, by default all from `first`. Returns what that adds to each."""
        if file.name not in self._lines:
            self._lines[file.name] = file.text.split("\n")
        offset = self._next_line - first
        self._starts.append(self._next_line)
        self._spans.append((file.name, offset))
        self._next_line += len(self._lines[file.name]) - first + 1 if count is None else count
        return offset

    def place(self, line: int) -> Place:
        name, offset = self._spans[max(0, bisect_right(self._starts, line) - 1)]
        return Place(name, line - offset, "".join(self._lines[name][line - offset - 1 : line - offset]))

    def explain(self, macro: Token, reason: str) -> None:
        self._explanations[macro.line, macro.column] = reason

    def explained(self, fault: Fault) -> Fault:
        """A fault at a macro that was not expanded also says why."""
        reason = self._explanations.get((fault.line, fault.column))
        return replace(fault, message=f"{fault.message} ({reason})") if reason else fault

    def include(
        self, name: str, suffix: str, parent: File, at: Token, *, folders: Iterable[Path] = (), optional: bool = False
    ) -> File | None:
        """An `optional` file, such as a package, is usually not the author's, and is not missed."""
        bases = [*folders, Path(self.main.name).parent, Path(parent.name).parent]
        names = [name] if name.lower().endswith(_INCLUDED_SUFFIXES) else [name + suffix]
        places = self._permitted([base / each for base in bases for each in names] + self._from_root(names[0], parent))
        path = next(filter(os.path.isfile, places), None)  # which does not raise for a name that is too long
        if path is None:
            if not optional:
                self.awaited += places
                why = "was not found in the project folder" if self._roots else "is not followed"
                message = f"{names[0][:80]} {why}, and may bring hypotheses"
                self.missed.append(doubt(message, at, cause=_NOT_INCLUDED, fix="verify: complete"))
            return None
        if optional and path in self.read:
            return None
        try:
            text = self._admitted(path, parent)
        except Refused as refusal:
            fault = doubt(f"{names[0][:80]} cannot be included: {refusal}", at, cause=_NOT_INCLUDED)
            self.errors.append(fault)
            self.missed.append(fault)
            return None
        return File(str(path), text, (*parent.within, path))

    def _from_root(self, name: str, parent: File) -> list[Path]:
        """In Quarto and MyST a leading slash is the project folder."""
        return [root / (name.lstrip("/") if parent.is_markdown else name) for root in self._roots]

    def _permitted(self, candidates: list[Path]) -> list[Path]:
        found = []
        for candidate in candidates if self._roots else ():
            try:
                path = candidate.resolve()
                inside = [path.relative_to(root) for root in self._roots if path.is_relative_to(root)]
                is_visible = any(not any(part.startswith(".") for part in each.parts) for each in inside)
                if is_visible and path.suffix.lower() in _INCLUDED_SUFFIXES:
                    found.append(path)
            except (OSError, RuntimeError, ValueError):  # a name that is too long, or a loop of links
                continue
        return found

    def _admitted(self, path: Path, parent: File) -> str:
        self._includes += 1
        if path in parent.within:
            raise Refused("it includes itself")
        if len(parent.within) > MAX_INCLUDE_DEPTH:
            raise Refused(f"includes are nested more than {MAX_INCLUDE_DEPTH} deep")
        if self._includes > MAX_INCLUDES:
            raise Refused(f"the document has more than {MAX_INCLUDES} includes")
        if path not in self.read:
            self.read.append(path)
        text = decoded(path)
        if self._characters + len(text) > MAX_DOCUMENT_CHARACTERS:
            raise Refused(f"the document would have more than {MAX_DOCUMENT_CHARACTERS:,} characters")
        self._characters += len(text)
        return text
