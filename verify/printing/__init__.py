"""Terms as readable Unicode mathematics.

Sums and products read from left to right, so `L/2·t` is (L/2)·t. Within one text, two different
symbols never look the same: a bound variable gains a prime, and a definition is written out. A value
that is too long to write out is `…`.

symbols     the names of symbols, spaces and types
layout      brackets, and which name each symbol has where
values      numbers, vectors, functions and sets
indexed     sequences, sums, limits and probability
statements  relations, properties and logic
shapes      the same in two dimensions: fractions, roots, indices and limits
"""

from collections import defaultdict
from collections.abc import Iterable
from functools import lru_cache

from verify.printing.layout import KNOWN_FORMULAS
from verify.printing.statements import Printer
from verify.printing.symbols import kind_of, space_name, symbol_name
from verify.terms import REAL, Op, Sort, Space, Subset, Term
from verify.terms.build import is_sequence
from verify.terms.sorts import spaces_of

__all__ = ["declarations", "symbol_name", "text"]


@lru_cache(KNOWN_FORMULAS)
def text(term: Term) -> str:
    """One line, with the brackets that it needs."""
    return Printer([term]).text(term)


@lru_cache(KNOWN_FORMULAS)
def _spaces_in(term: Term) -> tuple[Space, ...]:
    return tuple(space for sort in dict.fromkeys(part.sort for part in term.subterms()) for space in spaces_of(sort))


def declarations(terms: Iterable[Term]) -> list[str]:
    """What the free variables are, such as `f : H → ℝ` and `x, y ∈ H`, and which spaces have a fixed dimension."""
    terms = list(terms)
    printer = Printer(terms)
    by_sort: dict[tuple[Sort, bool], list[str]] = defaultdict(list)
    naturals = {term.args[0] for term in terms if term.op is Op.NATURAL}
    for symbol in printer.free:
        by_sort[symbol.sort, is_sequence(symbol) or symbol in naturals].append(printer.names[symbol])
    spaces = dict.fromkeys(space for term in terms for space in _spaces_in(term))
    lines = [f"dim {space_name(s)} = {s.dimension}" for s in spaces if s.dimension and not s.name.startswith("ℝ")]
    for sort, counted in sorted(by_sort, key=lambda key: (isinstance(key[0], Space | Subset), key[0] == REAL)):
        lines.append(f"{', '.join(by_sort[sort, counted])} {kind_of(sort, is_counted=counted)}")
    return lines
