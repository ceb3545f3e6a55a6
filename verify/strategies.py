"""Hypothesis strategies for the instance families. They need the `strategies` extra.

Every value is exact, so `verify.certifier.certify` can judge what they draw.
"""

from dataclasses import replace
from fractions import Fraction

from flint import fmpq
from hypothesis import strategies as st

from verify.certifier import WAVES, Function, Functions, Instance, Profile, Region, Sequence, cases, on_outcomes
from verify.certifier.instance import Value
from verify.certifier.intervals import Interval
from verify.certifier.matrices import Matrix, Vector
from verify.certifier.outcomes import PARTING_TIMES, is_random
from verify.terms import Family, Goal, Map, Operator, Space, Subset, Term
from verify.terms.build import codomain_of, is_sequence
from verify.terms.sorts import spaces_of

MAX_SIZE = 4
MAX_DENOMINATOR = 8
MAX_KNOTS = 3
MAX_BOXES = 3
MAX_TERMS = 6


def _rational(value: Fraction) -> fmpq:
    return fmpq(value.numerator, value.denominator)


def rationals() -> st.SearchStrategy[fmpq]:
    """Small integers as often as fractions, so that ties and boundaries are common."""
    fractions = st.fractions(-MAX_SIZE, MAX_SIZE, max_denominator=MAX_DENOMINATOR).map(_rational)
    return st.integers(-2, 2).map(fmpq) | fractions


def vectors(dimension: int) -> st.SearchStrategy[Vector]:
    return st.tuples(*[rationals()] * dimension)


def matrices(rows: int, columns: int) -> st.SearchStrategy[Matrix]:
    return st.tuples(*[vectors(columns)] * rows)


def profiles(*, waves: bool = True, kinks: bool = False) -> st.SearchStrategy[Profile]:
    """Functions of one variable: quadratic splines, waves such as sin and tanh, and sums of both. Smooth by default."""
    if kinks:
        corners = st.lists(st.tuples(rationals(), rationals().filter(bool)), max_size=MAX_KNOTS).map(dict)
        return st.builds(lambda smooth, at: replace(smooth, kinks=tuple(at.items())), profiles(waves=waves), corners)
    quadratics = st.tuples(rationals(), rationals(), rationals())
    bends = st.lists(st.tuples(rationals(), rationals()), max_size=MAX_KNOTS).map(lambda pairs: tuple(sorted(pairs)))
    splines = st.builds(Profile, quadratics, bends)
    if not waves:
        return splines
    names, constants = st.sampled_from(list(WAVES)), rationals().map(lambda c: (c, fmpq(0), fmpq(0)))
    alone = st.builds(Profile, constants, st.just(()), rationals(), names)
    return splines | alone | st.builds(Profile, quadratics, bends, rationals(), names)


def functions(dimension: int, codimension: int = 1, *, waves: bool = True) -> st.SearchStrategy[Function]:
    """From ℝ^dimension to ℝ^codimension."""
    mixing = matrices(codimension, dimension) if codimension > 1 else st.just(((fmpq(1),) * dimension,))
    return st.builds(Function, st.tuples(*[profiles(waves=waves)] * dimension), mixing)


def _interval(ends: tuple[fmpq | None, fmpq | None]) -> Interval:
    low, high = ends
    return (high, low) if low is not None and high is not None and low > high else ends


def regions(dimension: int, *, convex: bool = False, bounded: bool = False) -> st.SearchStrategy[Region]:
    """Unions of closed boxes."""
    end = rationals() if bounded else rationals() | st.none()
    box = st.tuples(*[st.tuples(end, end).map(_interval)] * dimension)
    return st.lists(box, min_size=1, max_size=1 if convex else MAX_BOXES).map(lambda boxes: Region(tuple(boxes)))


def sequences(dimension: int) -> st.SearchStrategy[Sequence]:
    """Sequences that end constant."""
    return st.lists(vectors(dimension), min_size=1, max_size=MAX_TERMS).map(lambda terms: Sequence(tuple(terms)))


def _values(variable: Term, instance: Instance) -> st.SearchStrategy[Value]:
    size, sort = instance.dimension, variable.sort
    match sort:
        case Map() if is_sequence(variable):
            return sequences(size(codomain_of(variable)))
        case Space():
            return vectors(size(sort))
        case Operator(domain, codomain):
            return matrices(size(codomain), size(domain))
        case Map(domain, codomain):
            return functions(size(domain), size(codomain))
        case Family(_, domain, codomain):
            members = st.lists(functions(size(domain), size(codomain)), min_size=1, max_size=MAX_TERMS)
            return members.map(lambda start: Functions(tuple(start)))
        case Subset(space):
            return regions(size(space))
    raise TypeError(f"{sort} has no values")


@st.composite
def instances(draw: st.DrawFn, goal: Goal, max_dim: int = 3) -> Instance:
    """Values for the goal's variables, and for the witnesses of one of its cases. They need not meet its hypotheses."""
    outcomes = draw(st.sampled_from(list(PARTING_TIMES))) if is_random(goal) else 0
    goal = on_outcomes(goal, outcomes)
    case = draw(st.sampled_from(cases(goal) or (goal,)))
    formulas = (*case.hypotheses, case.conclusion)
    subterms = dict.fromkeys(term for formula in formulas for term in formula.subterms())
    spaces = dict.fromkeys(space for term in subterms for space in spaces_of(term.sort) if space.dimension is None)
    empty = Instance({space: draw(st.integers(1, max_dim)) for space in spaces}, {})
    variables = [term for term in subterms if any(term in formula.free for formula in formulas)]
    values = {variable: draw(_values(variable, empty)) for variable in variables}
    return Instance(empty.dimensions, values, outcomes=outcomes)
