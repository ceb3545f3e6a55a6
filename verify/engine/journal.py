"""What the searches on one lemma found, besides certificates, so that a later run need not repeat them.

A counterexample goes through the certifier again. The counts of trials and the failures of the prover cannot be
checked, but they neither prove nor refute.
"""

import json
import time
from collections import Counter
from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import asdict, astuple, dataclass
from functools import cached_property
from math import inf
from typing import Any, TypeVar

from verify import certifier, results
from verify.engine.cache import digest
from verify.engine.certificates import digest_of
from verify.engine.options import Options
from verify.engine.suites import citations
from verify.evidence import Archive, BadEvidence, counterexample_record
from verify.evidence.reading import at, expect, field
from verify.kernel import Theorem
from verify.prover import Failure
from verify.terms import Goal, Lemma

SPENT = 0.8  # a search that failed after this part of its time may only have run out of it
FAIR_SHARE = 0.7  # of a processor. A search that ran out of time with less than this deserves another chance,
MUCH_LONGER = 2.0  # and so does one that would now get this many times as long.

Found = TypeVar("Found")


@dataclass(frozen=True)
class Tested:
    trials: results.Trials
    counterexample: certifier.Counterexample | None = None
    nonpositive: tuple[str, ...] = ()


@dataclass(frozen=True)
class Unproved:
    reason: str
    cut_short: bool


class Journal:
    """A search is known by its name, and by how many of that name came before it."""

    def __init__(self, known: Sequence[Lemma], position: int, options: Options) -> None:
        self._known, self._position, self._cache = known, position, options.cache
        limits = astuple(options.settings), float(options.timeout), options.may_refute
        self._key = "journal", digest_of(known[position]), limits
        stored = self._cache and self._cache.read(*self._key)
        self._earlier: dict[str, Any] = stored if isinstance(stored, dict) else {}
        self._entries: dict[str, object] = {}
        self._turns: Counter[str] = Counter()
        self._spared = 0.0
        self.has_searched = False

    def now(self) -> float:
        """As if each recalled search had run again, so that a later run shares out its time as the first did."""
        return time.monotonic() + self._spared

    def tested(self, name: str, goal: Goal, seconds: float, search: Callable[[], Tested]) -> Tested:
        key = self._turn(name)
        if recalled := self._recalled(key, seconds, lambda stored: _read_tested(stored, goal)):
            return recalled
        self.has_searched, watch = True, _Stopwatch(seconds)
        tested = search()
        record = tested.counterexample and json.loads(counterexample_record(tested.counterexample).text)
        entry = {"trials": asdict(tested.trials), "record": record, "nonpositive": tested.nonpositive}
        self._note(key, entry, watch, is_final=record is not None)
        return tested

    def proved(
        self, name: str, seconds: float, search: Callable[[], Theorem | Failure], *, is_false: bool = False
    ) -> Theorem | Unproved:
        """A failure stands while the lemmas that it could have used do. No lemma helps a goal that is false."""
        key = self._turn(name)

        def read(stored: object) -> Unproved | None:
            is_current = is_false or field(stored, "usable", str) == self._usable
            return Unproved(field(stored, "reason", str), field(stored, "cut_short", bool)) if is_current else None

        if recalled := self._recalled(key, seconds, read):
            return recalled
        watch = _Stopwatch(seconds)
        if not isinstance(found := search(), Failure):
            return found
        self.has_searched, failure = True, Unproved(found.reason, watch.is_spent())
        self._note(key, asdict(failure) | {"usable": "" if is_false else self._usable}, watch, is_final=is_false)
        return failure

    def save(self) -> None:
        if self._cache and self._entries:
            self._earlier, self._entries = self._earlier | self._entries, {}
            self._cache.write(self._earlier, *self._key)

    def _turn(self, name: str) -> str:
        self._turns[name] += 1
        return f"{name} #{self._turns[name]}"

    def _note(self, key: str, entry: dict[str, Any], watch: "_Stopwatch", *, is_final: bool) -> None:
        was_stopped = not is_final and watch.is_spent()
        if not (was_stopped and watch.was_starved()):
            stands_up_to = MUCH_LONGER * watch.seconds if was_stopped else inf
            self._entries[key] = entry | {"took": watch.elapsed(), "stands_up_to": stands_up_to}

    def _recalled(self, key: str, seconds: float, read: Callable[[object], Found | None]) -> Found | None:
        if (stored := self._earlier.get(key)) is not None:
            with suppress(BadEvidence), at("the cache"):
                if seconds <= field(stored, "stands_up_to", float) and (found := read(stored)):
                    self._spared += field(stored, "took", float)
                    return found
        return None

    @cached_property
    def _usable(self) -> str:
        """A digest of the earlier lemmas that are standard or cited, directly or through one another."""
        usable: list[str] = []
        cited = citations(self._known[self._position])
        for lemma in reversed(self._known[: self._position]):
            if lemma.standard or lemma.id in cited:
                usable.append(f"{digest_of(lemma)} {lemma.standard} {lemma.erratum}")
                cited |= citations(lemma)
        return digest(usable)


class _Stopwatch:
    def __init__(self, seconds: float) -> None:
        self.seconds, self._start, self._work = seconds, time.monotonic(), time.process_time()

    def elapsed(self) -> float:
        return time.monotonic() - self._start

    def is_spent(self) -> bool:
        return self.elapsed() >= SPENT * self.seconds

    def was_starved(self) -> bool:
        return time.process_time() - self._work < FAIR_SHARE * self.elapsed()


def _read_tested(stored: Any, goal: Goal) -> Tested | None:
    counts = field(stored, "trials", dict)
    trials = results.Trials(
        field(counts, "run", int),
        field(counts, "admissible", int),
        None if counts["tightest_ratio"] is None else float(counts["tightest_ratio"]),
        tuple((expect(name, str), expect(value, str)) for name, value in field(counts, "tightest", list)),
        field(counts, "note", str),
        tuple(expect(count, int) for count in field(counts, "ratio_counts", list)),
    )
    if stored["record"] is None:
        return Tested(trials)
    found = Archive({"cached": stored["record"]}).counterexample("cached")
    nonpositive = tuple(expect(name, str) for name in field(stored, "nonpositive", list))
    return Tested(trials, found, nonpositive) if found.goal == goal else None
