"""Whether the prose that a proof's reader passes over may restrict its steps.

Commentary is harmless only if each of its words is accounted for: it is plain (see `vocabulary`), or its place shows
that it gives a reason, names a tool or describes a term. A word that picks or changes values puts the steps in doubt.
Any other word is unknown, and does so too, except for the one displayed chain that runs through the claim.
"""

from collections.abc import Sequence
from dataclasses import dataclass

from verify.reader import cues
from verify.reader.proof_wording import HARMLESS, LEAD_IN, one_of, pattern_of
from verify.reader.prose import Item, Word, word_of
from verify.reader.tokens import Token
from verify.reader.vocabulary import CHANGING, OPERATIONS, PLAIN, PROJECTING, SELECTING, SOLUTIONS, stem
from verify.reader.wording import word_set
from verify.terms import Op, Step, Term

_WORD = "(?:[a-z]+ )"
_TERM = one_of(
    "terms?, summands?, factors?, brackets?, squares?, coefficients?, denominators?, numerators?, weights?, norms?, "
    "quantity, quantities, integrand, remainder, radicand, parenthes[ei]s, product, difference, discriminant, "
    "form, expression"
)
_TOOL = one_of(
    "inequalit(?:y|ies), lemma, theorem, identity, formula, rule, law, property, bound, estimate, principle, series, "
    "expansion, trick, definition, characteri[sz]ation, equation, conditions?"
)
_TURNS = one_of(
    "we, so, hence, thus, then, for, at, near, on, in, to, where, when, while, until, along, only, within, outside, "
    "inside, with, and, or, gives?, yields?, shows?"
)
_PHRASE = rf"(?:(?!{_TURNS})[a-z]+ |[T-] )*"
_SUBJECT = rf"(?:T |{_TERM}|both sides |both |which |(?:left|right) (?:hand )?side )"
_QUALITY = one_of("positive, negative, nonnegative, nonpositive, non (?:negative|positive), nonzero, zero, equal")
_UNCONDITIONAL = "(?<!where )(?<!where the )(?<!so that )(?<!so that the )"
# The words of these neither pick values nor are unknown.
_ACCOUNTED = [
    HARMLESS,
    pattern_of(rf"^the angle {_WORD}(?:T )?is {one_of('obtuse, acute')}(?=, so |, hence |: )"),
    pattern_of(rf"{one_of('since, because')}(?:(?!{one_of('we, so, only, here, now')})[a-z]+ |[T-] )*"),
    pattern_of(
        rf"{one_of('by, using, uses?, used, via, thanks to, due to, owing to, (?:follows|comes) from')}"
        rf"(?!{one_of('an?, some, taking, making, letting, sending, looking, going, moving')}){_PHRASE}"
    ),
    pattern_of(rf"(?:(?!{_TURNS})[a-z]+ ){{1,2}}(?:{_TERM}|{_TOOL})"),
    pattern_of(
        rf"{_UNCONDITIONAL}{_SUBJECT}(?:{one_of('is, are, being, cannot be')}{_WORD}?{_QUALITY}|"
        rf"{one_of('vanish(?:es)?, equals?')})",
        rf"{_TERM}{_QUALITY}|{one_of('is, are')}equal to |equals |{one_of('one, a, factor of')}half ",
        rf"{_UNCONDITIONAL}(?:gradient|function|derivative) (?:of T )?{one_of('vanishes, is zero')}at "
        rf"(?:T |(?:the|a) {_WORD})",
        rf"{one_of('smaller, larger, bigger')}than |no {one_of('smaller, larger, bigger')}|add(?:ing)? zero ",
        rf"{_SUBJECT}{_WORD}{{0,2}}{one_of('at least, at most, below, above')}zero |(?:so|thus) far |not tight "
        r"|mean zero |zero mean |how (?:far|large|small|big) |(?:clever|an?) zero |(?<=not )optimi[sz]ed ",
        rf"m(?:in|ax)imi[sz]er of the {_WORD}{{0,2}}{one_of('model, bound, parabola, right hand side')}",
        rf"{one_of('product, sum, average')}of {_WORD}?{_QUALITY}{_WORD}?(?:is {_QUALITY})?",
    ),
]
# "Shrinking the denominator" changes no value.
_MONOTONE = pattern_of(
    r"[a-z]+ing (?=(?:can )?only |both sides )|(?<=the )scal(?:e|ing) ",
    rf"(?:[a-z]+ing|enlarges?|shrinks?) (?=(?:the|its) (?:{_TERM}|fraction |right hand |bound ))",
)
_OBJECT = pattern_of(rf"(?!an? ){_PHRASE}")
# These show that other values are dealt with elsewhere.
_ELSEWHERE = pattern_of(
    rf"(?<!does the )(?<!do the )rest (?!of the (?:proof|argument) |is {_WORD}"
    rf"?{one_of('algebra, arithmetic, computation, calculation')})",
    one_of("elsewhere, (?:everywhere|anywhere) else, evenness, oddness, general (?!form), in general"),
    rf"{one_of('other, remaining')}"
    + one_of("T, values, numbers, points, vectors, functions, arguments, indices, ones, half, signs?, range, order"),
    rf"^the {one_of('other, second')}(?:one )?is {_WORD}?{one_of('harder, easier, easy, similar, the same, trivial')}",
    rf"{one_of('settles, covers, disposes of, takes care of')}(?!the {one_of('claim, proof, lemma, matter')})",
)
# These restrict, although each of their words is plain.
_RESTRICTING = pattern_of(
    rf"only {one_of('for, at, on, along, in, where, near, inside, outside, matters?, need to (?:look|check|treat)')}",
    rf"{one_of('left, right')}of (?:T |\d)|{one_of('below, above, beyond, past, under')}"
    rf"{one_of('one, two, T, [0-9]+')}(?=,|we |the |this )",
    rf"{one_of('make, makes, making, put, putting, place, placing, bring, so that')}{_WORD}{{0,4}}(?:T )?"
    + one_of("(?:is|are|equals?|becomes?) (?:to )?(?:one|[0-9]+), the same, (?:norm|length|sum|product|constant) one"),
    rf"(?:we|one) {one_of('may, can, are free to')}{_WORD}?{one_of('take, make, change, replace, order, scale, move')}",
    rf"for (?:the|an?) {one_of('m(?:in|ax)imi[sz]er, optimum, solution')}(?!T )|(?:and|so) there (?=[RD] )",
    rf"(?:is|are) {one_of('easy, trivial, clear, obvious, immediate')}(?:[:,] )(?=[RD] )",
    rf"(?:^an? |^(?!the |both |two |these )){_WORD}{{1,2}}"
    + one_of("functions?, points?, vectors?, numbers?, values?, sequences?, weights?")
    + one_of("gives?, yields?, satisfy, satisfies"),
    rf"{one_of('suffices, enough')}to {one_of('look, study, handle, deal, work, examine, do')}|free to |as well ",
    rf"to {one_of('first, second, leading')}order |nothing is lost |in (?:the )?(?:right|[a-z]+ing) order |^say ",
    rf"{one_of('name, label, number, index, call')}{_WORD}{{1,3}}so that |at the {one_of('last, final, first')}"
    r"iterate ",
    rf"^{one_of('while, barring, excepting, except')}|^call {_WORD}+T $|^the same {one_of('vector, point, number')}",
    rf"{one_of('changes nothing, does not (?:change|affect), unchanged, unaffected')}",
)
# An unknown word in one of these is taken to pick values.
_PICKING = pattern_of(
    rf"{one_of('for, on, at, near, inside, outside, within, among, once, until')}{_PHRASE}",
    rf"^(?!the ){_WORD}{{1,5}}(?:T )?{one_of('gives?, yields?, satisfy, satisfies, obeys?')}",
)
_OPTIMAL = pattern_of(r"(?:first order|optimality|stationarity) conditions? |fermat ")
_DISPOSING = word_set("follow follows handled treated dealt covered similar similarly analogous same finishes likewise")
_LOOKING_BACK = word_set("this that these here above")
_OF_SHARPNESS = word_set("equality tight sharp attained improved")


@dataclass(frozen=True)
class Findings:
    """Where each kind of word first stands in a clause."""

    restricting: Token | None = None
    unknown: Token | None = None
    looks_back: bool = False  # what restricts may do so for the steps before the clause


def examine(items: Sequence[Item], stated: frozenset[str]) -> Findings:
    """`stated` has the stems of the statement's words."""
    words = {at: item for at, item in enumerate(items) if isinstance(item, Word) and item.text.isalpha()}
    if not words:
        return Findings()
    roots = {at: stem(word.text) for at, word in words.items()}
    odd = [at for at, root in roots.items() if root not in PLAIN and not _is_label(words[at], at)]
    changing = [at for at in odd if roots[at] in CHANGING - stated]
    if odd:
        idle = cues.covered(HARMLESS, items) | cues.covered(_MONOTONE, items)
        changing = [at for at in changing if at not in idle]
        accounted = {at for pattern in _ACCOUNTED for at in cues.covered(pattern, items)}
        odd = [at for at in odd if at not in accounted]
    picking = SELECTING if stated & SOLUTIONS else SELECTING | SOLUTIONS
    selecting = [at for at in odd if roots[at] in picking]
    objects = _objects(items, roots) if odd else set()
    unknown = [at for at in odd if at not in objects and roots[at] not in stated | SOLUTIONS | CHANGING]
    placed = cues.covered(_PICKING, items) if unknown else set()
    selecting += [at for at in unknown if at in placed]
    elsewhere = cues.says(_ELSEWHERE, cues.telling(items))
    first = min([*changing, *selecting], default=None)
    restricting = elsewhere or (cues.says(_RESTRICTING, items) if first is None else items[first].token)
    if not stated & (SOLUTIONS | PROJECTING):  # then nothing is known to be optimal
        restricting = restricting or cues.says(_OPTIMAL, items)
    said = {word.text for word in words.values()}
    points_back = not _LOOKING_BACK.isdisjoint(map(word_of, items[: cues.starting(LEAD_IN, items) + 1]))
    points_back |= not said.isdisjoint(_DISPOSING)
    looks_back = bool(elsewhere) or (bool(restricting) and points_back and said.isdisjoint(_OF_SHARPNESS))
    return Findings(restricting, items[unknown[0]].token if unknown else None, looks_back)


def _is_label(word: Word, position: int) -> bool:
    """A name with a capital, or a numeral such as (ii)."""
    return (position > 0 and word.token.text[0].isupper()) or len(word.text) == 1 or set(word.text) <= set("ivx")


def _objects(items: Sequence[Item], roots: dict[int, str]) -> set[int]:
    """What is expanded, dropped or compared is a part of a formula, whatever it is called."""
    nouns = {at for at in roots if word_of(items[at - 1]) == "the" or roots.get(at + 1) == stem("of")}
    verbs = [at for at, root in roots.items() if root in OPERATIONS and at not in nouns]
    return {at + 1 + each for at in verbs for each in range(cues.starting(_OBJECT, items[at + 1 :]))}


def whole_chain(steps: Sequence[Step | None], claim: Term | None) -> range:
    """The positions of the only chain that starts from a side of the claim, if it has several steps."""
    while claim is not None and claim.op in (Op.FORALL, Op.IMPLIES):
        claim = claim.args[-1]
    sides = claim.args if claim is not None else ()
    starts = [at for at, step in enumerate(steps) if step and not step.continues and _left_side(step) in sides]
    if len(starts) != 1:
        return range(0)
    end = next((at for at, step in enumerate(steps) if at > starts[0] and not (step and step.continues)), len(steps))
    return range(starts[0], end) if end - starts[0] > 1 else range(0)


def _left_side(step: Step) -> Term | None:
    return step.formula.args[0] if step.formula.args else None
