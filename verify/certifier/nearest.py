"""Projections and proximal points. Each has a value only where it is the one minimizer."""

from flint import arb, fmpq, fmpq_mpoly

from verify.certifier import bounds
from verify.certifier.evaluation import Scope
from verify.certifier.instance import Profile
from verify.certifier.intervals import LINE, ZERO, Box, Interval, finite
from verify.certifier.matrices import Vector, dot
from verify.certifier.numbers import NotCertified, Number, reciprocal, root_of_squares, sign
from verify.certifier.polynomials import settled, side
from verify.certifier.sets import enclosure, minus
from verify.terms import Op, Term, unnamed


def _clipped(t: Number, to: Interval, cell: Box) -> Number:
    for end, direction in zip(to, (-1, 1), strict=True):
        if end is not None and isinstance(t, arb):
            t = t.min(arb(end)) if direction > 0 else t.max(arb(end))
        elif end is not None and side(direction * (t - end), cell) > 0:
            return end
    return t


def projection(scope: Scope, region: Term, point: Term) -> Vector:
    region, p = unnamed(region), scope.vector(point)
    match region.op, region.args:
        case Op.VARIABLE | Op.WHOLE, _:
            boxes = dict.fromkeys(enclosure(scope, region))
            return _nearest([tuple(_clipped(*pair, scope.cell) for pair in zip(p, b, strict=True)) for b in boxes], p)
        case Op.SEGMENT, (start, end):
            origin, along = scope.vector(start), scope.vector(end - start)
            if sign(length := settled(dot(along, along))) == 0:
                return origin
            share = _clipped(dot(minus(p, origin), along) * reciprocal(length), (ZERO, fmpq(1)), scope.cell)
        case Op.BALL, (centre, radius) if sign(r := scope.scalar(radius)) >= 0:
            origin, along = scope.vector(centre), scope.vector(point - centre)
            if sign(r * r - dot(along, along)) >= 0:
                return p
            share = r * reciprocal(root_of_squares(dot(along, along)))
        case _:
            raise NotCertified("no nearest point of a set is known")
    return tuple(x + share * step for x, step in zip(origin, along, strict=True))


def _nearest(candidates: list[Vector], p: Vector) -> Vector:
    def beats(u: Vector, v: Vector) -> bool:
        margin = dot(minus(v, p), minus(v, p)) - dot(minus(u, p), minus(u, p))
        return sign(settled(margin)) > 0 or not any(sign(settled(x)) for x in minus(u, v))

    for u in candidates:
        if all(v is u or beats(u, v) for v in candidates):
            return u
    raise NotCertified("a set has several nearest points")


def has_prox(scope: Scope, f: Term, step: Number) -> bool:
    """Whether step·f + ½‖·‖² is strongly convex, so that it has one minimizer. False is not certain."""
    curvatures = (bounds.profile_range(profile, bounds.CURVATURE, LINE)[0] for profile in scope.function(f).profiles)
    return sign(step) >= 0 and all(sign(1 + step * finite(least)) > 0 for least in curvatures)


def prox(scope: Scope, f: Term, step: Term, point: Term) -> Vector:
    size, profiles = scope.scalar(step), scope.function(f).profiles
    if isinstance(size, fmpq_mpoly) or not has_prox(scope, f, size) or any(p.amplitude != 0 for p in profiles):
        raise NotCertified("a proximal point is not known exactly")
    return tuple(_prox(profile, size, p, scope.cell) for profile, p in zip(profiles, scope.vector(point), strict=True))


def _prox(profile: Profile, step: Number, p: Number, cell: Box) -> Number:
    """The objective is convex, so its minimizer is in the first piece that does not fall all the way to its end."""
    for (start, end), (_, b, a) in profile.pieces:
        stationary = (p - step * b) * reciprocal(1 + 2 * a * step)
        if end is None or side(end - stationary, cell) > 0:
            return _clipped(stationary, (start, None), cell)
    raise NotCertified("a profile has no last piece")
