"""The teacher's settings: comments such as `% grade: points 5`."""

import difflib
import re
from collections.abc import Collection
from dataclasses import replace

from verify.classroom.grades import Question
from verify.engine.places import shown_path
from verify.reader import MARKDOWN_SUFFIXES, Sources
from verify.reader.answers import Paper
from verify.results import Problem

NAMES = ("points", "step", "allow", "forbid")
MOST_POINTS = 1_000_000

_SETTING = rf"\s*grade(?:\s*:|\s+(?=(?:{'|'.join(NAMES)})\b))\s*([\w-]*)\s*[:=]?(.*?)"
_IN_LATEX = re.compile(rf"(?<!\\)%{_SETTING}(?=%|$)", re.IGNORECASE)
_IN_MARKDOWN = re.compile(rf"(?:<!--|^\s*%|^(?=\s*grade:)){_SETTING}(?=-->|$)", re.IGNORECASE)


def with_settings(
    questions: list[Question], paper: Paper, sources: Sources, ids: Collection[str]
) -> tuple[list[Question], list[Problem]]:
    """A comment is for the statement that it stands in, or else the next. With `-all` it is the default from there."""
    defaults, own, problems = [], [], []
    for line in range(1, paper.length + 1):
        place = sources.place(line)
        pattern = _IN_MARKDOWN if place.file.lower().endswith(MARKDOWN_SUFFIXES) else _IN_LATEX
        for found in pattern.finditer(place.written):
            later = [at for at, each in enumerate(paper.posed) if line < each.lines.stop or len(questions) == 1]
            name, value = found[1].lower(), found[2].strip(" .\t")
            try:
                _changed(Question(""), name.removesuffix("-all"), value, ids)
                if not later:
                    raise ValueError(f"no statement follows this `grade: {name}`")
            except ValueError as error:
                problems.append(Problem(str(error), shown_path(place.file), place.line, found.start() + 1))
                continue
            if name.endswith("-all"):
                defaults += [(at, name.removesuffix("-all"), value) for at in later]
            else:
                own.append((later[0], name, value))
    questions = list(questions)
    for at, name, value in (*defaults, *own):
        questions[at] = _changed(questions[at], name, value, ids)
    return questions, problems


def _changed(question: Question, name: str, value: str, ids: Collection[str]) -> Question:
    if name == "points":
        if not re.fullmatch(r"\d+(\.\d+)?", value) or float(value) > MOST_POINTS:
            raise ValueError("`grade: points` needs a number, such as 5 or 2.5")
        return replace(question, points=float(value))
    if name == "step":
        if not re.fullmatch(r"0*[1-9]\d{0,3}", value):
            raise ValueError("`grade: step` needs the number of facts that one step may use, such as 2")
        return replace(question, step=int(value))
    if name not in NAMES:
        hint = _nearest(name, NAMES) or f"; it must be one of {', '.join(NAMES)}"
        raise ValueError(f"unknown comment `grade: {name[:30]}`{hint}")
    named = value.replace(",", " ").split()
    if not named:
        raise ValueError(f"`grade: {name}` needs the ids of lemmas, or `none`")
    named = [] if value.lower() == "none" else named
    for each in named:
        if each not in ids:
            raise ValueError(f"no lemma or rule has the id {each[:60]!r}{_nearest(each, ids)}")
    if name == "allow":
        return replace(question, allowed=(*(question.allowed or ()), *named) if named else ())
    return replace(question, forbidden=(*question.forbidden, *named) if named else ())


def _nearest(name: str, names: Collection[str]) -> str:
    return "".join(f"; did you mean `{each}`?" for each in difflib.get_close_matches(name.lower(), names, n=1))
