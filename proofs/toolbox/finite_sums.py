"""Finite sums of functions, f = c·Σᵢ fᵢ, for any number of terms."""

from collections.abc import Callable

from verify.symbolic import (
    LG,
    Function,
    Lemma,
    Reals,
    Scalar,
    Statement,
    Vector,
    all_of,
    always,
    cite,
    convex,
    differentiable,
    differentiable_at,
    eq,
    forall,
    function,
    grad,
    implies,
    inner,
    jacobian,
    lipschitz,
    natural,
    norm,
    reals,
    strongly_convex,
    summation,
)

from ..definitions import H, f

p, q, r = H.function("p"), H.function("q"), H.function("r")
fs, K = H.map_sequence("h", Reals), Reals.function("K")
x, y, u = H.vectors("x y u")
a, b, c, i, m, n, t, L, mu = reals("a b c i m n t L mu")
count = b + 1 - a
limits = natural(a), natural(b), a <= b


def has_gradient(g: Function[Vector, Scalar], at_x: Vector) -> Statement:
    return all_of(differentiable(g), forall(x, eq(grad(g, x), at_x)))


def each(statement: Statement) -> Statement:
    return forall(i, statement, [natural(i), a <= i, i <= b])


def up_to(last: Scalar) -> Function[Vector, Scalar]:
    return function(u, summation(fs[i](u), (i, a, last)))


def gradients_up_to(last: Scalar) -> Vector:
    return summation(grad(fs[i], x), (i, a, last))


vanishing = Lemma("gradient-of-zero", "The gradient of a function that vanishes")
vanishing.assume(forall(u, eq(f(u), 0)))
vanishing.claim(has_gradient(f, H.zero()))
flat = function(u, inner(H.zero(), u))
frechet = cite("frechet", F=f, x=y, T=flat, K=0, r=1, c=0)
vanishing.have(differentiable_at(f, y), by=frechet)
vanishing.have(differentiable(f))
vanishing.have(eq(jacobian(f, y)(grad(f, y)), flat(grad(f, y))), by=frechet)
vanishing.have(eq(grad(f, y), 0))

linearity = Lemma("gradient-linear", "The gradient is linear")
linearity.assume(differentiable(p), differentiable(q), differentiable(r))
linearity.claim(has_gradient(function(u, c * p(u) + q(u) + r(u)), c * grad(p, x) + grad(q, x) + grad(r, x)))

pointwise = Lemma("gradient-pointwise", "The gradient of a function that equals a combination")
pointwise.assume(differentiable(p), differentiable(q), forall(u, eq(f(u), c * p(u) + q(u))))
pointwise.claim(has_gradient(f, c * grad(p, x) + grad(q, x)))
nothing = function(u, f(u) - c * p(u) - q(u))
pointwise.have(differentiable(f), by=[cite(vanishing, f=nothing), cite(linearity, p=p, q=q, r=nothing, c=c)])
pointwise.have(eq(grad(nothing, y), 0), by=cite(vanishing, f=nothing))

of_sum = Lemma("gradient-of-sum", "The gradient of a sum is the sum of the gradients")
of_sum.assume(natural(a), natural(n), a + n <= b, each(differentiable(fs[i])))


def holds_up_to(last: Scalar) -> Statement:
    return all_of(differentiable(up_to(last)), eq(grad(up_to(last), x), gradients_up_to(last)))


of_sum.claim(holds_up_to(a + n))
of_sum.have(holds_up_to(a + 0), by=cite(pointwise, f=up_to(a), c=0, p=fs[a], q=fs[a]))
with of_sum.given(natural(m), a + (m + 1) <= b, holds_up_to(a + m)):
    of_sum.have(holds_up_to(a + (m + 1)), by=cite(pointwise, f=up_to(a + m + 1), c=1, p=up_to(a + m), q=fs[a + m + 1]))
of_sum.have(always(m, implies(a + m <= b, holds_up_to(a + m))), by="induction")

gradient = Lemma("finite-sum-gradient", "The gradient of a finite sum with a regulariser", standard=True)
gradient.assume(*limits, each(differentiable(fs[i])), differentiable(r))
gradient.assume(forall(u, eq(f(u), c * summation(fs[i](u), (i, a, b)) + r(u))))
gradient.claim(has_gradient(f, c * gradients_up_to(b) + grad(r, x)), by=cite(pointwise, f=f, c=c, p=up_to(b), q=r))
gradient.have(differentiable(up_to(b)), by=cite(of_sum, h_=fs, a=a, b=b, n=b - a, x=y))
gradient.have(
    eq(grad(up_to(b), y), summation(grad(fs[i], y), (i, a, b))), by=cite(of_sum, h_=fs, a=a, b=b, n=b - a, x=y)
)


def inherited(name: str, title: str, of_each: Statement, of_all: Statement) -> Lemma:
    lemma = Lemma(f"finite-sum-{name}", title, standard=True)
    lemma.assume(*limits, c > 0, each(of_each), forall(u, eq(f(u), c * summation(fs[i](u), (i, a, b)))))
    lemma.claim(of_all)
    return lemma


def smooth(name: str, title: str, of_each: Callable[[Scalar], Scalar], of_all: Scalar) -> Lemma:
    lemma = inherited(name, title, LG(fs[i], of_each(i)), LG(f, c * of_all))
    changes = summation(norm(grad(fs[i], x) - grad(fs[i], y)), (i, a, b))
    lemma.have(differentiable(f))
    lemma.have(LG(fs[a], of_each(a)))
    lemma.have(of_all >= 0)
    lemma.chain(norm(grad(f, x) - grad(f, y))).le(c * changes).le(c * of_all * norm(x - y))
    return lemma


def below_chords(lemma: Lemma, of_each: Scalar | None = None) -> Lemma:
    """With `of_each`, every term stays so far below its chord."""
    between = t * x + (1 - t) * y
    at_x, at_y, at_between = (summation(fs[i](point), (i, a, b)) for point in (x, y, between))
    chords, chord = t * at_x + (1 - t) * at_y, t * f(x) + (1 - t) * f(y)
    with lemma.given(0 <= t, t <= 1):
        lemma.have(at_between <= (chords if of_each is None else chords - count * of_each))
        lemma.have(f(between) <= (chord if of_each is None else chord - c * count * of_each))
    return lemma


convex_terms = inherited("convex", "A finite sum of convex functions", convex(fs[i]), convex(f))
strong_terms = inherited(
    "strong",
    "A finite sum of strongly convex functions",
    strongly_convex(fs[i], mu),
    strongly_convex(f, c * count * mu),
)
strong_terms.have(strongly_convex(fs[a], mu))

lipschitz_terms = inherited(
    "lipschitz", "A finite sum of Lipschitz functions", lipschitz(fs[i], L), lipschitz(f, c * count * L)
)
lipschitz_terms.have(lipschitz(fs[a], L))
change = summation(fs[i](x) - fs[i](y), (i, a, b))
lipschitz_terms.have(all_of(change <= count * L * norm(x - y), change >= -count * L * norm(x - y)))
lipschitz_terms.have(eq(f(x) - f(y), c * change))
lipschitz_terms.have(all_of(f(x) - f(y) <= c * count * L * norm(x - y), f(y) - f(x) <= c * count * L * norm(x - y)))

FINITE_SUMS = (
    vanishing,
    linearity,
    pointwise,
    of_sum,
    gradient,
    smooth("smooth", "A finite sum of smooth functions", lambda _: L, count * L),
    smooth("constants", "The same, each with its own constant", K, summation(K(i), (i, a, b))),
    lipschitz_terms,
    below_chords(convex_terms),
    below_chords(strong_terms, mu / 2 * t * (1 - t) * norm(x - y) ** 2),
)
