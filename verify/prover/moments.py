"""Inequalities between sums or expectations that no single fact about a general term gives.

These are Cauchy–Schwarz, Jensen's and Markov's inequalities, and the product of two bounds on one quantity.
"""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from itertools import combinations, permutations

from verify.kernel import Proof
from verify.kernel.calculus import NoRule, chain_rule
from verify.prover import derive
from verify.prover.arithmetic import settle
from verify.prover.auxiliary import discriminant
from verify.prover.conditions import side
from verify.prover.context import Context, Prove
from verify.prover.formulas import is_explicit
from verify.prover.mentions import core_of, replaced, sides_of
from verify.prover.ranges import AVERAGES, Range, outside_binders, ranges
from verify.prover.saturation import instantiate
from verify.prover.termwise import by_events
from verify.terms import REAL, Op, Term, as_term, unnamed, value_at
from verify.terms.build import conjuncts, function, inner, norm

MAX_ROOTS = 7


def by_moments(context: Context, goal: Term, prove: Prove) -> Iterator[Proof | None]:
    settle(context, [goal])
    for over, averages in ranges(context, [goal, *context.written]):
        summands = [unnamed(value_at(average.args[0], over.index)) for average in averages]
        totals = {atom for average in averages for atom in context.value(average).atoms()}
        gaps = _gaps(context, over, summands)
        products = (u * v for u, v in combinations(gaps, 2) if _is_written(context, over, u * v, totals))
        informed = context.child()
        informed.done.add("induction")
        bodies = [*_tails(over, summands), *_branches(summands), *products]
        if tangents := list(_tangents(context, over, summands)):
            bodies += [*gaps, *tangents]
        for body in bodies:
            if (fact := _nonnegative(informed, over, body, prove)) is not None:
                informed.add(fact)
        for fact in _cauchy_schwarz(context, over, summands, totals, prove):
            informed.add(fact)
        if len(informed.relations) > len(context.relations):
            yield prove(informed, goal)


def by_least_term(context: Context, goal: Term, prove: Prove) -> Iterator[Proof | None]:
    """What is below every term of a range is below their mean."""
    small, large = sides_of(goal) or goal.args
    for part in [part for formula in context.written for part in conjuncts(formula) if part.op is Op.FORALL]:
        (index, body), sides = part.args, sides_of(core_of(part)[1])
        if index.sort == REAL and body.op is Op.IMPLIES and sides is not None and sides[0] is small:
            guards = list(filter(None, map(sides_of, conjuncts(body.args[0]))))
            firsts, lasts = [a for a, b in guards if b is index], [b for a, b in guards if a is index]
            if firsts and lasts and index not in small.free:
                over = Range((firsts[0], lasts[0]), index)
                total, count = over.total(sides[1]), context.term(context.value(over.count()))
                if (above := prove(context, count * small <= total)) is not None:
                    plain = context.child()
                    plain.written = [formula for formula in plain.written if part not in conjuncts(formula)]
                    below = prove(plain, total <= count * large)
                    yield below and prove(context.child(above, below), goal)


def _nonnegative(context: Context, over: Range, body: Term, prove: Prove) -> Proof | None:
    """That the total of the body is at least 0."""
    monotone = over.monotone(body)
    condition, everywhere = monotone.conclusion.args[0].args
    general = context.child()
    general.done |= {"induction", "termwise"}
    if (met := side(general, condition)) is None or (each := by_events(general, everywhere, prove)) is None:
        return None
    return derive.detach(monotone, derive.join([met, each]))


def _tails(over: Range, summands: Sequence[Term]) -> Iterator[Term]:
    """Where u ≥ t, a quantity that grows with u is at least its value at t."""
    for flag in (summand for summand in summands if summand.op is Op.INDICATOR):
        low, high = sides_of(flag.args[0]) or (flag, flag)
        for moving, level, beyond in ((high, low, flag), (low, high, 1 - flag)):
            if over.index in moving.free - level.free:
                plain = {moving.args[0]: level} if moving.op is Op.NORM and moving.args[0].sort == REAL else {}
                for summand in (summand for summand in summands if summand.op is not Op.INDICATOR):
                    least = replaced(summand, {moving: level, **plain}) if summand.sort == REAL else summand
                    if over.index not in least.free:
                        yield summand - least * beyond


def _branches(summands: Sequence[Term]) -> Iterator[Term]:
    """A maximum is at least each of its parts, and a minimum at most."""
    for summand in (summand for summand in summands if summand.op in (Op.MAX, Op.MIN)):
        yield from (summand - part if summand.op is Op.MAX else part - summand for part in summand.args)


def _gaps(context: Context, over: Range, summands: Sequence[Term]) -> list[Term]:
    """Such as X − a and b − X: what the hypotheses say is nonnegative for a general term."""
    general = context.assuming(over.within())
    general.written += summands
    instantiate(general, summands)
    stated = (fact.conclusion for fact in general.relations if over.index in fact.conclusion.free)
    bounds = filter(None, map(sides_of, stated))
    return [large - small for small, large in bounds if over.index not in (small, large)][:MAX_ROOTS]


def _tangents(context: Context, over: Range, summands: Sequence[Term]) -> Iterator[Term]:
    """Where one summand is a formula in another: its height above the tangent at the other's mean, and the opposite."""
    t = context.search.fresh("t", REAL)
    for plain, curved in permutations(dict.fromkeys(s for s in summands if s.sort == REAL and over.index in s.free), 2):
        formula = replaced(curved, {plain: t})
        if over.index not in formula.free and is_explicit(f := function(t, formula)) and curved.op is not Op.INDICATOR:
            mean = over.total(plain) / over.count()
            with suppress(NoRule):
                height = curved - f(mean) - chain_rule(f, mean)[0](plain - mean)
                yield from (height, -height)


def _is_written(context: Context, over: Range, body: Term, totals: set[int]) -> bool:
    """Whether its total needs no other averages than these, and the number of terms."""
    new = context.value(over.total(body)).atoms() - totals - context.value(over.total(as_term(1))).atoms()
    return all(context.atom(atom).op not in AVERAGES for atom in new)


def _roots(over: Range, summands: Sequence[Term]) -> dict[Term, Term]:
    """Each quantity whose square is in a summand, with that square."""
    found = {as_term(1): as_term(1)}
    for term in (term for summand in summands for term in outside_binders(summand)):
        if term.op is Op.POW and term.args[1] is as_term(2) and over.index in term.free:
            base = unnamed(term.args[0])
            alike = base.args if base.op is Op.NORM else [norm(base)] * (norm(base) in summands)
            found |= dict.fromkeys([base, *alike], term)
        elif term.op is Op.POW and term.args[1] is as_term(4) and over.index in term.free:
            found[term.args[0] ** 2] = term
        elif term.op is Op.ELEMENTARY and term.data == "sqrt" and term.args[0] in summands:
            found[term] = term.args[0]
    return dict(list(found.items())[:MAX_ROOTS])


def _cauchy_schwarz(
    context: Context, over: Range, summands: Sequence[Term], totals: set[int], prove: Prove
) -> Iterator[Proof]:
    """The discriminant of the total of (u + t·v)², where the total of u·v is written or is that of a norm."""
    roots, t = _roots(over, summands), context.search.fresh("t", REAL)
    for u, v in combinations(roots, 2):
        if u.sort == v.sort and u not in v.args and v not in u.args:
            if (u is as_term(1) and v.op is Op.NORM) or _is_written(context, over, inner(u, v), totals):
                bodies = roots[u], roots[v], roots[u] + 2 * t * inner(u, v) + t**2 * roots[v]
                *signs, along = facts = [_nonnegative(context, over, body, prove) for body in bodies]
                if along is not None and all(facts):
                    informed = context.child(*filter(None, signs))
                    yield from filter(None, [*signs, discriminant(informed, along, t)])
