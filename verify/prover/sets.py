"""Showing that a point lies in a set."""

from collections.abc import Iterator
from itertools import combinations

from verify.kernel import Inference, Proof
from verify.kernel.atoms import Kind
from verify.kernel.logic import expansion
from verify.properties import convex_set
from verify.prover import derive
from verify.prover.context import Context, Prove
from verify.prover.instances import solve_for
from verify.prover.mentions import Mentions
from verify.terms import REAL, Op, Term, as_term, body_at, unnamed
from verify.terms.build import domain_of, member, variable

_WEIGHT = variable("?t", REAL)


def prove_membership(context: Context, goal: Term, side: Prove) -> Proof | None:
    point, domain = goal.args
    if (found := context.find(goal, context.others)) is not None:
        return found
    meaning = expansion(goal)
    if meaning is not None and meaning.op is Op.EXISTS:
        for witness in _witnesses(context, point, unnamed(domain)):
            if (body := side(context, body_at(meaning, witness))) is not None:
                return derive.fold(goal, Inference("witness", meaning, (body,), (witness,)))
    elif meaning is not None and (body := side(context, meaning)) is not None:
        return derive.fold(goal, body)
    for conditional in _ways_in(context, point, domain):
        if (guard := side(context, conditional.conclusion.args[0])) is not None:
            return context.restated(derive.detach(conditional, guard), goal)
    return None


def _witnesses(context: Context, point: Term, domain: Term) -> Iterator[Term]:
    if domain.op is Op.SEGMENT:
        start, end = domain.args
        solution = solve_for(context, start + _WEIGHT * (end - start) - point, [_WEIGHT])
        yield as_term(0) if solution is None else solution[_WEIGHT]
        return
    f, value = domain.args[0], context.value(point)
    candidates = Mentions(context, [point]).points(unnamed(f))
    if (atom := value.as_atom()) is not None and context.atoms[atom].kind is Kind.VALUE:
        candidates.append(context.atom(atom).args[1])
    yield from (z for z in candidates if z.sort == domain_of(f) and context.value(f(z)) == value)


def _ways_in(context: Context, point: Term, domain: Term) -> Iterator[Proof]:
    """Implications that end in this membership."""
    form = context.form(domain)

    def about_domain(facts: list[Proof], op: Op, position: int) -> list[Proof]:
        return [f for f in facts if f.conclusion.op is op and context.form(f.conclusion.args[position]) == form]

    for inclusion in about_domain(context.others, Op.SUBSET, 1):
        yield derive.specialize(derive.unfold(inclusion), [point])
    for universal in context.universals:
        bound, body = universal.conclusion.args
        if body.op is Op.IMPLIES and bound.sort == point.sort and body.args[1] is member(bound, domain):
            yield derive.specialize(universal, [point])
    for convexity in about_domain(context.properties, Op.HAS, 0):
        if convexity.conclusion.data == convex_set.name:
            members = [fact.conclusion.args[0] for fact in about_domain(context.others, Op.MEMBER, 1)]
            for start, end in combinations(dict.fromkeys(members), 2):
                if (solution := solve_for(context, start + _WEIGHT * (end - start) - point, [_WEIGHT])) is not None:
                    yield derive.specialize(derive.unfold(convexity), [start, end, solution[_WEIGHT]])
