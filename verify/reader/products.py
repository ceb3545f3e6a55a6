"""Arithmetic on whatever types are written: numbers, vectors, transposes, operators and functions."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

from verify.reader.formulas import Node
from verify.reader.scope import typed_at
from verify.reader.tokens import Token, Unread, unsupported
from verify.terms import REAL, Map, Op, Operator, Space, Term, as_term, body_at, build


@dataclass(frozen=True)
class Row:
    """A transposed vector, which waits for the vector on its right."""

    vector: Term


Value = Term | Row


def as_value(value: Value, at: Token) -> Term:
    if isinstance(value, Row):
        raise unsupported("a transposed vector with no vector after it", at)
    return value


def is_scalar(value: Value) -> bool:
    return isinstance(value, Term) and value.sort == REAL


def with_zeros(left: Term, right: Term) -> tuple[Term, Term]:
    """A written 0 is the zero of the other side's type."""
    if left is as_term(0) and isinstance(right.sort, Space | Operator):
        return build.zero(right.sort), right
    if right is as_term(0) and isinstance(left.sort, Space | Operator):
        return left, build.zero(left.sort)
    return left, right


def applied(f: Term, point: Term) -> Term:
    """A function that has no name, such as f + g, is opened."""
    value = f(point)  # which checks the types
    return body_at(f, point) if f.op is Op.LAMBDA else value


def pointwise(operation: Callable[..., Term], *values: Term) -> Term:
    """The operation itself, or where a value is a function, the function that applies it at each point."""
    functions = [value for value in values if isinstance(value.sort, Map)]
    if not functions:
        return operation(*values)
    point = build.fresh("u", build.domain_of(functions[0]), *values)
    arguments = [applied(value, point) if isinstance(value.sort, Map | Operator) else value for value in values]
    return build.function(point, operation(*arguments))


def added(op: Op, left: Term, right: Term) -> Term:
    return pointwise(lambda *sides: Term(op, with_zeros(*sides)), left, right)


def divided(dividend: Value, divisor: Term, at: Token) -> Value:
    with typed_at(at):
        if isinstance(dividend, Row):
            return Row(dividend.vector / divisor)
        return pointwise(Term.__truediv__, dividend, divisor)


def dotted(left: Value, right: Value, sign: Node) -> Value:
    """With a sign between them. A dot between vectors is their inner product."""
    if sign.text == "·" and isinstance(left, Term) and isinstance(right, Term):
        if isinstance(left.sort, Space) and left.sort == right.sort != REAL:
            return build.inner(left, right)
    return multiplied([left, right], sign.token)


def multiplied(factors: Sequence[Value], at: Token) -> Value:
    """Operators and transposes act on what follows them. The rest is multiplied from left to right."""
    with typed_at(at):
        rest: list[Value] = []
        for factor in reversed(factors):
            target = _target(factor, rest)
            if target is None:
                rest.insert(0, factor)
            else:
                rest[target] = _acting(factor, as_value(rest[target], at))
        total = rest[0]
        for factor in rest[1:]:
            if isinstance(factor, Row) and isinstance(total, Term) and is_scalar(total):
                total = Row(total * factor.vector)
                continue
            if isinstance(factor, Row) and isinstance(total, Term) and isinstance(total.sort, Space):
                total = build.compose(build.column(total), build.adjoint(build.column(factor.vector)))
                continue
            left, right = as_value(total, at), as_value(factor, at)
            if isinstance(left.sort, Map) and not isinstance(right.sort, Map):
                raise Unread("a function needs brackets round its argument", at)
            total = pointwise(Term.__mul__, left, right)
        return total


def _target(factor: Value, rest: list[Value]) -> int | None:
    """The position of what the factor acts on. Numbers in between do not stop it."""
    if isinstance(factor, Term) and not isinstance(factor.sort, Operator):
        return None
    if isinstance(factor, Term) and build.domain_of(factor) == REAL and all(map(is_scalar, rest)):
        return 0 if rest else None
    return next((position for position, value in enumerate(rest) if not is_scalar(value)), None)


def _acting(factor: Value, target: Term) -> Value:
    if isinstance(factor, Row):
        if isinstance(target.sort, Operator):
            return Row(build.adjoint(target)(factor.vector))
        return build.inner(factor.vector, target)
    return build.compose(factor, target) if isinstance(target.sort, Operator | Map) else factor(target)
