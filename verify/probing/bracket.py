"""A bracket on the best value of a constant: the claim is proved at one end, and refuted at the other.

Failing to prove is slow, so the refuter alone bisects, on a decimal grid and starting from what its ratio suggests.
The prover sees only the value that is left standing, and values further back if it fails there.
"""

import math
from collections.abc import Collection, Iterator
from fractions import Fraction
from itertools import product

from verify import refuter
from verify.engine.summaries import ratio_of
from verify.kernel import Theorem
from verify.probing.constants import Constant
from verify.probing.deciding import QUICK_SECONDS, Decider, InternalError
from verify.probing.findings import Bracket, End
from verify.results import Verdict

SEARCH_SHARE = 0.8  # of the time-out
HUNT_SHARE, PROOF_SHARE = 0.08, 0.3  # of the time that is left, for one value
FACTORS = (2, 4, 16, 1024)  # how far from the written value the other verdict is sought
RETREAT = 10  # after a failed proof, the next value is so many times further from the refuted one


def bracket(decider: Decider, constant: Constant, width: Fraction) -> Iterator[Bracket]:
    """Each is better than the one before."""
    search = _Search(decider, constant, width)
    for _ in search.run():
        yield search.bracket()
    yield search.bracket()


class _Search:
    def __init__(self, decider: Decider, constant: Constant, width: Fraction) -> None:
        self.decider, self.constant, self.width = decider, constant, width
        self.clock = decider.clock(SEARCH_SHARE)
        self.grid = Fraction(10) ** math.floor(math.log10(width))
        if self.grid > width:  # the logarithm was rounded
            self.grid /= 10
        self.standing: dict[Fraction, refuter.Trials] = {}  # values that were tested and not refuted
        self.refuted: dict[Fraction, refuter.Trials] = {}
        self.proved: dict[Fraction, End] = {}
        self.hunted: set[Fraction] = set()

    def run(self) -> Iterator[None]:
        """Pauses whenever there is news."""
        if None in self.decider.subject.proved:  # one end, whatever happens later
            self._prove(self.constant.start, thorough=False)
        self._explore()
        while self.clock.left and (ends := _nearest(self.standing, self.refuted)):
            yield
            good, bad = ends
            if abs(good - bad) > self.width:
                value = self._between(good, bad)
                # The harness has missed a failure in this region before, so it is no longer relied on.
                if not self._try(value, hunt=bool(self.hunted & self.refuted.keys())):
                    break
            elif self._prove(good, thorough=False):
                return
            elif good not in self.hunted:
                self._try(good, hunt=True)
            else:
                break
        yield from self._retreat()

    def _explore(self) -> None:
        """Until one value stands and another is refuted."""
        start = self.constant.start
        self._try(start)
        ratio = ratio_of((self.standing | self.refuted)[start]) if self.standing or self.refuted else None
        guesses = [start * Fraction(ratio), start / Fraction(ratio)] if ratio and start in self.standing else []
        near = [self._rounded(guess) + step for guess in guesses for step in (-self.grid, self.grid)]
        far = [
            each for n in FACTORS for each in ((start * n, start / n) if start else (n / Fraction(2), -n / Fraction(2)))
        ]
        for hunt, values in (False, [*near, *far, Fraction(0)]), (True, far[:4]):
            for value in dict.fromkeys(values):
                if self.clock.left and not (self.standing and self.refuted) and value not in self.refuted:
                    self._try(value, hunt=hunt)

    def _between(self, good: Fraction, bad: Fraction) -> Fraction:
        """The grid point next to a value that is tight, since constants are often sharp; or else the middle one."""
        if good == self.constant.start and (ratio_of(self.standing[good]) or 0) > 1 - self.grid:
            beside = self._rounded(good + (self.grid if bad > good else -self.grid))
            if min(good, bad) < beside < max(good, bad):
                return beside
        return self._rounded((good + bad) / 2)

    def _retreat(self) -> Iterator[None]:
        if not self.standing:
            return
        if (ends := _nearest(self.standing, self.refuted)) is None:
            self._prove(self.constant.start, thorough=True)
            return
        good, bad = ends
        side = 1 if good > bad else -1
        limit = max(self.standing, key=lambda value: side * value)
        start_is_behind = side * (self.constant.start - good) >= 0
        if start_is_behind and None in self.decider.subject.proved and self._prove(self.constant.start, thorough=True):
            limit = self.constant.start
            yield
        value, distance = good, abs(good - bad)
        while self.clock.left and not self._prove(value, thorough=True) and value != limit:
            distance *= RETREAT
            value = min(bad + side * distance, limit, key=lambda each: side * each)

    def _rounded(self, value: Fraction) -> Fraction:
        return round(value / self.grid) * self.grid

    def _try(self, value: Fraction, *, hunt: bool = False) -> bool:
        """False if no trial met the hypotheses, which says nothing about the value."""
        goal = self.constant.at(value).goal
        trials = self.standing.pop(value, None) or self.decider.test(goal)
        if hunt and not trials.counterexample:
            self.hunted.add(value)
            hunted = self.decider.hunt(goal, HUNT_SHARE * self.clock.left)
            trials = hunted if hunted.counterexample or not trials.admissible else trials
        if trials.counterexample:
            self.refuted[value] = trials
        elif trials.admissible:
            self.standing[value] = trials
        return value in self.refuted or value in self.standing

    def _prove(self, value: Fraction, *, thorough: bool) -> bool:
        if value not in self.proved:
            variant = self.constant.at(value)
            seconds = PROOF_SHARE * self.clock.left
            proof = self.decider.prove(variant, seconds if thorough else min(seconds, QUICK_SECONDS), thorough=thorough)
            if isinstance(proof, Theorem):
                trials = self.standing.get(value) or self.refuted.get(value) or self.decider.test(variant.goal)
                if trials.counterexample:
                    raise InternalError(f"the kernel proved it at {value} and the certifier refuted it")
                if (outcome := self.decider.proved(variant, proof, trials)).verdict is Verdict.PROVED:
                    self.proved[value] = End(value, outcome)
        return value in self.proved

    def bracket(self) -> Bracket:
        start = [self.constant.start]
        good, bad = _nearest(self.proved, self.refuted) or (next(iter(self.proved), None), None)
        if good is None and self.refuted:
            _, bad = _nearest(self.standing or start, self.refuted) or (None, None)
        refuted = None if bad is None else End(bad, self.decider.refuted(self.constant.at(bad), self.refuted[bad]))
        proved = None if good is None else self.proved[good]
        if good is None:
            note = "no value was proved"
        elif bad is None:
            note = "no value was refuted, so the claim may hold for all"
        else:
            note = "the values between were not decided" if abs(good - bad) > self.width else ""
        return Bracket(self.constant.name, self.constant.is_factor, proved, refuted, note)


def _nearest(first: Collection[Fraction], second: Collection[Fraction]) -> tuple[Fraction, Fraction] | None:
    return min(product(first, second), key=lambda pair: abs(pair[0] - pair[1]), default=None)
