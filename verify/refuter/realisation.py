"""From one row of genes to an exact instance. Nothing here needs to be right: the certifier checks the result."""

from fractions import Fraction
from functools import cache
from typing import Any

import numpy as np
from flint import fmpq

from verify.certifier import WAVES, Function, Instance, NotCertified, Profile, Region, root
from verify.certifier.instance import Value
from verify.certifier.numbers import Number
from verify.refuter.arithmetic import HUGE, Array, Digits
from verify.refuter.families import Boxes, Maps
from verify.refuter.sampler import Sampler
from verify.terms import Operator, Term

WORKING_DIGITS = 100
MAX_HEIGHT = 10**36  # of a numerator or denominator that is recognised
MATCH = Fraction(1, 10**85)  # how closely
KEPT_DIGITS = 12  # of a limit that is neither rational nor a square root


class _Exact(Digits):
    """Keeps to numbers that can be written down exactly, so that later limits are computed from the final values."""

    def settle(self, value: Array, low: Array, high: Array) -> Array:
        return self._each(self._inside, value, low, high)

    def _inside(self, x: Any, low: Any, high: Any) -> Any:
        if not self.context.isfinite(x) or _recognised(x) is not None:
            return x
        unit = self.context.mpf(10) ** (self.context.floor(self.context.log10(abs(x))) - KEPT_DIGITS)
        return (self.context.ceil if x - low < high - x else self.context.floor)(x / unit) * unit


@cache
def _exact() -> _Exact:
    return _Exact(WORKING_DIGITS)


def _fraction(x: Any) -> Fraction:
    x = _exact().context.mpf(x)
    if not abs(x) < HUGE:
        raise NotCertified("a value is undefined or too large")
    if abs(x) < float(MATCH):
        return Fraction(0)
    return int(x.man) * Fraction(2) ** int(x.exp) * (-1 if x < 0 else 1)


def _near(x: Fraction) -> fmpq | None:
    small = x.limit_denominator(MAX_HEIGHT // (1 + int(abs(x))) + 1)
    return fmpq(small.numerator, small.denominator) if abs(small - x) <= MATCH * (1 + abs(x)) else None


def _recognised(x: Any) -> Number | None:
    """As a rational, or the root of one."""
    value = _fraction(x)
    if (rational := _near(value)) is not None:
        return rational
    square = _near(value * value)
    return None if square is None or square == 0 else root(square) * (1 if value > 0 else -1)


def _rational(x: Any) -> fmpq:
    found = _near(_fraction(x))
    return fmpq(*Fraction(f"{float(x):.{KEPT_DIGITS}g}").as_integer_ratio()) if found is None else found


def _number(x: Any) -> Number:
    found = _recognised(x)
    return _rational(x) if found is None else found


def realise(sampler: Sampler, row: Array) -> Instance:
    scope = sampler.build(row[None], _exact())
    values = {variable: _value(variable, value) for variable, value in scope.given.items()}
    return Instance(sampler.dimensions, values, sampler.problem.definitions)


def _value(variable: Term, value: Any) -> Value:
    if isinstance(value, Maps):
        profiles = tuple(_profile(value, i) for i in range(value.slope.shape[1]))
        return Function(profiles, tuple(tuple(map(_rational, row)) for row in value.mixing[0]))
    if isinstance(value, Boxes):
        sides = np.stack([value.low[:, 0], value.high[:, 0]], axis=-1)
        return Region(tuple(dict.fromkeys(tuple((_end(low), _end(high)) for low, high in box) for box in sides)))
    rows = tuple(tuple(map(_number, row)) for row in value[0])
    return rows if isinstance(variable.sort, Operator) else tuple(row[0] for row in rows)


def _end(x: Any) -> fmpq | None:
    return _rational(x) if abs(x) < HUGE else None


def _profile(maps: Maps, i: int) -> Profile:
    parameters = maps.constant, maps.slope, maps.middle, maps.first_knot, maps.last_knot, maps.left, maps.right
    constant, slope, middle, first, last, left, right = (_rational(parameter[0, i]) for parameter in parameters)
    change = (left - middle) / 2
    start = constant + change * first**2, slope - 2 * change * first, left / 2
    return Profile(start, ((first, middle), (last, right)), _rational(maps.amplitude[0, i]), [*WAVES][maps.wave[0, i]])
