"""Text outside the results that may state their hypotheses. It is never read, but it leaves their context partial."""

import heapq
import re
import sys
from bisect import bisect_left, bisect_right
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import groupby, islice

from verify.reader import names
from verify.reader.conventions import imposed, is_afterthought, sets_convention
from verify.reader.passages import Layout, where
from verify.reader.phrasing import spoken
from verify.reader.prose import Item, Maths, Word, items, sentences
from verify.reader.references import Context
from verify.reader.tokens import Fault, Token, Tokens, doubt, spelling
from verify.reader.wording import PROPERTY_WORDS, properties_named, word_set

MOST_NAMED = 2  # the nearest such sentences


# A sentence with one of these may state a hypothesis, even if it has no formula.
_ANNOUNCING = word_set("assume assumption assumptions")  # unless it only introduces an assumption environment
STANDING = _ANNOUNCING | word_set(
    "assumed assuming suppose supposed throughout henceforth hereafter convention conventions standing restrict "
    "tacitly implicitly sequel"
)
_STANDING_PHRASES = re.compile(
    r" (from (now|here) on|rest of|remainder of|in what follows|(in|on) this (section|chapter|note|page|lecture|paper)|"
    r"in these notes|all (functions|our|constants|step|vectors|numbers|operators|variables)|every function|"
    r"(is|are|we) always|only consider|"
    r"(the|our|all|every|each) (objective|function|loss|losse|step ?size|operator|map|matrix|constant|set|domain)s? "
    r"(\w+ ){0,3}(is|are|be) (\w+ ){0,3}"
    r"(convex|concave|smooth|positive|nonnegative|bounded|symmetric|lipschitz|small)) "
)
_SIGNPOST = re.compile(r" in this \w+ (, )?we (will |shall |now )?(prove|show|derive|establish|present|bound|state) ")
# With one of these, it may do so for the symbols that it mentions.
_DESCRIBING = word_set(
    "let letting fix fixing set setting put putting define defining defined take taking write where is are be has "
    "have satisfies satisfy denote denotes consider given means stands"
)
_SETTING = re.compile(
    r" (?:the )?(?:\w+ ){0,2}(convex|concave|smooth|positive|nonnegative|symmetric) (?:case|setting) "
)
# With one of these, a property that it names may be meant of everything, unless it only announces a result.
_SWEEPING = word_set("we our us all every each only here below everything always this these")
_ANNOUNCING_RESULT = word_set("show shows prove proves record derive establish see recall next following lemma theorem")
_HEADING = word_set("standing assumption assumptions and setting setup notation our the main")
_NOTATION = word_set("write written denote denotes denoted notation stands")
_LOOKING_BACK = re.compile(r"(?<! from) here | above | throughout ")
_CONTINUING = word_set("where provided assuming with whenever")  # as the first word after a result


@dataclass(frozen=True)
class _Suspect:
    token: Token
    letters: frozenset[str]
    is_general: bool  # it may be about symbols that it does not name
    looks_back: bool = False
    is_assumption: bool = False  # an environment, or the sentence that introduces one
    formulas: frozenset[int] = frozenset()  # their lines
    properties: frozenset[str] = frozenset()  # if it has any, it is about the statements that do not name them


class Surroundings:
    def __init__(self, layout: Layout) -> None:
        written = [said for each in sentences(layout.outside) if (said := list(spoken(each)))]
        blocks = sorted(where(each.start) for each in layout.assumptions)
        results = sorted(where(each.start) for each in layout.passages)
        self._suspects: list[_Suspect] = []
        self._sections = [where(at) for at, _ in layout.sections]
        headed = {line for line, _ in self._sections}
        self._settings = {  # headings such as "The convex case", by their sections
            bisect_right(self._sections, where(said[0].token)): (said[0].token, named[1])
            for said in written
            if said[0].token.line in headed
            if (named := _SETTING.match(f" {' '.join(item.text for item in said if isinstance(item, Word))} "))
        }
        for said, following in zip(written, [*written[1:], None], strict=False):
            start = where(said[0].token)
            after = bisect_right(blocks, start)
            leads_in = any(
                (not following or block <= where(following[0].token))
                and bisect_right(results, start) >= bisect_left(results, block)
                for block in blocks[after : after + 1]
            )
            self._suspects += filter(None, [_suspect(said, leads_in)])
        for each in layout.assumptions:
            self._suspects.append(_Suspect(each.start, symbols_in(each.statement), is_general=True, is_assumption=True))
        self._suspects.sort(key=lambda suspect: where(suspect.token))
        # Their positions by letter or property, with "" for the general ones, and apart for assumptions.
        self._index: defaultdict[tuple[str, bool], list[int]] = defaultdict(list)
        for position, suspect in enumerate(self._suspects):
            for letter in (*suspect.letters, *(suspect.properties or [""] * suspect.is_general)):
                self._index[letter, suspect.is_assumption].append(position)

    def _before(self, key: tuple[str, bool], line: int, since: tuple[int, int]) -> Iterator[int]:
        """The nearest first."""
        positions = self._index.get(key, [])
        first, end = (
            bisect_left(positions, place, key=lambda position: where(self._suspects[position].token))
            for place in (since, (line, 0))
        )
        return (positions[at] for at in reversed(range(first, end)))

    def doubts(self, start: Token, following: Token | None, context: Context) -> list[Fault]:
        """For the result that starts at `start`. `following` starts the next one."""
        letters = symbols_in(context.statement).union(*map(symbols_in, context.assumed))
        supplied = frozenset().union(*(symbols_in(each.sentence) for each in context.comments))
        latest = max((where(each.token) for each in context.comments), default=None)

        def is_answered(suspect: _Suspect) -> bool:
            if not suspect.is_general and suspect.formulas <= context.quoted:
                return True
            shared = suspect.letters & letters
            return latest is not None and (shared <= supplied if shared else latest > where(suspect.token))

        end = max(start.line + 1, following.line if following else sys.maxsize)
        stated = properties_named(" ".join(map(spelling, (context.statement, *context.assumed))))
        general = {"", *PROPERTY_WORDS - stated}
        runs = [
            self._before((letter, is_assumption), end, latest if latest and letter in general else (0, 0))
            for letter in (*general, *letters - supplied)
            for is_assumption in {False, not context.assumptions}  # the statement may say which are in force
        ]
        near = (self._suspects[position] for position, _ in groupby(heapq.merge(*runs, reverse=True)))
        unanswered = (
            each for each in near if (each.token.line <= start.line or each.looks_back) and not is_answered(each)
        )
        found = list(islice(unanswered, MOST_NAMED))[::-1]
        heading = self._settings.get(bisect_right(self._sections, where(start)))
        if heading and not any(heading[1] in spelling(each) for each in (context.statement, *context.assumed)):
            found.append(_Suspect(heading[0], frozenset(), is_general=True))
        return [_doubt(suspect) for suspect in found[-MOST_NAMED:]]


def _doubt(suspect: _Suspect) -> Fault:
    if suspect.is_assumption:
        return doubt(
            "the result does not say whether this assumption is in force", suspect.token, fix="verify: complete"
        )
    return doubt("this text outside the result may state a hypothesis", suspect.token, fix="verify: complete")


def symbols_in(tokens: Tokens) -> frozenset[str]:
    return _symbols(list(items(tokens)))


def _symbols(said: Sequence[Item]) -> frozenset[str]:
    """Letters, and macros, which may stand for letters. The R of ℝ and its exponent are none."""
    tokens = [token for item in said if isinstance(item, Maths) for token in item.tokens]
    shown = "".join(
        "B" if token.text == "\\mathbb" else "x" if token.text == "B" else token.text[0] for token in tokens
    )
    fixed = {at for match in re.finditer(r"(?:B ?\{?\w\}*|[ℝℕ])(?:\^\{?\w)?", shown) for at in range(*match.span())}
    tokens = [token for at, token in enumerate(tokens) if at not in fixed]
    return frozenset(names.letters_in(tokens) | {token.text for token in tokens if token.is_macro})


def _suspect(said: list[Item], leads_in: bool) -> _Suspect | None:
    words = [item.text for item in said if isinstance(item, Word)]
    text, letters = _SIGNPOST.sub(" ", f" {' '.join(words)} "), _symbols(said)
    looks_back = bool(_LOOKING_BACK.search(text)) or not _CONTINUING.isdisjoint(words[:1])
    is_convention = sets_convention(said)
    looks_back |= is_convention and is_afterthought(said)
    sets_notation = not letters and not _NOTATION.isdisjoint(words)  # with no symbol named, it may be about any
    standing = STANDING.intersection(words)
    if leads_in and standing and set(words) <= _HEADING:
        return _Suspect(said[0].token, letters, True, looks_back, is_assumption=True)
    if _STANDING_PHRASES.search(text) or sets_notation or standing - _ANNOUNCING:
        return _Suspect(said[0].token, letters, True, looks_back)
    if standing:
        announces = leads_in and (standing != {"assume"} or "following" in words)
        return _Suspect(said[0].token, letters, True, looks_back, announces)
    formulas = [item for item in said if isinstance(item, Maths)]
    if letters and (any(each.relations for each in formulas) or not _DESCRIBING.isdisjoint(words)):
        return _Suspect(
            said[0].token, letters, False, looks_back, formulas=frozenset(each.token.line for each in formulas)
        )
    properties = PROPERTY_WORDS.intersection(words)
    if properties and not _SWEEPING.isdisjoint(words) and _ANNOUNCING_RESULT.isdisjoint(words):
        return _Suspect(said[0].token, frozenset(), True, looks_back, properties=properties)
    if is_convention:
        return _Suspect(said[0].token, letters, True, looks_back)
    if properties := imposed(said):
        return _Suspect(said[0].token, frozenset(), True, looks_back, properties=properties)
    return None
