"""A certificate is plain data: a tree of these nodes, each of which states its conclusion."""

from __future__ import annotations

from dataclasses import dataclass
from typing import ClassVar

from flint import fmpq

from verify.terms import Space, Term
from verify.terms.build import FALSE


class Rejected(Exception):
    """The certificate does not prove what it claims."""


@dataclass(frozen=True, eq=False)
class Inference:
    """One use of a rule in `logic`. The normal form may use the facts in `using`."""

    rule: str
    conclusion: Term
    premises: tuple[Proof, ...] = ()
    terms: tuple[Term, ...] = ()
    using: tuple[Proof, ...] = ()


@dataclass(frozen=True, eq=False)
class Citation:
    """An instance of a textbook rule, or of a theorem that the kernel has accepted."""

    name: str
    conclusion: Term
    values: tuple[tuple[Term, Term], ...] = ()
    spaces: tuple[tuple[Space, Space], ...] = ()


@dataclass(frozen=True)
class Product:
    """A positive weight × facts × squares. A fact a ≤ b counts as b − a, and a ≠ b as ‖a − b‖²."""

    weight: fmpq
    facts: tuple[Proof, ...] = ()
    squares: tuple[Term, ...] = ()


@dataclass(frozen=True)
class Multiple:
    """⟨a − b, multiplier⟩ for an equation a = b."""

    equation: Proof
    multiplier: Term


@dataclass(frozen=True, eq=False)
class Combination:
    """A contradiction: nonnegative terms, one of them positive, whose sum is identically zero."""

    products: tuple[Product, ...]
    multiples: tuple[Multiple, ...] = ()
    using: tuple[Proof, ...] = ()
    conclusion: ClassVar[Term] = FALSE


Proof = Inference | Citation | Combination


def premises_of(proof: Proof) -> tuple[Proof, ...]:
    """Every proof that this node rests on directly."""
    if isinstance(proof, Inference):
        return proof.premises + proof.using
    if isinstance(proof, Combination):
        facts = tuple(fact for product in proof.products for fact in product.facts)
        return facts + tuple(multiple.equation for multiple in proof.multiples) + proof.using
    return ()
