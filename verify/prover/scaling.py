"""Constants that a change of units makes 1, as L in a rate of gradient descent, and putting them back."""

from collections.abc import Mapping, Sequence
from operator import sub

from flint import fmpq, fmpq_mat

from verify.kernel.atoms import Kind
from verify.kernel.polynomial import Monomial, Polynomial
from verify.prover.context import Context
from verify.prover.linear import null_space


class Scaling:
    """For each of `constants`, every atom has a degree in it, and the terms of each polynomial have equal degrees."""

    def __init__(self, context: Context, polynomials: Sequence[Polynomial], positive: Sequence[int]) -> None:
        self._context = context
        pairs = {(first, other) for first, *rest in (p.terms for p in polynomials) for other in rest}
        factors = {monomial: self._factors(monomial) for pair in pairs for monomial in pair}
        atoms = [*sorted(set[int]().union(*factors.values()).difference(positive)), *positive]
        counts = {monomial: list(map(own.count, atoms)) for monomial, own in factors.items()}
        steps = {tuple(map(sub, counts[first], counts[other])) for first, other in pairs}
        free = null_space(fmpq_mat(len(steps), len(atoms), [entry for step in steps for entry in step]))
        self._degrees: dict[int, Mapping[int, fmpq]] = {
            atoms[j]: dict(zip(atoms, degrees, strict=True)) for j, degrees in free.items() if atoms[j] in positive
        }
        self.constants = frozenset(self._degrees)

    def _factors(self, monomial: Monomial) -> list[int]:
        """An inner product scales as its two vectors do."""
        found = []
        for atom in monomial:
            kind, _, parts = self._context.atoms[atom]
            if kind is Kind.INNER:
                found += [*self._factors((parts[0], parts[2])), *(operator for operator, _ in parts[1])]
            elif kind is Kind.IMAGE and parts[1] is not None:
                found += [parts[0][0], *self._factors(parts[1:])]
            else:
                found.append(atom)
        return found

    def without(self, polynomial: Polynomial) -> Polynomial:
        """Where the constants are 1."""
        if self.constants.isdisjoint(polynomial.atoms()):
            return polynomial
        return Polynomial((tuple(a for a in m if a not in self.constants), c) for m, c in polynomial.terms.items())

    def balancing(self, monomials: Sequence[Monomial]) -> list[Polynomial] | None:
        """The powers of the constants that bring these to equal degrees, if whole powers do."""
        powers: list[Monomial] = [()] * len(monomials)
        for constant, degree_of in sorted(self._degrees.items()):
            degrees = [sum((degree_of.get(atom, fmpq(0)) for atom in self._factors(m)), fmpq(0)) for m in monomials]
            lacking = [max(degrees) - degree for degree in degrees]
            if any(lack.q != 1 for lack in lacking):
                return None
            powers = [power + (constant,) * int(lack.p) for power, lack in zip(powers, lacking, strict=True)]
        return list(map(Polynomial.of, powers))
