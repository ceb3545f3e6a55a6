"""What a conclusion takes for granted, such as a nonzero divisor."""

from verify.properties import conditions, demanded, has_projection, has_prox, is_below_zero
from verify.terms import OUTCOMES, Op, Term
from verify.terms.build import forall, implies
from verify.terms.ops import RELATIONS

_ON_NUMBERS = RELATIONS | {Op.NATURAL, Op.OR}


def presumptions(conclusion: Term) -> tuple[Term, ...]:
    """For the values that its quantifiers and premises allow."""
    match conclusion.op, conclusion.args:
        case Op.AND, parts:
            found = [condition for part in parts for condition in presumptions(part)]
        case Op.IMPLIES, (premise, rest):
            found = [implies(premise, condition) for condition in _inside(rest)]
        case Op.FORALL, (bound, body):
            found = [each for condition in _inside(body) for each in _for_every(bound, condition)]
        case _:
            guarded = demanded(conclusion)
            assumed = guarded.args[:1] if guarded.op is Op.IMPLIES else ()
            found = [each for part in assumed for each in (part.args if part.op is Op.AND else (part,))]
            found += filter(is_below_zero, conditions(conclusion))
    return tuple(dict.fromkeys(found))


def _inside(part: Term) -> list[Term]:
    """Under a quantifier or premise: those on numbers, and that projections and proximal points exist."""
    return [each for each in presumptions(part) if _core(each).op in _ON_NUMBERS or _is_existence(each)]


def _for_every(bound: Term, condition: Term) -> list[Term]:
    """Nothing for a divisor or root that varies with the variable: the statement is about the values that define it."""
    unguarded = _core(condition, under=(Op.IMPLIES,))
    if bound not in unguarded.free:
        guard = condition.args[0] if condition.op is Op.IMPLIES else None
        if guard is None or _is_existence(condition) or guard.free.isdisjoint(unguarded.free):
            return [unguarded]
        return [forall([bound], condition) if bound in condition.free else condition]  # 0 < t < L gives L ≠ 0
    return [forall([bound], condition)] if bound.sort == OUTCOMES or _is_existence(condition) else []


def _core(condition: Term, under: tuple[Op, ...] = (Op.FORALL, Op.IMPLIES)) -> Term:
    return _core(condition.args[1], under) if condition.op in under else condition


def _is_existence(condition: Term) -> bool:
    return _core(condition).data in (has_projection.name, has_prox.name)
