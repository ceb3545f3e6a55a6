"""The class's scores, mistakes and answers to review."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import dataclass

from verify.classroom.delivery.ledger import Entry
from verify.classroom.delivery.merging import heading
from verify.classroom.delivery.spreadsheet import SCORE, as_number, number
from verify.classroom.grades import Grade, Mark, Standing

MOST_BARS = 11


@dataclass(frozen=True)
class Student:
    """A grade, with the scores that the table has for it."""

    grade: Grade
    entry: Entry

    @property
    def score(self) -> float | None:
        return number(self.entry.edits.get(SCORE, self.entry.cells[SCORE]))

    @property
    def is_edited(self) -> bool:
        return SCORE in self.entry.edits or any(map(self.has_edited, self.grade.marks))

    def has_edited(self, mark: Mark) -> bool:
        return heading(mark.question, SCORE) in self.entry.edits

    def score_of(self, mark: Mark) -> float | None:
        return number(self.entry.edits[heading(mark.question, SCORE)]) if self.has_edited(mark) else mark.score

    def awaits_review(self, mark: Mark) -> bool:
        return self.score is None and self.score_of(mark) is None


Answer = tuple[Student, Mark]


def answers(students: Sequence[Student]) -> list[Answer]:
    return [(student, mark) for student in students for mark in student.grade.marks]


def to_review(students: Sequence[Student]) -> list[Answer]:
    return [(student, mark) for student, mark in answers(students) if student.awaits_review(mark)]


def mistakes(students: Sequence[Student]) -> list[list[Answer]]:
    """Like mistakes together, the commonest first."""
    groups = defaultdict(list)
    for student, mark in answers(students):
        if mark.status in (Standing.INCORRECT, Standing.INCOMPLETE):
            groups[mark.question.id, mark.status, mark.mistake or mark.reason].append((student, mark))
    return sorted(groups.values(), key=len, reverse=True)


def standings(found: Sequence[Grade | Mark]) -> dict[Standing, int]:
    counts = Counter(each.status for each in found)
    return {standing: counts[standing] for standing in Standing}


def distribution(students: Sequence[Student]) -> list[tuple[str, int]]:
    """How many have each score, or each range of scores if there are many, from the highest."""
    counts = Counter(student.score for student in students if student.score is not None)
    if len(counts) <= MOST_BARS:
        return [(as_number(score), counts[score]) for score in sorted(counts, reverse=True)]
    lowest, bars = min(counts), MOST_BARS - 1
    width = (max(counts) - lowest) / bars
    binned = Counter(min(int((score - lowest) / width), bars - 1) for score in counts.elements())
    return [(f"{lowest + n * width:.4g} to {lowest + (n + 1) * width:.4g}", binned[n]) for n in reversed(range(bars))]
