"""Where each variable's genes lie in a row, and how rows are drawn.

A variable's luck follows from its part in the hypotheses, and not from its name or its place. So the steps of a lemma
draw the same genes for the variables that they have in common, and can share the work of building them.
"""

from collections import Counter
from functools import cached_property, lru_cache
from typing import NamedTuple
from zlib import crc32

import numpy as np

from verify.refuter import boxes, families, genes
from verify.refuter.arithmetic import Array, Mask
from verify.refuter.demands import is_open, properties
from verify.refuter.evaluation import Frame
from verify.refuter.families import PROFILE_GENES
from verify.refuter.formulas import WITH_CONSTANT
from verify.refuter.genes import FACES
from verify.refuter.parts import unguarded
from verify.refuter.problem import Problem, fingerprint
from verify.refuter.recipes import WITHOUT_GENES, Recipe, Role, corners, recipes
from verify.terms import Term, unnamed
from verify.terms.build import codomain_of, domain_of

TIGHT_SHARE = 0.5  # of the trials have the best constant in every property, and of the constants in the rest
REDRAWN_VARIABLES = 3  # on average, when a trial is bred from an admissible one
EDGE_SHARE = 0.25
UNIFORM_SHARE = 0.7  # of the trials choose all terms of a sequence by the same genes, after the first
MANY_DIMENSIONS = 16  # beyond which random vectors are all but orthogonal, and no random function is extremal
PLANAR_SHARE = 0.5  # of such trials use two coordinates, and the same profile for all
OPEN_ODDS = 50  # of the closed sets here, only the whole space is open
SET_ODDS = np.array([2, 4, 2, 1, 4, 2])  # by kind

_COMMON_KEYS = np.arange(3, dtype=np.uint64)  # of the dice that a whole trial shares


class Slot(NamedTuple):
    recipe: Recipe
    columns: slice


def gene_count(recipe: Recipe, frame: Frame) -> int:
    if recipe.role in WITHOUT_GENES:
        return 0
    n = frame.dimension(domain_of(recipe.variable))
    if recipe.role in (Role.FUNCTION, Role.OPERATOR):
        m = frame.dimension(codomain_of(recipe.variable))
        return m * n if recipe.role is Role.OPERATOR else PROFILE_GENES * n + m * n * (m > 1)
    return 1 + (3 * n if recipe.role is Role.SET else n)


class Layout:
    def __init__(self, problem: Problem, frame: Frame, seed: int) -> None:
        self.problem, self.frame, self.seed = problem, frame, seed
        self.slots: dict[Term, Slot] = {}
        self.width = 0
        for recipe in recipes(problem):
            start, self.width = self.width, self.width + gene_count(recipe, frame)
            self.slots[recipe.variable] = Slot(recipe, slice(start, self.width))
        self._free = [slot for slot in self.slots.values() if slot.recipe.role not in WITHOUT_GENES]

    def _with_role(self, *roles: Role) -> list[Slot]:
        return [slot for slot in self._free if slot.recipe.role in roles]

    def mask(self, variables: frozenset[Term]) -> Mask:
        mask = np.zeros(self.width, dtype=bool)
        for variable in variables:
            mask[self.slots[variable].columns] = True
        return mask

    @cached_property
    def kinds(self) -> Mask:
        """The genes that give the kind of a profile."""
        mask = np.zeros(self.width, dtype=bool)
        for recipe, columns in self._with_role(Role.FUNCTION):
            mask[columns][: PROFILE_GENES * self.frame.dimension(domain_of(recipe.variable)) : PROFILE_GENES] = True
        return mask

    @cached_property
    def is_choice(self) -> Mask:
        """The genes that are a kind or a branch, and not a number."""
        mask = self.kinds.copy()
        mask[[slot.columns.start for slot in self._free if slot.recipe.role not in (Role.FUNCTION, Role.OPERATOR)]] = 1
        return mask

    @cached_property
    def _widths(self) -> Array:
        return np.array([columns.stop - columns.start for _, columns in self._free], dtype=int)

    @cached_property
    def _keys(self) -> Array:
        """Of the dice for each gene, then one more for each variable, then the common ones."""
        seen, keys = Counter[int](), []
        for recipe, columns in self._free:
            part = _part(recipe.role, columns.stop - columns.start, recipe.aims)
            seen[part] += 1
            keys.append(crc32(b"%d" % seen[part], part) << 32)
        own, starts = np.array(keys, dtype=np.uint64), np.cumsum(self._widths) - self._widths
        places = (1 + np.arange(self.width) - np.repeat(starts, self._widths)).astype(np.uint64)
        return np.concatenate([np.repeat(own, self._widths) + places, own, _COMMON_KEYS])

    def _rolls(self, throw: int, keys: Array, count: int) -> Array:
        # Two readings of one case, or two sizes, must not repeat each other's trials.
        problem = self.problem
        variant = crc32(b"%d %d %d" % (problem.reading, problem.outcomes, self.frame.horizon))
        return genes.rolls(self.seed, throw ^ variant << 16, keys, count)

    @cached_property
    def _numbers(self) -> Array:
        """The genes that are neither a choice nor part of a profile."""
        mask = ~self.is_choice
        mask[self.kinds.nonzero()[0][:, None] + np.arange(PROFILE_GENES)] = False
        return mask.nonzero()[0]

    @cached_property
    def _branches(self) -> Array:
        return np.array([slot.columns.start for slot in self._with_role(Role.POINT, Role.SQUARE_WEIGHT)], dtype=int)

    @cached_property
    def _constants(self) -> Array:
        """The genes that give the constant of a property. At 0 it is the best one."""
        return np.array([columns.start + 1 for recipe, columns in self._free if _is_constant(recipe)], dtype=int)

    @cached_property
    def _special(self) -> list[tuple[int, Slot]]:
        """The variables that have odds of their own, each with its place."""
        roles = Role.FUNCTION, Role.SET, Role.NATURAL
        return [(place, slot) for place, slot in enumerate(self._free) if slot.recipe.role in roles]

    @cached_property
    def _copies(self) -> tuple[list[int], list[int]]:
        """The genes of the later terms of each sequence, and those of its first free term after the start."""
        targets, sources, places = list[int](), list[int](), range(self.width)
        for entries in self.problem.unrolling.entries.values():
            free = [own for entry in entries[1:] if (own := places[self.slots[entry].columns])]
            for own in free[1:]:
                targets += own
                sources += free[0]
        return targets, sources

    @cached_property
    def _set_kinds(self) -> dict[Term, Array]:
        return {recipe.variable: _set_urn(self.problem, recipe.variable) for recipe, _ in self._with_role(Role.SET)}

    @cached_property
    def _edges(self) -> list[tuple[slice, slice]]:
        """Each function with each set on which it has a property."""
        return [
            (columns, self.slots[domain].columns)
            for recipe, columns in (self._with_role(Role.FUNCTION) if self._set_kinds else ())
            for domain in dict.fromkeys(unnamed(h.args[-1]) for h in properties(self.problem, recipe.variable))
            if domain in self._set_kinds
        ]

    def draw(self, throw: int, count: int) -> Array:
        """The same throw gives the same rows."""
        rolls = self._rolls(throw, self._keys, count)
        style, tight, uniform = rolls[-len(_COMMON_KEYS) :]
        by_gene = np.empty((self.width, count))
        by_gene[self._numbers] = genes.numbers(rolls[self._numbers], style)
        rows = by_gene.T
        by_gene[self._branches] = rolls[self._branches] & 1
        if len(constants := self._constants):  # the die of its branch has bits to spare
            by_gene[constants] *= np.minimum(rolls[constants - 1], tight) >= TIGHT_SHARE * FACES
        for place, ((variable, role, *_, qualities), columns) in self._special:
            luck = rolls[self.width + place]
            if role is Role.FUNCTION:
                pool, n = genes.profile_pool(self.seed, qualities), self.frame.dimension(domain_of(variable))
                for start in range(columns.start, columns.start + n * PROFILE_GENES, PROFILE_GENES):
                    by_gene[start : start + PROFILE_GENES] = pool.take(rolls[start] % pool.shape[1], axis=1)
            elif role is Role.SET:
                urn, (first, second, _) = self._set_kinds[variable], corners(rows[:, columns])
                by_gene[columns.start] = urn.take(rolls[columns.start] % len(urn))
                second[:] = np.where(luck[:, None] < genes.EXTREMAL_SHARE * FACES, -first, second)
            elif role is Role.NATURAL:
                spread, own = rolls[columns.start] % max(self.frame.horizon, 1), by_gene[columns]
                own[0], own[1] = 0, np.where(luck < UNIFORM_SHARE * FACES, spread, own[1])
        targets, sources = self._copies
        if targets:
            by_gene[targets] = np.where(uniform < UNIFORM_SHARE * FACES, by_gene[sources], by_gene[targets])
        for function, region in self._edges:  # a profile's genes came from the pool, so their dice are unused
            _bend_at_edges(rolls[function.start + 1] ^ rolls[region.start], rows[:, function], rows[:, region])
        if self.frame.widest > MANY_DIMENSIONS:
            self._into_plane(rows, (style < PLANAR_SHARE * FACES).nonzero()[0])
        return rows

    def _into_plane(self, rows: Array, chosen: Array) -> None:
        for recipe, columns in self._with_role(Role.POINT, Role.FUNCTION):
            own, n = rows[:, columns], self.frame.dimension(domain_of(recipe.variable))
            if n > MANY_DIMENSIONS and recipe.role is Role.POINT:
                own[chosen, 1 + 2 :] = 0  # after the branch
            elif n > MANY_DIMENSIONS:
                own[chosen, : n * PROFILE_GENES] = np.tile(own[chosen, :PROFILE_GENES], n)

    def crossed(self, throw: int, parents: Array, fresh: Array) -> Array:
        """Copies of the parents, with some variables from the fresh rows."""
        rolls = self._rolls(throw, self._keys[self.width :], len(fresh))
        anew = rolls[: len(self._free)] < FACES * min(REDRAWN_VARIABLES / max(len(self._free), 1), 0.5)
        copies = parents.T.take(rolls[-1] % len(parents), axis=1)
        return np.where(np.repeat(anew, self._widths, axis=0), fresh.T, copies).T


@lru_cache(maxsize=1 << 12)
def _part(role: Role, width: int, aims: tuple[Term, ...]) -> int:
    return crc32(f"{role.value} {width} {sum(map(fingerprint, aims))}".encode())


def _is_constant(recipe: Recipe) -> bool:
    return recipe.role is Role.POINT and any(unguarded(aim).data in WITH_CONSTANT for aim in recipe.aims)


def _set_urn(problem: Problem, region: Term) -> Array:
    names, odds = {h.data for h in properties(problem, region)}, SET_ODDS.copy()
    odds[[boxes.WHOLE, boxes.HALF]] *= "bounded set" not in names
    odds[[boxes.TWO_POINTS, boxes.TWO_BOXES]] *= "convex set" not in names
    odds[boxes.WHOLE] *= OPEN_ODDS if is_open(problem, region) else 1
    return np.repeat(np.arange(len(odds)), odds)


def _bend_at_edges(luck: Array, function: Array, region: Array) -> None:
    """In some rows, let a function be tame on a box and change just outside, where its properties end."""
    chosen = (luck < EDGE_SHARE * FACES).nonzero()[0]
    region[chosen, 0] = boxes.BOX
    first, second, _ = corners(region)[:, chosen]
    profiles = function[:, : PROFILE_GENES * first.shape[1]].reshape(len(region), -1, PROFILE_GENES)
    profiles[chosen, :, 0], profiles[chosen, :, 4], profiles[chosen, :, 5] = families.TWO_KNOTS, first, second
    profiles[chosen[::2], :, 3] = 0
