"""The refuter on sequences, chance, L² and explicit formulas: each false claim beside its true twin."""

import mpmath
import numpy as np
import pytest
from flint import fmpq

from verify import properties as p
from verify.certifier import certify
from verify.refuter import Settings, hunt, run_trials
from verify.refuter.arithmetic import Digits
from verify.refuter.problem import problems
from verify.refuter.sampler import Sampler
from verify.terms import OUTCOMES, REAL, Family, Goal, Map, Space
from verify.terms import build as b
from verify.terms.build import OUTCOME as w
from verify.terms.build import equal, function, gradient, infimum, inner, jacobian, natural, norm
from verify.terms.sorts import square_integrable_space

G, H = Space("G"), Space("H")
f, x, a = b.variable("f", Map(H, REAL)), b.sequence("x", H), b.sequence("a")
u, z, theta, eta = b.variable("u", H), b.variable("z", H), b.variable("θ", G), b.variable("η", G)
g, Z, K = b.variable("g", Map(OUTCOMES, H)), b.variable("Z", Map(OUTCOMES, REAL)), b.variable("K", Map(OUTCOMES, REAL))
N, iota = b.variable("N", Family(OUTCOMES, G, H)), b.variable("ι", Family(OUTCOMES, H, REAL))
M, v = b.sequence("M", Map(OUTCOMES, REAL)), b.variable("v", square_integrable_space(H))
L, mu, c, t, i, k, n, delta = (b.variable(name) for name in "Lμctiknδ")


def goal(*formulas):
    return Goal(formulas[:-1], formulas[-1])


def always(body):
    return b.forall([k], body, [natural(k)])


def surely(body):
    return b.forall([w], body)


def E(body):
    return b.expectation(function(w, body))


def total(body, count):
    return b.finite_sum(function(i, body), 0, count - 1)


def of(name, value):
    return b.elementary(name, value)


DESCENT = L > 0, p.smooth(f, L), always(equal(x(k + 1), x(k) - gradient(f, x(k)) / L))
MOMENTUM = equal(a(0), 0), always(a(k + 1) <= fmpq(19, 20) * a(k) + 1)
SQUARES = c > 0, always(a(k) >= 0), always(a(k + 1) <= a(k) - c * a(k) ** 2)
UNBIASED = equal(E(g(w)), gradient(f, u)), E(norm(g(w)) ** 2) <= c**2
MARTINGALE = always(b.measurable(M(k), k + 1)), always(surely(equal(b.conditional(M(k), k)(w), 0))), natural(n), c > 0
AZUMA = E(b.indicator(total(M(i)(w), n) <= c * of("sqrt", 2 * n * of("log", 1 / delta)))) >= 1 - delta
NETWORK = function(theta, b.class_of(function(w, N(w)(theta))))
LOSS = function(v, E(iota(w)(b.version(v)(w))))
BOUNDED = surely(p.bounded_derivative(N(w), K(w)))
RIPPLE, SOFTPLUS = function(t, t**2 + 3 * of("sin", t) ** 2), function(t, of("log", 1 + of("exp", -t)))


def gap(point):
    return f(point) - infimum(f)


def twins(claim, true, false):
    return claim(true), claim(false)


TWINS = {
    "rate": twins(
        lambda m: goal(*DESCENT, p.polyak_lojasiewicz(f, mu), always(gap(x(k)) <= (1 - m * mu / L) ** k * gap(x(0)))),
        1,
        2,
    ),
    "late rate": twins(
        lambda m: goal(
            *DESCENT,
            p.convex(f),
            p.minimizer(f, z),
            always(f(x(k)) - f(z) <= 2 * L * norm(x(0) - z) ** 2 / (k + 1) ** m),
        ),
        1,
        2,
    ),
    "sum": twins(lambda m: goal(*DESCENT, total(norm(gradient(f, x(i))) ** 2, n) <= m * L * gap(x(0))), 2, 1),
    "momentum": twins(lambda bound: goal(*MOMENTUM, always(a(k) <= bound)), 20, 19),
    "squares": twins(lambda m: goal(*SQUARES, always(a(k) <= a(0) / (1 + c * k * m))), a(0), 1),
    "one index": twins(lambda m: goal(natural(k), a(k) <= 1, equal(a(k + 1), a(k) + 3), a(k + 1) <= m), 4, 3),
    "markov": twins(lambda size: goal(t > 0, E(b.indicator(Z(w) >= t)) <= E(size) / t), norm(Z(w)), Z(w)),
    "variance": twins(lambda m: goal(*UNBIASED, E(norm(g(w) - gradient(f, u)) ** 2) <= c**2 / m), 1, 2),
    "azuma": twins(
        lambda size: goal(*MARTINGALE, delta > 0, delta < 1, always(surely(size <= c)), AZUMA), norm(M(k)(w)), M(k)(w)
    ),
    "network": twins(
        lambda bound: goal(BOUNDED, p.bounded_derivative(NETWORK, bound)), of("sqrt", E(K(w) ** 2)), E(K(w))
    ),
    "integrand": twins(lambda m: goal(surely(p.smooth(iota(w), L)), p.smooth(LOSS, L / m)), 1, 2),
    "ripple": twins(lambda m: goal(p.polyak_lojasiewicz(RIPPLE, fmpq(m, 10000))), 1755, 1756),
    "convexity": twins(lambda h: goal(p.convex(h)), SOFTPLUS, RIPPLE),
    "softplus": (goal(p.smooth(SOFTPLUS, fmpq(1, 4))), goal(p.polyak_lojasiewicz(SOFTPLUS, fmpq(1, 1000)))),
}


@pytest.mark.parametrize("name", TWINS)
def test_a_true_claim_is_tested_and_left_alone(name):
    trials = run_trials(TWINS[name][0], Settings(trials=1000))
    assert trials.counterexample is None
    assert trials.admissible >= 200


@pytest.mark.parametrize("name", TWINS)
def test_a_false_claim_is_refuted(name):
    false = TWINS[name][1]
    found = run_trials(false, Settings()).counterexample or hunt(false, Settings(), 30).counterexample
    assert certify(false, found.instance).values == found.values


def test_a_counterexample_prints_its_distribution():
    values = dict(run_trials(TWINS["markov"][1], Settings()).counterexample.values)
    assert {"Z(ω₁)", "Z(ω₂)", "P(ω₁)", "P(ω₂)"} <= values.keys()


def test_a_limit_is_tested_numerically():
    hypotheses = *DESCENT, p.strongly_convex(f, mu), p.minimizer(f, z)
    for target, fails in (z, False), (x(1), True):
        (problem,) = problems(goal(*hypotheses, equal(b.limit(x), target)), 0, 8)
        sampler = Sampler(problem, (1,), 0)
        with np.errstate(all="ignore"):
            outcome = sampler.assess(sampler.draw(0, 500))
        assert outcome.admissible.sum() >= 250
        assert (outcome.broken.sum() > 50) == fails


def test_a_quadratic_is_preferred_to_a_spline():
    false = goal(p.smooth(f, L), L > 0, f(u - gradient(f, u) / L) <= f(u) - norm(gradient(f, u)) ** 2 / L)
    for seed in range(4):
        (profile,) = run_trials(false, Settings(seed=seed)).counterexample.instance.values[f].profiles
        assert len(profile.pieces) == 1
        assert profile.amplitude == 0


@pytest.mark.parametrize("claim", [norm(w) >= 0, gradient(a, t) >= 0, infimum(a) >= 0])
def test_what_has_no_value_gets_a_note(claim):
    trials = run_trials(goal(claim), Settings())
    assert trials.run == 0
    assert trials.note.startswith("cannot be tested")


# Each is a formula for a derivative, and a function of t whose derivative at 0 it must be.
direction = b.variable("d", square_integrable_space(H))
MOVED = inner(NETWORK(theta + t * eta), v)
FORMULAS = {
    "jacobian": (inner(b.class_of(function(w, jacobian(N(w), theta)(eta))), v), MOVED),
    "adjoint": (inner(E(b.adjoint(jacobian(N(w), theta))(b.version(v)(w))), eta), MOVED),
    "gradient": (
        inner(b.class_of(function(w, gradient(iota(w), b.version(v)(w)))), direction),
        LOSS(v + t * direction),
    ),
    "own jacobian": (inner(jacobian(NETWORK, theta)(eta), v), MOVED),
    "own gradient": (inner(gradient(LOSS, v), direction), LOSS(v + t * direction)),
}


@pytest.mark.parametrize("name", FORMULAS)
def test_a_derivative_in_l2_agrees_with_high_precision_differences(name):
    formula, moved = FORMULAS[name]
    step = fmpq(1, 10**30)
    path = function(t, moved)
    (problem,) = problems(goal(equal(formula, (path(step) - path(-step)) / (2 * step))), 3, 0)
    sampler = Sampler(problem, (2,) * len(problem.spaces), 0)
    rows = sampler.draw(0, 12)
    scope = sampler.build(np.where(sampler.is_choice, rows, np.clip(rows, -3, 3)), Digits(80))
    claimed, measured = (scope.value(side).ravel() for side in problem.conclusion.args)
    assert sum(abs(value) > 0.01 for value in claimed) >= 4
    assert all(abs(difference) < mpmath.mpf(10) ** -20 for difference in claimed - measured)
