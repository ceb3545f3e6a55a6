"""Events with a quantifier, as in P(for all k: Sₖ/k ≤ c).

The kernel evaluates such an event at every value of its variable, even one that leaves it undefined. So a proof may
use a relation about the event, or show one, only if the event is defined throughout its range.
"""

from functools import lru_cache

from verify.properties.definedness import conditions, leaving_open
from verify.terms import REAL, Op, Term, is_opaque, value_at
from verify.terms.build import all_of, conjuncts, forall, fresh, implies, member, natural, segment
from verify.terms.ops import BINDERS


def with_defined_events(formula: Term, *, is_given: bool) -> Term:
    """The formula with those conditions: weaker if it is given, or else stronger."""

    def inside(part: Term, *, flips: bool = False) -> Term:
        return with_defined_events(part, is_given=is_given != flips)

    match formula.op, formula.args:
        case Op.AND | Op.OR | Op.NOT, parts:
            return Term(formula.op, tuple(inside(part, flips=formula.op is Op.NOT) for part in parts))
        case Op.IMPLIES, (premise, conclusion):
            return implies(inside(premise, flips=True), inside(conclusion))
        case Op.FORALL | Op.EXISTS, (variable, body):
            return Term(formula.op, (variable, inside(body)))
    if not (needed := _over_ranges(formula)):
        return formula
    return implies(all_of(needed), formula) if is_given else all_of([*needed, formula])


@lru_cache(maxsize=1 << 14)
def _over_ranges(term: Term) -> tuple[Term, ...]:
    """The conditions that depend on a quantifier inside the term, wherever the term reaches that quantifier."""
    found = [condition for arg in term.args for condition in _over_ranges(arg)]
    if term.op in (Op.FORALL, Op.EXISTS):
        found += [each for each in conditions(term.args[1]) if term.args[0] in each.free and not _is_guard(each)]
    if term.op in BINDERS:
        found = [forall(term.args[:1], each) if term.args[0] in each.free else each for each in found]
    return tuple(dict.fromkeys(_where_reached(term, found) if found else ()))


def _where_reached(term: Term, everywhere: list[Term]) -> list[Term]:
    """Those of its parts, only under the term's guards, or at the points where it takes a function's value."""
    u = fresh("u", REAL, term)
    match term.op, term.args:
        case Op.AND | Op.OR | Op.IMPLIES, _:
            guards = [guard for guard in leaving_open(term) if not conditions(guard) and not _over_ranges(guard)]
            return [forall([], each, guards) for each in everywhere]
        case Op.APPLY, (f, point) if not is_opaque(f):
            return [*_over_ranges(point), *_over_ranges(value_at(f, point))]
        case Op.SUM, (f, first, last):
            point, within = first + u, [natural(u), first + u <= last]
        case Op.LIMIT | Op.CONVERGES, (f,):
            point, within = u, [natural(u)]
        case Op.INTEGRAL, (f, lower, upper):
            point, within = u, [member(u, segment(lower, upper))]
        case _:
            return everywhere
    in_limits = [each for limit in term.args[1:] for each in _over_ranges(limit)]
    return in_limits + [forall([u], each, within) for each in _over_ranges(value_at(f, point))]


def _is_guard(condition: Term) -> bool:
    """Whether it only repeats one of its guards, as that the index k of xₖ is a natural number."""
    return condition.op is Op.IMPLIES and condition.args[1] in conjuncts(condition.args[0])
