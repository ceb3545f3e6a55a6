"""Minimizers of a formula, as when a projection or a proximal point is written as an argmin; and strict convexity."""

from verify.symbolic import (
    Lemma,
    any_of,
    cite,
    convex,
    differentiable,
    eq,
    function,
    grad,
    inner,
    member,
    minimizer,
    ne,
    norm,
    reals,
    segment,
    strictly_convex,
    subset,
)

from ..definitions import D, F, G

f, r = G.function("f"), G.function("r")
x, y, u = G.vectors("x y u")
a, t = reals("a t")

squared = Lemma("least-square", "What minimizes a norm minimizes its square", standard=True)
squared.assume(minimizer(x, function(u, norm(F(u))), on=D))
squared.claim(minimizer(x, function(u, norm(F(u)) ** 2), on=D))
with squared.given(member(y, D)):
    squared.have(norm(F(x)) <= norm(F(y)))
    squared.have(norm(F(x)) ** 2 <= norm(F(y)) ** 2)

optimality = Lemma("composite-optimality", "Optimality for a convex part plus a differentiable one", standard=True)
optimality.assume(minimizer(x, function(u, a * r(u) + f(u)), on=D), convex(r), a >= 0, differentiable(f))
optimality.assume(subset(segment(x, y), D))
between, rise = x + t * (y - x), a * (r(y) - r(x))
optimality.claim(
    rise + inner(grad(f, x), y - x) >= 0,
    by=cite("one-sided-derivative", phi=function(t, -t * rise - f(between)), a=0, b=1),
)
with optimality.given(0 <= t, t <= 1):
    optimality.have(a * r(between) <= a * r(x) + t * rise)
    optimality.have(a * r(x) + f(x) <= a * r(between) + f(between))

unique = Lemma("strict-minimizer", "A strictly convex function has at most one minimizer", standard=True)
unique.assume(strictly_convex(f, on=D), minimizer(x, f, on=D), minimizer(y, f, on=D), subset(segment(x, y), D))
unique.claim(eq(x, y))
middle = (x + y) / 2
unique.have(f(middle) >= (f(x) + f(y)) / 2)
unique.have(any_of(eq(x, y), f(middle) < (f(x) + f(y)) / 2))

above = Lemma("strict-tangent", "A strictly convex function lies strictly above its tangents", standard=True)
above.assume(strictly_convex(f, on=D), differentiable(f), subset(segment(x, y), D), ne(x, y))
above.claim(f(y) > f(x) + inner(grad(f, x), y - x))
above.have(subset(segment(x, middle), segment(x, y)))
above.chain(f(x) + inner(grad(f, x), middle - x)).le(f(middle)).lt((f(x) + f(y)) / 2)

COMPOSITE = (squared, optimality, unique, above)
