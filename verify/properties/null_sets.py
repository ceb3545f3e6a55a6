"""Which almost-sure statements a proof may use at every outcome.

The kernel reads "almost surely" as "at every outcome", once the null sets have been removed. Only countably
many can be: for a uniform Z and each real t, Z ≠ t almost surely, but no outcome serves every t.
A formula comes here with its conditions written out, since those of E[1/(Z − t)] are such statements too.
So is being known at a time: the kernel takes what is known out of a conditional expectation at every outcome.
"""

from verify.properties.definedness import conditions, constant_value
from verify.terms import OUTCOMES, Op, Term, unnamed
from verify.terms.build import FALSE, TRUE

_QUANTIFIERS = (Op.FORALL, Op.EXISTS)


def with_countably_many(formula: Term, *, is_given: bool) -> Term:
    """The formula without the parts that need uncountably many null sets: weaker if it is given, or else stronger."""
    return _kept(formula, is_given, frozenset(free for free in formula.free if free.sort == OUTCOMES))


def _kept(formula: Term, is_given: bool, varying: frozenset[Term]) -> Term:
    """`varying` holds the variables that can take uncountably many values in one proof, as any outcome does."""

    def inside(part: Term, *, flips: bool = False, varying: frozenset[Term] = varying) -> Term:
        return _kept(part, is_given != flips, varying)

    left_out = TRUE if is_given else FALSE
    match formula.op, formula.args:
        case Op.AND | Op.OR | Op.NOT, parts:
            return Term(formula.op, tuple(inside(part, flips=formula.op is Op.NOT) for part in parts))
        case Op.IMPLIES, (premise, conclusion):
            return Term(Op.IMPLIES, (inside(premise, flips=True), inside(conclusion)))
        case Op.FORALL | Op.EXISTS, (variable, body):
            is_chosen = (formula.op is Op.FORALL) == is_given  # by the proof; or else it is handed a witness
            if is_chosen and _is_about_outcomes(formula) and not varying.isdisjoint(formula.free):
                return left_out
            # A witness may depend on whatever varies around it.
            varies = variable.sort == OUTCOMES or ((is_chosen or bool(varying)) and not _is_counted(formula))
            kept = inside(body, varying=varying | {variable} if varies else varying - {variable})
            return left_out if kept is left_out and kept is not body else Term(formula.op, (variable, kept))
        case Op.MEASURABLE, (random, time) if not is_given or _is_one_of_countably_many(random, varying):
            return left_out if _mentions_null_sets(random) or _mentions_null_sets(time) else formula
    # Inside an indicator it would count both ways, and for every value of a function's argument.
    return left_out if _mentions_null_sets(formula) else formula


def _is_one_of_countably_many(random: Term, varying: frozenset[Term]) -> bool:
    """Whether all that varies in it is fixed by indices, such as k + 1, which its conditions make natural numbers."""
    indices = [condition.args[0] for condition in conditions(random) if condition.op is Op.NATURAL]
    return varying & random.free <= {_fixed_by(index, varying) for index in indices}


def _fixed_by(index: Term, varying: frozenset[Term]) -> Term:
    """The part that has one value for each value of the index: k, in 2k + n."""
    index = unnamed(index)
    if index.op in (Op.ADD, Op.SUB, Op.MUL):
        for part, other in (index.args, index.args[::-1]):
            if constant_value(other) not in (None, 0) if index.op is Op.MUL else varying.isdisjoint(other.free):
                return _fixed_by(part, varying)
    return index


def _mentions_null_sets(term: Term) -> bool:
    return any(_is_about_outcomes(part) or part.op is Op.MEASURABLE for part in term.subterms())


def _is_about_outcomes(term: Term) -> bool:
    return term.op in _QUANTIFIERS and term.args[0].sort == OUTCOMES


def _is_counted(quantified: Term) -> bool:
    """Whether its variable ranges over the natural numbers only."""
    variable, body = quantified.args
    while body.op is quantified.op and body.args[0] is not variable:
        body = body.args[1]
    guard = body if quantified.op is Op.EXISTS else body.args[0] if body.op is Op.IMPLIES else TRUE
    guards = guard.args if guard.op is Op.AND else (guard,)
    return any(each.op is Op.NATURAL and each.args[0] is variable for each in guards)
