"""What is too large is refused before it is computed. Each case would otherwise take hours, or all the memory."""

from functools import reduce

import pytest
from flint import fmpq

from verify import properties as p
from verify.certifier import Instance, NotCertified, Recurrence, Region, Sequence, certify, evaluation
from verify.certifier.numbers import ends
from verify.certifier.truth import scope_of
from verify.terms import Goal, Operator, Space, Subset, as_term, euclidean
from verify.terms import build as b
from verify.terms.build import function, norm

H, HUGE = Space("H"), euclidean(10**9)
i, j, k, t, u, v, w, x = map(b.variable, "ijktuvwx")
TWO, D = as_term(2), b.variable("D", Subset(H))


def refusal(conclusion, *hypotheses, dimension=1, values=()):
    with pytest.raises(NotCertified) as raised:
        certify(Goal(hypotheses, conclusion), Instance({H: dimension}, {x: (fmpq(3),), **dict(values)}))
    return str(raised.value)


def squared_often(start):
    return reduce(lambda term, n: b.named(f"y{n}", term * term), range(50), start)


def tower(base, exponent):
    return reduce(lambda term, _: term**exponent, range(8), base)


@pytest.mark.parametrize(
    "term",
    [
        x ** (as_term(10) ** 10),
        x ** (10**10),
        x ** -(10**10),
        b.elementary("sqrt", x) ** (10**10),
        TWO ** (TWO ** (TWO**100)),
        x ** fmpq(10**10, 3),
        b.elementary("exp", b.elementary("exp", x**100)),
        tower(x, 1000),
        squared_often(x),
        squared_often(TWO),
        1 / squared_often(TWO),
        squared_often(1 + b.elementary("sqrt", 2)),
    ],
    ids=range(12),
)
def test_a_huge_number_is_refused(term):
    assert "too large" in refusal(b.equal(term, term + 1), term > 0)


@pytest.mark.parametrize(
    "body", [tower(t + u + v + w + 1, 16), tower(t**2 + 2, 64), (t + u + v + w) ** 1000], ids=range(3)
)
def test_a_huge_polynomial_is_refused(body):
    assert "the hypothesis" in refusal(x < 0, b.forall([t, u, v, w], body >= body / 2 + 5))


def test_a_long_sum_is_refused():
    assert "natural number up to" in refusal(b.finite_sum(function(i, x), 0, 10**9) < 0)


def test_sums_within_sums_are_refused(monkeypatch):
    monkeypatch.setattr(evaluation, "MAX_EVALUATIONS", 5000)
    total = reduce(lambda body, index: b.finite_sum(function(index, body), 0, 999), (i, j, k), i * j * k)
    assert "too long" in refusal(total < 0)


@pytest.mark.parametrize(
    ("conclusion", "dimension"),
    [
        (norm(b.zero(HUGE)) > 0, 1),
        (norm(b.identity(HUGE)) < 0, 1),
        (p.bounded_set(b.whole(HUGE)), 1),
        (norm(b.zero(Operator(H, H))) > 0, 10**9),
        (norm(b.compose(b.identity(H), b.identity(H))) < 0, 200),
        (norm(b.identity(H)) < 0, 200),
    ],
    ids=range(6),
)
def test_a_huge_dimension_is_refused(conclusion, dimension):
    assert "dimension" in refusal(conclusion, dimension=dimension)


def test_a_recurrence_with_a_limit_in_it_is_refused():
    a = b.sequence("a")
    rising = Sequence(((fmpq(0),),), Recurrence(k, 1, a(k) + b.limit(function(i, x))))
    assert "its own later terms" in refusal(a(1) < 1, values={a: rising})


def test_a_double_integral_is_enclosed_within_the_limit(monkeypatch):
    monkeypatch.setattr(evaluation, "INTEGRAL_STRIPS", 32)
    monkeypatch.setattr(evaluation, "MAX_EVALUATIONS", 2500)
    area = b.integral(function(u, b.integral(function(v, b.elementary("exp", u * v)), 0, 1)), 0, 1)  # 1.3179…
    low, high = ends(scope_of(Instance({}, {})).scalar(area))
    assert fmpq(5, 4) < low < fmpq(1318, 1000) < high < fmpq(7, 5)


def test_the_corners_of_a_box_are_not_listed_in_a_high_dimension():
    cube = Region((((fmpq(0), fmpq(1)),) * 50,))
    assert "dimension" in refusal(x < 0, b.subset(D, b.ball(b.zero(H), 50)), dimension=50, values={D: cube})


def test_a_long_vector_counts_as_many_evaluations(monkeypatch):
    monkeypatch.setattr(evaluation, "MAX_EVALUATIONS", 100)
    y = b.variable("y", H)
    assert "is true" in refusal(norm(y + y) >= norm(y), dimension=8, values={y: (fmpq(1),) * 8})
    assert "too long" in refusal(norm(y + y) >= norm(y), dimension=800, values={y: (fmpq(1),) * 800})
