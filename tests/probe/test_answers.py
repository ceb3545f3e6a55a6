"""Each question, answered in this process on lemmas that need no library."""

from dataclasses import replace
from fractions import Fraction

import pytest

from verify import refuter
from verify.engine import Options
from verify.probing.bracket import bracket
from verify.probing.constants import find_constant
from verify.probing.deciding import Clock, Decider, InternalError, Subject
from verify.probing.findings import Need, Repairs
from verify.probing.questions import Needed
from verify.probing.repairs import _Search, repairs
from verify.probing.sharpness import inequalities, sharpness
from verify.probing.variants import Variant, without_each
from verify.results import Outcome, Verdict
from verify.terms import Hypothesis, Lemma
from verify.terms.build import equal, forall, natural, sequence, variable

a, b, c = map(variable, "abc")


def decider(hypotheses, claim, *, proved=(), doubtful=()):
    lemma = Lemma("l", tuple(map(Hypothesis, hypotheses)), claim)
    return Decider(Subject((lemma,), 0, Options(trials=500, max_dim=1), frozenset(proved), frozenset(doubtful)))


def needs(deciding):
    found = [list(Needed(each).answers(deciding))[-1] for each in without_each(deciding.subject.lemma)]
    return {each.hypothesis: each for each in found}


def test_a_hypothesis_is_needed_or_not_and_citing_the_lemma_does_not_hide_it():
    found = needs(decider([a >= 1, b >= 0], a**2 >= a, proved=[None]))
    assert {name: each.need for name, each in found.items()} == {"a ≥ 1": Need.NEEDED, "b ≥ 0": Need.NOT_NEEDED}
    assert found["a ≥ 1"].outcome.counterexample and found["b ≥ 0"].outcome.certificate


def test_under_a_partial_context_no_hypothesis_is_called_needed():
    [found] = needs(decider([a >= 1], a**2 >= a, doubtful=[None])).values()
    assert found.need is Need.UNDECIDED
    assert found.outcome.instance and not found.outcome.counterexample


def test_contradictory_hypotheses_do_not_count_as_still_true():
    deciding = decider([a >= 1], a >= 0)
    variant = Variant(deciding.subject.lemma).given(a <= 0)
    assert deciding.decide(variant, Clock(10)).verdict is Verdict.VACUOUS


def test_proved_together_with_refuted_is_an_internal_error(monkeypatch):
    deciding = decider([], a**2 >= 0)
    true = Variant(deciding.subject.lemma)
    assert deciding.decide(true, Clock(10)).verdict is Verdict.PROVED
    false = refuter.run_trials(true.claiming(a >= 0).goal, deciding.settings)
    monkeypatch.setattr(deciding, "test", lambda goal: false)
    with pytest.raises(InternalError, match="unsound"):
        deciding.decide(true, Clock(10))


@pytest.mark.parametrize(("claim", "ratio"), [(2 * a * b <= a**2 + b**2, 1), (-4 * a**2 <= -(a**2), 0.25)])
def test_the_ratio_is_sampled_and_certified_from_below(claim, ratio):
    deciding = decider([], claim)
    deciding.subject = replace(deciding.subject, options=Options(timeout=4))  # a shorter hunt
    [goal] = inequalities(deciding.subject.lemma)
    *_, found = sharpness(deciding, goal)
    assert found.ratio == pytest.approx(ratio)
    assert found.certified == Fraction(ratio) - Fraction(1, 10_000)
    assert found.outcome.verdict is Verdict.REFUTED


@pytest.mark.parametrize(
    ("hypotheses", "claim", "name", "proved", "refuted"),
    [
        ([], 5 * a * b <= a**2 + b**2, "5", "2", "2.01"),  # false as written
        ([a >= 0, a <= 1], a / 3 <= 7 * a, "7", "0.34", "0.33"),
        ([c >= 0, a >= 0, a <= c], a <= 2 * c, "c", "0.5", "0.49"),  # a factor, in the claim alone
        ([a >= 0, a <= 1], a**2 <= 3 * a, "1", "3", "3.01"),  # in a hypothesis
    ],
)
def test_a_bracket_is_proved_on_one_side_and_refuted_on_the_other(hypotheses, claim, name, proved, refuted):
    deciding = decider(hypotheses, claim)
    *_, found = bracket(deciding, find_constant(deciding.subject.lemma, name), Fraction(1, 100))
    assert (found.proved.value, found.refuted.value) == (Fraction(proved), Fraction(refuted))
    assert found.proved.outcome.certificate and found.refuted.outcome.counterexample
    assert found.is_factor == (name == "c") and not found.note


def repaired(hypotheses, claim):
    *_, found = repairs(decider(hypotheses, claim), None, Repairs("the claim", Outcome("", None)))
    assert all(each.outcome.verdict is Verdict.PROVED and each.outcome.tested for each in found.found)
    return [each.after for each in found.found]


def test_the_smallest_and_tightest_repair_comes_first():
    assert repaired([], 4 * a * b <= a**2 + b**2)[0] == "2·a·b ≤ a² + b²"
    assert repaired([], equal(2 * a * b, a**2 + b**2))[0] == "2·a·b ≤ a² + b²"
    assert repaired([a <= b], c * a <= c * b)[0] == "c ≥ 0"


def test_a_repair_is_offered_once():
    assert repaired([a >= 0], a + 1 > 1).count("a > 0") == 1


def test_hypotheses_that_hold_only_up_to_a_horizon_are_not_met():
    u = sequence("u")

    def is_met(following):
        hypotheses = [c > 0, forall([a], u(a) >= 0, [natural(a)]), forall([a], u(a + 1) <= following, [natural(a)])]
        deciding = decider(hypotheses, u(0) <= 0)
        return _Search(deciding, Variant(deciding.subject.lemma))._is_met(deciding.subject.lemma.goal())

    assert is_met(u(a) - c * u(a)) and not is_met(u(a) - c)


def test_a_worthless_repair_is_not_offered():
    found = repaired([a >= 0, a <= 1], 2 * a <= a)
    assert found and {"a ≤ a", "a ≤ 0", "a ≥ 1", "−a ≥ 0", "2·a ≤ 2·a"}.isdisjoint(found)
