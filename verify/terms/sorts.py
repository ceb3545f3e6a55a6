"""The types of terms. A scalar is a vector of the space `REAL`."""

from collections.abc import Mapping
from dataclasses import dataclass
from weakref import WeakValueDictionary


class IllTyped(TypeError):
    """A term that means nothing, such as a vector plus a scalar."""


_SPACES: "WeakValueDictionary[tuple[str, int | None, Space | None], Space]" = WeakValueDictionary()


@dataclass(frozen=True, init=False, eq=False)
class Space:
    """A real Hilbert space. With no `dimension` it stands for every one of dimension at least 1.

    Equal spaces are one object, as equal terms are.
    """

    name: str
    dimension: int | None = None
    values: "Space | None" = None  # for L², the space that its functions map into

    def __new__(cls, name: str, dimension: int | None = None, values: "Space | None" = None) -> "Space":
        space = _SPACES.get((name, dimension, values))
        if space is None:
            space = object.__new__(cls)
            vars(space).update(name=name, dimension=dimension, values=values)
            _SPACES[name, dimension, values] = space
        return space

    def __reduce__(self) -> tuple[type["Space"], tuple[str, int | None, "Space | None"]]:
        return Space, (self.name, self.dimension, self.values)

    @property
    def is_arbitrary(self) -> bool:
        return self.dimension is None and self.values is None

    def __str__(self) -> str:
        return {REAL: "a scalar", OUTCOMES: "an outcome"}.get(self, f"a vector in {self.name}")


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
class Family:
    """A function for each index: fᵢ, a network N(ω, ·) for each data point, or a sequence of random vectors."""

    index: Space
    domain: Space
    codomain: Space

    def __str__(self) -> str:
        return f"a family of functions from {self.domain.name} to {self.codomain.name}"


@dataclass(frozen=True)
class Subset:
    space: Space

    def __str__(self) -> str:
        return f"a subset of {self.space.name}"


@dataclass(frozen=True)
class Formula:
    def __str__(self) -> str:
        return "a statement"


Sort = Space | Operator | Map | Family | Subset | Formula

REAL = Space("ℝ", 1)
FORMULA = Formula()

# The one probability space of a statement, which is arbitrary. A random vector is a function on it.
# "For all ω" stands for "almost surely": a null set can be removed beforehand. Its vectors have no
# meaning as vectors, and do no harm, since any set lies in some Hilbert space.
OUTCOMES = Space("Ω", 0)


def square_integrable_space(values: Space) -> Space:
    return Space(f"L²({values.name})", None, values)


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
        case Family(index, domain, codomain):
            return (index, domain, codomain)
        case Subset(space):
            return (space,)
    return ()


def respace(sort: Sort, spaces: Mapping[Space, Space]) -> Sort:
    """The same sort over other spaces."""
    if isinstance(sort, Space):
        return _moved(sort, spaces)
    return type(sort)(*(_moved(space, spaces) for space in spaces_of(sort)))


def _moved(space: Space, spaces: Mapping[Space, Space]) -> Space:
    return spaces.get(space, space) if space.values is None else square_integrable_space(_moved(space.values, spaces))


def matching_spaces(pattern: Sort, actual: Sort) -> dict[Space, Space]:
    """What the pattern's arbitrary spaces would have to be."""
    found: dict[Space, Space] = {}
    for old, new in zip(spaces_of(pattern), spaces_of(actual), strict=False):
        if old.values is not None and new.values is not None:
            found |= matching_spaces(old.values, new.values)
        elif old.is_arbitrary:
            found[old] = new
    return found
