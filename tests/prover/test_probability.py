"""Sums, expectations and conditional expectations, with no hints."""

import pytest

from verify.engine import library
from verify.kernel import Theorem
from verify.prover import Failure, Prover
from verify.symbolic import (
    BG,
    LG,
    E,
    Lemma,
    P,
    Reals,
    Space,
    almost_surely,
    always,
    bounded_below,
    conditional,
    convex,
    differentiable,
    eq,
    exp,
    function,
    grad,
    has_mean,
    inf,
    inner,
    known_at,
    minimizer,
    natural,
    norm,
    omega,
    reals,
    square_integrable,
    strongly_convex,
    summation,
)

H = Space("H")
f, x, V, U = H.function("f"), H.sequence("x"), H.random("V"), H.random("U")
X, Y, Z = Reals.random("X"), Reals.random("Y"), Reals.random_sequence("Z")
y, best = H.vectors("y x_star")
K, L, alpha, c, i, k, mu, n, q = reals("K L alpha c i k mu n q")
v = V(omega)


def total(summand):
    return summation(summand, (i, 0, n - 1))


def descent(step):
    return always(k, eq(x[k + 1], x[k] - step * grad(f, x[k])))


def random(value):
    return function(omega, value)


COUNT = (natural(n), n >= 1)
SMOOTH = (*COUNT, L > 0, LG(f, L), bounded_below(f), descent(1 / L))
LIPSCHITZ = (*COUNT, convex(f), BG(f, K), alpha > 0, descent(alpha))
UNBIASED = (square_integrable(V), eq(E(v), grad(f, y)), alpha > 0)
FORECAST = (square_integrable(V), square_integrable(U), almost_surely(eq(conditional(V, k)(omega), U(omega))))
gradients, regret = total(norm(grad(f, x[i])) ** 2), total(f(x[i]) - f(best)) / n
start = norm(x[0] - best) ** 2

TRUE = {
    "gradient sum": (gradients <= 2 * L * (f(x[0]) - inf(f)), *SMOOTH),
    "average regret": (regret <= start / (2 * alpha * n) + alpha * K**2 / 2, *LIPSCHITZ),
    "geometric sum": (eq(total(q**i), (1 - q**n) / (1 - q)), q < 1, natural(n)),
    "arithmetic sum": (eq(summation(i, (i, 1, n)), n * (n + 1) / 2), natural(n)),
    "triangle": (norm(total(x[i])) <= total(norm(x[i])), natural(n)),
    "square of an average": (norm(total(x[i]) / n) ** 2 <= total(norm(x[i]) ** 2) / n, *COUNT),
    "bias and variance": (eq(E(norm(v - y) ** 2), E(norm(v - E(v)) ** 2) + norm(E(v) - y) ** 2), square_integrable(V)),
    "Markov": (P(X(omega) >= c) <= E(abs(X(omega))) / c, c > 0, square_integrable(X)),
    "distance after a step": (
        E(norm(y - alpha * v - best) ** 2) <= (1 - 2 * alpha * mu) * norm(y - best) ** 2 + alpha**2 * K**2,
        *UNBIASED,
        differentiable(f),
        strongly_convex(f, mu),
        minimizer(best, f),
        E(norm(v) ** 2) <= K**2,
    ),
    "value after a step": (
        E(f(y - alpha * v)) <= f(y) - alpha / 2 * norm(grad(f, y)) ** 2 + L * alpha**2 / 2 * K**2,
        *UNBIASED,
        LG(f, L),
        alpha <= 1 / L,
        E(norm(v - grad(f, y)) ** 2) <= K**2,
    ),
    "Jensen for a square": (norm(E(v)) ** 2 <= E(norm(v) ** 2), square_integrable(V)),
    "Jensen for a norm": (norm(E(v)) <= E(norm(v)), square_integrable(V)),
    "Jensen": (f(E(v)) <= E(f(v)), square_integrable(V), convex(f), differentiable(f)),
    "sum of means": (
        E(total(Z[i](omega))) <= n * c,
        natural(n),
        always(i, has_mean(Z[i])),
        always(i, E(Z[i](omega)) <= c),
    ),
    "tower": (eq(E(conditional(X, k)(omega)), E(X(omega))), has_mean(X)),
    "known factor": (eq(E(inner(U(omega), v)), E(norm(U(omega)) ** 2)), *FORECAST, known_at(U, k)),
    "known later": (known_at(random(exp(X(omega)) * Y(omega)), k + 1), known_at(X, k), known_at(Y, k + 1)),
    "known sum": (known_at(random(total(Z[i](omega))), n), natural(n), always(i, known_at(Z[i], i + 1))),
    "bounded": (square_integrable(V), known_at(V, k), almost_surely(norm(v) <= c)),
    "bounded differences": (
        has_mean(random(abs(inner(v - U(omega), v - y)))),
        known_at(V, k),
        known_at(U, k),
        almost_surely(norm(v) <= c),
        almost_surely(norm(U(omega)) <= K),
    ),
    "bounded factor": (
        has_mean(random(X(omega) * Y(omega))),
        has_mean(X),
        has_mean(Y),
        almost_surely(abs(Y(omega)) <= c),
    ),
}
FALSE = {
    "gradient sum": (gradients <= L * (f(x[0]) - inf(f)) / 2, *SMOOTH),
    "average regret": (regret <= start / (2 * alpha * n), *LIPSCHITZ),
    "unknown factor": (eq(E(inner(v, v)), E(inner(v, U(omega)))), *FORECAST),
    "known earlier": (known_at(X, k), known_at(X, k + 1)),
    "sum with a later term": (known_at(random(total(Z[i](omega))), n - 1), *COUNT, always(i, known_at(Z[i], i + 1))),
    "any function": (known_at(random(f(v)), k), known_at(V, k)),
    "bounded, not measurable": (has_mean(X), almost_surely(abs(X(omega)) <= c)),
    "bounded above only": (has_mean(X), known_at(X, k), almost_surely(X(omega) <= c)),
    "product": (has_mean(random(X(omega) * Y(omega))), has_mean(X), has_mean(Y)),
}


@pytest.fixture(scope="module")
def prover():
    return Prover(library())


def lemma(claim, *hypotheses):
    builder = Lemma("lemma")
    builder.assume(*hypotheses)
    builder.claim(claim)
    return builder.statement()


@pytest.mark.parametrize("name", TRUE)
def test_a_true_lemma_is_proved(prover, name):
    assert isinstance(prover.prove(lemma(*TRUE[name]), None, thorough=False, seconds=120), Theorem)


@pytest.mark.parametrize("name", FALSE)
def test_a_false_lemma_gets_no_certificate(prover, name):
    result = prover.prove(lemma(*FALSE[name]), None, thorough=False, seconds=1)
    assert isinstance(result, Failure)
    assert result.reason.startswith("no proof was found")


def test_a_probability_is_a_condition_only_if_it_may_not_exist(prover):
    claim = P(total(Z[i](omega)) <= c) <= 1
    assert prover.open_conditions(lemma(claim, natural(n), always(i, known_at(Z[i], i))), None) == ()
    assert len(prover.open_conditions(lemma(claim, natural(n)), None)) == 1
