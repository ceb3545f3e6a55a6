"""The definitions that a report prints, and counterexamples that need a step size below zero."""

import pytest
from flint import fmpq

from verify import refuter
from verify.certifier import Instance, certify
from verify.engine.definitions import definitions
from verify.engine.signs import prefer_positive
from verify.properties import differentiable, smooth, strongly_convex
from verify.terms import REAL, Goal, Map, Space
from verify.terms.build import variable

a, L, f = variable("a"), variable("L"), variable("f", Map(Space("H"), REAL))


def test_definitions_show_the_gradients_and_the_half():
    smoothness, convexity = definitions([smooth(f, L), differentiable(f), strongly_convex(f, a), smooth(f, L)])
    assert smoothness[0] == "f is L-smooth"
    assert "‖∇f(x) − ∇f(y)‖ ≤ L·‖x − y‖" in smoothness[1]
    assert convexity[1] == "a > 0 and (u ∈ H ↦ f(u) − a/2·‖u‖²) is convex"


def preferred(conclusion, *hypotheses):
    found = certify(Goal(hypotheses, conclusion), Instance({}, {a: (fmpq(-1),), L: (fmpq(1),)}))
    better, names = prefer_positive(found, refuter.Settings(trials=200), 0.1)
    assert better.goal == found.goal
    return dict(better.values)["a"], names


@pytest.mark.parametrize("bound", [a <= 1 / L, a * L < 2, 1 / L >= a])
def test_a_counterexample_that_needs_a_negative_step_says_so(bound):
    assert preferred(a * L >= 0, L > 0, bound) == ("−1", ("a",))


def test_one_with_a_positive_step_is_preferred():
    value, names = preferred(a * L >= 1, L > 0, a <= 1 / L)
    assert not value.startswith(("−", "0"))
    assert not names


@pytest.mark.parametrize("bounds", [(), (a <= 0,), (a <= 1, a >= -2)])
def test_a_real_that_may_be_negative_on_purpose_is_left_alone(bounds):
    assert preferred(a * L >= 0, L > 0, *bounds) == ("−1", ())
