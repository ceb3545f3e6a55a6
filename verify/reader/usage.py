"""A first look at a result's formulas, with no types: which letters are indices, sequences and random."""

import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from itertools import pairwise

from verify.reader import names
from verify.reader.formulas import Node
from verify.reader.notation import COUNTING_LETTERS, INDEX_LETTERS, LISTED_INDEX, MEANS

_TERM_NAME = re.compile(r"([^_]+)_([^*′⁺⁻]+)([*′⁺⁻]*)")


@dataclass
class Usage:
    """A sequence's name ends in "_", as in "x_"."""

    indices: set[str] = field(default_factory=set)  # natural numbers, declared or not
    sequences: set[str] = field(default_factory=set)
    random: set[str] = field(default_factory=set)
    driven: set[str] = field(default_factory=set)  # random only because an equation makes them so
    equations: dict[str, list[Node]] = field(default_factory=dict)  # the right sides of each sequence's
    unquantified: set[str] = field(default_factory=set)  # indices that the claim may share with a hypothesis
    is_one_step: bool = False  # as in "Let x_k ∈ H", which may be about one k
    may_start_at_one: bool = False
    spans: dict[str, Node] = field(default_factory=dict)  # the range of each sequence that is listed as x_1, …, x_n
    summed: dict[str, dict[str, Node]] = field(default_factory=dict)  # the sums that give each index a range
    counts: set[str] = field(default_factory=set)  # the n of [n] and 1, …, n
    partial: set[str] = field(default_factory=set)  # the functions whose "dom" is written
    differentiated: set[str] = field(default_factory=set)  # the names that follow ∇

    def key(self, name: str) -> str:
        """The sequence that x_0 or x_k belongs to. Any other name is its own."""
        match = _TERM_NAME.fullmatch(name)
        if match and (match[2].isdigit() or match[2] in self.indices) and f"{match[1]}{match[3]}_" in self.sequences:
            return f"{match[1]}{match[3]}_"
        return name

    def sequence_of(self, node: Node) -> str | None:
        """If the node starts with a term of a sequence."""
        if (found := indexed(node)) is None or found[0] not in self.sequences:
            return None
        name, index = found
        return name if names.mentioned(index) <= self.indices and _is_index_like(index) else None

    def subject(self, node: Node) -> str | None:
        """The symbol or sequence that a node names, if it is nothing more."""
        is_bare = all(names.suffix(script) for script in names.ordered_scripts(node)[1:])
        return (is_bare and self.sequence_of(node)) or names.name_of(node)

    def indices_in(self, node: Node) -> set[str]:
        return {part.text for part in node.walk() if part.kind == "letter"} & self.indices

    def placed_elsewhere(self, nodes: Sequence[Node]) -> set[str]:
        """The names that are declared to be something other than natural numbers."""
        parts = [part for node in nodes for part in node.walk()]
        return {name for part in parts for name, where in _placed(part) if not is_counting(where)}

    def survey(self, nodes: Sequence[Node], listed: Iterable[Node] = (), taken: Iterable[str] = ()) -> None:
        """`listed` has terms of what is said to be a sequence. The names in `taken` keep their meanings."""
        parts = [part for node in nodes for part in node.walk()]
        taken = set(taken)
        self._note_forms(parts)
        barred = (taken | self.placed_elsewhere(nodes)) - self.indices
        numbered = {
            f"{match[1]}{match[3]}_" for match in map(_TERM_NAME.fullmatch, taken) if match and match[2].isdigit()
        }
        terms = [found for found in map(indexed, parts) if found and _is_index_like(found[1])]
        found = {name for part in parts for name, where in _placed(part) if is_counting(where)}
        found.update(*map(_counted, parts), *(names.mentioned(each[1]) for each in filter(None, map(indexed, listed))))
        for _, index in terms:
            found |= names.mentioned(index) & (INDEX_LETTERS if index.kind == "letter" else COUNTING_LETTERS)
        self.indices |= found - barred
        for name, index in terms:
            if names.mentioned(index) & self.indices and name not in numbered:
                self.sequences.add(name)
        for name, index in terms:
            if name in self.sequences:
                self.indices |= (names.mentioned(index) & COUNTING_LETTERS) - barred

    def _note_forms(self, parts: Sequence[Node]) -> None:
        for part in parts:
            if (term := indexed(part)) and term[1].text == LISTED_INDEX and term[1].args:
                if str(self.spans.setdefault(term[0], term[1].args[0])) != str(term[1].args[0]):
                    self.spans[term[0]] = Node("range", part.token)  # two ranges, of which neither can be taken
            if part.kind == "range":
                self.counts |= names.mentioned(part)
            if part.kind == "letter" and part.text.startswith("dom "):
                self.partial.add(part.text.removeprefix("dom "))
            if part.kind == "product":
                following = (each for before, each in pairwise(part.args) if before.is_name("∇"))
                self.differentiated.update(filter(None, map(names.name_of, following)))
            if part.is_name("sum") and part.scripts and (below := names.ordered_scripts(part)[0]).kind == "sub":
                if below.args[0].kind == "chain" and (index := names.name_of(below.args[0].args[0])):
                    self.summed.setdefault(index, {})[str(part)] = part

    def note_hypotheses(self, nodes: Sequence[Node]) -> None:
        """What is set equal to something random is random."""
        equations = []
        starts = set()
        for part in (part for node in nodes for part in node.walk()):
            if self.sequence_of(part) and (term := indexed(part)):
                starts.add(term[1].text)
            if part.is_bracket("()", "\\{\\}") and part.scripts:
                starts |= {each.text for script in part.scripts for each in script.walk() if each.kind == "number"}
            for left, sign, right in names.links(part):
                if sign.text in ("=", ":=") and (name := self.subject(left)):
                    equations.append((name, right))
                    self.equations.setdefault(name, []).append(right)
                is_update = any(each.is_name("∂", "argmin") for each in right.walk())
                if sign.text == "∈" and self.sequence_of(left) and not is_update:
                    self.is_one_step |= bool(self.indices_in(left) - {LISTED_INDEX})
        self.may_start_at_one |= "1" in starts and "0" not in starts
        while driven := {name for name, right in equations if self.is_random(right)} - self.random:
            self.random |= driven
            self.driven |= driven

    def is_random(self, node: Node) -> bool:
        """It has a random symbol outside every expectation, or a conditional one."""
        if node.atom.kind == "letter":
            known = {self.sequence_of(node), *names.mentioned(node)}
            return not self.random.isdisjoint(known) or any(map(self.is_random, node.scripts))
        parts = list(node.args)
        while parts:
            part = parts.pop(0)
            if node.kind == "product" and part.is_name(*MEANS) and parts:
                if any(each.text == "∣" for each in parts[0].walk()):
                    return True
                parts = parts[1:] if parts[0].is_bracket("[]", "()", "\\{\\}") else []
            elif self.is_random(part):
                return True
        return False


def indexed(node: Node) -> tuple[str, Node] | None:
    """The name that x_{k+1} or x'_0 would have as a sequence, and its index."""
    scripts = names.ordered_scripts(node)
    if node.atom.kind != "letter" or not scripts or scripts[0].kind != "sub" or scripts[0].args[0].kind == "mark":
        return None
    marks = "".join(names.suffix(script) or "" for script in scripts[1:])
    return f"{node.atom.text}{marks}_", scripts[0].args[0]


def has_subscript(node: Node, name: str) -> bool:
    """Unlike φ(t), which a minimum over 0 ≤ t ≤ 1 takes at every real t."""
    return any(name in names.mentioned(term[1]) for term in map(indexed, node.walk()) if term)


def listed_term(node: Node) -> Node | None:
    """The a_k of (a_k), {a_k} or (a_k)_{k ≥ 0}."""
    inside = node.entries[0] if node.is_bracket("()", "\\{\\}") and len(node.entries) == 1 else node
    return inside if indexed(inside) else None


def is_counting(domain: Node) -> bool:
    return domain.is_name("N") or domain.kind == "range"


def _is_index_like(index: Node) -> bool:
    """Unlike the subscripts of L_{max} and a_{ij}."""
    if index.kind == "product":
        return index.args[0].kind == "number"
    return index.kind in ("letter", "number", "sum", "sign")


def _placed(node: Node) -> Iterator[tuple[str, Node]]:
    """The names that a formula puts in a set or space."""
    waiting: list[Node] = []
    for part in node.parts("formula"):
        left, *rest = part.parts("chain")
        waiting.append(left)
        if rest and rest[0].text in ("∈", ":") and not rest[1].is_name("Z"):
            yield from ((name, rest[1]) for name in map(names.name_of, waiting) if name)
        waiting = [] if rest else waiting


def _counted(node: Node) -> set[str]:
    """The index and limits of a sum, or the end of 1, …, n."""
    if node.kind == "range":
        return names.mentioned(node)
    if node.kind == "product" and node.args[0].is_name("min", "max") and node.args[0].scripts:
        below = {name for script in node.args[0].scripts for name in names.mentioned(script)}
        sides = [side for first in node.args[0].scripts[0].args for side in first.parts("chain")[::2]]
        index = names.name_of(sides[len(sides) == 3]) if sides else None
        is_run = index is not None and any(has_subscript(part, index) for part in node.args[1:])
        return below & COUNTING_LETTERS if is_run else set()
    if not node.is_name("sum"):
        return set()
    return {name for script in node.scripts for name in names.mentioned(script)}
