"""Repaired: q can be 0 (erratum 1). The last bound holds for any minimizer z that is no further than the limit.

A nearest minimizer, if there is one, is such a z. The induction is done first, for any r ≥ √q and K ≥ √(2LΔ₀).
"""

from verify.symbolic import (
    LG,
    PL,
    Lemma,
    Scalar,
    Statement,
    all_of,
    always,
    ball,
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

from .definitions import H, Values, descends, descent_step, f
from .prop14 import prop14
from .prop15 import prop15
from .prop17 import prop17
from .rate import best_step, gradient_rate, rate, root_of_rate
from .toolbox.limits import ball_convex, geometric

D, x = H.subset("D"), H.sequence("x")
u, z, x_0 = H.vectors("u z centre")
L, lam, alpha, r, K, R, rho, i, k = reals("L lambda alpha r K R rho i k")
setting = (0 < lam, lam <= L, 0 < alpha, alpha < 2 / L, PL(f, lam, on=D), LG(f, L, on=D))
q = rate(L, lam, alpha)

inside = Lemma("thm11-gradient", "Well inside D, the gradient is bounded by the gap")
inside.assume(*setting, subset(ball(x_0, R), D), norm(u - x_0) + norm(grad(f, u)) / L <= R)
inside.claim(norm(grad(f, u)) ** 2 <= 2 * L * (f(u) - inf(f)), by=cite(prop15, f=f, D=D, L=L, x=u))
probe = descent_step(f, u, 1 / L)
inside.chain(norm(probe - x_0)).le(norm(u - x_0) + norm(probe - u)).le(R)
inside.have(subset(segment(u, probe), D), by=cite(ball_convex, centre=x_0, R=R, D=D, u=u, v=probe))

step = Lemma("thm11-step", "One step that stays well inside D")
v = descent_step(f, u, alpha)
step.assume(*setting, subset(ball(x_0, R), D), norm(grad(f, u)) <= K)
step.assume(norm(u - x_0) <= R, norm(v - x_0) + (1 / L + alpha) * K <= R)
step.claim(all_of(f(v) - inf(f) <= q * (f(u) - inf(f)), norm(grad(f, v)) ** 2 <= 2 * L * (f(v) - inf(f))))
step.have(norm(v - x_0) <= R)
step.have(subset(segment(u, v), D), by=cite(ball_convex, centre=x_0, R=R, D=D, u=u, v=v))
step.have(f(v) - inf(f) <= q * (f(u) - inf(f)), by=cite(prop17, f=f, L=L, alpha=alpha, x=u, **{"lambda": lam}))
step.chain(norm(grad(f, v) - grad(f, u))).le(L * norm(v - u), by="LG").eq(L * alpha * norm(grad(f, u)))
step.chain(norm(grad(f, v))).le((1 + L * alpha) * norm(grad(f, u))).le((1 + L * alpha) * K)
step.have(
    norm(grad(f, v)) ** 2 <= 2 * L * (f(v) - inf(f)), by=cite(inside, f=f, L=L, D=D, alpha=alpha, centre=x_0, R=R, u=v)
)


def gap(n: Scalar | int) -> Scalar:
    return f(x[n]) - inf(f)


def invariant(n: Scalar, r: Scalar, K: Scalar, rho: Scalar) -> Statement:
    near = norm(x[n] - x[0]) <= rho * (1 - r**n)
    return all_of(gap(n) <= q**n * gap(0), norm(grad(f, x[n])) <= r**n * K, near)


induction = Lemma("thm11-induction", "The iterates stay in D, and the gap and the steps shrink")
induction.assume(*setting, descends(f, x, alpha), 0 <= q, q <= r * r, 0 <= r, r < 1, 0 <= K, 2 * L * gap(0) <= K * K)
induction.assume(0 <= rho, alpha * K <= rho * (1 - r), subset(ball(x[0], R), D))
induction.assume(rho + (1 / L + alpha) * K <= R, norm(grad(f, x[0])) / L <= R)
induction.claim(always(k, invariant(k, r, K, rho)))

common: Values = {"f": f, "L": L, "D": D, "alpha": alpha, "centre": x[0], "R": R}
scales = {"q": q, "r": r, "L": L, "K": K, "gap_0": gap(0)}
induction.have(norm(grad(f, x[0])) ** 2 <= 2 * L * gap(0), by=cite(inside, u=x[0], **common))
induction.have(norm(grad(f, x[0])) <= K, by=cite(gradient_rate, k=0, n=norm(grad(f, x[0])), gap=gap(0), **scales))
induction.have(rho <= R)
with induction.given(natural(i), invariant(i, r, K, rho)):
    induction.have(eq(x[i + 1], descent_step(f, x[i], alpha)))
    induction.have(all_of(0 <= r**i, r**i <= 1, eq(r ** (i + 1), r * r**i), eq(q ** (i + 1), q * q**i)))
    (
        induction.chain(norm(x[i + 1] - x[0]))
        .le(norm(x[i] - x[0]) + alpha * norm(grad(f, x[i])))
        .le(rho * (1 - r ** (i + 1)))
    )
    induction.have(all_of(norm(x[i] - x[0]) <= rho, norm(x[i + 1] - x[0]) <= rho))
    induction.have(
        all_of(gap(i + 1) <= q * gap(i), norm(grad(f, x[i + 1])) ** 2 <= 2 * L * gap(i + 1)),
        by=cite(step, u=x[i], K=K, **common),
    )
    induction.have(gap(i + 1) <= q ** (i + 1) * gap(0))
    induction.have(
        norm(grad(f, x[i + 1])) <= r ** (i + 1) * K,
        by=cite(gradient_rate, k=i + 1, n=norm(grad(f, x[i + 1])), gap=gap(i + 1), **scales),
    )

nearest = Lemma("thm11-distance", "The gap is bounded by the distance to a minimizer")
nearest.assume(*setting, subset(segment(z, x_0), D), eq(f(z), inf(f)))
nearest.claim(sqrt(2 * L * (f(x_0) - inf(f))) <= L * norm(z - x_0))
nearest.have(minimizer(z, f))
(
    nearest.chain(f(x_0) - f(z))
    .le(inner(grad(f, z), x_0 - z) + L / 2 * norm(x_0 - z) ** 2, by=prop14)
    .eq(L / 2 * norm(x_0 - z) ** 2, by="fermat")
)

thm11 = Lemma("thm11", "Gradient descent under LG and PL")
thm11.assume(*setting, descends(f, x, alpha), member(x[0], D))
K_0 = thm11.define("K", sqrt(2 * L * gap(0)))
radius = thm11.define("r", alpha * K_0 / (1 - sqrt(q)))
wide = thm11.define("R", maximum(radius + (1 / L + alpha) * K_0, norm(grad(f, x[0])) / L))
thm11.assume(subset(ball(x[0], wide), D))
distance = norm(limit(x) - x[0])
is_near_minimizer = all_of(eq(f(z), inf(f)), norm(z - x[0]) <= distance)
thm11.claim(
    all_of(
        always(k, gap(k) <= q**k * gap(0)),
        always(k, member(x[k], D)),
        converges(x),
        eq(f(limit(x)), inf(f)),
        distance <= radius,
        implies(is_near_minimizer, distance <= alpha * L * norm(z - x[0]) / (1 - sqrt(q))),
    )
)

constants = {"L": L, "alpha": alpha, "lambda": lam}
thm11.have(all_of(0 <= q, q < 1), by=cite(best_step, **constants))
thm11.have(all_of(0 <= sqrt(q), sqrt(q) < 1, q <= sqrt(q) * sqrt(q)), by=cite(root_of_rate, q=q))
thm11.have(all_of(0 <= K_0, 0 <= radius, radius + (1 / L + alpha) * K_0 <= wide, norm(grad(f, x[0])) / L <= wide))
thm11.have(radius <= wide)
roots: Values = {"f": f, "x_": x, "r": sqrt(q), "K": K_0, "rho": radius}
thm11.have(always(k, invariant(k, sqrt(q), K_0, radius)), by=cite(induction, D=D, R=wide, **roots, **constants))
thm11.have(
    all_of(converges(x), distance <= radius, f(limit(x)) <= inf(f)),
    by=cite(geometric, alpha=alpha, q=q, m=inf(f), C=gap(0), **roots),
)
with thm11.given(natural(i)):
    thm11.chain(norm(x[i] - x[0])).le(radius).le(wide)
    thm11.have(member(x[i], D))
with thm11.given(is_near_minimizer):
    thm11.have(subset(segment(z, x[0]), D), by=cite(ball_convex, centre=x[0], R=wide, D=D, u=z, v=x[0]))
    thm11.have(K_0 <= L * norm(z - x[0]), by=cite(nearest, f=f, D=D, z=z, centre=x[0], **constants))

remark18 = Lemma("remark18", "The step 1/L")
remark18.assume(0 < lam, lam <= L, PL(f, lam, on=D), LG(f, L, on=D), descends(f, x, 1 / L), member(x[0], D))
reach = remark18.define("r", sqrt(2 * L * gap(0)) / L / (1 - sqrt(1 - lam / L)))
remark18.assume(subset(ball(x[0], maximum(reach + 2 / L * sqrt(2 * L * gap(0)), norm(grad(f, x[0])) / L)), D))
remark18.claim(
    all_of(
        always(k, gap(k) <= (1 - lam / L) ** k * gap(0)),
        converges(x),
        distance <= sqrt(2 / L * gap(0)) / (1 - sqrt(1 - lam / L)),
    ),
    by=cite(thm11, f=f, D=D, x_=x, z=x[0], L=L, alpha=1 / L, **{"lambda": lam}),
)
remark18.have(eq(sqrt(2 * L * gap(0)), L * sqrt(2 / L * gap(0))))

erratum6 = Lemma("erratum-6", "The step 1/L gives the least radius", erratum=True)
erratum6.assume(0 < lam, lam <= L, 0 < alpha, alpha < 2 / L, 0 <= K)
erratum6.claim(K / L / (1 - sqrt(1 - lam / L)) <= alpha * K / (1 - sqrt(q)))

THM11 = (inside, step, induction, nearest, thm11, remark18)
