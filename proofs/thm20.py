"""Repaired: 0 < α < 2/L and λ_F, λ_f > 0 (erratum 2), and q can be 0 (erratum 1). The last bound holds for any
minimizer z that is no further than the limit. Where the print bounds the gradient by Propositions 22 and 24,
Proposition 15 for f does it directly. D need not be bounded.
"""

from verify.symbolic import (
    BJ,
    LG,
    LJ,
    PL,
    UC,
    Lemma,
    Scalar,
    Statement,
    Vector,
    all_of,
    always,
    ball,
    bounded,
    cite,
    converges,
    eq,
    grad,
    implies,
    inf,
    inner,
    limit,
    maximum,
    member,
    minimizer,
    natural,
    norm,
    reals,
    segment,
    sqrt,
    subset,
)

from .definitions import K_F, L_F, D, F, G, K_f, L_f, Values, descends, descent_step, f, g, lambda_F, lambda_f
from .prop21 import prop21
from .prop23 import prop23
from .rate import best_step, gradient_rate, rate, root_bound, root_of_rate
from .toolbox.limits import ball_convex, geometric

x = G.sequence("x")
u, z, x_0 = G.vectors("u z centre")
L, lam, alpha, r, K, rho, i, k = reals("L lambda alpha r K rho i k")
maps = (BJ(F, K_F, on=D), LJ(F, L_F, on=D), UC(F, lambda_F, on=D), LG(f, L_f), PL(f, lambda_f))


def gap(point: Vector) -> Scalar:
    return g(point) - inf(f)


def slope(point: Vector) -> Scalar:
    return norm(grad(g, point))


# The lemmas allow any larger K_f and L, and any smaller λ, which keeps roots out of them.
constants = (0 <= K_f, K_F**2 * L_f + K_f * L_F <= L, 0 < lam, lam <= lambda_F * lambda_f)


def local_bounds(u: Vector) -> Statement:
    return all_of(norm(grad(f, F(u))) <= K_f, 2 * lam * gap(u) <= slope(u) ** 2, slope(u) ** 2 <= 2 * L * gap(u))


local = Lemma("thm20-gradient", "Below the starting value, the gradient is comparable with the gap")
local.assume(*maps, *constants, member(u, D), 2 * L_f * gap(u) <= K_f * K_f)
local.claim(local_bounds(u))
local.have(gap(u) >= 0)
local.chain(norm(grad(f, F(u))) ** 2).le(2 * L_f * gap(u), by="gradient-gap").le(K_f * K_f)
local.have(norm(grad(f, F(u))) <= K_f)
local.chain(2 * lam * gap(u)).le(2 * lambda_F * lambda_f * gap(u)).le(slope(u) ** 2, by=cite(prop21, x=u))
local.have(slope(u) <= K_F * norm(grad(f, F(u))), by="BJ")
local.chain(slope(u) ** 2).le(K_F**2 * norm(grad(f, F(u))) ** 2).le(2 * K_F**2 * L_f * gap(u)).le(2 * L * gap(u))

step = Lemma("thm20-step", "The decrease in one step that stays in D")
v = descent_step(g, u, alpha)
step.assume(*maps, *constants, norm(grad(f, F(u))) <= K_f, subset(segment(u, v), D))
step.claim(g(v) <= g(u) - alpha * (1 - L * alpha / 2) * slope(u) ** 2)
tangent = inner(grad(g, u), v - u)
(
    step.chain(g(v) - g(u))
    .le(tangent + (K_F**2 * L_f + K_f * L_F) / 2 * norm(v - u) ** 2, by=cite(prop23, x=u, y=v, K_f=K_f))
    .le(-alpha * (1 - L * alpha / 2) * slope(u) ** 2)
)

nearest = Lemma("thm20-distance", "The gap is bounded by the distance to a minimizer")
nearest.assume(*maps, subset(segment(z, x_0), D), eq(g(z), inf(f)))
nearest.claim(2 * gap(x_0) <= K_F**2 * L_f * norm(z - x_0) ** 2)
nearest.have(minimizer(F(z), f))
nearest.have(eq(grad(f, F(z)), 0), by="fermat")
(
    nearest.chain(g(x_0) - g(z))
    .le(inner(grad(g, z), x_0 - z) + K_F**2 * L_f / 2 * norm(x_0 - z) ** 2, by=cite(prop23, x=z, y=x_0, K_f=0))
    .eq(K_F**2 * L_f / 2 * norm(x_0 - z) ** 2)
)

q = rate(L, lam, alpha)
descent = (*maps, *constants, descends(g, x, alpha), 0 < alpha, L * alpha < 2, 2 * L_f * gap(x[0]) <= K_f * K_f)
names: Values = {"f": f, "F": F, "D": D, "K_f": K_f, "L": L, "lambda": lam}


def invariant(n: Scalar, q: Scalar, r: Scalar, rho: Scalar) -> Statement:
    return all_of(gap(x[n]) <= q**n * gap(x[0]), norm(x[n] - x[0]) <= rho * (1 - r**n))


induction = Lemma("thm20-induction", "The iterates stay in D, and the gap and the steps shrink")
induction.assume(*descent, 0 <= q, q < 1, q <= r * r, 0 <= r, r < 1, 0 <= L, 0 <= K, 2 * L * gap(x[0]) <= K * K)
induction.assume(0 <= rho, alpha * K <= rho * (1 - r), subset(ball(x[0], rho), D))
induction.claim(all_of(always(k, invariant(k, q, r, rho)), always(k, slope(x[k]) <= r**k * K)))
induction.have(gap(x[0]) >= 0)
with induction.given(natural(i), invariant(i, q, r, rho)):
    induction.have(all_of(0 <= r**i, eq(r ** (i + 1), r * r**i), q**i <= 1, eq(q ** (i + 1), q * q**i)))
    induction.have(all_of(gap(x[i]) <= gap(x[0]), norm(x[i] - x[0]) <= rho))
    induction.have(local_bounds(x[i]), by=cite(local, u=x[i], **names))
    induction.have(
        slope(x[i]) <= r**i * K,
        by=cite(gradient_rate, k=i, n=slope(x[i]), gap=gap(x[i]), gap_0=gap(x[0]), q=q, r=r, L=L, K=K),
    )
    induction.have(eq(x[i + 1], descent_step(g, x[i], alpha)))
    induction.chain(norm(x[i + 1] - x[0])).le(norm(x[i] - x[0]) + alpha * slope(x[i])).le(rho * (1 - r ** (i + 1)))
    induction.have(
        subset(segment(x[i], x[i + 1]), D), by=cite(ball_convex, centre=x[0], R=rho, D=D, u=x[i], v=x[i + 1])
    )
    (
        induction.chain(gap(x[i + 1]))
        .le(gap(x[i]) - alpha * (1 - L * alpha / 2) * slope(x[i]) ** 2, by=cite(step, u=x[i], alpha=alpha, **names))
        .le(q * gap(x[i]))
        .le(q ** (i + 1) * gap(x[0]))
    )
induction.have(always(k, invariant(k, q, r, rho)), by="induction")

distance = norm(limit(x) - x[0])
is_near_minimizer = all_of(eq(g(z), inf(f)), norm(z - x[0]) <= distance)


def setting(lemma: Lemma) -> tuple[Scalar, Scalar, Scalar, Scalar]:
    """The hypotheses, all but those on the step size and the ball. Returns K_f, L, λ and q."""
    lemma.assume(lambda_F <= K_F**2, lambda_f <= L_f, *maps, member(x[0], D), descends(g, x, alpha))
    outer_slope = lemma.define("K_f", sqrt(2 * L_f * gap(x[0])))
    smoothness = lemma.define("L", K_F**2 * L_f + outer_slope * L_F)
    conditioning = lemma.define("lambda", lambda_F * lambda_f)
    return outer_slope, smoothness, conditioning, lemma.define("q", rate(smoothness, conditioning, alpha))


def about_the_rate(lemma: Lemma, outer_slope: Scalar, L: Scalar, lam: Scalar, q: Scalar) -> None:
    lemma.have(all_of(0 <= outer_slope, 0 <= outer_slope * L_F, 0 < lam, lam <= K_F**2 * L_f))
    lemma.have(lam <= L)
    lemma.have(all_of(0 < L, L * alpha < 2))
    lemma.have(all_of(0 <= q, q < 1), by=cite(best_step, L=L, alpha=alpha, **{"lambda": lam}))
    lemma.have(all_of(0 <= sqrt(q), sqrt(q) < 1, q <= sqrt(q) * sqrt(q)), by=cite(root_of_rate, q=q))


def printed(lemma: Lemma) -> tuple[Scalar, Scalar, Scalar, Scalar, Scalar, Scalar]:
    """With the printed ball. Also returns K and the radius."""
    outer_slope, L, lam, q = setting(lemma)
    K = lemma.define("K", sqrt(2 * L * gap(x[0])))
    radius = lemma.define("r", alpha * K / (1 - sqrt(q)))
    lemma.assume(subset(ball(x[0], maximum(radius + (1 / L + alpha) * K, slope(x[0]) / L)), D))
    return outer_slope, L, lam, q, K, radius


thm20 = Lemma("thm20", "Gradient descent on a composition")
K_f0, L_0, lam_0, q_0, K_0, radius = printed(thm20)
thm20.assume(0 < alpha, alpha < 2 / L_0)
thm20.claim(
    all_of(
        always(k, gap(x[k]) <= q_0**k * gap(x[0])),
        always(k, member(x[k], D)),
        converges(x),
        eq(g(limit(x)), inf(f)),
        distance <= radius,
        implies(is_near_minimizer, distance <= alpha * K_F * sqrt(L_0 * L_f) * norm(z - x[0]) / (1 - sqrt(q_0))),
    )
)
about_the_rate(thm20, K_f0, L_0, lam_0, q_0)
thm20.have(all_of(0 <= K_0, 0 <= radius, 0 <= (1 / L_0 + alpha) * K_0))
thm20.have(subset(ball(x[0], radius), D))
roots: Values = {"x_": x, "alpha": alpha, "r": sqrt(q_0), "K": K_0, "rho": radius}
thm20.have(
    all_of(always(k, invariant(k, q_0, sqrt(q_0), radius)), always(k, slope(x[k]) <= sqrt(q_0) ** k * K_0)),
    by=cite(induction, **names | roots | {"K_f": K_f0, "L": L_0, "lambda": lam_0}),
)
thm20.have(
    all_of(converges(x), distance <= radius, g(limit(x)) <= inf(f)),
    by=cite(geometric, f=g, q=q_0, m=inf(f), C=gap(x[0]), **roots),
)
with thm20.given(natural(i)):
    thm20.have(norm(x[i] - x[0]) <= radius)
    thm20.have(member(x[i], D))
with thm20.given(is_near_minimizer):
    thm20.have(subset(segment(z, x[0]), D), by=cite(ball_convex, centre=x[0], R=radius, D=D, u=z, v=x[0]))
    thm20.have(2 * gap(x[0]) <= K_F**2 * L_f * norm(z - x[0]) ** 2, by=cite(nearest, f=f, F=F, z=z, centre=x[0]))
    thm20.have(
        K_0 <= sqrt(L_0 * L_f) * K_F * norm(z - x[0]),
        by=cite(root_bound, a=2 * L_0 * gap(x[0]), b=L_0 * L_f, w=K_F * norm(z - x[0])),
    )

erratum2 = Lemma("erratum-2", "Theorem 20 with any step size: the iterates stay in D", erratum=True)
printed(erratum2)
erratum2.assume(bounded(D), 0 < alpha)
erratum2.claim(always(k, member(x[k], D)))

THM20 = (local, step, nearest, induction, thm20)
