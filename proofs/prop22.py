"""The print ends with a supremum over unit vectors z. Here z is the unit vector that attains it."""

from verify.symbolic import BG, LG, Lemma, adjoint, convex, eq, grad, inner, jacobian, member, norm

from .definitions import K_F, L_F, D, F, G, K_f, L_f, composite_constant, f, g, regular

x, y, z = G.vectors("x y z")
J_x, J_y = adjoint(jacobian(F, x)), adjoint(jacobian(F, y))
at_x, at_y = grad(f, F(x)), grad(f, F(y))
change = J_x(at_x) - J_y(at_y)

prop22 = Lemma("prop22", "A composition is LG", standard=True)
prop22.assume(convex(D), *regular, BG(f, K_f, on=F(D)))
prop22.claim(LG(g, composite_constant, on=D))

with prop22.given(member(x, D), member(y, D)):
    prop22.have(norm(F(x) - F(y)) <= K_F * norm(x - y), by="mean-value-bound")
    with prop22.given(eq(norm(z), 1)):
        (
            prop22.chain(inner(z, change))
            .eq(inner(z, J_x(at_x - at_y) - (J_y - J_x)(at_y)))
            .le(norm(z) * norm(J_x) * norm(at_x - at_y) + norm(z) * norm(J_y - J_x) * norm(at_y))
            .le(K_F * L_f * norm(F(x) - F(y)) + L_F * norm(x - y) * K_f)
            .le(composite_constant * norm(x - y))
        )
    prop22.chain(norm(grad(g, x) - grad(g, y))).eq(norm(change), by="chain rule")
    with prop22.given(norm(change) > 0):
        prop22.chain(norm(change)).eq(inner(change / norm(change), change))
