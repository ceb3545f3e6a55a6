"""What a document's structure gives, whatever its format, and what is known of a claim or step once it is read."""

from dataclasses import dataclass, field

from verify.reader.directives import Directive
from verify.reader.expansion import Definitions
from verify.reader.tokens import Fault, Token, Tokens


@dataclass(eq=False)
class Passage:
    """One result or assumption as written."""

    kind: str  # "lemma", "theorem"…
    start: Token
    statement: Tokens
    title: str = ""
    label: str = ""
    number: str = ""  # as the author typed it
    printed: str = ""  # the number that LaTeX gives it, where that is known
    proof: list[Token] = field(default_factory=list)
    fault: Fault | None = None  # in the structure of the statement
    is_nested: bool = False  # within the proof of another result, whose hypotheses it may share
    proof_fault: Fault | None = None
    proof_titles: list[tuple[str, Token]] = field(default_factory=list)


@dataclass
class Layout:
    passages: list[Passage] = field(default_factory=list)
    assumptions: list[Passage] = field(default_factory=list)
    outside: list[Token] = field(default_factory=list)  # the text that belongs to none of those
    strays: list[Passage] = field(default_factory=list)  # proofs of no known result
    directives: list[Directive] = field(default_factory=list)
    sections: list[tuple[Token, int]] = field(default_factory=list)  # each heading, and its depth
    definitions: Definitions | None = None


@dataclass(frozen=True)
class Part:
    """A claim, a part of one, or a step."""

    line: int
    column: int
    written: str = ""  # shown when there is no term
    fault: Fault | None = None  # why there is no term
    doubts: tuple[Fault, ...] = ()  # why its context is partial
    label: str = ""  # of a part of a claim


def where(at: Token | Fault) -> tuple[int, int]:
    return at.line, at.column


def last_place(tokens: Tokens, start: Token) -> tuple[int, int]:
    return where(next((token for token in reversed(tokens) if not token.is_blank), start))
