"""What writing a formula takes for granted: nonzero divisors, finite infima, and so on.

A hypothesis asserts these conditions. A conclusion is claimed only where they hold. Outside them
a term denotes some unknown value, about which nothing can be proved.
"""

from functools import lru_cache

from flint import fmpq

from verify.properties.definitions import bounded_below, differentiable
from verify.terms import Goal, Op, Term, unnamed, value_at
from verify.terms.build import (
    TRUE,
    all_of,
    any_of,
    differentiable_at,
    domain_of,
    forall,
    fresh,
    implies,
    integrable,
    member,
    negation,
    segment,
    unequal,
)


def constant_value(term: Term) -> fmpq | None:
    """The value of a term made of numbers and the four operations."""
    term = unnamed(term)
    if term.op is Op.NUMBER:
        return fmpq(term.data)
    if term.free or term.op not in (Op.NEG, Op.ADD, Op.SUB, Op.MUL, Op.DIV):
        return None
    match term.op, [constant_value(arg) for arg in term.args]:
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
    """Those of a value or of one relation, inner ones first."""
    if term.op is Op.LAMBDA:
        # The others depend on the argument, so they arise where the function is applied.
        bound, body = term.args
        return tuple(condition for condition in conditions(body) if bound not in condition.free)
    inherited = [condition for arg in term.args for condition in conditions(arg)]
    return tuple(dict.fromkeys(inherited + _own_conditions(term)))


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
            return [bounded_below(f)]
        case Op.APPLY, (f, point) if unnamed(f).op in (Op.LAMBDA, Op.COMPOSE):
            return list(conditions(value_at(f, point)))
        case Op.GRADIENT | Op.JACOBIAN, (f, point):
            if unnamed(f).op is Op.VARIABLE:
                return [differentiable(unnamed(f))]
            return [*conditions(f(point)), differentiable_at(f, point)]
        case Op.INTEGRAL, (f, lower, upper):
            t = fresh("t", domain_of(f), term)
            within = [member(t, segment(lower, upper))]
            pointwise = [forall([t], c, within) if t in c.free else c for c in conditions(f(t))]
            return [*pointwise, integrable(f, lower, upper)]
    return []


def _power_conditions(base: Term, exponent: Term) -> list[Term]:
    value = constant_value(exponent)
    if value is None:
        # Only a natural exponent would allow a negative base, and no term is known to be natural.
        return [base >= 0, any_of([base > 0, exponent >= 0])]
    if value.q == 1:
        return [] if value >= 0 else [unequal(base, 0)]
    return [base >= 0 if value > 0 else base > 0]


def asserted(formula: Term) -> Term:
    """The formula as a hypothesis: it is defined, and it holds."""
    return _guarded(formula, assert_conditions=True)


def claimed(formula: Term) -> Term:
    """The formula as a conclusion: it holds wherever it is defined."""
    return _guarded(formula, assert_conditions=False)


def _guarded(formula: Term, *, assert_conditions: bool) -> Term:
    def same(part: Term) -> Term:
        return _guarded(part, assert_conditions=assert_conditions)

    match formula.op, formula.args:
        case Op.AND, parts:
            return Term(Op.AND, tuple(map(same, parts)))
        case Op.OR, parts:
            # An undefined alternative is not a true one.
            return Term(Op.OR, tuple(map(asserted, parts)))
        case Op.NOT, (part,):
            return negation(_guarded(part, assert_conditions=not assert_conditions))
        case Op.IMPLIES, (premise, conclusion):
            return implies(asserted(premise), same(conclusion))
        case Op.FORALL, (bound, body):
            return forall([bound], same(body))
        case Op.EXISTS, (bound, body):
            # A witness must make the body defined.
            return Term(Op.EXISTS, (bound, asserted(body)))
    needed = conditions(formula)
    core = TRUE if formula.op is Op.DEFINED else formula
    if not needed:
        return core
    return all_of([*needed, core]) if assert_conditions else implies(all_of(needed), core)


def meaning(goal: Goal) -> Term:
    """The one formula that a verdict on the goal is about."""
    return implies(Term(Op.AND, tuple(map(asserted, goal.hypotheses))), claimed(goal.conclusion))
