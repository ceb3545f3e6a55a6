"""The numerical search for a vanishing sum that includes any squares. Its answer is only a hint at which to offer.

The program makes the least weight or eigenvalue as large as it can. Where a bound is tight that is zero, and
rounding would spoil the sum. So the columns and directions that must vanish are guessed in small fractions
and dropped, until what is left has room to spare.
"""

import math
from collections.abc import Iterator, Sequence
from fractions import Fraction
from typing import NamedTuple

import clarabel  # type: ignore[import-untyped]
import numpy as np
from numpy.typing import NDArray
from scipy import linalg, sparse  # type: ignore[import-untyped]

from verify.prover.context import Search
from verify.prover.sampling import Numeric

Array = NDArray[np.float64]
Exact = NDArray[np.object_]  # of fractions

MAX_REDUCTIONS = 4
ROOM = 1e-7  # a least eigenvalue within this of zero is taken to be zero
TOLERANCES = (1e-4, 1e-6, 1e-2)  # in guessing the directions that are left
GRIDS = (2, 12, 120, 5040)  # to which squares are rounded. Coarse ones make a certificate that is easier to read.


class Hint(NamedTuple):
    columns: list[int]
    roots: list[list[Exact]]  # for each block, the coefficients of the sums to square


class _Solution(NamedTuple):
    room: float
    kept: list[int]  # the columns whose weight need not vanish
    matrices: list[tuple[Array, Array]]  # of each block, with its dual


def hints(
    columns: Sequence[Numeric], strict: Sequence[bool], blocks: Sequence[Sequence[Sequence[Numeric]]], search: Search
) -> Iterator[Hint]:
    """A block is a symmetric table: the products of some things, any sum of which may be squared."""
    entries = [*columns, *(entry for block in blocks for row in block for entry in row)]
    places = {monomial: i for i, monomial in enumerate(dict.fromkeys(m for entry in entries for m in entry))}
    table = np.zeros((len(places), len(entries)))
    for j, entry in enumerate(entries):
        table[[places[monomial] for monomial in entry], j] = list(entry.values())
    plain, *flat = np.split(table, np.cumsum([len(columns), *(len(block) ** 2 for block in blocks)])[:-1], axis=1)
    plain = plain / abs(plain).max(axis=0)
    products = [part.reshape(-1, len(block), len(block)) for part, block in zip(flat, blocks, strict=True)]

    def reduced(used: list[int], bases: list[Exact], reductions: int) -> Iterator[Hint]:
        floats = [basis.astype(float) for basis in bases]
        found = _solve(plain[:, used], [b @ p @ b.T for b, p in zip(floats, products, strict=True)], search.tick())
        if found is None or found.room < -ROOM:
            return
        if found.room > ROOM:
            for grid in GRIDS:
                pairs = zip(found.matrices, bases, strict=True)
                yield Hint(used, [[root @ basis for root in _roots(matrix, grid)] for (matrix, _), basis in pairs])
        elif reductions and any(strict[used[j]] for j in found.kept):
            tried = [(used, [basis.tolist() for basis in bases])]
            for tolerance in TOLERANCES:
                smaller = [_range(*pair, tolerance) @ basis for pair, basis in zip(found.matrices, bases, strict=True)]
                if (guess := ([used[j] for j in found.kept], [basis.tolist() for basis in smaller])) not in tried:
                    tried.append(guess)
                    yield from reduced(guess[0], smaller, reductions - 1)

    return reduced(list(range(len(columns))), [np.eye(len(block), dtype=object) for block in blocks], MAX_REDUCTIONS)


def _solve(plain: Array, blocks: Sequence[Array], seconds: float) -> _Solution | None:
    """The unknowns are the weights, each block's triangle as Clarabel orders and scales it, and the room."""
    count, sizes = plain.shape[1], [block.shape[1] for block in blocks]
    triangles = [np.tril_indices(size) for size in sizes]
    scales = [np.where(i == j, 1.0, math.sqrt(2)) for i, j in triangles]
    packed = [block[:, i, j] * scale for block, (i, j), scale in zip(blocks, triangles, scales, strict=True)]
    unit = np.concatenate([np.ones(count), *(i == j for i, j in triangles)])
    equations = _independent(np.hstack([plain, *packed]))
    constraints = sparse.bmat(
        [[unit[None], None], [sparse.csc_matrix(equations), None], [-sparse.identity(len(unit)), unit[:, None]]], "csc"
    )
    right, cost = np.zeros(constraints.shape[0]), np.zeros(len(unit) + 1)
    right[0], cost[-1] = 1.0, -1.0
    cones = [clarabel.ZeroConeT(1 + len(equations)), clarabel.NonnegativeConeT(count)]
    cones += [clarabel.PSDTriangleConeT(size) for size in sizes if size]

    settings = clarabel.DefaultSettings()
    settings.verbose, settings.time_limit, settings.max_threads, settings.max_iter = False, seconds, 1, 50
    settings.tol_gap_abs = settings.tol_gap_rel = settings.tol_feas = 1e-11
    no_squares = sparse.csc_matrix((len(cost), len(cost)))
    try:
        solution = clarabel.DefaultSolver(no_squares, cost, constraints, right, cones, settings).solve()
    except BaseException as error:
        if type(error).__name__ == "PanicException":  # how it reports a failed factorisation; it cannot be imported
            return None
        raise
    if solution.status not in (clarabel.SolverStatus.Solved, clarabel.SolverStatus.AlmostSolved):
        return None

    ends = np.cumsum([count, *map(len, scales)])[:-1]
    (weights, *primal), (prices, *dual) = (np.split(v, ends) for v in (solution.x[:-1], solution.z[-len(unit) :]))
    matrices = [
        (_unpacked(own / scale, size), _unpacked(other / scale, size))
        for own, other, scale, size in zip(primal, dual, scales, sizes, strict=True)
    ]
    return _Solution(solution.x[-1], np.flatnonzero(weights > prices).tolist(), matrices)


def _independent(equations: Array) -> Array:
    """Redundant equations cost the solver its accuracy."""
    triangle, order = linalg.qr(equations.T, mode="r", pivoting=True)
    chosen: Array = equations[order[: np.count_nonzero(abs(triangle.diagonal()) > 1e-10)]]
    return chosen


def _unpacked(triangle: Array, size: int) -> Array:
    matrix = np.zeros((size, size))
    matrix[np.tril_indices(size)] = matrix.T[np.tril_indices(size)] = triangle
    return matrix


def _range(matrix: Array, dual: Array, tolerance: float) -> Exact:
    """Rows of small fractions that span the directions in which the matrix outweighs its dual."""
    values, vectors = np.linalg.eigh(matrix - dual)
    span = vectors[:, values > 0].T
    if len(span):
        span = np.linalg.solve(span[:, np.sort(linalg.qr(span, mode="r", pivoting=True)[1][: len(span)])], span)
    return np.array([_fraction(value, tolerance) for value in span.flat], dtype=object).reshape(span.shape)


def _fraction(value: float, tolerance: float) -> Fraction:
    guesses = (Fraction(value).limit_denominator(2**bits) for bits in range(64))
    return next(guess for guess in guesses if abs(guess - value) <= tolerance)


def _roots(matrix: Array, grid: int) -> Iterator[Exact]:
    """The rounded rows of its Cholesky factor, with their sums and differences, which can make up for the rounding."""
    rows: list[Exact] = []
    for _ in matrix:
        pivot = matrix.diagonal().argmax()
        if (size := matrix[pivot, pivot]) <= 0:
            return
        row, scale = matrix[pivot] / size, Fraction(2) ** round(math.log2(size) / 2)
        matrix = matrix - size * np.outer(row, row)
        rounded = np.array([scale * Fraction(round(value * grid), grid) for value in row], dtype=object)
        yield from (rounded, *(other + sign * rounded for other in rows for sign in (1, -1)))
        rows.append(rounded)
