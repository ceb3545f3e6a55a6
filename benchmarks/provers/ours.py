"""Times our prover on one goal: instantiating the facts, the search, and the kernel's check.

Each timing has a new process that has never seen the goal. Beforehand it proves an unrelated lemma, which loads the
solver, and then the lemmas that the certificate cites and the proof's earlier steps.
"""

from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import partial

from verify.engine import library
from verify.kernel import Theorem
from verify.prover import Failure, Prover
from verify.prover.lemmas import cited_names
from verify.terms import Hypothesis, Lemma

from ..findings import Table
from ..isolation import isolated, timed
from ..profiles import of_calls
from .attempt import Answer, Attempt
from .facts import entry, without_quantifiers
from .goals import Task

WARM_UP = "root-bound"
QUICK_SHARE = 0.25  # of the limit: as in `verify check`, the quick search comes before the thorough one
SET_UP_SECONDS = 120.0


def attempts(tasks: Sequence[Task], limit: float, jobs: int) -> list[Attempt]:
    """A first search shows which lemmas to prove beforehand. The second is the one that is timed."""
    cited = isolated([partial(_citations, task, limit) for task in tasks], jobs)
    again = [
        partial(_timing, task, ids, limit) for task, ids in zip(tasks, cited, strict=True) if isinstance(ids, tuple)
    ]
    timings = iter(isolated(again, jobs))
    return [Attempt.of(next(timings) if isinstance(first, tuple) else first, limit) for first in cited]


def profile(tasks: Sequence[Task], limit: float, jobs: int) -> Table:
    def prepare(task: Task, ids: object) -> Callable[[], object]:
        return partial(_search, _prepared(task, ids if isinstance(ids, tuple) else ()), task, limit)

    cited = isolated([partial(_citations, task, limit) for task in tasks], jobs)
    return of_calls([partial(prepare, *each) for each in zip(tasks, cited, strict=True)], jobs)


def with_facts(task: Task) -> Task:
    """Exactly what a peer is given: the chosen instances are hypotheses, and there are no others."""
    goal = without_quantifiers(task.goal, task.facts)
    lemma = Lemma(task.lemma.id, tuple(map(Hypothesis, goal.hypotheses)), goal.conclusion)
    return replace(task, lemma=lemma, step=None)


def _citations(task: Task, limit: float) -> tuple[str, ...] | Attempt:
    """The lemmas that a proof cites, or the attempt that found none."""
    prover = _prepared(task, ())
    with timed() as watch:
        found = _search(prover, task, limit)
    if isinstance(found, Failure):
        return Attempt(Answer.UNKNOWN, min(watch.seconds, limit), found.reason)
    return tuple(cited_names(found.certificate))


def _prepared(task: Task, cited: Sequence[str]) -> Prover:
    """It knows only the lemmas before the goal's own."""
    earlier = library()[: library().index(entry(task.lemma.id))]
    prover = Prover(()).with_known(library(), seconds=SET_UP_SECONDS)
    for lemma in (entry(WARM_UP), *(lemma for lemma in earlier if lemma.id in cited)):
        _settle(prover, lemma, [*range(len(lemma.steps)), None])
    prover = prover.with_known((*earlier, task.lemma), seconds=SET_UP_SECONDS)
    _settle(prover, task.lemma, range(task.step or 0))
    return prover


def _search(prover: Prover, task: Task, limit: float) -> Theorem | Failure:
    with timed() as quick:
        found = prover.prove(task.lemma, task.step, thorough=False, seconds=QUICK_SHARE * limit)
    if isinstance(found, Theorem):
        return found
    return prover.prove(task.lemma, task.step, thorough=True, seconds=limit - min(quick.seconds, QUICK_SHARE * limit))


def _settle(prover: Prover, lemma: Lemma, steps: Sequence[int | None]) -> None:
    for thorough in (False, True):
        for step in steps:
            prover.prove(lemma, step, thorough=thorough, seconds=SET_UP_SECONDS)


def _timing(task: Task, cited: Sequence[str], limit: float) -> Attempt:
    prover = _prepared(task, cited)
    with timed() as watch:
        found = _search(prover, task, limit)
    if isinstance(found, Failure) or watch.seconds > limit:
        return Attempt(Answer.UNKNOWN, min(watch.seconds, limit))
    return Attempt(Answer.PROVED, watch.seconds)
