"""The worst ratio between the sides of each inequality in a claim.

A sampled ratio is only a float. To certify that it exceeds r, the inequality is tightened by the factor r and refuted.
"""

import math
from collections.abc import Iterator
from dataclasses import replace
from fractions import Fraction

from flint import fmpq

from verify.certifier import cases
from verify.engine.summaries import ratio_of
from verify.printing import text
from verify.probing.deciding import Decider
from verify.probing.findings import Sharpness
from verify.probing.variants import Variant
from verify.properties import constant_value
from verify.terms import OUTCOMES, Goal, Hypothesis, Lemma, Op, Term
from verify.terms.ops import ORDERS

MOST_INEQUALITIES = 12
HUNT_SHARE = 0.05  # of the time-out, for each hunt
CERTIFIED_DIGITS = (4, 2)  # the second is tried if the first fails
SHARP = 0.99995  # no hunt can usefully improve on it


def inequalities(lemma: Lemma) -> list[Goal]:
    """Those that the claim consists of, with its properties spelt out. A comparison with 0 has no ratio."""
    return [
        case
        for case in cases(lemma.goal())
        if case.conclusion.op in ORDERS
        and all(constant_value(side) != 0 for side in case.conclusion.args)
        and all(letter.sort != OUTCOMES for letter in case.conclusion.free)
    ][:MOST_INEQUALITIES]


def sharpness(decider: Decider, goal: Goal) -> Iterator[Sharpness]:
    """Each is better than the one before."""
    yield (found := Sharpness(text(goal.conclusion)))
    trials = decider.test(goal)
    if (ratio_of(trials) or 0) < SHARP:
        hunted = decider.hunt(goal, decider.clock(HUNT_SHARE).left)
        trials = max(trials, hunted, key=lambda each: ratio_of(each) or 0)
    if (ratio := ratio_of(trials)) is None:
        return
    yield (found := replace(found, ratio=ratio, instance=trials.tightest))
    if None in decider.subject.doubtful:
        return
    for digits in CERTIFIED_DIGITS:
        bound = Fraction(math.ceil(round(min(ratio, 1) * 10**digits, 3)) - 1, 10**digits)
        tightened = _tightened(decider.subject.lemma, goal, bound) if bound > 0 else []
        for is_hunt in False, True:
            for variant in tightened:
                seconds = decider.clock(HUNT_SHARE).left / len(tightened)
                trials = decider.hunt(variant.goal, seconds) if is_hunt else decider.test(variant.goal)
                if trials.counterexample:
                    yield replace(found, certified=bound, outcome=decider.refuted(variant, trials))
                    return


def _tightened(lemma: Lemma, goal: Goal, bound: Fraction) -> list[Variant]:
    """That the ratio is at most `bound`: where the sides are positive, and where they are negative."""
    small, large = goal.conclusion.args[:: 1 if goal.conclusion.op in (Op.LE, Op.LT) else -1]
    factor = fmpq(bound.numerator, bound.denominator)

    def variant(sign: Term, claim: Term) -> Variant:
        return Variant(replace(lemma, hypotheses=tuple(map(Hypothesis, (*goal.hypotheses, sign))), claim=claim))

    return [variant(large > 0, small <= large * factor), variant(small < 0, small * factor <= large)]
