"""A function given by a formula, as a member of the families, so that its constants and minimizers are known."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import replace
from functools import reduce
from itertools import islice
from typing import TYPE_CHECKING

import numpy as np

from verify.certifier.calculus import applied, without_root
from verify.refuter.arithmetic import Untestable, sizes
from verify.refuter.families import Maps
from verify.terms import REAL, Op, Term, unnamed
from verify.terms.build import codomain_of, domain_of, fresh, function

if TYPE_CHECKING:
    from verify.refuter.evaluation import Scope

FIT_CHECKS = (0.37, -2.9, 53.0, -710.0)  # where a formula must agree with the quadratic fitted to it
MAX_SUMMANDS = 64
_ADDITIVE = ("constant", "slope", "middle", "left", "right")


def fitted(scope: Scope, f: Term) -> Maps:
    """NaN in the trials where it is no such member. A sum such as f + r may have one spline among its quadratics."""
    if scope.depth:
        raise Untestable("a property or infimum of a function that depends on a bound variable")
    maps, u = _quadratic(scope, f), fresh("u", domain_of(f), f)
    parts = list(islice(_summands(applied(f, u)), MAX_SUMMANDS + 1)) if codomain_of(f) == REAL else []
    for position, part in enumerate(parts if 1 < len(parts) <= MAX_SUMMANDS else ()):
        if part.op is Op.APPLY and part.args[1] is u and isinstance(g := scope.given.get(part.args[0]), Maps):
            rest = _quadratic(scope, function(u, reduce(Term.__add__, parts[:position] + parts[position + 1 :])))
            spoiled = np.where((g.amplitude == 0) & (rest.kink is None or rest.kink == 0), 0, np.nan)
            added = {name: getattr(g, name) + getattr(rest, name) + spoiled for name in _ADDITIVE}
            maps = maps.or_else(replace(g, **added))
    return maps


def _summands(term: Term) -> Iterator[Term]:
    if unnamed(term).op is Op.ADD:
        for part in unnamed(term).args:
            yield from _summands(part)
    else:
        yield term


def _quadratic(scope: Scope, f: Term) -> Maps:
    """A formula as a real sum of quadratics or a linear map; NaN in the trials where it is neither.

    A real function of one variable may also have a kink at zero.
    """
    n, u = scope.dimension(domain_of(f)), fresh("u", domain_of(f), f)
    scope.require_room(2 * n * n)
    checks = np.outer(FIT_CHECKS, 1 + np.arange(n))
    points = scope.on_new_axis(scope.arithmetic.array(np.vstack([np.zeros(n), np.eye(n), -np.eye(n), checks])))
    trials = max((len(given) for given in scope.given.values() if isinstance(given, np.ndarray)), default=1)
    values = scope.binding({u: points}).value(applied(f, u)) + 0 * points[..., :1, :] + np.zeros((trials, 1, 1))
    centre = values[0]
    ahead, behind = (np.moveaxis(values[start : start + n, ..., 0], 0, -1) for start in (1, n + 1))
    slopes, curvatures = (ahead - behind) / 2, ahead + behind - 2 * centre
    curvatures = np.where(abs(curvatures) > 1000 * scope.arithmetic.epsilon * abs(ahead), curvatures, 0 * ahead)
    far, real, kink = points[2 * n + 1 :], codomain_of(f) == REAL, None
    if real and n == 1 and _may_kink(scope, f):
        wide = scope.binding({u: 2 * points[1:3]}).value(applied(f, u)).sum(axis=0) - 2 * centre
        noise = 1000 * scope.arithmetic.epsilon * (abs(ahead) + abs(behind))
        kink, curvatures = (np.where(abs(x) > noise, x, 0 * x) for x in (curvatures - wide / 4, wide / 2 - curvatures))
    expected = slopes @ far + (centre + curvatures @ (far * far) / 2 if real else 0)
    expected = expected if kink is None else expected + kink * abs(far)
    misfit = sizes(values[2 * n + 1 :] - expected).max(axis=0)
    excess = misfit - 1e6 * scope.arithmetic.epsilon * sizes(values).max(axis=0)  # NaN if a value has overflowed
    spoiled = np.where(excess <= 0, 0, np.nan)
    slopes, one = slopes + spoiled, slopes[:, 0] * 0 + 1 + spoiled[:, 0]
    if real:
        maps = Maps.quadratics(
            scope.arithmetic, centre[:, 0] * one / n, slopes[:, 0], curvatures[:, 0] * one, one[:, None]
        )
        return maps if kink is None else replace(maps, kink=kink[:, 0] * one)
    return Maps.quadratics(scope.arithmetic, 0 * one, one, 0 * one, slopes)


def _may_kink(scope: Scope, f: Term) -> bool:
    squared = {term.args[0] for term in f.subterms() if term.op is Op.POW and without_root(term) is not None}
    sharp = (term for term in f.subterms() if term.op in (Op.NORM, Op.MAX, Op.MIN) and term not in squared)
    given = (scope.given.get(variable) for variable in f.free)
    return any(term.free - f.free for term in sharp) or any(getattr(g, "kink", None) is not None for g in given)
