"""The output folder, as the command uses it."""

import os
from collections.abc import Iterable
from pathlib import Path

from verify.classroom.delivery import overview, storage
from verify.classroom.delivery.feedback import for_student
from verify.classroom.delivery.ledger import Ledger
from verify.classroom.delivery.merging import FEEDBACK, merge
from verify.classroom.delivery.names import fingerprint
from verify.classroom.delivery.overview import Student
from verify.classroom.delivery.pages import feedback_page, summary_page
from verify.classroom.delivery.spreadsheet import BadGradebook
from verify.classroom.grades import Exercise, Grade, Standing, Submission
from verify.report.destination import write_atomically
from verify.report.page import Page, counted

TABLE, SUMMARY, RECORDS = "grades.csv", "summary.html", "records"


class Gradebook:
    """Grade what is `pending`, `keep` each grade as it comes, and `publish`, even after an interruption.

    It raises `BadGradebook` at once if the table could not be merged, so that no time is spent on grading.
    """

    def __init__(self, folder: Path, exercise: Exercise, submissions: Iterable[Submission], *, timeout: float) -> None:
        self.folder, self._exercise, self._timeout = folder, exercise, timeout
        self._submissions = list(submissions)
        self._students: list[Student] = []
        try:
            self._grades = {each.name: self._stored(each) for each in self._submissions}
            ledger = self._ledger()
            merge(ledger.sheet, ledger.entries, exercise, self._grades)
            for each in folder, folder / RECORDS, folder / FEEDBACK:
                each.mkdir(parents=True, exist_ok=True)
                if not os.access(each, os.W_OK):
                    raise BadGradebook(f"cannot write to {each}: permission denied")
        except OSError as error:
            raise BadGradebook(f"cannot use {error.filename or folder}: {error.strerror}") from None
        self.reused = len(self.grades)

    @property
    def pending(self) -> list[Submission]:
        return [each for each in self._submissions if self._grades[each.name] is None]

    @property
    def grades(self) -> list[Grade]:
        return [grade for grade in self._grades.values() if grade]

    @property
    def to_review(self) -> int:
        """How many of the published submissions have no score yet."""
        return sum(student.score is None for student in self._students)

    def keep(self, grade: Grade) -> None:
        storage.store(self._record(grade.name), grade, self._timeout)
        self._grades[grade.name] = grade

    def publish(self) -> list[str]:
        """Writes the table and the pages, and gives the notes for the teacher."""
        grades = {name: grade and for_student(grade) for name, grade in self._grades.items()}
        ledger = self._ledger()  # read again: the teacher may have saved it during the run
        merged = merge(ledger.sheet, ledger.entries, self._exercise, grades)
        ledger.save(merged.sheet, merged.entries)
        earlier = {name: self._earlier(name) for name in merged.absent}
        self._students = []
        for name, entry in merged.entries.items():
            page = self.folder / FEEDBACK / entry.page
            if grade := grades.get(name) or earlier.get(name):
                self._students.append(Student(grade, entry))
                _write(page, feedback_page(self._students[-1]))
            elif name in grades:
                page.unlink(missing_ok=True)  # it is about work that has changed
        _write(self.folder / SUMMARY, summary_page(self._exercise, self._students, merged.notes))
        return merged.notes

    def _ledger(self) -> Ledger:
        return Ledger(self.folder / TABLE, self.folder / RECORDS)

    def _record(self, name: str) -> Path:
        return self.folder / RECORDS / f"{fingerprint(name)}.json"

    def _stored(self, submission: Submission) -> Grade | None:
        if not (stored := storage.load(self._record(submission.name))):
            return None
        grade, timeout = stored
        then, now = ((each.name, each.digest, each.fault) for each in (grade.submission, submission))
        is_current = then == now and grade.exercise_digest == self._exercise.digest
        deserves_longer = grade.status is Standing.REVIEW and self._timeout > timeout
        return grade if is_current and not deserves_longer else None

    def _earlier(self, name: str) -> Grade | None:
        """The grade of a submission that is not in this run, as when only a late one is graded."""
        stored = storage.load(self._record(name))
        return for_student(stored[0]) if stored and stored[0].exercise_digest == self._exercise.digest else None


def _write(path: Path, page: str) -> None:
    content = page.encode()
    if not path.is_file() or path.read_bytes() != content:
        write_atomically(path, content)


def write_totals(page: Page, book: Gradebook) -> None:
    counts = ", ".join(f"{count} {standing}" for standing, count in overview.standings(book.grades).items())
    page.line(f"{counted(len(book.grades), 'submission')}: {counts}", style="bold")
    if book.reused:
        page.line(f"{counted(book.reused, 'grade')} came from an earlier run.")
    if book.to_review:
        page.line(f"{counted(book.to_review, 'score is', 'scores are')} blank, for you to decide.", style="yellow")
    for words, name in ("Grades:  ", TABLE), ("Summary: ", SUMMARY), ("Feedback:", FEEDBACK):
        page.line(f"{words} {book.folder / name}")
