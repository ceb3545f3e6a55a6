"""Parses a list of terminals by a parsing expression grammar, in linear time.

A rule is `name = …`, with `/` between alternatives, brackets, the suffixes `?`, `*` and `+`, and the lookaheads `&` and
`!`. A name in capitals is a terminal, and a name that starts with _ leaves no node. The parser libraries take longer
to load our two grammars than a short document takes to check.
"""

import re
from collections.abc import Callable, Sequence
from functools import cache
from pathlib import Path
from typing import NamedTuple, TypeVar

T = TypeVar("T")


class NoParse(Exception):
    def __init__(self, position: int) -> None:
        self.position = position  # the furthest at which something did not fit


class _Element(NamedTuple):
    name: str
    lookahead: str
    is_needed: bool
    repeats: bool


_Rules = dict[str, list[list[_Element]]]


@cache
def grammar(file: str) -> _Rules:
    """Each pair of brackets becomes a rule of its own."""
    rules: _Rules = {}
    text = re.sub("#.*", "", Path(__file__).with_name(file).read_text(encoding="utf-8"))
    opened: list[tuple[str, str]] = []  # each rule, and the lookahead before its bracket
    for lookahead, name, suffix in re.findall(r"([&!]?)(\w+|[()/])([?*+]| *=)?", text):
        if suffix.endswith("="):
            opened, rules[name] = [(name, "")], [[]]
        elif name == "(":
            opened.append((f"_group{len(rules)}", lookahead))
            rules[opened[-1][0]] = [[]]
        elif name == "/":
            rules[opened[-1][0]].append([])
        else:
            name, lookahead = opened.pop() if name == ")" else (name, lookahead)
            rules[opened[-1][0]][-1].append(_Element(name, lookahead, suffix in ("", "+"), suffix in ("*", "+")))
    return rules


def parse(file: str, terminals: Sequence[str], make: Callable[[str, int, tuple[T, ...]], T]) -> T:
    """By the first rule. `make` gives the node of a rule or terminal from its position and its children."""
    rules = grammar(file)
    known: dict[tuple[str, int], tuple[int, list[T]] | None] = {}
    furthest = 0

    def match(name: str, start: int) -> tuple[int, list[T]] | None:
        nonlocal furthest
        found: tuple[int, list[T]] | None = None
        if name.isupper():
            if start < len(terminals) and terminals[start] == name:
                return start + 1, [] if name[0] == "_" else [make(name, start, ())]
            furthest = max(furthest, start)
            return None
        if (name, start) in known:
            return known[name, start]
        for alternative in rules[name]:
            end, nodes = start, list[T]()
            for inner, lookahead, is_needed, repeats in alternative:
                taken = match(inner, end)
                if (taken is not None) if lookahead == "!" else (taken is None and is_needed):
                    break
                while taken and taken[0] > end and not lookahead:
                    end = taken[0]
                    nodes += taken[1]
                    taken = match(inner, end) if repeats else None
            else:
                found = end, nodes if name[0] == "_" or end == start else [make(name, start, tuple(nodes))]
                break
        if found is None and not name.startswith("_group"):
            furthest = max(furthest, start)
        known[name, start] = found
        return found

    try:
        whole = match(next(iter(rules)), 0)
    finally:
        known.clear()  # `match` refers to itself, so this would wait for the collector
    if whole is None or whole[0] < len(terminals):
        raise NoParse(furthest)
    return whole[1][0]
