"""Goals with finite sums or expectations, which the normal form has already taken term by term.

Either the goal is shown `termwise`, or every fact about a general term is summed,
and the linear program combines the sums. Telescoping is then one more equation.
"""

from collections.abc import Iterator, Sequence
from functools import partial

from flint import fmpq

from verify.kernel import Combination, Inference, Product, Proof
from verify.kernel.algebra import comparison
from verify.kernel.atoms import Kind
from verify.kernel.logic import indicator_meaning
from verify.kernel.measurability import interchange
from verify.kernel.polynomial import UNIT, Quotient
from verify.prover import derive
from verify.prover.arithmetic import LINEAR, PRODUCTS, fact_rows, settle, with_atom_rows
from verify.prover.conditions import Deeper, by_identity, side
from verify.prover.context import Context, consequence
from verify.prover.mentions import Mentions
from verify.prover.norms import add_norm_facts
from verify.prover.outcomes import facts_on, indicator_bounds
from verify.prover.ranges import Range, averages_in, ranges
from verify.prover.refutation import refute
from verify.prover.rows import as_fact
from verify.prover.saturation import instantiate, use_conditionals, use_tools
from verify.prover.termwise import by_terms, sharings
from verify.terms import OUTCOMES, REAL, Op, Term, as_term, body_at, substitute, unnamed, value_at
from verify.terms.build import domain_of, function, inner, norm

MAX_EXPANDED = 8  # terms of a sum with constant limits
MAX_LIFTED = 200


def _apply(context: Context, conditional: Proof) -> bool:
    fact = consequence(context, conditional, side) if conditional.conclusion.op is Op.IMPLIES else conditional
    if fact is not None:
        context.add(fact)
    return fact is not None


def _average_atoms(context: Context) -> list[Term]:
    atoms = sorted({atom for row in fact_rows(context) for atom in row.polynomial.atoms()})
    return averages_in([context.atom(atom) for atom in atoms])


def add_identities(context: Context) -> bool:
    """What the definitions say of the sums and expectations at hand. Whether there are any."""
    for _ in range(MAX_EXPANDED):
        settle(context)
        averages = _average_atoms(context)
        new = [term for term in averages if ("identities", term) not in context.done]
        if not new:
            return bool(averages)
        values = {context.value(term) for term in averages + averages_in(context.written)}  # some may be solved for
        for term in new:
            context.done.add(("identities", term))
            _add_inner(context, term)
            if term.op is Op.SUM:
                _add_sum_identities(context, term, values)
            else:
                _add_mean_identities(context, term)
    return True


def _add_inner(context: Context, average: Term) -> None:
    """The average of ⟨v, X⟩ is ⟨v, the average of X⟩."""
    f, *limits = average.args
    index = context.search.fresh("i", domain_of(f))
    value = context.value(f(index))
    for atom in value.numerator.atoms() if average.sort == REAL else ():
        if (
            context.atoms[atom].kind is Kind.INNER
            and (rest := value / context.value(context.atom(atom))).denominator == value.denominator
        ):
            for fixed, moving in (sides := context.atom(atom).args, sides[::-1]):
                if index not in fixed.free:
                    random = function(index, context.term(rest) * moving)
                    if limits:
                        context.add(derive.rule("sum-inner", v=fixed, gamma=random, a=limits[0], b=limits[1]))
                    else:
                        _apply(context, derive.rule("mean-inner", v=fixed, X=random))


def _add_sum_identities(context: Context, total: Term, others: set[Quotient]) -> None:
    f, first, last = total.args
    limits, i = {"a": first, "b": last}, context.search.fresh("i", REAL)
    count = context.value(last + 1 - first).constant()
    if _apply(context, derive.rule("empty-sum", gamma=f, **limits)):
        return
    if context.value(f(i)).constant() is not None:
        _apply(context, derive.rule("telescope", gamma=function(i, i), **limits))
        return
    shorter = (Term(Op.SUM, (f, first, last - 1)), Term(Op.SUM, (f, first + 1, last)))
    is_short = count is not None and count <= MAX_EXPANDED
    rule = derive.rule("sum", gamma=f, **limits)
    for position, part in enumerate(shorter):
        if context.value(part) in others or (is_short and position == 0):
            if (guard := side(context, rule.conclusion.args[0])) is not None:
                context.add(derive.parts(derive.detach(rule, guard))[position])
                context.written.append(f(first if position else last))
    if context.value(Term(Op.SUM, (function(i, f(i + 1)), first, last))) in others:
        _apply(context, derive.rule("telescope", gamma=f, **limits))


def _add_mean_identities(context: Context, mean: Term) -> None:
    """A sum comes out; a conditional expectation drops out, or comes in where a fact gives its value."""
    omega = context.search.fresh("ω", OUTCOMES)
    (random,) = mean.args
    body = unnamed(value_at(random, omega))
    if body.op is Op.SUM and all(omega not in limit.free for limit in body.args[1:]):
        _apply(context, Inference("interchange", interchange(random), terms=(random,)))
    for weight, factor in _factorings(context, body, omega):
        if factor.op is Op.APPLY and factor.args[0].op is Op.CONDITIONAL and factor.args[1] is omega:
            _add_tower(context, weight, factor.args[0], omega)
        for equation in facts_on(context, random, partial(_forecasts, context, function(omega, factor)), side, omega):
            before, after = (each if weight is None else inner(weight, each) for each in equation.conclusion.args)
            if _add_tower(context, weight, equation.conclusion.args[0].args[0], omega):
                same = derive.rule("same-random", Y=function(omega, before), X=function(omega, after), k=as_term(0))
                if (guard := by_identity(context.child(equation), body_at(same.conclusion.args[0], omega))) is not None:
                    context.add(derive.detach(same, derive.generalize(omega, guard, same.conclusion.args[0])))


def _factorings(context: Context, body: Term, omega: Term) -> Iterator[tuple[Term | None, Term]]:
    """The body as ⟨weight, factor⟩, or as itself."""
    yield None, body
    value = context.value(body)
    for atom in sorted(value.numerator.atoms()) if body.sort == REAL else ():
        term, rest = context.atom(atom), context.term(value / Quotient.atom(atom))
        if term.op is Op.INNER:
            yield from ((rest * u, v) for u, v in (term.args, term.args[::-1]) if omega in v.free)
        elif term is not body:
            yield rest, term


def _forecasts(context: Context, random: Term, formula: Term) -> bool:
    """Whether the formula gives the value of its conditional expectation."""
    if formula.op is not Op.EQ or formula.args[0].op is not Op.APPLY:
        return False
    forecast = formula.args[0].args[0]
    return forecast.op is Op.CONDITIONAL and context.form(forecast.args[0]) == context.form(random)


def _add_tower(context: Context, weight: Term | None, forecast: Term, omega: Term) -> bool:
    random, time = forecast.args
    if omega in forecast.free:
        return False
    if weight is None:
        return _apply(context, derive.rule("tower", X=random, k=time))
    return _apply(context, derive.rule("tower-product", X=random, Y=function(omega, weight), k=time))


def add_lifted_facts(context: Context) -> None:
    for over, averages in ranges(context, context.written):
        general = context.assuming(over.within())
        summands = [value_at(average.args[0], over.index) for average in averages]
        summands = [summand if summand.sort == REAL else norm(summand) for summand in summands]
        if over.limits:  # the next term too, so that a sum can telescope
            summands += [substitute(summand, {over.index: over.index + 1}) for summand in summands]
        general.written = summands + general.written
        use_tools(general, general.written)
        instantiate(general, general.written)
        for fact in _general_facts(general, over, summands)[:MAX_LIFTED]:
            _lift(context, general, over, fact)
        for end in (over.limits[0], over.limits[1] + 1) if over.limits else ():  # where a telescoping sum stops
            vectors = Mentions(general, [fact.conclusion for fact in general.relations]).vectors()
            ends = [term for term in [*summands[: len(averages)], *map(norm, vectors)] if over.index in term.free]
            context.written += [substitute(term, {over.index: end}) for term in ends[:MAX_EXPANDED]]
    add_identities(context)
    instantiate(context, context.written)


def _general_facts(general: Context, over: Range, summands: Sequence[Term]) -> list[Proof]:
    """Inequalities about a general term, in its normal form, and the equations that tie that form to the text."""
    vectors = [
        v
        for v in Mentions(general, summands).vectors() + Mentions(general, summands).vectors(REAL)
        if over.index in v.free
    ]
    for vector in vectors:
        general.add(derive.rule("norm", u=vector))
        for spread in (vector, over.count() * vector - over.total(vector)):
            general.add(_square(spread))
    _add_squared_bounds(general, over)
    add_norm_facts(general, [])
    moving = [
        row
        for row in with_atom_rows(general, fact_rows(general), set())
        if any(general.atoms.depends_on(atom, over.index) for atom in row.polynomial.atoms())
    ]
    opposite = [row.multiple(-UNIT) for row in moving if row.op is Op.EQ]
    ties = list(summands)
    if over.limits:
        atoms = {atom for row in moving for atom in row.polynomial.atoms()}
        for atom in sorted(atom for atom in atoms if general.atoms.depends_on(atom, over.index)):
            following = substitute(general.atom(atom), {over.index: over.index + 1})
            if general.value(following).atoms() <= atoms:
                ties.append(following)
    plain = [(term, general.term(general.value(term))) for term in ties]
    halves = [by_identity(general, half) for a, b in plain for half in (a <= b, b <= a)]
    return [*filter(None, halves), *(as_fact(general, row) for row in moving + opposite)]


def _add_squared_bounds(general: Context, over: Range) -> None:
    """‖v‖² ≤ c², from ‖v‖ ≤ c. The linear program could not multiply these once they are summed."""
    for formula in [fact.conclusion for fact in general.relations if fact.conclusion.op is Op.LE]:
        size, bound = formula.args
        if size.op is Op.NORM and over.index in size.free - bound.free:
            if (squared := side(general, size**2 <= bound**2)) is not None:
                general.add(squared)


def _square(root: Term) -> Proof:
    goal = inner(root, root) >= 0
    falsity = Combination(
        (Product(fmpq(1), (derive.assume(derive.opposite(goal)),)), Product(fmpq(1), squares=(root,)))
    )
    return derive.by_contradiction(goal, falsity)


def _lift(context: Context, general: Context, over: Range, fact: Proof) -> None:
    compared = comparison(fact.conclusion)
    if compared is None or context.value(over.total(compared[1])).is_zero():
        return
    rule = over.monotone(compared[1])
    condition, everywhere = rule.conclusion.args[0].args
    if (met := side(context, condition)) is None:
        return
    body = body_at(everywhere, over.index)
    wanted = body.args[1] if over.limits else body
    weak = Combination((Product(fmpq(1), (derive.assume(derive.opposite(wanted)),)), Product(fmpq(1), (fact,))))
    proof = general.close(derive.by_contradiction(wanted, weak))
    proof = (
        derive.discharge(over.within(), proof)
        if over.limits
        else derive.detach(derive.discharge(over.within(), proof), derive.TRUTH)
    )
    context.add(derive.detach(rule, derive.join([met, derive.generalize(over.index, proof, everywhere)])))


def with_averages(
    plain: Context, full: Context, focus: Sequence[Proof], depth: int, prove: Deeper
) -> Iterator[Proof | None]:
    plans = sharings(plain, focus) if any(fact in plain.relations for fact in focus) else []
    yield from (by_terms(plain, focus[0], plan, partial(prove, depth=-1)) for plan in plans if plan.is_likely)
    lifted = full.child()
    add_lifted_facts(lifted)
    yield refute(lifted, focus, LINEAR)
    if depth >= 0:
        yield refute(lifted, focus, PRODUCTS)
    if depth > 0:
        yield from (by_terms(plain, focus[0], plan, partial(prove, depth=depth - 1)) for plan in plans)


def add_indicators(context: Context) -> None:
    for atom in {atom for row in fact_rows(context) for atom in row.polynomial.atoms()}:
        if context.atoms[atom].kind is Kind.INDICATOR:
            (event,) = context.atom(atom).args
            context.add(Inference("indicator", indicator_meaning(event), terms=(event,)))
            for bound in indicator_bounds(event):
                context.add(bound)
            use_conditionals(context)
