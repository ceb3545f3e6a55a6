"""The steps that the harness and the long refuter are made of: sample, climb, look closely, certify."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import lru_cache, partial
from itertools import islice, product
from time import monotonic

import numpy as np

from verify.certifier import Counterexample, NotCertified
from verify.refuter import genes
from verify.refuter.arithmetic import Array, Digits
from verify.refuter.problem import Problem
from verify.refuter.realisation import certified
from verify.refuter.sampler import Outcome, Sampler
from verify.refuter.shrinking import cost, dimension_key, shrink, shrink_with_care
from verify.terms import Goal
from verify.terms.ops import ORDERS

ATTEMPTS_PER_BATCH = 2
MAX_SHAPES = 9  # choices of dimensions for one problem
MAX_BATCH = 4000  # trials evaluated at once, which bounds memory
PLAIN_TRIALS = 2000
PLAIN_ATTEMPTS = 40
OFFSPRING = 4
RARE = 0.25  # a share of admissible trials
RATIO_BINS = 20


@dataclass(frozen=True)
class Batch:
    sampler: Sampler
    rows: Array
    outcome: Outcome


@dataclass(frozen=True)
class Tightest:
    ratio: float
    sampler: Sampler
    row: Array


@lru_cache(maxsize=4)
def _digits(digits: int) -> Digits:
    return Digits(digits)


def shapes(problem: Problem, max_dim: int) -> list[tuple[int, ...]]:
    """Dimensions for the spaces, the lowest first."""
    count = len(problem.spaces)
    equal = [(n,) * count for n in (1, 2, 3, (3 + max_dim) // 2, max_dim) if n <= max_dim]
    mixed = sorted(islice(product(range(1, min(max_dim, 3) + 1), repeat=count), 3**4), key=dimension_key)
    return sorted([*dict.fromkeys(equal + mixed)][:MAX_SHAPES], key=dimension_key)


def _split(count: int, parts: int) -> list[int]:
    return [(count + part) // parts for part in reversed(range(parts))]


def by_score(outcome: Outcome) -> Array:
    """Leads towards a small failure, and away from ties."""
    return outcome.score


def by_ratio(outcome: Outcome) -> Array:
    """Leads to ties, and then wanders among them: a failure is often one change away from an equality case."""
    return np.where(np.isnan(outcome.ratio), np.minimum(outcome.score, -1), outcome.ratio)


class Search:
    """Counts its trials, and keeps the tightest instance and the first counterexample."""

    def __init__(self, goal: Goal, seed: int, digits: int, attempts: int, deadline: float) -> None:
        self.goal, self.rng, self.digits = goal, np.random.default_rng(seed), _digits(digits)
        self.attempts = attempts  # calls of the certifier that may still fail
        self.simplifications = 0  # rows that may still be shrunk in floats after the certifier has declined them
        self.deadline = deadline
        self.run = self.admissible = 0
        self.ratio_counts = np.zeros(RATIO_BINS, dtype=int)  # in equal bins from 0 to 1
        self.tightest: Tightest | None = None
        self.counterexample: Counterexample | None = None
        self._rejected: tuple[Sampler, Array] | None = None  # the last row that clearly seemed to fail
        self.notes: list[str] = []
        self._tried: set[tuple[Sampler, bytes]] = set()

    @property
    def is_over(self) -> bool:
        return self.counterexample is not None or monotonic() >= self.deadline

    def _test(self, sampler: Sampler, rows: Array) -> Batch:
        outcome = sampler.assess(rows)
        self.run += len(rows)
        self.admissible += int(outcome.admissible.sum())
        # Among equal ratios the simplest instance is kept.
        ratios = np.where(outcome.broken & ~outcome.tied, -1, np.nan_to_num(outcome.ratio, nan=-1))
        if sampler.problem.conclusion.op in ORDERS:
            bins = (ratios[(ratios >= 0) & (ratios <= 1)] * RATIO_BINS).astype(int)
            self.ratio_counts += np.bincount(np.minimum(bins, RATIO_BINS - 1), minlength=RATIO_BINS)
        if ratios.max() > (self.tightest.ratio if self.tightest else -1):
            best = rows[ratios == ratios.max()]
            self.tightest = Tightest(float(ratios.max()), sampler, best[cost(sampler, best).argmin()])
        self._attempt(Batch(sampler, rows, outcome))
        return Batch(sampler, rows, outcome)

    def sample(self, sampler: Sampler, count: int, stages: int = 1) -> Batch:
        """Returns the last stage. If the first finds admissible trials rare, each later one breeds from them.

        While there are none, it breeds from those that miss the fewest hypotheses.
        """
        stages = max(min(stages, count), -(-count // MAX_BATCH))
        first, *later = _split(count, stages)
        batch = self._test(sampler, sampler.draw(self.rng, first))
        rare = batch.outcome.admissible.mean() < RARE
        for size in later if rare else _split(count - first, -(-(count - first) // MAX_BATCH)):
            if self.is_over:
                break
            admissible, score = batch.outcome.admissible, batch.outcome.score
            parents = batch.rows[admissible if admissible.any() else score == score.max()]
            rows = sampler.bred(self.rng, parents, size) if rare else sampler.draw(self.rng, size)
            batch = self._test(sampler, rows)
        return batch

    def climb(self, start: Batch, generations: int, chains: int, height: Callable[[Outcome], Array]) -> None:
        """Independent hill climbs. Each generation costs `chains × OFFSPRING` trials."""
        # The best rows are often tight for a dull reason, so half of the chains start anywhere admissible.
        ranked = np.argsort(-height(start.outcome), kind="stable")
        anywhere = self.rng.choice(ranked[: max(start.outcome.admissible.sum(), chains)], chains // 2)
        sampler, best = start.sampler, np.concatenate([np.resize(ranked, chains - len(anywhere)), anywhere])
        rows, scores = start.rows[best], height(start.outcome)[best]
        fresh = sampler.draw(self.rng, chains * OFFSPRING)
        for _ in range(generations):
            if self.is_over:
                return
            parents, donors = np.repeat(rows, OFFSPRING, axis=0), self.rng.permutation(fresh)
            batch = self._test(sampler, genes.mutated(self.rng, parents, donors, sampler.is_choice, sampler.movable))
            heights = height(batch.outcome)
            winners = heights.reshape(chains, -1).argmax(axis=1) + OFFSPRING * np.arange(chains)
            better = heights[winners] >= scores
            rows[better], scores[better] = batch.rows[winners][better], heights[winners][better]

    def look_closely(self, batch: Batch, count: int) -> None:
        """Evaluate some trials again in mpmath: first those whose sides floats cannot tell apart."""
        outcome = batch.outcome
        order = np.lexsort((self.rng.random(len(batch.rows)), ~outcome.tied))
        rows = batch.rows[order[outcome.admissible[order]][:count]]
        if len(rows) and not self.is_over:
            self._attempt(Batch(batch.sampler, rows, batch.sampler.assess(rows, self.digits)))

    def try_plain_ones(self, sampler: Sampler, seconds: float) -> None:
        """Probe points let through many an instance that the certifier declines, so it is shown many plain ones."""
        if self._rejected is None or self._rejected[0] is not sampler or self.is_over:
            return
        rows, end = sampler.plain(self.rng, PLAIN_TRIALS), monotonic() + seconds
        for row in rows[sampler.assess(rows).broken][:PLAIN_ATTEMPTS]:
            if self.is_over or monotonic() > end:
                return
            if self._is_certified(sampler, row):
                self.counterexample = self._shrunk(sampler, row)

    def tightest_ratio(self) -> float | None:
        """As mpmath finds it. A failure that floats took for a tie goes to the certifier."""
        if self.tightest is None:
            return None
        sampler, rows = self.tightest.sampler, self.tightest.row[None]
        outcome = sampler.assess(rows, self.digits)
        self._attempt(Batch(sampler, rows, outcome))
        return float(outcome.ratio[0]) if np.isfinite(outcome.ratio[0]) else self.tightest.ratio

    def obstacle(self) -> str:
        """The hypothesis that kept a failing instance from being certified, if one did."""
        if self._rejected is None or self.counterexample:
            return ""
        sampler, row = self._rejected
        try:
            if sampler.assess(row[None], self.digits).broken[0]:
                certified(self.goal, sampler, row)
        except NotCertified as reason:
            return str(reason) if str(reason).startswith("the hypothesis") else ""
        return ""

    def _attempt(self, batch: Batch) -> None:
        sampler, broken = batch.sampler, np.flatnonzero(batch.outcome.broken)
        if self.counterexample or self.attempts <= 0 or not len(broken):
            return
        simplest = broken[np.argsort(cost(sampler, batch.rows[broken]), kind="stable")]
        # The simplest, then one at random, in case the simplest ones all fail for one reason.
        for i in [simplest[0], *self.rng.choice(broken, ATTEMPTS_PER_BATCH - 1)]:
            if (key := (sampler, batch.rows[i].tobytes())) in self._tried:
                continue
            self._tried.add(key)
            closer = sampler.assess(batch.rows[i][None], self.digits)
            if closer.admissible[0] and not (closer.broken[0] or closer.tied[0]):  # spares a slow rejection
                self.attempts -= 1
                continue
            for row in self._variants(sampler, batch.rows[i], closer.broken[0]):
                if self._is_certified(sampler, row):
                    self.counterexample = self._shrunk(sampler, row)
                    return
            self.attempts -= 1
            self._rejected = self._rejected if batch.outcome.tied[i] else (sampler, batch.rows[i])

    def _variants(self, sampler: Sampler, row: Array, is_broken: bool) -> Iterator[Array]:
        """The row, then the simplest one that still seems to fail: there a tie such as log exp 0 = 0 is exact."""
        yield row
        if is_broken and self.simplifications > 0 and not self.is_over and sampler.assess(row[None]).broken[0]:
            self.simplifications -= 1
            yield shrink(sampler, row, lambda rows: sampler.assess(rows).broken)

    def _is_certified(self, sampler: Sampler, row: Array) -> bool:
        try:
            certified(self.goal, sampler, row)
        except NotCertified:
            return False
        return True

    def _shrunk(self, sampler: Sampler, row: Array) -> Counterexample:
        is_certified = partial(self._is_certified, sampler)
        if row[sampler.kinds].any():  # no single change turns a spline into the quadratic that would do
            plain = sampler.plain(self.rng, PLAIN_TRIALS)
            plain = plain[sampler.assess(plain).broken]
            row = next(filter(is_certified, plain[np.argsort(cost(sampler, plain))][:ATTEMPTS_PER_BATCH]), row)
        seen = sampler.assess(row[None]).broken[0]
        quick = shrink(sampler, row, lambda rows: sampler.assess(rows).broken) if seen else row
        row = quick if seen and is_certified(quick) else shrink_with_care(sampler, row, is_certified)
        return certified(self.goal, sampler, row)
