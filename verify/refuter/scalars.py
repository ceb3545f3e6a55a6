"""Choosing a scalar within the limits that its hypotheses set, often exactly at one of them."""

from collections.abc import Iterator, Sequence
from functools import lru_cache
from typing import NamedTuple

import numpy as np

from verify.certifier.recognition import opened
from verify.certifier.universal import ordered
from verify.properties import constant_value
from verify.refuter.arithmetic import FAR, HUGE, Array, Floats, picked, sizes
from verify.refuter.evaluation import Scope
from verify.refuter.families import FROM_ABOVE
from verify.refuter.formulas import WITH_CONSTANT, best_constant, truth
from verify.refuter.probes import fraction, over_probes, probing
from verify.terms import REAL, Op, Term
from verify.terms.build import conjuncts, domain_of, whole
from verify.terms.ops import ORDERS

FARTHEST = 150  # the size of a probe point

_NEVER = np.zeros((1, 1, 1), dtype=bool)


class Limit(NamedTuple):
    value: Array
    is_upper: Array
    strict: bool


@lru_cache(maxsize=1 << 12)
def _plainest_first(variable: Term, aims: tuple[Term, ...]) -> list[Term]:
    return sorted(aims, key=lambda aim: (len(aim.free) > 1 or variable not in aim.args, aim.op is not Op.HAS))


@lru_cache(maxsize=8)
def _unlimited(arithmetic: Floats) -> tuple[Array, Array]:
    return arithmetic.array(np.full((1, 1, 1), -FAR)), arithmetic.array(np.full((1, 1, 1), FAR))


def _room(scope: Scope, variable: Term, aims: Sequence[Term], negative: Array) -> tuple[Array, ...]:
    """The lower and upper limit, and whether each is excluded. What all trials share stays a single value."""
    low, high = _unlimited(scope.arithmetic)
    low_open = high_open = np.False_
    for aim in _plainest_first(variable, tuple(aims)):
        for value, is_upper, strict in _limits(scope, variable, aim, picked(low < 0, negative, _NEVER)):
            # A limit that leaves no room is ignored, since it may rest on the wrong sign.
            fits, uppers = (value >= low) & (value <= high), np.count_nonzero(is_upper)
            lowers, raises = (fits & is_upper, fits & ~is_upper) if 0 < uppers < is_upper.size else (fits, fits)
            if uppers:
                high_open = picked(lowers, np.True_, high_open) if strict else _closed(high_open, lowers, value, high)
                high = picked(lowers, value, high)
            if uppers < is_upper.size:
                low_open = picked(raises, np.True_, low_open) if strict else _closed(low_open, raises, low, value)
                low = picked(raises, value, low)
    return low, high, low_open, high_open


def _closed(is_open: Array, moves: Array, smaller: Array, larger: Array) -> Array:
    """An excluded limit stays so unless one that is included lies strictly inside it."""
    return is_open & ~(moves & (smaller < larger)) if np.count_nonzero(is_open) else is_open


def choose_natural(scope: Scope, variable: Term, aims: Sequence[Term], gene: Array) -> Array:
    """The gene counts up from the least value allowed."""
    low, high, low_open, high_open = _room(scope, variable, aims, _NEVER)
    low, high = low.astype(float), high.astype(float)
    least = np.maximum(np.where(low_open, np.floor(low) + 1, np.ceil(low)), 0)
    most = np.minimum(np.maximum(np.where(high_open, np.ceil(high) - 1, np.floor(high)), 0), scope.horizon - 1)
    return scope.arithmetic.array(np.minimum(least + np.rint(sizes(gene)), most))


def choose(scope: Scope, variable: Term, aims: Sequence[Term], gene: Array, negative: Array) -> Array:
    """A gene of 0 is at a limit where that is allowed. `negative` picks a sign where a limit depends on it."""
    low, high, low_open, high_open = _room(scope, variable, aims, negative)
    has_low, has_high, size = low > -HUGE, high < HUGE, abs(gene)
    from_high, is_open, distance, value = _NEVER, low_open, size, gene
    if np.count_nonzero(has_high):
        from_high = has_high & (~has_low | ((gene < 0) != (low_open & ~high_open)))
        is_open = (from_high & high_open) | (~from_high & low_open)
    if np.count_nonzero(is_open):
        distance = size + ((size == 0) & is_open)
    if np.count_nonzero(between := has_low & has_high):
        far_end_is_open = (from_high & low_open) | (~from_high & high_open)
        part = fraction(size)
        part = part + 0.5 * ((part == 0) & is_open) - 0.25 * ((part == 1) & far_end_is_open)
        distance = picked(between, part * (high - low), distance)
    if np.count_nonzero(has_low):
        value = picked(has_low, low + distance, value)
    if np.count_nonzero(from_high):
        value = picked(from_high, high - distance, value)
    return scope.arithmetic.settle(value, low, high)


def _limits(scope: Scope, variable: Term, aim: Term, negative: Array) -> Iterator[Limit]:
    if aim.data in WITH_CONSTANT:
        subject, constant, *domains = aim.args
        if not subject.free <= scope.given.keys():
            return
        # A domain that is not known yet lies within the whole space.
        known = [domain if domain.free <= scope.given.keys() else whole(domain_of(domain)) for domain in domains]
        best = best_constant(scope, aim.data, subject, known[0] if known else None)
        yield from _solved(scope, variable, constant, Limit(best, np.bool_(aim.data in FROM_ABOVE), False), negative)
    elif aim.op in ORDERS or (aim.op is Op.EQ and aim.args[0].sort == REAL):
        small, large, strict = ordered(aim)
        if (variable in small.free) != (variable in large.free):
            side, other = (small, large) if variable in small.free else (large, small)
            for is_upper in (True, False) if aim.op is Op.EQ else (side is small,):
                yield from _solved(
                    scope, variable, side, Limit(scope.value(other), np.bool_(is_upper), strict), negative
                )
    elif aim.op is Op.IMPLIES and variable not in aim.args[0].free:
        met = truth(scope, aim.args[0]).true
        for value, is_upper, strict in _limits(scope, variable, aim.args[1], negative):
            yield Limit(np.where(met, value, np.nan), is_upper, strict)
    elif aim.op is Op.FORALL:
        _, guards, body = opened(aim)
        bounds = [part for part in conjuncts(body) if part.op in ORDERS and variable in part.free]
        if bounds and not any(variable in guard.free for guard in guards):
            probed, _ = probing(scope, aim)
            met = truth(probed, Term(Op.AND, tuple(guards))).true
            # The farthest probes only check the limit, so that what grows without bound is seen to have none.
            for point in probed.given.values():
                met = met & (sizes(point) < FARTHEST)
            for value, is_upper, strict in (x for bound in bounds for x in _limits(probed, variable, bound, negative)):
                usable = met & np.isfinite(sizes(value))
                yield Limit(over_probes(probed, np.where(usable & is_upper, value, FAR)).min(axis=0), np.True_, strict)
                yield Limit(
                    over_probes(probed, np.where(usable & ~is_upper, value, -FAR)).max(axis=0), np.False_, strict
                )


def _solved(scope: Scope, variable: Term, side: Term, limit: Limit, negative: Array) -> Iterator[Limit]:
    """Turn a limit on an expression into one on the variable, if that occurs once in it."""
    bound, is_upper, strict = limit
    divide, of = scope.arithmetic.divide, scope.arithmetic.function
    while side is not variable:
        if side.op is Op.MUL and side.args[0] is side.args[1]:
            side = side.args[0] ** 2
        inside = [arg for arg in side.args if variable in arg.free]
        if len(inside) != 1 or any(arg.sort != REAL for arg in side.args):
            return
        first = side.args[0] is inside[0]
        other = scope.value(side.args[first]) if len(side.args) == 2 else bound
        flip: Array = np.False_
        match side.op:
            case Op.NAMED:
                pass
            case Op.ADD:
                bound = bound - other
            case Op.SUB if first:
                bound = bound + other
            case Op.SUB:
                bound, flip = other - bound, np.True_
            case Op.NEG:
                bound, flip = -bound, np.True_
            case Op.MUL:
                bound, flip = divide(bound, other), other < 0
            case Op.DIV if first:
                bound, flip = bound * other, other < 0
            case Op.DIV:
                bound, flip = divide(other, bound), (bound > 0) != negative
            case Op.NORM:
                bound, flip = np.where(negative, -bound, bound), negative
            case Op.POW if first and constant_value(side.args[1]) == 2:
                bound, flip = np.where(negative, -1, 1) * of("sqrt", bound), negative
            case Op.ELEMENTARY if side.data == "sqrt":
                bound = bound * abs(bound)
            case Op.ELEMENTARY if side.data in ("exp", "log"):
                bound = of("log" if side.data == "exp" else "exp", bound)
            case _:
                return
        side, is_upper = inside[0], is_upper ^ flip
    yield Limit(bound, is_upper, strict)
