"""One answer, from the student's files to its mark. What was not read is never held against the student."""

import re
import time
from collections.abc import Iterator
from dataclasses import replace

from verify.classroom.grades import Exercise, Mark, Question, Standing, Submission
from verify.classroom.judgement import Prose, judge
from verify.classroom.matching import Script, read_script
from verify.classroom.steps import Searches
from verify.engine import library
from verify.engine.suites import one_line
from verify.reader.answers import Answer, Paper, read_against
from verify.reader.notation import COMPARISONS, RELATIONS
from verify.reader.passages import where
from verify.reader.tokens import Token, spelling

USABLE_TIME = 0.85  # of the time-out: the rest is for searches that overrun
MOST_IDLE_WORDS = 40  # a longer answer with no formula may be a proof in words
MOST_IDLE_WORDS_WITH_MATHS = 6

_CONCLUDING = re.compile(r"\b(?:suffic|enough|remains|(?:gives|yields|proves|implies) the|(?:claim|result) follows)")


def mark_answer(context: tuple[Exercise, float], task: tuple[Submission, int]) -> Iterator[Mark]:
    """What a worker does: the context has the time-out, and the task the question's position."""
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
        yield failed(question, one_line(error))


def _mark(answer: Answer | None, paper: Paper, at: int, searches: Searches) -> Mark:
    nothing = Mark(searches.question, Standing.INCOMPLETE, "No proof was found.", mistake="No proof")
    if answer is None:
        return nothing
    entry = read_against(answer, paper.posed[at], paper)
    reading = entry.readings[0]
    if fault := reading.claim.fault:
        return unread(searches.question, fault.message)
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
        return replace(unread(mark.question, str(script.problems[0])), result=mark.result)
    if others := [
        each
        for each in script.others
        if _relations(each) > is_answered and (each.is_marked or not is_answered or mark.result is None)
    ]:
        place = others[0].sources.place(others[0].start.line)
        reason = f"{mark.reason} The proof at line {place.line} was not matched to a statement, and is not checked."
        return replace(mark, status=Standing.REVIEW, reason=reason, mistake="A proof of no known statement")
    return mark


def failed(question: Question, cause: str) -> Mark:
    return Mark(question, Standing.REVIEW, f"The checker failed: {cause}.", mistake="The checker failed")


def unread(question: Question, cause: str) -> Mark:
    return Mark(question, Standing.REVIEW, f"The submission could not be read: {cause}.", mistake="An unreadable file")
