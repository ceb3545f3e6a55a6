"""Degrees of truth, and the points at which a universal statement is tried."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from enum import IntEnum
from fractions import Fraction
from itertools import islice, product
from random import Random

from benchmarks.stress.evaluator.linear import Vector, axis, plus, times
from benchmarks.stress.evaluator.reals import OutOfRange, Real

PLAIN = [Fraction(n) for n in (0, 0, 0, 1, 1, 1, -1, -1, 2, 2, -2, 3, -3, "1/2", "1/2", "-1/2", "1/4", "3/2")]
FAR = [Fraction(n) for n in (7, -7, 40, -40, 10**3, -(10**3), 10**6, -(10**6), "1/1000", "-1/1000", "1/3", "2/3")]
SMALL_STEPS = [Real(Fraction(sign, size)) for sign in (1, -1) for size in (2, 16, 1024)]
HINTED_SHARE = 16  # the most combinations of hints, for each random point
THOROUGH_INDICES = 40
MOST_KEPT_HINTS = 16

Draw = Callable[[], Vector]


class Truth(IntEnum):
    """A conjunction is the minimum. A statement that held at every sample point is likely."""

    FALSE = -2
    UNLIKELY = -1
    UNKNOWN = 0
    LIKELY = 1
    TRUE = 2

    @property
    def opposite(self) -> "Truth":
        return Truth(-self)


def certainly(holds: bool) -> Truth:
    return Truth.TRUE if holds else Truth.FALSE


class Exhausted(Exception):
    """The evaluation has taken all the steps that it was allowed."""


@dataclass
class Sampler:
    """Work is counted in steps, so that an opinion does not depend on the machine."""

    rng: Random
    count: int  # of random points for one universal statement
    steps: int
    hints: list[Vector] = field(default_factory=list)  # tried first, in every combination
    is_thorough: bool = False

    def spend(self) -> None:
        self.steps -= 1
        if self.steps < 0:
            raise Exhausted

    def number(self) -> Real:
        kind = self.rng.random()
        if kind < 0.3:
            return Real(Fraction(self.rng.randint(-64, 64), 16))
        return Real(self.rng.choice(PLAIN if kind < 0.8 else FAR))

    def anywhere(self, dimension: int) -> Draw:
        return lambda: tuple(self.number() for _ in range(dimension))

    def share(self) -> Vector:
        return (Real(Fraction(self.rng.choice([0, 8, 16, self.rng.randint(1, 15), self.rng.randint(1, 15)]), 16)),)

    def index(self) -> Vector:
        return (Real(self.rng.choice([0, 1, 2, 3, self.rng.randint(0, THOROUGH_INDICES if self.is_thorough else 8)])),)

    def _hinted(self, draw: Draw) -> list[Vector]:
        size, listed = len(draw()), THOROUGH_INDICES if self.is_thorough and draw == self.index else 0
        return [*(hint for hint in self.hints if len(hint) == size), *((Real(k),) for k in range(listed))]

    def points(self, *draws: Draw) -> Iterator[tuple[Vector, ...]]:
        """One from each draw. The second often lies next to the first, where a local fault shows."""
        yield from islice(product(*map(self._hinted, draws)), HINTED_SHARE * self.count)
        for _ in range(self.count):
            chosen = [draw() for draw in draws]
            if len(draws) > 1 and len(chosen[0]) == len(chosen[1]) and self.rng.random() < 0.4:
                direction = axis(self.rng.randrange(len(chosen[0])), len(chosen[0]))
                chosen[1] = plus(chosen[0], times(self.rng.choice(SMALL_STEPS), direction))
            yield tuple(chosen)

    def remember(self, *points: Vector) -> None:
        """What breaks a conclusion often breaks a hypothesis too."""
        if self.is_thorough:
            self.hints = [*points, *self.hints][:MOST_KEPT_HINTS]

    def every(self, test: Callable[..., Truth | bool], *draws: Draw) -> Truth:
        found = []
        for chosen in self.points(*draws):
            self.spend()
            try:
                result = test(*chosen)
            except OutOfRange:
                continue
            found.append(certainly(result) if isinstance(result, bool) else result)
            if found[-1] < Truth.UNKNOWN:
                self.remember(*chosen)
                break
        return min(Truth.LIKELY, *found) if found else Truth.UNKNOWN
