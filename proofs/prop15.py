from verify.symbolic import LG, Lemma, bounded_below, grad, inf, inner, norm, real, segment, subset

from .definitions import H, descent_step, f
from .prop14 import prop14

D, x, L = H.subset("D"), H.vector("x"), real("L")

prop15 = Lemma("prop15", "The gradient is bounded by the gap")
prop15.assume(LG(f, L, on=D), L > 0, bounded_below(f))
y = prop15.define("y", descent_step(f, x, 1 / L))
prop15.assume(subset(segment(x, y), D))
prop15.claim(norm(grad(f, x)) ** 2 / 2 <= L * (f(x) - inf(f)))

(
    prop15.chain(f(y) - f(x))
    .le(inner(grad(f, x), -1 / L * grad(f, x)) + L / 2 * norm(-1 / L * grad(f, x)) ** 2, by=prop14)
    .eq(-1 / (2 * L) * norm(grad(f, x)) ** 2)
)
prop15.chain(norm(grad(f, x)) ** 2 / 2).le(L * (f(x) - f(y))).le(L * (f(x) - inf(f)))
