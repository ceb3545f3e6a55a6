"""What a student is told, and its form on a terminal."""

import os
import sys
from dataclasses import replace
from pathlib import Path

import verify
from verify.classroom.delivery.spreadsheet import as_number
from verify.classroom.grades import Grade, Mark, Question, Standing, Submission
from verify.report import evidence
from verify.report.detail import write_faults
from verify.report.evidence import Remark
from verify.report.page import Page
from verify.results import Outcome, Problem, Result, Verdict

STYLES = {
    Standing.CORRECT: "green",
    Standing.INCORRECT: "red",
    Standing.INCOMPLETE: "yellow",
    Standing.REVIEW: "cyan",
}
STEP_HEADINGS = {
    Standing.CORRECT: "The step in question",
    Standing.INCORRECT: "The first wrong step",
    Standing.INCOMPLETE: "Where the proof needs more",
    Standing.REVIEW: "What a person must look at",
}
NOT_A_ZERO = "This is not a zero: the checker could not decide, so a person must."


def points(score: float | None, most: float) -> str:
    out_of = f"{as_number(most)} {'point' if most == 1 else 'points'}"
    return f"no score yet, out of {out_of}" if score is None else f"{as_number(score)} of {out_of}"


def title(question: Question) -> str:
    return evidence.title(question.id, question.title)


def statement(question: Question) -> list[Remark]:
    return [
        *([Remark("Let", "; ".join(question.declarations))] if question.declarations else []),
        *(Remark("Assume", hypothesis) for hypothesis in question.hypotheses),
        *([Remark("Prove", question.claim)] if question.claim else []),
    ]


def for_student(grade: Grade) -> Grade:
    """Without the folders of the grading machine, or certificates, which would fill a gap in the proof."""
    return replace(grade, marks=tuple(map(_Screen(grade.submission).mark, grade.marks)))


class _Screen:
    def __init__(self, submission: Submission) -> None:
        folders = submission.path.parent, Path(verify.__file__).parents[1], Path(sys.prefix), Path(sys.base_prefix)
        forms = {form for folder in folders for form in (folder.absolute(), Path(os.path.realpath(folder)))}
        self._short = {f"{form}{os.sep}": "" for form in forms if form.name}
        # A relative folder alone could be part of a formula, as in s/2.
        self._short |= {str(path): path.name for path in (submission.path, *submission.files) if path.name}

    def mark(self, mark: Mark) -> Mark:
        if (result := mark.result) is not None:
            result = replace(result, file=_name(result.file), steps=tuple(map(self._step, result.steps)))
        return replace(mark, reason=self._text(mark.reason), mistake=self._text(mark.mistake), result=result)

    def _step(self, step: Outcome) -> Outcome:
        found, instance = (
            each and replace(each, script=self._text(each.script)) for each in (step.counterexample, step.instance)
        )
        return replace(
            step,
            file=_name(step.file),
            reason=self._text(step.reason),
            fault=step.fault and self._problem(step.fault),
            partial=tuple(map(self._problem, step.partial)),
            counterexample=found,
            instance=instance,
            certificate=None,
            trials=None,
        )

    def _problem(self, problem: Problem) -> Problem:
        return replace(problem, file=_name(problem.file), message=self._text(problem.message))

    def _text(self, text: str) -> str:
        for path in sorted(self._short, key=len, reverse=True):
            text = text.replace(path, self._short[path])
        return text


def _name(file: str | None) -> str | None:
    return file and Path(file).name


def write_feedback(page: Page, grade: Grade) -> None:
    for mark in for_student(grade).marks:
        write_mark(page, mark)
    page.line(f"{grade.name}: {grade.status}, {points(grade.score, grade.max_score)}", style=STYLES[grade.status])


def write_mark(page: Page, mark: Mark) -> None:
    """The mark has been through `for_student`."""
    page.line(title(mark.question), style="bold")
    for remark in statement(mark.question):
        page.line(f"{remark.words} {remark.formula}", 1)
    page.line()
    page.line(f"{mark.status.capitalize()}: {points(mark.score, mark.max_score)}", 1, STYLES[mark.status])
    page.line(mark.reason, 1)
    if mark.status is Standing.REVIEW:
        page.line(NOT_A_ZERO, 1)
    page.line()
    if mark.result is None or mark.step is None:
        return
    step, heading = mark.result.steps[mark.step], STEP_HEADINGS[mark.status]
    if step.verdict in (Verdict.PROVED, Verdict.VACUOUS):
        page.line(heading, style="bold")
        page.line(f"{mark.result.place_of(step)}: step {mark.step + 1}", 1)
        page.line(step.formula, 2, "bold")
        page.line()
        return
    passed_over = Outcome("", None, Verdict.PROVED)  # stands for each earlier step, so that this one keeps its number
    steps = (*[passed_over] * mark.step, step)
    write_faults(page, Result(heading, "", mark.result.file, None, passed_over, steps, is_chain=True))
