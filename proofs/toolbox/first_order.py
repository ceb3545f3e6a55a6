"""From inequalities between two gradients back to the function: the converses of `convexity` and `smoothness`."""

from verify.symbolic import (
    LG,
    Lemma,
    Statement,
    cite,
    convex,
    differentiable,
    forall,
    function,
    grad,
    inner,
    member,
    norm,
    reals,
    segment,
    strongly_convex,
    subset,
)

from ..definitions import H, f
from .quadratic import best_step

D = H.subset("D")
x, y, u, v = H.vectors("x y u v")
L, mu, s, t = reals("L mu s t")
above_tangent = f(y) - f(x) - inner(grad(f, x), y - x)
turning, squared = inner(grad(f, u) - grad(f, v), u - v), norm(u - v) ** 2


def integrated(name: str, title: str, sign: int) -> Lemma:
    """Along the segment, the height above the tangent grows as the bound on the gradients says."""
    lemma = Lemma(name, title, standard=True)
    bound = turning >= mu * squared if sign > 0 else turning <= mu * squared
    lemma.assume(differentiable(f), forall([u, v], bound, [member(u, D), member(v, D)]))
    on_the_way, bend = x + t * (y - x), mu / 2 * norm(y - x) ** 2
    height = function(t, sign * (f(on_the_way) - t * inner(grad(f, x), y - x) - t**2 * bend))
    inside, follows = subset(segment(x, y), D), sign * (above_tangent - bend) >= 0
    lemma.claim(forall([x, y], follows, inside))
    with lemma.given(inside):
        with lemma.given(0 <= t, t <= 1):
            lemma.have(sign * (inner(grad(f, on_the_way) - grad(f, x), y - x) - 2 * t * bend) >= 0)
        lemma.have(follows, by=cite("mean-value", phi=height, a=0, b=1))
    return lemma


monotone = integrated("monotone-gradient", "A monotone gradient puts the function above its tangents", 1)
slowly_turning = integrated("slow-gradient", "A one-sided bound on the gradient gives the descent lemma", -1)


def from_tangents(name: str, title: str, sign: Statement, claim: Statement) -> Lemma:
    """The tangent at a point between x and y lies below both."""
    lemma = Lemma(name, title, standard=True)
    below = f(v) >= f(u) + inner(grad(f, u), v - u) + mu / 2 * squared
    lemma.assume(differentiable(f), forall([u, v], below), sign)
    lemma.claim(claim)
    return lemma


tangent_convex = from_tangents("tangent-convex", "A function above its tangents is convex", mu >= 0, convex(f))
tangent_strong = from_tangents(
    "tangent-strong", "A function above its tangent parabolas is strongly convex", mu > 0, strongly_convex(f, mu)
)

parabola = forall([u, v], f(v) <= f(u) + inner(grad(f, u), v - u) + L / 2 * squared)
change = grad(f, y) - grad(f, x)

under_parabolas = Lemma("parabola-two-point", "Interpolation for a convex function under parabolas")
under_parabolas.assume(differentiable(f), convex(f), parabola, L >= 0)
n = norm(change) ** 2
under_parabolas.claim(n <= 2 * L * above_tangent, by=cite(best_step, n=n, L=L, C=above_tangent))
under_parabolas.let("z", y - s * change)
under_parabolas.have(n * s - L / 2 * n * s**2 <= above_tangent)

is_smooth = Lemma("parabola-smooth", "A convex function under parabolas is smooth", standard=True)
is_smooth.assume(differentiable(f), convex(f), parabola, L >= 0)
is_smooth.claim(LG(f, L))
both_ways = [cite(under_parabolas, f=f, L=L, x=start, y=end) for start, end in ((x, y), (y, x))]
is_smooth.have(n <= L * inner(change, y - x), by=both_ways)
is_smooth.have(norm(change) <= L * norm(y - x))

FIRST_ORDER = (monotone, slowly_turning, tangent_convex, tangent_strong, under_parabolas, is_smooth)
