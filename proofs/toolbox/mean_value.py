from verify.symbolic import (
    BG,
    BJ,
    LJ,
    Lemma,
    cite,
    differentiable,
    function,
    grad,
    inner,
    jacobian,
    lipschitz,
    norm,
    reals,
    segment,
    subset,
)

from ..definitions import D, F, G, H, f

x, y = G.vectors("x y")
u = H.vector("u")
K, L, t = reals("K L t")

mean_value_bound = Lemma("mean-value-bound", "A bounded derivative bounds the change", standard=True)
mean_value_bound.assume(BJ(F, K, on=D), subset(segment(x, y), D))
mean_value_bound.claim(norm(F(y) - F(x)) <= K * norm(y - x))

change = F(y) - F(x)
phi = mean_value_bound.let("phi", function(t, K * norm(change) * norm(y - x) * t - inner(change, F(x + t * (y - x)))))
mean_value_bound.have(phi(0) <= phi(1), by=cite("mean-value", phi=phi, a=0, b=1))

taylor = Lemma("taylor", "The error of a map's linearisation", standard=True)
taylor.assume(LJ(F, L, on=D), subset(segment(x, y), D))
slope = jacobian(F, x)(y - x)
error = change - slope
taylor.claim(norm(error) <= L / 2 * norm(y - x) ** 2)

room = function(t, L / 2 * norm(error) * norm(y - x) ** 2 * t**2 - inner(error, F(x + t * (y - x)) - t * slope))
taylor.have(norm(error) ** 2 <= L / 2 * norm(error) * norm(y - x) ** 2, by=cite("mean-value", phi=room, a=0, b=1))

lipschitz_gradient = Lemma("lipschitz-gradient", "A Lipschitz function has a bounded gradient", standard=True)
lipschitz_gradient.assume(lipschitz(f, K), differentiable(f))
lipschitz_gradient.claim(BG(f, K))

ascent = grad(f, u)
psi = function(t, f(u + t * ascent) - K * norm(ascent) * t)
lipschitz_gradient.have(norm(ascent) ** 2 <= K * norm(ascent), by=cite("one-sided-derivative", phi=psi, a=0, b=1))

MEAN_VALUE = (mean_value_bound, taylor, lipschitz_gradient)
