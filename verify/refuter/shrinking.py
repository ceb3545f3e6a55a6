"""Making a counterexample simple.

One instance is simpler than another if it is smaller by the key (largest dimension, sum of dimensions, sum of
`genes.complexity`). Dimension comes first because it decides whether a reader can draw the instance; the search
supplies that part by trying dimensions in order. This file lowers the last part, greedily.
"""

from collections.abc import Callable

import numpy as np

from verify.refuter.arithmetic import Array, Mask
from verify.refuter.genes import SIMPLE, complexity, rounded
from verify.refuter.sampler import Sampler

MAX_ROUNDS = 12
MAX_CHECKS = 120  # calls of the certifier, when floats cannot see the failure
CHOICES = (0.0, 1.0, 2.0)


def dimension_key(dimensions: tuple[int, ...]) -> tuple[int, int]:
    return max(dimensions, default=1), sum(dimensions)


def cost(sampler: Sampler, rows: Array) -> Array:
    return complexity(rows, sampler.is_choice).sum(axis=-1)


def _simpler(sampler: Sampler, row: Array) -> tuple[Array, Array]:
    """Rows with one gene simplified, the simplest first, and which gene that is."""
    size = 10 ** np.round(np.log10(np.where(row == 0, 1, abs(row))))
    nearby = [rounded(row, digits) for digits in (1, 2, 3, 4)]
    scales = [rounded(np.sign(row) * scale, 1) for scale in (size, size * 10, size / 10, np.sqrt(size))]
    options = np.vstack([np.outer(SIMPLE, np.ones(len(row))), *nearby, *scales])
    options = np.where(sampler.is_choice, np.resize(CHOICES, len(options))[:, None], options)
    savings = complexity(row, sampler.is_choice) - complexity(options, sampler.is_choice)
    moves = sorted({(-savings[i, j], j, options[i, j]) for i, j in np.argwhere(savings > 0)})
    rows, changed = np.tile(row, (len(moves), 1)), np.array([j for _, j, _ in moves], dtype=int)
    rows[np.arange(len(moves)), changed] = [value for _, _, value in moves]
    return rows, changed


def shrink(sampler: Sampler, row: Array, keeps: Callable[[Array], Mask]) -> Array:
    """By floats alone. `keeps` says of many rows at once which still fail."""
    for _ in range(MAX_ROUNDS):
        rows, changed = _simpler(sampler, row)
        if not len(rows) or not (good := keeps(rows)).any():
            break
        # Try the best change to each gene, piled one upon another, and take the highest pile that still fails.
        piles = [row]
        for i in np.flatnonzero(good)[np.sort(np.unique(changed[good], return_index=True)[1])]:
            piles.append(np.where(np.arange(len(row)) == changed[i], rows[i], piles[-1]))
        row = piles[np.flatnonzero(keeps(np.array(piles)))[-1]]
    return row


def shrink_with_care(sampler: Sampler, row: Array, is_certified: Callable[[Array], bool]) -> Array:
    """Each change that floats do not rule out goes to the certifier."""
    checks = 0
    for gene in range(len(row)):
        rows, changed = _simpler(sampler, row)
        if len(rows := rows[changed == gene]):
            outcome = sampler.assess(rows)
            for candidate in rows[outcome.broken | outcome.tied]:
                if (checks := checks + 1) > MAX_CHECKS:
                    return row
                if is_certified(candidate):
                    row = candidate
                    break
    return row
