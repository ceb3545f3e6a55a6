"""Measures verify beside its peers, and prints the ratios as Markdown. The status is 1 after a fault, not a miss."""

import argparse
import json
import os
import platform
import sys
import time
from collections.abc import Callable
from contextlib import suppress
from dataclasses import asdict, replace
from importlib.metadata import PackageNotFoundError, version
from pathlib import Path
from tempfile import TemporaryDirectory

from .commands import growth, library, start_up
from .findings import Findings, Plan, Row, ratio_table
from .provers import comparison
from .refuters import near_misses, throughput

SECTIONS: dict[str, Callable[[Plan], Findings]] = {
    "provers": comparison.measure,
    "refuters": near_misses.measure,
    "harness": throughput.measure,
    "start-up": start_up.measure,
    "library": library.measure,
    "growth": growth.measure,
}
PACKAGES = "verify-proofs", "z3-solver", "cvc5", "sympy", "PEPit", "hypothesis", "mpmath"
SCHEMA = 1
LIMIT_SECONDS, QUICK_LIMIT_SECONDS = 10.0, 1.0


def main() -> int:
    arguments, whole = _arguments(), Findings()
    with TemporaryDirectory() as scratch:
        limit = arguments.limit or (QUICK_LIMIT_SECONDS if arguments.quick else LIMIT_SECONDS)
        plan = Plan(Path(scratch), limit, arguments.jobs, arguments.quick)
        print(", ".join(f"{name} {value}" for name, value in _setting(plan).items()), end="\n\n", flush=True)
        for name in arguments.sections or SECTIONS:
            start = time.monotonic()
            try:
                found = SECTIONS[name](plan)
            except Exception as error:  # the other sections' figures still stand
                found = Findings(faults=[f"{name} stopped: {type(error).__name__}: {error}"])
            print(*(table.markdown() for table in found.tables), sep="\n", flush=True)
            print(f"{name} took {time.monotonic() - start:.0f} s", file=sys.stderr)
            whole = Findings(whole.rows + found.rows, whole.tables + found.tables, whole.faults + found.faults)
        print(ratio_table(whole.rows).markdown(), *(f"**Fault:** {each}\n" for each in whole.faults), sep="\n")
        _save(whole, plan, arguments.json)  # before the profiles, which are slow
        for row in whole.rows:
            if row.profiler and _wants_profile(row, arguments.profile):
                whole.tables.append(replace(row.profiler(), title=f"Profile: {row.what}"))
                print(whole.tables[-1].markdown(), flush=True)
                _save(whole, plan, arguments.json)
    return bool(whole.faults)


def _arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(prog="python -m benchmarks", description=__doc__)
    parser.add_argument("sections", nargs="*", metavar="SECTION", help=f"any of {', '.join(SECTIONS)}; by default all")
    parser.add_argument("--json", type=Path, metavar="FILE", help="also write the figures there")
    parser.add_argument(
        "--profile", nargs="?", const="", metavar="WORDS", help="profile the missed rows, or those named with WORDS"
    )
    parser.add_argument("--limit", type=float, metavar="SECONDS", help=f"for a prover on a goal; {LIMIT_SECONDS:g}")
    parser.add_argument("--jobs", type=int, default=2, metavar="N", help="provers or refuters at a time; 2")
    parser.add_argument("--quick", action="store_true", help="a small slice, which shows only that all of it runs")
    arguments = parser.parse_args()
    if not set(arguments.sections) <= set(SECTIONS):
        parser.error(f"the sections are {', '.join(SECTIONS)}")
    if arguments.jobs < 1 or (arguments.limit is not None and not arguments.limit > 0):
        parser.error("--jobs and --limit must be positive")
    if arguments.json and (arguments.json.is_dir() or not arguments.json.parent.is_dir()):
        parser.error(f"cannot write {arguments.json}")
    return arguments


def _wants_profile(row: Row, words: str | None) -> bool:
    return words is not None and (words.lower() in row.what.lower() if words else not row.is_met)


def _setting(plan: Plan) -> dict[str, object]:
    setting: dict[str, object] = {"cores": os.cpu_count(), "Python": platform.python_version()}
    for package in PACKAGES:
        with suppress(PackageNotFoundError):
            setting[package] = version(package)
    return setting | {"limit": plan.limit, "size": "quick" if plan.is_quick else "full"}


def _save(findings: Findings, plan: Plan, file: Path | None) -> None:
    if file:
        fields = "what", "measured", "baseline", "unit", "against", "ratio", "target", "is_met", "objection"
        rows = [{name: getattr(row, name) for name in fields} for row in findings.rows]
        data = {"rows": rows, "tables": list(map(asdict, findings.tables)), "faults": findings.faults}
        file.write_text(json.dumps({"schema": SCHEMA, "setting": _setting(plan), **data}, indent=1), encoding="utf-8")


if __name__ == "__main__":
    sys.exit(main())
