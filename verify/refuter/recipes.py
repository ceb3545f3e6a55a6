"""How each variable gets its value from its genes and from the variables before it."""

from collections.abc import Sequence
from enum import Enum, auto
from functools import lru_cache
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from verify.certifier.outcomes import WEIGHTS, embeddings
from verify.refuter import equations, points, scalars
from verify.refuter.arithmetic import Array, sizes, stacked
from verify.refuter.boxes import Boxes
from verify.refuter.demands import demands, quadratic_forms
from verify.refuter.evaluation import Scope
from verify.refuter.families import PROFILE_GENES, Maps, Members
from verify.refuter.formulas import truth
from verify.refuter.problem import Problem
from verify.refuter.series import Table
from verify.terms import REAL, Map, Op, Operator, Subset, Term
from verify.terms.build import all_of, codomain_of, domain_of

GROWTH = 8  # rounding errors that each step of a recurrence adds


class Role(Enum):
    FUNCTION = auto()
    OPERATOR = auto()
    SET = auto()
    NATURAL = auto()
    POINT = auto()  # or a real number
    SQUARE_WEIGHT = auto()  # a probability, and often a square
    # The others have no genes.
    PART = auto()  # of L², as a block of the identity
    NEXT_TERM = auto()  # of a recurrence
    TABLE = auto()
    MEMBERS = auto()


WITHOUT_GENES = (Role.PART, Role.NEXT_TERM, Role.TABLE, Role.MEMBERS)


class Recipe(NamedTuple):
    """All that a value depends on, besides genes and sizes. So goals with equal recipes can share their values."""

    variable: Term
    role: Role
    aims: tuple[Term, ...]
    inputs: tuple[Term, ...]  # the earlier variables that it reads
    parts: tuple[Term, ...]  # the terms or members of a sequence, the term before, or the parts of its L²
    qualities: frozenset[str]  # of a function or operator


@lru_cache(maxsize=64)
def recipes(problem: Problem) -> tuple[Recipe, ...]:
    unrolling, places = problem.unrolling, {variable: place for place, variable in enumerate(problem.variables)}
    special: dict[Term, tuple[Role, tuple[Term, ...]]] = dict.fromkeys(problem.naturals, (Role.NATURAL, ()))
    if problem.sums_of_spaces and quadratic_forms(problem):
        special |= {weight: (Role.SQUARE_WEIGHT, WEIGHTS[:place]) for place, weight in enumerate(WEIGHTS)}
    before = {entry: (earlier,) for each in unrolling.entries.values() for earlier, entry in pairwise(each)}
    special |= {entry: (Role.NEXT_TERM, before.get(entry, ())) for entry in unrolling.ruled}
    special |= {x: (Role.TABLE, entries) for x, entries in unrolling.entries.items()}
    special |= {f: (Role.MEMBERS, members) for f, members in unrolling.members.items()}
    for space in problem.sums_of_spaces:
        blocks = tuple(embeddings(space, problem.outcomes))
        special |= dict.fromkeys(blocks, (Role.PART, blocks))
    found = []
    for variable, place in places.items():
        role, parts = special.get(variable) or (_ROLES.get(type(variable.sort), Role.POINT), ())
        aims = problem.constraints[variable]
        read = set(parts).union(*(aim.free for aim in aims))
        inputs = sorted((v for v in read if places.get(v, place) < place), key=places.__getitem__)
        found.append(Recipe(variable, role, aims, tuple(inputs), parts, _qualities(problem, variable, role)))
    return tuple(found)


_ROLES: dict[type, Role] = {Map: Role.FUNCTION, Operator: Role.OPERATOR, Subset: Role.SET}


def _qualities(problem: Problem, variable: Term, role: Role) -> frozenset[str]:
    if role is Role.FUNCTION:
        return frozenset(demands(problem, variable))
    return frozenset(points.operator_qualities(variable, problem.hypotheses) if role is Role.OPERATOR else ())


def made(scope: Scope, recipe: Recipe, block: Array) -> Array:
    """The variable's value. `block` has its genes."""
    (variable, role, aims, _, parts, qualities), count, array = recipe, len(block), scope.arithmetic.array
    match role:
        case Role.POINT:
            return _guarded_point(scope, variable, aims, array(block[:, 1:, None]), block[:, :1, None] > 0)
        case Role.NEXT_TERM:
            return _next_term(scope, recipe, count)
        case Role.FUNCTION:
            return _function(scope, recipe, block)
        case Role.NATURAL:
            return scalars.choose_natural(scope, variable, aims, array(block[:, 1:, None]))
        case Role.SET:
            return Boxes.decode(block[:, :1], *corners(array(block)))
        case Role.OPERATOR:
            entries = array(block).reshape(count, -1, scope.dimension(domain_of(variable)))
            return points.shaped(scope, variable, aims, points.operator(qualities, entries))
        case Role.SQUARE_WEIGHT:
            branch = block[:, :1, None] > 0
            value = _guarded_point(scope, variable, aims, array(block[:, 1:, None]), branch)
            return np.where(branch, value, _square_weight(scope, parts, value))
        case Role.PART:
            blocks = np.hsplit(np.eye(scope.dimension(codomain_of(variable))), len(parts))
            return array(blocks[parts.index(variable)][None])
        case Role.TABLE:
            full = np.zeros((count, 1, 1))
            return Table(*(stacked([*map(of, parts), full], trial_axis=-3)[:-1] for of in (scope.value, scope.error)))
        case Role.MEMBERS:
            return Members([scope.value(member) for member in parts])


def corners(region: Array) -> Array:
    """The three points among the genes of a set, along the first axis."""
    return region[:, 1:].reshape(len(region), 3, -1).swapaxes(0, 1)


def _function(scope: Scope, recipe: Recipe, block: Array) -> Array:
    f, count = recipe.variable, len(block)
    for aim in recipe.aims:
        if (formula := equations.formula_for(f, aim)) is not None:
            return scope.value(formula)
    n, m = scope.dimension(domain_of(f)), scope.dimension(codomain_of(f))
    profiles = block[:, : n * PROFILE_GENES].reshape(count, n, -1)
    mixing = block[:, n * PROFILE_GENES :].reshape(count, m, n) if m > 1 else np.ones((count, 1, n), order="F")
    return Maps.decode(scope.arithmetic, profiles, scope.arithmetic.array(mixing), kinked="kinked" in recipe.qualities)


def _guarded_point(scope: Scope, variable: Term, aims: Sequence[Term], point: Array, branch: Array) -> Array:
    """An aim under a guard counts in the trials where the guard holds."""
    value = _point(scope, variable, aims, point, branch)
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


def _point(scope: Scope, variable: Term, aims: Sequence[Term], point: Array, branch: Array) -> Array:
    if not aims and variable.sort != REAL:
        return point
    located = points.placed(scope, variable, aims, point, branch)
    if located is None and variable.sort == REAL:
        value = scalars.choose(scope, variable, aims, point, branch)
    else:
        value = points.shaped(scope, variable, aims, point if located is None else located)
    return equations.solved(scope, variable, aims, value)


def _square_weight(scope: Scope, earlier: Sequence[Term], value: Array) -> Array:
    """Splits what earlier outcomes leave into two squares, as 1 = 16/25 + 9/25, so that L² has rational coordinates."""
    left = 1 - sum(map(scope.value, earlier))
    t = scope.arithmetic.divide(value, left)
    return left * scope.arithmetic.divide(2 * t, 1 + t * t) ** 2


def _next_term(scope: Scope, recipe: Recipe, count: int) -> Array:
    """Its error adds to that of the term before. A true running bound would soon swamp every value."""
    entry, rounding = recipe.variable, GROWTH * scope.arithmetic.epsilon
    unknown = np.full((count, scope.dimension(domain_of(entry)), 1), np.nan, order="F")
    value = equations.solved(scope, entry, recipe.aims, unknown)
    error = rounding * sizes(value)
    for before in recipe.parts:
        error = error + scope.error(before) + rounding * scope.size(before)
    return scope.estimated(entry, value, error)
