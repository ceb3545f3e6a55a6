import mpmath
import numpy as np
import pytest
from flint import ctx, fmpq
from hypothesis import given, settings

from verify import strategies
from verify.certifier import WAVES, NotCertified, bounds, root
from verify.certifier.intervals import contains
from verify.certifier.matrices import is_semidefinite, operator_norm, product, transpose
from verify.certifier.numbers import PRECISION, elementary, ends, integer_power, power, reciprocal, sign

quick = settings(max_examples=60, derandomize=True, deadline=None, database=None)


@pytest.fixture(autouse=True, scope="module")
def precision():
    with ctx.workprec(PRECISION):
        yield


def test_roots_cancel_exactly():
    two, three = root(fmpq(2)), root(fmpq(3))
    assert two * three - root(fmpq(6)) == 0
    assert root(fmpq(8)) - 2 * two == 0
    assert reciprocal(three - two) - (three + two) == 0
    prime = fmpq(2**89 - 1)  # too large to be factored
    assert root(prime**3) - prime * root(prime) == 0
    assert sign(two + three - root(fmpq(10))) == -1


def test_equal_balls_have_no_sign():
    e = elementary("exp", fmpq(1))
    with pytest.raises(NotCertified, match="too close"):
        sign(e * e - elementary("exp", fmpq(2)))


@pytest.mark.parametrize(
    "compute",
    [
        lambda: reciprocal(fmpq(0)),
        lambda: root(fmpq(-1)),
        lambda: root(1 - root(fmpq(2))),
        lambda: elementary("log", fmpq(0)),
        lambda: power(fmpq(0), fmpq(-1, 2)),
        lambda: power(fmpq(-8), fmpq(1, 3)),
        lambda: integer_power(fmpq(3), 10**9),
        lambda: ends(elementary("exp", fmpq(10**30))),
    ],
)
def test_undefined_and_oversized_values_are_refused(compute):
    with pytest.raises(NotCertified):
        compute()


@quick
@given(strategies.matrices(3, 2))
def test_operator_norm_agrees_with_numpy(matrix):
    expected = np.linalg.norm(np.array(matrix, dtype=float), 2)
    assert [float(end) for end in ends(operator_norm(matrix))] == pytest.approx([expected] * 2)


@quick
@given(strategies.matrices(3, 2))
def test_a_singular_gram_matrix_is_just_semidefinite(matrix):
    gram = product(matrix, transpose(matrix))
    lowered = tuple(tuple(x - fmpq(i == j, 10**30) for j, x in enumerate(row)) for i, row in enumerate(gram))
    assert is_semidefinite(gram)
    assert not is_semidefinite(gram, strictly=True)
    assert not is_semidefinite(lowered)


@pytest.mark.parametrize("name", WAVES)
def test_a_wave_has_its_stated_slope_and_bounds(name):
    wave = WAVES[name]

    def of(function, x):
        return 1 / x if function == "reciprocal" else getattr(mpmath, function)(x)

    with mpmath.workdps(40):
        points = [*mpmath.linspace(-4, 4, 321), mpmath.mpf(-30), mpmath.mpf(30), mpmath.pi / 2, -mpmath.pi / 2]
        table = [list(mpmath.diffs(lambda x: wave.value(x, of), t, 2)) for t in points]
        assert all(
            mpmath.almosteq(row[1], wave.slope(t, of), 1e-25, 1e-25) for t, row in zip(points, table, strict=True)
        )
    for column, (low, high) in zip(zip(*table, strict=True), (wave.values, wave.slopes, wave.curvatures), strict=True):
        assert low is None or min(column) >= float(low) - 1e-15
        assert high is None or max(column) <= float(high) + 1e-15
    values = [row[0] for row in table]
    for end, seen, attained in zip(wave.values, (min(values), max(values)), wave.attains, strict=True):
        if end is not None:
            assert abs(seen - float(end)) < 2e-3
            assert (abs(seen - float(end)) < 1e-35) == attained


@quick
@given(strategies.profiles(), strategies.regions(1, convex=True, bounded=True))
def test_ranges_hold_the_values_and_slopes(profile, region):
    ((low, high),) = region.boxes[0]
    for order in bounds.VALUE, bounds.SLOPE:
        enclosure = bounds.profile_range(profile, order, (low, high))
        for i in range(9):
            assert contains(enclosure, bounds.profile_at(profile, order, low + (high - low) * fmpq(i, 8)))
