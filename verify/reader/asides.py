"""Notes that an author leaves within a statement or proof: "[check this]", \\todo{…}, "(see [3])" and footnotes."""

import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from verify.reader.phrases import HEDGING
from verify.reader.prose import Item, Maths, items, maths_span, outline, word_of
from verify.reader.tokens import Token, Tokens, argument, option, text_at
from verify.reader.wording import PROPERTY_WORDS, word_set

_COMMANDS = ("\\todo", "\\marginpar", "\\marginnote")
_CITATIONS = ("\\cite", "\\citep")
_CLOSERS = {"[": "]", "(": ")"}
LONGEST_NOTE = 400  # characters
_CITING = (
    r"(?:see|cf|compare|following|(?:adapted|taken) from|due to|thanks|we thank|"
    r"this (?:\w+ )?(?:is|was|appears|goes) (?:also |essentially |often |sometimes )?"
    r"(?:well known|standard|classical|folklore|due|called|known|proved|taken|adapted|in|back|lemma|theorem))\b"
)
_EDITING = (
    r"(?:\w{1,12} : )?(?:todo|to do|fixme|(?:double |re)?check|cite|citation|ref|rename|reword|rephrase|tighten|"
    r"polish|shorten|move|mention|explain|unify|is (?:this|the|it)|can (?:we|this|the)|"
    r"add (?:an? )?(?:cit|ref|proof)\w*)\b"
)
_EDITORIAL = f"{_CITING}|{_EDITING}"
_CLAIMING = r"\b(?:need\w*|requir\w+|missing|forg[eo]t\w*|omit\w*|setting|conventions?|conditions?)\b"

_CITATION_WORDS = word_set(
    "see cf compare following adapted taken from due to thanks we thank this is was appears goes also essentially "
    "often sometimes well known standard classical folklore called as proved in back lemma theorem thm proposition "
    "result inequality bound the a an of and for proof details eg et al example instance page p pp"
)
_OF_THIS_DOCUMENT = word_set("section chapter appendix assumption assumptions definition remark")


class Aside(NamedTuple):
    at: Token
    is_idle: bool  # it cannot hold a hypothesis


def is_idle(said: Sequence[Item]) -> bool:
    """Whether a note only cites, or speaks of the writing."""
    text = outline(said)
    if any(isinstance(each, Maths) and each.relations for each in said) or not PROPERTY_WORDS.isdisjoint(text.split()):
        return False
    if re.match(_CITING, text):
        return all(map(_is_of_a_citation, said))
    return bool(re.match(_EDITING, text)) and not HEDGING.search(text) and not re.search(_CLAIMING, text)


def _is_of_a_citation(item: Item) -> bool:
    word = word_of(item)
    is_name = item.token.text[0].isupper() and word not in _OF_THIS_DOCUMENT
    return bool(word) and (word in _CITATION_WORDS or word in _CITATIONS or is_name or not word[-1].isalpha())


def without_asides(tokens: Tokens, *, only_idle: bool = False) -> tuple[Tokens, list[Aside]]:
    kept: list[Token] = []
    found: list[Aside] = []
    position = 0
    for start, end, aside in _asides(tokens):
        if aside.is_idle or not only_idle:
            kept += [*tokens[position:start], aside.at.spelt(" ")]
            position = end
            found.append(aside)
    return [*kept, *tokens[position:]], found


def _asides(tokens: Tokens) -> Iterator[tuple[int, int, Aside]]:
    position = 0
    while position < len(tokens):
        token, end = tokens[position], position + 1
        if span := maths_span(tokens, position):
            end = span[1]
        elif token.text in _COMMANDS:
            inside, end = argument(tokens, option(tokens, end)[1])
            yield position, end, Aside(token, is_idle(list(items(inside))))
        elif token.text in ("\\item", "\\footnote", *_CITATIONS):
            end = option(tokens, end)[1]
            end = argument(tokens, end)[1] if token.text == "\\footnote" else end
        elif token.text in _CLOSERS and (closing := _closing(tokens, position)):
            said = list(items(tokens[end:closing]))
            text = outline(said)
            is_note = token.text == "[" and (re.match(_EDITORIAL, text) or "?" in text)
            is_source = re.match(_CITING, text) and is_idle(said) and "$" not in text
            if is_note or is_source:
                end = closing + 1
                yield position, end, Aside(token, is_idle(said))
        position = end


def _closing(tokens: Tokens, start: int) -> int | None:
    opening, depth, position = tokens[start].text, 0, start
    while position < min(len(tokens), start + LONGEST_NOTE):
        depth += (text_at(tokens, position) == opening) - (text_at(tokens, position) == _CLOSERS[opening])
        if not depth:
            return position
        span = maths_span(tokens, position)
        position = span[1] if span else position + 1
    return None
