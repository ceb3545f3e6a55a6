"""The parse of a sentence by sentence.peg."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cache
from importlib import resources
from itertools import accumulate

from parsimonious.exceptions import ParseError
from parsimonious.grammar import Grammar
from parsimonious.nodes import Node

from verify.reader.phrases import TERMINALS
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


@cache
def _grammar() -> Grammar:
    rules = resources.files(__package__).joinpath("sentence.peg").read_text(encoding="utf-8")
    return Grammar(rules + "".join(f'{terminal} = "{terminal} "\n' for terminal in TERMINALS))


def parse(units: Sequence[Unit]) -> Tree:
    """The grammar sees the names of the terminals, with a space after each."""
    ended = [*units, Unit("END", "", units[-1].token)]
    starts = list(accumulate((len(unit.terminal) + 1 for unit in ended), initial=0))
    try:
        parsed = _grammar().parse("".join(f"{unit.terminal} " for unit in ended))
    except ParseError as error:
        raise _not_understood(ended, min(starts.index(max(error.pos, 0)), len(units))) from None
    [tree] = _trees(parsed, dict(zip(starts, ended, strict=False)))
    return tree


def _trees(node: Node, units: dict[int, Unit]) -> list[Tree]:
    if node.start == node.end:
        return []
    children = [tree for child in node.children for tree in _trees(child, units)]
    is_kept = node.expr_name and not node.expr_name.startswith("_")
    return [Tree(node.expr_name, units[node.start], tuple(children))] if is_kept else children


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
