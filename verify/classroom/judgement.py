"""The mark for one proof: are its steps true, are they small, and do they reach the claim?"""

from dataclasses import dataclass, replace

from verify.classroom.grades import Mark, Standing
from verify.classroom.reaching import Reach, Reaching, denials, is_in_denial
from verify.classroom.steps import NOT_PERMITTED, Searches, counterexample
from verify.engine.documents import conclude
from verify.engine.outline import outline
from verify.engine.summaries import certificate_of
from verify.kernel import Theorem
from verify.kernel.polynomial import TooLarge
from verify.printing import text
from verify.prover import Failure
from verify.prover.lemmas import OUT_OF_BUDGET
from verify.prover.limited import Found, Means
from verify.reader import Entry, Reading
from verify.results import Outcome, Result, Verdict
from verify.terms import Lemma

_UNREACHED = {
    Reach.RESTATED: "The proof states the claim, or a rearrangement of it, without deriving it.",
    Reach.SHORT: "The steps are true, but they do not reach the claim.",
    Reach.UNKNOWN: "The steps are true, but the checker cannot tell whether they reach the claim.",
}


@dataclass(frozen=True)
class _Objection:
    status: Standing
    words: str  # that follow "Step 2"
    kind: str


@dataclass(frozen=True)
class Prose:
    """What the words of a proof may add to its formulas."""

    closes: bool  # there are some after the last formula
    concludes: bool  # they may draw the conclusion, there or elsewhere


def judge(entry: Entry, searches: Searches, prose: Prose) -> Mark:
    """Every reading of an ambiguous proof must earn the same."""
    marks = [_Judgement(entry, each, searches).mark(prose) for each in entry.readings]
    if len({mark.status for mark in marks}) == 1:
        return marks[0]
    reason = f"The proof is ambiguous, and its readings differ: {entry.ambiguities[0].message}."
    return Mark(searches.question, Standing.REVIEW, reason, mistake="An ambiguous formula")


class _Judgement:
    def __init__(self, entry: Entry, reading: Reading, searches: Searches) -> None:
        self.entry, self.searches, self.question = entry, searches, searches.question
        self.reading = replace(reading, parts=())
        self.positions = [at for at, part in enumerate(reading.steps) if not part.fault]
        self.lemma: Lemma = replace(reading.lemma, steps=reading.lemma.steps[: len(self.positions)])
        self.outline = outline(self.lemma)
        self.outcomes = [replace(each, reason="it was not tried") for each in self.outline.steps]
        self.reaching = Reaching(self.lemma, searches)
        self.objections: dict[int, _Objection] = {}
        self.claim = replace(self.outline.claim, reason="the proof does not establish it")

    def mark(self, prose: Prose) -> Mark:
        for index in range(len(self.lemma.steps)):
            try:
                self._step(index)
            except (TooLarge, RecursionError):
                if not self.outcomes[index].is_decided:
                    self.outcomes[index] = replace(self.outcomes[index], reason="the formula is too large")
                self._undecided(index, "is too large a formula to check")
        for at, step in enumerate(self._result().steps):
            if step.verdict is Verdict.REFUTED:
                reason = f"Step {at + 1} is false."
                return self._marked(Standing.INCORRECT, reason, at, f"A false step: {step.formula}")
        for at, part in enumerate(self.reading.steps):
            if part.fault:
                reason = f"Step {at + 1} could not be read: {self.entry.sources.explained(part.fault).message}."
                return self._marked(Standing.REVIEW, reason, at, "A step that could not be read")
        for index, objection in sorted(self.objections.items(), key=lambda each: each[1].status != Standing.REVIEW):
            at = self.positions[index]
            return self._marked(objection.status, f"Step {at + 1} {objection.words}.", at, objection.kind)
        return self._concluded(prose)

    def _concluded(self, prose: Prose) -> Mark:
        reach = self.reaching.claim(has_closing_words=prose.closes)
        if isinstance(reach, Theorem):
            self.claim = _proved(self.claim, reach)
            return self._marked(Standing.CORRECT, "Every step is proved, and together they reach the claim.")
        if reach is Reach.SHORT and prose.concludes and self.reaching.is_near():
            reason = "The steps are true, but the last is left to words: write it as a formula."
            return self._marked(Standing.REVIEW, reason, None, "A last step in words")
        at = self.positions[self.reaching.restated[0]] if reach is Reach.RESTATED and self.reaching.restated else None
        status = Standing.REVIEW if reach is Reach.UNKNOWN else Standing.INCOMPLETE
        reason = _UNREACHED[reach]
        if reach is Reach.SHORT:
            assumed = [each for step in self.lemma.steps for branch in step.under for each in branch.assumed]
            if assumed and all(step.under and step.under[0].kind == "case" for step in self.lemma.steps):
                reason += f" They assume {text(assumed[0])}, which is not a hypothesis."
        return self._marked(status, reason, at, _UNREACHED[reach].rstrip("."))

    def _marked(self, status: Standing, reason: str, at: int | None = None, mistake: str = "") -> Mark:
        if status is Standing.INCOMPLETE and self.searches.ran_out:
            status, mistake = Standing.REVIEW, "The time ran out"
            reason = f"A search ran out of time, so this is not certain: {reason[0].lower()}{reason[1:]}"
        return Mark(self.question, status, reason, self._result(), at, mistake)

    def _result(self) -> Result:
        judged = replace(self.outline, steps=tuple(self.outcomes), claim=self.claim)
        return conclude(replace(self.entry, readings=(self.reading,)), [judged])

    def _step(self, index: int) -> None:
        lemma, searches, usable = self.lemma, self.searches, dict(self.reaching.usable)
        if self.reaching.restates(index) and not is_in_denial(lemma.steps[index]):
            if found := self.reaching.derived(index):
                self.outcomes[index] = _proved(self.outcomes[index], found.theorem)
            elif not self._is_false(index, hunt=False):
                self.outcomes[index] = replace(self.outcomes[index], reason="it is the claim, and is not derived")
            return
        result: Found | Failure | None = self.reaching.plainly(index)
        if result is None:
            if self._is_false(index, hunt=False):
                return
            result = searches.proved(lemma, index, usable)
        if isinstance(result, Failure):
            if self._is_barred(index, result) or self._is_false(index, hunt=True):
                return
            if not any(each.counterexample for each in self.outcomes):  # or else the mark is settled
                result = searches.proved(lemma, index, usable, Means.THOROUGH)
        if isinstance(result, Failure):
            self.outcomes[index] = replace(self.outcomes[index], reason=result.reason)
            self._undecided(index, "could be neither proved nor refuted")
            return
        result = self._without_denial(index, result)
        found, is_complete = searches.smallest(self.lemma, index, usable, result)
        self.outcomes[index] = _proved(self.outcomes[index], found.theorem)
        if found.usage.size > self.question.step:
            words = f"is true, but too large: it takes {found.usage.size} facts, and the limit is {self.question.step}"
            kind = f"A step that is too large: {self.outcomes[index].formula}"
            self.objections[index] = _Objection(Standing.INCOMPLETE, words, kind)
            if not is_complete:
                self._undecided(index, f"is true, but no proof from at most {self.question.step} was found in time")
        self.reaching.add(index, found)

    def _without_denial(self, index: int, found: Found) -> Found:
        """A search may lean on "suppose not" where the step has no need of it. Then the step is taken out of it."""
        steps, denied = list(self.lemma.steps), denials(self.lemma.steps[index])
        if not (found.usage.depth and denied & found.usage.assumed):
            return found
        given = tuple(each for each in steps[index].given if each not in denied)
        under = tuple(each for each in steps[index].under if each.kind != "contradiction")
        steps[index] = replace(steps[index], given=given, under=under)
        lemma = replace(self.lemma, steps=tuple(steps))
        if isinstance(plain := self.searches.proved(lemma, index, dict(self.reaching.usable)), Failure):
            return found
        self.lemma = self.reaching.lemma = lemma
        return plain

    def _undecided(self, index: int, words: str) -> None:
        self.objections[index] = _Objection(Standing.REVIEW, words, "A step that could not be decided")

    def _is_false(self, index: int, *, hunt: bool) -> bool:
        if self.searches.is_late:
            return False
        if found := counterexample(self.lemma.goal(self.lemma.steps[index]), hunt=hunt):
            outcome = self.outcomes[index]
            self.outcomes[index] = replace(outcome, verdict=Verdict.REFUTED, reason="", counterexample=found)
            self._undecided(index, "fails as it was understood, but the text around it may assume more")
        return found is not None

    def _is_barred(self, index: int, failure: Failure) -> bool:
        """Whether it has a proof from results that may not be used."""
        searches = self.searches
        if searches.permitted == searches.standard and failure is not NOT_PERMITTED:
            return False
        found = searches.run(self.lemma, index, dict(self.reaching.usable), Means.FACTS, searches.standard)
        if isinstance(found, Failure):
            return False
        permitted = {each.id for each in searches.permitted}
        used = set(found.usage.results.values())
        names = ", ".join(sorted(used & (searches.barred | (found.theorem.citations - permitted)) or used))
        self.outcomes[index] = _proved(self.outcomes[index], found.theorem)
        words, kind = f"is true, but rests on {names}, which may not be used here", f"Use of {names}"
        self.objections[index] = _Objection(Standing.INCOMPLETE, words, kind)
        if failure is OUT_OF_BUDGET or not names:
            self._undecided(index, f"is true, but no proof without {names or 'other lemmas'} was found in time")
        self.reaching.add(index, found)
        return True


def _proved(outcome: Outcome, theorem: Theorem) -> Outcome:
    return replace(outcome, verdict=Verdict.PROVED, reason="", certificate=certificate_of(theorem))
