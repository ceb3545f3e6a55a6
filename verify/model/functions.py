"""Enclosures of functions of one variable and of their first two derivatives. Trusted.

Each function is real-analytic wherever it does not raise `Undefined`.
"""

from collections.abc import Callable

from flint import arb, fmpq

from verify.model.intervals import NONNEGATIVE, ONE, TWO, UNIT, WHOLE, ZERO, Interval, Undefined, point

Derivatives = tuple[Interval, Interval, Interval]


def power(u: Interval, exponent: fmpq) -> Derivatives:
    first, second = point(exponent), point(exponent * (exponent - 1))
    if exponent.q == 1:
        k = int(exponent.p)
        return u**k, first * u ** (k - 1), second * u ** (k - 2)
    if not u.low > 0:
        raise Undefined("the base of a root or fractional power may be zero or negative")
    logarithm = _log(u)[0]
    value, slope, bend = (_exp(point(exponent - order) * logarithm)[0] for order in range(3))
    return value, first * slope, second * bend


def _exp(u: Interval) -> Derivatives:
    value = u.through(arb.exp, NONNEGATIVE)
    return value, value, value


def _log(u: Interval) -> Derivatives:
    if not u.low > 0:
        raise Undefined("the argument of a logarithm may be zero or negative")
    return u.through(arb.log, WHOLE), u**-1, -(u**-2)


def _abs(u: Interval) -> Derivatives:
    if not u.excludes_zero:
        raise Undefined("the argument of an absolute value may be zero, where it has a kink")
    return abs(u), ONE if u.low > 0 else -ONE, ZERO


def _sin(u: Interval) -> Derivatives:
    sine, cosine = (point(u.ball.sin()) & UNIT, point(u.ball.cos()) & UNIT) if u.is_bounded else (UNIT, UNIT)
    return sine, cosine, -sine


def _cos(u: Interval) -> Derivatives:
    sine, cosine, _ = _sin(u)
    return cosine, -sine, -cosine


def _sinh(u: Interval) -> Derivatives:
    value = u.through(arb.sinh, WHOLE)
    return value, abs(u).through(arb.cosh, NONNEGATIVE), value


def _cosh(u: Interval) -> Derivatives:
    odd, even, _ = _sinh(u)
    return even, odd, even


def _tanh(u: Interval) -> Derivatives:
    value = u.through(arb.tanh, UNIT)
    slope = ONE - value**2
    return value, slope, -(TWO * value * slope) & UNIT * point(fmpq(77, 100))  # |tanh″| ≤ 4/√27 < 0.77


def _sigmoid(u: Interval) -> Derivatives:
    value, slope, bend = _tanh(u / TWO)
    return (ONE + value) / TWO, slope / point(4), bend / point(8)


def _softplus(u: Interval) -> Derivatives:
    slope, bend, _ = _sigmoid(u)
    return u.through(lambda end: end.exp().log1p(), NONNEGATIVE), slope, bend


def _log_cosh(u: Interval) -> Derivatives:
    slope, bend, _ = _tanh(u)
    return abs(u).through(lambda end: end.cosh().log(), NONNEGATIVE), slope, bend


def _atan(u: Interval) -> Derivatives:
    slope = ONE / (ONE + u**2)
    return u.through(arb.atan, UNIT * point(arb.pi() / 2)), slope, -(TWO * u * slope**2) & UNIT


def _erf(u: Interval) -> Derivatives:
    slope = point(2 / arb.pi().sqrt()) * _exp(-(u**2))[0]
    return u.through(arb.erf, UNIT), slope, -(TWO * u * slope) & UNIT  # |erf″| ≤ √(8/(πe)) < 1


FUNCTIONS: dict[str, Callable[[Interval], Derivatives]] = {
    "exp": _exp,
    "log": _log,
    "Abs": _abs,
    "sin": _sin,
    "cos": _cos,
    "sinh": _sinh,
    "cosh": _cosh,
    "tanh": _tanh,
    "atan": _atan,
    "erf": _erf,
    "sigmoid": _sigmoid,
    "softplus": _softplus,
    "log_cosh": _log_cosh,
}
