"""Goals, taken apart down to one relation that can be denied."""

from functools import partial

from verify.kernel import Inference, Proof
from verify.kernel.algebra import comparison
from verify.kernel.logic import expansion
from verify.kernel.polynomial import factorise
from verify.properties import bounded_below
from verify.prover import derive
from verify.prover.arithmetic import (
    FEW_PRODUCTS,
    LINEAR,
    by_sign,
    fact_rows,
    settle,
)
from verify.prover.conditions import by_both_sides, by_identity, by_shape, side
from verify.prover.context import Context
from verify.prover.contradictions import LINEAR_ONLY, MAX_DEPTH, find_contradiction
from verify.prover.formulas import by_criterion, is_elementary, is_explicit, with_infima, with_positive_roots
from verify.prover.induction import by_induction, induction_variable, is_about_one_step
from verify.prover.instances import choices
from verify.prover.mentions import Mentions, replaced
from verify.prover.occasions import use_occasions
from verify.prover.refutation import refute
from verify.prover.rows import POSITIVE
from verify.prover.saturation import has_reasons, instantiate, use_cited, use_conditionals, use_tools
from verify.prover.witnesses import by_failing_instance
from verify.terms import REAL, Op, Term, as_term, body_at, substitute
from verify.terms.build import FALSE, domain_of, forall, infimum, zero

DETOUR_SHARE = 0.6  # of the time that is left


def prove(context: Context, goal: Term, depth: int = MAX_DEPTH) -> Proof | None:
    if goal in context.known:
        return context.known[goal]
    if goal is FALSE:
        return find_contradiction(context, [], depth, prove)
    context.search.tick()
    if context.search.thorough and depth == MAX_DEPTH and (proof := _by_detour(context, goal)) is not None:
        return proof
    if depth > 0 and (k := induction_variable(context, goal)) is not None:
        return _indexed(context, goal, k, depth)
    again = partial(prove, depth=depth)
    context = with_positive_roots(context, goal)
    if (informed := with_infima(context, goal, partial(prove, depth=min(depth, 0)))) is not None:
        return prove(informed, goal, depth)
    if goal.op in (Op.AND, Op.FORALL) and has_reasons(context):  # applied once, for all the parts
        inner = context.child()
        use_cited(inner, [goal, *inner.written], partial(prove, depth=max(depth - 1, 0)))
        proof = prove(inner, goal, depth)
        return proof and inner.close(proof)
    if goal.op is Op.FORALL and (found := context.find(goal, context.universals)) is not None:
        return found
    if goal.op in (Op.AND, Op.IMPLIES, Op.FORALL):
        return by_shape(context, goal, again)
    if comparison(goal) is not None:
        return by_identity(context, goal) or _by_factors(context, goal) or _relation(context, goal, depth)
    if (proof := side(context, goal)) is not None:
        return proof
    if goal.op in (Op.OR, Op.NOT):
        return _by_counterexample(context, goal, depth) or _by_contradiction(context, goal, depth)
    if _is_about_formula(goal) or (goal.op is Op.HAS and is_elementary(goal.args[0])):
        if (proof := by_criterion(context, goal, partial(prove, depth=min(depth, 0)))) is not None:
            return proof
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


def at_once(context: Context, goal: Term) -> Proof | None:
    """Part by part from the facts at hand, with no lemma and no instance."""
    if goal in context.known:
        return context.known[goal]
    if goal.op in (Op.AND, Op.IMPLIES, Op.FORALL):
        return by_shape(context, goal, at_once)
    inner = context.child()
    use_conditionals(inner)
    proof = side(inner, goal)
    if proof is None and comparison(goal) is not None:
        denied = derive.assume(derive.opposite(goal))
        inner.add(denied)
        falsity = refute(inner, [denied], LINEAR) or refute(inner, [denied], FEW_PRODUCTS, splits=0)
        proof = falsity and derive.by_contradiction(goal, falsity)
    return proof and inner.close(proof)


def _by_detour(context: Context, goal: Term) -> Proof | None:
    from verify.prover.detours import by_detour  # which most runs never need

    core = goal
    while core.op is Op.IMPLIES:
        core = core.args[1]
    if ("detour", core) in context.done:
        return None
    context.done.add(("detour", core))
    return context.search.within(DETOUR_SHARE * context.search.tick(), partial(by_detour, context, goal, prove))


def _indexed(context: Context, goal: Term, k: Term, depth: int) -> Proof | None:
    inner = context.child()
    inner.done.add("induction")
    is_direct = any(term.op is Op.SUM for term in goal.subterms()) or is_about_one_step(goal, k)
    return (
        (None if context.search.is_inductive else prove(inner, goal, depth=-1 if is_direct else LINEAR_ONLY))
        or by_induction(inner, goal, k, partial(prove, depth=depth))
        or prove(inner, goal, depth)
    )


def _is_about_formula(goal: Term) -> bool:
    return goal.op is Op.HAS and is_explicit(goal.args[0])


def _by_counterexample(context: Context, goal: Term, depth: int) -> Proof | None:
    """That a formula lacks a property."""
    if goal.op is not Op.NOT:
        return None
    held = context.child(derive.assume(goal.args[0]))
    if not any(_is_about_formula(fact.conclusion) for fact in held.properties[len(context.properties) :]):
        return None
    for universal in held.universals[len(context.universals) :]:
        if (falsity := by_failing_instance(held, universal, partial(prove, depth=min(depth, 0)))) is not None:
            return derive.by_contradiction(goal, held.close(falsity))
    return None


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
    use_occasions(context, partial(prove, depth=-1))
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
    falsity = find_contradiction(inner, focus, depth, prove)
    return falsity and derive.by_contradiction(goal, inner.close(falsity))
