"""A formula's text as HTML: italic variables, and lowered and raised indices. Unlike MathML, it wraps on a phone."""

import re

from markupsafe import Markup, escape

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
    text, parts, end = inert(formula), [], 0
    for match in PIECE.finditer(text):
        parts += [escape(text[end : match.start()]), _piece(match)]
        end = match.end()
    return Markup().join([*parts, text[end:]])


def _piece(match: re.Match[str]) -> Markup:
    if match["name"]:
        return escape(match["name"])
    if match["variable"]:
        return Markup("<var>{}</var>").format(match["variable"])
    index = match["sub"] or match["sup"]
    return Markup("<{0}>{1}</{0}>").format(match.lastgroup, typeset(index[1:-1] if index[0] in "{(" else index))
