"""Removes what only changes a formula's looks: boxes, colours, braces with remarks, spaces and old TeX spellings."""

from verify.reader import notation
from verify.reader.notation import CLOSING, OPENING, RELATIONS, SIGNS
from verify.reader.tokens import MAX_NESTING, Token, Tokens, argument, option, skip_blanks, spelling, text_at

_STACKS = ("\\overset", "\\stackrel", "\\underset")
_BOUNDARIES = {"", "+", "&", "\\\\", ",", ".", "{", "}", *RELATIONS, "\\right", *notation.GAPS}


def undecorated(tokens: Tokens, depth: int = 0) -> list[Token]:
    """What is printed stays as it is printed. Anything in doubt is left for the lexer to refuse."""
    if depth > MAX_NESTING:
        return list(tokens)
    found: list[Token] = []
    position = 0
    while position < len(tokens):
        replacement, position = _rewritten(tokens, position, found, depth + 1)
        found += replacement
    return found


def _rewritten(tokens: Tokens, position: int, before: Tokens, depth: int) -> tuple[Tokens, int]:
    token, end = tokens[position], position + 1
    text = "" if token.is_macro else token.text
    if text in notation.WRAPPERS:
        dropped, is_kept = notation.WRAPPERS[text]
        end += text_at(tokens, end) == "*"
        end = option(tokens, end)[1] if dropped else end
        for _ in range(dropped):
            end = argument(tokens, end)[1]
        inside, end = argument(tokens, end) if is_kept else ((), end)
        inside = undecorated([each for each in inside if each.text != "$"], depth)
        is_switched = text_at(inside, skip_blanks(inside, 0)) in notation.FONT_SWITCHES
        return _group(token.spelt("{"), inside, token.spelt("}")) if is_switched else inside, end
    if text in ("\\underbrace", "\\overbrace"):
        return _without_brace(tokens, position, before, depth)
    if text in _STACKS:
        return _unstacked(tokens, position, depth)
    if text == "\\xrightarrow":
        above, after = argument(tokens, option(tokens, end)[1])
        if [notation.NAMES.get(each.text) for each in above if not each.is_blank][-1:] == ["∞"]:
            return [token.spelt("\\to")], after
    if text in notation.VULGAR_FRACTIONS:
        return [token.spelt(each) for each in ("\\frac", *notation.VULGAR_FRACTIONS[text])], end
    if text == "{":
        inside, end = argument(tokens, position)
        if end > position + 1:
            return _group(token, undecorated(inside, depth), tokens[end - 1]), end
    if text in notation.SIZES and (angle := {"<": "⟨", ">": "⟩"}.get(text_at(tokens, end))):
        return [token, tokens[end].spelt(angle)], end + 1
    if text == "." and text_at(tokens, end) == text_at(tokens, end + 1) == ".":
        return [token.spelt("\\dots")], end + 2
    return [token], position + 1


def _group(opening: Token, inside: list[Token], closing: Token) -> list[Token]:
    """{a \\over b} is a fraction, and {\\bf x} a bold letter."""
    solid = [token for token in inside if not token.is_blank]
    if solid and solid[0].text in notation.FONT_SWITCHES:
        return [opening, solid[0].spelt(notation.FONT_SWITCHES[solid[0].text]), opening, *solid[1:], closing, closing]
    depth = 0
    for at, token in enumerate(inside):
        depth += (token.text == "{") - (token.text == "}")
        if token.text == "\\over" and depth == 0:
            top, bottom = inside[:at], inside[at + 1 :]
            return [opening, token.spelt("\\frac"), opening, *top, closing, opening, *bottom, closing, closing]
    return [opening, *inside, closing]


def _without_brace(tokens: Tokens, position: int, before: Tokens, depth: int) -> tuple[Tokens, int]:
    """A brace under a sum may or may not be meant as brackets, so it goes only where that makes no difference."""
    inside, end = argument(tokens, position + 1)
    inside = undecorated(inside, depth)
    if text_at(tokens, skip_blanks(tokens, end)) == ("_" if tokens[position].text == "\\underbrace" else "^"):
        end = argument(tokens, skip_blanks(tokens, end) + 1)[1]
    previous = next((token.text for token in reversed(before) if not token.is_blank), "")
    following = text_at(tokens, skip_blanks(tokens, end))
    is_apart = (previous in _BOUNDARIES - {"}"} or previous in OPENING) and (
        following in _BOUNDARIES - {"{"} or following in SIGNS or following in CLOSING
    )
    return (inside, end) if is_apart or not _has_sign(inside) else ([tokens[position]], position + 1)


def _has_sign(tokens: Tokens) -> bool:
    """Outside brackets and norms."""
    depth, bars = 0, 0
    for token in tokens:
        depth += (token.text == "{" or token.text in OPENING) - (token.text == "}" or token.text in CLOSING)
        bars += depth == 0 and token.text in notation.BARS
        if depth == 0 and bars % 2 == 0 and token.text in SIGNS:
            return True
    return False


def _unstacked(tokens: Tokens, position: int, depth: int) -> tuple[Tokens, int]:
    token = tokens[position]
    mark, end = argument(tokens, position + 1)
    base, end = argument(tokens, end)
    word = "".join(each.text for each in mark if each.text.isalpha() or each.text in notation.DEFINING_MARKS)
    if spelling(base) == "=" and word.lower() in {each.lower() for each in notation.DEFINING_MARKS}:
        return [next(each for each in base if each.text == "=").spelt(":=")], end
    if token.text == "\\underset" and spelling(base) not in RELATIONS:
        below = [token.spelt("_"), token.spelt("{"), *undecorated(mark, depth), token.spelt("}")]
        return [*undecorated(base, depth), *below], end
    return [token], position + 1
