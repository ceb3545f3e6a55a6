"""Which questions a run asks, and which of them a checked result admits."""

from collections.abc import Iterator
from dataclasses import dataclass
from enum import StrEnum
from fractions import Fraction

from verify.engine.options import BadOption, Options
from verify.engine.targets import Job
from verify.probing.constants import Constant
from verify.probing.deciding import Subject
from verify.probing.findings import Repairs
from verify.probing.mutants import mutants
from verify.probing.questions import Best, Needed, Noticed, Question, Repairable, Sharp
from verify.probing.sharpness import inequalities
from verify.probing.variants import Variant, without_each
from verify.results import Outcome, Result, Verdict

DEFAULT_MUTANTS = 12
MOST_MUTANTS = 10_000
DEFAULT_WIDTH = 1e-4
WIDTHS = (1e-12, 1e6)

_OPEN_TO_QUESTIONS = (Verdict.PROVED, Verdict.UNDECIDED)


class Topic(StrEnum):
    HYPOTHESES = "hypotheses"
    SHARPNESS = "sharpness"
    REPAIRS = "repairs"
    MUTANTS = "mutants"


@dataclass(frozen=True)
class Agenda:
    ask: tuple[str, ...] | None = None  # by default every topic, or none beside a constant
    constant: str | None = None
    width: float = DEFAULT_WIDTH
    mutants: int = DEFAULT_MUTANTS  # for each result

    def __post_init__(self) -> None:
        if not set(self.ask or ()) <= set(Topic):
            raise BadOption("ask", f"among {', '.join(Topic)}")
        if not WIDTHS[0] <= self.width <= WIDTHS[1]:
            raise BadOption("width", f"from {WIDTHS[0]:g} to {WIDTHS[1]:g}")
        if not isinstance(self.mutants, int) or not 0 <= self.mutants <= MOST_MUTANTS:
            raise BadOption("mutants", f"a whole number from 0 to {MOST_MUTANTS:,}")

    def asks(self, topic: Topic) -> bool:
        return self.constant is None if self.ask is None else topic in self.ask


@dataclass(frozen=True)
class _Target:
    name: str
    outcome: Outcome
    is_doubtful: bool


class Interview:
    """The questions for one checked result, and notes on those that make no sense for it."""

    def __init__(self, job: Job, result: Result, agenda: Agenda, constant: Constant | None, options: Options) -> None:
        self._lemma, self._agenda, self._targets = job.lemma, agenda, _targets(job, result)
        proved = frozenset(step for step, each in self._targets.items() if each.outcome.verdict is Verdict.PROVED)
        doubtful = frozenset(step for step, each in self._targets.items() if each.is_doubtful)
        self.subject = Subject(job.known, job.position, options, proved, doubtful)
        self.notes: list[str] = []
        if doubtful:
            self.notes.append("The context is partial or ambiguous, so nothing that depends on it is refuted.")
        self.questions: list[Question] = []
        try:  # the longest searches start first
            self.questions = [*self._best(constant), *self._repairs(), *self._claim(), *self._mutants()]
        except RecursionError:
            self.notes.append("A formula is nested too deeply to be probed.")

    def _best(self, constant: Constant | None) -> Iterator[Question]:
        claim = self._targets[None]
        if constant and (claim.is_doubtful or claim.outcome.verdict not in (*_OPEN_TO_QUESTIONS, Verdict.REFUTED)):
            self.notes.append(f"There is no bracket on {constant.name}, since no value of it can be refuted.")
        elif constant:
            yield Best(constant, Fraction(str(self._agenda.width)))

    def _repairs(self) -> Iterator[Question]:
        if self._agenda.asks(Topic.REPAIRS):
            false = {step: each for step, each in self._targets.items() if each.outcome.verdict is Verdict.REFUTED}
            yield from (Repairable(step, Repairs(each.name, each.outcome)) for step, each in false.items())
            if not false and self._agenda.ask:
                self.notes.append("Nothing is refuted, so there is nothing to repair.")

    def _claim(self) -> Iterator[Question]:
        hypotheses, sharpness = map(self._agenda.asks, (Topic.HYPOTHESES, Topic.SHARPNESS))
        if (verdict := self._targets[None].outcome.verdict) not in _OPEN_TO_QUESTIONS:
            if hypotheses or sharpness:
                self.notes.append(f"The claim is {verdict}, so its hypotheses and sharpness are not probed.")
            return
        if sharpness:
            yield from map(Sharp, found := inequalities(self._lemma))
            if not found:
                self.notes.append("The claim has no inequality between two nonzero sides, so it has no ratio.")
        if hypotheses:
            yield from map(Needed, dropped := list(without_each(self._lemma)))
            if not dropped:
                self.notes.append("There is no hypothesis to drop.")

    def _mutants(self) -> Iterator[Question]:
        if self._agenda.asks(Topic.MUTANTS):
            steps = [step for step, each in self._targets.items() if each.outcome.verdict in _OPEN_TO_QUESTIONS]
            for mutant in mutants(self._lemma, steps, self._agenda.mutants, self.subject.options.seed):
                yield Noticed(self._targets[mutant.variant.step].name, mutant)


def _targets(job: Job, result: Result) -> dict[int | None, _Target]:
    """By the index in the lemma, which lacks the steps of a document that could not be read."""
    reading = job.entry.readings[0] if job.entry else None
    lemmas = [known[job.position] for known in job.variants()]

    def is_ambiguous(step: int | None) -> bool:
        is_aligned = len({len(each.steps) for each in lemmas}) == 1
        return len({Variant(each, step).goal for each in lemmas}) > 1 if is_aligned else True

    targets: dict[int | None, _Target] = {
        None: _Target("the claim", result.claim, bool(reading and reading.claim.doubts) or is_ambiguous(None))
    }
    written = [n for n in range(len(result.steps)) if not (reading and reading.steps[n].fault)]
    for step, n in enumerate(written):
        is_doubtful = bool(reading and reading.steps[n].doubts) or is_ambiguous(step)
        targets[step] = _Target(f"step {n + 1}", result.steps[n], is_doubtful)
    return targets
