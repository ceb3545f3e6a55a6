"""The lecture's Lemma 7.2. Nothing is random: the g_i are any vectors, and G is any bound on their norms."""

from verify.symbolic import (
    Lemma,
    convex,
    differentiable,
    eq,
    forall,
    grad,
    inner,
    natural,
    norm,
    reals,
    sqrt,
    summation,
)

from ..definitions import H

R = H.function("R")
w, g, z = H.sequence("w"), H.sequence("g"), H.vector("z")
G, i, t = reals("G i t")
before_t = [natural(i), i <= t - 1]
steps = (i, 0, t - 1)

lemma7_2 = Lemma("lecture-lemma7.2", "The average risk of descent along estimated gradients")
lemma7_2.assume(convex(R), differentiable(R), natural(t), t >= 1)
eta = lemma7_2.define("eta", 1 / sqrt(t))
lemma7_2.assume(forall(i, eq(w[i + 1], w[i] - eta * g[i]), given=before_t), forall(i, norm(g[i]) <= G, given=before_t))
noise = inner(g[i] - grad(R, w[i]), z - w[i])
risk = summation(R(w[i]), steps) / t
lemma7_2.claim(risk <= R(z) + norm(w[0] - z) ** 2 / (2 * sqrt(t)) + G**2 / (2 * sqrt(t)) + summation(noise, steps) / t)

distance, next_distance, size = norm(w[i] - z) ** 2, norm(w[i + 1] - z) ** 2, norm(g[i]) ** 2
with lemma7_2.given(*before_t):
    error = 2 * eta * inner(grad(R, w[i]) - g[i], w[i] - z)
    (
        lemma7_2.chain(next_distance)
        .eq(distance - 2 * eta * inner(g[i], w[i] - z) + eta**2 * size)
        .eq(distance - 2 * eta * inner(grad(R, w[i]), w[i] - z) + error + eta**2 * size)
        .le(distance - 2 * eta * (R(w[i]) - R(z)) + error + eta**2 * size, by="convexity")
    )
    lemma7_2.have(R(w[i]) <= R(z) + (distance - next_distance) / (2 * eta) + noise + eta / 2 * size)
progress = norm(w[0] - z) ** 2 - norm(w[t] - z) ** 2
lemma7_2.have(eq(summation(distance - next_distance, steps), progress))
lemma7_2.have(risk <= R(z) + progress / (2 * eta * t) + summation(noise + eta / 2 * size, steps) / t)
lemma7_2.have(summation(size, steps) <= t * G**2)
lemma7_2.have(progress / (2 * eta * t) <= norm(w[0] - z) ** 2 / (2 * sqrt(t)))
lemma7_2.have(summation(eta / 2 * size, steps) / t <= G**2 / (2 * sqrt(t)))
