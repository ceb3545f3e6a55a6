"""Bounds that hold for every matrix in an interval matrix. Trusted.

The spectral radius of A is at most ‖Aᵏ‖^(1/k), in any operator norm. For a symmetric n × n matrix and the
row-sum norm this is too large by at most n^(1/2k), so repeated squaring needs no approximate eigenvectors.
"""

from collections.abc import Mapping, Sequence

from flint import arb, arb_mat, fmpq_mat

from verify.model.intervals import INFINITY, ZERO, Interval, point, rational

SQUARINGS = 16  # k = 65536: within 0.004% for 128 rows

Rows = Sequence[Mapping[int, Interval]]  # an entry that is left out is zero


def norm_bound(rows: Rows, columns: int) -> arb:
    """An upper bound on the operator norm."""
    if not _is_bounded(rows):
        return INFINITY
    middle, spread = _split(rows, columns)
    return point(_norm(middle) + _norm(spread)).high


def least_singular_value(rows: Rows, columns: int) -> arb:
    """A lower bound on ‖Aᵀv‖ for unit v. It is not positive if nothing is known."""
    if not _is_bounded(rows):
        return arb(0)
    middle, spread = _split(rows, columns)
    return point(_nearest_to_zero(middle * middle.transpose()).sqrt() - _norm(spread)).low


def least_eigenvalue(rows: Rows) -> arb:
    """A lower bound for the symmetric matrices among them."""
    gershgorin = min(
        (row.get(i, ZERO) - sum((abs(entry) for j, entry in row.items() if j != i), ZERO)).low
        for i, row in enumerate(rows)
    )
    if _is_bounded(rows):
        middle, spread = _split(rows, len(rows))
        if _is_positive_definite(middle):
            return max(gershgorin, point(_nearest_to_zero(middle) - _norm(spread)).low)
    return gershgorin


def has_dependent_rows(rows: Rows, columns: int) -> bool:
    """True only if it is certain: the rows that are known exactly are dependent."""
    exact = []
    for row in rows:
        entries = [rational(row.get(column, ZERO).ball) for column in range(columns)]
        known = [entry for entry in entries if entry is not None]
        if len(known) == columns:
            exact.append(known)
    return bool(exact) and fmpq_mat(exact).rank() < len(exact)


def as_balls(rows: Rows, columns: int) -> arb_mat:
    return arb_mat([[row.get(column, ZERO).ball for column in range(columns)] for row in rows])


def _is_bounded(rows: Rows) -> bool:
    return all(entry.is_bounded for row in rows for entry in row.values())


def _split(rows: Rows, columns: int) -> tuple[arb_mat, arb_mat]:
    """M and R such that each matrix is M + E with |E| ≤ R entry by entry, and so ‖E‖ ≤ ‖R‖."""
    middle, spread = arb_mat(len(rows), columns), arb_mat(len(rows), columns)
    for i, row in enumerate(rows):
        for j, entry in row.items():
            centre = ((entry.low + entry.high) / 2).mid()
            middle[i, j], spread[i, j] = centre, abs(entry - Interval(centre, centre)).high
    return middle, spread


def _norm(matrix: arb_mat) -> arb:
    tall = matrix if matrix.nrows() > matrix.ncols() else matrix.transpose()
    return point(_spectral_radius(tall.transpose() * tall).sqrt()).high


def _nearest_to_zero(symmetric: arb_mat) -> arb:
    """A lower bound on the size of each eigenvalue."""
    inverse = symmetric.inv(nonstop=True)
    if not all(entry.is_finite() for entry in inverse.entries()):
        return arb(0)
    return point(1 / _spectral_radius(inverse)).low


def _spectral_radius(matrix: arb_mat) -> arb:
    first = _row_sum_norm(matrix)
    if first.is_zero() or matrix.nrows() <= 1:
        return first
    for _ in range(SQUARINGS):
        matrix = matrix * matrix
    return min(first, point(_row_sum_norm(matrix).root(2**SQUARINGS)).high)


def _row_sum_norm(matrix: arb_mat) -> arb:
    sums = (sum((entry.abs_upper() for entry in row), arb(0)) for row in matrix.tolist())
    return max((point(total).high for total in sums), default=arb(0))


def _is_positive_definite(symmetric: arb_mat) -> bool:
    """By elimination: every pivot is positive."""
    rows = symmetric.tolist()
    while rows:
        (pivot, *top), *rest = rows
        if not pivot > 0:
            return False
        rows = [[entry - row[0] * above / pivot for entry, above in zip(row[1:], top, strict=True)] for row in rest]
    return True
