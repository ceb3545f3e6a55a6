"""A whole run: find the lemmas, judge each in a worker, and gather the report."""

import time
from collections.abc import Callable, Sequence

from verify.engine.judge import judge
from verify.engine.options import Options, default_jobs
from verify.engine.outline import assemble
from verify.engine.pool import Pool, Task
from verify.engine.targets import Plan, Target, make_plan
from verify.results import Report, Result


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
) -> Report:
    """Checks lemmas, ids of bundled results, Python files and folders; or, with no targets, the bundled library.

    A lemma may cite the library, and the lemmas that are given before it. `timeout` is in seconds for each result.
    """
    options = Options(seed, trials, max_dim, digits, timeout, default_jobs() if jobs is None else jobs)
    flat = [each for target in targets for each in (target if isinstance(target, list | tuple) else [target])]
    return Report(()) if targets and not flat else run(flat, options)


def run(
    targets: Sequence[Target], options: Options, progress: Callable[[int, int], None] = lambda done, total: None
) -> Report:
    start = time.monotonic()
    plan = Plan()
    finished: dict[int, Result] = {}

    def report(*, interrupted: bool) -> Report:
        results = tuple(finished[index] for index in sorted(finished))
        return Report(results, tuple(plan.problems), time.monotonic() - start, interrupted)

    try:
        with Pool(judge, options.jobs) as pool:
            plan = make_plan(targets, options)
            lemmas = list(plan.jobs)
            progress(0, len(lemmas))
            for ended in pool.run(_tasks(plan, options)):
                finished[ended.index] = assemble(lemmas[ended.index], ended, options.timeout)
                progress(len(finished), len(lemmas))
    except KeyboardInterrupt:
        raise Interrupted(report(interrupted=True)) from None
    return report(interrupted=False)


def _tasks(plan: Plan, options: Options) -> list[Task]:
    """A suite's tasks share one context, so that a worker receives it once and keeps its prover."""
    contexts = {id(job.known): (job.known, options) for job in plan.jobs.values()}
    return [Task(contexts[id(job.known)], job.position, options.timeout) for job in plan.jobs.values()]
