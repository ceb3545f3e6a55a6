"""Words that a formula goes on to make precise, as in "Then the values never go up: f(y) ≤ f(x)".

Where a sentence is not understood with them, the formula stands for them. They must be one short clause that can hold
no second statement. In a hypothesis they must be plain. In a claim, other words leave the context partial.
"""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from verify.reader import cues
from verify.reader.antecedents import Antecedents
from verify.reader.commentary import examine
from verify.reader.epithets import unnamed
from verify.reader.notation import OPERATOR_LETTERS
from verify.reader.phrases import PHRASES
from verify.reader.phrasing import source
from verify.reader.proof_wording import UNASSERTING, one_of, pattern_of
from verify.reader.prose import Item, Maths, Word, word_of
from verify.reader.tokens import Token
from verify.reader.vocabulary import stem, stems
from verify.reader.wording import PROPERTY_WORDS, word_set

_JOINING = one_of(
    "and, or, but, if, when, whenever, unless, provided, for, on, at(?! most| least), in, under, near, with, "
    "without, whose, which, that, where, then, only, there, exists?, unique, some, almost, probability, following, "
    "while, whereas, once, until, hence, so, also, let, letting, setting, taking, choosing, given, "
    "assum[a-z]+, suppos[a-z]+, either, neither, nor"
)
_EXPLAINING = one_of(
    "ie, i e, that is, namely, meaning(?: that)?, which means(?: that)?, in the sense that, in other words, "
    "more precisely, specifically, in symbols"
)
_LEADING = ("as", "by", "through", "via")  # as in "the error splits as …"
_RANGE = rf"{one_of('of, at, for, between')}{one_of('any, every, each, all')}(?:two )?(?:points? |vectors? )?R "
_PLACE = one_of(
    "in (?:expectation|norm|value|function value|objective value|each step|one step), (?<=is )then, (?<=are )then, "
    "at the (?:projection|new point), at an? (?:linear|geometric|sublinear) rate, at (?:each|every) (?:step|iteration)"
)
_SATISFYING = ("satisfies", "satisfy", "obeys", "obey")  # as in "its second moment satisfies …"
_QUANTITIES = stems(
    "difference displacement distance error factor gap gradient loss misfit moment norm objective rate ratio regret "
    "residual risk suboptimality term value variance"
)
_IDLE = pattern_of(_PLACE, "monotone (?=progress|decrease)|stochastic (?=gradient descent )")
_RANGING = pattern_of(_RANGE)
_STARTING = one_of("the, its, their, it, T, all, every, each, an?, one, gradient, stochastic, [a-z]+ing, projections")
_GLOSS = pattern_of(
    r"(?:(?<=R )(?=[a-z]+s |be |make |form |lie )|(?<!that )(?<!which )(?=is )|(?:^|(?<=then )|(?<=, )|"
    r"(?<=that )|(?<=assume )|(?<=suppose )|(?<=and ))"
    rf"(?={_STARTING}))"
    rf"(?:{_RANGE}|{_PLACE}|(?!{_JOINING})[a-z]+ |[T-] ){{2,14}}"
    rf"(?:(?:[,:;] )?{_EXPLAINING}(?:[,:] )?(?:that )?|: |, (?=D )|"
    rf"(?:{'|'.join((*_LEADING, *_SATISFYING))}) (?=[RD] ))(?=[RD] |for |any |every |all )"
)
_NOT_GROWING = pattern_of(
    one_of("not, never, cannot") + one_of("increases?, decreases?, exceeds?, grows?, expands?, hurts?, moves? away"),
    r"(?:not|never|cannot) makes? (?:[a-z]+ ){1,3}(?:longer|larger|worse) ",
    rf"no {one_of('worse, better, larger, smaller, longer, shorter, farther, further, more, less')}(?:than|from) ",
)
# These pick some of the steps or terms.
_CONDITIONING = pattern_of(
    rf"(?!{one_of('the, an?, one, each, every, per, any, single, this, its, T, gradient, proximal, projected, by')})"
    rf"(?<!gradient )[a-z]+ {one_of('steps?, stepsizes?, learning rates?')}",
    one_of("long as, later, last, final, early, enough, sufficiently"),
)
_PROPERTY_OF = {"convexity": "convex", "concavity": "concave", "smoothness": "smooth", "symmetry": "symmetric"}
_GENERAL = pattern_of(
    one_of(
        "all, every, each, any, never, always, uniformly, globally, everywhere, best, solves, function, objective, "
        "changes, varies, grows, loss, gradients, terms, values, iterates, tangents, sequence, map, operator, matrix"
    )
)
_QUANTIFIED = pattern_of(one_of("for, all, every, each, any"))
_DENYING = pattern_of(
    one_of(
        "no, none, nothing, often, sometimes, seldom, near[a-z]*, impossible, absurd, contra[a-z]+, "
        "converse, opposite, negation, reversed?, breaks?, can, tight, sharp, attained, unbounded, usually, "
        "mostly, end up, one point"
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
    "accuracy angle co coercive contract converge correction cost data decay deviation drift drop energy estimator "
    "excess expansive exponential fast gain geometric globally grow guarantee guaranteed hurt hyperplane linear longer "
    "misfit monotonically non obey plane quick regret risk satisfy self sense shrink slow specifically stability "
    "strictly sub suboptimality sufficient sufficiently symbols training uniformly"
) | frozenset(map(stem, PROPERTY_WORDS))


@dataclass(frozen=True)
class Unglossed:
    items: list[Item]
    at: Token  # of the words that were left out
    is_plain: bool  # they hold no condition
    has_gloss: bool = True  # and not only names


def unglossed(
    items: Sequence[Item], known: Antecedents, stated: frozenset[str], *, is_claim: bool
) -> Iterator[Unglossed]:
    """The sentence without a gloss, without names, and without both. `stated` has the statement's properties."""
    if first := _without_gloss(items, known, stated, is_claim=is_claim):
        yield first
    for each in (items, *([first.items] if first else [])):
        if plain := unnamed(each, known):
            is_plain = plain.is_plain and (each is items or bool(first and first.is_plain))
            yield Unglossed(plain.items, plain.at, is_plain, has_gloss=each is not items)


def _without_gloss(
    items: Sequence[Item], known: Antecedents, stated: frozenset[str], *, is_claim: bool
) -> Unglossed | None:
    match cues.spans(_GLOSS, items):
        case [(start, end)]:
            gloss, at = list(items[start:end]), items[start].token
        case _:
            return None
    words = [word_of(item) for item in items[:start]]
    is_assumed = "then" not in words and not {"assume", "suppose", "let", "if"}.isdisjoint(words)
    joint: list[Item] = [Word("we", at), Word("have", at)] if words[-1:] == [","] and not is_assumed else []
    following = items[end]
    if word_of(gloss[-1]) in (",", *_SATISFYING) and (is_assumed or not _needs_no_mark(gloss)):
        return None
    if word_of(gloss[-1]) in _LEADING and isinstance(following, Maths):
        if is_assumed or cues.is_about_a_symbol(following):  # as in "is bounded by G > 0"
            return None
    is_a_verb = words[-1:] == [""] or word_of(gloss[0]) == "is"  # so that its subject stays
    is_of_a_symbol = is_a_verb or isinstance(gloss[0], Maths)
    is_plain = _is_plain(gloss) or (is_of_a_symbol and _is_defined(gloss))
    if cues.says(_COMPUTING, gloss) and not (known.has_method or any(map(_COMPUTED.search, known.formulas))):
        is_plain = False  # only the words say how one point comes from another
    if _may_deny(gloss) or (not is_plain and (is_assumed or not (words or is_claim))):
        return None
    if cues.says(_CONDITIONING, gloss) or any(
        _PROPERTY_OF.get(word_of(each), "") not in {"", *stated} for each in gloss
    ):
        is_plain = False
    if is_assumed and not cues.says(_QUANTIFIED, items[end:]) and _is_general(items[start - is_a_verb : end], known):
        is_plain = False  # the words may be of all points, and the formula of one
    if is_a_verb:
        joint = [Word("satisfies" if word_of(gloss[0]).endswith("s") else "satisfy", at)]
    for first, last in cues.spans(_RANGING, gloss)[::-1]:
        joint += [Word("for", at), *gloss[first + 1 : last], Word(",", at)]
        del gloss[first:last]
    return Unglossed([*items[:start], *joint, *items[end:]], at, is_plain)


def _needs_no_mark(gloss: Sequence[Item]) -> bool:
    """Whether the formula explains these words, though no colon or "that is" says so."""
    words = list(map(word_of, gloss))
    if words[-1] in _SATISFYING:
        return all(words) and words[0] in ("the", "its", "their") and stem(words[-2]) in _QUANTITIES
    is_participle = words[0].endswith("ing") or "being" in words
    return not is_participle and _PROPERTIES.isdisjoint(set(words) - {"monotone", "bounded"})


def _is_general(gloss: Sequence[Item], known: Antecedents) -> bool:
    if isinstance(gloss[0], Maths) and not gloss[0].fault:
        subject = source(gloss[0].tokens).partition(":")[0]
        if subject in known.functions or subject[:1] in OPERATOR_LETTERS:
            return True
    return cues.says(_GENERAL, gloss) is not None


def _may_deny(gloss: Sequence[Item]) -> bool:
    kept = cues.covered(_NOT_GROWING, gloss)
    rest = [item for at, item in enumerate(gloss) if at not in kept]
    return bool(cues.says(UNASSERTING, rest) or cues.says(_DENYING, rest))


def _is_plain(gloss: Sequence[Item]) -> bool:
    """A property before the verb picks some functions, and one beside another may say more than the formula."""
    idle = cues.covered(_IDLE, gloss)
    gloss = [item for at, item in enumerate(gloss) if at not in idle]
    words = list(map(word_of, gloss))
    verb = next((at for at, word in enumerate(words) if word in _VERBS), len(words))
    named = [at for at, word in enumerate(words) if word in _PROPERTIES]
    is_qualified = any(word.endswith("ly") for word in words[verb:])
    found = examine(gloss if is_qualified else gloss[:verb], _DESCRIBING)
    return not (found.restricting or found.unknown) and len(named) < 2 and all(at > verb for at in named)


def _is_defined(gloss: Sequence[Item]) -> bool:
    """After "that is", the formula defines any words that are said of a symbol, unless they have a meaning already."""
    words = list(map(word_of, gloss))
    is_explicit = cues.says(_EXPLICIT, gloss) is not None
    return is_explicit and not any(word in _PROPERTIES or word.endswith("ly") for word in words if word != "namely")
