"""Kinks, projections, proximal points and sequences of functions, against plain evaluations of their definitions."""

from dataclasses import replace
from itertools import pairwise, product

import pytest
from flint import fmpq
from hypothesis import given, settings
from hypothesis import strategies as st

from verify import properties as p
from verify import strategies
from verify.certifier import Function, Functions, Instance, NotCertified, Profile, Recurrence, Region, Sequence, certify
from verify.certifier.truth import scope_of, truth
from verify.terms import REAL, Goal, Map, Subset, euclidean
from verify.terms import build as b
from verify.terms.build import equal, function, gradient, natural, norm

ZERO, ONE, PLANE = fmpq(0), fmpq(1), euclidean(2)
a, k, n, t, x = (b.variable(name) for name in "akntx")
f, D = b.variable("f", Map(REAL, REAL)), b.variable("D", Subset(REAL))
fs, xs, gs, ws = b.sequence("f", Map(REAL, REAL)), b.sequence("x"), b.sequence("g"), b.sequence("w")
GRID = [fmpq(m, 4) for m in range(-20, 21)]
TINY = fmpq(1, 10**9)
SPLINES = strategies.profiles(waves=False, kinks=True)
quick = settings(max_examples=15, deadline=None, derandomize=True)


def real(profile):
    return Function((profile,), ((ONE,),))


def vee(weight=1, knot=0, slope=0):
    return real(Profile((ZERO, fmpq(slope), ZERO), kinks=((fmpq(knot), fmpq(weight)),)))


def height(profile, at):
    """From the fields alone."""
    constant, slope, half = profile.first
    value, curvature = constant + slope * at + half * at * at, 2 * half
    for knot, later in profile.bends:
        value, curvature = value + (later - curvature) * max(at - knot, ZERO) ** 2 / 2, later
    return value + sum(weight * abs(at - knot) for knot, weight in profile.kinks)


def near_knots(profile):
    return sorted({*GRID, *(knot + way * TINY for knot, _ in profile.kinks + profile.bends for way in (-1, 0, 1))})


def scope(values):
    return scope_of(Instance({}, {v: (value,) if isinstance(value, fmpq) else value for v, value in values.items()}))


def shown(formula, values):
    try:
        return truth(scope(values), p.asserted(formula))
    except NotCertified:
        return None


@quick
@given(SPLINES)
def test_values_match_also_when_the_function_is_given_by_a_formula(profile):
    at = scope({f: real(profile)})
    (doubled,) = at.function(function(t, 2 * f(t - 1) + norm(t))).profiles
    for point in near_knots(profile):
        assert at.scalar(f(point)) == height(profile, point)
        assert height(doubled, point) == 2 * height(profile, point - 1) + abs(point)


@quick
@given(SPLINES, strategies.regions(1, convex=True), st.sampled_from([ONE, fmpq(4), fmpq(30)]))
def test_a_property_that_is_shown_holds_between_points(profile, region, constant):
    ((low, high),), values = region.boxes[0], {f: real(profile), D: region}
    points = [u for u in near_knots(profile) if (low is None or low <= u) and (high is None or u <= high)]
    chords = [(height(profile, v) - height(profile, u)) / (v - u) for u, v in pairwise(points)]
    assert not shown(p.convex(f, on=D), values) or chords == sorted(chords)
    assert not shown(p.strictly_convex(f, on=D), values) or chords == sorted(set(chords))
    assert not shown(p.lipschitz(f, constant, on=D), values) or all(abs(chord) <= constant for chord in chords)


@quick
@given(SPLINES, strategies.rationals())
def test_subgradients_and_proximal_points_meet_their_definitions(profile, point):
    bends, kinks = (tuple((knot, abs(c)) for knot, c in each) for each in (profile.bends, profile.kinks))
    convex = Profile((*profile.first[:2], abs(profile.first[2])), bends, kinks=kinks)
    for each, step in product((profile, convex), (fmpq(1, 8), fmpq(2))):
        values = {f: real(each)}
        if not shown(p.has_prox(f, step), values):
            assert each is not convex
            continue
        best = scope(values).scalar(b.prox(f, step, point))
        others = [*near_knots(each), best - TINY, best + TINY]
        least, *costs = (step * height(each, u) + (u - point) ** 2 / 2 for u in (best, *others))
        assert least <= min(costs)
        for slope in (point - best) / step, ZERO, ONE:
            below = all(height(each, u) >= height(each, best) + slope * (u - best) for u in others)
            verdict = shown(p.subgradient(f, best, slope), values)
            assert bool(verdict) == below if each is convex else below or not verdict


@quick
@given(strategies.regions(2), strategies.vectors(2), strategies.vectors(2), strategies.vectors(2))
def test_no_point_of_a_set_is_nearer_than_the_projection(region, point, start, end):
    C, (u, v, w) = b.variable("C", Subset(PLANE)), (b.variable(name, PLANE) for name in "uvw")
    values = {C: region, u: point, v: start, w: end}
    others = [b.coordinates(*pair) for pair in product(GRID[4::8], repeat=2)] + [(v + 3 * w) / 4, v, w]
    for subset in C, b.segment(v, w), b.ball(v, 2):
        nearest = b.projection(subset, u)
        if shown(b.member(nearest, subset), values) is None:
            assert subset is C
            assert len(region.boxes) > 1
            continue
        assert shown(b.member(nearest, subset), values)
        for other in others:
            assert shown(b.implies(b.member(other, subset), norm(nearest - u) ** 2 <= norm(other - u) ** 2), values)


def test_two_nearest_points_give_no_value():
    values = {D: Region((((-ONE, -ONE),), ((ONE, ONE),)))}
    assert shown(equal(b.projection(D, TINY), 1), values)
    assert shown(b.projection(D, 0) <= 5, values) is None


@pytest.mark.parametrize(
    "statement",
    [
        *(make(f) for make in (p.differentiable, p.continuously_differentiable)),
        *(make(f, 9, on=D) for make in (p.smooth, p.bounded_derivative)),
        *(make(f, fmpq(1, 99), on=D) for make in (p.polyak_lojasiewicz, p.conditioned)),
        *(p.smooth(g, 9, on=D) for g in (function(t, 2 * f(t)), b.compose(f, function(t, -t)), fs(1))),
        p.differentiable(function(t, f(t) + t)),
        p.differentiable(function(t, b.finite_sum(function(k, fs(k)(t)), 0, 1))),
        b.forall([k], p.differentiable(fs(k)), [natural(k)]),
        b.forall([t], norm(gradient(f, t)) <= 9),
        b.differentiable_at(f, 0),
        gradient(f, 1) >= 0,
    ],
)
def test_a_kink_has_no_derivative_even_away_from_it(statement):
    square = Profile((ZERO, ZERO, ONE))
    for profile, expected in (square, True), (replace(square, kinks=((ZERO, ONE),)), False):
        values = {f: real(profile), fs: Functions((real(square), real(profile))), D: Region((((ONE, fmpq(2)),),))}
        is_bounded = statement.op.name != "FORALL" or statement.args[0] is k
        assert bool(shown(statement, values)) == (expected and is_bounded)
    assert not shown(statement, values | {f: vee(), fs: Functions((vee(),))})


def test_a_gradient_at_a_kink_refutes_nothing():
    with pytest.raises(NotCertified):
        certify(Goal((p.convex(f),), gradient(f, x) >= 5), Instance({}, {f: vee(), x: (ZERO,)}))


@pytest.mark.parametrize("kinks", [((ZERO, ZERO),), ((ZERO, ONE), (ZERO, -ONE)), ((0.5, ONE),)])
def test_a_kink_must_be_one(kinks):
    with pytest.raises(NotCertified, match="kinks need"):
        Profile((ZERO, ZERO, ZERO), kinks=kinks)


def test_a_late_member_of_a_sequence_of_functions_is_checked():
    values = {fs: Functions((*[vee()] * 9, vee(-1))), n: fmpq(8)}
    assert shown(b.forall([k], p.convex(fs(k)), [natural(k), k <= n]), values)
    assert not shown(b.forall([k], p.convex(fs(k)), [natural(k), k <= n + 1]), values)
    assert not shown(b.forall([k], p.convex(fs(k)), [natural(k), k >= 50]), values)


def test_the_index_may_be_quantified_after_the_point():
    values = {fs: Functions((vee(-1), vee(), vee(), vee(slope=2))), n: fmpq(2)}
    for last, expected in (n, True), (n + 1, False):
        inside = b.forall([k], fs(k)(x) >= 0, [natural(k), k >= 1, k <= last])
        assert bool(shown(b.forall([x], inside), values)) == expected
    assert not shown(b.forall([x], b.forall([k], fs(1)(x) <= 0, [natural(k)]), [x <= k]), values | {k: -ONE})


def test_subgradients_go_on_for_ever_within_the_slopes():
    def values(function):
        slopes = Sequence((), Recurrence(k, 0, gradient(f, xs(k)), allows_kinks=True))
        return {f: function, xs: Sequence(((fmpq(40),),), Recurrence(k, 1, xs(k) - 3 * gs(k))), gs: slopes}

    def always(body):
        return b.forall([k], body, [natural(k)])

    steeper_later = vee(2, slope=-1)  # 1 on the right, and −3 on the left
    assert shown(always(p.subgradient(f, xs(k), gs(k))), values(steeper_later))
    assert shown(always(norm(gs(k)) <= 3), values(steeper_later))
    assert not shown(always(norm(gs(k)) <= 2), values(steeper_later))
    assert not shown(always(p.subgradient(f, xs(k), gs(k))), values(vee(-1)))
    assert not shown(always(p.subgradient(f, xs(k + 1), gs(k))), values(steeper_later))
    assert not shown(always(equal(gs(k), gradient(f, xs(k)))), values(steeper_later))


def test_all_subgradients_are_bounded_by_the_slopes():
    bound = b.forall([x, t], norm(t) <= a, [p.subgradient(f, x, t)])
    assert shown(bound, {f: vee(2), a: fmpq(2)})
    assert not shown(bound, {f: vee(2), a: fmpq(2) - TINY})
    assert not shown(b.forall([x, t], norm(t) <= 9, [p.subgradient(f, x, t, on=b.ball(0, 1))]), {f: vee()})


@pytest.mark.parametrize(
    ("rule", "bound", "expected"),
    [
        (ws(k) / 2, ws(k) >= 0, True),
        (ws(k) / 2 - TINY, ws(k) >= 0, False),
        (1 / (k + 1), ws(k) > 0, True),
        (1 / (k + 1), ws(k) > TINY, False),
        (1 / (50 - k), ws(k) > 0, False),
        (1 / (k - 50) ** 2, ws(k) > 0, False),
    ],
)
def test_the_sign_of_every_term(rule, bound, expected):
    values = {ws: Sequence(((ONE,),), Recurrence(k, 1, rule))}
    assert bool(shown(b.forall([k], bound, [natural(k)]), values)) == expected


def test_the_gradient_of_a_sum_is_the_sum_of_the_gradients():
    members = Functions(tuple(real(Profile((ZERO, fmpq(m), fmpq(m * m)))) for m in range(4)))
    mean = function(t, b.finite_sum(function(k, k * fs(k)(2 * t)), 1, n) / n)
    expected = sum(m * 2 * (m + 2 * m * m * 10) for m in (1, 2, 3)) / fmpq(3)
    assert scope({fs: members, n: fmpq(3)}).scalar(gradient(mean, 5)) == expected


@pytest.mark.parametrize("first", [-2, -n, n - 4])
def test_a_kink_at_a_negative_index_of_a_sum_is_not_overlooked(first):
    hypothesis = p.differentiable(function(t, b.finite_sum(function(k, fs(-k)(t)), first, -1)))
    goal = Goal((hypothesis, equal(n, 2)), p.differentiable(fs(1)))
    members = Functions((vee(), vee(), real(Profile((ZERO, ZERO, ZERO)))))
    with pytest.raises(NotCertified, match="the hypothesis"):
        certify(goal, Instance({}, {fs: members, n: (fmpq(2),)}))


@pytest.mark.parametrize("name", ["c", "far"])
def test_a_constant_in_a_closed_form_is_no_late_term(name):
    constant, rising = b.variable(name), Sequence(((ZERO,),), Recurrence(k, 1, xs(k) + fmpq(1, 100)))
    values = {constant: ONE, ws: Sequence((), Recurrence(k, 0, constant)), xs: rising}
    assert shown(b.forall([k], ws(k) >= 1, [natural(k)]), values)
    assert not shown(b.forall([k], xs(k) <= ws(k), [natural(k)]), values)
