"""Exact polynomials and their quotients over ℚ, in numbered atoms."""

from __future__ import annotations

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from functools import lru_cache

from flint import fmpq, fmpq_mpoly, fmpq_mpoly_ctx

Monomial = tuple[int, ...]  # sorted, with an atom repeated for each power

MAX_DEGREE = 200
MAX_PRODUCT_TERMS = 400_000
MAX_COEFFICIENT_BITS = 100_000


class TooLarge(ArithmeticError):
    """An expansion passed one of the limits above."""


class Polynomial:
    """Never changed once made, so what is worked out about it is kept."""

    __slots__ = ("_atoms", "_degree", "_hash", "terms")

    def __init__(self, terms: Iterable[tuple[Monomial, fmpq]] = ()) -> None:
        total: dict[Monomial, fmpq] = {}
        for monomial, coefficient in terms:
            total[monomial] = total[monomial] + coefficient if monomial in total else coefficient
        self.terms: Mapping[Monomial, fmpq] = total if all(total.values()) else {m: c for m, c in total.items() if c}
        self._hash: int | None = None
        self._degree: int | None = None
        self._atoms: frozenset[int] | None = None

    @staticmethod
    def of(monomial: Monomial = (), coefficient: fmpq | int = 1) -> Polynomial:
        return Polynomial([(monomial, fmpq(coefficient))])

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Polynomial) and self.terms == other.terms

    def __hash__(self) -> int:
        if self._hash is None:
            self._hash = hash(frozenset([(monomial, c.p, c.q) for monomial, c in self.terms.items()]))
        return self._hash

    def __repr__(self) -> str:
        return f"Polynomial({list(self.terms.items())})"

    def __add__(self, other: Polynomial) -> Polynomial:
        return Polynomial([*self.terms.items(), *other.terms.items()])

    def __neg__(self) -> Polynomial:
        return Polynomial([(monomial, -c) for monomial, c in self.terms.items()])

    def __sub__(self, other: Polynomial) -> Polynomial:
        return Polynomial([*self.terms.items(), *[(monomial, -c) for monomial, c in other.terms.items()]])

    def __mul__(self, other: Polynomial) -> Polynomial:
        if self is UNIT or other is UNIT:
            return other if self is UNIT else self
        if len(self.terms) * len(other.terms) > MAX_PRODUCT_TERMS or self.degree() + other.degree() > MAX_DEGREE:
            raise TooLarge(f"the expanded formula is too large: over {MAX_PRODUCT_TERMS} terms or degree {MAX_DEGREE}")
        return Polynomial(
            (tuple(sorted(left + right)), a * b) for left, a in self.terms.items() for right, b in other.terms.items()
        )

    def __pow__(self, exponent: int) -> Polynomial:
        bits = max((c.height_bits() for c in self.terms.values()), default=0)
        if exponent * bits > MAX_COEFFICIENT_BITS or exponent * self.degree() > MAX_DEGREE:
            raise TooLarge(f"an exponent is too large: over degree {MAX_DEGREE} or {MAX_COEFFICIENT_BITS} bits")
        if exponent < 2 or self is UNIT:
            return self if exponent else UNIT
        return self ** (exponent % 2) * (self * self) ** (exponent // 2)

    def scaled(self, factor: fmpq) -> Polynomial:
        return self if factor == 1 else Polynomial([(monomial, c * factor) for monomial, c in self.terms.items()])

    def degree(self) -> int:
        if self._degree is None:
            self._degree = max(map(len, self.terms)) if self.terms else 0
        return self._degree

    def atoms(self) -> frozenset[int]:
        if self._atoms is None:
            self._atoms = frozenset().union(*self.terms)
        return self._atoms

    def constant(self) -> fmpq | None:
        """Its value, if it has no atoms."""
        return None if self.degree() else self.terms.get((), fmpq(0))

    def leading(self) -> fmpq:
        return self.terms[max(self.terms)]

    def monic(self) -> Polynomial:
        return self.scaled(1 / self.leading())

    def to_flint(self, atoms: Sequence[int]) -> fmpq_mpoly:
        ring = fmpq_mpoly_ctx.get(("a", max(len(atoms), 1)))
        return ring.from_dict({tuple(map(m.count, atoms or [-1])): c for m, c in self.terms.items()})

    @staticmethod
    def from_flint(polynomial: fmpq_mpoly, atoms: Sequence[int]) -> Polynomial:
        """`atoms` must be in increasing order."""
        return Polynomial(
            (tuple([atom for atom, power in zip(atoms, powers, strict=False) if power for _ in range(power)]), c)
            for powers, c in polynomial.to_dict().items()
        )


UNIT = Polynomial.of()


@lru_cache(maxsize=1 << 14)
def factorise(polynomial: Polynomial) -> tuple[fmpq, tuple[tuple[Polynomial, int], ...]]:
    """A constant, and monic irreducible factors with their powers."""
    if (value := polynomial.constant()) is not None:
        return value, ()
    if polynomial.degree() == 1:
        return polynomial.leading(), ((polynomial.monic(), 1),)
    atoms = sorted(polynomial.atoms())
    constant, found = polynomial.to_flint(atoms).factor()
    factors = [(Polynomial.from_flint(factor, atoms), int(power)) for factor, power in found]
    for factor, power in factors:
        constant *= factor.leading() ** power
    return constant, tuple((factor.monic(), power) for factor, power in factors)


@lru_cache(maxsize=1 << 12)
def _cancelled(numerator: Polynomial, denominator: Polynomial) -> tuple[Polynomial, Polynomial]:
    if numerator.atoms().isdisjoint(denominator.atoms()):
        return numerator, denominator
    atoms = sorted(numerator.atoms() | denominator.atoms())
    top, bottom = numerator.to_flint(atoms), denominator.to_flint(atoms)
    if (common := top.gcd(bottom)).is_one():
        return numerator, denominator
    return Polynomial.from_flint(top / common, atoms), Polynomial.from_flint(bottom / common, atoms)


@dataclass(slots=True, unsafe_hash=True)  # never changed; a frozen one takes thrice as long to make
class Quotient:
    """In lowest terms, with a monic denominator, when made by `of` or by arithmetic."""

    numerator: Polynomial
    denominator: Polynomial = UNIT

    @staticmethod
    def of(numerator: Polynomial, denominator: Polynomial) -> Quotient:
        if denominator is UNIT or not numerator.terms:
            return Quotient(numerator)
        if denominator.degree() and numerator.degree():
            numerator, denominator = _cancelled(numerator, denominator)
        numerator = numerator.scaled(1 / denominator.leading())
        return Quotient(numerator, denominator.monic() if denominator.degree() else UNIT)

    @staticmethod
    def number(value: fmpq | int) -> Quotient:
        return Quotient(Polynomial.of((), value))

    @staticmethod
    def atom(index: int) -> Quotient:
        return Quotient(Polynomial.of((index,)))

    def __add__(self, other: Quotient) -> Quotient:
        if self.denominator is other.denominator or self.denominator == other.denominator:
            return Quotient.of(self.numerator + other.numerator, self.denominator)
        crossed = self.numerator * other.denominator + other.numerator * self.denominator
        return Quotient.of(crossed, self.denominator * other.denominator)

    def __neg__(self) -> Quotient:
        return Quotient(-self.numerator, self.denominator)

    def __sub__(self, other: Quotient) -> Quotient:
        return self + -other

    def __mul__(self, other: Quotient) -> Quotient:
        return Quotient.of(self.numerator * other.numerator, self.denominator * other.denominator)

    def __truediv__(self, other: Quotient) -> Quotient:
        """Formal division: the caller answers for the divisor's value not being zero."""
        if other.is_zero():
            raise ZeroDivisionError
        return Quotient.of(self.numerator * other.denominator, self.denominator * other.numerator)

    def __pow__(self, exponent: int) -> Quotient:
        return Quotient.of(self.numerator**exponent, self.denominator**exponent)

    def is_zero(self) -> bool:
        return not self.numerator.terms

    def constant(self) -> fmpq | None:
        return None if self.denominator.degree() else self.numerator.constant()

    def atoms(self) -> frozenset[int]:
        return self.numerator.atoms() | self.denominator.atoms()

    def as_atom(self) -> int | None:
        """The atom that it consists of, if it is nothing more."""
        atoms = self.atoms()
        return min(atoms) if len(atoms) == 1 and self == Quotient.atom(min(atoms)) else None

    def factors(self) -> tuple[fmpq, tuple[tuple[Polynomial, int], ...]]:
        """As `factorise`; the denominator's factors have negative powers."""
        constant, above = factorise(self.numerator)
        divisor, below = factorise(self.denominator)  # a product of monic polynomials need not be monic
        return constant / divisor, above + tuple((factor, -power) for factor, power in below)


ZERO = Quotient.number(0)
ONE = Quotient.number(1)
