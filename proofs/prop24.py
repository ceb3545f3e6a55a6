"""Repaired: the print's middle step has = for ≤ (erratum 3), and L > 0 is left unsaid. D need not be bounded."""

from verify.symbolic import Lemma, bounded, bounded_below, cite, grad, inf, inner, norm, segment, subset

from .definitions import K_F, L_F, D, F, G, K_f, L_f, composite_constant, descent_step, f, g, regular
from .prop23 import prop23

x = G.vector("x")
slope = norm(grad(f, F(x)))


def proposition(lemma: Lemma, *, as_printed: bool) -> Lemma:
    lemma.assume(*([bounded(D)] if as_printed else []), *regular, slope <= K_f, bounded_below(f))
    L = lemma.define("L", composite_constant)
    lemma.assume(L > 0)
    y = lemma.define("y", descent_step(g, x, 1 / L))
    lemma.assume(subset(segment(x, y), D))
    lemma.claim(norm(grad(g, x)) ** 2 / 2 <= L * (g(x) - inf(f)))

    chain = lemma.chain(g(y) - g(x)).le(
        inner(grad(g, x), -1 / L * grad(g, x)) + (K_F**2 * L_f + slope * L_F) / 2 * norm(1 / L * grad(g, x)) ** 2,
        by=cite(prop23, x=x, y=y, K_f=slope),
    )
    (chain.eq if as_printed else chain.le)(-1 / (2 * L) * norm(grad(g, x)) ** 2)
    lemma.chain(inf(f)).le(inf(g)).le(g(y))
    return lemma


prop24 = proposition(Lemma("prop24", "A composition's gradient is bounded by the gap"), as_printed=False)
erratum3 = proposition(Lemma("erratum-3", "Proposition 24's middle equality", erratum=True), as_printed=True)
