"""Enclosures of a program's values, gradients and Hessians on a region, by forward differentiation. Trusted.

If they return, the program is real-analytic on an open set that holds the region. If not, they raise `Undefined`.
"""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import TypeVar

from flint import arb

from verify.model.functions import FUNCTIONS, power
from verify.model.intervals import ONE, ZERO, Interval, around_zero, length, point
from verify.model.program import Node, Program

Key = TypeVar("Key")


@dataclass(frozen=True)
class Jet:
    """An entry that is left out is zero. The Hessian is kept for i ≤ j."""

    value: Interval
    gradient: dict[int, Interval]
    hessian: dict[tuple[int, int], Interval]

    def hessian_rows(self) -> dict[int, dict[int, Interval]]:
        rows: dict[int, dict[int, Interval]] = {}
        for (i, j), entry in self.hessian.items():
            rows.setdefault(i, {})[j] = rows.setdefault(j, {})[i] = entry
        return rows


def values_on_box(program: Program, box: Sequence[Interval]) -> list[Interval]:
    jets = _run(program, [Jet(side, {}, {}) for side in box])
    return [jets[output].value for output in program.outputs]


def on_box(program: Program, box: Sequence[Interval]) -> list[Jet]:
    jets = _run(program, _seeds(box))
    return [jets[output] for output in program.outputs]


def on_ball(program: Program, centre: Sequence[Interval], radius: Interval) -> list[Jet]:
    """Tighter than on the box around the ball, whose corners are √n times as far."""
    at_centre = _run(program, [Jet(coordinate, {}, {}) for coordinate in centre])
    jets: list[Jet] = []
    seeds = _seeds([coordinate + around_zero(radius.high) for coordinate in centre])
    for node, central in zip(program.nodes, at_centre, strict=True):
        jet = _step(node, jets, seeds)
        if node.op == "sum":  # the mean value theorem, on a convex set
            reach = around_zero((radius * length(jet.gradient.values())).high)
            jet = Jet(jet.value & central.value + reach, jet.gradient, jet.hessian)
        jets.append(jet)
    return [jets[output] for output in program.outputs]


def _seeds(box: Sequence[Interval]) -> list[Jet]:
    return [Jet(side, {index: ONE}, {}) for index, side in enumerate(box)]


def _run(program: Program, seeds: list[Jet]) -> list[Jet]:
    jets: list[Jet] = []
    for node in program.nodes:
        jets.append(_step(node, jets, seeds))
    return jets


def _step(node: Node, earlier: list[Jet], seeds: list[Jet]) -> Jet:
    args = [earlier[index] for index in node.args]
    match node.op:
        case "input":
            return seeds[int(node.data.p)]
        case "number" | "pi":
            return Jet(point(arb.pi() if node.op == "pi" else node.data), {}, {})
        case "sum":
            return Jet(
                sum((arg.value for arg in args), ZERO),
                _combination((ONE, arg.gradient) for arg in args),
                _combination((ONE, arg.hessian) for arg in args),
            )
        case "product":
            return _product(*args)
    (u,) = args
    value, slope, bend = power(u.value, node.data) if node.op == "power" else FUNCTIONS[node.op](u.value)
    entries = u.gradient.items()
    square = {(i, j): a**2 if i == j else a * b for i, a in entries for j, b in entries if i <= j}
    return Jet(value, _combination([(slope, u.gradient)]), _combination([(slope, u.hessian), (bend, square)]))


def _product(u: Jet, v: Jet) -> Jet:
    # ∇u∇vᵀ + ∇v∇uᵀ: an entry on the diagonal is in both halves.
    upper = {(i, j): a * b for i, a in u.gradient.items() for j, b in v.gradient.items() if i <= j}
    lower = {(j, i): a * b for i, a in u.gradient.items() for j, b in v.gradient.items() if j <= i}
    return Jet(
        u.value * v.value,
        _combination([(v.value, u.gradient), (u.value, v.gradient)]),
        _combination([(v.value, u.hessian), (u.value, v.hessian), (ONE, upper), (ONE, lower)]),
    )


def _combination(parts: Iterable[tuple[Interval, dict[Key, Interval]]]) -> dict[Key, Interval]:
    total: dict[Key, Interval] = {}
    for factor, entries in parts:
        for key, entry in entries.items():
            total[key] = total[key] + factor * entry if key in total else factor * entry
    return total
