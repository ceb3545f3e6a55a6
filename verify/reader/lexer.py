"""A formula's tokens as the terminals of formula.peg, with every argument in braces and every bar paired."""

from functools import cache
from itertools import pairwise
from typing import NamedTuple

from verify.reader import letters, notation
from verify.reader.decoration import undecorated
from verify.reader.notation import BARS, CLOSING, LETTERS, NAMES, OPENING, PARTNERS, RELATIONS, SIGNS, TIMES
from verify.reader.tokens import (
    MAX_DIGITS,
    MAX_FORMULA_TOKENS,
    MAX_NESTING,
    Token,
    Tokens,
    Unread,
    argument,
    environment,
    spelling,
    text_at,
    unsupported,
)

MAX_BARS = 200  # within one pair of brackets
MAX_BAR_DEPTH = 6

_TABLES = {"LETTER": LETTERS, "RELATION": RELATIONS, "SIGN": SIGNS, "TIMES": TIMES, "NAME": NAMES}
_TABLES |= {"OPEN": OPENING, "CLOSE": CLOSING, "BAR": BARS}
_SINGLE = {"{": "_LBRACE", "}": "_RBRACE", ",": "_COMMA", "/": "SLASH"}
_SINGLE |= dict.fromkeys(["'", "′", "’", "\\prime"], "PRIME")
_STYLES = frozenset({*notation.ACCENTS, *notation.FONTS, *notation.UPRIGHT, *notation.BLACKBOARD})
_ENDS_OPERAND = ("NUMBER", "LETTER", "NAME", "CLOSE", "_RBRACE", "PRIME")
_NEEDS_OPERAND_BEFORE = ("SUP", "SUB", "PRIME", "TIMES", "SLASH", "RELATION", "_COMMA", "CLOSE", "_RBRACE", "")
_DIGITS = frozenset("0123456789")


class Lexeme(NamedTuple):
    terminal: str
    text: str
    token: Token


def lex(tokens: Tokens) -> list[Lexeme]:
    if macro := next((token for token in tokens if token.is_macro), None):
        raise unsupported(f"the macro {macro.text}", macro)
    if len(written := _solid(tokens)) > MAX_FORMULA_TOKENS:
        raise Unread(f"this formula has more than {MAX_FORMULA_TOKENS:,} symbols", written[0])
    if any(token.text == "\\over" for token in tokens) and not any(token.text in RELATIONS for token in tokens):
        tokens = [tokens[0].spelt("{"), *tokens, tokens[-1].spelt("}")]
    lexemes = _with_integrands(_with_words_joined(_lexemes(_solid(undecorated(tokens)), 0)))
    for at, (bar, letter) in enumerate(pairwise(lexemes)):  # conditioning, as in E[g | F_k]
        if bar.text == "|" and letter.text in notation.FILTRATION_LETTERS and _terminal(lexemes, at + 2) == "SUB":
            lexemes[at] = Lexeme("RELATION", "∣", bar.token)
    for at, lexeme in enumerate(lexemes):
        if lexeme.text == "·" and _is_placeholder(lexemes, at):
            lexemes[at] = lexeme._replace(terminal="NAME")
        elif lexeme.text in ("R", "𝐑") and _is_real_line(lexemes, at):
            lexemes[at] = Lexeme("NAME", "R", lexeme.token)
    for level in _levels(lexemes):
        if not _split_inner_product(lexemes, level):
            _pair_bars(lexemes, level)
    _levels(lexemes)  # the paired bars now count towards the nesting
    return lexemes


def _solid(tokens: Tokens) -> list[Token]:
    return [token for token in tokens if not token.is_blank and token.text not in notation.SPACING]


def _lexemes(tokens: Tokens, depth: int) -> list[Lexeme]:
    if depth > MAX_NESTING:
        raise _too_deep(tokens[0])
    found: list[Lexeme] = []
    position = 0
    while position < len(tokens):
        token, end = tokens[position], position + 1
        text = token.text
        if text in _DIGITS or (text == "." and text_at(tokens, end) in _DIGITS):
            while text_at(tokens, end) in _DIGITS or (
                text_at(tokens, end) == "." and text_at(tokens, end + 1) in _DIGITS
            ):
                end += 1
            found.append(_number(tokens[position:end]))
        elif text in notation.SIZES:
            end += text_at(tokens, end) == "."
        elif text == "{" and text_at(tokens, end) == "}":
            end += 1
        elif text in ("^", "_"):
            inside, end = _argument(tokens, end, token)
            found += _script(token, inside, tokens[end - 1], depth)
        elif text in notation.FRACTIONS or text in notation.ROOTS:
            found.append(Lexeme("ROOT" if text in notation.ROOTS else "FRACTION", text, token))
            for _ in range(1 if text in notation.ROOTS else 2):
                inside, end = _argument(tokens, end, token)
                found += _braced(_lexemes(inside, depth + 1), inside[0], tokens[end - 1])
        elif text in letters.COMBINING and _terminal(found, len(found) - 1) == "LETTER":
            found[-1] = found[-1]._replace(text=found[-1].text + letters.COMBINING[text])
        elif table := next((each for each in (notation.SUPERSCRIPTS, notation.SUBSCRIPTS) if text in each), None):
            while text_at(tokens, end) in table:
                end += 1
            inside = [each.spelt(table[each.text]) for each in tokens[position:end]]
            found.append(Lexeme("SUP" if table is notation.SUPERSCRIPTS else "SUB", text, token))
            found += _braced(_lexemes(inside, depth + 1), token, token)
        elif text in _STYLES:
            inside, end = _argument(tokens, end + (text_at(tokens, end) == "*"), token)
            found += _styled(token, inside, depth)
        elif text == "\\begin":
            raise unsupported(f"the environment {environment(tokens, position)[0]}", token)
        else:
            found.append(_simple(token))
        position = end
    return found


def _is_placeholder(lexemes: list[Lexeme], at: int) -> bool:
    """The dot of f(·) or ‖·‖, and not that of ‖x‖·‖y‖."""
    before, after = _terminal(lexemes, at - 1), _terminal(lexemes, at + 1)
    if before == "BAR":
        is_first = sum(each.text == lexemes[at - 1].text for each in lexemes[:at]) % 2 == 1
        return is_first and after in ("BAR", "SIGN") and _terminal(lexemes, at - 2) not in ("LETTER", "CLOSE")
    return before in ("OPEN", "_COMMA") and after in ("CLOSE", "_COMMA")


def _is_real_line(lexemes: list[Lexeme], at: int) -> bool:
    """A plain or bold R where only a set can stand. In x ∈ R, a plain R may be any set."""
    before = lexemes[at - 1].text if at else ""
    if before == "→":
        return any(each.text == ":" for each in lexemes[:at]) and sum(each.text in ("R", "𝐑") for each in lexemes) > 1
    return before in ("∈", "⊂", ":") and (_terminal(lexemes, at + 1) == "SUP" or lexemes[at].text == "𝐑")


def _too_deep(token: Token) -> Unread:
    return Unread(f"this formula is nested more than {MAX_NESTING} deep", token)


def _number(tokens: Tokens) -> Lexeme:
    digits = spelling(tokens)
    if digits.count(".") > 1:
        raise Unread(f"{digits[:20]} is not a number", tokens[0])
    if len(digits) > MAX_DIGITS:
        raise Unread(f"this number has more than {MAX_DIGITS} digits", tokens[0])
    return Lexeme("NUMBER", digits, tokens[0])


def _argument(tokens: Tokens, position: int, owner: Token) -> tuple[Tokens, int]:
    first = text_at(tokens, position)
    inside, end = argument(tokens, position)
    if first == "[" and owner.text in notation.ROOTS:
        raise unsupported("roots other than the square root", owner)
    if first == "{" and end == position + 1:
        raise Unread("this { is never closed", tokens[position])
    if first in _STYLES:
        while text_at(tokens, end) in _STYLES:
            end += 1
        end = argument(tokens, end)[1]
        return tokens[position:end], end
    if not inside or first in ("}", "^", "_"):
        raise Unread(f"{owner.text} lacks an argument", owner)
    if first in OPENING or (
        first in _DIGITS and text_at(tokens, end) in _DIGITS and owner.text not in notation.FRACTIONS
    ):
        raise Unread(f"{owner.text} takes only the next character: put braces round its argument", owner)
    return inside, end


def _braced(inside: list[Lexeme], first: Token, last: Token) -> list[Lexeme]:
    return [Lexeme("_LBRACE", "{", first), *inside, Lexeme("_RBRACE", "}", last)]


def _script(sign: Token, inside: Tokens, last: Token, depth: int) -> list[Lexeme]:
    start = Lexeme("SUP" if sign.text == "^" else "SUB", sign.text, sign)
    if mark := notation.MARKS.get("".join(RELATIONS.get(token.text, token.text) for token in inside)):
        return [start, *_braced([Lexeme("TIMES", mark, inside[0])], inside[0], last)]
    found = _lexemes(inside, depth + 1)
    if found and all(each.terminal == "PRIME" for each in found):
        return found
    return [start, *_braced(found, inside[0], last)]


def _styled(command: Token, inside: Tokens, depth: int) -> list[Lexeme]:
    """A letter with an accent or in another font is another letter. An upright word is a name."""
    while text_at(inside, 0) == "{" and argument(inside, 0)[1] == len(inside) > 2:
        inside = inside[1:-1]
    word = spelling(inside)
    if command.text in notation.BLACKBOARD:
        return [Lexeme("NAME", word, command)]
    is_word = word.isalpha() and (command.text in notation.UPRIGHT or word.lower() in notation.WORDS)
    if is_word and (len(word) > 1 or word == "E" or (command.text, word) == ("\\operatorname", "P")):
        return [Lexeme("NAME", notation.WORDS.get(word.lower(), word), command)]
    found = _with_words_joined(_lexemes(inside, depth + 1))
    if command.text in notation.UPRIGHT:
        if len(found) == 1:
            return [found[0]._replace(token=found[0].token.spelt(command.text))]
    elif command.text in notation.ACCENTS:
        if [each.terminal for each in found if each.terminal not in ("_LBRACE", "_RBRACE")] == ["LETTER"]:
            return [Lexeme("LETTER", found[len(found) // 2].text + notation.ACCENTS[command.text], command)]
        if word == "0" and command.text == "\\vec":
            return found
        if [each[:2] for each in found] == [("NAME", "R")]:
            return [Lexeme("NAME", "R" + notation.ACCENTS[command.text], command)]
        if [each.terminal for each in found[:3]] == ["LETTER", "SUB", "_LBRACE"] and len(found) == 5:
            return [Lexeme("LETTER", found[0].text + notation.ACCENTS[command.text], command), *found[1:]]
    elif word == "1":
        return [Lexeme("NAME", word, command)]  # an indicator or a vector of ones, and not the number
    elif styled := _in_font(found, notation.FONTS[command.text]):
        return styled
    raise unsupported(f"{command.text} of {word[:20]}", command)


def _in_font(lexemes: list[Lexeme], font: str) -> list[Lexeme]:
    """The letters of scripts stay plain, so that a bold x_k belongs to the sequence of the bold x."""
    found, scripts = [], [False]
    for at, lexeme in enumerate(lexemes):
        if lexeme.terminal == "_LBRACE":
            scripts.append(scripts[-1] or _terminal(lexemes, at - 1) in ("SUP", "SUB"))
        elif lexeme.terminal == "_RBRACE" and len(scripts) > 1:
            scripts.pop()
        elif lexeme.terminal == "LETTER" and not scripts[-1]:
            if (letter := letters.in_font(lexeme.text, font)) is None:
                return []
            lexeme = lexeme._replace(text=letter)
        found.append(lexeme)
    return found


def _with_words_joined(lexemes: list[Lexeme]) -> list[Lexeme]:
    """arg min is one name, and dom f is one symbol. Braces round one letter or name mean nothing."""
    found: list[Lexeme] = []
    for lexeme in lexemes:
        found.append(lexeme)
        match [(each.terminal, each.text) for each in found[-4:]]:
            case [*before, ("_LBRACE", _), ("NAME", "arg" | "min" | "max" | "dom"), ("_RBRACE", _)] if not (
                before and before[0][0] in ("SUP", "SUB", "ROOT", "FRACTION")
            ):
                found[-3:] = [found[-2]]
        match [(each.terminal, each.text) for each in found[-4:]]:
            case [*_, ("NAME", "arg"), ("NAME", "min" | "max" as extreme)]:
                found[-2:] = [found[-2]._replace(text="arg" + extreme)]
            case [*_, ("NAME", "dom"), ("LETTER", name)]:
                found[-2:] = [Lexeme("LETTER", f"dom {name}", found[-2].token)]
            case [("NAME", "dom"), ("OPEN" | "_LBRACE", _), ("LETTER", name), ("CLOSE" | "_RBRACE", _)]:
                found[-4:] = [Lexeme("LETTER", f"dom {name}", found[-4].token)]
    return found


def _simple(token: Token) -> Lexeme:
    text = token.text if token.text in NAMES else letters.canonical(token.text)
    for terminal, table in _TABLES.items():
        if text in table:
            return Lexeme(terminal, table[text], token)
    if text in _SINGLE:
        return Lexeme(_SINGLE[text], text, token)
    if text in notation.INTEGRALS:
        return Lexeme("INTEGRAL", text, token)
    if text[0].isalpha():
        return Lexeme("LETTER", text, token)
    if text in ("\\underbrace", "\\overbrace"):
        raise Unread("cannot tell whether this brace is meant as brackets: write them", token)
    if text in (";", "\\xrightarrow", "\\forall", "∀", *notation.ARROWS):
        raise unsupported(f"{text} within a formula", token)
    if text == "\\not":
        raise unsupported("a relation struck out with \\not", token)
    if text[1:].isalpha():
        raise Unread(f"unknown command {text}", token, cause="a command is not defined")
    raise Unread(f"unexpected {text}", token, cause="a formula has an unexpected character")


def _with_integrands(lexemes: list[Lexeme]) -> list[Lexeme]:
    """Braces round each integrand, which reaches from the limits to the differential."""
    for start in reversed([at for at, lexeme in enumerate(lexemes) if lexeme.terminal == "INTEGRAL"]):
        depth, first = 0, None
        for at in range(start + 1, len(lexemes)):
            terminal, text, token = lexemes[at]
            is_limit = terminal in ("SUP", "SUB") or lexemes[at - 1].terminal in ("SUP", "SUB")
            first = at if first is None and depth == 0 and not is_limit else first
            if first and depth == 0 and text == "d" and terminal == _terminal(lexemes, at + 1) == "LETTER":
                differential = Lexeme("_DIFFERENTIAL", text, token)
                lexemes[first : at + 1] = [*_braced(lexemes[first:at], token, token), differential]
                break
            depth += (terminal in ("OPEN", "_LBRACE")) - (terminal in ("CLOSE", "_RBRACE"))
        else:
            raise unsupported("an integral that does not end in a differential such as dt", lexemes[start].token)
    return lexemes


def _terminal(lexemes: list[Lexeme], position: int) -> str:
    return lexemes[position].terminal if 0 <= position < len(lexemes) else ""


def _levels(lexemes: list[Lexeme]) -> list[list[int]]:
    """Checks the brackets, and gives the positions of the bars that lie directly within each pair."""
    opened: list[Lexeme] = []
    bars: list[list[int]] = [[]]
    finished = []
    for position, lexeme in enumerate(lexemes):
        if lexeme.terminal in ("OPEN", "_LBRACE"):
            opened.append(lexeme)
            bars.append([])
            if len(opened) > MAX_NESTING:
                raise _too_deep(lexeme.token)
        elif lexeme.terminal in ("CLOSE", "_RBRACE"):
            if not opened:
                raise Unread(f"this {lexeme.token.text} closes nothing", lexeme.token)
            if lexeme.text not in PARTNERS.get(opened[-1].text, (opened[-1].text,)):
                raise Unread(f"this {opened[-1].token.text} is closed by {lexeme.token.text}", opened[-1].token)
            opened.pop()
            finished.append(bars.pop())
        elif lexeme.terminal == "BAR":
            bars[-1].append(position)
    if opened:
        raise Unread(f"this {opened[-1].token.text} is never closed", opened[-1].token)
    return [level for level in (*finished, *bars) if level]


def _split_inner_product(lexemes: list[Lexeme], bars: list[int]) -> bool:
    """The lone bar of ⟨x | y⟩ becomes a comma. Says whether it was one."""
    depth = 0
    for lexeme in reversed(lexemes[: bars[0]]) if len(bars) == 1 and lexemes[bars[0]].text == "|" else ():
        depth += (lexeme.terminal in ("CLOSE", "_RBRACE")) - (lexeme.terminal in ("OPEN", "_LBRACE"))
        if depth < 0:
            if lexeme.text == "⟨":
                lexemes[bars[0]] = lexemes[bars[0]]._replace(terminal="_COMMA")
            return lexeme.text == "⟨"
    return False


def _pair_bars(lexemes: list[Lexeme], bars: list[int]) -> None:
    """A bar closes as early as it can. In |2|x| − 1| that would give x·|−1|, which is the last resort."""
    if len(bars) > MAX_BARS:
        raise Unread(f"this formula has more than {MAX_BARS} bars", lexemes[bars[0]].token)

    @cache
    def roles(index: int, opened: tuple[str, ...], closed_last: bool, strict: bool) -> tuple[str, ...] | None:
        if index == len(bars) or len(opened) > MAX_BAR_DEPTH:
            return None if opened else ()
        at = bars[index]
        bar, following = lexemes[at].text, _terminal(lexemes, at + 1)
        after_operand = (
            closed_last if index and bars[index - 1] == at - 1 else _terminal(lexemes, at - 1) in _ENDS_OPERAND
        )
        if after_operand and opened[-1:] == (bar,):
            if (rest := roles(index + 1, opened[:-1], True, strict)) is not None:
                return ("CLOSE", *rest)
        if following not in _NEEDS_OPERAND_BEFORE and not (strict and after_operand and following == "SIGN"):
            if (rest := roles(index + 1, (*opened, bar), False, strict)) is not None:
                return ("OPEN", *rest)
        return None

    found = roles(0, (), False, True) or roles(0, (), False, False)
    if found is None:
        if any(lexeme.terminal == "NAME" and lexeme.text in ("E", "P") for lexeme in lexemes):
            raise unsupported("conditioning on anything but a filtration", lexemes[bars[0]].token)
        raise Unread("the bars of this norm or absolute value do not pair up", lexemes[bars[0]].token)
    for at, role in zip(bars, found, strict=True):
        lexemes[at] = lexemes[at]._replace(terminal=role)
