"""Two ways to compute on arrays: floats to screen, and mpmath numbers to look closely."""

from collections.abc import Callable
from fractions import Fraction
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


class Untestable(Exception):
    """The goal holds a construct that cannot be evaluated."""


def decimal(gene: float) -> Fraction:
    """The number that a float stands for: a small fraction, or its shortest decimal."""
    small = Fraction(gene).limit_denominator(99)
    return small if float(small) == gene else Fraction(repr(float(gene)))


def sizes(matrices: Array) -> Array:
    """The sum of each matrix's absolute entries, as floats."""
    magnitudes = np.abs(matrices.astype(float, copy=False))
    if magnitudes.shape[-2:] == (1, 1):
        return magnitudes
    return np.einsum("...ij->...", magnitudes)[..., None, None]  # much quicker than `sum` over short axes


def transposed(matrices: Array) -> Array:
    return np.swapaxes(matrices, -1, -2)


class Floats:
    epsilon = 2.0**-53

    def array(self, genes: Array) -> Array:
        return genes

    def number(self, value: fmpq) -> Array:
        return np.full((1, 1, 1), float(mpmath.mpf(int(value.p)) / int(value.q)))

    def pi(self) -> Array:
        return np.full((1, 1, 1), np.pi)

    def divide(self, a: Array, b: Array) -> Array:
        return a / np.where(b == 0, np.nan, b)

    def function(self, name: str, x: Array) -> Array:
        if name == "reciprocal":
            return self.divide(1, x)
        return getattr(np, name)(np.where(x > 0, x, np.nan) if name == "log" else x)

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

    def norm(self, matrices: Array) -> Array:
        if matrices.shape[-2:] == (1, 1):
            return np.abs(matrices)
        if 1 in matrices.shape[-2:]:
            return self.function("sqrt", (matrices * matrices).sum(axis=(-2, -1), keepdims=True))
        return self.function("sqrt", self.eigenvalues(matrices @ transposed(matrices))[1])

    def settle(self, value: Array, low: Array, high: Array) -> Array:
        """A value chosen within these limits, as it will be in the exact instance."""
        return value


class Digits(Floats):
    """The same at a given number of decimal digits, in a context of its own."""

    def __init__(self, digits: int) -> None:
        self.digits = digits
        self.context = mpmath.mp.clone()
        self.context.dps = digits
        self.epsilon = max(10.0**-digits, 1e-300)

    def _each(self, function: Callable[..., Any], *arrays: Array) -> Array:
        return np.frompyfunc(function, len(arrays), 1)(*arrays)

    def ratio(self, value: Fraction) -> Any:
        return self.context.mpf(value.numerator) / value.denominator

    def array(self, genes: Array) -> Array:
        return self._each(lambda gene: self.ratio(decimal(gene)), genes)

    def number(self, value: fmpq) -> Array:
        return np.full((1, 1, 1), self.ratio(Fraction(int(value.p), int(value.q))), dtype=object)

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
        stack = symmetric.reshape(-1, *symmetric.shape[-2:])
        spectra = [sorted(self.context.eigsy(self.context.matrix(a.tolist()), eigvals_only=True)) for a in stack]
        return np.array(spectra, dtype=object).reshape(symmetric.shape[:-1])


FLOATS = Floats()
