"""Lemmas, their proofs' steps, and where the author wrote them."""

from dataclasses import dataclass

from verify.terms.term import Term


@dataclass(frozen=True)
class Source:
    """Lines and columns count from 1."""

    file: str
    line: int
    column: int = 1

    def __str__(self) -> str:
        return f"{self.file}:{self.line}:{self.column}"


@dataclass(frozen=True)
class Goal:
    """What one verdict is about. Every free variable and space is universally quantified."""

    hypotheses: tuple[Term, ...]
    conclusion: Term


@dataclass(frozen=True)
class Hypothesis:
    formula: Term
    source: Source | None = None


@dataclass(frozen=True)
class Reason:
    """A hint, never trusted: the id of a result or rule, or free text.

    `bindings` gives values to the cited result's variables, by name.
    """

    text: str
    bindings: tuple[tuple[str, Term], ...] = ()


@dataclass(frozen=True)
class Branch:
    """A part of a proof, as its author laid it out. No verdict depends on it."""

    kind: str  # "case", "base", "inductive", "contradiction", "direction" or "part"
    assumed: tuple[Term, ...] = ()  # these are in its steps' `given` too
    source: Source | None = None  # where it opens


@dataclass(frozen=True)
class Step:
    """One relation of a proof. It is judged under the lemma's hypotheses and `given`, never under other steps."""

    formula: Term
    given: tuple[Term, ...] = ()  # what the proof has introduced, such as "let t ∈ [0, 1]"
    reasons: tuple[Reason, ...] = ()
    source: Source | None = None
    continues: bool = False  # its left side is the right side of the step before
    under: tuple[Branch, ...] = ()  # outermost first


@dataclass(frozen=True)
class Lemma:
    id: str
    hypotheses: tuple[Hypothesis, ...]
    claim: Term
    steps: tuple[Step, ...] = ()
    reasons: tuple[Reason, ...] = ()  # for the claim
    title: str = ""
    source: Source | None = None
    erratum: bool = False  # known to be false, in its claim or in a step
    standard: bool = False  # later results may use it without citing it

    def __hash__(self) -> int:
        """Of a few of the fields that `==` compares, so that it costs the same however long the proof is."""
        return hash((self.id, self.claim, len(self.hypotheses), self.steps[-1].formula if self.steps else None))

    def goal(self, step: Step | None = None) -> Goal:
        """Of one step, or of the claim."""
        hypotheses = tuple(hypothesis.formula for hypothesis in self.hypotheses)
        return Goal(hypotheses, self.claim) if step is None else Goal(hypotheses + step.given, step.formula)
