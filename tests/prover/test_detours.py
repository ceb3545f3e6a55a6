"""True statements that are reached by way of another: an invariant, a square, a logarithm or a named property."""

import time

import pytest
from sympy import Max, Rational

from verify.engine import library
from verify.kernel import Theorem
from verify.prover import Failure, Prover
from verify.symbolic import (
    LG,
    PL,
    E,
    Lemma,
    P,
    Reals,
    Space,
    all_of,
    almost_surely,
    always,
    convex,
    differentiable,
    eq,
    exp,
    forall,
    function,
    grad,
    has_mean,
    inf,
    inner,
    jacobian,
    log,
    minimizer,
    natural,
    norm,
    omega,
    reals,
    sqrt,
    square_integrable,
    strongly_convex,
    summation,
    tanh,
)

H = Space("H")
f, x, A = H.function("f"), H.sequence("x"), H.operator("A", H)
F = H.map("F", H)
a, eta = Reals.sequence("a"), Reals.sequence("eta")
u, v, w, best = H.vectors("u v w x_star")
b, c, q, s, t, i, k, n, L, R, mu, epsilon = reals("b c q s t i k n L R mu epsilon")
X, Y = Reals.random("X"), Reals.random("Y")
y, z = X(omega), Y(omega)

smooth = LG(f, L), L > 0, natural(n)
descent = *smooth, always(k, eq(x[k + 1], x[k] - grad(f, x[k]) / L))
to_minimum = *descent, convex(f), minimizer(best, f)
second_moment = has_mean(X), square_integrable(X)
above_tangent = f(v) - f(u) - inner(grad(f, u), v - u)


def stepped(point):
    return point - s * grad(f, point)


THOROUGH = {
    "potential": (f(x[n]) - f(best) <= L * norm(x[0] - best) ** 2 / (n + 1), *to_minimum),
    "another-quantity-shrinks": (
        norm(grad(f, x[n])) ** 2 <= 3 * L * (1 - mu / L) ** n * (f(x[0]) - inf(f)),
        *descent,
        PL(f, mu),
    ),
    "initial-bound": (
        a[n] <= q**n * R,
        *(natural(n), q >= 0, a[0] <= R, always(k, a[k + 1] <= q * a[k])),
    ),
    "iteration-count": (
        a[n] <= epsilon,
        *(natural(n), a[0] > 0, epsilon > 0, n >= 2 * log(a[0] / epsilon), always(k, a[k + 1] <= a[k] / 2)),
    ),
    "enough-steps": (
        a[n] <= epsilon,
        *(natural(n), n >= 1, epsilon > 0, n >= 1 / epsilon, a[0] <= 1),
        always(k, (k + 1) * a[k + 1] <= k * a[k]),
    ),
    "least-term": (
        b <= a[0] / (n + 1),
        *(natural(n), always(k, all_of(a[k] >= 0, eta[k] <= a[k] - a[k + 1]))),
        forall(i, b <= eta[i], [natural(i), i >= 0, i <= n]),
    ),
    "path-length": (
        norm(x[n] - x[0]) <= a[0],
        *(natural(n), always(k, all_of(a[k] >= 0, norm(x[k + 1] - x[k]) <= a[k] - a[k + 1]))),
    ),
    "geometric-tail": (a[n] <= 2, natural(n), eq(a[0], 0), always(k, a[k + 1] <= a[k] + Rational(1, 2) ** k)),
    "growing-bound": (a[n] <= 2**n, natural(n), eq(a[0], 0), always(k, a[k + 1] <= 2 * a[k] + 1)),
    "two-steps-back": (a[n] >= 0, natural(n), a[0] >= 0, a[1] >= 0, always(k, a[k + 2] >= a[k + 1] + a[k])),
    "series": (summation(1 / i**3, (i, 1, n)) <= Rational(3, 2), natural(n)),
    "reciprocal-base": (eq(3 ** (-n), Rational(1, 3) ** n), natural(n)),
    "negative-exponent": (a[n] <= 3 ** (-n) * a[0], natural(n), always(k, 3 * a[k + 1] <= a[k])),
    "logarithms": (c * exp(-t) <= epsilon, c > 0, epsilon > 0, t >= log(c / epsilon)),
    "squaring": (norm(u / norm(u) - v / norm(v)) <= norm(u - v) / 2, norm(u) >= 2, norm(v) >= 2),
    "two-steps-of-any-size": (
        f(stepped(stepped(w))) - f(best) <= norm(w - best) ** 2 / (8 * s + 2),
        *(LG(f, 1), convex(f), minimizer(best, f), s > 0, s <= 1),
    ),
    "two-roots": (sqrt(b * c) + 1 <= sqrt((b + 1) * (c + 1)), b >= 0, c >= 0),
    "formula-at-two-points": (abs(tanh(2 * s) - tanh(2 * t)) <= 2 * abs(s - t),),
    "mean-squared": (E(y) ** 2 <= E(y**2), *second_moment),
    "correlation": (E(y * z) <= sqrt(E(y**2) * E(z**2)), *second_moment, has_mean(Y), square_integrable(Y)),
    "variance": (E(y**2) - E(y) ** 2 <= Rational(1, 4), *second_moment, almost_surely(all_of(y >= 0, y <= 1))),
    "tail": (P(abs(y) >= 3) <= Rational(1, 9), *second_moment, E(y**2) <= 1),
    "jensen": (E(1 / y) * E(y) >= 1, has_mean(X), has_mean(function(omega, 1 / y)), almost_surely(y >= 2)),
    "positive-part": (E(y) <= E(Max(y, 0)), has_mean(X), has_mean(function(omega, Max(y, 0)))),
    "sum-of-sizes": (summation(abs(a[i]), (i, 1, n)) ** 2 <= n * summation(a[i] ** 2, (i, 1, n)), natural(n)),
}

QUICK = {
    "varying-steps": (
        f(x[n + 1]) <= f(x[n]),
        *smooth,
        always(k, all_of(eta[k] > 0, eta[k] <= 2 / L, eq(x[k + 1], x[k] - eta[k] * grad(f, x[k])))),
    ),
    "later-term": (a[n] >= a[i], natural(i), natural(n), i <= n, always(k, a[k + 1] >= a[k])),
    "from-the-second-term": (a[n] <= 1, natural(n), n >= 2, a[2] <= 1, always(k, a[k + 3] <= a[k + 2])),
    "spelled-smoothness": (
        f(w - grad(f, w) / L) <= f(w),
        *(differentiable(f), L > 0, forall([u, v], L * norm(u - v) >= norm(grad(f, u) - grad(f, v)))),
    ),
    "spelled-convexity": (convex(f), differentiable(f), forall([u, v], above_tangent >= 0)),
    "spelled-strong-convexity": (
        strongly_convex(f, 2),
        *(differentiable(f), forall([u, v], inner(grad(f, u) - grad(f, v), u - v) >= 2 * norm(u - v) ** 2)),
    ),
    "spelled-lower-bound": (norm(grad(f, w)) ** 2 <= 2 * L * (f(w) - 1), LG(f, L), forall(u, f(u) >= 1)),
    "even-powers": (a[n] <= q ** (2 * n) * a[0], natural(n), q >= 0, always(k, a[k + 1] <= q**2 * a[k])),
    "quadratic-form": (convex(function(u, inner(A(u), u))), forall(v, inner(A(v), v) >= 0)),
    "loss-of-a-margin": (convex(function(u, exp(-inner(w, u)) + exp(inner(w, u)))),),
}


@pytest.fixture(scope="module")
def prover():
    return Prover(library())


@pytest.fixture(autouse=True)
def unhurried(monkeypatch):
    """Each route has its seconds, whatever else the machine is doing."""
    monkeypatch.setattr(time, "monotonic", time.process_time)


def prove(prover, claim, *hypotheses, thorough):
    lemma = Lemma("lemma")
    lemma.assume(*hypotheses)
    lemma.claim(claim)
    return prover.prove(lemma.statement(), None, thorough=thorough, seconds=60)


@pytest.mark.parametrize("name", THOROUGH)
def test_the_thorough_search_finds_the_route(prover, name):
    assert isinstance(prove(prover, *THOROUGH[name], thorough=True), Theorem)


@pytest.mark.parametrize("name", QUICK)
def test_the_quick_search_suffices(prover, name):
    assert isinstance(prove(prover, *QUICK[name], thorough=False), Theorem)


@pytest.mark.parametrize(
    "statement",
    [
        (E(y**2) <= E(y) ** 2, *second_moment),
        (sqrt(b) <= c, b >= 0, b <= c**2),
        (norm(jacobian(F, u) - jacobian(F, v)) <= norm(u - v), differentiable(F)),
        (abs(s**2 - t**2) < abs(s - t), eq(s, t)),
    ],
    ids=["reversed", "a-side-may-be-negative", "a-difference-of-operators", "one-point-twice"],
)
def test_a_false_neighbour_gets_no_certificate(prover, statement):
    outcome = prove(prover, *statement, thorough=True)
    assert isinstance(outcome, Failure)
    assert "kernel" not in outcome.reason
