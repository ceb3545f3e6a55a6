"""Small, well-typed edits of a formula: the slips that authors make, and so also what undoes them.

This file knows only terms. A defined symbol counts as one letter: to edit its value, edit its definition and
`redefine` it.
"""

from collections.abc import Iterator
from dataclasses import dataclass
from enum import StrEnum
from itertools import islice

from flint import fmpq

from verify.properties import constant_value
from verify.terms import FORMULA, REAL, Op, Operator, Space, Term, as_term
from verify.terms.build import is_sequence, named, norm
from verify.terms.ops import BINDERS, ORDERS

MOST_PLACES = 400  # in one formula: shared subterms can make their number exponential
FACTORS = (fmpq(2), fmpq(1, 2))
FAR_FACTORS = (fmpq(4), fmpq(1, 4))

# Sizes order the edits, the likeliest slip first.
SLIGHT, MODERATE, LARGE = 1, 2, 3

_RELATIONS = {
    Op.LT: ((Op.LE, SLIGHT), (Op.GT, LARGE)),
    Op.GT: ((Op.GE, SLIGHT), (Op.LT, LARGE)),
    Op.LE: ((Op.LT, SLIGHT), (Op.EQ, MODERATE), (Op.GE, LARGE)),
    Op.GE: ((Op.GT, SLIGHT), (Op.EQ, MODERATE), (Op.LE, LARGE)),
    Op.EQ: ((Op.LE, SLIGHT), (Op.GE, SLIGHT)),
}
_OPERATIONS = {Op.ADD: Op.MUL, Op.MUL: Op.ADD, Op.DIV: Op.MUL, Op.MAX: Op.MIN, Op.MIN: Op.MAX}
_ARITHMETIC = frozenset({Op.ADD, Op.SUB, Op.NEG, Op.MUL, Op.DIV})


class Kind(StrEnum):
    CONSTANT = "constant"
    EXPONENT = "exponent"
    SIGN = "sign"
    RELATION = "relation"
    OPERATION = "operation"
    SYMBOL = "symbol"
    CONDITION = "condition"  # a hypothesis is added


@dataclass(frozen=True)
class Place:
    """One occurrence of a subterm."""

    term: Term
    parent: "Place | None" = None
    position: int = 0  # among the parent's arguments

    @property
    def is_exponent(self) -> bool:
        return self.under(Op.POW) and self.position == 1

    def under(self, *ops: Op) -> bool:
        return self.parent is not None and self.parent.term.op in ops

    def holding(self, new: Term) -> Term:
        """The whole formula, with `new` here."""
        if self.parent is None:
            return new
        old = self.parent.term
        return self.parent.holding(
            Term(old.op, (*old.args[: self.position], new, *old.args[self.position + 1 :]), old.data)
        )


@dataclass(frozen=True)
class Edit:
    kind: Kind
    size: int
    place: Place
    new: Term  # what stands there instead
    result: Term  # the whole formula


def places(formula: Term) -> list[Place]:
    """From left to right. A number such as 1/32 is one place. Coordinates and the guard k ∈ ℕ have none inside."""

    def within(place: Place) -> Iterator[Place]:
        yield place
        term = place.term
        if term.op not in (Op.NAMED, Op.TUPLE, Op.NATURAL) and constant_value(term) is None:
            for position in range(term.op in BINDERS, len(term.args)):
                yield from within(Place(term.args[position], place, position))

    return list(islice(within(Place(formula)), MOST_PLACES))


def edits(formula: Term) -> list[Edit]:
    """Each gives another formula, and no two give the same. The smallest come first."""
    everywhere = places(formula)
    letters = [
        *dict.fromkeys(each.term for each in everywhere if _is_letter(each.term) and each.term.free <= formula.free)
    ]
    found = [
        Edit(kind, size, place, new, _written(place, new))
        for place in everywhere
        for kind, size, new in _alternatives(place, letters)
        if not _cancels(place, new)
    ]
    distinct: dict[Term, Edit] = {}
    for edit in sorted(found, key=lambda edit: edit.size):
        distinct.setdefault(edit.result, edit)
    return [edit for edit in distinct.values() if edit.result is not formula]


def redefine(term: Term, symbol: Term, value: Term) -> Term:
    """The term with another value for a defined symbol, also inside the definitions that use it."""
    done = {symbol: named(symbol.name, value)}

    def rebuilt(part: Term) -> Term:
        if part not in done:
            done[part] = Term(part.op, tuple(map(rebuilt, part.args)), part.data)
        return done[part]

    return rebuilt(term)


def literal(term: Term) -> fmpq | None:
    """The value of a number that is written out."""
    return None if term.op is Op.NAMED else constant_value(term)


def _cancels(place: Place, new: Term) -> bool:
    """Nobody writes x/x or x − x."""
    return (
        place.parent is not None and place.under(Op.DIV, Op.SUB) and place.parent.term.args[1 - place.position] is new
    )


def _written(place: Place, new: Term) -> Term:
    """Nobody writes 1·x or x/1."""
    is_factor = place.under(Op.MUL) or (place.under(Op.DIV) and place.position == 1)
    if place.parent is not None and is_factor and new is as_term(1):
        return place.parent.holding(place.parent.term.args[1 - place.position])
    return place.holding(new)


def _is_letter(term: Term) -> bool:
    return term.op in (Op.VARIABLE, Op.NAMED) and isinstance(term.sort, Space)


def _alternatives(place: Place, letters: list[Term]) -> Iterator[tuple[Kind, int, Term]]:
    term = place.term
    if term.sort == FORMULA:
        if term.op in _RELATIONS and term.args[0].sort == REAL:
            yield from ((Kind.RELATION, size, Term(op, term.args)) for op, size in _RELATIONS[term.op])
    elif (value := literal(term)) is not None:
        yield from _numbers(place, value)
    elif isinstance(term.sort, Space | Operator):
        yield from _signs(place)
        yield from _factors(place)
        if term.sort == REAL and not _is_index(place):
            yield from _exponents(place)
        if term.op in _OPERATIONS and all(arg.sort == REAL and literal(arg) is None for arg in term.args):
            yield Kind.OPERATION, MODERATE, Term(_OPERATIONS[term.op], term.args)
        if _is_letter(term):
            yield from ((Kind.SYMBOL, LARGE, other) for other in letters if other.sort == term.sort)


def _is_index(place: Place) -> bool:
    """Where only a whole number makes sense."""
    while place.parent is not None and place.under(*_ARITHMETIC):
        place = place.parent
    if place.parent is not None and place.under(Op.APPLY, Op.AT):
        return is_sequence(place.parent.term.args[0])
    return place.under(Op.SUM, Op.CONDITIONAL, Op.MEASURABLE)


def _numbers(place: Place, value: fmpq) -> Iterator[tuple[Kind, int, Term]]:
    if place.parent is not None and place.is_exponent:
        for other in value - 1, value + 1, 2 * value:
            if other not in (0, 1):  # `_exponents` removes a power
                yield Kind.EXPONENT, SLIGHT, as_term(other)
        return
    if place.parent is not None and place.under(Op.DIV) and place.position == 0 and value == 1:
        if _has_coefficient(place.parent.term.args[1]):  # 1/(2·L) has one constant, not two
            return
    near, far = [value + 1, value - 1], []
    if not _is_index(place):
        near = [*(near if value.q == 1 else [fmpq((value + fmpq(1, 2)).floor())]), *(value * each for each in FACTORS)]
        far = [value * each for each in FAR_FACTORS]
    for size, others in (SLIGHT, near), (MODERATE, far):
        for other in others:
            if other != value and (other != 0 or not place.under(Op.MUL, Op.DIV)):  # 0 would erase a term
                yield Kind.CONSTANT, size, as_term(other)


def _signs(place: Place) -> Iterator[tuple[Kind, int, Term]]:
    term = place.term
    if term.op is Op.NEG:
        yield Kind.SIGN, SLIGHT, term.args[0]
    elif term.op in (Op.ADD, Op.SUB):
        yield Kind.SIGN, SLIGHT, Term(Op.SUB if term.op is Op.ADD else Op.ADD, term.args)
    elif place.parent is None or place.under(Op.EQ, *ORDERS):
        yield Kind.SIGN, LARGE, -term
    if term.op is Op.NORM and term.args[0].sort == REAL:
        yield Kind.SIGN, MODERATE, term.args[0]
    elif term.op is Op.VARIABLE and term.sort == REAL and place.under(Op.MUL, Op.DIV, Op.EQ, *ORDERS):
        yield Kind.SIGN, LARGE, norm(term)


def _factors(place: Place) -> Iterator[tuple[Kind, int, Term]]:
    """A summand, a side or a property's constant has the unwritten factor 1."""
    term = place.term
    is_whole = place.parent is None or place.under(Op.ADD, Op.SUB, Op.EQ, *ORDERS)
    is_constant = place.under(Op.HAS) and term.sort == REAL
    if (is_constant or (is_whole and term.op not in (Op.ADD, Op.SUB, Op.ZERO))) and not _is_index(place):
        if not _has_coefficient(term):
            yield Kind.CONSTANT, SLIGHT, 2 * term
            yield Kind.CONSTANT, SLIGHT, term / 2


def _has_coefficient(term: Term) -> bool:
    return literal(term) is not None or (term.op in (Op.MUL, Op.DIV, Op.NEG) and any(map(_has_coefficient, term.args)))


def _exponents(place: Place) -> Iterator[tuple[Kind, int, Term]]:
    term = place.term
    if term.op is Op.POW and literal(term.args[1]) is not None:
        yield Kind.EXPONENT, SLIGHT, term.args[0]
    elif term.op is Op.ELEMENTARY and term.data == "sqrt":
        yield Kind.EXPONENT, MODERATE, term.args[0]
    elif (term.op is Op.NORM or _is_letter(term)) and not place.under(Op.POW):
        yield Kind.EXPONENT, SLIGHT if term.op is Op.NORM else MODERATE, term**2
