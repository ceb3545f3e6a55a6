"""The infimum of a formula: enclosed between a bound that its shape gives and the least value that a search finds."""

from contextlib import suppress

from flint import fmpq

from verify.certifier import bounds
from verify.certifier.calculus import applied
from verify.certifier.evaluation import Scope
from verify.certifier.extent import Extent
from verify.certifier.intervals import LINE, ZERO
from verify.certifier.matrices import Vector
from verify.certifier.numbers import NotCertified, Number, between, ends
from verify.certifier.polynomials import Split, is_nonnegative, settled, unknowns
from verify.terms import Term, is_opaque
from verify.terms.build import domain_of, fresh

STEPS = tuple(fmpq(2) ** power for power in (0, 0, 1, 1, 2, 3, 4, 5, 6, 6, *(-(n // 2) for n in range(2, 42))))


def is_bounded_below(scope: Scope, f: Term) -> bool:
    """Certain either way, for a function that is defined everywhere."""
    try:
        return bounds.is_bounded_below(scope.function(f))
    except NotCertified:
        infimum(scope, f)
        return True


def infimum(scope: Scope, f: Term) -> Number:
    try:
        return bounds.infimum(scope.function(f))
    except NotCertified:
        if is_opaque(f):
            raise
    u, count = fresh("u", domain_of(f), f), scope.instance.dimension(domain_of(f))
    body = applied(f, u)
    low = Extent({u: ((LINE,) * count,)}, scope.scalar).of(body)[0]
    high = _least_found(scope, u, body, low)
    if low == high:
        return high
    with suppress(NotCertified, Split):
        cell = (LINE,) * count
        if is_nonnegative(settled(scope.binding({u: unknowns(count)}, cell).scalar(body - high)), cell):
            return high
    if low is None:
        raise NotCertified("no lower bound of a formula is evident")
    return between(low, high)


def _least_found(scope: Scope, u: Term, body: Term, floor: fmpq | None) -> fmpq:
    """An upper bound on the value at some point, by steps along the axes."""

    def above(point: Vector) -> fmpq:
        return ends(scope.binding({u: point}).scalar(body))[1]

    point: Vector = (ZERO,) * scope.instance.dimension(domain_of(u))
    least = above(point)
    for step in STEPS:
        if least == floor:
            break
        for moved in [(*point[:i], x + way * step, *point[i + 1 :]) for i, x in enumerate(point) for way in (1, -1)]:
            with suppress(NotCertified):
                if (value := above(moved)) < least:
                    point, least = moved, value
    return least
