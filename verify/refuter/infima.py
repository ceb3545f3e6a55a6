"""The infimum of an explicit formula on a batch, by the same steps along the axes as the certifier takes."""

from __future__ import annotations

from typing import TYPE_CHECKING

import numpy as np

from verify.certifier.calculus import applied
from verify.certifier.infima import STEPS
from verify.refuter.arithmetic import Array, sizes, without_nan
from verify.terms import Family, Map, Term, is_opaque
from verify.terms.build import domain_of, fresh

if TYPE_CHECKING:
    from verify.refuter.evaluation import Scope

FALLING = 1e-3  # a formula that still falls by this much in the last long step has no infimum
LAST_STEPS = 6  # whose progress is the error

_LAST_LONG = max(range(len(STEPS)), key=lambda position: (STEPS[position], position))


def is_explicit(f: Term) -> bool:
    """Whether a function is a formula that names no unknown function."""
    return not is_opaque(f) and not any(isinstance(v.sort, Map | Family) for v in f.free)


def least_found(scope: Scope, f: Term) -> tuple[Array, Array]:
    """The value, or NaN, and its error."""
    u, n = fresh("u", domain_of(f), f), scope.dimension(domain_of(f))
    scope.require_room(len(STEPS) * (2 * n + 1) * n)  # all steps together, which bounds the time too
    moves = scope.on_new_axis(scope.arithmetic.array(np.vstack([np.zeros(n), np.eye(n), -np.eye(n)])))
    point, falls = 0 * moves[:1], []
    for step in STEPS:
        points = point + scope.arithmetic.number(step) * moves
        values = scope.binding({u: points}).value(applied(f, u)) + 0 * points[..., :1, :]
        best = without_nan((values - values[:1]).astype(float), np.inf).argmin(axis=0)[None]
        point, least = (np.take_along_axis(each, best, axis=0) for each in (points + 0 * values, values))
        falls.append(sizes(values[0] - least[0]))
    error = sum(falls[-LAST_STEPS:]) + scope.binding({u: point}).error(applied(f, u)) + np.zeros(least.shape)
    return np.where(falls[_LAST_LONG] < FALLING, least[0], np.nan), error[0]
