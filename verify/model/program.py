"""A map from ℝⁿ to ℝᵐ as a list of operations, each on the results of earlier ones. Trusted."""

from dataclasses import dataclass
from typing import NamedTuple

from flint import fmpq


class Node(NamedTuple):
    """`op` is input, number, pi, sum, product (of two), power, or a name in `functions.FUNCTIONS`."""

    op: str
    args: tuple[int, ...] = ()
    data: fmpq = fmpq(0)  # the position of an input, the value of a number, or an exponent


@dataclass(frozen=True)
class Program:
    inputs: int
    nodes: tuple[Node, ...]
    outputs: tuple[int, ...]


@dataclass(frozen=True)
class Model:
    """The objective f∘F, and the point that descent starts from. Made by `formulas` or `network`."""

    F: Program
    f: Program
    start: tuple[fmpq, ...]

    def __repr__(self) -> str:
        return f"Model(parameters={self.F.inputs}, outputs={self.f.inputs})"
