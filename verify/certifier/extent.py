"""Bounds on a real formula while some variables range over boxes, read off its shape: a square is at least 0, say.

They hold wherever the formula is defined.
"""

from collections.abc import Callable, Mapping

from verify.certifier.calculus import applied
from verify.certifier.indices import integer
from verify.certifier.intervals import LINE, ONE, ZERO, Box, Interval, hull, interval_sum, smallest_size, times
from verify.certifier.numbers import Number, elementary, ends, integer_power
from verify.terms import REAL, Op, Term, is_opaque

_NONNEGATIVE: Interval = (ZERO, None)
_VALUES: dict[str, Interval] = {
    **dict.fromkeys(("sin", "cos", "tanh"), (-ONE, ONE)),
    **dict.fromkeys(("exp", "sqrt"), _NONNEGATIVE),
    "cosh": (ONE, None),
}
MAX_EXPONENT = 64


class Extent:
    def __init__(self, variables: Mapping[Term, tuple[Box, ...]], scalar: Callable[[Term], Number]) -> None:
        self.variables, self.scalar = variables, scalar

    def of(self, term: Term) -> Interval:
        if term.free.isdisjoint(self.variables):
            return ends(self.scalar(term))
        match term.op, term.args:
            case Op.VARIABLE, _ if term.sort == REAL and self.variables[term]:
                return hull(side for (side,) in self.variables[term])
            case Op.NAMED, (a,):
                return self.of(a)
            case Op.APPLY, (f, point) if not is_opaque(f):
                return self.of(applied(f, point))
            case Op.ADD, parts:
                return interval_sum(map(self.of, parts))
            case Op.SUB, (a, b):
                return interval_sum([self.of(a), times(-ONE, self.of(b))])
            case Op.NEG, (a,):
                return times(-ONE, self.of(a))
            case Op.MUL | Op.INNER, (a, b) if a is b:
                return _NONNEGATIVE
            case Op.MUL, (a, b):
                return _product(self.of(a), self.of(b))
            case Op.DIV, (a, b):
                low, high = self.of(b)
                if low is not None and low >= 0 and high != 0:
                    return _product(self.of(a), (ZERO if high is None else 1 / high, 1 / low if low else None))
            case Op.NORM, (a,):
                return _sizes(self.of(a)) if a.sort == REAL else _NONNEGATIVE
            case Op.POW, (a, p) if (n := integer(p)) is not None and 0 < n <= MAX_EXPONENT:
                low, high = self.of(a) if n % 2 else _sizes(self.of(a))
                return None if low is None else integer_power(low, n), None if high is None else integer_power(high, n)
            case Op.MAX, parts:
                return max((low for low, _ in map(self.of, parts) if low is not None), default=None), None
            case Op.ELEMENTARY, (a,):
                low, high = self.of(a)
                if term.data in ("log", "sqrt") and low is not None and low > 0:
                    above = None if high is None else ends(elementary(term.data, high))[1]
                    return ends(elementary(term.data, low))[0], above
                return _VALUES.get(term.data, LINE)
        return LINE

    def is_positive(self, term: Term) -> bool:
        """False is not certain."""
        match term.op, term.args:
            case Op.ELEMENTARY, _ if term.data == "exp":
                return True
            case Op.NAMED | Op.ADD | Op.MUL | Op.DIV, parts if all(map(self.is_positive, parts)):
                return True
        low = self.of(term)[0]
        return low is not None and low > 0


def _sizes(a: Interval) -> Interval:
    low, high = a
    return smallest_size(a), None if low is None or high is None else max(abs(low), abs(high))


def _product(a: Interval, b: Interval) -> Interval:
    for (low, high), other in (a, b), (b, a):
        if low is not None and high is not None:
            return hull([times(low, other), times(high, other)])
    (x, _), (y, _) = a, b
    return (x * y, None) if x is not None and y is not None and x >= 0 and y >= 0 else LINE
