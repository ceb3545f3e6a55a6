"""What a probe found, as plain data. Formulas are already text, and exact numbers are fractions."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from enum import StrEnum
from fractions import Fraction

from verify.results import Outcome, Problem, Result, Status, Verdict


class Need(StrEnum):
    NEEDED = "needed"
    NOT_NEEDED = "not needed"
    UNDECIDED = "undecided"


@dataclass(frozen=True)
class Necessity:
    """The claim without one hypothesis."""

    hypothesis: str
    kept: tuple[str, ...]  # what it implied and the statement needs to make sense, such as differentiability
    outcome: Outcome

    @property
    def need(self) -> Need:
        return {Verdict.REFUTED: Need.NEEDED, Verdict.PROVED: Need.NOT_NEEDED}.get(self.outcome.verdict, Need.UNDECIDED)


@dataclass(frozen=True)
class Sharpness:
    """How near one inequality of the claim comes to equality: 1 is sharp."""

    formula: str
    ratio: float | None = None  # the largest that was sampled
    instance: tuple[tuple[str, str], ...] = ()  # which attains it
    certified: Fraction | None = None  # the ratio provably exceeds this
    outcome: Outcome | None = None  # the refutation of the inequality, tightened by that factor


@dataclass(frozen=True)
class End:
    """The claim at one value of a constant."""

    value: Fraction
    outcome: Outcome


@dataclass(frozen=True)
class Bracket:
    constant: str
    is_factor: bool = False  # the values are those of c in c·constant
    proved: End | None = None
    refuted: End | None = None
    note: str = ""  # why an end is missing, or the ends are further apart than was asked

    @property
    def width(self) -> Fraction | None:
        return abs(self.proved.value - self.refuted.value) if self.proved and self.refuted else None


@dataclass(frozen=True)
class Change:
    """One edit, and the verdict after it: a repair, or a mutant."""

    target: str  # what is judged: "the claim" or "step 2"
    kind: str
    before: str  # the whole formula that is edited; empty if one is added
    after: str
    in_hypotheses: bool
    outcome: Outcome


@dataclass(frozen=True)
class Repairs:
    """Those of one false step or claim, the smallest first. Each is proved."""

    target: str
    outcome: Outcome  # its refutation
    found: tuple[Change, ...] = ()
    tried: int = 0
    note: str = ""


@dataclass(frozen=True)
class Probe:
    """The answers for one result."""

    result: Result  # as `check` gives it
    hypotheses: tuple[Necessity, ...] = ()
    sharpness: tuple[Sharpness, ...] = ()
    bracket: Bracket | None = None
    repairs: tuple[Repairs, ...] = ()
    mutants: tuple[Change, ...] = ()
    notes: tuple[str, ...] = ()  # why a question was not asked
    errors: tuple[str, ...] = ()  # faults in verify itself, such as a mutant that is both proved and refuted

    @property
    def mutant_counts(self) -> dict[Verdict, int]:
        counts = Counter(mutant.outcome.verdict for mutant in self.mutants)
        return {each: counts[each] for each in (Verdict.REFUTED, Verdict.PROVED, Verdict.VACUOUS, Verdict.UNDECIDED)}


@dataclass(frozen=True)
class ProbeReport:
    """`report[0]` and `report["prop22"]` both give one result's answers."""

    probes: tuple[Probe, ...]
    problems: tuple[Problem, ...] = ()
    seconds: float = 0.0
    interrupted: bool = False

    def __iter__(self) -> Iterator[Probe]:
        return iter(self.probes)

    def __len__(self) -> int:
        return len(self.probes)

    def __getitem__(self, key: int | str) -> Probe:
        if isinstance(key, int):
            return self.probes[key]
        matches = [probe for probe in self.probes if probe.result.id == key]
        if len(matches) != 1:
            raise KeyError(f"{len(matches)} results have the id {key!r}")
        return matches[0]

    @property
    def status(self) -> Status:
        """A probe asks questions, so no answer is a failure."""
        if self.problems or not self.probes or any(probe.result.verdict is Verdict.UNREADABLE for probe in self):
            return Status.BAD_INPUT
        return Status.UNDECIDED if self.interrupted or any(probe.errors for probe in self) else Status.SUCCESS
