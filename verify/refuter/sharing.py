"""Batches of instances, built once for all the cases and steps that have the same hypotheses.

Only pure results are remembered, each under everything that it depends on. So no result depends on what ran before.
"""

from collections.abc import Hashable
from dataclasses import dataclass
from typing import Any

from verify.refuter.arithmetic import Array
from verify.refuter.evaluation import Scope
from verify.refuter.formulas import truth
from verify.refuter.recipes import Recipe, Role, made
from verify.terms import Term

MAX_NUMBERS = 1 << 20  # in the newer half of the memory; then the older half is forgotten
OVERHEAD = 100  # the room that an entry takes, in numbers
SAMPLED_BYTES = 128  # of a variable's genes that go into its key; the rest are compared


@dataclass(eq=False, slots=True)
class _Known:
    genes: bytes
    value: Any
    error: Array | None


class _Memory:
    def __init__(self) -> None:
        self.forget()

    def forget(self) -> None:
        self._newer: dict[Hashable, Any] = {}
        self._older: dict[Hashable, Any] = {}
        self._numbers = 0

    def get(self, key: Hashable) -> Any:
        found = self._newer.get(key)
        return self._older.get(key) if found is None else found

    def put(self, key: Hashable, value: object, numbers: int) -> None:
        if self._numbers > MAX_NUMBERS:
            self._newer, self._older, self._numbers = {}, self._newer, 0
        self._newer[key] = value
        self._numbers += numbers + OVERHEAD


_memory = _Memory()
forget = _memory.forget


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
        self._sizes = scope.points, scope.horizon, frozenset(scope.frame.dimensions.items())
        self._uncounted = numbers
        self._known: dict[Term, _Known] = {}

    def add(self, recipe: Recipe, block: Array) -> None:
        scope, variable, genes = self.scope, recipe.variable, block.tobytes("F")
        key = recipe, self._sizes, genes[-SAMPLED_BYTES:], *map(self._known.get, recipe.inputs)
        if (known := _memory.get(key)) is None or known.genes != genes:
            scope.assign(variable, value := made(scope, recipe, block), None)
            error = scope.error(variable) if recipe.role is Role.NEXT_TERM else None
            _memory.put(key, known := _Known(genes, value, error), self._uncounted)
            self._uncounted = 0  # it counts for the whole batch, whose genes it may keep alive
        scope.assign(variable, known.value, known.error)
        self._known[variable] = known

    def meet(self, hypothesis: Term) -> Array:
        key = hypothesis, self._sizes, frozenset(map(self._known.get, hypothesis.free))
        if (met := _memory.get(key)) is None:
            _memory.put(key, met := super().meet(hypothesis), self.scope.points // 8)
        return met
