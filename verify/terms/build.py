"""Short names for building terms."""

from collections.abc import Iterable

from verify.terms.ops import Op
from verify.terms.sorts import OUTCOMES, REAL, Family, IllTyped, Map, Operator, Sort, Space, Subset
from verify.terms.term import Operand, Term, as_term

PI = Term(Op.PI)
TRUE = Term(Op.AND)
FALSE = Term(Op.OR)


def _make(op: Op, *args: Operand) -> Term:
    return Term(op, tuple(map(as_term, args)))


def variable(name: str, sort: Sort = REAL) -> Term:
    return Term(Op.VARIABLE, (), (name, sort))


OUTCOME = variable("omega", OUTCOMES)


def sequence(name: str, sort: Space | Map = REAL) -> Term:
    """A function, or a family of functions, that is defined only at natural numbers: its name ends in "_"."""
    return variable(
        f"{name}_", Map(REAL, sort) if isinstance(sort, Space) else Family(REAL, sort.domain, sort.codomain)
    )


def is_sequence(term: Term) -> bool:
    match term.sort:
        case Map(index, _) | Family(index, _, _):
            return index == REAL and term.op in (Op.VARIABLE, Op.NAMED) and term.name.endswith("_")
    return False


def fresh(name: str, sort: Sort, *avoid: Term) -> Term:
    """A variable whose name is free in none of the terms."""
    taken = {free.name for term in avoid for free in term.free}
    while name in taken:
        name += "′"
    return variable(name, sort)


def named(name: str, value: Term) -> Term:
    """A defined symbol: it prints as `name` and means `value`."""
    return Term(Op.NAMED, (value,), name)


def zero(sort: Sort) -> Term:
    return as_term(0) if sort == REAL else Term(Op.ZERO, (), sort)


def identity(space: Space) -> Term:
    return Term(Op.IDENTITY, (), space)


def elementary(name: str, argument: Operand) -> Term:
    return Term(Op.ELEMENTARY, (as_term(argument),), name)


def maximum(left: Operand, right: Operand) -> Term:
    return _make(Op.MAX, left, right)


def minimum(left: Operand, right: Operand) -> Term:
    return _make(Op.MIN, left, right)


def inner(left: Operand, right: Operand) -> Term:
    return _make(Op.INNER, left, right)


def norm(value: Operand) -> Term:
    return _make(Op.NORM, value)


def coordinates(*entries: Operand) -> Term:
    return as_term(entries[0]) if len(entries) == 1 else _make(Op.TUPLE, *entries)


def basis_vector(index: int, dimension: int) -> Term:
    return coordinates(*(int(position == index) for position in range(dimension)))


def adjoint(operator: Term) -> Term:
    return _make(Op.ADJOINT, operator)


def column(vector: Term) -> Term:
    return _make(Op.COLUMN, vector)


def function(parameter: Term, body: Operand) -> Term:
    return _make(Op.LAMBDA, parameter, body)


def as_map(value: Term) -> Term:
    """An operator, seen as a function. Anything else is returned as it is."""
    if not isinstance(value.sort, Operator):
        return value
    point = fresh("u", value.sort.domain, value)
    return function(point, value(point))


def compose(outer: Term, inner: Term) -> Term:
    if isinstance(outer.sort, Operator) and isinstance(inner.sort, Operator):
        return _make(Op.COMPOSE, outer, inner)
    return _make(Op.COMPOSE, as_map(outer), as_map(inner))


def gradient(f: Term, point: Operand) -> Term:
    return _make(Op.GRADIENT, as_map(f), point)


def jacobian(f: Term, point: Operand) -> Term:
    return _make(Op.JACOBIAN, as_map(f), point)


def infimum(f: Term) -> Term:
    return _make(Op.INFIMUM, f)


def projection(region: Term, point: Operand) -> Term:
    return _make(Op.PROJECTION, region, point)


def prox(f: Term, step: Operand, point: Operand) -> Term:
    return _make(Op.PROX, as_map(f), step, point)


def integral(integrand: Term, lower: Operand, upper: Operand) -> Term:
    return _make(Op.INTEGRAL, integrand, lower, upper)


def finite_sum(summand: Term, first: Operand, last: Operand) -> Term:
    return _make(Op.SUM, summand, first, last)


def limit(f: Term) -> Term:
    return _make(Op.LIMIT, f)


def expectation(random: Term) -> Term:
    return _make(Op.EXPECTATION, random)


def indicator(formula: Term) -> Term:
    return _make(Op.INDICATOR, formula)


def conditional(random: Term, time: Operand) -> Term:
    return _make(Op.CONDITIONAL, random, time)


def class_of(random: Term) -> Term:
    return _make(Op.CLASS, random)


def version(element: Term) -> Term:
    return _make(Op.VERSION, element)


def whole(space: Space) -> Term:
    return Term(Op.WHOLE, (), space)


def segment(start: Operand, end: Operand) -> Term:
    return _make(Op.SEGMENT, start, end)


def ball(centre: Operand, radius: Operand) -> Term:
    return _make(Op.BALL, centre, radius)


def image(f: Term, domain: Term) -> Term:
    return _make(Op.IMAGE, as_map(f), domain)


def relation(op: Op, left: Operand, right: Operand) -> Term:
    """A comparison, in which a written 0 may be the zero vector or operator."""
    left, right = as_term(left), as_term(right)
    if op in (Op.EQ, Op.NE):
        if left is as_term(0) and isinstance(right.sort, Space | Operator):
            left = zero(right.sort)
        elif right is as_term(0) and isinstance(left.sort, Space | Operator):
            right = zero(left.sort)
    return _make(op, left, right)


def equal(left: Operand, right: Operand) -> Term:
    return relation(Op.EQ, left, right)


def unequal(left: Operand, right: Operand) -> Term:
    return relation(Op.NE, left, right)


def member(point: Operand, domain: Term) -> Term:
    return _make(Op.MEMBER, point, domain)


def subset(smaller: Term, larger: Term) -> Term:
    return _make(Op.SUBSET, smaller, larger)


def differentiable_at(f: Term, point: Operand) -> Term:
    return _make(Op.DIFFERENTIABLE_AT, f, point)


def integrable(integrand: Term, lower: Operand, upper: Operand) -> Term:
    return _make(Op.INTEGRABLE, integrand, lower, upper)


def natural(number: Operand) -> Term:
    return _make(Op.NATURAL, number)


def converges(f: Term) -> Term:
    return _make(Op.CONVERGES, f)


def has_mean(random: Term) -> Term:
    return _make(Op.HAS_MEAN, random)


def measurable(random: Term, time: Operand) -> Term:
    return _make(Op.MEASURABLE, random, time)


def defined(value: Term) -> Term:
    """The hypothesis that "Define y = …" makes: its divisors are nonzero, and so on."""
    return _make(Op.DEFINED, value)


def all_of(formulas: Iterable[Term]) -> Term:
    parts = tuple(formulas)
    return parts[0] if len(parts) == 1 else Term(Op.AND, parts)


def conjuncts(formula: Term) -> list[Term]:
    """Its parts under every "and", from left to right."""
    return [each for part in formula.args for each in conjuncts(part)] if formula.op is Op.AND else [formula]


def any_of(formulas: Iterable[Term]) -> Term:
    parts = tuple(formulas)
    return parts[0] if len(parts) == 1 else Term(Op.OR, parts)


def negation(formula: Term) -> Term:
    return _make(Op.NOT, formula)


def implies(premise: Term, conclusion: Term) -> Term:
    return _make(Op.IMPLIES, premise, conclusion)


def forall(variables: Iterable[Term], body: Term, given: Iterable[Term] = ()) -> Term:
    guards = tuple(given)
    if guards:
        body = implies(all_of(guards), body)
    for bound in reversed(tuple(variables)):
        body = _make(Op.FORALL, bound, body)
    return body


def exists(bound: Term, body: Term) -> Term:
    return _make(Op.EXISTS, bound, body)


def domain_of(value: Term) -> Space:
    """The space that a map or operator acts on, that a set lies in, or that a vector belongs to."""
    match value.sort:
        case (Space() as space) | Map(space, _) | Operator(space, _) | Subset(space):
            return space
    raise IllTyped(f"{value.sort} belongs to no space")


def codomain_of(value: Term) -> Space:
    if not isinstance(value.sort, Map | Operator):
        raise IllTyped(f"expected a function, but this is {value.sort}")
    return value.sort.codomain
