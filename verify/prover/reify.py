"""From normal forms back to terms, since a certificate speaks only of terms."""

from functools import reduce
from itertools import groupby
from typing import Any

from flint import fmpq

from verify.kernel.atoms import Abstraction, Atoms, Kind, Letter, Opaque
from verify.kernel.polynomial import Monomial, Polynomial, Quotient
from verify.terms import REAL, Op, Operator, Space, Term, as_term
from verify.terms.build import (
    adjoint,
    basis_vector,
    compose,
    domain_of,
    elementary,
    function,
    gradient,
    identity,
    indicator,
    infimum,
    inner,
    integral,
    jacobian,
    norm,
    relation,
    zero,
)


class Reifier:
    def __init__(self, atoms: Atoms) -> None:
        self._atoms = atoms
        self._terms: dict[int, Term] = {}

    def term(self, value: Quotient | Polynomial, space: Space = REAL) -> Term:
        if isinstance(value, Quotient):
            top = self.term(value.numerator, space)
            return top / self.term(value.denominator) if value.denominator.degree() else top
        total: Term | None = None
        for monomial, coefficient in sorted(value.terms.items(), key=lambda item: (item[1] < 0, item[0])):
            part = self._monomial(monomial, abs(coefficient))
            if total is None:
                total = part if coefficient > 0 else -part
            else:
                total = total + part if coefficient > 0 else total - part
        return zero(space) if total is None else total

    def _monomial(self, monomial: Monomial, coefficient: fmpq) -> Term:
        factors = [] if coefficient == 1 and monomial else [as_term(coefficient)]
        for atom, repeats in groupby(sorted(monomial, key=lambda atom: atom in self._atoms.vectors)):
            power, base = len(list(repeats)), self.atom(atom)
            # The normal form reads ‖v‖² as ⟨v, v⟩, which is another atom.
            factors += [base] * power if power == 1 or base.op is Op.NORM else [base**power]
        return reduce(Term.__mul__, factors)

    def atom(self, index: int) -> Term:
        if index not in self._terms:
            self._terms[index] = self._atom(index)
        return self._terms[index]

    def space_of(self, value: Quotient) -> Space:
        for atom in value.numerator.atoms() & self._atoms.vectors:
            return domain_of(self.atom(atom))
        return REAL

    def _atom(self, index: int) -> Term:
        kind, sort, parts = self._atoms[index]
        match kind, parts:
            case Kind.SYMBOL, (Term() as symbol,):
                return symbol
            case Kind.BASIS, (position,) if isinstance(sort, Space):
                return basis_vector(position, sort.dimension or 0)
            case Kind.VALUE, (Opaque(op, forms), point):
                f = forms[0] if op is Op.VARIABLE else Term(op, tuple(map(self._formed, forms)))
                return Term(Op.APPLY, (f, self.term(point, domain_of(f))))
            case Kind.JACOBIAN, (f, point):
                return jacobian(self.function(f), self.term(point, domain_of(f.placeholder)))
            case Kind.IMAGE, (letter, None):
                operator = self.atom(letter[0])
                if (
                    operator.op is Op.JACOBIAN
                    and isinstance(operator.sort, Operator)
                    and operator.sort.codomain == REAL
                ):
                    return gradient(*operator.args)
                return self._letter(letter)(1)
            case Kind.IMAGE, (letter, vector):
                return self._letter(letter)(self.atom(vector))
            case Kind.INNER, (left, word, right):
                return inner(
                    self.atom(left), reduce(lambda v, letter: self._letter(letter)(v), word[::-1], self.atom(right))
                )
            case Kind.NORM, (value,):
                return norm(self.term(value))
            case Kind.OPERATOR_NORM, (operator,):
                return norm(self._operator(operator))
            case Kind.CALL, ("reciprocal", value):
                return 1 / self.term(value)
            case Kind.CALL, ("power", base, exponent):
                return self.term(base) ** self.term(exponent)
            case Kind.CALL, (name, value):
                return elementary(name, self.term(value))
            case Kind.INFIMUM, (f,):
                return infimum(self.function(f))
            case Kind.PROJECTION | Kind.PROX, forms:
                return Term(Op[kind.name], tuple(map(self._formed, forms)))
            case Kind.INTEGRAL, (f, lower, upper):
                return integral(self.function(f), self.term(lower), self.term(upper))
            case Kind.SUM | Kind.EXPECTATION | Kind.LIMIT | Kind.CLASS, (f, *limits):
                return Term(Op[kind.name], (self.function(f), *map(self.term, limits)))
            case Kind.INDICATOR, (event,):
                return indicator(self._formed(event))
        raise ValueError(f"no term for an atom of kind {kind.name}")

    def _formed(self, form: Any) -> Term:
        """The inverse of `Algebra.form`."""
        match form:
            case Term():
                return form
            case Abstraction():
                return self.function(form)
            case Space() as space, value:
                return self.term(value, space)
            case Op() as op, Term() as placeholder, body:
                return Term(op, (placeholder, self._formed(body)))
            case Op() as op, value:
                return relation(op, self.term(next(iter(value)) if isinstance(value, frozenset) else value), 0)
        op, data, args = form
        return Term(op, tuple(map(self._formed, args)), data)

    def _letter(self, letter: Letter) -> Term:
        return adjoint(self.atom(letter[0])) if letter[1] else self.atom(letter[0])

    def function(self, f: Abstraction) -> Term:
        body = self.term(f.body, f.codomain)
        is_plain = body.op is Op.APPLY and body.args[1] is f.placeholder and f.placeholder not in body.args[0].free
        if is_plain and not isinstance(body.args[0].sort, Operator):
            return body.args[0]
        return function(f.placeholder, body)

    def _operator(self, action: Abstraction) -> Term:
        space, summands = domain_of(action.placeholder), []
        for atom, coefficient in self._atoms.components(action.body).items():
            word, base = self._atoms.peel(atom)
            if self.atom(base) is not action.placeholder:
                return jacobian(self.function(action), zero(space))  # a linear map is its own Jacobian
            operator = reduce(compose, map(self._letter, word)) if word else identity(space)
            scale = Quotient.of(coefficient, action.body.denominator)
            summands.append(operator if scale.constant() == 1 else self.term(scale) * operator)
        return reduce(Term.__add__, summands)
