"""Slips that might have been made in a result, chosen by a seed."""

import random
from collections.abc import Iterable
from itertools import islice

from verify.printing import text
from verify.probing.findings import Change
from verify.probing.variants import Edited, Variant, conclusion_edits, hypothesis_edits
from verify.results import Outcome
from verify.terms import Goal, Lemma


def mutants(lemma: Lemma, targets: Iterable[int | None], count: int, seed: int) -> list[Edited]:
    """At most `count`, with different goals. The claim, the hypotheses and each step take turns.

    A target is a step's index, or None for the statement. Every kind of edit is equally likely, or the many
    exchanges of two letters would crowd out the rest.
    """
    rng = random.Random(f"{seed} {lemma.id}")
    sources = [(Variant(lemma, step), conclusion_edits) for step in targets]
    seen: set[Goal] = {original.goal for original, _ in sources}
    sources += [(original, hypothesis_edits) for original, _ in sources if original.step is None]
    rng.shuffle(sources)
    piles = list(islice(filter(None, ([*edits(original)] for original, edits in sources)), count))
    chosen: list[Edited] = []
    while piles := [pile for pile in piles if pile]:
        for pile in piles:
            if len(chosen) == count:
                return _in_order(chosen)
            kind = rng.choice(sorted({each.kind for each in pile}))
            edited = pile.pop(rng.choice([index for index, each in enumerate(pile) if each.kind is kind]))
            if edited.variant.goal not in seen:
                seen.add(edited.variant.goal)
                chosen.append(edited)
    return _in_order(chosen)


def _in_order(chosen: list[Edited]) -> list[Edited]:
    return sorted(chosen, key=lambda each: -1 if each.variant.step is None else each.variant.step)


def change(target: str, edited: Edited, outcome: Outcome) -> Change:
    before = "" if edited.before is None else text(edited.before)
    return Change(target, edited.kind, before, text(edited.after), edited.in_hypotheses, outcome)
