"""Whether a formula is true at an instance. Both answers are certain; in doubt it raises `NotCertified`."""

from collections.abc import Iterable
from contextlib import suppress

from flint import fmpq

from verify.certifier import bounds, infima, nearest, sets, tails
from verify.certifier.evaluation import Scope
from verify.certifier.indices import index_first, is_over_naturals
from verify.certifier.instance import Instance
from verify.certifier.intervals import ZERO, finite
from verify.certifier.matrices import Vector, is_semidefinite
from verify.certifier.numbers import NotCertified, ends, sign
from verify.certifier.strictness import possibly, surely
from verify.certifier.universal import differentiability, holds_throughout, ordered
from verify.properties import differentiable, unfold
from verify.terms import Op, Term, is_opaque, unnamed
from verify.terms.build import adjoint, equal, forall, integral, negation
from verify.terms.ops import OPPOSITE, ORDERS


def scope_of(instance: Instance) -> Scope:
    return Scope(instance, _reasoned)


def _reasoned(scope: Scope, term: Term) -> Vector:
    if term.op in (Op.PROJECTION, Op.PROX):
        return (nearest.projection if term.op is Op.PROJECTION else nearest.prox)(scope, *term.args)
    (argument,) = term.args
    if term.op is Op.INFIMUM:
        return (infima.infimum(scope, argument),)
    if term.op is Op.LIMIT:
        if (value := tails.limit_of(scope, argument, truth)) is None:
            raise NotCertified("a sequence has no limit")
        return value
    if (holds := truth(scope, surely(argument))) != truth(scope, possibly(argument)):
        raise NotCertified("an event is undefined")
    return (fmpq(int(holds)),)


def truth(scope: Scope, formula: Term) -> bool:
    match formula.op, formula.args:
        case Op.AND, parts:
            return not _any(scope, map(negation, parts))
        case Op.OR, parts:
            return _any(scope, parts)
        case Op.NOT, (part,):
            return not truth(scope, part)
        case Op.IMPLIES, (premise, conclusion):
            return _any(scope, [negation(premise), conclusion])
        case Op.EQ | Op.NE, (left, right):
            return _same(scope, left, right) == (formula.op is Op.EQ)
        case op, _ if op in ORDERS:
            small, large, strict = ordered(formula)
            return (0 if _identical(scope, small, large) else sign(scope.scalar(large - small))) >= strict
        case Op.MEMBER, (point, region):
            return sets.is_member(scope, point, region)
        case Op.SUBSET, (smaller, larger):
            return _shown(sets.is_subset(scope, smaller, larger))
        case Op.DIFFERENTIABLE_AT, (f, point):
            return _shown(truth(scope, differentiability(f, point)))
        case Op.INTEGRABLE, (f, lower, upper):
            scope.matrix(integral(f, lower, upper))
            return True
        case Op.NATURAL, (number,):
            low, high = ends(scope.scalar(number))
            return high >= 0 and low <= high.floor() and _shown(low == high)
        case Op.CONVERGES, (f,):
            return tails.limit_of(scope, f, truth) is not None
        case Op.FORALL, _ if is_over_naturals(counted := index_first(formula)):
            return tails.holds_for_naturals(scope, counted, truth)
        case Op.FORALL, _:
            return _shown(holds_throughout(scope, formula, {}, truth))
        case Op.EXISTS, (variable, body) if body.op in OPPOSITE:
            return not truth(scope, forall([variable], Term(OPPOSITE[body.op], body.args)))
        case Op.HAS, _:
            return _has(scope, formula)
    raise NotCertified(f"{formula.op.value} of this form cannot be decided")


def _shown(success: bool) -> bool:
    if not success:
        raise NotCertified("it fails, or could not be shown on its whole domain")
    return True


def _any(scope: Scope, formulas: Iterable[Term]) -> bool:
    doubt = None
    for formula in formulas:
        try:
            if truth(scope, formula):
                return True
        except NotCertified as reason:
            doubt = reason
    if doubt:
        raise doubt
    return False


def _identical(scope: Scope, left: Term, right: Term) -> bool:
    """Balls cannot show that a value equals itself."""
    scope.matrix(left)  # it must be defined
    return sets.resolved(scope, left) is sets.resolved(scope, right)


def _same(scope: Scope, left: Term, right: Term) -> bool:
    if _identical(scope, left, right):
        return True
    difference = scope.vector(left - right)
    # One coordinate that surely differs is enough, however unclear the others are.
    return not any(low > 0 or high < 0 for low, high in map(ends, difference)) and not any(map(sign, difference))


def _has(scope: Scope, formula: Term) -> bool:
    subject = formula.args[0]
    match formula.data, formula.args[1:]:
        case "differentiable", _ if is_opaque(subject):
            return not scope.function(subject).has_kink  # a sequence is no function
        case "continuously differentiable", _:  # every derivative that can be shown to exist is continuous
            return truth(scope, differentiable(subject))
        case "continuous", _:
            with suppress(NotCertified):
                return bool(scope.function(subject))
            return _shown(truth(scope, differentiable(subject)))
        case "strictly convex", (domain,):
            return _shown(bounds.is_strictly_convex(scope.function(subject), sets.enclosure(scope, domain)))
        case "subgradient", (point, slope, domain):
            with suppress(NotCertified):  # or else by its definition
                if bounds.is_subgradient(scope.function(subject), scope.vector(point), scope.vector(slope)):
                    return sets.is_member(scope, point, domain)
        case "proximable", (step,):
            return _shown(nearest.has_prox(scope, subject, scope.scalar(step)))
        case "closed set", _:
            return _shown(sets.is_closed(subject))
        case "nonempty set", _:
            return sets.is_nonempty(scope, subject)
        case "proximinal", _:  # an instance has finite dimension
            return _shown(sets.is_closed(subject)) and sets.is_nonempty(scope, subject)
        case "bounded below", _:
            return infima.is_bounded_below(scope, subject)
        case "convex", (domain,):
            return _shown(bounds.has_curvature(scope.function(subject), ZERO, sets.enclosure(scope, domain)))
        case "minimizer", (point, domain):
            f, value = scope.function(subject), scope.scalar(subject(point))
            lows = (finite(bounds.image(f, box)[0][0]) for box in sets.enclosure(scope, domain))
            return _shown(sets.is_member(scope, point, domain) and all(sign(low - value) >= 0 for low in lows))
        case name, (constant, domain) if name in bounds.WITH_CONSTANT:
            return _shown(
                bounds.has(name, scope.function(subject), scope.scalar(constant), sets.enclosure(scope, domain))
            )
        case "positive semidefinite", _:
            # Some authors include symmetry, so a counterexample must have it.
            return _shown(truth(scope, equal(adjoint(subject), subject)) and is_semidefinite(scope.matrix(subject)))
        case "convex set", _:
            return _shown(sets.is_convex(scope, subject))
        case "bounded set", _:
            bounded = all(None not in side for box in sets.enclosure(scope, subject) for side in box)
            return _shown(bounded) if unnamed(subject).op is Op.IMAGE else bounded
    meaning = unfold(formula)
    return _shown(meaning is not None and truth(scope, meaning))
