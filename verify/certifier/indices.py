"""Reading the shape of formulas about sequences: k + c, ∀k ∈ ℕ, and equations solved for one of their terms."""

from collections.abc import Iterator

from verify.properties import constant_value
from verify.terms import Op, Term, unnamed
from verify.terms.build import conjuncts, forall

MAX_OFFSET = 3  # of c in an index k + c


def integer(term: Term) -> int | None:
    value = constant_value(term)
    return int(value.p) if value is not None and value.q == 1 else None


def offset(index: Term, k: Term) -> int | None:
    """The small whole number c for which the index is k + c."""
    index, found = unnamed(index), None
    if index is k:
        return 0
    if index.op in (Op.ADD, Op.SUB):
        a, b = index.args[::-1] if index.op is Op.ADD and k in index.args[1].free else index.args
        if (start := offset(a, k)) is not None and (step := integer(b)) is not None:
            found = start + step if index.op is Op.ADD else start - step
    return found if found is not None and abs(found) <= MAX_OFFSET else None


def is_over_naturals(formula: Term) -> bool:
    """Whether a universal statement's first variable is assumed to be a natural number."""
    if formula.op is not Op.FORALL:
        return False
    k, body = formula.args
    while body.op is Op.FORALL and body.args[0] is not k:
        body = body.args[1]
    guards = conjuncts(body.args[0]) if body.op is Op.IMPLIES else ()
    return any(guard.op is Op.NATURAL and guard.args[0] is k for guard in guards)


def index_first(formula: Term) -> Term:
    """An equivalent of a universal statement over one index and some points, as ∀k ∈ ℕ (… ⇒ ∀x (… ⇒ …))."""
    variables, guards, body = list[Term](), list[Term](), formula
    while body.op in (Op.FORALL, Op.IMPLIES):
        is_guard, (first, body) = body.op is Op.IMPLIES, body.args
        if is_guard:
            guards += conjuncts(first)
        elif first in variables or first in formula.free:
            return formula  # moving it would capture a variable
        else:
            variables.append(first)
    indices = [k for k in variables if any(guard.op is Op.NATURAL and guard.args[0] is k for guard in guards)]
    if len(indices) != 1 or len(variables) == 1:
        return formula
    points = [x for x in variables if x is not indices[0]]
    outer = [guard for guard in guards if guard.free.isdisjoint(points)]
    return forall(indices, forall(points, body, [guard for guard in guards if guard not in outer]), outer)


def solutions(equation: Term) -> Iterator[tuple[Term, Term]]:
    """Each summand of either side, with what the equation makes it."""
    left, right = equation.args
    yield from _solved(left, right)
    yield from _solved(right, left)


def _solved(side: Term, other: Term) -> Iterator[tuple[Term, Term]]:
    match side.op, side.args:
        case Op.NAMED, (a,):
            yield from _solved(a, other)
        case Op.NEG, (a,):
            yield from _solved(a, -other)
        case Op.ADD, (a, b):
            yield from (*_solved(a, other - b), *_solved(b, other - a))
        case Op.SUB, (a, b):
            yield from (*_solved(a, other + b), *_solved(b, a - other))
        case _:
            yield side, other
