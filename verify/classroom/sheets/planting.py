"""A whole run: check the result, and have workers decide the slips that the students would get."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from typing import Any

from verify.classroom.sheets.choosing import choose, ranked, stock
from verify.classroom.sheets.slips import Chain, Slip, chains, slips
from verify.engine.cache import opened_cache
from verify.engine.judge import judge
from verify.engine.options import Options
from verify.engine.pool import Pool, Task
from verify.engine.scheduling import judged
from verify.engine.targets import Job, Target, make_plan
from verify.probing.asking import Agenda, Interview
from verify.probing.deciding import Decider, InternalError, Subject
from verify.probing.variants import Variant
from verify.report.page import counted
from verify.results import Outcome, Result, Verdict
from verify.terms import Lemma

MOST_ERRORS = 20
STEP_SHARE = 0.1  # of the time-out, for each step that a slip touches
MOST_NAMED = 10  # results in one message


class NoSheet(Exception):
    """The message says why there can be none."""


@dataclass(frozen=True)
class Planted:
    slip: Slip
    outcomes: tuple[Outcome, ...]  # of the steps that it touches: each is refuted or proved, and one is refuted


@dataclass(frozen=True)
class Handout:
    lemma: Lemma
    meanings: tuple[tuple[str, str], ...]  # of the properties that it names
    has_claim: bool  # a claim that is not proved is not shown
    chains: tuple[Chain, ...]  # those whose steps are all proved
    seed: int
    sheets: dict[str, tuple[Planted, ...]]  # by the student's name
    notes: tuple[str, ...]


def make_sheets(target: Target, students: Sequence[str], errors: int, seed: int, options: Options) -> Handout:
    """Raises `NoSheet`."""
    with opened_cache(lasting=False) as cache, Pool(decide, options.jobs) as pool:
        options = replace(options, cache=cache)
        job = _only_job(target, options)
        [(_, result)] = judged(pool, [(job, options)])
        subject = Interview(job, result, Agenda(ask=()), None, options).subject
        proved = tuple(chain for chain in chains(job.lemma) if subject.proved.issuperset(chain))
        if not proved:
            raise NoSheet(f"no chain is wholly proved ({result}); `verify check` says why")
        try:
            found = [slip for chain in proved for slip in slips(job.lemma, chain, subject.doubtful)]
            sheets = _dealt(pool, subject, result, stock(found, errors, seed), students, errors, seed)
        except RecursionError:
            raise NoSheet("a formula is nested too deeply") from None
    if (fitting := min(map(len, sheets.values()), default=errors)) < errors:
        raise NoSheet(_shortage(subject, fitting))
    notes = []
    if omitted := len(result.steps) - sum(map(len, proved)):
        notes.append(f"The sheets leave out {counted(omitted, 'step')}, whose chains are not wholly proved.")
    if None not in subject.proved:
        notes.append(f"The sheets leave out the claim, which is {result.verdict}.")
    return Handout(job.lemma, result.definitions, None in subject.proved, proved, seed, sheets, tuple(notes))


def decide(context: Any, question: Slip | int) -> Iterator[object]:
    """In a worker. A position asks for the ordinary check, so that the slips can use its certificates."""
    if isinstance(question, int):
        yield from judge(context, question)
        return
    decider = Decider(context)
    for position, formula in question.changed:
        try:
            outcome = decider.decide(Variant(context.lemma, position).claiming(formula), decider.clock(STEP_SHARE))
        except InternalError as error:
            yield NoSheet(f"{error}. This is a fault in verify: please report it.")
            return
        if outcome.verdict not in (Verdict.REFUTED, Verdict.PROVED):
            return
        yield outcome


def _only_job(target: Target, options: Options) -> Job:
    plan = make_plan([target], options)
    if plan.problems:
        raise NoSheet(str(plan.problems[0]))
    jobs = [job for job in plan.jobs.values() if job.lemma.steps]
    if not plan.jobs:
        raise NoSheet("a chain in running text has no hypotheses to refute a slip under: put it in a lemma's proof")
    if not jobs:
        raise NoSheet("there is no proof with a readable step here, so there is no chain to plant an error in")
    if len(jobs) > 1:
        ids = ", ".join(job.lemma.id for job in jobs[:MOST_NAMED]) + (", …" if len(jobs) > MOST_NAMED else "")
        raise NoSheet(f"{len(jobs)} results here have a proof; name one, as FILE:ID or by a bundled id: {ids}")
    return jobs[0]


def _dealt(
    pool: Pool[Any],
    subject: Subject,
    result: Result,
    stocked: list[Slip],
    students: Sequence[str],
    errors: int,
    seed: int,
) -> dict[str, tuple[Planted, ...]]:
    """Each student chooses among the slips that have not failed, until all that are chosen have passed."""
    rankings = {name: ranked(stocked, seed, name) for name in students}
    passed: dict[Slip, Planted] = {}
    failed: set[Slip] = set()
    chosen = {name: choose(ranking, errors) for name, ranking in rankings.items()}
    while asked := [*dict.fromkeys(slip for each in chosen.values() for slip in each if slip not in passed)]:
        for ended in pool.run([Task(subject, slip, subject.options.timeout) for slip in asked]):
            slip, outcomes = asked[ended.index], ended.values
            if faults := [each for each in outcomes if isinstance(each, NoSheet)]:
                raise faults[0]
            if _is_usable(slip, outcomes, result):
                passed[slip] = Planted(slip, outcomes)
            else:
                failed.add(slip)
        for name, ranking in rankings.items():
            if not failed.isdisjoint(chosen[name]):
                chosen[name] = choose([slip for slip in ranking if slip not in failed], errors)
    return {name: tuple(passed[slip] for slip in each) for name, each in chosen.items()}


def _is_usable(slip: Slip, outcomes: Sequence[Outcome], original: Result) -> bool:
    """A step that the slip leaves undefined somewhere is neither plainly true nor false."""
    conditions = {each for step in original.steps for each in step.conditions}
    is_clear = len(outcomes) == len(slip.changed) and all(conditions.issuperset(each.conditions) for each in outcomes)
    return is_clear and any(each.verdict is Verdict.REFUTED for each in outcomes)


def _shortage(subject: Subject, fitting: int) -> str:
    name = subject.lemma.id
    if fitting:
        return f"{name} has room for only {counted(fitting, 'error')}, since no two may touch the same step"
    if subject.doubtful - {None}:
        return (
            f"no error can be planted in {name}: its context is partial or ambiguous, so no slip can be refuted; "
            "`verify check` shows the hypotheses as understood, and a `verify: complete` comment may help"
        )
    return f"no error can be planted in {name}: each slip that was tried left its steps true, or one of them undecided"
