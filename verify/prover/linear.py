"""Exact linear algebra over quotients of polynomials."""

from collections.abc import Collection, Hashable, Mapping, Sequence
from functools import reduce
from itertools import filterfalse
from typing import Any

from flint import fmpq, fmpq_mat

from verify.kernel.atoms import Atoms
from verify.kernel.polynomial import ONE, UNIT, ZERO, Monomial, Polynomial, Quotient

Vector = Mapping[Any, Quotient]


def coefficients(polynomial: Polynomial, parameters: Collection[int]) -> dict[Monomial, Polynomial]:
    """The polynomial's coefficients as polynomials in the parameters."""
    found: dict[Monomial, list[tuple[Monomial, fmpq]]] = {}
    is_parameter = parameters.__contains__
    for monomial, c in polynomial.terms.items():
        outer, inner = tuple(filterfalse(is_parameter, monomial)), tuple(filter(is_parameter, monomial))
        found.setdefault(outer, []).append((inner, c))
    return {outer: Polynomial(terms) for outer, terms in found.items()}


def linear_in(value: Quotient, atom: int) -> tuple[Quotient, Quotient] | None:
    """(slope, rest) with value = slope · atom + rest."""
    by_power = coefficients(value.numerator, value.atoms() - {atom})
    if atom in value.denominator.atoms() or not set(by_power) <= {(), (atom,)}:
        return None
    slope, rest = (Quotient.of(by_power.get(power, Polynomial()), value.denominator) for power in ((atom,), ()))
    return slope, rest


def entries(atoms: Atoms, value: Quotient) -> dict[Hashable, Quotient]:
    """A vector's coefficients. A scalar has one."""
    if atoms.vectors.isdisjoint(value.numerator.atoms()):
        return {} if value.is_zero() else {None: value}
    return {atom: Quotient.of(c, value.denominator) for atom, c in atoms.components(value).items()}


def solve(columns: Sequence[Vector], target: Vector) -> list[Quotient] | None:
    """Some weights with Σ weight · column = target."""
    constant = len(columns)
    equations: dict[Hashable, dict[int, Quotient]] = {}
    for unknown, column in enumerate([*columns, target]):
        for key, entry in column.items():
            equations.setdefault(key, {})[unknown] = -entry if unknown == constant else entry
    pending, solved = list(equations.values()), []
    while pending:
        equation = pending.pop(min(range(len(pending)), key=lambda i: len(pending[i])))
        if not (unknowns := [unknown for unknown in equation if unknown != constant]):
            return None
        pivot = min(unknowns, key=lambda u: (len(equation[u].numerator.terms), equation[u].numerator.degree()))
        expression = {other: -entry / equation[pivot] for other, entry in equation.items() if other != pivot}
        solved.append((pivot, expression))
        pending = [rest for other in pending if (rest := _eliminated(other, pivot, expression))]
    weights = [*[ZERO] * constant, ONE]
    for pivot, expression in reversed(solved):
        weights[pivot] = sum((entry * weights[other] for other, entry in expression.items()), ZERO)
    return weights[:constant]


def _eliminated(equation: dict[int, Quotient], pivot: int, expression: dict[int, Quotient]) -> dict[int, Quotient]:
    if (scale := equation.pop(pivot, None)) is not None:
        for other, entry in expression.items():
            equation[other] = equation.get(other, ZERO) + scale * entry
    return {unknown: entry for unknown, entry in equation.items() if not entry.is_zero()}


def cleared(values: Sequence[Quotient]) -> list[Polynomial]:
    """The values times their least common denominator."""
    common = reduce(lambda lcm, value: lcm * Quotient.of(lcm, value.denominator).denominator, values, UNIT)
    return [(value * Quotient(common)).numerator for value in values]


def null_space(matrix: fmpq_mat) -> dict[int, list[fmpq]]:
    """For each column that depends on those before it, the vanishing sum in which it has weight 1."""
    reduced, rank = matrix.rref()
    pivots = {next(j for j, entry in enumerate(row) if entry): row for row in reduced.tolist()[:rank]}
    columns = range(matrix.ncols())
    return {
        free: [-pivots[j][free] if j in pivots else fmpq(int(j == free)) for j in columns]
        for free in columns
        if free not in pivots
    }
