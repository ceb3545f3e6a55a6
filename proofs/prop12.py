"""The print asks for L > 0. The proof does not need it, and later results use L = 0."""

from verify.symbolic import LJ, Lemma, cite, derivative, eq, function, integral, jacobian, norm, reals, segment, subset

from .definitions import D, F, G

x, y = G.vectors("x y")
L, t, t_1, t_2 = reals("L t t_1 t_2")

prop12 = Lemma("prop12", "Fundamental theorem of calculus")
prop12.assume(LJ(F, L, on=D), subset(segment(x, y), D))
prop12.claim(eq(F(y) - F(x), integral(jacobian(F, x + t * (y - x))(y - x), (t, 0, 1))))

phi = prop12.let("phi", function(t, F(x + t * (y - x))))
with prop12.given(0 < t, t < 1):
    prop12.chain(derivative(phi, t)).eq(jacobian(F, x + t * (y - x))(y - x), by="chain rule")
with prop12.given(0 < t_1, t_1 < 1, 0 < t_2, t_2 < 1):
    (
        prop12.chain(norm(derivative(phi, t_1) - derivative(phi, t_2)))
        .eq(norm((jacobian(F, x + t_1 * (y - x)) - jacobian(F, x + t_2 * (y - x)))(y - x)))
        .le(L * norm((t_1 - t_2) * (y - x)) * norm(y - x), by="LJ")
        .eq(abs(t_1 - t_2) * L * norm(y - x) ** 2)
    )
(
    prop12.chain(phi(1) - phi(0))
    .eq(F(y) - F(x))
    .eq(integral(derivative(phi, t), (t, 0, 1)), by=cite("fundamental-theorem", gamma=phi, a=0, b=1))
    .eq(integral(jacobian(F, x + t * (y - x))(y - x), (t, 0, 1)))
)
