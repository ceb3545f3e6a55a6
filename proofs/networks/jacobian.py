"""The first half of Lemma 26: N_μ is differentiable inside D, and its Jacobian acts data point by data point.

The print uses dominated convergence. The LJ bound makes the remainder quadratic, which is shorter.
"""

from verify.symbolic import (
    Lemma,
    all_of,
    almost_surely,
    ball,
    cite,
    class_of,
    differentiable_at,
    eq,
    forall,
    function,
    jacobian,
    linear,
    member,
    norm,
    omega,
    real,
    segment,
    square_integrable,
    subset,
)

from .classes import class_linear, l2_monotone
from .definitions import (
    K_N,
    L_N,
    NETWORK,
    D,
    K_hat,
    L_hat,
    N,
    eta,
    network,
    pushed,
    r,
    regular_network,
    theta,
    xi,
)

here = N[omega]
c = real("c")
change = pushed(theta, eta)

in_l2 = Lemma("network-direction", "A network's directional derivative is in L²")
in_l2.assume(*regular_network)
in_l2.claim(forall([theta, eta], square_integrable(change), given=member(theta, D)))
above = K_hat(omega) ** 2 * norm(eta) ** 2
with in_l2.given(member(theta, D)):
    in_l2.have(almost_surely(norm(change(omega)) <= norm(eta) * K_hat(omega)))
    in_l2.have(almost_surely(norm(change(omega)) ** 2 <= above))
    in_l2.have(
        square_integrable(change), by=cite("measurable-derivative", Phi=N, x=theta, h=eta, Z=function(omega, above))
    )
finiteness = cite(in_l2, **NETWORK)

stretch = Lemma("network-stretch", "The directional derivative is bounded in L²")
stretch.assume(*regular_network, member(theta, D))
stretch.claim(
    norm(class_of(change)) <= K_N * norm(eta), by=cite(l2_monotone, v=class_of(change), X=change, Z=K_hat, c=norm(eta))
)
stretch.have(almost_surely(norm(change(omega)) <= norm(eta) * K_hat(omega)))

variation = Lemma("network-variation", "The directional derivative is Lipschitz in L²")
variation.assume(*regular_network, member(theta, D), member(xi, D))
other = pushed(xi, eta)
difference, weight = function(omega, change(omega) - other(omega)), norm(theta - xi) * norm(eta)
variation.claim(
    norm(class_of(change) - class_of(other)) <= L_N * norm(theta - xi) * norm(eta),
    by=cite(l2_monotone, v=class_of(change) - class_of(other), X=difference, Z=L_hat, c=weight),
)
variation.have(all_of(square_integrable(change), square_integrable(other)), by=finiteness)
variation.have(square_integrable(difference), by=cite(class_linear, X=change, Y=other, c=-1))
variation.have(almost_surely(norm(difference(omega)) <= weight * L_hat(omega)))

remainder = Lemma("network-remainder", "The error of a network's linearisation, in L²")
remainder.assume(*regular_network, subset(segment(theta, theta + eta), D))
error = function(omega, here(theta + eta) - here(theta) - change(omega))
residual = network(theta + eta) - network(theta) - class_of(change)
remainder.claim(
    norm(residual) <= L_N / 2 * norm(eta) ** 2,
    by=cite(l2_monotone, v=residual, X=error, Z=L_hat, c=norm(eta) ** 2 / 2),
)
start, end = function(omega, here(theta)), function(omega, here(theta + eta))
remainder.have(square_integrable(end - start), by=cite(class_linear, X=end, Y=start, c=-1))
remainder.have(square_integrable(change), by=finiteness)
remainder.have(square_integrable(error), by=cite(class_linear, X=end - start, Y=change, c=-1))
remainder.have(
    norm(error(omega)) <= norm(eta) ** 2 / 2 * L_hat(omega),
    by=cite("taylor", F=here, L=L_hat(omega), D=D, x=theta, y=theta + eta),
)

inside = Lemma("network-jacobian", "The Jacobian of the induced map inside D")
inside.assume(*regular_network, r > 0, subset(ball(theta, r), D))
T = function(eta, class_of(change))
inside.claim(
    all_of(differentiable_at(network, theta), forall(eta, eq(jacobian(network, theta)(eta), T(eta)))),
    by=cite("frechet", F=network, x=theta, T=T, K=K_N, r=r, c=L_N / 2),
)
inside.have(member(theta, D))
inside.have(square_integrable(change), by=finiteness)
inside.have(eq(T(c * xi + eta), c * T(xi) + T(eta)), by=cite(class_linear, X=change, Y=pushed(theta, xi), c=c))
inside.have(linear(T))
inside.have(norm(T(eta)) <= K_N * norm(eta), by=cite(stretch, theta=theta, eta=eta, **NETWORK))
with inside.given(norm(eta) <= r):
    inside.have(subset(segment(theta, theta + eta), D))
    inside.have(
        norm(network(theta + eta) - network(theta) - T(eta)) <= L_N / 2 * norm(eta) ** 2,
        by=cite(remainder, theta=theta, eta=eta, **NETWORK),
    )

JACOBIAN = (in_l2, stretch, variation, remainder, inside)
