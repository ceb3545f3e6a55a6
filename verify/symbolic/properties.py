"""The properties of `verify.properties`, under the names that papers use."""

from typing import Any, TypeAlias

from verify import properties
from verify.properties import Property
from verify.symbolic.objects import Mapping, Operator, Point, Set
from verify.symbolic.scalar import Real, Scalar
from verify.symbolic.value import Statement, construct, to_term
from verify.terms import build

AnyMap: TypeAlias = Mapping[Any, Any]
RealValued: TypeAlias = Mapping[Any, Scalar]


def _has(definition: Property, *operands: object, on: Set | None = None) -> Statement:
    return construct(lambda *parts: definition(*parts, on=None if on is None else to_term(on)), *operands)


def LG(f: RealValued, L: Real, on: Set | None = None) -> Statement:
    """L-smooth: ‖∇f(x) − ∇f(y)‖ ≤ L‖x − y‖."""
    return _has(properties.smooth, f, L, on=on)


def LJ(F: AnyMap, L: Real, on: Set | None = None) -> Statement:
    """‖∂F(x) − ∂F(y)‖ ≤ L‖x − y‖."""
    return _has(properties.smooth, F, L, on=on)


def BG(f: RealValued, K: Real, on: Set | None = None) -> Statement:
    """‖∇f(x)‖ ≤ K."""
    return _has(properties.bounded_derivative, f, K, on=on)


def BJ(F: AnyMap, K: Real, on: Set | None = None) -> Statement:
    """‖∂F(x)‖ ≤ K."""
    return _has(properties.bounded_derivative, F, K, on=on)


def PL(f: RealValued, mu: Real, on: Set | None = None) -> Statement:
    """½‖∇f(x)‖² ≥ μ(f(x) − f*)."""
    return _has(properties.polyak_lojasiewicz, f, mu, on=on)


def UC(F: AnyMap, lam: Real, on: Set | None = None) -> Statement:
    """‖∂F(x)*v‖² ≥ λ‖v‖²."""
    return _has(properties.conditioned, F, lam, on=on)


def lipschitz(F: AnyMap, K: Real, on: Set | None = None) -> Statement:
    return _has(properties.lipschitz, F, K, on=on)


def convex(subject: RealValued | Set, on: Set | None = None) -> Statement:
    return _has(properties.convex_set if isinstance(subject, Set) else properties.convex, subject, on=on)


def strongly_convex(f: RealValued, mu: Real, on: Set | None = None) -> Statement:
    return _has(properties.strongly_convex, f, mu, on=on)


def strictly_convex(f: RealValued, on: Set | None = None) -> Statement:
    return _has(properties.strictly_convex, f, on=on)


def subgradient(g: Point, f: RealValued, at: Point, on: Set | None = None) -> Statement:
    """g ∈ ∂f(at): f(y) ≥ f(at) + ⟨g, y − at⟩ for all y."""
    return _has(properties.subgradient, f, at, g, on=on)


def continuous(F: AnyMap, on: Set | None = None) -> Statement:
    return _has(properties.continuous, F, on=on)


def continuously_differentiable(F: AnyMap) -> Statement:
    return _has(properties.continuously_differentiable, F)


def differentiable(F: AnyMap) -> Statement:
    return _has(properties.differentiable, F)


def differentiable_at(F: AnyMap, point: Point) -> Statement:
    return construct(build.differentiable_at, F, point)


def bounded_below(f: RealValued) -> Statement:
    return _has(properties.bounded_below, f)


def bounded(D: Set) -> Statement:
    return _has(properties.bounded_set, D)


def closed(D: Set) -> Statement:
    return _has(properties.closed_set, D)


def nonempty(D: Set) -> Statement:
    return _has(properties.nonempty_set, D)


def has_projection(D: Set) -> Statement:
    """Every point has a nearest point in D. Writing `projection(D, …)` takes this for granted."""
    return _has(properties.has_projection, D)


def has_prox(f: RealValued, step: Real) -> Statement:
    """Every point has a proximal point. Writing `prox(f, step, …)` takes this for granted."""
    return _has(properties.has_prox, f, step)


def minimizer(x: Point, f: RealValued, on: Set | None = None) -> Statement:
    return _has(properties.minimizer, f, x, on=on)


def linear(F: AnyMap) -> Statement:
    return _has(properties.linear, F)


def self_adjoint(A: Operator[Any, Any]) -> Statement:
    return _has(properties.self_adjoint, A)


def positive_semidefinite(A: Operator[Any, Any]) -> Statement:
    return _has(properties.positive_semidefinite, A)


def coercive(A: Operator[Any, Any], lam: Real) -> Statement:
    """⟨v, Av⟩ ≥ λ‖v‖²."""
    return _has(properties.coercive, A, lam)
