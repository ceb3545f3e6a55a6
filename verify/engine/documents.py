"""A document's result, from the verdicts on its readings and from what the reader could not read."""

from collections.abc import Sequence
from dataclasses import replace

from verify.reader import Entry, Fault, Part, Reading
from verify.results import Outcome, Problem, Result, Verdict

EXCERPT_MARGIN = 200  # characters of a long line that are kept after the fault


def conclude(entry: Entry, judged: Sequence[Result]) -> Result:
    """`judged` has a result for each reading."""
    first = judged[0]

    def problem(fault: Fault) -> Problem:
        excerpt = entry.lines[fault.line - 1][: fault.column + EXCERPT_MARGIN]
        return Problem(fault.message, first.file, fault.line, fault.column, excerpt)

    def outcomes(reading: Reading, result: Result) -> list[Outcome]:
        steps = iter(result.steps)
        pairs = [(part, None if part.fault else next(steps)) for part in reading.steps]
        return [outcome(*pair) for pair in (*pairs, (reading.claim, result.claim))]

    def outcome(part: Part, found: Outcome | None) -> Outcome:
        if part.fault or found is None:
            fault = part.fault or Fault("", part.line, part.column)
            verdict = Verdict.UNSUPPORTED if fault.unsupported else Verdict.UNREADABLE
            return Outcome(part.written, part.line, verdict, fault.message, column=part.column, fault=problem(fault))
        found = replace(found, line=part.line, column=part.column)
        if not part.doubts or found.verdict in (Verdict.PROVED, Verdict.VACUOUS) or found.internal_error:
            return found
        found = replace(found, partial=tuple(map(problem, part.doubts)))
        if beyond := next((each for each in part.doubts if each.unsupported), None):
            return _withdrawn(replace(found, fault=problem(beyond)), beyond.message, Verdict.UNSUPPORTED)
        if found.verdict is Verdict.REFUTED:
            return _withdrawn(found, "the context is partial, and it fails under the hypotheses that were understood")
        return replace(found, reason=f"the context is partial; {found.reason}")

    ambiguities = tuple(map(problem, entry.ambiguities))
    by_reading = [outcomes(reading, result) for reading, result in zip(entry.readings, judged, strict=True)]
    *steps, claim = (_agreed(each, ambiguities) for each in zip(*by_reading, strict=True))
    seconds, unread = sum(result.seconds for result in judged), tuple(map(problem, entry.unread))
    return replace(first, claim=claim, steps=tuple(steps), seconds=seconds, unread=unread)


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
