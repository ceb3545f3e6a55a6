"""Repaired: q can be 0 (erratum 1), and the point is x₀ throughout (erratum 4).

The print allows λ_F = 0 and λ_f = 0, which the definitions of UC and PL do not. D need not be bounded.
"""

from verify.symbolic import (
    PL,
    UC,
    Lemma,
    Scalar,
    Vector,
    all_of,
    bounded,
    cite,
    grad,
    inf,
    inner,
    member,
    norm,
    real,
    segment,
    subset,
)

from .definitions import K_F, D, F, G, K_f, L_f, composite_constant, descent_step, f, g, lambda_F, lambda_f, regular
from .prop21 import prop21
from .prop23 import prop23

x, x_0 = G.vectors("x x_0")
alpha = real("alpha")


def setting(lemma: Lemma) -> tuple[Scalar, Scalar, Scalar, Vector]:
    lemma.assume(member(x_0, D), lambda_F <= K_F**2, lambda_f <= L_f)
    lemma.assume(*regular, UC(F, lambda_F, on=D), PL(f, lambda_f, on=F(D)), norm(grad(f, F(x_0))) <= K_f)
    L = lemma.define("L", composite_constant)
    lam = lemma.define("lambda", lambda_F * lambda_f)
    lemma.assume(0 < alpha, alpha < 2 / L)
    q = lemma.define("q", 1 + L * alpha**2 * lam - 2 * alpha * lam)
    x_1 = lemma.define("x_1", descent_step(g, x_0, alpha))
    lemma.assume(subset(segment(x_0, x_1), D))
    return L, lam, q, x_1


prop25 = Lemma("prop25", "One step on a composition")
L, lam, q, x_1 = setting(prop25)
prop25.claim(all_of(g(x_1) - inf(f) <= q * (g(x_0) - inf(f)), lam <= L, 1 - lam / L <= q, q < 1))

prop25.have(K_f >= 0)
prop25.have(L / 2 * alpha**2 - alpha <= 0)
(
    prop25.chain(g(x_1) - g(x_0))
    .le(
        inner(grad(g, x_0), -alpha * grad(g, x_0)) + L / 2 * norm(-alpha * grad(g, x_0)) ** 2,
        by=cite(prop23, x=x_0, y=x_1, K_f=K_f),
    )
    .eq((L / 2 * alpha**2 - alpha) * norm(grad(g, x_0)) ** 2)
    .le((L * alpha**2 * lam - 2 * alpha * lam) * (g(x_0) - inf(f)), by=cite(prop21, x=x_0))
)
prop25.have(g(x_1) - inf(f) <= q * (g(x_0) - inf(f)))
prop25.chain(0).le(q).lt(1)

erratum1 = Lemma("erratum-1", "Proposition 25's q is in (0, 1)", erratum=True)
L, lam, q, x_1 = setting(erratum1)
erratum1.assume(bounded(D))
erratum1.claim(all_of(0 < q, q < 1))

erratum4 = Lemma("erratum-4", "Proposition 25 with x for x₀", erratum=True)
L, lam, q, x_1 = setting(erratum4)
erratum4.assume(bounded(D), member(x, D))
erratum4.claim(g(descent_step(g, x, alpha)) - inf(f) <= q * (g(x) - inf(f)))
