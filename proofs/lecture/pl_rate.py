"""Repaired: the slide leaves out that η = 1/β (erratum 19). The point w̄ may be any point."""

from verify.symbolic import LG, PL, Lemma, always, exp, inf, natural, reals

from ..definitions import H, descends

R, w, w_bar = H.function("R"), H.sequence("w"), H.vector("v")
beta, mu, eta, t = reals("beta mu eta t")
decay = exp(-t * mu / beta)
bound = always(t, R(w[t]) - R(w_bar) <= (R(w[0]) - R(w_bar)) * decay)

pl_rate = Lemma("lecture-pl-rate", "The risk falls exponentially under PL")
pl_rate.assume(PL(R, mu), LG(R, beta), descends(R, w, 1 / beta), 0 < beta)
pl_rate.claim(bound)
with pl_rate.given(natural(t)):
    (
        pl_rate.chain(R(w[t + 1]) - inf(R))
        .le((1 - mu / beta) * (R(w[t]) - inf(R)))
        .le(exp(-mu / beta) * (R(w[t]) - inf(R)), by="exp-linear")
    )
    pl_rate.have(R(w[t + 1]) - inf(R) <= exp(-mu / beta) * (R(w[t]) - inf(R)))
    pl_rate.chain(exp(-(t + 1) * mu / beta)).eq(exp(-mu / beta) * decay)
    pl_rate.have(decay <= 1)
pl_rate.have(always(t, R(w[t]) - inf(R) <= decay * (R(w[0]) - inf(R))), by="induction")

erratum19 = Lemma("erratum-19", "The lecture's rate, for any step size up to 1/β", erratum=True)
erratum19.assume(PL(R, mu), LG(R, beta), descends(R, w, eta), 0 < eta, eta <= 1 / beta)
erratum19.claim(bound)
