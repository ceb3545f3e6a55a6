"""What an author calls a symbol that a formula defines or declares: "the relaxed iterate y = …", "a budget B > 0".

Where a sentence is not understood with such a name, it is read without it. A name is plain if it only tells the
symbol's use. Any other may suggest a condition, as "the mixture" does, and leaves the context partial.
"""

import re
from collections.abc import Sequence
from typing import NamedTuple

from verify.reader import cues
from verify.reader.antecedents import Antecedents
from verify.reader.notation import ORDERS, SIGNS
from verify.reader.phrasing import source, units
from verify.reader.proof_wording import one_of, pattern_of
from verify.reader.prose import Item, Maths, Word, outline, word_of
from verify.reader.rows import top_level
from verify.reader.tokens import Token
from verify.reader.vocabulary import stem, stems

_OTHER = one_of(
    "and, or, but, if, when, whenever, unless, provided, for, on, at, in, under, near, with, without, whose, which, "
    "that, where, then, only, there, exists?, some, almost, following, let, given, not, no, such, than, we, holds?, "
    "is, are, be, has, have, satisf[a-z]+, obeys?, of, to, by, as, from, the, an?, onto, over, same, gives, yields"
)
_NAME = rf"(?:(?!{_OTHER})[a-z]+ ){{1,4}}"
_OPENING = "let fix pick take choose consider given for and , with suppose assume that if then define set R"
_AFTER_OPENING = "|".join(f"(?<={word} )" for word in (*_OPENING.split(), "gradient of"))
_BEFORE = pattern_of(rf"(?:^|{_AFTER_OPENING}){one_of('the, its, their, an?, any, two')}{_NAME}(?=[RTD] )")
_AFTER = pattern_of(
    r"(?:(?<=[RD] be )|(?<=[RD] denote )|(?<=where R is )|(?<=where R denotes )|(?<=and R )|(?<=, R )|"
    r"(?<=write R for ))"
    rf"{one_of('the, its, their, an?, two')}{_NAME}(?=$|[,;] |and )"
)
_MEASURE = pattern_of(rf"(?<=with ){_NAME}(?=[RD] )")  # as in "with excess risk f(x) − f* ≤ ε"
_USES = stems(
    "anchor center centre coefficient comparison cost current damping data decay direction extrapolation factor "
    "feature friction guess inertia input learning location loss margin measurement momentum multiplier observation "
    "offset parameter penalty perturbation point position potential query rate reference regularisation relaxation "
    "scale scaling shift signal smoothing state temperature test threshold tolerance vector velocity weight"
)
_OF_NUMBERS = stems("dimension step size trial")
# Where the statement has a function, these may tie a symbol to it.
_OF_FUNCTIONS = stems(
    "answer candidate condition destination error estimate final first gradient incoming initial level model moment "
    "new next noise number old output prediction previous second start target trial update value"
)
_OF_RESULTS = stems(
    "accelerated accumulated approximation average averaged bias buffer choice contraction corrected correction "
    "cumulative damped data deviation distance effective empirical energy excess fidelity function gap half inexact "
    "iterate iteration length loss lower map mapping mean method misfit noisy norm objective operator "
    "optimality penalised population projected proximal quadratic quantity regret regularised relaxed rescaled "
    "residual risk rule running sequence smoothed squared step sub suboptimality sum term total training upper "
    "weights"
)
_RANDOM = re.compile(r"\\mathbb \{?[EP]|[𝔼ℙ]|E\[|Var|\\Pr |\{E\}")
_UNDERSTOOD = ("QUALITY", "PLURAL", "STEP", "INITIAL", "MEASURED", "FEATURE", "METHOD", "STATEMENT")


class Unnamed(NamedTuple):
    items: list[Item]
    at: Token  # of a name that was left out
    is_plain: bool


def unnamed(items: Sequence[Item], known: Antecedents) -> Unnamed | None:
    items, left_out = _without_measures(items)
    places = [(start, end, end) for start, end in cues.spans(_BEFORE, items)]
    for start, end in cues.spans(_AFTER, items):
        is_assumed = "then" not in map(word_of, items[:start]) or word_of(items[start - 3]) == "where"
        is_assumed &= bool(word_of(items[start - 1])) or word_of(items[0]) in ("let", "fix", "suppose", "assume")
        places += [(start, end, start - 1 - bool(word_of(items[start - 1])))] if is_assumed else []
    kept = list(items)
    for start, end, position in sorted(places, reverse=True):
        named, name, at = items[position], items[start + 1 : end], items[start].token
        if not isinstance(named, Maths) or named.fault:
            continue
        if _spells_itself_out(named) and not _is_understood(name, is_defined=True):
            is_plain, words = _names_a_result(name), ["the", "result"]
        elif _declares(named) and not _is_understood(name, is_defined=known.has_method or known.has_recurrence):
            if not ORDERS.issuperset(named.relations) and any(map(_RANDOM.search, known.formulas)):
                continue  # the name may be all that makes it random
            is_plain, words = _names_a_use(name, named, known), [word_of(items[start]), "parameter"]
            words[0] = "the" if words[0] in ("its", "their") else words[0]
        else:
            continue
        kept[start:end] = [Word(word, at) for word in words]
        left_out.append((is_plain, at))
    if not left_out:
        return None
    is_plain, at = min(reversed(left_out), key=lambda each: each[0])
    return Unnamed(kept, at, is_plain)


def _without_measures(items: Sequence[Item]) -> tuple[list[Item], list[tuple[bool, Token]]]:
    """Only plain words go, since others may weaken the formula, as "with high probability" does."""
    kept, left_out = list(items), []
    for start, end in reversed(cues.spans(_MEASURE, items)):
        bound, name = items[end], items[start:end]
        if isinstance(bound, Maths) and not bound.fault and units([bound])[0].terminal == "FACT":
            if _names_a_result(name) and not any(each.token.text[0].isupper() for each in name):
                del kept[start:end]
                left_out.append((True, items[start].token))
    return kept, left_out


def _spells_itself_out(named: Maths) -> bool:
    is_compound = not named.relations and any(named.tokens[at].text in SIGNS for at in top_level(named.tokens))
    return named.relations in (["="], [":="]) or is_compound


def _declares(named: Maths) -> bool:
    """A number with its range, or a point of a set."""
    is_bound = bool(named.relations) and ORDERS.issuperset(named.relations) and units([named])[0].terminal == "RANGE"
    return is_bound or (named.relations == ["∈"] and not re.search("times|×|partial|∂|arg", source(named.tokens)))


def _is_understood(name: Sequence[Item], *, is_defined: bool) -> bool:
    found = units(name)
    if any(each.terminal == "STATEMENT" for each in found[:-1]):  # as in "condition number"
        return False
    return all(each.terminal in _UNDERSTOOD and (is_defined or each.meaning != "label") for each in found)


def _names_a_result(name: Sequence[Item]) -> bool:
    """A word with a capital is someone's name, as in "the Frank-Wolfe update"."""
    words = list(map(word_of, name))
    if words[-1] != "step" or "frank" in words:  # "the Armijo step" has a step size of its own
        words = [word_of(each) for each in name if not each.token.text[0].isupper() or each is name[-1]]
    is_of_a_map = words[-1] == "contraction" or ("contraction" in words and words[-1] in ("map", "mapping", "operator"))
    return not is_of_a_map and all(stem(word) in _OF_RESULTS | _USES | _OF_NUMBERS | _OF_FUNCTIONS for word in words)


def _names_a_use(name: Sequence[Item], named: Maths, known: Antecedents) -> bool:
    has_function = any(re.search(r"\\nabla |∇|\\to |\\rightarrow |→|f\(", each) for each in known.formulas)
    is_number = ORDERS.issuperset(named.relations) or bool(re.search(r"[\])]$", source(named.tokens)))
    is_unbounded = re.search(r"(\\mathbb \{?R\}?|ℝ)$", source(named.tokens)) and "factor" in map(word_of, name)
    if is_unbounded or (outline(name) == "decay factor" and named.relations in ([">"], ["≥"])):
        return False
    plain = _USES | (_OF_NUMBERS if is_number else frozenset()) | (frozenset() if has_function else _OF_FUNCTIONS)
    return all(stem(word_of(each)) in plain for each in name) or outline(name) in ("running average", "moving average")
