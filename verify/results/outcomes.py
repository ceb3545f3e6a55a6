"""Verdicts on steps, results and whole runs."""

from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from enum import IntEnum, StrEnum

from verify.results.instances import Counterexample, Trials


class Verdict(StrEnum):
    PROVED = "proved"
    REFUTED = "refuted"
    VACUOUS = "vacuous"
    UNDECIDED = "undecided"
    UNSUPPORTED = "unsupported"
    UNREADABLE = "unreadable"


class Status(IntEnum):
    """The command's exit status. Of those that apply, the lowest but 0 wins."""

    SUCCESS = 0
    FAILED = 1
    BAD_INPUT = 2
    UNDECIDED = 3


_STATUS_OF = {
    Verdict.PROVED: Status.SUCCESS,
    Verdict.REFUTED: Status.FAILED,
    Verdict.VACUOUS: Status.FAILED,
    Verdict.UNDECIDED: Status.UNDECIDED,
    Verdict.UNSUPPORTED: Status.UNDECIDED,
    Verdict.UNREADABLE: Status.BAD_INPUT,
}


def _prevailing(statuses: list[Status]) -> Status:
    return min(filter(None, statuses), default=Status.SUCCESS)


@dataclass(frozen=True)
class Problem:
    """Input that could not be checked or read: a missing file, a mistyped id, a broken suite, or part of a document."""

    message: str
    file: str | None = None
    line: int | None = None
    column: int | None = None
    excerpt: str = ""  # the document's line
    cause: str = ""  # shared by all problems of its kind, where the message names particulars
    fix: str = ""  # a comment that would help, as it is typed in that file
    is_emptiness: bool = False  # a document was read, and holds nothing to check

    def __str__(self) -> str:
        where = place(self.file, self.line, self.column)
        return f"{where}: {self.message}" if where else self.message


def place(file: str | None, line: int | None, column: int | None = None) -> str:
    return ":".join(str(part) for part in (file, line, line and column) if part) if file else ""


@dataclass(frozen=True)
class Certificate:
    """An account of what the kernel accepted: a proof of the relation, or of a contradiction."""

    words: tuple[str, ...]
    rules: tuple[str, ...]  # also those under the cited results
    citations: tuple[str, ...]


@dataclass(frozen=True)
class Record:
    """A statement, theorem or counterexample as JSON, which `verify.evidence` writes and checks."""

    key: str
    text: str = field(repr=False)


@dataclass(frozen=True)
class Outcome:
    """The verdict on one claim or step, and its evidence."""

    formula: str
    line: int | None
    verdict: Verdict = Verdict.UNDECIDED
    reason: str = ""  # why it is undecided or vacuous
    given: tuple[str, ...] = ()  # the step's own assumptions
    conditions: tuple[str, ...] = ()  # the relation is checked only where these hold
    certificate: Certificate | None = None
    trials: Trials | None = None
    counterexample: Counterexample | None = None
    internal_error: bool = False  # the checker failed or contradicted itself
    column: int | None = None  # in a document
    fault: Problem | None = None  # what is unreadable or unsupported
    partial: tuple[Problem, ...] = ()  # why the context is partial, or what is ambiguous
    instance: Counterexample | None = None  # it breaks the relation as understood, but refutes nothing
    label: str = ""  # of a part of the claim, such as (i) or ⇒
    file: str | None = None  # where it is not its result's, as when a proof is in an included file
    # The rest is filled only in a run that keeps evidence.
    step: int | None = None  # its place among the steps of the result's `statement`
    symbols: tuple[str, ...] = ()  # declarations and definitions that the result's text leaves out
    evidence: tuple[Record, ...] = ()  # those that it cites, and then its own

    @property
    def is_decided(self) -> bool:
        return self.verdict in (Verdict.PROVED, Verdict.REFUTED, Verdict.VACUOUS)

    @property
    def tested(self) -> bool:
        return self.trials is not None and self.trials.admissible > 0


@dataclass(frozen=True)
class Result:
    """One lemma. Its verdict is its claim's, whatever its steps' are."""

    id: str
    title: str
    file: str | None
    line: int | None
    claim: Outcome
    steps: tuple[Outcome, ...] = ()
    declarations: tuple[str, ...] = ()
    hypotheses: tuple[str, ...] = ()
    erratum: bool = False
    supporting: bool = False  # a bundled lemma that only serves others
    is_chain: bool = False  # it is in `Report.chains`: it has steps, and its `claim` is only a placeholder
    seconds: float = 0.0
    cached: bool = False  # nothing was searched for: its evidence came from the cache, and was checked again
    unread: tuple[Problem, ...] = ()  # what a document's statement says beyond `hypotheses`
    parts: tuple[Outcome, ...] = ()  # of a claim that has several conclusions, or two directions
    remarks: tuple[Problem, ...] = ()  # what the statement closes with that is not checked, such as O(1/k)
    definitions: tuple[tuple[str, str], ...] = ()  # each property that it names, and what that means here
    statement: Record | None = None  # in a run that keeps evidence

    def __bool__(self) -> bool:
        return self.ok

    def __str__(self) -> str:
        inner = self.named[: len(self.steps) + len(self.parts)]
        faults = [f"{name} {each.verdict}" for name, each in inner if each.verdict != Verdict.PROVED]
        return "; ".join([f"{self.id}: {'a chain' if self.is_chain else self.verdict}", *faults])

    @property
    def verdict(self) -> Verdict:
        return self.claim.verdict

    @property
    def counterexample(self) -> Counterexample | None:
        return self.claim.counterexample

    @property
    def outcomes(self) -> tuple[Outcome, ...]:
        """The steps, the claim's parts, then the claim."""
        return tuple(outcome for _, outcome in self.named)

    @property
    def named(self) -> list[tuple[str, Outcome]]:
        """`outcomes`, as a report calls them."""
        steps = [(f"step {number}", step) for number, step in enumerate(self.steps, 1)]
        parts = [(f"part {each.label.removeprefix('part ') or n}", each) for n, each in enumerate(self.parts, 1)]
        return steps if self.is_chain else [*steps, *parts, ("the claim", self.claim)]

    def place_of(self, outcome: Outcome) -> str:
        return place(outcome.file or self.file, outcome.line, outcome.column)

    @property
    def internal_error(self) -> bool:
        return any(outcome.internal_error for outcome in self.outcomes)

    @property
    def status(self) -> Status:
        verdicts = {outcome.verdict for outcome in self.outcomes}
        if not self.erratum:
            status = _prevailing([_STATUS_OF[verdict] for verdict in verdicts])
        else:
            status = Status.SUCCESS if Verdict.REFUTED in verdicts else Status.FAILED
        return status or (Status.UNDECIDED if self.internal_error else Status.SUCCESS)

    @property
    def ok(self) -> bool:
        """The claim and every step are proved, or this is an erratum and one of them is refuted."""
        return self.status is Status.SUCCESS


@dataclass(frozen=True)
class Report:
    """The results in the order asked for. `report[0]` and `report["prop22"]` both give one."""

    results: tuple[Result, ...]
    problems: tuple[Problem, ...] = ()
    seconds: float = 0.0
    interrupted: bool = False
    chains: tuple[Result, ...] = ()  # in running text, under a partial context
    unchecked: tuple[Problem, ...] = ()  # displays that belong to no result or chain
    sources: tuple[str, ...] = ()  # every file that was read, with those that it includes
    settings: tuple[tuple[str, float], ...] = ()  # the seed and the limits

    def __post_init__(self) -> None:
        object.__setattr__(self, "chains", tuple(replace(chain, is_chain=True) for chain in self.chains))

    def __iter__(self) -> Iterator[Result]:
        return iter(self.results)

    def __str__(self) -> str:
        return "\n".join([*map(str, self.results), *(f"error: {problem}" for problem in self.problems)])

    def __len__(self) -> int:
        return len(self.results)

    def __bool__(self) -> bool:
        """So that `assert verify.check(…)` means what it says."""
        return self.ok

    def __getitem__(self, key: int | str) -> Result:
        if isinstance(key, int):
            return self.results[key]
        matches = [result for result in self.results if result.id == key]
        if len(matches) != 1:
            raise KeyError(f"{len(matches)} results have the id {key!r}")
        return matches[0]

    @property
    def ok(self) -> bool:
        return self.status() is Status.SUCCESS

    def status(self, *, only_refuted_fails: bool = False) -> Status:
        """Chains count only where there is no result, and then never as a failure: their context is partial."""
        statuses = [result.status for result in self.results]
        if only_refuted_fails:
            statuses = [status for status in statuses if status is Status.FAILED]
        elif not self.results:
            verdicts = {step.verdict for chain in self.chains for step in chain.steps}
            if verdicts != {Verdict.PROVED}:
                statuses.append(Status.UNDECIDED if verdicts else Status.BAD_INPUT)
        if any(not (only_refuted_fails and problem.is_emptiness) for problem in self.problems):
            statuses.append(Status.BAD_INPUT)
        if self.interrupted or any(result.internal_error for result in self.results or self.chains):
            statuses.append(Status.UNDECIDED)
        return _prevailing(statuses)
