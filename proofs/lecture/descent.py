"""Repaired: the slide leaves out that η < 2/β (erratum 18)."""

from verify.symbolic import LG, Lemma, all_of, grad, inner, norm, reals

from ..definitions import H, descent_step

R, w_0 = H.function("R"), H.vector("w_0")
beta, eta = reals("beta eta")
w_1 = descent_step(R, w_0, eta)
bound = norm(grad(R, w_0)) ** 2 <= 2 / (eta * (2 - beta * eta)) * (R(w_0) - R(w_1))

descent = Lemma("lecture-descent", "A step lowers the risk by a multiple of the squared gradient")
descent.assume(LG(R, beta), 0 < eta, eta < 2 / beta)
descent.claim(all_of(bound, R(w_1) <= R(w_0)))
(
    descent.chain(R(w_1) - R(w_0))
    .le(inner(grad(R, w_0), w_1 - w_0) + beta / 2 * norm(w_1 - w_0) ** 2, by="prop14")
    .eq(-eta * (2 - beta * eta) / 2 * norm(grad(R, w_0)) ** 2)
)

erratum18 = Lemma("erratum-18", "The lecture's descent bound, for any step size", erratum=True)
erratum18.assume(LG(R, beta), 0 < eta)
erratum18.claim(bound)
