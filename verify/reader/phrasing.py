"""A sentence's words and formulas as the terminals of its grammar, and formulas that words stand for."""

import re
from collections.abc import Iterator, Sequence
from contextlib import suppress
from typing import NamedTuple

from verify.reader import displays, names, prose
from verify.reader.formulas import Node, parse
from verify.reader.notation import COUNTING_LETTERS, ORDERS, SIZES, SPACING
from verify.reader.phrases import CLASSES, MEASURED, PHRASES
from verify.reader.prose import Item, Maths, Reference, word_of
from verify.reader.rows import top_level
from verify.reader.syntax import Phrase, Quality, subjects_in
from verify.reader.tokens import NotUnderstood, Token, Tokens, Unread, tokenize

_LONGEST_PHRASE = max(map(len, PHRASES))
_ADJECTIVES = ("QUALITY", "MEASURED", "FEATURE", "CONSTANT")
_PLAIN_NOUNS = ("function", "objective", "number", "constant", "vector", "subset", "role", "random", "variable")
_SCRIPT = r"(?:\{[^{}]*\}|\\\w+ |\w)"
_CLASS = re.compile(
    rf"(?P<subject>[^=<>]+?)(?:\\in |∈)(?:\\math(?:cal|scr|rm) \{{?)?(?P<letter>[CFS]|\\Gamma _\{{?0|Γ_\{{?0)\}}?"
    rf"(?P<scripts>(?:[_^]{_SCRIPT}){{0,2}})(?:\((?P<on>[^,;]+)\))?"
)
_PROBLEM = re.compile(
    r"\\min (?:_\{(?P<x>.+?)(?:(?:\\in |∈)(?P<set>.+))?\}|_(?P<y>\w))(?P<f>[^(){}]+)\((?P<at>[^()]+)\)"
)
_SIGN = re.compile(r"(\\\||\\[lr]?Vert |‖|\\langle |⟨)(\\cdot |·|,)+(\\\||\\[lr]?Vert |‖|\\rangle |⟩)(_\{?2\}?)?")
_SHAPE = re.compile(r"\w+(\\times |×)\w+")
_FUNCTION = re.compile(r"(\\nabla |∇).*|[fghFJ](_.*)?")


class Unit(NamedTuple):
    """A phrase or a formula."""

    terminal: str
    meaning: str
    token: Token
    maths: Maths | None = None
    description: Phrase | None = None  # what its class says of f, in f ∈ C¹

    @property
    def node(self) -> Node:
        if self.maths is None:
            raise NotUnderstood("a formula is missing here", self.token)
        return formula_of(self.maths)

    @property
    def source(self) -> str:
        return source(self.maths.tokens) if self.maths else ""

    @property
    def subjects(self) -> list[str]:
        """As written: x and y of "x, y ∈ H", and t of "0 < t < 1"."""
        tokens = self.maths.tokens if self.maths else ()
        signs = displays.relation_signs(tokens)
        sides = [tokens[start + 1 : end] for start, end in zip([-1, *signs], [*signs, len(tokens)], strict=True)]
        first = self.node.parts("formula")[0]
        side = sides[len(sides) > 1 and subjects_in(first)[0] is not first.parts("chain")[0]]
        commas = [at for at in top_level(side) if side[at].text == ","]
        return [source(side[start + 1 : end]) for start, end in zip([-1, *commas], [*commas, len(side)], strict=True)]


def source(tokens: Tokens) -> str:
    """With no spacing or sizing, and one space after each command."""
    texts = [each.text for each in tokens if not each.is_blank and each.text not in SPACING and each.text not in SIZES]
    return "".join(f"{text} " if text[1:].isalpha() else text for text in texts)


def written(formula: str, at: Token, /, **parts: str) -> Unit:
    """The formula that words stand for, with each <part> filled in."""
    text = re.sub(r"<(\w+)>", lambda match: parts[match[1]], formula)
    tokens = [at.spelt(each.text) for each in tokenize(f"${text}$", comments=False)]
    maths = next(prose.items(tokens), None)
    if not isinstance(maths, Maths):
        raise NotUnderstood("a formula is missing here", at)
    return Unit(_kind(maths), "", at, maths)


def formula_of(maths: Maths) -> Node:
    if maths.fault:
        raise Unread(maths.fault.message, maths.fault)
    return parse(maths.tokens, maths.token)


def formulas_in(items: Sequence[Item]) -> list[Node]:
    """Those that can be parsed."""
    found = []
    for item in spoken(items):
        with suppress(Unread):
            found += [formula_of(item)] if isinstance(item, Maths) else []
    return found


def spoken(items: Sequence[Item]) -> Iterator[Item]:
    """With the remarks of each display read out after it. An equation's number says nothing."""
    for item in items:
        if not isinstance(item, Maths) or item.tokens or item.fault:
            yield item
        if isinstance(item, Maths):
            for remark in item.remarks:
                if not (remark.written.startswith("\\tag") and len(remark.items) <= 1):
                    yield from (each for each in remark.items if word_of(each) != ".")


def problem_of(unit: Unit) -> tuple[str, str | None]:
    """The function and the set of a PROBLEM."""
    match = _PROBLEM.fullmatch(unit.source)
    if match is None or match["at"] != (match["x"] or match["y"]):
        raise NotUnderstood("this problem is not understood", unit.token)
    return match["f"], match["set"]


def units(items: Sequence[Item]) -> list[Unit]:
    found: list[Unit] = []
    texts = list(map(word_of, items))
    position = 0
    while position < len(items):
        item, length = items[position], 1
        if isinstance(item, Maths):
            is_constant = texts[position + 1 : position + 2] == ["-"]
            found.append(Unit("CONSTANT", "", item.token, item) if is_constant else formula_unit(item))
            length += is_constant
        elif isinstance(item, Reference):
            found.append(Unit("RESERVED", f"the reference to {item.label}", item.token))
        else:
            for length in range(min(_LONGEST_PHRASE, len(items) - position), 0, -1):
                if phrase := PHRASES.get(tuple(texts[position : position + length])):
                    break
            terminal, meaning = phrase or ("WORD" if item.text.isalpha() else "RESERVED", "")
            unit = Unit(terminal, item.text if terminal in ("WORD", "RESERVED") else meaning, item.token)
            found[-1:] = _in_context(found[-1], unit, item.text) if found else [_first(unit, item.text)]
        position += length
    return _with_unknown_adjectives(_without_brackets(found))


def _with_unknown_adjectives(found: list[Unit]) -> list[Unit]:
    """In "a … function f : H → ℝ" any word describes f. It is not understood, but the rest of the sentence is."""
    start = None
    for position, unit in enumerate(found):
        if unit.terminal in ("ARTICLE", "THE", "EVERY", "FORALL"):
            start = position + 1
        elif unit.terminal not in ("WORD", "PLURAL", *_ADJECTIVES):
            is_named = unit.maths and unit.maths.relations in (["∈"], [":", "→"], [":"], ["⊂"])
            if start is not None and (is_named or (unit.terminal == "RANGE" and unit.source.endswith(">0"))):
                found[start:position] = _as_unknown(found[start:position])
            start = None
    return found


def _as_unknown(phrase: list[Unit]) -> list[Unit]:
    """An unknown word may weaken the others, as in "weakly convex" and "local minimizer": only nouns are kept."""
    if all(unit.terminal != "WORD" for unit in phrase):
        return phrase
    kept = [unit for unit in phrase if unit.terminal == "WORD" or unit.meaning in _PLAIN_NOUNS]
    return [unit._replace(terminal="UNKNOWN") if unit.terminal == "WORD" else unit for unit in kept]


def _first(unit: Unit, word: str) -> Unit:
    return unit._replace(terminal="OPENER", meaning="define") if (word, unit.terminal) == ("denote", "BE") else unit


def _in_context(last: Unit, unit: Unit, word: str) -> list[Unit]:
    """Some words and formulas are known only by their neighbours."""
    if word == "set" and last.terminal in ("ARTICLE", "THE", "EVERY", "QUALITY"):
        return [last, unit._replace(terminal="QUALITY", meaning="subset")]
    if unit.meaning in ("projection", "nearest") and last.terminal in ("ARTICLE", "EVERY", "FORALL"):
        return [last, unit._replace(terminal="RESERVED", meaning=word)]  # there may be several, and Π_C picks one
    if word == "given" and unit.terminal == "GIVEN" and last.terminal in ("BE", "ARTICLE", "EVERY", "FORALL"):
        return [last, unit._replace(terminal="QUALITY", meaning="arbitrary")]
    if unit.terminal == "RELATED" and last.terminal == "WORD":  # it may weaken the relation, as "roughly" does
        return [last._replace(terminal="RESERVED"), unit]
    if unit.terminal == "STEP" and last.terminal == "WITH_CONSTANT":  # "with constant step size"
        return [last._replace(terminal="HAVING", meaning="such"), unit]
    if word == "denote" and unit.terminal == "BE" and last.terminal in ("AND", "COMMA"):
        return [last, unit._replace(terminal="OPENER", meaning="define")]
    if unit.terminal in ("MEASURED", "FEATURE"):
        if last.terminal == "TERM" and not _FUNCTION.fullmatch(last.source):
            return [last._replace(terminal="CONSTANT"), unit]
        if last.terminal in ("WORD", "RESERVED") and len(last.meaning) == 1 and last.meaning.isalnum():
            return [written(last.token.text, last.token)._replace(terminal="CONSTANT"), unit]  # "L-smooth" as text
    if unit.terminal in ("QUALITY", "PLURAL") and last.terminal == "TERM" and _SHAPE.fullmatch(last.source):
        return [last._replace(terminal="SHAPE"), unit]
    return [last, unit]


def _without_brackets(found: list[Unit]) -> list[Unit]:
    """Round brackets are commas, or nothing around adjectives. "(PL)" after its long form says no more."""
    marks = [unit.meaning if unit.terminal == "RESERVED" else "" for unit in found]
    if "(" not in marks or ")" not in marks[(start := marks.index("(")) :]:
        return found
    end = marks.index(")", start)
    before, inside, after = found[:start], found[start + 1 : end], found[end + 1 :]
    if before and len(inside) == 1 and inside[0].meaning == before[-1].meaning == "PL":
        if after and after[0].terminal == "STATEMENT":
            before, after = [*before[:-1], before[-1]._replace(terminal="FEATURE")], after[1:]
        return _without_brackets(before + after)
    if inside and all(unit.terminal in _ADJECTIVES for unit in inside):
        return _without_brackets(before + inside + after)
    if not inside or inside[0].terminal not in ("WHERE", "HAVING", "FORALL", "THAT_IS", "WITH_CONSTANT", "RANGE"):
        return found
    comma = [Unit("COMMA", "comma", found[start].token)]
    is_closed = bool(after) and after[0].terminal in ("COMMA", "COLON")
    return _without_brackets(before + comma + inside + ([] if is_closed else comma) + after)


def formula_unit(maths: Maths) -> Unit:
    text = "" if maths.fault else source(maths.tokens)
    if _SIGN.fullmatch(text) or _PROBLEM.fullmatch(text):
        return Unit("SIGN" if _SIGN.fullmatch(text) else "PROBLEM", "", maths.token, maths)
    if (match := _CLASS.fullmatch(text)) and (description := _class(match, maths.token)):
        return written(match["subject"], maths.token)._replace(terminal="RANGE", description=description)
    return Unit(_kind(maths), "", maths.token, maths)


def _class(match: re.Match[str], at: Token) -> Phrase | None:
    scripts = {sign: text.strip("{}") for sign, text in re.findall(rf"([_^])({_SCRIPT})", match["scripts"])}
    constants = scripts["_"].split(",") if "_" in scripts else []
    letter = match["letter"] if len(match["letter"]) == 1 else "Γ"
    meanings = CLASSES.get((letter, scripts.get("^", ""), len(constants)))
    if meanings is None or not (match["on"] or _FUNCTION.fullmatch(match["subject"])):
        return None
    qualities = [
        Quality(each, at, written(constants.pop(0), at).node if each in MEASURED and constants else None)
        for each in (*meanings, "objective")
    ]
    return Phrase(tuple(qualities), {"on": written(match["on"], at).node} if match["on"] else {})


def _kind(maths: Maths) -> str:
    node = formula_of(maths)
    if not maths.relations:
        return "TERM"
    if not names.could_declare(node):
        return "EQUATION" if set(maths.relations) <= {"=", ":="} else "FACT"
    is_term = any((names.name_of(each) or "").partition("_")[2] in COUNTING_LETTERS for each in subjects_in(node))
    return "FACT" if is_term and not ORDERS.isdisjoint(maths.relations) else "RANGE"


def bare(units: Sequence[Unit]) -> list[Unit]:
    """The symbols alone, for saying more about them."""
    found = []
    for unit in units:
        is_defined = unit.terminal == "EQUATION" and re.match(r"[^()=+-]+\([^()]+\):?=", unit.source)
        is_listed = re.search("dots|…", unit.source)
        subjects = [unit.source.partition("(")[0]] if is_defined else unit.subjects
        found += [written(each, unit.token) for each in ([",".join(subjects)] if is_listed else subjects)]
    return found


def only(units: Sequence[Unit]) -> list[str]:
    found = [subject for unit in units for subject in unit.subjects]
    if len(found) != 1:
        raise NotUnderstood("cannot tell which symbol this is about", units[0].token)
    return found
