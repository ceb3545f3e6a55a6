from verify.symbolic import PL, UC, Lemma, adjoint, grad, inf, inner, jacobian, member, norm

from .definitions import D, F, G, f, g, lambda_F, lambda_f

x, v = G.vectors("x v")
J, outer = jacobian(F, x), grad(f, F(x))

prop21 = Lemma("prop21", "A composition is almost PL")
prop21.assume(UC(F, lambda_F, on=D), PL(f, lambda_f, on=F(D)), member(x, D))
prop21.claim(norm(grad(g, x)) ** 2 / 2 >= lambda_f * lambda_F * (g(x) - inf(f)))

(
    prop21.chain(inner(v, adjoint(J)(outer)))
    .eq(inner(J(v), outer))
    .eq((jacobian(f, F(x)) @ J)(v))
    .eq(inner(v, grad(g, x)), by="chain rule")
)
(
    prop21.chain(norm(grad(g, x)) ** 2 / 2)
    .eq(norm(adjoint(J)(outer)) ** 2 / 2)
    .eq(inner(adjoint(J)(outer), adjoint(J)(outer)) / 2)
    .eq(inner(outer, (J @ adjoint(J))(outer)) / 2)
    .ge(lambda_F / 2 * inner(outer, outer), by="UC")
    .eq(lambda_F / 2 * norm(outer) ** 2)
    .ge(lambda_f * lambda_F * (g(x) - inf(f)), by="PL")
)
