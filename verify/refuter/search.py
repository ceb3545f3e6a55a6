"""The steps that the harness and the long refuter are made of: sample, climb, look closely, certify."""

import itertools
from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from functools import lru_cache, partial
from time import monotonic
from typing import NamedTuple

import numpy as np

from verify.certifier import Counterexample, NotCertified
from verify.refuter import genes
from verify.refuter.arithmetic import Array, Digits, Mask, TooLarge, without_nan
from verify.refuter.evaluation import Scope
from verify.refuter.realisation import certified
from verify.refuter.sampler import Sampler
from verify.refuter.scoring import Outcome
from verify.refuter.shrinking import cost, dimension_key, shrink, shrink_with_care
from verify.terms import Goal
from verify.terms.ops import ORDERS

ATTEMPTS_PER_BATCH = 2
MAX_SHAPES = 9  # choices of dimensions for one problem
PLAIN_TRIALS = 2000
PLAIN_ATTEMPTS = 40
OFFSPRING = 4
RARE = 0.25  # a share of admissible trials
RATIO_BINS = 20
SHRINKING_GRACE = 0.5  # seconds after the deadline
SHARED_TRIALS = 4000  # larger samples are too many to remember
RANKED_GENES = 20_000  # of the trials among which the simplest is sought

_LEFT_OUT = "some trials were left out, since each is so large"


@dataclass(frozen=True)
class Batch:
    sampler: Sampler
    rows: Array
    outcome: Outcome


@dataclass(frozen=True)
class Tightest:
    ratio: float
    sampler: Sampler
    rows: Array  # that reach it


class CloseLook(NamedTuple):
    """At the tightest trial."""

    ratio: float
    sampler: Sampler
    row: Array
    scope: Scope | None  # in mpmath, with this trial first


@lru_cache(maxsize=4)
def _digits(digits: int) -> Digits:
    return Digits(digits)


@lru_cache(maxsize=32)
def shapes(count: int, max_dim: int) -> list[tuple[int, ...]]:
    """Dimensions for this many spaces, the lowest first."""
    equal = [(n,) * count for n in (1, 2, 3, (3 + max_dim) // 2, max_dim) if n <= max_dim]
    small = itertools.product(range(1, min(max_dim, 3) + 1), repeat=count)
    mixed = sorted(itertools.islice(small, 3**4), key=dimension_key)
    return sorted([*dict.fromkeys(equal + mixed)][:MAX_SHAPES], key=dimension_key)


def _split(count: int, parts: int) -> Iterator[int]:
    return ((count + part) // parts for part in reversed(range(parts)))


def _first_few(sampler: Sampler, chosen: Mask) -> Array:
    return chosen.nonzero()[0][: 1 + RANKED_GENES // max(sampler.layout.width, 1)]


def by_score(outcome: Outcome) -> Array:
    """Leads towards a small failure, and away from ties."""
    return outcome.score


def by_ratio(outcome: Outcome) -> Array:
    """Leads to ties, and then wanders among them: a failure is often one change away from an equality case."""
    return np.where(np.isnan(outcome.ratio), np.minimum(outcome.score, -1), outcome.ratio)


class Search:
    """Counts its trials, and keeps the tightest instance and the first counterexample."""

    def __init__(self, goal: Goal, seed: Sequence[int], digits: int, attempts: int, deadline: float) -> None:
        self.goal, self.rng, self.digits = goal, np.random.default_rng(seed), _digits(digits)
        # Every sampler has the same luck, so that cases and steps draw the same instances and can share them.
        first_throw = self._throw()
        self._throws = defaultdict[Sampler, Iterator[int]](lambda: itertools.count(first_throw))
        self.attempts = attempts  # calls of the certifier that may still fail
        self.simplifications = 0  # rows that may still be shrunk in floats after the certifier has declined them
        self.deadline = deadline
        self.run = self.admissible = 0
        self.ratio_counts = np.zeros(RATIO_BINS, dtype=int)  # in equal bins from 0 to 1
        self._tightest: Tightest | None = None
        self._tie: tuple[Sampler, Array] | None = None  # that waits for a close look
        self.counterexample: Counterexample | None = None
        self._rejected: tuple[Sampler, Array] | None = None  # the last row that clearly seemed to fail
        self.notes: list[str] = []
        self._tried: set[tuple[Sampler, bytes]] = set()

    @property
    def is_over(self) -> bool:
        return self.counterexample is not None or monotonic() >= self.deadline

    def _throw(self) -> int:
        return int(self.rng.integers(1 << 62))

    def _test(self, sampler: Sampler, rows: Array, *, shared: bool = False) -> Batch:
        outcome = sampler.assess(rows, shared=shared)
        self.run += (tested := int(np.count_nonzero(outcome.tested)))
        self.admissible += int(np.count_nonzero(outcome.admissible))
        if tested < len(rows):
            self.notes.append(_LEFT_OUT)
        ratios = np.where(outcome.broken & ~outcome.tied, -1, without_nan(outcome.ratio, -1))
        if sampler.problem.conclusion.op in ORDERS:
            bins = (ratios[(ratios >= 0) & (ratios <= 1)] * RATIO_BINS).astype(int)
            self.ratio_counts += np.bincount(np.minimum(bins, RATIO_BINS - 1), minlength=RATIO_BINS)
        if (highest := float(ratios.max())) > (self._tightest.ratio if self._tightest else -1):
            self._tightest = Tightest(highest, sampler, rows[_first_few(sampler, ratios == highest)])
        self._attempt(batch := Batch(sampler, rows, outcome))
        return batch

    def sample(self, sampler: Sampler, count: int, stages: int = 1) -> Batch:
        """Returns the last stage. If the first finds admissible trials rare, each later one breeds from them.

        While there are none, it breeds from those that miss the fewest hypotheses.
        """
        later = _split(count, max(min(stages, count), -(-count // sampler.most_rows)))
        first, throws, shared = next(later), self._throws[sampler], count < SHARED_TRIALS
        batch = self._test(sampler, sampler.draw(next(throws), first), shared=shared)
        rare = np.count_nonzero(batch.outcome.admissible) < RARE * first
        for size in later if rare else _split(count - first, -(-(count - first) // sampler.most_rows)):
            if self.is_over:
                break
            rows, admissible, score = sampler.draw(next(throws), size), batch.outcome.admissible, batch.outcome.score
            if rare:  # copies with some variables drawn anew meet rare hypotheses far more often
                parents = batch.rows[admissible if admissible.any() else score == score.max()]
                rows = sampler.layout.crossed(next(throws), parents, rows)
            batch = self._test(sampler, rows, shared=shared)
        return batch

    def climb(self, start: Batch, generations: int, chains: int, height: Callable[[Outcome], Array]) -> None:
        """Independent hill climbs. Each generation costs `chains × OFFSPRING` trials."""
        if self.is_over or not generations:
            return
        sampler = start.sampler
        if chains * OFFSPRING > sampler.most_rows:
            chains = sampler.most_rows // OFFSPRING
            self.notes.append(_LEFT_OUT)
        # The best rows are often tight for a dull reason, so half of the chains start anywhere admissible.
        ranked = np.argsort(-height(start.outcome), kind="stable")
        anywhere = self.rng.choice(ranked[: max(start.outcome.admissible.sum(), chains)], chains // 2)
        best = np.concatenate([np.resize(ranked, chains - len(anywhere)), anywhere])
        rows, scores = start.rows[best], height(start.outcome)[best]
        fresh = sampler.draw(self._throw(), chains * OFFSPRING)
        for _ in range(generations):
            if self.is_over:
                return
            parents = np.repeat(rows.T, OFFSPRING, axis=1).T
            batch = self._test(sampler, genes.mutated(self.rng, parents, fresh, sampler.is_choice, sampler.movable))
            heights = height(batch.outcome)
            winners = heights.reshape(chains, -1).argmax(axis=1) + OFFSPRING * np.arange(chains)
            better = np.flatnonzero(heights[winners] >= scores)
            rows[better], scores[better] = batch.rows[winners[better]], heights[winners[better]]

    def look_closely(self, batch: Batch, count: int) -> None:
        """Evaluate some trials again in mpmath: first those whose sides floats cannot tell apart."""
        outcome = batch.outcome
        order = np.lexsort((self.rng.random(len(batch.rows)), ~outcome.tied))
        rows = batch.rows[order[outcome.admissible[order]][:count]]
        if len(rows) and not self.is_over:
            self._attempt(Batch(batch.sampler, rows, batch.sampler.assess(rows, self.digits)))

    def keep_a_tie(self, batch: Batch) -> None:
        """To be evaluated in mpmath along with the tightest trial, since two trials cost little more than one."""
        if len(ties := np.flatnonzero(batch.outcome.tied)):
            self._tie = batch.sampler, batch.rows[ties[self.rng.integers(len(ties))]]

    def try_plain_ones(self, sampler: Sampler, seconds: float) -> None:
        """Probe points let through many an instance that the certifier declines, so it is shown many plain ones."""
        if self._rejected is None or self._rejected[0] is not sampler or self.is_over:
            return
        rows, end = sampler.plain(self.rng, PLAIN_TRIALS), monotonic() + seconds
        for row in rows[sampler.assess(rows).broken][:PLAIN_ATTEMPTS]:
            if self.is_over or monotonic() > end:
                return
            if self._is_certified(sampler, row):
                self._shrink(sampler, row)

    def tightest(self) -> CloseLook | None:
        """The simplest of the tightest, as mpmath finds it. A failure that floats took for a tie is certified."""
        best, tie = self._tightest, None if self.counterexample else self._tie
        if tie and (best is None or tie[0] is not best.sampler):
            self._attempt(Batch(tie[0], tie[1][None], tie[0].assess(tie[1][None], self.digits)))
        if best is None:
            return None
        sampler, row = best.sampler, best.rows[cost(best.sampler, best.rows).argmin()]
        rows = np.array([row, tie[1]] if tie and tie[0] is sampler else [row])
        try:
            outcome, scope = sampler.evaluated(rows, self.digits)
            sampler.complete(scope, rows)
        except TooLarge:
            return CloseLook(best.ratio, sampler, row, None)
        self._attempt(Batch(sampler, rows, outcome))
        return CloseLook(float(outcome.ratio[0]) if np.isfinite(outcome.ratio[0]) else best.ratio, sampler, row, scope)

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
        sampler, broken = batch.sampler, batch.outcome.broken.nonzero()[0]
        if self.counterexample or self.attempts <= 0 or not len(broken):
            return
        ranked = _first_few(sampler, batch.outcome.broken)
        # The simplest, then one at random, in case the simplest ones all fail for one reason.
        for i in [ranked[cost(sampler, batch.rows[ranked]).argmin()], *self.rng.choice(broken, ATTEMPTS_PER_BATCH - 1)]:
            if (key := (sampler, batch.rows[i].tobytes())) in self._tried or self.is_over:
                continue
            self._tried.add(key)
            closer = sampler.assess(batch.rows[i][None], self.digits)
            if closer.admissible[0] and not (closer.broken[0] or closer.tied[0]):  # spares a slow rejection
                self.attempts -= 1
                continue
            for row in self._variants(sampler, batch.rows[i], closer.broken[0]):
                if self._is_certified(sampler, row):
                    self._shrink(sampler, row)
                    return
            self.attempts -= 1
            self._rejected = self._rejected if batch.outcome.tied[i] else (sampler, batch.rows[i])

    def _variants(self, sampler: Sampler, row: Array, is_broken: bool) -> Iterator[Array]:
        """The row, then the simplest one that still seems to fail: there a tie such as log exp 0 = 0 is exact."""
        yield row
        if is_broken and self.simplifications > 0 and not self.is_over and sampler.assess(row[None]).broken[0]:
            self.simplifications -= 1
            yield shrink(sampler, row, self.deadline + SHRINKING_GRACE)

    def _is_certified(self, sampler: Sampler, row: Array) -> bool:
        """If so, it is now the counterexample."""
        try:
            self.counterexample = certified(self.goal, sampler, row)
        except NotCertified:
            return False
        return True

    def _shrink(self, sampler: Sampler, row: Array) -> None:
        """From the counterexample's row. Each simpler one that is certified takes its place."""
        is_certified, deadline = partial(self._is_certified, sampler), self.deadline + SHRINKING_GRACE
        # No single change turns a spline into the quadratic that would do.
        if row[sampler.layout.kinds].any() and monotonic() < deadline:
            plain = sampler.plain(self.rng, PLAIN_TRIALS)
            plain = plain[_first_few(sampler, sampler.assess(plain).broken)]
            row = next(filter(is_certified, plain[np.argsort(cost(sampler, plain))][:ATTEMPTS_PER_BATCH]), row)
        if sampler.assess(row[None]).broken[0]:
            quick = shrink(sampler, row, deadline)
            if np.array_equal(quick, row) or is_certified(quick):
                return
        shrink_with_care(sampler, row, is_certified, deadline)
