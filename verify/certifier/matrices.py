"""Small dense linear algebra over `Number`."""

from collections.abc import Iterable, Sequence

from flint import fmpq, fmpq_mat

from verify.certifier.numbers import NotCertified, Number, between, ends, reciprocal, root, root_of_squares, sign

MAX_SIDE = 128  # work that grows with the cube of a matrix's side stops at that of this one

Vector = tuple[Number, ...]
Matrix = tuple[Vector, ...]  # rows


def total(values: Iterable[Number]) -> Number:
    return sum(values, fmpq(0))


def dot(u: Sequence[Number], v: Sequence[Number]) -> Number:
    return total(a * b for a, b in zip(u, v, strict=True))


def transpose(a: Matrix) -> Matrix:
    return tuple(zip(*a, strict=True))


def limit_work(products: int) -> None:
    if products > MAX_SIDE**3:
        raise NotCertified("a dimension is too large")


def product(a: Matrix, b: Matrix) -> Matrix:
    columns = transpose(b)
    limit_work(len(a) * len(b) * len(columns))
    return tuple(tuple(dot(row, column) for column in columns) for row in a)


def scaled(c: Number, a: Matrix) -> Matrix:
    return tuple(tuple(c * entry for entry in row) for row in a)


def added(a: Matrix, b: Matrix) -> Matrix:
    return tuple(tuple(x + y for x, y in zip(u, v, strict=True)) for u, v in zip(a, b, strict=True))


def diagonal(entries: Sequence[Number]) -> Matrix:
    return tuple(tuple(x if i == j else fmpq(0) for j in range(len(entries))) for i, x in enumerate(entries))


def entries(a: Matrix) -> Vector:
    return tuple(entry for row in a for entry in row)


def is_semidefinite(a: Matrix, *, strictly: bool = False) -> bool:
    """Of a symmetric matrix, by Schur complements."""
    limit_work(len(a) ** 3)
    while a:
        (pivot, *edge), rest = a[0], tuple(row[1:] for row in a[1:])
        if sign(pivot) < 0 or (sign(pivot) == 0 and (strictly or any(map(sign, edge)))):
            return False
        outer = tuple(tuple(x * y for y in edge) for x in edge)
        a = added(rest, scaled(-reciprocal(pivot), outer)) if sign(pivot) else rest
    return True


def at_least(a: Matrix, c: Number) -> bool:
    """Whether every eigenvalue of a symmetric matrix is at least c."""
    return is_semidefinite(added(a, diagonal([-c] * len(a))))


def operator_norm(a: Matrix) -> Number:
    limit_work(len(a) ** 3)
    if not all(isinstance(entry, fmpq) for entry in entries(a)):
        # A nearby rational matrix differs in norm by at most the Frobenius distance.
        near = tuple(tuple(ends(entry)[0] for entry in row) for row in a)
        distance = total(high - low for low, high in map(ends, entries(a)))
        return operator_norm(near) + between(-distance, distance)
    gram = product(a, transpose(a))
    polynomial = fmpq_mat([list(row) for row in gram]).charpoly()
    for eigenvalue, _ in polynomial.roots():
        if at_least(scaled(-1, gram), -eigenvalue):
            return root(eigenvalue)
    roots: list[Number] = polynomial.complex_roots()  # enclosures, with multiplicities
    lows, highs = zip(*(ends(z.real) for z, _ in roots), strict=True)
    return root_of_squares(between(max(lows), max(highs)))
