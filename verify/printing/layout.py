"""Brackets, and which name each symbol has where."""

from abc import ABC, abstractmethod
from collections import defaultdict
from collections.abc import Iterable
from enum import IntEnum, auto
from functools import lru_cache
from itertools import chain
from typing import NamedTuple, Self

from verify.printing.symbols import kind_of, plain_name, symbol_name
from verify.terms import FORMULA, Op, Term
from verify.terms.build import domain_of, fresh, function, is_sequence

# Shared parts can make a text exponentially longer than its term. This is more than a replayed statement may have.
MAX_PRINTED_SYMBOLS = 120_000
KNOWN_FORMULAS = 1 << 10  # that are remembered, since the steps of a lemma repeat its hypotheses


class Level(IntEnum):
    """How tightly a text holds together, loosest first."""

    OPEN = auto()  # reaches as far to the right as it can
    CONNECTIVE = auto()
    RELATION = auto()
    SUM = auto()
    SIGNED = auto()
    PRODUCT = auto()
    COMPOSITION = auto()
    POWER = auto()
    STARRED = auto()
    CALL = auto()
    ATOM = auto()


class Text(NamedTuple):
    text: str
    level: Level = Level.ATOM

    def at(self, level: Level) -> str:
        return self.text if self.level >= level else f"({self.text})"


@lru_cache(KNOWN_FORMULAS)
def _symbols_of(term: Term) -> tuple[Term, ...]:
    wanted = Op.VARIABLE, Op.NAMED
    return tuple(part for part in term.subterms() if part.op in wanted)


def symbols_in(terms: Iterable[Term]) -> list[Term]:
    """The variables, free or bound, and the definitions, in the order in which they first occur."""
    return list(dict.fromkeys(chain.from_iterable(map(_symbols_of, terms))))


def _stems(names: dict[Term, str]) -> dict[Term, str]:
    """The x of each sequence (x_k)."""
    return {symbol: name[1:].removesuffix("_k)") for symbol, name in names.items() if name.endswith("_k)")}


class Layout(ABC):
    """`names` has the symbols in scope. A definition that is not among them is written out."""

    def __init__(self, terms: list[Term]) -> None:
        parts = symbols_in(terms)
        free = frozenset().union(*(term.free for term in terms))
        self.free = [part for part in parts if part in free]
        self.names: dict[Term, str] = {}
        namesakes: dict[str, list[Term]] = defaultdict(list)
        for symbol in self.free + [part for part in parts if part.op is Op.NAMED]:
            name = symbol_name(symbol.name, symbol.sort)
            namesakes[f"({name}_k)" if is_sequence(symbol) else name].append(symbol)
        for name, symbols in namesakes.items():
            variables = [symbol for symbol in symbols if symbol.op is Op.VARIABLE]
            if len(variables or symbols) == 1:
                self.names[symbols[0]] = name
            elif len({variable.name for variable in variables}) == len(variables):
                self.names |= {variable: plain_name(variable.name) for variable in variables}
            else:
                self.names |= {v: f"({plain_name(v.name)} {kind_of(v.sort)})" for v in variables}
        self.stems = _stems(self.names)
        self.outcome: Term | None = None  # the one that goes without saying
        self._sizes: dict[Term, int] = {}

    @classmethod
    def with_names(cls, names: dict[Term, str]) -> Self:
        printer = cls([])
        printer.names, printer.stems = names, _stems(names)
        return printer

    def text(self, term: Term, level: Level = Level.OPEN) -> str:
        return self._show(term).at(level)

    def _list(self, terms: Iterable[Term]) -> str:
        return ", ".join(map(self.text, terms))

    def _show(self, term: Term) -> Text:
        if term in self.names:
            return Text(self.names[term])
        if term.sort != FORMULA and self._size(term) > MAX_PRINTED_SYMBOLS:
            return Text("…")
        shown = self._construct(term)
        if shown is None:
            raise NotImplementedError(f"no notation for {term.op.value}")
        return shown

    def _size(self, term: Term) -> int:
        """With its shared parts written out."""
        if term in self.names or not term.args:
            return 1
        if term not in self._sizes:
            self._sizes[term] = 1 + sum(map(self._size, term.args))
        return self._sizes[term]

    @abstractmethod
    def _construct(self, term: Term) -> Text | None:
        """The notation for the term's outermost construct."""

    def _inside(self, bound: Term, binder: Term) -> Self:
        """The printer for a binder's body. A definition that depends on the bound variable loses its name there."""
        inner = self.with_names({symbol: name for symbol, name in self.names.items() if bound not in symbol.free})
        inner.outcome = None if self.outcome is bound else self.outcome
        taken = {inner.names.get(part) for part in _symbols_of(binder)}
        name = symbol_name(bound.name, bound.sort)
        while name in taken:
            name += "′"
        inner.names[bound] = name
        return inner

    def _opened(self, f: Term, name: str, *limits: Term) -> tuple[Self, Term, Term]:
        """The printer for a function's body, its variable and the body. The variable differs from those of `limits`."""
        if f.op is not Op.LAMBDA:
            point = fresh(name, domain_of(f), f)
            f = function(point, f(point))
        bound, body = f.args
        inside = self._inside(bound, f)
        if any(bound in limit.free for limit in limits):  # never "∫₀^t … dt"
            while inside.names[bound] in self.names.values():
                inside.names[bound] += "′"
        return inside, bound, body
