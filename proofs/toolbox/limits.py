from verify.symbolic import (
    Lemma,
    Reals,
    all_of,
    always,
    ball,
    cite,
    converges,
    differentiable,
    function,
    grad,
    limit,
    natural,
    norm,
    reals,
    segment,
    subset,
)

from ..definitions import H, descends, f

D = H.subset("D")
x, p = H.sequence("x"), Reals.sequence("p")
u, v, centre = H.vectors("u v centre")
C, K, R, alpha, rho, q, r, m, i, j, k, t = reals("C K R alpha rho q r m i j k t")

ball_convex = Lemma("ball-convex", "A ball holds the segment between any two of its points")
ball_convex.assume(subset(ball(centre, R), D), norm(u - centre) <= R, norm(v - centre) <= R)
ball_convex.claim(subset(segment(u, v), D))
with ball_convex.given(0 <= t, t <= 1):
    ball_convex.chain(norm(u + t * (v - u) - centre)).le((1 - t) * norm(u - centre) + t * norm(v - centre)).le(R)
ball_convex.have(subset(segment(u, v), ball(centre, R)))

short_steps = Lemma("short-steps", "Steps that are paid for by a vanishing potential converge")
short_steps.assume(0 <= r, r < 1, always(k, norm(x[k + 1] - x[k]) <= p[k] - p[k + 1]))
short_steps.assume(always(k, 0 <= p[k]), always(k, p[k] <= C * r**k))
short_steps.claim(
    all_of(converges(x), always(k, norm(limit(x) - x[k]) <= p[k])),
    by=[cite("geometric-limit", c=C, q=r), cite("cauchy", gamma=x, phi=p, psi=function(i, C * r**i))],
)
with short_steps.given(natural(i)):
    short_steps.have(always(j, norm(x[i + j] - x[i]) <= p[i] - p[i + j]), by="induction")
    with short_steps.given(natural(j)):
        short_steps.chain(norm(x[i + j] - x[i])).le(p[i] - p[i + j]).le(p[i])
        short_steps.have(norm(x[i + j] - x[i]) <= p[i])

value_at_limit = Lemma("value-at-limit", "A geometric rate passes to the limit")
value_at_limit.assume(differentiable(f), converges(x), 0 <= r, r < 1, always(k, f(x[k]) <= m + C * r**k))
value_at_limit.claim(
    f(limit(x)) <= m,
    by=[
        cite("geometric-limit", c=C, q=r),
        cite("limit-continuous", gamma=x, F=f),
        cite("limit-monotone", phi=function(i, f(x[i])), psi=function(i, C * r**i), c=m),
    ],
)

geometric = Lemma("geometric-descent", "Gradient descent converges if its gradients shrink geometrically")
geometric.assume(differentiable(f), descends(f, x, alpha), 0 < alpha, 0 <= q, q < 1, 0 <= r, r < 1)
geometric.assume(0 <= rho, alpha * K <= rho * (1 - r))
geometric.assume(always(k, norm(grad(f, x[k])) <= r**k * K), always(k, f(x[k]) - m <= q**k * C))
geometric.claim(all_of(converges(x), norm(limit(x) - x[0]) <= rho, f(limit(x)) <= m))
with geometric.given(natural(i)):
    geometric.have(all_of(0 <= r**i, r ** (i + 1) <= r * r**i))
    geometric.have(norm(x[i + 1] - x[i]) <= rho * r**i - rho * r ** (i + 1))
geometric.have(
    all_of(converges(x), norm(limit(x) - x[0]) <= rho),
    by=cite(short_steps, x_=x, p_=function(i, rho * r**i), C=rho, r=r),
)
geometric.have(f(limit(x)) <= m, by=cite(value_at_limit, f=f, x_=x, m=m, C=C, r=q))

LIMITS = (ball_convex, short_steps, value_at_limit, geometric)
