"""Terms of sequences, finite sums and limits on a batch. Each comes with its estimated error."""

from __future__ import annotations

from typing import TYPE_CHECKING, NamedTuple

import numpy as np

from verify.certifier.calculus import applied
from verify.refuter.arithmetic import Array, sizes
from verify.terms import REAL, Op, Term
from verify.terms.build import codomain_of, fresh, is_sequence

if TYPE_CHECKING:
    from verify.refuter.evaluation import Scope

WHOLE_SLACK = 1e-9  # how far rounding may move a whole number
FAR_INDICES = (40, 41, 42, 43)  # where the limit of a formula is extrapolated from
SETTLED = 1e-7  # the relative difference between two extrapolations of a limit
NOISE = 64  # estimated errors that a step must exceed to be a step


class Table(NamedTuple):
    """The terms of a sequence up to the horizon, along the first axis."""

    values: Array
    errors: Array


class Limit(NamedTuple):
    value: Array  # NaN where it is not known
    error: Array
    diverges: Array


def whole_number(value: Array) -> Array:
    """As a float; NaN unless it is a natural number."""
    exact = np.asarray(value).astype(float)
    near = np.rint(exact)
    return np.where((abs(exact - near) <= WHOLE_SLACK * abs(near)) & (near >= 0), near, np.nan)


def looked_up(table: Table, index: Array) -> tuple[Array, Array]:
    m = whole_number(index)
    known = m < len(table.values)
    place = np.where(known, m, 0).astype(int)[..., 0, 0], np.arange(table.values.shape[1])
    return np.where(known, table.values[place], np.nan), table.errors[place]


def _along(scope: Scope, f: Term, indices: Array) -> tuple[Array, Array, Array]:
    """The indices on a new axis, and the values and errors there."""
    i, column = fresh("i", REAL, f), scope.on_new_axis(np.asarray(indices, dtype=float)[:, None])
    inner = scope.shared_binding((i, column.tobytes()), lambda: {i: scope.arithmetic.array(column)})
    return column, inner.value(applied(f, i)) + 0 * column, inner.error(applied(f, i)) + 0 * column


def summed(scope: Scope, term: Term) -> tuple[Array, Array]:
    f, first, last = term.args
    start, stop = whole_number(scope.value(first)), whole_number(scope.value(last + 1))
    known = np.isfinite(start) & (stop <= scope.horizon + 2)
    indices, values, errors = _along(scope, f, np.arange(np.where(known, stop, 1).max(initial=1)))
    inside = (indices >= start) & (indices < stop)
    total = np.where(inside, values, 0).sum(axis=0)
    rounding = np.where(inside, errors + scope.arithmetic.epsilon * stop * sizes(values), 0).sum(axis=0)
    return np.where(known, total, np.nan), rounding


def limit(scope: Scope, f: Term) -> Limit:
    """A recurrence may change its course beyond the horizon, as descent does at the knot of a spline.

    So it must be at rest where it seems to be heading, and moving away in one direction is not yet divergence.
    """
    value, error, diverges = _extrapolated(scope, f)
    for x in f.free & scope.frame.rules.keys():
        steps = np.diff(scope.value(x).values[-3:].astype(float), axis=0)
        diverges = diverges & ((steps[0] * steps[1]).sum(axis=-2, keepdims=True) < 0)
        value = np.where(_moves_on(scope, x), np.nan, value)
    return Limit(value, error, diverges)


def _moves_on(scope: Scope, x: Term) -> Array:
    """Whether the rule leads away from the extrapolated limit. A rule that depends on the index is not asked."""
    rule = scope.frame.rules[x]
    sequences = [y for y in rule.value.free if is_sequence(y)]
    points = {y: fresh(f"limit of {y.name}", codomain_of(y), rule.value) for y in sequences}
    terms = (t for t in rule.value.subterms() if t.op is Op.APPLY and t.args[0] in points)
    step = _replaced(rule.value, {t: points[t.args[0]] for t in terms if rule.index in t.free})
    if x not in points or rule.index in step.free or not step.free - {*points.values()} <= scope.given.keys():
        return np.False_
    limits = {point: _extrapolated(scope, y) for y, point in points.items()}
    inner = scope.binding({point: found.value[None] for point, found in limits.items()})
    slack = NOISE * inner.error(step) + sum(found.error for found in limits.values())
    return (sizes(inner.value(step) - inner.value(points[x])) > slack)[0]


def _replaced(term: Term, parts: dict[Term, Term]) -> Term:
    """What is done is added to `parts`, so that a shared subterm is visited once."""
    if term not in parts:
        parts[term] = Term(term.op, tuple(_replaced(arg, parts) for arg in term.args), term.data)
    return parts[term]


def _extrapolated(scope: Scope, f: Term) -> Limit:
    """By Aitken's extrapolation, which is exact for a + b·qᵏ. It must agree with that from one index earlier."""
    listed = any(v.op is Op.VARIABLE and is_sequence(v) for v in f.free)
    _, values, errors = _along(scope, f, scope.horizon - np.arange(4, 0, -1) if listed else FAR_INDICES)
    noise, steps = NOISE * errors.max(axis=0), values[1:] - values[:-1]
    lengths = abs(steps.astype(float))
    moving = lengths > noise
    ahead = scope.arithmetic.divide(steps[1:] * steps[1:], steps[:-1] - steps[1:])
    earlier, later = values[2:] + np.where(moving[1:], ahead, 0)
    shrinking = (~moving[2] | (lengths[2] < (1 - SETTLED) * lengths[1] - noise)).all(axis=-2, keepdims=True)
    gain = 1 + np.nan_to_num(sizes(later - values[3]) / sizes(steps[2]), posinf=0)
    error = sizes(later - earlier) + noise * gain**2
    settled = shrinking & (sizes(later - earlier) <= SETTLED * sizes(values).max(axis=0))
    return Limit(np.where(settled, later, np.nan), error, ~shrinking & np.isfinite(sizes(values[3])))
