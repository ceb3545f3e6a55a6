"""Names that read as one symbol, and as no other."""

import re
from collections import Counter
from collections.abc import Iterable
from unicodedata import bidirectional, category, decomposition

from verify.certifier import Counterexample, Sequence, cases, on_outcomes
from verify.evidence.reading import BadEvidence, quoted
from verify.printing import symbol_name
from verify.printing.statements import Printer
from verify.printing.symbols import BLANK_LETTERS, is_set_apart, space_name
from verify.terms import OUTCOMES, REAL, Map, Op, Operator, Space, Subset, Term, euclidean
from verify.terms.ops import ELEMENTARY_NAMES
from verify.terms.sorts import spaces_of

_MARKS = "_′'*⁺⁻†♯°"
_IN_AN_INDEX = "∞∅∇∂±⊤."
_ACCENT = re.compile("[\u0300-\u034e\u20d0-\u20dc]")
_DOMAIN = re.compile(r"(?:^|(?<=_))dom ")  # dom f, and the projection Π_dom f
_LABEL = re.compile(r"\^([A-Za-z]{3,})")  # x^new
_OUTCOME = re.compile(r"\(ω[₁-₄]\)")  # which the certifier adds
_NUMBER_SETS = frozenset("ℝℕℤℚℂ")
_CALLED = frozenset({*ELEMENTARY_NAMES, "max", "min", "inf", "arccos", "ball", "segment", "class", "version", "not"})


def _is_letter(character: str) -> bool:
    """Not one that is raised, draws nothing, or turns the direction of its line."""
    is_plain = category(character) in ("Lu", "Ll", "Lo") and character not in BLANK_LETTERS
    return is_plain and bidirectional(character) == "L" and "<super>" not in decomposition(character)


def _require_word(name: str) -> None:
    """A name such as `1`, `a²` or `a+b` would print as a formula."""
    word = name.lstrip("_")
    allowed = "0123456789" + _MARKS + (_IN_AN_INDEX if "_" in word else "")
    fits = (
        _is_letter(c) or c in allowed or _ACCENT.match(c) or re.match("<sub> 00[3-7][0-9A]", decomposition(c))
        for c in word
    )
    if not (word and _is_letter(word[0]) and all(fits)) or re.search(r"\*[^\W_]", word):
        raise BadEvidence(f"the name {quoted(name)} would be read as a formula")


def _require_symbol_name(name: str) -> None:
    """The printer's marks make a² one symbol."""
    if not is_set_apart(name):
        word = _LABEL.sub(lambda label: "" if symbol_name(label[1]) == label[1] else label[0], name)  # not x^α
        _require_word(_DOMAIN.sub("", word))


def _spaces(parts: Iterable[Term]) -> list[Space]:
    found: dict[Space, None] = {}
    for part in parts:
        for space in spaces_of(part.sort):
            found[space] = None
            while (values := space.values) is not None:
                found[space := values] = None
    return list(found)


def _require_space_name(space: Space) -> None:
    if space.values is None and space not in (OUTCOMES, euclidean(space.dimension or 1)):
        _require_word(name := space.name.removeprefix("ℝ^"))
        if name[0] in _NUMBER_SETS:
            raise BadEvidence(f"the name {quoted(space.name)} is that of a set of numbers")


def _require_distinct(names: Iterable[str]) -> None:
    for name, times in Counter(names).items():
        if times > 1:
            raise BadEvidence(f"the name {quoted(name)} stands for two things")


def require_clear_names(formulas: list[Term]) -> None:
    parts = list(Term(Op.AND, tuple(formulas)).subterms())
    spaces, sets = _spaces(parts), set[str]()
    for space in spaces:
        _require_space_name(space)
    for symbol in (part for part in parts if part.op in (Op.VARIABLE, Op.NAMED)):
        _require_symbol_name(symbol.name)
        name = symbol_name(symbol.name, symbol.sort)
        if name in _NUMBER_SETS or (name in _CALLED and isinstance(symbol.sort, Map | Operator)):
            raise BadEvidence(f"the name {quoted(name)} has a meaning of its own")
        if isinstance(symbol.sort, Subset):
            sets.add(name)
    _require_distinct([*map(space_name, spaces), *sets])
    names = Printer(formulas).names
    adjoints = {names[part.args[0]] + "*" for part in parts if part.op is Op.ADJOINT and part.args[0] in names}
    exponents = {label for name in names.values() for label in _LABEL.findall(name)}
    _require_distinct([*names.values(), *adjoints, *exponents])


def require_no_decoys(found: Counterexample) -> None:
    """The certifier lists every value that it is given, so one that it never used must not pass for one that it did."""
    instance, ways = found.instance, cases(on_outcomes(found.goal, found.instance.outcomes))
    used = dict.fromkeys(Term(Op.AND, tuple(f for way in ways for f in (*way.hypotheses, way.conclusion))).subterms())
    rules = [value.rule for value in instance.values.values() if isinstance(value, Sequence) and value.rule]
    terms = [*instance.values, *instance.definitions, *(term for rule in rules for term in (rule.index, rule.value))]
    taken = {symbol_name(part.name, part.sort) for part in used if part.op in (Op.VARIABLE, Op.NAMED)}
    for symbol in dict.fromkeys(part for term in terms for part in term.subterms()):
        if symbol.op in (Op.VARIABLE, Op.NAMED) and symbol not in used:
            _require_symbol_name(_OUTCOME.sub("", symbol.name))
            is_listed = not isinstance(symbol.sort, Space | Operator)
            if is_listed and symbol_name(symbol.name, symbol.sort) in taken:
                raise BadEvidence(f"the name {quoted(symbol.name)} stands for two things")
    for space, dimension in instance.dimensions.items():
        _require_space_name(space)
        if space.dimension not in (None, dimension):
            raise BadEvidence(f"{space.name} is given the dimension {dimension}, which it does not have")
    # ℝ^n stands for every dimension, whatever is said of a number n.
    formulas = Term(Op.AND, (*found.goal.hypotheses, found.goal.conclusion))
    numbers = {p.name for p in formulas.subterms() if p.sort == REAL and (p in formulas.free or p.op is Op.NAMED)}
    _require_distinct([*(space.name[2:] for space in _spaces(used) if space.name.startswith("ℝ^")), *numbers])
    _require_distinct(map(space_name, {*_spaces(used), *instance.dimensions}))
