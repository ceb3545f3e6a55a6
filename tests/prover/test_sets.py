"""Projections, proximal points, subgradients and finite sums, as lecture notes state them. Nothing is cited."""

import pytest

from verify.engine import library
from verify.kernel import Theorem
from verify.properties import granted
from verify.prover import Failure, Prover
from verify.symbolic import (
    LG,
    Lemma,
    Reals,
    Space,
    all_of,
    always,
    closed,
    convex,
    differentiable,
    eq,
    forall,
    function,
    grad,
    has_prox,
    implies,
    inner,
    lipschitz,
    member,
    minimizer,
    natural,
    norm,
    projection,
    prox,
    reals,
    strictly_convex,
    strongly_convex,
    subgradient,
    summation,
)
from verify.terms.build import conjuncts

H = Space("H")
f, r, C = H.function("f"), H.function("r"), H.subset("C")
x, y, z, u, v, g, h = H.vectors("x y z u v g h")
xs, gs, fs, Ls = H.sequence("w"), H.sequence("d"), H.map_sequence("p", Reals), Reals.sequence("K")
eta, L, mu, G, i, k, n = reals("eta L mu G i k n")
feasible = convex(C), closed(C)
some = natural(n), n >= 1


def P(point):
    return projection(C, point)


def sq(vector):
    return norm(vector) ** 2


def mean(term):
    return summation(term, (i, 1, n)) / n


def each(statement):
    return forall(i, statement, [natural(i), i >= 1, i <= n])


def iff(left, right):
    return all_of(implies(left, right), implies(right, left))


def lemma(claim, *hypotheses):
    builder = Lemma("lemma")
    builder.assume(*hypotheses)
    builder.claim(claim)
    return builder.statement()


F = function(u, mean(fs[i](u)))
projected, proximal = P(x - grad(f, x) / L), prox(r, 1 / L, x - grad(f, x) / L)
turning = inner(grad(f, u) - grad(f, v), u - v)
subgradient_method = (
    *(*feasible, convex(f), eta > 0, member(z, C), always(k, subgradient(gs[k], f, xs[k]))),
    always(k, eq(xs[k + 1], P(xs[k] - eta * gs[k]))),
)

TRUE = {
    "nonexpansive": lemma(norm(P(x) - P(y)) <= norm(x - y), *feasible),
    "Pythagoras": lemma(sq(P(x) - z) + sq(x - P(x)) <= sq(x - z), *feasible, member(z, C)),
    "idempotent": lemma(eq(P(P(x)), P(x)), *feasible),
    "a projection is characterised": lemma(
        iff(eq(y, P(x)), forall(z, inner(x - y, z - y) <= 0, member(z, C))), *feasible, member(y, C)
    ),
    "a reflection": lemma(sq((2 * P(x) - x) - (2 * P(y) - y)) <= sq(x - y), *feasible),
    "projected descent": lemma(
        f(projected) <= f(x) - L / 2 * sq(projected - x), *feasible, member(x, C), LG(f, L), L > 0
    ),
    "projected three points": lemma(
        f(projected) - f(z) <= L / 2 * (sq(x - z) - sq(projected - z)),
        *(*feasible, member(z, C), LG(f, L), convex(f), L > 0),
    ),
    "a constrained minimizer is a fixed point": lemma(
        eq(P(x - eta * grad(f, x)), x), *feasible, differentiable(f), minimizer(x, f, on=C), eta > 0
    ),
    "constrained optimality": lemma(
        iff(minimizer(x, f, on=C), forall(y, inner(grad(f, x), y - x) >= 0, member(y, C))),
        *(convex(C), convex(f), differentiable(f), member(x, C)),
    ),
    "a projected subgradient step": lemma(
        sq(P(x - eta * g) - z) <= sq(x - z) - 2 * eta * (f(x) - f(z)) + eta**2 * G**2,
        *(*feasible, member(z, C), eta > 0, subgradient(g, f, x), lipschitz(f, G)),
    ),
    "along the recurrence": lemma(
        always(k, sq(xs[k + 1] - z) <= sq(xs[k] - z) - 2 * eta * (f(xs[k]) - f(z)) + eta**2 * sq(gs[k])),
        *subgradient_method,
    ),
    "the subgradient method's regret": lemma(
        summation(f(xs[i]) - f(z), (i, 0, n - 1)) <= sq(xs[0] - z) / (2 * eta) + eta * n * G**2 / 2,
        *(*subgradient_method, *some, always(k, norm(gs[k]) <= G)),
    ),
    "the iterates are feasible": lemma(always(k, member(xs[k], C)), *subgradient_method, member(xs[0], C)),
    "prox is nonexpansive": lemma(norm(prox(r, eta, x) - prox(r, eta, y)) <= norm(x - y), convex(r), eta > 0),
    "prox is characterised": lemma(iff(eq(y, prox(r, eta, x)), subgradient((x - y) / eta, r, y)), convex(r), eta > 0),
    "prox fixes the minimizers": lemma(iff(minimizer(x, r), eq(prox(r, eta, x), x)), convex(r), eta > 0),
    "prox contracts": lemma(
        (1 + eta * mu) * norm(prox(r, eta, x) - prox(r, eta, y)) <= norm(x - y), strongly_convex(r, mu), eta > 0
    ),
    "proximal gradient": lemma(
        f(proximal) + r(proximal) - f(z) - r(z) <= L / 2 * (sq(x - z) - sq(proximal - z)),
        *(convex(r), convex(f), LG(f, L), L > 0),
    ),
    "proximal points with varying steps": lemma(
        always(k, r(xs[k + 1]) <= r(xs[k])),
        *(convex(r), always(k, Ls[k] > 0), always(k, eq(xs[k + 1], prox(r, Ls[k], xs[k])))),
    ),
    "a projection as an argmin": lemma(
        inner(x - y, z - y) <= 0, *feasible, member(z, C), minimizer(y, function(u, norm(u - x)), on=C)
    ),
    "prox as an argmin": lemma(
        r(z) >= r(y) + inner(x - y, z - y) / eta,
        *(convex(r), eta > 0, minimizer(y, function(u, r(u) + sq(u - x) / (2 * eta)))),
    ),
    "composite optimality": lemma(
        subgradient(-grad(f, x), r, x), convex(r), differentiable(f), minimizer(x, function(u, f(u) + r(u)))
    ),
    "one minimizer": lemma(eq(x, y), strictly_convex(f), minimizer(x, f), minimizer(y, f)),
    "strongly monotone": lemma(
        inner(g - h, x - y) >= mu * sq(x - y), strongly_convex(f, mu), subgradient(g, f, x), subgradient(h, f, y)
    ),
    "Fermat's rule": lemma(iff(minimizer(x, f), subgradient(H.zero(), f, x))),
    "the only subgradient": lemma(iff(subgradient(g, f, x), eq(g, grad(f, x))), convex(f), differentiable(f)),
    "tangents on a domain": lemma(
        iff(convex(f, on=C), forall([u, v], f(v) >= f(u) + inner(grad(f, u), v - u), [member(u, C), member(v, C)])),
        *(convex(C), differentiable(f)),
    ),
    "monotone gradients": lemma(iff(convex(f), forall([u, v], turning >= 0)), differentiable(f)),
    "strongly monotone gradients": lemma(
        iff(strongly_convex(f, mu), forall([u, v], turning >= mu * sq(u - v))), differentiable(f), mu > 0
    ),
    "under parabolas": lemma(
        iff(LG(f, L), forall([u, v], f(v) <= f(u) + inner(grad(f, u), v - u) + L / 2 * sq(v - u))),
        *(convex(f), differentiable(f), L > 0),
    ),
    "a smooth average": lemma(norm(grad(F, x) - grad(F, y)) <= L * norm(x - y), *some, each(LG(fs[i], L))),
    "the mean of the constants": lemma(LG(F, mean(Ls[i])), *some, each(LG(fs[i], Ls[i]))),
    "a strongly convex average": lemma(strongly_convex(F, mu), *some, each(strongly_convex(fs[i], mu))),
    "the full gradient": lemma(sq(grad(F, x)) <= mean(sq(grad(fs[i], x))), *some, each(differentiable(fs[i]))),
    "the variance": lemma(
        eq(mean(sq(grad(fs[i], x) - grad(F, x))), mean(sq(grad(fs[i], x))) - sq(grad(F, x))),
        *(*some, each(differentiable(fs[i]))),
    ),
    "Jensen": lemma(f(mean(xs[i])) - f(z) <= mean(f(xs[i]) - f(z)), *some, convex(f)),
    "the mean is near": lemma(norm(mean(xs[i]) - z) <= mean(norm(xs[i] - z)), *some),
    "a weaker constant": lemma(all_of(LG(f, 2 * L), strongly_convex(f, mu / 2)), LG(f, L), strongly_convex(f, mu)),
}

FALSE = {
    "a set that is not convex": lemma(sq(P(x) - P(y)) <= sq(x - y), closed(C)),
    "a point outside the set": lemma(sq(P(x) - z) <= sq(x - z), *feasible),
    "a function that is not convex": lemma(sq(prox(r, eta, x) - prox(r, eta, y)) <= sq(x - y), eta > 0),
    "another step": lemma(eq(prox(r, eta, x), prox(r, 2 * eta, x)), convex(r), eta > 0),
    "another set": lemma(eq(P(x), projection(H.subset("D"), x))),
}

PROVER = Prover(library())


@pytest.mark.parametrize("name", TRUE)
def test_it_is_proved_unprompted(name):
    assert isinstance(PROVER.prove(TRUE[name], None, thorough=False, seconds=120), Theorem)


@pytest.mark.parametrize("name", FALSE)
def test_a_near_miss_is_not_proved(name):
    assert isinstance(PROVER.prove(FALSE[name], None, thorough=False, seconds=120), Failure)


def test_only_a_recurrence_asserts_that_each_proximal_point_exists():
    step = prox(r, Ls[k], xs[k])
    exists = has_prox(r, Ls[k]).term
    for statement, is_asserted in ((eq(xs[k + 1], step), True), (norm(step) <= G, False)):
        where_defined = granted(always(k, statement).term).args[1].args[1].args[1]
        assert (exists in conjuncts(where_defined)) == is_asserted


@pytest.mark.parametrize("varies", [False, True])
def test_a_universal_claim_names_the_proximal_points_that_it_takes_for_granted(varies):
    size = Ls[k] if varies else 1
    descent = lemma(always(k, size * r(prox(r, size, xs[k])) <= size * r(xs[k])))
    exists = always(k, has_prox(r, size)) if varies else has_prox(r, size)
    assert PROVER.open_conditions(descent, None) == (exists.term,)
