"""What the shape of a formula in ω says of its measurability, and of its expectation.

A Borel function of measurable parts is measurable. Division, powers, roots and logarithms are Borel
once they are given a constant value wherever they are undefined. A differentiable function is
continuous, and its gradient is Borel. Of any other function nothing is assumed.
"""

from collections.abc import Callable, Sequence

from verify.properties import differentiable
from verify.terms import OUTCOMES, REAL, Op, Operator, Space, Term, is_opaque, unnamed, value_at
from verify.terms.build import (
    TRUE,
    all_of,
    any_of,
    equal,
    exists,
    expectation,
    finite_sum,
    forall,
    fresh,
    function,
    has_mean,
    implies,
    measurable,
    natural,
    norm,
)
from verify.terms.ops import RELATIONS

_ARITHMETIC = {Op.ADD, Op.SUB, Op.NEG, Op.MUL, Op.DIV, Op.POW, Op.ELEMENTARY, Op.MAX, Op.MIN}
_BOREL = _ARITHMETIC | {Op.INNER, Op.NORM, Op.TUPLE, Op.INDICATOR}
_CONNECTIVES = {Op.AND, Op.OR, Op.NOT, Op.IMPLIES}


def knowledge_demand(statement: Term) -> Term:
    """What makes a formula known at some time: that its parts are."""
    if statement.op is not Op.MEASURABLE:
        raise ValueError("expected a statement that something is known")
    random, time = statement.args
    omega = fresh("omega", OUTCOMES, statement)
    return _demand(value_at(random, omega), omega, lambda part: measurable(function(omega, part), time), time)


def domination_demand(statement: Term, bound: Term) -> Term:
    """What gives a formula an expectation: measurable parts, and a bound that has one."""
    if statement.op is not Op.HAS_MEAN:
        raise ValueError("expected a statement that an expectation exists")
    omega = fresh("omega", OUTCOMES, statement, bound)
    value = value_at(statement.args[0], omega)

    def is_measurable(part: Term) -> Term:
        random = function(omega, part)
        time = fresh("k", REAL, random)
        return any_of([exists(time, measurable(random, time)), has_mean(random)])

    return all_of([_demand(value, omega, is_measurable), forall([omega], norm(value) <= bound(omega)), has_mean(bound)])


def interchange(random: Term) -> Term:
    """A finite sum of terms that have expectations has the sum of these as its own."""
    omega = fresh("omega", OUTCOMES, random)
    total = unnamed(value_at(random, omega))
    if total.op is not Op.SUM or any(omega in limit.free for limit in total.args[1:]):
        raise ValueError("expected a sum whose limits are not random")
    i = fresh("i", REAL, total)
    summand = function(omega, value_at(total.args[0], i))
    exchanged = finite_sum(function(i, expectation(summand)), *total.args[1:])
    return implies(
        _for_each(total, i, has_mean(summand)), all_of([has_mean(random), equal(expectation(random), exchanged)])
    )


def _for_each(total: Term, i: Term, statement: Term) -> Term:
    _, first, last = total.args
    return all_of([natural(first), natural(last + 1), forall([i], statement, [natural(i), first <= i, i <= last])])


def _demand(term: Term, omega: Term, of_part: Callable[[Term], Term], *outside: Term) -> Term:
    """`outside` holds what `of_part` mentions, so that no index of a sum captures it."""

    def each(parts: Sequence[Term]) -> Term:
        return all_of(_demand(part, omega, of_part, *outside) for part in parts if omega in part.free)

    term = unnamed(term)
    if omega not in term.free:
        return TRUE
    match term.op, term.args:
        case Op.APPLY, (f, point) if isinstance(f.sort, Operator):
            return each([point]) if omega not in f.free else of_part(term)
        case Op.APPLY, (f, point) if not is_opaque(f):
            return each([value_at(f, point)])
        case Op.APPLY | Op.GRADIENT, (f, point) if omega not in f.free and point.sort != OUTCOMES:
            return any_of([all_of([differentiable(f), each([point])]), of_part(term)])
        case Op.SUM, (f, first, last) if omega not in first.free | last.free:
            i = fresh("i", REAL, term, *outside)
            return any_of([_for_each(term, i, each([value_at(f, i)])), of_part(term)])
    return each(term.args) if _is_borel(term) else of_part(term)


def _is_borel(term: Term) -> bool:
    """Whether it is a Borel function of scalars and vectors, or a Boolean combination of their comparisons."""
    if term.op is Op.INDICATOR or term.op in _CONNECTIVES:
        return all(map(_is_borel, term.args))
    return term.op in _BOREL | RELATIONS and all(isinstance(arg.sort, Space) for arg in term.args)
