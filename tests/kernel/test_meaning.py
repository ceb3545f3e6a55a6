"""What a proof may take for granted must not be more than the author said."""

import pytest
from flint import fmpq

from verify.kernel import Combination, Inference, Product, Rejected, Theorem, check
from verify.kernel.logic import indicator_meaning
from verify.properties import conditions, demanded, granted, has_prox, lipschitz, meaning
from verify.prover import Prover
from verify.terms import OUTCOMES, REAL, Goal, Hypothesis, Lemma, Map, Op, Space, as_term, body_at
from verify.terms.build import (
    OUTCOME,
    TRUE,
    all_of,
    any_of,
    defined,
    differentiable_at,
    equal,
    exists,
    expectation,
    finite_sum,
    forall,
    function,
    gradient,
    implies,
    indicator,
    infimum,
    integral,
    limit,
    measurable,
    natural,
    negation,
    norm,
    prox,
    sequence,
    unequal,
    variable,
)

c, i, m, n, t = map(variable, "cimnt")
ones = function(i, 1)
bounded = c / t <= 1
where_defined = forall([t], implies(unequal(t, 0), bounded))


def whole(number):
    return any_of([natural(number), natural(-number)])


@pytest.mark.parametrize("first", [-n, n - 1, m - n, -2 * n, as_term(-1), 2 * (n - 1)])
def test_a_sum_may_start_below_zero(first):
    assert conditions(finite_sum(ones, first, n)) == (whole(first), natural(n + 1))


@pytest.mark.parametrize("last", [n - 2, n - m, -n])
def test_a_sum_may_end_well_before_it_starts(last):
    assert conditions(finite_sum(ones, 0, last))[1] is whole(last + 1)


@pytest.mark.parametrize("last", [n, n - 1, m + n - 1, 2 * n, as_term(2) ** n - 1])
def test_letters_in_a_limit_are_natural_numbers(last):
    assert conditions(finite_sum(ones, 0, last))[-1] is natural(last + 1)


def test_a_universal_statement_inside_another_does_not_assert_its_conditions():
    assert granted(any_of([forall([t], bounded), c > 0])) is any_of([where_defined, c > 0])
    assert granted(exists(c, forall([t], bounded))) is exists(c, where_defined)
    assert demanded(negation(forall([t], bounded))) is negation(where_defined)


def test_a_negation_does_not_assert_its_conditions_for_all_values():
    denial = implies(unequal(t, 0), negation(bounded))
    assert granted(forall([t], negation(bounded))) is forall([t], denial)
    assert granted(forall([t], negation(all_of([t > c, bounded])))) is forall([t], any_of([negation(t > c), denial]))


def test_a_witness_makes_its_statement_defined():
    assert granted(exists(t, bounded)) is exists(t, all_of([unequal(t, 0), bounded]))


def test_a_divisor_in_alternatives_is_not_shown_to_be_always_nonzero():
    goal = Goal((forall([t], any_of([bounded, bounded])),), forall([t], unequal(t, 0)))
    hypotheses = meaning(goal).args[0]
    universal = Inference("pick", hypotheses.args[0], (Inference("assume", hypotheses),))
    either = Inference("specialize", hypotheses.args[0].args[1], (universal,), (t,))
    case, nonzero = either.conclusion.args[0], unequal(t, 0)
    picked = Inference("pick", nonzero, (Inference("assume", case),))
    branch = Inference("discharge", implies(case, nonzero), (picked,), (case,))
    always = Inference("generalize", goal.conclusion, (Inference("cases", nonzero, (either, branch, branch)),), (t,))
    with pytest.raises(Rejected, match="'pick'"):
        check(goal, Inference("discharge", meaning(goal), (always,), (hypotheses,)))


def test_a_universal_statement_that_a_proof_uses_asserts_no_conditions_however_deep_it_lies():
    always, other = forall([t], bounded), n > 0
    for place, read in (
        (lambda part: any_of([other, implies(part, other)]), demanded),
        (lambda part: any_of([other, negation(exists(c, part))]), demanded),
        (lambda part: exists(m, implies(part, other)), demanded),
        (lambda part: implies(implies(part, other), other), granted),
        (lambda part: negation(any_of([other, implies(part, other)])), granted),
    ):
        assert read(place(always)) is place(where_defined)


def test_a_proof_gains_nothing_by_a_value_that_leaves_a_relation_undefined():
    weak, other = implies(unequal(t, 0), bounded), t > 0
    for place, read in (
        (lambda part: exists(t, implies(part, other)), demanded),
        (lambda part: exists(t, negation(any_of([part, other]))), demanded),
        (lambda part: forall([t], implies(implies(part, other), other)), granted),
    ):
        assert read(place(bounded)) is place(weak)
    denied = demanded(exists(c, implies(forall([t], negation(bounded)), other)))
    assert denied is exists(c, implies(forall([t], negation(all_of([unequal(t, 0), bounded]))), other))


def test_a_premise_is_taken_as_defined_at_a_value_that_the_proof_does_not_choose():
    claim = exists(c, forall([t], implies(bounded, t > 0)))
    assert demanded(claim) is exists(c, forall([t], implies(all_of([unequal(t, 0), bounded]), t > 0)))


def test_an_undefined_premise_makes_no_witness():
    goal, zero = Goal((), exists(t, implies(equal(t / t, 1), c > c))), as_term(0)
    claim = meaning(goal).args[1]
    premise = body_at(claim, zero).args[0]
    falsity = Combination((Product(fmpq(1), (Inference("pick", unequal(zero, 0), (Inference("assume", premise),)),)),))
    anything = Inference("contradiction", c > c, (falsity,), (negation(c > c),))
    at_zero = Inference("discharge", implies(premise, c > c), (anything,), (premise,))
    witnessed = Inference("witness", claim, (at_zero,), (zero,))
    with pytest.raises(Rejected, match="'pick'"):
        check(goal, Inference("discharge", meaning(goal), (witnessed,), (TRUE,)))


def test_a_guard_inside_an_event_is_not_asserted():
    assert conditions(indicator(all_of([t > 0, bounded]))) == (implies(t > 0, unequal(t, 0)),)
    assert conditions(indicator(implies(t > 0, bounded))) == (implies(t > 0, unequal(t, 0)),)
    assert conditions(indicator(any_of([t <= 0, bounded]))) == (implies(negation(t <= 0), unequal(t, 0)),)
    assert conditions(indicator(all_of([bounded, bounded]))) == (unequal(t, 0),)


def test_an_undefined_relation_makes_no_witness_inside_an_event():
    event, zero = exists(t, equal(t / t, 0)), as_term(0)
    goal, at_zero = Goal((), equal(indicator(event), 1)), body_at(event, zero)
    falsity = Combination((Product(fmpq(1), (Inference("assume", negation(at_zero)),)),))
    happens = Inference(
        "witness", event, (Inference("contradiction", at_zero, (falsity,), (negation(at_zero),)),), (zero,)
    )
    both = Inference("indicator", indicator_meaning(event), terms=(event,))
    is_one = Inference("detach", goal.conclusion, (Inference("pick", both.conclusion.args[0], (both,)), happens))
    with pytest.raises(Rejected, match="another statement"):
        check(goal, Inference("discharge", implies(TRUE, goal.conclusion), (is_one,), (TRUE,)))


def test_an_event_is_used_and_shown_only_if_it_is_defined_throughout_its_range():
    certain = indicator(forall([t], bounded, [natural(t)])) >= 1
    throughout = forall([t], unequal(t, 0), [natural(t)])
    assert granted(certain) is implies(throughout, certain)  # so it is not vacuous either
    assert demanded(certain) is all_of([throughout, certain])
    plain = indicator(forall([n], sequence("x")(n) <= c, [natural(n), n <= m])) >= 1
    assert granted(plain) is demanded(plain) is plain


x = sequence("x")
record = function(m, indicator(forall([i], x(i) <= x(m), [natural(i), i <= m])))
below = indicator(forall([i], x(i) / t <= 1, [natural(i)]))


@pytest.mark.parametrize(
    "value",
    [
        indicator(exists(m, all_of([natural(m), forall([i], x(i) <= x(m), [natural(i), i >= m])]))),
        indicator(forall([t], below >= 1, [t > 0])),
        record(n),
        finite_sum(record, 0, n),
        limit(record),
        finite_sum(function(t, below), 1, n),
        integral(function(t, below), 1, 2),
    ],
)
def test_an_event_need_be_defined_only_where_it_is_reached(value):
    lemma = Lemma("halves", (Hypothesis(natural(n)), Hypothesis(value >= 2 * c)), value / 2 >= c)
    assert isinstance(Prover(()).prove(lemma, None, thorough=False, seconds=60), Theorem)


@pytest.mark.parametrize(
    ("value", "point", "within"),
    [
        (finite_sum(function(t, below), -1, n), -1 + (u := variable("u")), [natural(u), -1 + u <= n]),
        (limit(function(t, below)), u, [natural(u)]),
    ],
)
def test_an_event_must_be_defined_at_every_index(value, point, within):
    assert forall([u], forall([i], unequal(point, 0), [natural(i)]), within) in demanded(value >= 0).subterms()


def test_only_countably_many_random_variables_are_taken_as_known():
    """If the null sets are known, so is each 𝟙[Z = t] for a uniform Z. Taking them all out of E[· | F] shows Z = 0."""
    is_known = measurable(function(OUTCOME, indicator(equal(Z(OUTCOME), t))), n)
    for hypothesis in (forall([t], is_known), forall([t], indicator(is_known) >= 1)):
        assert Z not in granted(hypothesis).free
        assert Z not in demanded(negation(hypothesis)).free
    for usable in (is_known, forall([t], is_known, [natural(t)]), forall([n], is_known)):
        assert granted(usable) is usable
    assert demanded(forall([t], is_known)) is forall([t], is_known)
    adapted = measurable(sequence("X", Z.sort)(i), i)
    assert adapted in granted(forall([i], adapted, [i <= n])).subterms()


@pytest.mark.parametrize("index", [i + 1, i - 1, 1 + 2 * i, n + i])
def test_a_shifted_index_takes_countably_many_values(index):
    adapted = measurable(sequence("X", Z.sort)(index), i)
    assert adapted in granted(forall([i], adapted)).subterms()


@pytest.mark.parametrize("index", [0 * t, c * t, t - t, t + i, indicator(t > 0)])
def test_an_index_that_does_not_fix_a_variable_does_not_count_it(index):
    is_known = measurable(function(OUTCOME, x(index) * indicator(equal(Z(OUTCOME), t))), n)
    assert Z not in granted(forall([t, i], is_known)).free


def test_a_zeroth_power_is_differentiable_at_a_kink_of_its_base():
    claim = differentiable_at(function(t, norm(t) ** 0), 0)
    assert isinstance(Prover(()).prove(Lemma("flat", (), claim), None, thorough=False, seconds=60), Theorem)


def test_null_sets_are_removed_only_for_countably_many_values():
    differs = unequal(variable("Z", Map(OUTCOMES, REAL))(OUTCOME), t)
    assert granted(forall([t, OUTCOME], differs)) is TRUE  # true of a uniform Z, though no outcome serves every t
    v = variable("v", Space("H"))
    for usable in (
        forall([v], norm(v) <= c),
        forall([OUTCOME, t], differs),
        forall([t], forall([OUTCOME], differs), [natural(t)]),
    ):
        assert granted(usable) is usable


Z = variable("Z", Map(OUTCOMES, REAL))


def speaks_of_every_outcome(formula):
    return any(term.op is Op.FORALL and term.args[0].sort == OUTCOMES for term in formula.subterms())


def never(value):
    return forall([OUTCOME], unequal(Z(OUTCOME), value))


@pytest.mark.parametrize(
    "hypothesis",
    [
        negation(exists(t, negation(never(t)))),
        negation(exists(t, exists(OUTCOME, equal(Z(OUTCOME), t)))),
        negation(negation(forall([t], never(t)))),
        implies(exists(t, negation(never(t))), c > 0),
        forall([t], exists(c, all_of([equal(c, t), never(c)]))),
        forall([t], equal(indicator(never(t)), 1)),
        forall([other := variable("other", OUTCOMES)], never(Z(other))),
        never(Z(other)),
    ],
)
def test_no_rewording_removes_uncountably_many_null_sets(hypothesis):
    assert Z not in granted(hypothesis).free
    assert Z not in demanded(negation(hypothesis)).free


mean_sign = function(t, expectation(function(OUTCOME, (Z(OUTCOME) - t) / norm(Z(OUTCOME) - t))))


@pytest.mark.parametrize(
    "hypothesis",
    [
        lipschitz(mean_sign, 1),
        integral(mean_sign, 0, 1) <= 0,
        infimum(mean_sign) >= -1,
        forall([t], defined(mean_sign(t))),
        exists(c, integral(mean_sign, 0, c) <= 0),
    ],
)
def test_being_defined_for_every_value_removes_no_null_sets(hypothesis):
    """Each holds for a uniform Z."""
    assert not speaks_of_every_outcome(granted(hypothesis))


def test_a_conclusion_assumes_no_derivative_at_every_outcome_for_every_value():
    size = function(c, norm(c))
    mean_slope = function(t, expectation(function(OUTCOME, gradient(size, Z(OUTCOME) - t))))
    assert speaks_of_every_outcome(demanded(mean_slope(0) <= 1))
    assert not speaks_of_every_outcome(demanded(integral(mean_slope, 0, 1) <= 1))


def test_countably_many_expectations_are_defined_at_every_outcome():
    assert speaks_of_every_outcome(granted(finite_sum(mean_sign, 0, n) <= 0))


def test_one_null_set_may_depend_on_a_fixed_value():
    for usable in (
        exists(t, never(t)),
        forall([t], negation(never(t))),
        forall([n], exists(t, never(t)), [natural(n)]),
    ):
        assert granted(usable) is usable
    for claim in (forall([t], implies(never(t), never(t))), exists(n, all_of([natural(n), negation(never(n))]))):
        assert demanded(claim) is claim


def test_the_value_at_one_outcome_need_not_have_positive_probability():
    value = Z(variable("other", OUTCOMES))
    absurd = Inference("specialize", unequal(value, value), (Inference("assume", never(value)),), value.args[1:])
    falsity = Combination((Product(fmpq(1), (absurd,)),))
    taken = Inference("contradiction", negation(never(value)), (falsity,), (never(value),))
    goal = Goal((), exists(t, negation(never(t))))
    witnessed = Inference("witness", goal.conclusion, (taken,), (value,))
    with pytest.raises(Rejected, match="another statement"):
        check(goal, Inference("discharge", implies(TRUE, goal.conclusion), (witnessed,), (TRUE,)))


def test_a_recurrence_asserts_only_the_proximal_steps_that_it_takes():
    f, x = variable("f", Map(REAL, REAL)), variable("x_", Map(REAL, REAL))
    step = equal(x(n + 1), prox(f, 1 / n, x(n)))
    taken = implies(all_of([natural(n + 1), unequal(n, 0), natural(n)]), all_of([has_prox(f, 1 / n), step]))
    assert granted(forall([n], step)) is forall([n], taken)
    fixed = equal(x(n), prox(f, t, x(n)))
    assert granted(forall([t], fixed)) is forall([t], all_of([natural(n), implies(has_prox(f, t), fixed)]))
