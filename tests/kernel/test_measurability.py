"""What the kernel asks before it calls a formula known, or gives it an expectation."""

import pytest

from verify.kernel import Inference, Rejected, check
from verify.kernel.measurability import domination_demand, interchange, knowledge_demand
from verify.properties import differentiable
from verify.prover import derive
from verify.terms import OUTCOMES, REAL, Family, Goal, Map, Op, Operator, Space, Term
from verify.terms.build import (
    OUTCOME,
    TRUE,
    all_of,
    any_of,
    elementary,
    exists,
    finite_sum,
    function,
    gradient,
    has_mean,
    indicator,
    infimum,
    measurable,
    norm,
    variable,
)

H, omega = Space("H"), OUTCOME
X, Y = (variable(name, Map(OUTCOMES, REAL)) for name in "XY")
V, f, A = variable("V", Map(OUTCOMES, H)), variable("f", Map(H, REAL)), variable("A", Operator(H, H))
Z, N = variable("Z", Family(REAL, OUTCOMES, REAL)), variable("N", Family(OUTCOMES, REAL, REAL))
i, k, n = map(variable, "ikn")


def known(value, time=k):
    return measurable(function(omega, value), time)


def accept(rule, conclusion, premise, *terms):
    together = Term(Op.AND, (premise,))
    step = Inference(rule, conclusion, tuple(derive.parts(derive.assume(together))), terms)
    check(Goal((), TRUE), derive.discharge(TRUE, with_unused(derive.discharge(together, step))))


def with_unused(proof):
    """A proof of truth that the kernel accepts only if it accepts this one."""
    return Inference("pick", TRUE, (derive.join([proof, derive.TRUTH]),))


def test_a_formula_is_known_if_each_random_part_is():
    formula = elementary("exp", n * X(omega)) / indicator(Y(omega) <= n)
    assert knowledge_demand(known(formula)) is all_of([known(X(omega)), known(Y(omega))])
    assert knowledge_demand(known(norm(A(V(omega))))) is known(V(omega))
    assert knowledge_demand(known(n + 1)) is TRUE


@pytest.mark.parametrize("value", [f(V(omega)), gradient(f, V(omega))])
def test_an_unknown_function_must_be_differentiable(value):
    assert knowledge_demand(known(value)) is any_of([all_of([differentiable(f), known(V(omega))]), known(value)])


@pytest.mark.parametrize(
    "value",
    [
        omega,
        X(omega),
        N(omega)(n),
        Z(X(omega))(omega),
        infimum(N(omega)),
        indicator(exists(i, Z(i)(omega) > 0)),
        finite_sum(function(i, i), 0, X(omega)),
    ],
)
def test_what_may_not_be_borel_is_not_taken_apart(value):
    assert knowledge_demand(known(value)) is known(value)


def test_the_index_of_a_sum_does_not_capture_the_time():
    demand = knowledge_demand(known(finite_sum(function(k, Z(k)(omega)), 0, n), i))
    assert {term.args[1] for term in demand.subterms() if term.op is Op.MEASURABLE} == {i}
    assert i in demand.args[0].free


def test_knowledge_needs_every_part_at_the_same_time():
    conclusion = known(X(omega) + Y(omega))
    accept("known", conclusion, all_of([known(X(omega)), known(Y(omega))]))
    for premise in (known(X(omega)), all_of([known(X(omega)), known(Y(omega), k + 1)])):
        with pytest.raises(Rejected):
            accept("known", conclusion, premise)


def test_domination_needs_measurability_a_bound_and_its_expectation():
    demand = domination_demand(has_mean(X), Y)
    accept("dominated", has_mean(X), demand, Y)
    for left_out in demand.args:
        with pytest.raises(Rejected):
            accept("dominated", has_mean(X), all_of(part for part in demand.args if part is not left_out), Y)
    with pytest.raises(Rejected):
        accept("dominated", has_mean(Y), demand, Y)


def test_only_a_sum_with_fixed_limits_leaves_an_expectation():
    summand = function(i, Z(i)(omega))
    condition = interchange(function(omega, finite_sum(summand, 0, n))).args[0]
    assert has_mean(function(omega, Z(i)(omega))) in condition.subterms()
    for value in (finite_sum(summand, 0, X(omega)), X(omega)):
        with pytest.raises(ValueError, match="limits"):
            interchange(function(omega, value))
