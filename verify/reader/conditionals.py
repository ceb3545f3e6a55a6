"""TeX's conditionals. Of one that cannot be decided, both branches are read, and its commands stay in the text."""

import re
from collections.abc import Container

from verify.reader.macros import NO_VALUE, TRUE
from verify.reader.stream import Stream, plain
from verify.reader.tokens import Token, spelling

_TEST = re.compile(r"\\If(Boolean|NoValue|Value)(TF|T|F)")
_SETTING = re.compile(r"\\(\w+)(true|false)")
_WITHOUT_FI = ("\\iff", "\\ifthenelse", "\\iftoggle", "\\ifbool", "\\ifdef", "\\ifstrempty", "\\ifblank")


class Conditionals:
    def __init__(self, macros: Container[str]) -> None:
        self._macros = macros
        self._open: list[bool] = []  # whether each was decided
        self._switches: dict[str, bool | None] = {"\\iftrue": True, "\\iffalse": False}

    @property
    def is_undecided(self) -> bool:
        return not all(self._open)

    def handles(self, command: str) -> bool:
        if (setting := _SETTING.fullmatch(command)) and f"\\if{setting[1]}" in self._switches:
            return True
        return (
            command in ("\\else", "\\fi", "\\newif", "\\@ifstar", "\\@ifnextchar")
            or bool(_TEST.fullmatch(command))
            or _opens(command)
        )

    def read(self, at: Token, stream: Stream, *, is_maths: bool) -> list[Token]:
        """Returns what stays of the command."""
        if at.text in ("\\else", "\\fi"):
            return self._end_of_branch(at, stream)
        if _opens(at.text):
            holds = is_maths if at.text == "\\ifmmode" else self._switches.get(at.text)
            holds = False if at.text == "\\if" and stream.accept("0") else holds  # a usual way to switch text off
            if holds is not False or self._skip_branch(stream) == "\\else":
                self._open.append(holds is not None)
            return [at] if holds is None else []
        if at.text == "\\@ifstar":
            _choose(stream, bool(stream.accept("*")), "TF")
        elif at.text == "\\@ifnextchar":
            wanted = spelling(plain(stream.argument() or [])).replace("\\bgroup", "{")
            taken = [stream.argument() or [], stream.argument() or []]
            stream.push(taken[stream.peek_past_spaces() != wanted])
        elif test := _TEST.fullmatch(at.text):
            value = spelling(plain(stream.argument() or []))
            _choose(stream, (value in (TRUE, NO_VALUE)) != (test[1] == "Value"), test[2])
        elif setting := _SETTING.fullmatch(at.text):
            self._switches[f"\\if{setting[1]}"] = None if self.is_undecided else setting[2] == "true"
        elif name := stream.single():
            self._switches[name.token.text] = False
        return []

    def _end_of_branch(self, at: Token, stream: Stream) -> list[Token]:
        is_decided = self._open[-1:] == [True]
        if is_decided and at.text == "\\else":
            self._skip_branch(stream)
        if self._open and (is_decided or at.text == "\\fi"):
            self._open.pop()
        return [] if is_decided else [at]

    def _skip_branch(self, stream: Stream) -> str:
        depth = 0
        while stream.peek() and (held := stream.take()):
            text = held.token.text
            if depth == 0 and text in ("\\else", "\\fi"):
                return text
            depth += (_opens(text) and text not in self._macros) - (text == "\\fi")
        return ""


def _opens(command: str) -> bool:
    return command.startswith("\\if") and command not in _WITHOUT_FI


def _choose(stream: Stream, holds: bool, branches: str) -> None:
    taken = {branch: stream.argument() or [] for branch in branches}
    stream.push(taken.get("T" if holds else "F", []))
