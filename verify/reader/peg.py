"""Runs a parsing expression grammar on a list of terminals, with Parsimonious.

In a grammar, a name in capitals is a terminal, and a name that starts with _ leaves no node.
"""

import re
from collections.abc import Callable, Sequence
from functools import cache
from importlib import resources
from itertools import accumulate
from typing import Any, TypeVar

from parsimonious.exceptions import ParseError
from parsimonious.expressions import Literal
from parsimonious.grammar import Grammar
from parsimonious.nodes import Node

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
    offsets = accumulate((len(terminal) + 1 for terminal in terminals), initial=0)
    positions = {offset: position for position, offset in enumerate(offsets)}

    def made(node: Node) -> list[T]:
        children: list[T] = []
        for child in node.children:
            children += made(child) if child.start < child.end else ()
        name = node.expr_name
        return [make(name, positions[node.start], tuple(children))] if name and name[0] != "_" else children

    try:
        return made(_grammar(file).parse("".join(f"{terminal} " for terminal in terminals)))[0]
    except ParseError as error:
        raise NoParse(positions[max(error.pos, 0)]) from None
