"""What writing a formula takes for granted: nonzero divisors, finite infima, and so on.

A hypothesis asserts these conditions. A conclusion is claimed only where they hold. Outside them
a term denotes some unknown value, about which nothing can be proved.
"""

from collections.abc import Iterator
from functools import lru_cache

from flint import fmpq

from verify.properties.definitions import (
    PROPERTIES,
    bounded_below,
    differentiable,
    has_projection,
    has_prox,
    square_integrable,
)
from verify.terms import OUTCOMES, Map, Op, Term, is_opaque, unnamed, value_at
from verify.terms.build import (
    all_of,
    any_of,
    converges,
    differentiable_at,
    domain_of,
    forall,
    fresh,
    has_mean,
    integrable,
    is_sequence,
    member,
    natural,
    negation,
    segment,
    unequal,
    whole,
)
from verify.terms.ops import BINDERS

MAX_CONSTANT_BITS = 100_000


@lru_cache(maxsize=1 << 14)
def constant_value(term: Term) -> fmpq | None:
    """The value of a term made of numbers and the four operations, unless it is too long to work with."""
    term = unnamed(term)
    if term.op is Op.NUMBER:
        return fmpq(term.data)
    if term.free or term.op not in (Op.NEG, Op.ADD, Op.SUB, Op.MUL, Op.DIV):
        return None
    values = [constant_value(arg) for arg in term.args]
    if any(value is not None and value.height_bits() > MAX_CONSTANT_BITS for value in values):
        return None
    match term.op, values:
        case Op.NEG, [fmpq() as a]:
            return -a
        case Op.ADD, [fmpq() as a, fmpq() as b]:
            return a + b
        case Op.SUB, [fmpq() as a, fmpq() as b]:
            return a - b
        case Op.MUL, [fmpq() as a, fmpq() as b]:
            return a * b
        case Op.DIV, [fmpq() as a, fmpq() as b] if b != 0:
            return a / b
    return None


@lru_cache(maxsize=1 << 14)
def conditions(term: Term) -> tuple[Term, ...]:
    """Those of a value, an event or one relation, inner ones first."""
    if term.op in BINDERS:
        # The others depend on the argument, so they arise where the function is applied.
        bound, body = term.args
        return tuple(condition for condition in conditions(body) if bound not in condition.free)
    if term.op in (Op.AND, Op.OR, Op.IMPLIES):
        return _event_conditions(term)
    inherited = [condition for arg in term.args for condition in conditions(arg)]
    return tuple(dict.fromkeys(inherited + _own_conditions(term)))


def leaving_open(event: Term) -> list[Term]:
    """What each part of an ∧, ∨ or ⇒ must say for the other parts to matter."""
    return [
        part if event.op is Op.AND or (event.op is Op.IMPLIES and position == 0) else negation(part)
        for position, part in enumerate(event.args)
    ]


def _event_conditions(event: Term) -> tuple[Term, ...]:
    """A part need be defined only where the others leave the event open, as in P(Z > 0 and log Z > 1)."""
    guards = [guard for guard in leaving_open(event) if not conditions(guard)]
    needed = dict.fromkeys(condition for part in event.args for condition in conditions(part))
    return tuple(forall([], condition, guards) for condition in needed)


def _own_conditions(term: Term) -> list[Term]:
    match term.op, term.args:
        case Op.DIV, (_, divisor):
            return [unequal(divisor, 0)] if constant_value(divisor) in (None, 0) else []
        case Op.POW, (base, exponent):
            return _power_conditions(base, exponent)
        case Op.ELEMENTARY, (argument,) if term.data == "sqrt":
            return [argument >= 0]
        case Op.ELEMENTARY, (argument,) if term.data == "log":
            return [argument > 0]
        case Op.INFIMUM, (f,):
            return [*_throughout(f, whole(domain_of(f))), bounded_below(f)]
        case Op.PROJECTION, (region, _):
            return [has_projection(region)]
        case Op.PROX, (f, step, _):
            return [*_throughout(f, whole(domain_of(f))), has_prox(f, step)]
        case Op.IMAGE, (f, domain):
            return _throughout(f, domain)
        case Op.HAS, (f, *rest) if isinstance(f.sort, Map):
            return _throughout(f, rest[-1] if PROPERTIES[term.data].has_domain else whole(domain_of(f)))
        case Op.APPLY | Op.AT, (f, point):
            inside = [] if is_opaque(f) else conditions(value_at(f, point))
            return [natural(point), *inside] if is_sequence(f) else list(inside)
        case Op.SUM, (f, first, last):
            limits = [_index_condition(first), _index_condition(last + 1)]
            return [*limits, *_at_naturals(f, first, last), *_at_negatives(f, first, last)]
        case Op.LIMIT | Op.CONVERGES, (f,):
            return [*_at_naturals(f), *([converges(f)] if term.op is Op.LIMIT else [])]
        case Op.EXPECTATION | Op.CONDITIONAL | Op.CLASS, (f, *_):
            return [*_throughout(f, whole(OUTCOMES)), square_integrable(f) if term.op is Op.CLASS else has_mean(f)]
        case Op.HAS_MEAN | Op.MEASURABLE, (f, *_):
            return _throughout(f, whole(OUTCOMES))
        case Op.GRADIENT | Op.JACOBIAN, (f, point):
            if is_opaque(f):
                return [differentiable(unnamed(f))]
            return [*conditions(f(point)), differentiable_at(f, point)]
        case Op.INTEGRAL, (f, lower, upper):
            return [*_throughout(f, segment(lower, upper)), integrable(f, lower, upper)]
    return []


def _index_condition(index: Term) -> Term:
    """A letter in a sum's limit is a natural number. A limit that may still be negative, as −n, need only be whole."""
    parts = list(_summands(index, fmpq(1)))
    shift = sum(scale for scale, part in parts if part is None)
    if shift >= 0 and all(scale >= 0 and _has_no_minus(part) for scale, part in parts if part is not None):
        return natural(index)
    return any_of([natural(index), natural(-index)])


def _summands(term: Term, scale: fmpq) -> Iterator[tuple[fmpq, Term | None]]:
    """Each with its coefficient. None stands for 1."""
    term = unnamed(term)
    if (value := constant_value(term)) is not None:
        yield scale * value, None
    elif term.op in (Op.ADD, Op.SUB):
        yield from _summands(term.args[0], scale)
        yield from _summands(term.args[1], scale if term.op is Op.ADD else -scale)
    else:
        yield scale, term


def _has_no_minus(term: Term) -> bool:
    """Whether it is nonnegative when its letters are."""
    if (value := constant_value(term)) is not None:
        return bool(value >= 0)
    keeps_sign = term.op in (Op.VARIABLE, Op.NAMED, Op.ADD, Op.MUL, Op.DIV, Op.POW, Op.MAX, Op.MIN)
    return keeps_sign and all(map(_has_no_minus, term.args))


def _throughout(f: Term, domain: Term) -> list[Term]:
    """That a formula is defined on the whole of a set."""
    u = fresh("u", domain_of(f), f, domain)
    return [forall([u], c, [member(u, domain)]) if u in c.free else c for c in conditions(f(u))]


def _at_naturals(f: Term, *limits: Term) -> list[Term]:
    i = fresh("i", domain_of(f), f, *limits)
    within = [natural(i), *([limits[0] <= i, i <= limits[1]] if limits else [])]
    return [forall([i], c, within) if i in c.free else c for c in conditions(f(i)) if c is not natural(i)]


def _at_negatives(f: Term, first: Term, last: Term) -> list[Term]:
    """For a sum that may start below zero. Its indices are counted from the first."""
    if _index_condition(first) is natural(first):
        return []
    i = fresh("i", domain_of(f), f, first, last)
    index = first + i
    within = [natural(i), index < 0, index <= last]
    has_none = any_of([first >= 0, last < first])  # a sequence has no term there
    varying = (c for c in conditions(f(index)) if i in c.free)
    return [has_none if c is natural(index) else forall([i], c, within) for c in varying]


def is_below_zero(condition: Term) -> bool:
    """Whether it comes from `_at_negatives`, under whatever ranges and guards surround the sum."""
    match condition.op, [part.op for part in condition.args]:
        case Op.OR, [Op.GE, Op.LT]:
            return True
        case Op.IMPLIES, [Op.AND, _] if [guard.op for guard in condition.args[0].args] == [Op.NATURAL, Op.LT, Op.LE]:
            return True
    return condition.op in (Op.FORALL, Op.IMPLIES) and is_below_zero(condition.args[1])


def _power_conditions(base: Term, exponent: Term) -> list[Term]:
    value = constant_value(exponent)
    if value is None:
        negative_integer = all_of([unequal(base, 0), natural(-exponent)])
        return [any_of([natural(exponent), base > 0, all_of([base >= 0, exponent >= 0]), negative_integer])]
    if value.q == 1:
        return [] if value >= 0 else [unequal(base, 0)]
    return [base >= 0 if value > 0 else base > 0]
