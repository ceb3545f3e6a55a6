"""The order in which things are tried, cheapest first."""

from collections.abc import Callable, Iterator, Sequence
from functools import partial

from verify.kernel import Inference, Proof
from verify.kernel.algebra import comparison
from verify.kernel.atoms import Kind
from verify.kernel.logic import expansion, in_coordinates, indicator_meaning
from verify.kernel.polynomial import Quotient, factorise
from verify.properties import bounded_below
from verify.prover import derive
from verify.prover.arithmetic import (
    HIGHER,
    HIGHEST,
    LINEAR,
    MULTIPLES,
    PRODUCTS,
    SQUARES,
    by_sign,
    cancel_factors,
    fact_rows,
    refute,
    settle,
)
from verify.prover.averages import add_identities, add_lifted_facts, add_termwise_bound
from verify.prover.conditions import by_both_sides, by_identity, by_shape, side
from verify.prover.context import Context
from verify.prover.induction import by_induction, induction_variable
from verify.prover.instances import choices
from verify.prover.integrals import integral_facts
from verify.prover.linear import linear_in
from verify.prover.mentions import Mentions, replaced
from verify.prover.monotonicity import by_derivative
from verify.prover.norms import add_norm_facts
from verify.prover.rows import POSITIVE
from verify.prover.saturation import instantiate, use_cited, use_conditionals, use_tools
from verify.prover.squares import directions
from verify.terms import REAL, Op, Space, Term, as_term, body_at, euclidean, substitute
from verify.terms.build import FALSE, domain_of, equal, forall, infimum, zero

MAX_DEPTH = 3  # of case splits and auxiliary goals; below 0, only the quick attempts are made
FEW_FACTS = 6


def prove(context: Context, goal: Term, depth: int = MAX_DEPTH) -> Proof | None:
    if goal in context.known:
        return context.known[goal]
    context.search.tick()
    if depth > 0 and (k := induction_variable(context, goal)) is not None:
        return _indexed(context, goal, k, depth)
    again = partial(prove, depth=depth)
    if goal.op in (Op.AND, Op.IMPLIES, Op.FORALL):
        return by_shape(context, goal, again)
    if comparison(goal) is not None:
        return by_identity(context, goal) or _by_factors(context, goal) or _relation(context, goal, depth)
    if (proof := side(context, goal)) is not None:
        return proof
    if goal.op in (Op.OR, Op.NOT):
        return _by_contradiction(context, goal, depth)
    inner = context.child()
    inner.written.append(goal)
    proof = _by_lemma(inner, goal, depth)
    if proof is None and goal.op is Op.EXISTS:
        proof = _by_witness(inner, goal, depth)
    if proof is None and goal.op is Op.HAS and goal.data == bounded_below.name:
        proof = _by_lower_bound(inner, goal, depth)
    elif proof is None and expansion(goal) is not None:
        proof = by_shape(inner, goal, again)
    return proof and inner.close(proof)


def _indexed(context: Context, goal: Term, k: Term, depth: int) -> Proof | None:
    inner = context.child()
    inner.done.add("induction")
    return (
        prove(inner, goal, depth=-1)
        or by_induction(inner, goal, k, partial(prove, depth=depth))
        or prove(inner, goal, depth)
    )


def _by_factors(context: Context, goal: Term) -> Proof | None:
    settle(context, [goal])
    (denied, *_) = fact_rows(context, [derive.assume(derive.opposite(goal))]) or [POSITIVE]
    factors = factorise(denied.polynomial)[1]
    is_product = sum(power for _, power in factors) > 1
    is_scalar = all(context.atom(atom).op is Op.VARIABLE for atom in denied.polynomial.atoms())
    return by_sign(context, goal) if is_product or is_scalar else None


def _by_lemma(context: Context, goal: Term, depth: int) -> Proof | None:
    use_conditionals(context)
    use_cited(context, context.written, partial(prove, depth=depth - 1))
    use_tools(context, context.written)
    if goal.op in (Op.MEMBER, Op.SUBSET, Op.INTEGRABLE):
        instantiate(context, context.written)
    context.failed.clear()
    return side(context, goal)


def _by_witness(context: Context, goal: Term, depth: int) -> Proof | None:
    if (found := context.find(goal, list(context.known.values()))) is not None:
        return found
    bound, body = goal.args
    # A fact of the same shape, which the proof has provided, names the witness.
    shown = [fact.args[body.args.index(bound)] for fact in context.known if _same_shape(fact, body, bound)]
    guessed = [values[0] for values in choices(context, forall([bound], body), Mentions(context, context.written))]
    for witness in dict.fromkeys(shown + guessed):
        if (proof := prove(context, body_at(goal, witness), min(depth, 1) - 1)) is not None:
            return Inference("witness", goal, (proof,), (witness,))
    return None


def _same_shape(fact: Term, body: Term, bound: Term) -> bool:
    if fact.op is not body.op or fact.data != body.data or bound not in body.args:
        return False
    return [arg.sort for arg in fact.args] == [arg.sort for arg in body.args]


def _by_lower_bound(context: Context, goal: Term, depth: int) -> Proof | None:
    """Try the formula with each bounded function at its infimum, and 0."""
    point = context.search.fresh("u", domain_of(goal.args[0]))
    bounded = {fact.conclusion.args[0] for fact in context.properties if fact.conclusion.data == bounded_below.name}
    body = context.term(context.value(goal.args[0](point)))
    lowest = {
        term: infimum(term.args[0]) for term in body.subterms() if term.op is Op.APPLY and term.args[0] in bounded
    }
    for floor in dict.fromkeys([substitute(replaced(body, lowest), {point: zero(point.sort)}), as_term(0)]):
        conditional = derive.rule("infimum", f=goal.args[0], c=floor)
        if (guard := prove(context, conditional.conclusion.args[0], depth - 1)) is not None:
            return derive.parts(derive.detach(conditional, guard))[0]
    return None


def _relation(context: Context, goal: Term, depth: int) -> Proof | None:
    if goal.op is Op.EQ:
        # Solved equations often make it an identity.
        inner = context.child()
        inner.written.append(goal)
        use_conditionals(inner)
        use_cited(inner, inner.written, partial(prove, depth=depth - 1))
        proof = by_identity(inner, goal) or inner.find(goal, inner.relations)
        if proof is None and goal.args[0].sort == REAL:
            proof = by_both_sides(inner, goal, partial(prove, depth=depth))
        elif proof is None:
            proof = _by_contradiction(inner, goal, depth)
        return proof and inner.close(proof)
    return _by_contradiction(context, goal, depth)


def _by_contradiction(context: Context, goal: Term, depth: int) -> Proof | None:
    denied = derive.opposite(goal)
    inner = context.child()
    use_cited(inner, [goal, *inner.written], partial(prove, depth=max(depth - 1, 0)))
    before = len(inner.relations)
    inner.add(derive.assume(denied))
    inner.written.insert(0, goal)
    focus = inner.relations[before:] or [inner.known[denied]]
    falsity = find_contradiction(inner, focus, depth)
    return falsity and derive.by_contradiction(goal, inner.close(falsity))


def find_contradiction(context: Context, focus: Sequence[Proof], depth: int = MAX_DEPTH) -> Proof | None:
    """`focus` holds the negated goal. It may be empty."""
    if FALSE in context.known:
        return context.known[FALSE]
    inner = context.child()
    falsity = next(filter(None, _attempts(inner, focus, depth)), None)
    return falsity and inner.close(falsity)


def _attempts(context: Context, focus: Sequence[Proof], depth: int) -> Iterator[Proof | None]:
    use_conditionals(context)
    yield refute(context, focus, LINEAR)
    if cited := [fact for fact in context.cited if fact.conclusion.op is Op.FORALL]:
        instantiate(context, context.written, cited)
        yield refute(context, focus, LINEAR)
    if has_averages := add_identities(context):
        yield refute(context, focus, LINEAR)
    _add_indicators(context)
    has_bars = depth > 0 and next(_signs_under_bars(context, focus), None) is not None
    if has_bars:
        yield _by_cases(context, _signs_under_bars(context, focus), lambda branch: refute(branch, focus, LINEAR))
    plain = context.child()
    yield from _with_integrals(context, focus, depth)

    use_tools(context, context.written)
    stages: list[Context] = []
    for formulas in (context.written[:1], context.written):  # the goal's own points come first
        before = len(context.relations)
        instantiate(context, formulas)
        if not stages or len(context.relations) > before:
            yield refute(context, focus, LINEAR)
            stages.append(context.child())
            add_norm_facts(stages[-1], focus)
            yield refute(stages[-1], focus, MULTIPLES)
    in_goal = any(term.op in (Op.SUM, Op.EXPECTATION) for fact in focus for term in fact.conclusion.subterms())
    if has_averages and (in_goal or "termwise" not in context.done):
        yield from _with_averages(plain, stages[-1], focus, depth)
    in_branch = partial(find_contradiction, focus=focus, depth=depth - 1)
    if has_bars:
        yield _by_cases(context, _disjunctions(context, focus), in_branch)
    for denial in context.denials:
        proof = side(context, denial.conclusion.args[0])
        yield proof and derive.absurd(proof, denial)
    if len(context.relations) > len(plain.relations) + FEW_FACTS:  # fewer facts make fewer products
        stages.insert(0, plain.child())
        add_norm_facts(stages[0], focus)
    if cancel_factors(stages[-1]):
        yield refute(stages[-1], focus, LINEAR)
    for stage in stages:
        yield refute(stage, focus, PRODUCTS)
    yield by_derivative(plain, focus, partial(prove, depth=-1))
    if depth < 0:
        return
    yield refute(context, focus, SQUARES)

    if depth > 0:
        yield _with_vanishing(context, focus, depth - 1)
        yield from _with_bounds(context, focus, depth - 1)
    if depth > 0 and not has_bars:
        yield _by_cases(context, _disjunctions(context, focus), in_branch)

    wide = context.child()
    instantiate(wide, wide.written + wide.nearby + [fact.conclusion for fact in wide.relations], widely=True)
    if len(wide.relations) > len(context.relations):
        yield refute(wide, focus, LINEAR)
        add_norm_facts(wide, focus)
        yield refute(wide, focus, MULTIPLES)
        yield refute(wide, focus, PRODUCTS)
    if context.search.thorough:
        yield from (refute(stage, focus, effort) for effort in (HIGHER, HIGHEST) for stage in stages)
        yield _in_coordinates(context, focus, depth)


def _goal_value(context: Context, focus: Sequence[Proof]) -> Quotient | None:
    """What the negated goal says is nonnegative."""
    found = fact_rows(context, focus)
    return Quotient(found[0].polynomial) if len(found) == 1 and found[0].op is not Op.EQ else None


def _with_integrals(context: Context, focus: Sequence[Proof], depth: int) -> Iterator[Proof | None]:
    value = _goal_value(context, focus)
    if value is not None and depth > 0 and any(context.atoms[atom].kind is Kind.INTEGRAL for atom in value.atoms()):
        inner = context.child()
        for fact in integral_facts(context, value, side, partial(prove, depth=depth - 1)):
            inner.add(fact)
            yield refute(inner, focus, LINEAR)
        yield refute(inner, focus, PRODUCTS)


def _with_vanishing(context: Context, focus: Sequence[Proof], depth: int) -> Proof | None:
    """In a case of equality some vectors are zero, which the normal form can then use."""
    inner = context.child()
    for vector in directions(context, map(context.value, Mentions(context, context.written).vectors()))[:FEW_FACTS]:
        vanishes = equal(context.term(vector), 0)
        apart = context.child(derive.assume(derive.opposite(vanishes)))
        if (falsity := refute(apart, apart.relations[-1:], LINEAR, splits=0)) is not None:
            inner.add(derive.by_contradiction(vanishes, falsity))
    return find_contradiction(inner, focus, depth) if len(inner.relations) > len(context.relations) else None


def _with_averages(plain: Context, full: Context, focus: Sequence[Proof], depth: int) -> Iterator[Proof | None]:
    termwise = plain.child()
    termwise.done.add("termwise")
    if add_termwise_bound(termwise, focus, partial(prove, depth=max(min(depth - 1, 2), -1))) and add_identities(
        termwise
    ):
        yield refute(termwise, focus, LINEAR)
    lifted = full.child()
    add_lifted_facts(lifted)
    yield refute(lifted, focus, LINEAR)
    if depth >= 0:
        yield refute(lifted, focus, PRODUCTS)


def _add_indicators(context: Context) -> None:
    for atom in {atom for row in fact_rows(context) for atom in row.polynomial.atoms()}:
        if context.atoms[atom].kind is Kind.INDICATOR:
            (event,) = context.atom(atom).args
            context.add(Inference("indicator", indicator_meaning(event), terms=(event,)))
            use_conditionals(context)


def _with_bounds(context: Context, focus: Sequence[Proof], depth: int) -> Iterator[Proof | None]:
    """Bound an infimum from below, or an operator norm from above, so as to contradict the goal or a strict fact."""
    strict = [row for row in fact_rows(context) if row.op is Op.GT]
    values = dict.fromkeys(
        Quotient(row.polynomial) for row in fact_rows(context, focus) + strict if row.op is not Op.EQ
    )
    for value, atom in [(each, atom) for each in values for atom in sorted(each.atoms())]:
        kind = context.atoms[atom].kind
        if kind not in (Kind.INFIMUM, Kind.OPERATOR_NORM) or (line := linear_in(value, atom)) is None:
            continue
        slope, subject, bound = context.term(line[0]), context.atom(atom).args[0], context.term(-line[1] / line[0])
        if ("bounded", atom) in context.done or not side(context, slope < 0 if kind is Kind.INFIMUM else slope > 0):
            continue
        inner = context.child()
        inner.done.add(("bounded", atom))
        if kind is Kind.INFIMUM:
            conditional = derive.rule("infimum", f=subject, c=bound)
        else:
            conditional = derive.rule("operator-norm-least", A=subject, c=bound)
        if (guard := prove(inner, conditional.conclusion.args[0], depth)) is not None:
            inner.add(derive.detach(conditional, guard))
            yield refute(inner, inner.relations[-1:], LINEAR)


def _by_cases(context: Context, offered: Iterator[Proof], refuter: Callable[[Context], Proof | None]) -> Proof | None:
    """On the first disjunction that is new."""
    disjunction = next((d for d in offered if ("cases", d.conclusion) not in context.done), None)
    if disjunction is None:
        return None
    branches = []
    for case in disjunction.conclusion.args:
        branch = context.child(derive.assume(case))
        branch.done.add(("cases", disjunction.conclusion))
        if disjunction in context.disjunctions:
            branch.written.append(case)
        falsity = refute(branch, branch.relations[len(context.relations) :], LINEAR) or refuter(branch)
        if falsity is None:
            return None
        branches.append(branch.close(falsity))
    return derive.cases(disjunction, branches)


def _disjunctions(context: Context, focus: Sequence[Proof]) -> Iterator[Proof]:
    """Those that are stated, the signs under absolute values, and the conditions of the proof's steps."""
    yield from (d for d in context.disjunctions if not any(side(context, case) for case in d.conclusion.args))
    yield from _signs_under_bars(context, focus)
    for conditional in context.conditionals:
        if conditional.conclusion.args[1] not in context.known:
            open_ = (part for part in conditional.conclusion.args[0].subterms() if comparison(part) is not None)
            for part in open_ if all(t.op is not Op.FORALL for t in conditional.conclusion.args[0].subterms()) else ():
                if not side(context, part) and not side(context, derive.opposite(part)):
                    yield derive.excluded_middle(part)
    powers = [context.atom(atom) for row in fact_rows(context, focus) for atom in sorted(row.polynomial.atoms())]
    for power in (power for power in powers if power.op is Op.POW):
        yield from (derive.excluded_middle(v >= 0) for v in (power.args[0], power) if not side(context, v >= 0))
    written = set(context.written)
    yield from _signs_under_bars(context, [fact for fact in context.relations if fact.conclusion in written])


def _signs_under_bars(context: Context, facts: Sequence[Proof]) -> Iterator[Proof]:
    terms = [context.atom(atom) for row in fact_rows(context, facts) for atom in sorted(row.polynomial.atoms())]
    bars = [s for term in terms for s in term.subterms() if s.op is Op.NORM and s.args[0].sort == REAL]
    for bar in reversed(bars):  # inner ones first
        if any(bar.free <= term.free for term in terms):
            yield derive.excluded_middle(bar.args[0] >= 0)


def _in_coordinates(context: Context, focus: Sequence[Proof], depth: int) -> Proof | None:
    free = sorted({v for term in context.written for v in term.free}, key=lambda v: v.name)
    vectors = [v for v in free if isinstance(v.sort, Space) and v.sort != REAL and v.sort.dimension in (2, 3)]
    vectors = [v for v in vectors if isinstance(v.sort, Space) and v.sort == euclidean(v.sort.dimension or 1)]
    if not vectors or "coordinates" in context.done:
        return None
    inner = context.child()
    inner.done.add("coordinates")
    for vector in vectors:
        inner.learn(Inference("coordinates", in_coordinates(vector), terms=(vector,)))
    return find_contradiction(inner, focus, depth)
