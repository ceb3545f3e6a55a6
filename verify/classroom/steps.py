"""Deciding a student's steps, each with the smallest certificate that can be found. It runs in a worker."""

import time
from collections.abc import Iterator, Mapping
from dataclasses import replace
from functools import lru_cache
from typing import cast

from verify import refuter
from verify.classroom.grades import Question
from verify.engine import Options, signs
from verify.engine.instances import shown
from verify.kernel import Theorem
from verify.prover import Failure
from verify.prover.lemmas import OUT_OF_BUDGET
from verify.prover.limited import Found, LimitedProver, Means
from verify.results import Counterexample
from verify.terms import Goal, Lemma, Term

SECONDS = {Means.SIGNS: 2.0, Means.BOUNDS: 2.0, Means.STRUCTURE: 4.0, Means.FACTS: 3.0, Means.THOROUGH: 8.0}
HUNTING_SECONDS = 2.0
MOST_RETRIES = 12  # searches for a smaller certificate of one step
REMEMBERED = 2_000  # searches, in each worker

NOT_PERMITTED = Failure("its proof uses a result that may not be used here")

_PROVER = LimitedProver(())  # one for each worker, so that the library is proved once
_SEARCHES: dict[object, Found | Failure] = {}


@lru_cache(maxsize=REMEMBERED)
def counterexample(goal: Goal, *, hunt: bool) -> Counterexample | None:
    settings = Options().settings
    trials = refuter.hunt(goal, settings, HUNTING_SECONDS) if hunt else refuter.run_trials(goal, settings)
    if trials.counterexample is None or trials.counterexample.goal != goal:
        return None
    found, nonpositive = signs.prefer_positive(trials.counterexample, settings, HUNTING_SECONDS)
    return replace(shown(found), nonpositive=nonpositive)


class Searches:
    """The prover, under one question's settings and one deadline."""

    def __init__(self, question: Question, known: tuple[Lemma, ...], deadline: float) -> None:
        self.question, self.deadline = question, deadline
        self.prover = cast(LimitedProver, _PROVER.with_known(known, seconds=0))
        self.ran_out = False  # a search that might have helped the student was cut short
        self.barred = {*question.forbidden, *question.circular}
        latest = {each.id: each for each in known if not each.erratum}.values()
        self.standard = tuple(each for each in latest if each.standard)
        allowed = self.standard if question.allowed is None else [e for e in latest if e.id in question.allowed]
        self.permitted = tuple(each for each in allowed if each.id not in self.barred)

    @property
    def is_late(self) -> bool:
        return time.monotonic() >= self.deadline

    def run(
        self,
        lemma: Lemma,
        step: int | None,
        steps: Mapping[int, Theorem],
        means: Means,
        lemmas: tuple[Lemma, ...] = (),
        without: frozenset[Term] = frozenset(),
    ) -> Found | Failure:
        """The key holds all that the search sees, so that no student's result depends on another's."""
        seen = tuple(replace(each, source=None, under=(), reasons=()) for each in lemma.steps[: _end(step, steps)])
        lemma = Lemma(lemma.id, tuple(replace(each, source=None) for each in lemma.hypotheses), lemma.claim, seen)
        key = lemma, step, tuple(steps), means, lemmas, without
        if key not in _SEARCHES:
            if (seconds := min(SECONDS[means], self.deadline - time.monotonic())) <= 0:
                self.ran_out = True
                return OUT_OF_BUDGET
            found = self.prover.attempt(lemma, step, steps, means, seconds, lemmas, without)
            if found is OUT_OF_BUDGET and seconds < SECONDS[means]:
                self.ran_out = True
                return found
            if len(_SEARCHES) >= REMEMBERED:
                del _SEARCHES[next(iter(_SEARCHES))]
            _SEARCHES[key] = found
        self.ran_out |= _SEARCHES[key] is OUT_OF_BUDGET and (step is not None or bool(steps))
        return _SEARCHES[key]

    def joined(self, lemma: Lemma, step: int | None, steps: Mapping[int, Theorem], means: Means) -> Found | Failure:
        """From the steps, with no fact that is more than arithmetic."""
        for each in (Means.BOUNDS, means) if means is Means.STRUCTURE else (means,):
            found = self.run(lemma, step, steps, each)
            if isinstance(found, Found) and not found.usage.depth:
                return found
        return NOT_PERMITTED if isinstance(found, Found) else found

    def proved(
        self,
        lemma: Lemma,
        step: int | None,
        steps: Mapping[int, Theorem],
        means: Means = Means.FACTS,
        lemmas: tuple[Lemma, ...] | None = None,
        without: frozenset[Term] = frozenset(),
    ) -> Found | Failure:
        """With what the teacher permits. A lemma whose own proof rests on the claim is not permitted."""
        lemmas = self.permitted if lemmas is None else lemmas
        found = self.run(lemma, step, steps, means, lemmas, without)
        if isinstance(found, Failure):
            return found
        used = set(found.usage.results.values())
        if self.barred & used:  # a rule, which the search cannot do without
            joined = self.run(lemma, step, steps, Means.BOUNDS)
            return joined if isinstance(joined, Found) else NOT_PERMITTED
        circular = set(self.question.circular)
        if unfit := {name for name in used & found.theorem.citations if circular & _under(found.theorem.cited[name])}:
            return self.proved(lemma, step, steps, means, tuple(e for e in lemmas if e.id not in unfit), without)
        return found

    def smallest(self, lemma: Lemma, step: int, steps: Mapping[int, Theorem], found: Found) -> tuple[Found, bool]:
        """Searches again with fewer facts until one is within the limit. Also whether every search ran to its end."""
        if found.usage.size <= self.question.step:
            return found, True
        if isinstance(joined := self.run(lemma, step, steps, Means.BOUNDS), Found):
            found = min(found, joined, key=lambda each: each.usage.size)
        pending = list(self._narrower(found, self.permitted, frozenset()))
        tried, is_complete = set[object](), True
        while pending and found.usage.size > self.question.step:
            if (choice := pending.pop(0)) in tried:
                continue
            if len(tried) == MOST_RETRIES:
                return found, False
            tried.add(choice)
            other = self.proved(lemma, step, steps, Means.FACTS, *choice)
            is_complete &= other is not OUT_OF_BUDGET
            if isinstance(other, Found):  # even a longer proof may be a detour from a shorter one
                place = 0 if other.usage.size < found.usage.size else len(pending)
                pending[place:place] = self._narrower(other, *choice)
                found = min(found, other, key=lambda each: each.usage.size)
        return found, is_complete

    def _narrower(
        self, found: Found, lemmas: tuple[Lemma, ...], without: frozenset[Term]
    ) -> Iterator[tuple[tuple[Lemma, ...], frozenset[Term]]]:
        used = found.usage
        for name in dict.fromkeys(used.results.values()):
            yield tuple(each for each in lemmas if each.id != name), without
        for hypothesis in dict.fromkeys([*used.instances.values(), *used.bounds.values()]):
            yield lemmas, without | {hypothesis}


def _end(step: int | None, steps: Mapping[int, Theorem]) -> int:
    return max([-1 if step is None else step, *steps]) + 1


def _under(theorem: Theorem) -> set[str]:
    """The names of all that it rests on."""
    names, pending = set[str](), [theorem]
    while pending:
        new = {name: each for name, each in pending.pop().cited.items() if name not in names}
        names |= new.keys()
        pending += new.values()
    return names
