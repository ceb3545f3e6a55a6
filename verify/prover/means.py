"""Showing that an expectation exists."""

from collections.abc import Callable, Iterator

from verify.kernel import Proof
from verify.kernel.atoms import Kind
from verify.kernel.polynomial import Monomial, Polynomial, Quotient
from verify.prover import derive
from verify.prover.context import Context
from verify.prover.linear import coefficients, solve
from verify.terms import OUTCOMES, REAL, Op, Term, as_term
from verify.terms.build import codomain_of, function, has_mean, variable, zero

Side = Callable[[Context, Term], Proof | None]

_OMEGA = variable("ω#0", OUTCOMES)


def _entries(context: Context, random: Term) -> dict[Monomial, Quotient] | None:
    """Its monomials, with their fixed scalar coefficients. None if its denominator is random."""
    value = context.value(random(_OMEGA))
    fixed = {a for a in value.atoms() if not context.atoms.depends_on(a, _OMEGA)} - context.atoms.vectors
    if not value.denominator.atoms() <= fixed:
        return None
    return {m: Quotient.of(c, value.denominator) for m, c in coefficients(value.numerator, fixed).items()}


def prove_regularity(context: Context, goal: Term, side: Side) -> Proof | None:
    return _has_mean(context, goal, side) if goal.op is Op.HAS_MEAN else None


def _has_mean(context: Context, goal: Term, side: Side) -> Proof | None:
    """As a combination of what is known to have one, and of monomials that have one by a rule."""
    (random,) = goal.args
    if (target := _entries(context, random)) is None:
        return None
    known = [f for f in context.others if f.conclusion.op is Op.HAS_MEAN and f.conclusion.args[0].sort == random.sort]
    columns = {fact: column for fact in known if (column := _entries(context, fact.conclusion.args[0]))}
    for monomial in dict.fromkeys(m for column in [target, *columns.values()] for m in column):
        if (fact := _by_rule(context, monomial, side)) is not None:
            columns = {fact: {monomial: Quotient.number(1)}} | columns
    if (weights := solve(list(columns.values()), target)) is None:
        return None
    total = derive.rule("mean-constant", v=zero(codomain_of(random)))
    for fact, weight in zip(columns, weights, strict=True):
        if not weight.is_zero():
            rule = derive.rule(
                "mean-linear", X=total.conclusion.args[0], Y=fact.conclusion.args[0], c=context.term(weight)
            )
            total = derive.parts(derive.detach(rule, derive.join([total, fact])))[0]
    return context.restated(total, goal)


def _by_rule(context: Context, monomial: Monomial, side: Side) -> Proof | None:
    term = context.term(Polynomial.of(monomial))
    if _OMEGA not in term.free:
        return derive.rule("mean-constant", v=term)
    for conditional, position in _rules_for(context, monomial):
        if (guard := side(context, conditional.conclusion.args[0])) is not None:
            conclusion = derive.parts(derive.detach(conditional, guard))[position]
            return context.restated(conclusion, has_mean(function(_OMEGA, term)))
    return None


def _rules_for(context: Context, monomial: Monomial) -> Iterator[tuple[Proof, int]]:
    terms = [context.atom(atom) for atom in monomial]
    if len(terms) == 1 and context.atoms[monomial[0]].kind is Kind.NORM:
        random = function(_OMEGA, terms[0].args[0])
        yield derive.rule("mean-linear", X=random, Y=random, c=as_term(0)), 1
    if len(terms) == 1 and terms[0].op is Op.INNER:
        terms = list(terms[0].args)
        for fixed, moving in (terms, terms[::-1]):
            if _OMEGA not in fixed.free:
                yield derive.rule("mean-inner", v=fixed, X=function(_OMEGA, moving)), 0
    elif any(term.sort != REAL for term in terms):
        return
    if len(terms) == 2 and terms[0] is not terms[1] and all(_OMEGA in term.free for term in terms):
        yield derive.rule("mean-product", X=function(_OMEGA, terms[0]), Y=function(_OMEGA, terms[1])), 0
