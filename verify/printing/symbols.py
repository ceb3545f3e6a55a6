"""The names of symbols, spaces and types."""

import re
import unicodedata
from functools import lru_cache

from verify.terms import OUTCOMES, REAL, Family, Map, Operator, Sort, Space, Subset

# No pi, which is the constant, and no omicron, which looks like o.
_LETTERS = "alpha beta gamma delta epsilon zeta eta theta iota kappa lambda mu nu xi rho sigma tau upsilon phi chi psi"
_GREEK = dict(zip(_LETTERS.split(), "αβγδεζηθικλμνξρστυφχψ", strict=True)) | {"omega": "ω"}
_GREEK |= {word.title(): letter.upper() for word, letter in _GREEK.items() if letter in "γδθλξσφψω"}
BLANK_LETTERS = "\u115f\u1160\u3164\uffa0"
RAISED = str.maketrans("-0123456789", "⁻⁰¹²³⁴⁵⁶⁷⁸⁹")
LOWERED = str.maketrans("-0123456789", "₋₀₁₂₃₄₅₆₇₈₉")


@lru_cache(maxsize=1 << 12)
def symbol_name(name: str, sort: Sort = REAL) -> str:
    """`lambda_F` as λ_F, `x_0` as x₀, and a vector's `x_star` as x*. On anything else a star has its own meaning."""
    if is_set_apart(name):
        return plain_name(name)
    if isinstance(sort, Space) and sort != REAL:
        name = re.sub(r"_star(?=′*$)", "*", name)
    if isinstance(sort, Map | Family):
        name = name.removesuffix("_")  # which marks a sequence
    name = re.sub(r"[A-Za-z]+", lambda word: _GREEK.get(word[0], word[0]), name)
    return printable(re.sub(r"(?<=.)_([0-9]+)(?=[*′]*$)", lambda index: index[1].translate(LOWERED), name))


def is_set_apart(name: str) -> bool:
    """Whether it is one word to Python, but would be misread, as a², aⁿ and _1 would."""
    if not re.fullmatch(r"[^\W\d]\w*[*′']*", name):
        return False
    is_raised = any(unicodedata.decomposition(each).startswith(("<super>", "<fraction>")) for each in name)
    return is_raised or _is_unseen(name) or not name.lstrip("_")[:1].isalpha()


def plain_name(name: str) -> str:
    """As it was typed."""
    if not is_set_apart(name):
        return printable(name)
    return ascii(name) if _is_unseen(name) else printable(f"‹{name}›")


def _is_unseen(name: str) -> bool:
    """It has a letter that draws nothing, or that turns the direction of its line."""
    return any(each in BLANK_LETTERS or unicodedata.bidirectional(each) in ("R", "AL", "AN") for each in name)


def printable(name: str) -> str:
    return name if name.isprintable() else ascii(name)


def space_name(space: Space) -> str:
    return printable(re.sub(r"\^([0-9]+)$", lambda power: power[1].translate(RAISED), space.name))


def kind_of(sort: Sort, *, is_counted: bool = False) -> str:
    """`is_counted` is for a sequence or a natural number."""
    match sort:
        case Space() if is_counted:
            return "∈ ℕ"
        case Map(_, codomain) if is_counted:
            return f"⊂ {space_name(codomain)}"
        case Family(_, domain, codomain) if is_counted:
            return (
                f"⊂ {space_name(codomain)} random"
                if domain == OUTCOMES
                else f"{kind_of(Map(domain, codomain))} for each k"
            )
        case Map(domain, codomain) if domain == OUTCOMES:
            return f"∈ {space_name(codomain)} random"
        case Map(domain, codomain):
            return f": {space_name(domain)} → {space_name(codomain)}"
        case Operator(domain, codomain):
            return f": {space_name(domain)} → {space_name(codomain)} bounded linear"
        case Family(index, domain, codomain):
            return f": {space_name(index)} → ({space_name(domain)} → {space_name(codomain)})"
        case Subset(space):
            return f"⊂ {space_name(space)}"
        case Space():
            return f"∈ {space_name(sort)}"
    return f": {sort}"
