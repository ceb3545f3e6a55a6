"""Goals with integrals: merge them into one, then evaluate it or bound its integrand."""

from collections.abc import Iterator
from itertools import product

from flint import fmpq

from verify.kernel import Inference, Proof
from verify.kernel.atoms import Kind
from verify.kernel.calculus import NoRule
from verify.kernel.logic import continuity_demand
from verify.kernel.polynomial import Polynomial, Quotient
from verify.properties import smooth
from verify.prover import derive
from verify.prover.arithmetic import settle
from verify.prover.context import Context, Prove, consequence
from verify.prover.linear import linear_in
from verify.terms import REAL, Op, Term, unnamed, value_at
from verify.terms.build import all_of, codomain_of, equal, function, integrable, integral


def prove_integrable(context: Context, goal: Term, side: Prove) -> Proof | None:
    """By continuity, with the integrand as written or as the chain rule expands it."""
    f, lower, upper = goal.args
    t = context.search.fresh("t", REAL)
    settle(context, [f(t)])
    for integrand in (f, function(t, context.term(context.value(f(t)), codomain_of(f)))):
        restated = integrable(integrand, lower, upper)
        derived = dict.fromkeys(s.args[0] for s in integrand.subterms() if s.op in (Op.GRADIENT, Op.JACOBIAN))
        for smoothness in product(*(_smoothness(context, g) for g in derived)):
            try:
                demand = continuity_demand(restated, [fact.conclusion for fact in smoothness])
            except NoRule:
                break
            if (met := side(context, demand)) is not None:
                return context.restated(Inference("continuity", restated, (met, *smoothness)), goal)
    return None


def _smoothness(context: Context, f: Term) -> list[Proof]:
    facts = [p for p in context.properties if p.conclusion.data == smooth.name]
    facts = [p for p in facts if unnamed(p.conclusion.args[0]) is unnamed(f)]
    return [context.restated(p, smooth(f, p.conclusion.args[1], on=p.conclusion.args[2])) for p in facts]


def integral_facts(context: Context, negative: Quotient, side: Prove, prove: Prove) -> Iterator[Proof]:
    """Facts about the integrals in a value that the goal says is not positive."""
    integrals = [atom for atom in sorted(negative.atoms()) if context.atoms[atom].kind is Kind.INTEGRAL]
    if not integrals or any(atom in context.atoms.vectors for atom in integrals):
        return
    _, lower, upper = context.atom(integrals[0]).args
    t = context.search.fresh("t", REAL)
    # The written integrands say which vectors to bound.
    written = [term for term in context.written[0].subterms() if term.op is Op.INTEGRAL]
    by_atom = {context.value(term).as_atom(): term for term in written}
    total, rest = function(t, 0), -negative
    yield from _evaluated(context, total, lower, upper, side)
    for atom in integrals:
        f, *limits = by_atom.get(atom, context.atom(atom)).args
        line = linear_in(rest, atom)
        if line is None or list(map(context.value, limits)) != [context.value(lower), context.value(upper)]:
            return
        weight, rest = context.term(line[0]), line[1]
        longer = function(t, value_at(total, t) + weight * value_at(f, t))
        merged = equal(
            integral(longer, lower, upper), integral(total, lower, upper) + weight * integral(f, lower, upper)
        )
        linearity = derive.rule("integral-linear", gamma=total, delta=f, c=weight, a=lower, b=upper)
        yield from (context.restated(fact, merged) for fact in _applied(context, linearity, side))
        yield from _evaluated(context, f, lower, upper, side)
        total = longer
    # rest + ∫ total ≥ 0 if the integrand is nowhere below the constant whose integral is −rest.
    floor = function(t, -context.term(rest) / (upper - lower))
    yield from _evaluated(context, floor, lower, upper, side)
    yield from _applied(context, derive.rule("integral-monotone", phi=floor, psi=total, a=lower, b=upper), prove)


def _applied(context: Context, conditional: Proof, prove: Prove) -> list[Proof]:
    fact = consequence(context, conditional, prove)
    return [] if fact is None else [fact]


def _evaluated(context: Context, f: Term, lower: Term, upper: Term, side: Prove) -> Iterator[Proof]:
    """The integral's value, if the integrand is a polynomial between the limits."""
    t = context.search.fresh("t", REAL)
    inside = context.assuming(all_of([lower <= t, t <= upper]))
    settle(inside, [f(t)])
    value, atom = inside.value(f(t)), inside.value(t).as_atom()
    hidden = any(t in context.atom(other).free for other in value.atoms() - {atom})
    if atom is None or hidden or atom in value.denominator.atoms():
        return
    raised = Polynomial(
        (tuple(sorted((*m, atom))), c / fmpq(m.count(atom) + 1)) for m, c in value.numerator.terms.items()
    )
    primitive = function(t, context.term(Quotient.of(raised, value.denominator)))
    polynomial = function(t, context.term(value))
    evaluated = equal(
        context.term(context.value(primitive(upper) - primitive(lower))), integral(polynomial, lower, upper)
    )
    theorem = derive.rule("fundamental-theorem", gamma=primitive, a=lower, b=upper)
    yield from (context.restated(fact, evaluated) for fact in _applied(context, theorem, side))
    if context.form(polynomial) != context.form(f):
        for phi, psi in ((f, polynomial), (polynomial, f)):
            yield from _applied(context, derive.rule("integral-monotone", phi=phi, psi=psi, a=lower, b=upper), side)
