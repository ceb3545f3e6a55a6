"""One lemma's verdicts, from the real prover and refuter; and what happens when either misbehaves."""

from dataclasses import replace
from types import SimpleNamespace

import pytest

from verify import Lemma, eq, real, reals, refuter, sqrt
from verify.engine import Options
from verify.engine.judge import judge
from verify.engine.outline import assemble
from verify.engine.pool import Ended
from verify.prover import Failure, Prover

a, b = reals("a b")


def lemma(claim, *hypotheses, steps=()):
    built = Lemma("subject")
    built.assume(*hypotheses)
    built.claim(claim)
    for step in steps:
        built.have(step)
    return built


def messages(built, timeout=20):
    yield from judge(((built.statement(),), Options(timeout=timeout)), 0)


def judged(built, timeout=20):
    return assemble(built.statement(), Ended(0, tuple(messages(built, timeout)), 0.0), timeout)


def verdicts(result):
    return [outcome.verdict for outcome in result.outcomes]


def test_a_true_claim_with_a_false_step_is_reported_as_that():
    result = judged(lemma(2 * a * b <= a**2 + b**2, steps=[(a - b) ** 2 >= 0, a * b >= 0]))
    assert verdicts(result) == ["proved", "refuted", "proved"]
    assert result.steps[0].tested and result.claim.tested
    assert result.claim.certificate.words
    assert {name for name, _ in result.steps[1].counterexample.values} == {"a", "b"}


def test_contradictory_hypotheses_are_vacuous_although_anything_follows():
    result = judged(lemma(a >= 0, a > 1, a < 0, steps=[a > 1]))
    assert verdicts(result) == ["vacuous", "vacuous"]
    assert not result.claim.tested


def test_a_relation_that_is_never_defined_is_not_proved():
    result = judged(lemma(sqrt(a) >= 0, a < 0))
    assert verdicts(result) == ["undecided"]
    assert "never defined" in result.claim.reason


def test_a_step_under_impossible_assumptions_is_not_proved():
    built = lemma(a >= 0, a > 1)
    with built.given(a < 0):
        built.have(a >= 5)
    result = judged(built)
    assert verdicts(result) == ["undecided", "proved"]
    assert result.steps[0].reason == "its own assumptions contradict the hypotheses"


def test_an_open_condition_is_named():
    L = real("L")
    assert judged(lemma(eq(L / L, 1), L >= 0)).claim.conditions == ("L ≠ 0",)
    assert judged(lemma(eq(L / L, 1), L > 0)).claim.conditions == ()


def test_no_update_says_proved_before_vacuity_is_ruled_out():
    built = lemma(a >= 0, a > 1, a < 0)
    sent = tuple(messages(built))
    stopped_early = [assemble(built.statement(), Ended(0, sent[:n], 0.0, timed_out=True), 1) for n in range(len(sent))]
    assert {result.verdict for result in stopped_early} == {"undecided"}


def test_proved_and_refuted_together_is_neither(monkeypatch):
    false = refuter.run_trials(lemma(a >= 0).statement().goal(), refuter.Settings())
    forged = SimpleNamespace(**vars(false.counterexample) | {"goal": lemma(a**2 >= 0).statement().goal()})
    monkeypatch.setattr(refuter, "run_trials", lambda *_: replace(false, counterexample=forged))
    claim = judged(lemma(a**2 >= 0)).claim
    assert (claim.verdict, claim.internal_error) == ("undecided", True)
    assert claim.certificate is claim.counterexample is None
    assert "unsound" in claim.reason


def test_a_counterexample_to_another_goal_is_not_accepted(monkeypatch):
    false = refuter.run_trials(lemma(a >= 0).statement().goal(), refuter.Settings())
    monkeypatch.setattr(refuter, "run_trials", lambda *_: false)
    monkeypatch.setattr(Prover, "prove", lambda *_, **__: Failure("no idea"))
    claim = judged(lemma(a**2 >= 0)).claim
    assert (claim.verdict, claim.internal_error) == ("undecided", True)


@pytest.mark.parametrize(
    ("method", "subject"), [("prove", lemma(a**4 >= 0)), ("contradiction", lemma(a > 1, a**2 < 0))]
)
def test_a_theorem_about_another_goal_is_not_accepted(monkeypatch, method, subject):
    other = lemma(a**2 >= 0).statement()
    theorem = Prover([other]).prove(other, None, thorough=False, seconds=20)
    monkeypatch.setattr(Prover, method, lambda *_, **__: theorem)
    claim = judged(subject).claim
    assert (claim.verdict, claim.internal_error) == ("undecided", True)
    assert "another statement" in claim.reason


def test_an_exception_costs_one_goal(monkeypatch):
    prove = Prover.prove
    monkeypatch.setattr(
        Prover, "prove", lambda self, lemma, step, **how: 1 / 0 if step == 0 else prove(self, lemma, step, **how)
    )
    result = judged(lemma(a**2 >= 0, steps=[b**2 >= 0, a**2 + 1 > 0]))
    assert verdicts(result) == ["undecided", "proved", "proved"]
    assert "ZeroDivisionError" in result.steps[0].reason


def test_cheap_phases_come_first_and_the_time_is_shared(monkeypatch):
    calls = []

    def prove(self, lemma, step, *, thorough, seconds):
        calls.append(("thorough" if thorough else "quick", seconds))
        return Failure("no idea")

    def hunt(goal, settings, seconds):
        calls.append(("hunt", seconds))
        return refuter.run_trials(goal, settings)

    monkeypatch.setattr(Prover, "prove", prove)
    monkeypatch.setattr(refuter, "hunt", hunt)
    result = judged(lemma(a**2 >= 0, steps=[b**2 >= 0]), timeout=1000)
    assert [phase for phase, _ in calls] == ["quick"] * 2 + ["hunt"] * 2 + ["thorough"] * 2 + ["hunt"] * 2
    assert all(0 < seconds <= 500 for _, seconds in calls)
    assert (result.verdict, result.claim.reason, result.claim.tested) == ("undecided", "no idea", True)


def test_a_claim_is_tried_again_after_a_late_step(monkeypatch):
    prove, attempts = Prover.prove, []

    def slow_learner(self, lemma, step, *, thorough, seconds):
        attempts.append(step)
        if attempts.count(0) < 3:
            return Failure("not yet")
        return prove(self, lemma, step, thorough=thorough, seconds=seconds)

    monkeypatch.setattr("verify.engine.journal.SPENT", 0)  # every failure counts as having run out of time
    monkeypatch.setattr(Prover, "prove", slow_learner)
    monkeypatch.setattr(refuter, "hunt", lambda goal, settings, _: refuter.run_trials(goal, settings))
    assert verdicts(judged(lemma(a**2 + 1 > 0, steps=[a**2 >= 0]))) == ["proved", "proved"]
    assert attempts == [0, None] * 3
