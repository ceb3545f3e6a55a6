"""An undefined relation is neither true nor false, so a counterexample may not rest on one.

`asserted` and `claimed` count an undefined premise or alternative as false. That suits a proof, but it would
let x = 0 refute "1/x > 0 or 1/x < 0". A counterexample must satisfy their reading and the three-valued one.
"""

from verify.properties import asserted, claimed
from verify.terms import Op, Term
from verify.terms.build import all_of, any_of, implies, negation


def surely(formula: Term) -> Term:
    """True only if the formula is true by its defined relations alone."""
    return all_of(dict.fromkeys([asserted(formula), _resolved(formula, undefined=False)]))


def possibly(formula: Term) -> Term:
    """False only if the formula is false by its defined relations alone."""
    return any_of(dict.fromkeys([claimed(formula), _resolved(formula, undefined=True)]))


def _resolved(formula: Term, *, undefined: bool) -> Term:
    """Each undefined relation takes the truth value that moves the whole formula towards `undefined`."""
    match formula.op, formula.args:
        case Op.AND | Op.OR, parts:
            return Term(formula.op, tuple(_resolved(part, undefined=undefined) for part in parts))
        case Op.NOT, (part,):
            return negation(_resolved(part, undefined=not undefined))
        case Op.IMPLIES, (premise, conclusion):
            return implies(_resolved(premise, undefined=not undefined), _resolved(conclusion, undefined=undefined))
        case Op.FORALL | Op.EXISTS, (bound, body):
            return Term(formula.op, (bound, _resolved(body, undefined=undefined)))
    return claimed(formula) if undefined else asserted(formula)
