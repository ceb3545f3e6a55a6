"""Properties that a hypothesis spells out, such as ‖∇f(x) − ∇f(y)‖ ≤ L·‖x − y‖. Lemmas ask for them by name."""

from collections.abc import Iterator
from functools import lru_cache

from verify.kernel.algebra import comparison
from verify.properties import bounded_derivative, convex, lipschitz, polyak_lojasiewicz, smooth, strongly_convex
from verify.prover import derive
from verify.prover.arithmetic import settle
from verify.prover.conditions import by_shape, side
from verify.prover.context import Context, Prove
from verify.prover.instances import solve_for
from verify.prover.mentions import core_of, sides_of
from verify.terms import OUTCOMES, REAL, IllTyped, Map, Op, Space, Term, substitute
from verify.terms.build import conjuncts, domain_of, is_sequence, variable

_SPELLED = (smooth, lipschitz, bounded_derivative, polyak_lojasiewicz, convex, strongly_convex)
_CONSTANT, _SCALE, _TIME = variable("?constant"), variable("?scale"), variable("?t")


def use_definitions(context: Context, prove: Prove) -> None:
    for formula in [part for written in context.written for part in conjuncts(written) if part.op is Op.FORALL]:
        _use_lower_bound(context, formula)
        if (guesses := _guesses(formula)) and ("recognised", formula) not in context.done:
            context.done.add(("recognised", formula))
            for guess, wanted, held in guesses:
                settle(context, [held])
                unknowns = [_SCALE, *(guess.free & {_CONSTANT})]
                found = solve_for(context, wanted - _SCALE * held, unknowns, _TIME)
                if found is not None and side(context, found[_SCALE] > 0):
                    if (proof := by_shape(context.child(), substitute(guess, found), prove)) is not None:
                        context.add(proof)
                        break


def _use_lower_bound(context: Context, formula: Term) -> None:
    """f ≥ c makes f bounded below, which bounds the gradient of a smooth f."""
    point, body = formula.args
    match sides_of(body):
        case (floor, Term(op=Op.APPLY, args=(f, argument))) if argument is point and point not in floor.free:
            if any(p.conclusion.data == smooth.name and p.conclusion.args[0] is f for p in context.properties):
                conditional = derive.rule("infimum", f=f, c=floor)
                if (guard := context.find(conditional.conclusion.args[0], context.universals)) is not None:
                    context.add(derive.detach(conditional, guard))


@lru_cache(maxsize=1 << 10)
def _guesses(formula: Term) -> list[tuple[Term, Term, Term]]:
    """Each property of its function, with the slack of that property's inequality and of this one at moving points."""
    maps = [free for free in formula.free if isinstance(free.sort, Map) and not is_sequence(free)]
    variables = core_of(formula)[0]
    if len(maps) != 1 or variables[0].sort != domain_of(maps[0]) or OUTCOMES in (v.sort for v in variables):
        return []
    if not all(isinstance(bound.sort, Space) for bound in variables) or (held := _slack(formula)) is None:
        return []
    sorts = [bound.sort for bound in variables]
    return [
        (guess, wanted, held)
        for guess, meaning in _properties(maps[0])
        if [bound.sort for bound in core_of(meaning)[0]] == sorts and (wanted := _slack(meaning)) is not None
    ]


def _properties(f: Term) -> Iterator[tuple[Term, Term]]:
    for each in _SPELLED:
        try:
            guess = each(f, _CONSTANT if each.has_parameter else None)
        except IllTyped:
            continue
        yield guess, each.meaning(*guess.args)


def _slack(formula: Term) -> Term | None:
    variables, body = core_of(formula)
    moving = {v: variable(f"?{i}", Map(REAL, domain_of(v)))(_TIME) for i, v in enumerate(variables)}
    compared = comparison(substitute(body, moving))
    return compared[1] if compared is not None and compared[0] is Op.GE else None
