"""Decides variants of one lemma, with what is known of the original. It runs in a worker."""

import time
from dataclasses import dataclass, replace

from verify import refuter
from verify.engine.certificates import Certificates
from verify.engine.instances import shown
from verify.engine.options import Options
from verify.engine.summaries import certificate_of, ratio_of, summary_of
from verify.kernel import Theorem
from verify.printing import text
from verify.probing.variants import Variant
from verify.prover import Failure, Prover
from verify.results import Outcome, Verdict
from verify.terms import Goal, Lemma, Reason, Step

USABLE_TIME = 0.9  # of the time-out: the rest is for searches that overrun, before the worker is killed
QUICK_SECONDS = 1.5
CROSS_CHECK_SECONDS = 0.15  # for the prover on a refuted goal, where any proof would expose a fault
CONTRADICTION_SECONDS = 1.0
# Each search may spend this part of the time that is left.
QUICK_SHARE, HUNT_SHARE, THOROUGH_SHARE, STEPS_SHARE = 0.3, 0.3, 0.7, 0.6

PARTIAL = "the context is partial or ambiguous, and it fails under the hypotheses as they were understood"


class InternalError(Exception):
    """The checker's parts disagree."""


@dataclass(frozen=True, eq=False)
class Subject:
    """A lemma that has been checked. In the sets, a step is its index and the claim is None."""

    known: tuple[Lemma, ...]
    position: int
    options: Options
    proved: frozenset[int | None] = frozenset()
    doubtful: frozenset[int | None] = frozenset()  # nothing about these may be refuted

    @property
    def lemma(self) -> Lemma:
        return self.known[self.position]


class Clock:
    def __init__(self, seconds: float) -> None:
        self._deadline = time.monotonic() + seconds

    @property
    def left(self) -> float:
        return max(0.0, self._deadline - time.monotonic())


_PROVER = Prover(())  # one for each worker, so that the library is proved once


class Decider:
    def __init__(self, subject: Subject) -> None:
        self.subject, options = subject, subject.options
        self.settings = options.settings
        # The original is one more earlier result. The kernel lets it be cited only once it is proved.
        known = subject.known[: subject.position + (None in subject.proved)]
        exchange = Certificates(options.cache) if options.cache else None
        self._prover = _PROVER.with_known(known, seconds=USABLE_TIME * options.timeout, exchange=exchange)

    def clock(self, share: float) -> Clock:
        return Clock(share * self.subject.options.timeout)

    def test(self, goal: Goal) -> refuter.Trials:
        return _about(goal, refuter.run_trials(goal, self.settings))

    def hunt(self, goal: Goal, seconds: float) -> refuter.Trials:
        return _about(goal, refuter.hunt(goal, self.settings, seconds))

    def decide(self, variant: Variant, clock: Clock) -> Outcome:
        """Both halves see every variant, so that each checks the other."""
        trials = self.test(variant.goal)
        if trials.counterexample is None:
            proof = self.prove(variant, min(QUICK_SECONDS, QUICK_SHARE * clock.left), thorough=False)
            if isinstance(proof, Failure):
                trials = _better(trials, self.hunt(variant.goal, HUNT_SHARE * clock.left))
                if trials.counterexample is None:
                    proof = self.prove(variant, THOROUGH_SHARE * clock.left, thorough=True)
            if isinstance(proof, Theorem):
                return self.proved(variant, proof, trials)
            if trials.counterexample is None:
                trials = _better(trials, self.hunt(variant.goal, clock.left))
            if trials.counterexample is None:
                return self._empty(variant, trials) or replace(self.open(variant, trials), reason=proof.reason)
        if isinstance(self.prove(variant, CROSS_CHECK_SECONDS, thorough=False), Theorem):
            raise InternalError("the kernel proved it and the certifier refuted it, so one of them is unsound")
        return self.refuted(variant, trials)

    def prove(self, variant: Variant, seconds: float, *, thorough: bool) -> Theorem | Failure:
        clock, (lemma, step) = Clock(seconds), self._staged(variant)
        near = None  # a slip in a step often leaves something that the step itself gives
        if self._keeps_hypotheses(variant):
            end = len(self.subject.lemma.steps) if variant.step is None else variant.step + 1
            for index in filter(self.subject.proved.__contains__, range(end)):
                self._prover.prove(lemma, index, thorough=False, seconds=clock.left)
            if step is not None and variant.step in self.subject.proved - {None} and not thorough:
                near = self._prover.at_once(lemma, step, seconds=seconds)
            clock = Clock(seconds)  # those certificates were only replayed
        elif thorough:
            earlier = range(len(lemma.steps) if step is None else step)
            for_steps = Clock(STEPS_SHARE * seconds)
            for index in earlier:
                share = min(1.0, 2 / (len(earlier) - index))  # most steps need far less than theirs
                self._prover.prove(lemma, index, thorough=False, seconds=share * for_steps.left)
        found = near or self._prover.prove(lemma, step, thorough=thorough, seconds=clock.left)
        if isinstance(found, Theorem) and found.goal != variant.goal:
            raise InternalError("the theorem that was found is about another statement")
        return found

    def _keeps_hypotheses(self, variant: Variant) -> bool:
        return variant.lemma.goal().hypotheses == self.subject.lemma.goal().hypotheses

    def _staged(self, variant: Variant) -> tuple[Lemma, int | None]:
        """Under the same hypotheses a variant is one more step, so that the original steps' certificates still fit."""
        original, lemma = self.subject.lemma, variant.lemma
        citing = _citations(original) if None in self.subject.proved else ()
        if not self._keeps_hypotheses(variant):
            return replace(lemma, id=f"{lemma.id}′", reasons=lemma.reasons + citing), variant.step
        last = Step(lemma.claim, reasons=lemma.reasons + citing) if variant.step is None else lemma.steps[variant.step]
        return replace(original, steps=(*original.steps, replace(last, continues=False))), len(original.steps)

    def open(self, variant: Variant, trials: refuter.Trials | None = None) -> Outcome:
        lemma = variant.lemma
        step = None if variant.step is None else lemma.steps[variant.step]
        source = (step.source if step else None) or lemma.source
        given = tuple(map(text, step.given)) if step else ()
        summary = summary_of(trials) if trials else None
        return Outcome(text(variant.goal.conclusion), source.line if source else None, given=given, trials=summary)

    def refuted(self, variant: Variant, trials: refuter.Trials) -> Outcome:
        outcome, found = self.open(variant, trials), shown(trials.counterexample) if trials.counterexample else None
        if variant.step in self.subject.doubtful:
            return replace(outcome, reason=PARTIAL, instance=found)
        return replace(outcome, verdict=Verdict.REFUTED, counterexample=found)

    def proved(self, variant: Variant, theorem: Theorem, trials: refuter.Trials) -> Outcome:
        if empty := self._empty(variant, trials):
            return empty
        conditions = tuple(map(text, self._prover.open_conditions(*self._staged(variant))))
        outcome = replace(self.open(variant, trials), conditions=conditions)
        if conditions and trials.run and not trials.admissible:
            return replace(outcome, reason="it holds where it is defined, but no trial met the conditions for that")
        return replace(outcome, verdict=Verdict.PROVED, certificate=certificate_of(theorem))

    def _empty(self, variant: Variant, trials: refuter.Trials) -> Outcome | None:
        if trials.admissible:
            return None
        found = self._prover.contradiction(*self._staged(variant), seconds=CONTRADICTION_SECONDS)
        if isinstance(found, Failure):
            return None
        reason = "the hypotheses contradict each other, or leave it undefined"
        outcome = self.open(variant, trials)
        return replace(outcome, verdict=Verdict.VACUOUS, reason=reason, certificate=certificate_of(found))


def _citations(original: Lemma) -> tuple[Reason, ...]:
    """For its own variables, which is how a variant nearly always needs it, and for any that match."""
    letters = original.claim.free.union(*(each.formula.free for each in original.hypotheses))
    itself = tuple((letter.name, letter) for letter in sorted(letters, key=lambda letter: letter.name))
    return Reason(original.id, itself), Reason(original.id)


def _about(goal: Goal, trials: refuter.Trials) -> refuter.Trials:
    if trials.counterexample and trials.counterexample.goal != goal:
        raise InternalError("the counterexample that was found is about another statement")
    return trials


def _better(earlier: refuter.Trials, later: refuter.Trials) -> refuter.Trials:
    best = max(earlier, later, key=lambda each: (each.counterexample is not None, ratio_of(each) or 0.0))
    return replace(best, run=earlier.run + later.run, admissible=earlier.admissible + later.admissible)
