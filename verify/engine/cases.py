"""What is known of one goal, and the verdict that follows from it."""

from dataclasses import dataclass, field, replace

from verify import results
from verify.results import Certificate, Outcome, Record, Verdict
from verify.terms import Goal


@dataclass
class Case:
    step: int | None
    goal: Goal
    outline: Outcome
    conditions: tuple[str, ...] = ()
    proof: Certificate | None = None
    failure: str = "the time ran out before it was tried"
    cut_short: bool = False  # the last search for a proof ran out of time
    proofs_before: int = 0  # how many earlier steps were proved at that search
    trials: results.Trials | None = None
    counterexample: results.Counterexample | None = None
    contradiction: Certificate | None = None
    emptiness: tuple[Verdict, str] | None = None  # no instance exists, and what that means
    awaits_contradiction: bool = False
    remark: str = ""  # on a proof
    records: dict[Verdict, tuple[Record, ...]] = field(default_factory=dict)  # the evidence for each verdict
    errors: list[str] = field(default_factory=list)

    @property
    def is_open(self) -> bool:
        return not (self.proof or self.counterexample or self.emptiness or self.errors)

    @property
    def has_instance(self) -> bool:
        return self.counterexample is not None or (self.trials is not None and self.trials.admissible > 0)

    def outcome(self) -> Outcome:
        found = self._verdict()
        return replace(found, evidence=self.records.get(found.verdict, ()))

    def _verdict(self) -> Outcome:
        base = replace(self.outline, conditions=self.conditions, trials=self.trials)
        errors = list(self.errors)
        if self.counterexample and self.proof:
            errors.append("the kernel proved it and the certifier refuted it, so one of them is unsound")
        if errors:
            reason = "internal error: " + "; ".join(errors)
            return replace(base, reason=reason, internal_error=True)
        if self.counterexample:
            return replace(base, verdict=Verdict.REFUTED, counterexample=self.counterexample)
        if self.emptiness:
            return replace(base, verdict=self.emptiness[0], reason=self.emptiness[1], certificate=self.contradiction)
        if self.proof and self.awaits_contradiction:
            return replace(base, reason="no trial met the hypotheses, which may contradict each other")
        if self.proof and self.conditions and self.trials and self.trials.run and not self.has_instance:
            return replace(base, reason="it holds where it is defined, but no trial met the conditions for that")
        if self.proof:
            return replace(base, verdict=Verdict.PROVED, certificate=self.proof, reason=self.remark)
        return replace(base, reason=self.failure)
