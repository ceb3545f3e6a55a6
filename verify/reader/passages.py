"""What a document's structure gives, whatever its format, and what is known of a claim or step once it is read."""

from dataclasses import dataclass, field

from verify.reader.tokens import Fault, Token, Tokens


@dataclass
class Passage:
    """One result as written."""

    kind: str  # "lemma", "theorem"…
    start: Token
    statement: Tokens
    title: str = ""
    label: str = ""
    number: str = ""
    proof: list[Token] = field(default_factory=list)
    fault: Fault | None = None  # in the structure of the statement
    proof_fault: Fault | None = None


@dataclass
class Layout:
    passages: list[Passage] = field(default_factory=list)
    outside: list[Token] = field(default_factory=list)  # the text that belongs to no result
    doubts: list[Fault] = field(default_factory=list)  # each governs the results that end after it
    strays: list[Token] = field(default_factory=list)  # where each proof of no known result starts


@dataclass(frozen=True)
class Part:
    """A claim or a step."""

    line: int
    column: int
    written: str = ""  # shown when there is no term
    fault: Fault | None = None  # why there is no term
    doubts: tuple[Fault, ...] = ()  # why its context is partial
