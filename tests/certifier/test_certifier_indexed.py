"""Sequences, outcomes and explicit formulas: what is certified, and what must not be."""

import pytest
from flint import fmpq
from hypothesis import given, settings
from hypothesis import strategies as st

from verify import properties as p
from verify.certifier import Function, Instance, NotCertified, Profile, Recurrence, Sequence, certify
from verify.certifier.outcomes import WEIGHTS
from verify.terms import OUTCOMES, REAL, Goal, Map
from verify.terms import build as b
from verify.terms.build import FALSE, OUTCOME, equal, function, natural

a, c = b.sequence("a"), b.sequence("c")
k, n, t, q = (b.variable(name) for name in "kntq")
f, Z = b.variable("f", Map(REAL, REAL)), b.variable("Z", Map(OUTCOMES, REAL))
HALF = fmpq(1, 2)


def always(body, *guards):
    return b.forall([k], body, [natural(k), *guards])


def listed(*terms):
    return Sequence(tuple((fmpq(term),) for term in terms))


def ruled(first, value):
    return Sequence(((fmpq(first),),), Recurrence(k, 1, value))


def is_shown(hypothesis, values, outcomes=0):
    try:
        certify(Goal((hypothesis,), FALSE), Instance({}, values, outcomes=outcomes))
    except NotCertified:
        return False
    return True


SLOW = ruled(0, a(k) * fmpq(999, 1000) + 1)  # it tends to 1000
LATE = Function((Profile((fmpq(500), fmpq(-1), fmpq(0))),), ((fmpq(1),),))  # 500 − t


@pytest.mark.parametrize(
    ("hypothesis", "values", "shown"),
    [
        (always(a(k + 1) <= a(k)), {a: listed(3, 2, 1)}, True),
        (always(a(k + 1) < a(k)), {a: listed(3, 2, 1)}, False),
        (always(a(k + 1) < a(k), k < 2), {a: listed(3, 2, 1)}, True),
        (always(a(k + 1) < a(k), k <= n), {a: listed(3, 2, 1), n: (fmpq(10**6),)}, False),
        (always(a(k - 1) >= 0), {a: listed(1)}, False),
        (always(a(k) >= k), {a: listed(100)}, False),
        (always(a(k) <= 3 * q**k), {a: listed(0), q: (HALF,)}, True),
        (always(a(k) <= q**k), {a: listed(fmpq(1, 10**30)), q: (HALF,)}, False),
        (always(a(k) <= q**k), {a: listed(0), q: (-HALF,)}, False),
        (always(f(k) >= 0), {f: LATE}, False),
        (always(f(k) >= 0, k <= 500), {f: LATE}, True),
        (always(equal(a(k + 1), a(k) * fmpq(999, 1000) + 1)), {a: SLOW}, True),
        (always(equal(a(k + 1), a(k) + 1)), {a: SLOW}, False),
        (always(a(k + 1) < a(k) * fmpq(999, 1000) + 1), {a: SLOW}, False),
        (always(a(k) <= 999), {a: SLOW}, False),
        (always(a(k) <= 2), {a: ruled(1, a(k) / 2)}, True),
        (always(a(k) >= fmpq(1, 10**20)), {a: ruled(1, a(k) / 2)}, False),
        (always(a(k) <= 5), {a: ruled(0, a(k) + c(k)), c: listed(2, 3, 0)}, True),
        (always(a(k) <= 5), {a: ruled(0, a(k) + c(k)), c: listed(2, 2, fmpq(1, 10**9))}, False),
        (always(equal(a(k + 1), 1 / (k - 5000))), {a: ruled(0, 1 / (k - 5000))}, False),
        (always(equal(a(k + 1), a(k + 1) + 1)), {a: ruled(0, a(k + 1) + 1)}, False),
        (always(equal(a(k + 1), a(100) + 1)), {a: ruled(0, a(100) + 1)}, False),
        (b.forall([n], always(equal(a(k + 1), n)), [natural(n)]), {a: ruled(0, n), n: (fmpq(0),)}, False),
        (equal(b.finite_sum(a, 1, 3), 9), {a: listed(1, 2, 3, 4, 5)}, True),
        (equal(b.finite_sum(a, 3, 2), 0), {a: listed(1)}, True),
        (a(HALF) >= 0, {a: listed(1)}, False),
        (p.differentiable(a), {a: listed(1)}, False),
        (equal(q**n, -8), {q: (fmpq(-2),), n: (fmpq(3),)}, True),
        (natural(q), {q: (fmpq(3, 2),)}, False),
        (equal(b.limit(a), 4), {a: listed(1, 4)}, True),
        (equal(b.limit(function(k, 3 + q**k)), 3), {q: (-HALF,)}, True),
        (b.converges(function(k, q**k)), {q: (fmpq(-1),)}, False),
        (b.negation(b.converges(function(k, q**k))), {q: (fmpq(-1),)}, True),
        (b.negation(b.converges(function(k, q**k * q**k))), {q: (fmpq(-1),)}, False),
        (b.negation(b.converges(function(k, k * q**k))), {q: (HALF,)}, False),
        (b.negation(b.converges(a)), {a: SLOW}, False),
    ],
)
def test_a_hypothesis_about_sequences_needs_every_index(hypothesis, values, shown):
    assert is_shown(hypothesis, values) == shown


def distribution(weight, first, second):
    return {WEIGHTS[0]: (weight,), b.variable("Z(ω₁)"): (fmpq(first),), b.variable("Z(ω₂)"): (fmpq(second),)}


def chance(event):
    return b.expectation(function(OUTCOME, b.indicator(event)))


@pytest.mark.parametrize(
    ("hypothesis", "shown"),
    [
        (equal(b.expectation(Z), 0), True),
        (equal(chance(Z(OUTCOME) >= 1), fmpq(3, 4)), True),
        (b.forall([OUTCOME], Z(OUTCOME) <= 1), True),
        (b.forall([OUTCOME], Z(OUTCOME) >= 0), False),
        (b.has_mean(function(OUTCOME, 1 / (Z(OUTCOME) + 3))), False),
        (chance(1 / (Z(OUTCOME) + 3) > 0) >= 0, False),
        (b.measurable(Z, 0), False),
        (b.measurable(Z, 1), True),
        (b.forall([OUTCOME], equal(b.conditional(Z, 0)(OUTCOME), 0)), True),
        (b.forall([OUTCOME], equal(b.conditional(Z, 1)(OUTCOME), 0)), False),
    ],
)
def test_a_finite_distribution_is_exact(hypothesis, shown):
    assert is_shown(hypothesis, distribution(fmpq(3, 4), 1, -3), outcomes=2) == shown


@pytest.mark.parametrize("weight", [0, 1, 2, -1])
def test_each_outcome_has_a_positive_probability(weight):
    assert not is_shown(b.has_mean(Z), distribution(fmpq(weight), 1, 1), outcomes=2)


def least(body):
    return b.infimum(function(t, body))


SINE, SOFTPLUS = b.elementary("sin", t), b.elementary("log", 1 + b.elementary("exp", -t))


@pytest.mark.parametrize(
    ("hypothesis", "shown"),
    [
        (equal(least(t**2 + 3 * SINE**2), 0), True),
        (equal(least((t - 3) ** 4 + 1), 1), True),
        (least(SOFTPLUS) <= fmpq(1, 10**9), True),
        (least(SOFTPLUS) > 0, False),
        (least(t**2 + SINE) >= -2, True),
        (least(t**2 + SINE) >= fmpq(-1, 5), False),
        (least(t**2 * (t - 1000) ** 2 - SINE**2) >= 0, False),
        (p.bounded_below(function(t, t**3 + SINE)), False),
        (p.bounded_below(function(t, t * SINE)), False),
        (p.bounded_below(function(t, b.elementary("log", t) ** 2)), False),
    ],
)
def test_the_infimum_of_a_formula_is_enclosed(hypothesis, shown):
    assert is_shown(hypothesis, {}) == shown


QUARTERS = st.integers(-6, 6).map(lambda quarters: fmpq(quarters, 4))


@settings(max_examples=150, derandomize=True, deadline=None)
@given(QUARTERS, QUARTERS, QUARTERS, st.lists(QUARTERS, min_size=1, max_size=3), QUARTERS, st.booleans())
def test_a_certified_bound_holds_far_along_the_sequence(first, factor, base, forcing, bound, decays):
    limit = 4 * q**k + bound if decays else b.as_term(4 * bound)
    values = {a: ruled(first, a(k) * factor + c(k)), c: listed(*forcing), q: (base,)}
    if is_shown(always(a(k) <= limit), values):
        term = first
        for index in range(150):
            assert term <= (4 * base**index + bound if decays else 4 * bound)
            term = term * factor + forcing[min(index, len(forcing) - 1)]
