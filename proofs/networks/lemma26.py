"""Here BJ, LJ and UC include differentiability on the whole space, but the bounds give it only on D.

So those three are claimed if N_μ is also differentiable outside D, which asks nothing when D is the whole space.
Differentiability on D and the two formulas need no such condition. The adjoint's formula holds wherever its Bochner
integral exists, and the kernel bound says that it does; for a separable Θ it always does.
"""

from verify.symbolic import (
    BJ,
    LJ,
    UC,
    E,
    Lemma,
    adjoint,
    all_of,
    ball,
    cite,
    class_of,
    differentiable,
    differentiable_at,
    eq,
    forall,
    has_mean,
    implies,
    inner,
    jacobian,
    member,
    norm,
    omega,
    square_integrable,
    subset,
    version,
)

from .definitions import (
    AT_POINT,
    K_N,
    L_N,
    NETWORK,
    D,
    differentiable_outside,
    eta,
    kernel_bound,
    lambda_N,
    network,
    open_domain,
    pulled,
    pushed,
    regular_network,
    room,
    theta,
    v,
    xi,
)
from .jacobian import T, finiteness, inside, stretch, variation

J, change, back = jacobian(network, theta), pushed(theta, eta), pulled(theta, v)
in_D = member(theta, D)

pointwise = Lemma("network-pointwise", "The Jacobian of the induced map on an open set")
pointwise.assume(*regular_network, open_domain, in_D)
acts = eq(J(eta), class_of(change))
pointwise.claim(all_of(differentiable_at(network, theta), forall(eta, all_of(square_integrable(change), acts))))
pointwise.have(square_integrable(change), by=finiteness)
with pointwise.given(member(xi, ball(theta, room(theta)))):
    pointwise.have(member(theta + (xi - theta), D))
    pointwise.have(member(xi, D))
pointwise.have(subset(ball(theta, room(theta)), D))
near = cite(inside, theta=theta, r=room(theta), **NETWORK)
pointwise.have(differentiable_at(network, theta), by=near)
pointwise.have(forall(eta, eq(J(eta), T(eta))), by=near)
pointwise.have(eq(J(eta), T(eta)))
pointwise.have(acts)

at_theta = cite(pointwise, **AT_POINT)

transposed = Lemma("network-adjoint", "The adjoint Jacobian of the induced map")
transposed.assume(*regular_network, open_domain, in_D, has_mean(back))
transposed.claim(eq(adjoint(J)(v), E(back(omega))))
error = adjoint(J)(v) - E(back(omega))
transposed.have(forall(eta, all_of(square_integrable(change), acts)), by=at_theta)
(
    transposed.chain(inner(J(eta), v))
    .eq(inner(class_of(change), v))
    .eq(E(inner(change(omega), version(v)(omega))))
    .eq(inner(eta, E(back(omega))), by=cite("mean-inner", v=eta, X=back))
)
transposed.have(eq(inner(adjoint(J)(v), eta), inner(E(back(omega)), eta)))
transposed.have(eq(inner(adjoint(J)(v), error), inner(E(back(omega)), error)))

bounded = Lemma("network-bounded", "The Jacobian of the induced map is bounded")
bounded.assume(*regular_network, open_domain, in_D)
bounded.claim(norm(J) <= K_N, by=cite("operator-norm-least", A=J, c=K_N))
bounded.have(all_of(square_integrable(change), acts), by=at_theta)
bounded.have(eq(norm(J(eta)), norm(class_of(change))))
bounded.have(norm(J(eta)) <= K_N * norm(eta), by=cite(stretch, theta=theta, eta=eta, **NETWORK))

steady = Lemma("network-lipschitz", "The Jacobian of the induced map is Lipschitz")
steady.assume(*regular_network, open_domain, in_D, member(xi, D))
J_xi, other, bound = jacobian(network, xi), pushed(xi, eta), L_N * norm(theta - xi)
steady.claim(norm(J - J_xi) <= bound, by=cite("operator-norm-least", A=J - J_xi, c=bound))
steady.have(all_of(square_integrable(change), acts), by=at_theta)
steady.have(
    all_of(square_integrable(other), eq(J_xi(eta), class_of(other))), by=cite(pointwise, theta=xi, room=room, **NETWORK)
)
steady.have(eq(norm((J - J_xi)(eta)), norm(class_of(change) - class_of(other))))
steady.have(norm((J - J_xi)(eta)) <= bound * norm(eta), by=cite(variation, theta=theta, xi=xi, eta=eta, **NETWORK))

everywhere = Lemma("network-differentiable", "The induced map is differentiable if it is so outside D")
everywhere.assume(*regular_network, open_domain, differentiable_outside)
everywhere.claim(differentiable(network))
with everywhere.given(in_D):
    everywhere.have(differentiable_at(network, theta), by=at_theta)

lemma26 = Lemma("lemma26", "The map that a network induces into L²")
lemma26.assume(*regular_network, open_domain)
formulas = all_of(
    differentiable_at(network, theta),
    forall(eta, all_of(square_integrable(change), acts)),
    forall(v, eq(adjoint(J)(v), E(back(omega))), given=has_mean(back)),
)
inherited = all_of(BJ(network, K_N, on=D), LJ(network, L_N, on=D), implies(kernel_bound, UC(network, lambda_N, on=D)))
lemma26.claim(all_of(forall(theta, formulas, given=in_D), implies(differentiable_outside, inherited)))
with lemma26.given(in_D):
    lemma26.have(differentiable_at(network, theta), by=at_theta)
    lemma26.have(all_of(square_integrable(change), acts), by=at_theta)
    lemma26.have(norm(J) <= K_N, by=cite(bounded, **AT_POINT))
    with lemma26.given(member(xi, D)):
        lemma26.have(norm(J - J_xi) <= bound, by=cite(steady, xi=xi, **AT_POINT))
    with lemma26.given(has_mean(back)):
        lemma26.have(eq(adjoint(J)(v), E(back(omega))), by=cite(transposed, v=v, **AT_POINT))
    with lemma26.given(kernel_bound):
        lemma26.have(norm(adjoint(J)(v)) ** 2 >= lambda_N * norm(v) ** 2, by=cite(transposed, v=v, **AT_POINT))
with lemma26.given(differentiable_outside):
    lemma26.have(differentiable(network), by=cite(everywhere, room=room, **NETWORK))

LEMMA26 = (pointwise, transposed, bounded, steady, everywhere, lemma26)
