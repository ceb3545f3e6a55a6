"""Enclosures contain the true values, and the kernel accepts a subdivision only where it shows the inequality."""

import mpmath
import pytest
from flint import fmpq
from hypothesis import given, settings
from hypothesis import strategies as st

from verify.kernel import Inference, Rejected, check, intervals
from verify.kernel.algebra import Algebra
from verify.kernel.atoms import Atoms
from verify.kernel.enclosure import Enclosures, holds_on_box, slope
from verify.kernel.intervals import ABOVE, BELOW, End, Interval, Undefined
from verify.properties import meaning
from verify.prover import derive
from verify.terms import Goal, Op, Term, as_term
from verify.terms.build import PI, TRUE, elementary, equal, norm, variable

x, y = variable("x"), variable("y")
exp, log, sqrt, sin, cos = (lambda a, name=name: elementary(name, a) for name in ("exp", "log", "sqrt", "sin", "cos"))
HALF = fmpq(1, 2)
seeded = settings(max_examples=60, derandomize=True, deadline=None)
rationals = st.builds(fmpq, st.integers(-400, 400), st.integers(1, 40))


def accept(claim, bounds=(), moves=(TRUE,)):
    goal = Goal(tuple(bounds), claim)
    together, target = meaning(goal).args
    proof = Inference("enclosure", claim, tuple(derive.parts(derive.assume(together))), tuple(moves))
    if target is not claim:
        proof = derive.discharge(target.args[0], proof)
    return check(goal, derive.discharge(together, proof))


def real(number):
    return mpmath.mpf(int(number.p)) / int(number.q)


def contains(interval, value, slack=0):
    lower, upper = (end.infinite * mpmath.inf if end.infinite else real(end.value) for end in interval)
    return lower - slack <= value <= upper + slack


RIGHT = {
    "e": (exp(1) < 3,),
    "log 2": (log(2) < fmpq(7, 10),),
    "pi": (PI < fmpq(22, 7),),
    "a tight bound on the whole line": (2 + 6 * cos(2 * x) <= 8,),
    "a tight end": (3 * x >= 1, [x >= fmpq(1, 3)]),
    "a cut": (x**2 - x + 1 > 0, [x >= 0, x <= 1], [x <= HALF, TRUE, TRUE]),
    "both ways from equality": (exp(x) >= 1 + x, [], [x <= 0, -x, TRUE, TRUE, x, TRUE, TRUE]),
    "two coordinates": (exp(x) * y <= 3, [x <= 1, y >= 0, y <= 1]),
}
WRONG = {
    "a false number": (exp(1) < fmpq(2718281828, 10**9),),
    "a near miss": (exp(fmpq(1, 2**40)) <= 1 + fmpq(1, 2**40),),
    "strictness": (cos(x) < 1,),
    "a strict face": (exp(x) > 1 + x, [x >= 0], [x, TRUE, TRUE]),
    "a strict square": (x**2 > 0,),
    "a missing bound": (x <= 1, [x >= 0]),
    "a bound on another coordinate": (x >= 0, [y >= 0]),
    "a premise that is no bound": (x >= 0, [x * x >= 0]),
    "an equation": (equal(exp(x), 0),),
    "half of a cut": (x >= 0, [], [x <= 0, TRUE]),
    "a false half": (x >= 0, [], [x <= 0, TRUE, TRUE]),
    "a cut the other way": (x >= 0, [], [x >= 0, TRUE, TRUE]),
    "a cut outside": (x >= 1, [x >= 0, x <= 1], [x <= 2, TRUE, TRUE]),
    "no moves": (exp(1) < 3, [], []),
    "the wrong direction": (1 - x >= 0, [x >= 0, x <= 2], [x, TRUE, TRUE]),
    "the wrong face": (x - 1 >= 0, [x >= 0, x <= 2], [-x, TRUE, TRUE]),
    "a face at infinity": (x >= 0, [], [x, TRUE, TRUE]),
    "a direction that is no coordinate": (sin(x) >= 0, [x >= 0], [sin(x), TRUE, TRUE]),
    "a pole": (-1 / x >= 0, [x >= -1, x <= 1], [x, TRUE, TRUE]),
    "a divisor that reaches zero": (1 / x >= 0, [x >= 0]),
    "the log of zero": (log(x) <= 0, [x >= 0, x <= 1]),
    "the root of a negative number": (sqrt(x) >= 0, [x >= -1]),
    "the square of what is undefined": (log(x) ** 2 >= 0,),
    "a power of a negative number": (x ** as_term(fmpq(1, 3)) <= 1, [x >= -1, x <= 1]),
    "a huge exponent": (exp(10**9) <= exp(10**8),),
}


@pytest.mark.parametrize("name", RIGHT)
def test_a_true_enclosure_is_accepted(name):
    assert "enclosure" in accept(*RIGHT[name]).rules


@pytest.mark.parametrize("name", WRONG)
def test_a_wrong_enclosure_is_rejected(name):
    with pytest.raises(Rejected):
        accept(*WRONG[name])


def test_a_cancelled_divisor_with_two_factors_keeps_its_sign():
    algebra = Algebra(Atoms()).knowing(x > 1).knowing(y > 0)
    assert holds_on_box(algebra, 1 / ((x - 1) * y) > 0, [x >= 2, y >= 1], [TRUE])
    assert not holds_on_box(algebra, 1 / ((x - 1) * y) < 0, [x >= 2, y >= 1], [TRUE])


def test_an_enclosure_keeps_the_assumptions_of_its_bounds():
    proof = Inference("enclosure", x + 1 > 0, (derive.assume(x >= 0),), (TRUE,))
    with pytest.raises(Rejected, match="never discharges"):
        check(Goal((), x + 1 > 0), derive.discharge(Term(Op.AND), proof))


@seeded
@given(st.lists(rationals, min_size=3, max_size=3), st.booleans(), st.booleans(), rationals)
def test_each_operation_contains_its_values(numbers, no_floor, no_ceiling, other):
    lower, inside, upper = sorted(numbers)
    interval = Interval(BELOW if no_floor else End(0, lower), ABOVE if no_ceiling else End(0, upper))
    operations = [(getattr(intervals, name), getattr(mpmath, name)) for name in ("exp", "log", "sqrt", "sin", "cos")]
    operations += [
        (Interval.size, abs),
        (Interval.reciprocal, lambda v: 1 / v),
        (lambda i: i.power(2), lambda v: v**2),
        (lambda i: i.power(3), lambda v: v**3),
        (lambda i: i.times(i.plus(Interval.point(other))), lambda v: v * (v + real(other))),
    ]
    with mpmath.workdps(80):
        for enclose, exact in operations:
            try:
                enclosure = enclose(interval)
            except Undefined:
                assert interval.lower <= End(0)
                continue
            assert contains(enclosure, exact(real(inside)), slack=mpmath.mpf(10) ** -60)


FORMULAS = [
    (exp(x * x) * sin(2 * x), lambda v: mpmath.exp(v * v) * mpmath.sin(2 * v)),
    (log(1 + x) / cos(x / 4) ** 3, lambda v: mpmath.log(1 + v) / mpmath.cos(v / 4) ** 3),
    (sqrt(2 + x**3) + norm(x - 7), lambda v: mpmath.sqrt(2 + v**3) + abs(v - 7)),
    (x ** (2 * x), lambda v: v ** (2 * v)),
    (exp(1 / x) / x, lambda v: mpmath.exp(1 / v) / v),
]


@pytest.mark.parametrize("knows_sign", [False, True])
@pytest.mark.parametrize(("formula", "exact"), FORMULAS)
def test_a_slope_is_the_derivative(formula, exact, knows_sign):
    algebra = Algebra(Atoms()).knowing(x > 0) if knows_sign else Algebra(Atoms())
    coordinate = algebra.value(x).as_atom()
    rate = slope(algebra.atoms, algebra.value(formula), coordinate)
    with mpmath.workdps(50):
        for point in (fmpq(1, 3), fmpq(2)):
            enclosure = Enclosures(algebra.atoms, {coordinate: Interval.point(point)}, smooth=True).of(rate)
            assert contains(enclosure, mpmath.diff(exact, real(point)), slack=1e-30)
            assert enclosure.upper.value - enclosure.lower.value < fmpq(1, 10**20)
