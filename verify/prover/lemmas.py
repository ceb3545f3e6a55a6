"""Proving whole lemmas: searching, proving what a certificate cites, and getting it past the kernel."""

import time
from collections import OrderedDict
from collections.abc import Callable, Generator, Iterator, Sequence
from contextlib import contextmanager, suppress
from copy import copy
from dataclasses import dataclass, field, replace
from functools import lru_cache
from typing import Any, TypeVar, cast

from verify.kernel import Citation, Proof, Rejected, Theorem, check
from verify.kernel.polynomial import TooLarge
from verify.prover import derive, goals
from verify.prover.conditions import side
from verify.prover.context import OutOfTime, Search
from verify.prover.exchange import Exchange
from verify.prover.presumptions import presumptions
from verify.prover.shelf import Shelf
from verify.prover.steps import Progress, context_of, find_certificate
from verify.prover.tables import Tables
from verify.prover.tools import Tool
from verify.terms import Goal, Lemma, Reason, Term
from verify.terms.build import FALSE, conjuncts

CONDITION_SECONDS = 0.5
LIKELY_SHARE = 0.4  # of the time, for the search with only the likely steps
REMEMBERED_LEMMAS = 2048
OPEN_TABLES = 4  # of lemmas that are being proved

T = TypeVar("T")
# Citations may be thousands deep, so a task yields each task that it waits for, and is sent its result.
Task = Generator["Task[Any]", Any, T]


@dataclass(frozen=True)
class Failure:
    reason: str


INSUFFICIENT = Failure("no proof was found: the known facts were insufficient")
OUT_OF_BUDGET = Failure("no proof was found: the search ran out of budget")


@dataclass
class _Memory:
    """What provers share. It drops the lemmas that were used longest ago."""

    shelf: Shelf
    progress: OrderedDict[Lemma, Progress] = field(default_factory=OrderedDict)
    unprovable: set[Lemma] = field(default_factory=set)
    # For its proofs, and apart from them for its conditions, which are asked only of some lemmas.
    tables: Callable[[Lemma, str], Tables] = field(default_factory=lambda: lru_cache(OPEN_TABLES)(lambda *_: Tables()))

    def of(self, lemma: Lemma) -> Progress:
        found = self.progress.setdefault(lemma, Progress(lemma))
        self.progress.move_to_end(lemma)
        if len(self.progress) > REMEMBERED_LEMMAS:
            self.unprovable.discard(self.progress.popitem(last=False)[0])
        return found


class Prover:
    """A lemma may use those before it in `known`: the standard ones, and any that it cites."""

    def __init__(self, known: Sequence[Lemma]) -> None:
        self._shelf = Shelf(tuple(known))
        self._memory = _Memory(self._shelf)
        self._citing_deadline = 0.0
        self._exchange: Exchange | None = None

    def with_known(self, known: Sequence[Lemma], *, seconds: float, exchange: Exchange | None = None) -> "Prover":
        """A prover for other lemmas, which keeps what this one has proved: a theorem holds wherever it is cited.

        For so many seconds from now, proving a cited lemma may outlast the time given to the goal that cites it.
        """
        if tuple(known) != self._memory.shelf.known:
            self._memory.shelf = Shelf(tuple(known))
        other = copy(self)
        other._shelf, other._citing_deadline, other._exchange = self._memory.shelf, time.monotonic() + seconds, exchange
        return other

    def prove(self, lemma: Lemma, step: int | None, *, thorough: bool, seconds: float) -> Theorem | Failure:
        """A step by its index, or the claim. The steps that are proved already may be used."""
        return _run(self._proving(self._memory.of(lemma), step, thorough, time.monotonic() + seconds))

    def at_once(self, lemma: Lemma, step: int, *, seconds: float) -> Theorem | None:
        """A step that follows from the proved ones by signs and linear arithmetic alone, whatever reasons it gives."""
        progress, deadline = self._memory.of(lemma), time.monotonic() + seconds
        goal, search = progress.goal(step), Search(deadline, tools=self._tools(lemma, ()))
        with _giving_up(search.tables):
            if certificate := find_certificate(search, lemma, goal, progress.usable(step), goals.at_once):
                found = _run(self._checking(progress, step, goal, certificate, deadline))
                return found if isinstance(found, Theorem) else None
        return None

    def contradiction(
        self, lemma: Lemma, step: int | None, *, seconds: float, hypotheses_only: bool = False
    ) -> Theorem | Failure:
        """That the goal's hypotheses cannot all hold, or not where its conclusion is defined."""
        progress = self._memory.of(lemma)
        goal = progress.goal(step)
        absurd = Goal(goal.hypotheses + (() if hypotheses_only else presumptions(goal.conclusion)), FALSE)
        bare = Progress(replace(lemma, steps=(), reasons=()))
        return _run(self._searching(bare, None, absurd, False, time.monotonic() + seconds, progress))

    def open_conditions(self, lemma: Lemma, step: int | None) -> tuple[Term, ...]:
        """What the conclusion takes for granted, and the hypotheses are not seen to give."""
        progress = self._memory.of(lemma)
        goal, remaining = progress.goal(step), list[Term]()
        claimed = conjuncts(goal.conclusion)  # "x converges, and its limit is…" takes nothing for granted
        for condition in (c for c in presumptions(goal.conclusion) if c not in claimed):
            if (goal.hypotheses, condition) not in progress.settled:
                # Earlier conditions make this one meaningful, and are named if they are open.
                if not self._follows(progress, step, Goal(goal.hypotheses + tuple(remaining), condition)):
                    remaining.append(condition)
                elif not remaining:
                    progress.settled.add((goal.hypotheses, condition))
        return tuple(remaining)

    def _follows(self, progress: Progress, step: int | None, goal: Goal) -> bool:
        """The kernel is not asked, since this decides only whether the report names a condition."""
        tables = self._memory.tables(progress.lemma, "conditions")
        with _giving_up(tables):
            search = Search(time.monotonic() + CONDITION_SECONDS, tables=tables)
            if side(context_of(search, progress.lemma, goal, {}), goal.conclusion):
                return True
        with _giving_up(tables):
            while True:  # again, without a lemma that could not be proved
                tools = self._tools(progress.lemma, ())
                search = Search(time.monotonic() + CONDITION_SECONDS, tools=tools, tables=tables)
                context = context_of(search, progress.lemma, goal, progress.likely(step) or progress.usable(step))
                if not (proof := side(context, goal.conclusion) or goals.prove(context, goal.conclusion, depth=0)):
                    break
                cited = filter(None, (self._shelf.cited(progress.lemma, name) for name in cited_names(proof)))
                outcomes = (self._establish(lemma, search.deadline) for lemma in cited)
                failure = next((each for each in outcomes if isinstance(each, Failure)), None)
                if failure is not INSUFFICIENT:
                    return failure is None
        return False

    def _tools(self, lemma: Lemma, reasons: Sequence[Reason], *, every: bool = False) -> list[Tool]:
        return self._shelf.tools(lemma, reasons, self._memory.unprovable, every=every)

    def _proving(
        self, progress: Progress, step: int | None, thorough: bool, deadline: float
    ) -> Task[Theorem | Failure]:
        if (theorem := (yield from self._receiving(progress, step, deadline))) is not None:
            return theorem
        found = yield from self._searching(progress, step, progress.goal(step), thorough, deadline, progress)
        if isinstance(found, Theorem):
            progress.theorems[step] = found
            if self._exchange is not None:
                self._exchange.put(progress.lemma, step, found.certificate)
        return found

    def _receiving(self, progress: Progress, step: int | None, deadline: float) -> Task[Theorem | None]:
        """What is proved already, or has a certificate from elsewhere."""
        if step not in progress.theorems and self._exchange is not None:
            if (certificate := self._exchange.get(progress.lemma, step)) is not None:
                found = yield from self._checking(progress, step, progress.goal(step), certificate, deadline)
                if isinstance(found, Theorem):
                    progress.theorems[step] = found
        return progress.theorems.get(step)

    def _searching(
        self, progress: Progress, step: int | None, goal: Goal, thorough: bool, deadline: float, place: Progress
    ) -> Task[Theorem | Failure]:
        """The steps and reasons are those of `progress`, and the earlier lemmas those of `place`."""
        reasons = progress.lemma.reasons if step is None else progress.lemma.steps[step].reasons
        while True:
            tools = self._tools(place.lemma, reasons, every=thorough)
            tables = self._memory.tables(progress.lemma, "proofs")
            search = Search(deadline, thorough, tools, Reason("induction") in reasons, tables=tables)
            if isinstance(certificate := _certificate(search, progress, step, goal), Failure):
                return certificate
            if (found := (yield from self._checking(place, step, goal, certificate, deadline))) is not None:
                return found  # or else search again, without what could not be proved

    def _checking(
        self, progress: Progress, step: int | None, goal: Goal, certificate: Proof, deadline: float
    ) -> Task[Theorem | Failure | None]:
        """None if it cites what cannot be proved."""
        theorems = {}
        for name in cited_names(certificate):
            if (other := self._shelf.cited(progress.lemma, name)) is not None:
                found = yield self._establishing(self._memory.of(other), deadline)
            elif (index := progress.named.get(name)) is not None and index in progress.before(step):
                found = yield self._proving(progress, index, False, deadline)
            else:
                continue
            if not isinstance(found, Theorem):
                return OUT_OF_BUDGET if found is OUT_OF_BUDGET else None
            theorems[name] = found
        try:
            return check(goal, certificate, theorems)
        except Rejected as error:
            return Failure(f"the kernel rejected the certificate that was found: {error}")

    def _establishing(self, progress: Progress, deadline: float) -> Task[Theorem | Failure]:
        """The claim of a cited lemma. Running out of time is not held against it."""
        deadline = max(deadline, self._citing_deadline)
        if (theorem := (yield from self._receiving(progress, None, deadline))) is not None:
            return theorem
        if progress.lemma in self._memory.unprovable:
            return INSUFFICIENT
        for thorough in (False, True):
            for step in [*progress.before(None), None]:
                yield self._proving(progress, step, thorough, deadline)
            if None in progress.theorems:
                return progress.theorems[None]
        if time.monotonic() >= deadline:
            return OUT_OF_BUDGET
        self._memory.unprovable.add(progress.lemma)
        return INSUFFICIENT

    def _establish(self, lemma: Lemma, deadline: float) -> Theorem | Failure:
        return _run(self._establishing(self._memory.of(lemma), deadline))


@contextmanager
def _giving_up(tables: Tables) -> Iterator[None]:
    try:
        with suppress(OutOfTime, TooLarge):
            yield
    except RecursionError:
        tables.clear()


def _run(task: Task[T]) -> T:
    waiting: list[Task[Any]] = [task]
    result = None
    while waiting:
        try:
            waiting.append(waiting[-1].send(result))
            result = None
        except StopIteration as finished:
            waiting.pop()
            result = finished.value
    return cast(T, result)


def _certificate(search: Search, progress: Progress, step: int | None, goal: Goal) -> Proof | Failure:
    try:
        if (likely := progress.likely(step)) is not None:
            deadline = search.deadline - (1 - LIKELY_SHARE) * search.tick()
            brief = Search(deadline, False, search.tools, search.is_inductive, tables=search.tables)
            with suppress(OutOfTime):
                if (certificate := find_certificate(brief, progress.lemma, goal, likely)) is not None:
                    return certificate
        certificate = find_certificate(search, progress.lemma, goal, progress.usable(step))
    except OutOfTime:
        return OUT_OF_BUDGET
    except RecursionError:
        search.tables.clear()
        return OUT_OF_BUDGET
    except TooLarge as error:
        return Failure(f"no proof was found: {error}")
    return certificate or (OUT_OF_BUDGET if search.was_cut_short else INSUFFICIENT)


def cited_names(certificate: Proof) -> list[str]:
    return list(dict.fromkeys(node.name for node in derive.nodes(certificate) if isinstance(node, Citation)))
