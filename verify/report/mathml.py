"""A formula's shapes as MathML. Browsers do not break MathML across lines, so each unspaced run is its own element."""

import re
import unicodedata
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from itertools import groupby

from markupsafe import Markup, escape

from verify.printing.shapes import Kind, Row, Shape
from verify.report.page import inert

LONGEST_UNBROKEN = 24  # characters within brackets: about half of a phone's line
TOKEN = re.compile(
    r"(?P<lowered>[₀-₉]+)|(?P<raised>[⁰¹²³⁴-⁹]+|[*′]+)|(?P<mn>[0-9]+(?:\.[0-9]+)?)"
    r"|(?P<mi>[A-Za-z][A-Za-z0-9_]*[A-Za-z0-9]|[^\W_][\u0300-\u036f]*|[∞∇∂])|(?P<mo>.)"
)
OPENING, CLOSING = "([⟨", ")]⟩"
TIGHT = "·∘-"


@dataclass(frozen=True)
class _Box:
    html: Markup
    width: int = 1  # roughly, in characters
    is_tall: bool = False
    sign: str = ""  # the text of a lone operator, bracket or space
    word: str = ""  # the text of a lone word
    lowered: tuple[Markup, Markup] | None = None  # a base and its index, which an exponent goes above


def mathml(row: Row) -> Markup:
    runs = groupby(_boxes(row, may_break=True), lambda box: box.sign == " ")
    return Markup().join(" " if is_space else _run(list(boxes)) for is_space, boxes in runs)


def _run(boxes: list[_Box]) -> Markup:
    if all(box.word or box.sign for box in boxes):
        return escape("".join(box.word or box.sign for box in boxes))
    # A long product may break after a dot.
    ends = [n for n, box in enumerate(boxes[:-1], 1) if box.sign == "·"]
    ends = ends if sum(box.width for box in boxes) > LONGEST_UNBROKEN else []
    spans = zip([0, *ends], [*ends, len(boxes)], strict=True)
    return Markup("<wbr>").join(_tag("math", *(box.html for box in boxes[start:end])) for start, end in spans)


def _tag(name: str, *children: str, attributes: str = "") -> Markup:
    return Markup(f"<{name}{attributes}>{Markup().join(children)}</{name}>")


def _sign(character: str, *, stretches: bool = False) -> _Box:
    if character == " ":
        return _Box(_tag("mspace", attributes=' width=".25em"'), sign=" ")
    attributes = ""
    if character in OPENING + CLOSING + "|‖":
        attributes = f' stretchy="{str(stretches).lower()}" lspace="0" rspace="0"'
    elif character in TIGHT:
        attributes = ' lspace=".05em" rspace=".05em"'
    elif character == "∫":
        attributes = ' lspace="0" rspace="0"'
    tag = "mtext" if character in "-,:" else "mo"
    html = _tag(tag, character, attributes=attributes if tag == "mo" else "")
    return _Box(html, is_tall=character == "∫", sign=character)


def _joined(boxes: list[_Box]) -> _Box:
    """MathML spaces its operators itself."""
    spaced = {n for n, box in enumerate(boxes) if box.sign and box.sign not in OPENING + CLOSING + TIGHT + "|‖ ,:"}
    kept = [box for n, box in enumerate(boxes) if box.sign != " " or spaced.isdisjoint((n - 1, n + 1))]
    html = kept[0].html if len(kept) == 1 else _tag("mrow", *(box.html for box in kept))
    return _Box(html, sum(box.width for box in kept), any(box.is_tall for box in kept))


def _whole(row: Row) -> _Box:
    return _joined(_boxes(row, may_break=False))


def _fenced(opening: str, inside: list[_Box], closing: str, may_break: bool) -> list[_Box]:
    body = _joined(inside)
    if may_break and body.width > LONGEST_UNBROKEN:
        # Without their signs, so that no later bracket pairs with them.
        return [_Box(_sign(opening).html), *inside, _Box(_sign(closing).html)]
    left, right = (_sign(sign, stretches=body.is_tall) for sign in (opening, closing))
    return [_joined([left, body, right])]


def _script(boxes: list[_Box], kind: Kind, script: _Box) -> None:
    base = boxes.pop() if boxes else _joined([])
    if kind is Kind.LOWERED:
        html, lowered = _tag("msub", base.html, script.html), (base.html, script.html)
    else:
        html = _tag("msubsup", *base.lowered, script.html) if base.lowered else _tag("msup", base.html, script.html)
        lowered = None
    boxes.append(_Box(html, base.width + script.width // 2, base.is_tall, lowered=lowered))


def _tokens(row: Row) -> Iterator[Shape | re.Match[str]]:
    for piece in row:
        yield from TOKEN.finditer(inert(piece)) if isinstance(piece, str) else [piece]


def _boxes(row: Row, *, may_break: bool) -> list[_Box]:
    boxes: list[_Box] = []
    for token in _tokens(row):
        if isinstance(token, Shape):
            if token.kind in (Kind.LOWERED, Kind.RAISED):
                _script(boxes, token.kind, _whole(token.parts[0]))
            else:
                boxes += _shape(token, may_break)
        elif token["lowered"]:
            _script(boxes, Kind.LOWERED, _Box(_tag("mn", unicodedata.normalize("NFKC", token[0]))))
        elif token["raised"]:
            tag = "mo" if token[0][0] in "*′" else "mn"
            _script(boxes, Kind.RAISED, _Box(_tag(tag, unicodedata.normalize("NFKC", token[0]).replace("*", "∗"))))
        elif token["mn"]:
            boxes.append(_Box(_tag("mn", token[0]), len(token[0])))
        elif token["mi"]:
            upright = ' mathvariant="normal"' if token[0] in "∇∂" else ""
            word = token[0] if len(token[0]) > 1 and token[0].isascii() else ""
            boxes.append(_Box(_tag("mi", token[0], attributes=upright), len(token[0]), word=word))
        elif token[0] in CLOSING and (start := _last_opening(boxes)) is not None:
            boxes[start:] = _fenced(boxes[start].sign, boxes[start + 1 :], token[0], may_break)
        else:
            boxes.append(_sign(token[0]))
    return boxes


def _last_opening(boxes: list[_Box]) -> int | None:
    return next((n for n in reversed(range(len(boxes))) if boxes[n].sign in tuple(OPENING)), None)


def _shape(shape: Shape, may_break: bool) -> Iterable[_Box]:
    if shape.kind is Kind.BARS:
        (bar,), inside = shape.parts
        return _fenced(str(bar), _boxes(inside, may_break=may_break), str(bar), may_break)
    if shape.kind is Kind.NAME:
        boxes = _boxes(shape.parts[0], may_break=False)
        return [replace(boxes[0], word="", sign="") if len(boxes) == 1 else _joined(boxes)]
    parts = [_whole(part) for part in shape.parts]
    tag = {Kind.FRACTION: "mfrac", Kind.ROOT: "msqrt"}.get(shape.kind, "munderover" if len(parts) > 2 else "munder")
    is_tall = shape.kind is not Kind.ROOT or parts[0].is_tall
    return [_Box(_tag(tag, *(part.html for part in parts)), 1 + max(part.width for part in parts), is_tall)]
