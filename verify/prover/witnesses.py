"""Points at which a universal fact about a formula fails, which show that the formula lacks a property."""

import random
from collections.abc import Iterator, Sequence

from flint import fmpq

from verify.kernel import Proof
from verify.kernel.algebra import comparison
from verify.kernel.intervals import ABOVE, NOUGHT, End, Interval
from verify.kernel.logic import expansion, instance
from verify.kernel.polynomial import Quotient
from verify.prover import derive
from verify.prover.arithmetic import settle
from verify.prover.context import Context, Prove
from verify.prover.subdivision import coordinates_of, enclosure_of
from verify.terms import REAL, Op, Term, as_term, substitute, unnamed
from verify.terms.build import coordinates, domain_of

STARTS = 24
DRAWS = 20  # for each start, to meet the conditions
RADII = (1, 4, 16)
HALVINGS = 10
MAX_MOVES = 40


def by_failing_instance(context: Context, universal: Proof, prove: Prove) -> Proof | None:
    """A contradiction."""
    unknowns, points, formula = list[Term](), list[Term](), universal.conclusion
    while formula.op is Op.FORALL:
        entries = [context.search.fresh("u", REAL) for _ in range(domain_of(formula.args[0]).dimension or 0)]
        if not entries:
            return None
        unknowns += entries
        points.append(coordinates(*entries))
        formula = formula.args[1]
    body = instance(universal.conclusion, points)
    if body.op is not Op.IMPLIES or (claimed := comparison(body.args[1])) is None or claimed[0] is not Op.GE:
        return None
    inner = context.child()
    settle(inner, [claimed[1]])
    slacks = [inner.value(term) for term in (claimed[1], *_slacks(body.args[0]))]
    atoms = [min(inner.value(unknown).atoms()) for unknown in unknowns]
    if not set(coordinates_of(context.atoms, slacks[0])) <= set(atoms):  # no one point serves every parameter
        return None
    if (found := _violation(inner, atoms, slacks)) is None:
        return None
    values = dict(zip(unknowns, map(as_term, found), strict=True))
    conditional = derive.specialize(universal, [substitute(point, values) for point in points])
    guard, claim = conditional.conclusion.args
    if (met := prove(context, guard)) is None or (broken := prove(context, derive.opposite(claim))) is None:
        return None
    return derive.absurd(derive.detach(conditional, met), broken)


def _slacks(guard: Term) -> Iterator[Term]:
    """Values that are nonnegative where the guard holds."""
    if guard.op is Op.AND:
        yield from (slack for part in guard.args for slack in _slacks(part))
    elif (compared := comparison(guard)) is not None and compared[0] in (Op.GE, Op.GT):
        yield compared[1]
    elif guard.op is Op.MEMBER and (domain := unnamed(guard.args[1])).op is Op.SEGMENT and guard.args[0].sort == REAL:
        yield (guard.args[0] - domain.args[0]) * (domain.args[1] - guard.args[0])
    elif guard.op is Op.MEMBER and (meaning := expansion(guard)) is not None:
        yield from _slacks(meaning)


def _violation(context: Context, atoms: Sequence[int], slacks: Sequence[Quotient]) -> list[fmpq] | None:
    """Where the first slack is negative and no other is, by a compass search from seeded starts."""

    def height(point: Sequence[fmpq]) -> End:
        box = dict(zip(atoms, map(Interval.point, point), strict=True))
        if any(enclosure_of(context.atoms, slack, box).lower < NOUGHT for slack in slacks[1:]):
            return ABOVE
        return enclosure_of(context.atoms, slacks[0], box).upper

    generator = random.Random(0)
    for start in range(STARTS):
        radii = RADII[: 1 + start % len(RADII)]
        draws = ([fmpq(generator.randint(-8, 8) * generator.choice(radii), 8) for _ in atoms] for _ in range(DRAWS))
        point, step = next((draw for draw in draws if height(draw) < ABOVE), None), fmpq(1, 2)
        for _ in range(MAX_MOVES):
            context.search.tick()
            if point is None or step < fmpq(1, 2**HALVINGS):
                break
            if height(point) < NOUGHT:
                return point
            moved = [[*point[:i], x + way, *point[i + 1 :]] for i, x in enumerate(point) for way in (step, -step)]
            best = min([point, *moved], key=height)
            point, step = best, step / 2 if best is point else step
    return None
