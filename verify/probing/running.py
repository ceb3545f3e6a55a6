"""A whole run: check each result, put its questions to the workers, and gather the answers."""

import os
import time
from collections.abc import Callable, Iterable, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any, TypeVar

from verify.engine.cache import opened_cache
from verify.engine.options import Options
from verify.engine.outline import Abandoned
from verify.engine.places import shown_path
from verify.engine.pool import Ended, Pool, Task, default_jobs
from verify.engine.scheduling import judged
from verify.engine.targets import Plan, Target, make_plan
from verify.probing.asking import DEFAULT_MUTANTS, DEFAULT_WIDTH, Agenda, Interview
from verify.probing.constants import Constant, UnknownConstant, find_constant
from verify.probing.findings import Bracket, Change, Necessity, Probe, ProbeReport, Repairs, Sharpness
from verify.probing.questions import answer
from verify.results import Problem, Result
from verify.terms import Lemma

Finding = TypeVar("Finding")
Progress = Callable[[int, int], None]


class Interrupted(KeyboardInterrupt):
    """Ctrl-C, with the answers that were finished."""

    def __init__(self, report: ProbeReport) -> None:
        super().__init__()
        self.report = report


def probe(
    target: Target,
    *more: Target,
    ask: str | Iterable[str] | None = None,
    constant: str | None = None,
    width: float = DEFAULT_WIDTH,
    mutants: int = DEFAULT_MUTANTS,
    seed: int = Options.seed,
    trials: int = Options.trials,
    max_dim: int = Options.max_dim,
    digits: int = Options.digits,
    timeout: float = Options.timeout,
    jobs: int | None = None,
    preamble: str | os.PathLike[str] | None = None,
) -> ProbeReport:
    """Asks a referee's questions of lemmas, ids of bundled results, documents, suites and folders.

    `ask` is any of "hypotheses", "sharpness", "repairs" and "mutants": by default all, or none if a `constant` is
    named for a bracket. `timeout` is in seconds for each search. `preamble` is as for `check`.
    """
    topics = None if ask is None else (ask,) if isinstance(ask, str) else tuple(ask)
    agenda = Agenda(topics, None if constant is None else str(constant), width, mutants)
    options = Options(seed, trials, max_dim, digits, timeout, default_jobs() if jobs is None else jobs)
    return run([target, *more], agenda, replace(options, preamble=Path(preamble) if preamble else None))


def run(
    targets: Sequence[Target], agenda: Agenda, options: Options, progress: Progress = lambda done, total: None
) -> ProbeReport:
    start, plan = time.monotonic(), Plan()
    results: dict[int, Result] = {}
    interviews: dict[int, Interview] = {}
    answers: dict[int, list[Ended[Any]]] = {}

    def report(*, interrupted: bool) -> ProbeReport:
        probes = tuple(
            _gathered(results[n], interviews[n].notes if n in interviews else [], answers.get(n, []))
            for n in sorted(results)
        )
        return ProbeReport(probes, tuple(plan.problems), time.monotonic() - start, interrupted)

    try:
        with opened_cache(lasting=False) as cache, Pool(answer, options.jobs) as pool:
            options = replace(options, cache=cache)
            plan = make_plan(targets, options)
            constants = _constants(plan, agenda)
            jobs, total = list(constants), len(constants)
            for n, result in judged(pool, [(plan.jobs[lemma], options) for lemma in jobs]):
                results[n] = result
                interviews[n] = Interview(plan.jobs[jobs[n]], result, agenda, constants[jobs[n]], options)
                total += len(interviews[n].questions)
                progress(len(results), total)
            asked = [(n, question) for n in sorted(interviews) for question in interviews[n].questions]
            tasks = [Task(interviews[n].subject, question, options.timeout) for n, question in asked]
            for done, ended in enumerate(pool.run(tasks), len(jobs) + 1):
                answers.setdefault(asked[ended.index][0], []).append(ended)
                progress(done, total)
    except KeyboardInterrupt:
        raise Interrupted(report(interrupted=True)) from None
    return report(interrupted=False)


def _constants(plan: Plan, agenda: Agenda) -> dict[Lemma, Constant | None]:
    """The lemmas to probe. If a constant is named, they are those that have it."""
    if agenda.constant is None:
        return dict.fromkeys(plan.jobs)
    found: dict[Lemma, Constant | None] = {}
    for lemma in plan.jobs:
        try:
            found[lemma] = find_constant(lemma, agenda.constant)
        except (UnknownConstant, RecursionError) as error:
            cause = str(error) if isinstance(error, UnknownConstant) else "a formula is nested too deeply"
            where = (shown_path(lemma.source.file), lemma.source.line) if lemma.source else (None, None)
            plan.problems.append(Problem(cause, *where))
    return found


def _gathered(result: Result, notes: list[str], answers: list[Ended[Any]]) -> Probe:
    """The last answer to each question stands, however its worker ended."""
    findings: list[object] = []
    errors = [outcome.reason for outcome in result.outcomes if outcome.internal_error]
    for ended in sorted(answers, key=lambda each: each.index):
        latest = [value for value in ended.values if not isinstance(value, Abandoned)][-1:]
        causes = [value.cause for value in ended.values if isinstance(value, Abandoned)]
        if ended.out_of_memory:
            notes = [*notes, f"A search was {ended.failure}."]
        elif cause := "; ".join(filter(None, [*causes, ended.failure])):
            errors.append(f"internal error{''.join(map(_about, latest))}: {cause}")
            latest = [_failed(each, f"internal error: {cause}") for each in latest]
        elif not latest:
            notes = [*notes, "A question was stopped before its search began."]
        findings += latest

    def of(kind: type[Finding]) -> tuple[Finding, ...]:
        return tuple(each for each in findings if isinstance(each, kind))

    bracket = next(iter(of(Bracket)), None)
    notes, errors = [*dict.fromkeys(notes)], [*dict.fromkeys(errors)]
    return Probe(result, of(Necessity), of(Sharpness), bracket, of(Repairs), of(Change), tuple(notes), tuple(errors))


def _about(finding: object) -> str:
    if isinstance(finding, Change):
        return f" on the mutant {finding.after}"
    return f" without {finding.hypothesis}" if isinstance(finding, Necessity) else ""


def _failed(finding: object, reason: str) -> object:
    if isinstance(finding, Change | Necessity):
        return replace(finding, outcome=replace(finding.outcome, reason=reason, internal_error=True))
    return replace(finding, note=reason) if isinstance(finding, Bracket | Repairs) else finding
