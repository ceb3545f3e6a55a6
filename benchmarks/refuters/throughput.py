"""Trials screened each second: the whole harness, against a plain mpmath loop on the same true goals."""

import random
from collections.abc import Callable
from functools import partial
from statistics import harmonic_mean

import mpmath

from verify import refuter

from ..findings import Findings, Plan, Row, Table, figure
from ..isolation import Lost, isolated, timed
from ..profiles import of_calls
from ..provers.facts import entry
from .near_misses import WARM_UP
from .plain import Dice, fails
from .variants import TIGHT

GOALS = "prop22", "prop17", "cocoercivity", "gd-one-step"
LARGE_RUN, LOOP_TRIALS = 400_000, 4000
QUICK_DIVISOR = 20
TARGET = 100


def loop(id: str, trials: int) -> float:
    rng = random.Random(0)
    dice = Dice(lambda low, high: mpmath.mpf(rng.uniform(low, high)), partial(rng.randint, 1, 3), mpmath)
    with mpmath.workdps(refuter.Settings.digits), timed() as watch:
        if any(fails(TIGHT[id](dice)) for _ in range(trials)):
            raise ArithmeticError(f"the plain loop broke {id}, which is true")
    return trials / watch.seconds


def harness(id: str, trials: int) -> float:
    run = _prepared(id, trials)
    with timed() as watch:
        found = run()
    if found.counterexample or not found.admissible:
        raise ArithmeticError(f"the harness refuted {id}, or did not test it")
    return found.run / watch.seconds


def _prepared(id: str, trials: int) -> Callable[[], "refuter.Trials"]:
    refuter.run_trials(entry(WARM_UP).goal(), refuter.Settings())  # loads the modules
    return partial(refuter.run_trials, entry(id).goal(), refuter.Settings(trials=trials))


def measure(plan: Plan) -> Findings:
    """The rates are pooled as if each goal had the same number of trials."""

    def rates(rate: Callable[[str, int], float], trials: int) -> list[float]:
        results = isolated([partial(rate, id, trials) for id in GOALS], jobs=1)
        if lost := [each.reason for each in results if isinstance(each, Lost)]:
            raise RuntimeError(lost[0])
        return [each for each in results if not isinstance(each, Lost)]

    divisor = QUICK_DIVISOR if plan.is_quick else 1
    plain = rates(loop, LOOP_TRIALS // divisor)
    ours = {trials: rates(harness, trials) for trials in (refuter.Settings.trials, LARGE_RUN // divisor)}
    rows = [
        Row(
            f"Trials screened each second, in runs of {trials:,}",
            harmonic_mean(found),
            harmonic_mean(plain),
            "/s",
            "mpmath loop",
            least=TARGET,
            profiler=partial(of_calls, [partial(_prepared, id, trials) for id in GOALS], 1),
        )
        for trials, found in ours.items()
    ]
    header = "Goal", "mpmath loop", *(f"Ours, {trials:,} trials" for trials in ours)
    cells = [[id, *map(figure, each)] for id, *each in zip(GOALS, plain, *ours.values(), strict=True)]
    return Findings(rows, [Table("Trials each second", header, cells)])
