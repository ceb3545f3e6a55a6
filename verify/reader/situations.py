"""Words that may narrow what a proof is about without a formula, as "in the unconstrained setting" does.

No table can list such conditions. So here the table is of what is harmless: a phrase that opens a clause with "in",
"for", "near" or the like is taken for a condition, unless it speaks of the proof itself or repeats the statement.
The patterns are matched against a sentence's shape, like those of `proof_wording`.
"""

from collections.abc import Sequence

from verify.reader import cues
from verify.reader.proof_wording import LEAD_IN, one_of, pattern_of
from verify.reader.prose import Item, word_of
from verify.reader.tokens import Token
from verify.reader.wording import word_set

_PLACING = word_set(
    "in for on at under near within inside outside around among over along away close far beyond below above during "
    "until before after absent without with"
)
_DETERMINERS = word_set("a an the any all every each")
_ENDS = word_set(", : ; we it one is are")
_OF_THE_PROOF = word_set(
    "particular fact addition words summary total turn general detail details view light end term terms side sides "
    "line lines inequality inequalities equality bound bounds estimate identity equation expression display chain sum "
    "factor summand part hand rest remainder brevity convenience clarity notation example instance definition "
    "definitions lemma theorem claim proof order numerator denominator bracket brackets integrand square squares both "
    "cost price help mind expectation expectations segment time same last next second third other remaining final "
    "new old two that this these them effort work algebra computation calculation simplification substitution update "
    "hypothesis hypotheses contradiction"
)
# "For the gradient we use …" picks a term of a formula.
_OF_A_FORMULA = word_set(
    "difference gradient gradients norm norms product distance quotient fraction left right upper lower middle "
    "variance decrease value root exponential logarithm integral average"
)
_FOLLOWED = word_set("step point")  # "in the first step" is of the proof, and "for a long step" is not
_ORDINALS = word_set("first each every any")
_WORD = "(?:[a-z]+ )"
_VAGUE = one_of("small, large, tiny, short, long, close, big, negligible, tuned")
# These may narrow it wherever they stand.
_NARROWING = pattern_of(
    rf"{one_of('in, within, to, under')}{_WORD}{{1,4}}"
    + one_of("settings?, regimes?, phase, neighbou?rhood, vicinity, interior, absence, region, circumstances"),
    rf"in (?:{_WORD}dimensions?|dimension) |on the (?:real line|boundary|unit [a-z]+) |(?:one|1) dimensional ",
    "(?:left|right) of (?:the origin|zero) ",
    rf"{one_of('is, are, be, being, stays?, remains?, kept, taken, chosen, gets?, becomes?')}"
    rf"{one_of('very, so, quite, not too')}?{_VAGUE}",
    rf"{_VAGUE}enough |{one_of('same, equal, opposite, like')}signs? ",
    one_of("easy, easier, simple, simplest, hard, harder, trivial") + one_of("half, instance, possibility"),
    rf"(?<=, )(?:both|all|the|everything) {_WORD}{{0,2}}(?:being|lying|having) ",
    one_of(
        "locally, asymptotically, initially, ultimately, typically, generically, suitabl[ey], appropriate(?:ly)?, "
        "line search, well chosen, pretend(?:ing)?, imagine, stipulate, speciali[sz](?:e|ing), confin(?:e|ing), "
        "(?:we|us) (?:only )?(?:work|stay|are in|limit|focus|insist|impose|require|demand|arrange)"
    ),
)
# These show that the steps before them were of one case, whether or not its start was found.
BY_ANALOGY = pattern_of(
    rf"(?:{one_of('other, remaining, opposite')}{one_of('sides?, half, cases?, signs?, possibility, situation')}|rest )"
    rf"{one_of('is, are, follows, being')}{_WORD}{{0,2}}"
    + one_of("symmetric(?:al)?, symmetry, similar(?:ly)?, analogous(?:ly)?, same, identical")
)
_CLAUSE = pattern_of(rf"(?:^|(?<=[,;:] )|(?<=so )|(?<=hence )|(?<=but )){LEAD_IN.pattern}(?=[a-z]+ [a-z])")
LONGEST_PHRASE = 8  # words


def narrowing(items: Sequence[Item], stated: frozenset[str]) -> Token | None:
    """Where such words start. `stated` has the properties that the statement names."""
    for _, start in cues.spans(_CLAUSE, items):
        is_done = word_of(items[start]) in ("after", "before") and word_of(items[start + 1]).endswith("ing")
        if word_of(items[start]) in _PLACING and not is_done and not _is_harmless(items[start:], stated):
            return items[start].token
    return cues.says(_NARROWING, items)


def _is_harmless(phrase: Sequence[Item], stated: frozenset[str]) -> bool:
    """With no word before its first formula, the phrase is left to `cues.conditions`."""
    words: list[str] = []
    for word in map(word_of, phrase[1:LONGEST_PHRASE]):
        if not word or (word in _ENDS and words):
            break
        words.append(word)
    telling = [word for word in words if word not in _DETERMINERS]
    if not telling or telling[0] in stated or telling == ["short"]:
        return True
    is_of_a_step = not _FOLLOWED.isdisjoint(words) and not _ORDINALS.isdisjoint(words)
    is_of_a_term = word_of(phrase[0]) == "for" and words[0] == "the" and telling[-1] in _OF_A_FORMULA
    return is_of_a_step or is_of_a_term or not _OF_THE_PROOF.isdisjoint(telling[:3])
