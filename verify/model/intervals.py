"""Intervals of real numbers whose ends are computed by Arb. Trusted.

Ends are kept, rather than a midpoint and radius, because these intervals are wide and often unbounded.
An infinite end means only that there is no bound: every member is finite.
"""

from __future__ import annotations

from collections.abc import Callable, Iterable
from dataclasses import dataclass

from flint import arb, fmpq, fmpz

PRECISION = 192  # bits
DIGITS = 6  # significant digits of a reported bound
MAX_MAGNITUDE = 10**400  # of a number that is made a rational, and of its reciprocal
INFINITY = arb.pos_inf()


class Undefined(Exception):
    """A function could not be shown to be defined and smooth on a whole region."""


@dataclass(frozen=True, slots=True, eq=False)
class Interval:
    """Both ends are exact, so comparisons between ends are always decided."""

    low: arb
    high: arb

    def __add__(self, other: Interval) -> Interval:
        return between(self.low + other.low, self.high + other.high)

    def __neg__(self) -> Interval:
        return between(-self.high, -self.low)

    def __sub__(self, other: Interval) -> Interval:
        return between(self.low - other.high, self.high - other.low)

    def __mul__(self, other: Interval) -> Interval:
        if self is ONE or other is ONE:
            return other if self is ONE else self
        ends = [
            arb(0) if a.is_zero() or b.is_zero() else a * b
            for a in (self.low, self.high)
            for b in (other.low, other.high)
        ]
        return Interval(min(map(_below, ends)), max(map(_above, ends)))

    def __truediv__(self, other: Interval) -> Interval:
        if not other.excludes_zero:
            raise Undefined("a divisor may be zero")
        return self * between(1 / other.high, 1 / other.low)

    def __abs__(self) -> Interval:
        if self.low >= 0:
            return self
        return -self if self.high <= 0 else Interval(arb(0), max(self.high, (-self).high))

    def __and__(self, other: Interval) -> Interval:
        """Of two enclosures of the same thing."""
        return Interval(max(self.low, other.low), min(self.high, other.high))

    def __pow__(self, exponent: int) -> Interval:
        if exponent < 0:
            return ONE / self**-exponent
        if exponent == 0:
            return ONE
        base = self if exponent % 2 else abs(self)
        return base.through(lambda end: end**exponent, WHOLE if exponent % 2 else NONNEGATIVE)

    def through(self, increasing: Callable[[arb], arb], image: Interval) -> Interval:
        """Under an increasing function whose values lie in `image`."""
        low = increasing(self.low) if self.low.is_finite() else image.low
        high = increasing(self.high) if self.high.is_finite() else image.high
        return between(low, high) & image

    def sqrt(self) -> Interval:
        if self.low < 0:
            raise Undefined("the argument of a root may be negative")
        return self.through(arb.sqrt, NONNEGATIVE)

    @property
    def excludes_zero(self) -> bool:
        return self.low > 0 or self.high < 0

    @property
    def is_bounded(self) -> bool:
        return self.low.is_finite() and self.high.is_finite()

    @property
    def ball(self) -> arb:
        return self.low.union(self.high)


def _below(value: arb) -> arb:
    return value.lower() if value.is_finite() else INFINITY if value == INFINITY else -INFINITY


def _above(value: arb) -> arb:
    return value.upper() if value.is_finite() else -INFINITY if value == -INFINITY else INFINITY


def between(low: arb, high: arb) -> Interval:
    return Interval(_below(low), _above(high))


def point(value: arb | fmpq | int) -> Interval:
    return between(arb(value), arb(value))


def around_zero(radius: arb) -> Interval:
    return between(-radius, radius)


ZERO, ONE, TWO = point(0), point(1), point(2)
WHOLE, NONNEGATIVE, UNIT = around_zero(INFINITY), Interval(arb(0), INFINITY), around_zero(arb(1))


def length(vector: Iterable[Interval]) -> Interval:
    return sum((entry**2 for entry in vector), ZERO).sqrt()


def rational(end: arb) -> fmpq | None:
    """The value of an exact number. None if it is infinite, or too large or small to write out."""
    if end.is_zero():
        return fmpq(0)
    if not (end.is_exact() and abs(end) < MAX_MAGNITUDE and abs(end) * MAX_MAGNITUDE > 1):
        return None
    mantissa, exponent = end.man_exp()
    return fmpq(mantissa) * fmpq(2) ** int(exponent)


def rounded_up(end: arb, digits: int = DIGITS) -> fmpq | None:
    """A short decimal that is no smaller. None if there is none of a reasonable size."""
    value = rational(end)
    if value is None:
        return fmpq(int(end > 0), MAX_MAGNITUDE) if abs(end) < 1 else None
    scale = fmpq(10) ** (digits - len(str(abs(value.p))) + len(str(value.q)))
    if abs(value) * scale >= fmpz(10) ** digits:
        scale /= 10
    return (value * scale).ceil() / scale


def rounded_down(end: arb, digits: int = DIGITS) -> fmpq | None:
    opposite = rounded_up(_above(-end), digits)
    return None if opposite is None else -opposite
