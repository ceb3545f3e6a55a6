"""Properties that follow from bounds on derivatives. The gradient of f is called g, so that ∂g is the Hessian."""

from verify.symbolic import (
    BG,
    BJ,
    LG,
    Lemma,
    Scalar,
    Statement,
    all_of,
    cite,
    convex,
    differentiable,
    eq,
    forall,
    function,
    grad,
    implies,
    inner,
    jacobian,
    lipschitz,
    member,
    norm,
    reals,
    strongly_convex,
)

from ..definitions import H, f

D, g = H.subset("D"), H.map("g", H)
x, y, z, v = H.vectors("x y z v")
K, L, mu, s, t = reals("K L mu s t")


def criterion(name: str, title: str, bound: Statement, *, standard: bool = True) -> Lemma:
    """The bound holds at every z of a convex set."""
    lemma = Lemma(name, title, standard=standard)
    lemma.assume(all_of(differentiable(f), differentiable(g)), forall(z, eq(grad(f, z), g(z))))
    lemma.assume(convex(D), forall(z, implies(member(z, D), bound)))
    return lemma


bending = inner(v, jacobian(g, z)(v))
path = x + t * (y - x)
distance = norm(y - x)

hessian_tangent = criterion(
    "hessian-tangent", "Taylor's bound from the Hessian", forall(v, bending >= mu * norm(v) ** 2), standard=False
)
hessian_tangent.assume(member(x, D), member(y, D))
hessian_tangent.claim(f(y) >= f(x) + inner(g(x), y - x) + mu / 2 * distance**2)
slope = function(t, inner(g(path) - g(x), y - x) - mu * t * distance**2)
with hessian_tangent.given(0 <= s, s <= 1):
    hessian_tangent.have(slope(s) >= 0, by=cite("mean-value", phi=slope, a=0, b=s))
with hessian_tangent.given(0 <= s, s <= 1):
    hessian_tangent.have(inner(grad(f, x + s * (y - x)) - g(x), y - x) >= mu * s * distance**2)
height = function(t, f(path) - t * inner(g(x), y - x) - mu / 2 * t**2 * distance**2)
hessian_tangent.have(height(0) <= height(1), by=cite("mean-value", phi=height, a=0, b=1))

between = t * x + (1 - t) * y


def tangents_between(lemma: Lemma, modulus: Scalar | int) -> None:
    """The tangent at a point between x and y lies below both."""
    with lemma.given(member(x, D), member(y, D), t >= 0, t <= 1, member(between, D)):
        gap = t * f(x) + (1 - t) * f(y) - f(between)
        lemma.have(
            gap >= modulus * t * (1 - t) * distance**2 / 2,
            by=[cite(hessian_tangent, f=f, g=g, D=D, mu=modulus, x=between, y=end) for end in (x, y)],
        )


hessian_convex = criterion("hessian-convex", "A nonnegative Hessian gives convexity", forall(v, bending >= 0))
hessian_convex.claim(convex(f, on=D))
tangents_between(hessian_convex, 0)

hessian_strong = criterion(
    "hessian-strong", "A coercive Hessian gives strong convexity", forall(v, bending >= mu * norm(v) ** 2)
)
hessian_strong.assume(mu > 0)
hessian_strong.claim(strongly_convex(f, mu, on=D))
tangents_between(hessian_strong, mu)

hessian_smooth = criterion(
    "hessian-smooth",
    "A bounded Hessian gives smoothness",
    forall(v, norm(jacobian(g, z)(v)) ** 2 <= L**2 * norm(v) ** 2),
)
hessian_smooth.assume(L >= 0)
hessian_smooth.claim(LG(f, L, on=D))
with hessian_smooth.given(member(z, D)):
    hessian_smooth.have(norm(jacobian(g, z)(v)) <= L * norm(v))
    hessian_smooth.have(norm(jacobian(g, z)) <= L)
hessian_smooth.have(BJ(g, L, on=D))
with hessian_smooth.given(member(x, D), member(y, D)):
    hessian_smooth.have(norm(g(x) - g(y)) <= L * norm(x - y), by=cite("mean-value-bound", F=g, K=L, D=D, x=y, y=x))
    hessian_smooth.have(eq(norm(grad(f, x) - grad(f, y)), norm(g(x) - g(y))))

gradient_lipschitz = criterion(
    "gradient-lipschitz", "A bounded gradient gives a Lipschitz bound", norm(g(z)) ** 2 <= K**2
)
gradient_lipschitz.assume(K >= 0)
gradient_lipschitz.claim(lipschitz(f, K, on=D))
with gradient_lipschitz.given(member(z, D)):
    gradient_lipschitz.have(norm(grad(f, z)) <= K)
gradient_lipschitz.have(BG(f, K, on=D))

DERIVATIVES = (hessian_tangent, hessian_convex, hessian_strong, hessian_smooth, gradient_lipschitz)
