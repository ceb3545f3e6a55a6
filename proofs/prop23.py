"""The print asks that D is bounded. The proof needs that only of the segment."""

from verify.symbolic import (
    BG,
    LG,
    Lemma,
    adjoint,
    ball,
    cite,
    grad,
    inner,
    integral,
    jacobian,
    norm,
    real,
    segment,
    subset,
)

from .definitions import K_F, L_F, D, F, G, K_f, L_f, composite_constant, f, g, regular
from .prop12 import prop12
from .prop13 import prop13
from .prop22 import prop22

x, y = G.vectors("x y")
t = real("t")
path = segment(x, y)
J_0, J_t = adjoint(jacobian(F, x)), adjoint(jacobian(F, x + t * (y - x)))
at_0, at_t = grad(f, F(x)), grad(f, F(x + t * (y - x)))
tangent = inner(grad(g, x), y - x)

prop23 = Lemma("prop23", "The error of a composition's tangent")
prop23.assume(*regular, norm(at_0) <= K_f, subset(path, D))
prop23.claim(abs(g(y) - g(x) - tangent) <= composite_constant / 2 * norm(y - x) ** 2)

reach = K_F * norm(y - x)
K_hat = norm(at_0) + L_f * reach
prop23.have(subset(F(path), ball(F(x), reach)), by="mean-value-bound")
prop23.have(BG(f, K_hat, on=F(path)), by=cite(prop13, f=f, L_f=L_f, D=F(path), x_0=F(x), R=reach))
prop23.have(LG(g, K_F**2 * L_f + K_hat * L_F, on=path), by=cite(prop22, f=f, F=F, D=path, K_f=K_hat))

error = integral(inner(J_t(at_t - at_0) + (J_t - J_0)(at_0), y - x), (t, 0, 1))
bound = integral((K_F**2 * L_f * norm(t * (y - x)) + K_f * L_F * norm(t * (y - x))) * norm(y - x), (t, 0, 1))
(
    prop23.chain(g(y) - g(x))
    .eq(integral(inner(J_t(at_t), y - x), (t, 0, 1)), by=cite(prop12, F=g, x=x, y=y))
    .eq(integral(inner(J_t(at_t) + J_0(at_0) - J_0(at_0), y - x), (t, 0, 1)))
    .eq(tangent + error)
    .le(tangent + bound)
    .eq(tangent + composite_constant / 2 * norm(y - x) ** 2)
)
prop23.have(error >= -bound)
