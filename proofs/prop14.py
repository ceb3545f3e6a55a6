"""The print asks for L > 0. The proof does not need it."""

from verify.symbolic import LG, Lemma, grad, inner, integral, norm, reals, segment, subset

from .definitions import H, f
from .prop12 import prop12

D = H.subset("D")
x, y = H.vectors("x y")
L, t = reals("L t")

prop14 = Lemma("prop14", "The error of the tangent")
prop14.assume(LG(f, L, on=D), subset(segment(x, y), D))
prop14.claim(abs(f(y) - f(x) - inner(grad(f, x), y - x)) <= L / 2 * norm(y - x) ** 2)

(
    prop14.chain(f(y) - f(x))
    .eq(integral(inner(grad(f, x + t * (y - x)), y - x), (t, 0, 1)), by=prop12)
    .eq(integral(inner(grad(f, x) - grad(f, x) + grad(f, x + t * (y - x)), y - x), (t, 0, 1)))
    .le(inner(grad(f, x), y - x) + integral(L * norm(t * (y - x)) * norm(y - x), (t, 0, 1)), by="LG")
    .eq(inner(grad(f, x), y - x) + L / 2 * norm(y - x) ** 2)
)
(
    prop14.chain(f(x) - f(y))
    .eq(integral(inner(grad(f, y + t * (x - y)), x - y), (t, 0, 1)), by=prop12)
    .eq(integral(inner(grad(f, x) - grad(f, x) + grad(f, y + t * (x - y)), x - y), (t, 0, 1)))
    .le(inner(grad(f, x), x - y) + integral(L * norm((1 - t) * (x - y)) * norm(x - y), (t, 0, 1)), by="LG")
    .eq(inner(grad(f, x), x - y) + L / 2 * norm(x - y) ** 2)
)
