"""Which slips a student gets. It depends on the seed and the name, and never on the rest of the class."""

import hashlib
from collections.abc import Iterable, Sequence
from itertools import islice

from verify.classroom.sheets.slips import Slip, is_discreet

# The class shares these, so that the searches do not grow with it.
LEAST_STOCK = 48
STOCK_FOR_EACH_ERROR = 12


def stock(slips: Sequence[Slip], errors: int, seed: int) -> list[Slip]:
    """At most so many of the better slips, and half as many in reserve."""
    size, shuffled = max(LEAST_STOCK, STOCK_FOR_EACH_ERROR * errors), ranked(slips, seed, "")
    better = (each for each in shuffled if not each.is_reserve and is_discreet(each))
    reserve = (each for each in shuffled if each.is_reserve and is_discreet(each))
    return [*islice(better, size), *islice(reserve, size // 2)]


def ranked(slips: Sequence[Slip], seed: int, name: str) -> list[Slip]:
    def rank(position: int) -> tuple[bool, bytes]:
        key = f"{seed} {position} {name}".encode(errors="backslashreplace")
        return slips[position].is_reserve, hashlib.sha256(key).digest()

    return [slips[position] for position in sorted(range(len(slips)), key=rank)]


def room(slips: Iterable[Slip]) -> int:
    """The most that fit on one sheet."""
    count = free = 0
    for steps in sorted((each.steps for each in slips), key=lambda steps: steps.stop):
        if steps.start >= free:
            count, free = count + 1, steps.stop
    return count


def choose(slips: Sequence[Slip], count: int) -> list[Slip]:
    """The first `count` that share no step, or as many as fit. Striking out any other slip changes nothing."""
    chosen: list[Slip] = []
    for wanted in reversed(range(min(count, room(slips)))):
        chosen.append(next(each for each in slips if room(_apart(each, slips)) >= wanted))
        slips = _apart(chosen[-1], slips)
    return sorted(chosen, key=lambda each: each.steps.start)


def _apart(slip: Slip, others: Sequence[Slip]) -> list[Slip]:
    return [each for each in others if each.steps.stop <= slip.steps.start or slip.steps.stop <= each.steps.start]
