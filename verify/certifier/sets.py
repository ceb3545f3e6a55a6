"""Sets at an instance: boxes that enclose them, membership and inclusion."""

from itertools import product

from flint import fmpq

from verify.certifier import bounds
from verify.certifier.evaluation import Scope
from verify.certifier.instance import Region
from verify.certifier.intervals import LINE, Box, contains, finite, hull, overlap
from verify.certifier.matrices import Vector, dot, limit_work
from verify.certifier.numbers import NotCertified, ends, sign
from verify.terms import Op, Term, unnamed


def enclosure(scope: Scope, region: Term) -> tuple[Box, ...]:
    """Boxes whose union holds the set. For a variable it is the set."""
    region = unnamed(region)
    match region.op, region.args:
        case Op.VARIABLE, _ if isinstance(given := scope.instance.values.get(region), Region):
            return given.boxes
        case Op.WHOLE, _:
            return ((LINE,) * scope.instance.dimension(region.data),)
        case Op.SEGMENT, (start, end):
            return (tuple(hull(map(ends, pair)) for pair in zip(scope.vector(start), scope.vector(end), strict=True)),)
        case Op.BALL, (centre, radius):
            reach = max(ends(scope.scalar(radius))[1], fmpq(0))
            return (tuple((low - reach, high + reach) for low, high in map(ends, scope.vector(centre))),)
        case Op.IMAGE, (f, source):
            return tuple(bounds.image(scope.function(f), box) for box in enclosure(scope, source))
    raise NotCertified("a set has no value")


def covers(larger: tuple[Box, ...], smaller: tuple[Box, ...]) -> bool:
    """False is not certain."""
    return all(
        any(all(overlap(a, b) == a for a, b in zip(box, outer, strict=True)) for outer in larger) for box in smaller
    )


def minus(u: Vector, v: Vector) -> Vector:
    return tuple(a - b for a, b in zip(u, v, strict=True))


def _in_box(point: Vector, box: Box) -> bool:
    return all(contains(side, x) for side, x in zip(box, point, strict=True))


def _holds_point(scope: Scope, region: Term, point: Vector) -> bool:
    match region.op, region.args:
        case Op.BALL, (centre, radius):
            offset, r = minus(point, scope.vector(centre)), scope.scalar(radius)
            return sign(r) >= 0 and sign(r * r - dot(offset, offset)) >= 0
        case Op.SEGMENT, (start, end):
            # The ends lie in opposite directions: Cauchy–Schwarz is an equality, with a negative product.
            u, v = minus(point, scope.vector(start)), minus(point, scope.vector(end))
            return sign(dot(u, v)) <= 0 and (len(u) == 1 or sign(dot(u, u) * dot(v, v) - dot(u, v) * dot(u, v)) == 0)
    inside = any(_in_box(point, box) for box in enclosure(scope, region))
    if inside and region.op is Op.IMAGE:
        raise NotCertified("no preimage of a point is known")
    return inside


def is_member(scope: Scope, point: Term, region: Term) -> bool:
    """Certain either way."""
    region, point, value = unnamed(region), resolved(scope, point), scope.vector(point)
    if region.op is Op.SEGMENT and point in (resolved(scope, end) for end in region.args):
        return True
    is_image = region.op is Op.IMAGE and point.op is Op.APPLY and unnamed(point.args[0]) is unnamed(region.args[0])
    if is_image and is_member(scope, point.args[1], region.args[1]):
        return True
    return _holds_point(scope, region, value)


def resolved(scope: Scope, term: Term) -> Term:
    """What a name or a defined variable stands for."""
    term = unnamed(term)
    return term if scope.outer else unnamed(scope.instance.definitions.get(term, term))


def is_subset(scope: Scope, smaller: Term, larger: Term) -> bool:
    """False is not certain."""
    smaller, larger = unnamed(smaller), unnamed(larger)
    if smaller is larger or larger.op is Op.WHOLE:
        return True
    if larger.op is Op.VARIABLE:
        return covers(enclosure(scope, larger), enclosure(scope, smaller))
    if larger.op is Op.IMAGE:
        same_map = smaller.op is Op.IMAGE and unnamed(smaller.args[0]) is unnamed(larger.args[0])
        return same_map and is_subset(scope, smaller.args[1], larger.args[1])
    # The larger set is a ball or a segment, so it is convex.
    if smaller.op is Op.SEGMENT:
        return all(is_member(scope, end, larger) for end in smaller.args)
    if smaller.op is Op.BALL and larger.op is Op.BALL:
        offset = minus(scope.vector(smaller.args[0]), scope.vector(larger.args[0]))
        room = scope.scalar(larger.args[1]) - scope.scalar(smaller.args[1])
        return sign(room) >= 0 and sign(room * room - dot(offset, offset)) >= 0
    boxes = enclosure(scope, smaller)
    limit_work(sum(len(box) ** 2 * 2 ** len(box) for box in boxes))
    corners = (corner for box in boxes for corner in product(*box))
    return all(_holds_point(scope, larger, tuple(map(finite, corner))) for corner in corners)


def is_convex(scope: Scope, region: Term) -> bool:
    """False is not certain."""
    region = unnamed(region)
    if region.op is Op.IMAGE:  # a continuous image of a convex set, on a line
        return len(enclosure(scope, region)[0]) == 1 and is_convex(scope, region.args[1])
    return len(set(enclosure(scope, region))) == 1


def is_closed(region: Term) -> bool:
    """False is not certain."""
    return unnamed(region).op is not Op.IMAGE


def is_nonempty(scope: Scope, region: Term) -> bool:
    """Certain either way."""
    region = unnamed(region)
    if region.op is Op.IMAGE:
        return is_nonempty(scope, region.args[1])
    return sign(scope.scalar(region.args[1])) >= 0 if region.op is Op.BALL else bool(enclosure(scope, region))
