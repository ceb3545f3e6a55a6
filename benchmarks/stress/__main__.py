"""Cross-checks the prover, the refuter and an independent evaluator on random statements."""

import argparse
import sys
from collections.abc import Iterator, Sequence

from benchmarks.stress import checking
from benchmarks.stress.checking import Finding, written
from benchmarks.stress.generator import statement
from benchmarks.stress.summary import fault, summary
from verify.engine.pool import Pool, Task

HANG_SECONDS = 60.0


def findings(seed: int, numbers: Sequence[int], jobs: int) -> Iterator[Finding]:
    """A hang or a crash costs one statement, and counts as a traceback."""
    with Pool(checking.work, jobs) as pool:
        for ended in pool.run([Task(seed, number, HANG_SECONDS) for number in numbers]):
            cause = f"no answer in {HANG_SECONDS:g} s" if ended.timed_out else ended.failure
            yield ended.values[0] if ended.values else Finding(numbers[ended.index], traceback=cause)


def main(arguments: Sequence[str] | None = None) -> int:
    parser = argparse.ArgumentParser(prog="python -m benchmarks.stress", description=__doc__)
    parser.add_argument("--statements", type=int, default=1000)
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--jobs", type=int, default=1)
    parser.add_argument("--only", type=int, metavar="N", help="print and check statement N alone")
    options = parser.parse_args(arguments)
    if options.statements < 1 or options.jobs < 1:
        parser.error("--statements and --jobs must be at least 1")
    if options.only is not None:
        print(written(statement(options.seed, options.only)))
    numbers, found = range(options.statements) if options.only is None else [options.only], []
    for finding in findings(options.seed, numbers, options.jobs):
        found.append(finding)
        if fault(finding):
            print(fault(finding), flush=True)
    print(summary(found) if options.only is None else found[0].verdict)
    return int(any(map(fault, found)))


if __name__ == "__main__":
    sys.exit(main())
