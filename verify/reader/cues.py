"""Finds the phrases of `proof_wording` in a proof's sentences."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import pairwise

from verify.reader import displays, names
from verify.reader import proof_wording as wording
from verify.reader.notation import ARROWS, ORDERS
from verify.reader.phrasing import formula_of, formulas_in
from verify.reader.prose import Item, Maths, Reference, Word, word_of
from verify.reader.rows import top_level
from verify.reader.tokens import Token, Tokens, Unread, spelling

LONGEST_PHRASE = 60  # words and formulas
_LABEL = re.compile(r"\((\\\w*arrow|\\implies|\\impliedby|[⇒⇐⟹⟸]|[ivx]{2,4}|[iabc])\)")
_IDLE_COMMANDS = ("\\cite", "\\begin", "\\end", "\\item")


def shape(items: Sequence[Item]) -> str:
    return "".join(_shape(item) + " " for item in items)


def _shape(item: Item) -> str:
    if isinstance(item, Maths):
        return "T" if not item.relations else "D" if item.is_displayed else "R"
    if isinstance(item, Reference):
        return "REF"
    if item.text in ARROWS | wording.BACKWARD:
        return "⇒" if item.text in wording.FORWARD else "⇐" if item.text in wording.BACKWARD else "⇔"
    return "".join(item.text.split()) or "~"


def label_of(text: str) -> list[str]:
    """The numbers and arrows of a label such as "(i) ⇒ (ii)"."""
    return [wording.NUMERALS.get(each, each) for each in re.findall(r"\w+|⇒", text.lower())]


def starting(pattern: re.Pattern[str], items: Sequence[Item]) -> int:
    """How many items at the start fit the pattern."""
    found = pattern.match(shape(items[:LONGEST_PHRASE]))
    return found[0].count(" ") if found else 0


def spans(pattern: re.Pattern[str], items: Sequence[Item]) -> list[tuple[int, int]]:
    text = shape(items)
    starts = {offset: at for at, offset in enumerate([0, *(space.end() for space in re.finditer(" ", text))])}
    return [(starts[each.start()], starts[each.end()]) for each in pattern.finditer(text)]


def covered(pattern: re.Pattern[str], items: Sequence[Item]) -> set[int]:
    """The positions within its `spans`."""
    return {at for span in spans(pattern, items) for at in range(*span)}


def says(pattern: re.Pattern[str], items: Sequence[Item]) -> Token | None:
    """Where the phrase starts."""
    return next((items[start].token for start, _ in spans(pattern, items)), None)


def clauses(sentence: Sequence[Item]) -> Iterator[list[Item]]:
    """Cut where another case may start. Prose within a display is read out."""
    parts: list[list[Item]] = [[]]
    for item in _spoken(sentence):
        if word_of(item) == ".":
            parts.append([])
        elif word_of(item) not in wording.ORNAMENTS:
            parts[-1].append(item)
    for items in map(_as_formulas, parts):
        cuts = [0, *(end for _, end in spans(wording.NEXT_CLAUSE, items)), len(items)]
        yield from (items[start:end] for start, end in pairwise(cuts) if start < end)


def _as_formulas(written: list[Item]) -> list[Item]:
    """With a definition for "write g for …", and an arrow for "implies" between two relations."""
    items = list(written)
    for start, end in reversed(spans(wording.ABBREVIATING, items)):
        name, value = (item for item in items[start:end] if isinstance(item, Maths))
        if not any(each.fault or each.remarks for each in (name, value)):
            verb = "where" if word_of(items[start]) == "where" else "defining"
            definition = replace(name, tokens=(*name.tokens, name.token.spelt("\\coloneqq"), *value.tokens))
            items[start:end] = [Word(verb, items[start].token), definition]
    for start, end in reversed(spans(wording.IMPLYING, items)):
        items[start:end] = [Word("⇒", items[start].token)]
    return items


def _spoken(items: Sequence[Item]) -> Iterator[Item]:
    for item in items:
        if isinstance(item, Maths) and (label := _LABEL.fullmatch(spelling(item.tokens).replace(" ", ""))):
            yield from (Word(text, item.token) for text in ("(", label[1], ")"))
        elif not isinstance(item, Maths) or item.fault or not item.remarks:
            yield item
        elif not item.tokens:
            yield from (each for remark in item.remarks for each in remark.items)
        elif (last := item.remarks[-1]).after == len(item.tokens) and _goes_on(last.items):
            yield replace(item, remarks=item.remarks[:-1])
            yield from last.items
        else:
            yield item


def _goes_on(remark: Sequence[Item]) -> bool:
    return bool(remark) and word_of(remark[0]) in wording.SPOKEN_REMARKS and not spans(wording.CONSEQUENCE, remark)


def telling(items: Sequence[Item]) -> list[Item]:
    """With a comma in place of each harmless phrase."""
    kept = list(items)
    for start, end in reversed(spans(wording.HARMLESS, items)):
        cited = [item for item in items[start:end] if isinstance(item, Reference)]
        kept[start:end] = [*cited, Word(",", items[start].token)]
    return kept


def governing(items: Sequence[Item]) -> Token | None:
    """The first thing that may change the hypotheses."""
    for item in items:
        if isinstance(item, Maths):
            if macro := next((token for token in item.tokens if token.is_macro), None):
                return macro
            if len(signs := displays.relation_signs(item.tokens)) > 1 and len(chains(item.tokens, signs)) > 1:
                return item.token  # the second may be a condition of the first
        elif word_of(item).startswith("\\") and word_of(item) not in (*_IDLE_COMMANDS, *ARROWS):
            return item.token
    return says(wording.GOVERNING, items)


def chains(tokens: Tokens, signs: list[int]) -> list[tuple[int, int]]:
    """Where each chain of "a ≤ b, c ≤ d" starts and ends."""
    commas = [at for at in top_level(tokens) if tokens[at].text in (",", ";") and signs[0] < at < signs[-1]]
    return [(left + 1, right) for left, right in pairwise([-1, *commas, len(tokens)])]


def conditions(items: Sequence[Item]) -> dict[int, str]:
    """The positions of the relations that are supposed, defined or substituted, each with the word that leads to it."""
    found: dict[int, str] = {}
    cue = listing = ""  # the latter is the cue of a list that a comma may continue
    for position, (item, following) in enumerate(pairwise([*items, None])):
        if isinstance(item, Word):
            is_waiting = cue in wording.SUPPOSING and not found
            if (
                not is_waiting
                and item.text not in wording.ADVERBS
                and not (item.text in wording.TRANSPARENT and cue in wording.CONDITIONAL)
            ):
                cue, listing = item.text, cue if item.text == "," and position - 1 in found else ""
        elif isinstance(item, Maths) and item.relations and not item.fault:
            if position and isinstance(items[position - 1], Maths) and cue not in wording.SUPPOSING:
                cue = ""
            if item.is_displayed and cue in wording.PREPOSITIONS and not is_about_a_symbol(item):
                cue = ""
            is_listed = listing and not item.is_displayed and following is not None and is_about_a_symbol(item)
            if ":=" in item.relations:
                found |= {position: "define"} if len(item.relations) == 1 else {}
            elif is_listed or cue in wording.CONDITIONAL:
                found[position] = cue = listing if is_listed else cue
            elif not _is_asserted(item, cue, following, is_first=not found) and is_about_a_symbol(item):
                found[position] = cue
            else:
                cue = ""
    return found


def _is_asserted(maths: Maths, cue: str, following: Item | None, *, is_first: bool) -> bool:
    if maths.is_displayed or cue in ARROWS or (cue in wording.USING and ORDERS.issuperset(maths.relations)):
        return True
    if len(maths.relations) > 1 and "=" in maths.relations:
        return True
    if not cue and ORDERS.issuperset(maths.relations) and (word_of(following) in wording.JUSTIFYING or _is_run(maths)):
        return True
    is_equation = maths.relations == ["="]
    is_substituted = word_of(following) in wording.SUBSTITUTING and (is_equation or cue in ("", ","))
    is_substituted |= word_of(following) in (":", "then")
    return (cue in wording.ASSERTING or (cue == "and" and is_first)) and not is_substituted


def _is_run(maths: Maths) -> bool:
    """Several inequalities that are not the range of one symbol, as 0 < t < 1 is."""
    middles = [side for node in formulas_in([maths]) for side in node.parts("formula")[0].parts("chain")[2:-1:2]]
    return any(names.name_of(side) is None and names.mentioned(side) for side in middles)


def is_lone_bound(items: Sequence[Item]) -> bool:
    """A sentence that is one inequality. It may be a step, or the heading of a case."""
    return len(items) == 1 and isinstance(items[0], Maths) and ORDERS.issuperset(items[0].relations)


def is_about_a_symbol(maths: Maths) -> bool:
    try:
        node = formula_of(maths)
    except Unread:
        return False
    return names.could_declare(node) or names.name_of(node.parts("formula")[0].parts("chain")[0]) is not None


def letters(items: Sequence[Item]) -> set[str]:
    """The symbols of the first formula."""
    return {name for node in formulas_in(items)[:1] for name in names.mentioned(node)}


def written(items: Sequence[Item]) -> str:
    return ", ".join(spelling(item.tokens) for item in items if isinstance(item, Maths))


@dataclass(frozen=True)
class Opening:
    name: str = ""
    start: int = 0
    end: int = 0


def opening_of(items: Sequence[Item]) -> Opening:
    """The heading or supposition that a clause starts with, after words such as "now"."""
    head = items[:LONGEST_PHRASE]
    for start in range(starting(wording.LEAD_IN, head) + 1):
        said = shape(head[start:])
        for name, pattern in wording.OPENINGS.items():
            if found := pattern.match(said):
                return Opening(name, start, start + found[0].count(" "))
    return Opening()


def first_opening(items: list[Item]) -> str:
    found = opening_of(items)
    return opening_of(items[found.end :]).name if found.name == "item" else found.name
