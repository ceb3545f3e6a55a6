"""The rate q of Theorems 11 and 20, and its root."""

from verify.symbolic import Lemma, Scalar, all_of, cite, natural, reals, sqrt

L, lam, alpha, r, k, q = reals("L lambda alpha r k q")


def rate(L: Scalar, lam: Scalar, alpha: Scalar) -> Scalar:
    return 1 + L * lam * alpha**2 - 2 * lam * alpha


best_step = Lemma("best-step", "The step 1/L gives the least q, and q is in [0, 1)")
best_step.assume(0 < lam, lam <= L, 0 < alpha, alpha < 2 / L)
best_step.claim(all_of(rate(L, lam, 1 / L) <= rate(L, lam, alpha), 0 <= rate(L, lam, alpha), rate(L, lam, alpha) < 1))
best_step.chain(0).le(1 - lam / L).eq(rate(L, lam, 1 / L)).le(rate(L, lam, alpha)).lt(1)

root_of_rate = Lemma("root-of-rate", "The root of a rate is a rate")
root_of_rate.assume(0 <= q, q < 1)
root_of_rate.claim(all_of(0 <= sqrt(q), sqrt(q) < 1, q <= sqrt(q) * sqrt(q), sqrt(q) * sqrt(q) <= q))

size, gap, gap_0, K = reals("n gap gap_0 K")

unsquare = Lemma("unsquare", "Taking roots of squares")
unsquare.assume(size * size <= K * K, 0 <= K)
unsquare.claim(size <= K)

gradient_rate = Lemma("gradient-rate", "The gradient shrinks as the root of the gap")
gradient_rate.assume(natural(k), 0 <= q, q <= r * r, 0 <= r, 0 <= L, 0 <= K, 2 * L * gap_0 <= K * K)
gradient_rate.assume(size * size <= 2 * L * gap, gap <= q**k * gap_0)
gradient_rate.claim(size <= r**k * K, by=cite(unsquare, n=size, K=r**k * K))
gradient_rate.have(all_of(0 <= q**k, 0 <= r**k))
gradient_rate.chain(q**k).le((r * r) ** k).eq(r**k * r**k)
gradient_rate.chain(size * size).le(2 * L * q**k * gap_0).le(q**k * K * K).le((r**k * K) ** 2)

a, b, w = reals("a b w")

root_bound = Lemma("root-bound", "Taking roots of a bound")
root_bound.assume(0 <= a, 0 <= b, 0 <= w, a <= b * w * w)
root_bound.claim(sqrt(a) <= sqrt(b) * w)
root_bound.have(sqrt(a) ** 2 <= (sqrt(b) * w) ** 2)

RATE = (best_step, root_of_rate, unsquare, gradient_rate, root_bound)
