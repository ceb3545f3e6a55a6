"""A whole run: find the lemmas, judge each in a worker, and gather the report."""

import os
import time
from collections.abc import Callable, Sequence
from dataclasses import asdict, replace
from pathlib import Path

from verify.engine.cache import opened_cache
from verify.engine.options import Options
from verify.engine.outline import Message
from verify.engine.pool import Pool, default_jobs
from verify.engine.scheduling import JUDGE, judged, limits_of
from verify.engine.suites import is_supporting
from verify.engine.targets import Plan, Target, make_plan
from verify.results import Outcome, Record, Report, Result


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
    cache: bool = True,
) -> Report:
    """Checks lemmas, ids of bundled results, documents, suites and folders; or, with no targets, the bundled library.

    A lemma may cite the library, and the lemmas that are given before it. `timeout` is in seconds for each result.
    With `evidence`, the report keeps what `to_json` must write for `replay` to check it.
    `preamble` is a file of definitions for documents. Without `includes` a document brings in no other file, and
    without `comments` its `verify:` comments are ignored. Without `cache` nothing is kept from or for other runs.
    """
    options = Options(
        seed, trials, max_dim, digits, timeout, default_jobs() if jobs is None else jobs, evidence=evidence
    )
    options = replace(options, preamble=Path(preamble) if preamble else None, includes=includes, comments=comments)
    flat = [each for target in targets for each in (target if isinstance(target, list | tuple) else [target])]
    if targets and not flat:
        return Report(())
    with opened_cache(lasting=cache) as opened:
        return run(flat, replace(options, cache=opened))


def run(
    targets: Sequence[Target], options: Options, progress: Callable[[int, int], None] = lambda done, total: None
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
        with Pool[Message](JUDGE, options.jobs) as pool:
            plan = make_plan(targets, options)
            jobs = [(job, limits_of(job, options)) for job in plan.jobs.values()]
            jobs += [(job, limits_of(job, options, is_chain=True)) for job in plan.chains]
            progress(0, len(jobs))
            for index, result in judged(pool, jobs):
                finished[index] = replace(_sharing(result, records), supporting=is_supporting(jobs[index][0].lemma))
                progress(len(finished), len(jobs))
    except KeyboardInterrupt:
        raise Interrupted(report(interrupted=True)) from None
    return report(interrupted=False)


def _sharing(result: Result, records: dict[str, Record]) -> Result:
    """Each outcome arrives with its own copy of all that it cites. Only the first copy is kept."""

    def shared(outcome: Outcome) -> Outcome:
        return replace(outcome, evidence=tuple(records.setdefault(each.key, each) for each in outcome.evidence))

    return replace(result, claim=shared(result.claim), steps=tuple(map(shared, result.steps)))
