"""Jobs to results, through a pool whose workers run the judge."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import Any

from verify.engine.documents import conclude
from verify.engine.options import Options
from verify.engine.outline import assemble
from verify.engine.pool import Pool, Task
from verify.engine.suites import citations
from verify.engine.targets import Job
from verify.results import Result

JUDGE = "verify.engine.judge:judge"  # by name, since only the workers need the searches

# Nothing can be refuted in these, and a real document has many. Each gets at most so many seconds.
CHAIN_SECONDS = 2.5
PARTIAL_SECONDS = 15.0


def limits_of(job: Job, options: Options, *, is_chain: bool = False) -> Options:
    if job.entry is None:
        return options
    readings = job.entry.readings
    parts = [part for each in readings for part in (*each.steps, *each.parts, each.claim) if not part.fault]
    if not is_chain and not all(part.doubts for part in parts):
        return options
    most = CHAIN_SECONDS if is_chain else PARTIAL_SECONDS
    return replace(options, timeout=min(options.timeout, most), may_refute=False)


def judged(pool: Pool[Any], jobs: Sequence[tuple[Job, Options]]) -> Iterator[tuple[int, Result]]:
    """Each job's index and result, as soon as all its readings have ended. They share its time."""
    variants = [job.variants() for job, _ in jobs]
    owners = [(index, reading) for index, each in enumerate(variants) for reading in range(len(each))]
    tasks: list[Task] = []
    latest: dict[str, int] = {}  # the task of each id
    for (job, options), each in zip(jobs, variants, strict=True):
        share = replace(options, timeout=options.timeout / len(each))
        cited = frozenset(latest[name] for name in citations(job.lemma) if name in latest)
        latest[job.lemma.id] = len(tasks)
        tasks += [Task((known, share), job.position, share.timeout, cited) for known in each]
    found: list[dict[int, Result]] = [{} for _ in jobs]
    for ended in pool.run(tasks):
        index, reading = owners[ended.index]
        (job, options), results = jobs[index], found[index]
        results[reading] = assemble(variants[index][reading][job.position], ended, options.timeout)
        if len(results) == len(variants[index]):
            readings = [results.pop(each) for each in sorted(results)]
            yield index, conclude(job.entry, readings) if job.entry else readings[0]
