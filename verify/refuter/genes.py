"""Genes are the free numbers of an instance. This file draws them, varies them, and says which are simple."""

from functools import cache, lru_cache

import numpy as np

from verify.refuter import families
from verify.refuter.arithmetic import FLOATS, HUGE, Array
from verify.refuter.boxes import Boxes
from verify.refuter.families import FIRST_WAVE, KINK_GENE, PROFILE_GENES, PROFILE_KINDS, Maps, is_attainable

SIMPLE = (0.0, 1.0, -1.0, 2.0, -2.0, 0.5, -0.5, 3.0, -3.0, 4.0, -4.0, 0.25, -0.25)  # the simplest first
SIMPLE_ODDS = (28, 24, 20, 10, 8, 10, 8, 2, 2, 1, 1, 1, 1)
EXTREME_EXPONENTS = (-15, -12, -9, -6, -4, -3, -2, -2, -1, -1, 1, 1, 2, 2, 3, 4, 6, 9, 12)
STYLES = np.array(
    [[1, 0], [1, 0], [1, 0], [0.8, 0], [0.5, 0], [0, 0], [0.7, 0.2], [0.3, 0.3]]
)  # shares: simple, extreme
SPLINE_ODDS = (0.3, 0.2, 0.13, 0.13)  # the waves share the rest
EXTREMAL_SHARE = 0.4
SETTLING_SHARE = 0.8
LINEAR_SHARE = 0.7
KINKED_SHARE = 0.6
QUADRATIC_SHARE = 0.85
_SHAPES = frozenset({"quadratic", "often quadratic", "linear", "often linear", "settling", "spline", "kinked"})
POOL = 2048  # profiles drawn at once, of which those with the required properties are kept
CHOICE_COST = 4
MAX_BATCH = 4000  # trials that are drawn at once
FACES = 1 << 16  # of a die
TAPE_BITS = 19
URN = 1 << 12  # numbers of each style

_SIMPLE_URN = np.repeat(SIMPLE, SIMPLE_ODDS)
_ODD_MULTIPLIER = np.uint64(0x9E3779B97F4A7C15)  # 2⁶⁴ over the golden ratio
_MOVE_URN = np.repeat(np.arange(5), (7, 5, 5, 2, 1))
_EXTRA_HITS = np.array([0, 1, 3])
_POWERS_OF_TEN = np.array([float(10**k) for k in range(23)])  # all that are floats
_SIMPLE_PLACES = np.argsort(SIMPLE)
_SIMPLE_SORTED = np.sort(SIMPLE)
_EXTREME_URN = np.array([float(f"{sign}1e{k}") for sign in "+-" for k in EXTREME_EXPONENTS])


def simple_numbers(rng: np.random.Generator, shape: tuple[int, ...]) -> Array:
    return _SIMPLE_URN[rng.integers(len(_SIMPLE_URN), size=shape)]


@cache
def _urns() -> Array:
    """One for each style, end to end. A lookup is ten times quicker than drawing a kind and then a number."""
    rng, places = np.random.default_rng(URN), (np.arange(URN) + 0.5) / URN
    generic = np.round(rng.normal(scale=1.5, size=(len(STYLES), URN)), 2)
    simple, extreme = (np.resize(rng.permutation(urn), URN) for urn in (_SIMPLE_URN, _EXTREME_URN))
    return np.where(places < STYLES[:, :1], simple, np.where(places > 1 - STYLES[:, 1:], extreme, generic)).ravel()


def numbers(dice: Array, style: Array) -> Array:
    """One for each die. Each trial, along the last axis, mixes simple, generic and extreme ones in its own style."""
    return _urns().take((dice & URN - 1) + style % len(STYLES) * URN)


@lru_cache(maxsize=4)
def _tape(seed: int) -> Array:
    """Each row starts one die later than the row before."""
    dice = np.random.default_rng(seed).integers(FACES, size=(1 << TAPE_BITS) + MAX_BATCH, dtype=np.uint16)
    return np.lib.stride_tricks.sliding_window_view(dice, MAX_BATCH)


def rolls(seed: int, throw: int, keys: Array, count: int) -> Array:
    """A row of dice for each key, which does not depend on the other keys."""
    mixed = keys + np.uint64(throw * int(_ODD_MULTIPLIER) % 2**64)
    for _ in range(2):
        mixed = (mixed ^ mixed >> 31) * _ODD_MULTIPLIER
    return _tape(seed)[mixed >> 64 - TAPE_BITS, :count]


@lru_cache(maxsize=64)
def profile_pool(seed: int, demands: frozenset[str]) -> Array:
    """The genes of profiles that have these properties on the whole line. Each column is one profile."""
    rng = np.random.default_rng([seed, len(demands)])
    dice = rng.integers(FACES, size=(PROFILE_GENES + 1, POOL), dtype=np.uint16)
    genes = numbers(dice[1:], dice[0]).T
    waves = PROFILE_KINDS - FIRST_WAVE
    genes[:, 0] = rng.choice(PROFILE_KINDS, POOL, p=[*SPLINE_ODDS, *[(1 - sum(SPLINE_ODDS)) / waves] * waves])
    # Worst cases tend to switch between opposite curvatures, or to be centred on the origin.
    opposite, centred = rng.random((2, POOL)) < EXTREMAL_SHARE
    spline = genes[:, 0] < FIRST_WAVE
    genes[opposite & spline, 6:] = -genes[opposite & spline, 3:4]
    genes[centred, 4] = np.where(genes[centred, 0] == families.ONE_KNOT, 0, -genes[centred, 5])
    if "spline" in demands:
        genes[~spline, 0] = families.QUADRATIC
    if "often quadratic" in demands:
        genes[rng.random(POOL) < QUADRATIC_SHARE, 0] = families.QUADRATIC
    if "kinked" in demands:  # many are a multiple of |t| plus a line, and many of these are least at the kink
        kinked = rng.random(POOL) < KINKED_SHARE
        straight, level, at_zero = kinked & (rng.random((3, POOL)) < KINKED_SHARE)
        genes[kinked, 0], genes[kinked, KINK_GENE] = families.ONE_KNOT, rng.choice(_SIMPLE_URN, kinked.sum())
        genes[straight, 3], genes[level, 2], genes[at_zero, 4] = 0, 0, 0
        genes[kinked, 6] = genes[kinked, 3]
    if demands & {"quadratic", "linear"}:
        genes[:, 0] = families.QUADRATIC
    if "linear" in demands:
        genes[:, [1, 3]] = 0
    if "often linear" in demands:
        linear = rng.random(POOL) < LINEAR_SHARE
        genes[linear, 0], genes[linear, 1], genes[linear, 3] = families.QUADRATIC, 0, 0
    if "settling" in demands:  # so that most have a limit, and many tend to 0
        settling = rng.random(POOL) < SETTLING_SHARE
        curvature, knot = genes[settling, 3], abs(genes[settling, 4])
        floor = np.where(rng.random(len(knot)) < 0.5, 0, genes[settling, 1])
        parts = floor + curvature * knot**2 / 2, -curvature * knot, curvature, 0 * knot, knot, curvature, 0 * knot
        genes[settling] = np.stack([0 * knot + families.TWO_KNOTS, *parts], axis=1)
    maps = Maps.decode(FLOATS, genes[:, None], np.ones((POOL, 1, 1)), kinked="kinked" in demands)
    keep = np.ones(POOL, dtype=bool)
    for name in demands - _SHAPES:
        if name == "bounded below":
            keep &= maps.infimum()[:, 0, 0] > -HUGE
        elif name == "positive":
            keep &= maps.infimum()[:, 0, 0] > 0
        elif name == "unattained":
            keep &= maps.misses_infimum()
        else:
            keep &= is_attainable(name, maps.best(name, Boxes.whole(1)))[:, 0, 0]
    # Constant functions have most properties, and would crowd out the rest.
    keep &= (maps.scale[:, 0] > 0) | (rng.random(POOL) < 0.3)
    return np.ascontiguousarray((genes[keep] if keep.any() else genes).T)


def mutated(rng: np.random.Generator, genes: Array, fresh: Array, is_choice: Array, movable: Array) -> Array:
    """A few genes of each row are nudged, scaled, drawn anew, or copied from another gene. In place."""
    count, width = genes.shape
    if not movable.any():
        return genes
    # One gene for certain, and on average none, one or three more.
    rows = np.repeat(np.arange(count), 1 + rng.poisson(_EXTRA_HITS[rng.integers(len(_EXTRA_HITS), size=count)]))
    columns = movable.nonzero()[0][rng.integers(np.count_nonzero(movable), size=len(rows))]
    old, others = genes[rows, columns], genes[rows, rng.integers(width, size=len(rows))]
    noise = rng.normal(size=len(rows)) * 10 ** rng.uniform(-3, 0.3, count)[rows]
    copied = others + noise * (rng.random(count) < 0.5)[rows]
    drawn = fresh[rng.integers(len(fresh), size=count)[rows], columns]
    moves = np.array([old + noise, old * np.exp(noise), drawn, copied, old / 8])
    move = np.where(is_choice[columns], 2, _MOVE_URN[rng.integers(len(_MOVE_URN), size=len(rows))])
    genes[rows, columns] = rounded(moves[move, np.arange(len(rows))], 6)
    return genes


def rounded(values: Array, digits: int | Array) -> Array:
    """To this many significant digits."""
    places = digits - 1 - np.floor(np.log10(np.where(values == 0, 1, abs(values))))
    unit = _POWERS_OF_TEN[np.fmin(abs(places), len(_POWERS_OF_TEN) - 1).astype(int)]
    return np.where(places >= 0, np.rint(values * unit) / unit, np.rint(values / unit) * unit)


def complexity(genes: Array, is_choice: Array) -> Array:
    """The cost of each gene to a reader: its place in SIMPLE, or beyond that its digits and its distance from 1."""
    nearest = np.minimum(_SIMPLE_SORTED.searchsorted(genes), len(SIMPLE) - 1)
    cost, is_other = _SIMPLE_PLACES[nearest].astype(float), _SIMPLE_SORTED[nearest] != genes
    others = genes[is_other]
    digits = (rounded(others, np.arange(1, 7)[:, None]) != others).sum(axis=0)
    cost[is_other] = len(SIMPLE) + 6 * digits + abs(np.log10(abs(others)))
    return np.where(is_choice, CHOICE_COST * genes, cost)
