"""Vectors, operators, functions, sets, and the spaces that declare them."""

from __future__ import annotations

import operator
from collections.abc import Callable
from typing import Any, Generic, NoReturn, Self, TypeAlias, TypeVar, cast, overload

from verify import terms
from verify.properties import constant_value
from verify.symbolic.errors import LanguageError
from verify.symbolic.literals import checked_name, split_names
from verify.symbolic.scalar import Real, Scalar
from verify.symbolic.value import V, Value, construct, to_term
from verify.terms import OUTCOMES, REAL, Map, Sort, Subset, Term, build

# Each is Scalar or Vector.
In = TypeVar("In", bound=Value)
Out = TypeVar("Out", bound=Value)
Other = TypeVar("Other", bound=Value)


class Linear:
    """Sums and scalar multiples. Those of functions are taken point by point."""

    def __add__(self, other: Self) -> Self:
        return self._combined(operator.add, self, other)

    def __radd__(self, other: Self) -> Self:
        return self._combined(operator.add, other, self)

    def __sub__(self, other: Self) -> Self:
        return self._combined(operator.sub, self, other)

    def __rsub__(self, other: Self) -> Self:
        return self._combined(operator.sub, other, self)

    def __mul__(self, other: Real) -> Self:
        return self._combined(operator.mul, other, self)

    __rmul__ = __mul__

    def __truediv__(self, other: Real) -> Self:
        return self._combined(operator.truediv, self, other)

    def __rtruediv__(self, other: NoReturn) -> Self:
        return self._combined(operator.truediv, other, self)

    def __neg__(self) -> Self:
        return self._combined(operator.neg, self)

    def __pow__(self, other: NoReturn) -> NoReturn:
        raise LanguageError(f"{to_term(self).sort} has no powers: write norm(x)**2, or A @ A")

    def __abs__(self) -> NoReturn:
        raise LanguageError(f"{to_term(self).sort} has no absolute value: write norm(…)")

    def _combined(self, operation: Callable[..., Term], *operands: object) -> Self:
        def combine(*parts: Term) -> Term:
            maps = [part for part in parts if isinstance(part.sort, Map)]
            if not maps:
                return operation(*parts)
            point = build.fresh("u", build.domain_of(maps[0]), *parts)
            values = [part if part.sort == REAL else part(point) for part in parts]
            return _unmixed(build.function(point, operation(*values)))

        return cast(Self, construct(combine, *operands))


def composed(outer: Term, inner: Term) -> Term:
    return _unmixed(build.compose(outer, inner))


def _unmixed(f: Term) -> Term:
    """In X * Y(omega), X would range over the outcomes while Y stays at one of them."""
    if build.domain_of(f) == OUTCOMES and build.OUTCOME in f.free:
        raise LanguageError("a random vector is combined with an expression in omega")
    return f


class Vector(Linear, Value):
    @staticmethod
    def holds(sort: Sort) -> bool:
        return isinstance(sort, terms.Space) and sort != REAL


Point: TypeAlias = Vector | Real


class Set(Value):
    @staticmethod
    def holds(sort: Sort) -> bool:
        return isinstance(sort, Subset)

    def __contains__(self, point: object) -> NoReturn:
        raise LanguageError("`in` does not state membership: write member(x, D)")


class Mapping(Linear, Generic[In, Out]):
    """A function or an operator. Applied to a set, it gives the image."""

    @overload
    def __call__(self, argument: Point, /) -> Out: ...
    @overload
    def __call__(self, argument: Set, /) -> Set: ...
    def __call__(self, *arguments: object) -> Any:
        if len(arguments) != 1:
            raise LanguageError(f"{self} takes one argument, not {len(arguments)}")
        return construct(_applied, self, *arguments)


def _applied(f: Term, argument: Term) -> Term:
    if isinstance(argument.sort, Subset):
        return build.image(f, argument)
    if build.is_sequence(f) and (index := constant_value(argument)) is not None and (index < 0 or index.q != 1):
        raise LanguageError(f"a sequence has terms at 0, 1, 2, …, and none at {index}")
    if isinstance(f.sort, terms.Family) or build.domain_of(f) == OUTCOMES:
        return f(argument)
    # A written 0 is the origin of any space.
    return f(build.zero(build.domain_of(f)) if argument is terms.as_term(0) else argument)


class Function(Mapping[In, Out], Value):
    """`Function[Vector, Scalar]` is the type of f : H → ℝ."""

    @staticmethod
    def holds(sort: Sort) -> bool:
        return isinstance(sort, Map)

    def __matmul__(self, inner: Mapping[Other, In]) -> Function[Other, Out]:
        return construct(composed, self, inner)

    def __getitem__(self, index: Real) -> Out:
        """A term of a sequence."""
        return self(index)

    __iter__ = None  # or Python would count through the terms for ever


class Family(Value, Generic[In, Out]):
    """A function for each index or outcome."""

    @staticmethod
    def holds(sort: Sort) -> bool:
        return isinstance(sort, terms.Family)

    def __getitem__(self, index: Point) -> Function[In, Out]:
        return construct(_applied, self, index)

    __iter__ = None


class Operator(Mapping[In, Out], Value):
    """A bounded linear operator."""

    @staticmethod
    def holds(sort: Sort) -> bool:
        return isinstance(sort, terms.Operator)

    @overload
    def __matmul__(self, other: Point) -> Out: ...
    @overload
    def __matmul__(self, other: Operator[Other, In]) -> Operator[Other, Out]: ...
    @overload
    def __matmul__(self, other: Function[Other, In]) -> Function[Other, Out]: ...
    def __matmul__(self, other: object) -> Any:
        return construct(composed if isinstance(other, Mapping) else _applied, self, other)


class SpaceOf(Set, Generic[In]):
    """A real Hilbert space, which is also the set of all its points. Every declared symbol is a variable."""

    def __init__(self, sort: terms.Space) -> None:
        self.sort = sort
        self.term = build.whole(sort)

    def vector(self, name: str) -> In:
        return _declare(name, self.sort)

    def vectors(self, names: str) -> tuple[In, ...]:
        return tuple(map(self.vector, split_names(names)))

    def function(self, name: str) -> Function[In, Scalar]:
        return _declare(name, Map(self.sort, REAL))

    def map(self, name: str, codomain: SpaceOf[Out]) -> Function[In, Out]:
        return _declare(name, Map(self.sort, _sort(codomain)))

    def operator(self, name: str, codomain: SpaceOf[Out]) -> Operator[In, Out]:
        return _declare(name, terms.Operator(self.sort, _sort(codomain)))

    def sequence(self, name: str) -> Function[Scalar, In]:
        """Its terms are x[0], x[1], …"""
        return construct(lambda: build.sequence(checked_name(name), self.sort))

    def random(self, name: str) -> Function[Vector, In]:
        """A function of the outcome ω."""
        return _declare(name, Map(OUTCOMES, self.sort))

    def random_sequence(self, name: str) -> Family[Vector, In]:
        return construct(lambda: build.sequence(checked_name(name), Map(OUTCOMES, self.sort)))

    def map_sequence(self, name: str, codomain: SpaceOf[Out]) -> Family[In, Out]:
        return construct(lambda: build.sequence(checked_name(name), Map(self.sort, _sort(codomain))))

    def random_map(self, name: str, codomain: SpaceOf[Out]) -> Family[In, Out]:
        """A function for each outcome, such as a network at each data point."""
        return _declare(name, terms.Family(OUTCOMES, self.sort, _sort(codomain)))

    def subset(self, name: str) -> Set:
        return _declare(name, Subset(self.sort))

    def identity(self) -> Operator[In, In]:
        return construct(lambda: build.identity(self.sort))

    def zero(self) -> In:
        return construct(lambda: build.zero(self.sort))

    def __reduce__(self) -> tuple[Any, tuple[Any]]:
        return SpaceOf, (self.sort,)


class Space(SpaceOf[Vector]):
    """Every Hilbert space at once. With a `dimension` n it is ℝⁿ, in which `vector(a, b, …)` lies."""

    def __init__(self, name: str, dimension: int | None = None) -> None:
        checked_name(name)
        if dimension is not None and (type(dimension) is not int or dimension < 1):
            raise LanguageError(f"a dimension is a whole number, at least 1, but got {dimension!r}")
        super().__init__(terms.Space(name) if dimension is None else terms.euclidean(dimension))


def _declare(name: str, sort: Sort) -> V:  # type: ignore[type-var]
    symbol = build.variable(checked_name(name), sort)
    if build.is_sequence(symbol):
        raise LanguageError(f'a final _ marks a sequence: write sequence("{name[:-1]}"), or use another name')
    return construct(lambda: symbol)


def _sort(space: object) -> terms.Space:
    if not isinstance(space, SpaceOf):
        raise LanguageError(f"expected a space, such as H or Reals, but got {space!r}")
    return space.sort


Reals: SpaceOf[Scalar] = SpaceOf(REAL)


def real(name: str) -> Scalar:
    return Reals.vector(name)


def reals(names: str) -> tuple[Scalar, ...]:
    return Reals.vectors(names)
