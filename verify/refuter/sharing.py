"""Batches of instances, built once for all the cases and steps that have the same hypotheses.

Only pure results are remembered, each under everything that it depends on. So no result depends on what ran before.
"""

from collections.abc import Hashable
from dataclasses import dataclass, field
from typing import Any

from verify.refuter.arithmetic import Array
from verify.refuter.evaluation import Scope
from verify.refuter.formulas import truth
from verify.refuter.recipes import Recipe, Role, made
from verify.terms import Term

MAX_NUMBERS = 1 << 21  # in the batches that are remembered; then all are forgotten
OVERHEAD = 100  # the room that an entry takes, in numbers
SAMPLED_BYTES = 128  # of a variable's genes that go into its key; the rest are compared


@dataclass(eq=False, slots=True)
class _Known:
    genes: bytes
    value: Any
    error: Array | None


@dataclass
class _Memory:
    values: dict[Hashable, _Known] = field(default_factory=dict)
    truths: dict[Hashable, Array] = field(default_factory=dict)
    numbers: int = 0


_memory = _Memory()


def forget() -> None:
    _memory.values, _memory.truths, _memory.numbers = {}, {}, 0


class Instances:
    """A batch, which gets its variables one after another."""

    def __init__(self, scope: Scope) -> None:
        self.scope = scope

    def add(self, recipe: Recipe, block: Array) -> None:
        self.scope.assign(recipe.variable, made(self.scope, recipe, block), None)

    def meet(self, hypothesis: Term) -> Array:
        return truth(self.scope, hypothesis).true


class SharedInstances(Instances):
    """The same, in floats, but what another batch has worked out is looked up."""

    def __init__(self, scope: Scope, numbers: int) -> None:
        """`numbers` is about how many the values of its variables hold."""
        super().__init__(scope)
        if _memory.numbers > MAX_NUMBERS:
            forget()
        self._sizes = scope.points, scope.horizon, frozenset(scope.frame.dimensions.items())
        self._uncounted = numbers
        self._known: dict[Term, _Known] = {}

    def add(self, recipe: Recipe, block: Array) -> None:
        scope, variable, genes = self.scope, recipe.variable, block.tobytes("F")
        key = recipe, self._sizes, genes[-SAMPLED_BYTES:], *map(self._known.get, recipe.inputs)
        if (known := _memory.values.get(key)) is None or known.genes != genes:
            value = scope.given[variable] = made(scope, recipe, block)
            error = scope.error(variable) if recipe.role is Role.NEXT_TERM else None
            known = _memory.values[key] = _Known(genes, value, error)
            self._count()
        scope.assign(variable, known.value, known.error)
        self._known[variable] = known

    def meet(self, hypothesis: Term) -> Array:
        key = hypothesis, self._sizes, frozenset(map(self._known.get, hypothesis.free))
        if (met := _memory.truths.get(key)) is None:
            met = _memory.truths[key] = super().meet(hypothesis)
            _memory.numbers += met.size // 8 + OVERHEAD
        return met

    def _count(self) -> None:
        _memory.numbers += self._uncounted + OVERHEAD
        self._uncounted = 0  # one value may keep all the genes alive
