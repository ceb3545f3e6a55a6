"""The remark that L = 0 exactly when f is linear. Repaired: f is affine, on a convex set (erratum 7)."""

from verify.symbolic import LG, Lemma, convex, eq, grad, inner, linear, member

from .definitions import H, f
from .prop14 import prop14

D = H.subset("D")
x, y = H.vectors("x y")

zero_lg = Lemma("zero-lg", "A 0-LG function is affine")
zero_lg.assume(convex(D), LG(f, 0, on=D), member(x, D), member(y, D))
zero_lg.claim(eq(f(y), f(x) + inner(grad(f, x), y - x)), by=prop14)

erratum7 = Lemma("erratum-7", "A 0-LG function is linear", erratum=True)
erratum7.assume(LG(f, 0))
erratum7.claim(linear(f))
