"""Who finds a counterexample to each false variant, in the same processor time.

Ours has to certify and shrink its instance within that time. The others stop at the first failure in floats.
"""

import math
import random
import time
from collections.abc import Callable
from contextlib import suppress
from functools import partial
from statistics import median
from typing import Any

from verify import refuter

from ..findings import Findings, Plan, Row, Table, figure
from ..isolation import TIMED_OUT, Lost, isolated, timed
from ..provers.facts import entry
from .plain import Dice, fails
from .variants import Variant, variants

BUDGET_SECONDS = 1.0
SEEDS = 3
WARM_UP = "prop13"

Hunter = Callable[[Variant, int, float], float | None]  # the seconds to a counterexample


class _Over(Exception):
    """Ends Hypothesis's search."""


def ours(variant: Variant, seed: int, budget: float) -> float | None:
    """The harness and then the long refuter, as in `verify check`."""
    settings = refuter.Settings(seed=seed)
    refuter.run_trials(entry(WARM_UP).goal(), settings)  # loads the modules
    with timed(budget) as watch:
        found = refuter.run_trials(variant.goal, settings).counterexample
        found = found or refuter.hunt(variant.goal, settings, math.inf).counterexample
    return watch.seconds if found else None


def sampling(variant: Variant, seed: int, budget: float) -> float | None:
    rng, start = random.Random(seed), time.process_time()
    dice = Dice(rng.uniform, partial(rng.randint, 1, 3), math)
    while (spent := time.process_time() - start) < budget:
        if fails(variant.trial(dice), variant.factor):
            return spent
    return None


def with_hypothesis(variant: Variant, seed: int, budget: float) -> float | None:
    import hypothesis
    from hypothesis import strategies

    def search(is_over: Callable[[Dice], bool]) -> None:
        def test(data: Any) -> None:
            def uniform(low: float, high: float) -> Any:
                return data.draw(strategies.floats(low, high))

            if is_over(Dice(uniform, lambda: data.draw(strategies.integers(1, 3)), math)):
                raise _Over

        endless = hypothesis.settings(
            max_examples=10**9,
            deadline=None,
            database=None,
            phases=[hypothesis.Phase.generate],
            suppress_health_check=list(hypothesis.HealthCheck),
        )
        with suppress(_Over):
            hypothesis.seed(seed)(endless(hypothesis.given(strategies.data())(test)))()

    def is_over(dice: Dice) -> bool:
        is_broken, spent = fails(variant.trial(dice), variant.factor), time.process_time() - start
        if is_broken and spent < budget:
            times.append(spent)
        return is_broken or spent >= budget

    search(lambda dice: bool(dice.uniform(0, 1) > 0.5))  # loads the modules
    start, times = time.process_time(), list[float]()
    search(is_over)
    return times[0] if times else None


HUNTERS: dict[str, Hunter] = {"Ours": ours, "Random sampling": sampling, "Hypothesis": with_hypothesis}


def measure(plan: Plan) -> Findings:
    chosen, seeds = (variants()[::8], 1) if plan.is_quick else (variants(), SEEDS)
    findings, caught = Findings(), dict[str, list[list[float]]]()
    for name, hunter in HUNTERS.items():
        works = [partial(hunter, each, seed, BUDGET_SECONDS) for each in chosen for seed in range(seeds)]
        results = isolated(works, plan.jobs)
        crashes = {each.reason for each in results if isinstance(each, Lost) and each != TIMED_OUT}
        findings.faults += [f"{name}: {reason}" for reason in crashes]
        runs = (results[start : start + seeds] for start in range(0, len(results), seeds))
        caught[name] = [[seconds for seconds in run if isinstance(seconds, float)] for run in runs]
    cells = [
        [each.name, *(_cell(column[index], seeds) for column in caught.values())] for index, each in enumerate(chosen)
    ]
    title = f"False variants: seeds that found a counterexample in {BUDGET_SECONDS:g} s, and their median time"
    findings.tables.append(Table(title, ("Variant", *HUNTERS), cells))
    our_count, *counts = (sum(map(len, column)) for column in caught.values())
    what = f"Near misses refuted, of {len(chosen) * seeds} runs"
    findings.rows += [
        Row(what, our_count, count, "runs", name, least=1) for name, count in zip([*HUNTERS][1:], counts, strict=True)
    ]
    return findings


def _cell(times: list[float], seeds: int) -> str:
    return f"{len(times)}/{seeds}" + (f", {figure(1000 * median(times))} ms" if times else "")
