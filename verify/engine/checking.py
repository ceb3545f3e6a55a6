"""A whole run: find the lemmas, judge each in a worker, and gather the report."""

import os
import time
from collections.abc import Callable, Sequence
from dataclasses import asdict, replace
from pathlib import Path
from tempfile import TemporaryDirectory

from verify.engine.documents import conclude
from verify.engine.judge import judge
from verify.engine.memory import Memory
from verify.engine.options import Options
from verify.engine.outline import assemble
from verify.engine.pool import Pool, Task, default_jobs
from verify.engine.suites import is_supporting
from verify.engine.targets import Job, Plan, Target, make_plan
from verify.results import Outcome, Record, Report, Result
from verify.terms import Lemma

# Nothing can be refuted in these, and a real document has many. Each gets at most so many seconds.
CHAIN_SECONDS = 2.5
PARTIAL_SECONDS = 15.0


class Interrupted(KeyboardInterrupt):
    """Ctrl-C, with the results that were finished."""

    def __init__(self, report: Report) -> None:
        super().__init__()
        self.report = report


def check(
    *targets: Target | list[Target] | tuple[Target, ...],
    seed: int = Options.seed,
    trials: int = Options.trials,
    max_dim: int = Options.max_dim,
    digits: int = Options.digits,
    timeout: float = Options.timeout,
    jobs: int | None = None,
    evidence: bool = False,
    preamble: str | os.PathLike[str] | None = None,
    includes: bool = True,
    comments: bool = True,
) -> Report:
    """Checks lemmas, ids of bundled results, documents, suites and folders; or, with no targets, the bundled library.

    A lemma may cite the library, and the lemmas that are given before it. `timeout` is in seconds for each result.
    With `evidence`, the report keeps what `to_json` must write for `replay` to check it.
    `preamble` is a file of definitions for documents. Without `includes` a document brings in no other file, and
    without `comments` its `verify:` comments are ignored.
    """
    options = Options(
        seed, trials, max_dim, digits, timeout, default_jobs() if jobs is None else jobs, evidence=evidence
    )
    options = replace(options, preamble=Path(preamble) if preamble else None, includes=includes, comments=comments)
    flat = [each for target in targets for each in (target if isinstance(target, list | tuple) else [target])]
    return Report(()) if targets and not flat else run(flat, options)


def run(
    targets: Sequence[Target],
    options: Options,
    progress: Callable[[int, int], None] = lambda done, total: None,
    memory: Memory | None = None,
) -> Report:
    start = time.monotonic()
    plan = Plan()
    finished: dict[int, Result] = {}
    records: dict[str, Record] = {}

    def report(*, interrupted: bool) -> Report:
        in_order = sorted(finished)
        settings = (*asdict(options.settings).items(), ("timeout", options.timeout))
        return Report(
            tuple(finished[index] for index in in_order if index < len(plan.jobs)),
            tuple(plan.problems),
            time.monotonic() - start,
            interrupted,
            chains=tuple(finished[index] for index in in_order if index >= len(plan.jobs)),
            unchecked=tuple(plan.unchecked),
            sources=tuple(dict.fromkeys(map(str, plan.sources))),
            settings=settings,
        )

    try:
        with TemporaryDirectory(prefix="verify-") as folder, Pool(judge, options.jobs) as pool:
            options = replace(options, exchange=Path(folder))
            plan = make_plan(targets, options)
            jobs = [*plan.jobs.values(), *plan.chains]
            variants = [job.variants() for job in jobs]
            owners = [(index, reading) for index, each in enumerate(variants) for reading in range(len(each))]
            judged: list[dict[int, Result]] = [{} for _ in jobs]
            progress(0, len(jobs))
            limits = [limits_of(job, options, is_chain=index >= len(plan.jobs)) for index, job in enumerate(jobs)]
            tasks = tasks_of(jobs, variants, limits)
            for ended in memory.run(pool, tasks) if memory else pool.run(tasks):
                index, reading = owners[ended.index]
                job, results = jobs[index], judged[index]
                results[reading] = assemble(variants[index][reading][job.position], ended, limits[index].timeout)
                if len(results) == len(variants[index]):
                    readings = [results[each] for each in sorted(results)]
                    result = conclude(job.entry, readings) if job.entry else readings[0]
                    finished[index] = replace(_sharing(result, records), supporting=is_supporting(job.lemma))
                    progress(len(finished), len(jobs))
    except KeyboardInterrupt:
        raise Interrupted(report(interrupted=True)) from None
    return report(interrupted=False)


def _sharing(result: Result, records: dict[str, Record]) -> Result:
    """Each outcome arrives with its own copy of all that it cites. Only the first copy is kept."""

    def shared(outcome: Outcome) -> Outcome:
        return replace(outcome, evidence=tuple(records.setdefault(each.key, each) for each in outcome.evidence))

    return replace(result, claim=shared(result.claim), steps=tuple(map(shared, result.steps)))


def limits_of(job: Job, options: Options, *, is_chain: bool) -> Options:
    if job.entry is None:
        return options
    readings = job.entry.readings
    parts = [part for each in readings for part in (*each.steps, *each.parts, each.claim) if not part.fault]
    if not is_chain and not all(part.doubts for part in parts):
        return options
    most = CHAIN_SECONDS if is_chain else PARTIAL_SECONDS
    return replace(options, timeout=min(options.timeout, most), may_refute=False)


def tasks_of(jobs: list[Job], variants: list[list[tuple[Lemma, ...]]], limits: list[Options]) -> list[Task]:
    """A suite's tasks share one context, so that a worker receives it once and keeps its prover.

    The readings of one result share its time.
    """
    contexts: dict[tuple[int, Options], tuple[tuple[Lemma, ...], Options]] = {}
    tasks = []
    for job, readings, options in zip(jobs, variants, limits, strict=True):
        share = replace(options, timeout=options.timeout / len(readings))
        for known in readings:
            context = contexts.setdefault((id(known), share), (known, share))
            tasks.append(Task(context, job.position, share.timeout))
    return tasks
