"""Making a counterexample simple.

One instance is simpler than another if it is smaller by the key (largest dimension, sum of dimensions, sum of
`genes.complexity`). Dimension comes first because it decides whether a reader can draw the instance; the search
supplies that part by trying dimensions in order. This file lowers the last part, greedily.
"""

from collections.abc import Callable
from time import monotonic

import numpy as np

from verify.refuter.arithmetic import Array
from verify.refuter.genes import SIMPLE, complexity, rounded
from verify.refuter.sampler import Sampler

MAX_ROUNDS = 12
MAX_CHECKS = 120  # calls of the certifier, when floats cannot see the failure
CHOICES = (0.0, 1.0, 2.0)


def dimension_key(dimensions: tuple[int, ...]) -> tuple[int, int]:
    return max(dimensions, default=1), sum(dimensions)


def cost(sampler: Sampler, rows: Array) -> Array:
    return complexity(rows, sampler.is_choice).sum(axis=-1)


def _simpler(sampler: Sampler, row: Array, among: Array) -> tuple[Array, Array]:
    """Rows with one of these genes simplified, the simplest first, and which gene that is."""
    old, is_choice = row[among], sampler.is_choice[among]
    size = 10 ** np.round(np.log10(np.where(old == 0, 1, abs(old))))
    nearby = rounded(old, np.arange(1, 5)[:, None])
    scales = rounded(np.sign(old) * np.array([size, size * 10, size / 10, np.sqrt(size)]), 1)
    options = np.vstack([np.outer(SIMPLE, np.ones(len(old))), nearby, scales])
    options = np.where(is_choice, np.resize(CHOICES, len(options))[:, None], options)
    savings = complexity(old, is_choice) - complexity(options, is_choice)
    good = savings > 0
    found = zip((-savings[good]).tolist(), among[good.nonzero()[1]].tolist(), options[good].tolist(), strict=True)
    moves = sorted(set(found))[: sampler.most_rows]
    rows, changed = np.tile(row, (len(moves), 1)), np.array([j for _, j, _ in moves], dtype=int)
    rows[np.arange(len(moves)), changed] = [value for _, _, value in moves]
    return rows, changed


def shrink(sampler: Sampler, row: Array, deadline: float) -> Array:
    """By floats alone, many changes at once."""
    for _ in range(MAX_ROUNDS):
        if monotonic() > deadline:
            break
        rows, changed = _simpler(sampler, row, np.arange(len(row)))
        if not len(rows) or not (good := sampler.assess(rows).broken).any():
            break
        # Try the best change to each gene, piled one upon another, and take the highest pile that still fails.
        piles = [row]
        for i in np.flatnonzero(good)[np.sort(np.unique(changed[good], return_index=True)[1])]:
            piles.append(np.where(np.arange(len(row)) == changed[i], rows[i], piles[-1]))
        row = piles[np.flatnonzero(sampler.assess(np.array(piles)).broken).max(initial=0)]
    return row


def shrink_with_care(sampler: Sampler, row: Array, is_certified: Callable[[Array], bool], deadline: float) -> None:
    """Each change that floats do not rule out goes to `is_certified`, and the last that it accepts is the simplest."""
    checks = 0
    for gene in np.flatnonzero(row)[:MAX_CHECKS]:
        if monotonic() > deadline:
            return
        if len(rows := _simpler(sampler, row, gene[None])[0]):
            outcome = sampler.assess(rows)
            for candidate in rows[outcome.broken | outcome.tied]:
                if (checks := checks + 1) > MAX_CHECKS or monotonic() > deadline:
                    return
                if is_certified(candidate):
                    row = candidate
                    break
