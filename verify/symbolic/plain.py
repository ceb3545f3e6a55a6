"""Plain SymPy expressions, which SymPy has already evaluated, to terms and back."""

from collections.abc import Callable
from decimal import Decimal
from fractions import Fraction
from functools import reduce
from operator import mul
from typing import Any

import sympy

from verify.printing import text
from verify.symbolic.errors import LanguageError
from verify.symbolic.literals import checked_name, number
from verify.terms import REAL, Op, Term, as_term, build
from verify.terms.ops import ELEMENTARY_NAMES

Expression = Any  # SymPy has no type annotations
Reader = Callable[[Expression], Term]

USE_TO_SYMPY = "SymPy's algorithms need an ordinary expression: pass them to_sympy(…)"

_FLOAT_BITS = 53
_REAL_FACTS = sympy.Symbol("r", real=True).assumptions0.items()
_RELATIONS = {"<=": Op.LE, "<": Op.LT, ">=": Op.GE, ">": Op.GT, "==": Op.EQ, "!=": Op.NE}
_FUNCTIONS = {getattr(sympy, name): name for name in ELEMENTARY_NAMES}
_CONNECTIVES = {sympy.And: Op.AND, sympy.Or: Op.OR, sympy.Not: Op.NOT, sympy.Implies: Op.IMPLIES}
_BUILDERS = {Op.ADD: sympy.Add, Op.MUL: sympy.Mul, Op.POW: sympy.Pow, Op.MAX: sympy.Max, Op.MIN: sympy.Min}


class _StandIn(sympy.Symbol):  # type: ignore[misc]
    """Stands for what SymPy has no notion of. It may print like a variable, as a₀ and f* do, but is not one."""


def read(expression: Expression, part: Reader) -> Term:
    """The term of an expression. `part` reads its arguments."""
    kind, args = type(expression), expression.args
    if kind is sympy.Symbol:
        return _variable(expression)
    if isinstance(expression, sympy.Rational):
        return number(Fraction(int(expression.p), int(expression.q)))
    if kind is sympy.Float:
        is_python_float = expression._prec == _FLOAT_BITS and sympy.Float(float(expression)) == expression
        return number(float(expression) if is_python_float else Decimal(str(expression)))
    if expression is sympy.pi:
        return build.PI
    if expression is sympy.E:
        return build.elementary("exp", 1)
    if kind is sympy.Add:
        return _sum(expression, part)
    if kind is sympy.Mul or (kind is sympy.Pow and _is_reciprocal(expression)):
        return _product(expression, part)
    if kind is sympy.Pow:
        return power(part(args[0]), part(args[1]))
    if kind in _FUNCTIONS and len(args) == 1:
        return build.elementary(_FUNCTIONS[kind], part(args[0]))
    if kind is sympy.Abs:
        return build.norm(part(args[0]))
    if kind in (sympy.Max, sympy.Min):
        return reduce(build.maximum if kind is sympy.Max else build.minimum, map(part, args))
    if isinstance(expression, sympy.Rel):
        return build.relation(_RELATIONS[expression.rel_op], part(args[0]), part(args[1]))
    if kind in _CONNECTIVES:
        return Term(_CONNECTIVES[kind], tuple(map(part, args)))
    if expression in (sympy.I, sympy.oo, -sympy.oo, sympy.zoo, sympy.nan):
        raise LanguageError(f"SymPy's {expression} is not a real number")
    if kind is _StandIn:
        raise LanguageError(f"to_sympy made {expression} a bare symbol, without its meaning: write the result out")
    if kind in (sympy.Dummy, sympy.Wild):
        raise LanguageError(USE_TO_SYMPY)
    raise LanguageError(f"SymPy's {kind.__name__} is not part of the language")


def power(base: Term, exponent: Term) -> Term:
    """SymPy writes a square root as a power."""
    return build.elementary("sqrt", base) if exponent is number(Fraction(1, 2)) else base**exponent


def refuse_cancellable(expression: Expression) -> None:
    """SymPy cancels divisors, roots and logarithms of its own symbols, so those that remain may not be all."""
    for part in expression.atoms(sympy.Pow, sympy.log):
        whole_power = part.is_Pow and part.exp.is_Integer and part.exp >= 0
        if not whole_power and (symbols := part.args[0].atoms(sympy.Symbol)):
            name = min(symbol.name for symbol in symbols)
            raise LanguageError(
                f"SymPy may have cancelled a divisor, root or logarithm of its symbol {name!r}: "
                f"declare it with real({name!r})"
            )


def _variable(symbol: Expression) -> Term:
    name = checked_name(symbol.name)
    if not symbol.assumptions0.items() <= _REAL_FACTS:
        raise LanguageError(
            f"the SymPy symbol {name} has hidden assumptions: declare it with real({name!r}) and state them in assume"
        )
    return build.variable(name)


def _is_reciprocal(factor: Expression) -> bool:
    return bool(factor.is_Pow and factor.exp.is_Rational and factor.exp < 0)


def _sum(expression: Expression, part: Reader) -> Term:
    first, *others = expression.as_ordered_terms()
    total = part(first)
    for summand in others:
        total = total - part(-summand) if summand.as_coeff_Mul()[0] < 0 else total + part(summand)
    return total


def _product(expression: Expression, part: Reader) -> Term:
    factors = sympy.Mul.make_args(expression)
    above = [part(factor) for factor in factors if factor is not sympy.S.NegativeOne and not _is_reciprocal(factor)]
    below = [
        part(factor.base) if factor.exp == -1 else power(part(factor.base), part(-factor.exp))
        for factor in filter(_is_reciprocal, factors)
    ]
    product: Term = reduce(mul, above or [as_term(1)])
    if below:
        product /= reduce(mul, below)
    return -product if sum(factor is sympy.S.NegativeOne for factor in factors) % 2 else product


def write(term: Term, symbols: dict[Expression, Term], *, evaluate: bool = True) -> Expression:
    """A scalar as a plain expression. What SymPy has no notion of, such as ‖x‖, is a symbol, noted in `symbols`."""
    arithmetic = term.op in (*_BUILDERS, Op.SUB, Op.NEG, Op.DIV, Op.ELEMENTARY, Op.NORM)
    if arithmetic and term.args[0].sort == REAL:
        return _operation(term, [write(arg, symbols, evaluate=evaluate) for arg in term.args], evaluate)
    if term.op is Op.NUMBER:
        return sympy.Rational(int(term.data.p), int(term.data.q))
    if term.op is Op.PI:
        return sympy.pi
    name = term.name if term.op in (Op.VARIABLE, Op.NAMED) else text(term)
    kind = sympy.Symbol if term.op is Op.VARIABLE else _StandIn
    while symbols.setdefault(symbol := kind(name, real=True), term) is not term:
        name += "′"
    return symbol


def _operation(term: Term, args: list[Expression], evaluate: bool) -> Expression:
    match term.op:
        case Op.NEG:
            return sympy.Mul(-1, args[0], evaluate=evaluate)
        case Op.SUB:
            negated = -args[1] if args[1].is_Atom else sympy.Mul(-1, args[1], evaluate=evaluate)
            return sympy.Add(args[0], negated, evaluate=evaluate)
        case Op.DIV:
            reciprocal = sympy.Pow(args[1], -1, evaluate=evaluate)
            return reciprocal if args[0] == 1 else sympy.Mul(args[0], reciprocal, evaluate=evaluate)
        case Op.NORM:
            return sympy.Abs(*args, evaluate=evaluate)
        case Op.ELEMENTARY:
            return getattr(sympy, term.data)(*args, evaluate=evaluate)
    return _BUILDERS[term.op](*args, evaluate=evaluate)
