"""The whole library, cold, with two workers and with one, and the replay of its report."""

from functools import partial
from statistics import median

from ..findings import Findings, Plan, Row
from .running import VERIFY, Check, check, memory_row, profile, run
from .start_up import IMPORT, import_seconds

QUICK_IDS = "prop13", "best-step"
REPLAYS = 3


def measure(plan: Plan) -> Findings:
    ids, baseline = QUICK_IDS if plan.is_quick else (), import_seconds(plan)
    two, one = (check([*ids, "--jobs", jobs], plan.folder) for jobs in "21")
    replay = ["replay", str(two.report), "--jobs", "2"]
    replays = [run([*VERIFY, *replay], plan.folder) for _ in range(1 if plan.is_quick else REPLAYS)]
    profiler = partial(profile, ["check", *ids, "--jobs", "2", "--format", "json"], plan.folder)
    rows = [
        Row(
            "The whole library, cold, two workers", two.run.seconds, baseline, "s", IMPORT, most=100, profiler=profiler
        ),
        Row(
            "Replay of the library, two workers",
            median(each.seconds for each in replays),
            two.run.seconds,
            "s",
            "checking it",
            most=0.2,
            profiler=partial(profile, replay, plan.folder),
        ),
        Row(
            "The library with one worker",
            one.run.seconds,
            two.run.seconds,
            "s",
            "two workers",
            least=1.6,
            proviso="with the same verdicts",
            objection=differences(one, two),
            profiler=profiler,
        ),
        memory_row("on the library", [one.run, two.run, *replays]),
    ]
    failed = sorted({each["id"] for found in (one, two) for each in found.results if not each["ok"]})
    return Findings(rows, faults=[f"the library does not pass: {', '.join(failed)}"] if failed else [])


def differences(one: Check, other: Check) -> str:
    left, right = one.verdicts, other.verdicts
    ids = [id for id in left | right if left.get(id) != right.get(id)]
    return f"the verdicts differ on {', '.join(ids)}" if ids else ""
