"""Sequences, sums and limits; and probability, where the index is the outcome ω."""

from typing import Any, overload

from verify import properties
from verify.symbolic.errors import LanguageError
from verify.symbolic.notation import forall, function
from verify.symbolic.objects import Function, Out, SpaceOf, Vector
from verify.symbolic.scalar import Real, Scalar
from verify.symbolic.value import Statement, construct, to_formula
from verify.terms import OUTCOMES, build
from verify.terms.sorts import square_integrable_space

Outcomes: SpaceOf[Vector] = SpaceOf(OUTCOMES)
omega: Vector = construct(lambda: build.OUTCOME)


def natural(*numbers: Real) -> Statement:
    """Each is one of 0, 1, 2, …"""
    return construct(lambda *parts: build.all_of(map(build.natural, parts)), *numbers)


def always(index: Scalar, statement: Statement) -> Statement:
    """For every natural number."""
    return forall(index, statement, given=natural(index))


@overload
def summation(summand: Real, limits: tuple[Scalar, Real, Real]) -> Scalar: ...
@overload
def summation(summand: Vector, limits: tuple[Scalar, Real, Real]) -> Vector: ...
def summation(summand: Any, limits: tuple[Scalar, Real, Real]) -> Any:
    """Both limits are included. It is 0 if the last is below the first."""
    if not isinstance(limits, tuple | list) or len(limits) != 3:
        raise LanguageError("a sum needs its index and limits: write summation(…, (i, 0, n - 1))")
    index, first, last = limits
    return construct(build.finite_sum, function(index, summand), first, last)


def limit(sequence: Function[Scalar, Out]) -> Out:
    return construct(build.limit, sequence)


def converges(sequence: Function[Scalar, Any]) -> Statement:
    return construct(build.converges, sequence)


def almost_surely(statement: Statement) -> Statement:
    return forall(omega, statement)


@overload
def E(value: Real) -> Scalar: ...
@overload
def E(value: Vector) -> Vector: ...
@overload
def E(value: Function[Vector, Out]) -> Out: ...
def E(value: Any) -> Any:
    """The expectation of an expression in ω, or of a random vector."""
    if isinstance(value, Statement):
        raise LanguageError("E takes a scalar or a vector: for the probability of a statement, write P(…)")
    return construct(build.expectation, value if isinstance(value, Function) else function(omega, value))


def indicator(event: Statement) -> Scalar:
    """1 where it holds, and 0 elsewhere."""
    return construct(build.indicator, to_formula(event))


def P(event: Statement) -> Scalar:
    return E(indicator(event))


def has_mean(random: Function[Vector, Any]) -> Statement:
    return construct(build.has_mean, random)


def square_integrable(random: Function[Vector, Any]) -> Statement:
    return construct(properties.square_integrable, random)


def known_at(random: Function[Vector, Any], time: Real) -> Statement:
    """It is measurable for the σ-algebra of that time. A statement has one filtration."""
    return construct(build.measurable, random, time)


def conditional(random: Function[Vector, Out], time: Real) -> Function[Vector, Out]:
    """The expectation given what is known at that time."""
    return construct(build.conditional, random, time)


def L2(values: SpaceOf[Any]) -> SpaceOf[Vector]:
    """The Hilbert space of square-integrable random vectors, up to null sets."""
    if not isinstance(values, SpaceOf):
        raise LanguageError(f"expected a space, such as H or Reals, but got {values!r}")
    return SpaceOf(square_integrable_space(values.sort))


def class_of(random: Function[Vector, Any]) -> Vector:
    """A random vector, as a point of L²."""
    return construct(build.class_of, random)


def version(point: Vector) -> Function[Vector, Any]:
    """A point of L², as a random vector."""
    return construct(build.version, point)
