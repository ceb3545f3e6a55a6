"""Scalars: SymPy expressions that SymPy cannot evaluate behind their author's back.

To SymPy a scalar is an unknown function of its real variables. Python's operators and SymPy's hooks
for powers and functions build the next scalar, so `r/r` and `sympy.sqrt(r)**2` stay as written.
"""

from __future__ import annotations

import operator
import sys
from collections.abc import Callable
from collections.abc import Set as AbstractSet
from fractions import Fraction
from traceback import walk_stack
from typing import TYPE_CHECKING, Any, TypeAlias, TypeVar, overload

import sympy
from sympy.sets.setexpr import SetExpr

from verify.properties import conditions
from verify.symbolic import plain
from verify.symbolic.errors import LanguageError
from verify.symbolic.plain import Expression
from verify.symbolic.value import Value, construct, from_term, to_term
from verify.terms import REAL, Op, Sort, Term, build
from verify.terms.ops import ELEMENTARY_NAMES

if TYPE_CHECKING:
    from verify.symbolic.objects import Linear

    class _Expr:
        """SymPy is untyped, and with an untyped base a scalar would pass for a vector or an int."""

        def __getattr__(self, name: str) -> Any: ...
        def __float__(self) -> float: ...
else:
    _Expr = SetExpr  # the one class to which SymPy's exp, log, sin and cos hand themselves over (`_eval_func`)

L = TypeVar("L", bound="Linear")


class Scalar(Value, _Expr):
    """A real number, as written."""

    _op_priority = 100.0  # with a plain SymPy operand on the left, our operators still come first
    is_real = True
    is_commutative = True
    is_number = False

    @staticmethod
    def holds(sort: Sort) -> bool:
        return sort == REAL

    def __add__(self, other: Real) -> Scalar:
        return construct(operator.add, self, other)

    def __radd__(self, other: Real) -> Scalar:
        return construct(operator.add, other, self)

    def __sub__(self, other: Real) -> Scalar:
        return construct(operator.sub, self, other)

    def __rsub__(self, other: Real) -> Scalar:
        return construct(operator.sub, other, self)

    @overload
    def __mul__(self, other: Real) -> Scalar: ...
    @overload
    def __mul__(self, other: L) -> L: ...
    def __mul__(self, other: object) -> Any:
        if isinstance(other, Value) and not isinstance(other, Scalar) and hasattr(other, "__rmul__"):
            return NotImplemented
        return construct(operator.mul, self, other)

    def __rmul__(self, other: Real) -> Scalar:
        return construct(operator.mul, other, self)

    def __truediv__(self, other: Real) -> Scalar:
        return construct(operator.truediv, self, other)

    def __rtruediv__(self, other: Real) -> Scalar:
        return construct(operator.truediv, other, self)

    def __pow__(self, other: Real) -> Scalar:
        return construct(operator.pow, self, other)

    def __rpow__(self, other: Real) -> Scalar:
        return construct(operator.pow, other, self)

    def __xor__(self, other: object) -> Scalar:
        raise LanguageError("^ is not a power in Python: write **")

    def __mod__(self, other: object) -> Scalar:
        raise LanguageError("% and // are not part of the language")

    __rmod__ = __floordiv__ = __rfloordiv__ = __mod__

    def __neg__(self) -> Scalar:
        return construct(operator.neg, self)

    def __abs__(self) -> Scalar:
        return construct(build.norm, self)

    def expand(self, *args: Any, **hints: Any) -> Scalar:
        return self._rewritten(lambda expression: expression.expand(*args, **hints))

    def coeff(self, *args: Any, **options: Any) -> Expression:
        if not _is_within("sympy."):  # an author would get 0, as for any unknown function
            raise LanguageError(plain.USE_TO_SYMPY)
        return sympy.Expr.coeff(self, *args, **options)

    def _rewritten(self, rewrite: Callable[[Expression], Expression]) -> Scalar:
        """SymPy's result, unless it is outside the language or has lost a divisor or a root."""
        symbols: dict[Expression, Term] = {}
        try:
            result = _read(rewrite(plain.write(self.term, symbols)), symbols)
        except LanguageError:
            return self
        return result if set(conditions(self.term)) == set(conditions(result.term)) else self

    # What follows is SymPy's protocol for its expressions.

    @property
    def args(self) -> tuple[Value, ...]:
        _refuse_binding()
        variables = sorted(self.term.free - {self.term}, key=lambda variable: variable.name)
        return tuple(from_term(variable) for variable in variables if variable.sort == REAL)

    @property
    def func(self) -> Callable[..., Scalar]:
        return lambda *values: self.subs(zip(self.args, values, strict=True))

    @property
    def free_symbols(self) -> set[Value]:
        variables = _Variables([self] if self.is_symbol else self.args)
        if _is_within("sympy.core.function.Derivative") and _is_within("sympy.core.basic.Basic.free_symbols"):
            # `diff` looks through one of SymPy's own functions, such as tanh, for a symbol that may be plain.
            names = [variable.term.name for variable in variables]
            return {*variables, *(sympy.Symbol(name, **facts) for name in names for facts in ({}, {"real": True}))}
        return variables

    @property
    def is_symbol(self) -> bool:
        _refuse_binding()
        return self.term.op is Op.VARIABLE

    _diff_wrt = is_symbol

    @property
    def is_Atom(self) -> bool:
        return not self.args

    def sort_key(self, order: object = None) -> Any:
        return sympy.Symbol(str(self)).sort_key()

    def extract_multiplicatively(self, factor: Expression) -> None:
        return None

    def matches(self, other: Expression, repl_dict: Any = None, old: bool = False) -> dict[Any, Any] | None:
        """SymPy would compare only the arguments, and so take any two variables for the same."""
        return dict(repl_dict or {}) if isinstance(other, Scalar) and other.term is self.term else None

    def _hashable_content(self) -> tuple[str, int]:
        return repr(self.term), id(self.term)

    def _eval_power(self, exponent: Expression) -> Scalar:
        return construct(plain.power, self, exponent)

    def _eval_Abs(self) -> Scalar:
        return abs(self)

    def _eval_func(self, function: Any) -> Scalar | None:
        if function.__name__ not in ELEMENTARY_NAMES:
            return None
        return construct(lambda term: build.elementary(function.__name__, term), self)

    def _eval_subs(self, old: Expression, new: Expression) -> Scalar:
        return self.subs(old, new) if old in self.free_symbols else self

    def _eval_simplify(self, **options: Any) -> Scalar:
        return self._rewritten(lambda expression: sympy.simplify(expression, **options))

    def _eval_evalf(self, bits: int) -> Expression:
        return None if self.term.free else to_sympy(self)._eval_evalf(bits)

    def _eval_derivative(self, variable: Expression) -> Scalar:
        symbols: dict[Expression, Term] = {}
        expression, symbol = plain.write(self.term, symbols), plain.write(to_term(variable), symbols)
        if any(symbols[symbol] in term.free for other, term in symbols.items() if other != symbol):
            raise LanguageError(f"SymPy cannot differentiate {self}: write derivative(function(t, …), t)")
        return _read(expression.diff(symbol), symbols)

    def _sympystr(self, printer: Any) -> str:
        return f"({self})" if self.term.args and printer._print_level > 1 else str(self)

    def _pretty(self, printer: Any) -> Any:
        return printer.emptyPrinter(self._sympystr(printer))

    def _latex(self, printer: Any) -> str:
        expression = plain.write(self.term, {}, evaluate=False)
        latex = str(sympy.latex(expression, order="none"))
        return rf"\left({latex}\right)" if printer._print_level > 1 and expression.is_Add else latex


class _Variables(set[Value]):
    """A plain real symbol is the same variable as the scalar of its name."""

    def __contains__(self, symbol: object) -> bool:
        if type(symbol) is sympy.Symbol:
            return any(variable.term.name == str(symbol) for variable in self)
        return super().__contains__(symbol)

    def __and__(self, others: AbstractSet[Any]) -> set[Value]:
        return {other for other in others if other in self}

    def __rand__(self, others: Any) -> Any:
        """`diff` asks this, and would take such a symbol for a constant."""
        shared = self & others
        if shared and not any(isinstance(other, Value) for other in shared):
            name = str(shared.pop())
            raise LanguageError(f"SymPy tells its symbol {name} from real({name!r}): use one of the two")
        return shared


def _is_within(*prefixes: str) -> bool:
    """Whether the full name of some running function starts so."""
    frames = (frame for frame, _ in walk_stack(sys._getframe()))
    return any(f"{frame.f_globals.get('__name__')}.{frame.f_code.co_qualname}".startswith(prefixes) for frame in frames)


def _refuse_binding() -> None:
    """SymPy would take a scalar for a constant when it sums or integrates over a plain symbol of the same name."""
    if _is_within("sympy.concrete.", "sympy.integrals.", "sympy.series."):
        raise LanguageError(f"{plain.USE_TO_SYMPY}, or use the language's summation, integral or limit")


Real: TypeAlias = Scalar | int | float | Fraction


def to_sympy(value: Real) -> Expression:
    """An ordinary, evaluated SymPy expression in real symbols, for `solve`, `lambdify` and the like."""
    term = to_term(value)
    if term.sort != REAL:
        raise LanguageError(f"only a scalar is a SymPy expression, but this is {term.sort}")
    return plain.write(term, {})


def _read(expression: Expression, symbols: dict[Expression, Term]) -> Scalar:
    def part(argument: Expression) -> Term:
        return symbols[argument] if argument in symbols else plain.read(argument, part)

    return construct(lambda: part(expression))
