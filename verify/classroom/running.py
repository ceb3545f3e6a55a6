"""Grading a class: each answer is read and judged in a worker, which is killed if it overruns."""

import os
from collections.abc import Iterator, Sequence

from verify.classroom.exercise import read_exercise
from verify.classroom.grades import Exercise, Grade, Mark, Question, Standing, Submission
from verify.classroom.marking import failed, mark_answer, unread
from verify.classroom.submissions import find_submissions
from verify.engine import Options
from verify.engine.pool import Ended, Pool, Task, default_jobs

DEFAULT_TIMEOUT_SECONDS = 30.0  # for each answer


def grade(
    exercise: str | os.PathLike[str],
    submissions: str | os.PathLike[str],
    *,
    timeout: float = DEFAULT_TIMEOUT_SECONDS,
    jobs: int | None = None,
) -> list[Grade]:
    """The grades of a folder of submissions, by name, or of one file. Raises `BadExercise`."""
    read = read_exercise(exercise)
    found = grade_each(read, find_submissions(submissions, read), timeout=timeout, jobs=jobs)
    return sorted(found, key=lambda each: each.name)


def grade_each(
    exercise: Exercise,
    submissions: Sequence[Submission],
    *,
    timeout: float = DEFAULT_TIMEOUT_SECONDS,
    jobs: int | None = None,
) -> Iterator[Grade]:
    """Each submission's grade as soon as it is finished. `timeout` is in seconds for each answer."""
    options = Options(timeout=timeout, jobs=default_jobs() if jobs is None else jobs)
    questions, context = exercise.questions, (exercise, timeout)
    for each in (each for each in submissions if each.fault):
        yield Grade(each, exercise.digest, tuple(unread(question, each.fault) for question in questions))
    readable = [each for each in submissions if not each.fault]
    tasks = [Task(context, (each, at), timeout) for each in readable for at in range(len(questions))]
    if not tasks:
        return
    ended: list[dict[int, Ended[Mark]]] = [{} for _ in readable]
    with Pool(mark_answer, options.jobs) as pool:
        for task in pool.run(tasks):
            student, at = divmod(task.index, len(questions))
            own = ended[student]
            own[at] = task
            if len(own) == len(questions):
                marks = tuple(_mark_of(own[at], question, timeout) for at, question in enumerate(questions))
                yield Grade(readable[student], exercise.digest, marks, sum(each.seconds for each in own.values()))
                own.clear()


def _mark_of(ended: Ended[Mark], question: Question, timeout: float) -> Mark:
    if ended.values:
        return ended.values[-1]
    if ended.timed_out:
        reason = f"Checking was stopped at the time-out of {timeout:g} s."
        return Mark(question, Standing.REVIEW, reason, mistake="The time ran out")
    return failed(question, ended.failure)
