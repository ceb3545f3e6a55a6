"""A cold check of one lemma, against importing SymPy."""

from functools import partial
from pathlib import Path
from statistics import median

from ..findings import Findings, Plan, Row
from .running import IMPORT_SYMPY, VERIFY, profile, run

REPEATS = 7
TARGET = 4
IMPORT = "import sympy"
EXAMPLE = Path(__file__).parents[2] / "examples" / "descent.tex"
# Each with its exit status: the example has a false step.
LEMMAS = {"examples/descent.tex": (str(EXAMPLE), 1), "prop22": ("prop22", 0)}


def import_seconds(plan: Plan) -> float:
    """The first run is left out, since it may read from the disk."""
    times = [run(IMPORT_SYMPY, plan.folder).seconds for _ in range(1 + _repeats(plan))]
    return median(times[1:])


def measure(plan: Plan) -> Findings:
    baseline, rows = import_seconds(plan), []
    for name, (target, status) in LEMMAS.items():
        runs = [run([*VERIFY, "check", target], plan.folder, statuses=[status]) for _ in range(_repeats(plan))]
        seconds, profiler = median(each.seconds for each in runs), partial(profile, ["check", target], plan.folder)
        rows.append(Row(f"Cold check of `{name}`", seconds, baseline, "s", IMPORT, most=TARGET, profiler=profiler))
    return Findings(rows)


def _repeats(plan: Plan) -> int:
    return 1 if plan.is_quick else REPEATS
