"""The rows of a formula or display, as chains with their remarks, and the punctuation between them."""

from collections.abc import Iterator
from dataclasses import dataclass, field

from verify.reader.notation import (
    ARROWS,
    CLOSING,
    DISPLAYS,
    GAPS,
    OPENING,
    REFERENCES,
    RELATIONS,
    SIGNS,
    SPACING,
    TEXTS,
    TIMES,
    UNSEEN,
)
from verify.reader.tokens import (
    Fault,
    Token,
    Tokens,
    argument,
    doubt,
    environment,
    option,
    spelling,
    text_at,
    unsupported,
)

_PUNCTUATION = (".", ",", ";")
_FORALL = ("\\forall", "∀")


@dataclass
class Chain:
    tokens: list[Token] = field(default_factory=list)
    remarks: list[tuple[int, Tokens]] = field(default_factory=list)  # each after so many tokens
    fault: Fault | None = None


def top_level(tokens: Tokens) -> Iterator[int]:
    """The positions that are within no bracket."""
    depth = 0
    for position, token in enumerate(tokens):
        if depth == 0:
            yield position
        depth += (token.text in ("{", "\\begin") or token.text in OPENING) - (
            depth > 0 and (token.text in ("}", "\\end") or token.text in CLOSING)
        )


def relation_signs(tokens: Tokens) -> list[int]:
    """Where brackets do not balance, every sign counts, so that no step is lost."""
    opened = sum(
        (token.text == "{" or token.text in OPENING) - (token.text == "}" or token.text in CLOSING) for token in tokens
    )
    return [at for at in (range(len(tokens)) if opened else top_level(tokens)) if tokens[at].text in RELATIONS]


def trimmed(tokens: Tokens) -> Tokens:
    """Without the spacing and punctuation at its ends."""
    kept = [at for at, token in enumerate(tokens) if _is_solid(token) and token.text not in _PUNCTUATION]
    if not kept:
        return tokens[:0]
    first = kept[0] - (text_at(tokens, kept[0] - 1) == ".")  # .5
    return tokens[first : kept[-1] + 1 + (tokens[kept[-1]].text == "\\right")]


def _is_solid(token: Token) -> bool:
    return not token.is_blank and token.text not in SPACING and token.text != "&"


def pieces(body: Tokens) -> Iterator[Chain | Token]:
    """Chains, and as tokens the words and punctuation that stand between them."""
    rows = [_Row(segment) for row in _rows(body) for segment in _segments(row)]
    rows = [row for row in rows if row.formula or row.remark or row.stop]
    chain: Chain | None = None
    stop: Token | None = None
    for row, following in zip(rows, [*rows[1:], None], strict=False):
        if len(row.formula) == 1 and row.formula[0].text in (*ARROWS, "and", "\\forall"):
            yield from filter(None, [chain, stop])
            word = row.formula[0]
            yield from [word.spelt("for"), word.spelt("all")] if word.text == "\\forall" else [word]
            chain = stop = None
            continue
        continues = _continues(chain, stop, row, following) if chain else False
        if chain is None or continues is False:
            if chain is not None:
                yield chain
                yield stop if stop and stop.text == "." else row.formula[0].spelt("and")
            chain = Chain()
        elif continues is None:
            chain.fault = doubt("cannot tell whether this row continues the one above it", row.formula[0])
        if text_at(row.remark, 0) in RELATIONS:
            chain.fault = unsupported("chains side by side in one display", row.remark[0]).fault
        repeated = row.starts_with(RELATIONS) and RELATIONS.get(text_at(chain.tokens, len(chain.tokens) - 1))
        if repeated and repeated == RELATIONS[row.formula[0].text]:
            chain.tokens.pop()
        chain.tokens += [token for token in row.formula if token.text != "&"]
        if row.remark:
            chain.remarks.append((len(chain.tokens), row.remark))
        stop = row.stop
    yield from filter(None, [chain, stop])


class _Row:
    def __init__(self, tokens: Tokens) -> None:
        cut = _start_of_remark(tokens)
        self.formula, self.remark = trimmed(tokens[:cut]), tokens[cut:]
        self.is_indented = next((token.text for token in tokens if token.text == "&" or _is_solid(token)), "") == "&"
        ends = [[token for token in part if _is_solid(token)][-2:] for part in (tokens[:cut], self.remark)]
        stops = [end[-1] for end in ends if end and end[-1].text in _PUNCTUATION and end[0].text != "\\right"]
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
    if stop is not None:
        return False
    if row.starts_with(SIGNS):
        if not relation_signs(row.formula):
            return True
        is_aligned = any(token.text == "&" for token in row.formula)
        return False if is_aligned and not row.is_indented else None
    return False if relation_signs(row.formula) or (following and following.starts_with(RELATIONS)) else None


def _rows(body: Tokens) -> list[list[Token]]:
    """Without labels and the environments that only align. A mark above a relation moves to the end of its row."""
    rows: list[list[Token]] = [[]]
    marks: list[Token] = []
    position = nested = 0
    while position < len(body):
        token, end = body[position], position + 1
        command = "" if token.is_macro else token.text
        if command in ("\\begin", "\\end") and environment(body, position)[0].rstrip("*") in DISPLAYS:
            end = environment(body, position)[1]
        elif command == "\\label" or (command == "{" and text_at(body, end) == "}"):
            end = argument(body, end)[1]
        elif command in ("\\overset", "\\stackrel", "\\underset", "\\tag"):
            mark, end = argument(body, end + (text_at(body, end) == "*"))
            sign, after = ((), end) if command == "\\tag" else argument(body, end)
            if sign and spelling(sign) not in RELATIONS:
                rows[-1].append(token)
                end = position + 1
            else:
                marks += [token.spelt("\\tag"), token.spelt("{"), *mark, token.spelt("}")]
                rows[-1] += trimmed(sign)
                end = after
        elif command == "\\\\" and not nested:
            rows[-1] += marks
            rows, marks = [*rows, []], []
            space, after = option(body, end)
            end = after if text_at(body, end) == "[" and spelling(space)[-2:].isalpha() else end
        elif (command, text_at(body, end)) in ((":", "="), ("<", "="), (">", "=")):
            rows[-1].append(token.spelt({":": ":=", "<": "≤", ">": "≥"}[command]))
            end += 1
        elif command not in UNSEEN:
            nested += (command == "\\begin") - (command == "\\end")
            rows[-1].append(token)
        position = end
    rows[-1] += marks
    return rows


def _segments(row: Tokens) -> Iterator[Tokens]:
    """A row that holds several statements, cut at each arrow and each "and"."""
    start = 0
    for position in top_level(row):
        token = row[position]
        if token.text in ARROWS:
            yield from (row[start:position], [token])
            start = position + 1
        elif token.text in _FORALL and not trimmed(row[start:position]):
            yield [token.spelt("\\forall")]
            start = position + 1
        elif token.text in TEXTS:
            said, end = argument(row, position + 1)
            if spelling(said) == "and" and _start_of_remark(row[start:position]) == position - start:
                yield from (row[start:position], [token.spelt("and")])
                start = end
    yield row[start:]


def _start_of_remark(row: Tokens) -> int:
    has_relation, gap = False, None  # the gap starts the spacing that came last, if it is wide
    columns = 0
    for position in top_level(row):
        text = row[position].text
        if text in GAPS or text == "&":
            columns += text == "&"
            gap = position if gap is None else gap
        elif _is_solid(row[position]):
            if has_relation and text in RELATIONS and gap is not None and spelling(row[gap:position]).count("&") > 1:
                return position  # of another column
            is_apart = gap is not None and has_relation and text not in (*RELATIONS, *SIGNS, *TIMES, *_PUNCTUATION)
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
