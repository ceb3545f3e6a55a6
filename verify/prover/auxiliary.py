"""Points that the goal does not mention, of the kinds that textbooks use."""

from collections.abc import Iterator, Sequence
from functools import reduce
from itertools import chain, combinations, islice

from flint import fmpq

from verify.kernel import Proof
from verify.kernel.algebra import comparison
from verify.kernel.polynomial import ONE, UNIT, ZERO, Polynomial, Quotient
from verify.prover import derive, rows
from verify.prover.arithmetic import FEW_PRODUCTS, LINEAR, MULTIPLES, PRODUCTS, fact_rows, settle, sign
from verify.prover.conditions import side
from verify.prover.context import Context, freed
from verify.prover.linear import coefficients, entries
from verify.prover.mentions import Mentions, core_of, mentions_in
from verify.prover.norms import add_norm_facts
from verify.prover.refutation import refute
from verify.prover.rows import Row
from verify.prover.saturation import instantiate
from verify.prover.squares import directions
from verify.terms import REAL, Map, Op, Term, is_opaque
from verify.terms.build import domain_of, is_sequence

MAX_TRIES = 8
MAX_FACTS = 60  # with more, each new point brings too many instances
MAX_SPANNING = 4  # vectors, on the lines through each two of which a discriminant is taken


def at_new_points(context: Context, focus: Sequence[Proof]) -> Proof | None:
    """Partial averages of a point, or a step from it, one try at a time."""
    if len(context.relations) > MAX_FACTS:
        return None
    mentions, facts_about = Mentions(context, context.written), dict[Term, list[Term]]()
    for fact in context.universals:
        for f in _maps_in(fact.conclusion):
            facts_about.setdefault(f, []).append(fact.conclusion)
    places = [(f, point) for f in facts_about for point in mentions.points(f)]
    averages = (_partial_averages(context, point) for _, point in places)
    steps = ([point + step] for f, point in places for step in _steps(context, f, facts_about[f], mentions))
    for points in islice(filter(None, chain(averages, steps)), MAX_TRIES):
        inner = context.child()
        inner.named_points += points
        settle(inner, points)
        instantiate(inner, inner.written)
        if len(inner.relations) > len(context.relations):
            if (falsity := refute(inner, focus, LINEAR)) is None:
                add_norm_facts(inner, focus)
                falsity = refute(inner, focus, FEW_PRODUCTS)
            if falsity is not None:
                return inner.close(falsity)
    return None


def _maps_in(universal: Term) -> list[Term]:
    """The named functions that it applies to its variables."""
    variables, body = core_of(universal)
    heads = [f for f, point in mentions_in(body) if point is not None and not point.free.isdisjoint(variables)]
    maps = [f for f in dict.fromkeys(heads) if isinstance(f, Term) and isinstance(f.sort, Map)]
    return [f for f in maps if is_opaque(f) and not is_sequence(f)]


def _partial_averages(context: Context, point: Term) -> list[Term]:
    """Of the first two, three… of the vectors that the point is an average of."""
    parts = entries(context.atoms, context.value(point))
    if sum(parts.values(), ZERO) != ONE:
        return []
    found, total, weight = [], ZERO, ZERO
    for atom in context.atoms.components(context.value(point)) if len(parts) > 2 else ():
        total, weight = total + parts[atom] * Quotient.atom(atom), weight + parts[atom]
        if not weight.is_zero():
            found.append(context.term(total / weight, domain_of(point)))
    return found[1:-1]


def _steps(context: Context, f: Term, facts: Sequence[Term], mentions: Mentions) -> Iterator[Term]:
    """Along each written vector but the function's points: by 1 over a constant in its facts, or by 1."""
    space = domain_of(f)
    letters = sorted(set[Term]().union(*(fact.free for fact in facts)), key=lambda letter: letter.name)
    constants = [letter for letter in letters if letter.sort == REAL and side(context, letter > 0)]
    written = [v for v in mentions.vectors(space) if v not in mentions.points(f)]
    for vector in directions(context, map(context.value, written)):
        along = context.term(vector, space)
        for step in [*(along / constant for constant in constants), along]:
            yield from (-step, step)


def by_discriminants(context: Context, focus: Sequence[Proof]) -> Proof | None:
    """Of the universal facts that are quadratic along a line."""
    inner, t = context.child(), context.search.fresh("t", REAL)
    written = map(context.value, Mentions(context, context.written).vectors())
    spanning = {context.atoms.peel(atom)[1] for value in written for atom in context.atoms.components(value)}
    vectors = [context.atom(atom) for atom in sorted(spanning)[:MAX_SPANNING]]
    lines = [t, *(u + t * v for u, v in combinations(vectors, 2) if u.sort == v.sort)]
    for universal in (fact for fact in context.universals if not _maps_in(fact.conclusion)):
        for line in (line for line in lines if line.sort == universal.conclusion.args[0].sort):
            along = freed(inner, derive.specialize(universal, [line]), side)
            if along is not None and (fact := discriminant(inner, along, t)) is not None:
                inner.add(fact)
    if len(inner.relations) == len(context.relations):
        return None
    falsity = next(filter(None, (refute(inner, focus, effort) for effort in (LINEAR, MULTIPLES, PRODUCTS))), None)
    return falsity and inner.close(falsity)


def discriminant(context: Context, fact: Proof, t: Term) -> Proof | None:
    """4ac ≥ b², from a·t² + b·t + c ≥ 0 for every t, where a, c ≥ 0."""
    if (compared := comparison(fact.conclusion)) is None or compared[0] not in (Op.GE, Op.GT):
        return None
    (row,), atom = fact_rows(context, [fact]), min(context.value(t).atoms())
    others = row.polynomial.atoms() - {atom}
    powers, wanted = coefficients(row.polynomial, others), ((atom, atom), (atom,), ())
    if powers.keys() != set(wanted) or any(t in context.atom(other).free for other in others):
        return None
    a, b, c = (powers[power] for power in wanted)
    if not (leading := sign(context, a, Op.GE)) or not (constant := sign(context, c, Op.GE)):
        return None
    two, four = fmpq(2), fmpq(4)
    denied = rows.denial(context, (a * c).scaled(four) - b * b, Op.GE)
    square = _positive_sum(context, [denied, (leading * constant).scaled(four)])  # b²
    divisor = _positive_sum(context, [square, (square * leading).scaled(two)])
    # Between −b/2a and −2c/b, this t needs no case for a = 0 or c = 0.
    best = -context.term(b * (c.scaled(two) + b * b)) / context.term(divisor.polynomial)
    inner = context.child()
    inner.learn(divisor.facts[0])
    there = derive.specialize(derive.generalize(t, rows.as_fact(context, row)), [best])
    scaled = Row(UNIT, Op.GE, (there, *divisor.facts, *divisor.facts))  # b²·(4ac − b²)·(c + ab² + b²)
    summands = [scaled, *(square * denied * part for part in (constant, leading * square, square))]
    return rows.concluded(context, -denied.polynomial, Op.GE, rows.contradiction(inner, summands)).facts[0]


def _positive_sum(context: Context, summands: Sequence[Row]) -> Row:
    total = reduce(Polynomial.__add__, [row.polynomial for row in summands])
    falsity = rows.contradiction(context, [*summands, rows.denial(context, total, Op.GT)])
    return rows.concluded(context, total, Op.GT, falsity)
