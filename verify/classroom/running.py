"""Grading a class: each answer is read and judged in a worker, which is killed if it overruns."""

import os
import re
import time
from collections.abc import Iterator, Sequence
from dataclasses import replace

from verify.classroom.exercise import read_exercise
from verify.classroom.grades import Exercise, Grade, Mark, Question, Standing, Submission
from verify.classroom.judgement import Prose, judge
from verify.classroom.matching import Script, read_script
from verify.classroom.steps import Searches
from verify.classroom.submissions import find_submissions
from verify.engine import Options, library
from verify.engine.pool import Ended, Pool, Task, default_jobs
from verify.engine.suites import one_line
from verify.reader.answers import Answer, Paper, read_against
from verify.reader.notation import COMPARISONS, RELATIONS
from verify.reader.passages import where
from verify.reader.tokens import Token, spelling

DEFAULT_TIMEOUT_SECONDS = 30.0  # for each answer
USABLE_TIME = 0.85  # of the time-out: the rest is for searches that overrun
MOST_IDLE_WORDS = 40  # a longer answer with no formula may be a proof in words
MOST_IDLE_WORDS_WITH_MATHS = 6

_CONCLUDING = re.compile(r"\b(?:suffic|enough|remains|(?:gives|yields|proves|implies) the|(?:claim|result) follows)")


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
        yield Grade(each, exercise.digest, tuple(_unread(question, each.fault) for question in questions))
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
    return _failed(question, ended.failure)


def _failed(question: Question, cause: str) -> Mark:
    return Mark(question, Standing.REVIEW, f"The checker failed: {cause}.", mistake="The checker failed")


def _unread(question: Question, cause: str) -> Mark:
    return Mark(question, Standing.REVIEW, f"The submission could not be read: {cause}.", mistake="An unreadable file")


def mark_answer(context: tuple[Exercise, float], task: tuple[Submission, int]) -> Iterator[Mark]:
    """What a worker does."""
    (exercise, timeout), (submission, at) = context, task
    question, deadline = exercise.questions[at], time.monotonic() + USABLE_TIME * timeout
    try:
        if exercise.paper is None:
            raise ValueError("the exercise did not come from read_exercise")
        before = {each.id for each in exercise.questions[:at]}
        known = (*library(), *(each for each in exercise.proved if each.id in before))
        script = read_script(submission, exercise.paper)
        mark = _mark(script.answers.get(at), exercise.paper, at, Searches(question, known, deadline))
        yield _in_view_of(script, mark, is_answered=at in script.answers)
    except Exception as error:
        yield _failed(question, one_line(error))


def _mark(answer: Answer | None, paper: Paper, at: int, searches: Searches) -> Mark:
    nothing = Mark(searches.question, Standing.INCOMPLETE, "No proof was found.", mistake="No proof")
    if answer is None:
        return nothing
    entry = read_against(answer, paper.posed[at], paper)
    reading = entry.readings[0]
    if fault := reading.claim.fault:
        return _unread(searches.question, fault.message)
    written = spelling(answer.proof)
    if not reading.steps:
        most = MOST_IDLE_WORDS_WITH_MATHS if answer.has_maths and not _relations(answer) else MOST_IDLE_WORDS
        if len(written.split()) > most or _relations(answer) > 1:
            reason = "No step of this proof could be read."
            return Mark(searches.question, Standing.REVIEW, reason, mistake=reason.rstrip("."))
        return replace(nothing, reason="The proof has no step that can be checked.")
    ending = re.split(r"\$|\\[\])]|\\end\{[^{}]*\}", written)[-1]
    closes = len(re.findall(r"(?<![\\\w])[^\W\d]{2,}", ending)) > 1
    mark = judge(entry, searches, Prose(closes, closes or bool(_CONCLUDING.search(written.lower()))))
    read = {(part.line, part.column) for part in reading.steps}
    if mark.status is Standing.INCOMPLETE and (missed := [e for e in _opening_signs(answer) if where(e) not in read]):
        line = answer.sources.place(missed[0].line).line
        reason = f'The formula that opens a sentence at line {line} was not read as a step: put "We have" before it.'
        return replace(mark, status=Standing.REVIEW, reason=reason, step=None, mistake="A step that could not be read")
    return mark


def _opening_signs(answer: Answer) -> Iterator[Token]:
    """Those of the inline formulas that open a sentence. The reader may take one for a condition."""
    before, is_inline, is_opening = ".", False, False
    for token in (each for each in answer.proof if not each.is_blank):
        if token.text in ("$", "\\(", "\\)"):
            is_inline = not is_inline
            is_opening = is_inline and before == "."
        elif is_opening and RELATIONS.get(token.text) in COMPARISONS:
            is_opening = False
            yield token
        before = token.text


def _relations(answer: Answer) -> int:
    return sum(RELATIONS.get(token.text) in COMPARISONS for token in answer.proof)


def _in_view_of(script: Script, mark: Mark, *, is_answered: bool) -> Mark:
    """What seems to be missing may be in a part of the submission that was not followed."""
    if mark.status is not Standing.INCOMPLETE:
        return mark
    if script.problems:
        return replace(_unread(mark.question, str(script.problems[0])), result=mark.result)
    if others := [
        each
        for each in script.others
        if _relations(each) > is_answered and (each.is_marked or not is_answered or mark.result is None)
    ]:
        place = others[0].sources.place(others[0].start.line)
        reason = f"{mark.reason} The proof at line {place.line} was not matched to a statement, and is not checked."
        return replace(mark, status=Standing.REVIEW, reason=reason, mistake="A proof of no known statement")
    return mark
