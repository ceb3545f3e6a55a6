"""The order in which a case's variables get their values, so that each finds its limits already known."""

from collections import defaultdict
from functools import lru_cache

from verify.certifier.outcomes import WEIGHTS
from verify.refuter.equations import equation_for, formula_for
from verify.refuter.formulas import WITH_CONSTANT
from verify.refuter.parts import parts_of, unguarded
from verify.refuter.unrolling import Unrolling
from verify.terms import REAL, Map, Op, Operator, Space, Subset, Term
from verify.terms.ops import ORDERS

_AT_A_POINT = ("minimizer", "subgradient")

PLAIN_STAGE = 6  # of a scalar that is neither a point nor the constant of a property


def ordered_variables(
    variables: list[Term], single: list[Term], repeated: list[Term], unrolling: Unrolling, counts: frozenset[Term]
) -> list[Term]:
    """Counts, probabilities and sequences of functions come first. Terms wait only for what steers them."""
    first = [v for v in variables if v in counts] + [weight for weight in WEIGHTS if weight in variables]
    first += [v for family, members in unrolling.members.items() for v in (*members, family)]
    entries = unrolling.in_order()
    named = {x[0] for x in unrolling.entries.values() if any(x[0] in h.free and h.op is not Op.EQ for h in single)}
    early = (named | set(unrolling.initial())) - unrolling.ruled
    later = [entry for entry in entries if entry not in early]
    others = {*first, *later, *unrolling.entries}
    ordered_ones = _in_order([v for v in dict.fromkeys(variables + entries) if v not in others], single + repeated)
    steering: set[Term] = set()
    for h in repeated:
        last = next((entry for entry in reversed(later) if entry in h.free), None)
        if last is not None and (last not in unrolling.ruled or equation_for(last, (h,))):
            steering |= h.free
    cut = max((place + 1 for place, v in enumerate(ordered_ones) if v in steering or v in early), default=0)
    # A bound that only the terms must respect can be fitted to them.
    tied = steering.union(early, *(h.free for h in single if len(h.free) > 1))
    definers = _definers(repeated)
    untied = (v for v in ordered_ones[:cut] if v.sort == REAL and v not in tied)
    bounds = {v for v in untied if _stage(v, _naming(v, repeated), definers)[0] >= PLAIN_STAGE}
    before = [v for v in ordered_ones[:cut] if v not in bounds]
    return list(dict.fromkeys([*first, *before, *later, *unrolling.entries, *ordered_ones]))


def _in_order(variables: list[Term], hypotheses: list[Term]) -> list[Term]:
    """By stage. Within one, a variable waits for those that its limits are made of, as α does for L in α ≤ 1/L."""
    definers = _definers(hypotheses)
    stages = {v: _stage(v, _naming(v, hypotheses), definers) for v in variables}
    needs = defaultdict[Term, set[Term]](set)
    for side, limit in (pair for h in hypotheses if h.op in ORDERS for pair in (h.args, h.args[::-1])):
        if limit.op is not Op.VARIABLE:
            needs[_base(side)] |= limit.free - {_base(side)}
    waiting, order = sorted(variables, key=stages.__getitem__), []
    while waiting:
        peers = [variable for variable in waiting if stages[variable][0] == stages[waiting[0]][0]]
        order.append(next((variable for variable in peers if needs[variable].isdisjoint(peers)), peers[0]))
        waiting.remove(order[-1])
    return order


def _base(side: Term) -> Term:
    """K for K·K, which is as easy to solve for."""
    return side.args[0] if side.op is Op.MUL and side.args[0] is side.args[1] else side


def _naming(variable: Term, hypotheses: list[Term]) -> tuple[Term, ...]:
    return tuple(h for h in hypotheses if variable in h.free)


def _definers(hypotheses: list[Term]) -> tuple[Term, ...]:
    """Those that may give a function by a formula."""
    return tuple(h for h in hypotheses if h.op is Op.FORALL and h.args[1].op is Op.EQ)


@lru_cache(maxsize=1 << 12)
def _stage(variable: Term, hypotheses: tuple[Term, ...], definers: tuple[Term, ...]) -> tuple[int, int]:
    """Functions and sets, then points, then the constants of properties, then the other scalars.

    The hypotheses are those that name the variable.
    """
    if not isinstance(variable.sort, Space):
        is_given = any(formula_for(variable, h) is not None for h in definers)
        return [Map, Operator, Subset].index(type(variable.sort)), is_given
    functions = (f for h in hypotheses for f in h.free if isinstance(f.sort, Map))
    if any(variable in made.free for f in functions for h in definers if (made := formula_for(f, h)) is not None):
        return -1, 0  # a function is made from it
    mine = [unguarded(h) if unguarded(h).op is Op.HAS else h for h in hypotheses]
    if any(h.data == "subgradient" and h.args[2] is variable for h in mine):
        return 3 if variable.sort != REAL else 4, 3  # after its point
    inside = [term for h in mine if h.op is not Op.SUBSET for term in parts_of(h)]
    places = [t.args[1] for t in inside if t.op in (Op.APPLY, Op.GRADIENT, Op.JACOBIAN)]
    if variable.sort != REAL:
        # A minimizer has no freedom, so others may be placed around it. What an equation can give comes last.
        solvable = any(h.op is Op.EQ for h in mine) and not any(variable in place.free for place in places)
        return 3, 0 if any(h.data == "minimizer" and h.args[1] is variable for h in mine) else 1 + solvable
    unanchored = not any(h.free == {variable} for h in mine)
    if any(h.data in WITH_CONSTANT and variable in h.args[1].free for h in mine):
        return 5, unanchored
    places += [h.args[-1] for h in mine if h.op is Op.HAS] + [h.args[1] for h in mine if h.data in _AT_A_POINT]
    return 4 if any(variable in place.free for place in places) else PLAIN_STAGE, unanchored
