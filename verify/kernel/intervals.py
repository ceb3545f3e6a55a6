"""Closed intervals with exact ends, which may be infinite. Arb bounds the elementary functions at the ends."""

from __future__ import annotations

from collections.abc import Callable
from typing import NamedTuple

from flint import arb, ctx, fmpq

from verify.kernel.polynomial import MAX_COEFFICIENT_BITS, TooLarge

PRECISION = 96
MAX_EXPONENT = 512  # beyond it, exp is bounded by its value here and by 0 or ∞


class Undefined(ArithmeticError):
    """The operation may have no value somewhere on the interval."""


class End(NamedTuple):
    """A rational or an infinity. Ends compare as tuples."""

    infinite: int  # −1, 0 or 1
    value: fmpq = fmpq(0)

    def plus(self, other: End) -> End:
        """Of two lower ends or two upper ends, so that opposite infinities never meet."""
        return self if self.infinite else other if other.infinite else End(0, self.value + other.value)

    def times(self, other: End) -> End:
        """0·∞ is 0, since an infinite end is not attained."""
        if self.infinite or other.infinite:
            return End(((self > NOUGHT) - (self < NOUGHT)) * ((other > NOUGHT) - (other < NOUGHT)))
        if self.value.height_bits() + other.value.height_bits() > MAX_COEFFICIENT_BITS:
            raise TooLarge("a number is too large")
        return End(0, self.value * other.value)

    def negated(self) -> End:
        return End(-self.infinite, -self.value)


BELOW, NOUGHT, ABOVE = End(-1), End(0), End(1)


class Interval(NamedTuple):
    lower: End = BELOW
    upper: End = ABOVE

    @staticmethod
    def point(value: fmpq | int) -> Interval:
        return Interval(End(0, fmpq(value)), End(0, fmpq(value)))

    def sign(self, *, strict: bool) -> int:
        """1 or −1 if all its numbers have that sign, where 0 has both unless `strict`. Otherwise 0."""
        if strict:
            return (self.lower > NOUGHT) - (self.upper < NOUGHT)
        return 1 if self.lower >= NOUGHT else -(self.upper <= NOUGHT)

    def plus(self, other: Interval) -> Interval:
        return Interval(self.lower.plus(other.lower), self.upper.plus(other.upper))

    def times(self, other: Interval) -> Interval:
        products = [a.times(b) for a in self for b in other]
        return Interval(min(products), max(products))

    def size(self) -> Interval:
        return Interval(max(self.lower, self.upper.negated(), NOUGHT), max(self.lower.negated(), self.upper))

    def power(self, exponent: int) -> Interval:
        """For an exponent of at least 1."""
        base = result = self if exponent % 2 else self.size()
        for _ in range(exponent - 1):
            result = Interval(*(a.times(max(b, b.negated())) for a, b in zip(result, base, strict=True)))
        return result

    def reciprocal(self) -> Interval:
        if not self.sign(strict=True):
            raise Undefined
        return Interval(*(NOUGHT if end.infinite else End(0, 1 / end.value) for end in (self.upper, self.lower)))


def _around(compute: Callable[[], arb]) -> Interval:
    with ctx.workprec(PRECISION):
        ball = compute()
    if not ball.is_finite():
        raise Undefined
    middle, radius = (fmpq(m) * fmpq(2) ** int(e) for m, e in (ball.mid().man_exp(), ball.rad().man_exp()))
    return Interval(End(0, middle - radius), End(0, middle + radius))


def _at(function: Callable[[arb], arb], end: End) -> Interval:
    return _around(lambda: function(arb(end.value)))


PI = _around(arb.pi)


def exp(x: Interval) -> Interval:
    least, most = End(0, fmpq(-MAX_EXPONENT)), End(0, fmpq(MAX_EXPONENT))
    return Interval(
        NOUGHT if x.lower < least else _at(arb.exp, min(x.lower, most)).lower,
        ABOVE if x.upper > most else _at(arb.exp, max(x.upper, least)).upper,
    )


def log(x: Interval) -> Interval:
    if x.lower <= NOUGHT:
        raise Undefined
    return Interval(_at(arb.log, x.lower).lower, ABOVE if x.upper.infinite else _at(arb.log, x.upper).upper)


def sqrt(x: Interval) -> Interval:
    if x.lower < NOUGHT:
        raise Undefined
    return Interval(_at(arb.sqrt, x.lower).lower, ABOVE if x.upper.infinite else _at(arb.sqrt, x.upper).upper)


def _wave(function: Callable[[arb], arb], crest: fmpq, x: Interval) -> Interval:
    """A function that is (−1)ᵏ at (crest + k)·π, and monotone between these points."""
    trough, peak = End(0, fmpq(-1)), End(0, fmpq(1))
    if x.lower.infinite or x.upper.infinite:
        return Interval(trough, peak)
    turns = x.times(PI.reciprocal()).plus(Interval.point(-crest))
    first, last = int(turns.lower.value.ceil()), int(turns.upper.value.floor())
    values = [trough if k % 2 else peak for k in range(first, min(last, first + 1) + 1)]
    values += [*_at(function, x.lower), *_at(function, x.upper)]
    return Interval(max(min(values), trough), min(max(values), peak))


def sin(x: Interval) -> Interval:
    return _wave(arb.sin, fmpq(1, 2), x)


def cos(x: Interval) -> Interval:
    return _wave(arb.cos, fmpq(0), x)
