"""Genes are the free numbers of an instance. This file draws them, varies them, and says which are simple."""

from functools import lru_cache

import numpy as np

from verify.refuter import families
from verify.refuter.arithmetic import FLOATS, HUGE, Array
from verify.refuter.families import FIRST_WAVE, KINK_GENE, PROFILE_GENES, PROFILE_KINDS, Boxes, Maps, is_attainable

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

_SIMPLE_URN = np.repeat(SIMPLE, SIMPLE_ODDS)
_EXTREME_URN = np.array([float(f"{sign}1e{k}") for sign in "+-" for k in EXTREME_EXPONENTS])


def simple_numbers(rng: np.random.Generator, shape: tuple[int, ...]) -> Array:
    return rng.choice(_SIMPLE_URN, shape)


def numbers(rng: np.random.Generator, count: int, width: int) -> Array:
    """Each row mixes simple, generic and extreme numbers in its own proportions."""
    simple, extreme = STYLES[rng.integers(len(STYLES), size=count)].T[..., None]
    pick = rng.random((count, width))
    is_simple, is_extreme = pick < simple, pick > 1 - extreme
    values = simple_numbers(rng, pick.shape)
    generic, far = np.flatnonzero(~(is_simple | is_extreme)), np.flatnonzero(is_extreme)
    values.put(generic, np.round(rng.normal(scale=1.5, size=len(generic)), 2))
    values.put(far, rng.choice(_EXTREME_URN, len(far)))
    return values


@lru_cache(maxsize=64)
def profile_pool(seed: int, demands: frozenset[str]) -> Array:
    """The genes of profiles that have these properties on the whole line."""
    rng = np.random.default_rng([seed, len(demands)])
    genes = numbers(rng, POOL, PROFILE_GENES)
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
    return genes[keep] if keep.any() else genes


def mutated(rng: np.random.Generator, genes: Array, fresh: Array, is_choice: Array, movable: Array) -> Array:
    """A few genes of each row are nudged, scaled, drawn anew, or copied from another gene."""
    count, width = genes.shape
    if not movable.any():
        return genes
    hit = (rng.random(genes.shape) < rng.choice([0, 1, 3], (count, 1)) / movable.sum()) & movable
    hit[np.arange(count), rng.choice(np.flatnonzero(movable), count)] = True
    (rows, columns), old = np.nonzero(hit), genes[hit]
    noise = rng.normal(size=len(old)) * 10 ** rng.uniform(-3, 0.3, count)[rows]
    others = genes[rows, rng.integers(width, size=len(old))]
    moves = [old + noise, old * np.exp(noise), fresh[hit], others + noise * (rng.random(count) < 0.5)[rows], old / 8]
    move = np.where(is_choice[columns], 2, rng.choice(len(moves), len(old), p=[0.35, 0.25, 0.25, 0.1, 0.05]))
    result = genes.copy()
    result[hit] = rounded(np.choose(move, moves), 6)
    return result


def rounded(values: Array, digits: int) -> Array:
    """To this many significant digits."""
    places = digits - 1 - np.floor(np.log10(np.where(values == 0, 1, abs(values))))
    unit = 10 ** np.minimum(abs(places), 22)  # the largest power of ten that is a float
    return np.where(places >= 0, np.round(values * unit) / unit, np.round(values / unit) * unit)


def complexity(genes: Array, is_choice: Array) -> Array:
    """The cost of each gene to a reader: its place in SIMPLE, or beyond that its digits and its distance from 1."""
    digits = sum((rounded(genes, count) != genes) for count in range(1, 7))
    cost = len(SIMPLE) + 6 * digits + abs(np.log10(np.where(genes == 0, 1, abs(genes))))
    for place, value in enumerate(SIMPLE):
        cost = np.where(genes == value, place, cost)
    return np.where(is_choice, CHOICE_COST * genes, cost)
