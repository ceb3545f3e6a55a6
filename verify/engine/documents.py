"""A document's result, from the verdicts on its readings and from what the reader could not read."""

from collections.abc import Sequence
from dataclasses import replace

from verify.engine.places import problem, shown_path
from verify.reader import Entry, Fault, Part, Reading
from verify.results import Outcome, Problem, Result, Verdict


def conclude(entry: Entry, judged: Sequence[Result]) -> Result:
    """`judged` has a result for each reading."""
    first = judged[0]

    def problems(faults: Sequence[Fault]) -> tuple[Problem, ...]:
        return tuple(problem(fault, entry.sources) for fault in faults)

    def outcomes(reading: Reading, result: Result) -> list[Outcome]:
        found = iter(result.steps)
        steps = [outcome(part, None if part.fault else next(found)) for part in reading.steps]
        parts = [outcome(part, None if part.fault else next(found)) for part in reading.parts]
        return [*steps, *parts, _with_parts(outcome(reading.claim, result.claim), parts)]

    def outcome(part: Part, found: Outcome | None) -> Outcome:
        place = entry.sources.place(part.line)
        file = None if shown_path(place.file) == first.file else shown_path(place.file)
        if part.fault or found is None:
            fault = part.fault or Fault("", part.line, part.column)
            verdict, [cause] = Verdict.UNSUPPORTED if fault.unsupported else Verdict.UNREADABLE, problems([fault])
            found = Outcome(part.written, place.line, verdict, cause.message, fault=cause)
        found = replace(found, line=place.line, column=part.column, label=part.label, file=file)
        is_settled = part.fault or found.verdict in (Verdict.PROVED, Verdict.VACUOUS) or found.internal_error
        if is_settled or not part.doubts:
            return found
        found = replace(found, partial=problems(part.doubts))
        if beyond := problems([each for each in part.doubts if each.unsupported]):
            return _withdrawn(replace(found, fault=beyond[0]), beyond[0].message, Verdict.UNSUPPORTED)
        if found.verdict is Verdict.REFUTED:
            return _withdrawn(found, "the context is partial, and it fails under the hypotheses that were understood")
        return replace(found, reason=f"the context is partial; {found.reason}")

    ambiguities, count = problems(entry.ambiguities), len(entry.readings[0].steps)
    by_reading = [outcomes(reading, result) for reading, result in zip(entry.readings, judged, strict=True)]
    *rest, claim = (_agreed(each, ambiguities) for each in zip(*by_reading, strict=True))
    return replace(
        first,
        claim=claim,
        steps=tuple(rest[:count]),
        parts=tuple(rest[count:]),
        seconds=sum(result.seconds for result in judged),
        cached=all(result.cached for result in judged),
        unread=problems(entry.unread),
        remarks=problems(entry.remarks),
    )


def _with_parts(claim: Outcome, parts: Sequence[Outcome]) -> Outcome:
    """A refuted part refutes the claim, which then carries that part's evidence."""
    refuted = next((part for part in parts if part.verdict is Verdict.REFUTED), None)
    if refuted is None or claim.verdict is Verdict.REFUTED or claim.internal_error:
        return claim
    if claim.verdict in (Verdict.PROVED, Verdict.VACUOUS):
        reason = f"internal error: it is {claim.verdict}, and one of its parts is refuted"
        return replace(_withdrawn(claim, reason), internal_error=True)
    return replace(refuted, label="")


def _withdrawn(outcome: Outcome, reason: str, verdict: Verdict = Verdict.UNDECIDED) -> Outcome:
    instance = outcome.counterexample or outcome.instance
    bare = replace(outcome, counterexample=None, certificate=None, evidence=())
    return replace(bare, verdict=verdict, reason=reason, instance=instance)


def _agreed(outcomes: Sequence[Outcome], ambiguities: tuple[Problem, ...]) -> Outcome:
    if failed := next((each for each in outcomes if each.internal_error), None):
        return replace(failed, step=outcomes[0].step)
    if len({each.verdict for each in outcomes}) == 1:
        return outcomes[0]
    shown = next((each for each in outcomes if each.counterexample or each.instance), outcomes[0])
    verdicts = dict.fromkeys(f"{each.verdict} as {each.formula}" for each in outcomes)
    reason = f"it is ambiguous, and its readings differ: {'; '.join(verdicts)}"
    return replace(_withdrawn(shown, reason), partial=(*ambiguities, *shown.partial), fault=None, step=outcomes[0].step)
