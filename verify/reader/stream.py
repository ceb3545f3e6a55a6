"""The tokens that are still to be read: from open files, and from macros that have been expanded."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple

from verify.reader import directives
from verify.reader.sources import File, Sources
from verify.reader.tokens import MAX_FORMULA_TOKENS, MAX_GROUP_DEPTH, PARAGRAPH, SPACE, Token, tokenize

MAX_ARGUMENT_TOKENS = 50_000

_VERBATIM = re.compile(
    r"(?<!\\)%[^\n]*|(?P<hidden>\\verb\*?([^\sA-Za-z*])[^\n]{0,500}?\2|\\(?:url|href)\{[^{}\n]*\}"
    r"|\\begin\{(verbatim\*?|Verbatim|lstlisting|minted|comment)\}.*?(?:\\end\{\3\}|\Z))",
    re.DOTALL,
)


class Held(NamedTuple):
    """A token that is not yet expanded."""

    token: Token
    depth: int = 0  # of the macros that made it


Argument = list[Held]


def plain(argument: Iterable[Held]) -> list[Token]:
    return [each.token for each in argument]


def latex_tokens(text: str, *, with_directives: bool) -> list[Token]:
    """Without verbatim text, and without comments other than those for the checker."""
    text = _VERBATIM.sub(lambda match: re.sub(r"[^\n]", " ", match[0]) if match["hidden"] else match[0], text)
    kept: list[Token] = []
    for token in tokenize(text, comments=True):
        if token.text[0] != "%":
            kept.append(token)
        elif with_directives:
            said = token.text.lstrip("%")
            kept += directives.marked(said.split(" %")[0], token.line, token.column + len(token.text) - len(said))
    return kept


@dataclass
class Frame:
    """What is left to read of one file."""

    file: File
    rest: list[Token]  # last first
    offset: int | None = None  # of its line numbers; None until it is read, and again after an include
    folders: tuple[Path, ...] = ()  # where \import has it look for files
    had_at_letter: bool | None = None  # before a package, which may have @ in its names
    is_numbered: bool = False  # its tokens have their final line numbers


class Stream:
    def __init__(self, sources: Sources) -> None:
        self.sources = sources
        self.frames: list[Frame] = []
        self.pending: list[Held] = []  # last first
        self.at_is_letter = False
        self.work = 0  # tokens that have been put back

    def open(self, frame: Frame) -> None:
        """It is read next, before even what is pending."""
        if self.frames:
            outer = self.frames[-1]
            outer.offset = 0 if outer.is_numbered else None
            if self.pending:
                self.frames.append(Frame(outer.file, plain(self.pending), 0, outer.folders, is_numbered=True))
                self.pending = []
        self.frames.append(frame)

    def take(self) -> Held | None:
        if self.pending:
            return self.pending.pop()
        while self.frames and not self.frames[-1].rest:
            if (before := self.frames.pop().had_at_letter) is not None:
                self.at_is_letter = before
        if not self.frames:
            return None
        frame = self.frames[-1]
        text, line, column, is_macro = frame.rest.pop()
        if frame.offset is None:
            frame.offset = self.sources.number(frame.file, line)
        if self.at_is_letter and text[0] == "\\" and (text[1:].isalpha() or text == "\\@"):
            while frame.rest and (frame.rest[-1].text == "@" or frame.rest[-1].text.isalpha()):
                text += frame.rest.pop().text
        return Held(Token(text, line + frame.offset, column, is_macro))

    def push(self, held: Sequence[Held]) -> None:
        self.work += len(held)
        self.pending += reversed(held)

    def peek(self) -> str:
        """Without leaving the file, so that a command at its end sees no argument."""
        if self.pending:
            return self.pending[-1].token.text
        return self.frames[-1].rest[-1].text if self.frames and self.frames[-1].rest else ""

    def peek_past_spaces(self) -> str:
        """The spaces are dropped."""
        while self.peek() == SPACE:
            self.take()
        return self.peek()

    def accept(self, text: str) -> Argument:
        """Takes it if it comes next, after any spaces. Otherwise one of the spaces stays."""
        taken: Argument = []
        while self.peek() == SPACE and (space := self.take()):
            taken.append(space)
        if self.peek() == text and (wanted := self.take()):
            return [*taken, wanted]
        self.push(taken[:1])
        return []

    def single(self) -> Held | None:
        return None if self.peek_past_spaces() in ("", PARAGRAPH) else self.take()

    def argument(self, most: int = MAX_ARGUMENT_TOKENS) -> Argument | None:
        """A group or one token. None, with nothing taken, if there is none or it is never closed."""
        if opening := self.accept("{"):
            inside = self.until(["}"], most=most)
            if inside is None:
                self.push(opening)
            return inside
        found = None if self.peek_past_spaces() in ("}", "$") else self.single()
        return [found] if found else None

    def option(self) -> Argument | None:
        if not (taken := self.accept("[")):
            return None
        inside = self.until(["]"], most=MAX_FORMULA_TOKENS)
        if inside is None:
            self.push(taken)
        return inside

    def until(self, delimiter: Sequence[str], *, most: int = MAX_ARGUMENT_TOKENS) -> Argument | None:
        """What comes before it, outside all braces. None, with nothing taken, if it never comes."""
        taken: Argument = []
        depth, size, wanted = 0, len(delimiter), list(delimiter)
        while len(taken) < most and 0 <= depth <= MAX_GROUP_DEPTH and self.peek() and (held := self.take()):
            taken.append(held)
            text = held.token.text
            if depth == 0 and text == wanted[-1] and [each.token.text for each in taken[-size:]] == wanted:
                return taken[:-size]
            depth += (text == "{") - (text == "}")
        self.push(taken)
        return None
