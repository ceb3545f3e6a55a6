"""Subgradients. That they are monotone, and vanish only at minimizers, follows from the definition at once."""

from verify.symbolic import (
    Lemma,
    cite,
    differentiable,
    eq,
    function,
    grad,
    inner,
    lipschitz,
    norm,
    reals,
    segment,
    strongly_convex,
    subgradient,
    subset,
)

from ..definitions import H, f

D = H.subset("D")
x, y, g = H.vectors("x y g")
K, mu, t = reals("K mu t")

bounded = Lemma("subgradient-bound", "A Lipschitz function has bounded subgradients", standard=True)
bounded.assume(subgradient(g, f, x), lipschitz(f, K))
bounded.claim(norm(g) <= K)
bounded.chain(norm(g) ** 2).le(f(x + g) - f(x)).le(K * norm(g))

unique = Lemma("subgradient-unique", "A differentiable function has no subgradient but its gradient", standard=True)
unique.assume(subgradient(g, f, x), differentiable(f))
unique.claim(eq(g, grad(f, x)))
error = g - grad(f, x)
excess = function(t, t * inner(g, error) - f(x + t * error))
unique.have(norm(error) ** 2 <= 0, by=cite("one-sided-derivative", phi=excess, a=0, b=1))

strong = Lemma("subgradient-strong", "A strongly convex function lies above a parabola", standard=True)
strong.assume(subgradient(g, f, x, on=D), strongly_convex(f, mu, on=D), subset(segment(x, y), D))
gap, bend = f(y) - f(x) - inner(g, y - x), mu / 2 * norm(y - x) ** 2
strong.claim(gap >= bend, by=cite("one-sided-derivative", phi=function(t, t * ((1 - t) * bend - gap)), a=0, b=1))
with strong.given(0 <= t, t <= 1):
    strong.chain(0).le(f(x + t * (y - x)) - f(x) - t * inner(g, y - x)).le(t * (gap - (1 - t) * bend))

SUBGRADIENTS = (bounded, unique, strong)
