"""Sets: which points they hold, how to draw one, and which is nearest."""

from abc import ABC, abstractmethod
from dataclasses import dataclass
from functools import reduce

from benchmarks.stress.evaluator.linear import (
    Function,
    Vector,
    between,
    dot,
    is_zero,
    length,
    minus,
    plus,
    square,
    times,
)
from benchmarks.stress.evaluator.reals import ONE, ZERO, Real, Undefined, Unknown, larger, smaller
from benchmarks.stress.evaluator.sampling import Sampler, Truth, certainly

Side = tuple[Real | None, Real | None]


class Region(ABC):
    @abstractmethod
    def holds(self, point: Vector) -> bool: ...

    @abstractmethod
    def near(self, sampler: Sampler, dimension: int) -> Vector:
        """A point that is likely to be in the set, and often on its boundary."""

    @abstractmethod
    def nearest(self, point: Vector) -> Vector: ...

    @abstractmethod
    def has(self, name: str) -> Truth:
        """A "nonempty set", "closed set" or "bounded set"."""


def _clamped(t: Real, side: Side) -> Real:
    t = t if side[0] is None else larger(t, side[0])
    return t if side[1] is None else smaller(t, side[1])


@dataclass(frozen=True)
class Boxes(Region):
    """A union. If it `is_open`, it is one box with an end, and no side is a single point."""

    boxes: list[list[Side]]
    is_open: bool = False

    def holds(self, point: Vector) -> bool:
        def within(t: Real, side: Side) -> bool:
            ends = zip(side, (1, -1), strict=True)
            return all(end is None or (t - end).sign * inward >= self.is_open for end, inward in ends)

        return any(all(map(within, point, box)) for box in self.boxes)

    def near(self, sampler: Sampler, dimension: int) -> Vector:
        def within(side: Side) -> Real:
            low, high = side
            if low is None:
                return sampler.number() if high is None else high - abs(sampler.number())
            return low + (abs(sampler.number()) if high is None else sampler.share()[0] * (high - low))

        return tuple(map(within, sampler.rng.choice(self.boxes))) if self.boxes else sampler.anywhere(dimension)()

    def nearest(self, point: Vector) -> Vector:
        if self.is_open or not self.boxes:
            raise Undefined
        candidates = [tuple(map(_clamped, point, box)) for box in self.boxes]
        least = reduce(smaller, (square(minus(each, point)) for each in candidates))
        best, *ties = (each for each in candidates if (square(minus(each, point)) - least).sign == 0)
        if not all(is_zero(minus(best, other)) for other in ties):
            raise Unknown
        return best

    def has(self, name: str) -> Truth:
        is_bounded = all(None not in side for box in self.boxes for side in box)
        return certainly({"nonempty set": bool(self.boxes), "closed set": not self.is_open}.get(name, is_bounded))


@dataclass(frozen=True)
class Ball(Region):
    centre: Vector
    radius: Real

    def holds(self, point: Vector) -> bool:
        return (self.radius - length(minus(point, self.centre))).sign >= 0

    def near(self, sampler: Sampler, dimension: int) -> Vector:
        offset = sampler.anywhere(dimension)()
        if is_zero(offset):
            return self.centre
        return plus(self.centre, times(sampler.share()[0] * self.radius / length(offset), offset))

    def nearest(self, point: Vector) -> Vector:
        if self.radius.sign < 0:
            raise Undefined
        return (
            point if self.holds(point) else between(self.centre, point, self.radius / length(minus(point, self.centre)))
        )

    def has(self, name: str) -> Truth:
        return certainly(name != "nonempty set" or self.radius.sign >= 0)


@dataclass(frozen=True)
class Segment(Region):
    start: Vector
    end: Vector

    def holds(self, point: Vector) -> bool:
        return is_zero(minus(point, self.nearest(point)))

    def near(self, sampler: Sampler, dimension: int) -> Vector:
        return between(self.start, self.end, *sampler.share())

    def nearest(self, point: Vector) -> Vector:
        if is_zero(along := minus(self.end, self.start)):
            return self.start
        return between(
            self.start, self.end, _clamped(dot(minus(point, self.start), along) / square(along), (ZERO, ONE))
        )

    def has(self, name: str) -> Truth:
        return Truth.TRUE


@dataclass(frozen=True)
class Image(Region):
    """It is known to hold only those points whose preimages the sampler finds."""

    function: Function
    source: Region
    source_dimension: int
    sampler: Sampler

    def holds(self, point: Vector) -> bool:
        for (x,) in self.sampler.points(lambda: self.source.near(self.sampler, self.source_dimension)):
            if self.source.holds(x) and is_zero(minus(self.function(x), point)):
                return True
        raise Unknown

    def near(self, sampler: Sampler, dimension: int) -> Vector:
        return self.function(self.source.near(sampler, self.source_dimension))

    def nearest(self, point: Vector) -> Vector:
        raise Unknown

    def has(self, name: str) -> Truth:
        return self.source.has(name) if name == "nonempty set" else Truth.UNKNOWN
