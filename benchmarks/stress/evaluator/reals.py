"""Fractions with an error bound, which is zero as long as they are exact."""

from __future__ import annotations

from fractions import Fraction

import mpmath

BITS = 800  # of mpmath's arithmetic; a fraction of twice this length is rounded
ROUNDING = 2.0 ** (10 - BITS)
TIE = 1e-90  # a value that is within so small an error of zero is taken to be zero
LEAST_ERROR = 1e-300
LARGEST_BITS = 200
LARGEST_EXPONENT = 50  # beyond it, tanh t could tie with 1

_MP = mpmath.MPContext()
_MP.prec = BITS


class Undefined(Exception):
    """The term has no value, by the documented meaning."""


class PartlyDefined(Exception):
    """A function with a property is defined at some points only. That fails a hypothesis, and leaves a claim open."""


class Unknown(Exception):
    """The evaluator cannot tell."""


class OutOfRange(Exception):
    """A number is too large or too small. A sample point that leads to one is passed over."""


class Real:
    __slots__ = ("error", "value")

    def __init__(self, value: Fraction | int, error: float = 0.0) -> None:
        value = value if isinstance(value, Fraction) else Fraction(value)
        above, below = value.numerator.bit_length(), value.denominator.bit_length()
        if above and abs(above - below) > LARGEST_BITS + (BITS if above < below else 0):
            if above > below or not error:
                raise OutOfRange
            value, error = Fraction(0), error + LEAST_ERROR
        elif below > 2 * BITS:
            value, error = Fraction(round(value * 2**BITS), 2**BITS), error + ROUNDING
        self.value, self.error = value, error

    def __repr__(self) -> str:
        return f"{float(self.value):.6g}±{self.error:.0e}" if self.error else str(self.value)

    def __add__(self, other: Real) -> Real:
        return Real(self.value + other.value, self.error + other.error)

    def __sub__(self, other: Real) -> Real:
        return Real(self.value - other.value, self.error + other.error)

    def __neg__(self) -> Real:
        return Real(-self.value, self.error)

    def __abs__(self) -> Real:
        return Real(abs(self.value), self.error)

    def __mul__(self, other: Real) -> Real:
        if not self.error and not other.error:
            return Real(self.value * other.value)
        error = self.error * other.size + other.error * self.size
        return Real(self.value * other.value, error + LEAST_ERROR)

    def __truediv__(self, other: Real) -> Real:
        if other.sign == 0:
            raise Undefined
        least = abs(float(other.value)) - other.error
        return self * Real(1 / other.value, other.error and other.error / least / least + LEAST_ERROR)

    @property
    def size(self) -> float:
        return abs(float(self.value)) + self.error

    @property
    def sign(self) -> int:
        if not self.error or abs(float(self.value)) > 2 * self.error:
            return (self.value.numerator > 0) - (self.value.numerator < 0)
        if self.error > TIE:
            raise Unknown
        return 0

    def whole(self) -> int | None:
        nearest = round(self.value)
        return nearest if (self - Real(nearest)).sign == 0 else None


ZERO, ONE, TWO, HALF = Real(0), Real(1), Real(2), Real(Fraction(1, 2))


def larger(a: Real, b: Real) -> Real:
    return Real(max(a.value, b.value), max(a.error, b.error))


def smaller(a: Real, b: Real) -> Real:
    return -larger(-a, -b)


def _to_mp(x: Fraction) -> mpmath.mpf:
    return _MP.mpf(x.numerator) / x.denominator


def _from_mp(x: mpmath.mpf, error: float) -> Real:
    return Real(Fraction(*mpmath.libmp.to_rational(x._mpf_)), error + ROUNDING * (1 + abs(float(x))))


PI = _from_mp(+_MP.pi, 0.0)


def elementary(name: str, x: Real) -> Real:
    if name in ("sqrt", "log"):
        if x.sign < (name == "log"):
            raise Undefined
        if x.sign == 0:
            return ZERO
        steepest = 2 * float(x.value) ** (-1 if name == "log" else -0.5)
    elif x.size > LARGEST_EXPONENT:
        raise OutOfRange
    else:
        steepest = 2.72**x.size if name in ("exp", "sinh", "cosh") else 1.0
    value = getattr(_MP, name)(_to_mp(x.value))
    return Real(int(value)) if not x.error and value == int(value) else _from_mp(value, steepest * x.error)


def power(base: Real, exponent: Real) -> Real:
    """0⁰ = 1, and a negative base needs a whole exponent."""
    if (n := exponent.whole()) is not None:
        if abs(n) > BITS:
            raise OutOfRange
        if n <= 0:
            return ONE / power(base, Real(-n)) if n else ONE
        half = power(base, Real(n // 2))
        return half * half * base if n % 2 else half * half
    if base.sign == 0 and exponent.sign > 0:
        return ZERO
    return elementary("exp", exponent * elementary("log", base))


def largest_eigenvalue(symmetric: tuple[tuple[Real, ...], ...]) -> Real:
    match symmetric:
        case ((a,),):
            return a
        case ((a, b), (_, d)):
            return (a + d + elementary("sqrt", (a - d) * (a - d) + Real(4) * b * b)) * HALF
    values = _MP.eigsy(_MP.matrix([[_to_mp(x.value) for x in row] for row in symmetric]), eigvals_only=True)
    return _from_mp(max(values), sum(x.error + 100 * ROUNDING * x.size for row in symmetric for x in row))
