"""A sum that may start below zero must be defined at its negative indices too."""

import pytest

from verify.kernel import Theorem
from verify.properties import conditions
from verify.prover import Prover
from verify.terms import Hypothesis, Lemma
from verify.terms.build import any_of, equal, finite_sum, function, natural, sequence, variable

i, k, n = map(variable, "ikn")
a = sequence("a")


def lemma(body, first, *given):
    total = finite_sum(function(i, body), first, n)
    return Lemma("sum", tuple(map(Hypothesis, (natural(k), natural(n), *given))), equal(total, total))


def is_proved(statement):
    return isinstance(Prover(()).prove(statement, None, thorough=False, seconds=20), Theorem)


@pytest.mark.parametrize(
    ("body", "proved"), [(1 / (i + 1), False), (1 / (i + 3), True), (a(i + 1), False), (a(i + 2), True)]
)
def test_a_proof_must_show_that_each_term_is_defined(body, proved):
    assert is_proved(lemma(body, -2)) is proved


def test_a_sequence_asks_for_a_first_index_that_is_not_negative():
    assert Prover(()).open_conditions(lemma(a(i), n - k), None)[-1] is any_of([n - k >= 0, n < n - k])
    assert Prover(()).open_conditions(lemma(a(i), n - k, k <= n), None) == ()
    assert is_proved(lemma(a(i), n - k))


def test_a_sum_from_a_natural_number_has_no_further_condition():
    assert conditions(finite_sum(function(i, a(i)), k, n)) == (natural(k), natural(n + 1))
