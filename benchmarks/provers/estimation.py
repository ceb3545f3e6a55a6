"""PEPit, on goals about one smooth, convex or strongly convex function, or one convex set.

It maximises the claim's excess by a semidefinite program, in every dimension at once. That is in floats, and at
one value of each constant, so it is evidence and no proof.
"""

import operator
from collections.abc import Callable
from functools import cache
from typing import Any

from verify.terms import REAL, Goal, Op, Space, Term, unnamed

from ..isolation import timed
from .attempt import Answer, Attempt

CONSTANTS = {"L": 1.0, "beta": 1.0, "mu": 0.1, "alpha": 1.5, "eta": 1.5, "k": 3.0, "a": 2.0}
TOLERANCE = 1e-5

_ARITHMETIC: dict[Op, Callable[..., Any]] = {
    Op.ADD: operator.add,
    Op.SUB: operator.sub,
    Op.NEG: operator.neg,
    Op.MUL: operator.mul,
    Op.DIV: operator.truediv,
    Op.INNER: operator.mul,
}
_CLASSES = {
    frozenset({"smooth"}): "SmoothFunction",
    frozenset({"smooth", "convex"}): "SmoothConvexFunction",
    frozenset({"smooth", "strongly convex"}): "SmoothStronglyConvexFunction",
    frozenset({"proximable", "convex"}): "ConvexFunction",
    frozenset({"proximinal", "convex set"}): "ConvexIndicatorFunction",
}
_PARAMETERS = {"smooth": "L", "strongly convex": "mu"}


def applies(goal: Goal) -> bool:
    properties = [each for each in goal.hypotheses if each.op is Op.HAS]
    is_global = all(each.args[-1].op not in (Op.VARIABLE, Op.SEGMENT) for each in properties if each.data == "smooth")
    has_sets = any(each.op in (Op.MEMBER, Op.SUBSET) for each in goal.hypotheses)
    return _names(goal) in _CLASSES and len({each.args[0] for each in properties}) == 1 and is_global and not has_sets


def pepit(goal: Goal, limit: float) -> Attempt:
    claims = goal.conclusion.args if goal.conclusion.op is Op.AND else (goal.conclusion,)
    _excess(goal, claims[0])  # loads the modules
    with timed(limit) as watch:
        worst = max(_excess(goal, claim) for claim in claims)
    return Attempt(Answer.PROVED if worst <= TOLERANCE else Answer.SATISFIABLE, watch.seconds)


def _names(goal: Goal) -> frozenset[str]:
    return frozenset(each.data for each in goal.hypotheses if each.op is Op.HAS) - {"minimizer"}


def _excess(goal: Goal, claim: Term) -> float:
    """The most by which the left side can exceed the right, over points and gradients in the unit ball."""
    import PEPit
    from PEPit import functions, primitive_steps

    problem, properties = PEPit.PEP(), {each.data: each.args for each in goal.hypotheses if each.op is Op.HAS}
    parameters = {key: CONSTANTS[properties[name][1].name] for name, key in _PARAMETERS.items() if name in properties}
    f = problem.declare_function(getattr(functions, _CLASSES[_names(goal)]), **parameters)

    @cache
    def value(term: Term) -> Any:
        term = unnamed(term)
        match term.op, term.args:
            case Op.NUMBER, _:
                return float(term.data)
            case Op.VARIABLE, _ if term.sort == REAL:
                return CONSTANTS[term.name]
            case Op.VARIABLE, _ if isinstance(term.sort, Space):
                is_least = "minimizer" in properties and properties["minimizer"][1] is term
                point = f.stationary_point() if is_least else problem.set_initial_point()
                problem.set_initial_condition(point**2 + (f.gradient(point) ** 2 if parameters else 0) <= 1)
                return point
            case Op.POW, (base, exponent):
                return value(base.args[0] if base.op is Op.NORM else base) ** round(value(exponent))
            case Op.APPLY, (_, point):
                return f(value(point))
            case Op.GRADIENT, (_, point):
                return f.gradient(value(point))
            case Op.PROX | Op.PROJECTION, (_, *step, point):
                return primitive_steps.proximal_step(value(point), f, value(step[0]) if step else 1.0)[0]
        return _ARITHMETIC[term.op](*map(value, term.args))

    left, right = map(value, claim.args)
    problem.set_performance_metric({Op.LE: 1, Op.GE: -1}[claim.op] * (left - right))
    return float(problem.solve(verbose=0, solver="CLARABEL"))
