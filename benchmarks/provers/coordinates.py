"""A goal without quantifiers, in the coordinates of one dimension, as SymPy formulas over the reals.

Every value is a matrix: a scalar is 1 × 1. A function's value, gradient or Jacobian is an unknown for each point,
and equal points share it. The chain rule is applied. A squared norm is a sum of squares, and any other norm is a
root, or in dimension 1 an absolute value. The norm of a larger matrix is an unknown that only the facts constrain.
"""

from collections.abc import Hashable
from dataclasses import dataclass
from typing import Any

import sympy
from sympy import ImmutableMatrix as Matrix

from verify.terms import Goal, Op, Operator, Sort, Space, Term, is_opaque, unnamed, value_at
from verify.terms.build import gradient, jacobian

_ORDERS = {Op.LE: sympy.Le, Op.LT: sympy.Lt, Op.GE: sympy.Ge, Op.GT: sympy.Gt}
_CONNECTIVES = {Op.AND: sympy.And, Op.OR: sympy.Or, Op.NOT: sympy.Not, Op.IMPLIES: sympy.Implies}


@dataclass(frozen=True)
class Problem:
    facts: tuple[Any, ...]
    claim: Any


def in_coordinates(goal: Goal, dimension: int) -> Problem:
    coordinates = _Coordinates(dimension)
    facts, claim = list(map(coordinates.formula, goal.hypotheses)), coordinates.formula(goal.conclusion)
    return Problem((*facts, *coordinates.definitions), claim)


class _Coordinates:
    def __init__(self, dimension: int) -> None:
        self.dimension = dimension
        self.unknowns: dict[Hashable, Any] = {}
        self.definitions: list[Any] = []  # of the roots

    def formula(self, term: Term) -> Any:
        if term.op in _CONNECTIVES:
            return _CONNECTIVES[term.op](*map(self.formula, term.args))
        if term.op not in (*_ORDERS, Op.EQ, Op.NE):
            raise NotImplementedError(f"{term.op.value} has no coordinates")
        left, right = map(self.value, term.args)
        if term.op in _ORDERS:
            return _ORDERS[term.op](left[0], right[0])
        equal = sympy.And(*map(sympy.Eq, left, right))
        return equal if term.op is Op.EQ else ~equal

    def value(self, term: Term) -> Any:
        value, term = self.value, unnamed(term)
        match term.op, term.args:
            case Op.VARIABLE | Op.INFIMUM, _:
                return self._unknown(term, term.sort)
            case Op.NUMBER, _:
                return Matrix([sympy.Rational(int(term.data.p), int(term.data.q))])
            case Op.ZERO, _:
                return Matrix.zeros(*self._shape(term.sort))
            case Op.ADD, (left, right):
                return value(left) + value(right)
            case Op.SUB, (left, right):
                return value(left) - value(right)
            case Op.NEG, (inside,):
                return -value(inside)
            case Op.MUL, (scalar, rest):
                return value(scalar)[0] * value(rest)
            case Op.DIV, (rest, scalar):
                return value(rest) / value(scalar)[0]
            case Op.POW, (base, exponent) if value(exponent)[0] == 2 and _is_length(base):
                return value(base.args[0]).T * value(base.args[0])
            case Op.POW, (base, exponent) if value(exponent)[0].is_Integer:
                return Matrix([value(base)[0] ** value(exponent)[0]])
            case Op.INNER, (left, right):
                return value(left).T * value(right)
            case Op.NORM, (inside,):
                return self._norm(value(inside), term.sort)
            case Op.ADJOINT, (operator,):
                return value(operator).T
            case Op.APPLY | Op.COMPOSE, (operator, argument) if isinstance(operator.sort, Operator):
                return value(operator) * value(argument)
            case Op.APPLY, (f, point) if not is_opaque(f):
                return value(value_at(f, point))
            case Op.GRADIENT, (f, point) if unnamed(f).op is Op.COMPOSE:
                outer, inner = unnamed(f).args
                return value(jacobian(inner, point)).T * value(gradient(outer, inner(point)))
            case Op.APPLY | Op.GRADIENT | Op.JACOBIAN | Op.PROJECTION | Op.PROX, (f, *rest) if is_opaque(f):
                points = (value(point).applyfunc(sympy.cancel) for point in rest)
                return self._unknown((term.op, unnamed(f), *points), term.sort)
        raise NotImplementedError(f"{term.op.value} has no coordinates")

    def _norm(self, matrix: Any, scalar: Sort) -> Any:
        if matrix.shape == (1, 1):
            return Matrix([abs(matrix[0])])
        plain = matrix.applyfunc(sympy.cancel)
        key = frozenset((sign * each).applyfunc(sympy.cancel) for sign in (1, -1) for each in (plain, plain.T))
        if key not in self.unknowns:
            size = self._unknown(key, scalar)[0]
            self.definitions.append(size >= 0)
            if 1 in matrix.shape:
                self.definitions.append(sympy.Eq(size**2, sum(entry**2 for entry in matrix)))
        return self.unknowns[key]

    def _unknown(self, key: Hashable, sort: Sort) -> Any:
        if key not in self.unknowns:
            name = f"u{len(self.unknowns)}"
            self.unknowns[key] = Matrix(*self._shape(sort), lambda i, j: sympy.Symbol(f"{name}_{i}{j}", real=True))
        return self.unknowns[key]

    def _shape(self, sort: Sort) -> tuple[int, int]:
        if isinstance(sort, Operator):
            return self._shape(sort.codomain)[0], self._shape(sort.domain)[0]
        if isinstance(sort, Space):
            return sort.dimension or self.dimension, 1
        raise NotImplementedError(f"{sort} has no coordinates")


def _is_length(term: Term) -> bool:
    return term.op is Op.NORM and isinstance(term.args[0].sort, Space)
