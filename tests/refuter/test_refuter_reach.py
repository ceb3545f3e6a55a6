"""Slips that a mutated proof makes, and that once went unnoticed."""

import numpy as np
import pytest
from flint import fmpq

from verify import properties as p
from verify.certifier import Instance, NotCertified, Region, certify
from verify.refuter import Settings, hunt, run_trials
from verify.refuter.arithmetic import Digits
from verify.refuter.problem import problems
from verify.refuter.sampler import Sampler
from verify.terms import OUTCOMES, REAL, Family, Goal, Map, Space, Subset
from verify.terms import build as b
from verify.terms.build import OUTCOME as w
from verify.terms.build import equal, function, gradient, infimum, member, norm
from verify.terms.sorts import square_integrable_space

G, H = Space("G"), Space("H")
a, c, k, t, L, mu = (b.variable(name) for name in "acktLμ")
theta, eta, D = b.variable("θ", G), b.variable("η", G), b.variable("D", Subset(G))
X, N = b.variable("X", Map(OUTCOMES, REAL)), b.variable("N", Family(OUTCOMES, G, H))
NETWORK = function(theta, b.class_of(function(w, N(w)(theta))))
f, g, S = b.variable("f", Map(REAL, REAL)), b.variable("g", Map(REAL, REAL)), b.variable("S", Subset(REAL))
LONG_SUM = X(w) + a * b.variable("p") + c + k + t + L + mu
v = b.variable("v", square_integrable_space(REAL))
OPEN = b.forall([theta, eta], member(theta + eta, D), [member(theta, D), norm(eta) <= 1])


def goal(*formulas):
    return Goal(formulas[:-1], formulas[-1])


def of(name, value):
    return b.elementary(name, value)


def mean(body):
    return b.expectation(function(w, body))


FALSE_CLAIMS = {
    "an open set": goal(OPEN, member(theta, D), norm(theta) <= 1),
    "a minimizer on a union": goal(p.minimizer(f, a, on=S), member(c, S), gradient(f, a) * (c - a) >= 0),
    "a negative modulus": goal(p.strongly_convex(f, mu), a < 0, p.strongly_convex(function(t, a * f(t)), a * mu)),
    "a function that is a gradient": goal(
        b.forall([t], equal(gradient(f, t), g(t))), p.strongly_convex(f, 3), p.lipschitz(g, 3)
    ),
    "a remainder that probe points let through": goal(
        b.forall([t], norm(f(t) - f(a) - c * (t - a)) <= L * norm(t - a) ** 2), equal(gradient(f, a), 2 * c)
    ),
    "an outcome that only has to be defined": goal(b.has_mean(X), b.forall([w], X(w) <= X(w) ** 2)),
    "a kink under an integral": goal(b.integral(function(t, norm(t - a)), 0, 1) >= fmpq(1, 3)),
    "a tie between transcendental values": goal(mean(LONG_SUM) < mean(of("log", of("exp", LONG_SUM)))),
    "a bound on all of L²": goal(
        b.forall([v], c * norm(v) ** 2 >= mean(X(w) * b.version(v)(w)) ** 2), c > 0, mean(X(w) ** 2) <= c / 2
    ),
    "a well-conditioned network": goal(p.PROPERTIES["UC"](NETWORK, mu), mu <= fmpq(1, 10)),
}


@pytest.mark.parametrize("name", FALSE_CLAIMS)
def test_it_is_refuted(name):
    claim = FALSE_CLAIMS[name]
    found = run_trials(claim, Settings()).counterexample or hunt(claim, Settings(), 60).counterexample
    assert certify(claim, found.instance).relation == found.relation


@pytest.mark.parametrize("side", [(None, fmpq(5)), (fmpq(0), None), (fmpq(0), fmpq(5))])
def test_a_closed_set_with_an_edge_is_not_open(side):
    def instance(side):
        return Instance({G: 1}, {theta: (fmpq(2),), D: Region(((side,),))})

    assert certify(FALSE_CLAIMS["an open set"], instance((None, None))).left == "2"
    with pytest.raises(NotCertified, match="whole domain"):
        certify(FALSE_CLAIMS["an open set"], instance(side))


def test_a_singular_form_is_not_bounded_below_on_all_of_l2():
    rank_one = b.forall([v], mean(X(w) * b.version(v)(w)) ** 2 >= c * norm(v) ** 2)
    assert run_trials(goal(rank_one, c > 0, c >= 0), Settings(trials=500)).admissible == 0


def test_a_point_that_may_be_undefined_is_not_in_the_whole_space():
    S = b.variable("S", Subset(REAL))
    instance = Instance({}, {a: (fmpq(1),), S: Region((((None, None),),))})
    assert certify(goal(b.forall([t], member(2 * t, S)), a <= 0), instance).left == "1"
    with pytest.raises(NotCertified):
        certify(goal(b.forall([t], member(1 / t, S)), a <= 0), instance)


def test_a_limit_is_not_extrapolated_past_the_knot_of_a_spline():
    f, x = b.variable("f", Map(H, REAL)), b.sequence("x", H)
    descent = b.forall([k], equal(x(k + 1), x(k) - gradient(f, x(k)) / (4 * L)), [b.natural(k)])
    true = goal(L > 0, p.smooth(f, L), p.polyak_lojasiewicz(f, mu), descent, equal(f(b.limit(x)), infimum(f)))
    sampler = Sampler(problems(true, 0, 8)[0], (1,), 0)
    with np.errstate(all="ignore"):
        rows = sampler.draw(0, 4000)
        outcome = sampler.assess(rows)
        closer = sampler.assess(np.vstack([rows[:1], rows[outcome.broken]]), Digits(30))  # floats miss tiny steps
    assert outcome.admissible.sum() > 500
    assert not closer.broken.any()


@pytest.mark.parametrize(("ripple", "too_large"), [(3, fmpq(17556, 100000)), (2, fmpq(55, 100))])
def test_a_pl_constant_just_above_the_best_is_refuted(ripple, too_large):
    f = function(t, t**2 + ripple * of("sin", t) ** 2)
    assert run_trials(goal(p.polyak_lojasiewicz(f, too_large)), Settings()).counterexample


def test_a_function_that_a_hypothesis_makes_from_others_and_a_constant():
    h = b.variable("h", Map(REAL, REAL))
    made = b.forall([t], equal(h(t), c * f(t) + g(t)))
    slope = equal(gradient(h, a), c * c * gradient(f, a) + gradient(g, a))
    assert run_trials(goal(p.differentiable(f), p.differentiable(g), made, slope), Settings()).counterexample
