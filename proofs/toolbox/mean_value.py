from verify.symbolic import BJ, Lemma, cite, function, inner, norm, reals, segment, subset

from ..definitions import D, F, G

x, y = G.vectors("x y")
K, t = reals("K t")

mean_value_bound = Lemma("mean-value-bound", "A bounded derivative bounds the change", standard=True)
mean_value_bound.assume(BJ(F, K, on=D), subset(segment(x, y), D))
mean_value_bound.claim(norm(F(y) - F(x)) <= K * norm(y - x))

change = F(y) - F(x)
phi = mean_value_bound.let("phi", function(t, K * norm(change) * norm(y - x) * t - inner(change, F(x + t * (y - x)))))
mean_value_bound.have(phi(0) <= phi(1), by=cite("mean-value", phi=phi, a=0, b=1))
