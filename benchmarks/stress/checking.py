"""One statement before the prover, the refuter and the evaluator."""

import time
import traceback
from collections.abc import Iterator
from dataclasses import dataclass
from unittest.mock import patch

from benchmarks.stress.evaluator import Opinion, attack, recheck
from benchmarks.stress.generator import Statement, constructs, known_lemmas, statement
from benchmarks.stress.guesses import certified_guesses
from verify import refuter
from verify.certifier import Counterexample
from verify.kernel import RULES, Theorem
from verify.printing import text
from verify.prover import Prover
from verify.terms import Goal, Hypothesis, Lemma, Op
from verify.terms.build import FALSE

VERDICTS = ("proved", "refuted", "vacuous", "undecided")

# Of processor time. Proving a lemma that is cited for the first time may take longer.
PROVER_SECONDS = 0.04
REFUTED_SECONDS = 0.01  # for a statement that has a counterexample, where any proof shows a fault
CONTRADICTION_SECONDS = 0.01
CITING_SECONDS = 10.0
TRIALS = 120
GUESSES = 4
WIDE_EVERY = 8  # one statement in so many is tried in dimension 2 too, where a counterexample is slow to shrink


@dataclass(frozen=True)
class Finding:
    number: int
    verdict: str = "undecided"
    is_checked: bool = False  # the evaluator could really judge the verdict
    constructs: frozenset[str] = frozenset()
    wrong: str = ""
    traceback: str = ""
    seconds: float = 0.0  # of processor time


def written(made: Statement) -> str:
    lines = [f"From {', then '.join((made.source.text, *made.history))}."]
    lines += [f"Assume {text(hypothesis)}" for hypothesis in made.goal.hypotheses]
    return "\n".join([*lines, f"Then {text(made.goal.conclusion)}"])


_PROVER = Prover(())  # one for each worker, so that each known lemma is proved once


def work(seed: int, number: int) -> Iterator[Finding]:
    """What a worker of the pool runs."""
    yield checked(seed, number, _PROVER)


def checked(seed: int, number: int, prover: Prover) -> Finding:
    start, used = time.process_time(), frozenset[str]()
    try:
        made = statement(seed, number)
        used = constructs(made.goal)
        verdict, opinion = judged(made, number, prover)
    except Exception:
        return Finding(number, constructs=used, traceback=traceback.format_exc(), seconds=time.process_time() - start)
    wrong = opinion.objection and f"{verdict}, but {opinion.objection}"
    return Finding(number, verdict, opinion.is_checked, used, wrong, seconds=time.process_time() - start)


def judged(made: Statement, number: int, prover: Prover) -> tuple[str, Opinion]:
    goal = made.goal
    trials = refuter.run_trials(goal, refuter.Settings(number, TRIALS, max_dim=1 if number % WIDE_EVERY else 2))
    guesses = min(GUESSES, 1) if Op.INTEGRAL.name in constructs(goal) else GUESSES  # an integral is slow to enclose
    found = [*filter(None, [trials.counterexample]), *certified_guesses(goal, number, guesses)]
    lemma = Lemma("stress", tuple(map(Hypothesis, goal.hypotheses)), goal.conclusion, reasons=(made.source,))
    with patch("time.monotonic", time.process_time):  # so that a busy machine proves as much as an idle one
        prover = prover.with_known(known_lemmas(), seconds=CITING_SECONDS)
        proof = prover.prove(lemma, None, thorough=False, seconds=REFUTED_SECONDS if found else PROVER_SECONDS)
        is_vacuous = bool(goal.hypotheses and trials.run and not trials.admissible) and isinstance(
            prover.contradiction(lemma, None, hypotheses_only=True, seconds=CONTRADICTION_SECONDS), Theorem
        )
    # The kernel takes any instance of a rule for true, whether or not the search thinks of it.
    is_proved = isinstance(proof, Theorem) or (made.source.text in RULES and not made.history)
    if found and (is_vacuous or is_proved):
        return "proved", Opinion(True, f"it is refuted too, at {dict(found[0].values)}")
    if found:
        return "refuted", _rechecked(goal, found)
    if is_vacuous:
        return "vacuous", attack(Goal(made.plain.hypotheses, FALSE), number)
    return ("proved", attack(made.plain, number)) if is_proved else ("undecided", Opinion(False))


def _rechecked(goal: Goal, counterexamples: list[Counterexample]) -> Opinion:
    opinions = [recheck(goal, each.instance) for each in counterexamples]
    for each, opinion in zip(counterexamples, opinions, strict=True):
        if opinion.objection:
            return Opinion(True, f"{opinion.objection}: {dict(each.values)}")
    return Opinion(any(opinion.is_checked for opinion in opinions))
