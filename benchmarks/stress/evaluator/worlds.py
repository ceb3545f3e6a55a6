"""Worlds drawn at random, from plain values at the edges: zeros, ties, kinks, jumps, and empty or open sets."""

from dataclasses import replace
from fractions import Fraction
from random import Random
from typing import Any

from benchmarks.stress.evaluator import linear as la
from benchmarks.stress.evaluator.functions import WAVES, Curve, Separable, spline
from benchmarks.stress.evaluator.linear import Matrix, Vector
from benchmarks.stress.evaluator.reals import HALF, ONE, ZERO, Real, power
from benchmarks.stress.evaluator.regions import Ball, Boxes, Region, Side
from benchmarks.stress.evaluator.sampling import PLAIN
from benchmarks.stress.evaluator.scope import World, by_outcome
from verify.terms import OUTCOMES, REAL, Family, Map, Operator, Sort, Space, Subset, Term
from verify.terms.build import is_sequence

WEIGHTS = (("1/2", "1/2"), ("1/4", "3/4"), ("1/4", "1/4", "1/2"), ("1/9", "4/9", "4/9"))
FIRST_TERMS = 3  # of a sequence, before its tail


def empty_world(rng: Random, spaces: list[Space]) -> World:
    weights = tuple(Real(Fraction(weight)) for weight in rng.choice(WEIGHTS))
    plain = [space.values or space for space in spaces]
    dimensions = {space: space.dimension or rng.choice([1, 1, 2]) for space in plain}
    embeddings = {}
    for space in spaces:
        if space.values:
            size = dimensions[space.values]
            dimensions[space] = total = size * len(weights)
            blocks = ([la.axis(j + i, total) for i in range(size)] for j in range(0, total, size))
            embeddings[space] = [la.transposed(tuple(block)) for block in blocks]
    return World(dimensions, {}, weights, tuple(rng.randint(0, 3) for _ in weights[1:]), embeddings)


def redrawn(rng: Random, world: World, variables: list[Term]) -> World:
    drawer = _Drawer(rng, world)
    return replace(world, values={**world.values, **{x: drawer.value(x.sort, is_sequence(x)) for x in variables}})


class _Drawer:
    def __init__(self, rng: Random, world: World) -> None:
        self.rng, self.world = rng, world

    def value(self, sort: Sort, is_counted: bool = False) -> Any:
        size = self.world.dimension
        match sort:
            case Space():
                return self.rng.choice(self.world.outcomes) if sort == OUTCOMES else self._vector(size(sort))
            case Operator(domain, codomain):
                return self._matrix(size(codomain), size(domain))
            case Subset(space):
                return self._region(size(space))
            case Map(domain, codomain) if domain == OUTCOMES:
                return by_outcome(self._several(codomain, len(self.world.weights)))
            case Map(_, codomain) if is_counted:
                return self._sequence(codomain)
            case Map(domain, codomain):
                mixing = ((ONE,) * size(domain),) if codomain == REAL else self._matrix(size(codomain), size(domain))
                return Separable([self._curve() for _ in range(size(domain))], mixing)
            case Family(index, domain, codomain):
                members = self._several(Map(domain, codomain), max(FIRST_TERMS, len(self.world.weights)))
                return by_outcome(members) if index == OUTCOMES else lambda k: members[int(k[0].size) % len(members)]
        raise NotImplementedError(sort)

    def _several(self, sort: Sort, count: int) -> list[Any]:
        """Often all the same, which many a hypothesis needs."""
        return [self.value(sort)] * count if self.rng.random() < 0.3 else [self.value(sort) for _ in range(count)]

    def _plain(self) -> Fraction:
        return self.rng.choice(PLAIN)

    def _vector(self, dimension: int) -> Vector:
        return tuple(Real(self._plain()) for _ in range(dimension))

    def _matrix(self, rows: int, columns: int) -> Matrix:
        a = tuple(self._vector(columns) for _ in range(rows))
        return la.composed(a, la.transposed(a)) if rows == columns > 1 and self.rng.random() < 0.3 else a

    def _curve(self) -> Curve:
        c, b, zero, change = self._plain(), self._plain(), Fraction(0), [(self._plain(), self._plain())]
        a = self.rng.choice([zero, Fraction(1, 2), Fraction(1, 2), Fraction(1), self._plain()])
        match self.rng.choice(["square", "square", "line", "quadratic", "bend", "bend", "kink", "jump", "wave"]):
            case "square":
                return Curve(spline((self.rng.choice([c, zero]), zero, a)))
            case "line":
                return Curve(spline((self.rng.choice([c, zero]), b, zero)))
            case "bend":
                return Curve(spline((c, b, a), bends=change))
            case "kink":
                return Curve(spline((c, zero, a), kinks=change))
            case "jump":
                return Curve(spline((c, zero, a), jumps=change))
            case "wave":
                return Curve(spline((c, zero, zero)), b, self.rng.choice(list(WAVES)))
        return Curve(spline((c, b, a)))

    def _sequence(self, space: Space) -> la.Function:
        """Its first terms, and then a geometric or an arithmetic tail."""
        *start, tail = self._several(space, self.rng.randint(1, FIRST_TERMS + 1))
        ratio = self.rng.choice([ONE, ONE, HALF, HALF, ZERO, -ONE, -HALF, Real(2), None])

        def term(index: Vector) -> Any:
            later = index[0] - Real(len(start))
            if later.sign < 0:
                return start[int(index[0].value)]
            return la.times(later if ratio is None else power(ratio, later), tail)

        return term

    def _region(self, dimension: int) -> Region:
        def side() -> Side:
            low, width = Real(self._plain()), abs(Real(self._plain()))
            return self.rng.choice([(low, low + width), (low, low + width), (low, None), (None, low), (None, None)])

        match self.rng.choice(["boxes"] * 6 + ["ball", "open"]):
            case "ball":
                return Ball(self._vector(dimension), Real(self._plain()))
            case "open":
                return Boxes([[(low, low + Real(2)) for low in self._vector(dimension)]], is_open=True)
        return Boxes([[side() for _ in range(dimension)] for _ in range(self.rng.choice([0, 1, 1, 1, 1, 2, 2]))])
