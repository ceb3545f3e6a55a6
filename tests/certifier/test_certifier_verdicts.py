import dataclasses
import pickle

import pytest
from flint import fmpq
from hypothesis import given, settings
from hypothesis import strategies as st

from verify import properties as p
from verify import strategies
from verify.certifier import Counterexample, Function, Instance, NotCertified, Profile, Region, certify, root
from verify.terms import REAL, Goal, Map, Operator, Space, Subset, as_term, euclidean
from verify.terms import build as b
from verify.terms.build import FALSE, equal, forall, gradient, infimum, inner, member, norm, segment, subset
from verify.terms.ops import ELEMENTARY_NAMES

H = Space("H")
f, D = b.variable("f", Map(REAL, REAL)), b.variable("D", Subset(REAL))
A, v = b.variable("A", Operator(euclidean(2), euclidean(2))), b.variable("v", euclidean(2))
x, y, z, L = map(b.variable, "xyzL")
TINY = fmpq(1, 10**40)


def rationals(*values):
    return tuple(None if value is None else fmpq(value) for value in values)


def function(first, *bends, amplitude=0, wave="sin"):
    profile = Profile(rationals(*first), tuple(rationals(*bend) for bend in bends), fmpq(amplitude), wave)
    return Function((profile,), (rationals(1),))


def region(*intervals):
    return Region(tuple((rationals(*interval),) for interval in intervals))


def matrix(*rows):
    return tuple(rationals(*row) for row in rows)


def integral(body, lower=0, upper=1):
    return b.integral(b.function(z, body), lower, upper)


SQUARE = function((0, 0, fmpq(1, 2)))
HUBER = function((fmpq(-1, 2), -1, 0), (-1, 1), (1, 0))
STEP = function((0, 0, 0), (0, 4), (1, 0))  # its slope rises from 0 to 4 across [0, 1]
BELL = function((0, 0, 0), amplitude=1, wave="bell")
APART = region((-1, 0), (2, 3))
SKEW = matrix((1, -2), (2, 1))


def is_met(hypothesis, values):
    try:
        certify(Goal((hypothesis,), FALSE), Instance({}, values))
    except NotCertified:
        return False
    return True


SHARP = {  # each holds as it stands, and not when tightened by any amount e
    "smooth": (lambda e: p.smooth(f, 1 - e), {f: HUBER}),
    "smooth across a gap": (lambda e: p.smooth(f, 2 - e, on=D), {f: STEP, D: APART}),
    "smooth on a segment": (lambda e: p.smooth(f, 0, on=segment(1 - e, 5)), {f: HUBER}),
    "smooth on an image": (lambda e: p.smooth(f, 0, on=b.image(f, b.ball(2, fmpq(1, 2) + e))), {f: HUBER}),
    "bounded derivative": (lambda e: p.bounded_derivative(f, 3 - e, on=D), {f: SQUARE, D: APART}),
    "Lipschitz across a gap": (
        lambda e: p.lipschitz(f, fmpq(1, 2) - e, on=D),
        {f: SQUARE, D: region((0, 0), (1, 1))},
    ),
    "UC": (lambda e: p.conditioned(f, 4 + e, on=segment(2, 3)), {f: SQUARE}),
    "UC operator": (lambda e: p.conditioned(A, 5 + e), {A: SKEW}),
    "PL": (lambda e: p.polyak_lojasiewicz(f, fmpq(1, 3) + e, on=b.ball(0, 2)), {f: HUBER}),
    "strongly convex": (lambda e: p.strongly_convex(f, 1, on=b.ball(0, 1 + e)), {f: HUBER}),
    "convex formula": (lambda e: p.convex(b.function(z, f(z) - (fmpq(1, 2) + e) * z**2)), {f: SQUARE}),
    "minimizer": (lambda e: p.minimizer(f, e), {f: HUBER}),
    "linear": (lambda e: p.linear(b.function(z, 3 * z + e)), {}),
    "coercive": (lambda e: p.coercive(A, 1 + e), {A: SKEW}),
    "operator norm": (lambda e: norm(A) ** 2 <= 5 - e, {A: SKEW}),
    "segment": (lambda e: subset(segment(2 - e, 3), D), {D: APART}),
    "balls": (lambda e: subset(b.ball(1, 1 + e), b.ball(0, 2)), {}),
    "on a segment": (lambda e: member(b.coordinates(1, 2 + e), segment(v, 3 * v)), {v: rationals(1, 2)}),
    "unattained": (lambda e: forall([z], f(z) > infimum(f) + e), {f: BELL}),
    "written bound": (lambda e: forall([z], norm(gradient(f, z)) <= 1 - e), {f: HUBER}),
    "written form": (lambda e: forall([v], inner(v, A(v)) >= (e - 1) * norm(v) ** 2), {A: matrix((0, 2), (0, 0))}),
    "written upper bound": (
        lambda e: forall([x, y], f(y) <= f(x) + gradient(f, x) * (y - x) + (1 - e) / 2 * (y - x) ** 2),
        {f: SQUARE},
    ),
    "piecewise": (lambda e: forall([z], f(z) >= norm(z) - fmpq(1, 2) + e), {f: HUBER}),
    "guarded": (lambda e: forall([z], f(z) <= 2, [z >= -2 - e, z <= 1]), {f: SQUARE}),
    "guarded by a quotient": (lambda e: forall([z], f(z) <= 2, [z >= 0, z <= 4 / L + e]), {f: SQUARE, L: rationals(2)}),
    "integral": (lambda e: equal(integral(gradient(f, z), -3, 2), e - 1), {f: HUBER}),
    "chain rule": (lambda e: equal(gradient(b.function(z, f(z**3) / z), 2), fmpq(33, 8) + e), {f: HUBER}),
}


@pytest.mark.parametrize("name", SHARP)
def test_hypotheses_are_judged_exactly(name):
    make, values = SHARP[name]
    assert is_met(make(as_term(0)), values)
    assert not is_met(make(as_term(TINY)), values)


@pytest.mark.parametrize(
    ("hypothesis", "values"),
    [
        (p.positive_semidefinite(A), {A: SKEW}),
        (p.convex_set(D), {D: APART}),
        (p.bounded_set(D), {D: region((0, None))}),
        (subset(segment(0, 2), D), {D: APART}),
        (member(1, b.image(f, D)), {f: function((0, 1, 0)), D: APART}),
        (p.polyak_lojasiewicz(f, TINY), {f: HUBER}),
        (p.convex(f), {f: BELL}),
        (p.smooth(f, -1), {f: function((0, 0, 0))}),
        (forall([z], f(z) > infimum(f)), {f: SQUARE}),
        (infimum(f) <= 0, {f: function((0, 1, 0))}),
        (x / x <= 1, {x: rationals(0)}),
        (b.defined(1 / x), {x: rationals(0)}),
        (forall([z], z / z <= 1), {}),
        (forall([z], b.elementary("exp", z) <= 2, [z >= 0, z <= 1]), {}),
        (p.differentiable(b.function(z, norm(z))), {}),
        (b.integrable(b.function(z, 1 / z), 0, 1), {}),
    ],
)
def test_false_or_undefined_hypotheses_are_not_met(hypothesis, values):
    assert not is_met(hypothesis, values)


def test_enclosures_meet_hypotheses_with_room_to_spare():
    exp = b.elementary("exp", z)
    assert is_met(forall([z], exp <= 3, [z >= 0, z <= 1]), {})
    length = norm(b.coordinates(z, b.elementary("sin", 1)))  # of a polynomial beside a ball
    assert is_met(forall([z], length <= 2, [z >= 0, z <= 1]), {})
    assert not is_met(forall([z], length <= fmpq(13, 10), [z >= 0, z <= 1]), {})
    assert is_met(b.all_of([integral(exp) > fmpq(17, 10), integral(exp) < fmpq(173, 100)]), {})


@pytest.mark.parametrize(
    ("conclusion", "values"),
    [
        (1 / x <= 0, {x: rationals(0)}),
        (infimum(f) > 0, {f: function((0, 1, 0))}),
        (p.smooth(f, -1), {f: SQUARE, x: rationals(0), y: rationals(1)}),
        (p.smooth(b.function(z, norm(z)), 100), {x: rationals(0), y: rationals(1)}),
        (p.differentiable(b.function(z, norm(z))), {x: rationals(0)}),
        (norm(v) * norm(v) <= inner(v, v), {v: rationals(1, 1)}),
        (b.elementary("log", b.elementary("exp", x)) <= x, {x: rationals(1)}),
    ],
)
def test_signs_kinks_ties_and_undefined_conclusions_refute_nothing(conclusion, values):
    with pytest.raises(NotCertified):
        certify(Goal((), conclusion), Instance({}, values))


@pytest.mark.parametrize(
    "goal",
    [
        Goal((), b.any_of([1 / x > 1, 1 / x < 0])),
        Goal((), b.negation(b.implies(1 / x > 1, FALSE))),
        Goal((), b.implies(b.negation(b.any_of([1 / x > 1, 1 / x < 0])), FALSE)),
        Goal((b.implies(1 / x > 1, FALSE),), FALSE),
        Goal((b.negation(b.any_of([1 / x > 1, 1 / x < 0])),), FALSE),
        Goal((forall([z], z <= 1, [z <= 1 / x]),), FALSE),
    ],
)
def test_an_undefined_premise_or_alternative_refutes_nothing(goal):
    certify(goal, Instance({}, {x: rationals(1)}))
    with pytest.raises(NotCertified):
        certify(goal, Instance({}, {x: rationals(0)}))


def test_a_defined_part_may_settle_a_formula_alone():
    at_zero = {x: rationals(0)}
    assert is_met(b.any_of([equal(x, 0), 1 / x > 0]), at_zero)
    assert is_met(b.implies(b.all_of([x > 0, 1 / x > 0]), FALSE), at_zero)
    assert certify(Goal((), b.any_of([x > 0, b.all_of([x < 0, 1 / x < 0])])), Instance({}, at_zero)).dimension == 1


def test_a_strict_inequality_fails_by_equality_of_roots():
    found = certify(Goal((), norm(v) < x), Instance({}, {v: rationals(1, 1), x: (root(fmpq(2)),)}))
    assert (found.left, found.right, found.dimension) == ("√2", "√2", 2)


def test_the_sides_are_shown_with_enough_digits_to_differ():
    found = certify(Goal((), b.elementary("exp", x) <= 1 + x), Instance({}, {x: (fmpq(1, 10**15),)}))
    assert found.left.startswith("≈ 1.0000000000000010000000000000005")
    assert found.right == "1.000000000000001"


def test_a_counterexample_reads_on_paper_and_survives_pickling():
    goal = Goal((p.smooth(f, L),), p.smooth(f, b.named("M", L / 2), on=D))
    values = {f: HUBER, D: APART, L: rationals(1), x: rationals(-1), y: rationals(0)}
    found = certify(goal, Instance({}, values))
    assert dict(found.values) == {
        "f": "t ↦ −t − 1/2 if t ≤ −1; (1/2)·t² if −1 ≤ t ≤ 1; t − 1/2 if 1 ≤ t",
        "D": "[−1, 0] ∪ [2, 3]",
        "L": "1",
        "M": "1/2",
        "x": "−1",
        "y": "0",
    }
    assert (found.left, found.right) == ("1", "1/2")
    assert pickle.loads(pickle.dumps(found)) == found
    with pytest.raises(TypeError, match="only `certify`"):
        Counterexample(None, *(getattr(found, field.name) for field in dataclasses.fields(found)))


@pytest.mark.parametrize(
    "instance",
    [
        Instance({}, {}),
        Instance({}, {x: (1.5,)}),
        Instance({}, {x: rationals(1, 2)}),
        Instance({}, {x: rationals(1), D: region((1, 0))}),
        Instance({}, {x: rationals(1), f: Function(SQUARE.profiles, (rationals(-1),))}),
        Instance({}, {x: rationals(1), b.function(z, z): SQUARE}),
        Instance({}, {}, {x: x + 1}),
        Instance({}, {y: rationals(0)}, {x: 1 / y}),
    ],
)
def test_malformed_instances_are_refused(instance):
    goal = Goal((), x <= 0)
    assert certify(goal, Instance({}, {x: rationals(1)})).left == "1"
    with pytest.raises(NotCertified):
        certify(goal, instance)


F, g, E = b.variable("F", Map(H, H)), b.variable("g", Map(H, REAL)), b.variable("E", Subset(H))


def corners(found):
    """Points of a region, far out on its unbounded sides."""
    sides = [
        [(fmpq(-9) if low is None else low, fmpq(9) if high is None else high) for low, high in box] for box in found
    ]
    shares = st.sampled_from([fmpq(0), fmpq(1), fmpq(1, 2), fmpq(1, 5)])
    return st.one_of(
        st.tuples(*[shares.map(lambda s, low=low, high=high: low + s * (high - low)) for low, high in box])
        for box in sides
    )


@pytest.mark.parametrize(
    "claim",
    [
        *(make(F, L, on=E) for make in (p.smooth, p.lipschitz, p.bounded_derivative, p.conditioned)),
        *(make(g, L, on=E) for make in (p.smooth, p.polyak_lojasiewicz, p.strongly_convex)),
        p.convex(g, on=E),
    ],
    ids=lambda claim: claim.data,
)
@settings(max_examples=25, derandomize=True, deadline=None, database=None)
@given(data=st.data())
def test_a_certified_property_never_breaks_its_own_definition(claim, data):
    goal = Goal((claim,), claim)
    drawn = data.draw(strategies.instances(goal, max_dim=2))
    values = dict(drawn.values)
    values |= {name: data.draw(corners(values[E].boxes)) for name in values if name.sort == H}
    for constant in (fmpq(2) ** k for k in range(-4, 6)):
        with pytest.raises(NotCertified):
            certify(goal, Instance(drawn.dimensions, values | {L: (constant,)}))


@pytest.mark.parametrize(
    "body",
    [
        *(b.elementary(name, z * z) for name in ELEMENTARY_NAMES),
        z**z + as_term(2) ** z + z ** fmpq(3, 2) + z**-2 + z**0 - z**3,
        -b.named("q", f(z)) / (1 + z),
        b.maximum(z, 1 / z) * b.minimum(z * z, 3) * norm(1 - z),
        inner(A(b.coordinates(z, z * z)), z * v) + norm(b.coordinates(z, 1) / z) + norm(z * v - v) ** 4,
        b.compose(f, b.function(y, y * z))(z),
    ],
)
def test_derivatives_agree_with_difference_quotients(body):
    formula = b.function(z, body)
    error = norm((formula(x + TINY) - formula(x)) / TINY - gradient(formula, x))
    assert is_met(error <= 10**4 * TINY, {x: (fmpq(2, 3),), f: BELL, A: SKEW, v: rationals(1, 2)})
