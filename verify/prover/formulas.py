"""Properties of a function that is given by a formula: criteria on its derivatives, and its infimum."""

from collections.abc import Iterator
from itertools import product

from flint import fmpq

from verify.kernel import Proof
from verify.kernel.algebra import comparison
from verify.kernel.intervals import End, Interval
from verify.properties import bounded_below, polyak_lojasiewicz
from verify.prover import derive
from verify.prover.arithmetic import positive_root, settle
from verify.prover.conditions import by_both_sides, side
from verify.prover.context import Context, Prove
from verify.prover.instances import solve_for
from verify.prover.subdivision import enclosure_of
from verify.prover.tools import Tool
from verify.terms import REAL, Map, Op, Operator, Space, Term, as_term, euclidean, is_opaque, value_at
from verify.terms.build import (
    coordinates,
    differentiable_at,
    domain_of,
    equal,
    function,
    gradient,
    infimum,
    variable,
)

LIKELY_MINIMIZERS = tuple(map(fmpq, ("0", "1", "-1", "2", "-2", "1/2", "-1/2", "3", "-3")))
DERIVATIVES = (Op.GRADIENT, Op.JACOBIAN, Op.DIFFERENTIABLE_AT)
SPACES = (REAL, euclidean(2), euclidean(3))


def is_explicit(f: Term) -> bool:
    """Whether it is a real function on ℝ, ℝ² or ℝ³ in which only numbers are unknown."""
    if not isinstance(f.sort, Map) or f.sort.codomain != REAL or f.sort.domain not in SPACES or is_opaque(f):
        return False
    return all(free.sort in SPACES for free in f.free)


def is_elementary(f: Term) -> bool:
    """Whether it is a real function on any space that calls an operator, exp or the like, and no unknown map."""
    if not isinstance(f.sort, Map) or f.sort.codomain != REAL:
        return False
    calls = any(term.op is Op.ELEMENTARY or isinstance(term.sort, Operator) for term in f.subterms())
    return calls and all(isinstance(free.sort, Space | Operator) for free in f.free)


def with_positive_roots(context: Context, goal: Term) -> Context:
    """The chain rule needs to know that the roots in a formula are not zero."""
    inner = context
    for term in goal.subterms() if comparison(goal) or goal.op is Op.DIFFERENTIABLE_AT else ():
        if term.op in DERIVATIVES and term.free <= goal.free and not is_opaque(term.args[0]):
            for root in (part for part in value_at(*term.args).subterms() if part.data == "sqrt"):
                if root.free <= goal.free and (root > 0) not in inner.known and (proof := _positive(inner, root)):
                    inner = inner.child(proof)
    return inner


def _positive(context: Context, root: Term) -> Proof | None:
    defining = derive.rule("root", a=root.args[0])
    positive, guard = side(context, root.args[0] > 0), side(context, defining.conclusion.args[0])
    return positive and guard and positive_root(context, root, guard, positive)


def _gradient_formula(context: Context, f: Term) -> Term | None:
    point = context.search.fresh("u", domain_of(f))
    inner = with_positive_roots(context.child(), differentiable_at(f, point))
    if side(inner, differentiable_at(f, point)) is None:
        return None
    return function(point, inner.term(inner.value(gradient(f, point)), domain_of(f)))


def _name_of_gradient(tool: Tool) -> Term | None:
    """The g of a hypothesis "∇f(x) = g(x) for all x", in a lemma that concludes a property of f."""
    for hypothesis in tool.hypotheses:
        if hypothesis.op is Op.FORALL and hypothesis.args[1].op is Op.EQ:
            x, (left, right) = hypothesis.args[0], hypothesis.args[1].args
            if left.op is Op.GRADIENT and left.args == (tool.conclusion.args[0], x) and right.op is Op.APPLY:
                return right.args[0] if right.args[0].op is Op.VARIABLE and right.args[1] is x else None
    return None


def by_criterion(context: Context, goal: Term, prove: Prove) -> Proof | None:
    """Apply a lemma backwards, with the formula of the gradient for the name that the lemma gives it."""
    for tool in context.search.tools:
        if tool.conclusion.op is not Op.HAS or tool.conclusion.data != goal.data:
            continue
        name = _name_of_gradient(tool)
        if name is None or tool.formula.free != {name, *tool.conclusion.args}:
            continue
        if (formula := _gradient_formula(context, goal.args[0])) is None:
            return None
        values = {name: formula, **dict(zip(tool.conclusion.args, goal.args, strict=True))}
        conditional = derive.cite(tool.name, tool.formula, values)
        if conditional.conclusion.args[1] is goal and (guard := prove(context, conditional.conclusion.args[0])):
            return derive.detach(conditional, guard)
    return None


def with_infima(context: Context, goal: Term, prove: Prove) -> Context | None:
    """A context that knows the least value of each formula whose infimum the goal needs. None if there is none."""
    wanted = [term.args[0] for term in goal.subterms() if _needs_infimum(term) and term.free <= goal.free]
    new = [f for f in dict.fromkeys(wanted) if is_explicit(f) and ("infimum", f) not in context.done]
    if not new:
        return None
    inner = context.child()
    inner.done.update(("infimum", f) for f in new)
    for f in new:
        if not any(_attains(inner, f, point, prove) for point in _likely_minimizers(inner, f)):
            for fact in _lower_bound(inner, f, as_term(0), prove):
                inner.add(fact)
    return inner


def _lower_bound(context: Context, f: Term, floor: Term, prove: Prove) -> list[Proof]:
    """That f is bounded below, and that floor ≤ inf f, or else nothing."""
    conditional = derive.rule("infimum", f=f, c=floor)
    guard = prove(context, conditional.conclusion.args[0])
    return [] if guard is None else derive.parts(derive.detach(conditional, guard))


def _attains(context: Context, f: Term, point: Term, prove: Prove) -> bool:
    """Whether the point is a minimizer. If so, the context learns the infimum."""
    if side(context, differentiable_at(f, point)) and not context.value(gradient(f, point)).is_zero():
        return False
    if not (facts := _lower_bound(context, f, f(point), prove)):
        return False
    context.add(facts[0])
    between = context.child(facts[1], derive.specialize(derive.unfold(facts[0]), [point]))
    if (least := by_both_sides(between, equal(infimum(f), f(point)), side)) is not None:
        context.learn(least)
    return True


def _needs_infimum(term: Term) -> bool:
    return term.op is Op.INFIMUM or (term.op is Op.HAS and term.data in (bounded_below.name, polyak_lojasiewicz.name))


def _likely_minimizers(context: Context, f: Term) -> Iterator[Term]:
    """Where a linear gradient vanishes, and the lowest of some simple points."""
    unknowns = [variable(f"?{i}") for i in range(domain_of(f).dimension or 1)]
    point = coordinates(*unknowns)
    settle(context, [f(point)])
    if (solution := solve_for(context, gradient(f, point), unknowns)) is not None:
        yield coordinates(*(solution[unknown] for unknown in unknowns))
    value, atoms = context.value(f(point)), [min(context.value(unknown).atoms()) for unknown in unknowns]

    def height(chosen: tuple[fmpq, ...]) -> End:
        box = dict(zip(atoms, map(Interval.point, chosen), strict=True))
        return enclosure_of(context.atoms, value, box).upper

    yield coordinates(*min(product(LIKELY_MINIMIZERS, repeat=len(unknowns)), key=height))
