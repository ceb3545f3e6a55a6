"""`verify grade`."""

import sys
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Annotated

import typer
from rich.console import Console

from verify.classroom import BadExercise, Exercise, Grade, Standing, Submission, find_submissions, grade_each
from verify.classroom.delivery import (
    BadGradebook,
    Gradebook,
    ReviewPolicy,
    write_feedback,
    write_gradescope,
    write_totals,
)
from verify.classroom.exercise import read_exercise
from verify.classroom.running import DEFAULT_TIMEOUT_SECONDS
from verify.cli.common import DEFAULTS, INTERRUPTED_STATUS, checked_options, complain
from verify.cli.progress import progress_bar
from verify.report.page import Page
from verify.results import Status

_STATUS_OF = {Standing.CORRECT: Status.SUCCESS, Standing.REVIEW: Status.UNDECIDED}


def grade(
    exercise: Annotated[Path, typer.Argument(metavar="EXERCISE", help="The teacher's .tex or .md file.")],
    submissions: Annotated[Path, typer.Argument(metavar="SUBMISSIONS", help="A folder of submissions, or one file.")],
    output: Annotated[
        Path | None, typer.Option("--output", "-o", metavar="DIR", help="Where the grades and feedback pages go.")
    ] = None,
    single: Annotated[bool, typer.Option("--single", help="The folder is one student's.")] = False,
    gradescope: Annotated[
        Path | None, typer.Option(metavar="FILE", help="Write Gradescope's results.json for one submission.")
    ] = None,
    review: Annotated[
        ReviewPolicy, typer.Option(help="What Gradescope gives an answer for review.")
    ] = ReviewPolicy.HOLD,
    timeout: Annotated[
        float, typer.Option(metavar="SECONDS", help="Time limit for each answer.")
    ] = DEFAULT_TIMEOUT_SECONDS,
    jobs: Annotated[int, typer.Option("--jobs", "-j", metavar="N", help="Answers to grade at once.")] = DEFAULTS.jobs,
) -> None:
    """Grade students' proofs against an exercise, or check your own."""
    checked_options(timeout, jobs)
    page, grades = Page(Console()), list[Grade]()
    with _explained():
        read = read_exercise(exercise)
        found = find_submissions(submissions, read, ignore=filter(None, [output, gradescope]), single=single)
        if gradescope and len(found) > 1:
            raise typer.BadParameter("it takes one submission; add --single if this folder is one student's")
        book = Gradebook(output, read, found, timeout=timeout) if output else None
        try:
            for each in _with_progress(read, list(book.pending) if book else found, timeout, jobs):
                book.keep(each) if book else grades.append(each)
        finally:
            for note in book.publish() if book else ():
                page.line(note)
            grades = book.grades if book else sorted(grades, key=lambda each: each.name)
            for each in grades if not book or submissions.is_file() or single else ():
                write_feedback(page, each)
            if book:
                write_totals(page, book)
        if gradescope:
            write_gradescope(gradescope, grades[0], review)
    if not output and not gradescope:
        statuses = {_STATUS_OF.get(each.status, Status.FAILED) for each in grades}
        raise typer.Exit(min(filter(None, statuses), default=Status.SUCCESS))


@contextmanager
def _explained() -> Iterator[None]:
    try:
        yield
    except KeyboardInterrupt:
        sys.stdout.flush()
        complain("Interrupted. The finished grades are kept.")
        raise typer.Exit(INTERRUPTED_STATUS) from None
    except (BadExercise, BadGradebook, OSError) as error:
        for each in error.problems if isinstance(error, BadExercise) else [error]:
            complain(f"error: {each.filename}: {each.strerror}" if isinstance(each, OSError) else f"error: {each}")
        raise typer.Exit(Status.BAD_INPUT) from None


def _with_progress(exercise: Exercise, submissions: list[Submission], timeout: float, jobs: int) -> Iterator[Grade]:
    with progress_bar("Grading") as progress:
        progress(0, len(submissions))
        for done, each in enumerate(grade_each(exercise, submissions, timeout=timeout, jobs=jobs), 1):
            yield each
            progress(done, len(submissions))
