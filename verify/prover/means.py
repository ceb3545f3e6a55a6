"""Showing that an expectation exists, or that a random vector is known at some time.

A formula has an expectation if it is a combination of what has one, if it is defined to be such a
formula, or if its parts are measurable and some fact bounds it. It is known if its parts are.
"""

from collections.abc import Iterator, Sequence
from functools import reduce

from verify.kernel import Inference, Proof
from verify.kernel.algebra import comparison
from verify.kernel.atoms import Kind
from verify.kernel.measurability import domination_demand, interchange, knowledge_demand
from verify.kernel.polynomial import Monomial, Polynomial, Quotient
from verify.prover import derive
from verify.prover.context import Context, Prove, consequence
from verify.prover.linear import coefficients, solve
from verify.prover.outcomes import facts_on, indicator_bounds
from verify.terms import OUTCOMES, REAL, Op, Space, Term, as_term, body_at, unnamed, value_at
from verify.terms.build import codomain_of, equal, function, has_mean, norm, variable, zero

MAX_NESTING = 8  # of goals of this kind within each other

_OMEGA = variable("ω#0", OUTCOMES)


def prove_regularity(context: Context, goal: Term, side: Prove) -> Proof | None:
    mark = "regularity", context.form(goal)
    level = sum(("regularity", n) in context.done for n in range(MAX_NESTING))
    if mark in context.done or level == MAX_NESTING:
        return None
    inner = context.child()
    inner.done |= {mark, ("regularity", level)}
    attempts = _has_mean(inner, goal, side) if goal.op is Op.HAS_MEAN else _is_known(inner, goal, side)
    proof = next(filter(None, attempts), None)
    return proof and inner.close(inner.restated(proof, goal))


def _applied(context: Context, conditional: Proof, side: Prove) -> list[Proof]:
    """The parts of its conclusion, if its condition holds."""
    fact = consequence(context, conditional, side)
    return [] if fact is None else derive.parts(fact)


def _times(context: Context, random: Term, side: Prove) -> Iterator[Proof]:
    """The facts that it is known, at whatever time."""
    form = context.form
    wanted = form(random)
    yield from facts_on(context, random, lambda f: f.op is Op.MEASURABLE and form(f.args[0]) == wanted, side)
    if (forecast := _as_conditional(random)) is not None:
        yield from _applied(context, derive.rule("tower", X=forecast.args[0], k=forecast.args[1]), side)[:1]


def _as_conditional(random: Term) -> Term | None:
    value = unnamed(value_at(random, _OMEGA))
    if value.op is not Op.APPLY or value.args[1] is not _OMEGA or _OMEGA in value.args[0].free:
        return None
    return f if (f := unnamed(value.args[0])).op is Op.CONDITIONAL else None


def _is_known(context: Context, goal: Term, side: Prove) -> Iterator[Proof | None]:
    random, time = goal.args
    for fact in _times(context, random, side):
        same, earlier = fact.conclusion.args
        context.add(fact)
        yield from _applied(context, derive.rule("known-later", X=same, j=earlier, k=time), side)
    demand = side(context, knowledge_demand(goal))
    yield demand and Inference("known", goal, (demand,))
    for sameness in _definitions(context, random, time, side):
        yield from _applied(context, sameness[2], side)


def _definitions(context: Context, random: Term, time: Term, side: Prove) -> Iterator[list[Proof]]:
    """What carries over from a formula that it equals at every outcome."""
    omega = context.search.fresh("ω", OUTCOMES)
    value = context.value(random(omega))

    def defines(formula: Term) -> bool:
        return (
            formula.op is Op.EQ
            and formula.args[0].sort == codomain_of(random)
            and context.value(formula.args[0]) == value
        )

    for fact in facts_on(context, random, defines, side, omega):
        formula = function(omega, fact.conclusion.args[1])
        rule = derive.rule("same-random", X=formula, Y=random, k=time)
        restated = context.restated(fact, equal(random(omega), formula(omega)))
        yield derive.parts(derive.detach(rule, derive.generalize(omega, restated, rule.conclusion.args[0])))


def _entries(context: Context, random: Term) -> dict[Monomial, Quotient]:
    """Its monomials, with their fixed scalar coefficients. It has none if its denominator is random."""
    value = context.value(random(_OMEGA))
    fixed = {a for a in value.atoms() if not context.atoms.depends_on(a, _OMEGA)} - context.atoms.vectors
    if not value.denominator.atoms() <= fixed:
        return {}
    return {m: Quotient.of(c, value.denominator) for m, c in coefficients(value.numerator, fixed).items()}


def _has_mean(context: Context, goal: Term, side: Prove) -> Iterator[Proof | None]:
    (random,) = goal.args
    target, written = _entries(context, random), unnamed(value_at(random, _OMEGA))

    def overlaps(formula: Term) -> bool:
        fits = formula.op is Op.HAS_MEAN and formula.args[0].sort == random.sort
        return fits and not target.keys().isdisjoint(_entries(context, formula.args[0]))

    if target or context.value(random(_OMEGA)).is_zero():
        known = [
            f for f in context.others if f.conclusion.op is Op.HAS_MEAN and f.conclusion.args[0].sort == random.sort
        ]
        yield _combined(context, random, known)
        known += facts_on(context, random, overlaps, side)
        yield _combined(context, random, known)
        yield from _as_written(context, random, side) if len(target) > 1 or written.op is Op.NORM else ()
        monomials = dict.fromkeys(
            m for fact in known if overlaps(fact.conclusion) for m in _entries(context, fact.conclusion.args[0])
        )
        for monomial in {**target, **monomials}:
            part = function(_OMEGA, context.term(Polynomial.of(monomial)))
            if _combined(context, part, known) is None:
                if (fact := next(filter(None, _by_rule(context, monomial, side)), None)) is not None:
                    known.append(context.restated(fact, has_mean(part)))
                    yield _combined(context, random, known)
    else:
        yield from _as_written(context, random, side)


def _as_written(context: Context, random: Term, side: Prove) -> Iterator[Proof | None]:
    """The facts may bound a difference such as w − z, which the normal form would take apart."""
    written = unnamed(value_at(random, _OMEGA))
    yield _dominated(context, random, [written], side)
    if written.op is Op.NORM and isinstance(written.args[0].sort, Space):
        inside = function(_OMEGA, written.args[0])
        yield from _applied(context, derive.rule("mean-linear", X=inside, Y=inside, c=as_term(0)), side)[1:]
    elif written.op in (Op.INNER, Op.MUL):
        yield _dominated(context, random, written.args, side)


def _combined(context: Context, random: Term, known: Sequence[Proof]) -> Proof | None:
    columns = {fact: column for fact in known if (column := _entries(context, fact.conclusion.args[0]))}
    if (weights := solve(list(columns.values()), _entries(context, random))) is None:
        return None
    total = derive.rule("mean-constant", v=zero(codomain_of(random)))
    for fact, weight in zip(columns, weights, strict=True):
        if not weight.is_zero():
            rule = derive.rule(
                "mean-linear", X=total.conclusion.args[0], Y=fact.conclusion.args[0], c=context.term(weight)
            )
            total = derive.parts(derive.detach(rule, derive.join([total, fact])))[0]
    # A weight may divide by a parameter that is not known to be nonzero.
    return total if context.form(total.conclusion.args[0]) == context.form(random) else None


def _by_rule(context: Context, monomial: Monomial, side: Prove) -> Iterator[Proof | None]:
    term = context.term(Polynomial.of(monomial))
    random, factors = function(_OMEGA, term), [context.atom(atom) for atom in monomial]
    if _OMEGA not in term.free:
        yield derive.rule("mean-constant", v=term)
        return
    if term.op is Op.INNER:
        factors = list(term.args)
        for fixed, moving in (factors, factors[::-1]):
            if _OMEGA not in fixed.free:
                yield from _applied(context, derive.rule("mean-inner", v=fixed, X=function(_OMEGA, moving)), side)[:1]
    elif len(monomial) == 1 and context.atoms[monomial[0]].kind is Kind.NORM:
        inside = function(_OMEGA, term.args[0])
        yield from _applied(context, derive.rule("mean-linear", X=inside, Y=inside, c=as_term(0)), side)[1:]
    elif term.op is Op.SUM and all(_OMEGA not in limit.free for limit in term.args[1:]):
        yield from _applied(context, Inference("interchange", interchange(random), terms=(random,)), side)[:1]
    elif (forecast := _as_conditional(random)) is not None:
        yield from _applied(context, derive.rule("tower", X=forecast.args[0], k=forecast.args[1]), side)[1:2]
    yield _dominated(context, random, [term], side)
    if len(factors) == 2 and factors[0] is not factors[1] and factors[0].sort == factors[1].sort:
        X, Y = (function(_OMEGA, factor) for factor in factors)
        if all(_OMEGA in factor.free for factor in factors):
            yield from _applied(context, derive.rule("mean-product", X=X, Y=Y), side)
    if len(factors) > 1:
        yield _dominated(context, random, factors, side)
    for sameness in _definitions(context, random, as_term(0), side):
        yield from _applied(context, sameness[1], side)


def _dominated(context: Context, random: Term, factors: Sequence[Term], side: Prove) -> Proof | None:
    """By the product of a bound for each factor. One of them may be its own bound."""
    omega = context.search.fresh("ω", OUTCOMES)
    at_outcome = context.child()
    factors = [function(_OMEGA, factor) for factor in factors]
    bounds = [_bound(at_outcome, factor, omega, side) for factor in factors]
    if bounds.count(None) > min(1, len(bounds) - 1):
        return None
    sizes = [norm(factor(omega)) if size is None else size for factor, size in zip(factors, bounds, strict=True)]
    bound = function(omega, reduce(Term.__mul__, sizes))
    if (value := unnamed(value_at(random, omega))).op is Op.INNER:
        u, v = value.args
        for left in (u, -u):
            at_outcome.add(derive.rule("cauchy-schwarz", u=left, v=v))
        if (product := side(at_outcome, norm(u) * norm(v) <= bound(omega))) is not None:
            at_outcome.add(product)
    parts, bounded, integrable = domination_demand(has_mean(random), bound).args
    if (finite := side(context, integrable)) is None or (regular := _measurable(context, parts, side)) is None:
        return None
    if (below := _within(at_outcome, body_at(bounded, omega), side)) is None:
        return None
    demand = derive.join([regular, derive.generalize(omega, at_outcome.close(below), bounded), finite])
    return Inference("dominated", has_mean(random), (demand,), (bound,))


def _within(context: Context, goal: Term, side: Prove) -> Proof | None:
    """‖X‖ ≤ Z, by the sign of X if need be."""
    value = goal.args[0].args[0]
    if (proof := side(context, goal)) is not None or value.sort != REAL:
        return proof
    signs = derive.excluded_middle(value >= 0)
    branches = list(filter(None, (side(context.assuming(case), goal) for case in signs.conclusion.args)))
    return derive.cases(signs, branches, goal) if len(branches) == len(signs.conclusion.args) else None


def _bound(context: Context, random: Term, omega: Term, side: Prove) -> Term | None:
    """A likely bound on its norm. The context gains the facts behind it."""
    term = unnamed(value_at(random, omega))
    if term.op is Op.INDICATOR:
        for fact in indicator_bounds(term.args[0]):
            context.add(fact)
        return as_term(1)
    if omega not in term.free:
        return norm(term)
    size, value = context.value(norm(term)), context.value(term)

    def compares(formula: Term) -> bool:
        is_order = comparison(formula) is not None and formula.op in (Op.LE, Op.LT, Op.GE, Op.GT)
        return is_order and any(context.value(each) in (size, value) for each in formula.args)

    above, below = list[Term](), list[Term]()
    for fact in facts_on(context, random, compares, side, omega):
        context.add(fact)
        small, large = fact.conclusion.args[:: 1 if fact.conclusion.op in (Op.LE, Op.LT) else -1]
        if context.value(small) == size:
            return large
        (above if context.value(small) == value else below).append(large if context.value(small) == value else small)
    if above and below:
        return norm(above[0]) + norm(below[0])
    if above:
        return above[0]
    if term.op in (Op.ADD, Op.SUB):
        u, v = term.args
        first, second = (_bound(context, function(omega, part), omega, side) for part in (u, v))
        if first is not None and second is not None:
            context.add(derive.rule("triangle", u=u, v=v if term.op is Op.ADD else -v))
            if (total := side(context, norm(term) <= first + second)) is not None:
                context.add(total)
                return first + second
    return None


def _measurable(context: Context, demand: Term, side: Prove) -> Proof | None:
    """As `side`, but it also finds a time at which a part is known."""
    match demand.op, demand.args:
        case Op.AND, parts:
            proofs = []
            for part in parts:
                if (proof := _measurable(context, part, side)) is None:
                    return None
                proofs.append(proof)
            return derive.join(proofs)
        case Op.OR, alternatives:
            proof = next(filter(None, (_measurable(context, each, side) for each in alternatives)), None)
            return proof and Inference("either", demand, (proof,))
        case Op.FORALL, (_, _):
            i = context.search.fresh("i", REAL)
            within, statement = body_at(demand, i).args
            proof = _measurable(context.assuming(within), statement, side)
            return proof and derive.generalize(i, derive.discharge(within, proof), demand)
        case Op.EXISTS, (_, known):
            fact = next(_times(context, known.args[0], side), None)
            if fact is None:
                return None
            time = fact.conclusion.args[1]
            return Inference("witness", demand, (context.restated(fact, body_at(demand, time)),), (time,))
    return side(context, demand)
