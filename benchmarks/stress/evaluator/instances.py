"""A certified instance as a world of the statement that was written, with its random variables put together again."""

from collections.abc import Iterable
from dataclasses import replace
from fractions import Fraction
from functools import partial, reduce
from typing import Any

from benchmarks.stress.evaluator.functions import Curve, Separable, spline
from benchmarks.stress.evaluator.linear import Function, Vector
from benchmarks.stress.evaluator.reals import ONE, ZERO, Real, elementary, larger, smaller
from benchmarks.stress.evaluator.regions import Boxes
from benchmarks.stress.evaluator.scope import Deferred, Scope, World
from verify.certifier import instance as given
from verify.terms import OUTCOMES, Family, Map, Op, Operator, Space, Term
from verify.terms.build import is_sequence, variable

LABELS = ("(ω₁)", "(ω₂)", "(ω₃)", "(ω₄)")
PARTINGS = {2: (1,), 3: (2, 1), 4: (2, 1, 2)}  # the filtration that a report shows, by the number of outcomes


def plain_world(instance: given.Instance) -> World:
    values = {x: _value(value) for x, value in instance.values.items()}
    values |= {x: Deferred(partial(Scope.value, term=term)) for x, term in instance.definitions.items()}
    return World(instance.dimensions, values)


def with_chance(scope: Scope, count: int, variables: Iterable[Term]) -> World:
    """An instance lists X(ω₁), X(ω₂)…, the probabilities but the last, and how each outcome's values lie in L²."""
    world, labels = scope.world, LABELS[:count]
    weights = [scope.scalar(variable(f"P{label}")) for label in labels[:-1]]
    embeddings = {
        space: [scope.value(variable(f"J{label}", Operator(space.values, space))) for label in labels]
        for space in world.dimensions
        if space.values
    }
    joined = {x: Deferred(partial(_joined, x)) for x in variables if _is_random(x)}
    weights.append(reduce(Real.__sub__, weights, ONE))
    values = {**world.values, **joined}
    return replace(world, values=values, weights=tuple(weights), partings=PARTINGS[count], embeddings=embeddings)


def _is_random(x: Term) -> bool:
    return isinstance(x.sort, Map | Family) and OUTCOMES in (x.sort.domain, getattr(x.sort, "index", None))


def _joined(x: Term, scope: Scope) -> Any:
    def copy(outcome: Vector, sort: Space | Map) -> Any:
        label = LABELS[int(outcome[0].value)]
        return scope.value(variable(f"{x.name[:-1]}{label}_" if is_sequence(x) else x.name + label, sort))

    match x.sort:
        case Family(index, domain, codomain) if domain == OUTCOMES:
            return lambda k: lambda outcome: copy(outcome, Map(index, codomain))(k)
        case Family(_, domain, codomain):
            return partial(copy, sort=Map(domain, codomain))
        case Map(_, codomain):
            return partial(copy, sort=codomain)
    raise NotImplementedError(x.sort)


def _fraction(x: Any) -> Fraction:
    return Fraction(int(x.p), int(x.q))


def _numbers(x: Any) -> Any:
    """Nested tuples of rationals, sums of roots, and missing ends."""
    if isinstance(x, tuple):
        return tuple(map(_numbers, x))
    if hasattr(x, "terms"):
        return reduce(Real.__add__, (_numbers(c) * elementary("sqrt", Real(int(n))) for n, c in x.terms))
    return None if x is None else Real(_fraction(x))


def _curve(profile: given.Profile) -> Curve:
    bends, kinks = ([(_fraction(a), _fraction(b)) for a, b in pairs] for pairs in (profile.bends, profile.kinks))
    return Curve(spline(map(_fraction, profile.first), bends, kinks), _fraction(profile.amplitude), profile.wave)


def _value(value: given.Value) -> Any:
    match value:
        case given.Function(profiles, mixing):
            return Separable(list(map(_curve, profiles)), _numbers(mixing))
        case given.Functions(start):
            return _repeating(list(map(_value, start)))
        case given.Region(boxes):
            return Boxes(_numbers(boxes))
        case given.Sequence(start, None):
            return _repeating(_numbers(start))
        case given.Sequence(start, given.Recurrence() as rule):
            return Deferred(lambda scope: _recurrent(scope, list(_numbers(start)), rule))
    return _numbers(value)


def _repeating(start: list[Any]) -> Function:
    return lambda k: start[min(int(k[0].value), len(start) - 1)]


def _recurrent(scope: Scope, terms: list[Vector], rule: given.Recurrence) -> Function:
    def term(k: Vector) -> Vector:
        while len(terms) <= k[0].value:
            inner = scope.binding({rule.index: (Real(len(terms) - rule.offset),)})
            if rule.allows_kinks and rule.value.op is Op.GRADIENT:
                f, point = rule.value.args
                terms.append(tuple(map(_least_slope, inner.separable(f).curves, inner.value(point))))
            else:
                terms.append(inner.value(rule.value))
        return terms[int(k[0].value)]

    return term


def _least_slope(curve: Curve, t: Real) -> Real:
    sides = curve.slope(t, -1), curve.slope(t, 1)
    return larger(smaller(*sides), smaller(ZERO, larger(*sides)))
