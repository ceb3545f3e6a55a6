"""The random test that one would write for each goal, in plain Python. It knows nothing of the product.

A trial draws an instance that meets the hypotheses, in dimension 1, 2 or 3, and returns the two sides of the claim.
The same code runs on floats, on Hypothesis's values and on mpmath's numbers.
"""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any

Number = Any  # a float or an mpf
Vector = Sequence[Number]
Sides = tuple[Number, Number]
SMALL = 1e-3  # the least value of a constant that must be positive
TOLERANCE = 1e-9


@dataclass(frozen=True)
class Dice:
    uniform: Callable[[float, float], Number]
    dimension: Callable[[], int]
    math: Any  # the module: math or mpmath

    def vector(self, size: int, low: float = -3.0, high: float = 3.0) -> Vector:
        return [self.uniform(low, high) for _ in range(size)]

    def matrix(self, size: int) -> list[Vector]:
        return [self.vector(size, -1.0, 1.0) for _ in range(size)]

    def length(self, *rows: Vector) -> Number:
        """For a matrix this is Frobenius's norm, which bounds the operator norm."""
        return self.math.sqrt(sum(dot(row, row) for row in rows))


Trial = Callable[[Dice], Sides]


def fails(sides: Sides, factor: float = 1.0) -> bool:
    """Whether left ≤ factor·right is broken by more than rounding."""
    left, right = sides
    return bool(left - factor * right > TOLERANCE * (1 + abs(right)))


def dot(u: Vector, v: Vector) -> Number:
    return sum(a * b for a, b in zip(u, v, strict=True))


def minus(u: Vector, v: Vector) -> Vector:
    return [a - b for a, b in zip(u, v, strict=True)]


class Objective:
    """Σ a·x²/2 + b·φ(c·x)/c², with φ = log cosh, or 1 − cos if it need not be convex. It is least, and 0, at 0.

    L and μ are exact. `start` is a random point.
    """

    def __init__(self, dice: Dice, *, is_convex: bool = True) -> None:
        size, math = dice.dimension(), dice.math
        self.terms = [(dice.uniform(SMALL, 2), dice.uniform(0, 2), dice.uniform(0.1, 10)) for _ in range(size)]
        self.bump: Callable[[Number], Number] = lambda t: math.log(math.cosh(t)) if is_convex else 1 - math.cos(t)
        self.slope = math.tanh if is_convex else math.sin
        self.L, self.mu = max(a + b for a, b, _ in self.terms), min(a for a, _, _ in self.terms)
        self.start = dice.vector(size)

    def __call__(self, x: Vector) -> Number:
        return sum(a * t * t / 2 + b * self.bump(c * t) / (c * c) for (a, b, c), t in zip(self.terms, x, strict=True))

    def gradient(self, x: Vector) -> Vector:
        return [a * t + b * self.slope(c * t) / c for (a, b, c), t in zip(self.terms, x, strict=True)]

    def step(self, x: Vector, size: Number) -> Vector:
        return [t - size * slope for t, slope in zip(x, self.gradient(x), strict=True)]


def prop15(dice: Dice) -> Sides:
    f = Objective(dice, is_convex=False)
    slope = f.gradient(f.start)
    return dot(slope, slope) / 2, f.L * f(f.start)


def prop17(dice: Dice) -> Sides:
    f = Objective(dice)
    alpha = dice.uniform(SMALL, 2 - SMALL) / f.L
    return f(f.step(f.start, alpha)), (1 + f.L * alpha**2 * f.mu - 2 * alpha * f.mu) * f(f.start)


def prop22(dice: Dice) -> Sides:
    """F = Ax + B·tanh(Cx) and f = Σ w·log cosh, with constants from the norms of the weights."""
    size, tanh = dice.dimension(), dice.math.tanh
    A, B, C, w = dice.matrix(size), dice.matrix(size), dice.matrix(size), dice.vector(size, 0, 2)

    def gradient(x: Vector) -> Vector:
        hidden = [tanh(dot(row, x)) for row in C]
        outer = [weight * tanh(dot(a, x) + dot(b, hidden)) for weight, a, b in zip(w, A, B, strict=True)]
        back = [dot(column, outer) * (1 - h * h) for column, h in zip(zip(*B, strict=True), hidden, strict=True)]
        return [dot(a, outer) + dot(c, back) for a, c in zip(zip(*A, strict=True), zip(*C, strict=True), strict=True)]

    x, y, b, c = dice.vector(size), dice.vector(size), dice.length(*B), dice.length(*C)
    K_F, L_F = dice.length(*A) + b * c, 0.77 * b * c * c  # |tanh″| < 0.77
    constant = K_F**2 * max(w) + dice.length(w) * L_F
    return dice.length(minus(gradient(x), gradient(y))), constant * dice.length(minus(x, y))


def cocoercivity(dice: Dice, *, is_convex: bool = True) -> Sides:
    f = Objective(dice, is_convex=is_convex)
    x, y = f.start, dice.vector(len(f.start))
    change = minus(f.gradient(y), f.gradient(x))
    return dot(change, change), f.L * dot(change, minus(y, x))


def closer(dice: Dice, *, longest: float = 2.0) -> Sides:
    f = Objective(dice)
    y = f.step(f.start, dice.uniform(SMALL, longest) / f.L)
    return dot(y, y), dot(f.start, f.start)


def flatter(dice: Dice, *, is_convex: bool = True) -> Sides:
    f = Objective(dice, is_convex=is_convex)
    before, after = f.gradient(f.start), f.gradient(f.step(f.start, dice.uniform(SMALL, 2) / f.L))
    return dot(after, after), dot(before, before)


def contraction(dice: Dice, *, is_best: bool = False) -> Sides:
    f = Objective(dice)
    size = 2 / (f.L + f.mu) if is_best else 1 / f.L
    y = f.step(f.start, size)
    return dot(y, y), (1 - size * f.mu) ** 2 * dot(f.start, f.start)


def gap_after(dice: Dice, *, steps: int, is_convex: bool = True) -> Sides:
    f = Objective(dice, is_convex=is_convex)
    y = f.start
    for _ in range(steps):
        y = f.step(y, 1 / f.L)
    return f(y), f.L / (4 * steps + 2) * dot(f.start, f.start)
