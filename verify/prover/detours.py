"""Other routes to an inequality, which the thorough search tries first: each leads to goals for the quick search."""

from collections.abc import Iterator, Sequence
from functools import partial
from typing import Protocol

from verify.kernel import Inference, Proof
from verify.kernel.atoms import Kind
from verify.properties import lipschitz, smooth
from verify.prover import derive
from verify.prover.arithmetic import fact_rows, settle
from verify.prover.conditions import by_both_sides, by_identity, by_shape, side
from verify.prover.context import Context, Prove, freed
from verify.prover.formulas import is_elementary, is_explicit
from verify.prover.identities import as_exponentials, expand_calls
from verify.prover.invariants import by_initial_bounds, by_invariant, by_iteration_count, by_path_length
from verify.prover.logarithms import by_logarithms
from verify.prover.mentions import sides_of
from verify.prover.moments import by_least_term, by_moments
from verify.prover.radicals import by_isolating_roots, by_squaring
from verify.prover.rows import atoms_of
from verify.prover.saturation import use_conditionals
from verify.prover.termwise import by_potential, by_tail
from verify.terms import REAL, Op, Space, Term, body_at, substitute
from verify.terms.build import equal, exists, function, norm

QUICK_SECONDS = 1.5  # for each goal on a route
MAX_NAMED = 4


class Route(Protocol):
    def __call__(self, context: Context, goal: Term, prove: Prove) -> Iterator[Proof | None]: ...


def by_detour(context: Context, goal: Term, prove: Prove, routes: Sequence[Route] | None = None) -> Proof | None:
    if goal.op is Op.IMPLIES or (goal.op is Op.FORALL and routes):  # before induction would take it
        return by_shape(context, goal, partial(by_detour, prove=prove, routes=routes))
    if goal.op is Op.EQ and goal.args[0].sort == REAL:
        return by_both_sides(context, goal, partial(by_detour, prove=prove, routes=(by_logarithms,)))
    routes = list(_ROUTES) if routes is None else routes
    for position, route in enumerate(routes if sides_of(goal) else ()):
        inner = context.child()
        onward = partial(_onward, prove=prove, routes=routes[position + 1 :] if _ROUTES[route] else ())
        if (proof := next(filter(None, route(inner, goal, onward)), None)) is not None:
            return inner.close(proof)
    return None


def _onward(context: Context, goal: Term, prove: Prove, routes: Sequence[Route]) -> Proof | None:
    proof = context.search.quickly(QUICK_SECONDS, partial(prove, context.child(), goal))
    return proof or by_detour(context, goal, prove, routes)


def _by_property(context: Context, goal: Term, prove: Prove) -> Iterator[Proof | None]:
    """|f(x) − f(y)| ≤ K·|x − y| for a formula f, or the same of its gradient, follows from a bound on a derivative."""
    match sides_of(goal):
        case (Term(op=Op.NORM, args=(Term(op=Op.SUB, args=(first, second)),)), large):
            ends = [*(first.free - second.free), *(second.free - first.free)]
            if len(ends) != 2 or ends[0].sort != ends[1].sort or not isinstance(ends[0].sort, Space):
                return
            (x, y), is_gradient = ends, first.op is Op.GRADIENT and first.args[1] is ends[0]
            if (not is_gradient and first.sort != REAL) or context.value(x) == context.value(y):
                return
            f = first.args[0] if is_gradient else function(x, first)
            if (is_explicit(f) or is_elementary(f)) and substitute(first, {x: y}) is second:
                constant = context.term(context.value(large) / context.value(norm(x - y)))
                if constant.free.isdisjoint(ends):
                    if held := prove(context, (smooth if is_gradient else lipschitz)(f, constant)):
                        bound = derive.specialize(derive.parts(derive.unfold(held))[-1], ends)
                        yield (fact := freed(context, bound, side)) and prove(context.child(fact), goal)


def _by_exponentials(context: Context, goal: Term, prove: Prove) -> Iterator[Proof | None]:
    """Powers such as 2^(−k) in the goal and in the facts, which only the laws of exp relate."""
    if any(term.op is Op.POW and term.args[1].free for term in goal.subterms()):
        use_conditionals(context)
        settle(context, [goal])
        facts = [derive.assume(goal), *context.relations]
        if as_exponentials(context, atoms_of(fact_rows(context, facts))):
            expand_calls(context, atoms_of(fact_rows(context, facts)))
            yield prove(context, goal)


def _by_naming(context: Context, goal: Term, prove: Prove) -> Iterator[Proof | None]:
    """A norm or a mean with a name is a parameter, so the weights of the facts may be any polynomials in it."""
    settle(context, [goal])
    monomials = [m for row in fact_rows(context, [derive.assume(goal)]) for m in row.polynomial.terms]
    kinds = {atom: context.atoms[atom].kind for monomial in monomials for atom in monomial}
    chosen = {atom for atom, kind in kinds.items() if kind is Kind.NORM and Kind.INNER in kinds.values()}
    chosen |= {atom for m in monomials for atom in m if kinds[atom] is Kind.EXPECTATION and m.count(atom) > 1}
    if 0 < len(chosen) <= MAX_NAMED:
        for value in map(context.atom, sorted(chosen)):
            name = context.search.fresh("r", REAL)
            named = exists(name, equal(value, name))
            if (itself := by_identity(context, body_at(named, value))) is not None:
                context.add(Inference("witness", named, (itself,), (value,)))
        yield prove(context, goal)


# With each, whether its goals may take the routes after it.
_ROUTES: dict[Route, bool] = {
    _by_property: False,
    by_tail: False,
    by_least_term: True,
    by_iteration_count: True,
    by_logarithms: False,
    _by_exponentials: False,
    by_path_length: True,
    by_initial_bounds: True,
    by_squaring: True,
    by_invariant: False,
    by_potential: True,
    by_moments: True,
    by_isolating_roots: False,
    _by_naming: False,
}
