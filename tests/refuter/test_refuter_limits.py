"""Sharing between goals changes no result, and goals of any size get an answer in little memory."""

import math
import tracemalloc

import numpy as np
import pytest

from verify import properties as p
from verify.refuter import Settings, hunt, run_trials, search, sharing, shrinking
from verify.refuter.arithmetic import FLOATS, Floats
from verify.refuter.problem import problems
from verify.refuter.sampler import Sampler
from verify.terms import REAL, Goal, Map, Operator, Space, Subset, as_term, euclidean
from verify.terms import build as b
from verify.terms.build import equal, forall, gradient, inner, member, natural, norm

H = Space("H")
f, D, A = b.variable("f", Map(H, REAL)), b.variable("D", Subset(H)), b.variable("A", Operator(H, H))
x = b.variable("x_", Map(REAL, H))
u, v = (b.variable(name, H) for name in "uv")
L, s, t, r, k, n = (b.variable(name) for name in "Lstrkn")


def goal(*formulas):
    return Goal(formulas[:-1], formulas[-1])


def exp(a):
    return b.elementary("exp", a)


SMOOTH = L > 0, p.smooth(f, L, on=D), p.convex_set(D), member(u, D), member(v, D)
DESCENT = L > 0, p.smooth(f, L), natural(n), forall([k], equal(x(k + 1), x(k) - gradient(f, x(k)) / L), [natural(k)])
SLOPES = norm(gradient(f, u) - gradient(f, v))
STEPS = [
    goal(*SMOOTH, SLOPES <= L * norm(u - v)),
    goal(*SMOOTH, SLOPES <= 2 * L * norm(u - v)),
    goal(*SMOOTH, L < 1, SLOPES <= norm(u - v)),
    goal(*SMOOTH[:2], *SMOOTH[3:], SLOPES <= L * norm(u - v)),
    goal(*SMOOTH, SLOPES <= L * norm(u - v) / 2),
    goal(*DESCENT, f(x(n + 1)) <= f(x(n))),
    goal(*DESCENT, f(x(n + 1)) <= f(x(0))),
    goal(p.self_adjoint(A), equal(inner(A(u), v), inner(u, A(v)))),
    goal(equal(inner(A(u), v), inner(u, A(v)))),
]


def alone(claim):
    sharing.forget()
    return run_trials(claim, Settings())


def test_no_result_depends_on_the_goals_before_it(monkeypatch):
    expected = [alone(step) for step in STEPS]
    assert [run_trials(step, Settings()) for step in STEPS] == expected
    monkeypatch.setattr(sharing, "MAX_NUMBERS", 10_000)
    sharing.forget()
    assert [run_trials(step, Settings()) for step in STEPS[::-1]] == expected[::-1]


def test_a_second_step_builds_only_the_trials_of_its_climb(monkeypatch):
    built, made = [], sharing.made
    monkeypatch.setattr(sharing, "made", lambda *args: built.append(len(args[-1])) or made(*args))
    alone(STEPS[0])
    first = sum(built)
    run_trials(STEPS[1], Settings())
    assert sum(built) - first < first / 3


@np.errstate(all="ignore")
def test_a_batch_in_pieces_fares_as_a_whole_one(monkeypatch):
    (problem,) = problems(STEPS[0], 0, 0)
    sampler = Sampler(problem, (2,), 0)
    rows = sampler.draw(0, 500)
    whole = sampler.assess(rows)
    monkeypatch.setattr(Floats, "room", 5000)
    pieces = sampler.assess(rows)
    assert sampler._at_once < len(rows)
    assert pieces.tested.all()
    np.testing.assert_allclose(pieces.ratio, whole.ratio, rtol=1e-9)


def test_trials_that_there_is_no_room_for_are_not_counted(monkeypatch):
    monkeypatch.setattr(Floats, "room", 500)
    trials = alone(STEPS[0])
    assert 0 < trials.admissible <= trials.run < Settings().trials
    assert "left out" in trials.note


@np.errstate(all="ignore")
def test_the_norm_of_a_small_matrix_is_exact_where_singular_values_meet():
    rng = np.random.default_rng(0)
    rotations = np.linalg.qr(rng.normal(size=(300, 3, 3)))[0]
    values = rng.choice([0, 1, 1 + 1e-9, 1.01, 2], (300, 1, 3))
    np.testing.assert_allclose(FLOATS.norm(rotations * values)[:, 0], values.max(axis=-1), rtol=1e-13)


def doubled(times):
    total = s
    for _ in range(times):
        total = total + total
    return total


HUGE_BUT_TRUE = {
    "exponent": goal(s ** (as_term(10) ** 10) >= 0),
    "expansion": goal((s + t + r + L) ** 1000 >= 0),
    "tower": goal(as_term(2) ** (as_term(2) ** (as_term(2) ** 100)) >= 0 * s),
    "exponentials": goal(exp(exp(exp(s))) >= 1),
    "sum": goal(b.finite_sum(b.function(k, 1 / k**2), as_term(1), as_term(10**9)) <= 2),
    "number": goal(s * s >= -(10**4000)),
    "quantifiers": goal(forall([t], b.exists(r, forall([k], (t - r) * k * s <= (k * L) ** 2))), s * s >= 0),
}


@pytest.mark.parametrize("name", HUGE_BUT_TRUE)
def test_huge_terms_get_an_answer_in_little_memory(name):
    tracemalloc.start()
    try:
        trials = run_trials(HUGE_BUT_TRUE[name], Settings())
        assert tracemalloc.get_traced_memory()[1] < 200e6
    finally:
        tracemalloc.stop()
    assert trials.run
    assert trials.counterexample is None


@np.errstate(all="ignore")
def test_a_term_that_is_used_many_times_is_visited_once():
    claim = doubled(40) <= 1
    (problem,) = problems(goal(claim), 0, 0)
    sampler = Sampler(problem, (), 0)
    assert sampler.assess(sampler.draw(0, 100)).broken.any()


@pytest.mark.parametrize(("dimension", "testable"), [(500, True), (10**6, False)])
def test_a_large_space_is_tested_or_refused(dimension, testable):
    a, c = (b.variable(name, euclidean(dimension)) for name in "ac")
    claim = goal(inner(a, c) <= norm(a) * norm(c))
    assert run_trials(claim, Settings()).admissible == Settings().trials * testable
    assert ("too large" in hunt(claim, Settings(), 0.2).note) != testable


def test_a_false_claim_about_a_large_space_is_refuted():
    a, c = (b.variable(name, euclidean(300)) for name in "ac")
    assert run_trials(goal(inner(a, c) <= norm(a) * norm(c) / 2), Settings()).counterexample


def test_an_infimum_over_a_large_space_is_refused_at_once():
    a = b.variable("a", euclidean(1000))
    trials = hunt(goal(b.infimum(b.function(a, norm(a) ** 4 + exp(norm(a)))) >= 1), Settings(), 1)
    assert (trials.run, trials.note) == (0, "cannot be tested: its instances are too large")


def test_a_counterexample_is_not_certified_again_once_the_time_is_up(monkeypatch):
    calls, certified = [], search.certified
    monkeypatch.setattr(search, "certified", lambda *args: calls.append(args) or certified(*args))
    monkeypatch.setattr(search, "monotonic", lambda: math.inf if calls else 0)
    monkeypatch.setattr(shrinking, "monotonic", lambda: math.inf)
    assert hunt(STEPS[4], Settings(), 60).counterexample
    assert len(calls) == 1


def test_a_sequence_is_not_taken_for_a_function():
    a = b.variable("a_", Map(REAL, REAL))
    assert run_trials(goal(forall([t], a(t) >= s), b.limit(a) >= s), Settings()).counterexample is None
    renamed = goal(b.infimum(b.named("c_", a)) <= a(0))
    assert "a sequence is used as a function" in run_trials(renamed, Settings()).note


def test_dimensions_that_are_too_large_leave_the_others_to_be_tested():
    trials = run_trials(goal(norm(A(u)) <= norm(A) * norm(u)), Settings(max_dim=10**6))
    assert trials.admissible == Settings().trials


def test_unrelated_hypotheses_are_settled_in_the_room_that_there_is(monkeypatch):
    monkeypatch.setattr(Floats, "room", 4000)
    assert alone(goal(forall([t], r * t * t >= 0), s * s >= 0)).admissible


def test_a_probability_may_be_part_of_a_count():
    def mean(value):
        return b.expectation(b.function(b.OUTCOME, value))

    trials = run_trials(goal(natural(mean(n / n * n)), natural(n), mean(as_term(1)) < n, n >= 2), Settings())
    assert trials.run
    assert trials.counterexample is None
