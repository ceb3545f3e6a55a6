import pytest
from flint import fmpq
from hypothesis import given, settings
from hypothesis import strategies as st

from verify.kernel.algebra import Algebra
from verify.kernel.atoms import Atoms
from verify.kernel.polynomial import Quotient, TooLarge
from verify.properties import differentiable, self_adjoint
from verify.terms import REAL, Map, Operator, Space, as_term, substitute
from verify.terms.build import (
    adjoint,
    compose,
    elementary,
    equal,
    finite_sum,
    function,
    gradient,
    infimum,
    inner,
    jacobian,
    maximum,
    minimum,
    norm,
    unequal,
    variable,
)

G, H = Space("G"), Space("H")
a, b = variable("a"), variable("b")
x, y, u = variable("x", H), variable("y", H), variable("u", G)
A, B = variable("A", Operator(H, H)), variable("B", Operator(H, H))
f, F = variable("f", Map(H, REAL)), variable("F", Map(G, H))


def total(summand):
    return finite_sum(function(a, summand), 0, b)


def same(left, right, *facts):
    algebra = Algebra(Atoms())
    for fact in facts:
        algebra = algebra.knowing(fact)
    return algebra.form(as_term(left)) == algebra.form(as_term(right))


@pytest.mark.parametrize(
    ("left", "right"),
    [
        (norm(x + y) ** 2, norm(x) ** 2 + 2 * inner(y, x) + inner(y, y)),
        (inner(A(B(x)), y), inner(x, adjoint(compose(A, B))(y))),
        (f(x + a * (y - x)), f((1 - a) * x + a * y)),
        (norm(-2 * a * x), 2 * norm(a) * norm(x)),
        (norm(jacobian(f, x)), norm(gradient(f, x))),
        (maximum(a, b) + minimum(a, b), a + b),
        (infimum(f), infimum(function(y, f(y)))),
        (total(b * f(a * x) + 2 * f(x)), b * total(f(a * x)) + 2 * f(x) * total(1)),
    ],
)
def test_identities(left, right):
    assert same(left, right)


@pytest.mark.parametrize(
    ("left", "right", "facts"),
    [
        (a / a, 1, [unequal(a, 0)]),
        (a * b / (a * b), 1, [a > 0, b < 0]),
        (a**-1 * a, 1, [a > 0]),
        (norm(a * x), a * norm(x), [a >= 0]),
        (norm(a - b), b - a, [a <= b]),
        (norm(1 / ((a - 2) * b)), 1 / ((a - 2) * b), [a > 2, b > 0]),
        (norm(x / ((a + 3) * b)), norm(x) / ((a + 3) * b), [a > -3, b > 0]),
        (inner(A(x), y), inner(x, A(y)), [self_adjoint(A)]),
        (f(x), f(y), [equal(x, y)]),
        (gradient(function(a, elementary("log", a)), b), 1 / b, [b > 0]),
        (gradient(function(y, norm(y)), x), x / norm(x), [norm(x) > 0]),
        (
            gradient(compose(f, F), u),
            adjoint(jacobian(F, u))(gradient(f, F(u))),
            [differentiable(f), differentiable(F)],
        ),
    ],
)
def test_each_side_condition_is_needed(left, right, facts):
    assert same(left, right, *facts)
    for dropped in facts:
        assert not same(left, right, *(fact for fact in facts if fact is not dropped))


@pytest.mark.parametrize(
    ("left", "right", "facts"),
    [
        (a / a, 1, [a >= 0]),
        (a / a, 1, [a + 1 - a / a > 0]),  # true at a = 0
        (norm(a), a, [a * b >= 0]),
        (norm(a), a, [a**2 >= 0]),
        (inner(A(B(x)), y), inner(B(A(x)), y), [self_adjoint(A), self_adjoint(B)]),
        (elementary("sqrt", a) ** 2, a, []),
        (gradient(function(a, elementary("log", a)), b), 1 / b, [b < 0]),
        (gradient(function(a, elementary("log", a)), 1 / ((a - 2) * b)), (a - 2) * b, [a > 2, b < 0]),
        (total(a * f(x) / (a + 1)), a / (a + 1) * total(f(x)), []),
        (total(infimum(function(x, f(a * x)))), infimum(function(x, f(a * x))) * total(1), []),
        (total(1), b + 1, []),  # b need not be a natural number
        (function(a, function(b, a)(a + 1)), function(a, a + 1), []),
    ],
)
def test_tempting_identities_are_not_made(left, right, facts):
    assert not same(left, right, *facts)


def test_a_fact_cannot_speak_of_the_placeholder_for_bound_variables():
    with pytest.raises(ValueError, match="reserved"):
        Algebra(Atoms()).knowing(variable("#") > 0)


def test_circular_equations_end():
    assert same(a, b + 1, equal(a, b + 1), equal(f(x), f(x) * 0 + a))


@pytest.mark.parametrize("term", [a**10**10, as_term(7) ** 10**10, (a + b + inner(x, y) + f(x)) ** 150])
def test_huge_expansions_are_refused(term):
    with pytest.raises(TooLarge):
        Algebra(Atoms()).value(term)


numbers = st.integers(-3, 3).map(as_term)
expressions = st.recursive(
    st.sampled_from([a, b]) | numbers,
    lambda parts: st.tuples(parts, parts, st.integers(0, 5)).map(
        lambda p: [p[0] + p[1], p[0] - p[1], p[0] * p[1], norm(p[0]), maximum(*p[:2]), p[0] ** 2][p[2]]
    ),
    max_leaves=8,
)


@settings(derandomize=True, max_examples=150, deadline=None)
@given(expressions, st.integers(-4, 4), st.integers(-4, 4))
def test_replacing_by_equations_agrees_with_substitution(term, at_a, at_b):
    values = {a: as_term(fmpq(at_a, 3)), b: as_term(at_b)}
    assert same(term, substitute(term, values), *(equal(*item) for item in values.items()))


linear = st.builds(lambda letter, shift: letter + shift, st.sampled_from([a, b, f(x)]), numbers)


@settings(derandomize=True, max_examples=60, deadline=None)
@given(expressions, st.lists(linear, max_size=3))
def test_a_quotient_is_the_product_of_its_factors(term, divisors):
    algebra = Algebra(Atoms())
    value = algebra.value(term)
    for divisor in divisors:
        value /= algebra.value(divisor)
    constant, factors = value.factors()
    product = Quotient.number(constant)
    for factor, power in factors:
        product = product * Quotient(factor**power) if power > 0 else product / Quotient(factor**-power)
    assert product == value
