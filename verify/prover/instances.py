"""Choosing values for the variables of a universal fact.

A variable that is a function's argument takes the points at which that function is mentioned. One that
sits inside an argument, as t in f(t·x + (1 − t)·y), is solved for. One that ranges over a set takes the
set's known points. Any other takes the written vectors.
"""

from collections.abc import Iterator, Mapping, Sequence
from functools import lru_cache
from itertools import islice, product
from typing import NamedTuple

from verify.kernel.logic import instance
from verify.kernel.polynomial import Quotient
from verify.prover.arithmetic import settle
from verify.prover.context import Context
from verify.prover.linear import Vector, coefficients, entries, linear_in, solve
from verify.prover.mentions import VECTOR, Mention, Mentions, mentions_in
from verify.prover.squares import directions
from verify.terms import OUTCOMES, REAL, Op, Space, Term, as_term, substitute
from verify.terms.build import conjuncts, domain_of, is_sequence, variable, zero

MAX_INSTANCES = 80
MAX_GUESSES = 6

Values = Mapping[Term, Term]


class Shape(NamedTuple):
    unknowns: tuple[Term, ...]
    heads: Mapping[Term, tuple[Term | str, ...]]  # the functions that take an unknown as their argument
    patterns: tuple[Mention, ...]
    shifts: tuple[tuple[Term, Mention], ...]  # an index with a use such as x(k + 1)
    regions: Mapping[Term, Term]  # for an unknown that no function's name takes, the set that it ranges over


@lru_cache(maxsize=1 << 10)
def _shape(universal: Term) -> Shape:
    unknowns, formula = list[Term](), universal
    while formula.op is Op.FORALL:
        unknowns.append(variable(f"?{len(unknowns)}", formula.args[0].sort))
        formula = formula.args[1]
    general = instance(universal, unknowns)
    uses = [m for m in mentions_in(general) if m.head != VECTOR and m.argument is not None]
    uses = [m for m in uses if isinstance(m.head, str) or m.head.free.isdisjoint(unknowns)]
    heads = {unknown: found for unknown in unknowns if (found := tuple(m.head for m in uses if m.argument is unknown))}
    patterns = [m for m in uses if m.argument is not None and (m.argument.free & set(unknowns)) - heads.keys()]
    shifted = [m for m in uses if m.head == "exponent" or (isinstance(m.head, Term) and is_sequence(m.head))]
    shifts = [
        (k, m)
        for k in heads
        for m in shifted
        if m.argument is not None and m.argument is not k and m.argument.free == {k}
    ]
    regions = {
        unknown: region
        for unknown, region in _ranges(general)
        if unknown in unknowns and region.op is not Op.WHOLE and region.free.isdisjoint(unknowns)
        if all(isinstance(head, Term) and head.op is Op.LAMBDA for head in heads.get(unknown, ()))
    }
    heads = {**dict.fromkeys(regions, ()), **heads}
    patterns = [m for m in patterns if m.argument is not None and (m.argument.free & set(unknowns)) - heads.keys()]
    return Shape(tuple(unknowns), heads, tuple(patterns), tuple(shifts), regions)


def _ranges(formula: Term) -> Iterator[tuple[Term, Term]]:
    """The points that the formula's conditions put into sets."""
    while formula.op is Op.IMPLIES:
        guard, formula = formula.args
        for part in conjuncts(guard):
            if part.op is Op.MEMBER:
                yield part.args[0], part.args[1]
            elif part.op is Op.SUBSET and part.args[0].op is Op.SEGMENT:
                yield from ((end, part.args[1]) for end in part.args[0].args)


def _members(context: Context, region: Term, mentions: Mentions) -> list[Term]:
    """Those that are known, and then the written vectors, which may yet be shown to lie in the set."""
    form, facts = context.form, [fact.conclusion for fact in context.others]
    known = [fact.args[0] for fact in facts if fact.op is Op.MEMBER and form(fact.args[1]) == form(region)]
    return known + _written(context, domain_of(region), mentions)


def choices(context: Context, universal: Term, mentions: Mentions) -> list[tuple[Term, ...]]:
    unknowns, heads, patterns, shifts, regions = _shape(universal)
    offered = {unknown: [p for head in found for p in mentions.points(head)] for unknown, found in heads.items()}
    for k, (head, index) in shifts:
        solutions = (solve_for(context, index - point, [k]) for point in mentions.points(head) if index is not None)
        offered[k] = [solution[k] for solution in solutions if solution is not None] + offered[k]
    for unknown, region in regions.items():
        offered[unknown] += _members(context, region, mentions)
    points = [_distinct(context, found) for found in offered.values()]
    for unknown, candidates in zip(heads, points, strict=True):
        if not candidates and all(isinstance(head, Term) and head.op is Op.LAMBDA for head in heads[unknown]):
            candidates.append(zero(domain_of(unknown)))  # a linear map has one Jacobian, so any point will do
    direct = (dict(zip(heads, chosen, strict=True)) for chosen in _newest_last(points) if _apart(heads, chosen))
    solved = (values for start in direct for values in _solutions(context, patterns, unknowns, start, mentions))
    complete = (values for start in solved for values in _guesses(context, unknowns, start, mentions))
    found = [tuple(values[unknown] for unknown in unknowns) for values in islice(complete, MAX_INSTANCES + 1)]
    context.search.was_cut_short |= len(found) > MAX_INSTANCES
    return found


def _distinct(context: Context, terms: Sequence[Term]) -> list[Term]:
    distinct: dict[Quotient, Term] = {}
    for term in terms:
        distinct.setdefault(context.value(term), term)
    return list(distinct.values())


def _newest_last(candidates: Sequence[Sequence[Term]]) -> list[tuple[Term, ...]]:
    """Every combination, those of the earliest candidates first."""
    if len(candidates) < 2:
        return list(product(*candidates))
    indices = sorted(
        islice(product(*(range(len(c)) for c in candidates)), 20_000), key=lambda chosen: max(chosen, default=0)
    )
    return [tuple(c[i] for c, i in zip(candidates, chosen, strict=True)) for chosen in indices]


def _apart(heads: Mapping[Term, tuple[Term | str, ...]], chosen: Sequence[Term]) -> bool:
    """A two-point inequality says nothing at one point."""
    of_maps = [
        (found, point)
        for found, point in zip(heads.values(), chosen, strict=True)
        if found and isinstance(found[0], Term)
    ]
    return len(set(of_maps)) == len(of_maps)


def _solutions(
    context: Context, patterns: Sequence[Mention], unknowns: Sequence[Term], values: Values, mentions: Mentions
) -> Iterator[Values]:
    for _, pattern in patterns:
        if pattern is not None and (open_ := [u for u in unknowns if u in pattern.free and u not in values]):
            points = [point for head, other in patterns if other is pattern for point in mentions.points(head)]
            taken = set(map(context.value, values.values()))
            for point in (point for point in _distinct(context, points) if context.value(point) not in taken):
                context.search.tick()
                if (solution := solve_for(context, substitute(pattern, values) - point, open_)) is not None:
                    yield from _solutions(context, patterns, unknowns, {**values, **solution}, mentions)
            if len(unknowns) > 1:  # guessing several would make too many new points
                return
    yield values


def solve_for(
    context: Context, difference: Term, unknowns: Sequence[Term], varying: Term | None = None
) -> Values | None:
    """Values that make the difference vanish for every `varying`. It must be linear in some scalars or a vector."""
    rest, slopes = context.value(difference), list[Quotient]()
    atoms = {context.value(unknown).as_atom() for unknown in unknowns}
    for unknown in unknowns:
        atom = context.value(unknown).as_atom()
        if atom is None or (line := linear_in(rest, atom)) is None or not atoms.isdisjoint(line[0].atoms()):
            return None
        slopes.append(line[0])
        rest = line[1]
    if len(unknowns) == 1 and unknowns[0].sort != REAL:
        weights = None if slopes[0].is_zero() else [-rest / slopes[0]]
    elif all(unknown.sort == REAL for unknown in unknowns):
        *columns, target = (_entries(context, value, varying) for value in [*slopes, -rest])
        weights = solve(columns, target)
    else:
        return None
    if weights is None:
        return None
    solution = {u: context.term(weight, domain_of(u)) for u, weight in zip(unknowns, weights, strict=True)}
    if any(not value.free.isdisjoint(unknowns) for value in solution.values()):
        return None
    if any(weight.denominator.degree() for weight in weights):
        settle(context, list(solution.values()))
    return solution if context.value(substitute(difference, solution)).is_zero() else None


def _entries(context: Context, value: Quotient, varying: Term | None) -> Vector:
    if varying is None:
        return entries(context.atoms, value)
    fixed = {atom for atom in value.atoms() if varying not in context.atom(atom).free}
    return {key: Quotient.of(c, value.denominator) for key, c in coefficients(value.numerator, fixed).items()}


def _guesses(context: Context, unknowns: Sequence[Term], values: Values, mentions: Mentions) -> Iterator[Values]:
    open_ = [unknown for unknown in unknowns if unknown not in values]
    candidates = [_written(context, domain_of(unknown), mentions) for unknown in open_]
    for chosen in _newest_last(candidates):
        yield {**values, **dict(zip(open_, chosen, strict=True))}


def _written(context: Context, space: Space, mentions: Mentions) -> list[Term]:
    written = mentions.vectors(space)
    if space == OUTCOMES:
        return list(dict.fromkeys(v for term in context.written for v in term.free if v.sort == OUTCOMES))
    if space == REAL:
        free = (sorted(term.free, key=lambda v: ("#" not in v.name, v.name)) for term in context.written)
        scalars = list(dict.fromkeys(v for variables in free for v in variables if v.sort == REAL))
        named = [point for point in context.named_points if point.sort == REAL]
        return _distinct(context, [*named, *scalars[:MAX_GUESSES], *written, as_term(0), as_term(1)])
    # What the chain rule has put under an operator is written nowhere.
    values = [context.value(vector) for vector in mentions.vectors()]
    parts = [atom for value in values for atom in context.atoms.components(value)]
    bases = [Quotient.atom(context.atoms.peel(atom)[1]) for atom in parts]
    found = [context.term(vector) for vector in directions(context, [*values, *bases])]
    return [vector for vector in found if vector.sort == space][:MAX_GUESSES]
