"""Gradient descent in mpmath, and its picture. Not trusted."""

import numbers
from dataclasses import dataclass
from decimal import Decimal
from pathlib import Path

import mpmath

from verify.model.arguments import BadModel
from verify.model.numeric import PRECISE, evaluate, precise
from verify.model.results import Analysis

DIGITS = 60
STEPS = 200
MAX_STEPS = 100_000
FLOOR = 1e-30  # descent stops at this share of the first gap, well above the rounding of the infimum
CEILING = 1e100  # and when it has run this far away
FORMATS = (".png", ".svg", ".pdf")


@dataclass(frozen=True)
class Descent:
    """An entry for each iterate, from x₀. Rounded to floats only at the end."""

    gaps: tuple[float, ...]  # the loss less the lower bound on inf f, or the loss itself if there is none
    distances: tuple[float, ...]  # from x₀


def descend(analysis: Analysis, steps: int = STEPS) -> Descent:
    """Stops early if it converges, runs away or leaves the region where the model is defined."""
    if not isinstance(analysis, Analysis):
        raise BadModel("descent needs the result of `analyse`")
    if not isinstance(steps, numbers.Integral) or not 0 < steps <= MAX_STEPS:
        raise BadModel(f"steps must be a whole number from 1 to {MAX_STEPS:,}")
    if analysis.step is None:
        raise BadModel("no step size follows from the constants: pass `step` to `analyse`")
    gaps: list[mpmath.mpf] = []
    distances = []
    with mpmath.workdps(DIGITS):
        step = mpmath.mpf(analysis.step.numerator) / analysis.step.denominator
        lowest = mpmath.mpf(str(analysis.infimum[0] or Decimal(0)))
        where = start = [precise(coordinate) for coordinate in analysis.model.start]
        for _ in range(steps + 1):
            try:
                at = evaluate(analysis.model, where, PRECISE)
            except (ZeroDivisionError, OverflowError):
                break
            distance = mpmath.norm([now - then for now, then in zip(where, start, strict=True)])
            gap = at.loss - lowest
            if not all(isinstance(each, mpmath.mpf) and abs(each) < CEILING for each in (gap, distance)):
                break
            gaps.append(gap)
            distances.append(float(distance))
            if abs(gap) <= FLOOR * max(abs(gaps[0]), abs(lowest)):
                break
            where = [coordinate - step * slope for coordinate, slope in zip(where, at.gradient, strict=True)]
    return Descent(tuple(map(float, gaps)), tuple(distances))


def plot(analysis: Analysis, path: str | Path, steps: int = STEPS) -> None:
    """Saves the gap against the promised rate, and the distance travelled against the promised radius."""
    if not isinstance(path, str | Path) or Path(path).suffix.lower() not in FORMATS:
        raise BadModel(f"the picture's name must end in one of {', '.join(FORMATS)}")
    run, promise = descend(analysis, steps), analysis.promise
    from matplotlib.figure import Figure  # slow to load

    figure = Figure(figsize=(8, 3.2), layout="constrained")
    left, right = figure.subplots(1, 2)
    left.plot(run.gaps, label="gradient descent")
    right.plot(run.distances, label="gradient descent")
    right.axhline(float(analysis.radius), color="grey", linestyle=":", label="radius of D")
    if promise:
        bound = [float(promise.gap) * float(promise.rate) ** k for k in range(len(run.gaps))]
        left.plot(bound, color="C1", linestyle="--", label=f"promised: Δ₀·qᵏ, q = {promise.rate:g}")
        right.axhline(float(promise.radius), color="C1", linestyle="--", label=f"promised: {promise.radius:g}")
    if run.gaps and run.gaps[0] > 0 and analysis.infimum[0] is not None:
        left.set_yscale("log")
    left.set(xlabel="step k", ylabel="loss" if analysis.infimum[0] is None else "loss above the bound on inf f")
    right.set(xlabel="step k", ylabel="distance from the start", ylim=(0, None))
    for axes in left, right:
        axes.legend(fontsize="small")
    figure.suptitle(f"Promised by {promise.theorem}" if promise else "Nothing is promised", fontsize="medium")
    figure.savefig(path, dpi=110)
