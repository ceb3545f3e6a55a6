"""The earlier lemmas and the rules that a lemma may use, as tools."""

from bisect import bisect_left
from collections.abc import Collection, Sequence
from dataclasses import replace
from functools import lru_cache

from verify.kernel import RULES
from verify.prover.tools import Tool
from verify.terms import Goal, Lemma, Reason

# Rules that apply wherever their function is written. The search itself knows when to use the others.
AUTOMATIC_RULES = ("exp", "log", "circle", "natural-power")
NEIGHBOURS = 12  # of the standard lemmas in a lemma's own file, the quick search tries the latest so many
_NAMESAKE = "the earlier "


@lru_cache(maxsize=1 << 12)
def _tool(name: str, statement: Goal) -> Tool:
    return Tool(name, statement.hypotheses, statement.conclusion)


def _rule_tool(name: str) -> Tool | None:
    rule = RULES.get(name)
    return None if rule is None or rule.statement is None else _tool(name, rule.statement)


def _file(lemma: Lemma) -> str | None:
    return lemma.source.file if lemma.source else None


class Shelf:
    """A lemma may use those before it: the standard ones, and any that it cites. An id means the latest that has it."""

    def __init__(self, known: tuple[Lemma, ...]) -> None:
        self.known = known
        self._positions: dict[str, list[int]] = {}
        self._standard: dict[str | None, list[int]] = {}  # by file
        self._tools: dict[int, Tool] = {}
        for position, lemma in enumerate(known):
            self._positions.setdefault(lemma.id, []).append(position)
            if lemma.standard:
                self._standard.setdefault(_file(lemma), []).append(position)

    def cited(self, lemma: Lemma, name: str) -> Lemma | None:
        """What this name means in a certificate of the lemma."""
        position = self._latest(lemma.id if name == _NAMESAKE + lemma.id else name, self._place(lemma))
        return None if position is None else self.known[position]

    def tools(self, lemma: Lemma, reasons: Sequence[Reason], without: Collection[Lemma], *, every: bool) -> list[Tool]:
        """What the reasons name, the automatic rules, and `every` standard lemma or only the likelier ones."""
        place, tools = self._place(lemma), []
        for reason in reasons:
            position = self._latest(reason.text, place, without)
            if (tool := _rule_tool(reason.text) if position is None else self._tool(lemma, position)) is not None:
                tools.append(replace(tool, bindings=reason.bindings, is_cited=True))
        tools += filter(None, map(_rule_tool, AUTOMATIC_RULES))
        standard = []
        for file, positions in self._standard.items():
            end = bisect_left(positions, place)
            standard += positions[0 if every or file != _file(lemma) else max(0, end - NEIGHBOURS) : end]
        usable = [p for p in sorted(standard) if self._latest(self.known[p].id, place, without) == p]
        return tools + [self._tool(lemma, position) for position in usable]

    def _place(self, lemma: Lemma) -> int:
        return next((p for p in self._positions.get(lemma.id, ()) if self.known[p] == lemma), len(self.known))

    def _latest(self, name: str, place: int, without: Collection[Lemma] = ()) -> int | None:
        for position in reversed(self._positions.get(name, ())):
            if position < place:
                lemma = self.known[position]
                return None if name in RULES or lemma.erratum or (without and lemma in without) else position
        return None

    def _tool(self, user: Lemma, position: int) -> Tool:
        lemma = self.known[position]
        if lemma.id == user.id and lemma.source != user.source:  # or the report would say that it cites itself
            return _tool(_NAMESAKE + lemma.id, lemma.goal())
        if position not in self._tools:
            self._tools[position] = _tool(lemma.id, lemma.goal())
        return self._tools[position]
