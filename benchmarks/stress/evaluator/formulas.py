"""The truth of a formula in a world."""

from collections.abc import Iterable, Iterator
from contextlib import suppress

from benchmarks.stress.evaluator import calculus
from benchmarks.stress.evaluator import linear as la
from benchmarks.stress.evaluator.functions import Separable
from benchmarks.stress.evaluator.linear import Vector
from benchmarks.stress.evaluator.meanings import has_property
from benchmarks.stress.evaluator.reals import PartlyDefined, Undefined, Unknown
from benchmarks.stress.evaluator.sampling import Draw, Truth, certainly
from benchmarks.stress.evaluator.scope import Scope, is_natural
from verify.terms import OUTCOMES, Op, Space, Term
from verify.terms.build import negation

SIGNS = {Op.LE: (-1, 0), Op.LT: (-1,), Op.GE: (0, 1), Op.GT: (1,)}  # of left − right


def truth(scope: Scope, formula: Term, undefined: Truth) -> Truth:
    """An undefined relation moves the whole formula towards `undefined`."""
    match formula.op, formula.args:
        case Op.AND, parts:
            return _all(truth(scope, part, undefined) for part in parts)
        case Op.OR, parts:
            return _all(truth(scope, part, undefined).opposite for part in parts).opposite
        case Op.NOT, (part,):
            return truth(scope, part, undefined.opposite).opposite
        case Op.IMPLIES, (premise, conclusion):
            return truth(scope, Term(Op.OR, (negation(premise), conclusion)), undefined)
        case Op.FORALL, _:
            return _for_all(scope, formula, undefined)
        case Op.EXISTS, (bound, body):
            found = _for_all(scope, Term(Op.FORALL, (bound, negation(body))), undefined.opposite).opposite
            return Truth.UNKNOWN if found is Truth.UNLIKELY else found  # a witness is easily missed
    try:
        return _relation(scope, formula)
    except Undefined:
        return undefined
    except PartlyDefined:
        return min(undefined, Truth.UNKNOWN)
    except Unknown:
        return Truth.UNKNOWN


def event(scope: Scope, statement: Term) -> bool:
    found = truth(scope, statement, Truth.UNKNOWN)
    # Which undefined parts the others excuse is a matter of reading.
    parts = statement.args if statement.op in (Op.AND, Op.OR, Op.IMPLIES) else ()
    if abs(found) != Truth.TRUE or any(truth(scope, part, Truth.UNKNOWN) is Truth.UNKNOWN for part in parts):
        raise Unknown
    return found is Truth.TRUE


def _all(truths: Iterable[Truth]) -> Truth:
    least = Truth.TRUE
    for each in truths:
        if (least := min(least, each)) is Truth.FALSE:
            break
    return least


def _for_all(scope: Scope, formula: Term, undefined: Truth) -> Truth:
    bound, body = formula.args
    if bound.sort == OUTCOMES:
        return _all(truth(scope.binding({bound: outcome}), body, undefined) for outcome in scope.world.outcomes)
    variables = [bound]
    while body.op is Op.FORALL and body.args[0].sort != OUTCOMES and body.args[0] not in variables:
        variables, body = [*variables, body.args[0]], body.args[1]

    def at(*points: Vector) -> Truth:
        return truth(scope.binding(dict(zip(variables, points, strict=True))), body, undefined)

    try:
        return scope.sampler.every(at, *(_draw(scope, x, body, variables) for x in variables))
    except Unknown:
        return Truth.UNKNOWN


def _guards(body: Term) -> Iterator[Term]:
    if body.op in (Op.IMPLIES, Op.NOT):
        yield from body.args[0].args if body.args[0].op is Op.AND else body.args[:1]


def _draw(scope: Scope, x: Term, body: Term, variables: list[Term]) -> Draw:
    """Mostly points that the guards let through, and those at their edge."""
    sampler, guards = scope.sampler, [guard for guard in _guards(body) if x in guard.args]
    if any(guard.op is Op.NATURAL for guard in guards):
        return sampler.index
    sides = [(guard.op, side) for guard in guards for side in guard.args if side.free.isdisjoint(variables)]
    edges = [side for _, side in sides if side.sort == x.sort]
    regions = [side for op, side in sides if op is Op.MEMBER and side.sort != x.sort]

    def draw() -> Vector:
        with suppress(Undefined):
            if regions and sampler.rng.random() < 0.8:
                point: Vector = scope.value(regions[0]).near(sampler, scope.size(x))
                return point
            if edges and sampler.rng.random() < 0.6:
                return la.between(scope.value(edges[0]), scope.value(edges[-1]), *sampler.share())
        return sampler.anywhere(scope.size(x))()

    return draw


def _relation(scope: Scope, formula: Term) -> Truth:
    if formula.op is Op.HAS:
        return has_property(scope, formula)
    first, sampler = formula.args[0], scope.sampler
    match formula.op, list(map(scope.value, formula.args)):
        case op, [[left], [right]] if op in SIGNS:
            return certainly((left - right).sign in SIGNS[op])
        case Op.EQ | Op.NE, [left, right]:
            gap = la.minus(left, right) if isinstance(first.sort, Space) else sum(la.difference(left, right), ())
            return certainly(la.is_zero(gap) == (formula.op is Op.EQ))
        case Op.MEMBER, [point, region]:
            return certainly(region.holds(point))
        case Op.SUBSET, [smaller, larger]:
            size = scope.size(first)
            return sampler.every(lambda x: not smaller.holds(x) or larger.holds(x), lambda: smaller.near(sampler, size))
        case Op.DIFFERENTIABLE_AT, [f, point]:
            try:
                return certainly(
                    (isinstance(f, Separable) and f.is_differentiable) or bool(calculus.jacobian(f, point))
                )
            except Undefined:
                scope.probe(first, point)
                return Truth.FALSE
        case Op.INTEGRABLE, [f, lower, upper]:
            with suppress(Undefined):
                calculus.integral(f, lower, upper, sampler)
                return Truth.LIKELY
            raise Unknown
        case Op.NATURAL, [[number]]:
            return certainly(is_natural(number))
        case Op.CONVERGES, [f]:
            return calculus.limit(f, sampler)[0]
        case Op.HAS_MEAN, _:
            return certainly(bool(scope.at_outcomes(first)))
        case Op.MEASURABLE, [_, [time]]:
            values, world = scope.at_outcomes(first), scope.world
            firsts = [values[world.lookalikes(outcome, time)[0]] for outcome in world.outcomes]
            return certainly(all(map(la.is_zero, map(la.minus, values, firsts))))
        case Op.DEFINED, _:
            return Truth.TRUE if isinstance(first.sort, Space) else Truth.UNKNOWN
    raise NotImplementedError(formula.op)
