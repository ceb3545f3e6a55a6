"""The constants of f, on the whole space and on F(D). Trusted.

On the whole space, PL comes from strong convexity: ∇²f ⪰ λ gives f(h) − inf f ≤ ‖∇f(h)‖²/(2λ) for every h.
At a point near the minimizer the same inequality encloses the infimum.
"""

from dataclasses import dataclass

from flint import arb, fmpq

from verify.model.findings import Finding, finding
from verify.model.intervals import (
    INFINITY,
    TWO,
    WHOLE,
    ZERO,
    Interval,
    Undefined,
    length,
    point,
    rounded_down,
    rounded_up,
)
from verify.model.jets import Jet, on_box
from verify.model.matrices import Rows, as_balls, least_eigenvalue, norm_bound
from verify.model.program import Program

NEWTON_TRIALS = 100


@dataclass(frozen=True)
class Outer:
    L_f: Finding
    lambda_f: Finding
    infimum: Interval


@dataclass(frozen=True)
class OnImage:
    K_f: fmpq | None = None
    L_f: fmpq | None = None
    lambda_f: fmpq | None = None


def certify_outer(f: Program) -> Outer:
    try:
        (jet,) = on_box(f, [WHOLE] * f.inputs)
    except Undefined as error:
        unknown = Finding(None, f"f is not shown to be smooth on the whole space: {error}")
        return Outer(unknown, unknown, WHOLE)
    hessian = _hessian(jet, f.inputs)
    smoothness = finding(
        rounded_up(norm_bound(hessian, f.inputs)), "no bound on f's Hessian was found that holds on the whole space"
    )
    convexity = least_eigenvalue(hessian)
    if convexity > 0 and (constant := rounded_down(convexity)):
        best = _near_minimum(f)
        lowest = best.value - length(best.gradient.values()) ** 2 / (TWO * point(convexity))
        return Outer(smoothness, Finding(constant), Interval(max(lowest.low, jet.value.low), best.value.high))
    infimum = Interval(jet.value.low, on_box(f, [ZERO] * f.inputs)[0].value.high)
    if _falls_for_ever(f, jet):
        reason = "f keeps falling along one coordinate, so it has no minimizer, and a PL function has one"
        return Outer(smoothness, Finding(None, reason, is_impossible=True), infimum)
    reason = "PL on the whole space is certified only through strong convexity, which was not shown"
    return Outer(smoothness, Finding(None, reason), infimum)


def certify_on_image(f: Program, image: list[list[Interval]], outer: Outer) -> OnImage:
    if not image:
        return OnImage()
    # F(D) need not be convex, so a Lipschitz constant on it needs the Hessian on a box around all of it.
    hull = [Interval(min(s.low for s in sides), max(s.high for s in sides)) for sides in zip(*image, strict=True)]
    try:
        (whole,), jets = on_box(f, hull), [on_box(f, box)[0] for box in image]
    except Undefined:
        return OnImage()
    slopes = [length(jet.gradient.values()) for jet in jets]
    ratios = [_pl_ratio(slope, jet.value - outer.infimum) for slope, jet in zip(slopes, jets, strict=True)]
    smoothness = [rounded_up(norm_bound(_hessian(whole, f.inputs), f.inputs)), outer.L_f.constant]
    return OnImage(
        rounded_up(max(slope.high for slope in slopes)),
        min((each for each in smoothness if each is not None), default=None),
        max((each for each in (rounded_down(min(ratios)), outer.lambda_f.constant) if each), default=None),
    )


def composite_constant(K_F: fmpq | None, L_F: fmpq | None, local: OnImage) -> fmpq | None:
    """A Lipschitz constant of ∇(f∘F) on D, by Proposition 22."""
    if K_F is None or L_F is None or local.K_f is None or local.L_f is None:
        return None
    return rounded_up(point(K_F**2 * local.L_f + local.K_f * L_F).high)


def _pl_ratio(slope: Interval, gap: Interval) -> arb:
    return (slope**2 / (TWO * point(gap.high))).low if 0 < gap.high < INFINITY else arb(0)


def _hessian(jet: Jet, dimension: int) -> Rows:
    rows = jet.hessian_rows()
    return [rows.get(i, {}) for i in range(dimension)]


def _near_minimum(f: Program) -> Jet:
    """The jet at some point. Damped Newton steps choose it, and nothing rests on their success."""
    where, damping = [arb(0)] * f.inputs, 1
    (best,) = on_box(f, [ZERO] * f.inputs)
    for _ in range(NEWTON_TRIALS):
        gradient = as_balls([best.gradient], f.inputs).transpose()
        step = as_balls(_hessian(best, f.inputs), f.inputs).mid().solve(gradient.mid(), nonstop=True).entries()
        if all(change.contains(0) for change in gradient.entries()) or not all(change.is_finite() for change in step):
            break
        trial = [(old - change / damping).mid() for old, change in zip(where, step, strict=True)]
        (jet,) = on_box(f, [point(coordinate) for coordinate in trial])
        if length(jet.gradient.values()).high < length(best.gradient.values()).high:
            where, best, damping = trial, jet, 1
        else:
            damping *= 2
    return best


def _falls_for_ever(f: Program, everywhere: Jet) -> bool:
    """Whether some ∂ᵢf keeps one sign, and is not zero anywhere on the plane hᵢ = 0.

    From a minimizer f would then be constant on a half-line, so on the whole line as it is analytic, and that
    line crosses the plane.
    """
    for i, slope in everywhere.gradient.items():
        if slope.low >= 0 or slope.high <= 0:
            (on_plane,) = on_box(f, [ZERO if j == i else WHOLE for j in range(f.inputs)])
            if on_plane.gradient[i].excludes_zero:
                return True
    return False
