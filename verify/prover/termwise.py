"""A goal that is one sum or expectation of something nonnegative, once its other terms are shared out.

What the goal says of the first index, such as ‖x₀ − x*‖², is taken for a potential that pays for each
term as it falls. What is left is spread evenly over the terms.
"""

from collections.abc import Iterator, Sequence
from functools import partial
from typing import NamedTuple

from flint import fmpq

from verify.kernel import Combination, Inference, Multiple, Product, Proof
from verify.kernel.algebra import comparison
from verify.kernel.logic import indicator_meaning
from verify.prover import derive
from verify.prover.arithmetic import settle
from verify.prover.conditions import by_shape, side
from verify.prover.context import Context, Prove
from verify.prover.mentions import replaced
from verify.prover.ranges import Range, outside_binders, ranges
from verify.terms import REAL, Op, Term, as_term, substitute, unnamed, value_at
from verify.terms.build import is_sequence, zero

_ZERO = as_term(0)


class Sharing(NamedTuple):
    """The goal's slack is the average of `summand`, plus `remainder`."""

    over: Range
    summand: Term
    remainder: Term
    potential: Term | None = None  # the summand holds its rise, which telescopes
    is_likely: bool = True


def sharings(context: Context, focus: Sequence[Proof]) -> list[Sharing]:
    found = list[Sharing]()
    for over, body, rest in _parts(context, focus):
        found += _of_sum(context, over, body, rest) if over.limits else [Sharing(over, body + rest, _ZERO)]
    return found


def _parts(context: Context, focus: Sequence[Proof]) -> Iterator[tuple[Range, Term, Term]]:
    """The goal's slack as the total of a body over a range, plus a rest."""
    compared = comparison(focus[0].conclusion) if len(focus) == 1 else None
    if compared is None or compared[0] not in (Op.GE, Op.GT):
        return
    slack = -compared[1]
    for over, averages in ranges(context, [slack]):
        rest = replaced(slack, {average: zero(average.sort) for average in averages})
        body = replaced(slack, {average: value_at(average.args[0], over.index) for average in averages}) - rest
        if context.value(over.total(body)) == context.value(slack - rest):
            yield over, body, rest


def _of_sum(context: Context, over: Range, body: Term, rest: Term) -> Iterator[Sharing]:
    start, end = (_terms_at(context, rest, index) for index in (over.limits[0], over.limits[1] + 1))
    if start:
        steady = _without(rest, {*start, *end})
        moved = {term: _moved(term, over.index) for term in start}
        opening = _without(rest, set(end) - set(start))
        for spread in _distinct(context, [steady, _ZERO]):
            if (share := _share(context, over, spread)) is not None:
                yield _telescoped(over, body, rest, replaced(opening, moved) - spread - share * over.index)
    # A goal about the latest term is more often shown by induction.
    is_likely = not end and not _terms_at(context, rest, over.limits[1])
    if not context.value(rest).is_zero() and (share := _share(context, over, rest)) is not None:
        yield _telescoped(over, body, rest, -share * over.index)._replace(is_likely=is_likely)
    yield Sharing(over, body, rest, is_likely=is_likely)


def by_potential(context: Context, goal: Term, prove: Prove) -> Iterator[Proof | None]:
    """For a potential with a root in it, whose fall the quick search alone seldom shows."""
    ends = {free for term in goal.subterms() if term.op is Op.SUM for free in term.args[2].free}
    if ends and any(term.data == "sqrt" and ends.isdisjoint(term.free) for term in outside_binders(goal)):
        context.add(denied := derive.assume(derive.opposite(goal)))
        settle(context, [goal])
        for sharing in sharings(context, [denied]):
            if sharing.is_likely and sharing.potential is not None:
                falsity = by_terms(context, denied, sharing, prove)
                yield falsity and derive.by_contradiction(goal, falsity)


def by_tail(context: Context, goal: Term, prove: Prove) -> Iterator[Proof | None]:
    """A bound on every partial sum: what is left of it falls as the term tᵢ does, or as i·tᵢ."""
    denied = derive.assume(derive.opposite(goal))
    settle(context, [goal])
    context.add(denied)
    for over, body, rest in _parts(context, [denied]):
        if over.limits and over.limits[1].free and rest.free.isdisjoint(over.limits[1].free):
            i = over.index
            for shape in () if any(map(is_sequence, body.subterms())) else (body, i * body, (i + 1) * body):
                general = context.assuming(over.within())
                settle(general, [shape, opening := substitute(shape, {i: over.limits[0]})])
                if not general.value(opening).is_zero():
                    left = context.term(general.value(rest * shape) / general.value(opening))
                    falsity = by_terms(context, denied, _telescoped(over, body, rest, left), prove)
                    yield falsity and derive.by_contradiction(goal, falsity)


def _telescoped(over: Range, body: Term, rest: Term, potential: Term) -> Sharing:
    def at(index: Term) -> Term:
        return substitute(potential, {over.index: index})

    first, last = over.limits
    return Sharing(over, body + potential - at(over.index + 1), rest - at(first) + at(last + 1), potential)


def _distinct(context: Context, terms: Sequence[Term]) -> list[Term]:
    return list({context.value(term): term for term in terms}.values())


def _share(context: Context, over: Range, spread: Term) -> Term | None:
    """For each term, if the division is sure to be defined."""
    value, count = context.value(spread), context.value(over.count())
    if value.is_zero():
        return _ZERO
    if count.is_zero():
        return None
    share = context.term(value / count)
    settle(context, [share])
    return share if context.value(share * over.count() - spread).is_zero() else None


def _terms_at(context: Context, rest: Term, index: Term) -> list[Term]:
    """The terms of sequences at this index."""
    terms = [t for t in outside_binders(rest) if t.op in (Op.APPLY, Op.AT) and is_sequence(t.args[0])]
    return [term for term in dict.fromkeys(terms) if context.value(term.args[1]) == context.value(index)]


def _moved(term: Term, index: Term) -> Term:
    return Term(term.op, (term.args[0], index))


def _without(scalar: Term, terms: set[Term]) -> Term:
    """With 0 for each quantity that holds one of the terms. A gap such as f(x₀) − f* is one quantity."""
    plain = unnamed(scalar)
    if terms.isdisjoint(outside_binders(plain)):
        return scalar
    if plain.op is Op.SUB and plain.args[0].op is Op.APPLY and plain.args[1].op in (Op.APPLY, Op.INFIMUM):
        if plain.args[0].args[0] is plain.args[1].args[0] and not terms.isdisjoint(plain.args[0].subterms()):
            if terms.isdisjoint(plain.args[1].subterms()):
                return _ZERO
    if plain.op in (Op.ADD, Op.SUB, Op.NEG, Op.MUL) and plain.sort == REAL:
        return Term(plain.op, tuple(_without(arg, terms) for arg in plain.args))
    return _without(plain.args[0], terms) / plain.args[1] if plain.op is Op.DIV else _ZERO


def by_terms(context: Context, denied: Proof, sharing: Sharing, prove: Prove) -> Proof | None:
    """The contradiction, if the summand and the remainder are nonnegative."""
    over, summand, remainder, potential, _ = sharing
    general = context.child()  # without the denied goal, which would only distract
    general.done |= {"induction", "termwise"}
    general.written = [formula for formula in context.written if formula is not derive.opposite(denied.conclusion)]
    general.forget(denied)
    multiples = []
    if potential is not None:
        telescope = over.telescope(potential)
        if (guard := side(general, telescope.conclusion.args[0])) is None:
            return None
        multiples.append(Multiple(derive.detach(telescope, guard), as_term(1)))
    compared = comparison(denied.conclusion)
    needed = remainder >= 0 if compared is not None and compared[0] is Op.GT else remainder > 0
    monotone = over.monotone(summand)
    condition, everywhere = monotone.conclusion.args[0].args
    if (met := side(general, condition)) is None or (left := side(general, needed) or prove(general, needed)) is None:
        return None
    if (each := by_events(general, everywhere, prove)) is None:
        return None
    facts = denied, left, derive.detach(monotone, derive.join([met, each]))
    return Combination(tuple(Product(fmpq(1), (fact,)) for fact in facts), tuple(multiples), context.using)


def by_events(context: Context, goal: Term, prove: Prove) -> Proof | None:
    """By cases on the event of each indicator."""
    if all(term.op is not Op.INDICATOR for term in goal.subterms()):
        return prove(context, goal)
    if goal.op in (Op.FORALL, Op.IMPLIES):
        return by_shape(context, goal, partial(by_events, prove=prove))
    written = outside_binders(value_at(*goal.args[0].args))
    events = [term.args[0] for term in written if term.op is Op.INDICATOR]
    if (event := next((e for e in events if ("event", e) not in context.done), None)) is None:
        return prove(context, goal)
    branches = []
    for meaning in derive.parts(Inference("indicator", indicator_meaning(event), terms=(event,))):
        case = meaning.conclusion.args[0]
        branch = context.assuming(case)
        branch.add(derive.detach(meaning, derive.assume(case)))
        branch.done.add(("event", event))
        if (proof := by_events(branch, goal, prove)) is None:
            return None
        branches.append(branch.close(proof))
    return derive.cases(derive.excluded_middle(event), branches, goal)
