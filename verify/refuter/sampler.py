"""From genes to instances of one problem in given dimensions, and how each instance fares."""

from collections.abc import Container, Sequence
from functools import cached_property
from math import prod
from typing import NamedTuple

import numpy as np

from verify.certifier.instance import MAX_DIMENSION
from verify.refuter import families, genes
from verify.refuter.arithmetic import FLOATS, Array, Floats, Mask, TooLarge
from verify.refuter.drawing import Layout
from verify.refuter.evaluation import Frame, Scope
from verify.refuter.formulas import truth
from verify.refuter.problem import Problem
from verify.refuter.scoring import Outcome, joined, scored
from verify.refuter.sharing import Instances, SharedInstances, forget
from verify.terms import Space, Term
from verify.terms.sorts import spaces_of

PILOTS = (64, 512)  # trials spent on the hypotheses that have no link to the conclusion, until they are met
MAX_ENTRIES = 10_000  # of an operator or a Jacobian
MAX_GENES = 20_000  # of a trial
BATCH_GENES = 1_000_000
MAX_PIECES = 8  # into which a batch is cut if there is no room for it; trials beyond them are left out


class Settled(NamedTuple):
    """Genes for the variables that have no link to the conclusion, so that their hypotheses cost no trials."""

    genes: Array
    failures: int  # of those hypotheses


class Sampler:
    """Making one costs next to nothing, since a goal uses few of its choices of dimensions."""

    def __init__(self, problem: Problem, dimensions: tuple[int, ...], seed: int) -> None:
        self.problem, self.seed, self.horizon = problem, seed, problem.unrolling.horizon
        self.dimensions: dict[Space, int] = dict(zip(problem.spaces, dimensions, strict=True))
        for space in problem.sums_of_spaces:
            self.dimensions[space] = problem.outcomes * self._dimension(space.values or space)
        self._at_once = genes.MAX_BATCH  # trials that there is room for, as far as is known

    def _dimension(self, space: Space) -> int:
        return space.dimension or self.dimensions.get(space, 1)

    @cached_property
    def frame(self) -> Frame:
        """Raises `TooLarge`."""
        shapes = [[self._dimension(space) for space in spaces_of(sort)] for sort in self.problem.sorts]
        widest = max((n for shape in shapes for n in shape), default=1)
        if widest > MAX_DIMENSION or max(map(prod, shapes)) > MAX_ENTRIES:
            raise TooLarge
        rules = {x: rule for x, (_, rule) in self.problem.unrolling.rules.items()}
        return Frame(self.dimensions, self.horizon, rules, truth, widest)

    @cached_property
    def layout(self) -> Layout:
        """Raises `TooLarge`."""
        layout = Layout(self.problem, self.frame, self.seed)
        if layout.width > MAX_GENES:
            raise TooLarge
        return layout

    @property
    def most_rows(self) -> int:
        """That may be drawn at once."""
        return min(genes.MAX_BATCH, BATCH_GENES // max(self.layout.width, 1))

    @property
    def is_choice(self) -> Mask:
        return self.layout.is_choice

    @cached_property
    def _unrelated(self) -> frozenset[Term]:
        return frozenset[Term]().union(*self.problem.islands)

    @cached_property
    def _related_hypotheses(self) -> list[Term]:
        return [h for h in self.problem.hypotheses if h.free.isdisjoint(self._unrelated)]

    @cached_property
    def movable(self) -> Mask:
        return ~self.layout.mask(self._unrelated)

    @cached_property
    def _islands(self) -> Settled:
        most = self.most_rows
        while True:
            try:
                return self._settled(most)
            except TooLarge:
                most = _fewer(min(most, PILOTS[-1]))

    def _settled(self, most: int) -> Settled:
        settled = np.zeros(self.layout.width)
        missed = dict.fromkeys(self.problem.islands, len(self.problem.hypotheses) + 1)
        for count in PILOTS:
            if not (waiting := [island for island, failures in missed.items() if failures]):
                break
            rows = self.layout.draw(count, min(count, most))
            batch = self._instances(rows, FLOATS, self.layout.slots.keys() - frozenset().union(*waiting), shared=True)
            costs = genes.complexity(rows[:, ~self.movable], self.is_choice[~self.movable])
            for island in waiting:
                mask, own = self.layout.mask(island), [h for h in self.problem.hypotheses if h.free & island]
                failures = _failures(batch, own)
                best = np.lexsort((costs[:, mask[~self.movable]].sum(axis=1), failures))[0]
                if failures[best] < missed[island]:
                    settled[mask], missed[island] = rows[best, mask], int(failures[best])
        return Settled(settled[~self.movable], sum(missed.values()))

    def draw(self, throw: int, count: int) -> Array:
        rows = self.layout.draw(throw, count)
        if self.problem.islands:
            rows[:, ~self.movable] = self._islands.genes
        return rows

    def plain(self, rng: np.random.Generator, count: int) -> Array:
        """Trials in which every number is simple and every profile is one quadratic."""
        rows = self.draw(int(rng.integers(1 << 62)), min(count, self.most_rows))
        simple = genes.simple_numbers(rng, rows.shape)
        np.copyto(rows, simple, where=self.movable & ~self.is_choice & ~np.isin(rows, genes.SIMPLE))
        rows[:, self.layout.kinds] = families.QUADRATIC
        return rows

    def build(self, rows: Array, arithmetic: Floats) -> Scope:
        return self._instances(rows, arithmetic, (), shared=False).scope

    def _instances(self, rows: Array, arithmetic: Floats, without: Container[Term], *, shared: bool) -> Instances:
        scope, rows = Scope(arithmetic, self.frame, len(rows)), np.asfortranarray(rows)
        numbers = rows.size + len(rows) * len(self.layout.slots) * self.frame.widest
        batch = SharedInstances(scope, numbers) if shared else Instances(scope)
        for variable, (recipe, columns) in self.layout.slots.items():
            if variable not in without:
                batch.add(recipe, rows[:, columns])
        return batch

    def assess(self, rows: Array, arithmetic: Floats = FLOATS, *, shared: bool = False) -> Outcome:
        """`shared` says that other cases or steps are likely to draw the same genes.

        Trials that are too large for mpmath are judged in floats. Raises `TooLarge` if one is too large for those.
        """
        while True:
            size = self._at_once
            try:
                if len(rows) <= size:
                    return self.evaluated(rows, arithmetic, shared=shared)[0]
                starts = range(0, len(rows), size)[:MAX_PIECES]
                return joined([self.evaluated(rows[i : i + size], arithmetic)[0] for i in starts], len(rows))
            except TooLarge:
                if arithmetic is not FLOATS:
                    return self.assess(rows)
                self._at_once = _fewer(min(size, len(rows)))

    def evaluated(self, rows: Array, arithmetic: Floats, *, shared: bool = False) -> tuple[Outcome, Scope]:
        # Only shrinking moves the settled genes, so their hypotheses seldom need another look.
        if self._unrelated and (rows[:, ~self.movable] == self._islands.genes).all():
            batch = self._instances(rows, arithmetic, self._unrelated, shared=shared)
            failures = self._islands.failures + _failures(batch, self._related_hypotheses)
        else:
            batch = self._instances(rows, arithmetic, (), shared=shared)
            failures = _failures(batch, self.problem.hypotheses)
        return scored(batch.scope, self.problem.conclusion, self.problem.naturals, failures), batch.scope

    def complete(self, scope: Scope, rows: Array) -> None:
        """Adds the variables that `evaluated` had no need of."""
        for variable, (recipe, columns) in self.layout.slots.items():
            if variable not in scope.given:
                Instances(scope).add(recipe, rows[:, columns])


def _fewer(trials: int) -> int:
    """The power of two below a number of trials that there was no room for."""
    if trials == 1:
        raise TooLarge
    forget()  # or the next goal would find room where this one did not
    return 1 << (trials - 1).bit_length() - 1


def _failures(batch: Instances, hypotheses: Sequence[Term]) -> Array:
    met = np.empty((len(hypotheses), batch.scope.points, 1, 1), dtype=bool)
    for place, hypothesis in enumerate(hypotheses):
        met[place] = batch.meet(hypothesis)
    return len(hypotheses) - met.sum(axis=0, dtype=np.int32)[:, 0, 0]
