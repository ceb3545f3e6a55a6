"""Functions that are known piece by piece, so that their slopes, infima and proximal points are exact."""

from collections.abc import Callable, Iterable, Iterator, Mapping
from dataclasses import dataclass
from fractions import Fraction
from functools import cached_property, reduce
from itertools import pairwise

from benchmarks.stress.evaluator.linear import Function, Matrix, Vector, applied, axis, is_zero, minus, times
from benchmarks.stress.evaluator.reals import HALF, ONE, TWO, ZERO, Real, Undefined, Unknown, elementary, smaller


def _bell(t: Real) -> Real:
    return ONE / (ONE + t * t)


def _tanh(t: Real) -> Real:
    return elementary("tanh", t)


# Value, slope, infimum and supremum.
WAVES: Mapping[str, tuple[Callable[[Real], Real], Callable[[Real], Real], int, int | None]] = {
    "bell": (_bell, lambda t: -TWO * t * _bell(t) * _bell(t), 0, 1),
    "sin": (lambda t: elementary("sin", t), lambda t: elementary("cos", t), -1, 1),
    "exp": (lambda t: elementary("exp", t), lambda t: elementary("exp", t), 0, None),
    "tanh": (_tanh, lambda t: ONE - _tanh(t) * _tanh(t), -1, 1),
    "log-cosh": (lambda t: elementary("log", elementary("cosh", t)), _tanh, 0, None),
    "softplus": (
        lambda t: elementary("log", ONE + elementary("exp", t)),
        lambda t: (ONE + _tanh(t / TWO)) / TWO,
        0,
        None,
    ),
}

Changes = Iterable[tuple[Fraction, Fraction]]  # at each knot


@dataclass(frozen=True)
class Piece:
    """c + b·t + a·t², from `start` on."""

    start: Real | None
    c: Real
    b: Real
    a: Real

    def value(self, t: Real) -> Real:
        return self.c + t * (self.b + t * self.a)

    def slope(self, t: Real) -> Real:
        return self.b + TWO * self.a * t


def spline(first: Iterable[Fraction], bends: Changes = (), kinks: Changes = (), jumps: Changes = ()) -> list[Piece]:
    """A bend sets the second derivative, a kink adds weight·|t − knot|, and a jump adds a step."""
    curvatures, weights, steps = dict(bends), dict(kinks), dict(jumps)
    c, b, a = first
    c, b = c + sum(w * knot for knot, w in weights.items()), b - sum(weights.values())
    pieces = [Piece(None, Real(c), Real(b), Real(a))]
    for knot in sorted(curvatures | weights | steps):
        height = c + b * knot + a * knot**2 + steps.get(knot, 0)
        slope = b + 2 * a * knot + 2 * weights.get(knot, 0)
        a = curvatures.get(knot, 2 * a) / 2
        c, b = height - slope * knot + a * knot**2, slope - 2 * a * knot
        pieces.append(Piece(Real(knot), Real(c), Real(b), Real(a)))
    return pieces


@dataclass(frozen=True)
class Curve:
    pieces: list[Piece]
    amplitude: Fraction = Fraction(0)
    wave: str = "sin"

    def _piece(self, t: Real, side: int) -> Piece:
        return next(p for p in reversed(self.pieces) if p.start is None or (t - p.start).sign >= (side < 0))

    def value(self, t: Real) -> Real:
        height = self._piece(t, 1).value(t)
        return height + Real(self.amplitude) * WAVES[self.wave][0](t) if self.amplitude else height

    def slope(self, t: Real, side: int = 1) -> Real:
        slope = self._piece(t, side).slope(t)
        return slope + Real(self.amplitude) * WAVES[self.wave][1](t) if self.amplitude else slope

    def breaks(self, quantity: Callable[[Piece, Real], Real]) -> bool:
        return any(q.start and (quantity(p, q.start) - quantity(q, q.start)).sign for p, q in pairwise(self.pieces))

    def infimum(self) -> Real:
        if not self.amplitude:
            return reduce(smaller, (value for _, value in _low_points(self.pieces)))
        (only, *others), (_, _, low, high) = self.pieces, WAVES[self.wave]
        if others or only.a.sign or only.b.sign:
            raise Unknown
        if (end := low if self.amplitude > 0 else high) is None:
            raise Undefined
        return only.c + Real(self.amplitude * end)

    def prox(self, step: Real, t: Real) -> Real:
        objective = [Piece(p.start, step * p.c, step * p.b - t, step * p.a + HALF) for p in self.pieces]
        if self.amplitude or self.breaks(Piece.value) or 0 in (objective[0].a.sign, objective[-1].a.sign):
            raise Unknown
        points = list(_low_points(objective))
        least = reduce(smaller, (value for _, value in points))
        best, *ties = (point for point, value in points if (value - least).sign == 0)
        if any((best - other).sign for other in ties):
            raise Unknown
        return best


def _low_points(pieces: list[Piece]) -> Iterator[tuple[Real, Real]]:
    """Each point at which a piece may be lowest, with its value there."""
    for outer, direction in (pieces[0], -1), (pieces[-1], 1):
        if (outer.a.sign or outer.b.sign * direction) < 0:
            raise Undefined
    for piece, end in zip(pieces, [*(later.start for later in pieces[1:]), None], strict=True):
        points = [t for t in (piece.start, end) if t is not None]
        vertex = -piece.b / (TWO * piece.a) if piece.a.sign > 0 else ZERO
        if (piece.start is None or (vertex - piece.start).sign > 0) and (end is None or (end - vertex).sign > 0):
            points.append(vertex)
        yield from ((t, piece.value(t)) for t in points)


@dataclass(frozen=True)
class Separable:
    """A matrix times one curve for each coordinate. A real function's matrix is a row of ones."""

    curves: list[Curve]
    mixing: Matrix

    def __call__(self, point: Vector) -> Vector:
        return applied(self.mixing, tuple(map(Curve.value, self.curves, point)))

    def _breaks(self, quantity: Callable[[Piece, Real], Real]) -> bool:
        return any(c.breaks(quantity) and any(row[i].sign for row in self.mixing) for i, c in enumerate(self.curves))

    @cached_property
    def is_continuous(self) -> bool:
        return not self._breaks(Piece.value)

    @cached_property
    def is_differentiable(self) -> bool:
        return self.is_continuous and not self._breaks(Piece.slope)

    def jacobian(self, point: Vector) -> Matrix:
        """Writing it takes for granted that it exists everywhere."""
        if not self.is_differentiable:
            raise Undefined
        slopes = list(map(Curve.slope, self.curves, point))
        return tuple(tuple(map(Real.__mul__, row, slopes)) for row in self.mixing)


def as_separable(f: Function, dimension: int, points: Iterable[Vector]) -> Separable:
    """A real function, if it agrees at the points with a sum of one quadratic for each coordinate."""
    if isinstance(f, Separable):
        return f
    (height,), curves = f((ZERO,) * dimension), list[Curve]()
    for i in range(dimension):
        (up,), (down,) = f(axis(i, dimension)), f(times(-ONE, axis(i, dimension)))
        curves.append(Curve([Piece(None, ZERO if i else height, (up - down) * HALF, (up + down) * HALF - height)]))
    fitted = Separable(curves, ((ONE,) * dimension,))
    if not all(is_zero(minus(f(x), fitted(x))) for x in points):
        raise Unknown
    return fitted
