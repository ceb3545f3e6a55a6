"""Z3 and cvc5, on SMT-LIB text for QF_NRA. Only the solve is timed.

Both prove more with denominators cleared. Z3's nlsat is quickest on easy goals, and its default strategy proves more
of the hard ones, so it gets one and then the other.
"""

from typing import Any

import sympy

from ..isolation import timed
from .attempt import Answer, Attempt
from .coordinates import Problem

NLSAT_MILLISECONDS = 200

_ANSWERS = {"unsat": Answer.PROVED, "sat": Answer.SATISFIABLE}
_SIGNS = {
    sympy.Add: "+",
    sympy.Mul: "*",
    sympy.And: "and",
    sympy.Or: "or",
    sympy.Not: "not",
    sympy.Implies: "=>",
    sympy.Eq: "=",
    sympy.Ne: "distinct",
    sympy.Le: "<=",
    sympy.Lt: "<",
    sympy.Ge: ">=",
    sympy.Gt: ">",
}
_WARM_UP = "(declare-const w Real) (declare-const v Real) (assert (< (+ (* w w) (* v v)) (* w v)))"


def script(problem: Problem) -> str:
    """The facts and the denied claim."""
    stated = (*problem.facts, sympy.Not(problem.claim))
    formulas = [formula.replace(lambda node: node.is_Relational, _cleared) for formula in stated]
    names = sorted({symbol.name for formula in formulas for symbol in formula.free_symbols})
    lines = [f"(declare-const {name} Real)" for name in names] + [f"(assert {_text(each)})" for each in formulas]
    return "\n".join(lines)


def _cleared(relation: Any) -> Any:
    """The same relation without division. That the divisors are nonzero is among the facts."""
    above, below = sympy.fraction(sympy.together(relation.lhs - relation.rhs))
    if below.is_number:
        return relation
    signs = [base for base, exponent in below.as_powers_dict().items() if exponent % 2]
    return relation.func(above if isinstance(relation, sympy.Eq | sympy.Ne) else sympy.Mul(above, *signs), 0)


def _text(node: Any) -> str:
    if node.is_Symbol or node in (sympy.true, sympy.false):
        return str(node).lower()
    if node.is_Rational:
        size = f"(/ {abs(node.p)}.0 {node.q}.0)"
        return size if node >= 0 else f"(- {size})"
    if node.is_Pow and node.exp.is_Integer:
        factors = [_text(node.base)] * abs(int(node.exp))
        product = factors[0] if len(factors) == 1 else f"(* {' '.join(factors)})"
        return product if node.exp > 0 else f"(/ 1.0 {product})"
    parts = list(map(_text, node.args))
    if isinstance(node, sympy.Abs):
        return f"(ite (>= {parts[0]} 0.0) {parts[0]} (- {parts[0]}))"
    return f"({_SIGNS[type(node)]} {' '.join(parts)})"


def z3(problem: Problem, limit: float) -> Attempt:
    import z3

    for text in (_WARM_UP, script(problem)):
        solver = z3.OrElse(z3.TryFor("qfnra-nlsat", NLSAT_MILLISECONDS), "qfnra").solver()
        solver.from_string(text)
        with timed(limit) as watch:
            answer = str(solver.check())
    return Attempt(_ANSWERS.get(answer, Answer.UNKNOWN), watch.seconds)


def cvc5(problem: Problem, limit: float) -> Attempt:
    import cvc5

    for text in (_WARM_UP, script(problem)):
        solver = cvc5.Solver(cvc5.TermManager())
        solver.setLogic("QF_NRA")
        parser = cvc5.InputParser(solver)
        parser.setStringInput(cvc5.InputLanguage.SMT_LIB_2_6, text, "goal")
        while not (command := parser.nextCommand()).isNull():
            command.invoke(solver, parser.getSymbolManager())
        with timed(limit) as watch:
            answer = str(solver.checkSat())
    return Attempt(_ANSWERS.get(answer, Answer.UNKNOWN), watch.seconds)
