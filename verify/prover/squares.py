"""Squared norms of vectors, as rows."""

from collections.abc import Collection, Iterable, Iterator, Sequence
from itertools import combinations, combinations_with_replacement

from flint import fmpq

from verify.kernel.polynomial import ONE, UNIT, ZERO, Polynomial, Quotient
from verify.prover.context import Context
from verify.prover.linear import coefficients
from verify.prover.rows import Row
from verify.terms import Op

MAX_BASIS = 10
MAX_PAIRED = 7
MAX_COMPLETED_ROWS = 30


def direction(context: Context, vector: Quotient) -> Polynomial | None:
    """The vector without its scalar factors."""
    return next((p for p, _ in vector.factors()[1] if not context.atoms.vectors.isdisjoint(p.atoms())), None)


def directions(context: Context, vectors: Iterable[Quotient]) -> list[Polynomial]:
    return [p for p in dict.fromkeys(direction(context, vector) for vector in vectors) if p is not None]


def gram(context: Context, u: Polynomial, v: Polynomial) -> Quotient:
    key = context.algebra, u, v
    if (found := context.search.grams.get(key)) is None:
        space = context.search.tables.reifier.space_of(Quotient(u))
        same = space == context.search.tables.reifier.space_of(Quotient(v))
        found = context.search.grams[key] = context.algebra.inner(Quotient(u), Quotient(v), space) if same else ZERO
    return found


def _row(root: Polynomial, value: Quotient) -> list[Row]:
    return [Row(value.numerator, Op.GE, squares=(Quotient(root),))] if value.denominator == UNIT else []


def vector_squares(
    context: Context, written: Sequence[Quotient], rows: Sequence[Row], parameters: Collection[int], *, pairs: bool
) -> list[Row]:
    """Of the written vectors and of those that complete a square in the first row; with `pairs`, many more."""
    vectors = directions(context, written)
    basis = list(dict.fromkeys(atom for v in vectors for atom in context.atoms.components(Quotient(v))))
    atoms = [Quotient.atom(atom).numerator for atom in basis]
    places = {
        gram(context, atoms[i], atoms[j]).as_atom(): (i, j)
        for i, j in combinations_with_replacement(range(min(len(basis), MAX_BASIS)), 2)
    }
    roots = dict.fromkeys(vectors + atoms)
    for row in rows[: MAX_COMPLETED_ROWS if pairs else 1]:
        key = row.polynomial, tuple(basis), tuple(places.items())
        if key not in context.search.tables.completions:
            context.search.tables.completions[key] = directions(context, _completing(row.polynomial, basis, places))
        roots.update(dict.fromkeys(context.search.tables.completions[key]))
    found = [row for root in roots for row in _row(root, gram(context, root, root))]
    if pairs:
        found += _pairs(context, list(dict.fromkeys(vectors + atoms))[:MAX_PAIRED], parameters)
    return found


def _completing(
    form: Polynomial, basis: Sequence[int], places: dict[int | None, tuple[int, int]]
) -> Iterator[Quotient]:
    """The rows of the form's matrix, and the vectors of its LDLᵀ factorisation."""
    matrix: dict[int, dict[int, Quotient]] = {}
    for monomial, coefficient in coefficients(form, form.atoms() - set(places)).items():
        if len(monomial) == 1:
            i, j = places[monomial[0]]
            entry = Quotient(coefficient if i == j else coefficient.scaled(fmpq(1, 2)))
            matrix.setdefault(i, {})[j] = matrix.setdefault(j, {})[i] = entry

    def vector(row: dict[int, Quotient]) -> Quotient:
        return sum((entry * Quotient.atom(basis[j]) for j, entry in row.items()), ZERO)

    yield from [vector(row) for i, row in matrix.items() if i in row]
    while pivots := [i for i, row in matrix.items() if not row.get(i, ZERO).is_zero()]:
        pivot = min(pivots, key=lambda i: len(matrix[i][i].numerator.terms))
        top = matrix.pop(pivot)
        yield vector(top)
        for row in matrix.values():
            if pivot in row:
                entry = row.pop(pivot)
                for j in top.keys() - {pivot}:
                    row[j] = row.get(j, ZERO) - entry * top[j] / top[pivot]


def _pairs(context: Context, vectors: Sequence[Polynomial], parameters: Collection[int]) -> Iterator[Row]:
    two = Quotient.number(2)
    scales = [ONE, *(s for atom in sorted(parameters)[:4] for s in (Quotient.atom(atom), ONE / Quotient.atom(atom)))]
    ratios = [scale * multiple for scale in scales for multiple in (ONE, two, ONE / two)]
    for u, v in combinations(vectors, 2):
        uu, uv, vv = gram(context, u, u), gram(context, u, v), gram(context, v, v)
        for ratio in ratios if not uv.is_zero() else ():
            a, b = ratio.denominator, ratio.numerator
            ends, cross = Quotient(a * a) * uu + Quotient(b * b) * vv, two * Quotient(a * b) * uv
            yield from _row(a * u + b * v, ends + cross) + _row(a * u - b * v, ends - cross)
