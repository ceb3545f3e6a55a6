"""Rewrites a sentence by the rules of `paraphrases`, in their order."""

import re
from collections.abc import Sequence
from contextlib import suppress
from functools import cache

from verify.reader.excerpts import PARTS
from verify.reader.objects import OF_OBJECTS
from verify.reader.paraphrases import PARAPHRASES
from verify.reader.phrasing import formula_unit, written
from verify.reader.prose import Item, Maths, Word
from verify.reader.tokens import Unread


@cache
def _compiled(pattern: str) -> re.Pattern[str]:
    return re.compile(rf"(?<![^ ])(?:{pattern.replace('M', '[TREF]')})(?:(?<= )| )")


def _required(pattern: str) -> list[str]:
    """Letters that every match has. A pattern is compiled only when a sentence has them, which saves start-up time."""
    count = 1
    while count:
        pattern, count = re.subn(r"\([^()]*\)|\[[^]]*\]", "#", pattern)
    return [] if "|" in pattern else re.findall(r"[a-z]+(?![?*])", pattern)


_RULES = [(_required(pattern), pattern, replacement) for pattern, replacement in (PARAPHRASES | OF_OBJECTS).items()]


def paraphrased(sentence: Sequence[Item]) -> list[Item]:
    items = list(sentence)
    text = _spelt(items)
    for required, pattern, replacement in _RULES:
        if not all(letters in text for letters in required):
            continue
        for match in reversed(list(_compiled(pattern).finditer(text))):
            if (plain := _replaced(items, match, replacement)) is not None:
                items[_span(match, 0)] = plain
                text = _spelt(items)
    return items


def _spelt(items: Sequence[Item]) -> str:
    kinds = {}
    for position, item in enumerate(items):
        kinds[position] = item.text.lower() if isinstance(item, Word) else "?"
        with suppress(Unread):  # it is reported when the sentence is parsed
            if isinstance(item, Maths):
                kinds[position] = formula_unit(item).terminal[0]
    return "".join(f"{kind.replace(' ', '~') or '?'} " for kind in kinds.values())


def _span(match: re.Match[str], group: int) -> slice:
    start = match.string.count(" ", 0, match.start(group))
    return slice(start, start + len((match[group] or "").split()))


def _replaced(items: Sequence[Item], match: re.Match[str], replacement: str) -> list[Item] | None:
    """None if a formula lacks a part that the replacement needs."""
    at = items[_span(match, 0).start].token
    found: list[Item] = []
    parts = {}
    for group, name in re.findall(r"<(\d):?(\w*)>", replacement):
        for item in items[_span(match, int(group))]:
            if isinstance(item, Maths) and not item.fault:
                if (part := PARTS[name](formula_unit(item))) is None:
                    return None
                parts[f"p{group}{name}"] = part
    for piece in re.findall(r"\$[^$]+\$|\S+", replacement):
        if piece[0] == "<":
            found += items[_span(match, int(piece[1]))]
        elif piece[0] != "$":
            found.append(Word(piece, at))
        else:
            maths = written(re.sub(r"<(\d):?(\w*)>", r"<p\1\2>", piece[1:-1]), at, **parts).maths
            found += [maths] if maths else []
    return found
