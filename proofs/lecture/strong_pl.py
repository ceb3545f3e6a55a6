from verify.symbolic import PL, Lemma, all_of, differentiable, grad, inf, norm, real, strongly_convex

from ..definitions import H

R, w, lam = H.function("R"), H.vector("w"), real("lambda")

strong_pl = Lemma("lecture-strong-pl", "A strongly convex risk is PL")
strong_pl.assume(strongly_convex(R, lam), differentiable(R))
strong_pl.claim(all_of(PL(R, lam), R(w) - inf(R) <= norm(grad(R, w)) ** 2 / (2 * lam)), by="strong-is-pl")
