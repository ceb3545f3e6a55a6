"""The constructs that have no Python operator: calculus, sets and logic."""

from collections.abc import Callable, Iterable, Sequence
from fractions import Fraction
from functools import partial, reduce
from typing import Any, TypeVar, overload

from verify.printing import text
from verify.properties import constant_value
from verify.symbolic.errors import LanguageError
from verify.symbolic.objects import Function, In, Mapping, Operator, Other, Out, Point, Set, Vector, composed
from verify.symbolic.scalar import Real, Scalar
from verify.symbolic.value import Statement, Value, construct, to_formula
from verify.terms import REAL, Op, Term, as_term, build

T = TypeVar("T")

pi: Scalar = construct(lambda: build.PI)


def Rational(numerator: Real | str, denominator: Real = 1) -> Scalar:
    """An exact number: `Rational(1, 3)`, `Rational("1/3")` or `Rational("0.1")`."""
    if isinstance(numerator, str):
        try:
            numerator = Fraction(numerator)
        except (ValueError, ZeroDivisionError):
            raise LanguageError(f"{numerator!r} is not a fraction or a decimal") from None

    def quotient(above: Term, below: Term) -> Term:
        value = constant_value(above / below)
        if value is None:
            raise LanguageError(f"{text(above / below)} is not a rational number")
        return as_term(value)

    return construct(quotient, numerator, denominator)


def _elementary(name: str) -> Callable[[Real], Scalar]:
    def apply(argument: Real) -> Scalar:
        return construct(partial(build.elementary, name), argument)

    return apply


sqrt, exp, log = _elementary("sqrt"), _elementary("exp"), _elementary("log")
sin, cos = _elementary("sin"), _elementary("cos")
sinh, cosh, tanh = _elementary("sinh"), _elementary("cosh"), _elementary("tanh")


def maximum(first: Real, second: Real, *others: Real) -> Scalar:
    return construct(lambda *parts: reduce(build.maximum, parts), first, second, *others)


def minimum(first: Real, second: Real, *others: Real) -> Scalar:
    return construct(lambda *parts: reduce(build.minimum, parts), first, second, *others)


def vector(*coordinates: Real) -> Vector:
    return construct(build.coordinates, *coordinates)


def inner(left: Point, right: Point) -> Scalar:
    return construct(build.inner, left, right)


def norm(value: Point | Operator[Any, Any]) -> Scalar:
    """Of an operator, the operator norm."""
    return construct(build.norm, value)


def adjoint(operator: Operator[In, Out]) -> Operator[Out, In]:
    return construct(build.adjoint, operator)


@overload
def compose(outer: Operator[Other, Out], inner: Operator[In, Other]) -> Operator[In, Out]: ...
@overload
def compose(outer: Function[Other, Out], inner: Mapping[In, Other]) -> Function[In, Out]: ...
@overload
def compose(outer: Mapping[Other, Out], inner: Function[In, Other]) -> Function[In, Out]: ...
def compose(outer: object, inner: object) -> Any:
    return construct(composed, outer, inner)


@overload
def function(variable: In, body: Real) -> Function[In, Scalar]: ...
@overload
def function(variable: In, body: Vector) -> Function[In, Vector]: ...
def function(variable: object, body: object) -> Any:
    """variable ↦ body."""
    return construct(_binding(build.function), variable, body)


def grad(f: Mapping[In, Scalar], point: Point) -> In:
    return construct(build.gradient, f, point)


def jacobian(f: Mapping[In, Out], point: Point) -> Operator[In, Out]:
    return construct(build.jacobian, f, point)


def derivative(f: Mapping[Scalar, Out], point: Real) -> Out:
    """Of a function of a scalar: a number, or a curve's velocity."""

    def rate(curve: Term, t: Term) -> Term:
        if build.domain_of(curve) != REAL:
            raise LanguageError("derivative is for a function of a scalar: use grad or jacobian")
        return build.gradient(curve, t) if build.codomain_of(curve) == REAL else build.jacobian(curve, t)(1)

    return construct(rate, f, point)


def inf(f: Mapping[In, Scalar]) -> Scalar:
    """Over the whole space."""
    return construct(lambda term: build.infimum(build.as_map(term)), f)


def projection(onto: Set, point: In) -> In:
    """A nearest point of the set."""
    return construct(build.projection, onto, point)


def prox(f: Mapping[In, Scalar], step: Real, point: Point) -> In:
    """A minimizer of u ↦ step·f(u) + ½‖u − point‖²."""
    return construct(build.prox, f, step, point)


@overload
def integral(integrand: Real, limits: tuple[Scalar, Real, Real]) -> Scalar: ...
@overload
def integral(integrand: Vector, limits: tuple[Scalar, Real, Real]) -> Vector: ...
def integral(integrand: object, limits: tuple[Scalar, Real, Real]) -> Any:
    if not isinstance(limits, tuple | list) or len(limits) != 3:
        raise LanguageError("an integral needs its variable and limits: write integral(…, (t, 0, 1))")
    variable, lower, upper = limits
    return construct(build.integral, construct(_binding(build.function), variable, integrand), lower, upper)


def segment(start: Point, end: Point) -> Set:
    return construct(build.segment, start, end)


def ball(centre: Point, radius: Real) -> Set:
    """The closed ball."""
    return construct(build.ball, centre, radius)


def member(point: Point, domain: Set) -> Statement:
    return construct(build.member, point, domain)


def subset(smaller: Set, larger: Set) -> Statement:
    return construct(build.subset, smaller, larger)


def eq(left: Point | Operator[Any, Any], right: Point | Operator[Any, Any]) -> Statement:
    return construct(build.equal, left, right)


def ne(left: Point | Operator[Any, Any], right: Point | Operator[Any, Any]) -> Statement:
    return construct(build.unequal, left, right)


def all_of(*statements: Statement) -> Statement:
    return construct(lambda: build.all_of(map(to_formula, statements)))


def any_of(*statements: Statement) -> Statement:
    return construct(lambda: build.any_of(map(to_formula, statements)))


def negation(statement: Statement) -> Statement:
    return construct(build.negation, statement)


def implies(premise: Statement, conclusion: Statement) -> Statement:
    return construct(build.implies, premise, conclusion)


def forall(
    variables: Value | Sequence[Value], body: Statement, given: Statement | Iterable[Statement] = ()
) -> Statement:
    """The body holds for all values of the variables that meet `given`."""
    if guards := _listed(given):
        body = implies(all_of(*guards), body)
    for variable in reversed(_listed(variables)):
        body = construct(_binding(lambda bound, formula: build.forall([bound], formula)), variable, body)
    return body


def exists(variables: Value | Sequence[Value], body: Statement) -> Statement:
    for variable in reversed(_listed(variables)):
        body = construct(_binding(build.exists), variable, body)
    return body


def _listed(items: T | Iterable[T]) -> list[T]:
    return list(items) if isinstance(items, Iterable) else [items]


def _binding(binder: Callable[[Term, Term], Term]) -> Callable[[Term, Term], Term]:
    def bind(variable: Term, body: Term) -> Term:
        if variable.op is not Op.VARIABLE:
            raise LanguageError(f"only a variable can be bound, and {text(variable)} is not one")
        # With y := x − α·∇f(x), "for all x: … y …" could mean a fixed y or one that moves with x.
        for part in body.subterms():
            if part.op is Op.NAMED and variable in part.free:
                raise LanguageError(
                    f"{part.name} is defined from {variable.name}, which is bound here: "
                    f"bind another variable, or define {part.name} as a function of {variable.name}"
                )
        return binder(variable, body)

    return bind
