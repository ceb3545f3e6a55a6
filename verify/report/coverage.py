"""How much of the documents was checked, and what stands in the way of the rest."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from pathlib import PurePath

from verify.report.evidence import told
from verify.report.page import counted
from verify.results import SKIPPED, Outcome, Problem, Report, Result, Verdict, place

HEADINGS = ("coverage", "found", "read", "decided")
MOST_CAUSES = 8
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
    count: int  # of places
    first: Problem  # the first that has a fix of its own, if any has
    advice: str  # what the comment does
    fix: str

    @property
    def example(self) -> str:
        where = place(self.first.file, self.first.line, self.first.column)
        detail = "" if self.first.message == self.words else f": {self.first.message}"
        return f"{'As at' if self.count > 1 else 'At'} {where}{detail}"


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
    skipped = sum(each.cause == SKIPPED for each in report.unchecked)
    includes = sum(each.cause.startswith(INCLUDE) for each in report.unchecked)
    return Coverage(
        _tally([result.claim for result in report]),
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
    tallies = {"statements": found.statements, "steps of their proofs": found.steps}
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
    """The commonest first. A place counts once, however many steps it holds back."""
    groups: dict[str, dict[Problem, bool]] = {}
    for problem, is_in_result in _problems(report):
        groups.setdefault(problem.cause or problem.message, {}).setdefault(problem, is_in_result)
    return sorted((_cause(*group) for group in groups.items()), key=lambda cause: -cause.count)


def causes_heading(listed: Sequence[Cause], found: Sequence[Cause]) -> str:
    return "Causes" if len(listed) == len(found) else f"The {len(listed)} commonest causes, of {len(found):,}"


def _problems(report: Report) -> Iterator[tuple[Problem, bool]]:
    for result in (*report.results, *report.chains):
        for outcome in result.outcomes:
            yield from ((problem, not result.is_chain) for problem in obstacles(outcome))
    yield from ((problem, False) for problem in report.unchecked if problem.cause != SKIPPED)


def _cause(words: str, problems: dict[Problem, bool]) -> Cause:
    if helped := _first(problem for problem in problems if problem.fix):
        return Cause(words, len(problems), helped, "Add:", helped.fix)
    if skippable := _first(problem for problem, is_in_result in problems.items() if is_in_result):
        is_markdown = PurePath(skippable.file or "").suffix.lower() not in (".tex", ".sty")
        comment = f"<!-- {SKIP} -->" if is_markdown else f"% {SKIP}"
        return Cause(words, len(problems), skippable, "Reword it, or put before the result:", comment)
    return Cause(words, len(problems), next(iter(problems)), "", "")


def _first(problems: Iterable[Problem]) -> Problem | None:
    return next(iter(problems), None)
