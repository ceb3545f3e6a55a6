"""The parse of a sentence by sentence.peg."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from verify.reader import peg
from verify.reader.phrasing import Unit
from verify.reader.tokens import NotUnderstood

_CAUSE = "wording that is not understood"


@dataclass(frozen=True)
class Tree:
    rule: str  # or a terminal
    unit: Unit  # its first
    children: tuple["Tree", ...] = ()

    def all(self, *rules: str) -> list["Tree"]:
        return [child for child in self.children if child.rule in rules]

    def one(self, *rules: str) -> "Tree | None":
        return next(iter(self.all(*rules)), None)

    def units(self, *terminals: str) -> list[Unit]:
        return [child.unit for child in self.all(*terminals)]

    def walk(self) -> Iterator["Tree"]:
        yield self
        for child in self.children:
            yield from child.walk()


def parse(units: Sequence[Unit]) -> Tree:
    ended = [*units, Unit("END", "", units[-1].token)]

    def tree(rule: str, start: int, children: tuple[Tree, ...]) -> Tree:
        return Tree(rule, ended[start], children)

    try:
        return peg.parse("sentence.peg", [unit.terminal for unit in ended], tree)
    except peg.NoParse as error:
        raise _not_understood(ended, min(error.position, len(units))) from None


def _not_understood(found: Sequence[Unit], position: int) -> NotUnderstood:
    while position and found[position - 1].terminal == "WORD":
        position -= 1
    unit = found[position]
    if unit.terminal == "END":
        return NotUnderstood("this sentence is not understood: it ends too soon", unit.token, cause=_CAUSE)
    if unit.terminal == "OR" and all(each.maths for each in found[position - 1 : position + 2 : 2]):
        return NotUnderstood("not supported: “or” between statements", unit.token, unsupported=True)
    is_plain = unit.terminal in ("WORD", "RESERVED", "OR")
    place = "this formula" if unit.maths else f"“{unit.meaning}”" if is_plain else "this word"
    return NotUnderstood(f"this sentence is not understood, from {place} on", unit.token, cause=_CAUSE)
