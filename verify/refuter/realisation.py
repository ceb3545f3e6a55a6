"""From one row of genes to an exact instance. Nothing here needs to be right: the certifier checks the result."""

from collections.abc import Iterator
from fractions import Fraction
from functools import cache
from itertools import product
from typing import Any

import numpy as np
from flint import fmpq

from verify.certifier import (
    WAVES,
    Counterexample,
    Function,
    Functions,
    Instance,
    NotCertified,
    Profile,
    Region,
    Sequence,
    certify,
    root,
)
from verify.certifier.instance import Value
from verify.certifier.matrices import Vector
from verify.certifier.numbers import Number
from verify.refuter.arithmetic import HUGE, Array, Digits
from verify.refuter.evaluation import Scope
from verify.refuter.families import Boxes, Maps
from verify.refuter.sampler import Sampler
from verify.terms import Goal, Operator, Term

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


def realisations(sampler: Sampler, row: Array) -> Iterator[Instance]:
    """One for each way of ending the sequences that have no rule, the shortest first.

    The very first lets each inequality between successive terms be an equation.
    """
    scope, problem = sampler.build(row[None], _exact()), sampler.problem
    unrolling, entries = problem.unrolling, set(problem.unrolling.in_order())
    entries.update(unrolling.indexed, *unrolling.members.values())
    values = {v: _value(v, x) for v, x in scope.given.items() if v not in entries}
    reach = max((int(scope.given[k][0, 0, 0]) for k in problem.naturals if k in scope.given), default=0)
    seen = []
    endings = product([unrolling.rules], (reach + 1, reach + 2, unrolling.horizon + 1), (True, False))
    for rules, length, ends_at_zero in [(unrolling.tight | unrolling.rules, reach + 1, False), *endings]:
        sequences: dict[Term, Value] = {f: _members(scope, each[:length]) for f, each in unrolling.members.items()}
        for x, terms in unrolling.entries.items():
            if x in rules:
                start, rule = rules[x]
                sequences[x] = Sequence(_vectors(scope, terms[:start]), rule)
            elif x in unrolling.slopes:
                sequences[x] = Sequence(_vectors(scope, terms[:length]), unrolling.slopes[x])
            else:
                sequences[x] = _ended(_vectors(scope, terms[:length]), ends_at_zero)
        if sequences not in seen:
            seen.append(sequences)
            yield Instance(sampler.dimensions, values | sequences, problem.definitions, problem.outcomes)


def certified(goal: Goal, sampler: Sampler, row: Array) -> Counterexample:
    """Raises `NotCertified` with the last reason."""
    reason = NotCertified("there is no instance")
    for instance in realisations(sampler, row):
        try:
            return certify(goal, instance)
        except NotCertified as failure:
            reason = failure
    raise reason


def _vectors(scope: Scope, entries: tuple[Term, ...]) -> tuple[Vector, ...]:
    return tuple(tuple(map(_number, scope.given[entry][0, :, 0])) for entry in entries)


def _ended(terms: tuple[Vector, ...], at_zero: bool) -> Sequence:
    terms += ((fmpq(0),) * len(terms[0]),) * at_zero
    while len(terms) > 1 and terms[-2] == terms[-1]:
        terms = terms[:-1]
    return Sequence(terms)


def _members(scope: Scope, members: tuple[Term, ...]) -> Functions:
    functions = [_function(scope.given[member]) for member in members]
    while len(functions) > 1 and functions[-2] == functions[-1]:
        functions.pop()
    return Functions(tuple(functions))


def _function(maps: Maps) -> Function:
    profiles = tuple(_profile(maps, i) for i in range(maps.slope.shape[1]))
    return Function(profiles, tuple(tuple(map(_rational, row)) for row in maps.mixing[0]))


def _value(variable: Term, value: Any) -> Value:
    if isinstance(value, Maps):
        return _function(value)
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
    kinks = ((first, _rational(maps.kink[0, i])),) if maps.kink is not None and maps.kink[0, i] != 0 else ()
    wave = _rational(maps.amplitude[0, i]), [*WAVES][maps.wave[0, i]]
    return Profile(start, ((first, middle), (last, right)), *wave, kinks)
