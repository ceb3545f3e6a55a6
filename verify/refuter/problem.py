"""One case of a goal, arranged so that instances can be built one variable after another."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import lru_cache
from zlib import crc32

from verify.certifier import cases
from verify.certifier.recognition import opened, spelled_property
from verify.certifier.universal import conjuncts, ordered
from verify.properties import conditions, unfold
from verify.refuter.formulas import WITH_CONSTANT
from verify.terms import REAL, Family, Goal, Map, Op, Operator, Space, Subset, Term, substitute, unnamed
from verify.terms.build import equal, fresh, infimum, member
from verify.terms.ops import ORDERS
from verify.terms.sorts import spaces_of


@dataclass(frozen=True, eq=False)
class Problem:
    case: Goal  # as the certifier sees it
    hypotheses: tuple[Term, ...]  # these and the conclusion are free of the defined variables
    conclusion: Term
    definitions: dict[Term, Term]  # the variables that a hypothesis determines
    variables: tuple[Term, ...]  # the others, in the order in which they get their values
    constraints: dict[Term, tuple[Term, ...]]  # what to aim for when choosing each
    unattained: frozenset[Term]  # functions that must stay above their infimum
    islands: tuple[frozenset[Term], ...]  # groups of variables with no link to the conclusion
    spaces: tuple[Space, ...]  # of unknown dimension


def problems(goal: Goal) -> list[Problem]:
    found = []
    for case in cases(goal):
        written = tuple(part for hypothesis in case.hypotheses for part in _plain(hypothesis))
        spelled = tuple(h if (statement := spelled_property(h)) is None else statement for h in written)
        # A property has exact constants, but may demand a sign that the formula does not.
        found += [_arranged(case, hypotheses) for hypotheses in dict.fromkeys([spelled, written])]
    return found


def _plain(hypothesis: Term) -> Iterator[Term]:
    if hypothesis.op is Op.DEFINED:
        yield from conditions(hypothesis)
    else:
        yield hypothesis


@lru_cache(maxsize=1 << 14)
def _shape(term: Term) -> int:
    """A fingerprint that ignores names."""
    if term.op is Op.NAMED:
        return _shape(term.args[0])
    data = type(term.sort).__name__ if term.op in (Op.VARIABLE, Op.ZERO, Op.IDENTITY, Op.WHOLE) else term.data
    return crc32(f"{term.op.name} {data} {term.sort == REAL} {[_shape(arg) for arg in term.args]}".encode())


def _arranged(case: Goal, given: tuple[Term, ...]) -> Problem:
    seen = {term: position for position, term in enumerate(case.conclusion.subterms())}
    formulas = sorted(set(given), key=lambda h: (_shape(h), [seen.get(t, -1) for t in h.subterms()], given.index(h)))
    unattained = {f for h in formulas if (f := _above_infimum(h)) is not None}
    formulas = [case.conclusion, *map(_as_infimum_bound, formulas)]
    definitions: dict[Term, Term] = {}
    while found := next(filter(None, (_definition(h, case, formulas) for h in formulas[1:])), None):
        variable, value, extra = found
        formulas = [substitute(formula, {variable: value}) for formula in formulas] + extra
        definitions = {name: substitute(term, {variable: value}) for name, term in definitions.items()}
        definitions[variable] = value
    conclusion, *hypotheses = formulas
    everything = [*formulas, *definitions.values()]
    subterms = list(dict.fromkeys(term for formula in everything for term in formula.subterms()))
    free = frozenset().union(*(formula.free for formula in everything))
    variables = _in_order([term for term in subterms if term in free], hypotheses)
    aims = [aim for hypothesis in hypotheses for aim in _aims(hypothesis)]
    constraints = {v: tuple(aim for aim in aims if _chosen_for(aim, variables) is v) for v in variables}
    spaces = dict.fromkeys(space for term in subterms for space in spaces_of(term.sort) if space.dimension is None)
    return Problem(
        case,
        tuple(hypotheses),
        conclusion,
        definitions,
        tuple(variables),
        constraints,
        frozenset(unattained),
        _islands(conclusion, hypotheses),
        tuple(spaces),
    )


def _lower_bound(hypothesis: Term) -> tuple[Term, Term, bool] | None:
    """(c, f, strictly) of ∀z c ≤ f(z)."""
    variables, guards, body = opened(hypothesis)
    if len(variables) != 1 or guards or body.op not in ORDERS:
        return None
    small, large, strict = ordered(body)
    if large.op is not Op.APPLY or large.args[1] is not variables[0] or variables[0] in small.free:
        return None
    f = large.args[0]
    return (small, f, strict) if f.op is Op.VARIABLE and isinstance(f.sort, Map) else None


def _above_infimum(hypothesis: Term) -> Term | None:
    bound = _lower_bound(hypothesis)
    return bound[1] if bound and bound[2] and unnamed(bound[0]) is infimum(bound[1]) else None


def _as_infimum_bound(hypothesis: Term) -> Term:
    if (bound := _lower_bound(hypothesis)) is None:
        return hypothesis
    c, f, strict = bound
    return c < infimum(f) if strict and _above_infimum(hypothesis) is None else c <= infimum(f)


def _definition(hypothesis: Term, case: Goal, formulas: list[Term]) -> tuple[Term, Term, list[Term]] | None:
    """A variable that the hypothesis determines, its value, and what that value assumes."""
    if hypothesis.op is Op.EQ:
        left, right = hypothesis.args
        solutions = [*_solutions(left, right), *_solutions(right, left)]
        return next(((v, value, []) for v, value in solutions if v not in value.free), None)
    if hypothesis.op is not Op.MEMBER or hypothesis.args[0].op is not Op.VARIABLE:
        return None
    point, region = hypothesis.args[0], unnamed(hypothesis.args[1])
    if point in region.free:
        return None
    avoid = (*formulas, *case.hypotheses, case.conclusion)
    if region.op is Op.SEGMENT:
        t, (start, end) = fresh(f"position of {point.name}", REAL, *avoid), region.args
        return point, start + t * (end - start), [t >= 0, t <= 1]
    if region.op is Op.IMAGE and isinstance(sort := region.args[0].sort, Map):
        z = fresh(f"preimage of {point.name}", sort.domain, *avoid)
        return point, region.args[0](z), [member(z, region.args[1])]
    return None


def _solutions(side: Term, other: Term) -> Iterator[tuple[Term, Term]]:
    match side.op, side.args:
        case Op.VARIABLE, _:
            yield side, other
        case Op.NAMED, (a,):
            yield from _solutions(a, other)
        case Op.NEG, (a,):
            yield from _solutions(a, -other)
        case Op.ADD, (a, b):
            yield from (*_solutions(a, other - b), *_solutions(b, other - a))
        case Op.SUB, (a, b):
            yield from (*_solutions(a, other + b), *_solutions(b, a - other))


def _in_order(variables: list[Term], hypotheses: list[Term]) -> list[Term]:
    """By stage. Within one, a variable waits for those that its limits are made of, as α does for L in α ≤ 1/L."""
    stages = {variable: _stage(variable, hypotheses) for variable in variables}
    limits = [sides for h in hypotheses if h.op in ORDERS for sides in (h.args, h.args[::-1])]
    waiting, order = sorted(variables, key=stages.__getitem__), []
    while waiting:
        peers = [variable for variable in waiting if stages[variable][0] == stages[waiting[0]][0]]
        blocked = {v for v, limit in limits if limit.op is not Op.VARIABLE and (limit.free - {v}).intersection(peers)}
        order.append(next((variable for variable in peers if variable not in blocked), peers[0]))
        waiting.remove(order[-1])
    return order


def _stage(variable: Term, hypotheses: list[Term]) -> tuple[int, bool]:
    """Functions and sets, then points, then the constants of properties, then the other scalars."""
    if not isinstance(variable.sort, Space):
        return [Family, Map, Operator, Subset].index(type(variable.sort)) - 1, False
    mine = [h for h in hypotheses if variable in h.free]
    if variable.sort != REAL:  # a minimizer has no freedom, so others may be placed around it
        return 3, not any(h.data == "minimizer" and h.args[1] is variable for h in mine)
    unanchored = not any(h.free == {variable} for h in mine)
    if any(h.data in WITH_CONSTANT and variable in h.args[1].free for h in mine):
        return 5, unanchored
    inside = [term for h in mine if h.op is not Op.SUBSET for term in h.subterms()]
    places = [t.args[1] for t in inside if t.op in (Op.APPLY, Op.GRADIENT, Op.JACOBIAN)]
    places += [h.args[-1] for h in mine if h.op is Op.HAS] + [h.args[1] for h in mine if h.data == "minimizer"]
    return 4 if any(variable in place.free for place in places) else 6, unanchored


def _aims(hypothesis: Term) -> Iterator[Term]:
    """The hypothesis, and consequences of it that are easier to aim for."""
    yield hypothesis
    match hypothesis.op, hypothesis.args:
        case Op.SUBSET, (smaller, larger) if unnamed(smaller).op is Op.SEGMENT:
            yield from (member(end, larger) for end in unnamed(smaller).args)
        case Op.MEMBER, (point, region) if unnamed(region).op is Op.BALL and (within := unfold(hypothesis)) is not None:
            if point.op is not Op.VARIABLE or unnamed(region).args[1].free:
                yield within
        case Op.HAS, (_, constant, *_) if (
            hypothesis.data in WITH_CONSTANT and (meaning := unfold(hypothesis)) is not None
        ):
            yield from (sign for sign in conjuncts(meaning) if sign.op in ORDERS and sign.args[0] is constant)
        case Op.LE, (left, right) if left.op is Op.APPLY and unnamed(right).op is Op.INFIMUM:
            yield equal(left, right)


def _chosen_for(aim: Term, variables: list[Term]) -> Term | None:
    """The last variable of a formula; of a property, the last of its constant."""
    free = aim.args[1].free if aim.data in WITH_CONSTANT and aim.args[1].free else aim.free
    return next((variable for variable in reversed(variables) if variable in free), None)


def _islands(conclusion: Term, hypotheses: list[Term]) -> tuple[frozenset[Term], ...]:
    groups = [conclusion.free]
    for hypothesis in hypotheses:
        linked = [group for group in groups if group & hypothesis.free]
        groups = [group for group in groups if group not in linked] + [hypothesis.free.union(*linked)]
    return tuple(group for group in groups if group and not group & conclusion.free)
