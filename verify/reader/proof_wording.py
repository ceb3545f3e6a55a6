"""The phrases of proofs, as data.

Patterns are matched against a sentence's shape: its words in lower case, each followed by a space, with R for an inline
relation, D for a displayed one, T for any other formula and REF for a reference.
"""

import re

from verify.reader.wording import word_set


def one_of(text: str) -> str:
    """One of the phrases, which commas separate."""
    return "(?:" + "|".join(phrase.strip() + " " for phrase in text.split(",")) + ")"


def pattern_of(*alternatives: str) -> re.Pattern[str]:
    return re.compile(r"(?<!\S)(?:" + "|".join(alternatives) + ")")


_MARK = r"(?:[,:;()\[\]—] )"
_WORD = r"(?:[a-z]+ )"
_NUMBER = r"(?:\d+[a-z]?|[ivx]{1,4}|[a-h]|one|two|three|four) "
_LABEL = rf"(?:\( {_NUMBER}\) |{_NUMBER}|REF )"
_ORDINAL = one_of("first, second, third, fourth, last, final, next")
_FILLER = one_of(
    "now, next, first, firstly, second, secondly, finally, lastly, so, then, thus, hence, therefore, and, but, while, "
    "whereas, indeed, also, further, similarly, likewise, let us, let s, we, may, can, will, shall, to this end"
)
_SUPPOSE = one_of("suppose, assume, supposing, assuming")
_CLAIM = one_of("claim, statement, result, lemma, theorem, proposition, assertion, conclusion")
_RESULT = (
    rf"(?:(?:the |this |our )(?:desired |claimed |stated )?(?:{_CLAIM}|"
    rf"{one_of('bound, inequality, estimate, formula, identity')})|it |this |\( REF \) |REF |\( \d+ \) )"
)
_HOLDS = one_of(
    "holds true, holds, is (?:(?:obviously|clearly|trivially|certainly) )?true, is valid, is satisfied, is "
    "known, has been (?:proved|shown|established), true"
)
_FOR_ABSURDITY = (
    rf"(?:{one_of('for the sake of, for, by way of, by, towards?, aiming at, seeking, to (?:reach|get|derive)')}"
    rf"(?:a )?contradiction |{one_of('to the contrary, on the contrary, contrary to the claim')})"
)
_WLOG = one_of("wlog, without loss of generality")
_INDUCTIVE = one_of("induction, inductive")
_SETTLED = (
    rf"(?:we are done |(?:there is )?nothing to (?:prove|show|do|check) |{_RESULT}(?:trivially |clearly )?"
    rf"{one_of('is (?:trivial|obvious|clear|immediate)(?:ly true)?, holds(?: trivially)?, follows')})"
)
_SWAPPING = rf"(?:we )?{one_of('swap, exchange, interchange, rename, relabel')}(?:[a-z]+ |T )*"
_OR_ELSE = rf"(?:otherwise|else) (?:, )?(?:{_SETTLED}|{_SWAPPING})(?={_MARK}*$|[)] )"
FORWARD = word_set(r"\implies \Rightarrow \Longrightarrow ⇒ ⟹")
BACKWARD = word_set(r"\impliedby \Leftarrow \Longleftarrow ⇐ ⟸")

# What may open a clause. The first that fits is taken. In the shape, every arrow is ⇒, ⇐ or ⇔.
LEAD_IN = re.compile(rf"(?:{_FILLER}|{_MARK}|\\begin \w+ )*")
OPENINGS = {
    name: re.compile(pattern)
    for name, pattern in {
        "item": r"\\item ",
        "implication": rf"(?:proof of )?{_LABEL}(?:⇒ |implies ){_LABEL}",
        "forward": rf"⇒ (?:[):\]] |$|(?={_SUPPOSE}))|(?:for |to prove )?(?:the )?{one_of('only if, forward')}"
        rf"(?:direction |part |implication )?"
        rf"(?={_MARK}|$)|necessity (?={_MARK}|$)",
        "backward": rf"⇐ (?:[):\]] |$|(?={_SUPPOSE}))|(?:for |to prove )?(?:the )?{one_of('if, backward')}"
        rf"(?:direction |part |implication )"
        rf"|(?:if |sufficiency )(?=[):] |$)",
        "converse": rf"conversely |(?:for |to (?:prove|show|see) |in )the "
        rf"{one_of('converse, reverse, other, opposite')}"
        r"(?:direction |implication )|(?:for |to (?:prove|show|see) )the converse ",
        "base": rf"(?:for |in |as |(?:start|begin) with |check |consider )?(?:the )?(?:{_INDUCTIVE})?"
        rf"{one_of('base case, base step, basis, base, initial case')}(?:of the induction )?(?:is (?=R ))?",
        "inductive": rf"(?:for |in |as |turn to )?(?:the |our )?{_INDUCTIVE}"
        rf"{one_of('step, case, hypothesis, assumption')}"
        rf"(?={_MARK}|$|R |we |{_SUPPOSE}|from |let |fix )|step (?=[:(] |$)",
        "passage": r"(?:to (?:go|pass|get) |going |passing |for the step |the step )?from T to T ",
        "subcase": rf"(?:in )?(?:sub ?case {_LABEL}?|case (?:\d+[a-z] |\d\d ))",
        "case": rf"(?:in |for |consider |treat )?(?:case {_LABEL}|(?:the )?{_ORDINAL}case |case (?=R |: ))",
        "otherwise": rf"(?!{_OR_ELSE}){one_of('otherwise, else, if not')}|"
        rf"in the {one_of('other, remaining, opposite, contrary')}case ",
        "denial": rf"(?:{_FOR_ABSURDITY}(?:, )?)?{_SUPPOSE}(?:, )?(?:{_FOR_ABSURDITY}(?:, )?)?(?:that )?(?:not |"
        rf"otherwise |"
        rf"the (?:contrary|opposite) |{_RESULT}{one_of('is false, fails, does not hold, is not true, were false')})"
        rf"(?={_MARK}|$|so |then |ie |that is )",
        "absurd": rf"(?:argue |arguing |proceed |prove (?:this|it) |proof )?{_FOR_ABSURDITY}",
        "hypothesis": rf"(?:{_SUPPOSE}|if |given )(?:now |inductively |by induction )*(?:that )?{_RESULT}{_HOLDS}?"
        rf"{one_of('for, at, up to')}(?:some |a |an |a given |a fixed |a certain )?(?:index |integer |step |rank |"
        rf"iteration )?[RT] "
        rf"(?={_MARK}|$|and |then |we )",
        "supposition": rf"(?:(?:{_WLOG}|by symmetry )(?:, )?(?:we )?(?:may |can )?)?{_SUPPOSE}"
        rf"(?:{one_of('now, first, next, instead, also, further, finally, then, inductively')}|, |{_WLOG}|"
        rf"{_FOR_ABSURDITY}|by induction )*"
        rf"(?:that )?(?:we have )?|{_WLOG}(?:, )?",
        "situation": r"(?:it remains to |(?:start|begin) with |turn to )?(?:consider |treat |handle |in |"
        r"for )?(?:first |now |next )?"
        r"(?:the )?case (?:where |when |that |of |in which )?(?=R |T is )",
        "remainder": r"(?:by symmetry (?:, )?)?(?:it remains|we are left|it is enough|it suffices) to "
        r"(?:consider|treat|handle) (?:the case )?(?=R )",
        "settling": rf"(?:{_RESULT}(?:trivially |clearly )?"
        rf"(?:{_HOLDS}|is {one_of('clear, trivial, obvious, immediate')})"
        rf"(?:trivially |with equality )?|there is nothing to (?:prove|show) ){one_of('for, at, if, when')}(?=R )",
        "conditional": rf"(?:on the other hand (?:, )?)?{one_of('if, when, whenever, in case')}"
        r"(?:(?:, )?(?:instead |however |on the other hand )(?:, )?)?|(?:for |at )(?=R )",
        "part": rf"(?:(?:proof of |for |to (?:prove|show|see) |prove |turn to )(?:part |item |claim )?|part |item )"
        rf"(?:\( {_NUMBER}\) |(?<=part ){_NUMBER})|{_NUMBER}"
        rf"\) (?!{one_of('is, uses, holds, follows, gives, yields, implies, and')})",
    }.items()
}
AFTER_HEADING = re.compile(rf"(?:{one_of('let, take, fix, consider, here, where, when, with, ie, is')})?(?=R |T is )")
LISTED_CONDITION = re.compile(rf"(?:\\begin \w+ )?\\item {_MARK}*R {_MARK}*(?:$|(?<=: ))")
EXISTING = re.compile(
    r"there (?:is|are|exists?|were) (?:an? |some )?(?:point |vector |index |number )?R (?:such that |with )"
)
SIGN_WORDS = {"positive": ">", "negative": "<", "nonnegative": "≥", "nonpositive": "≤", "nonzero": "≠", "zero": "="}
_FACT = rf"(?:[RD] |T is (?:strictly )?(?:{'|'.join(SIGN_WORDS)}) )"
_QUALIFIED = one_of(
    "or, for, with, unless, where, if, when, whenever, on, fails, is false, is violated, does, such, but, except"
)
CONDITION = re.compile(
    rf"(?>{_FACT}(?:, {_FACT}(?=(?:, R )*(?:, )?(?:and R |then )))*(?:(?:, )?and (?:that )?{_FACT})*(?:{_HOLDS})?"
    rf"(?:for some (?:fixed )?(?:[RT] ))?)(?!(?:, )?{_QUALIFIED}|"
    rf"and (?!{one_of('we, then, so, hence, thus, show, prove, let, derive')}))"
)
END_OF_CONDITION = pattern_of(r"(?:, )?then |, we |; |: ")
TRAILING_CONDITION = pattern_of(
    rf"(?<=[RD] )(?:, )?(?:holds )?{one_of('if, when, whenever, provided that, provided, as long as')}"
)
NEXT_CLAUSE = pattern_of(
    rf"(?<=, )(?=the (?:base case |(?:base )?case R )(?:being|is) |(?:so|hence|thus) (?:we (?:may |can )?)?{_SUPPOSE})",
    rf"(?<=; )|(?<=, )(?=otherwise )|(?<=, )(?:and|but|while|whereas) (?=if |when |for R )|and (?={_SUPPOSE})",
    r"(?<=[RD] )(?:and|while|whereas) (?=(?:if|when) R (?:,|then) )|(?=\\item )|(?=\\end )",
    r"(?:(?<=[RD] for R )|(?<=[RD] if R )|(?<=[RD] when R ))(?=(?:, )?(?:and |while |but )?[RD] (?:for|if|when) R )",
    rf"(?<=, )(?=we (?:may|can) {_SUPPOSE})",
    r"(?<=, )(?=so let R $)|(?<=[RD] , )(?=else )",
    r"(?:for|if|when) R (?:[a-z,]+ )*[RD] , (?=(?:for|if|when) R (?:[a-z,]+ )*[RD] )",
)
FOR_ABSURDITY = pattern_of(_FOR_ABSURDITY)
_AGAINST = r"contrary to (?:the |our )?(?:hypothes[ie]s|assumptions?) "
CONTRADICTION = pattern_of(
    r"(?:contradict(?:s|ion|ing)?|absurd|impossible) ",
    rf"{_AGAINST}|(?:violating|(?:which|this) violates) |(?:which|this) (?:cannot (?:be|hold|happen)|is false) $",
)
CONSEQUENCE = pattern_of(one_of("so, hence, thus, therefore, whence, consequently"))
SETTLED = pattern_of(
    rf"{_SETTLED}{_MARK}*$",
    rf"case R (?:is|being) {one_of('trivial, obvious, clear, immediate')}",
    rf"{_SETTLED}(?:if|when) R $",
)
# These end the cases, or may end whatever is open.
AFTER_CASES = pattern_of(
    rf"in {one_of('both, all, either, each, any, every, all (?:three|four), both of these, the two')}cases? ",
    rf"either way |{one_of('combining, together')}(?:the |these |both |all )*(?:two |three )?cases ",
)
AFTER_INDUCTION = pattern_of(
    r"(?:completes?|closes?|finishes|concludes?|completing|closing) the (?:induction|inductive step) ",
    r"(?:follows|holds|conclude) (?:for (?:all|every) [RT] )?by induction ",
)
MOVING_ON = pattern_of(
    one_of(
        "finally, overall, altogether, in general, in conclusion, conclude, in summary, to summari[sz]e, remains?, "
        r"remaining, regardless, always, turn to, on the other hand, \\item, \\end, step \d+, "
        "(?:second|other) (?:possibility|situation|alternative), (?:general|arbitrary) T, T (?:be|is|was) arbitrary"
    ),
    rf"{one_of('drop, dropping, remove, removing, lift, without')}{_WORD}{{0,2}}"
    rf"{one_of('assumption, restriction, condition')}",
    rf"this {one_of('proves, settles, establishes, completes, finishes, concludes')}{_WORD}+$",
    rf"by induction (?:, )?{_WORD}{{0,3}}[RD] (?:holds )?for (?:all|every) ",
)
# After a heading, this makes it the subject of a sentence, which no condition follows.
DISPOSING = re.compile(one_of("is, was, has, holds, follows, being, can"))
RESTRICTING = re.compile(rf"{_FILLER}+(?:, )?let R $")
# These name a formula, with the name first.
ABBREVIATING = pattern_of(
    rf"(?:(?:we )?(?:write|writing) T for |let T (?:denote|stand for) |(?:we )?denot(?:e|ing) by T |"
    rf"where T (?:denotes|stands for) )(?:the {_WORD})?T (?=$|, |and |so )"
)
IMPLYING = pattern_of(rf"(?<=R ){one_of('implies, guarantees, ensures, entails, forces')}(?:that )?(?=[RD] )")
STAYING = re.compile(r"(?:then|in (?:this|that) case) ")
ANNOUNCING = pattern_of(
    rf"{one_of('claim, show, prove')}(?:by induction (?:on T )?)?(?:, )?(?:that )?(?:for (?:all|every) [RT] (?:, "
    rf")?)?(?=[RD] )"
)
INDUCTION = pattern_of(r"(?:induction|inductive|inductively|induct|base case) ")
SPLITTING = pattern_of(
    r"(?:(?:consider|distinguish|treat|are|into) )?(?:between )?(?:the following )?(?<!the )(?:two|three|four|several)"
    r" cases ",
    r"by cases |case (?:analysis|distinction) ",
)
PLAIN_INTRODUCTION = re.compile(r"\w+ (?:(?:any|an?|arbitrary|the|points?|vectors?|number) )*R (?:(?:,|and) R )*$")
NAMES_THE_CLAIM = pattern_of(_CLAIM)
DIVIDING = pattern_of(rf"(?:divid(?:e|ing) {_WORD}{{0,3}}by |cancell?(?:ing)? {_WORD}{{0,4}})(?=T )")

_OPERATIONS = one_of(
    "expectations?, norms?, square roots?, roots, squares, logarithms?, logs, limits?, inner products?, sum, average, "
    "infimum, supremum, minimum, maximum, gradients?, derivatives?"
)
_OPTIMIZING = one_of("m(?:in|ax)imi[sz](?:e|ing), optimi[sz](?:e|ing), infimum, supremum, minimum, maximum")
OPTIMIZED = pattern_of(rf"{_OPTIMIZING}{_WORD}{{0,6}}?(?:over|in|with respect to|wrt) (?:all )?[RT] ")
# These change nothing, whatever their words mean elsewhere. Their formulas are no steps.
HARMLESS = pattern_of(
    rf"(?:the |our )?{_INDUCTIVE}(?:hypothesis|assumption) ",
    r"(?:by |use |using |of )(?:mathematical )?induction (?:(?:on|over) T )?|induct on T |induction (?:on|over) T ",
    AFTER_CASES.pattern,
    AFTER_INDUCTION.pattern,
    r"in (?:this|that|which) case |(?:a )?special case |(?:the )?case (?:assumption|hypothesis) |is the case ",
    SPLITTING.pattern,
    _OR_ELSE,
    _AGAINST,
    rf"arriv(?:e|es|ing) at |{one_of('left, end up, leaves us, together, combined, along')}with ",
    rf"(?:combin(?:e|ing)|compar(?:e|ing)) (?:{_WORD}|REF |[()] ){{0,5}}with ",
    r"(?:(?<=inequality )and|absolute) homogeneity |(?:nothing|everything|anything) else ",
    r"(?:as |we |was |is |have )assumed |by symmetry of the inner product |by (?:the )?homogeneity of the norm ",
    rf"(?:{one_of('summing, sum, summed, telescoping, averaging, unrolling, iterating')}(?:{_WORD}|REF |[()] |\d+ )"
    rf"{{0,6}}?(?:over|for|from) "
    rf"|(?:adding |integrating |{_OPTIMIZING})"
    rf"{_WORD}{{0,6}}?(?:over|from) )(?:all )?[RT] (?:(?:up )?(?:to|through) [RT] )?",
    rf"tak(?:e|ing) (?:the |a |total |full )*{_OPERATIONS}(?:(?<=product )with |(?<=products )with )?",
    r"(?<=by its )worst case |for (?:the sake of )?completeness ",
    r"(?:same as|as) in the [a-z]+ case (?=$|, )|think of (?=the [a-z ]*sides? as )",
    rf"(?<=we )may (?={one_of('estimate, write, bound, apply, conclude, use, expand, drop, divide, invoke')})",
    rf"^{one_of('swap(?:ping)?, exchang(?:e|ing), interchang(?:e|ing)')}(?:the roles of )?"
    rf"(?:the (?:two )?points |T and T )(?=(?:, )?and {one_of('add, adding, sum, summing')}|(?:gives|yields) D )",
    r"cannot (?:change|grow|vary|move) (?:too )?(?:quickly|fast|much) ",
    r"(?:write|writing) (?:down|out) |let (?:us|s) |fix (?:an? |any )?(?:index |iteration )?T (?=$|, |and )",
    r"(?:depends?|depending|based|acting|induction|bound|assumption|hypothesis|condition) on T |(?:convex|smooth|"
    r"convexity) on T ",
    r"where (?=(?:in |at |for )?(?:the|we|this|both|[(]|REF) )(?!the (?:\w+ ){1,2}[RT] )",
)
_QUALITIES = one_of(
    "positive, negative, nonnegative, nonpositive, nonzero, zero, small, large, unit, normali[sz]ed, optimal, "
    "orthogonal, distinct, equal, close, feasible, even, odd, tiny, short, suitable, appropriate"
)
# These may change the hypotheses for the rest of the proof.
GOVERNING = pattern_of(
    one_of(
        "suppose, supposing, supposed, assume, assuming, assumed, cases?, if, when, whenever, otherwise, else, unless, "
        "provided, as long as, induction, inductive, inductively, wlog, generality, contrary, contrapositive, "
        "contraposition, conversely, converse, homogeneity, normali[sz](?:e|ing), rescal(?:e|ing), by scaling, "
        "translating, translation, shifting, restrict, restricting, rename, renaming, relabel, relabell?ing, "
        "redefin(?:e|ed|ing), reassign, sufficiently, (?:small|large|close|big) enough, eventually, exists?, "
        "such that, for some, for such, for (?:these|those), by symmetry, (?:suffices|enough) to (?:consider|treat|"
        "take)"
    ),
    rf"{one_of('consider, considering, chosen, take, taking, let, fix, given')}{_WORD}{{0,5}}{_QUALITIES}",
    rf"(?:for |only ){_WORD}{{0,2}}{_QUALITIES}",
    rf"for T {_WORD}?{_QUALITIES}|for T (?:in|between|near|outside) |(?:on|outside|inside|near) (?:the (?:set|"
    rf"interval|region|ball) )?T ",
    rf"{one_of('let, letting, fix, fixing, set, setting, put, putting, define, defining, take, taking, where')}"
    rf"{_WORD}{{0,3}}T {one_of('be, is, are, to, as, so, denotes?, the, equal, in')}",
    rf"under (?:the )?{_WORD}{{0,3}}R |in the {one_of('former, latter, regime, region')}|as soon as ",
    rf"{one_of('additional, extra, stronger')}{one_of('assumption, condition, hypothesis')}",
    rf"{one_of('after, upon, up to, possibly')}"
    rf"{one_of('replacing, swapping, exchanging, scaling, a shift, a translation')}",
    r"replac(?:e|ing) T (?:by|with) T (?!in )",
    r"(?:should|were|once) T |in the event |grant(?:ing|ed) |roles? of |(?:^order|sort|reorder)(?:ing)? the ",
    rf"^{_MARK}*(?:{_QUALITIES}T |T {_QUALITIES}){_MARK}*$",
    rf"(?:(?:start|begin) with |either )T (?:is )?{_QUALITIES}|{_QUALITIES}{_WORD}?(?:is|are) (?:trivial|obvious) ",
    one_of("situations?, scenarios?, (?:focus|concentrate) on (?:the )?(?:[a-z]+ )?(?:half|T such), scale T"),
    rf"{one_of('set, setting, equate, equating')}{_WORD}{{1,4}}to (?:zero|T) ",
    r"(?:choose|choosing|pick|picking) (?!R )|(?:choose|choosing|pick|picking|take|taking) R so that ",
    r"(?:write|writing) T for |denot(?:e|ing) (?:by )?T |there (?:is|are) (?:an? |"
    r"some )",
)
# So may this, unless the proof has defined something.
CHOSEN = pattern_of(rf"(?:with|for|at|under) {one_of('this, that, such an?, the (?:best|optimal)')}(?:choice|value) ")
# With one of these, a sentence may not assert its relations.
UNASSERTING = pattern_of(
    one_of(
        "[RD] is (?:impossible|absurd), "
        "not(?! negative), cannot(?! be negative), never(?! negative), nor, either, or, would, might, may, "
        "false, wrong, fails?, untrue, incorrect, erroneous, "
        "violat(?:e|es|ed|ing), equivalent, equivalently, iff, (?:suffices?|enough|sufficient) to (?:show|prove|check|"
        "verify|have|establish), whether, [?], "
        "(?:want|need|wish|like|have|remains|aim|goal is) to (?:show|prove|check|verify|have), must (?:show|prove|"
        "check), solve, solving, tempting, naive, naively, hope, (?:suffices|enough|sufficient) that"
    ),
    rf"{one_of('need, needs, want, (?:goal|aim) is, (?:amounts|boils down) to, (?:claim|problem) reduces to')}"
    r"(?:that )?[RD] ",
    r"(?<!condition )(?<!optimality )(?<!vanishes )at (?:the |an? |any )?"
    rf"{one_of('m(?:in|ax)im(?:um|i[sz]er), optimum, (?:critical|fixed|stationary) point')}(?!T )",
    rf"equality {one_of('holds, forces, means, requires, occurs, is attained')}",
)
ORNAMENTS = {"'"} | word_set(
    r'` " “ ” ‘ ’ \paragraph \subparagraph \underline \uline \textsf \textsl \square \blacksquare'
)
ADVERBS = word_set("even actually still again just simply immediately")
PREPOSITIONS = word_set("at with for given")  # a display after one is asserted, unless it is on a symbol
NUMERALS = {
    text: str(number)
    for series in ("i ii iii iv v vi vii viii", "a b c d e f g h")
    for number, text in enumerate(series.split(), 1)
}
OF_EVENTS = word_set(
    "probability event events conditioning conditioned conditionally"
)  # a random relation may be local
CITING = word_set("assumption assumptions condition conditions")  # with a number, they stand outside the result
SPOKEN_REMARKS = word_set("for if when whenever where with provided")  # at a chain's end, they go on with the sentence
CONNECTIVES = word_set("so hence thus therefore then note observe we")  # what "Let …" introduces ends before one
LETTING = word_set("let fix take consider given define set put write")

# What the word before a relation makes of it.
EVERY = word_set("all every any each arbitrary")
NAMING = word_set(
    "let letting set setting put putting define defining defined write writing denote denoting where with here take "
    "taking choose choosing pick picking introduce introducing abbreviate abbreviating consider"
)
RANGING = EVERY | word_set("for given fix fixing take taking consider pick choose let")
PLUGGING = word_set(
    "with at to for take taking set setting put putting choose choosing pick picking letting choice substitute "
    "substituting plug plugging insert inserting"
)
APPLYING = word_set("apply applying applied use using invoke invoking")  # their "with a = x" is about another result
REDEFINING = word_set("redefine redefining redefined reassign")
SUPPOSING = word_set("suppose supposing assume assuming")  # their relation may come much later
CONDITIONAL = (NAMING | RANGING | PLUGGING | SUPPOSING) - {"to", "here", "write"} | word_set(
    "case if when whenever unless provided some such satisfying say were once require requires requiring impose"
)
# Across these, the word before still counts.
TRANSPARENT = word_set("that and or in by a an the point points vector vectors number fixed -")
# A relation such as "t = 0" is a step, and no condition, only after one of these.
ASSERTING = word_set(
    "since because as so hence thus therefore then have has get gets gives give yields yield obtain implies imply "
    "that follows find now also finally moreover clearly shows consequently particular whence ie , : know see "
    "conclude deduce observe note notice recall indeed obviously means contradicts contradicting but forces"
)
JUSTIFYING = word_set("since because by as")  # so is an inequality that opens a sentence, before one of these
# So is an inequality after one of these.
USING = word_set("using use used uses by from fact assumption hypothesis bound inequality estimate")
SUBSTITUTING = word_set("gives give yields yield shows leads")  # "t = 1" before one of these is a condition
