"""A display's rows, without what only aligns, numbers or decorates them."""

from collections.abc import Iterator

from verify.reader.decoration import undecorated
from verify.reader.notation import ARROWS, CLOSING, DISPLAYS, OPENING, RELATIONS, SIZES, SPACING, TEXTS, UNSEEN
from verify.reader.tokens import MAX_NESTING, Token, Tokens, argument, environment, option, spelling, text_at

PUNCTUATION = (".", ",", ";")
INTERTEXTS = ("\\intertext", "\\shortintertext")


def _commands(text: str, value: int) -> dict[str, int]:
    return {f"\\{name}": value for name in text.split()}


# How many arguments go with each command. A wrapper has one more, which stays.
_DROPPED = (
    _commands("MoveEqLeft IEEEnonumber IEEEyesnumber IEEEyessubnumber IEEEQEDhere hfill hline", 0)
    | _commands("label hspace", 1)
    | dict.fromkeys(UNSEEN, 0)
)
_WRAPPERS = _commands("lefteqn shoveleft shoveright mathrlap mathllap Aboxed", 0)
_WRAPPERS |= _commands("multicolumn IEEEeqnarraymulticol", 2)
_MARKS = ("\\overset", "\\stackrel", "\\underset")
_ALIGNING = {"aligned", "split", "gathered", "alignedat", "multlined", "subequations", *DISPLAYS}
_SYSTEMS = ("array", "cases", "dcases", "rcases", "IEEEeqnarraybox")  # they only align when they are all there is
_WITH_COLUMNS = ("array", "alignat", "alignedat", "IEEEeqnarray", "IEEEeqnarraybox")
_DIGRAPHS = {(":", "="): ":=", ("=", ":"): "=:", ("<", "="): "≤", (">", "="): "≥", ("\\not", "="): "≠"}


def top_level(tokens: Tokens) -> Iterator[int]:
    """The positions that are within no bracket."""
    depth = 0
    for position, token in enumerate(tokens):
        if depth == 0:
            yield position
        depth += (token.text in ("{", "\\begin") or token.text in OPENING) - (
            depth > 0 and (token.text in ("}", "\\end") or token.text in CLOSING)
        )


def is_solid(token: Token) -> bool:
    return not token.is_blank and token.text not in SPACING and token.text != "&"


def trimmed(tokens: Tokens) -> Tokens:
    """Without the spacing and punctuation at its ends."""
    kept = [at for at, token in enumerate(tokens) if is_solid(token) and token.text not in PUNCTUATION]
    if not kept:
        return tokens[:0]
    first = kept[0] - (text_at(tokens, kept[0] - 1) == ".")  # .5
    return tokens[first : kept[-1] + 1 + (tokens[kept[-1]].text == "\\right")]


def rows(written: Tokens) -> list[list[Token]]:
    """A mark above a relation moves to the end of its row, as a tag. An \\intertext is a row of its own."""
    body = _without_system(undecorated(_without_layout(written, MAX_NESTING)))
    found: list[list[Token]] = [[]]
    marks: list[Token] = []
    position, nested = _after_columns(body), 0
    while position < len(body):
        token, end = body[position], position + 1
        command = "" if token.is_macro else token.text
        if command in ("\\begin", "\\end") and environment(body, position)[0].rstrip("*") in _ALIGNING:
            end = _after_environment(body, position)
        elif command == "{" and text_at(body, end) == "}":
            end += 1
        elif (
            command == "{"
            and _is_sign(sign := argument(body[position : position + 5], 0)[0])
            and text_at(body, position - 1) not in "^_"
        ):
            found[-1] += trimmed(sign)
            end = argument(body, position)[1]
        elif command in ("\\tag", *_MARKS):
            mark, end = argument(body, end + (text_at(body, end) == "*"))
            sign, after = ((), end) if command == "\\tag" else argument(body, end)
            if sign and not _is_sign(sign):
                found[-1].append(token)
                end = position + 1
            else:
                marks += [token.spelt("\\tag"), token.spelt("{"), *mark, token.spelt("}")] if mark else []
                found[-1] += trimmed(sign)
                end = after
        elif command in ("\\\\", "\\cr", *INTERTEXTS) and not nested:
            found[-1] += marks
            found, marks = [*found, []], []
            if command in INTERTEXTS:
                end = argument(body, end)[1]
                found[-1:] = [list(body[position:end]), []]
            else:
                end += text_at(body, end) == "*"
                space, after = option(body, end)
                end = after if text_at(body, end) == "[" and spelling(space)[-2:].isalpha() else end
        elif command in TEXTS:
            end = argument(body, end)[1]
            found[-1] += body[position:end]
        elif digraph := _DIGRAPHS.get((command, text_at(body, end))):
            found[-1].append(token.spelt(digraph))
            end += 1
        else:
            nested += (command == "\\begin") - (command == "\\end")
            found[-1].append(token.spelt("\\tag") if command == "\\eqno" else token)
        position = end
    found[-1] += marks
    return found


def _is_sign(tokens: Tokens) -> bool:
    return spelling(trimmed(tokens)) in (*RELATIONS, *ARROWS)


def _after_columns(body: Tokens) -> int:
    """Past the {rCl} that opens an IEEEeqnarray."""
    columns, end = argument(body, 0)
    is_columns = text_at(body, 0) == "{" and len(columns) > 1 and set(spelling(columns)) <= set("rclRCLstux.'\"/+* ")
    return end if is_columns and any(token.text == "&" for token in body) else 0


def _after_environment(body: Tokens, position: int) -> int:
    name, end = environment(body, position)
    if body[position].text == "\\begin":
        place, after = option(body, end)
        end = after if spelling(place) in ("t", "b", "c") else end
        return argument(body, end)[1] if name.rstrip("*") in _WITH_COLUMNS else end
    return end


def _without_system(body: Tokens) -> Tokens:
    """The rows of a system of relations, with or without a brace beside it."""
    starts = [at for at, token in enumerate(body) if token.text == "\\begin"]
    ends = [at for at, token in enumerate(body) if token.text == "\\end"]
    if (
        not starts
        or not ends
        or any(is_solid(each) and each.text not in (*SIZES, "\\{", ".") for each in body[: starts[0]])
    ):
        return body
    name, after = environment(body, ends[-1])
    if name != environment(body, starts[0])[0] or name.rstrip("*") not in (*_SYSTEMS, *_ALIGNING):
        return body
    inside = body[_after_environment(body, starts[0]) : ends[-1]]
    opened = [environment(body, at)[0] for at in starts]
    if opened.count(name) > 1 or all(token.text not in RELATIONS for token in inside):
        return body
    rest = list(body[after:])
    closer = next((at for at, token in enumerate(rest) if is_solid(token)), 0)
    if text_at(rest, closer) == "\\right":
        del rest[closer : closer + 2]
    return [*_without_system(inside), *rest]


def _without_layout(body: Tokens, depth: int) -> Tokens:
    found: list[Token] = []
    position = 0
    while position < len(body):
        token, end = body[position], position + 1
        command = "" if token.is_macro or not depth else token.text
        if command in _DROPPED or command in _WRAPPERS:
            end += text_at(body, end) == "*" and command.endswith("space")
            end = option(body, end)[1] if command == "\\MoveEqLeft" and text_at(body, end) == "[" else end
            for _ in range(_DROPPED.get(command) or _WRAPPERS.get(command, 0)):
                end = argument(body, end)[1]
            if command in _WRAPPERS:
                content, end = argument(body, end)
                found += _without_layout(content, depth - 1)
            elif command.endswith("space"):
                found.append(token.spelt("\\quad"))
        else:
            found.append(token)
        position = end
    return found
