"""What a replay found, as plain data."""

from dataclasses import dataclass

from verify.results import Status, Verdict


@dataclass(frozen=True)
class Finding:
    part: str  # "statement", "claim" or "step 2"
    message: str
    is_failure: bool = True  # or else only the report's words differ from what was checked

    def __str__(self) -> str:
        return f"{self.part}: {self.message}"


@dataclass(frozen=True)
class Replayed:
    """One result of the report."""

    id: str
    verdict: Verdict | None = None  # the claim's, if that was confirmed
    confirmed: tuple[Verdict, ...] = ()  # of the claim and the steps
    undecided: int = 0  # claims and steps that have no evidence to replay
    findings: tuple[Finding, ...] = ()
    statement: tuple[str, ...] = ()  # as it was checked, if the report words it otherwise

    @property
    def ok(self) -> bool:
        return not self.findings

    @property
    def fails(self) -> bool:
        """In more than its wording."""
        return any(finding.is_failure for finding in self.findings)


@dataclass(frozen=True)
class Replay:
    results: tuple[Replayed, ...] = ()
    failures: tuple[str, ...] = ()  # of the report as a whole
    problem: str = ""  # why it could not be replayed at all

    def __bool__(self) -> bool:
        """So that `assert replay(…)` means what it says."""
        return self.ok

    @property
    def ok(self) -> bool:
        return self.status is Status.SUCCESS

    @property
    def status(self) -> Status:
        if self.problem:
            return Status.BAD_INPUT
        if self.failures or any(result.fails for result in self.results):
            return Status.FAILED
        return Status.SUCCESS if all(result.ok for result in self.results) else Status.UNDECIDED
