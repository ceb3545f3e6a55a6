"""The table of atoms: the values that the normal form cannot take apart."""

from collections.abc import Hashable
from enum import Enum, auto
from typing import Any, NamedTuple

from verify.kernel.polynomial import Polynomial, Quotient
from verify.terms import REAL, Op, Operator, Space, Term


class Kind(Enum):
    """Each comment gives the atom's parts. A letter is (operator atom, whether it is the adjoint)."""

    __hash__ = object.__hash__  # as for `Op`

    SYMBOL = auto()  # a variable or π
    BASIS = auto()  # the position of a coordinate vector
    VALUE = auto()  # Opaque, point
    JACOBIAN = auto()  # Abstraction, point
    IMAGE = auto()  # letter, and the vector atom that it acts on, or None for the scalar 1
    INNER = auto()  # u, letters, v: ⟨u, letters[0] letters[1] … v⟩
    NORM = auto()  # a scalar or vector
    OPERATOR_NORM = auto()  # Abstraction
    CALL = auto()  # "reciprocal", "power" or an elementary function's name, then the arguments
    INFIMUM = auto()  # Abstraction
    PROJECTION = auto()  # the forms of the set and the point
    PROX = auto()  # the forms of the function, the step and the point
    INTEGRAL = auto()  # Abstraction, lower limit, upper limit
    SUM = auto()  # Abstraction, first index, last index
    EXPECTATION = auto()  # Abstraction
    LIMIT = auto()  # Abstraction
    CLASS = auto()  # Abstraction
    INDICATOR = auto()  # the statement's form


class Atom(NamedTuple):
    kind: Kind
    sort: Space | Operator
    parts: tuple[Any, ...]


class Abstraction(NamedTuple):
    """The normal form of a function or operator: its value at a placeholder."""

    placeholder: Term
    body: Quotient
    codomain: Space


class Opaque(NamedTuple):
    """A function with no formula: a variable, or a member of a family, a conditional expectation or a version."""

    op: Op
    parts: tuple[Any, ...]  # the variable itself, or the forms of its arguments


Letter = tuple[int, bool]


class Atoms:
    """What an atom denotes depends on no hypothesis, so one table can serve many algebras."""

    def __init__(self) -> None:
        self._atoms: list[Atom] = []
        self._indices: dict[Atom, int] = {}
        self._variables: list[frozenset[Term]] = []
        self.vectors: set[int] = set()
        self.used_chain_rule = False  # for the list of rules under a theorem

    def __getitem__(self, index: int) -> Atom:
        return self._atoms[index]

    def index(self, kind: Kind, sort: Space | Operator, *parts: Hashable) -> int:
        atom = Atom(kind, sort, parts)
        index = self._indices.setdefault(atom, len(self._atoms))
        if index == len(self._atoms):
            self._atoms.append(atom)
            self._variables.append(frozenset() if kind is Kind.BASIS else self._variables_in(parts))
            if sort != REAL:
                self.vectors.add(index)
        return index

    def depends_on(self, atom: int, variable: Term) -> bool:
        return variable in self._variables[atom]

    def _variables_in(self, part: object) -> frozenset[Term]:
        match part:
            case Term():
                return part.free
            case Abstraction(placeholder, body, _):
                return self._variables_in(body) - {placeholder}
            case Quotient():
                return self._variables_in(tuple(part.atoms()))
            case tuple() | frozenset():
                return frozenset().union(*map(self._variables_in, part))
            case int() if not isinstance(part, bool):
                return self._variables[part]
        return frozenset()

    def components(self, vector: Quotient) -> dict[int, Polynomial]:
        """A vector is linear in vector atoms. These are their coefficients in its numerator."""
        found: dict[int, list[Any]] = {}
        for monomial, coefficient in vector.numerator.terms.items():
            (atom,) = filter(self.vectors.__contains__, monomial)
            found.setdefault(atom, []).append((tuple(filter(atom.__ne__, monomial)), coefficient))
        return {atom: Polynomial(terms) for atom, terms in found.items()}

    def peel(self, vector: int) -> tuple[tuple[Letter, ...], int]:
        """A vector atom as the operators applied, outermost first, and what they are applied to."""
        letters: list[Letter] = []
        while self[vector].kind is Kind.IMAGE and self[vector].parts[1] is not None:
            letter, vector = self[vector].parts
            letters.append(letter)
        return tuple(letters), vector
