"""What a conclusion takes for granted, such as a nonzero divisor."""

from verify.properties import demanded, has_projection, has_prox
from verify.terms import Op, Term
from verify.terms.build import forall, implies


def presumptions(conclusion: Term) -> tuple[Term, ...]:
    if conclusion.op is Op.AND:
        return tuple(dict.fromkeys(condition for part in conclusion.args for condition in presumptions(part)))
    if conclusion.op in (Op.FORALL, Op.IMPLIES):
        return tuple(dict.fromkeys(_existence_conditions(conclusion)))
    guarded = demanded(conclusion)
    if guarded.op is not Op.IMPLIES:
        return ()
    return guarded.args[0].args if guarded.args[0].op is Op.AND else guarded.args[:1]


def _existence_conditions(conclusion: Term) -> list[Term]:
    """That its projections and proximal points exist, for the values that its quantifiers and premises allow."""
    match conclusion.op, conclusion.args:
        case Op.AND, parts:
            return [condition for part in parts for condition in _existence_conditions(part)]
        case Op.IMPLIES, (premise, rest):
            return [implies(premise, condition) for condition in _existence_conditions(rest)]
        case Op.FORALL, (bound, body):
            return [_for_every(bound, condition) for condition in _existence_conditions(body)]
    names = (has_projection.name, has_prox.name)
    return [condition for condition in presumptions(conclusion) if condition.op is Op.HAS and condition.data in names]


def _for_every(bound: Term, condition: Term) -> Term:
    core = condition
    while core.op is Op.IMPLIES:
        core = core.args[1]
    return forall([bound], condition) if bound in core.free else core
