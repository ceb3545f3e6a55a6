"""Projections, proximal points and subgradients on a batch. NaN stands where the certifier would know no value."""

from __future__ import annotations

from typing import TYPE_CHECKING

import numpy as np

from verify.refuter.arithmetic import Array, Untestable, dot, sizes
from verify.refuter.families import SLOPE
from verify.terms import Op, Term, unnamed

if TYPE_CHECKING:
    from verify.refuter.evaluation import Scope

TIE = 1000  # rounding errors, within which two distances are equal or a point is at a kink


def clipped(values: Array, low: Array, high: Array) -> Array:
    return np.minimum(np.maximum(values, low), high) + 0 * values  # which keeps a NaN among mpmath numbers


def projection(scope: Scope, region: Term, point: Term) -> tuple[Array, Array]:
    """The value and its error."""
    region, p, arithmetic = unnamed(region), scope.value(point), scope.arithmetic
    if region.op is Op.IMAGE:
        raise Untestable("no nearest point of an image is known")
    error = sum(map(scope.error, (point, *region.args)))
    if region.op is Op.SEGMENT:
        start, end = map(scope.value, region.args)
        length = dot(end - start, end - start)
        share = dot(p - start, end - start) / np.where(length == 0, 1, length)
        return start + clipped(share, 0, 1) * (end - start), error
    if region.op is Op.BALL:
        centre, radius = map(scope.value, region.args)
        length = arithmetic.norm(p - centre)
        inside = np.where(length <= radius, p, centre + arithmetic.divide((p - centre) * radius, length))
        return np.where(radius >= 0, inside, np.nan), error
    boxes = scope.value(region)
    first, last = (clipped(p, boxes.low[i, ..., None], boxes.high[i, ..., None]) for i in (0, -1))
    a, b = dot(first - p, first - p), dot(last - p, last - p)
    is_tied = (sizes(a - b) <= TIE * arithmetic.epsilon * sizes(a)) & (sizes(first - last) > 0)
    return np.where(is_tied, np.nan, np.where(a <= b, first, last)), error


def prox(scope: Scope, f: Term, step: Term, point: Term) -> tuple[Array, Array]:
    """Solves t + step·φ′(t) = p, whose left side rises piece by piece."""
    maps = scope.maps(f)
    size, p, divide = scope.value(step)[..., 0], scope.value(point)[..., 0], scope.arithmetic.divide
    kink, a, b = 0 if maps.kink is None else maps.kink, maps.first_knot, maps.last_knot
    before, after = (a + size * (maps.slope + maps.middle * a + way * kink) for way in (-1, 1))
    left, middle, right = (1 + size * curvature for curvature in (maps.left, maps.middle, maps.right))
    across = middle * (b - a)
    t = a + divide(np.minimum(p - before, 0), left) + divide(clipped(p - after, 0, across), middle)
    t = t + divide(np.maximum(p - after - across, 0), right)
    least = np.minimum(np.minimum(left, middle), right)
    known = ((least > 0) & (size >= 0) & (kink >= 0) & (maps.amplitude == 0)).all(axis=-1, keepdims=True)
    rounding = scope.arithmetic.epsilon * sum(sizes(part[..., None]) for part in (a, b, before, after, p))
    moved = scope.error(point) + rounding + scope.error(step) * sizes(maps.scale[..., None]) * (1 + sizes(t[..., None]))
    return np.where(known, t, np.nan)[..., None], moved / np.minimum(least.astype(float).min(-1), 1)[..., None, None]


def slopes(scope: Scope, f: Term, point: Term) -> tuple[Array, Array]:
    """From the left and from the right, along each coordinate."""
    maps = scope.maps(f)
    t = scope.value(point)[..., 0]
    if maps.kink is None:
        slope = maps.profiles(SLOPE, t)[..., None]
        return slope, slope
    at_kink = abs(t - maps.first_knot) <= TIE * scope.arithmetic.epsilon * abs(maps.first_knot)
    middle, jump = maps.profiles(SLOPE, np.where(at_kink, maps.first_knot, t)), np.where(at_kink, maps.kink, 0)
    return (middle - jump)[..., None], (middle + jump)[..., None]
