"""Certified bounds enclose what independent arithmetic sees, and are tight where the truth is known."""

import tracemalloc
from dataclasses import astuple
from decimal import Decimal
from itertools import product

import mpmath
import numpy as np
import pytest
import sympy as sp
from flint import arb, ctx, fmpq
from hypothesis import given, settings
from hypothesis import strategies as st

from verify.model import analyse, formulas, network, sampling
from verify.model.functions import FUNCTIONS
from verify.model.intervals import PRECISION, WHOLE, ZERO, Interval, point, rounded_down, rounded_up
from verify.model.jets import on_ball, on_box
from verify.model.matrices import least_eigenvalue, least_singular_value, norm_bound
from verify.model.networks import ACTIVATIONS, LOSSES
from verify.model.numeric import PRECISE, evaluate

x, y, u, v = sp.symbols("x y u v")
FORMULAS = [
    *(function(x * y + x) for function in (sp.exp, sp.sin, sp.cos, sp.sinh, sp.cosh, sp.tanh, sp.atan, sp.erf)),
    sp.log(x + y + 9) * x,
    sp.log(1 + sp.exp(x - 2 * y)),
    sp.log(sp.cosh(x - y)),
    y / (1 + sp.exp(3 * x)),
    sp.sqrt(1 + x**2) / (y - 5) ** 3,
    (x + 4) ** y + sp.pi * (x - y) ** 3 + sp.E,
]


def seeded(examples):
    return settings(max_examples=examples, derandomize=True, deadline=None, database=None)


def holds(interval, value):
    return float(interval.low) - 1e-9 <= value <= float(interval.high) + 1e-9


@pytest.fixture(autouse=True, scope="module")
def precision():
    with ctx.workprec(PRECISION):
        yield


@pytest.mark.parametrize("formula", FORMULAS, ids=str)
def test_jets_enclose_the_derivatives_that_sympy_finds(formula):
    model = formulas(formula, u, x=[x, y], h=u, start=[0, 0])
    parts = [formula, *(formula.diff(*by) for by in ([x], [y], [x, x], [x, y], [y, y]))]
    truth = sp.lambdify([x, y], parts, "mpmath")
    source = np.random.default_rng(0)
    for radius in (fmpq(0), fmpq(1, 100), fmpq(1)) * 4:
        centre, turn = source.uniform(-2, 2, 2), source.uniform(0, 7)
        where = centre + float(radius) * np.array([np.cos(turn), np.sin(turn)])
        (jet,) = on_ball(model.F, [point(arb(each)) for each in centre], point(radius))
        found = [jet.value, *(jet.gradient[i] for i in (0, 1))]
        found += [jet.hessian.get(key, ZERO) for key in ((0, 0), (0, 1), (1, 1))]
        values = truth(*where)
        assert all(map(holds, found, values))
        assert radius or all(each.high - each.low < 1e-40 for each in found)
        at = evaluate(model, [mpmath.mpf(each) for each in where], PRECISE)
        assert [at.loss, *at.gradient] == pytest.approx(values[:3])


@pytest.mark.parametrize("name", sorted(set(FUNCTIONS) - {"log", "Abs"}))
def test_enclosures_on_unbounded_intervals_hold_those_at_points(name):
    for region in WHOLE, Interval(arb(-1), WHOLE.high), Interval(WHOLE.low, arb(1)):
        for at in -1, fmpq(-2, 3), 0, fmpq(2, 3), 1, *(far for far in (-40, 40) if region.low < far < region.high):
            for wide, narrow in zip(FUNCTIONS[name](region), FUNCTIONS[name](point(at)), strict=True):
                assert holds(wide, float(narrow.low))


def test_infinite_ends_mean_no_bound():
    far = Interval(arb(2), WHOLE.high)
    assert [(float(each.low), float(each.high)) for each in (far**-1, WHOLE * ZERO, far * -far, far - far)] == [
        (0, 0.5),
        (0, 0),
        (-np.inf, -4),
        (-np.inf, np.inf),
    ]


@seeded(30)
@given(st.integers(-(10**12), 10**12), st.integers(-200, 200))
def test_rounding_is_outwards_and_slight(mantissa, exponent):
    value = mantissa * fmpq(2) ** exponent
    assert rounded_down(arb(value)) <= value <= rounded_up(arb(value))
    assert rounded_up(arb(value)) - rounded_down(arb(value)) <= abs(value) / 10**5


@seeded(40)
@given(st.integers(0, 10**6), st.integers(1, 4), st.integers(1, 4), st.sampled_from([0, 0.01, 0.5]))
def test_matrix_bounds_hold_for_members_and_are_tight_for_points(seed, height, width, spread):
    source = np.random.default_rng(seed)

    def widened(matrix):
        return [{j: Interval(arb(e - spread), arb(e + spread)) for j, e in enumerate(row)} for row in matrix]

    middle = source.normal(size=(height, width))
    singular = np.linalg.svd(middle + spread * source.choice([-1, 1], middle.shape), compute_uv=False)
    least = singular.min() if height <= width else 0
    top, bottom = float(norm_bound(widened(middle), width)), float(least_singular_value(widened(middle), width))
    assert bottom - 1e-12 <= least and singular.max() <= top + 1e-12
    symmetric = middle @ middle.T - np.eye(height) / 3
    lowest = max(0, np.linalg.eigvalsh(symmetric - spread).min())
    found = max(0, float(least_eigenvalue(widened(symmetric))))
    assert found <= lowest + 1e-12
    assert spread or [top, bottom, found] == pytest.approx([singular.max(), least, lowest], rel=1e-4)


def assert_encloses_samples(result):
    bounds, seen = result.constants, result.sampled
    for name in "K_F", "L_F", "K_f", "L_f":
        assert getattr(seen, name) <= float(getattr(bounds, name)) * (1 + 1e-9) + 1e-9, name
    assert seen.curvature <= float(bounds.L) * (1 + 1e-9)
    assert float(bounds.lambda_F or 0) <= seen.lambda_F * (1 + 1e-9)


@seeded(8)
@given(
    st.sampled_from([[2, 3, 1], [2, 2, 2, 1]]),
    st.sampled_from(sorted(ACTIVATIONS)),
    st.sampled_from(sorted(LOSSES)),
    st.sampled_from([0.001, 0.05, 2]),
    st.integers(0, 1000),
)
def test_a_networks_bounds_enclose_its_samples(layers, activation, loss, radius, seed):
    model = network(layers, [[1, 0.5], [-1, 2]], [1, -1], activation=activation, loss=loss, seed=seed)
    assert_encloses_samples(analyse(model, radius=radius, seed=seed))


def test_sampling_in_batches_sees_the_same_in_less_memory(monkeypatch):
    model = network([2, 10, 1], [[1, 0.5], [-1, 2], [0, 1], [3, 1]], [1, -1, 0, 2])

    def sampled():
        tracemalloc.start()
        found = sampling.sample(model, fmpq(1), 0)
        peak = tracemalloc.get_traced_memory()[1]
        tracemalloc.stop()
        return astuple(found), peak

    at_once, most = sampled()
    monkeypatch.setattr(sampling, "MOST_ENTRIES", 40_000)
    in_batches, less = sampled()
    assert in_batches == pytest.approx(at_once) and less < most / 4


def test_a_network_computes_what_numpy_does():
    source = np.random.default_rng(1)
    weights = [(source.normal(size=shape), source.normal(size=shape[0])) for shape in ((3, 2), (2, 3))]
    inputs, targets = source.normal(size=(4, 2)), source.normal(size=(4, 2))
    model = network([2, 3, 2], inputs, targets, weights=weights, output_scale=3)
    outputs = 3 * (np.tanh(inputs @ weights[0][0].T + weights[0][1]) @ weights[1][0].T + weights[1][1])
    (loss,) = on_box(model.f, [jet.value for jet in on_box(model.F, [point(each) for each in model.start])])
    assert holds(loss.value, ((outputs - targets) ** 2).sum() / 8)


def test_linear_least_squares_is_exact():
    bounds = analyse(
        formulas([3 * x, 2 * y], u**2 / 2 + 2 * v**2, x=[x, y], h=[u, v], start=[1, 1]), radius=9
    ).constants
    assert (bounds.K_F, bounds.L_F, bounds.lambda_F, bounds.global_L_f, bounds.global_lambda_f) == (3, 0, 4, 4, 1)
    assert bounds.L == 36


def test_subdivision_is_tight_in_one_dimension():
    result = analyse(formulas(2 * x + sp.sin(x) * sp.cos(x), u**2 / 2, x=x, h=u, start=0), radius=2)
    bounds = result.constants
    assert 3 <= bounds.K_F <= 3.05 and 2 <= bounds.L_F <= 2.2 and 0.93 <= bounds.lambda_F <= 1
    assert_encloses_samples(result)


def test_the_infimum_of_a_strongly_convex_loss_is_enclosed_closely():
    low, high = analyse(
        formulas(x, sp.log(1 + sp.exp(-u)) + (u - 30) ** 2 / 8 - 2, x=x, h=u, start=1), radius=1
    ).infimum
    assert (
        high - low < Decimal("1e-45")
        and low <= Decimal("-1.9999999999999064")
        and high >= Decimal("-1.99999999999990643")
    )


def test_the_pl_constant_on_the_image_is_below_the_ratio_everywhere_there():
    result = analyse(formulas([x, y], sp.log(1 + sp.exp(u)) + v**2, x=[x, y], h=[u, v], start=[0, 0]), radius=1)
    grid = [(a, b) for a, b in product(np.linspace(-1, 1, 21), repeat=2) if a * a + b * b <= 1]
    least = min(((1 + np.exp(-a)) ** -2 + 4 * b * b) / 2 / (np.log1p(np.exp(a)) + b * b) for a, b in grid)
    assert least / 2 <= result.constants.lambda_f <= least


def test_a_loose_coordinate_of_the_loss_does_not_spoil_another():
    f = 50 * sp.log(sp.cosh(u)) + u**2 / 2 + v**2
    assert analyse(formulas([x, y], f, x=[x, y], h=[u, v], start=[0, 0])).constants.global_lambda_f == 1
