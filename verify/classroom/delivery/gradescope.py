"""Gradescope's results.json. Every format is `text`: the default at the top level is HTML, and formulas hold `<`."""

import json
from enum import StrEnum
from pathlib import Path

from verify.classroom.delivery.feedback import for_student, points, title, write_mark
from verify.classroom.grades import Grade, Mark, Standing
from verify.report.destination import write_atomically
from verify.report.page import counted, inert, plain_text


class ReviewPolicy(StrEnum):
    """Gradescope needs a number, even for an answer that a person must grade."""

    HOLD = "hold"  # its points are left out until then
    CREDIT = "credit"  # its points are given until then


def write_gradescope(path: Path, grade: Grade, review: ReviewPolicy = ReviewPolicy.HOLD) -> None:
    marks = for_student(grade).marks
    waiting = [mark for mark in marks if mark.score is None]
    at_stake = sum(mark.max_score for mark in waiting)
    score = sum(mark.score or 0 for mark in marks) + (at_stake if review is ReviewPolicy.CREDIT else 0)
    output = f"{grade.status.capitalize()}: {points(score, grade.max_score)}."
    if waiting:
        output = (
            f"PROVISIONAL: {points(score, grade.max_score)}. The checker could not decide "
            f"{counted(len(waiting), 'answer')}, worth {at_stake:g}, which a person must review. Until then, "
            f"that is {'included in' if review is ReviewPolicy.CREDIT else 'left out of'} this score."
        )
    document = {
        "score": round(score, 6),
        "execution_time": round(grade.seconds),
        "output": output,
        "output_format": "text",
        "test_output_format": "text",
        "test_name_format": "text",
        "visibility": "visible",
        "stdout_visibility": "hidden",
        "extra_data": {"status": grade.status, "review_policy": review, "points_for_review": at_stake},
        "tests": [_test(number, mark, review) for number, mark in enumerate(marks, 1)],
    }
    path.parent.mkdir(parents=True, exist_ok=True)
    write_atomically(path, json.dumps(document, indent=2).encode() + b"\n")


def _test(number: int, mark: Mark, review: ReviewPolicy) -> dict[str, object]:
    test: dict[str, object] = {
        "number": str(number),
        "name": inert(title(mark.question)) + (" (needs review)" if mark.score is None else ""),
        "name_format": "text",
        "max_score": mark.max_score,
        "output": plain_text(lambda page: write_mark(page, mark)).rstrip(),
        "output_format": "text",
        "tags": [mark.status],
    }
    if mark.score is not None:
        return test | {"score": mark.score, "status": "passed" if mark.status is Standing.CORRECT else "failed"}
    return test | ({"score": mark.max_score} if review is ReviewPolicy.CREDIT else {})
