"""What the goals of one lemma share, since they speak of the same hypotheses: atoms, normal forms and failures."""

from __future__ import annotations

from collections.abc import Hashable
from copy import copy
from dataclasses import dataclass, field
from typing import cast

from verify.kernel.algebra import Algebra
from verify.kernel.atoms import Atoms
from verify.kernel.polynomial import Polynomial, Quotient
from verify.prover.reify import Reifier
from verify.terms import Op, Term


@dataclass
class _Values:
    """Of the algebras that have learnt the same facts: each term's value, and the doubts that it raises."""

    of: dict[Term, tuple[Quotient, dict[Polynomial, bool]]] = field(default_factory=dict)
    coarser: _Values | None = None  # with one sign less, which changes no value that raised no doubt

    def inherited(self, term: Term) -> tuple[Quotient, dict[Polynomial, bool]] | None:
        values = self.coarser
        while values is not None:
            if (found := values.of.get(term)) is not None:
                return None if found[1] else found
            values = values.coarser
        return None


class Tables:
    def __init__(self) -> None:
        self.clear()

    def clear(self) -> None:
        """A stack that overflows can leave an atom half entered."""
        self.atoms = Atoms()
        self.reifier = Reifier(self.atoms)
        self.unprovable: set[Hashable] = set()  # sets of rows in which no contradiction was found
        self.completions: dict[Hashable, list[Polynomial]] = {}  # vectors that complete a square
        self._root = _SharingAlgebra(self.atoms)

    def algebra(self) -> Algebra:
        """One that knows no fact."""
        return self._root.afresh()


class _SharingAlgebra(Algebra):
    """Its doubts are only those of the terms that it has itself been asked about."""

    def __init__(self, atoms: Atoms) -> None:
        super().__init__(atoms)
        self._shared: _Values | None = _Values()
        self._wiser: dict[Term, _SharingAlgebra] = {}

    def afresh(self) -> _SharingAlgebra:
        other = copy(self)
        other.doubts = {}
        return other

    def knowing(self, fact: Term) -> Algebra:
        if fact not in self._wiser:
            learner, is_sign = self.afresh(), fact.op not in (Op.EQ, Op.HAS)
            if not is_sign:  # values change while it is being learnt
                learner._shared = None
            wiser = self._wiser[fact] = cast(_SharingAlgebra, Algebra.knowing(learner, fact))
            keeps_values = is_sign and self._signs.items() <= wiser._signs.items()
            wiser._shared, wiser._wiser = _Values(coarser=self._shared if keeps_values else None), {}
        return self._wiser[fact].afresh()

    def value(self, term: Term) -> Quotient:
        if self._shared is None:
            return super().value(term)
        doubts = self.doubts
        if (found := self._shared.of.get(term)) is None:
            self.doubts = {}
            try:
                found = self._shared.of[term] = self._shared.inherited(term) or (self._evaluate(term), self.doubts)
            finally:
                self.doubts = doubts
        if found[1]:
            for doubt, is_divisor in found[1].items():
                if is_divisor or doubt not in doubts:
                    doubts[doubt] = is_divisor
        return found[0]
