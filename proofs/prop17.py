from verify.symbolic import LG, PL, Lemma, grad, inf, inner, norm, reals, segment

from .definitions import H, descent_step, f
from .prop14 import prop14

x = H.vector("x")
L, lam, alpha = reals("L lambda alpha")

prop17 = Lemma("prop17", "One step under LG and PL")
prop17.assume(0 < lam, lam <= L, 0 < alpha, alpha < 2 / L)
y = prop17.define("y", descent_step(f, x, alpha))
prop17.assume(PL(f, lam, on=segment(x, y)), LG(f, L, on=segment(x, y)))
q = 1 + L * alpha**2 * lam - 2 * alpha * lam
prop17.claim(f(y) - inf(f) <= q * (f(x) - inf(f)))

prop17.have(L / 2 * alpha**2 - alpha <= 0)
(
    prop17.chain(f(y) - f(x))
    .le(inner(grad(f, x), -alpha * grad(f, x)) + L / 2 * norm(-alpha * grad(f, x)) ** 2, by=prop14)
    .eq((L / 2 * alpha**2 - alpha) * norm(grad(f, x)) ** 2)
    .le((L * alpha**2 * lam - 2 * alpha * lam) * (f(x) - inf(f)), by="PL")
)
prop17.have(f(y) - inf(f) <= q * (f(x) - inf(f)))
prop17.chain(0).le(q).le(1)
