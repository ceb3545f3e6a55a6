"""Which of a student's proofs is for which statement."""

import re
from collections.abc import Callable
from dataclasses import dataclass
from itertools import filterfalse
from pathlib import Path

from verify.classroom.grades import Submission
from verify.engine.places import problem
from verify.reader import Refused
from verify.reader.answers import Answer, Paper, Posed, read_answers, same_words
from verify.results import Problem


@dataclass(frozen=True)
class Script:
    """All that one student wrote."""

    answers: dict[int, Answer]  # by the position of the statement
    others: list[Answer]  # proofs of the student's own lemmas, or of no known statement
    problems: list[Problem]  # files and includes that were not read


def read_script(submission: Submission, paper: Paper) -> Script:
    folder = submission.path if submission.path.is_dir() else None
    read: dict[Path, tuple[list[Answer], list[Problem]]] = {}
    included: set[Path] = set()
    for path in submission.files:
        try:
            answers, sources = read_answers(path, folder, paper)
        except Refused as refusal:
            read[path] = [], [Problem(str(refusal), path.name)]
            continue
        if path.resolve() not in included:  # or else two files that include each other would both be dropped
            included.update(sources.read[1:])
        read[path] = answers, [problem(fault, sources) for fault in sources.missed]
    own = [each for path, each in read.items() if path.resolve() not in included]
    answers = [answer for found, _ in own for answer in found if answer.is_marked or answer.has_maths or answer.fault]
    left, others = answers, []
    if any(each.is_marked for each in answers):  # then text before any heading is an introduction
        left, others = [*filter(_is_headed, answers)], [*filterfalse(_is_headed, answers)]
    elif not answers and _is_single(paper):
        left = [each for found, _ in own for each in found if _has_words(each)][-1:]
    matched = _matched(left, paper)
    return Script(matched, [*left, *others], [each for _, problems in own for each in problems])


def _is_single(paper: Paper) -> bool:
    return len(paper.posed) == 1


def _is_headed(answer: Answer) -> bool:
    return bool(answer.is_marked or answer.number or answer.statement)


def _has_words(answer: Answer) -> bool:
    return any(token.text.isalpha() for token in answer.proof)


def _matched(left: list[Answer], paper: Paper) -> dict[int, Answer]:
    """By label, wording, title, number and then order. What is matched is taken out of `left`."""
    matched: dict[int, Answer] = {}
    tests: list[Callable[[Answer, Posed], bool]] = [_has_label, _has_wording, _has_title]
    for test in tests if _is_single(paper) else [*tests, lambda answer, posed: _has_number(answer, posed, paper)]:
        for at, posed in enumerate(paper.posed):
            if at not in matched and (found := [n for n, each in enumerate(left) if test(each, posed)]):
                matched[at] = left.pop(max(found, key=lambda n: (left[n].is_marked, n)))
    unanswered = [at for at in range(len(paper.posed)) if at not in matched]
    if left and _is_single(paper) and unanswered:  # lemmas come before what they serve
        matched[0] = left.pop(max(range(len(left)), key=lambda n: (left[n].is_marked, left[n].has_maths, n)))
    elif len(left) == len(unanswered):
        matched |= {at: left.pop(0) for at in unanswered}
    return matched


def _has_label(answer: Answer, posed: Posed) -> bool:
    names = [answer.label, Path(answer.sources.main.name).stem, *re.findall(r"[\w:-]+(?:\.\w+)*", answer.title)]
    return posed.id in names


def _has_wording(answer: Answer, posed: Posed) -> bool:
    return same_words(answer.statement, posed.passage.statement)


def _has_title(answer: Answer, posed: Posed) -> bool:
    title = re.sub(r"^\W*proof of (the )?", "", answer.title.casefold()).strip(" .*_")
    return title == posed.passage.title.casefold() != ""


def _has_number(answer: Answer, posed: Posed, paper: Paper) -> bool:
    """The teacher's number, or its position where those are missing or repeated."""
    numbers = [each.passage.number or each.passage.printed for each in paper.posed]
    if len(set(filter(None, numbers))) < len(numbers):
        numbers = [str(n) for n in range(1, len(numbers) + 1)]
    return any(answer.number == own and each is posed for own, each in zip(numbers, paper.posed, strict=True))
