"""Meeting an equation that is linear in the variable being chosen, such as a recurrence or a given mean."""

from collections.abc import Sequence
from functools import lru_cache

import numpy as np

from verify.certifier.indices import solutions
from verify.refuter.arithmetic import Array
from verify.refuter.evaluation import Scope
from verify.refuter.parts import unguarded
from verify.terms import Op, Term, as_term
from verify.terms.build import function, zero

_ONE = as_term(1)


def solved(scope: Scope, variable: Term, aims: Sequence[Term], value: Array) -> Array:
    """The value is kept in the trials where no equation determines it."""
    for aim in aims:
        if aim.op is Op.EQ and (parts := _line(aim, variable)):
            slope, rest = map(scope.value, parts)
            value = np.where(scope.size(parts[0]) > scope.error(parts[0]), scope.arithmetic.divide(-rest, slope), value)
    return value


@lru_cache(maxsize=1 << 12)
def formula_for(f: Term, hypothesis: Term) -> Term | None:
    """The function that "f(z) = … for all z" makes of f."""
    if hypothesis.op is Op.FORALL and hypothesis.args[1].op is Op.EQ:
        z, equation = hypothesis.args
        given = [
            (side.args[0], value, side in equation.args)
            for side, value in solutions(equation)
            if side.op is Op.APPLY and side.args[1] is z and side.args[0].op is Op.VARIABLE
            if side.args[0] not in value.free
        ]
        # A function that stands alone on its side is the one that is being defined.
        meant = [each for each in given if each[2]] or given
        return next((function(z, value) for g, value, _ in meant if g is f), None)
    return None


@lru_cache(maxsize=1 << 12)
def _line(equation: Term, v: Term) -> tuple[Term, Term] | None:
    return _linear(equation.args[0] - equation.args[1], v)


@lru_cache(maxsize=1 << 12)
def _linear(term: Term, v: Term) -> tuple[Term, Term] | None:
    """The scalar a and the b of a·v + b."""
    if term is v:
        return _ONE, zero(v.sort)
    if term.sort != v.sort or v not in term.free:
        return None
    if term.op in (Op.NAMED, Op.NEG, Op.ADD, Op.SUB):
        parts = [_linear(arg, v) if v in arg.free else (as_term(0), arg) for arg in term.args]
        slopes, rests = (tuple(part[i] for part in parts if part) for i in (0, 1))
        if len(slopes) < len(parts):
            return None
        return (slopes[0], rests[0]) if term.op is Op.NAMED else (Term(term.op, slopes), Term(term.op, rests))
    if term.op in (Op.MUL, Op.DIV):
        inside, factor = term.args if v in term.args[0].free else term.args[::-1]
        if v not in factor.free and (term.op is Op.MUL or inside is term.args[0]) and (line := _linear(inside, v)):
            return (factor * line[0], factor * line[1]) if term.op is Op.MUL else (line[0] / factor, line[1] / factor)
    return None


@lru_cache(maxsize=1 << 12)
def equation_for(entry: Term, aims: tuple[Term, ...]) -> tuple[Term, ...]:
    """The first aim that gives the entry, without its guards."""
    return tuple(body for body in map(unguarded, aims) if body.op is Op.EQ and entry in dict(solutions(body)))[:1]
