"""Closed rational intervals, whose missing ends are None, and exact ranges of quadratics on them."""

from collections.abc import Iterable

from flint import fmpq

from verify.certifier.numbers import NotCertified, Number, sign

Interval = tuple[fmpq | None, fmpq | None]
Box = tuple[Interval, ...]
Quadratic = tuple[fmpq, fmpq, fmpq]  # the coefficients of 1, t and t²

LINE: Interval = (None, None)
ZERO, ONE = fmpq(0), fmpq(1)


def hull(parts: Iterable[Interval]) -> Interval:
    lows, highs = zip(*parts, strict=True)
    return None if None in lows else min(lows), None if None in highs else max(highs)


def overlap(a: Interval, b: Interval) -> Interval | None:
    low = max((end for end in (a[0], b[0]) if end is not None), default=None)
    high = min((end for end in (a[1], b[1]) if end is not None), default=None)
    return None if low is not None and high is not None and low > high else (low, high)


def is_point(a: Interval) -> bool:
    return a[0] is not None and a[0] == a[1]


def contains(a: Interval, x: Number) -> bool:
    return (a[0] is None or sign(x - a[0]) >= 0) and (a[1] is None or sign(a[1] - x) >= 0)


def interval_sum(parts: Iterable[Interval]) -> Interval:
    lows, highs = zip((ZERO, ZERO), *parts, strict=True)
    return None if None in lows else sum(lows, ZERO), None if None in highs else sum(highs, ZERO)


def times(c: fmpq, a: Interval) -> Interval:
    if c == 0:
        return ZERO, ZERO
    low, high = (None if end is None else c * end for end in a)
    return (low, high) if c > 0 else (high, low)


def finite(end: fmpq | None) -> fmpq:
    if end is None:
        raise NotCertified("a quantity is unbounded")
    return end


def largest_size(a: Interval) -> fmpq:
    return max(abs(finite(a[0])), abs(finite(a[1])))


def smallest_size(a: Interval) -> fmpq:
    return ZERO if contains(a, ZERO) else min(abs(end) for end in a if end is not None)


def quadratic_range(quadratic: Quadratic, on: Interval) -> Interval:
    c, b, a = quadratic
    if a == 0:
        return interval_sum([(c, c), times(b, on)])
    shift = b / (2 * a)  # it is a·(t + shift)² + rest
    moved, rest = interval_sum([on, (shift, shift)]), c - a * shift**2
    squares = smallest_size(moved) ** 2, None if None in moved else largest_size(moved) ** 2
    return interval_sum([(rest, rest), times(a, squares)])
