"""Polynomials in bound coordinates, on a box of their values called a cell."""

from collections.abc import Callable, Iterator
from typing import TypeVar

from flint import fmpq, fmpq_mpoly, fmpq_mpoly_ctx

from verify.certifier.intervals import ZERO, Box, Interval, Quadratic, interval_sum, quadratic_range
from verify.certifier.matrices import Vector, is_semidefinite
from verify.certifier.numbers import NotCertified, Number, sign

MAX_CELLS = 300

Result = TypeVar("Result")


class Split(Exception):
    """The expression is one polynomial only on each side of a coordinate's value."""

    def __init__(self, coordinate: int, at: fmpq) -> None:
        self.coordinate, self.at = coordinate, at


def unknowns(count: int) -> Vector:
    return tuple(fmpq_mpoly_ctx.get(("u", count), "lex").gens())


def settled(x: Number) -> Number:
    """A constant polynomial as a rational."""
    return sum(x.coeffs(), ZERO) if isinstance(x, fmpq_mpoly) and x.is_constant() else x


def monomials(x: Number) -> list[tuple[list[int], fmpq]]:
    """Each coefficient with its coordinates, repeated by their powers."""
    if isinstance(x, fmpq):
        return [([], x)]
    if not isinstance(x, fmpq_mpoly):
        raise NotCertified("a polynomial has an irrational coefficient")
    return [([i for i, n in enumerate(powers) for _ in range(int(n))], c) for powers, c in x.terms()]


def separated(x: Number, count: int) -> list[Quadratic] | None:
    """As a sum of one quadratic in each coordinate, if it is one."""
    parts = [[ZERO] * 3 for _ in range(count)]
    for factors, coefficient in monomials(x):
        if len(factors) > 2 or len(set(factors)) > 1:
            return None
        parts[factors[0] if factors else 0][len(factors)] = coefficient
    return [(c, b, a) for c, b, a in parts]


def _range(x: Number, cell: Box) -> Interval | None:
    parts = separated(x, len(cell))
    return None if parts is None else interval_sum(map(quadratic_range, parts, cell))


def is_nonnegative(x: Number, cell: Box, *, strictly: bool = False) -> bool:
    """Throughout the cell. False is not certain."""
    if not isinstance(x, fmpq_mpoly):
        return sign(x) >= strictly
    if (values := _range(x, cell)) is not None:
        return values[0] is not None and sign(values[0]) >= strictly
    if x.total_degree() > 2:
        return False
    # As a quadratic form in the coordinates and 1, on the whole space.
    one = len(cell)
    form = [[ZERO] * (one + 1) for _ in range(one + 1)]
    for factors, coefficient in monomials(x):
        i, j = (*factors, one, one)[:2]
        form[i][j] += coefficient
        form[j][i] += coefficient
    return is_semidefinite(tuple(map(tuple, form)), strictly=strictly)


def side(x: Number, cell: Box) -> int:
    """1 if x ≥ 0 throughout the cell, −1 if x ≤ 0. Otherwise asks for a split where that helps."""
    for direction in 1, -1:
        if is_nonnegative(direction * x, cell):
            return direction
    match sorted(monomials(x)):
        case [([i], _)]:
            raise Split(i, ZERO)
        case [([], constant), ([i], slope)]:
            raise Split(i, -constant / slope)
    raise NotCertified("an expression changes its formula along a curve")


def on_cells(cell: Box, evaluate: Callable[[Box], Result]) -> Iterator[Result]:
    """Evaluate on cells that together cover the given one, splitting on request."""
    pending = [cell]
    for _ in range(MAX_CELLS):
        cell = pending.pop()
        try:
            yield evaluate(cell)
        except Split as split:
            i, at = split.coordinate, split.at
            pending += [(*cell[:i], half, *cell[i + 1 :]) for half in ((cell[i][0], at), (at, cell[i][1]))]
        if not pending:
            return
    raise NotCertified("an expression has too many pieces")
