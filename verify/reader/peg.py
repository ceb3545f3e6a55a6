"""Runs a parsing expression grammar on a list of terminals, with Parsimonious.

In a grammar, a name in capitals is a terminal, and a name that starts with _ leaves no node.
"""

import re
from collections.abc import Callable, Sequence
from functools import cache, lru_cache
from importlib import resources
from itertools import accumulate
from typing import Any, TypeVar

from parsimonious.exceptions import ParseError
from parsimonious.expressions import Literal
from parsimonious.grammar import Grammar
from parsimonious.nodes import Node

REMEMBERED_SHAPES = 1 << 10  # a document repeats its sentences and formulas, often with other letters

T = TypeVar("T")


class NoParse(Exception):
    def __init__(self, position: int) -> None:
        self.position = position  # the furthest at which something did not fit


@cache
def _grammar(file: str) -> Grammar:
    """It sees the names of the terminals, with a space after each."""
    rules = re.sub("#.*", "", resources.files(__package__).joinpath(file).read_text(encoding="utf-8"))
    terminals: dict[str, Any] = {name: Literal(f"{name} ", name) for name in re.findall(r"\b[A-Z_]+\b", rules)}
    return Grammar(rules, **terminals)


def parse(file: str, terminals: Sequence[str], make: Callable[[str, int, tuple[T, ...]], T]) -> T:
    """By the first rule. `make` gives the node of a rule or terminal from its position and its children."""
    made: list[T] = []
    for name, position, arity in _postfix(file, tuple(terminals)):
        first = len(made) - arity
        made[first:] = [make(name, position, tuple(made[first:]))]
    return made[0]


@lru_cache(maxsize=REMEMBERED_SHAPES)
def _postfix(file: str, terminals: tuple[str, ...]) -> tuple[tuple[str, int, int], ...]:
    """Each node's name, position and number of children, after those children."""
    offsets = accumulate((len(terminal) + 1 for terminal in terminals), initial=0)
    positions = {offset: position for position, offset in enumerate(offsets)}
    nodes: list[tuple[str, int, int]] = []

    def listed(node: Node) -> int:
        count = 0
        for child in node.children:
            count += listed(child) if child.start < child.end else 0
        if not node.expr_name or node.expr_name[0] == "_":
            return count
        nodes.append((node.expr_name, positions[node.start], count))
        return 1

    try:
        listed(_grammar(file).parse("".join(f"{terminal} " for terminal in terminals)))
    except ParseError as error:
        raise NoParse(positions[max(error.pos, 0)]) from None
    return tuple(nodes)
