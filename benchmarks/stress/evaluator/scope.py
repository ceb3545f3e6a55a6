"""The value of a term in a world."""

from __future__ import annotations

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from fractions import Fraction
from functools import reduce
from typing import Any

from benchmarks.stress.evaluator import calculus, reals
from benchmarks.stress.evaluator import linear as la
from benchmarks.stress.evaluator.functions import Curve, Separable, as_separable
from benchmarks.stress.evaluator.linear import Function, Matrix, Vector
from benchmarks.stress.evaluator.reals import ONE, ZERO, OutOfRange, Real, Undefined, Unknown
from benchmarks.stress.evaluator.regions import Ball, Boxes, Image, Segment
from benchmarks.stress.evaluator.sampling import Sampler, Truth
from verify.terms import OUTCOMES, REAL, Map, Op, Operator, Space, Term
from verify.terms.build import codomain_of, domain_of, is_sequence

LONGEST_SUM = 300
FITTING_POINTS = ("-1000", "-7/3", "-3/5", "2/7", "9/4", "11", "1000")


@dataclass(frozen=True)
class Deferred:
    """A value that is computed from those of other variables."""

    compute: Callable[[Scope], Any]


@dataclass(frozen=True)
class World:
    """By its sort, a value is a vector, a matrix, a region, or a callable. An outcome is its number, as a vector."""

    dimensions: Mapping[Space, int]
    values: Mapping[Term, Any]
    weights: tuple[Real, ...] = ()  # of the outcomes
    partings: tuple[int, ...] = ()  # the time from which each outcome can be told from the next
    embeddings: Mapping[Space, list[Matrix]] = field(default_factory=dict)  # of each outcome's values in L²

    def dimension(self, space: Space) -> int:
        if space == OUTCOMES:
            return 1
        if not (dimension := space.dimension or self.dimensions.get(space)):
            raise Unknown
        return dimension

    @property
    def outcomes(self) -> list[Vector]:
        return [(Real(j),) for j in range(len(self.weights))]

    def lookalikes(self, outcome: Vector, time: Real) -> list[int]:
        """The outcomes that cannot be told from this one yet."""
        cells = [0]
        for parting in self.partings:
            cells.append(cells[-1] + ((time - Real(parting)).sign >= 0))
        return [j for j, cell in enumerate(cells) if cell == cells[int(outcome[0].value)]]


class Scope:
    """`event` decides the statement inside an indicator."""

    def __init__(self, world: World, sampler: Sampler, event: Callable[[Scope, Term], bool]) -> None:
        self.world, self.sampler, self.event, self.root = world, sampler, event, self
        self.bound: Mapping[Term, Vector] = {}
        self.known: dict[Term, Any] = {}

    def binding(self, values: Mapping[Term, Vector]) -> Scope:
        inner = Scope(self.world, self.sampler, self.event)
        inner.root, inner.bound = self.root, {**self.bound, **values}
        return inner

    def value(self, term: Term) -> Any:
        scope = self.root if term.free.isdisjoint(self.bound) else self
        if term not in scope.known:
            self.sampler.spend()
            scope.known[term] = scope._computed(term)
        return scope.known[term]

    def scalar(self, term: Term) -> Real:
        found: Real = self.value(term)[0]
        return found

    def size(self, term: Term) -> int:
        return self.world.dimension(domain_of(term))

    def separable(self, f: Term) -> Separable:
        dimension, numbers = self.size(f), [Real(Fraction(text)) for text in FITTING_POINTS]
        points = [tuple(numbers[(n + 2 * i) % len(numbers)] for i in range(dimension)) for n in range(len(numbers))]
        points += [point for (point,) in self.sampler.points(self.sampler.anywhere(dimension))]
        return as_separable(self.value(f), dimension, points)

    def jacobian(self, f: Term, point: Vector) -> Matrix:
        function = self.value(f)
        return function.jacobian(point) if isinstance(function, Separable) else calculus.jacobian(function, point)

    def at_outcomes(self, random: Term) -> list[Vector]:
        return list(map(self.value(random), self.world.outcomes))

    def _computed(self, term: Term) -> Any:
        if term.op is Op.VARIABLE:
            given: Any = self.bound.get(term) or self.world.values.get(term)
            if given is None:
                raise Unknown
            given = given.compute(self.root) if isinstance(given, Deferred) else given
            return _on_naturals(given) if is_sequence(term) else given
        if term.op is Op.NAMED:
            return _on_naturals(self.value(term.args[0])) if is_sequence(term) else self.value(term.args[0])
        if isinstance(term.sort, Space):
            return self._vector(term)
        return self._matrix(term) if isinstance(term.sort, Operator) else self._function_or_set(term)

    def _vector(self, term: Term) -> Any:
        value = self.value
        match term.op, term.args:
            case Op.ZERO, _:
                return (ZERO,) * self.size(term)
            case Op.ADD | Op.SUB, (a, b):
                return (la.plus if term.op is Op.ADD else la.minus)(value(a), value(b))
            case Op.NEG, (a,):
                return la.times(-ONE, value(a))
            case Op.MUL, (c, a):
                return la.times(self.scalar(c), value(a))
            case Op.DIV, (a, c):
                return la.times(ONE / self.scalar(c), value(a))
            case Op.TUPLE, entries:
                return tuple(map(self.scalar, entries))
            case Op.APPLY, (f, x):
                return value(f)(value(x)) if isinstance(f.sort, Map) else la.applied(value(f), value(x))
            case Op.GRADIENT, (f, x):
                return self.jacobian(f, value(x))[0]
            case Op.PROJECTION, (region, x):
                return value(region).nearest(value(x))
            case Op.PROX, (f, step, x):
                curves = self.separable(f).curves
                return tuple(curve.prox(self.scalar(step), t) for curve, t in zip(curves, value(x), strict=True))
            case Op.INTEGRAL, (f, lower, upper):
                return calculus.integral(value(f), value(lower), value(upper), self.sampler)
            case Op.SUM, (f, first, last):
                return self._sum(f, self._limit_of_sum(first, 0), self._limit_of_sum(last, -1))
            case Op.LIMIT, (f,):
                settles, where = calculus.limit(value(f), self.sampler)
                if settles < Truth.LIKELY:
                    raise Undefined
                return where
            case Op.EXPECTATION, (random,):
                return la.weighted(self.world.weights, self.at_outcomes(random))
            case Op.CLASS, (random,):
                copies = map(la.applied, self._embeddings(domain_of(term)), self.at_outcomes(random))
                return la.weighted((reals.elementary("sqrt", weight) for weight in self.world.weights), copies)
        return (self._real(term),)

    def _real(self, term: Term) -> Real:
        match term.op, term.args:
            case Op.NUMBER, _:
                return Real(Fraction(int(term.data.p), int(term.data.q)))
            case Op.PI, _:
                return reals.PI
            case Op.POW, (base, exponent):
                return reals.power(self.scalar(base), self.scalar(exponent))
            case Op.ELEMENTARY, (a,):
                return reals.elementary(term.data, self.scalar(a))
            case Op.MAX | Op.MIN, (a, b):
                return (reals.larger if term.op is Op.MAX else reals.smaller)(self.scalar(a), self.scalar(b))
            case Op.INNER, (a, b):
                return la.dot(self.value(a), self.value(b))
            case Op.NORM, (a,):
                return (la.length if isinstance(a.sort, Space) else la.stretch)(self.value(a))
            case Op.INFIMUM, (f,) if domain_of(f) == OUTCOMES:
                raise Unknown
            case Op.INFIMUM, (f,):
                return reduce(Real.__add__, map(Curve.infimum, self.separable(f).curves))
            case Op.INDICATOR, (statement,):
                return Real(int(self.event(self, statement)))
        raise NotImplementedError(term.op)

    def _matrix(self, term: Term) -> Any:
        value = self.value
        match term.op, term.args:
            case Op.ZERO, _:
                return ((ZERO,) * self.size(term),) * self.world.dimension(codomain_of(term))
            case Op.IDENTITY, _:
                return tuple(la.axis(i, self.size(term)) for i in range(self.size(term)))
            case Op.ADD | Op.SUB, (a, b):
                return tuple(map(la.plus if term.op is Op.ADD else la.minus, value(a), value(b)))
            case Op.NEG, (a,):
                return tuple(la.times(-ONE, row) for row in value(a))
            case Op.MUL, (c, a):
                return tuple(la.times(self.scalar(c), row) for row in value(a))
            case Op.DIV, (a, c):
                return tuple(la.times(ONE / self.scalar(c), row) for row in value(a))
            case Op.ADJOINT, (a,):
                return la.transposed(value(a))
            case Op.COMPOSE, (a, b):
                return la.composed(value(a), value(b))
            case Op.COLUMN, (v,):
                return la.transposed((value(v),))
            case Op.JACOBIAN, (f, x):
                return self.jacobian(f, value(x))
        raise NotImplementedError(term.op)

    def _function_or_set(self, term: Term) -> Any:
        if term.op is Op.LAMBDA:
            return lambda point: self.binding({term.args[0]: point}).value(term.args[1])
        match term.op, list(map(self.value, term.args)):
            case Op.COMPOSE, [outer, inner]:
                return lambda point: outer(inner(point))
            case Op.AT, [family, index]:
                return family(index)
            case Op.CONDITIONAL, [_, [time]]:
                return self._conditional(self.at_outcomes(term.args[0]), time)
            case Op.VERSION, [element]:
                pairs = zip(self._embeddings(domain_of(term.args[0])), self.world.weights, strict=True)
                parts = [(la.applied(la.transposed(a), element), reals.elementary("sqrt", w)) for a, w in pairs]
                return by_outcome([la.times(ONE / scale, part) for part, scale in parts])
            case Op.WHOLE, _:
                return Boxes([[(None, None)] * self.size(term)])
            case Op.SEGMENT, [start, end]:
                return Segment(start, end)
            case Op.BALL, [centre, [radius]]:
                return Ball(centre, radius)
            case Op.IMAGE, [f, source]:
                return Image(f, source, self.size(term.args[0]), self.sampler)
        raise NotImplementedError(term.op)

    def _embeddings(self, space: Space) -> list[Matrix]:
        if space not in self.world.embeddings:
            raise Unknown
        return self.world.embeddings[space]

    def _conditional(self, values: list[Vector], time: Real) -> Function:
        def mean(outcome: Vector) -> Vector:
            cell = self.world.lookalikes(outcome, time)
            mass = reduce(Real.__add__, (self.world.weights[j] for j in cell))
            return la.weighted((self.world.weights[j] / mass for j in cell), (values[j] for j in cell))

        return mean

    def _limit_of_sum(self, term: Term, usual_least: int) -> int:
        """A letter in a limit is a natural number, so a limit is negative only by a sign that is written."""
        if (index := self.scalar(term).whole()) is None:
            raise Undefined
        if index < usual_least and not all(is_natural(self.scalar(x)) for x in term.free if x.sort == REAL):
            raise Undefined if term.op is Op.VARIABLE else Unknown
        return index

    def _sum(self, f: Term, first: int, last: int) -> Vector:
        if last - first > LONGEST_SUM:
            raise OutOfRange
        if last < first:
            self.probe(f, (Real(first),))
        zero: Vector = (ZERO,) * self.world.dimension(codomain_of(f))
        return reduce(la.plus, (self.value(f)((Real(i),)) for i in range(first, last + 1)), zero)

    def probe(self, f: Term, point: Vector) -> None:
        """A formula takes its constant parts for granted even over an empty range, as in a sum of no terms 1/L."""
        try:
            self.value(f)(point)
        except Undefined:
            raise Unknown from None


def is_natural(x: Real) -> bool:
    return (n := x.whole()) is not None and n >= 0


def by_outcome(values: list[Any]) -> Callable[[Vector], Any]:
    return lambda outcome: values[int(outcome[0].value)]


def _on_naturals(sequence: Callable[[Vector], Any]) -> Callable[[Vector], Any]:
    def term(index: Vector) -> Any:
        if not is_natural(index[0]):
            raise Undefined
        if index[0].size > LONGEST_SUM:
            raise OutOfRange
        return sequence((Real(round(index[0].value)),))

    return term
