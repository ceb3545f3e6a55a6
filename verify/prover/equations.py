"""Equations that can be solved for an atom go into the normal form, where they reach inside f(…)."""

from collections.abc import Set

from flint import fmpq

from verify.kernel import Combination, Multiple, Product, Proof
from verify.kernel.algebra import comparison
from verify.kernel.atoms import Kind
from verify.kernel.polynomial import ONE, Quotient
from verify.prover import derive
from verify.prover.context import Context
from verify.prover.linear import linear_in
from verify.terms import REAL, Op, Term
from verify.terms.build import domain_of, equal, is_sequence

_PREFERENCE = {
    Kind.SYMBOL: 0,
    Kind.IMAGE: 1,
    Kind.VALUE: 2,
    Kind.PROJECTION: 2,
    Kind.PROX: 2,
    Kind.EXPECTATION: 0,
    Kind.INNER: 3,
    Kind.NORM: 4,
    Kind.SUM: 4,
}


def solve_equations(context: Context) -> bool:
    """Whether the normal form has learnt something."""
    before = context.using
    for fact in list(context.relations):
        compared = comparison(fact.conclusion)
        if compared is not None and compared[0] is Op.EQ and ("solved", fact) not in context.done:
            if (solved := _solved(context, fact, compared[1])) is not None:
                context.done.add(("solved", fact))
                context.learn(solved)
    return context.using is not before


def _solved(context: Context, equation: Proof, difference: Term) -> Proof | None:
    value, space = context.value(difference), domain_of(difference)
    left = context.value(difference.args[0]).as_atom()
    candidates = [atom for atom in value.numerator.atoms() if _is_replaceable(context, atom, space == REAL)]
    for atom in sorted(candidates, key=lambda atom: (atom != left, _PREFERENCE[context.atoms[atom].kind], -atom)):
        if (line := linear_in(value, atom)) is None or _occurs_within(context, atom, value):
            continue
        slope, rest = line
        kind = context.atoms[atom].kind
        # A value such as ‖u‖ is replaced only by constants. The linear program can use any other equation.
        is_term = kind is Kind.VALUE and atom == left and is_sequence(context.atom(atom).args[0])
        if (
            space == REAL
            and kind is not Kind.SYMBOL
            and not is_term
            and not _is_constant(context, value.atoms() - {atom})
        ):
            continue
        inverse = 1 / context.term(slope)
        if context.value(inverse) * slope != ONE:  # not known to be nonzero
            continue
        if kind is Kind.NORM:  # once the atom is gone, nothing else would ask what it means
            context.add(derive.rule("norm", u=context.atom(atom).args[0]))
        solved = equal(context.atom(atom), context.term(-rest / slope, space))
        apart = Product(fmpq(1), (derive.assume(derive.opposite(solved)),))
        multiple = Multiple(equation, inverse * (solved.args[1] - solved.args[0]))
        return derive.by_contradiction(solved, Combination((apart,), (multiple,), context.using))
    return None


def _is_replaceable(context: Context, atom: int, in_scalar: bool) -> bool:
    kind, _, parts = context.atoms[atom]
    if kind not in _PREFERENCE or in_scalar == (atom in context.atoms.vectors):
        return False
    # An operator's image also hides inside inner products, where it would not be replaced.
    return context.atom(atom).op is not Op.PI and (kind is not Kind.IMAGE or parts[1] is None)


def _is_constant(context: Context, atoms: Set[int]) -> bool:
    return all(context.atom(atom).op is Op.VARIABLE for atom in atoms)


def _occurs_within(context: Context, atom: int, value: Quotient) -> bool:
    term = context.atom(atom)
    return any(term in context.atom(other).subterms() for other in value.atoms() - {atom})
