"""Choosing a vector or operator that meets its hypotheses: in a set, at a minimum, on a sphere or a hyperplane."""

from collections.abc import Iterator, Sequence

import numpy as np

from verify.certifier.universal import ordered
from verify.properties import constant_value
from verify.refuter import nearest
from verify.refuter.arithmetic import HUGE, Array, dot, product, stacked, transposed, without_nan
from verify.refuter.boxes import Boxes
from verify.refuter.evaluation import Scope
from verify.refuter.families import SLOPE, VALUE, Maps
from verify.refuter.probes import moved_into
from verify.terms import Map, Op, Term, unnamed
from verify.terms.build import adjoint

_CLOSED = (Op.EQ, Op.LE, Op.GE)


def placed(scope: Scope, variable: Term, aims: Sequence[Term], point: Array, second: Array) -> Array | None:
    """The point that the first hypothesis which locates the variable makes of the given one."""
    for aim in sorted(aims, key=lambda aim: aim.op is Op.MEMBER):
        match aim.op, aim.args:
            case Op.MEMBER, (x, region) if x is variable and variable not in region.free:
                if unnamed(region).op is not Op.WHOLE:
                    return moved_into(scope, region, point, second)
            case Op.HAS, (f, x, region) if aim.data == "minimizer" and x is variable and x not in f.free | region.free:
                return _least(scope.maps(f), scope.value(region), point)
            case Op.HAS, (f, x, g, region) if aim.data == "subgradient" and variable not in f.free | region.free:
                if g is variable and g not in x.free:
                    return nearest.clipped(point, *nearest.slopes(scope, f, x))
                if x is variable and x not in g.free:
                    return _least(scope.maps(f).tilted(scope.value(g)), scope.value(region), point)
            case Op.EQ, (left, right) if (
                left.args[1:] == (variable,) and variable not in left.args[0].free | right.free
            ):
                f, everywhere = left.args[0], Boxes.whole(1)
                if left.op is Op.APPLY and isinstance(f.sort, Map) and unnamed(right).op is Op.INFIMUM:
                    return _critical(scope.maps(f), everywhere, point, VALUE)
                if left.op is Op.GRADIENT and (right.op is Op.ZERO or constant_value(right) == 0):
                    return _critical(scope.maps(f), everywhere, point, SLOPE)
    return None


def _least(maps: Maps, boxes: Boxes, point: Array) -> Array:
    """The better of the minimizers on the first box and on the last."""
    first = _critical(maps, boxes, point, VALUE)
    if len(boxes.low) == 1:
        return first
    last = _critical(maps, Boxes(boxes.low[-1:], boxes.high[-1:]), point, VALUE)
    a, b = (maps.profiles(VALUE, each[..., 0]).sum(axis=-1)[..., None, None] for each in (first, last))
    return np.where(b < a, last, first)


def _critical(maps: Maps, boxes: Boxes, point: Array, order: int) -> Array:
    """Where the value, or the size of the slope, is least on the first box: at the given point if it is as good."""
    extremes = maps.extremes(boxes)[:, 0]
    own = np.minimum(np.maximum(point[..., 0], boxes.low[0]), boxes.high[0])
    candidates = stacked([own, *extremes])
    candidates = np.where(abs(candidates) < HUGE, candidates, candidates[0])
    costs = maps.profiles(order, candidates)
    costs = without_nan((abs(costs) if order == SLOPE else costs).astype(float), np.inf)
    return np.take_along_axis(candidates, costs.argmin(axis=0)[None], axis=0)[0, ..., None]


def shaped(scope: Scope, variable: Term, aims: Sequence[Term], value: Array) -> Array:
    """Project onto the hyperplanes and half-spaces that the hypotheses name, then scale to the norms."""
    divide, normals = scope.arithmetic.divide, list[tuple[Array, Array]]()
    limits = [limit for aim in aims if aim.op in _CLOSED and (limit := _limit(scope, variable, aim))]
    for side, bound, direction in limits:
        if side.op is Op.INNER and variable in side.args:
            (other,) = [arg for arg in side.args if arg is not variable] or [variable]
            if variable not in other.free:
                normal = along = scope.value(other)
                for earlier, length in normals:  # move without undoing earlier equations
                    along = along - _or_zero(divide(dot(along, earlier), length)) * earlier
                excess = dot(value, normal) - bound
                step = _or_zero(divide(excess, dot(along, normal)))
                value = value - np.where(direction * excess >= 0, step, step * 0) * along
                normals += [(along, dot(along, along))] * (direction == 0)
    for side, bound, direction in limits:
        if side.op is Op.POW and constant_value(side.args[1]) == 2:
            side, bound = unnamed(side.args[0]), scope.arithmetic.function("sqrt", bound)
        if side.op is Op.NORM and (centre := _centre(scope, variable, unnamed(side.args[0]))) is not None:
            length = scope.arithmetic.norm(value - centre)
            scaled = centre + divide((value - centre) * bound, length)
            value = np.where((direction * (length - bound) >= 0) & (length > 0), scaled, value)
    return value


def _limit(scope: Scope, variable: Term, aim: Term) -> tuple[Term, Array, int] | None:
    """The side with the variable, the other side's value, and 1, −1 or 0 for at most, at least or equal."""
    small, large, _ = ordered(aim)
    if (variable in small.free) == (variable in large.free):
        return None
    side, other, direction = (small, large, 1) if variable in small.free else (large, small, -1)
    return unnamed(side), scope.value(other), 0 if aim.op is Op.EQ else direction


def _centre(scope: Scope, variable: Term, offset: Term) -> Array | None:
    if offset is variable:
        return 0
    others = [arg for arg in offset.args if variable not in arg.free]
    return scope.value(others[0]) if offset.op is Op.SUB and variable in offset.args and others else None


def _or_zero(values: Array) -> Array:
    return np.where(np.isfinite(values.astype(float)), values, 0)


def operator_qualities(variable: Term, hypotheses: Sequence[Term]) -> Iterator[str]:
    names = {h.data for h in hypotheses if h.op is Op.HAS and h.args[0] is variable}
    equations = [h for h in hypotheses if h.op is Op.EQ and variable in h.args and adjoint(variable) in h.args]
    if equations or names & {"self-adjoint", "positive semidefinite"}:
        yield "symmetric"
    if names & {"coercive", "positive semidefinite"}:
        yield "positive"


def operator(qualities: frozenset[str], entries: Array) -> Array:
    """A matrix with the symmetry and positivity that the hypotheses ask for."""
    if entries.shape[-1] != entries.shape[-2] or not qualities:
        return entries
    symmetric = "symmetric" in qualities
    lower, upper = np.tril(entries), np.triu(entries, 1)
    if "positive" in qualities:
        return product(lower, transposed(lower)) + (0 if symmetric else upper - transposed(upper))
    return lower + transposed(np.tril(entries, -1))
