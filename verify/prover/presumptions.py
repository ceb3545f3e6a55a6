"""What a conclusion takes for granted, such as a nonzero divisor."""

from verify.properties import demanded, has_projection, has_prox
from verify.terms import OUTCOMES, Op, Term
from verify.terms.build import conjuncts, forall, implies


def presumptions(conclusion: Term) -> tuple[Term, ...]:
    """For the values that its quantifiers and premises allow."""
    match conclusion.op, conclusion.args:
        case Op.AND, parts:
            found = [condition for part in parts for condition in presumptions(part)]
        case Op.IMPLIES, (premise, rest):
            found = [implies(premise, condition) for condition in presumptions(rest)]
        case Op.FORALL, (bound, body):
            found = [_for_every(bound, condition) for condition in presumptions(body) if _is_named(bound, condition)]
        case _:
            guarded = demanded(conclusion)
            found = list(conjuncts(guarded.args[0])) if guarded.op is Op.IMPLIES else []
    return tuple(dict.fromkeys(found))


def _core(condition: Term) -> Term:
    return _core(condition.args[1]) if condition.op in (Op.IMPLIES, Op.FORALL) else condition


def _is_existence(core: Term) -> bool:
    return core.op is Op.HAS and core.data in (has_projection.name, has_prox.name)


def _is_named(bound: Term, condition: Term) -> bool:
    """Any other only narrows the variable's range, as u ≠ w does for a difference quotient."""
    core = _core(condition)
    return bound not in core.free or bound.sort == OUTCOMES or _is_existence(core)


def _for_every(bound: Term, condition: Term) -> Term:
    """Without the premises that have no bearing on it."""
    if bound not in _core(condition).free:
        condition = _pruned(condition)
    return forall([bound], condition) if bound in condition.free else condition


def _pruned(condition: Term) -> Term:
    if condition.op is not Op.IMPLIES:
        return condition
    (premise, rest), core = condition.args, _core(condition)
    return (
        _pruned(rest) if _is_existence(core) or premise.free.isdisjoint(core.free) else implies(premise, _pruned(rest))
    )
