"""Sentences as commands, clauses and quantifiers. Their formulas are parsed, but have no types yet."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace
from functools import cache
from itertools import pairwise
from typing import NamedTuple

import lark

from verify.reader import names
from verify.reader.formulas import Node, Prepared, parse
from verify.reader.prose import Item, Maths, Reference, Word
from verify.reader.ranging import tends_to_infinity
from verify.reader.tokens import MAX_SENTENCE_ITEMS, NotUnderstood, Token, Unread, unsupported
from verify.reader.wording import PHRASES

_LONGEST_PHRASE = max(map(len, PHRASES))
_Tree = lark.Tree[lark.Token]


class Unit(NamedTuple):
    """A phrase or a formula."""

    terminal: str
    meaning: str
    token: Token
    maths: Maths | None = None

    @property
    def node(self) -> Node:
        if self.maths is None:
            raise NotUnderstood("a formula is missing here", self.token)
        return formula_of(self.maths)


@dataclass(frozen=True)
class Quality:
    meaning: str  # one of wording.py's, or the words themselves when they are not known
    token: Token
    constant: Node | None = None
    is_known: bool = True


@dataclass(frozen=True)
class Phrase:
    """Such as "L-smooth function on D"."""

    qualities: tuple[Quality, ...]
    complements: dict[str, Node]  # by preposition
    is_denied: bool = False


@dataclass(frozen=True)
class Clause:
    """A formula, or subjects and what they are said to be."""

    subjects: tuple[Node, ...]
    description: tuple[Phrase, ...] = ()
    is_singular: bool = False
    joined_to: Node | None = None  # the first subject of the next clause in its list

    @property
    def nodes(self) -> list[Node]:
        constants = [each.constant for phrase in self.description for each in phrase.qualities if each.constant]
        return [*self.subjects, *constants, *(node for each in self.description for node in each.complements.values())]


@dataclass
class Body:
    mood: str  # "let", "define", "assume", "if" or "claim"; for a claim's proviso also "where" or "such"
    token: Token
    clauses: list[Clause] = field(default_factory=list)
    ranges: list[Node] = field(default_factory=list)  # after "for all"
    guards: list[Clause] = field(default_factory=list)  # after "for all … such that"
    probability: Node | None = None  # after "with probability at least"


@dataclass
class Sentence:
    commands: list[Body] = field(default_factory=list)
    claim: Body | None = None
    proviso: Body | None = None
    is_announced: bool = False  # its claim follows a word such as "then"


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
                    yield from (each for each in remark.items if not (isinstance(each, Word) and each.text == "."))


def units(items: Sequence[Item]) -> list[Unit]:
    found: list[Unit] = []
    texts = [item.text if isinstance(item, Word) else "" for item in items]
    position = 0
    while position < len(items):
        item, length = items[position], 1
        if isinstance(item, Maths):
            is_constant = texts[position + 1 : position + 2] == ["-"]
            found.append(Unit("CONSTANT" if is_constant else _kind(item), "", item.token, item))
            length += is_constant
        elif isinstance(item, Reference):
            found.append(Unit("RESERVED", f"the reference to {item.label}", item.token))
        else:
            for length in range(min(_LONGEST_PHRASE, len(items) - position), 0, -1):
                if phrase := PHRASES.get(tuple(texts[position : position + length])):
                    break
            terminal, meaning = phrase or ("WORD" if item.text.isalpha() else "RESERVED", "")
            if texts[position] == "set" and found and found[-1].terminal in ("ARTICLE", "QUALITY"):
                terminal, meaning = PHRASES["subset",]  # a noun here, and elsewhere a verb
            if terminal == "MEASURED" and found and found[-1].terminal == "TERM":
                found[-1] = found[-1]._replace(terminal="CONSTANT")
            is_plain = terminal in ("WORD", "RESERVED")
            found.append(Unit(terminal, item.text if is_plain else meaning, item.token))
        position += length
    return found


def _kind(maths: Maths) -> str:
    if not maths.relations:
        return "TERM"
    return "RANGE" if names.could_declare(formula_of(maths)) else "FACT"


@cache
def _parser() -> lark.Lark:
    return lark.Lark.open("sentence.lark", rel_to=__file__, start="sentence", parser="earley", lexer=Prepared)


def parse_sentence(written: Sequence[Item]) -> Sentence:
    items = list(spoken(written))
    if len(items) > MAX_SENTENCE_ITEMS:
        raise Unread(f"this sentence has more than {MAX_SENTENCE_ITEMS} words and formulas", items[0].token)
    for item in items:
        if isinstance(item, Maths):
            formula_of(item)
        elif item.token.is_macro:
            raise unsupported(f"the macro {item.token.text}", item.token)
    found, likely = _without_adverbs(units(items))
    while found and found[-1].terminal == "COMMA":
        found.pop()
    if not found:
        return Sentence()
    try:
        tree = _parser().parse([unit.terminal for unit in found])
    except lark.UnexpectedInput as error:
        raise _not_understood(found, error) from None
    sentence = _Builder(found).sentence(tree)
    for probability in likely:
        bodies = [*sentence.commands, *filter(None, [sentence.claim, sentence.proviso])]
        thens = [unit.token for unit in found if unit.terminal in ("THEN", "HAVE")]
        is_claimed = not sentence.commands or any(is_before(then, probability.token) for then in thens)
        body = sentence.claim if is_claimed else bodies[0] if len(bodies) == len(bodies[0].clauses) == 1 else None
        if (
            body is None
            or body.probability
            or (sentence.proviso and is_before(sentence.proviso.token, probability.token))
        ):
            raise NotUnderstood("cannot tell what has this probability", probability.token)
        body.probability = probability
    return sentence


def is_before(first: Token, second: Token) -> bool:
    return (first.line, first.column) < (second.line, second.column)


def _without_adverbs(written: list[Unit]) -> tuple[list[Unit], list[Node]]:
    """Takes out "almost surely", "as k → ∞" and "with probability at least p", and gives each p."""
    found: list[Unit] = []
    likely = []
    rest = written[::-1]
    has_limit = False
    while rest:
        unit = rest.pop()
        operand = rest[-1].node if rest and rest[-1].maths else None
        if unit.terminal == "LIKELY" and operand:
            likely.append(rest.pop().node)
        elif unit.terminal == "AS" and operand and tends_to_infinity(operand) and has_limit:
            rest.pop()
        elif unit.terminal != "SURELY":
            has_limit |= unit.terminal == "CONVERGES" or bool(unit.maths and unit.maths.relations == ["→"])
            found.append(unit)
            continue
        if rest and rest[-1].terminal == "COMMA" and (not found or found[-1].terminal in ("COMMA", "THEN", "OPENER")):
            rest.pop()
    return found, likely


def _not_understood(found: list[Unit], error: lark.UnexpectedInput) -> NotUnderstood:
    token = getattr(error, "token", None)
    if token is None or not token.isdigit():
        return NotUnderstood("this sentence is not understood: it ends too soon", found[-1].token)
    position = int(token)
    while position and found[position - 1].terminal == "WORD":
        position -= 1
    unit = found[position]
    is_disjunction = unit.terminal == "OR" and all(each.maths for each in found[position - 1 : position + 2 : 2])
    if unit.terminal == "SOME" or is_disjunction:
        construct = "“or” between statements" if is_disjunction else "a claim that something exists"
        return NotUnderstood(f"not supported: {construct}", unit.token, unsupported=True)
    is_plain = unit.terminal in ("WORD", "RESERVED", "OR") and unit.meaning != "reserved"
    place = "this formula" if unit.maths else f"“{unit.meaning}”" if is_plain else "this word"
    return NotUnderstood(f"this sentence is not understood, from {place} on", unit.token)


class _Builder:
    def __init__(self, found: list[Unit]) -> None:
        self.found = found

    def _units(self, tree: _Tree, *terminals: str) -> list[Unit]:
        direct = [self.found[int(child)] for child in tree.children if isinstance(child, lark.Token)]
        return [unit for unit in direct if not terminals or unit.terminal in terminals]

    def _first(self, tree: _Tree) -> Unit:
        return self.found[min(map(int, tree.scan_values(lambda value: isinstance(value, lark.Token))))]

    def sentence(self, tree: _Tree) -> Sentence:
        sentence = Sentence(is_announced=bool(self._units(tree, "THEN", "HAVE")))
        for commands in _below(tree, "commands"):
            for command in _below(commands, "command"):
                opener = self._first(command)
                [body] = _below(command, "body")
                sentence.commands.append(self._body(opener.meaning, opener.token, body))
                for aside in _below(body, "aside"):
                    mood = "if" if opener.meaning == "if" else "assume"
                    sentence.commands.append(self._body(mood, self._first(aside).token, aside))
        for claim in _below(tree, "claim"):
            [conjunction] = _below(claim, "conjunction")
            sentence.claim = self._body("claim", self._first(conjunction).token, claim)
            for proviso in _below(claim, "proviso"):
                opener = self._first(proviso)
                sentence.proviso = self._body(opener.meaning, opener.token, proviso)
        return sentence

    def _body(self, mood: str, token: Token, tree: _Tree) -> Body:
        body = Body(mood, token, self._clauses(tree))
        quantifiers = [each for part in _below(tree, "leading", "trailing") for each in _below(part, "quantifier")]
        for quantifier in quantifiers + _below(tree, "narrowing"):
            body.ranges += [unit.node for unit in self._units(quantifier, "RANGE", "TERM")]
            body.guards += self._clauses(quantifier)
            for nominal in _below(quantifier, "nominal"):
                first, *others = self._units(quantifier, "RANGE", "TERM")
                if any(each.maths and "∈" not in each.maths.relations for each in others):
                    raise NotUnderstood("cannot tell how far the description after “for all” reaches", first.token)
                body.guards.append(Clause((first.node,), (self._nominal(nominal),)))
            is_denied = any(phrase.is_denied for clause in body.clauses for phrase in clause.description)
            opener = self._first(quantifier)
            if is_denied and opener.meaning != "any" and is_before(body.clauses[0].subjects[0].token, opener.token):
                raise NotUnderstood("“not … for all” can mean two things: write “for any”", opener.token)
        return body

    def _nominal(self, tree: _Tree) -> Phrase:
        return Phrase(tuple(Quality(unit.meaning, unit.token) for unit in self._units(tree)), {})

    def _clauses(self, tree: _Tree) -> list[Clause]:
        lists = _below(tree, "clauses", "conjunction")
        found = [self._clause(clause) for each in lists for clause in _below(each, "clause")]
        return [replace(each, joined_to=following.subjects[0]) for each, following in pairwise(found)] + found[-1:]

    def _clause(self, tree: _Tree) -> Clause:
        [holder] = _below(tree, "subjects") or [tree]
        subjects = tuple(unit.node for unit in self._units(holder, "RANGE", "FACT", "TERM"))
        phrases = [self._phrase(each) for part in _below(tree, "description") for each in _below(part, "phrase")]
        for denial in (each for part in _below(tree, "description") for each in _below(part, "denial")):
            phrases += [replace(self._phrase(each), is_denied=True) for each in _below(denial, "phrase")]
        phrases += map(self._nominal, _below(tree, "nominal"))
        for converging in _below(tree, "converging"):
            [verb] = self._units(converging)
            phrases.append(Phrase((Quality(verb.meaning, verb.token),), self._complements(converging)))
        for minimizing in _below(tree, "minimizing"):
            verb, function = self._units(minimizing)
            complements = {"of": function.node} | self._complements(minimizing)
            phrases.append(Phrase((Quality(verb.meaning, verb.token),), complements))
        return Clause(subjects, tuple(phrases), bool(self._units(tree, "ARTICLE")))

    def _phrase(self, tree: _Tree) -> Phrase:
        qualities = []
        for part in _below(tree, "quality", "unknown"):
            words = self._units(part, "QUALITY", "MEASURED", "WORD")
            constant = next((unit.node for unit in self._units(part) if unit.maths), None)
            meaning = " ".join(word.meaning for word in words)
            qualities.append(Quality(meaning, words[0].token, constant, part.data == "quality"))
        return Phrase(tuple(qualities), self._complements(tree))

    def _complements(self, tree: _Tree) -> dict[str, Node]:
        found = {}
        for preposition, term in map(self._units, _below(tree, "complement")):
            if preposition.meaning in found:
                raise NotUnderstood(f"“{preposition.meaning}” is said twice", preposition.token)
            found[preposition.meaning] = term.node
        return found


def _below(tree: _Tree, *rules: str) -> list[_Tree]:
    return [child for child in tree.children if isinstance(child, lark.Tree) and child.data in rules]
