from verify.symbolic import Lemma, forall, reals

n, L, C, s = reals("n L C s")

# How a bound that holds for every step size s is optimised, even where L = 0.
best_step = Lemma("best-step-size", "Optimising over a step size")
best_step.assume(n >= 0, L >= 0, forall([s], n * s - L / 2 * n * s**2 <= C))
best_step.claim(n <= 2 * L * C)

best_step.have(C >= 0)
with best_step.given(n > 0):
    chosen = best_step.let("r", (2 * C + 1) / (n + L))
    best_step.have(n * chosen - L / 2 * n * chosen**2 <= C)
    best_step.have((n - 2 * L * C) * ((2 * C + 2) * n + L) <= 0)
    best_step.have(n <= 2 * L * C)
