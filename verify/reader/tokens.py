"""A document as TeX sees it: commands and single characters, each with its place."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

MAX_FILE_BYTES = 2_000_000
MAX_NESTING = 30  # brackets within brackets
MAX_FORMULA_TOKENS = 2_000
MAX_SENTENCE_ITEMS = 120  # words and formulas
MAX_TERM_DEPTH = 150  # with definitions written out; each summand or factor adds a level
MAX_TERM_SIZE = 100_000  # with what repeats written out, as in a power of a power of an operator
MAX_DIGITS = 100
MAX_GROUP_DEPTH = 64  # a deeper group counts as unclosed, so that no token is scanned more often than this
MAX_GROUP_TOKENS = 10_000  # and so does a longer one
MAX_STEPS = 2_000  # in one proof
MAX_RESULTS = 1_000  # in one file

SPACE, PARAGRAPH = " ", "\n\n"
_TOKEN = r"\\[A-Za-z]+|\\.|(?P<space>[\s\u200b\u2060\ufeff]+)|."
_PLAIN = re.compile(_TOKEN, re.DOTALL)
_WITH_COMMENTS = re.compile(r"(?P<comment>%[^\n]*)|" + _TOKEN, re.DOTALL)


class Token(NamedTuple):
    """A command, a character, a comment, SPACE or PARAGRAPH."""

    text: str
    line: int
    column: int
    is_macro: bool = False  # the document defines this command, and it could not be expanded

    @property
    def is_blank(self) -> bool:
        return self.text in (SPACE, PARAGRAPH)

    def spelt(self, text: str) -> "Token":
        """Other text in the same place."""
        return Token(text, self.line, self.column)


Tokens = Sequence[Token]


@dataclass(frozen=True)
class Fault:
    """Something that was not read, or that leaves the context partial."""

    message: str
    line: int
    column: int
    unsupported: bool = False  # well formed, but beyond the checker
    cause: str = ""  # shared by all faults of its kind, where the message names particulars
    fix: str = ""  # the `verify:` comment that would help, without its comment marks


class Unread(Exception):
    """Malformed or ill-typed input."""

    def __init__(
        self, message: str, at: Token | Fault, *, unsupported: bool = False, cause: str = "", fix: str = ""
    ) -> None:
        super().__init__(message)
        self.fault = Fault(message, at.line, at.column, unsupported, cause, fix)


class NotUnderstood(Unread):
    """Wording that the reader does not know. It may be perfectly good mathematics."""


class Refused(Exception):
    """The whole file cannot be read."""


def unsupported(construct: str, at: Token) -> Unread:
    return Unread(f"not supported: {construct}", at, unsupported=True)


def doubt(message: str, at: Token | Fault, *, cause: str = "", fix: str = "") -> Fault:
    return Fault(message, at.line, at.column, cause=cause, fix=fix)


def tokenize(text: str, *, comments: bool) -> list[Token]:
    tokens, line, line_start = [], 1, 0
    for match in (_WITH_COMMENTS if comments else _PLAIN).finditer(text):
        written = match[0]
        breaks = written.count("\n")
        shown = "\\ " if breaks else written
        if match.lastgroup == "space":
            shown = PARAGRAPH if breaks > 1 else SPACE
        tokens.append(Token(shown, line, match.start() - line_start + 1))
        if breaks:
            line, line_start = line + breaks, match.start() + written.rindex("\n") + 1
    return tokens


def inserted(text: str, at: Token) -> list[Token]:
    """Text that the author did not write, all at one place."""
    return [at.spelt(each.text) for each in tokenize(text, comments=False)]


def commands(names: str) -> list[str]:
    """From their names, with spaces between them."""
    return ["\\" + name for name in names.split()]


def spelling(tokens: Tokens) -> str:
    return " ".join("".join(token.text for token in tokens).split())


def skip_blanks(tokens: Tokens, position: int) -> int:
    while position < len(tokens) and tokens[position].is_blank:
        position += 1
    return position


def text_at(tokens: Tokens, position: int) -> str:
    return tokens[position].text if 0 <= position < len(tokens) else ""


def argument(tokens: Tokens, position: int) -> tuple[Tokens, int]:
    """The group or single token that comes next, and the position after it. An unclosed group is its brace alone."""
    position = skip_blanks(tokens, position)
    return _enclosed(tokens, position, "{", "}") or (tokens[position : position + 1], min(position + 1, len(tokens)))


def option(tokens: Tokens, position: int) -> tuple[Tokens, int]:
    """The same for an argument in square brackets, which may be absent."""
    return _enclosed(tokens, skip_blanks(tokens, position), "[", "]") or ((), position)


def _enclosed(tokens: Tokens, start: int, opening: str, closing: str) -> tuple[Tokens, int] | None:
    if text_at(tokens, start) != opening:
        return None
    depth = 0
    for position in range(start, min(len(tokens), start + MAX_GROUP_TOKENS)):
        depth += (tokens[position].text == opening) - (tokens[position].text == closing)
        if depth == 0:
            return tokens[start + 1 : position], position + 1
        if depth > MAX_GROUP_DEPTH:
            break
    return None


def environment(tokens: Tokens, position: int) -> tuple[str, int]:
    """The name after the \\begin or \\end at this position, and the position after it."""
    name, end = argument(tokens, position + 1)
    return spelling(name), end
