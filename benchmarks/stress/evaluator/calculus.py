"""Derivatives, integrals and limits of a function that can only be called. Their errors are estimates."""

from fractions import Fraction
from functools import cache

from benchmarks.stress.evaluator.linear import (
    Function,
    Matrix,
    Vector,
    axis,
    between,
    minus,
    plus,
    times,
    transposed,
    weighted,
)
from benchmarks.stress.evaluator.reals import BITS, Real, Undefined, Unknown
from benchmarks.stress.evaluator.sampling import Sampler, Truth

STEP = Fraction(1, 2 ** (BITS // 2))
CURVATURE = 1e12  # allowed for in a difference quotient
JUMP = float(STEP) * 2**150  # a larger change over one step shows a jump, or an infinite slope
KINK = 1e-12  # one-sided quotients that differ by more show that there is no derivative
BOOLE = (7, 32, 12, 32, 7)  # in ninetieths of a panel
PANELS, THOROUGH_PANELS = (2, 3, 4), (7, 11, 16)
HORIZON, THOROUGH_HORIZON = 12, 48
CAUTION = 100  # an error is taken to be this many times the difference between two estimates


def _gap(u: Vector, v: Vector) -> float:
    return max(x.size for x in minus(u, v))


def _blurred(u: Vector, error: float) -> Vector:
    return tuple(Real(x.value, x.error + error) for x in u)


def jacobian(f: Function, point: Vector) -> Matrix:
    here, columns = f(point), []
    for i in range(len(point)):
        quotients = []
        for step in STEP, -STEP:
            change = minus(f(plus(point, times(Real(step), axis(i, len(point))))), here)
            if any(abs(x.value) > JUMP + 2 * x.error for x in change):
                raise Undefined
            quotients.append(tuple(Real(x.value / step, x.error / float(STEP)) for x in change))
        if any(abs(x.value) > KINK + 2 * x.error for x in minus(*quotients)):
            raise Undefined
        columns.append(_blurred(quotients[0], _gap(*quotients) + CURVATURE * float(STEP)))
    return transposed(tuple(columns))


def integral(f: Function, lower: Vector, upper: Vector, sampler: Sampler) -> Vector:
    """Boole's rule on three grids, which agree exactly for a polynomial of low degree."""
    at = cache(lambda share: f(between(lower, upper, Real(share))))
    (width,), estimates = minus(upper, lower), []
    for panels in THOROUGH_PANELS if sampler.is_thorough else PANELS:
        nodes = [(Fraction(4 * n + i, 4 * panels), weight) for n in range(panels) for i, weight in enumerate(BOOLE)]
        mean = weighted((Real(Fraction(weight, 90 * panels)) for _, weight in nodes), (at(t) for t, _ in nodes))
        estimates.append(times(width, mean))
    return _blurred(estimates[-1], CAUTION * max(_gap(estimates[-1], other) for other in estimates[:-1]))


def limit(f: Function, sampler: Sampler) -> tuple[Truth, Vector]:
    """Whether the terms seem to settle, and where."""
    n = THOROUGH_HORIZON if sampler.is_thorough else HORIZON
    for index in range(4):
        f((Real(index),))  # it must be defined
    early, after_early, middle, late, after_late = (f((Real(index),)) for index in (n, n + 1, 2 * n, 4 * n, 4 * n + 1))
    drift, last_step = _gap(late, middle), _gap(after_late, late)
    if max(drift, last_step) < float(STEP) or last_step <= drift <= min(0.6 * _gap(middle, early), 1 / n):
        return Truth.LIKELY, _blurred(late, 4 * drift)
    if last_step >= _gap(after_early, early) > 1 / n:
        return Truth.UNLIKELY, late
    raise Unknown
