"""Formulas on a batch of instances, up to the estimated error. A quantifier sees only some probe points."""

from functools import lru_cache, reduce
from typing import NamedTuple

import numpy as np

from verify.certifier.universal import ordered
from verify.properties import conditions, differentiable, unfold
from verify.refuter import infima, nearest, series
from verify.refuter.arithmetic import CONSTANT_SLACK, HUGE, Array, Untestable, sizes, transposed
from verify.refuter.boxes import Boxes
from verify.refuter.evaluation import Scope
from verify.refuter.families import FROM_ABOVE, is_attainable
from verify.refuter.probes import over_probes, probing, witnessing
from verify.terms import Op, Space, Term, is_opaque, unnamed
from verify.terms.build import (
    all_of,
    codomain_of,
    defined,
    domain_of,
    equal,
    forall,
    fresh,
    infimum,
    inner,
    integral,
    is_sequence,
    jacobian,
    member,
    norm,
    prox,
    whole,
    zero,
)
from verify.terms.ops import ORDERS

SAFETY = 16  # a gap counts once it is this many times its estimated error

WITH_CONSTANT = ("smooth", "Lipschitz", "bounded derivative", *FROM_ABOVE)
_NEVER_PROBED = ("bounded below", "continuous", "continuously differentiable", "proximable")


class Truth(NamedTuple):
    """Masks of shape (…, trial, 1, 1). What is undefined is neither."""

    true: Array
    false: Array


def _exactly(mask: Array) -> Truth:
    return Truth(mask, ~mask)


def gap(scope: Scope, relation: Term) -> tuple[Array, Array]:
    """By how much a comparison or equation is exceeded, and the least amount that means anything."""
    if relation in scope.gaps:
        return scope.gaps[relation]
    small, large, _ = ordered(relation)
    difference = scope.value(small) - scope.value(large)
    excess = difference.astype(float, copy=False) if relation.op in ORDERS else sizes(difference)
    tolerance = SAFETY * (scope.error(small) + scope.error(large))
    scope.gaps[relation] = excess + (tolerance - tolerance), tolerance  # NaN unless the tolerance is finite
    return scope.gaps[relation]


def truth(scope: Scope, formula: Term) -> Truth:
    found: Truth | None = scope.truths.get(formula)
    if found is None:
        found = scope.truths[formula] = _truth(scope, formula)
    return found


def _truth(scope: Scope, formula: Term) -> Truth:
    match formula.op, formula.args:
        case Op.LE | Op.GE | Op.EQ | Op.NE, _:
            excess, tolerance = gap(scope, formula)
            within, beyond = excess <= tolerance, excess > tolerance
            return Truth(beyond, within) if formula.op is Op.NE else Truth(within, beyond)
        case Op.LT | Op.GT, _:
            excess, tolerance = gap(scope, formula)
            return Truth(excess < -tolerance, excess >= -tolerance)
        case Op.HAS, _ if is_probed(formula):
            return _unfolded(scope, formula)
        case Op.HAS, _:
            return _has(scope, formula)
        case Op.MEMBER, (point, region):
            return _membership(scope, point, unnamed(region))
        case Op.AND | Op.OR, ():
            return _exactly(np.bool_(formula.op is Op.AND))
        case Op.AND | Op.OR, parts:
            results = [truth(scope, part) for part in parts]
            trues, falses = [result.true for result in results], [result.false for result in results]
            if formula.op is Op.AND:
                return Truth(reduce(np.logical_and, trues), reduce(np.logical_or, falses))
            return Truth(reduce(np.logical_or, trues), reduce(np.logical_and, falses))
        case Op.NOT, (part,):
            return Truth(*reversed(truth(scope, part)))
        case Op.IMPLIES, (premise, conclusion):
            given, result = truth(scope, premise).true, truth(scope, conclusion)
            return Truth(~given | result.true, given & result.false)
        case Op.DIFFERENTIABLE_AT, (f, point):
            return _exactly(np.isfinite(sizes(scope.value(jacobian(f, point)))))
        case Op.INTEGRABLE, (f, lower, upper):
            return _exactly(np.isfinite(sizes(scope.value(integral(f, lower, upper)))))
        case Op.NATURAL, (number,):
            whole = np.isfinite(series.whole_number(scope.value(number)))
            return Truth(whole, ~whole & np.isfinite(scope.size(number)))
        case Op.CONVERGES, (f,):
            limit = series.limit(scope, f)
            return Truth(np.isfinite(sizes(limit.value)), limit.diverges)
        case Op.DEFINED, (value,) if isinstance(value.sort, Space):
            return Truth(np.isfinite(scope.size(value)), np.False_)
        case Op.DEFINED, _:
            return Truth(truth(scope, all_of(conditions(formula))).true, np.False_)
        case Op.SUBSET, (smaller, larger):
            return _inclusion(scope, unnamed(smaller), unnamed(larger))
        case Op.FORALL, _:
            probed, body = probing(scope, formula)
            true, false = (over_probes(probed, mask) for mask in truth(probed, body))
            return Truth(true.all(axis=0), false.any(axis=0))
        case Op.EXISTS, (variable, body):
            probed = witnessing(scope, variable)
            true, false = (over_probes(probed, mask) for mask in truth(probed, body))
            return Truth(true.any(axis=0), false.all(axis=0))
    raise Untestable(f"{formula.op.value} cannot be tested here")


def _within(scope: Scope, low: Array, high: Array, boxes: Boxes) -> Array:
    slack = SAFETY * scope.arithmetic.epsilon * (abs(low) + abs(high))
    low, high = low + slack, high - slack
    pairs = zip(boxes.low, boxes.high, strict=True)
    inside = [((low >= a) & (high <= b)).all(axis=-1) for a, b in pairs]
    return reduce(np.logical_or, inside)[..., None, None]


def _membership(scope: Scope, point: Term, region: Term) -> Truth:
    match region.op, region.args, unnamed(point).args:
        case Op.BALL, (centre, radius), _:
            return truth(scope, norm(point - centre) <= radius)
        case Op.SEGMENT, (start, end), _:
            u, v = point - start, point - end
            return truth(scope, inner(u, v) + norm(u) * norm(v) <= 0)
        case Op.IMAGE, (f, source), (g, argument) if unnamed(point).op is Op.APPLY and unnamed(f) is unnamed(g):
            return Truth(truth(scope, member(argument, source)).true, np.False_)
    value = scope.value(point)
    inside = _within(scope, value[..., 0], value[..., 0], scope.value(region))
    return Truth(inside & (region.op is not Op.IMAGE), ~inside & np.isfinite(sizes(value)))


def _inclusion(scope: Scope, smaller: Term, larger: Term) -> Truth:
    if larger.op is Op.VARIABLE:
        boxes = scope.value(smaller)
        return _exactly(_within(scope, boxes.low, boxes.high, scope.value(larger)).all(axis=0))
    if smaller.op is Op.SEGMENT:
        return truth(scope, Term(Op.AND, tuple(member(end, larger) for end in smaller.args)))
    if smaller.op is larger.op is Op.BALL:
        return truth(scope, norm(smaller.args[0] - larger.args[0]) + smaller.args[1] <= larger.args[1])
    if smaller.op is larger.op is Op.IMAGE and unnamed(smaller.args[0]) is unnamed(larger.args[0]):
        return _inclusion(scope, unnamed(smaller.args[1]), unnamed(larger.args[1]))
    return _unfolded(scope, Term(Op.SUBSET, (smaller, larger)))


@lru_cache(maxsize=1 << 8)
def _meaning(formula: Term) -> Term | None:
    return unfold(formula)


def _unfolded(scope: Scope, formula: Term) -> Truth:
    if (meaning := _meaning(formula)) is None:
        raise Untestable(f"{formula.op.value} cannot be tested here")
    return truth(scope, meaning)


def best_constant(scope: Scope, name: str, subject: Term, domain: Term | None) -> Array:
    if (key := (name, subject, domain)) not in scope.constants:
        scope.constants[key] = _best_constant(scope, *key)
    return scope.constants[key]


def _best_constant(scope: Scope, name: str, subject: Term, domain: Term | None) -> Array:
    if domain is not None and name == "UC" and not is_opaque(subject) and codomain_of(subject).values:
        return _least_kernel_eigenvalue(scope, subject, domain)
    if domain is not None:
        return scope.maps(subject).best(name, scope.value(domain))
    matrix = scope.value(subject)
    least = scope.arithmetic.eigenvalues((matrix + transposed(matrix)) / 2)[0]
    return np.where(sizes(least) > SAFETY * scope.arithmetic.epsilon * sizes(matrix), least, least * 0)


def _least_kernel_eigenvalue(scope: Scope, F: Term, domain: Term) -> Array:
    """Of ∂F·∂F* over the probe points, for a map into L²: it is rarely linear, so it has no exact constant."""
    x = fresh("x", domain_of(F), F, domain)
    probed, _ = probing(scope, forall([x], member(x, domain), [member(x, domain)]))
    return over_probes(probed, scope.arithmetic.conditioning(probed.value(jacobian(F, x)))).min(axis=0)


@lru_cache(maxsize=1 << 12)
def is_probed(formula: Term) -> bool:
    """Whether its truth is judged at sample points: a quantifier, or a property of a curved explicit formula."""
    if formula.op is not Op.HAS:
        return formula.op in (Op.FORALL, Op.EXISTS)
    curved = any(term.op is Op.ELEMENTARY and term.free - formula.free for term in formula.args[0].subterms())
    return curved and formula.data not in _NEVER_PROBED and infima.is_explicit(formula.args[0])


def _is_subgradient(scope: Scope, f: Term, point: Term, slope: Term, domain: Term) -> Array:
    """It lies between the slopes of a convex function, or else f − ⟨slope, ·⟩ is least at the point."""
    (left, right), g = nearest.slopes(scope, f, point), scope.value(slope)
    slack = SAFETY * scope.error(slope) + CONSTANT_SLACK * scope.arithmetic.epsilon * (sizes(left) + sizes(right))
    between = ((left - slack <= g) & (g <= right + slack)).all(axis=-2, keepdims=True)
    found = between & (best_constant(scope, "convex", f, whole(domain_of(f))) >= 0)
    if scope.depth or found.all():
        return found
    least = scope.maps(f).tilted(g).image(scope.value(domain)).low.min(axis=0)[..., None]
    here = f(point) - inner(slope, point)
    is_least = scope.value(here) - least <= SAFETY * scope.error(here)
    return found | (is_least & (between | (unnamed(domain).op is not Op.WHOLE)))


def _has(scope: Scope, formula: Term) -> Truth:
    subject, slack = formula.args[0], CONSTANT_SLACK * scope.arithmetic.epsilon
    match formula.data, formula.args[1:]:
        case name, (constant, *domain) if name in WITH_CONSTANT:
            best, value = best_constant(scope, name, subject, domain[0] if domain else None), scope.value(constant)
            fits = (value > 0) & (value - best <= slack * best) if name in FROM_ABOVE else best - value <= slack * best
            return Truth(fits & is_attainable(name, best), np.False_)  # a wave's constants are only bounds
        case "differentiable", _ if is_opaque(subject):
            kinked = np.False_ if is_sequence(subject) else scope.maps(subject).has_kink
            return Truth(~kinked, kinked)
        case "continuously differentiable", _:
            return truth(scope, differentiable(subject))
        case "continuous" | "closed set", _:
            return Truth(np.True_, np.False_)
        case "nonempty set" | "proximinal", _:
            region = unnamed(subject)
            return truth(scope, region.args[1] >= 0) if region.op is Op.BALL else Truth(np.True_, np.False_)
        case "proximable", (step,):
            return Truth(truth(scope, defined(prox(subject, step, zero(domain_of(subject))))).true, np.False_)
        case "strictly convex", (domain,):
            return Truth(is_attainable(formula.data, best_constant(scope, "convex", subject, domain)), np.False_)
        case "subgradient", (point, slope, domain):
            inside = truth(scope, member(point, domain)).true
            return Truth(inside & _is_subgradient(scope, subject, point, slope, domain), np.False_)
        case "bounded below", _:
            return Truth(np.isfinite(sizes(scope.value(infimum(subject)))), scope.maps(subject).infimum() <= -HUGE)
        case "convex", (domain,):
            return _exactly(best_constant(scope, "convex", subject, domain) >= 0)
        case "minimizer", (point, domain):
            least = scope.maps(subject).image(scope.value(domain)).low.min(axis=0)[..., None]
            lowest = scope.value(subject(point)) - least <= SAFETY * scope.error(subject(point))
            return _exactly(lowest & truth(scope, member(point, domain)).true)
        case "positive semidefinite", _:
            symmetric = truth(scope, equal(Term(Op.ADJOINT, (subject,)), subject)).true
            return _exactly(symmetric & (best_constant(scope, "coercive", subject, None) >= 0))
        case "convex set", _:
            boxes = scope.value(subject)
            return _exactly(
                ((boxes.low == boxes.low[0]) & (boxes.high == boxes.high[0])).all(axis=(0, 2))[:, None, None]
            )
        case "bounded set", _:
            boxes = scope.value(subject)
            return _exactly((boxes.high - boxes.low < HUGE).all(axis=(0, 2))[:, None, None])
    return _unfolded(scope, formula)
