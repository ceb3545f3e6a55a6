"""A lemma's result before anything is decided, and the updates that complete it."""

from collections.abc import Callable
from dataclasses import dataclass, replace

from verify.engine.definitions import definitions
from verify.engine.places import shown_path
from verify.engine.pool import Ended
from verify.printing import declarations
from verify.printing.shapes import formula
from verify.results import Outcome, Result, Verdict
from verify.terms import Lemma, Term


@dataclass(frozen=True)
class Update:
    step: int | None  # None for the claim
    outcome: Outcome


@dataclass(frozen=True)
class Abandoned:
    """The worker gave up on the whole lemma."""

    cause: str


@dataclass(frozen=True)
class Replayed:
    """The cache spared every search."""


Message = Result | Update | Abandoned | Replayed


def outline(lemma: Lemma) -> Result:
    hypotheses = [hypothesis.formula for hypothesis in lemma.hypotheses]
    return replace(
        _skeleton(lemma, formula),
        declarations=tuple(declarations([*hypotheses, lemma.claim])),
        hypotheses=tuple(map(formula, hypotheses)),
        definitions=definitions([*hypotheses, lemma.claim, *(step.formula for step in lemma.steps)]),
    )


def _skeleton(lemma: Lemma, show: Callable[[Term], str]) -> Result:
    file, line = (shown_path(lemma.source.file), lemma.source.line) if lemma.source else (None, None)
    steps = tuple(
        Outcome(show(step.formula), step.source.line if step.source else line, given=tuple(map(show, step.given)))
        for step in lemma.steps
    )
    claim = Outcome(show(lemma.claim), line)
    return Result(lemma.id, lemma.title, file, line, claim, steps, erratum=lemma.erratum)


def assemble(lemma: Lemma, ended: Ended[Message], timeout: float) -> Result:
    """What was decided stands, however the worker ended."""
    # Printing a huge formula can take any time, so only a worker does it.
    result = _skeleton(lemma, lambda term: "…")
    failure = ended.failure
    latest: dict[int | None, Outcome] = {}
    for message in ended.values:
        match message:
            case Result():
                result = message
            case Update(step, outcome):
                latest[step] = outcome
            case Abandoned(cause):
                failure = cause
            case Replayed():
                result = replace(result, cached=True)

    def final(outcome: Outcome) -> Outcome:
        if outcome.verdict is not Verdict.UNDECIDED or outcome.internal_error or outcome.certificate:
            return outcome
        if failure and not ended.out_of_memory:
            return replace(outcome, reason=f"internal error: {failure}", internal_error=True)
        stop = f"stopped at the time-out of {timeout:g} s" if ended.timed_out else failure
        return replace(outcome, reason="; ".join(filter(None, [stop, outcome.reason])))

    steps = tuple(final(latest.get(index, step)) for index, step in enumerate(result.steps))
    return replace(result, claim=final(latest.get(None, result.claim)), steps=steps, seconds=ended.seconds)
