"""Theorem 20 for I_ι ∘ N_μ, with the repairs and conditions of Lemmas 26 and 27.

Repaired (erratum 9): K comes from inf I_ι, and the ball is that of Theorem 20. Also q can be 0 (erratum 1).
The last bound holds for any minimizer that is no further than the limit. D need not be bounded.
By `ntk-bound`, only finite data can meet the hypotheses.
"""

from verify.symbolic import (
    BJ,
    LG,
    LJ,
    PL,
    UC,
    Function,
    Lemma,
    Scalar,
    Vector,
    adjoint,
    all_of,
    always,
    ball,
    cite,
    compose,
    converges,
    eq,
    grad,
    implies,
    inf,
    jacobian,
    limit,
    maximum,
    member,
    norm,
    reals,
    sqrt,
    subset,
)

from ..definitions import K_F, D, F, G, H, descends, lambda_F
from ..rate import rate
from ..thm20 import thm20
from . import definitions
from .definitions import (
    INTEGRAND,
    K_N,
    L_N,
    NETWORK,
    L_iota,
    Theta,
    differentiable_outside,
    kernel_bound,
    lambda_iota,
    lambda_N,
    loss,
    network,
    open_domain,
    regular_network,
    room,
    smooth_integrand,
)
from .lemma26 import lemma26
from .lemma27 import lemma27, pl_integrand

u, e = G.vector("u"), H.vector("e")

order = Lemma("conditioning-on-set", "On a set with a point, conditioning is at most the squared bound")
order.assume(UC(F, lambda_F, on=D), BJ(F, K_F, on=D), member(u, D))
order.claim(lambda_F <= K_F**2, by="unit-vector")
with order.given(eq(norm(e), 1)):
    order.chain(lambda_F).le(norm(adjoint(jacobian(F, u))(e)) ** 2).le(K_F**2)
    order.have(lambda_F <= K_F**2)

x, z, domain = Theta.sequence("theta"), Theta.vector("theta_hat"), definitions.D
alpha, k = reals("alpha k")
risk: Function[Vector, Scalar] = compose(loss, network)


def gap(point: Vector) -> Scalar:
    return risk(point) - inf(loss)


thm7 = Lemma("thm7", "Gradient descent on a network")
thm7.assume(*regular_network, open_domain, differentiable_outside, kernel_bound)
thm7.assume(*smooth_integrand, pl_integrand, lambda_iota <= L_iota, member(x[0], domain), descends(risk, x, alpha))
K_iota = thm7.define("K_iota", sqrt(2 * L_iota * gap(x[0])))
L = thm7.define("L", K_N**2 * L_iota + K_iota * L_N)
lam = thm7.define("lambda", lambda_N * lambda_iota)
q = thm7.define("q", rate(L, lam, alpha))
K = thm7.define("K", sqrt(2 * L * gap(x[0])))
radius = thm7.define("r", alpha * K / (1 - sqrt(q)))
thm7.assume(subset(ball(x[0], maximum(radius + (1 / L + alpha) * K, norm(grad(risk, x[0])) / L)), domain))
thm7.assume(0 < alpha, alpha < 2 / L)
distance = norm(limit(x) - x[0])
thm7.claim(
    all_of(
        always(k, gap(x[k]) <= q**k * gap(x[0])),
        always(k, member(x[k], domain)),
        converges(x),
        eq(risk(limit(x)), inf(loss)),
        distance <= radius,
        implies(
            all_of(eq(risk(z), inf(loss)), norm(z - x[0]) <= distance),
            distance <= alpha * K_N * sqrt(L * L_iota) * norm(z - x[0]) / (1 - sqrt(q)),
        ),
    ),
    by=cite(
        thm20,
        F=network,
        f=loss,
        D=domain,
        x_=x,
        z=z,
        alpha=alpha,
        K_F=K_N,
        L_F=L_N,
        lambda_F=lambda_N,
        L_f=L_iota,
        lambda_f=lambda_iota,
    ),
)
thm7.have(
    all_of(BJ(network, K_N, on=domain), LJ(network, L_N, on=domain), UC(network, lambda_N, on=domain)),
    by=cite(lemma26, room=room, lambda_N=lambda_N, **NETWORK),
)
thm7.have(all_of(LG(loss, L_iota), PL(loss, lambda_iota)), by=cite(lemma27, lambda_iota=lambda_iota, **INTEGRAND))
thm7.have(lambda_N <= K_N**2, by=cite(order, F=network, D=domain, u=x[0], K_F=K_N, lambda_F=lambda_N))

THM7 = (order, thm7)
