"""The types of terms. A scalar is a vector of the space `REAL`."""

from collections.abc import Mapping
from dataclasses import dataclass


class IllTyped(TypeError):
    """A term that means nothing, such as a vector plus a scalar."""


@dataclass(frozen=True)
class Space:
    """A real Hilbert space. With no `dimension` it stands for every one of dimension at least 1."""

    name: str
    dimension: int | None = None

    def __str__(self) -> str:
        return "a scalar" if self == REAL else f"a vector in {self.name}"


@dataclass(frozen=True)
class Operator:
    """A bounded linear operator."""

    domain: Space
    codomain: Space

    def __str__(self) -> str:
        return f"an operator from {self.domain.name} to {self.codomain.name}"


@dataclass(frozen=True)
class Map:
    """Any function that is defined on its whole domain."""

    domain: Space
    codomain: Space

    def __str__(self) -> str:
        return f"a function from {self.domain.name} to {self.codomain.name}"


@dataclass(frozen=True)
class Subset:
    space: Space

    def __str__(self) -> str:
        return f"a subset of {self.space.name}"


@dataclass(frozen=True)
class Formula:
    def __str__(self) -> str:
        return "a statement"


Sort = Space | Operator | Map | Subset | Formula

REAL = Space("ℝ", 1)
FORMULA = Formula()


def euclidean(dimension: int) -> Space:
    if dimension < 1:
        raise IllTyped("a space has dimension at least 1")
    return REAL if dimension == 1 else Space(f"ℝ^{dimension}", dimension)


def spaces_of(sort: Sort) -> tuple[Space, ...]:
    match sort:
        case Space():
            return (sort,)
        case Operator(domain, codomain) | Map(domain, codomain):
            return (domain, codomain)
        case Subset(space):
            return (space,)
    return ()


def respace(sort: Sort, spaces: Mapping[Space, Space]) -> Sort:
    """The same sort over other spaces."""
    if isinstance(sort, Space):
        return spaces.get(sort, sort)
    return type(sort)(*(spaces.get(space, space) for space in spaces_of(sort)))
