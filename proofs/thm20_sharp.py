"""A stronger Theorem 20: D need only hold the ball of radius ρ = c·√Δ₀, where c = α·√(2λ)/(1 − √q).

The whole path is no longer than ρ, since each step is paid for by the fall in c·√Δ.
"""

from verify.symbolic import (
    Lemma,
    Scalar,
    Statement,
    all_of,
    always,
    ball,
    cite,
    converges,
    eq,
    function,
    implies,
    inf,
    limit,
    member,
    natural,
    norm,
    reals,
    segment,
    sqrt,
    subset,
    summation,
)

from .definitions import K_F, D, F, L_f, descent_step, f, g
from .rate import gradient_rate, root_bound, unsquare
from .thm20 import (
    L,
    about_the_rate,
    alpha,
    descent,
    distance,
    gap,
    is_near_minimizer,
    lam,
    local,
    local_bounds,
    names,
    nearest,
    q,
    setting,
    slope,
    step,
    x,
    z,
)
from .toolbox.limits import ball_convex, short_steps, value_at_limit

n, s, t, m, r, c, i, k = reals("n s t m r c i k")

# Here n is the gradient's norm, s and t are √Δ before and after the step, and m is √(2λ).
reach = Lemma("thm20-sharp-reach", "A step is no longer than c·√Δ")
reach.assume(0 <= s, 0 < m, 0 < L, 0 <= r, r < 1, 2 * L * (1 - r * r) <= m * m, n * n <= 2 * L * s * s)
reach.claim((1 - r) * n <= m * s, by=cite(unsquare, n=(1 - r) * n, K=m * s))
reach.have(2 * L * (1 - r) ** 2 <= m * m)
reach.chain(((1 - r) * n) ** 2).le((1 - r) ** 2 * 2 * L * s * s).le((m * s) ** 2)

paid = Lemma("thm20-sharp-step", "A step is paid for by the fall in √Δ")
paid.assume(0 <= n, 0 <= s, 0 <= t, 0 < m, 0 <= r, r < 1)
paid.assume(m * m * s * s <= n * n, (1 - r * r) * n * n <= m * m * (s * s - t * t))
left = m * s - (1 - r) * n
paid.claim((1 - r) * n <= m * (s - t), by=cite(unsquare, n=m * t, K=left))
paid.have(m * s <= n, by=cite(unsquare, n=m * s, K=n))
paid.chain(((1 - r) * n) ** 2).le((1 - r * r) * n * n).le((m * s) ** 2)
paid.have(0 <= left, by=cite(unsquare, n=(1 - r) * n, K=m * s))
paid.chain((m * t) ** 2).le((m * s) ** 2 - (1 - r * r) * n * n).eq(left**2 - 2 * (1 - r) * n * (n - m * s)).le(left**2)


def root(index: Scalar | int) -> Scalar:
    return sqrt(gap(x[index]))


def invariant(index: Scalar, q: Scalar, c: Scalar) -> Statement:
    return all_of(gap(x[index]) <= q**index * gap(x[0]), norm(x[index] - x[0]) + c * root(index) <= c * root(0))


def is_paid(index: Scalar, c: Scalar) -> Statement:
    return norm(x[index + 1] - x[index]) <= c * root(index) - c * root(index + 1)


u, v = z, descent_step(g, z, alpha)
before, after = sqrt(gap(u)), sqrt(gap(v))
scales = (0 < m, eq(lam, m * m / 2), 0 <= r, r < 1, q <= r * r, 0 < L, 0 < c, alpha * m <= c * (1 - r))

advance = Lemma("thm20-sharp-advance", "One step from a point with room to spare")
advance.assume(*descent, *scales, gap(u) <= gap(x[0]), subset(ball(x[0], c * root(0)), D))
advance.assume(norm(u - x[0]) + c * before <= c * root(0))
advance.claim(all_of(gap(v) <= q * gap(u), norm(v - u) <= c * before - c * after))
advance.have(all_of(0 <= before, 0 <= after, eq(before * before, gap(u)), eq(after * after, gap(v))))
advance.have(member(u, D))
advance.have(local_bounds(u), by=cite(local, u=u, **names))
advance.chain(2 * L * (1 - r * r)).le(2 * L * (1 - q)).le(2 * lam)
advance.have((1 - r) * slope(u) <= m * before, by=cite(reach, n=slope(u), s=before, m=m, r=r, L=L))
advance.chain(norm(v - u)).eq(alpha * slope(u)).le(c * before)
advance.have(norm(v - x[0]) <= c * root(0))
advance.have(subset(segment(u, v), D), by=cite(ball_convex, centre=x[0], R=c * root(0), D=D, u=u, v=v))
(
    advance.chain(gap(v))
    .le(gap(u) - alpha * (1 - L * alpha / 2) * slope(u) ** 2, by=cite(step, u=u, alpha=alpha, **names))
    .le(q * gap(u))
)
advance.chain((1 - r * r) * slope(u) ** 2).le((1 - q) * slope(u) ** 2).le(2 * lam * (gap(u) - gap(v)))
advance.have((1 - r) * slope(u) <= m * (before - after), by=cite(paid, n=slope(u), s=before, t=after, m=m, r=r))

induction = Lemma("thm20-sharp-induction", "The path is paid for by the fall in √Δ")
induction.assume(*descent, *scales, 0 <= q, q < 1, subset(ball(x[0], c * root(0)), D))
length = summation(norm(x[i + 1] - x[i]), (i, 0, k - 1))
induction.claim(
    all_of(
        always(k, gap(x[k]) <= q**k * gap(x[0])),
        always(k, member(x[k], D)),
        always(k, length <= c * root(0)),
        converges(x),
        distance <= c * root(0),
        eq(g(limit(x)), inf(f)),
    )
)
induction.have(gap(x[0]) >= 0)
induction.have(always(k, gap(x[k]) >= 0))
with induction.given(natural(i), invariant(i, q, c)):
    induction.have(all_of(q**i <= 1, eq(q ** (i + 1), q * q**i), eq(x[i + 1], descent_step(g, x[i], alpha))))
    induction.have(gap(x[i]) <= gap(x[0]))
    induction.have(
        all_of(gap(x[i + 1]) <= q * gap(x[i]), is_paid(i, c)),
        by=cite(advance, z=x[i], x_=x, alpha=alpha, m=m, r=r, c=c, **names),
    )
    induction.have(invariant(i + 1, q, c))
induction.have(always(k, invariant(k, q, c)), by="induction")
with induction.given(natural(k)):
    induction.have(is_paid(k, c))
    induction.have(member(x[k], D))
    induction.have(
        root(k) <= r**k * root(0),
        by=cite(gradient_rate, k=k, n=root(k), gap=gap(x[k]), gap_0=gap(x[0]), q=q, r=r, L=0.5, K=root(0)),
    )
induction.have(always(k, length <= c * root(0) - c * root(k)), by="induction")
induction.have(
    all_of(converges(x), distance <= c * root(0)),
    by=cite(short_steps, x_=x, p_=function(i, c * root(i)), C=c * root(0), r=r),
)
induction.have(g(limit(x)) <= inf(f), by=cite(value_at_limit, f=g, x_=x, m=inf(f), C=gap(x[0]), r=q))

sharp = Lemma("thm20-sharp", "Gradient descent on a composition, within a smaller ball")
K_f0, L_0, lam_0, q_0 = setting(sharp)
sharp.assume(0 < alpha, alpha < 2 / L_0)
c_0 = sharp.define("c", alpha * sqrt(2 * lam_0) / (1 - sqrt(q_0)))
rho = sharp.define("rho", c_0 * root(0))
sharp.assume(subset(ball(x[0], rho), D))
conclusions = all_of(
    always(k, gap(x[k]) <= q_0**k * gap(x[0])),
    always(k, member(x[k], D)),
    always(k, length <= rho),
    converges(x),
    distance <= rho,
    eq(g(limit(x)), inf(f)),
)
by_distance = alpha * K_F * sqrt(lam_0 * L_f) * norm(z - x[0]) / (1 - sqrt(q_0))
sharp.claim(all_of(conclusions, implies(is_near_minimizer, rho <= by_distance)))
about_the_rate(sharp, K_f0, L_0, lam_0, q_0)
sharp.have(all_of(0 < sqrt(2 * lam_0), 0 < c_0))
values = {"K_f": K_f0, "L": L_0, "lambda": lam_0, "m": sqrt(2 * lam_0), "r": sqrt(q_0), "c": c_0}
sharp.have(conclusions, by=cite(induction, x_=x, alpha=alpha, **names | values))
with sharp.given(is_near_minimizer):
    sharp.have(subset(segment(z, x[0]), D), by=cite(ball_convex, centre=x[0], R=rho, D=D, u=z, v=x[0]))
    sharp.have(2 * gap(x[0]) <= K_F**2 * L_f * norm(z - x[0]) ** 2, by=cite(nearest, f=f, F=F, z=z, centre=x[0]))
    sharp.have(
        sqrt(2 * lam_0 * gap(x[0])) <= sqrt(lam_0 * L_f) * K_F * norm(z - x[0]),
        by=cite(root_bound, a=2 * lam_0 * gap(x[0]), b=lam_0 * L_f, w=K_F * norm(z - x[0])),
    )
    sharp.have(
        sqrt(2 * lam_0) * root(0) <= sqrt(2 * lam_0 * gap(x[0])),
        by=cite(unsquare, n=sqrt(2 * lam_0) * root(0), K=sqrt(2 * lam_0 * gap(x[0]))),
    )

THM20_SHARP = (reach, paid, advance, induction, sharp)
