"""The rows of a formula or display, as chains with their remarks, and the punctuation between them."""

from collections.abc import Iterator
from dataclasses import dataclass, field

from verify.reader.notation import ARROWS, CLOSING, GAPS, OPENING, REFERENCES, RELATIONS, SIGNS, SIZES, TEXTS, TIMES
from verify.reader.rows import INTERTEXTS, PUNCTUATION, is_solid, rows, top_level, trimmed
from verify.reader.tokens import Fault, Token, Tokens, argument, doubt, spelling, text_at, unsupported

MAX_ROW_TOKENS = 5_000
_FORALL = ("\\forall", "∀")
_AND = ("\\land", "\\wedge", "∧")
_JOINING = (
    "and",
    "if and only if",
    "iff",
    "implies",
    "then",
    "so",
    "hence",
    "thus",
    "therefore",
    "and so",
    "and hence",
)
_ENDS_OF_RANGE = (":", "\\colon", ";", "&", *GAPS)
_DOTS = ("\\dots", "\\ldots", "\\cdots", "…")


@dataclass
class Chain:
    tokens: list[Token] = field(default_factory=list)
    remarks: list[tuple[int, Tokens]] = field(default_factory=list)  # each after so many tokens
    fault: Fault | None = None


def relation_signs(tokens: Tokens) -> list[int]:
    """Where brackets do not balance, every sign counts, so that no step is lost."""
    opened = sum(
        (token.text == "{" or token.text in OPENING) - (token.text == "}" or token.text in CLOSING) for token in tokens
    )
    return [at for at in (range(len(tokens)) if opened else top_level(tokens)) if tokens[at].text in RELATIONS]


def pieces(body: Tokens) -> Iterator[Chain | Token]:
    """Chains, and as tokens the words and punctuation between them. Prose is a chain with nothing but a remark."""
    written = rows(body)
    if long := next((row for row in written if len(row) > MAX_ROW_TOKENS), None):
        yield Chain(long[:1], fault=doubt(f"this row has more than {MAX_ROW_TOKENS:,} symbols", long[0]))
        return
    has_columns = not any(text_at(trimmed(row), 0) in (*RELATIONS, *SIGNS) for row in written[1:])
    parts = [part for row in written for segment in _segments(row) for part in _apart(segment, has_columns)]
    found = [row for row in map(_Row, parts) if row.formula or row.remark or row.stop or row.words]
    chain: Chain | None = None
    stop: Token | None = None
    for row, following in zip(found, [*found[1:], None], strict=False):
        is_prose = text_at(row.remark, 0) in INTERTEXTS and not (following and following.starts_with(SIGNS))
        if row.words or is_prose:
            yield from filter(None, [chain, stop])
            yield from row.words
            yield from [Chain(remarks=[(0, row.remark)])] if is_prose else []
            chain = stop = None
            continue
        continues = _continues(chain, stop, row, following) if chain else False
        if chain is None or continues is False:
            if chain is not None:
                yield chain
                yield from [stop if stop and stop.text == "." else row.formula[0].spelt("and")] if chain.tokens else []
            chain = Chain()
        elif continues is None:
            chain.fault = doubt("cannot tell whether this row continues the one above it", row.formula[0])
        if text_at(row.remark, 0) in RELATIONS or any(_is_aligned(row.remark, at) for at in relation_signs(row.remark)):
            chain.fault = unsupported("chains side by side in one display", row.remark[0]).fault
        last, first = text_at(chain.tokens, len(chain.tokens) - 1), text_at(row.formula, 0)
        if first in (*RELATIONS, "+", "\\times", "\\cdot") and RELATIONS.get(last, last) == RELATIONS.get(first, first):
            chain.tokens.pop()  # it is repeated across the break
        elif last in SIGNS and first in SIGNS and SIGNS[last] == SIGNS[first]:
            chain.fault = doubt("cannot tell whether this sign repeats the one that ends the row above", row.formula[0])
        chain.tokens += [token for token in row.formula if token.text != "&"]
        if row.remark:
            chain.remarks.append((len(chain.tokens), row.remark))
        stop = row.stop
    yield from filter(None, [chain, stop])


class _Words(list[Token]):
    """What a display says in words or arrows between its formulas."""


class _Row:
    def __init__(self, tokens: Tokens) -> None:
        self.words: Tokens = tokens if isinstance(tokens, _Words) else []
        tokens = () if self.words else tokens
        cut = _start_of_remark(tokens)
        self.formula, self.remark = trimmed(tokens[:cut]), tokens[cut:]
        self.is_indented = next((token.text for token in tokens if token.text == "&" or is_solid(token)), "") == "&"
        ends = [[token for token in part if is_solid(token)][-2:] for part in (tokens[:cut], self.remark)]
        stops = [end[-1] for end in ends if end and end[-1].text in PUNCTUATION and end[0].text != "\\right"]
        self.stop = stops[-1] if stops else None

    def starts_with(self, table: dict[str, str]) -> bool:
        return text_at(self.formula, 0) in table


def _continues(chain: Chain, stop: Token | None, row: _Row, following: _Row | None) -> bool | None:
    """None when it could be either."""
    last = text_at(chain.tokens, len(chain.tokens) - 1)
    if not row.formula or row.starts_with(RELATIONS) or row.starts_with(TIMES) or row.formula[0].text == "+":
        return True
    if last in RELATIONS or last in SIGNS or TIMES.get(last, "*") != "*":
        return True
    if stop is not None or not chain.tokens:
        return False
    if row.starts_with(SIGNS):
        if not relation_signs(row.formula):
            return True
        is_aligned = any(token.text == "&" for token in row.formula)
        return False if is_aligned and not row.is_indented else None
    return False if relation_signs(row.formula) or (following and following.starts_with(RELATIONS)) else None


def _segments(row: Tokens) -> Iterator[Tokens]:
    """A row that holds several statements, cut at each arrow, joining word and leading quantifier."""
    start = 0
    for position in top_level(row):
        token, end = row[position], position + 1
        if position < start:
            continue
        said, after = argument(row, end) if token.text in TEXTS and token.text not in INTERTEXTS else ((), end)
        words = spelling(said).strip(" ,").lower()
        is_bracketed = token.text == "(" and text_at(trimmed(row[end : end + 4]), 0) in _FORALL
        if token.text in (*ARROWS, *_AND):
            yield from (row[start:position], _Words([token.spelt("and") if token.text in _AND else token]))
            start = end
        elif words in _JOINING and _start_of_remark(row[start:position]) == position - start:
            if words == "and" or relation_signs(row[after:]):
                yield from (row[start:position], _Words(map(token.spelt, words.split())))
                start = after
        elif is_bracketed or token.text in _FORALL or words in ("for all", "for every", "for any", "for each"):
            before = [each for each in trimmed(row[start:position]) if each.text not in SIZES]
            if before and not is_bracketed:
                continue
            if is_bracketed:
                end = next((at for at in top_level(row) if at > position), len(row))
                inside = trimmed(row[position + 1 : end - 1])[1:]
            else:
                end = after + _end_of_range(row[after:])
                inside = row[after:end]
                end += text_at(row, end) in (":", "\\colon")
            if not before and not is_bracketed and not trimmed(row[end:]) and token.text not in _FORALL:
                continue  # a row of its own, which is a remark on the one above
            yield from ([row[start:position]] if before else [])
            yield from (_Words(map(token.spelt, ("for", "all"))), [each for each in inside if each.text not in SIZES])
            yield from [_Words([token.spelt(",")])] if not before and trimmed(row[end:]) else []
            start = end + (text_at(row, end) == ",")
    yield row[start:]


def _end_of_range(rest: Tokens) -> int:
    """Of the range after a leading ∀."""
    first = next((at for at, token in enumerate(rest) if is_solid(token)), 0)
    outer = [at for at in top_level(rest) if at > first]
    has_relation = False
    for index, at in enumerate(outer):
        text = rest[at].text
        if text in _FORALL or (text in _ENDS_OF_RANGE and (text != "&" or has_relation)):
            return at
        is_pause = text in (",", "\\;", "\\ ", "~")
        following = [rest[each].text for each in outer[index + 1 :] if is_solid(rest[each])] if is_pause else []
        if following and following[0] not in RELATIONS:
            is_listed = following[1:2] in ([","], ["\\in"], ["∈"], [":"], []) or following[0] in _DOTS
            is_open = text_at(trimmed(rest[:at])[-1:], 0) in (*RELATIONS, *_DOTS)
            is_bounded = not has_relation and sum(each in RELATIONS for each in following) > 1
            if not (is_listed or is_open or (is_bounded and following[1] in RELATIONS)):
                return at
        has_relation |= text in RELATIONS
    return len(rest)


def _apart(row: Tokens, has_columns: bool) -> Iterator[Tokens]:
    """Equations side by side. Any other relation beside a formula may be its condition, and stays a remark."""
    while has_columns and not isinstance(row, _Words):
        signs = relation_signs(row)
        gaps = [at for at in top_level(row) if row[at].text in (*GAPS, "&") and signs[1:] and signs[0] < at < signs[1]]
        gaps = [at for at in gaps if trimmed(row[signs[0] + 1 : at]) and trimmed(row[at : signs[1]])]
        is_column = bool(gaps) and row[gaps[0]].text == "&" and _is_aligned(row, signs[1])
        if not gaps or (not is_column and any(RELATIONS[row[at].text] not in ("=", ":=") for at in signs[:2])):
            break
        subject = [token.text for token in trimmed(row[gaps[0] : signs[1]])]
        ending = text_at(trimmed(row[: gaps[0]])[-1:], 0)
        is_plain = {"_", "^", "("}.isdisjoint(subject[1:]) or not {*TEXTS, *_FORALL}.isdisjoint(subject)
        if (is_plain and not is_column) or subject[0] in (*SIGNS, *TIMES, "(") or ending in (*SIGNS, *TIMES):
            break
        yield row[: gaps[0]]
        row = row[gaps[0] :]
    yield row


def _is_aligned(row: Tokens, sign: int) -> bool:
    return [token.text for token in row[:sign] if not token.is_blank][-1:] == ["&"]


def _start_of_remark(row: Tokens) -> int:
    has_relation, gap = False, None  # the gap starts the spacing that came last, if it is wide
    columns = 0
    for position in top_level(row):
        text = row[position].text
        if text in GAPS or text == "&":
            columns += text == "&"
            gap = position if gap is None else gap
        elif is_solid(row[position]):
            if has_relation and text in RELATIONS and gap is not None and spelling(row[gap:position]).count("&") > 1:
                return position  # of another column
            is_apart = gap is not None and has_relation and text not in (*RELATIONS, *SIGNS, *TIMES, *PUNCTUATION)
            after = text_at(row, argument(row, position + 1)[1]) if text in TEXTS else ""
            if text in ("\\tag", *_FORALL, *REFERENCES) or (text in TEXTS and after not in ("_", "(", "^")):
                return position
            previous = trimmed(row[:position])[-1:] if is_apart else ()
            if previous and previous[0].text not in (*RELATIONS, *SIGNS) and TIMES.get(previous[0].text, "*") == "*":
                rest = row[position:]
                has_words = any(token.text in (*TEXTS, *REFERENCES, *RELATIONS) for token in rest)
                if has_words or (columns > 1 and row[position - 1].text != "\\quad"):
                    return position
            has_relation, gap = has_relation or text in RELATIONS, None
    return len(row)
