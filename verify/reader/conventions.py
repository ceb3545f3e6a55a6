"""Sentences outside a result that fix its setting in words alone, as "Step sizes are at most 1" does.

They go by their build: something that a result is about, with a verb that bounds or chooses it. The patterns are
matched against a sentence's shape, like those of `proof_wording`.
"""

import re
from collections.abc import Sequence

from verify.reader import cues
from verify.reader.proof_wording import one_of, pattern_of
from verify.reader.prose import Item

_WORD = "(?:[a-z]+ )"
_THING = one_of(
    "steps?, step ?sizes?, step lengths?, learning rates?, constants, parameters?, weights, data, data points, inputs, "
    "features, vectors, matrices, functions, objectives, losses, iterates, gradients, noise, numbers, variables"
)
_BOUND = one_of(
    "at most, at least, below, above, (?:less|smaller|larger|greater) than, between, within, in T, bounded, unit, "
    "positive, nonnegative, small, short, tiny, normali[sz]ed, cent(?:e?red), clipped, "
    "chosen, taken, kept, tuned, picked, selected, set, understood, required, meant, restricted"
)
_LINKING = one_of("is, are, was, were, will be, must be, lies?, ha(?:s|ve), stays?, remains?")
_IN_A_CLAUSE = "".join(f"(?<!{word} )(?<!{word} the )" for word in ("when", "if", "whether", "why"))
_CHOOSING = one_of("take, keep, choose, pick, fix, set, require, impose, normali[sz]e, clip, tune, consider, work with")
_CONVENTION = pattern_of(
    rf"{_IN_A_CLAUSE}{_THING}(?:{_LINKING}(?!not ){_WORD}?{_BOUND}|{one_of('never, do not, does not')}exceeds? )",
    rf"(?:^|we |us )(?:now |only |will |shall )?{_CHOOSING}(?!{_WORD}{{0,2}}look )"
    rf"{_WORD}{{0,4}}(?:{_THING}|{one_of('convex, smooth')})",
    one_of(
        "unless (?:[a-z]+ )?otherwise, by default, until further notice, in force, it is understood, once and for all"
    ),
    rf"{one_of('adopt, retain, keep, same, usual')}{_WORD}{{0,3}}{one_of('setting, set ?up, hypotheses, conditions?')}",
    rf"^{one_of('for, with, under')}{_WORD}{{0,2}}{one_of('convex, concave, small, short, bounded')}{_WORD}+following ",
    rf"we only {_WORD}{{1,3}}{_THING}|(?:are|is) reserved for |^by {_WORD}{{1,4}}we (?:always )?mean ",
    one_of("(?:meant|intended|valid|only holds|holds only|applies only) (?:for|to|when|if)"),
)
_PROPERTY = r"(?:(?P<strong>strong|strongly) )?(?P<root>convex|concav|smooth|symmetr|bounded)[a-z]* "
# Each brings in the property that it names.
_IMPOSING = [
    rf"(?:^|now |we ){one_of('under, with, given, add, adding, impose, require, need, thanks to')}{_PROPERTY}",
    rf"(?<!no )(?<!neither ){_PROPERTY}is (?:now |also )?"
    rf"{one_of('needed, required, added, imposed, essential, understood')}",
    rf"{one_of('lemma, theorem, results?, proposition')}(?:is |are |holds )?"
    rf"{one_of('for, about, concerns, needs, requires')}(?:an? )?{_PROPERTY}",
    rf"^{one_of('recall, remember')}that {one_of('we, our')}{_WORD}{{0,4}}?{_PROPERTY}",
    rf"^{_WORD}{{1,2}}means {_PROPERTY}",
]
_ADJECTIVES = {"concav": "concave", "symmetr": "symmetric"}
_ABOUT_THE_LAST = pattern_of(r"^(?:\( )?here |(?:the|this) (?:lemma|theorem|result|bound|proposition) |understood ")


def sets_convention(said: Sequence[Item]) -> bool:
    return cues.says(_CONVENTION, said) is not None


def imposed(said: Sequence[Item]) -> frozenset[str]:
    """The properties that a sentence such as "Now add convexity" may give to the results after it."""
    text = cues.shape(said)
    if not re.search(_PROPERTY, text):
        return frozenset()
    found = filter(None, (re.search(rf"(?<!\S)(?:{each})", text) for each in _IMPOSING))
    return frozenset("strongly" if each["strong"] else _ADJECTIVES.get(each["root"], each["root"]) for each in found)


def is_afterthought(said: Sequence[Item]) -> bool:
    """Whether a convention may also be meant for the result before it."""
    return cues.says(_ABOUT_THE_LAST, said) is not None
