"""Goals by their shape, and the cheap proofs of side conditions."""

from typing import Protocol

from verify.kernel import Inference, Proof
from verify.kernel.algebra import comparison
from verify.kernel.calculus import NoRule, chain_rule
from verify.kernel.logic import expansion
from verify.properties import PROPERTIES, convex_set, differentiable, square_integrable
from verify.prover import derive, rows
from verify.prover.arithmetic import LINEAR, PRODUCTS, by_sign, fact_rows, settle
from verify.prover.context import Context, Prove, consequence, freed
from verify.prover.instances import choices
from verify.prover.integrals import prove_integrable
from verify.prover.lebesgue import version_facts
from verify.prover.matching import by_matching
from verify.prover.means import prove_regularity
from verify.prover.mentions import Mentions
from verify.prover.naturals import prove_natural
from verify.prover.refutation import refute
from verify.prover.sets import prove_membership
from verify.prover.tools import weakenings
from verify.terms import OUTCOMES, REAL, Op, Term, body_at, is_opaque, unnamed
from verify.terms.build import TRUE, is_sequence, subset


class Deeper(Protocol):
    """The full prover, with the depth of case splits and auxiliary goals that it has left."""

    def __call__(self, context: Context, goal: Term, depth: int) -> Proof | None: ...


def by_shape(context: Context, goal: Term, prove: Prove) -> Proof | None:
    """One step of natural deduction, for a conjunction, implication, universal statement or definition."""
    if goal.op is Op.AND:
        parts = []
        for part in goal.args:
            if (proof := prove(context, part)) is None:
                return None
            parts.append(proof)
        return derive.join(parts)
    if goal.op is Op.IMPLIES:
        inner = context.assuming(goal.args[0])
        proof = by_matching(inner, goal.args[1], side) or prove(inner, goal.args[1])
        return proof and derive.discharge(goal.args[0], inner.close(proof))
    if goal.op is Op.FORALL:
        variable = context.search.fresh(goal.args[0].name, goal.args[0].sort)
        inner = context.child()  # so that no fact about the variable outlives it
        if variable.sort == OUTCOMES:
            inner.meet(variable)
        body = body_at(goal, variable)
        proof = by_matching(inner, body, side) or prove(inner, body)
        return proof and derive.generalize(variable, inner.close(proof), goal)
    if (meaning := expansion(goal)) is not None:
        proof = prove(context, meaning)
        return proof and derive.fold(goal, proof)
    return None


def by_identity(context: Context, goal: Term) -> Proof | None:
    """A relation whose two sides have one normal form."""
    compared = comparison(goal)
    if compared is None or compared[0] not in (Op.GE, Op.EQ):
        return None
    settle(context, [goal])
    if not context.value(compared[1]).is_zero():
        return None
    denied = fact_rows(context, [derive.assume(derive.opposite(goal))])
    return derive.by_contradiction(goal, rows.contradiction(context, denied))


def by_both_sides(context: Context, goal: Term, prove: Prove) -> Proof | None:
    """An equation of scalars, as two inequalities."""
    left, right = goal.args
    if (below := prove(context, left <= right)) is None or (above := prove(context, right <= left)) is None:
        return None
    apart = derive.assume(derive.opposite(goal))
    one = rows.POSITIVE
    summands = [rows.Row(one.polynomial, Op.GT, (apart,)), rows.Row(one.polynomial, Op.GE, (below, above))]
    return derive.by_contradiction(goal, rows.contradiction(context, summands))


def side(context: Context, goal: Term) -> Proof | None:
    """From the facts at hand: no lemma is applied, and failing is quick."""
    if goal is TRUE:
        return derive.TRUTH
    if goal in context.known:
        return context.known[goal]
    if goal in context.shown:
        return context.shown[goal]
    key = "side", goal, len(context.others), len(context.properties), len(context.using)
    if key in context.failed:
        return None
    context.search.tick()
    context.failed.add(key)  # also while it is being tried, since inclusions can form a circle
    proof = _side(context, goal)
    if proof is not None:
        context.shown[goal] = proof
    return proof


def _side(context: Context, goal: Term) -> Proof | None:
    if (compared := comparison(goal)) is not None:
        return _relation(context, goal, compared[0], compared[1])
    if goal.op in (Op.HAS, Op.HAS_MEAN, Op.DIFFERENTIABLE_AT, Op.MEMBER):
        if goal.op is Op.HAS and goal.args[0].op is Op.AT and context.find(goal, context.properties) is None:
            use_member(context, goal.args[0])
        for fact in version_facts(goal):
            context.add(fact)
        if (matched := by_matching(context, goal, side)) is not None:
            return matched
    if goal.op is Op.MEMBER:
        if unnamed(goal.args[1]).op is not Op.WHOLE:
            settle(context, [goal])
        return prove_membership(context, goal, side)
    if goal.op is Op.HAS:
        return context.find(goal, context.properties) or _property(context, goal) or _weaker(context, goal)
    if goal.op is Op.OR:
        proof = next(filter(None, (side(context, case) for case in goal.args)), None)
        return proof and Inference("either", goal, (proof,))
    if goal.op not in (Op.AND, Op.IMPLIES, Op.FORALL):
        settle(context, [goal])
        if (found := context.find(goal, context.others)) is not None:
            return found
    if goal.op is Op.NATURAL:
        return prove_natural(context, goal, side)
    if goal.op in (Op.HAS_MEAN, Op.MEASURABLE):
        return prove_regularity(context, goal, side)
    if goal.op is Op.INTEGRABLE:
        return prove_integrable(context, goal, side)
    if goal.op is Op.DIFFERENTIABLE_AT:
        return _differentiable_at(context, goal) or _inside_or_outside(context, goal)
    return by_shape(context, goal, side)


def use_member(context: Context, member: Term) -> None:
    """Take at this index the properties that all the functions of a sequence have."""
    family, index = member.args
    for universal in list(context.universals) if is_sequence(family) else ():
        bound, body = universal.conclusion.args
        key = "member", universal.conclusion, index
        if bound.sort == REAL and key not in context.done and _has_property(body, family(bound)):
            context.done.add(key)
            if (fact := freed(context, derive.specialize(universal, [index]), side)) is None:
                context.done.remove(key)
            else:
                context.add(fact)


def _has_property(formula: Term, subject: Term) -> bool:
    if formula.op in (Op.AND, Op.IMPLIES):
        return any(_has_property(part, subject) for part in formula.args[formula.op is Op.IMPLIES :])
    return formula.op is Op.HAS and formula.args[0] is subject


def _relation(context: Context, goal: Term, op: Op, difference: Term) -> Proof | None:
    if (proof := by_identity(context, goal)) is not None:
        return proof
    settle(context, [goal])
    if op in (Op.GE, Op.GT):
        return by_sign(context, goal)
    if op is Op.EQ:
        return by_both_sides(context, goal, side) if difference.sort == REAL and goal.op is Op.EQ else None
    inner = context.assuming(derive.opposite(goal))
    focus = [inner.known[derive.opposite(goal)]]
    falsity = refute(inner, focus, LINEAR, splits=0) or refute(inner, focus, PRODUCTS, splits=0)
    return falsity and derive.by_contradiction(goal, falsity)


def _property(context: Context, goal: Term) -> Proof | None:
    """One that holds by construction, or on a larger set."""
    subject = unnamed(goal.args[0])
    if goal.data in (differentiable.name, convex_set.name):
        return (
            None
            if subject.op is Op.VARIABLE or (goal.data == differentiable.name and is_opaque(subject))
            else by_shape(context, goal, side)
        )
    if goal.data == square_integrable.name:
        return by_shape(context, goal, side)
    if not PROPERTIES[goal.data].has_domain:
        return None
    forms = [context.form(arg) for arg in goal.args[:-1]]
    for fact in context.properties:
        *held, domain = fact.conclusion.args
        if fact.conclusion.data == goal.data and list(map(context.form, held)) == forms:
            if side(context, subset(goal.args[-1], domain)) is not None:
                return by_shape(context, goal, _by_instance)
    return None


def _weaker(context: Context, goal: Term) -> Proof | None:
    for conditional in weakenings(context, goal):
        if conditional.conclusion.op is Op.IMPLIES and (fact := consequence(context, conditional, side)) is not None:
            return context.find(goal, derive.parts(fact))
    return None


def _by_instance(context: Context, goal: Term) -> Proof | None:
    """As `side`, but a relation may also be an instance of a universal fact."""
    if comparison(goal) is None:
        return side(context, goal) if goal.op in (Op.HAS, Op.MEMBER) else by_shape(context, goal, _by_instance)
    settle(context, [goal])
    mentions, form = Mentions(context, [goal]), context.form(goal)
    for universal in list(context.universals):
        for values in choices(context, universal.conclusion, mentions):
            fact = derive.specialize(universal, values)
            if fact.conclusion.op is Op.IMPLIES and context.form(fact.conclusion.args[1]) == form:
                if (guard := side(context, fact.conclusion.args[0])) is not None:
                    return context.restated(derive.detach(fact, guard), goal)
    return side(context, goal)


def _inside_or_outside(context: Context, goal: Term) -> Proof | None:
    """Differentiability at a point, from one fact for the points of a set and another for the rest."""
    point = goal.args[1]
    for universal in context.universals:
        bound, body = universal.conclusion.args
        if bound.sort == point.sort and body.op is Op.IMPLIES and body.args[0].op is Op.NOT:
            split = derive.excluded_middle(body_at(universal.conclusion, point).args[0].args[0])
            branches = [context.assuming(case) for case in split.conclusion.args]
            proofs = [branch.close(proof) for branch in branches if (proof := by_matching(branch, goal, side))]
            if len(proofs) == len(branches):
                return derive.cases(split, proofs, goal)
    return None


def _differentiable_at(context: Context, goal: Term) -> Proof | None:
    f, point = goal.args
    if (everywhere := context.find(differentiable(f), context.properties)) is not None:
        return context.restated(derive.specialize(derive.unfold(everywhere), [point]), goal)
    try:
        settle(context, [chain_rule(f, point)[0]])
    except NoRule:
        return None
    if not context.algebra.is_differentiable(f, point):
        settle(context)  # the first look has noted which signs it needs
    return Inference("chain rule", goal, using=context.using) if context.algebra.is_differentiable(f, point) else None
