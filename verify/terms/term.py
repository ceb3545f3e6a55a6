"""The term itself: immutable, well typed by construction, and never simplified."""

from __future__ import annotations

from collections.abc import Iterator
from typing import Any, NoReturn
from weakref import WeakValueDictionary

from flint import fmpq

from verify.terms.ops import BINDERS, ELEMENTARY_NAMES, Op, sort_of
from verify.terms.sorts import REAL, Family, IllTyped, Operator, Sort, Space, Subset

_TERMS: WeakValueDictionary[tuple[Op, tuple[Term, ...], Any], Term] = WeakValueDictionary()


class Term:
    """`Term(op, args, data)`. Equal terms are one object, so `==` and `is` agree and cost nothing.

    Arithmetic and order signs build terms. An equation is `equal(a, b)`.
    """

    __slots__ = ("__weakref__", "args", "data", "free", "op", "sort")
    op: Op
    args: tuple[Term, ...]
    data: Any
    sort: Sort
    free: frozenset[Term]  # the free variables

    def __new__(cls, op: Op, args: tuple[Term, ...] = (), data: Any = None) -> Term:
        if op is Op.NUMBER and not isinstance(data, fmpq):
            raise IllTyped("a number must be an exact rational")
        key = op, args, (int(data.p), int(data.q)) if op is Op.NUMBER else data  # fmpq hashes slowly
        term = _TERMS.get(key)
        if term is None:
            sort = _sort(op, args, data)
            term = object.__new__(cls)
            free = frozenset([term]) if op is Op.VARIABLE else frozenset().union(*[arg.free for arg in args])
            if op in BINDERS:
                free -= {args[0]}
            for field, value in ("op", op), ("args", args), ("data", data), ("sort", sort), ("free", free):
                object.__setattr__(term, field, value)
            _TERMS[key] = term
        return term

    def __setattr__(self, name: str, value: object) -> NoReturn:
        raise AttributeError("terms are immutable")

    def __reduce__(self) -> tuple[type[Term], tuple[Op, tuple[Term, ...], Any]]:
        return Term, (self.op, self.args, self.data)

    def __bool__(self) -> NoReturn:
        raise TypeError("a term has no truth value")

    def __repr__(self) -> str:
        if self.op in (Op.VARIABLE, Op.NAMED):
            return self.name
        parts = ([] if self.data is None else [str(self.data)]) + [repr(arg) for arg in self.args]
        return parts[0] if self.op is Op.NUMBER else f"{self.op.name.lower()}({', '.join(parts)})"

    @property
    def name(self) -> str:
        """Of a variable or a defined symbol."""
        return str(self.data[0] if self.op is Op.VARIABLE else self.data)

    def subterms(self) -> Iterator[Term]:
        """Each distinct subterm once, parents first, from left to right."""
        seen, pending = set(), [self]
        while pending:
            term = pending.pop()
            if term not in seen:
                seen.add(term)
                yield term
                pending.extend(reversed(term.args))

    def __add__(self, other: Operand) -> Term:
        return Term(Op.ADD, (self, as_term(other)))

    def __radd__(self, other: Operand) -> Term:
        return as_term(other) + self

    def __sub__(self, other: Operand) -> Term:
        return Term(Op.SUB, (self, as_term(other)))

    def __rsub__(self, other: Operand) -> Term:
        return as_term(other) - self

    def __neg__(self) -> Term:
        return Term(Op.NEG, (self,))

    def __mul__(self, other: Operand) -> Term:
        other = as_term(other)
        return Term(Op.MUL, (other, self) if other.sort == REAL != self.sort else (self, other))

    def __rmul__(self, other: Operand) -> Term:
        return as_term(other) * self

    def __truediv__(self, other: Operand) -> Term:
        return Term(Op.DIV, (self, as_term(other)))

    def __rtruediv__(self, other: Operand) -> Term:
        return as_term(other) / self

    def __pow__(self, other: Operand) -> Term:
        return Term(Op.POW, (self, as_term(other)))

    def __call__(self, point: Operand) -> Term:
        return Term(Op.AT if isinstance(self.sort, Family) else Op.APPLY, (self, as_term(point)))

    def __le__(self, other: Operand) -> Term:
        return Term(Op.LE, (self, as_term(other)))

    def __lt__(self, other: Operand) -> Term:
        return Term(Op.LT, (self, as_term(other)))

    def __ge__(self, other: Operand) -> Term:
        return Term(Op.GE, (self, as_term(other)))

    def __gt__(self, other: Operand) -> Term:
        return Term(Op.GT, (self, as_term(other)))


Operand = Term | int | fmpq


def as_term(value: Operand) -> Term:
    if isinstance(value, Term):
        return value
    if isinstance(value, bool) or not isinstance(value, int | fmpq):
        raise IllTyped(f"{value!r} is not an exact number or a term")
    return Term(Op.NUMBER, (), fmpq(value))


def _sort(op: Op, args: tuple[Term, ...], data: Any) -> Sort:
    match op, args, data:
        case Op.VARIABLE, (), (str(), sort) if isinstance(sort, Sort):
            return sort
        case (Op.NUMBER, (), _) | (Op.PI, (), None):
            return REAL
        case Op.ZERO, (), Space() | Operator() as sort:
            return sort
        case Op.IDENTITY, (), Space() as space:
            return Operator(space, space)
        case Op.WHOLE, (), Space() as space:
            return Subset(space)
    sort = sort_of(op, tuple([arg.sort for arg in args]))
    if op in BINDERS and args[0].op is not Op.VARIABLE:
        raise IllTyped("only a variable can be bound")
    if op is Op.ELEMENTARY and data not in ELEMENTARY_NAMES:
        raise IllTyped(f"unknown function {data!r}")
    return sort
