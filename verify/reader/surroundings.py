"""Text outside the results that may state their hypotheses. It is never read, but it leaves their context partial."""

from dataclasses import dataclass

from verify.reader import names
from verify.reader.prose import Item, Maths, Word, sentences
from verify.reader.sentences import spoken
from verify.reader.tokens import Fault, Token, Tokens, doubt
from verify.reader.wording import DESCRIBING, LOOKING_BACK, NOTATION, STANDING, STANDING_PATTERN, STANDING_PHRASES

MOST_NAMED = 2  # the nearest such sentences


@dataclass(frozen=True)
class _Suspect:
    token: Token
    letters: frozenset[str] | None  # the symbols that it may be about, or None for any
    looks_back: bool


class Surroundings:
    def __init__(self, outside: Tokens) -> None:
        self._suspects = [suspect for items in sentences(outside) if (suspect := _suspect(list(spoken(items))))]

    def doubts(self, start: Token, following: Token | None, letters: set[str]) -> list[Fault]:
        """For the result that starts at `start` and uses these letters. `following` starts the next one."""
        found = [
            doubt("this text outside the result may state a hypothesis", suspect.token)
            for suspect in self._suspects
            if suspect.token.line <= start.line
            or (suspect.looks_back and (following is None or suspect.token.line < following.line))
            if suspect.letters is None or suspect.letters & letters
        ]
        return found[-MOST_NAMED:]


def symbols_of(items: list[Item]) -> set[str]:
    """Letters, and macros, which may stand for letters."""
    tokens = [token for item in items if isinstance(item, Maths) for token in item.tokens]
    return names.letters_in(tokens) | {token.text for token in tokens if token.is_macro}


def _suspect(items: list[Item]) -> _Suspect | None:
    words = [item.text for item in items if isinstance(item, Word)]
    text, letters = f" {' '.join(words)} ", frozenset(symbols_of(items))
    looks_back = not LOOKING_BACK.isdisjoint(words)
    has_phrase = any(f" {phrase} " in text for phrase in STANDING_PHRASES) or STANDING_PATTERN.search(text)
    sets_notation = not letters and not NOTATION.isdisjoint(words)  # with no symbol named, it may be about any
    if has_phrase or sets_notation or not STANDING.isdisjoint(words):
        return _Suspect(items[0].token, None, looks_back)
    has_relation = any(isinstance(item, Maths) and item.relations for item in items)
    if letters and (has_relation or not DESCRIBING.isdisjoint(words)):
        return _Suspect(items[0].token, letters, looks_back)
    return None
