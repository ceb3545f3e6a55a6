"""Two ways to compute on arrays: floats to screen, and mpmath numbers to look closely.

In memory the trials lie next to each other, so NumPy's inner loops run over them and not over two or three coordinates.
"""

from collections.abc import Callable, Sequence
from fractions import Fraction
from functools import lru_cache
from typing import Any, TypeAlias

import mpmath
import numpy as np
from flint import fmpq
from numpy.typing import NDArray

# Of floats, or of mpmath numbers. NaN marks what is undefined.
Array: TypeAlias = Any
Mask: TypeAlias = NDArray[np.bool_]

FAR = 1e60  # stands for infinity, so that zero times it is zero
HUGE = 1e40  # anything larger came from FAR
MAX_ARGUMENT = 10**6  # of exp and its kin in mpmath
CONSTANT_SLACK = 1000  # rounding errors that a property's constant may be off by
SMALL_MATRIX = 6  # columns, up to which a loop over the trials beats a call of BLAS for each
SEPARATED = 1e-3  # the cubic formula loses digits as two eigenvalues meet
KNOWN_NUMBERS = 1 << 12  # whose conversions are remembered

SEQUENCE_AS_FUNCTION = "a sequence is used as a function of a real number"


class Untestable(Exception):
    """The goal holds a construct that cannot be evaluated."""


class TooLarge(Untestable):
    """Evaluating this many trials at once would take too much memory, or time."""

    def __init__(self) -> None:
        super().__init__("its instances are too large")


def decimal(gene: float) -> Fraction:
    """The number that a float stands for: a small fraction, or its shortest decimal."""
    small = Fraction(gene).limit_denominator(99)
    return small if float(small) == gene else Fraction(repr(float(gene)))


def sizes(matrices: Array) -> Array:
    """The sum of each matrix's absolute entries, as floats."""
    magnitudes = np.abs(matrices.astype(float) if matrices.dtype.hasobject else matrices)
    if magnitudes.shape[-1] == 1 == magnitudes.shape[-2]:
        return magnitudes
    return np.add.reduce(magnitudes, axis=(-2, -1), keepdims=True)


def transposed(matrices: Array) -> Array:
    return matrices.swapaxes(-1, -2)


def dot(u: Array, v: Array) -> Array:
    products = u * v
    return products if products.shape[-2] == 1 else np.add.reduce(products, axis=-2, keepdims=True)


def product(a: Array, b: Array) -> Array:
    if a.shape[-1] == 1:
        return a * b
    is_slow = a.dtype.hasobject or b.dtype.hasobject
    if is_slow and a.size * b.shape[-1] > Digits.room:
        raise TooLarge
    if is_slow or a.shape[-1] > SMALL_MATRIX:
        return a @ b
    return np.einsum("...ij,...jk->...ik", a, b)


def stacked(arrays: Sequence[Array], trial_axis: int = -2) -> Array:
    """Broadcast, along a new first axis, with the trials still next to each other."""
    shapes = {each.shape for each in arrays}
    shape = [*(shapes.pop() if len(shapes) == 1 else np.broadcast_shapes(*shapes))]
    shape[trial_axis], shape[-1] = shape[-1], shape[trial_axis]
    result = np.empty((len(arrays), *shape), np.result_type(*{each.dtype for each in arrays})).swapaxes(trial_axis, -1)
    for place, each in enumerate(arrays):
        result[place] = each
    return result


def picked(mask: Array, a: Array, b: Array) -> Array:
    """`np.where`, but without broadcasting or copying if the mask is all of one value."""
    count = np.count_nonzero(mask)
    return b if count == 0 else a if count == mask.size else np.where(mask, a, b)


def without_nan(values: Array, instead: float) -> Array:
    return np.where(np.isnan(values), instead, values)


def _cubic_eigenvalue(symmetric: Array) -> tuple[Array, Array]:
    """The greatest of each 3×3 matrix, and a cosine that is −1 where the middle one meets it."""
    (a, _, _), (d, b, _), (e, f, c) = ([symmetric[..., i, j, None, None] for j in range(3)] for i in range(3))
    mean = (a + b + c) / 3
    a, b, c = a - mean, b - mean, c - mean
    spread = np.sqrt((a * a + b * b + c * c) / 6 + (d * d + e * e + f * f) / 3)
    determinant = a * (b * c - f * f) + d * (2 * e * f - c * d) - b * e * e
    cosine = np.where(spread == 0, 0, determinant / (2 * spread * spread * spread))
    angle = np.arccos(np.minimum(np.maximum(cosine, -1), 1)) / 3
    return mean + 2 * spread * np.cos(angle), cosine


class Floats:
    epsilon = 2.0**-53
    room = 6_000_000  # numbers in all the values of one batch

    def array(self, genes: Array) -> Array:
        return genes

    def number(self, value: fmpq) -> Array:
        try:
            return np.array(int(value.p) / int(value.q), ndmin=3)
        except OverflowError:
            return np.array(np.inf if value > 0 else -np.inf, ndmin=3)

    def pi(self) -> Array:
        return np.full((1, 1, 1), np.pi)

    def divide(self, a: Array, b: Array) -> Array:
        return a / (b if np.count_nonzero(b) == np.size(b) else np.where(b == 0, np.nan, b))

    def function(self, name: str, x: Array) -> Array:
        if name == "reciprocal":
            return self.divide(1, x)
        return getattr(np, name)(picked(x > 0, x, x * np.nan) if name == "log" else x)

    def power(self, base: Array, exponent: int) -> Array:
        """By squaring, since `pow` is a hundred times slower than a product. The exponent is positive."""
        if exponent == 1:
            return base
        half = self.power(base, exponent // 2)
        return half * half * base if exponent % 2 else half * half

    def eigenvalues(self, symmetric: Array) -> tuple[Array, Array]:
        """The least and the greatest, as 1×1 matrices."""
        if symmetric.shape[-1] == 1:
            return symmetric, symmetric
        if symmetric.shape[-1] == 2:
            a, b, d = symmetric[..., :1, :1], symmetric[..., :1, 1:], symmetric[..., 1:, 1:]
            spread = self.function("sqrt", (a - d) * (a - d) + 4 * b * b)
            return (a + d - spread) / 2, (a + d + spread) / 2
        finite = np.isfinite(sizes(symmetric))
        spectrum = np.where(finite, self._spectrum(np.where(finite, symmetric, 0))[..., None], np.nan)
        return spectrum[..., :1, :], spectrum[..., -1:, :]

    def _spectrum(self, symmetric: Array) -> Array:
        return np.linalg.eigvalsh(symmetric)

    def _greatest_eigenvalue(self, symmetric: Array) -> Array:
        if symmetric.shape[-1] != 3 or symmetric.dtype.hasobject:
            return self.eigenvalues(symmetric)[1]
        greatest, cosine = _cubic_eigenvalue(symmetric)
        if (unsure := ~(cosine > SEPARATED - 1)[..., 0, 0]).any():
            greatest[unsure] = self.eigenvalues(symmetric[unsure])[1]
        return greatest

    def norm(self, matrices: Array) -> Array:
        if matrices.shape[-2:] == (1, 1):
            return np.abs(matrices)
        if 1 in matrices.shape[-2:]:
            return self.function("sqrt", np.add.reduce(matrices * matrices, axis=(-2, -1), keepdims=True))
        wide = matrices if matrices.shape[-2] <= matrices.shape[-1] else transposed(matrices)
        return self.function("sqrt", self._greatest_eigenvalue(product(wide, transposed(wide))))

    def conditioning(self, matrices: Array) -> Array:
        """The least eigenvalue of A·A*, or 0 where it cannot be told from 0."""
        if matrices.shape[-2] > matrices.shape[-1]:
            return np.zeros((*matrices.shape[:-2], 1, 1))
        least, greatest = self.eigenvalues(product(matrices, transposed(matrices)))
        return np.where(least > CONSTANT_SLACK * self.epsilon * greatest, least, 0)

    def settle(self, value: Array, low: Array, high: Array) -> Array:
        """A value chosen within these limits, as it will be in the exact instance."""
        return value


class Digits(Floats):
    """The same at a given number of decimal digits, in a context of its own."""

    room = 200_000

    def __init__(self, digits: int) -> None:
        self.digits = digits
        self.context = mpmath.mp.clone()
        self.context.dps = digits
        self.epsilon = max(10.0**-digits, 1e-300)
        self._from_genes = np.frompyfunc(lru_cache(KNOWN_NUMBERS)(lambda gene: self.ratio(decimal(gene))), 1, 1)

    def _each(self, function: Callable[..., Any], *arrays: Array) -> Array:
        return np.frompyfunc(function, len(arrays), 1)(*arrays)

    def ratio(self, value: Fraction) -> Any:
        return self.context.mpf(value.numerator) / value.denominator

    def array(self, genes: Array) -> Array:
        return self._from_genes(genes)

    def number(self, value: fmpq) -> Array:
        return np.array(self.context.mpf(int(value.p)) / int(value.q), dtype=object, ndmin=3)

    def pi(self) -> Array:
        return np.full((1, 1, 1), +self.context.pi, dtype=object)

    def divide(self, a: Array, b: Array) -> Array:
        return self._each(lambda x, y: self.context.nan if y == 0 else self.context.mpf(x) / y, a, b)

    def function(self, name: str, x: Array) -> Array:
        def one(t: Any) -> Any:
            defined = t >= 0 if name == "sqrt" else t > 0 if name == "log" else abs(t) < MAX_ARGUMENT
            return getattr(self.context, name)(t) if defined else self.context.nan

        return self.divide(1, x) if name == "reciprocal" else self._each(one, x)

    def _spectrum(self, symmetric: Array) -> Array:
        if symmetric.size * symmetric.shape[-1] > self.room // 8:
            raise TooLarge
        stack = symmetric.reshape(-1, *symmetric.shape[-2:])
        spectra = [sorted(self.context.eigsy(self.context.matrix(a.tolist()), eigvals_only=True)) for a in stack]
        return np.array(spectra, dtype=object).reshape(symmetric.shape[:-1])


FLOATS = Floats()
