"""A sum that may start below zero must be defined at its negative indices too."""

from pathlib import Path

import pytest
from flint import fmpq

from verify.certifier import Instance, NotCertified, certify
from verify.engine import replay
from verify.properties import conditions, demanded, granted, is_below_zero
from verify.terms import Goal, Op
from verify.terms.build import (
    all_of,
    any_of,
    defined,
    exists,
    finite_sum,
    forall,
    function,
    implies,
    indicator,
    integral,
    natural,
    negation,
    sequence,
    variable,
)

i, k, n, t = map(variable, "iknt")
a = sequence("a")


def total(body, first):
    return finite_sum(function(i, body), first, n)


def test_a_counterexample_must_define_each_term():
    instance = Instance({}, {n: (fmpq(1),)})
    assert certify(Goal((defined(total(1 / (i + 3), -2)),), n < 0), instance).left == "1"
    with pytest.raises(NotCertified, match="the hypothesis"):
        certify(Goal((defined(total(1 / (i + 1), -2)),), n < 0), instance)


def test_a_sequence_asks_for_a_first_index_that_is_not_negative():
    assert list(filter(is_below_zero, conditions(total(a(i), n - k)))) == [any_of([n - k >= 0, n < n - k])]


def test_a_sum_from_a_natural_number_has_no_further_condition():
    assert conditions(total(a(i), k)) == (natural(k), natural(n + 1))


@pytest.mark.parametrize("value", [total(1 / (i + 1), n - k), integral(function(t, total(1 / (i + t), -k)), 0, 1)])
def test_a_proof_neither_uses_nor_shows_these_conditions(value):
    assert sum(map(is_below_zero, conditions(value))) == 1
    assert not any(term.op is Op.LT for read in (granted, demanded) for term in read(value <= 1).subterms())


@pytest.mark.parametrize(
    "value",
    [finite_sum(function(i, 1 / (t + i)), -k, n), indicator(all_of([natural(n), n < 5, n <= 3, 1 / t > 0]))],
)
def test_a_guard_a_premise_an_alternative_and_a_witness_keep_every_condition(value):
    bounded = value <= 1
    (condition,) = filter(is_below_zero, conditions(value))
    for read in (
        granted(forall([t], bounded)),
        granted(implies(bounded, n <= 1)),
        granted(negation(exists(t, bounded))),
        demanded(any_of([bounded, n <= 1])),
        demanded(exists(t, bounded)),
    ):
        assert condition in set(read.subterms())


def test_a_stored_report_on_such_sums_still_replays():
    found = replay(Path(__file__).with_name("negative_indices.json"), jobs=1)
    assert found
    assert [each.verdict for each in found.results] == ["proved"] * 3 + ["refuted"] * 2
