"""Prints the counts and the faults, and exits with 1 if there is a fault."""

import argparse
import sys
import time
from pathlib import Path

from benchmarks.fuzz.running import Fuzzer


def main() -> int:
    parser = argparse.ArgumentParser(prog="python -m benchmarks.fuzz", description=__doc__)
    parser.add_argument("folders", nargs="*", type=Path, help="more documents to mutate")
    parser.add_argument("--inputs", type=int, default=2_000)
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--only", type=int, metavar="NUMBER", help="run this input alone, and print it if it fails")
    options = parser.parse_args()
    tally = Fuzzer(options.seed, options.folders).run(range(options.inputs) if options.only is None else [options.only])
    for fault in tally.faults:
        print(f"input {fault.number}: {fault.cause!r:.300}")
        if options.only is not None:
            print(fault.input)
    for (kind, outcome), count in sorted(tally.counts.items()):
        print(f"{kind:20}{outcome:20}{count:8,}")
    print(
        f"{tally.counts.total():,} inputs, {len(tally.faults):,} faults, {time.process_time():.0f} s of processor time"
    )
    return 1 if tally.faults else 0


if __name__ == "__main__":
    sys.exit(main())
