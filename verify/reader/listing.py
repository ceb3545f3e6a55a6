"""A statement's sentences, with each entry of a list as a sentence, and its closing remarks set apart."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from verify.reader.displays import relation_signs
from verify.reader.phrases import (
    ASSUMING_LIST,
    CONDITIONING,
    COUNTING,
    EQUALITY,
    EQUIVALENT,
    FURTHER,
    HEDGING,
    HOLDING_LIST,
    MEETING_LIST,
    REMARKING,
)
from verify.reader.phrasing import formula_unit, source, spoken, written
from verify.reader.prose import Item, Maths, Word, outline, word_of
from verify.reader.tokens import Unread

_LISTS = ("enumerate", "itemize", "description", "compactitem", "compactenum", "inparaenum")
_LABEL = re.compile(r"[a-h]|[ivx]{1,4}|[a-z]?\d{1,2}")
_ORDER_OF = re.compile(r"(?<![A-Za-z\\])(O|\\mathcal \{?O\}?|𝒪)\(")
_INTRODUCING = re.compile(
    r"(let|consider|suppose|assume)(?!.* (for|if|then|every|each|any|all|there|not?|n?or|never)\b).*"
)
_NOT_NEEDED = re.compile(r"no \w+ is (required|needed|assumed)( here)?|\w+ is not (required|needed|assumed)( here)?")
_ENTRY, _END = "\\item", "\\end"


class Written(NamedTuple):
    items: list[Item]
    label: str = ""  # of an entry of a list, such as "(ii)"


@dataclass(frozen=True)
class _Bullet(Word):
    name: str = ""


def _text(items: Sequence[Item], position: int) -> str:
    return word_of(items[position]) if 0 <= position < len(items) else ""


def _marked(items: Sequence[Item]) -> Iterator[Item]:
    """With one word at the start of each entry, in place of its label, and one at the end of the list."""
    position = 0
    while position < len(items):
        item, text, end = items[position], _text(items, position), position + 1
        is_placed = position == 0 or _text(items, position - 1) in (":", ";", ",", "and", "then", "that", "]", _ENTRY)
        if text == "\\begin" and _text(items, end).rstrip("*") in _LISTS:
            end = next((at for at in range(end, len(items)) if _text(items, at) == _ENTRY), end + 1)
            skipped = items[position + 2 : end]
            if any(isinstance(each, Maths) for each in skipped) or (skipped and _text(skipped, 0) != "["):
                yield item
        elif text == _ENTRY and _text(items, end) == "[":
            end = next((at + 1 for at in range(end, len(items)) if _text(items, at) == "]"), end)
            name = "".join(_text(items, at) for at in range(position + 1, end) if _text(items, at).isalnum())
            yield _Bullet(_ENTRY, item.token, name if _LABEL.fullmatch(name) else "")
            yield from (each for each in items[position:end] if isinstance(each, Maths))
        elif text == "(" and is_placed and _LABEL.fullmatch(_text(items, end)) and _text(items, end + 1) == ")":
            yield _Bullet(_ENTRY, item.token, _text(items, end))
            end += 2
        else:
            yield item
        position = end


def _trimmed(items: Sequence[Item]) -> list[Item]:
    end = len(items)
    while _text(items, end - 1) in (",", ";", "and"):
        end -= 1
    return list(items[:end])


def unlisted(sentences: Sequence[Sequence[Item]], opener: str = "then") -> list[Written]:
    """What introduces a list is repeated before each entry. Equivalent entries become one sentence.

    `opener` stands before the entries of a list that nothing introduces.
    """
    found: list[Written] = []
    lead: list[Item] = []
    entries: list[Written] = []
    for sentence in sentences:
        pieces: list[list[Item]] = [[]]
        for item in _marked(sentence):
            pieces += [[]] if word_of(item) in (_ENTRY, _END) else []
            pieces[-1].append(item)
        for piece in filter(None, pieces):
            mark = _text(piece, 0)
            if mark == _ENTRY:
                if not entries and found and (pieces[0] or _introduces(found[-1].items)):
                    lead = found.pop().items
                name = piece[0].name if isinstance(piece[0], _Bullet) else ""
                entries += [Written(said, f"({name or len(entries) + 1})")] if (said := _trimmed(piece[1:])) else []
                continue
            rest = piece[1:] if mark == _END else piece
            if entries and rest and _text(rest, 0) == "then" and "if" in map(word_of, lead):
                rest, lead, entries = [*_joined(lead, entries, "and"), *rest], [], []
            found += _spelt_out(lead, entries, opener)
            lead, entries = [], []
            found += [Written(rest)] if rest else []
    return _with_glosses(found + _spelt_out(lead, entries, opener))


def _with_glosses(sentences: Sequence[Written]) -> list[Written]:
    """ "Here x is …" goes on with the sentence before it, as ", where x is …"."""
    found: list[Written] = []
    for each in sentences:
        if found and not found[-1].label and _text(each.items, 0) in ("here", "where"):
            at, rest = each.items[0].token, each.items[1 + (_text(each.items, 1) == ",") :]
            is_proviso = outline(rest[:2]) == "we assume" and _is_only_conclusion(found)
            joint = [Word("provided", at), *rest[2:]] if is_proviso else [Word("where", at), *rest]
            each = Written([*found.pop().items, Word(",", at), *joint])
        elif found and not found[-1].label and _is_made_precise(found[-1].items, each.items):
            each = Written([*found.pop().items, Word(",", each.items[0].token), *each.items])
        found.append(each)
    return found


def _is_only_conclusion(sentences: Sequence[Written]) -> bool:
    """Whether the last starts with "Then", and all the others introduce or assume."""
    *others, last = (outline(each.items) for each in sentences)
    return last.startswith("then ") and all(_INTRODUCING.fullmatch(each) for each in others)


def _is_made_precise(before: Sequence[Item], following: Sequence[Item]) -> bool:
    """A conclusion in words, and then a sentence that starts with "That is"."""
    turns = [at for at in range(len(before)) if _text(before, at) == "then"]
    is_in_words = bool(turns) and not any(isinstance(each, Maths) and each.relations for each in before[turns[-1] :])
    return is_in_words and bool(re.match(r"(that is|more precisely|specifically|namely) ,", outline(following)))


def with_equality_cases(sentences: Sequence[Written]) -> list[Written]:
    """ "…, with equality if C" repeats its sentence, with an equation in place of the inequality, under C."""
    found: list[Written] = []
    for each in sentences:
        text = f"{outline(each.items)} "
        match = EQUALITY.search(text)
        start, end = (text.count(" ", 0, at) for at in match.span()) if match else (0, 0)
        stated = each.items[:start] or (found[-1].items if found else [])
        equation = _as_equation(stated) if match else None
        if equation is None:
            found.append(each)
            continue
        found += [Written(stated, each.label)] if start else []
        condition = [Word("if", each.items[start].token)] if match and match["at"] else []
        found.append(
            Written([Word("moreover", each.items[start].token), *equation, *condition, *each.items[end:]], each.label)
        )
    return found


def _as_equation(items: Sequence[Item]) -> list[Item] | None:
    """None unless the sentence has just one inequality that it could claim, and nothing that cannot be said twice."""
    items = list(spoken(items))
    turn = max((at for at in range(len(items)) if _text(items, at) in ("then", "have")), default=0)
    formulas = {at: each for at, each in enumerate(items) if isinstance(each, Maths)}
    try:
        facts = [at for at, each in formulas.items() if at >= turn and formula_unit(each).terminal == "FACT"]
    except Unread:
        return None
    is_defining = any({"=", ":="} & set(each.relations) for each in formulas.values())
    is_opening = any(_text(items, at) in ("let", "define", "set", "put", "iff", "only") for at in range(len(items)))
    if len(facts) != 1 or is_defining or is_opening or formulas[facts[0]].relations not in (["≤"], ["≥"]):
        return None
    if "and" in (_text(items, facts[0] - 1), _text(items, facts[0] + 1)):
        return None
    inequality = formulas[facts[0]]
    [sign] = relation_signs(inequality.tokens)
    sides = {"left": source(inequality.tokens[:sign]), "right": source(inequality.tokens[sign + 1 :])}
    equation = written("<left> = <right>", inequality.tokens[sign], **sides).maths
    return [*items[: facts[0]], equation, *items[facts[0] + 1 :]] if equation else None


def _introduces(items: Sequence[Item]) -> bool:
    return any(_text(items, at) in ("following", "tfae") for at in range(len(items)))


def _joined(lead: Sequence[Item], entries: Sequence[Written], word: str) -> list[Item]:
    listed = [item for entry in entries for item in (Word(word, entry.items[0].token), *entry.items)]
    return [*lead, *listed[1:]]


def _spelt_out(lead: list[Item], entries: Sequence[Written], opener: str) -> list[Written]:
    if not entries:
        return [Written(lead)] if lead else []
    for start in range(len(lead)):
        if EQUIVALENT.fullmatch(outline(lead[start:])):
            return (
                [Written(_joined(lead[:start], entries, "⟺⟺"))] if entries[1:] else [Written(lead + entries[0].items)]
            )
    turns = [at for at in range(1, len(lead)) if _text(lead, at) == "then"]
    is_conditional = "if" in map(word_of, lead)
    if turns and not is_conditional and _text(lead, 0) != "for":  # its definitions must be made only once
        return [Written(_trimmed(lead[: turns[0]])), *_spelt_out(lead[turns[0] :], entries, opener)]
    if ASSUMING_LIST.fullmatch(outline(lead)):
        lead = [Word("assume", lead[0].token)]
    elif HOLDING_LIST.fullmatch(outline(lead)):
        lead = []
    elif (met := MEETING_LIST.search(outline(lead))) and _INTRODUCING.fullmatch(met.string[: met.start()]):
        declared = Written(_trimmed(lead[: -met[0].count(" ")]))
        return [declared, *_spelt_out([], entries, "assume")]
    lead = lead or [Word(opener, entries[0].items[0].token)]
    return [Written(lead + entry.items, entry.label) for entry in entries]


def only_concludes(items: Sequence[Item]) -> bool:
    """Whether a sentence such as "Moreover, …" has no word that may bring a hypothesis."""
    text = outline(spoken(items))
    return bool(FURTHER.match(text)) and not HEDGING.search(text)


def is_remark(items: Sequence[Item]) -> bool:
    """Whether a closing sentence only comments. One that may hide a hypothesis does not."""
    said = list(spoken(items))
    formulas = [item for item in said if isinstance(item, Maths)]
    text = outline(said)
    related = [each for each in formulas if each.relations and not _ORDER_OF.search(source(each.tokens))]
    is_asymptotic = any(_ORDER_OF.search(source(each.tokens)) for each in formulas)
    if _NOT_NEEDED.fullmatch(text):
        return True
    if HEDGING.search(text):
        return False
    if is_asymptotic and COUNTING.search(text):
        return True
    return not related and not CONDITIONING.search(text) and (is_asymptotic or bool(REMARKING.match(text)))
