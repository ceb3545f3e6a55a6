"""Both sides of a broken relation as one quantity varies. Each quantity is tried coarsely, and the best finely."""

import math
import time
from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from functools import partial

from flint import fmpq

from verify.certifier import Instance, NotCertified, Sequence
from verify.certifier.instance import Value
from verify.certifier.matrices import Matrix, Vector
from verify.certifier.numbers import Number
from verify.certifier.truth import scope_of
from verify.engine.explaining.accepted import breaks, holds, rounded
from verify.printing import text
from verify.results.instances import Sample, Standing, Sweep
from verify.terms import REAL, Goal, Operator, Space, Term
from verify.terms.build import natural, norm
from verify.terms.ops import RELATIONS

STEPS = 32  # on each side of the counterexample; a power of 2, so that halving refines the grid evenly
COARSE_STRIDE = 8
INDEX_REACH = 8
MAX_QUANTITIES = 10
CHOOSING_SHARE = 0.5  # of the time
LARGEST_DRAWN = 1e100


@dataclass(frozen=True)
class _Quantity:
    name: str
    variable: Term
    value: Number
    changed: Callable[[Number], Value]  # the variable's value, given the quantity's
    reach: float = 0.0  # how far it varies each way; 0 for an index

    def grid(self, stride: int) -> dict[int, Number]:
        if not self.reach:
            return {n: self.value + n for n in range(-INDEX_REACH, INDEX_REACH + 1) if self.value + n >= 0}
        step = fmpq(2) ** math.ceil(math.log2(self.reach)) / STEPS
        return {n: self.value + n * step for n in range(-STEPS, STEPS + 1, stride)}


def sweep(case: Goal, instance: Instance, deadline: float) -> Sweep | None:
    if case.conclusion.op not in RELATIONS:
        return None
    time_to_choose = time.monotonic() + CHOOSING_SHARE * (deadline - time.monotonic())
    tried: list[_Sweeper] = []
    for quantity in list(_quantities(case, instance))[:MAX_QUANTITIES]:
        if tried and time.monotonic() > time_to_choose:
            break
        sweeper = _Sweeper(case, instance, quantity)
        if sweeper.refine(COARSE_STRIDE, deadline) and sweeper.samples[0].sides:
            tried.append(sweeper)
    if not tried or not (best := max(tried, key=_Sweeper.merit)).merit()[0]:
        return None
    stride = COARSE_STRIDE // 2
    while stride and best.refine(stride, deadline):
        stride //= 2
    samples = tuple(sample for _, sample in sorted(best.samples.items()))
    return Sweep(best.quantity.name, samples, best.samples[0], not best.quantity.reach, best.is_distance)


class _Sweeper:
    def __init__(self, case: Goal, instance: Instance, quantity: _Quantity) -> None:
        self.conclusion, self.instance, self.quantity = case.conclusion, instance, quantity
        self.samples: dict[int, Sample] = {}
        self.is_distance = len(scope_of(instance).vector(case.conclusion.args[0])) > 1
        ruled = {x for x, value in instance.values.items() if isinstance(value, Sequence) and value.rule}
        moving = {quantity.variable, *instance.definitions, *ruled}
        self.at_risk = [hypothesis for hypothesis in case.hypotheses if hypothesis.free & moving]

    def refine(self, stride: int, deadline: float) -> bool:
        """False if the time ran out, and then nothing is added."""
        added = {}
        for position, value in self.quantity.grid(stride).items():
            if time.monotonic() > deadline:
                return False
            added[position] = self.samples.get(position) or self._sample(value)
        self.samples |= added
        return True

    def _sample(self, value: Number) -> Sample:
        values = {**self.instance.values, self.quantity.variable: self.quantity.changed(value)}
        scope, (left, right) = scope_of(replace(self.instance, values=values)), self.conclusion.args
        try:
            if self.is_distance:
                sides = rounded(scope.scalar(norm(left - right))), 0.0
            else:
                sides = rounded(scope.vector(left)[0]), rounded(scope.vector(right)[0])
        except NotCertified:
            return Sample(rounded(value), None, Standing.OUTSIDE)
        standing = Standing.OUTSIDE
        if all(holds(scope, hypothesis) for hypothesis in self.at_risk):
            standing = Standing.BREAKS if breaks(scope, self.conclusion) else Standing.HOLDS
        return Sample(rounded(value), sides if max(map(abs, sides)) < LARGEST_DRAWN else None, standing)

    def merit(self) -> tuple[bool, bool, bool, bool, int]:
        """Best is where the sides move, and the bound goes from holding to breaking within the hypotheses."""
        samples = self.samples.values()
        standings = [sample.standing for sample in samples]
        admissible = len(standings) - standings.count(Standing.OUTSIDE)
        moves = len({sample.sides for sample in samples if sample.sides}) > 1
        crosses = Standing.HOLDS in standings
        return moves, admissible > 1, crosses, not self.quantity.reach, min(standings.count(Standing.HOLDS), 3)


def _quantities(case: Goal, instance: Instance) -> Iterator[_Quantity]:
    """Indices first, then what the relation names."""
    written = (term for formula in (case.conclusion, *case.hypotheses) for term in formula.subterms())
    variables = [term for term in dict.fromkeys(written) if term in instance.values]
    indices = [x for x in variables if x.sort == REAL and natural(x) in case.hypotheses]
    points = [v for x, v in instance.values.items() if isinstance(x.sort, Space) and x.sort != REAL]
    spread = max((abs(rounded(c)) for point in points if isinstance(point, tuple) for c in point), default=0.0)
    for x in dict.fromkeys([*indices, *variables]):
        match instance.values[x]:
            case (index,) if x in indices:
                yield _Quantity(text(x), x, index, lambda value: (value,))
            case tuple(rows) if isinstance(x.sort, Operator):
                name = text(x) if len(rows) == len(rows[0]) == 1 else f"the first entry of {text(x)}"
                yield _Quantity(name, x, rows[0][0], partial(_with_corner, rows), _reach(rows[0][0]))
            case tuple(point):
                for i, coordinate in enumerate(point):
                    reach = _reach(coordinate, 0.0 if x.sort == REAL else spread)
                    yield _Quantity(_coordinate(x, i, point), x, coordinate, partial(_with_entry, point, i), reach)
            case Sequence((first, *_)) as sequence:
                name = _coordinate(x(0), 0, first)
                yield _Quantity(name, x, first[0], partial(_with_start, sequence), _reach(first[0]))


def _coordinate(term: Term, position: int, point: Vector) -> str:
    return text(term) if len(point) == 1 else f"coordinate {position + 1} of {text(term)}"


def _reach(value: Number, spread: float = 0.0) -> float:
    return 2 * (max(abs(rounded(value)), spread) or 1.0)


def _with_entry(point: Vector, position: int, value: Number) -> Vector:
    return (*point[:position], value, *point[position + 1 :])


def _with_corner(rows: Matrix, value: Number) -> Matrix:
    return (_with_entry(rows[0], 0, value), *rows[1:])


def _with_start(sequence: Sequence, value: Number) -> Sequence:
    return replace(sequence, start=_with_corner(sequence.start, value))
