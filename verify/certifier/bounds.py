"""Why a function of the family has a property on a whole union of boxes.

Each coordinate enters through its own profile, so each property reduces to ranges of profiles on intervals.
These are exact for splines; a wave adds its bounds on the whole line. True is certain, False is not.
At a kink the slopes are all those between its two sides', and the curvature is infinite.
"""

from collections.abc import Callable, Iterator, Sequence

from flint import fmpq

from verify.certifier.instance import WAVES, Function, Profile
from verify.certifier.intervals import (
    LINE,
    ZERO,
    Box,
    Interval,
    Quadratic,
    contains,
    finite,
    hull,
    interval_sum,
    is_point,
    largest_size,
    overlap,
    quadratic_range,
    smallest_size,
    times,
)
from verify.certifier.matrices import Matrix, at_least, diagonal, dot, product, scaled, total, transpose
from verify.certifier.numbers import NotCertified, Number, between, elementary, ends, reciprocal, sign

VALUE, SLOPE, CURVATURE = range(3)  # orders of derivative


def differentiated(quadratic: Quadratic, order: int) -> Quadratic:
    _, b, a = quadratic
    return (quadratic, (b, 2 * a, ZERO), (2 * a, ZERO, ZERO))[order]


def _pieces_on(profile: Profile, on: Interval) -> Iterator[tuple[Interval, Quadratic]]:
    for span, quadratic in profile.pieces:
        if (part := overlap(span, on)) and (is_point(on) or not is_point(part)):
            yield part, quadratic


def _spline_range(profile: Profile, order: int, on: Interval) -> Interval:
    return hull(quadratic_range(differentiated(q, order), part) for part, q in _pieces_on(profile, on))


def profile_range(profile: Profile, order: int, on: Interval) -> Interval:
    wave = WAVES[profile.wave]
    extra = times(profile.amplitude, (wave.values, wave.slopes, wave.curvatures)[order])
    inside = (weight for knot, weight in profile.kinks if contains(on, knot) and knot not in on)
    infinite = [times(weight, (ZERO, None)) for weight in inside] if order == CURVATURE else []
    return interval_sum([_spline_range(profile, order, on), extra, *infinite])


def profile_at(profile: Profile, order: int, t: Number) -> Number:
    """The value or slope."""
    if order != VALUE and profile.kinks:
        raise NotCertified("a function with a kink has no derivative")
    on = ends(t)
    (_, quadratic), *others = _pieces_on(profile, on)
    c, b, a = differentiated(quadratic, order)
    result = between(*_spline_range(profile, order, on)) if others and not is_point(on) else c + t * (b + t * a)
    if profile.amplitude == 0:
        return result
    formula = WAVES[profile.wave].slope if order == SLOPE else WAVES[profile.wave].value
    return result + profile.amplitude * formula(t, _named_function)


def sided_slopes(profile: Profile, t: Number) -> tuple[Number, Number]:
    """From the left and from the right."""
    if not profile.kinks:
        return (slope := profile_at(profile, SLOPE, t)), slope
    if profile.amplitude != 0:
        raise NotCertified("the slopes of a wave with a kink are not known exactly")
    slopes = [b + 2 * a * t for span, (_, b, a) in profile.pieces if contains(span, t)]
    return slopes[0], slopes[-1]


def least_slope(profile: Profile, t: Number) -> Number:
    """The one between those of the two sides that is nearest to zero."""
    left, right = sided_slopes(profile, t)
    if left is right:
        return left
    return ZERO if sign(left) * sign(right) <= 0 else left if sign(right * right - left * left) > 0 else right


def slope_box(f: Function) -> Box:
    """It holds every subgradient of a real function."""
    return tuple(profile_range(profile, SLOPE, LINE) for profile in f.profiles)


def is_subgradient(f: Function, point: Sequence[Number], slope: Sequence[Number]) -> bool:
    """On the whole space, of a convex function."""
    sides = map(sided_slopes, f.profiles, point)
    fits = (sign(g - left) >= 0 and sign(right - g) >= 0 for (left, right), g in zip(sides, slope, strict=True))
    return has_curvature(f, ZERO, [(LINE,) * len(point)]) and all(fits)


def _named_function(name: str, x: Number) -> Number:
    return reciprocal(x) if name == "reciprocal" else elementary(name, x)


def image(f: Function, box: Box) -> Box:
    """A box that holds the image."""
    ranges = [profile_range(profile, VALUE, side) for profile, side in zip(f.profiles, box, strict=True)]
    return tuple(interval_sum(map(times, row, ranges)) for row in f.mixing)


def _least(profile: Profile) -> fmpq | None:
    if profile.amplitude != 0 and not is_point(_spline_range(profile, VALUE, LINE)):
        raise NotCertified("the infimum of a spline plus a wave is not known exactly")
    return profile_range(profile, VALUE, LINE)[0]


def is_bounded_below(f: Function) -> bool:
    """Certain either way."""
    return all(_least(profile) is not None for profile in f.profiles)


def infimum(f: Function) -> Number:
    return total(finite(_least(profile)) for profile in f.profiles)


def misses_infimum(f: Function) -> bool:
    return is_bounded_below(f) and any(
        p.amplitude != 0 and not WAVES[p.wave].attains[p.amplitude < 0] for p in f.profiles
    )


def _rates(profile: Profile, order: int, sides: Sequence[Interval]) -> list[Number]:
    """The largest in size of these is a Lipschitz constant of the value or slope on the union.

    The way between two of its points is made of parts of the intervals and of whole gaps between them.
    """
    inside = [largest_size(profile_range(profile, order + 1, side)) for side in sides if not is_point(side)]
    gaps = [(a, b) for _, a in sides for b, _ in sides if a is not None and b is not None and a < b]
    across = [(profile_at(profile, order, b) - profile_at(profile, order, a)) * reciprocal(b - a) for a, b in gaps]
    return [ZERO, *inside, *across]


def _rate(f: Function, order: int, boxes: Sequence[Box]) -> list[fmpq]:
    return [
        max(largest_size(ends(rate)) for rate in _rates(profile, order, sides))
        for profile, sides in zip(f.profiles, zip(*boxes, strict=True), strict=True)
    ]


def _gram(f: Function, slopes: Sequence[fmpq]) -> Matrix:
    """J·J* for J = M·diag(slopes). It grows with the size of each slope."""
    jacobian = product(f.mixing, diagonal(slopes))
    return product(jacobian, transpose(jacobian))


def _slopes(f: Function, box: Box, size: Callable[[Interval], fmpq]) -> list[fmpq]:
    return [size(profile_range(profile, SLOPE, side)) for profile, side in zip(f.profiles, box, strict=True)]


def _smooth(f: Function, L: Number, boxes: Sequence[Box]) -> bool:
    # ‖M·diag(δ)‖² ≤ Σ δᵢ²‖Mᵢ‖², and |δᵢ| ≤ rateᵢ·|xᵢ − yᵢ|.
    pairs = zip(_rate(f, SLOPE, boxes), transpose(f.mixing), strict=True)
    return sign(L) >= 0 and all(sign(L * L - rate**2 * dot(column, column)) >= 0 for rate, column in pairs)


def _lipschitz(f: Function, K: Number, boxes: Sequence[Box]) -> bool:
    return sign(K) >= 0 and at_least(scaled(-1, _gram(f, _rate(f, VALUE, boxes))), -K * K)


def _bounded_derivative(f: Function, K: Number, boxes: Sequence[Box]) -> bool:
    return sign(K) >= 0 and all(at_least(scaled(-1, _gram(f, _slopes(f, box, largest_size))), -K * K) for box in boxes)


def _conditioned(f: Function, lam: Number, boxes: Sequence[Box]) -> bool:
    return sign(lam) > 0 and all(at_least(_gram(f, _slopes(f, box, smallest_size)), lam) for box in boxes)


def has_curvature(f: Function, mu: Number, boxes: Sequence[Box]) -> bool:
    """Whether f − (μ/2)‖·‖² is convex on the box round all the boxes."""
    sides = map(hull, zip(*boxes, strict=True))
    return all(
        is_point(side) or contains((ZERO, None), finite(profile_range(profile, CURVATURE, side)[0]) - mu)
        for profile, side in zip(f.profiles, sides, strict=True)
    )


def is_strictly_convex(f: Function, boxes: Sequence[Box]) -> bool:
    pairs = zip(f.profiles, map(hull, zip(*boxes, strict=True)), strict=True)
    return all(is_point(side) or finite(profile_range(profile, CURVATURE, side)[0]) > 0 for profile, side in pairs)


def _strongly_convex(f: Function, mu: Number, boxes: Sequence[Box]) -> bool:
    return sign(mu) > 0 and has_curvature(f, mu, boxes)


def _polyak_lojasiewicz(f: Function, mu: Number, boxes: Sequence[Box]) -> bool:
    if sign(mu) <= 0 or any(profile.amplitude != 0 for profile in f.profiles):
        return False
    above = ends(mu)[1]  # a larger constant asks for more

    def least_slack(profile: Profile, side: Interval) -> fmpq:
        """Of ½φ′² − μ(φ − inf φ), which is quadratic on each piece."""
        least = finite(_least(profile))
        slacks = (
            quadratic_range((b * b / 2 - above * (c - least), (2 * a - above) * b, (2 * a - above) * a), part)
            for part, (c, b, a) in _pieces_on(profile, side)
        )
        return finite(hull(slacks)[0])

    return all(total(map(least_slack, f.profiles, box)) >= 0 for box in boxes)


def has(name: str, f: Function, constant: Number, boxes: Sequence[Box]) -> bool:
    """One of WITH_CONSTANT. Those that name a derivative include differentiability on the whole space."""
    return (name in ("Lipschitz", "strongly convex") or not f.has_kink) and WITH_CONSTANT[name](f, constant, boxes)


WITH_CONSTANT: dict[str, Callable[[Function, Number, Sequence[Box]], bool]] = {
    "smooth": _smooth,
    "Lipschitz": _lipschitz,
    "bounded derivative": _bounded_derivative,
    "UC": _conditioned,
    "strongly convex": _strongly_convex,
    "PL": _polyak_lojasiewicz,
}
