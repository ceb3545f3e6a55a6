"""SymPy's `simplify` and `ask`. A symbol whose sign is a fact carries that sign, as a user would declare it."""

from collections.abc import Callable
from typing import Any

import sympy

from ..isolation import timed
from .attempt import Answer, Attempt
from .coordinates import Problem

_FLAGS = {sympy.Gt: "positive", sympy.Ge: "nonnegative"}


def simplify(problem: Problem, limit: float) -> Attempt:
    """Of the claim alone, and then of the implication."""

    def decide(facts: Any, claim: Any) -> bool:
        return any(sympy.simplify(each) is sympy.true for each in (claim, sympy.Implies(facts, claim)))

    return _attempt(decide, problem, limit)


def ask(problem: Problem, limit: float) -> Attempt:
    return _attempt(lambda facts, claim: sympy.ask(claim, facts) is True, problem, limit)


def _attempt(decide: Callable[[Any, Any], bool], problem: Problem, limit: float) -> Attempt:
    w = sympy.Symbol("w", real=True)
    decide(w > 1, w**3 > 0)  # loads the modules
    with timed(limit) as watch:
        signed = {}
        for fact in (fact.canonical for fact in problem.facts if fact.is_Relational):
            if type(fact) in _FLAGS and fact.lhs.is_Symbol and fact.rhs == 0:
                if type(fact) is sympy.Gt or fact.lhs not in signed:
                    signed[fact.lhs] = sympy.Symbol(fact.lhs.name, **{_FLAGS[type(fact)]: True})
        is_true = decide(sympy.And(*problem.facts).xreplace(signed), problem.claim.xreplace(signed))
    return Attempt(Answer.PROVED if is_true else Answer.UNKNOWN, watch.seconds)
