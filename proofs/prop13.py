"""The print says that f is BG for some constant. Here the constant is given.

A bounded set that is not empty lies in a ball about any of its points x₀, and the empty set needs no proof.
"""

from verify.symbolic import BG, LG, Lemma, ball, grad, member, norm, real, subset

from .definitions import H, L_f, f

D = H.subset("D")
x, x_0 = H.vectors("x x_0")
R = real("R")

prop13 = Lemma("prop13", "LG on a bounded set gives BG")
prop13.assume(LG(f, L_f, on=D), member(x_0, D), subset(D, ball(x_0, R)))
prop13.claim(BG(f, norm(grad(f, x_0)) + L_f * R, on=D))

with prop13.given(member(x, D)):
    (
        prop13.chain(norm(grad(f, x)))
        .le(norm(grad(f, x_0)) + norm(grad(f, x) - grad(f, x_0)), by="triangle inequality")
        .le(norm(grad(f, x_0)) + L_f * norm(x - x_0), by="LG")
        .le(norm(grad(f, x_0)) + L_f * R)
    )
