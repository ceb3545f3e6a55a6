"""Reading the teacher's file, and refusing one that cannot be graded against."""

import hashlib
import os
from collections.abc import Iterator
from dataclasses import replace
from importlib.metadata import version
from pathlib import Path

from verify import refuter
from verify.classroom.grades import BadExercise, Exercise, Question
from verify.classroom.resemblance import Outlines, conclusions
from verify.classroom.settings import with_settings
from verify.engine import Options, library
from verify.engine.instances import shown
from verify.engine.outline import outline
from verify.engine.places import problem, shown_path
from verify.kernel import RULES, Theorem
from verify.prover.limited import LimitedProver
from verify.prover.usage import Usage
from verify.reader import SUFFIXES, Refused
from verify.reader.answers import Posed, read_paper
from verify.results import Problem
from verify.terms import Lemma

PROVING_SECONDS = 3.0  # for each search about a statement
HUNTING_SECONDS = 2.0  # for a counterexample to one that was not proved


def read_exercise(path: str | os.PathLike[str]) -> Exercise:
    """Raises `BadExercise` if a statement is unreadable, partial, false or vacuous, or a setting is mistyped."""
    path, ids = Path(path), [lemma.id for lemma in library()]
    try:
        if path.suffix.lower() not in SUFFIXES:
            raise Refused("an exercise must be a .tex or .md file")
        paper, sources = read_paper(path, ids)
    except Refused as refusal:
        raise BadExercise(Problem(str(refusal), str(path))) from None
    if not paper.posed:
        raise BadExercise(Problem("nothing to grade: no lemma, exercise or other statement was found", str(path)))
    questions = [_question(each.entry.lemma) for each in paper.posed]
    questions, problems = with_settings(questions, paper, sources, [*ids, *RULES, *(each.id for each in questions)])
    problems += [problem(fault, sources) for fault in sources.errors]
    if problems := problems + [each for posed in paper.posed for each in _unread(posed)]:
        raise BadExercise(*dict.fromkeys(problems))
    digest = hashlib.sha256(repr((version("verify-proofs"), questions, paper.definitions)).encode()).hexdigest()

    earlier: list[Lemma] = []
    for at, posed in enumerate(paper.posed):
        lemma = replace(posed.entry.lemma, steps=())
        known = (*library(), *earlier)
        prover, lemmas = LimitedProver(known), [each for each in known if each.standard]
        lemmas += [each for each in known if not each.standard and each.id in (questions[at].allowed or ())]
        found = prover.sketch(lemma, PROVING_SECONDS, lemmas)
        problems += _falsity(lemma, prover, is_proved=found is not None)
        if found:
            questions[at] = replace(questions[at], circular=tuple(_restatements(lemma, prover, lemmas, found)))
            earlier.append(lemma)
    if problems:
        raise BadExercise(*problems)
    return Exercise(path, tuple(questions), digest, paper, tuple(earlier))


def _question(lemma: Lemma) -> Question:
    said = outline(lemma)
    return Question(
        lemma.id, lemma.title, declarations=said.declarations, hypotheses=said.hypotheses, claim=said.claim.formula
    )


def _unread(posed: Posed) -> Iterator[Problem]:
    entry = posed.entry
    parts = (entry.readings[0].claim, *entry.readings[0].parts)
    for fault in [part.fault for part in parts if part.fault]:
        yield problem(fault, entry.sources)
    doubts = [] if parts[0].fault else [each for part in parts for each in part.doubts]
    for cause, faults in ("is partial", doubts), ("is ambiguous", entry.ambiguities):
        for found in (problem(fault, entry.sources) for fault in faults):
            fix = f" (add `{found.fix}`)" if found.fix else ""
            yield replace(found, message=f"the statement of {posed.id} {cause}: {found.message}{fix}")


def _falsity(lemma: Lemma, prover: LimitedProver, *, is_proved: bool) -> list[Problem]:
    file, line = (shown_path(lemma.source.file), lemma.source.line) if lemma.source else (None, None)
    trials = refuter.run_trials(lemma.goal(), Options().settings)
    if not trials.admissible:
        if isinstance(prover.contradiction(lemma, None, seconds=PROVING_SECONDS), Theorem):
            return [Problem(f"the hypotheses of {lemma.id} contradict each other", file, line)]
    if not is_proved and not trials.counterexample:
        trials = refuter.hunt(lemma.goal(), Options().settings, HUNTING_SECONDS)
    if not trials.counterexample:
        return []
    values = "; ".join(f"{name} = {value}" for name, value in shown(trials.counterexample).values)
    return [Problem(f"{lemma.id} is false. A counterexample: {values}", file, line)]


def _restatements(lemma: Lemma, prover: LimitedProver, lemmas: list[Lemma], found: Usage | None) -> Iterator[str]:
    """The lemmas and rules of which the claim is just an instance."""
    outlines, claimed = Outlines(), list(conclusions(lemma.claim))
    while found:
        used = found.results
        names = {used[each] for each in used if any(outlines.restates(each, part) for part in claimed)}
        if len(claimed) > 1 and len(set(used.values())) > 1:
            return  # a part of a claim may well be a standard fact
        yield from sorted(names)
        if not any(each.id in names for each in lemmas):
            return
        lemmas = [each for each in lemmas if each.id not in names]
        found = prover.sketch(lemma, PROVING_SECONDS, lemmas)
