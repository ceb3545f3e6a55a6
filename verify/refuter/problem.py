"""One case of a goal, arranged so that instances can be built one variable after another."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import lru_cache
from zlib import crc32

from verify.certifier import cases, on_outcomes
from verify.certifier.indices import index_first, solutions
from verify.certifier.recognition import opened, spelled_property
from verify.certifier.universal import ordered
from verify.properties import conditions, unfold
from verify.refuter.equations import equation_for
from verify.refuter.formulas import WITH_CONSTANT
from verify.refuter.ordering import ordered_variables
from verify.refuter.parts import all_parts, parts_of
from verify.refuter.unrolling import Unrolling, least_horizon, naturals, times
from verify.terms import REAL, Family, Goal, Map, Op, Operator, Space, Term, substitute, unnamed
from verify.terms.build import conjuncts, equal, fresh, implies, infimum, is_sequence, member
from verify.terms.ops import ORDERS
from verify.terms.sorts import Sort, spaces_of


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
    sums_of_spaces: tuple[Space, ...]  # the L² spaces
    outcomes: int
    naturals: frozenset[Term]
    unrolling: Unrolling
    reading: int  # 1 if hypotheses that spell out a property are taken as they are written
    sorts: tuple[Sort, ...]  # of all its terms


def problems(goal: Goal, outcomes: int, horizon: int) -> list[Problem]:
    found = []
    for case in cases(on_outcomes(goal, outcomes)):
        written = tuple(part for hypothesis in case.hypotheses for part in _plain(hypothesis))
        spelled = tuple(map(_spelled, written))
        unrolling = Unrolling.of(case, max(horizon, least_horizon(case)))
        counts = naturals(case) | times(goal)
        # A property has exact constants, but may demand a sign that the formula does not.
        readings = enumerate(dict.fromkeys([spelled, written]))
        found += [_arranged(case, given, reading, outcomes, unrolling, counts) for reading, given in readings]
    return found


@lru_cache(maxsize=1 << 12)
def _plain(hypothesis: Term) -> tuple[Term, ...]:
    if hypothesis.op is Op.DEFINED:
        return conditions(hypothesis)
    return (index_first(hypothesis) if any(isinstance(v.sort, Family) for v in hypothesis.free) else hypothesis,)


@lru_cache(maxsize=1 << 12)
def _spelled(hypothesis: Term) -> Term:
    # A property is about a function or operator, and searching for one is slow.
    has_subject = any(isinstance(t.sort, Map | Operator) and not is_sequence(t) for t in parts_of(hypothesis))
    statement = spelled_property(hypothesis) if has_subject else None
    return hypothesis if statement is None else statement


@lru_cache(maxsize=1 << 14)
def fingerprint(term: Term) -> int:
    """It ignores names."""
    if term.op is Op.NAMED:
        return fingerprint(term.args[0])
    data = type(term.sort).__name__ if term.op in (Op.VARIABLE, Op.ZERO, Op.IDENTITY, Op.WHOLE) else term.data
    return crc32(f"{term.op.name} {data} {term.sort == REAL} {[fingerprint(arg) for arg in term.args]}".encode())


def _arranged(
    case: Goal, given: tuple[Term, ...], reading: int, outcomes: int, unrolling: Unrolling, counts: frozenset[Term]
) -> Problem:
    seen = {term: position for position, term in enumerate(parts_of(case.conclusion))}
    formulas = sorted(
        set(given), key=lambda h: (fingerprint(h), [seen.get(t, -1) for t in parts_of(h)], given.index(h))
    )
    unattained = {f for h in formulas if (f := _above_infimum(h)) is not None}
    formulas = [case.conclusion, *map(_as_infimum_bound, formulas)]
    definitions: dict[Term, Term] = {}
    while found := next(filter(None, (_definition(h, case, formulas, counts) for h in formulas[1:])), None):
        variable, value, extra = found
        formulas = [substitute(formula, {variable: value}) for formula in formulas] + extra
        definitions = {name: substitute(term, {variable: value}) for name, term in definitions.items()}
        definitions[variable] = value
    repeated = [part for h in formulas[1:] if unrolling.is_unrolled(h) for part in unrolling.instances(h)]
    conclusion, *single = (unrolling.folded(h) for h in formulas if h is formulas[0] or not unrolling.is_unrolled(h))
    everything = [conclusion, *single, *repeated, *definitions.values(), *unrolling.entries, *unrolling.members]
    # A variable that is only said to be defined needs a value too.
    everything += [v for h in case.hypotheses for v in _free_in_order(h) if v not in definitions]
    subterms = all_parts(everything)
    free = frozenset().union(*(formula.free for formula in everything))
    wishes = [aim for h in single for aim in unrolling.by_index(h, counts)]
    variables = ordered_variables(
        [term for term in subterms if term in free], single, repeated + wishes, unrolling, counts
    )
    constraints = _constraints(variables, [*single, *repeated, *wishes])
    # A recurrence holds by construction.
    constraints |= {entry: equation_for(entry, constraints[entry]) for entry in unrolling.ruled}
    built = {equation for entry in unrolling.ruled for equation in constraints[entry]}
    hypotheses = [*single, *(h for h in repeated if h not in built), *unrolling.ends_defined()]
    links = [h.free for h in (*single, *repeated)]
    links += [frozenset([x, *each]) for x, each in (unrolling.entries | unrolling.members).items()]
    sorts = tuple(dict.fromkeys(term.sort for term in subterms))
    spaces = dict.fromkeys(space for sort in sorts for space in spaces_of(sort) if space.dimension is None)
    return Problem(
        case,
        tuple(hypotheses),
        conclusion,
        definitions,
        tuple(variables),
        constraints,
        frozenset(unattained),
        _islands(conclusion.free, links),
        tuple(space for space in spaces if space.is_arbitrary),
        tuple(space for space in spaces if space.values),
        outcomes,
        counts,
        unrolling,
        reading,
        sorts,
    )


@lru_cache(maxsize=1 << 12)
def _free_in_order(formula: Term) -> list[Term]:
    return [term for term in parts_of(formula) if term in formula.free]


def _constraints(variables: list[Term], hypotheses: list[Term]) -> dict[Term, tuple[Term, ...]]:
    """Each aim goes to the last variable of its formula; that of a property, to the last of its constant."""
    places = {variable: place for place, variable in enumerate(variables)}
    found: dict[Term, list[Term]] = {variable: [] for variable in variables}
    for aim in (aim for hypothesis in hypotheses for aim in _aims(hypothesis)):
        if free := aim.args[1].free if aim.data in WITH_CONSTANT and aim.args[1].free else aim.free:
            found[max(free, key=places.__getitem__)].append(aim)
    return {variable: tuple(aims) for variable, aims in found.items()}


@lru_cache(maxsize=1 << 12)
def _lower_bound(hypothesis: Term) -> tuple[Term, Term, bool] | None:
    """(c, f, strictly) of ∀z c ≤ f(z)."""
    variables, guards, body = opened(hypothesis)
    if len(variables) != 1 or guards or body.op not in ORDERS:
        return None
    small, large, strict = ordered(body)
    if large.op is not Op.APPLY or large.args[1] is not variables[0] or variables[0] in small.free:
        return None
    f = large.args[0]
    return (small, f, strict) if f.op is Op.VARIABLE and isinstance(f.sort, Map) and not is_sequence(f) else None


def _above_infimum(hypothesis: Term) -> Term | None:
    bound = _lower_bound(hypothesis)
    return bound[1] if bound and bound[2] and unnamed(bound[0]) is infimum(bound[1]) else None


def _as_infimum_bound(hypothesis: Term) -> Term:
    if (bound := _lower_bound(hypothesis)) is None:
        return hypothesis
    c, f, strict = bound
    return c < infimum(f) if strict and _above_infimum(hypothesis) is None else c <= infimum(f)


@lru_cache(maxsize=1 << 10)
def _solvable(equation: Term) -> list[tuple[Term, Term]]:
    return [(v, value) for v, value in solutions(equation) if v.op is Op.VARIABLE and v not in value.free]


def _definition(
    hypothesis: Term, case: Goal, formulas: list[Term], counts: frozenset[Term]
) -> tuple[Term, Term, list[Term]] | None:
    """A variable that the hypothesis determines, its value, and what that value assumes."""
    if hypothesis.op is Op.EQ:
        return next(((v, value, []) for v, value in _solvable(hypothesis) if v not in counts), None)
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


@lru_cache(maxsize=1 << 12)
def _aims(hypothesis: Term) -> tuple[Term, ...]:
    return hypothesis, *_consequences(hypothesis)


def _consequences(hypothesis: Term) -> Iterator[Term]:
    """Those that are easier to aim for."""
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
        case Op.IMPLIES, (guard, body) if body.op is Op.HAS:
            yield from (implies(guard, aim) for aim in _consequences(body))
        case Op.LE, (left, right) if left.op is Op.APPLY and unnamed(right).op is Op.INFIMUM:
            yield equal(left, right)


def _islands(mainland: frozenset[Term], links: list[frozenset[Term]]) -> tuple[frozenset[Term], ...]:
    groups = [mainland]
    for link in links:
        linked = [group for group in groups if group & link]
        groups = [group for group in groups if group not in linked] + [link.union(*linked)]
    return tuple(group for group in groups if group and not group & mainland)
