"""Sums, scalings and compositions. Proposition 22 is the one for a smooth composition."""

from verify.symbolic import LG, Lemma, convex, function, lipschitz, norm, reals, strongly_convex

from ..definitions import F, H, f

h, u = H.function("h"), H.vector("u")
a, b, K, K_F, L_f, L_h, mu = reals("a b K K_F L_f L_h mu")
mixture = function(u, a * f(u) + b * h(u))
regularised = function(u, f(u) + a / 2 * norm(u) ** 2)

smooth_sum = Lemma("smooth-sum", "A combination of smooth functions", standard=True)
smooth_sum.assume(LG(f, L_f), LG(h, L_h))
smooth_sum.claim(LG(mixture, abs(a) * L_f + abs(b) * L_h))

convex_sum = Lemma("convex-sum", "A nonnegative combination of convex functions", standard=True)
convex_sum.assume(convex(f), convex(h), a >= 0, b >= 0)
convex_sum.claim(convex(mixture))

strong_sum = Lemma("strong-sum", "A strongly convex function plus a convex one", standard=True)
strong_sum.assume(strongly_convex(f, mu), convex(h), a > 0, b >= 0)
strong_sum.claim(strongly_convex(mixture, a * mu))

smooth_regularised = Lemma("smooth-regularised", "A smooth function plus a square", standard=True)
smooth_regularised.assume(LG(f, L_f))
smooth_regularised.claim(LG(regularised, L_f + abs(a)))

strong_regularised = Lemma("strong-regularised", "A convex function plus a square", standard=True)
strong_regularised.assume(convex(f), a > 0)
strong_regularised.claim(strongly_convex(regularised, a))

lipschitz_composition = Lemma("lipschitz-composition", "A composition of Lipschitz functions", standard=True)
lipschitz_composition.assume(lipschitz(f, K), lipschitz(F, K_F))
lipschitz_composition.claim(lipschitz(f @ F, K * K_F))

COMBINATIONS = (smooth_sum, convex_sum, strong_sum, smooth_regularised, strong_regularised, lipschitz_composition)
