"""Symbols that a proof's prose gives a new meaning, so that they keep none of their hypotheses."""

from collections.abc import Sequence
from itertools import pairwise

from verify.reader import names
from verify.reader.clauses import subjects_of
from verify.reader.formulas import Node
from verify.reader.prose import Item, Maths, Word
from verify.reader.sentences import Clause, formulas_in, spoken
from verify.reader.wording import EVERY, REDEFINING


def _after(items: Sequence[Item], words: frozenset[str]) -> list[Node]:
    said = pairwise(spoken(items))
    return formulas_in(
        [each for word, each in said if isinstance(each, Maths) and isinstance(word, Word) and word.text in words]
    )


def subject_names(node: Node) -> list[str]:
    return list(filter(None, map(names.name_of, subjects_of(Clause((node,))))))


def ranges(items: Sequence[Item]) -> list[Node]:
    """The formulas after "for all"."""
    return [node for node in _after(items, EVERY) if any(part.kind == "chain" for part in node.parts("formula"))]


def redefined(items: Sequence[Item]) -> list[Node]:
    return _after(items, REDEFINING)
