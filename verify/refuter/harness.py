"""The two schedules: a quick one for every goal, and a long one for goals that are still open."""

from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import dataclass
from functools import lru_cache
from itertools import chain, cycle, groupby
from math import inf
from time import monotonic

import numpy as np

from verify.certifier import Counterexample, NotCertified, describe
from verify.certifier.outcomes import is_random
from verify.refuter.arithmetic import Array, TooLarge, Untestable
from verify.refuter.formulas import is_probed
from verify.refuter.genes import MAX_BATCH
from verify.refuter.parts import parts_of
from verify.refuter.problem import problems
from verify.refuter.realisation import as_tested
from verify.refuter.sampler import Sampler
from verify.refuter.scoring import Outcome
from verify.refuter.search import OFFSPRING, Batch, CloseLook, Search, by_ratio, by_score, shapes
from verify.refuter.settings import Settings
from verify.refuter.shrinking import dimension_key
from verify.refuter.unrolling import is_indexed
from verify.terms import Family, Goal, Op, Term

CLIMB_SHARE = 0.3  # of the harness's trials
STAGE = 700  # trials, after which the harness may breed from the admissible ones
GENERATIONS = 3
RESCUES = 4  # further samples while hardly any is admissible, as happens under the many hypotheses of an induction
SCARCE = 0.001  # a share of the trials
RESCUE_STAGES = 4
SMALL_DIMENSION = 3
FEW_CASES = 3  # of a goal, counting each size; with more, they take turns at the higher dimensions
ATTEMPTS = 2  # calls of the certifier that may fail; a hunt makes many more

# Each size is a number of outcomes and a horizon. The larger ones are tried in the lowest dimension only.
SIZES = ((2, 4), (3, 8))
HUNT_SIZES = (*SIZES, (4, 4), (2, 32), (2, 128))
LONG_HORIZON = 8  # beyond it a hunt makes one sweep, and no rounds
CLIMBED_HORIZON = 32
SWEEP = 2000
SWEEP_GENERATIONS = 12

PILOT = 1000  # trials that show whether a choice of dimensions can meet the hypotheses
PILOT_STAGES = 2
HUNT_TRIALS = 400_000
HUNT_STAGES = 3
HUNT_GENERATIONS = 20
HUNT_CHAINS = 120
HUNT_CLOSE_LOOKS = 12
HUNT_ATTEMPTS = 8  # for each round
HUNT_SIMPLIFICATIONS = 4
PLAIN_SECONDS = 0.5  # for each round


@dataclass(frozen=True)
class Trials:
    run: int
    admissible: int  # those that met every hypothesis, with the conclusion defined
    tightest_ratio: float | None
    tightest: tuple[tuple[str, str], ...]
    counterexample: Counterexample | None
    note: str = ""
    ratio_counts: tuple[int, ...] = ()  # trials that met an inequality, by ratio, in equal bins from 0 to 1


def run_trials(goal: Goal, settings: Settings) -> Trials:
    """The harness. It runs `settings.trials` trials unless it finds a counterexample.

    While hardly any is admissible it runs more, also in the dimensions that it would leave to a hunt.
    """

    def schedule(search: Search, samplers: list[Sampler]) -> None:
        chains = min(int(settings.trials * CLIMB_SHARE) // GENERATIONS, MAX_BATCH) // OFFSPRING
        drawn, chosen = settings.trials - chains * OFFSPRING * GENERATIONS, _spread(samplers)
        batches = _sampled(search, chosen, drawn)
        if not search.admissible:
            batches += _sampled(search, [sampler for sampler in samplers if sampler not in chosen], drawn)
        if batches:
            first = next((batch for batch in batches if batch.outcome.admissible.any()), _nearest(batches))
            for _ in range(RESCUES):
                if search.admissible <= SCARCE * search.run and not search.is_over:
                    first = search.sample(first.sampler, (settings.trials + 1) // 2, RESCUE_STAGES)
            search.climb(first, GENERATIONS * bool(chains), max(chains, 1), by_score)
            search.keep_a_tie(first)

    try:
        return _searched(goal, settings, SIZES, schedule, inf, vetted=False)
    except (Untestable, NotCertified):  # too rare to check every case beforehand
        return _searched(goal, settings, SIZES, schedule, inf, vetted=True)


def hunt(goal: Goal, settings: Settings, seconds: float) -> Trials:
    """The long refuter. It stops after HUNT_TRIALS trials, or sooner when the time is up."""

    def schedule(search: Search, samplers: list[Sampler]) -> None:
        search.simplifications = HUNT_SIMPLIFICATIONS
        shortest = min((sampler.horizon for sampler in samplers), default=0)
        long = [sampler for sampler in samplers if sampler.horizon > max(shortest, LONG_HORIZON)]
        for sampler in long:
            if not search.is_over:
                search.attempts = HUNT_ATTEMPTS
                batch = search.sample(sampler, SWEEP)
                if sampler.horizon <= CLIMBED_HORIZON:
                    search.climb(batch, SWEEP_GENERATIONS, HUNT_CHAINS, _heights(sampler)[0])
        samplers = [sampler for sampler in samplers if sampler not in long]
        lowest = _lowest_admissible(search, samplers)
        others = [sampler for sampler in samplers if sampler not in lowest]
        # Most failures show in the lowest dimension, where trials are also cheapest, so it gets every other round.
        for sampler in chain.from_iterable(zip(cycle(lowest), cycle(others or lowest))):
            if search.is_over or search.run >= HUNT_TRIALS:
                break
            _round(search, sampler)
        if obstacle := search.obstacle():
            search.notes.append(f"an instance seemed to fail, but was not certified ({obstacle})")

    sizes = [size for size in HUNT_SIZES if size[1] <= _longest_horizon(goal)]
    return _searched(goal, settings, sizes, schedule, seconds, vetted=True)


def _longest_horizon(goal: Goal) -> float:
    if is_random(goal):
        return CLIMBED_HORIZON
    free = frozenset[Term]().union(goal.conclusion.free, *(hypothesis.free for hypothesis in goal.hypotheses))
    return LONG_HORIZON if any(isinstance(variable.sort, Family) for variable in free) else inf


def _lowest_admissible(search: Search, samplers: list[Sampler]) -> list[Sampler]:
    """Those of the lowest dimensions in which a short sample meets the hypotheses, or else of the lowest of all."""
    levels = [list(level) for _, level in groupby(samplers, _key)]
    for level in levels:
        before, search.attempts = search.admissible, HUNT_ATTEMPTS
        for sampler in level:
            if not search.is_over:
                search.sample(sampler, PILOT, PILOT_STAGES)
        if search.admissible > before:
            return level
    return levels[0] if levels else []


def _spread(samplers: list[Sampler]) -> list[Sampler]:
    """The lowest, a middle and the highest dimensions of each problem, since even a small batch has a fixed cost."""
    kept, cases = set[Sampler](), dict.fromkeys(sampler.problem for sampler in samplers)
    for turn, problem in enumerate(cases):
        family = [sampler for sampler in samplers if sampler.problem is problem]
        middle = [family[(len(family) - 1) // 2]]
        if problem.sums_of_spaces:  # a map onto L² needs a wider domain, whichever space that is
            middle = [sampler for sampler in family if _key(sampler) == _key(family[min(1, len(family) - 1)])]
        higher = [middle, family[-1:]]
        kept.update(family[:1], *(higher if len(cases) <= FEW_CASES else [higher[turn % 2]]))
    return [sampler for sampler in samplers if sampler in kept]


def _sampled(search: Search, samplers: list[Sampler], trials: int) -> list[Batch]:
    return [
        search.sample(sampler, count, 1 + count // STAGE)
        for sampler, count in zip(samplers, _shares(samplers, trials), strict=True)
        if count and not search.counterexample
    ]


def _nearest(batches: list[Batch]) -> Batch:
    """The first with a trial that misses the fewest hypotheses."""
    return max(batches, key=lambda batch: batch.outcome.score.max())


def _round(search: Search, sampler: Sampler, *, persistent: bool = True) -> None:
    """Unless it is persistent, it does not climb from a sample in which no trial is admissible."""
    before, search.attempts = search.admissible, HUNT_ATTEMPTS
    batch = search.sample(sampler, HUNT_STAGES * MAX_BATCH)
    if not persistent and search.admissible == before:
        return
    search.look_closely(batch, HUNT_CLOSE_LOOKS)
    if persistent:
        search.try_plain_ones(sampler, PLAIN_SECONDS)
    for height in _heights(sampler):
        search.climb(batch, HUNT_GENERATIONS, HUNT_CHAINS, height)


def _heights(sampler: Sampler) -> tuple[Callable[[Outcome], Array], ...]:
    """The ratio of a probability to its bound says nothing about how near an event is to changing."""
    has_events = any(term.op is Op.INDICATOR for term in sampler.problem.conclusion.subterms())
    return by_score if has_events else by_ratio, by_score


def _seed(settings: Settings) -> int:
    return settings.seed % 2**64


def _key(sampler: Sampler) -> tuple[int, int]:
    return dimension_key(tuple(sampler.dimensions[space] for space in sampler.problem.spaces))


def _shares(samplers: list[Sampler], trials: int) -> list[int]:
    """Lower dimensions get more. Equal ones get the same, so that they can share instances; one gets the rest too."""
    weights = [1 / _key(sampler)[0] ** 2 for sampler in samplers]
    unit = trials / (sum(weights) or 1)
    shares = [int(unit * weight) for weight in weights]
    if shares:
        rest = trials - sum(shares)
        shares[-1 if rest < shares[-1] else 0] += rest
    return shares


def _searched(
    goal: Goal,
    settings: Settings,
    sizes: Sequence[tuple[int, int]],
    schedule: Callable[[Search, list[Sampler]], None],
    seconds: float,
    *,
    vetted: bool,
) -> Trials:
    search = Search(goal, [_seed(settings), len(sizes)], settings.digits, ATTEMPTS, monotonic() + seconds)
    with np.errstate(all="ignore"):  # NaN is how a trial says that it is undefined
        samplers = sorted(_samplers(search, settings, sizes, vetted), key=_key)
        try:
            schedule(search, samplers)
        except TooLarge as reason:  # which may show only in a later trial
            if not vetted:
                raise
            search.notes.append(f"cannot be tested further: {reason}")
        look = search.tightest()
        _lower_dimension(search, samplers)
        ratio, tightest = (look.ratio, _described(look)) if look else (None, ())
    note = "; ".join(dict.fromkeys(search.notes + _caveats(search, samplers)))
    counts = tuple(map(int, search.ratio_counts))
    return Trials(search.run, search.admissible, ratio, tightest, search.counterexample, note, counts)


def _samplers(search: Search, settings: Settings, sizes: Sequence[tuple[int, int]], vetted: bool) -> list[Sampler]:
    """Whatever cannot be tested leaves a note. Unless they are vetted, a sampler may still raise that when used."""
    goal, found = search.goal, list[Sampler]()
    random, indexed = is_random(goal), is_indexed(goal)
    for position, size in enumerate(dict.fromkeys((outcomes * random, last * indexed) for outcomes, last in sizes)):
        if search.is_over:
            break
        try:
            arranged = problems(goal, *size)
        except (Untestable, NotCertified) as reason:
            search.notes.append(f"cannot be tested: {reason}")
            continue
        for problem in arranged:
            choices = shapes(len(problem.spaces), 1 if position else settings.max_dim)
            family = [Sampler(problem, shape, _seed(settings)) for shape in choices]
            found += _testable(search, family) if vetted else family
    return found


def _testable(search: Search, family: list[Sampler]) -> list[Sampler]:
    """Those before the first that fails on one trial. Small dimensions are taken to fare as the lowest does."""
    for position, sampler in enumerate(family):
        if search.is_over:
            return family[:position]
        try:
            if not position or _key(sampler)[0] > SMALL_DIMENSION:
                sampler.assess(sampler.draw(0, 1))
        except (Untestable, NotCertified) as reason:
            where = f" in dimension {_key(sampler)[0]}" if position else ""
            search.notes.append(f"cannot be tested{where}: {reason}")
            return family[:position]
    return family


def _lower_dimension(search: Search, samplers: list[Sampler]) -> None:
    """Give each lower choice of dimensions one long round to match a counterexample."""
    if (found := search.counterexample) is None:
        return
    reached = dimension_key(tuple(n for space, n in found.instance.dimensions.items() if space.is_arbitrary))
    for sampler in samplers:
        if _key(sampler) < reached:
            search.counterexample = None
            if search.is_over:
                break
            with suppress(TooLarge):
                _round(search, sampler, persistent=False)
            if search.counterexample:
                return
    search.counterexample = found


def _described(look: CloseLook) -> tuple[tuple[str, str], ...]:
    try:
        return describe(look.sampler.problem.case, as_tested(look.sampler, look.row, look.scope))
    except NotCertified:  # its numbers are too large to write down
        return ()


@lru_cache(maxsize=1 << 12)
def _has_probes(formula: Term) -> bool:
    return any(map(is_probed, parts_of(formula)))


def _caveats(search: Search, samplers: list[Sampler]) -> list[str]:
    if search.counterexample:
        return []
    notes = ["no trial met the hypotheses with the conclusion defined"] if search.run and not search.admissible else []
    formulas = {f for problem in {each.problem for each in samplers} for f in (*problem.hypotheses, problem.conclusion)}
    if search.admissible and any(map(_has_probes, formulas)):
        notes.append("quantifiers were tested at sample points only")
    if search.admissible and any(sampler.problem.unrolling.indexed for sampler in samplers):
        notes.append(f"sequences were tested up to index {max(sampler.horizon for sampler in samplers)}")
    return notes
