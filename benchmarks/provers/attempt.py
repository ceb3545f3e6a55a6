"""What one prover made of one goal."""

from dataclasses import dataclass
from enum import StrEnum

from ..isolation import TIMED_OUT, Lost


class Answer(StrEnum):
    PROVED = "proved"
    SATISFIABLE = "sat"  # values meet the facts and break the claim
    UNKNOWN = "gave up"
    TIME_OUT = "time-out"
    CRASH = "crash"
    NOT_TRIED = "–"


@dataclass(frozen=True)
class Attempt:
    answer: Answer
    seconds: float = 0.0
    note: str = ""

    @staticmethod
    def of(result: "Attempt | Lost", limit: float) -> "Attempt":
        """A crash is charged no time, which can only favour the prover that crashed."""
        if isinstance(result, Attempt):
            return result
        return Attempt(Answer.TIME_OUT, limit) if result == TIMED_OUT else Attempt(Answer.CRASH, 0.0, result.reason)

    @property
    def is_proof(self) -> bool:
        return self.answer is Answer.PROVED
