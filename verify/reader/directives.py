"""Comments for the checker, such as `% verify: assume $f$ is convex`."""

import difflib
import re
from dataclasses import dataclass

from verify.reader.tokens import Fault, Token, Tokens, doubt, spelling, tokenize

# They travel in the token stream between these marks, so that their macros are expanded where they stand.
OPEN, CLOSE = "<verify>", "</verify>"
WITH_SENTENCE = ("assume", "assume-all")
BARE = ("check", "skip", "complete", "complete-all")

_START = re.compile(r"\s*verify\s*:", re.IGNORECASE)
_WITHOUT_COLON = re.compile(r"\s*verify\s+(?=assume(-all)?\s.*\$|(check|skip)\s*$)", re.IGNORECASE)
_NAME = re.compile(r"\s*([\w-]*)\s*:?")


@dataclass(frozen=True)
class Directive:
    name: str  # "" if it is mistyped
    token: Token
    sentence: Tokens = ()

    @property
    def lasts(self) -> bool:
        """To the end of the section."""
        return self.name.endswith("-all")


def marked(comment: str, line: int, column: int) -> list[Token]:
    """The tokens of a comment that starts at this place. None if it is not for the checker."""
    if not (start := _START.match(comment) or _WITHOUT_COLON.match(comment)):
        return []
    name = _NAME.match(comment, start.end())
    end = name.end() if name else start.end()
    at = Token(name[1].lower() or ":" if name else ":", line, column + len(comment) - len(comment.lstrip()))
    said = [
        Token(each.text, line + each.line - 1, each.column + (column - 1 + end) * (each.line == 1))
        for each in tokenize(comment[end:], comments=False)
    ]
    return [at.spelt(OPEN), at, *said, at.spelt(CLOSE)]


def separated(tokens: Tokens, errors: list[Fault]) -> tuple[list[Token], list[Directive]]:
    text: list[Token] = []
    found = []
    inside: list[Token] | None = None
    for token in tokens:
        if token.text == OPEN:
            inside = []
        elif token.text == CLOSE:
            found += [_directive(inside[0], inside[1:], errors)] if inside else []
            inside = None
        else:
            (text if inside is None else inside).append(token)
    return text, found


def _directive(name: Token, sentence: Tokens, errors: list[Fault]) -> Directive:
    has_sentence = bool(spelling(sentence).strip(". "))
    if name.text in WITH_SENTENCE and not has_sentence:
        message = f"`verify: {name.text}` needs a sentence, such as $f$ is convex"
    elif name.text in BARE and has_sentence and name.text != "skip":  # which may give its reason
        message = f"nothing may follow `verify: {name.text}`"
    elif name.text in (*WITH_SENTENCE, *BARE):
        return Directive(name.text, name, sentence)
    else:
        known = (*WITH_SENTENCE, *BARE)
        near = difflib.get_close_matches(name.text, known, n=1)
        hint = f"did you mean `verify: {near[0]}`?" if near else f"it must be one of {', '.join(known)}"
        message = f"unknown comment `verify: {name.text[:30].strip(':')}`; {hint}"
    errors.append(doubt(message, name, cause="a `verify:` comment is mistyped"))
    return Directive("", name)
