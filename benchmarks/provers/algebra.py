"""SymPy's `simplify` and `ask`. A symbol whose sign is a fact carries that sign, as a user would declare it."""

from collections.abc import Callable
from typing import Any

import sympy
from sympy import Q

from ..isolation import timed
from .attempt import Answer, Attempt
from .coordinates import Problem

# What each relation says of its left side less its right.
_SIGNS = {">": "positive", ">=": "nonnegative", "<": "negative", "<=": "nonpositive", "==": "zero", "!=": "nonzero"}


def simplify(problem: Problem, limit: float) -> Attempt:
    """Of the claim alone, and then of the implication."""

    def decide(facts: Any, claim: Any) -> bool:
        return any(sympy.simplify(each) is sympy.true for each in (claim, sympy.Implies(facts, claim)))

    return _attempt(decide, problem, limit)


def ask(problem: Problem, limit: float) -> Attempt:
    """On sign predicates, since on nonlinear relations it seldom returns."""

    def predicate(relation: Any) -> Any:
        return getattr(Q, _SIGNS[relation.rel_op])(sympy.factor(relation.lhs - relation.rhs))

    def decide(facts: Any, claim: Any) -> bool:
        return sympy.ask(*(each.replace(lambda node: node.is_Relational, predicate) for each in (claim, facts))) is True

    return _attempt(decide, problem, limit)


def _attempt(decide: Callable[[Any, Any], bool], problem: Problem, limit: float) -> Attempt:
    w = sympy.Symbol("w", real=True)
    decide(w > 1, w**3 > 0)  # loads the modules
    signs: dict[Any, dict[str, bool]] = {}
    for fact in (fact.canonical for fact in problem.facts if fact.is_Relational):
        if fact.lhs.is_Symbol and fact.rhs == 0:
            signs.setdefault(fact.lhs, {})[_SIGNS[fact.rel_op]] = True
    signed = {symbol: sympy.Symbol(symbol.name, **flags) for symbol, flags in signs.items()}
    with timed(limit) as watch:
        is_true = decide(sympy.And(*problem.facts).xreplace(signed), problem.claim.xreplace(signed))
    return Attempt(Answer.PROVED if is_true else Answer.UNKNOWN, watch.seconds)
