"""How each instance of a batch fares against the conclusion."""

from collections.abc import Sequence
from functools import lru_cache
from typing import NamedTuple

import numpy as np

from verify.certifier.universal import ordered
from verify.refuter.arithmetic import Array, Mask, without_nan
from verify.refuter.evaluation import Scope
from verify.refuter.formulas import gap, truth
from verify.refuter.parts import operands
from verify.terms import Op, Term
from verify.terms.ops import ORDERS, RELATIONS

RELIABLE = 1e-6  # a ratio counts if the sides are known to this relative error
TIE_SCORE, FAILURE_SCORE = -1e20, -1e30


class Outcome(NamedTuple):
    """One entry for each trial."""

    admissible: Mask  # the hypotheses hold, and the conclusion is defined
    broken: Mask  # and the conclusion seems false
    tied: Mask  # or its sides cannot be told apart
    ratio: Array  # of the sides: above 1 when broken, NaN when it says nothing
    score: Array  # what local search raises
    tested: Mask  # all, unless the trials are very large


def joined(pieces: Sequence[Outcome], count: int) -> Outcome:
    """Followed by trials that were not tested, up to the count."""
    rest = count - sum(len(piece.score) for piece in pieces)
    no = np.zeros(rest, dtype=bool)
    untested = Outcome(no, no, no, np.full(rest, np.nan), np.full(rest, -np.inf), no)
    return Outcome(*map(np.concatenate, zip(*pieces, untested, strict=True)))


def scored(scope: Scope, claim: Term, counts: frozenset[Term], failures: Array) -> Outcome:
    """`failures` says how many hypotheses each trial misses."""
    count = len(failures)
    true, false = (_flat(mask, count) for mask in truth(scope, claim))
    admissible = (failures == 0) & (true | false)
    score: Array = np.zeros(count)
    tied, ratio = np.zeros(count, dtype=bool), np.full(count, np.nan)
    if claim.op in RELATIONS:
        excess, tolerance = (_flat(values, count) for values in gap(scope, claim))
        tied, ratio = abs(excess) <= tolerance, _ratio(scope, claim, excess, tolerance)
        score = _margin(scope, claim, count)
        if margins := [sign * _margin(scope, event, count) for event, sign in _harmful_events(claim, counts)]:
            # A probability is flat until an event changes, so that comes first.
            nearest = np.fmax.reduce(margins)
            score = np.where(nearest > 0, without_nan(np.minimum(ratio, 2), 0), nearest)
    score = np.where(admissible, without_nan(score, TIE_SCORE), FAILURE_SCORE * (1 + failures))
    ratio[~admissible] = np.nan
    return Outcome(admissible, admissible & false, admissible & tied, ratio, score, np.ones(count, dtype=bool))


def _flat(values: Array, count: int) -> Array:
    return values[:, 0, 0] if values.shape == (count, 1, 1) else np.full((count, 1, 1), values)[:, 0, 0]


def _margin(scope: Scope, relation: Term, count: int) -> Array:
    """By how much it fails, or NaN at a tie. Measured by the smallest term, it survives a degenerate instance."""
    excess, tolerance = (_flat(values, count) for values in gap(scope, relation))
    terms = np.array([_flat(scope.size(t), count) for t in _summands(relation)])
    smallest = np.where(terms > tolerance, terms, np.inf).min(axis=0)
    return np.where(abs(excess) <= tolerance, np.nan, (-excess if relation.op is Op.NE else excess) / smallest)


@lru_cache(maxsize=1 << 8)
def _harmful_events(claim: Term, counts: frozenset[Term]) -> list[tuple[Term, int]]:
    """Each event in an inequality, with the sign that makes its margin positive once it counts against the claim."""
    return [
        (event, direction)
        for side, direction in (zip(ordered(claim)[:2], (-1, 1), strict=True) if claim.op in ORDERS else ())
        for event in (t.args[0] for t in side.subterms() if t.op is Op.INDICATOR)
        if event.op in ORDERS and event.free <= claim.free and event.free - counts
    ]


@lru_cache(maxsize=1 << 8)
def _summands(relation: Term) -> list[Term]:
    return [term for side in relation.args for term in operands(side, (Op.ADD, Op.SUB, Op.NEG, Op.NAMED))]


def _ratio(scope: Scope, claim: Term, excess: Array, tolerance: Array) -> Array:
    """Smaller side over larger side, or the reverse if both are negative, and 0 if zero separates them."""
    small, large = (scope.value(side) for side in ordered(claim)[:2])
    size = _flat(np.maximum(*map(scope.size, claim.args)), len(excess))
    if claim.op in ORDERS:
        a, b = (_flat(side.astype(float), len(excess)) for side in (small, large))
        ratio = np.where(b > 0, np.maximum(a, 0) / b, np.where(a < 0, abs(b / a), np.inf))
    else:
        ratio = 1 + excess / size if claim.op is Op.EQ else np.maximum(1 - excess / size, 0)
    return np.where(tolerance < RELIABLE * size, np.where(abs(excess) <= tolerance, 1, ratio), np.nan)
