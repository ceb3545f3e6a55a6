"""Induction on a natural number that the goal uses as an index."""

from collections.abc import Sequence

from verify.kernel import Inference, Proof
from verify.kernel.algebra import comparison
from verify.kernel.logic import induction_premises
from verify.properties import differentiable
from verify.prover import derive
from verify.prover.conditions import side
from verify.prover.context import Context, Prove
from verify.prover.mentions import core_of, sides_of
from verify.terms import REAL, Op, Term, substitute
from verify.terms.build import forall, implies, is_sequence, natural


def _indices(goal: Term) -> set[Term]:
    found: set[Term] = set()
    for term in goal.subterms():
        if term.op in (Op.SUM, Op.POW) or (term.op in (Op.APPLY, Op.AT) and is_sequence(term.args[0])):
            found |= term.args[-1].free
    return found & goal.free


def _is_quantified(term: Term) -> bool:
    """That the terms of a sum are differentiable is only what its gradient takes for granted."""
    return term.op is Op.FORALL and core_of(term)[1].data != differentiable.name


def induction_variable(context: Context, goal: Term) -> Term | None:
    """The newest index, unless some universal fact depends on it: that would not move with it."""
    declares = goal.op is Op.IMPLIES and goal.args[0].op is Op.NATURAL and goal.args[0] not in context.known
    if "induction" in context.done or declares or any(map(_is_quantified, goal.subterms())):
        return None  # a quantifier's own variable comes first
    indices = _indices(goal)
    naturals = [fact.conclusion.args[0] for fact in reversed(context.others) if fact.conclusion.op is Op.NATURAL]
    fixed = {v for formula in context.written if formula.op is Op.FORALL for v in formula.free}
    return next((k for k in naturals if k in indices and k not in fixed), None)


def is_about_one_step(goal: Term, k: Term) -> bool:
    """It relates terms near k, and no first term, so the recurrence is likelier to give it than induction."""
    indices = {t.args[1] for t in goal.subterms() if t.op in (Op.APPLY, Op.AT) and is_sequence(t.args[0])}
    return len(indices) > 1 and all(k in index.free for index in indices)


def _first_index(context: Context, k: Term, about: Sequence[Proof]) -> int:
    """The greatest whole c of the facts k ≥ c, or 0."""
    bounds = filter(None, (sides_of(fact.conclusion) for fact in about))
    floors = [context.value(small).constant() for small, large in bounds if large is k]
    return max([0, *(int(c.p) for c in floors if c is not None and c.q == 1)])


def by_induction(context: Context, goal: Term, k: Term, prove: Prove) -> Proof | None:
    """From the least value of k. What is assumed of k becomes part of the statement."""
    about = [fact for fact in context.relations if k in fact.conclusion.free and fact.conclusion is not (k >= 0)]
    about = [f for f in about if all(v.sort == REAL for v in f.conclusion.free) and comparison(f.conclusion)]
    first, n = _first_index(context, k, about), context.search.fresh("n", REAL)
    count = k - first if first else k
    if (counts := side(context, natural(count))) is None:
        return None
    guard = derive.join(about)
    claim = substitute(implies(guard.conclusion, goal) if about else goal, {k: n + first if first else n})
    statement = forall([n], claim, [natural(n)])
    inner = context.child()
    inner.written = [formula for formula in inner.written if k not in formula.free]
    premises = []
    for premise in induction_premises(statement):
        if (proof := prove(inner, premise)) is None:
            return None
        premises.append(proof)
    every = Inference("induction", statement, tuple(premises))
    at_k = derive.detach(derive.specialize(every, [count]), counts)
    return context.restated(
        derive.detach(at_k, context.restated(guard, at_k.conclusion.args[0])) if about else at_k, goal
    )
