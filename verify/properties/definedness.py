"""What writing a formula takes for granted: nonzero divisors, finite infima, and so on.

A hypothesis asserts these conditions. A conclusion is claimed only where they hold. Outside them
a term denotes some unknown value, about which nothing can be proved.

Where a condition ranges over a bound variable, authors differ: "|f(u) − f(w)|/‖u − w‖ ≤ c for all u, w"
does not assert u ≠ w. So each verdict takes the reading that is harder for it. A counterexample must meet
`asserted` and break `claimed`. A proof may use only `granted`, and must show `demanded`.
"""

from functools import lru_cache

from flint import fmpq

from verify.properties.definitions import PROPERTIES, bounded_below, differentiable
from verify.terms import Goal, Map, Op, Term, unnamed, value_at
from verify.terms.build import (
    PI,
    TRUE,
    all_of,
    any_of,
    differentiable_at,
    domain_of,
    elementary,
    equal,
    forall,
    fresh,
    implies,
    integrable,
    member,
    negation,
    segment,
    unequal,
    whole,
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
            return [*_throughout(f, whole(domain_of(f))), bounded_below(f)]
        case Op.IMAGE, (f, domain):
            return _throughout(f, domain)
        case Op.HAS, (f, *rest) if isinstance(f.sort, Map):
            return _throughout(f, rest[-1] if PROPERTIES[term.data].has_domain else whole(domain_of(f)))
        case Op.APPLY, (f, point) if unnamed(f).op in (Op.LAMBDA, Op.COMPOSE):
            return list(conditions(value_at(f, point)))
        case Op.GRADIENT | Op.JACOBIAN, (f, point):
            if unnamed(f).op is Op.VARIABLE:
                return [differentiable(unnamed(f))]
            return [*conditions(f(point)), differentiable_at(f, point)]
        case Op.INTEGRAL, (f, lower, upper):
            return [*_throughout(f, segment(lower, upper)), integrable(f, lower, upper)]
    return []


def _throughout(f: Term, domain: Term) -> list[Term]:
    """That a formula is defined on the whole of a set."""
    u = fresh("u", domain_of(f), f, domain)
    return [forall([u], c, [member(u, domain)]) if u in c.free else c for c in conditions(f(u))]


def _power_conditions(base: Term, exponent: Term) -> list[Term]:
    value = constant_value(exponent)
    if value is None:
        is_integer = equal(elementary("sin", PI * exponent), 0)
        return [any_of([base > 0, all_of([base >= 0, exponent >= 0]), all_of([unequal(base, 0), is_integer])])]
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


def granted(formula: Term, bound: frozenset[Term] = frozenset()) -> Term:
    """As `asserted`, but a universal statement holds only for the values that make it defined."""
    match formula.op, formula.args:
        case Op.AND, parts:
            return Term(Op.AND, tuple(granted(part, bound) for part in parts))
        case Op.IMPLIES, (premise, conclusion):
            return implies(asserted(premise), granted(conclusion, bound))
        case Op.FORALL, (variable, body):
            return forall([variable], granted(body, bound | {variable}))
        case Op.OR | Op.NOT | Op.EXISTS | Op.DEFINED, _:
            return asserted(formula)
    local = [condition for condition in conditions(formula) if not bound.isdisjoint(condition.free)]
    others = [condition for condition in conditions(formula) if condition not in local]
    return all_of([*others, implies(all_of(local), formula) if local else formula])


def demanded(formula: Term) -> Term:
    """As `claimed`, but that a function's formula is defined throughout its range has to be shown."""
    match formula.op, formula.args:
        case Op.AND, parts:
            return Term(Op.AND, tuple(map(demanded, parts)))
        case Op.IMPLIES, (premise, conclusion):
            return implies(granted(premise), demanded(conclusion))
        case Op.FORALL, (variable, body):
            return forall([variable], demanded(body))
        case Op.OR | Op.NOT | Op.EXISTS | Op.DEFINED, _:
            return claimed(formula)
    assumed = [condition for condition in conditions(formula) if condition.op is not Op.FORALL]
    shown = all_of([*(condition for condition in conditions(formula) if condition.op is Op.FORALL), formula])
    return implies(all_of(assumed), shown) if assumed else shown


def meaning(goal: Goal) -> Term:
    """The one formula that a proof of the goal must show."""
    return implies(Term(Op.AND, tuple(map(granted, goal.hypotheses))), demanded(goal.conclusion))
