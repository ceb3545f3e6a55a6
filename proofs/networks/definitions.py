"""The paper's prototype problem. A data point is an outcome ω, so μ is any probability measure.

The outputs lie in any Hilbert space H, where the paper has ℝˡ. The language has no word for "measurable" alone, so
where the paper asks for a measurable function we ask for an integrable one; each file says what that adds.
"""

from functools import partial
from typing import cast

from verify.symbolic import (
    BJ,
    L2,
    LG,
    LJ,
    E,
    Function,
    Reals,
    Space,
    Statement,
    Vector,
    adjoint,
    all_of,
    almost_surely,
    class_of,
    differentiable_at,
    forall,
    function,
    grad,
    has_mean,
    jacobian,
    member,
    negation,
    norm,
    omega,
    reals,
    square_integrable,
    version,
)
from verify.symbolic.value import V, Value, construct
from verify.terms import build

from ..definitions import H

Theta = Space("Theta")
D = Theta.subset("D")
theta, xi, eta = Theta.vectors("theta xi eta")
v, w = L2(H).vectors("v w")
z = H.vector("z")
L_iota, lambda_iota, lambda_N, r = reals("L_iota lambda_iota lambda_N r")


def _named(name: str, value: V) -> V:
    return cast(V, construct(partial(build.named, name), value))


iota = H.random_map("iota", Reals)
loss = _named("I", function(v, E(iota[omega](version(v)(omega)))))

smooth_integrand: tuple[Statement, ...] = (
    L_iota >= 0,
    almost_surely(LG(iota[omega], L_iota)),
    forall(z, has_mean(function(omega, iota[omega](z)))),
    forall(z, square_integrable(function(omega, grad(iota[omega], z)))),
)
INTEGRAND: dict[str, Value] = {"iota": iota, "L_iota": L_iota}

N = Theta.random_map("N", H)
K_hat, L_hat = Reals.random("K_hat"), Reals.random("L_hat")
network = _named("N_mu", function(theta, class_of(function(omega, N[omega](theta)))))
K_N, L_N = norm(class_of(K_hat)), norm(class_of(L_hat))

regular_network: tuple[Statement, ...] = (
    forall(theta, square_integrable(function(omega, N[omega](theta)))),
    square_integrable(K_hat),
    square_integrable(L_hat),
    almost_surely(BJ(N[omega], K_hat(omega), on=D)),
    almost_surely(LJ(N[omega], L_hat(omega), on=D)),
)
NETWORK: dict[str, Value] = {"N": N, "K_hat": K_hat, "L_hat": L_hat, "D": D}


def pulled(point: Vector, direction: Vector) -> Function[Vector, Vector]:
    """ω ↦ ∂N(ω, point)*·direction(ω), for a direction in L²."""
    return function(omega, adjoint(jacobian(N[omega], point))(version(direction)(omega)))


def pushed(point: Vector, direction: Vector) -> Function[Vector, Vector]:
    """ω ↦ ∂N(ω, point)·direction."""
    return function(omega, jacobian(N[omega], point)(direction))


# D is open: each of its points has some room.
room = Theta.function("room")
open_domain = all_of(
    forall(theta, room(theta) > 0, given=member(theta, D)),
    forall([theta, eta], member(theta + eta, D), given=[member(theta, D), norm(eta) <= room(theta)]),
)
differentiable_outside = forall(theta, differentiable_at(network, theta), given=negation(member(theta, D)))

AT_POINT: dict[str, Value] = {"theta": theta, "room": room, **NETWORK}

# By Fubini, the print's double integral of the kernel is this squared norm.
kernel_bound = all_of(
    lambda_N > 0,
    forall(
        [theta, v],
        all_of(has_mean(pulled(theta, v)), norm(E(pulled(theta, v)(omega))) ** 2 >= lambda_N * norm(v) ** 2),
        given=member(theta, D),
    ),
)
