"""Exercises, submissions and their grades, as plain data that can be pickled."""

from dataclasses import dataclass, field
from enum import StrEnum
from pathlib import Path

from verify.reader.answers import Paper
from verify.results import Outcome, Problem, Result
from verify.terms import Lemma


class Standing(StrEnum):
    CORRECT = "correct"
    INCORRECT = "incorrect"
    INCOMPLETE = "incomplete"
    REVIEW = "review"


class BadExercise(Exception):
    """The exercise or the folder of submissions cannot be used."""

    def __init__(self, *problems: Problem) -> None:
        super().__init__(*problems)
        self.problems = problems

    def __str__(self) -> str:
        return "\n".join(map(str, self.problems))


@dataclass(frozen=True)
class Question:
    """One statement of an exercise, with its settings."""

    id: str
    title: str = ""
    points: float = 1.0
    step: int = 3  # how many facts one step may use
    allowed: tuple[str, ...] | None = None  # the ids of the lemmas that may be used; None for the standard ones
    forbidden: tuple[str, ...] = ()
    declarations: tuple[str, ...] = ()
    hypotheses: tuple[str, ...] = ()
    claim: str = ""
    circular: tuple[str, ...] = ()  # the lemmas and rules that are the claim itself


@dataclass(frozen=True)
class Exercise:
    """It holds nothing of a model proof."""

    path: Path
    questions: tuple[Question, ...]
    digest: str  # of the statements and settings
    paper: Paper | None = field(default=None, repr=False, compare=False)  # what proofs are read against
    proved: tuple[Lemma, ...] = field(default=(), repr=False, compare=False)  # statements that later ones may use

    @property
    def max_score(self) -> float:
        return sum(question.points for question in self.questions)


@dataclass(frozen=True)
class Submission:
    name: str  # the file's name without its suffix, or the student's folder's. No two are equal.
    path: Path  # that file or folder
    files: tuple[Path, ...]  # the documents in it
    digest: str  # of their content
    fault: str = ""  # why it cannot be read at all


@dataclass(frozen=True)
class Mark:
    """One student's answer to one question."""

    question: Question
    status: Standing
    reason: str  # a sentence for the student
    result: Result | None = None  # the teacher's statement, with the student's steps
    step: int | None = None  # the position in `result.steps` of the step that the reason is about
    mistake: str = ""  # equal for like mistakes, and fit to show; empty if the answer is correct

    @property
    def max_score(self) -> float:
        return self.question.points

    @property
    def score(self) -> float | None:
        """None where a person must decide."""
        if self.status is Standing.REVIEW:
            return None
        return self.max_score if self.status is Standing.CORRECT else 0.0

    @property
    def wrong_step(self) -> Outcome | None:
        """The first false step, with its counterexample; or the first that is too large, unread or undecided."""
        return None if self.result is None or self.step is None else self.result.steps[self.step]


@dataclass(frozen=True)
class Grade:
    submission: Submission
    exercise_digest: str
    marks: tuple[Mark, ...]  # one for each question, in order
    seconds: float = 0.0

    @property
    def name(self) -> str:
        return self.submission.name

    @property
    def max_score(self) -> float:
        return sum(mark.max_score for mark in self.marks)

    @property
    def score(self) -> float | None:
        """None if any answer is for review."""
        scores = [mark.score for mark in self.marks if mark.score is not None]
        return sum(scores) if len(scores) == len(self.marks) else None

    @property
    def status(self) -> Standing:
        """The first of review, incorrect and incomplete that any answer has."""
        found = {mark.status for mark in self.marks}
        order = Standing.REVIEW, Standing.INCORRECT, Standing.INCOMPLETE
        return next((each for each in order if each in found), Standing.CORRECT)
