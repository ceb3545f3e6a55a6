from verify.symbolic import (
    LG,
    Lemma,
    Scalar,
    Statement,
    all_of,
    bounded_below,
    cite,
    convex,
    eq,
    grad,
    inf,
    inner,
    norm,
    reals,
    segment,
    strongly_convex,
    subset,
)

from ..definitions import H, f
from ..prop14 import prop14
from .quadratic import best_step

D = H.subset("D")
x, y, u = H.vectors("x y u")
L, mu, s = reals("L mu s")
above_tangent = f(y) - f(x) - inner(grad(f, x), y - x)
change = grad(f, y) - grad(f, x)

descent = Lemma("descent", "The descent lemma, and its mirror image", standard=True)
descent.assume(LG(f, L, on=D), subset(segment(x, y), D))
descent.claim(all_of(above_tangent <= L / 2 * norm(y - x) ** 2, above_tangent >= -L / 2 * norm(y - x) ** 2), by=prop14)

gradient_gap = Lemma("gradient-gap", "The gradient is bounded by the gap", standard=True)
gradient_gap.assume(LG(f, L), bounded_below(f))
slope, gap = norm(grad(f, x)) ** 2, f(x) - inf(f)
gradient_gap.claim(slope <= 2 * L * gap, by=cite(best_step, n=slope, L=L, C=gap))
gradient_gap.chain(slope * s - L / 2 * slope * s**2).le(f(x) - f(x - s * grad(f, x)), by=descent).le(gap)
gradient_gap.have(slope * s - L / 2 * slope * s**2 <= gap)

curvature = Lemma("curvature-order", "Strong convexity is at most smoothness", standard=True)
curvature.assume(strongly_convex(f, mu), LG(f, L))
curvature.claim(mu <= L, by="unit-vector")
with curvature.given(eq(norm(u), 1)):
    curvature.chain(mu / 2).le(f(u) - f(H.zero()) - inner(grad(f, H.zero()), u)).le(L / 2)


def two_point(name: str, title: str, least: Scalar, *hypotheses: Statement) -> Lemma:
    """For a function whose curvature lies between `least` and L: step from y, and compare with the tangent at x."""
    lemma = Lemma(name, title, standard=True)
    lemma.assume(LG(f, L), *hypotheses)
    direction = change - least * (y - x)
    n, room = norm(direction) ** 2, above_tangent - least / 2 * norm(y - x) ** 2
    lemma.claim(n <= 2 * (L - least) * room, by=cite(best_step, n=n, L=L - least, C=room))
    lemma.let("z", y - s * direction)
    lemma.have(n * s - (L - least) / 2 * n * s**2 <= room)
    return lemma


smooth_two_point = two_point("smooth-two-point", "Interpolation for a smooth function", -L)
convex_two_point = two_point("convex-two-point", "Interpolation for a smooth convex function", 0 * L, convex(f))
strong_two_point = two_point(
    "strong-two-point", "Interpolation for a smooth strongly convex function", mu, strongly_convex(f, mu)
)

cocoercivity = Lemma("cocoercivity", "The gradient of a smooth convex function is co-coercive", standard=True)
cocoercivity.assume(LG(f, L), convex(f))
cocoercivity.claim(norm(change) ** 2 <= L * inner(change, y - x), by=convex_two_point)

SMOOTHNESS = (descent, gradient_gap, curvature, smooth_two_point, convex_two_point, strong_two_point, cocoercivity)
