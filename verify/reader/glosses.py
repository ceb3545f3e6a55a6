"""Words that a formula goes on to make precise, as in "Then the values never go up: f(y) ≤ f(x)".

Where a sentence is not understood with them, the formula stands for them. They must be one short clause that can hold
no second statement. In a hypothesis they must be plain. In a claim, other words leave the context partial, and so does
a name that is left out, as in "the mixture g = (f + h)/2".
"""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from verify.reader import cues
from verify.reader.antecedents import Antecedents
from verify.reader.commentary import examine
from verify.reader.notation import SIGNS
from verify.reader.phrases import PHRASES
from verify.reader.proof_wording import UNASSERTING, one_of, pattern_of
from verify.reader.prose import Item, Maths, Word, word_of
from verify.reader.rows import top_level
from verify.reader.tokens import Token
from verify.reader.vocabulary import stems
from verify.reader.wording import PROPERTY_WORDS, word_set

_JOINING = one_of(
    "and, or, but, if, when, whenever, unless, provided, for, on, at(?! most| least), in, under, near, with, "
    "without, whose, which, that, where, then, only, there, exists?, unique, some, almost, probability, following, "
    "let, letting, setting, taking, choosing, given, assum[a-z]+, suppos[a-z]+, either, neither, nor"
)
_EXPLAINING = one_of(
    "ie, i e, that is, namely, meaning(?: that)?, which means(?: that)?, in the sense that, in other words, "
    "more precisely, specifically, in symbols"
)
_LEADING = ("as", "by", "through", "via")  # as in "the error splits as …"
_RANGE = rf"{one_of('of, at, for')}{one_of('any, every, each, all')}(?:points? |vectors? )?R "
_RANGING = pattern_of(_RANGE)
_GLOSS = pattern_of(
    r"(?:(?<=R )(?=[a-z]+s |be |make |form |lie )|(?<!that )(?<!which )(?=is )|(?:^|(?<=then )|(?<=, )|"
    r"(?<=that )|(?<=assume )|(?<=suppose )|(?<=and ))"
    rf"(?={one_of('the, its, their, it, T, all, every, each, an?, one, gradient, [a-z]+ing, projections')}))"
    rf"(?:{_RANGE}|(?!{_JOINING})[a-z]+ |[T-] ){{2,14}}(?:(?:[,:;] )?{_EXPLAINING}(?:[,:] )?|: |"
    rf"(?:{'|'.join(_LEADING)}) (?=[RD] ))(?=[RD] |for |any |every |all )"
)
_NAME = pattern_of(
    rf"(?<!is )(?<!are )(?<!be ){one_of('the, its, their')}"
    rf"(?:(?!{_JOINING}|{one_of('is, are, be, has, have, satisf[a-z]+, of, to, by, as, from, the')})[a-z]+ "
    rf"){{1,4}}(?=[RTD] )"
)
_NOT_GROWING = pattern_of(one_of("not, never, cannot") + one_of("increases?, decreases?, exceeds?, grows?, expands?"))
_DENYING = pattern_of(
    one_of(
        "no, none, nothing, often, sometimes, seldom, near[a-z]*, impossible, absurd, contra[a-z]+, "
        "converse, opposite, negation, reversed?, breaks?, can"
    )
)
_COMPUTING = pattern_of(r"(?:step|itera|updat|method|descent|project|prox|clip|averag|midpoint|moment)[a-z]* ")
_COMPUTED = re.compile(r"=|-[^<>]*(\\nabla |∇)|prox|proj|[ΠπPi] ?_")
_EXPLICIT = pattern_of(_EXPLAINING)
_VERBS = word_set("be is are has have")
_NOUNS = {"function", "objective", "number", "vector", "role", "label", "constant", "sequence", "arbitrary"}
_PROPERTIES = (PROPERTY_WORDS - {"strongly", "exceed", "exceeds"}) | {
    words[0]
    for words, (terminal, meaning) in PHRASES.items()
    if len(words) == 1 and terminal in ("QUALITY", "MEASURED", "UNKNOWN") and meaning not in _NOUNS
}
_PROPERTIES |= {"stochastic", "noise"}
_DESCRIBING = stems(
    "expansive deviation self sense specifically symbols plane hyperplane suboptimality estimator cost guarantee "
    "uniformly globally strictly sufficient sufficiently guaranteed drop gain non expansive co coercive"
)


@dataclass(frozen=True)
class Unglossed:
    items: list[Item]
    at: Token  # of the words that were left out
    is_plain: bool  # they hold no condition


def unglossed(items: Sequence[Item], known: Antecedents) -> Iterator[Unglossed]:
    """The sentence without a gloss, without names, and without both."""
    if first := _without_gloss(items, known):
        yield first
    for each in (items, *([first.items] if first else [])):
        yield from filter(None, [_without_names(each)])


def _without_gloss(items: Sequence[Item], known: Antecedents) -> Unglossed | None:
    match cues.spans(_GLOSS, items):
        case [(start, end)]:
            gloss, at = list(items[start:end]), items[start].token
        case _:
            return None
    words = [word_of(item) for item in items[:start]]
    is_assumed = "then" not in words and not {"assume", "suppose", "let", "if"}.isdisjoint(words)
    joint: list[Item] = [Word("we", at), Word("have", at)] if words[-1:] == [","] and not is_assumed else []
    following = items[end]
    if word_of(gloss[-1]) in _LEADING and isinstance(following, Maths):
        if is_assumed or cues.is_about_a_symbol(following):  # as in "is bounded by G > 0"
            return None
    is_a_verb = words[-1:] == [""] or word_of(gloss[0]) == "is"  # so that its subject stays
    is_of_a_symbol = is_a_verb or isinstance(gloss[0], Maths)
    is_plain = _is_plain(gloss) or (is_of_a_symbol and _is_defined(gloss))
    if cues.says(_COMPUTING, gloss) and not (known.has_method or any(map(_COMPUTED.search, known.formulas))):
        is_plain = False  # only the words say how one point comes from another
    if _may_deny(gloss) or (not is_plain and (is_assumed or not words)):
        return None
    if is_a_verb:
        joint = [Word("satisfies" if word_of(gloss[0]).endswith("s") else "satisfy", at)]
    for first, last in cues.spans(_RANGING, gloss)[::-1]:
        joint += [Word("for", at), *gloss[first + 1 : last], Word(",", at)]
        del gloss[first:last]
    return Unglossed([*items[:start], *joint, *items[end:]], at, is_plain)


def _without_names(items: Sequence[Item]) -> Unglossed | None:
    """A name may suggest a condition, as "the contraction" does, so it is never plain."""
    kept, at = list(items), None
    for start, end in reversed(cues.spans(_NAME, items)):
        named = items[end]
        if isinstance(named, Maths) and not named.fault and _spells_itself_out(named):
            at = items[start].token
            kept[start:end] = [Word("the", at), Word("result", at)]
    return Unglossed(kept, at, is_plain=False) if at else None


def _spells_itself_out(named: Maths) -> bool:
    is_compound = not named.relations and any(named.tokens[at].text in SIGNS for at in top_level(named.tokens))
    return named.relations in (["="], [":="]) or is_compound


def _may_deny(gloss: Sequence[Item]) -> bool:
    kept = {at for span in cues.spans(_NOT_GROWING, gloss) for at in range(*span)}
    rest = [item for at, item in enumerate(gloss) if at not in kept]
    return bool(cues.says(UNASSERTING, rest) or cues.says(_DENYING, rest))


def _is_plain(gloss: Sequence[Item]) -> bool:
    """A property before the verb picks some functions, and one beside another may say more than the formula."""
    words = list(map(word_of, gloss))
    verb = next((at for at, word in enumerate(words) if word in _VERBS), len(words))
    named = [at for at, word in enumerate(words) if word in _PROPERTIES]
    is_qualified = any(word.endswith("ly") for word in words[verb:])
    found = examine(gloss if is_qualified else gloss[:verb], _DESCRIBING | stems(" ".join(PROPERTY_WORDS)))
    return not (found.restricting or found.unknown) and len(named) < 2 and all(at > verb for at in named)


def _is_defined(gloss: Sequence[Item]) -> bool:
    """After "that is", the formula defines any words that are said of a symbol, unless they have a meaning already."""
    words = list(map(word_of, gloss))
    is_explicit = cues.says(_EXPLICIT, gloss) is not None
    return is_explicit and not any(word in _PROPERTIES or word.endswith("ly") for word in words if word != "namely")
