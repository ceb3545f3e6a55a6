from verify.symbolic import (
    PL,
    Lemma,
    bounded_below,
    cite,
    convex,
    differentiable,
    function,
    grad,
    inf,
    inner,
    minimizer,
    norm,
    reals,
    segment,
    strongly_convex,
    subset,
)

from ..definitions import H, f

D = H.subset("D")
x, y, z, x_star = H.vectors("x y z x_star")
mu, s, t = reals("mu s t")
tangent = f(x) + inner(grad(f, x), y - x)

strong_is_convex = Lemma("strong-is-convex", "A strongly convex function is convex", standard=True)
strong_is_convex.assume(strongly_convex(f, mu, on=D))
strong_is_convex.claim(convex(f, on=D))

convex_tangent = Lemma("convex-tangent", "A convex function lies above its tangents", standard=True)
convex_tangent.assume(convex(f, on=D), differentiable(f), subset(segment(x, y), D))
below_chord = function(t, f(x + t * (y - x)) - t * (f(y) - f(x)))
convex_tangent.claim(f(y) >= tangent, by=cite("one-sided-derivative", phi=below_chord, a=0, b=1))

strong_tangent = Lemma("strong-tangent", "First-order strong convexity", standard=True)
strong_tangent.assume(strongly_convex(f, mu, on=D), differentiable(f), subset(segment(x, y), D))
below_parabola = function(t, below_chord(t) + mu / 2 * t * (1 - t) * norm(y - x) ** 2)
strong_tangent.claim(
    f(y) >= tangent + mu / 2 * norm(y - x) ** 2, by=cite("one-sided-derivative", phi=below_parabola, a=0, b=1)
)

jensen = Lemma("jensen", "Jensen's inequality for three points", standard=True)
jensen.assume(convex(f), s > 0, t > 0, s + t < 1)
jensen.claim(f(s * x + t * y + (1 - s - t) * z) <= s * f(x) + t * f(y) + (1 - s - t) * f(z))
between = jensen.let("w", s / (s + t) * x + t / (s + t) * y)
(
    jensen.chain(f(s * x + t * y + (1 - s - t) * z))
    .le((s + t) * f(between) + (1 - s - t) * f(z))
    .le(s * f(x) + t * f(y) + (1 - s - t) * f(z))
)

growth = Lemma("quadratic-growth", "Quadratic growth about the minimizer", standard=True)
growth.assume(strongly_convex(f, mu, on=D), minimizer(x_star, f, on=D), subset(segment(x_star, x), D))
gap, distance = f(x) - f(x_star), norm(x - x_star)
growth.claim(
    gap >= mu / 2 * distance**2,
    by=cite("one-sided-derivative", phi=function(t, t * (mu / 2 * (1 - t) * distance**2 - gap)), a=0, b=1),
)
with growth.given(0 <= t, t <= 1):
    (
        growth.chain(0)
        .le(f(x_star + t * (x - x_star)) - f(x_star))
        .le(t * (gap - mu / 2 * (1 - t) * distance**2), by="strong convexity")
    )

strong_is_pl = Lemma("strong-is-pl", "A strongly convex function is PL", standard=True)
strong_is_pl.assume(strongly_convex(f, mu), differentiable(f))
strong_is_pl.claim(PL(f, mu))
floor = f(x) - norm(grad(f, x)) ** 2 / (2 * mu)
strong_is_pl.have(floor <= f(y))
strong_is_pl.have(bounded_below(f), by=cite("infimum", f=f, c=floor))
strong_is_pl.have(floor <= inf(f), by=cite("infimum", f=f, c=floor))

CONVEXITY = (strong_is_convex, convex_tangent, strong_tangent, jensen, growth, strong_is_pl)
