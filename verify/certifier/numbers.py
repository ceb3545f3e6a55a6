"""Real numbers without rounding: rationals, sums of square roots, and Arb balls for the rest."""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any, TypeAlias

from flint import arb, fmpq, fmpq_mpoly, fmpz

PRECISION = 512  # bits of a ball
MAX_ROOTS = 16  # a longer sum of roots becomes a ball
MAX_POWER_BITS = 100_000
MAX_BITS = 10 * MAX_POWER_BITS  # of any value
MAX_TERMS, MAX_DEGREE = 2000, 200  # of a polynomial
MAX_FACTORED = 10**12  # smaller radicands lose their square factors, for the reader's sake

# An fmpq, a Surd, an arb, or under a binder an fmpq_mpoly in the bound coordinates. They mix under + − ×.
Number: TypeAlias = Any


class NotCertified(Exception):
    """Something is false, undefined, or beyond what can be shown rigorously."""


@dataclass(frozen=True)
class Surd:
    """An irrational Σ c·√n, as pairs (n, c). Make one with `root`."""

    terms: tuple[tuple[fmpz, fmpq], ...]

    def __add__(self, other: Number) -> Number:
        return _collect(self.terms + _terms(other)) if is_exact(other) else ball(self) + ball(other)

    def __mul__(self, other: Number) -> Number:
        if not is_exact(other):
            return ball(self) * ball(other)
        return _collect((n * m, c * d) for n, c in self.terms for m, d in _terms(other))

    __radd__ = __add__
    __rmul__ = __mul__

    def __neg__(self) -> Number:
        return self * -1

    def __sub__(self, other: Number) -> Number:
        return self + -other

    def __rsub__(self, other: Number) -> Number:
        return -self + other


def is_exact(x: Number) -> bool:
    return isinstance(x, int | fmpq | Surd)


def _terms(x: Number) -> tuple[tuple[fmpz, fmpq], ...]:
    return x.terms if isinstance(x, Surd) else ((fmpz(1), fmpq(x)),)


def _collect(terms: Iterable[tuple[fmpz, fmpq]]) -> Number:
    # Roots whose pairwise products are irrational are independent over ℚ, so a zero sum has no terms left.
    sums = {fmpz(1): fmpq(0)}
    for n, c in terms:
        m = next((m for m in sums if (n * m).is_square()), n)
        sums[m] = sums.get(m, fmpq(0)) + c * (n * m).isqrt() / m
    kept = tuple((n, c) for n, c in sorted(sums.items()) if c != 0)
    if all(n == 1 for n, _ in kept):
        return sums[fmpz(1)]
    return Surd(kept) if len(kept) <= MAX_ROOTS else ball(Surd(kept))


def ball(x: Number) -> Number:
    if isinstance(x, fmpq_mpoly):
        raise NotCertified("the expression is not a polynomial in its bound variables")
    enclosure = sum(arb(c) * arb(n).sqrt() for n, c in x.terms) if isinstance(x, Surd) else arb(x)
    if not arb(enclosure).is_finite():
        raise NotCertified("a value is undefined or too large")
    return enclosure


def between(low: Number, high: Number) -> Number:
    return ball(low).union(ball(high))


def ends(x: Number) -> tuple[fmpq, fmpq]:
    """Rational bounds below and above."""
    if isinstance(x, fmpq):
        return x, x
    return _dyadic(ball(x).lower()), _dyadic(ball(x).upper())


def _dyadic(x: Number) -> fmpq:
    mantissa, exponent = x.man_exp()
    if abs(exponent) > MAX_POWER_BITS:
        raise NotCertified("a value is too large or too small")
    return fmpq(mantissa) * fmpq(2) ** int(exponent)


def sign(x: Number) -> int:
    x = x if isinstance(x, int | fmpq) else ball(x)
    if x > 0:
        return 1
    if x < 0:
        return -1
    if x == 0:
        return 0
    raise NotCertified("two values are too close to be told apart")


def reciprocal(x: Number) -> Number:
    if sign(x) == 0:
        raise NotCertified("a divisor is zero")
    if isinstance(x, Surd) and len(x.terms) <= 2:
        conjugate = _collect([x.terms[0], *((n, -c) for n, c in x.terms[1:])])
        return conjugate * reciprocal(x * conjugate)
    return 1 / fmpq(x) if isinstance(x, int | fmpq) else ball(1 / ball(x))


def root(x: Number) -> Number:
    if not isinstance(x, fmpq):
        return ball(ball(x).sqrt())
    if x < 0:
        raise NotCertified("a root of a negative number is undefined")
    radicand, factor = x.p * x.q, fmpq(1) / x.q
    if 0 < radicand < MAX_FACTORED:
        for prime, count in radicand.factor():
            radicand, factor = radicand // prime ** (count // 2 * 2), factor * prime ** (count // 2)
    return _collect([(radicand, factor)])


def root_of_squares(x: Number) -> Number:
    """The root of a value known to be nonnegative, whose ball may reach below zero."""
    if not isinstance(x, arb):
        return root(x)
    low, high = ends(x)
    return between(arb(max(low, fmpq(0))).sqrt(), arb(high).sqrt())


def bits(x: Number) -> int:
    """How long an exact number is."""
    return max(int(c.height_bits() + n.bit_length()) for n, c in _terms(x)) if is_exact(x) else 1


def within_limits(x: Number) -> Number:
    """The value itself, unless it is so long that a product of two could exhaust the memory."""
    if isinstance(x, fmpq_mpoly):
        is_long = len(x) > MAX_TERMS or x.total_degree() > MAX_DEGREE
    else:
        is_long = (x.height_bits() if isinstance(x, fmpq) else bits(x)) > MAX_BITS
    if is_long:
        raise NotCertified("a value is too large")
    return x


def integer_power(x: Number, exponent: int) -> Number:
    if exponent < 0:
        return integer_power(reciprocal(x), -exponent)
    if exponent == 0:
        return fmpq(1)
    cost = exponent * MAX_POWER_BITS // 16 if isinstance(x, fmpq_mpoly) else exponent * bits(x)
    if cost > MAX_POWER_BITS:
        raise NotCertified("a power is too large")
    half = integer_power(x, exponent // 2)
    square = within_limits(half * half)
    return within_limits(square * x) if exponent % 2 else square


def power(base: Number, exponent: Number) -> Number:
    """For a nonnegative base, with 0⁰ = 1."""
    if sign(base) < 0 or (sign(base) == 0 and sign(exponent) < 0):
        raise NotCertified("a power is undefined")
    if sign(base) == 0:
        return fmpq(int(sign(exponent) == 0))
    if isinstance(exponent, fmpq) and exponent.q <= 2:
        return integer_power(base if exponent.q == 1 else root(base), int(exponent.p))
    return elementary("exp", exponent * elementary("log", base))


def elementary(name: str, x: Number) -> Number:
    if name == "sqrt":
        return root(x)
    result = ball(getattr(ball(x), name)())
    return _dyadic(result) if result.is_exact() else result
