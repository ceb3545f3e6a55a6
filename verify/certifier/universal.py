"""Showing that a formula holds for all values of its bound variables.

Guards narrow the variables to boxes where they can, and are otherwise dropped, which asks for more. A relation
is then a polynomial on each cell, or is bounded by a function's range, or is enclosed on strips of an interval.
"""

from collections.abc import Callable
from contextlib import suppress
from itertools import pairwise, product

from flint import arb, fmpq

from verify.certifier import bounds
from verify.certifier.calculus import derivative
from verify.certifier.evaluation import Scope
from verify.certifier.extent import Extent
from verify.certifier.indices import is_over_naturals
from verify.certifier.intervals import LINE, Box, finite, is_point, overlap
from verify.certifier.matrices import dot, entries
from verify.certifier.numbers import NotCertified, Number, between, ends, sign
from verify.certifier.polynomials import is_nonnegative, monomials, on_cells, settled, unknowns
from verify.certifier.sets import covers, enclosure
from verify.properties import conditions, convex, differentiable, unfold
from verify.terms import REAL, Op, Term, is_opaque, unnamed
from verify.terms.build import all_of, ball, conjuncts, domain_of, zero
from verify.terms.ops import ORDERS

STRIPS = 64

Ranges = dict[Term, tuple[Box, ...]]  # where each bound variable may lie
Truth = Callable[[Scope, Term], bool]


def ordered(relation: Term) -> tuple[Term, Term, bool]:
    """The smaller side, the larger side, and whether strictly."""
    left, right = relation.args
    strict = relation.op in (Op.LT, Op.GT)
    return (right, left, strict) if relation.op in (Op.GE, Op.GT) else (left, right, strict)


def differentiability(f: Term, point: Term) -> Term:
    """A sufficient condition."""
    if is_opaque(f):
        return differentiable(unnamed(f))
    return all_of([*conditions(f(point)), *conditions(derivative(f, point))])


def holds_throughout(scope: Scope, formula: Term, ranges: Ranges, truth: Truth) -> bool:
    """False is not certain. `truth` judges the parts that hold no bound variable."""
    ranges = {variable: boxes for variable, boxes in ranges.items() if variable in formula.free}
    match formula.op, formula.args:
        case Op.FORALL, (variable, body) if ranges or not is_over_naturals(formula):
            whole = ((LINE,) * scope.instance.dimension(domain_of(variable)),)
            return holds_throughout(scope, body, {**ranges, variable: whole}, truth)
        case _ if not ranges:
            return truth(scope, formula)
        case Op.AND, parts:
            return all(holds_throughout(scope, part, ranges, truth) for part in parts)
        case Op.OR, parts:
            return any(holds_throughout(scope, part, ranges, truth) for part in parts)
        case Op.IMPLIES, (guards, body):
            for guard in conjuncts(guards):
                ranges = _narrowed(scope, guard, ranges, truth)
            return not all(ranges.values()) or holds_throughout(scope, body, ranges, truth)
        case Op.DIFFERENTIABLE_AT, (f, point):
            return holds_throughout(scope, differentiability(f, point), ranges, truth)
        case Op.HAS, (f, step) if formula.data == "proximable":
            return holds_throughout(scope, all_of([convex(f), step >= 0]), ranges, truth)
        case Op.NE, (left, right) if left.sort == REAL:
            return any(holds_throughout(scope, part, ranges, truth) for part in (left < right, left > right))
        case Op.MEMBER, (point, region):
            if unnamed(region).op is Op.VARIABLE:
                anywhere = ((LINE,) * scope.instance.dimension(domain_of(point)),)
                return covers(enclosure(scope, region), ranges.get(point, anywhere))
            meaning = unfold(formula)
            return meaning is not None and holds_throughout(scope, meaning, ranges, truth)
    if formula.op not in ORDERS | {Op.EQ}:
        return False
    for method in _as_polynomial, _by_range, _by_shape, _on_strips:
        try:
            if method(scope, formula, ranges):
                return True
        except NotCertified:
            continue
    return False


def _narrowed(scope: Scope, guard: Term, ranges: Ranges, truth: Truth) -> Ranges:
    limits: tuple[Box, ...]
    if guard.op is Op.IMPLIES and guard.args[0].free.isdisjoint(ranges):  # as in "if L ≠ 0 then t ≤ 1/L"
        with suppress(NotCertified):
            if truth(scope, guard.args[0]):
                return _narrowed(scope, guard.args[1], ranges, truth)
    if guard.op is Op.HAS and guard.data == "subgradient":
        f, _, slope, domain = guard.args
        if slope in ranges and f.free.isdisjoint(ranges) and unnamed(domain).op is Op.WHOLE:
            return _within(ranges, slope, (bounds.slope_box(scope.function(f)),))
    if guard.op not in ORDERS | {Op.MEMBER} or len(guard.free & ranges.keys()) != 1:
        return ranges
    left, right = guard.args if guard.op is Op.MEMBER else ordered(guard)[:2]
    if left in ranges and left not in right.free:
        variable = left
        limits = enclosure(scope, right) if guard.op is Op.MEMBER else (((None, ends(scope.scalar(right))[1]),),)
    elif guard.op in ORDERS and left.op is Op.NORM and left.args[0] in ranges and left.args[0] not in right.free:
        variable = left.args[0]
        limits = enclosure(scope, ball(zero(variable.sort), right))
    elif right in ranges and right not in left.free:
        variable, limits = right, (((ends(scope.scalar(left))[0], None),),)
    else:
        return ranges
    return _within(ranges, variable, limits)


def _within(ranges: Ranges, variable: Term, limits: tuple[Box, ...]) -> Ranges:
    meetings = ([overlap(a, b) for a, b in zip(*pair, strict=True)] for pair in product(ranges[variable], limits))
    return {**ranges, variable: tuple(tuple(filter(None, sides)) for sides in meetings if None not in sides)}


def _as_polynomial(scope: Scope, relation: Term, ranges: Ranges) -> bool:
    def check(cell: Box) -> bool:
        coordinates = (side[0] if is_point(side) else u for side, u in zip(cell, unknowns(len(cell)), strict=True))
        values = {variable: tuple(next(coordinates) for _ in boxes[0]) for variable, boxes in ranges.items()}
        inner = scope.binding(values, cell)
        small, large, strict = ordered(relation)
        if relation.op is Op.EQ:
            return all(sign(x) == 0 for x in inner.vector(small - large))
        if unnamed(small).op is Op.NORM:
            with suppress(NotCertified):
                if is_nonnegative(settled(_square(inner, large) - _square(inner, small)), cell, strictly=strict):
                    return True
        try:
            return is_nonnegative(inner.scalar(large - small), cell, strictly=strict)
        except NotCertified:
            return is_nonnegative(settled(_square(inner, large) - _square(inner, small)), cell, strictly=strict)

    return all(all(on_cells(sum(boxes, ()), check)) for boxes in product(*ranges.values()))


def _square(scope: Scope, term: Term) -> Number:
    """Of a term that is nonnegative throughout the cell."""
    term = unnamed(term)
    if term.op is Op.MUL:
        return _rational(_square(scope, term.args[0])) * _rational(_square(scope, term.args[1]))
    if term.op is Op.NORM:
        rows = scope.matrix(term.args[0])
        if 1 in (len(rows), len(rows[0])) and not any(isinstance(x, arb) for x in entries(rows)):
            return _rational(dot(entries(rows), entries(rows)))
    value = scope.scalar(term)
    if not is_nonnegative(value, scope.cell):
        raise NotCertified("a side may be negative")
    return _rational(value * value)


def _rational(x: Number) -> Number:
    """The number or polynomial itself, unless it is irrational."""
    monomials(x)
    return x


def _by_range(scope: Scope, relation: Term, ranges: Ranges) -> bool:
    """c ≤ f(z) or c < f(z), for a bound variable z."""
    small, large, strict = ordered(relation)
    large = unnamed(large)
    if relation.op is Op.EQ or large.op is not Op.APPLY or large.args[1] not in ranges:
        return False
    if (small.free | large.args[0].free) & ranges.keys():
        return False
    f, c = scope.function(large.args[0]), scope.scalar(small)
    if strict and bounds.misses_infimum(f) and sign(bounds.infimum(f) - c) >= 0:
        return True
    return all(sign(finite(bounds.image(f, box)[0][0]) - c) >= strict for box in ranges[large.args[1]])


def _by_shape(scope: Scope, relation: Term, ranges: Ranges) -> bool:
    """The relation's conditions are shown apart from it, so it may be taken as defined."""
    small, large, strict = ordered(relation)
    if relation.op is Op.EQ:
        return False
    extent = Extent(ranges, scope.scalar)
    low = extent.of(large - small)[0]
    return (low is not None and sign(low) >= strict) or (extent.of(small)[1] == 0 and extent.is_positive(large))


def _on_strips(scope: Scope, relation: Term, ranges: Ranges) -> bool:
    small, large, strict = ordered(relation)
    (variable, boxes), *others = ranges.items()
    if relation.op is Op.EQ or others or any(len(box) != 1 for box in boxes):
        return False
    for (side,) in boxes:
        low, high = map(finite, side)
        for strip in pairwise(low + (high - low) * fmpq(i, STRIPS) for i in range(STRIPS + 1)):
            if sign(scope.binding({variable: (between(*strip),)}).scalar(large - small)) < strict:
                return False
    return True
