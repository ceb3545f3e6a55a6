"""Formulas as untyped syntax trees."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import lru_cache, partial

from verify.reader import peg
from verify.reader.lexer import Lexeme, lex
from verify.reader.notation import FRACTIONS, LISTED_INDEX
from verify.reader.tokens import MAX_STEPS, Token, Unread, unsupported

MAX_LISTED = 4  # terms before an ellipsis

_OPERANDS = ("NUMBER", "LETTER", "NAME", "PRIME")
_ORDER = r"(?:\^(?:[\dx]|\{[\dx]\}))?"
_LEIBNIZ = re.compile(
    rf"F\{{d{_ORDER}(?:x(?:[^{{}}]|\{{[^{{}}]*\}})*)?\}}\{{dx|(?<![x_^])d{_ORDER}(?:x[\w()]{{0,8}})?/dx"
)


@dataclass(frozen=True)
class Node:
    """`kind` is a rule of formula.peg, or a terminal for an operator or bracket. Rules that only wrap are left out.

    A "range" is a run of natural numbers, and a "ranging" is a sum, limit or expectation with what it reaches.
    The index that stands for a list such as x_1, …, x_n is a letter with its range as an argument.
    """

    kind: str
    token: Token
    text: str = ""
    args: tuple["Node", ...] = ()

    def __str__(self) -> str:
        """The same for the same formula, wherever it is written."""
        return f"{self.kind}[{self.text}{' '.join(map(str, self.args))}]"

    def walk(self) -> Iterator["Node"]:
        yield self
        for arg in self.args:
            yield from arg.walk()

    def parts(self, kind: str) -> tuple["Node", ...]:
        """Its arguments if it is of this kind, and otherwise itself alone."""
        return self.args if self.kind == kind else (self,)

    @property
    def atom(self) -> "Node":
        return self.parts("factor")[0]

    @property
    def scripts(self) -> tuple["Node", ...]:
        return self.parts("factor")[1:]

    def is_name(self, *names: str) -> bool:
        return self.atom.kind == "name" and self.atom.text in names

    def is_bracket(self, *pairs: str) -> bool:
        return self.atom.kind == "bracket" and self.atom.text in pairs

    @property
    def entries(self) -> tuple["Node", ...]:
        """Of a bracket: what its commas separate."""
        return self.atom.args[0].parts("formula")


@lru_cache(maxsize=4 * MAX_STEPS)  # a proof is read several times over
def parse(tokens: tuple[Token, ...], start: Token) -> Node:
    """`start` is where an empty formula is reported."""
    lexemes = lex(tokens)
    if not lexemes:
        raise Unread("an expression is missing here", start)
    if derivative := _LEIBNIZ.search("".join(map(_outline, lexemes))):
        raise unsupported("a derivative written with differentials", lexemes[derivative.start()].token)
    try:
        node: Node = peg.parse("formula.peg", [*(each.terminal for each in lexemes), "_END"], partial(_node, lexemes))
    except peg.NoParse as error:
        side, token = "after" if error.position == len(lexemes) else "before", lexemes[: error.position + 1][-1].token
        raise Unread(f"an expression is missing {side} {token.text}", token) from None
    return node


def _outline(lexeme: Lexeme) -> str:
    """One character, with x for any letter but d and F for a fraction."""
    if lexeme.token.text in FRACTIONS:
        return "F"
    if len(lexeme.text) == 1 and lexeme.text.isalpha():
        return "d" if lexeme.text == "d" else "x"
    return lexeme.text if len(lexeme.text) == 1 else "0" if lexeme.text.isdigit() else "?"


def _node(lexemes: Sequence[Lexeme], rule: str, start: int, args: tuple[Node, ...]) -> Node:
    if not args:
        return Node(rule.lower() if rule in _OPERANDS else rule, lexemes[start].token, lexemes[start].text)
    kind = "sign" if rule == "signed_product" else rule
    if kind in ("formula", "sum") and any(each.is_name("…") for each in args):
        args = _with_lists(args) if kind == "formula" else _with_sums(args)
    if kind == "chain":
        args = tuple(_counted(each) if at and args[at - 1].text == "∈" else each for at, each in enumerate(args))
    first = args[0]
    if kind == "formula" and first.kind == "chain" and [each.text for each in first.args[1::2]] == ["="]:
        if counted := _range([first.args[2], *args[1:]]):  # k = 0, 1, …
            return Node("chain", first.token, "", (first.args[0], Node("RELATION", first.args[1].token, "∈"), counted))
    if kind == "bracket" and first.text == "\\{" and (counted := _range(args[1].parts("formula"))):
        return counted
    if kind == "bracket" and first.text == "⟨" and [each.text for each in args[1].parts("chain")[1::2]] == ["∣"]:
        args = (first, Node("formula", args[1].token, "", args[1].args[::2]), args[2])
    if kind == "product":
        args = _with_gradients(args)
    match kind:
        case "factor" if len(args) == 1 and first.kind == "group" and first.args[0].kind == "factor":
            return first.args[0]
        case "whole" | "formula" | "chain" | "sum" | "term" | "product" | "factor" if len(args) == 1:
            return first
        case "group" if first.kind in ("letter", "number", "name", "bracket"):
            return first
        case "mark":
            return Node(kind, first.token, first.text)
        case "bracket":
            return Node(kind, first.token, first.text + args[2].text, (args[1],))
        case "integral":  # the t of dt is no use of that letter
            return Node(kind, first.token, "", (*args[1:-1], replace(args[-1], kind="LETTER")))
        case "sign" | "sup" | "sub" | "fraction" | "root":
            return Node(kind, first.token, first.text if kind == "sign" else "", args[1:])
    return Node(kind, first.token, "", args)


def _with_gradients(factors: Sequence[Node]) -> tuple[Node, ...]:
    """The braces of ∇{f(x)} are not printed."""
    found: list[Node] = []
    for factor in factors:
        if found and found[-1].is_name("∇") and factor.atom.kind == "group" and factor.atom.args[0].kind == "product":
            *start, last = factor.atom.args[0].args
            found += start
            factor = (
                Node("factor", last.token, "", (*last.parts("factor"), *factor.scripts)) if factor.scripts else last
            )
        found.append(factor)
    return tuple(found)


def _range(entries: Sequence[Node]) -> Node | None:
    """0, 1, … or 1, …, n, as its first number and any last one."""
    dots = next((at for at, entry in enumerate(entries) if entry.is_name("…")), 0)
    start, end = entries[:dots], entries[dots + 1 :]
    if not start or len(end) > 1 or not all(each.kind == "number" and each.text.isdigit() for each in start):
        return None
    is_consecutive = all(int(each.text) == int(start[0].text) + at for at, each in enumerate(start))
    end = [each for each in end if not each.is_name("∞")]
    return Node("range", start[0].token, "", (start[0], *end)) if is_consecutive else None


def _counted(node: Node) -> Node:
    """[n], ℕ_{>0} and ℤ_{≥0} as ranges."""
    one = Node("number", node.token, "1")
    if node.kind == "bracket" and node.text == "[]" and len(node.entries) == 1:
        return Node("range", node.token, "", (one, node.entries[0]))
    if node.is_name("N", "Z") and len(node.scripts) == 1 and node.scripts[0].args:
        mark = node.scripts[0].args[0].text
        if mark in (">0", "≥1", "++") or (node.is_name("N") and mark in ("+", "*")):
            return Node("range", node.token, "", (one,))
        if mark == "≥0":
            return Node("range", node.token, "", (replace(one, text="0"),))
    return node


def _general_term(start: Sequence[Node], last: Node) -> tuple[Node, Node] | None:
    """The x_i of x_1, x_2, …, x_n, and its range. The terms differ only in their subscripts."""
    index = Node("letter", last.token, LISTED_INDEX)
    ends: list[tuple[Node, Node]] = []

    def merged(early: Node, late: Node) -> Node | None:
        if str(early) == str(late):
            return early
        if early.kind == late.kind == "sub" and early.args[0].kind == "number":
            ends.append((early.args[0], late.args[0]))
            return replace(early, args=(index,))
        if (early.kind, early.text, len(early.args)) != (late.kind, late.text, len(late.args)):
            return None
        parts = list(map(merged, early.args, late.args))
        return replace(early, args=tuple(filter(None, parts))) if all(parts) else None

    firsts = []
    for each in start:
        ends.clear()
        term = merged(each, last)
        if term is None or len({(str(early), str(late)) for early, late in ends}) != 1:
            return None
        firsts.append(ends[0][0])
    counted = _range([*firsts, Node("name", last.token, "…"), ends[0][1]]) if firsts else None
    return (term, counted) if term and counted else None


def _run(parts: Sequence[Node], last: Node) -> tuple[int, Node, Node] | None:
    """How many of the last parts lead up to the ellipsis, with their general term and range."""
    for count in range(min(len(parts), MAX_LISTED), 0, -1):
        if found := _general_term(parts[-count:], last):
            return count, *found
    return None


def _with_lists(entries: Sequence[Node]) -> tuple[Node, ...]:
    """x_1, …, x_n becomes one term, whose index holds its range."""
    found: list[Node] = []
    for entry in entries:
        last, *rest = entry.parts("chain")
        if found and found[-1].is_name("…") and last.atom.kind == "letter" and (run := _run(found[:-1], last)):
            count, term, counted = run
            del found[-count - 1 :]
            scripts = [
                replace(each, args=(replace(each.args[0], args=(counted,)),)) if each.kind == "sub" else each
                for each in term.scripts
            ]
            term = replace(term, args=(term.atom, *scripts))
            entry = Node("chain", term.token, "", (term, *rest)) if rest else term
        found.append(entry)
    return tuple(found)


def _with_sums(parts: Sequence[Node]) -> tuple[Node, ...]:
    """a_1 + … + a_n, where nothing else is added, becomes a sum with its sign."""
    summands, last = parts[:-4:2], parts[-1]
    if len(parts) < 5 or not parts[-3].is_name("…") or any(sign.text != "+" for sign in parts[1::2]):
        return tuple(parts)
    if (found := _general_term(summands, last)) is None or len(found[1].args) != 2:
        return tuple(parts)
    term, (first, end), at = found[0], found[1].args, parts[0].token
    below = Node("chain", at, "", (Node("letter", at, LISTED_INDEX), Node("RELATION", at, "="), first))
    sign = Node("factor", at, "", (Node("name", at, "sum"), Node("sub", at, "", (below,)), Node("sup", at, "", (end,))))
    return (Node("product", at, "", (sign, Node("bracket", at, "()", (term,)))),)
