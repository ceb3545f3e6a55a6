"""What a parsed sentence is made of: commands, clauses and quantifiers. Its formulas have no types yet."""

from dataclasses import dataclass, field

from verify.reader import names
from verify.reader.formulas import Node
from verify.reader.notation import ORDERS
from verify.reader.passages import where
from verify.reader.tokens import Token


@dataclass(frozen=True)
class Quality:
    meaning: str  # one of phrases.py's, or the words themselves when they are not known
    token: Token
    constant: Node | None = None
    is_known: bool = True
    is_restated: bool = False  # "that is" follows, with the author's own definition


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
    mood: str  # "let", "define", "assume", "if" or "claim"; after a claim also "where"
    token: Token
    clauses: list[Clause] = field(default_factory=list)
    ranges: list[Node] = field(default_factory=list)  # after "for all"
    guards: list[Clause] = field(default_factory=list)  # after "for all … such that"
    probability: Node | None = None  # after "with probability at least"

    @property
    def bound(self) -> set[str]:
        return {names.name_of(subject) or "" for node in self.ranges for subject in subjects_in(node)}

    @property
    def mentioned(self) -> set[str]:
        """The names and index letters in its clauses."""
        nodes = [node for clause in self.clauses for node in clause.nodes]
        letters = {part.text for node in nodes for part in node.walk() if part.kind == "letter"}
        bases = {part.atom.text for node in nodes for part in node.walk() if part.scripts and names.name_of(part)}
        return (letters - bases).union(*(names.mentioned(node) for node in nodes))


@dataclass
class Sentence:
    commands: list[Body] = field(default_factory=list)
    claims: list[Body] = field(default_factory=list)  # for an equivalence, one with its quantifiers and no clause
    sides: list[list[Body]] = field(default_factory=list)  # of an equivalence
    provisos: list[Body] = field(default_factory=list)  # what a claim presupposes, and the conditions after it
    is_announced: bool = False  # its claim follows a word such as "then"

    @property
    def claim(self) -> Body | None:
        return self.claims[0] if self.claims else None


def subjects_in(node: Node) -> list[Node]:
    """What a formula is about: x and y in "x, y ∈ H", and t in "0 < t < 1"."""
    found = []
    for part in node.parts("formula"):
        sides = part.parts("chain")[::2]
        is_bounded = len(sides) > 1 and part.args[1].text in ORDERS and (len(sides) > 2 or not names.name_of(sides[0]))
        found.append(sides[1] if is_bounded else sides[0])
    return found


def tail_of(node: Node) -> list[str]:
    """What a declaration says after its subject, as the ": H → ℝ" of "f : H → ℝ"."""
    return [str(part) for part in node.parts("formula")[-1].parts("chain")[1:]]


def has_relation(node: Node) -> bool:
    return any(part.kind == "chain" for part in node.parts("formula"))


def is_before(first: Token, second: Token) -> bool:
    return where(first) < where(second)


def subjects_of(clause: Clause) -> list[Node]:
    return [subject for node in clause.subjects for subject in subjects_in(node)]
