"""A formula as HTML: MathML if it came from a term, or else its text with italic variables and set indices."""

import re
from collections.abc import Sequence
from itertools import pairwise

from markupsafe import Markup, escape

from verify.printing.shapes import Formula, Row
from verify.report.mathml import mathml
from verify.report.page import inert

LETTER = "A-Za-zα-ωΑ-Ω"
# An index that is not plainly one word or one bracket keeps its mark, so that its extent is never guessed.
INDEX = rf"\{{[^{{}}]*\}}|\([^()]*\)|[{LETTER}0-9]+"
PIECE = re.compile(
    rf"(?P<name>[{LETTER}]{{2}}[{LETTER}0-9]*+(?:_[{LETTER}0-9]{{2,}})+)"  # such as step_size
    rf"|(?P<variable>(?<![{LETTER}])[A-Za-zα-ω](?![{LETTER}]))"
    rf"|_(?P<sub>(?>{INDEX}))(?!_)"
    rf"|\^(?P<sup>(?>{INDEX}))(?![\w^(\[*′!]|\.\d)"
)


def typeset(formula: str) -> Markup:
    if isinstance(formula, Formula):
        return mathml(formula.row)
    text, parts, end = inert(formula), [], 0
    for match in PIECE.finditer(text):
        parts += [escape(text[end : match.start()]), _piece(match)]
        end = match.end()
    return Markup().join([*parts, text[end:]])


def links(formulas: Sequence[str]) -> list[tuple[Row, str, Row] | None]:
    """The sides of each comparison that is part of a chain. One that goes on from the last has no left side."""
    sides = [each.sides if isinstance(each, Formula) else None for each in formulas]
    goes_on = [False, *(bool(last and this and last[2] == this[0]) for last, this in pairwise(sides)), False]
    return [
        (() if goes_on[n] else each[0], *each[1:]) if each and (goes_on[n] or goes_on[n + 1]) else None
        for n, each in enumerate(sides)
    ]


def _piece(match: re.Match[str]) -> Markup:
    if match["name"]:
        return escape(match["name"])
    if match["variable"]:
        return Markup("<var>{}</var>").format(match["variable"])
    index = match["sub"] or match["sup"]
    return Markup("<{0}>{1}</{0}>").format(match.lastgroup, typeset(index[1:-1] if index[0] in "{(" else index))
