"""How much of the documents was checked, and what stands in the way of the rest."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import PurePath

from verify.report.evidence import told
from verify.report.page import counted
from verify.results import Outcome, Problem, Report, Result, Verdict, place

HEADINGS = ("coverage", "found", "read", "decided")
MOST_CAUSES = 8
LEAST_OF_RUNNING_TEXT = 2
LONGEST_QUOTATION = 60
COMPLETE = "verify: complete"
OR_SKIP = "Where no fix is given, reword the text, or leave its result out by putting before it:"
SKIP = "verify: skip"
INCLUDE = "an include"  # how the cause starts, for one that was not followed


@dataclass(frozen=True)
class Tally:
    found: int
    read: int  # neither unreadable nor unsupported
    decided: int  # proved, refuted or vacuous


@dataclass(frozen=True)
class Coverage:
    statements: Tally
    parts: Tally
    steps: Tally
    chains: int
    chain_steps: Tally
    unchecked_displays: int
    unchecked_remarks: int
    unchecked_includes: int
    skipped: int


@dataclass(frozen=True)
class Cause:
    words: str
    in_result: bool  # or else in running text
    count: int  # of places
    first: Problem  # the first that has a fix of its own, if any has
    fix: str  # its own, or else the comment that leaves its result out

    @property
    def heading(self) -> str:
        return self.words if self.in_result else f"{self.words} (outside the results)"

    @property
    def advice(self) -> str:
        if not self.first.fix:
            return OR_SKIP
        # It lifts a doubt by the author's word alone, so a careless use could bring a false refutation.
        return "Fix, if the result needs no other hypothesis:" if COMPLETE in self.fix else "Fix:"

    @property
    def example(self) -> str:
        where = place(self.first.file, self.first.line, self.first.column)
        detail = "" if self.first.message == self.words else f": {self.first.message}"
        return f"{'As at' if self.count > 1 else 'At'} {where}{detail}"

    @property
    def quotation(self) -> str:
        """The document's words from that place on."""
        words = " ".join(self.first.excerpt[(self.first.column or 1) - 1 :].split())
        if not any(map(str.isalnum, words)):  # only the display's opening
            return ""
        return words if len(words) <= LONGEST_QUOTATION else words[:LONGEST_QUOTATION] + "…"


def findings(result: Result) -> list[tuple[str, Outcome]]:
    """What is refuted, vacuous, or broken by an instance under a partial context."""
    return [
        (name, outcome)
        for name, outcome in told(result)
        if outcome.counterexample
        or outcome.instance
        or (outcome.verdict is Verdict.VACUOUS and outcome is result.claim)
    ]


def obstacles(outcome: Outcome) -> tuple[Problem, ...]:
    """What the reader could not get past."""
    return () if outcome.is_decided else (outcome.fault,) if outcome.fault else outcome.partial


def has_gaps(report: Report) -> bool:
    """Whether there is more to say than the verdicts. One result's own account says it all."""
    if report.chains or report.unchecked:
        return True
    return len(report) > 1 and any(obstacles(outcome) for result in report for outcome in result.outcomes)


def measure(report: Report) -> Coverage:
    skipped = sum(SKIP in each.message for each in report.unchecked)
    includes = sum(each.cause.startswith(INCLUDE) for each in report.unchecked)
    return Coverage(
        _tally([result.claim for result in report]),
        _tally([part for result in report for part in result.parts]),
        _tally([step for result in report for step in result.steps]),
        len(report.chains),
        _tally([step for chain in report.chains for step in chain.steps]),
        len(report.unchecked) - skipped - includes,
        sum(len(result.remarks) for result in report),
        includes,
        skipped,
    )


def _tally(outcomes: Sequence[Outcome]) -> Tally:
    read = sum(outcome.verdict not in (Verdict.UNREADABLE, Verdict.UNSUPPORTED) for outcome in outcomes)
    return Tally(len(outcomes), read, sum(outcome.is_decided for outcome in outcomes))


def rows(report: Report) -> list[tuple[str, ...]]:
    found = measure(report)
    parts = {"parts of their claims": found.parts} if found.parts.found else {}
    tallies = {"statements": found.statements, **parts, "steps of their proofs": found.steps}
    if found.chains:
        tallies[f"steps of {counted(found.chains, 'chain')} in running text"] = found.chain_steps
    return [(name, f"{each.found:,}", f"{each.read:,}", f"{each.decided:,}") for name, each in tallies.items()]


def not_checked(report: Report) -> str:
    found = measure(report)
    counts = {"display": found.unchecked_displays, "closing remark": found.unchecked_remarks}
    counts |= {"included file": found.unchecked_includes, "skipped passage": found.skipped}
    listed = ", ".join(counted(number, name) for name, number in counts.items() if number)
    return f"Not checked: {listed}." if listed else ""


def in_one_line(report: Report) -> str:
    parts = [f"{name}: {found} found, {read} read, {decided} decided" for name, found, read, decided in rows(report)]
    return f"Coverage of {'; '.join(parts)}. {not_checked(report)}".rstrip()


def causes(report: Report) -> list[Cause]:
    """Those in results, then those in running text, the commonest first. A place counts once."""
    groups: dict[tuple[str, bool], dict[Problem, None]] = {}
    for problem, in_result in _problems(report):
        groups.setdefault((problem.cause or problem.message, in_result), {})[problem] = None
    found = [_cause(*key, list(problems)) for key, problems in groups.items()]
    return sorted(found, key=lambda cause: (not cause.in_result, -cause.count))


def commonest(found: Sequence[Cause]) -> list[Cause]:
    """Running text has far more places than results have, and must not crowd them out."""
    inside, outside = ([cause for cause in found if cause.in_result is wanted] for wanted in (True, False))
    outside = outside[: max(LEAST_OF_RUNNING_TEXT, MOST_CAUSES - len(inside))]
    return inside[: MOST_CAUSES - len(outside)] + outside


def causes_heading(listed: Sequence[Cause], found: Sequence[Cause]) -> str:
    return "Causes" if len(listed) == len(found) else f"The commonest causes, {len(listed)} of {len(found):,}"


def general_fixes(listed: Sequence[Cause]) -> list[str]:
    """Given once, under the list."""
    return list(dict.fromkeys(cause.fix for cause in listed if cause.fix and not cause.first.fix))


def _problems(report: Report) -> Iterator[tuple[Problem, bool]]:
    for result in (*report.results, *report.chains):
        for outcome in result.outcomes:
            yield from ((problem, not result.is_chain) for problem in obstacles(outcome))
    yield from ((problem, False) for problem in report.unchecked if problem.fix)


def _cause(words: str, in_result: bool, problems: Sequence[Problem]) -> Cause:
    first = next((problem for problem in problems if problem.fix), problems[0])
    is_latex = PurePath(first.file or "").suffix.lower() in (".tex", ".sty")
    skip = f"% {SKIP}" if is_latex else f"<!-- {SKIP} -->"
    return Cause(words, in_result, len(problems), first, first.fix or (skip if in_result else ""))
