"""Larger statements from smaller ones. Each way keeps a true statement true, or nearly; None if it does not apply."""

from collections.abc import Callable
from functools import reduce
from math import prod
from operator import mul
from random import Random

from benchmarks.stress.generator.subterms import Subterms
from verify.terms import OUTCOMES, REAL, Goal, Map, Op, Space, Term, as_term, substitute
from verify.terms import build as m
from verify.terms.ops import ELEMENTARY_NAMES, ORDERS

Way = Callable[[Goal, Goal, Subterms], Goal | None]  # of the statement and another fact


def _is_numeric(formula: Term) -> bool:
    return formula.op in ORDERS | {Op.EQ} and formula.args[0].sort == REAL


def _on_both_sides(formula: Term, change: Callable[[Term], Term]) -> Term:
    return Term(formula.op, tuple(map(change, formula.args)))


def _a_variable(goal: Goal, rng: Random) -> Term | None:
    candidates = [x for x in goal.conclusion.free if isinstance(x.sort, Space) and x.sort.values is None]
    return rng.choice(sorted(candidates, key=lambda x: x.name)) if candidates else None


def _split(goal: Goal, x: Term) -> tuple[list[Term], list[Term]]:
    """The hypotheses without the variable, and those with it."""
    return [h for h in goal.hypotheses if x not in h.free], [h for h in goal.hypotheses if x in h.free]


def added(goal: Goal, other: Goal, terms: Subterms) -> Goal | None:
    if not _is_numeric(goal.conclusion) or not _is_numeric(other.conclusion):
        return None
    rising = {goal.conclusion.op, other.conclusion.op} & {Op.LE, Op.LT}
    falling = {goal.conclusion.op, other.conclusion.op} & {Op.GE, Op.GT}
    sides = zip(goal.conclusion.args, other.conclusion.args[:: -1 if rising and falling else 1], strict=True)
    op = other.conclusion.op if goal.conclusion.op is Op.EQ else goal.conclusion.op
    return Goal(goal.hypotheses + other.hypotheses, Term(op, tuple(a + b for a, b in sides)))


def joined(goal: Goal, other: Goal, terms: Subterms) -> Goal:
    parts = goal.conclusion, other.conclusion
    return Goal(goal.hypotheses + other.hypotheses, Term(terms.rng.choice([Op.AND, Op.OR]), parts))


def scaled(goal: Goal, other: Goal, terms: Subterms) -> Goal | None:
    if not _is_numeric(goal.conclusion):
        return None
    factor, operation = terms.term(REAL, 1), terms.rng.choice([Term.__mul__, Term.__truediv__, Term.__pow__])
    return Goal((*goal.hypotheses, factor > 0), _on_both_sides(goal.conclusion, lambda side: operation(side, factor)))


def divided(goal: Goal, other: Goal, terms: Subterms) -> Goal | None:
    return over_product(goal, terms) if _is_numeric(goal.conclusion) else None


def over_product(goal: Goal, terms: Subterms) -> Goal:
    """Both sides over a product whose factors have known signs. One side has it under a norm, and the other not."""
    rng, factors = terms.rng, terms.shifted_letters()
    signs = [rng.choice([1, 1, -1]) for _ in factors]
    divisor, v = reduce(Term.__mul__, factors), rng.choice([as_term(1), terms.term(terms.space, 0)])
    size = divisor if prod(signs) > 0 else -divisor
    weights = rng.sample([m.norm(v / divisor), m.norm(v) / size], 2)
    known = (factor > 0 if sign > 0 else factor < 0 for factor, sign in zip(factors, signs, strict=True))
    return Goal((*goal.hypotheses, *known), Term(goal.conclusion.op, tuple(map(mul, weights, goal.conclusion.args))))


def mapped(goal: Goal, other: Goal, terms: Subterms) -> Goal | None:
    if not _is_numeric(goal.conclusion):
        return None
    name = terms.rng.choice(ELEMENTARY_NAMES)
    return Goal(goal.hypotheses, _on_both_sides(goal.conclusion, lambda side: m.elementary(name, side)))


def rearranged(goal: Goal, other: Goal, terms: Subterms) -> Goal | None:
    """The last hypothesis becomes a premise, an alternative, or the conclusion of the contrapositive."""
    if not goal.hypotheses:
        return None
    (*kept, last), claim = goal.hypotheses, goal.conclusion
    choices = [
        Goal(tuple(kept), m.implies(last, claim)),
        Goal(tuple(kept), m.any_of([m.negation(last), claim])),
        Goal((*kept, m.negation(claim)), m.negation(last)),
    ]
    return terms.rng.choice(choices)


def quantified(goal: Goal, other: Goal, terms: Subterms) -> Goal | None:
    """For all values of a variable: as the conclusion, or as a hypothesis of which the conclusion is an instance."""
    if (x := _a_variable(goal, terms.rng)) is None:
        return None
    (kept, guards), value = _split(goal, x), {x: terms.term(x.sort, 1)}
    if terms.rng.random() < 0.5:
        return Goal(tuple(kept), m.forall([x], goal.conclusion, guards))
    general = m.forall([x], goal.conclusion, guards)
    return Goal((general, *(substitute(guard, value) for guard in guards)), substitute(goal.conclusion, value))


def averaged(goal: Goal, other: Goal, terms: Subterms) -> Goal | None:
    """A variable comes to depend on an index or an outcome, over which both sides are then summed, or the like."""
    if not _is_numeric(goal.conclusion) or (x := _a_variable(goal, terms.rng)) is None or not isinstance(x.sort, Space):
        return None
    i, end = m.variable(terms.new_name("j")), terms.term(REAL, 0)
    ways: list[tuple[Term, list[Term], Callable[[Term], Term]]] = [
        (i, [m.natural(i)], lambda f: m.finite_sum(f, 0, end)),
        (i, [i >= 0, i <= end], lambda f: m.integral(f, 0, end)),
        (i, [m.natural(i)], m.limit),
        (i, [], m.infimum),
        (m.OUTCOME, [], m.expectation),
    ]
    index, within, operation = terms.rng.choice(ways)
    value = {x: terms.variable(Map(OUTCOMES if index is m.OUTCOME else REAL, x.sort))(index)}
    kept, guards = _split(goal, x)
    kept += [m.forall([index], substitute(guard, value), within) for guard in guards]
    claim = _on_both_sides(substitute(goal.conclusion, value), lambda side: operation(m.function(index, side)))
    return Goal(tuple(kept), claim)


WAYS: tuple[Way, ...] = (added, joined, scaled, divided, mapped, rearranged, rearranged, quantified, averaged, averaged)
