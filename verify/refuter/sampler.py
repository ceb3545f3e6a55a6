"""From genes to instances of one problem in given dimensions, and how each instance fares."""

from collections.abc import Container, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from verify.certifier.outcomes import WEIGHTS, embeddings
from verify.certifier.universal import ordered
from verify.refuter import equations, families, genes, points, scalars
from verify.refuter.arithmetic import FLOATS, Array, Floats, Mask, sizes
from verify.refuter.demands import demands, is_open, properties, quadratic_forms
from verify.refuter.evaluation import Frame, Scope
from verify.refuter.families import PROFILE_GENES, Boxes, Maps, Members
from verify.refuter.formulas import WITH_CONSTANT, gap, truth
from verify.refuter.problem import Problem, unguarded
from verify.refuter.series import Table
from verify.terms import REAL, Map, Op, Operator, Space, Subset, Term, unnamed
from verify.terms.build import all_of, domain_of
from verify.terms.ops import ORDERS, RELATIONS

TIGHT_SHARE = 0.5  # of the trials have the best constant in every property, and of the constants in the rest
REDRAWN_VARIABLES = 3  # on average, when a trial is bred from an admissible one
EDGE_SHARE = 0.25
UNIFORM_SHARE = 0.7  # of the trials choose all terms of a sequence by the same genes, after the first
GROWTH = 8  # rounding errors that each step of a recurrence adds
PILOTS = (64, 512)  # trials spent on the hypotheses that have no link to the conclusion, until they are met
RELIABLE = 1e-6  # a ratio counts if the sides are known to this relative error
TIE_SCORE, FAILURE_SCORE = -1e20, -1e30
OPEN_ODDS = 50  # of the closed sets here, only the whole space is open
SET_ODDS = np.array([2, 4, 2, 1, 4, 2])  # by kind


@dataclass(frozen=True)
class Outcome:
    """One entry for each trial."""

    admissible: Mask  # the hypotheses hold, and the conclusion is defined
    broken: Mask  # and the conclusion seems false
    tied: Mask  # or its sides cannot be told apart
    ratio: Array  # of the sides: above 1 when broken, NaN when it says nothing
    score: Array  # what local search raises


class Settled(NamedTuple):
    """Genes for the variables that have no link to the conclusion, so that their hypotheses cost no trials."""

    row: Array
    failures: int  # of those hypotheses


class Sampler:
    def __init__(self, problem: Problem, dimensions: tuple[int, ...], seed: int) -> None:
        self.problem, self.seed = problem, seed
        self.dimensions: dict[Space, int] = dict(zip(problem.spaces, dimensions, strict=True))
        self.fixed: dict[Term, Array] = {}  # the parts of L², as blocks of the identity
        for space in problem.sums_of_spaces:
            parts = embeddings(space, problem.outcomes)
            self.dimensions[space] = len(parts) * self.dimension(domain_of(parts[0]))
            self.fixed |= zip(parts, np.hsplit(np.eye(self.dimensions[space]), len(parts)), strict=True)
        rules = {x: rule for x, (_, rule) in problem.unrolling.rules.items()}
        self.frame = Frame(self.dimensions, problem.unrolling.horizon, rules, truth)
        self.columns: dict[Term, slice] = {}
        choices: list[bool] = []
        for variable in problem.variables:
            layout = [] if self._is_determined(variable) else self._layout(variable)
            self.columns[variable] = slice(len(choices), len(choices) + len(layout))
            choices += layout
        self.is_choice = np.array(choices, dtype=bool)  # a kind or a branch, not a number
        self._unrelated = frozenset[Term]().union(*problem.islands)
        self.movable = ~self._mask(self._unrelated)

    def dimension(self, space: Space) -> int:
        return space.dimension or self.dimensions[space]

    def _is_determined(self, variable: Term) -> bool:
        unrolling = self.problem.unrolling
        return variable in self.fixed or variable in unrolling.indexed or variable in unrolling.ruled

    @cached_property
    def _free(self) -> dict[Term, slice]:
        return {variable: columns for variable, columns in self.columns.items() if not self._is_determined(variable)}

    def _mask(self, variables: frozenset[Term]) -> Mask:
        mask = np.zeros(len(self.is_choice), dtype=bool)
        for variable in variables:
            mask[self.columns[variable]] = True
        return mask

    def _layout(self, variable: Term) -> list[bool]:
        match variable.sort:
            case Map(domain, codomain):
                n, m = self.dimension(domain), self.dimension(codomain)
                return ([True] + [False] * (PROFILE_GENES - 1)) * n + [False] * (m * n * (m > 1))
            case Operator(domain, codomain):
                return [False] * (self.dimension(domain) * self.dimension(codomain))
            case Subset(space):
                return [True] + [False] * (3 * self.dimension(space))
            case Space() as space:
                return [True] + [False] * self.dimension(space)
        return []

    @cached_property
    def _demands(self) -> dict[Term, frozenset[str]]:
        return {f: frozenset(demands(self.problem, f)) for f in self._free if isinstance(f.sort, Map)}

    @cached_property
    def _pools(self) -> dict[Term, Array]:
        return {f: genes.profile_pool(self.seed, wanted) for f, wanted in self._demands.items()}

    def _random(self, rng: np.random.Generator, count: int) -> Array:
        rows, all_tight = genes.numbers(rng, count, len(self.is_choice)), rng.random(count) < TIGHT_SHARE
        for variable, columns in self._free.items():
            block = rows[:, columns]
            if isinstance(variable.sort, Map):
                pool, n = self._pools[variable], self.dimension(variable.sort.domain)
                block[:, : n * PROFILE_GENES] = pool[rng.integers(len(pool), size=count * n)].reshape(count, -1)
            elif isinstance(variable.sort, Subset):
                names, odds = {h.data for h in properties(self.problem, variable)}, SET_ODDS.copy()
                odds[[families.WHOLE, families.HALF]] *= "bounded set" not in names
                odds[[families.TWO_POINTS, families.TWO_BOXES]] *= "convex set" not in names
                odds[families.WHOLE] *= OPEN_ODDS if is_open(self.problem, variable) else 1
                block[:, 0] = rng.choice(len(odds), count, p=odds / odds.sum())
                first, second, _ = np.split(block[:, 1:], 3, axis=1)
                centred = rng.random(count) < genes.EXTREMAL_SHARE
                second[centred] = -first[centred]
            elif variable in self.problem.naturals:
                block[:, 0], spread = 0, rng.random(count) < UNIFORM_SHARE
                block[spread, 1] = rng.integers(self.frame.horizon, size=spread.sum())
            elif isinstance(variable.sort, Space):
                block[:, 0] = rng.integers(2, size=count)
                if any(unguarded(aim).data in WITH_CONSTANT for aim in self.problem.constraints[variable]):
                    block[all_tight | (rng.random(count) < TIGHT_SHARE), 1] = 0
        uniform = rng.random(count) < UNIFORM_SHARE if self.problem.unrolling.entries else None
        for entries in self.problem.unrolling.entries.values():
            for before, entry in pairwise(entry for entry in entries[1:] if entry in self._free):
                rows[uniform, self.columns[entry]] = rows[uniform, self.columns[before]]
        for f in self._pools:
            for domain in dict.fromkeys(unnamed(h.args[-1]) for h in properties(self.problem, f)):
                if isinstance(domain.sort, Subset) and domain in self.columns:
                    _bend_at_edges(rng, rows[:, self.columns[f]], rows[:, self.columns[domain]])
        return rows

    @cached_property
    def _islands(self) -> Settled:
        rng, settled = np.random.default_rng(self.seed), np.zeros(len(self.is_choice))
        missed = dict.fromkeys(self.problem.islands, len(self.problem.hypotheses) + 1)
        for count in PILOTS:
            if not (waiting := [island for island, failures in missed.items() if failures]):
                break
            rows = self._random(rng, count)
            scope = self.build(rows, FLOATS, self.columns.keys() - frozenset().union(*waiting))
            for island in waiting:
                mask, own = self._mask(island), [h for h in self.problem.hypotheses if h.free & island]
                costs = genes.complexity(rows[:, mask], self.is_choice[mask]).sum(axis=1)
                failures = _failures(scope, own, count)
                if failures[best := np.lexsort((costs, failures))[0]] < missed[island]:
                    settled[mask], missed[island] = rows[best, mask], int(failures[best])
        return Settled(settled, sum(missed.values()))

    def draw(self, rng: np.random.Generator, count: int) -> Array:
        rows = self._random(rng, count)
        return np.where(self.movable, rows, self._islands.row) if self.problem.islands else rows

    def bred(self, rng: np.random.Generator, parents: Array, count: int) -> Array:
        """Copies of the parents with some variables drawn anew, which meet rare hypotheses far more often."""
        rows, fresh = parents[rng.integers(len(parents), size=count)], self.draw(rng, count)
        for columns in self._free.values():
            anew = rng.random(count) < min(REDRAWN_VARIABLES / len(self._free), 0.5)
            rows[anew, columns] = fresh[anew, columns]
        return rows

    def plain(self, rng: np.random.Generator, count: int) -> Array:
        """Trials in which every number is simple and every profile is one quadratic."""
        rows = self.draw(rng, count)
        simple = genes.simple_numbers(rng, rows.shape)
        np.copyto(rows, simple, where=self.movable & ~self.is_choice & ~np.isin(rows, genes.SIMPLE))
        rows[:, self.kinds] = families.QUADRATIC
        return rows

    @cached_property
    def kinds(self) -> Mask:
        """The genes that give the kind of a profile."""
        mask = self._mask(frozenset(self._pools))
        mask &= self.is_choice
        return mask

    def build(self, rows: Array, arithmetic: Floats, without: Container[Term] = ()) -> Scope:
        scope = Scope(arithmetic, self.frame)
        for variable, columns in self.columns.items():
            if variable not in without:
                scope.given[variable] = self._value(scope, variable, rows[:, columns])
        return scope

    def _value(self, scope: Scope, variable: Term, block: Array) -> Array:
        count, array, aims = len(block), scope.arithmetic.array, self.problem.constraints[variable]
        if variable in self.fixed:
            return array(self.fixed[variable][None])
        if variable in self.problem.unrolling.entries:
            return _table(scope, self.problem.unrolling.entries[variable], count)
        if variable in self.problem.unrolling.members:
            return Members([scope.value(member) for member in self.problem.unrolling.members[variable]])
        if variable in self.problem.unrolling.ruled:
            return self._next_term(scope, variable, count)
        match variable.sort:
            case Map(domain, codomain):
                n, m = self.dimension(domain), self.dimension(codomain)
                profiles, mixing = np.split(block, [n * PROFILE_GENES], axis=1)
                mixing = mixing.reshape(count, m, n) if m > 1 else np.ones((count, 1, n))
                kinked = "kinked" in self._demands[variable]
                drawn = Maps.decode(scope.arithmetic, profiles.reshape(count, n, -1), array(mixing), kinked=kinked)
                formulas = [found for aim in aims if (found := equations.formula_for(variable, aim)) is not None]
                return scope.value(formulas[0]) if formulas else drawn
            case Operator(domain, _):
                entries = array(block).reshape(count, -1, self.dimension(domain))
                return points.shaped(scope, variable, aims, points.operator(variable, self.problem.hypotheses, entries))
            case Subset():
                return Boxes.decode(block[:, :1], *np.split(array(block[:, 1:]), 3, axis=1))
        branch, point = block[:, :1, None] > 0, array(block[:, 1:, None])
        if variable in self.problem.naturals:
            return scalars.choose_natural(scope, variable, aims, point)
        value = _point(scope, variable, aims, point, branch)
        if variable in WEIGHTS and self.problem.sums_of_spaces and quadratic_forms(self.problem):
            value = np.where(branch, value, _square_weight(scope, variable, value))
        guarded = [aim.args for aim in aims if aim.op is Op.IMPLIES and variable not in aim.args[0].free]
        if variable.sort == REAL:  # its limits are already met
            for guard, body in guarded:
                if body.data == "subgradient":
                    value = np.where(truth(scope, guard).true, _point(scope, variable, [body], point, branch), value)
                elif body.op is Op.EQ:
                    value = np.where(truth(scope, guard).true, equations.solved(scope, variable, [body], value), value)
            return value
        guards = [(guard,) for guard in dict.fromkeys(guard for guard, _ in guarded)]
        for group in dict.fromkeys([*guards, sum(guards, ())] if guards else ()):
            more = [*aims, *(body for guard, body in guarded if guard in group)]
            value = np.where(truth(scope, all_of(group)).true, _point(scope, variable, more, point, branch), value)
        return value

    def _next_term(self, scope: Scope, entry: Term, count: int) -> Array:
        """Its error adds to that of the term before. A true running bound would soon swamp every value."""
        unknown = np.full((count, self.dimension(domain_of(entry)), 1), np.nan)
        value = equations.solved(scope, entry, self.problem.constraints[entry], unknown)
        error = GROWTH * scope.arithmetic.epsilon * sizes(value)
        if (before := self._previous.get(entry)) is not None:
            error = error + scope.error(before) + GROWTH * scope.arithmetic.epsilon * sizes(scope.value(before))
        return scope.estimated(entry, value, error)

    @cached_property
    def _previous(self) -> dict[Term, Term]:
        return {entry: before for each in self.problem.unrolling.entries.values() for before, entry in pairwise(each)}

    def assess(self, rows: Array, arithmetic: Floats = FLOATS) -> Outcome:
        # Only shrinking moves the settled genes, so their hypotheses seldom need another look.
        is_settled = self._unrelated and (rows == self._islands.row)[:, ~self.movable].all()
        skipped, missed = (self._unrelated, self._islands.failures) if is_settled else (frozenset(), 0)
        scope, claim, count = self.build(rows, arithmetic, skipped), self.problem.conclusion, len(rows)
        failures = missed + _failures(scope, [h for h in self.problem.hypotheses if h.free.isdisjoint(skipped)], count)
        true, false = (_flat(mask, count) for mask in truth(scope, claim))
        admissible = (failures == 0) & (true | false)
        tied, ratio, score = np.zeros(count, dtype=bool), np.full(count, np.nan), np.zeros(count)
        if claim.op in RELATIONS:
            excess, tolerance = (_flat(values, count) for values in gap(scope, claim))
            tied, ratio = abs(excess) <= tolerance, _ratio(scope, claim, excess, tolerance)
            score = _margin(scope, claim, count)
            if margins := list(_harmful_events(scope, claim, self.problem.naturals, count)):
                # A probability is flat until an event changes, so that comes first.
                nearest = np.fmax.reduce(margins)
                score = np.where(nearest > 0, np.nan_to_num(np.minimum(ratio, 2)), nearest)
        score = np.where(admissible, np.nan_to_num(score, nan=TIE_SCORE), FAILURE_SCORE * (1 + failures))
        return Outcome(admissible, admissible & false, admissible & tied, np.where(admissible, ratio, np.nan), score)


def _point(scope: Scope, variable: Term, aims: Sequence[Term], point: Array, branch: Array) -> Array:
    located = points.placed(scope, variable, aims, point, branch)
    if located is None and variable.sort == REAL:
        value = scalars.choose(scope, variable, aims, point, branch)
    else:
        value = points.shaped(scope, variable, aims, point if located is None else located)
    return equations.solved(scope, variable, aims, value)


def _square_weight(scope: Scope, weight: Term, value: Array) -> Array:
    """Splits what earlier outcomes leave into two squares, as 1 = 16/25 + 9/25, so that L² has rational coordinates."""
    left = 1 - sum(scope.value(earlier) for earlier in WEIGHTS[: WEIGHTS.index(weight)])
    t = scope.arithmetic.divide(value, left)
    return left * scope.arithmetic.divide(2 * t, 1 + t * t) ** 2


def _table(scope: Scope, entries: Sequence[Term], count: int) -> Table:
    values = np.stack(np.broadcast_arrays(*map(scope.value, entries), np.zeros((count, 1, 1)))[:-1])
    return Table(values, np.stack([np.broadcast_to(scope.error(entry), (count, 1, 1)) for entry in entries]))


def _bend_at_edges(rng: np.random.Generator, function: Array, region: Array) -> None:
    """In some rows, let a function be tame on a box and change just outside, where its properties end."""
    chosen = rng.random(len(region)) < EDGE_SHARE
    region[chosen, 0] = families.BOX
    first, second, _ = np.split(region[chosen, 1:], 3, axis=1)
    starts = PROFILE_GENES * np.arange(first.shape[1])
    function[np.ix_(chosen, starts)] = families.TWO_KNOTS
    function[np.ix_(chosen, starts + 4)], function[np.ix_(chosen, starts + 5)] = first, second
    function[np.ix_(chosen & (rng.random(len(region)) < 0.5), starts + 3)] = 0


def _flat(values: Array, count: int) -> Array:
    return (values if values.shape == (count, 1, 1) else np.broadcast_to(values, (count, 1, 1)))[:, 0, 0]


def _failures(scope: Scope, hypotheses: list[Term], count: int) -> Array:
    return sum((~_flat(truth(scope, h).true, count) for h in hypotheses), np.zeros(count, dtype=int))


def _margin(scope: Scope, relation: Term, count: int) -> Array:
    """By how much it fails, or NaN at a tie. Measured by the smallest term, it survives a degenerate instance."""
    excess, tolerance = (_flat(values, count) for values in gap(scope, relation))
    terms = np.stack([_flat(sizes(scope.value(t)), count) for side in relation.args for t in _summands(side)])
    smallest = np.where(terms > tolerance, terms, np.inf).min(axis=0)
    return np.where(abs(excess) <= tolerance, np.nan, (-excess if relation.op is Op.NE else excess) / smallest)


def _harmful_events(scope: Scope, claim: Term, counts: frozenset[Term], count: int) -> Iterator[Array]:
    """For each event in an inequality, a margin that is positive once the event counts against the claim."""
    for side, direction in zip(ordered(claim)[:2], (-1, 1), strict=True) if claim.op in ORDERS else ():
        for event in (t.args[0] for t in side.subterms() if t.op is Op.INDICATOR):
            if event.op in ORDERS and event.free <= claim.free and event.free - counts:
                yield direction * _margin(scope, event, count)


def _summands(term: Term) -> Iterator[Term]:
    if unnamed(term).op in (Op.ADD, Op.SUB, Op.NEG):
        for part in unnamed(term).args:
            yield from _summands(part)
    else:
        yield term


def _ratio(scope: Scope, claim: Term, excess: Array, tolerance: Array) -> Array:
    """Smaller side over larger side, or the reverse if both are negative, and 0 if zero separates them."""
    small, large = (scope.value(side) for side in ordered(claim)[:2])
    size = _flat(np.maximum(sizes(small), sizes(large)), len(excess))
    if claim.op in ORDERS:
        a, b = (_flat(side.astype(float), len(excess)) for side in (small, large))
        ratio = np.where(b > 0, np.maximum(a, 0) / b, np.where(a < 0, abs(b / a), np.inf))
    else:
        ratio = 1 + excess / size if claim.op is Op.EQ else np.maximum(1 - excess / size, 0)
    return np.where(tolerance < RELIABLE * size, np.where(abs(excess) <= tolerance, 1, ratio), np.nan)
