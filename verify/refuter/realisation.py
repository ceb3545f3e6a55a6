"""From one row of genes to an exact instance. Nothing here needs to be right: the certifier checks the result."""

from collections.abc import Iterator
from fractions import Fraction
from functools import cache, lru_cache
from typing import Any, NamedTuple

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
    Recurrence,
    Region,
    Sequence,
    certify,
    root,
)
from verify.certifier.instance import Value
from verify.certifier.matrices import Vector
from verify.certifier.numbers import Number
from verify.refuter.arithmetic import HUGE, KNOWN_NUMBERS, Array, Digits, TooLarge
from verify.refuter.boxes import Boxes
from verify.refuter.evaluation import Scope
from verify.refuter.families import Maps
from verify.refuter.sampler import Sampler
from verify.terms import Goal, Operator, Term

WORKING_DIGITS = 100
READABLE_DIGITS = 40  # from which on the numbers of a close look can be recognised
HEIGHT_SHARE = 0.36  # of the digits, for a numerator or denominator that is recognised
MATCH_SHARE = 0.85  # of the digits, which must agree
KEPT_DIGITS = 12  # of a limit that is neither rational nor a square root


class _Exact(Digits):
    """Keeps to numbers that can be written down exactly, so that later limits are computed from the final values."""

    def settle(self, value: Array, low: Array, high: Array) -> Array:
        return self._each(self._inside, value, low, high)

    def _inside(self, x: Any, low: Any, high: Any) -> Any:
        if not self.context.isfinite(x) or _recognised(self, x) is not None:
            return x
        unit = self.context.mpf(10) ** (self.context.floor(self.context.log10(abs(x))) - KEPT_DIGITS)
        return (self.context.ceil if x - low < high - x else self.context.floor)(x / unit) * unit


@cache
def _exact() -> _Exact:
    return _Exact(WORKING_DIGITS)


def _near(x: Fraction, digits: int) -> fmpq | None:
    small = x.limit_denominator(10 ** int(HEIGHT_SHARE * digits) // (1 + int(abs(x))) + 1)
    is_match = abs(small - x) * 10 ** int(MATCH_SHARE * digits) <= 1 + abs(x)
    return fmpq(small.numerator, small.denominator) if is_match else None


@lru_cache(maxsize=KNOWN_NUMBERS)
def _recognised(arithmetic: Digits, x: Any) -> Number | None:
    """As a rational, or the root of one."""
    x, digits = arithmetic.context.mpf(x), min(arithmetic.digits, WORKING_DIGITS)
    if not abs(x) < HUGE:
        raise NotCertified("a value is undefined or too large")
    if abs(x) < 10.0 ** -int(MATCH_SHARE * digits):
        return fmpq(0)
    value = int(x.man) * Fraction(2) ** int(x.exp) * (-1 if x < 0 else 1)
    if (rational := _near(value, digits)) is not None:
        return rational
    square = _near(value * value, digits)
    return None if square is None or square == 0 else root(square) * (1 if value > 0 else -1)


def _rounded(x: Any) -> fmpq:
    return fmpq(*Fraction(f"{float(x):.{KEPT_DIGITS}g}").as_integer_ratio())


class _Reader:
    """Writes down the first trial of a scope in mpmath."""

    def __init__(self, scope: Scope, arithmetic: Digits) -> None:
        self.given, self.arithmetic = scope.given, arithmetic
        self.has_rounded = False

    def _number(self, x: Any) -> Number:
        found = _recognised(self.arithmetic, x)
        self.has_rounded |= found is None
        return _rounded(x) if found is None else found

    def _rational(self, x: Any) -> fmpq:
        return found if isinstance(found := self._number(x), fmpq) else _rounded(x)

    def vectors(self, entries: tuple[Term, ...]) -> tuple[Vector, ...]:
        return tuple(tuple(map(self._number, self.given[entry][0, :, 0])) for entry in entries)

    def members(self, members: tuple[Term, ...]) -> Functions:
        functions = [self._function(self.given[member]) for member in members]
        while len(functions) > 1 and functions[-2] == functions[-1]:
            functions.pop()
        return Functions(tuple(functions))

    def value(self, variable: Term) -> Value:
        value = self.given[variable]
        if isinstance(value, Maps):
            return self._function(value)
        if isinstance(value, Boxes):
            sides = np.stack([value.low[:, 0], value.high[:, 0]], axis=-1)
            return Region(tuple(dict.fromkeys(tuple((self._end(a), self._end(b)) for a, b in box) for box in sides)))
        rows = tuple(tuple(map(self._number, row)) for row in value[0])
        return rows if isinstance(variable.sort, Operator) else tuple(row[0] for row in rows)

    def _end(self, x: Any) -> fmpq | None:
        return self._rational(x) if abs(x) < HUGE else None

    def _function(self, maps: Maps) -> Function:
        profiles = tuple(self._profile(maps, i) for i in range(maps.slope.shape[1]))
        return Function(profiles, tuple(tuple(map(self._rational, row)) for row in maps.mixing[0]))

    def _profile(self, maps: Maps, i: int) -> Profile:
        parameters = maps.constant, maps.slope, maps.middle, maps.first_knot, maps.last_knot, maps.left, maps.right
        constant, slope, middle, first, last, left, right = (self._rational(each[0, i]) for each in parameters)
        change = (left - middle) / 2
        start = constant + change * first**2, slope - 2 * change * first, left / 2
        kinks = ((first, self._rational(maps.kink[0, i])),) if maps.kink is not None and maps.kink[0, i] != 0 else ()
        wave = self._rational(maps.amplitude[0, i]), [*WAVES][maps.wave[0, i]]
        return Profile(start, ((first, middle), (last, right)), *wave, kinks)


def _exact_reader(sampler: Sampler, row: Array) -> _Reader:
    try:
        return _Reader(sampler.build(row[None], _exact()), _exact())
    except TooLarge as reason:
        raise NotCertified(str(reason)) from None


class _Ending(NamedTuple):
    """Of the sequences."""

    rules: dict[Term, tuple[int, Recurrence]]
    length: int
    at_zero: bool


def _instance(sampler: Sampler, reader: _Reader, ending: _Ending) -> Instance:
    problem, unrolling = sampler.problem, sampler.problem.unrolling
    entries = {*unrolling.in_order(), *unrolling.indexed}.union(*unrolling.members.values())
    values = {v: reader.value(v) for v in problem.variables if v not in entries}
    values |= {f: reader.members(each[: ending.length]) for f, each in unrolling.members.items()}
    for x, terms in unrolling.entries.items():
        if x in ending.rules:
            start, rule = ending.rules[x]
            values[x] = Sequence(reader.vectors(terms[:start]), rule)
        elif x in unrolling.slopes:
            values[x] = Sequence(reader.vectors(terms[: ending.length]), unrolling.slopes[x])
        else:
            values[x] = _ended(reader.vectors(terms[: ending.length]), ending.at_zero)
    return Instance(sampler.dimensions, values, problem.definitions, problem.outcomes)


def _ended(terms: tuple[Vector, ...], at_zero: bool) -> Sequence:
    terms += ((fmpq(0),) * len(terms[0]),) * at_zero
    while len(terms) > 1 and terms[-2] == terms[-1]:
        terms = terms[:-1]
    return Sequence(terms)


def _realisations(sampler: Sampler, row: Array) -> Iterator[Instance]:
    """One for each way of ending the sequences that have no rule, the shortest first.

    The very first lets each inequality between successive terms be an equation.
    """
    reader, unrolling = _exact_reader(sampler, row), sampler.problem.unrolling
    counts = (reader.given[k][0, 0, 0] for k in sampler.problem.naturals if k in reader.given)
    reach = max((int(count) for count in counts if count < HUGE), default=0)
    endings = [_Ending(unrolling.tight | unrolling.rules, reach + 1, False)]
    for length in (reach + 1, reach + 2, unrolling.horizon + 1) if unrolling.indexed else ():
        endings += [_Ending(unrolling.rules, length, at_zero) for at_zero in (True, False)]
    seen = []
    for ending in endings:
        if (instance := _instance(sampler, reader, ending)).values not in seen:
            seen.append(instance.values)
            yield instance


def certified(goal: Goal, sampler: Sampler, row: Array) -> Counterexample:
    """Raises `NotCertified` with the last reason."""
    reason = NotCertified("there is no instance")
    for instance in _realisations(sampler, row):
        try:
            return certify(goal, instance)
        except NotCertified as failure:
            reason = failure
    raise reason


def as_tested(sampler: Sampler, row: Array, seen: Scope | None) -> Instance:
    """With its sequences up to the horizon. `seen` has it as its first trial, which often spares building it again."""
    unrolling = sampler.problem.unrolling
    ending = _Ending(unrolling.rules, unrolling.horizon + 1, False)
    if seen and isinstance(seen.arithmetic, Digits) and seen.arithmetic.digits >= READABLE_DIGITS:
        reader = _Reader(seen, seen.arithmetic)
        instance = _instance(sampler, reader, ending)
        if not reader.has_rounded:
            return instance
    return _instance(sampler, _exact_reader(sampler, row), ending)
