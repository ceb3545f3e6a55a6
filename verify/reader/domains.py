"""Functions that are defined on a set only, as in f : C → ℝ, f : H → ℝ ∪ {+∞}, or wherever dom f is written.

Such a function stands for any extension of it to the whole space. So its properties are stated on its set, and a
hypothesis about all points is kept to those at which it is defined. A counterexample counts only if every point at
which the function is used plainly lies in the set.
"""

from collections.abc import Iterator, Sequence
from typing import TYPE_CHECKING, NamedTuple

from flint import fmpq

from verify import properties
from verify.reader.tokens import Fault, Token, doubt, unsupported
from verify.terms import REAL, Op, Term, as_term, build, is_opaque, substitute, unnamed, value_at
from verify.terms.build import conjuncts

if TYPE_CHECKING:
    from verify.reader.scope import Scope

_AT_A_POINT = (Op.APPLY, Op.GRADIENT, Op.JACOBIAN)
_CONVEXITIES = (properties.convex.name, properties.strongly_convex.name, properties.strictly_convex.name)


class Domain(NamedTuple):
    region: Term
    token: Token
    is_extended: bool = False  # the function is infinite elsewhere


def _within(term: Term, scope: "Scope") -> list[Domain]:
    return list(dict.fromkeys(domain for f, domain in scope.domains.items() if f in term.free))


def _of(f: Term, scope: "Scope") -> Domain | None:
    """Of a function's name, or of a member of a family."""
    return scope.domains.get(f.args[0] if f.op is Op.AT else f)


def _uses(term: Term, scope: "Scope") -> Iterator[tuple[Term, Domain]]:
    """The points at which the term itself, and not its parts, uses such a function."""
    if term.op in _AT_A_POINT and _within(term.args[0], scope):
        f, point = term.args
        if domain := _of(f, scope):
            yield point, domain
        elif not is_opaque(f):
            yield from _all_uses(value_at(f, point), scope)


def _all_uses(term: Term, scope: "Scope") -> Iterator[tuple[Term, Domain]]:
    """A function's formula counts only where it is applied, and a sum's terms count."""
    seen, pending = set(), [term]
    while pending:
        part = pending.pop()
        if part not in seen and part.op is not Op.LAMBDA:
            seen.add(part)
            yield from _uses(part, scope)
            is_ranging = part.op in (Op.SUM, Op.INTEGRAL, Op.EXPECTATION, Op.LIMIT, Op.CONDITIONAL)
            pending += [each.args[1] if is_ranging and each.op is Op.LAMBDA else each for each in part.args]


def region_of(f: Term, scope: "Scope") -> Term | None:
    """Where a function is defined: None for everywhere."""
    found = _within(f, scope)
    if not found:
        return None
    point = build.fresh("u", build.domain_of(f), f)
    uses = list(_all_uses(f(point), scope))
    regions = {domain.region for at, domain in uses if point in at.free}
    if len(regions) > 1 or any(at is not point and point in at.free for at, _ in uses):
        raise unsupported("a function that is built in this way from one with a domain", found[0].token)
    return regions.pop() if regions else None


def subgradient(scope: "Scope", f: Term, point: Term, slope: Term) -> Term:
    return properties.subgradient(f, point, slope, on=region_of(f, scope))


def require_whole(term: Term, scope: "Scope") -> None:
    """An infimum or a proximal point is taken over the whole space."""
    for part in term.subterms() if scope.domains else ():
        is_global = part.op in (Op.INFIMUM, Op.PROX) or (
            part.op is Op.HAS and part.data in (properties.polyak_lojasiewicz.name, properties.bounded_below.name)
        )
        if is_global and (found := _within(part.args[0], scope)):
            raise unsupported("the infimum or prox of a function that is not finite everywhere", found[0].token)


def restricted(formula: Term, scope: "Scope", *, is_assumed: bool = False) -> Term:
    """With each property stated on its function's set. A convex function's set is convex."""
    if not _within(formula, scope):
        return formula
    require_whole(formula, scope)
    match formula.op, formula.args:
        case Op.HAS, (f, *middle, where) if where.op is Op.WHOLE and (region := region_of(f, scope)) is not None:
            stated = Term(Op.HAS, (f, *middle, region), formula.data)
            is_implied = is_assumed or any(domain.is_extended for domain in _within(f, scope))
            has_convex_set = is_implied and formula.data in _CONVEXITIES
            return build.all_of([stated, properties.convex_set(region)]) if has_convex_set else stated
        case Op.FORALL, (bound, body) if bound is not build.OUTCOME:
            variables = [bound]
            while body.op is Op.FORALL and body.args[0] is not build.OUTCOME:
                variables, body = [*variables, body.args[0]], body.args[1]
            guards, body = (conjuncts(body.args[0]), body.args[1]) if body.op is Op.IMPLIES else ([], body)
            inside = [
                build.member(point, domain.region)
                for point, domain in _all_uses(body, scope)
                if point in variables and not domain.is_extended
            ]
            if is_assumed:
                inside = _guards(body, variables, scope)
            return build.forall(
                variables, restricted(body, scope, is_assumed=is_assumed), dict.fromkeys([*guards, *inside])
            )
        case Op.AND | Op.OR | Op.NOT | Op.IMPLIES, parts:
            denied = {Op.NOT: 1, Op.IMPLIES: 1}.get(formula.op, 0)  # how many parts are not asserted
            inner = [restricted(part, scope, is_assumed=is_assumed and at >= denied) for at, part in enumerate(parts)]
            return Term(formula.op, tuple(inner))
    return formula


def _guards(body: Term, variables: Sequence[Term], scope: "Scope") -> list[Term]:
    """A hypothesis about iterates is left as it is: it can only mean that they lie in the set."""
    points = {each for each in variables if not scope.is_index(each)}
    found = []
    for point, domain in _all_uses(body, scope):
        if point.free & points:
            if not point.free <= body.free:
                raise unsupported("this use of a function that is not finite everywhere", domain.token)
            if domain.is_extended:
                scope.doubts.append(doubt("what is assumed where this function is infinite is not read", domain.token))
            found.append(build.member(point, domain.region))
    return found


def doubts(formulas: Sequence[Term], scope: "Scope") -> list[Fault]:
    """The formulas are a goal's hypotheses and then what it claims."""
    if not scope.domains or not formulas:
        return []
    known = [each for formula in formulas[:-1] for each in conjuncts(formula)]
    outside = [domain for formula in formulas for domain in _left(formula, known, scope)]
    return [
        doubt("this function may be used at a point outside its domain", domain.token)
        for domain in dict.fromkeys(outside)
    ]


def _left(formula: Term, known: list[Term], scope: "Scope") -> Iterator[Domain]:
    match formula.op, formula.args:
        case Op.FORALL, (bound, body):
            yield from _left(body, [each for each in known if bound not in each.free], scope)
        case Op.IMPLIES, (premise, body):
            yield from (each for part in (premise, body) for each in _left(part, known + conjuncts(premise), scope))
        case Op.AND | Op.OR | Op.NOT, parts:
            yield from (each for part in parts for each in _left(part, known, scope))
        case _:
            uses = _all_uses(formula, scope)
            yield from (domain for point, domain in uses if not _lies_in(point, domain.region, known))
            for part in formula.subterms():
                if part.op in (Op.INFIMUM, Op.PROX) or (part.op is Op.HAS and part.args[-1].op is Op.WHOLE):
                    yield from _within(part.args[0], scope)
                elif part.op is Op.HAS and properties.PROPERTIES[part.data].has_domain:
                    yield from (each for each in _within(part.args[0], scope) if each.region is not part.args[-1])


def _lies_in(point: Term, region: Term, known: Sequence[Term]) -> bool:
    if build.member(point, region) in known or build.subset(build.whole(build.domain_of(region)), region) in known:
        return True
    if point.op is Op.APPLY and build.is_sequence(point.args[0]) and _stays_in(point.args[0], region, known):
        return True
    for each in known:
        if each.op is Op.HAS and each.data in (properties.minimizer.name, properties.subgradient.name):
            if each.args[1] is point and each.args[-1] is region:
                return True
    point = unnamed(point)
    if point.op is Op.PROJECTION:
        return point.args[0] is region
    return properties.convex_set(region) in known and _is_between(point, region, known)


def _is_between(point: Term, region: Term, known: Sequence[Term]) -> bool:
    """A convex combination, whose weights are numbers or are affine in one t from [0, 1]."""
    if point.op not in (Op.ADD, Op.SUB, Op.MUL, Op.DIV):
        return False
    t = next((each for each in sorted(point.free, key=str) if _is_weight(each, known)), None)
    if t is not None and _degree(point, t) > 1:
        return False
    for end in [point] if t is None else [substitute(point, {t: as_term(value)}) for value in (0, 1)]:
        weights: dict[Term, fmpq] = {}
        for part, weight in _parts(end, fmpq(1)):
            weights[part] = weights.get(part, fmpq(0)) + weight
        is_inside = all(
            weight == 0 or (weight > 0 and part is not end and _lies_in(part, region, known))
            for part, weight in weights.items()
        )
        if not is_inside or sum(weights.values()) != 1:
            return False
    return True


def _degree(term: Term, t: Term) -> int:
    """Or 2, if it is no polynomial in t."""
    if t not in term.free or term is t:
        return int(term is t)
    degrees = [_degree(part, t) for part in term.args]
    if term.op is Op.MUL:
        return sum(degrees)
    return max(degrees) if term.op in (Op.ADD, Op.SUB, Op.NEG) or (term.op is Op.DIV and not degrees[1]) else 2


def _parts(point: Term, weight: fmpq) -> Iterator[tuple[Term, fmpq]]:
    match point.op, point.args:
        case Op.ADD | Op.SUB, (left, right):
            yield from _parts(left, weight)
            yield from _parts(right, weight if point.op is Op.ADD else -weight)
        case Op.MUL, (number, part) if (factor := properties.constant_value(number)) is not None:
            yield from _parts(part, weight * factor)
        case Op.DIV, (part, number) if divisor := properties.constant_value(number):
            yield from _parts(part, weight / divisor)
        case _:
            yield point, weight


def _stays_in(sequence: Term, region: Term, known: Sequence[Term]) -> bool:
    """All its terms are said to lie in the set, or it starts there and each later term is a projection."""
    starts = False
    steps = []
    for each in known:
        is_general = each.op is Op.FORALL
        while each.op in (Op.FORALL, Op.IMPLIES):
            each = each.args[1]
        if each.op in (Op.MEMBER, Op.EQ) and each.args[0].op is Op.APPLY and each.args[0].args[0] is sequence:
            if each.op is Op.MEMBER and each.args[1] is region:
                if is_general and each.args[0].args[1].op is Op.VARIABLE:
                    return True
                starts |= not each.args[0].args[1].free
            elif each.op is Op.EQ and is_general:
                steps.append(each.args[1])
    return starts and bool(steps) and all(each.op is Op.PROJECTION and each.args[0] is region for each in steps)


def _is_weight(t: Term, known: Sequence[Term]) -> bool:
    if t.sort != REAL:
        return False
    zero, one = as_term(0), as_term(1)
    is_above = any(each in known for each in (zero <= t, zero < t, t >= zero, t > zero))
    return is_above and any(each in known for each in (t <= one, t < one))
