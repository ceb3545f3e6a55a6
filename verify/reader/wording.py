"""The phrases of sentences, as data. Case, accents and hyphens do not count. Their meanings are in `descriptions`."""

import re


def _each(text: str) -> tuple[str, ...]:
    return tuple(phrase.strip() for phrase in text.split(","))


def _words(text: str) -> frozenset[str]:
    return frozenset(text.split())


RESULT_KINDS = _each("lemma, proposition, theorem, corollary, claim, fact, exercise")
SHORT_KINDS = {"lem": "lemma", "prop": "proposition", "thm": "theorem", "thrm": "theorem", "cor": "corollary"}
OTHER_BLOCKS = _each("remark, example, definition, assumption, note, notation, algorithm")
DIRECTIVE = re.compile(r"verify\s*:", re.IGNORECASE)
ABBREVIATIONS = _words("ie eg cf eq eqs resp wlog wrt st thm lem prop")

# For each terminal of sentence.lark, each meaning and the ways to write it.
_PHRASES = {
    "OPENER": {
        "let": "let, fix, consider, take, given, now let, now fix",
        "define": "define, set, put, write, we define, we set, now define, now set",
        "assume": "assume, assume that, suppose, suppose that, that, assume also that, assume further that, "
        "suppose also that, suppose further that",
    },
    "IF": {"if": "if, whenever, provided, provided that, as long as"},
    "THEN": {"then": "then, hence, moreover, furthermore, in particular, show that, prove that"},
    "HAVE": {"have": "we have, we have that, one has, it holds that"},
    "HOLDS": {"holds": "holds"},
    "BE": {"be": "be, is, are"},
    "AND": {"and": "and"},
    "COMMA": {"comma": ":, ;"},
    "FORALL": {"all": "for all, for every, for each, and all, and every", "any": "for any, and any"},
    "FOR": {"all": "for"},
    "SOME": {"some": "for some"},
    "SUCH": {"such": "such that, be such that, with, satisfying, satisfy, satisfies"},
    "WHERE": {"where": "where"},
    "ARTICLE": {"a": "a, an"},
    "ON": {"on": "on, over"},
    "IN": {"in": "in, with values in"},
    "OF": {"of": "of"},
    "WITH_CONSTANT": {"constant": "with constant, with parameter, with modulus"},
    "MINIMIZES": {"minimizer": "minimizes, minimises, minimize, minimise"},
    "CONVERGES": {"converges": "converges, converge"},
    "TO": {"to": "to"},
    "NOT": {"not": "not, but not, but is not"},
    # These three are taken out of a sentence before it is parsed.
    "SURELY": {"surely": "almost surely, a.s., with probability one, with probability 1"},
    "LIKELY": {"likely": "with probability at least"},
    "AS": {"as": "as"},
    "MEASURED": {  # these take a constant
        "smooth": "smooth, lg",
        "LJ": "lj",
        "strongly convex": "strongly convex",
        "PL": "pl",
        "BG": "bg",
        "BJ": "bj",
        "Lipschitz": "lipschitz, lipschitz continuous",
        "UC": "uc",
        "coercive": "coercive",
        "measurable": "measurable",
    },
    "QUALITY": {
        "convex": "convex",
        "concave": "concave",
        "differentiable": "differentiable",
        "bounded below": "bounded below, bounded from below",
        "bounded": "bounded",
        "linear": "linear, matrix, matrices",
        "self-adjoint": "self adjoint, symmetric",
        "positive semidefinite": "positive semidefinite, positive semi definite",
        "positive": "positive",
        "negative": "negative",
        "nonnegative": "nonnegative, non negative",
        "nonzero": "nonzero, non zero",
        "unit": "unit",
        "arbitrary": "arbitrary",
        "function": "function, functions, map, maps, mapping, operator, operators",
        "number": "real, real valued, reals, real number, real numbers, number, numbers, scalar, scalars",
        "vector": "vector, vectors, point, points",
        "subset": "subset, subsets, sets",
        "space": "hilbert space, hilbert spaces, real hilbert space, real hilbert spaces",
        "minimizer": "minimizer, minimiser, minimizers, minimisers, global minimizer, global minimiser, "
        "the minimizer, the minimiser",
        "sequence": "sequence, sequences, sequence of, sequences of",
        "random": "random",
        "variable": "variable, variables",
        "square-integrable": "square integrable",
        "filtration": "filtration",
        "adapted": "adapted",
        "measure": "probability measure, probability distribution",
        "integer": "integer, integers",
        "natural": "natural number, natural numbers",
    },
    # No rule takes these, since they change what the words around them say.
    "OR": {"or": "or"},
    "RESERVED": {"reserved": "no, non, nor, neither, either, respectively, except, unless, but, only, almost"},
}
PHRASES = {
    tuple(phrase.split()): (terminal, meaning)
    for terminal, meanings in _PHRASES.items()
    for meaning, phrases in meanings.items()
    for phrase in _each(phrases)
} | {(",",): ("COMMA", "comma")}
STARTERS = _words("let fix assume suppose define set then")  # with a capital, even where a full stop is missing
CONCLUDING = _words("then moreover furthermore hence therefore show prove")

# In a proof. A sentence with one of these may change the hypotheses, or state what it does not assert.
GOVERNING = _words(
    "suppose supposing supposed assume assuming assumed case cases if when whenever otherwise else unless provided "
    "induction inductive inductively wlog generality contradiction contradicts contrary contrapositive absurd "
    "conversely converse symmetry homogeneity normalise normalize normalising normalizing rescale rescaling "
    "scaling translating translation shifting restrict restricting replace replacing rename renaming relabel swap "
    "swapping choose choosing chosen pick picking exists exist some such enough sufficiently suffices suffice "
    "equivalent equivalently iff would false wrong fails cannot not either or consider considering may denote denotes "
    "given impossible never nor violate violates violated violating fail untrue incorrect erroneous"
)
# These do so when a formula comes after them in the sentence.
INTRODUCING = _words("let letting fix fixing set setting put putting define defining defined take taking write where")
OF_EVENTS = _words("probability event events")  # after these, a random relation may hold only on an event
EVERY = _words("all every any each")
REDEFINING = _words("redefine redefining redefined reassign")
SUPPOSING = _words("suppose supposing assume assuming")  # their relation may come much later
# A relation that follows one of these is a condition, and no step.
CONDITIONAL = INTRODUCING | _words(
    "suppose supposing assume assuming case if when whenever unless provided for all every any each some with at such "
    "choose choosing pick picking consider given satisfying substitute substituting plug plugging insert inserting"
)
# A relation such as "t = 0" is a step, and no condition, only after one of these.
ASSERTING = _words(
    "since because as so hence thus therefore then have has get gets gives give yields yield obtain implies imply "
    "that follows find now also finally moreover clearly shows consequently , :"
)
SUBSTITUTING = _words("gives give yields yield shows leads")  # "t = 1" before one of these is a condition
CONNECTIVES = _words("and so hence thus therefore then note observe we")
CITING = _words("assumption assumptions condition conditions")  # with a number, they stand outside the result

# Outside a result. A sentence with one of these may state a hypothesis, even if it has no formula.
STANDING = _words(
    "assume assumed assuming assumption assumptions suppose supposed throughout henceforth hereafter convention "
    "conventions standing restrict tacitly implicitly sequel"
)
STANDING_PHRASES = _each(
    "from now on, from here on, rest of, remainder of, in what follows, in this section, in this chapter, "
    "in these notes, in this note, on this page, all functions, every function, all our, all constants, all step, "
    "all vectors, all numbers, all operators, all variables, is always, are always, we always, only consider"
)
# With one of these, it may do so for the symbols that it mentions.
DESCRIBING = INTRODUCING | _words("is are be has have satisfies satisfy denote denotes consider given means stands")
NOTATION = _words("write written denote denotes denoted notation stands")
LOOKING_BACK = _words("here above throughout")
STANDING_PATTERN = re.compile(
    r" (the|our|all|every|each) (objective|function|loss|step ?size|operator|map|matrix|constant|set|domain)s? "
    r"(\w+ ){0,3}(is|are|be) (\w+ ){0,3}(convex|concave|smooth|positive|nonnegative|bounded|symmetric|lipschitz|small) "
)
CONDITIONAL_TITLE = re.compile(r"\b(assum\w+|case|under\b.*\\\w*ref)\b", re.IGNORECASE)
