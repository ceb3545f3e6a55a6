"""Rates A(k) ≤ w(k)·B(0) that are not inductive as they stand. B, taken at k, suggests a statement that is."""

from collections import Counter
from collections.abc import Iterator
from math import prod

from verify.kernel import Proof
from verify.prover import derive
from verify.prover.arithmetic import settle
from verify.prover.context import Context, Prove
from verify.prover.induction import induction_variable
from verify.prover.linear import linear_in
from verify.prover.mentions import factors_of, replaced, sides_of
from verify.prover.ranges import outside_binders
from verify.terms import REAL, Op, Term, as_term, substitute
from verify.terms.build import all_of, conjuncts, elementary, forall, is_sequence, natural, norm


def by_initial_bounds(context: Context, goal: Term, prove: Prove) -> Iterator[Proof | None]:
    """Where the rate speaks of a bound R ≥ B(0), it is shown with B(0) in its place."""
    if (sides := sides_of(goal)) is None or induction_variable(context, goal) is None or _initial_terms(sides[1]):
        return
    bounds = {bound: start for start, bound in _stated(context) if bound.free and _initial_terms(start)}
    if (sharper := replaced(sides[1], bounds)) is not sides[1]:
        proof = prove(context, sides[0] <= sharper)
        yield proof and _concluded(context, proof, goal, prove)


def by_iteration_count(context: Context, goal: Term, prove: Prove) -> Iterator[Proof | None]:
    """A(k) ≤ ε once k ≥ B/ε, or k ≥ log(B/ε): that is the rate B/k, or exp(−k)·B, solved for k."""
    if (sides := sides_of(goal)) is None or (k := induction_variable(context, goal)) is None:
        return
    small, large = sides
    if k in large.free or not any(map(is_sequence, small.free)):
        return
    for low, high in [(low, high) for low, high in _stated(context) if k in high.free - low.free]:
        if (large, True) in factors_of(low):
            bound = replaced(low, {large: high})
            if (enough := prove(context, bound <= large)) and (positive := prove(context, high > 0)):
                early = context.child(positive)  # the induction must also pass the indices that are not enough
                for fact in [fact for fact in early.relations if {k, large} <= fact.conclusion.free]:
                    early.forget(fact)
                held = prove(early, small <= bound)
                yield held and _concluded(context.child(enough), held, goal, prove)
        settle(context, [low, high])
        for atom in sorted(context.value(low).atoms()):
            log, line = context.atom(atom), linear_in(context.value(high - low), atom)
            if line is not None and not line[0].is_zero() and log.data == "log" and not log.free.isdisjoint(large.free):
                rate = elementary("exp", context.term(line[1] / line[0]))
                bound = rate * context.term(context.value(log.args[0] * large))
                if (enough := prove(context, bound <= large)) and (held := _always(context, small <= bound, k, prove)):
                    yield _concluded(context.child(enough), held, goal, prove)


def by_path_length(context: Context, goal: Term, prove: Prove) -> Iterator[Proof | None]:
    """‖xₖ − x₀‖ ≤ B(0), where the fall of B pays for the length of each step."""
    if (sides := sides_of(goal)) is None or (k := induction_variable(context, goal)) is None:
        return
    match sides:
        case Term(op=Op.NORM, args=(Term(op=Op.SUB, args=ends),)) as distance, start if k not in start.free:
            now = [end for end in ends if k in end.free]
            if len(now) == 1 and _initial_terms(start) and _initial_terms(distance):
                left, later = _moved(context, start, k), {k: k + 1}
                paid = norm(substitute(now[0], later) - now[0]) <= left - substitute(left, later)
                if (steps := prove(context, _for_all(context, paid, k))) is not None:
                    held = _always(context.child(steps), distance <= start - left, k, prove)
                    yield held and _concluded(context, held, goal, prove)


def by_invariant(context: Context, goal: Term, prove: Prove) -> Iterator[Proof | None]:
    if (sides := sides_of(goal)) is None or (k := induction_variable(context, goal)) is None:
        return
    from_recurrence = [*_with_room(context, *sides, k), *_consecutive(context, goal, k)]
    for invariant in [*_invariants(context, *sides, k), *from_recurrence]:
        if (held := _always(context, invariant, k, prove)) is not None:
            yield _concluded(context, held, goal, prove)


def _stated(context: Context) -> Iterator[tuple[Term, Term]]:
    """The sides of the inequalities that are written."""
    return filter(None, (sides_of(part) for formula in context.written for part in conjuncts(formula)))


def _for_all(context: Context, formula: Term, k: Term) -> Term:
    n = context.search.fresh("n", REAL)
    return forall([n], substitute(formula, {k: n}), [natural(n)])


def _always(context: Context, formula: Term, k: Term, prove: Prove) -> Proof | None:
    """It is shown for every index, so what is assumed of k does not burden the induction."""
    every = prove(context, _for_all(context, formula, k))
    return every and derive.detach(derive.specialize(every, [k]), context.known[natural(k)])


def _moved(context: Context, start: Term, k: Term) -> Term:
    """What it says of the first terms, said k steps later."""
    return replaced(start, {t: t.args[0](context.term(context.value(k + t.args[1]))) for t in _initial_terms(start)})


def _concluded(context: Context, fact: Proof, goal: Term, prove: Prove) -> Proof | None:
    inner = context.child(fact)
    inner.written.append(fact.conclusion)
    inner.done.add("induction")
    return prove(inner, goal)


def _initial_terms(term: Term) -> list[Term]:
    return [t for t in outside_binders(term) if t.op is Op.APPLY and is_sequence(t.args[0]) and not t.args[1].free]


def _invariants(context: Context, small: Term, large: Term, k: Term) -> Iterator[Term]:
    """B shrinks at the rate w; or else, where 1/w is a polynomial, what B loses pays for the growing weight of A."""
    factors = factors_of(large)
    starts = [factor for factor, is_divisor in factors if not is_divisor and _initial_terms(factor)]
    if len(starts) != 1 or k in starts[0].free or any(term.op is Op.SUM for term in small.subterms()):
        return
    (start,), at_zero = starts, {k: as_term(0)}
    current = _moved(context, start, k)
    settle(context, [small, large, current])
    if context.value(large).is_zero():
        return
    weight = context.value(start) / context.value(large)
    rates = [factor for factor, is_divisor in factors if not is_divisor and k in factor.free]
    if any(is_divisor and k in factor.free for factor, is_divisor in factors):
        growing = context.term(weight)
        yield (growing - substitute(growing, at_zero)) * small + current <= start
    elif context.value(small) != context.value(current) or weight.constant() not in (None, 1):
        rate = prod(rates, start=as_term(1))
        yield substitute(rate, at_zero) * current <= rate * start


def _recurrences(context: Context) -> Iterator[tuple[Term, Term]]:
    """Each hypothesis about every term of a sequence, as its index and what it says."""
    for formula in context.written:
        if formula.op is Op.FORALL and formula.args[0].sort == REAL and any(map(is_sequence, formula.free)):
            yield formula.args[0], formula.args[1]


def _with_room(context: Context, small: Term, large: Term, k: Term) -> Iterator[Term]:
    """The bound without what later steps will use: a geometric tail, or the constant that a growing bound starts at."""
    if not any(map(is_sequence, small.free)) or any(map(is_sequence, large.free)):
        return
    if k in large.free:
        yield small <= large - substitute(large - small, {k: as_term(0)})
    for index, body in () if k in large.free else _recurrences(context):
        for power in dict.fromkeys(t for t in outside_binders(body) if t.op is Op.POW and index in t.args[1].free):
            if index not in power.args[0].free:
                yield small <= large - power.args[0] ** k * substitute(large - small, {k: as_term(0)})


def _consecutive(context: Context, goal: Term, k: Term) -> Iterator[Term]:
    """Where a recurrence looks back two steps, the goal for two indices at once."""
    for _, body in _recurrences(context):
        terms = {t for t in outside_binders(body) if t.op is Op.APPLY and t.args[0] in goal.free and t.args[1].free}
        if max(Counter(t.args[0] for t in terms if is_sequence(t.args[0])).values(), default=0) > 2:
            yield all_of([goal, substitute(goal, {k: k + 1})])
            return
