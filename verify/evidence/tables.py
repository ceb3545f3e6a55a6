"""Sorts, terms and goals, as rows that refer to earlier rows by number."""

import re
from collections.abc import Callable, Container, Iterable, Iterator
from dataclasses import fields
from functools import lru_cache
from typing import Any, TypeVar, get_args

from verify.evidence import reading
from verify.evidence.reading import (
    BadEvidence,
    all_earlier,
    count,
    earlier,
    field,
    name,
    quoted,
    rational,
    read_table,
)
from verify.properties import PROPERTIES
from verify.terms import OUTCOMES, Goal, Op, Sort, Space, Term, euclidean
from verify.terms.sorts import spaces_of, square_integrable_space

# The stored names. A test lists those that were released, which must stay readable if the code's names change.
OPS = {op.name.lower(): op for op in Op}
SORTS = {kind.__name__.lower(): kind for kind in get_args(Sort) if kind is not Space}

_OP_NAMES = {op: stored for stored, op in OPS.items()}
_SORT_NAMES = {kind: stored for stored, kind in SORTS.items()}
_WITH_SORT = frozenset({Op.ZERO, Op.IDENTITY, Op.WHOLE})
_WITH_NAME = frozenset({Op.NAMED, Op.ELEMENTARY, Op.HAS})
_WITH_DATA = _WITH_SORT | _WITH_NAME | {Op.VARIABLE, Op.NUMBER}
_EUCLIDEAN = re.compile(r"ℝ(\^?[\d⁰¹²³⁴⁵⁶⁷⁸⁹]+)?")
_MAX_NESTED_SPACES = 8

Node = TypeVar("Node")


def children_first(root: Node, children: Callable[[Node], Iterable[Node]], done: Container[Node]) -> Iterator[Node]:
    """The nodes of an acyclic graph that are not yet `done`, without recursion. The caller adds each to `done`."""
    pending = [(root, False)]
    while pending:
        node, is_ready = pending.pop()
        if node in done:
            continue
        if is_ready:
            yield node
        else:
            pending.append((node, True))
            pending += [(child, False) for child in reversed([*children(node)])]


class TableWriter:
    def __init__(self) -> None:
        self.sorts: list[list[object]] = []
        self.terms: list[list[object]] = []
        self._sorts: dict[Sort, int] = {}
        self._terms: dict[Term, int] = {}

    def sort(self, sort: Sort) -> int:
        if sort not in self._sorts:
            row = self._sort_row(sort)
            self._sorts[sort] = len(self.sorts)
            self.sorts.append(row)
        return self._sorts[sort]

    def _sort_row(self, sort: Sort) -> list[object]:
        if not isinstance(sort, Space):
            return [_SORT_NAMES[type(sort)], *map(self.sort, spaces_of(sort))]
        if sort.values is not None:
            return ["l2", self.sort(sort.values)]
        if sort == OUTCOMES:
            return ["outcomes"]
        if sort.dimension and sort == euclidean(sort.dimension):
            return ["euclidean", sort.dimension]
        return ["space", sort.name, sort.dimension]

    def term(self, root: Term) -> int:
        if root not in self._terms:
            for term in children_first(root, lambda term: term.args, self._terms):
                self._terms[term] = len(self.terms)
                self.terms.append([_OP_NAMES[term.op], *self._data(term), *(self._terms[arg] for arg in term.args)])
        return self._terms[root]

    def _data(self, term: Term) -> list[object]:
        if term.op is Op.VARIABLE:
            return [term.name, self.sort(term.sort)]
        if term.op is Op.NUMBER or term.op in _WITH_NAME:
            return [str(term.data)]
        if term.op in _WITH_SORT:
            return [self.sort(term.data)]
        if term.data is not None:
            raise TypeError(f"the data of {term.op.value} has no stored form")
        return []

    def several(self, terms: Iterable[Term]) -> list[int]:
        return list(map(self.term, terms))

    def goal(self, goal: Goal) -> dict[str, object]:
        return {"hypotheses": self.several(goal.hypotheses), "conclusion": self.term(goal.conclusion)}


@lru_cache(maxsize=1 << 12)
def _require_property(term: Term) -> None:
    """`Term` leaves a property's arguments to the property, and the kernel and the certifier rely on it."""
    make, (subject, *rest) = PROPERTIES[term.data], term.args
    count = make.has_parameter + make.has_slope
    if len(rest) != count + make.has_domain or not isinstance(subject.sort, make.subject):
        raise BadEvidence(f"these are not the arguments of the property {quoted(term.data)}")
    make(subject, *rest[:count], on=rest[-1] if make.has_domain else None)


class TableReader:
    def __init__(self, record: object, largest: int) -> None:
        self._sorts: list[Sort] = []
        self._terms: list[Term] = []
        self._extents: dict[Term, tuple[int, int]] = {}  # depth, and size when written out
        self._largest = largest
        read_table(record, "sorts", self._sorts, self._sort_row)
        read_table(record, "terms", self._terms, self._term_row)

    def term(self, index: object) -> Term:
        return earlier(self._terms, index)

    def several(self, indices: object) -> tuple[Term, ...]:
        return all_earlier(self._terms, indices)

    def space(self, index: object) -> Space:
        sort = earlier(self._sorts, index)
        if not isinstance(sort, Space):
            raise BadEvidence(f"sorts[{index}] is not a space")
        return sort

    def goal(self, stored: object) -> Goal:
        return Goal(self.several(field(stored, "hypotheses", list)), self.term(field(stored, "conclusion", int)))

    def _sort_row(self, row: list[Any]) -> Sort:
        match row:
            case ["outcomes"]:
                return OUTCOMES
            case ["euclidean", dimension]:
                return euclidean(count(dimension, 1))
            case ["l2", values] if self.space(values).name.count("L²") < _MAX_NESTED_SPACES:
                return square_integrable_space(self.space(values))
            case ["space", label, dimension]:
                # The text gives no dimension beside a name that starts with ℝ.
                if _EUCLIDEAN.fullmatch(name(label)) or (dimension is not None and label.startswith("ℝ")):
                    raise BadEvidence(f"a space that is not Euclidean has the name {label}")
                return Space(label, None if dimension is None else count(dimension, 1))
            case [str(kind), *spaces] if kind in SORTS and len(spaces) == len(fields(SORTS[kind])):
                sort: Sort = SORTS[kind](*map(self.space, spaces))
                return sort
        raise BadEvidence(f"{quoted(row)} is not a sort")

    def _term_row(self, row: list[Any]) -> Term:
        op = OPS.get(row[0]) if row and isinstance(row[0], str) else None
        if op is None:
            raise BadEvidence(f"{quoted(row)} is not a construct that this release knows")
        data, rest = self._data(op, row[1:]) if op in _WITH_DATA else (None, row[1:])
        args = all_earlier(self._terms, rest)
        depth, size = 1, 1
        for arg in args:
            below, within = self._extents[arg]
            depth, size = below + 1 if below >= depth else depth, size + within
        if depth > reading.MAX_DEPTH:
            raise BadEvidence(f"a term is nested more than {reading.MAX_DEPTH:,} deep")
        if size > self._largest:
            raise BadEvidence(f"a term has more than {self._largest:,} symbols when it is written out")
        term = Term(op, args, data)
        if op is Op.HAS:
            _require_property(term)
        if len(term.free) > reading.MAX_VARIABLES:
            raise BadEvidence(f"a term has more than {reading.MAX_VARIABLES:,} variables")
        self._extents[term] = depth, size
        return term

    def _data(self, op: Op, cells: list[Any]) -> tuple[object, list[Any]]:
        """And the cells after it."""
        if op is Op.VARIABLE and len(cells) == 2:
            return (name(cells[0]), earlier(self._sorts, cells[1])), []
        if op is Op.NUMBER and len(cells) == 1:
            return rational(cells[0]), []
        if op in _WITH_SORT and len(cells) == 1:
            return earlier(self._sorts, cells[0]), []
        if op in _WITH_NAME and cells:
            if op is Op.HAS and name(cells[0]) not in PROPERTIES:
                raise BadEvidence(f"{quoted(cells[0])} is not a property that this release knows")
            return name(cells[0]), cells[1:]
        return None, cells
