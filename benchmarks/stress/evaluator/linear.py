"""Vectors and matrices. A scalar is a vector of length 1."""

from collections.abc import Callable, Iterable
from functools import reduce

from benchmarks.stress.evaluator.reals import ONE, ZERO, Real, elementary, largest_eigenvalue

Vector = tuple[Real, ...]
Matrix = tuple[Vector, ...]  # rows
Function = Callable[[Vector], Vector]


def plus(u: Vector, v: Vector) -> Vector:
    return tuple(a + b for a, b in zip(u, v, strict=True))


def minus(u: Vector, v: Vector) -> Vector:
    return tuple(a - b for a, b in zip(u, v, strict=True))


def times(c: Real, u: Vector) -> Vector:
    return tuple(c * a for a in u)


def weighted(weights: Iterable[Real], vectors: Iterable[Vector]) -> Vector:
    return reduce(plus, map(times, weights, vectors))


def between(start: Vector, end: Vector, share: Real) -> Vector:
    return plus(start, times(share, minus(end, start)))


def dot(u: Vector, v: Vector) -> Real:
    return reduce(Real.__add__, (a * b for a, b in zip(u, v, strict=True)))


def square(u: Vector) -> Real:
    return dot(u, u)


def length(u: Vector) -> Real:
    if len(u) == 1:
        return abs(u[0])
    middle = elementary("sqrt", square(tuple(Real(a.value) for a in u)))
    return Real(middle.value, middle.error + sum(a.error for a in u))


def is_zero(u: Iterable[Real]) -> bool:
    """The clearest entries come first, since one that is not zero settles it."""
    return not any(a.sign for a in sorted(u, key=lambda a: abs(float(a.value)) <= 2 * a.error))


def axis(index: int, dimension: int) -> Vector:
    return tuple(ONE if i == index else ZERO for i in range(dimension))


def transposed(a: Matrix) -> Matrix:
    return tuple(zip(*a, strict=True))


def applied(a: Matrix, u: Vector) -> Vector:
    return tuple(dot(row, u) for row in a)


def composed(a: Matrix, b: Matrix) -> Matrix:
    return tuple(applied(transposed(b), row) for row in a)


def difference(a: Matrix, b: Matrix) -> Matrix:
    return tuple(map(minus, a, b))


def stretch(a: Matrix) -> Real:
    """The operator norm."""
    if len(a) == 1 or len(a[0]) == 1:
        return length(sum(a, ()))
    return elementary("sqrt", largest_eigenvalue(composed(a, transposed(a))))
