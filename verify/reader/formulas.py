"""Formulas as untyped syntax trees."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cache, lru_cache
from typing import Any

import lark
from lark.lexer import Lexer

from verify.reader.lexer import Lexeme, lex
from verify.reader.tokens import Token, Unread


@dataclass(frozen=True)
class Node:
    """`kind` is a rule of formula.lark, or a terminal for an operator or bracket. Rules that only wrap are left out.

    A "range" is a run of natural numbers, and a "ranging" is a sum, limit or expectation with what it reaches.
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


class Prepared(Lexer):
    """Hands Lark terminals that were found already. Each one's value is its position."""

    def __init__(self, _: object) -> None:
        pass

    def lex(self, terminals: Any) -> Iterator[lark.Token]:  # type: ignore[override]
        for position, terminal in enumerate(terminals):
            yield lark.Token(terminal, str(position))


@cache
def _parser() -> lark.Lark:
    return lark.Lark.open("formula.lark", rel_to=__file__, start="formula", parser="lalr", lexer=Prepared)


@lru_cache(maxsize=1024)
def parse(tokens: tuple[Token, ...], start: Token) -> Node:
    """`start` is where an empty formula is reported."""
    lexemes = lex(tokens)
    if not lexemes:
        raise Unread("an expression is missing here", start)
    try:
        tree = _parser().parse([lexeme.terminal for lexeme in lexemes])
    except lark.UnexpectedToken as error:
        if error.token.type == "$END":
            raise Unread(f"an expression is missing after {lexemes[-1].token.text}", lexemes[-1].token) from None
        token = lexemes[int(error.token)].token
        raise Unread(f"an expression is missing before {token.text}", token) from None
    return _node(tree, lexemes)


def _node(tree: lark.Tree[lark.Token] | lark.Token, lexemes: Sequence[Lexeme]) -> Node:
    if isinstance(tree, lark.Token):
        terminal, text, token = lexemes[int(tree)]
        return Node(terminal, token, text)
    kind, args = str(tree.data), tuple([_node(child, lexemes) for child in tree.children])
    first = args[0]
    if kind == "formula" and first.kind == "chain" and [each.text for each in first.args[1::2]] == ["="]:
        if counted := _range([first.args[2], *args[1:]]):  # k = 0, 1, …
            return Node("chain", first.token, "", (first.args[0], Node("RELATION", first.args[1].token, "∈"), counted))
    if kind == "bracket" and first.text == "\\{" and (counted := _range(args[1].parts("formula"))):
        return counted
    match kind:
        case "formula" | "chain" | "sum" | "term" | "product" | "factor" if len(args) == 1:
            return first
        case "group" if first.kind in ("letter", "number", "name"):
            return first
        case "number" | "letter" | "name" | "mark" | "prime":
            return Node(kind, first.token, first.text)
        case "bracket":
            return Node(kind, first.token, first.text + args[2].text, (args[1],))
        case "sign" | "sup" | "sub" | "fraction" | "root" | "integral":
            return Node(kind, first.token, first.text if kind == "sign" else "", args[1:])
    return Node(kind, first.token, "", args)


def _range(entries: Sequence[Node]) -> Node | None:
    """0, 1, … or 1, …, n, as its first number and any last one."""
    dots = next((at for at, entry in enumerate(entries) if entry.is_name("…")), 0)
    start, end = entries[:dots], entries[dots + 1 :]
    if not start or len(end) > 1 or not all(each.kind == "number" and each.text.isdigit() for each in start):
        return None
    is_consecutive = all(int(each.text) == int(start[0].text) + at for at, each in enumerate(start))
    return Node("range", start[0].token, "", (start[0], *end)) if is_consecutive else None
