"""Iterates with the index above, as in x^{(k)}, x^{[t]} and x^k, rewritten with the index below.

A letter that the statement never writes on its own has no declared value to take powers of, and reading its powers
as a sequence only makes a claim more general. Any other letter needs evidence that it is a vector.
"""

import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from verify.reader import letters, notation
from verify.reader.notation import BARS, LETTERS, ORDERS, RELATIONS, SIGNS
from verify.reader.tokens import Token, Tokens, argument, text_at

_INDEX = r"(?:[ijklmnstKNT](?:[+-]\d+)?|\d+)"
_BRACKETED = re.compile(rf"\(({_INDEX})\)|\[({_INDEX})\]")
_PLAIN = re.compile(r"[ijklmnstKNT](?:[+-]\d+)?|[01]")
_STYLES = frozenset({*notation.ACCENTS, *notation.FONTS, *notation.FONT_SWITCHES})
_UNSEEN = notation.SPACING | notation.SIZES
_DERIVABLE = frozenset("fhφϕψ")  # f^{(k)}(x) is a derivative
_TYPED_ABOVE = frozenset(notation.SUPERSCRIPTS)


class _Use(NamedTuple):
    letter: str  # with its font
    before: str
    sign: str  # of its first script, if it has one
    script: str
    after: tuple[str, ...]
    span: tuple[int, int]  # of the script, among the solid tokens


def lowered(statement: Tokens, proof: Tokens) -> tuple[Tokens, Tokens]:
    solids = [_solid(statement), _solid(proof)]
    stated, proved = (
        list(_uses([tokens[at] for at in solid])) for tokens, solid in zip((statement, proof), solids, strict=True)
    )
    groups: dict[str, tuple[list[_Use], list[_Use]]] = {}
    for which, uses in enumerate((stated, proved)):
        for use in uses:
            groups.setdefault(use.letter, ([], []))[which].append(use)
    bracketed = {letter for letter, (first, later) in groups.items() if _is_bracketed([*first, *later])}
    plain = {letter for letter, (first, later) in groups.items() if _is_raised(first, later)} - bracketed
    return (
        _rewritten(statement, solids[0], stated, bracketed, plain),
        _rewritten(proof, solids[1], proved, bracketed, plain),
    )


def _solid(tokens: Tokens) -> list[int]:
    """Spaces are kept only where they part a word from a letter, so that prose is told from formulas."""
    return [
        at
        for at, token in enumerate(tokens)
        if token.text not in _UNSEEN
        and (not token.is_blank or (text_at(tokens, at - 1).isalpha() and text_at(tokens, at + 1).isalpha()))
    ]


def _uses(tokens: Sequence[Token]) -> Iterator[_Use]:
    is_maths = [False] * len(tokens)
    depth, dollars = 0, False
    for at, token in enumerate(tokens):
        if token.text == "$" and text_at(tokens, at + 1) != "$":
            dollars = not dollars
        is_display = token.text in ("\\begin", "\\end") and _is_display(tokens, at)
        depth += token.text in ("\\(", "\\[") or (is_display and token.text == "\\begin")
        depth -= token.text in ("\\)", "\\]") or (is_display and token.text == "\\end")
        is_maths[at] = dollars or depth > 0
    skipped = 0
    for at, token in enumerate(tokens):
        if token.text in ("\\begin", "\\end", "\\label", "\\tag", *notation.UPRIGHT, *notation.REFERENCES):
            skipped = max(skipped, argument(tokens, at + 1)[1])
        letter = LETTERS.get(token.text) or letters.canonical(token.text)
        if letter[0].isalpha() and at >= skipped and is_maths[at] and token.text not in _TYPED_ABOVE:
            yield _use(tokens, at, letter)


def _is_display(tokens: Tokens, at: int) -> bool:
    return "".join(each.text for each in argument(tokens, at + 1)[0]).rstrip("*") in notation.DISPLAYS


def _use(tokens: Tokens, at: int, letter: str) -> _Use:
    start, end = at - 1, at + 1
    while text_at(tokens, start) in _STYLES or (text_at(tokens, start) == "{" and text_at(tokens, end) == "}"):
        style = notation.FONT_SWITCHES.get(tokens[start].text, tokens[start].text)
        if style == "{" and text_at(tokens, start - 1) in ("^", "_"):
            break
        letter = letters.in_font(letter, notation.FONTS[style]) or letter if style in notation.FONTS else letter
        letter += notation.ACCENTS.get(style, "")
        start, end = start - 1, end + (style == "{")
    sign, script, after = text_at(tokens, end), "", end
    if sign in ("^", "_"):
        inside, after = argument(tokens, end + 1)
        script = "".join(SIGNS.get(each.text, each.text) for each in inside)
    elif sign in _TYPED_ABOVE:
        while text_at(tokens, after) in _TYPED_ABOVE:
            after += 1
        sign, script = "^", "".join(notation.SUPERSCRIPTS[each.text] for each in tokens[end:after])
    else:
        sign = ""
    following = tuple(each.text for each in tokens[after : after + 8] if each.text not in ("{", "}"))
    return _Use(letter, text_at(tokens, start), sign, script, following or ("",), (end, after))


def _has_index_below(uses: Sequence[_Use]) -> bool:
    """Then the index above is another one."""
    return any(use.sign == "_" and re.fullmatch(_INDEX, use.script) for use in uses)


def _is_bracketed(uses: Sequence[_Use]) -> bool:
    """q^{(k+1)} could be a power, but nobody writes a power as q^{(k)}."""
    found = [use for use in uses if use.sign == "^" and _BRACKETED.fullmatch(use.script)]
    if uses[0].letter == "e" or _has_index_below(uses):
        return False
    if uses[0].letter in _DERIVABLE and any(use.after[0] == "(" for use in found):
        return False
    return any(len(use.script) == 3 or use.script[0] == "[" for use in found)


def _is_raised(stated: Sequence[_Use], proved: Sequence[_Use]) -> bool:
    uses = [*stated, *proved]
    letter = uses[0].letter
    found = [use for use in uses if use.sign == "^" and _PLAIN.fullmatch(use.script) and not _is_transposed(use)]
    is_indexed = any(use.script[0].isalpha() and use.script != "T" for use in found)
    if not is_indexed or letter in "eπ" or _has_index_below(uses):
        return False
    bare = [use for use in uses if not use.sign]
    is_usual = letter[0] in notation.VECTOR_LETTERS or letter[0] == "θ"
    if not bare:
        return is_usual or any(map(_stands_as_vector, found)) or any(map(_is_stepped, set(stated) & set(found)))
    if not is_usual or any(map(_stands_as_number, bare)):
        return False
    return (not letter.isascii() and letter != "θ") or any(map(_stands_as_vector, found)) or any(map(_is_placed, uses))


def _is_transposed(use: _Use) -> bool:
    following = use.after[0]
    is_last = following in (*SIGNS, *RELATIONS, *notation.CLOSING, ",", ".", "$", "&", "\\\\", "\\)", "\\]", "")
    return use.script == "T" and not is_last and following not in BARS


def _is_stepped(use: _Use) -> bool:
    return use.script.endswith("+1") and RELATIONS.get(use.after[0], use.after[0]) in ("=", ":=", ":")


def _stands_as_vector(use: _Use) -> bool:
    """As the first summand in a norm or inner product."""
    opens = BARS.get(use.before) == "‖" or use.before in ("\\langle", "⟨")
    return opens and (use.after[0] in SIGNS or use.after[0] in BARS or use.after[0] == ",")


def _is_placed(use: _Use) -> bool:
    """In H or ℝ^d."""
    where = [each for each in use.after[1:] if each not in notation.BLACKBOARD][:2]
    is_space = where[:1] == ["H"] or where in (["R", "^"], ["ℝ", "^"])
    return RELATIONS.get(use.after[0]) == "∈" and is_space


def _stands_as_number(use: _Use) -> bool:
    if RELATIONS.get(use.after[0]) == "∈":
        where = next((each for each in use.after[1:] if each not in notation.BLACKBOARD), "")
        return where in ("R", "ℝ", "(", "[") and not _is_placed(use)
    return RELATIONS.get(use.before) in ORDERS or RELATIONS.get(use.after[0]) in ORDERS


def _rewritten(tokens: Tokens, solid: list[int], uses: list[_Use], bracketed: set[str], plain: set[str]) -> Tokens:
    found = list(tokens)
    for use in reversed(uses):
        is_bracketed = use.letter in bracketed and _BRACKETED.fullmatch(use.script)
        is_plain = use.letter in plain and _PLAIN.fullmatch(use.script) and not _is_transposed(use)
        if use.sign == "^" and (is_bracketed or is_plain):
            first, last = solid[use.span[0]], solid[use.span[1] - 1]
            index = use.script[1:-1] if is_bracketed else use.script
            found[first : last + 1] = map(tokens[first].spelt, f"_{{{index}}}")
    return found
