"""The points at which a quantifier is judged, each moved into the set that its guard names."""

from collections.abc import Sequence
from functools import lru_cache

import numpy as np

from verify.certifier.recognition import opened
from verify.refuter import forms, nearest
from verify.refuter.arithmetic import Array, picked
from verify.refuter.evaluation import Scope
from verify.terms import REAL, Op, Term, unnamed
from verify.terms.build import (
    domain_of,
    natural,
)

PROBES = 24
PROBE_VALUES = (0, 1, -1, 0.5, -0.5, 2, -2, 0.25, 0.875, 0.01, -0.01, 5, -5, 30, -30, 200, -200)  # exp stays finite
LARGE_WITNESS = 1e30


@lru_cache(maxsize=64)
def _probes(dimension: int, position: int) -> Array:
    rng = np.random.default_rng([dimension, position])
    return np.stack([rng.permutation(np.resize(PROBE_VALUES, PROBES)) for _ in range(dimension)], axis=-1)


@lru_cache(maxsize=1 << 10)
def _prefix(formula: Term) -> tuple[tuple[Term, ...], frozenset[Term], dict[Term, Term], Term]:
    """The leading universal variables, their guards, the forms that they must bound, and the formula under them."""
    variables, guards, body = opened(formula)
    unguarded = (variable for variable in variables if all(variable not in guard.free for guard in guards))
    bounded = {v: form for v in unguarded if (form := forms.form_bounded_below(v, body)) is not None}
    for _ in variables:
        formula = formula.args[1]
    return tuple(variables), frozenset(guards), bounded, formula


def probing(scope: Scope, formula: Term) -> tuple[Scope, Term]:
    """A scope in which the leading universal variables run through probe points, and the formula under them."""
    variables, guards, bounded, body = _prefix(formula)
    known = tuple((v, form) for v, form in bounded.items() if all(map(scope.knows, form.free.difference(variables))))
    return scope.shared_binding((variables, guards, known), lambda: _probed(scope, variables, guards, known)), body


def _probed(
    scope: Scope, variables: Sequence[Term], guards: frozenset[Term], bounded: Sequence[tuple[Term, Term]]
) -> dict[Term, Array]:
    values = {}
    for position, variable in enumerate(variables):
        points = _probes(scope.dimension(domain_of(variable)), position)
        if variable.sort == REAL and natural(variable) in guards:
            # Two of them must add up to an index within the horizon.
            count = (scope.horizon + 1) // (2 if variables[1:] or scope.depth else 1)
            indices = np.arange(PROBES) // count**position % count if variables[1:] else np.arange(count)
            points = indices[:, None] * 1.0
        elif len(variables) == 1 == points.shape[1]:
            points = np.array(PROBE_VALUES)[:, None]
        points = scope.on_new_axis(scope.arithmetic.array(points))
        regions = [g.args[1] for g in guards if g.op is Op.MEMBER and g.args[0] is variable]
        if len(regions) == 1 and regions[0].free.isdisjoint(variables):
            points = moved_into(scope, regions[0], points, points[..., :1, :] < 0)
        values[variable] = points
    for variable, form in bounded:
        values[variable] = forms.least_direction(scope, form, variable, values)
    for f, point, slope, _ in (guard.args for guard in guards if guard.data == "subgradient"):
        if slope in values and slope not in f.free | point.free:
            values[slope] = nearest.clipped(values[slope], *nearest.slopes(scope.binding(values), f, point))
    return values


def witnessing(scope: Scope, variable: Term) -> Scope:
    """A scope in which an existential variable runs through probe points, and one that is very far away."""
    points = _probes(scope.dimension(domain_of(variable)), 0)
    points = scope.arithmetic.array(np.vstack([points, points[:1] + LARGE_WITNESS]))
    return scope.binding({variable: scope.on_new_axis(points)})


def over_probes(scope: Scope, values: Array) -> Array:
    """With the axis of the innermost binder in front, even if nothing depends on it."""
    return np.reshape(values, (1,) * (scope.depth + 3 - np.ndim(values)) + np.shape(values))


def moved_into(scope: Scope, region: Term, points: Array, second: Array) -> Array:
    """Points of the set that depend on the given ones. `second` picks among two boxes."""
    region, arithmetic = unnamed(region), scope.arithmetic
    if region.op is Op.SEGMENT:
        start, end = map(scope.value, region.args)
        return start + fraction(abs(points[..., :1, :])) * (end - start)
    if region.op is Op.BALL:
        centre, radius = map(scope.value, region.args)
        length = arithmetic.norm(points)
        return centre + np.where(length <= radius, points, arithmetic.divide(points * radius, length))
    boxes = scope.value(region)
    low, high = boxes.low[0, ..., None], boxes.high[0, ..., None]
    if len(boxes.low) > 1:
        low, high = np.where(second, boxes.low[-1, ..., None], low), np.where(second, boxes.high[-1, ..., None], high)
    return np.minimum(np.maximum(points, low), high)


def fraction(size: Array) -> Array:
    """A nonnegative number folded into [0, 1]."""
    return picked(size <= 1, size, 1 - 1 / (2 * np.maximum(size, 1)))
