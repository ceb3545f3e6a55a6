"""A passage as sentences, each a list of words, formulas and references."""

import unicodedata
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from functools import cached_property

from verify.reader import displays
from verify.reader.notation import DISPLAYS, GAPS, REFERENCES, RELATIONS, SIGNS, SPACING, STYLES, TEXTS, UNSEEN
from verify.reader.rows import top_level, trimmed
from verify.reader.tokens import (
    PARAGRAPH,
    Fault,
    Token,
    Tokens,
    argument,
    doubt,
    environment,
    option,
    spelling,
    text_at,
)
from verify.reader.wording import ABBREVIATIONS, STARTERS

_LAYOUT = {"{", "}", "*", "_", "\\\\", "\\/", "\\@", "\\-", "∎", "□", "■", "◻", *SPACING, *UNSEEN, *TEXTS, *STYLES}
_DROPPED_WITH_ARGUMENT = ("\\label", "\\index", "\\vspace", "\\hspace")
_CLOSERS = {"\\(": "\\)", "\\[": "\\]"}
_LETTERS = {"\\" + name for name in ("L", "l", "O", "o", "ss", "ae", "AE")}
_ACCENTS = {"\\" + mark for mark in "'`^\"~vcH"}
_STOPS = (".", "?", "!")


@dataclass(frozen=True)
class Word:
    """In lower case and without accents. Punctuation and commands are words too."""

    text: str
    token: Token


@dataclass(frozen=True)
class Reference:
    label: str
    token: Token


@dataclass(frozen=True)
class Remark:
    """What a row of a display says beside its formula."""

    after: int  # how many of the chain's tokens come before it
    items: tuple["Item", ...]
    written: str


@dataclass(frozen=True)
class Maths:
    """One formula, or one chain of a display."""

    tokens: tuple[Token, ...]
    token: Token
    is_displayed: bool = False
    remarks: tuple[Remark, ...] = ()
    fault: Fault | None = None

    @cached_property
    def relations(self) -> list[str]:
        return [RELATIONS[self.tokens[position].text] for position in displays.relation_signs(self.tokens)]


Item = Word | Reference | Maths


def word_of(item: Item | None) -> str:
    """Empty for anything but a word."""
    return item.text if isinstance(item, Word) else ""


def outline(said: Iterable[Item]) -> str:
    """The words, with $ for each formula and reference."""
    return " ".join(word_of(item) or "$" for item in said)


def sentences(tokens: Tokens) -> list[list[Item]]:
    found: list[list[Item]] = [[]]
    follows_formula = may_end = False  # with no full stop, if a capital letter comes next
    for item in items(tokens):
        text = word_of(item)
        if text in _STOPS or (
            (may_end or (follows_formula and text in STARTERS)) and text and item.token.text[0].isupper()
        ):
            found.append([])
        if text not in (*_STOPS, PARAGRAPH):
            found[-1].append(item)
        follows_formula = isinstance(item, Maths)
        may_end = text in (PARAGRAPH, "a.s.") or (isinstance(item, Maths) and item.is_displayed)
    return [sentence for sentence in found if sentence]


def references(tokens: Tokens) -> list[Reference]:
    return [item for item in items(tokens) if isinstance(item, Reference)]


def labels(tokens: Tokens) -> list[str]:
    return [spelling(argument(tokens, at + 1)[0]) for at, token in enumerate(tokens) if token.text == "\\label"]


def displays_in(tokens: Tokens) -> Iterator[Tokens]:
    """Each with what opens and closes it."""
    position = 0
    while position < len(tokens):
        _, end, is_displayed, _ = maths_span(tokens, position) or ((), position + 1, False, None)
        if is_displayed:
            yield tokens[position:end]
        position = end


def items(tokens: Tokens, *, in_remark: bool = False) -> Iterator[Item]:
    position = 0
    while position < len(tokens):
        token, end = tokens[position], position + 1
        if token.is_macro:
            yield Word(token.text, token)
        elif span := maths_span(tokens, position):
            body, end, is_displayed, fault = span
            fault = fault or (None if is_displayed or in_remark else _misplaced_dollar(body, tokens, end))
            if fault or in_remark:
                yield Maths(tuple(body), token, is_displayed, fault=fault)
            else:
                yield from _maths_items(body, token, is_displayed)
        elif token.text in REFERENCES:
            names, end = argument(tokens, end + (text_at(tokens, end) == "*"))
            yield from (Reference(name.strip(), token) for name in spelling(names).split(","))
        elif token.text in _DROPPED_WITH_ARGUMENT:
            end = argument(tokens, end + (text_at(tokens, end) == "*"))[1]
        elif token.text in ("\\footnote", "\\cite", "\\begin", "\\end"):
            end = argument(tokens, option(tokens, end)[1])[1]
            yield Word(token.text, token)
            if token.text == "\\begin":
                yield Word(environment(tokens, position)[0].lower(), token)
        elif token.text.isalnum() or _accented(tokens, position):
            word, end = _word(tokens, position)
            yield word
        elif token.text in SIGNS and SIGNS[token.text] == "-":
            if text_at(tokens, position - 1) in ("$", "\\)"):
                yield Word("-", token)
        elif token.text != " " and token.text not in _LAYOUT:
            yield Word(token.text, token)
        position = end


def _accented(tokens: Tokens, start: int) -> tuple[str, int] | None:
    """The plain letter of \\L, \\"o or {\\'e}, and the position after it."""
    is_braced = tokens[start].text == "{"
    command, end = text_at(tokens, start + is_braced), start + is_braced + 1
    if command in _LETTERS:
        letter = command[1:]
        end = end + 2 if (text_at(tokens, end), text_at(tokens, end + 1)) == ("{", "}") else end
        end += text_at(tokens, end) == " " and tokens[end - 1].text == command
    elif command in _ACCENTS:
        inside, end = argument(tokens, end)
        letter = spelling(inside).lstrip("\\")
    else:
        return None
    if not letter.isalpha() or (is_braced and text_at(tokens, end) != "}"):
        return None
    return letter, end + is_braced


def _word(tokens: Tokens, start: int) -> tuple[Word, int]:
    text, end = "", start
    while end < len(tokens):
        if accented := _accented(tokens, end):
            text, end = text + accented[0], accented[1]
            continue
        character, following = tokens[end].text, text_at(tokens, end + 1)
        is_inner_stop = character == "." and (following.islower() or following.isdigit()) and len(following) == 1
        if not (character.isalnum() or is_inner_stop or unicodedata.combining(character[0])):
            break
        text, end = text + character, end + 1
    if text == "a.s":
        return Word("a.s.", tokens[start]), end + (text_at(tokens, end) == ".")
    text = "".join(filter(str.isalnum, unicodedata.normalize("NFKD", text.lower().replace("ł", "l"))))
    return Word(text, tokens[start]), end + (text in ABBREVIATIONS and text_at(tokens, end) == ".")


def maths_span(tokens: Tokens, start: int) -> tuple[Tokens, int, bool, Fault | None] | None:
    """The formula that opens here, the position after it, whether it is displayed, and whether it is never closed."""
    opening, first = tokens[start].text, start + 1
    if opening == "$":
        closing = ["$", "$"] if text_at(tokens, first) == "$" else ["$"]
        opening, first = "".join(closing), start + len(closing)
    elif opening in _CLOSERS:
        closing = [_CLOSERS[opening]]
    elif opening == "\\begin" and (found := environment(tokens, start))[0].rstrip("*") in DISPLAYS:
        name, first = found
        first = argument(tokens, first)[1] if name.startswith("alignat") else first
        opening, closing = f"\\begin{{{name}}}", ["\\end", "{", *name, "}"]
    else:
        return None
    is_displayed, position = opening not in ("$", "\\("), first
    while position < len(tokens) and (is_displayed or tokens[position].text != PARAGRAPH):
        text = tokens[position].text
        if text == closing[0] and [each.text for each in tokens[position : position + len(closing)]] == closing:
            return tokens[first:position], position + len(closing), is_displayed, None
        position = argument(tokens, position + 1)[1] if text in TEXTS else position + 1
    return tokens[first:position], position, is_displayed, doubt(f"this {opening} is never closed", tokens[start])


def _misplaced_dollar(body: Tokens, tokens: Tokens, end: int) -> Fault | None:
    """As in $f(x$), which prints as it should."""
    unclosed = sum((token.text in ("(", "[")) - (token.text in (")", "]")) for token in body)
    if unclosed > 0 and text_at(tokens, end) in (")", "]"):
        message = f"this {tokens[end].text} closes a bracket of the formula before it: move it inside the formula"
        return doubt(message, tokens[end], cause="a bracket is closed outside its formula")
    return None


def _maths_items(body: Tokens, opening: Token, is_displayed: bool) -> Iterator[Item]:
    for piece in displays.pieces(body):
        if isinstance(piece, Token):
            yield Word(piece.text, piece)
        else:
            remarks = tuple(Remark(at, tuple(_remark_items(said)), spelling(said)) for at, said in piece.remarks)
            first = piece.tokens[0] if piece.tokens else opening
            yield Maths(tuple(piece.tokens), first, is_displayed, remarks, piece.fault)


def _remark_items(tokens: Tokens) -> Iterator[Item]:
    """A remark is in maths mode, with prose in \\text and \\tag."""
    formula: list[Token] = []

    def flushed() -> Iterator[Item]:
        if any(not token.is_blank and token.text not in ("(", ")", ",", ".", *SPACING) for token in formula):
            inside = trimmed(formula) or formula
            if len(inside) > 2 and inside[0].text == "(" and list(top_level(inside)) == [0]:
                inside = inside[1:-1]
            yield Maths(tuple(inside), inside[0])
        formula.clear()

    position = 0
    while position < len(tokens):
        token, end = tokens[position], position + 1
        if token.text in (*TEXTS, "\\tag", *REFERENCES):
            yield from flushed()
            said, end = argument(tokens, end + (text_at(tokens, end) == "*"))
            yield from items(tokens[position:end] if token.text in REFERENCES else said, in_remark=True)
        elif token.text in ("\\forall", "∀"):
            yield from flushed()
            yield from (Word("for", token), Word("all", token))
        elif token.text in ("&", *GAPS):
            yield from flushed()
        else:
            formula.append(token)
        position = end
    yield from flushed()
