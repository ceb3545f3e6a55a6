"""False statements near true ones: a tight bound lowered by 1% or 10%, or a hypothesis dropped."""

from dataclasses import dataclass
from functools import cache, partial

from flint import fmpq

from verify.terms import Goal, Op, Term

from ..provers.facts import entry
from . import plain

PERCENTS = 1, 10

# Library results whose bound is attained or approached, each with its plain trial.
TIGHT: dict[str, plain.Trial] = {
    "prop15": plain.prop15,
    "prop17": plain.prop17,
    "prop22": plain.prop22,
    "cocoercivity": plain.cocoercivity,
    "gd-closer": plain.closer,
    "gd-contraction": plain.contraction,
    "gd-best-contraction": partial(plain.contraction, is_best=True),
    "gd-one-step": partial(plain.gap_after, steps=1),
    "gd-two-steps": partial(plain.gap_after, steps=2),
}

# Results that are false without convexity, with trials that do without it.
NOT_CONVEX: dict[str, plain.Trial] = {
    "cocoercivity": partial(plain.cocoercivity, is_convex=False),
    "gd-flatter": partial(plain.flatter, is_convex=False),
    "gd-one-step": partial(plain.gap_after, steps=1, is_convex=False),
    "gd-two-steps": partial(plain.gap_after, steps=2, is_convex=False),
}


@dataclass(frozen=True)
class Variant:
    name: str
    goal: Goal
    trial: plain.Trial
    factor: float = 1.0  # of the trial's right side


def lowered(goal: Goal, percent: int) -> Goal:
    """With a smaller right side, or a smaller constant in the property that it claims."""
    claim = goal.conclusion
    if claim.op not in (Op.LE, Op.HAS):
        raise ValueError(f"{claim.op.value} has no bound to lower")
    subject, bound, *rest = claim.args
    return Goal(goal.hypotheses, Term(claim.op, (subject, bound * fmpq(100 - percent, 100), *rest), claim.data))


@cache
def variants() -> tuple[Variant, ...]:
    found = [
        Variant(f"{id}, {percent}% lower", lowered(entry(id).goal(), percent), trial, 1 - percent / 100)
        for id, trial in TIGHT.items()
        for percent in PERCENTS
    ]
    for id, trial in NOT_CONVEX.items():
        kept = tuple(each for each in entry(id).goal().hypotheses if (each.op, each.data) != (Op.HAS, "convex"))
        found.append(Variant(f"{id}, not convex", Goal(kept, entry(id).claim), trial))
    closer = entry("gd-closer").goal()
    any_step = Goal(tuple(each for each in closer.hypotheses if each.op is not Op.LE), closer.conclusion)
    return (*found, Variant("gd-closer, any step", any_step, partial(plain.closer, longest=4.0)))
