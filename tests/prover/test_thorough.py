"""Inequalities that need a point which they do not mention, or squares of many terms. Each is tight."""

import pytest
from sympy import Rational

from verify.engine import library
from verify.kernel import Theorem
from verify.prover import Prover, contradictions
from verify.prover.lemmas import INSUFFICIENT, OUT_OF_BUDGET
from verify.symbolic import LG, Lemma, Space, convex, forall, grad, inner, minimizer, norm, prox, reals

H = Space("H")
f, A = H.function("f"), H.operator("A", H)
x, y, z, u, g, best = H.vectors("x y z u g x_star")
a, b, c, t, L, K, eta = reals("a b c t L K eta")


def descended(step, times):
    point = x
    for _ in range(times):
        point = point - step * grad(f, point)
    return point


def statements(share):
    smooth, distance = (convex(f), LG(f, L), L > 0, minimizer(best, f)), share * norm(x - best) ** 2
    proximal = prox(f, eta, prox(f, eta, prox(f, eta, x)))
    mixed = inner(A(x), y) + inner(A(y), x)
    tangent = f(x) + inner(g, u - x)
    return {
        "half-steps": (f(descended(1 / (2 * L), 2)) - f(best) <= L / 6 * distance, *smooth),
        "proximal-steps": (f(proximal) - f(best) <= distance / (12 * eta), convex(f), eta > 0, minimizer(best, f)),
        "quartic": (3 * (a**3 * b + b**3 * c + c**3 * a) <= share * (a**2 + b**2 + c**2) ** 2,),
        "four-points": (f((x + y + z + u) / 4) <= (f(x) + f(y) + f(z) + share * f(u)) / 4, convex(f)),
        "discriminant": (b**2 <= 4 * share * a * c, a >= 0, forall(t, a * t**2 + b * t + c >= 0)),
        "form": (mixed**2 <= 4 * share * inner(A(x), x) * inner(A(y), y), forall(u, inner(A(u), u) >= 0)),
        "parabola": (
            norm(g) ** 2 <= 2 * share * L * f(x),
            L > 0,
            forall(u, f(u) >= 0),
            forall(u, f(u) <= tangent + L / 2 * norm(u - x) ** 2),
        ),
        "cone": (
            norm(g) <= share * K,
            K >= 0,
            forall(u, f(u) >= tangent),
            forall(u, f(u) <= f(x) + K * norm(u - x)),
        ),
    }


TRUE, FALSE = statements(1), statements(Rational(999_999, 1_000_000))


@pytest.fixture(scope="module")
def prover():
    return Prover(library())


@pytest.fixture(autouse=True)
def unhurried(monkeypatch):
    monkeypatch.setattr(contradictions, "LONG_SQUARES_SECONDS", 60)
    monkeypatch.setattr(contradictions, "NEW_POINTS_SECONDS", 60)


def prove(prover, claim, *hypotheses):
    lemma = Lemma("lemma")
    lemma.assume(*hypotheses)
    lemma.claim(claim)
    return prover.prove(lemma.statement(), None, thorough=True, seconds=120)


@pytest.mark.parametrize("name", TRUE)
def test_it_is_proved_from_the_statement_alone(prover, name):
    assert isinstance(prove(prover, *TRUE[name]), Theorem)


@pytest.mark.parametrize("name", ["proximal-steps", "quartic", "four-points", "discriminant", "parabola", "cone"])
def test_a_near_miss_gives_the_kernel_nothing_to_reject(prover, name):
    assert prove(prover, *FALSE[name]) in (INSUFFICIENT, OUT_OF_BUDGET)
