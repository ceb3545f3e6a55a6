"""Projection onto a convex set, and the proximal map of a convex function."""

from verify.symbolic import (
    Lemma,
    Scalar,
    Vector,
    all_of,
    cite,
    convex,
    eq,
    function,
    has_projection,
    has_prox,
    inner,
    member,
    norm,
    projection,
    prox,
    reals,
    strongly_convex,
)

from ..definitions import H, f

C = H.subset("C")
x, y, z = H.vectors("x y z")
eta, mu, t = reals("eta mu t")


def about_projection(name: str, title: str) -> Lemma:
    lemma = Lemma(f"projection-{name}", title, standard=True)
    lemma.assume(has_projection(C), convex(C))
    return lemma


def claim_nonexpansive(lemma: Lemma, p: Vector, q: Vector) -> None:
    """For the images p and q of x and y."""
    firm = norm(p - q) ** 2 <= inner(p - q, x - y)
    lemma.claim(all_of(firm, norm(p - q) ** 2 <= norm(x - y) ** 2))
    lemma.have(firm)
    lemma.have(norm((x - y) - (p - q)) ** 2 >= 0)


p = projection(C, x)
angle = inner(x - p, z - p)

obtuse = about_projection("angle", "The variational inequality of a projection")
obtuse.assume(member(z, C))
gain = function(t, 2 * t * angle - t**2 * norm(z - p) ** 2)
obtuse.claim(angle <= 0, by=cite("one-sided-derivative", phi=gain, a=0, b=1))
with obtuse.given(0 <= t, t <= 1):
    obtuse.have(member(p + t * (z - p), C))
    obtuse.have(norm(p - x) ** 2 <= norm(p + t * (z - p) - x) ** 2)

closer = about_projection("closer", "Projecting brings a point closer to every point of the set")
closer.assume(member(z, C))
closer.claim(norm(p - z) ** 2 <= norm(x - z) ** 2)

fixes = about_projection("fixes", "A projection fixes the points of its set")
fixes.assume(member(x, C))
fixes.claim(eq(p, x))

firm_projection = about_projection("nonexpansive", "A projection is firmly nonexpansive")
claim_nonexpansive(firm_projection, p, projection(C, y))

w = prox(f, eta, x)


def three_point(lemma: Lemma, curvature: Scalar) -> None:
    """Compare the proximal point with those on the way from it to z."""
    bend = eta * curvature / 2 * norm(z - w) ** 2
    slope = inner(x - w, z - w) - eta * (f(z) - f(w))
    gain = function(t, t * slope + t * (1 - t) * bend - t**2 / 2 * norm(z - w) ** 2)
    lemma.claim(slope + bend <= 0, by=cite("one-sided-derivative", phi=gain, a=0, b=1))
    with lemma.given(0 <= t, t <= 1):
        between = w + t * (z - w)
        lemma.have(eta * f(between) <= eta * (f(w) + t * (f(z) - f(w))) - t * (1 - t) * bend)
        lemma.have(eta * f(w) + norm(w - x) ** 2 / 2 <= eta * f(between) + norm(between - x) ** 2 / 2)


prox_slope = Lemma("prox-subgradient", "What a proximal step takes away is a subgradient", standard=True)
prox_slope.assume(has_prox(f, eta), convex(f), eta >= 0)
three_point(prox_slope, 0 * eta)

strong_prox_slope = Lemma("prox-strong", "The same for a strongly convex function", standard=True)
strong_prox_slope.assume(has_prox(f, eta), strongly_convex(f, mu), eta >= 0)
three_point(strong_prox_slope, mu)

firm_prox = Lemma("prox-nonexpansive", "A proximal map is firmly nonexpansive", standard=True)
firm_prox.assume(has_prox(f, eta), convex(f), eta >= 0)
claim_nonexpansive(firm_prox, w, prox(f, eta, y))

PROJECTIONS = (obtuse, closer, fixes, firm_projection, prox_slope, strong_prox_slope, firm_prox)
