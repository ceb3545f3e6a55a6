"""What every object of the language has in common: it holds the term that its author wrote."""

from __future__ import annotations

import operator
import sys
from collections.abc import Callable
from decimal import Decimal
from fractions import Fraction
from numbers import Integral, Number
from types import FrameType
from typing import Any, Self, TypeVar, cast

import sympy

from verify.printing import text
from verify.symbolic import plain
from verify.symbolic.errors import LanguageError
from verify.symbolic.literals import number
from verify.terms import FORMULA, OUTCOMES, IllTyped, Map, Op, Sort, Term, build, substitute

V = TypeVar("V", bound="Value")

_LIBRARIES = sys.stdlib_module_names | {"sympy", "mpmath"}


class Value:
    """Each direct subclass holds the terms of some sorts."""

    term: Term

    @staticmethod
    def holds(sort: Sort) -> bool:
        raise NotImplementedError

    def subs(self, *changes: Any, **sympy_options: bool) -> Self:
        """`subs(x, y)`, `subs({x: y})` or `subs([(x, y)])`: replace variables, all at once, and evaluate nothing."""
        pairs = dict([changes] if len(changes) == 2 else changes[0])
        values = {to_term(old): to_term(new) for old, new in pairs.items()}
        if any(old.op is not Op.VARIABLE for old in values):
            raise LanguageError("subs replaces only variables")
        return construct(lambda term: substitute(term, values), self)

    def __eq__(self, other: object) -> bool:
        return self._same(other, "== does not state an equation: write eq(a, b)")

    def __ne__(self, other: object) -> bool:
        return not self._same(other, "!= does not state that two things differ: write ne(a, b)")

    def _same(self, other: object, mistake: str) -> bool:
        if isinstance(other, Value) and self.term is other.term:
            return True
        # SymPy needs a structural answer. Given to an author, it would reduce `a != 0 and b > 0` to `b > 0`.
        if _is_library(sys._getframe(2)) or not isinstance(other, Value | sympy.Expr | Number):
            return False
        left, right = (plain.write(to_term(side), {}) for side in (self, other))
        if self.term.free or to_term(other).free or not (left.is_Rational and right.is_Rational):
            raise LanguageError(mistake)
        return bool(left == right)

    def __le__(self, other: Any) -> Statement:
        return construct(operator.le, self, other)

    def __lt__(self, other: Any) -> Statement:
        return construct(operator.lt, self, other)

    def __ge__(self, other: Any) -> Statement:
        return construct(operator.ge, self, other)

    def __gt__(self, other: Any) -> Statement:
        return construct(operator.gt, self, other)

    def __hash__(self) -> int:
        return hash(self.term)

    def __reduce__(self) -> tuple[Callable[[Term], Value], tuple[Term]]:
        return from_term, (self.term,)

    def __repr__(self) -> str:
        return text(self.term)

    __str__ = __repr__

    def __bool__(self) -> bool:
        if not _is_library(sys._getframe(1)):
            raise LanguageError(f"{self} is {self.term.sort}, which has no truth value")
        return True


def _is_library(caller: FrameType) -> bool:
    return caller.f_globals.get("__name__", "").partition(".")[0] in _LIBRARIES


class Statement(Value):
    """Something that may hold. `&`, `|` and `~` are "and", "or" and "not"."""

    is_Relational = True  # tells SymPy, when it compares two scalars, that the answer is unknown

    @staticmethod
    def holds(sort: Sort) -> bool:
        return sort == FORMULA

    def __bool__(self) -> bool:
        raise LanguageError(
            f"{self} has no truth value in Python: write 0 < a < 1 as all_of(0 < a, a < 1), "
            "and use all_of, any_of and negation for `and`, `or` and `not`"
        )

    def __and__(self, other: Statement) -> Statement:
        return construct(lambda *parts: build.all_of(parts), self, other)

    def __or__(self, other: Statement) -> Statement:
        return construct(lambda *parts: build.any_of(parts), self, other)

    def __invert__(self) -> Statement:
        return construct(build.negation, self)


def to_term(value: object) -> Term:
    """The term of an object of the language, a number or a plain SymPy expression."""
    if isinstance(value, sympy.Basic) and not isinstance(value, Value):
        plain.refuse_cancellable(value)
    return _read(value)


def _read(value: Any) -> Term:
    if isinstance(value, Value):
        return value.term
    if isinstance(value, Term):
        return value
    if isinstance(value, bool) or value is sympy.true or value is sympy.false:
        raise LanguageError(
            f"this was evaluated to {value} before it could be recorded: "
            "use eq(a, b) or ne(a, b) for == or !=, symbols from reals(…), and Rational(…) to compare two numbers"
        )
    if isinstance(value, sympy.Basic):
        return plain.read(value, _read)
    if isinstance(value, float | Fraction | Decimal):
        return number(value)
    if isinstance(value, Integral):
        return number(int(value))
    raise LanguageError(f"expected mathematics, but got an object of type {type(value).__name__}")


def to_formula(value: object) -> Term:
    term = to_term(value)
    if term.sort != FORMULA:
        raise LanguageError(f"expected a statement, such as a <= b, but {text(term)} is {term.sort}")
    return term


def from_term(term: Term) -> Value:
    """The `Scalar`, `Vector`, `Operator`, `Function`, `Set` or `Statement` whose term this is."""
    kind = next(kind for kind in Value.__subclasses__() if kind.holds(term.sort))
    value = sympy.Expr.__new__(kind) if issubclass(kind, sympy.Expr) else object.__new__(kind)
    value.term = term
    return cast(Value, value)


def construct(builder: Callable[..., Term], *operands: object) -> V:  # type: ignore[type-var]
    """Apply a term builder to objects of the language. The result's sort settles its class."""
    parts: list[Term] = []
    try:
        parts += map(to_term, operands)
        return cast(V, from_term(builder(*parts)))
    except IllTyped as error:
        raise LanguageError(f"{error}{_advice(parts)}") from None


def _advice(operands: list[Term]) -> str:
    """A sequence or random vector is often written where its value is meant."""
    for operand in operands:
        if build.is_sequence(operand):
            return f": for a term of the sequence, write {operand.name[:-1]}[k]"
        if isinstance(operand.sort, Map) and operand.sort.domain == OUTCOMES:
            return ": for the value of a random vector X, write X(omega)"
    return ""
