"""The numbers and lists that a user passes, read exactly. Trusted as a reader."""

import numbers
import sys
from collections.abc import Iterable, Mapping
from decimal import Decimal
from itertools import islice
from typing import Any, cast

import mpmath
import numpy as np
import sympy
from flint import fmpq
from mpmath import libmp

MAX_DIGITS = 330  # of a number's numerator, denominator or decimal exponent


class BadModel(ValueError):
    """Input that cannot be read, or is past a limit."""


def exact(value: object, what: str) -> fmpq:
    """A float means the shortest decimal that reads back as it: 0.1 is 1/10."""
    if isinstance(value, numbers.Rational):
        top, bottom = int(value.numerator), int(value.denominator)
    elif isinstance(value, numbers.Real | Decimal | sympy.Float):
        decimal = _in_full(value, what) if isinstance(value, sympy.Float | mpmath.mpf) else Decimal(str(value))
        if not decimal.is_finite() or abs(decimal.adjusted()) > MAX_DIGITS:
            raise BadModel(f"{what} must be finite, with an exponent of at most {MAX_DIGITS}, and is {decimal:.3g}")
        return fmpq(*decimal.as_integer_ratio())
    else:
        raise BadModel(f"{what} must be an integer, a fraction or a float, not {type(value).__name__}")
    if max(abs(top), bottom) > 10**MAX_DIGITS:
        raise BadModel(f"{what} has more than {MAX_DIGITS} digits")
    return fmpq(top, bottom)


def _in_full(value: Any, what: str) -> Decimal:
    """SymPy and mpmath print too few digits to tell their floats apart: 1.000000000000001 prints as 1."""
    if not mpmath.isfinite(value):
        return Decimal(float(value))
    _, _, exponent, bits = raw = value._mpf_
    precision = value._prec if isinstance(value, sympy.Float) else max(mpmath.mp.prec, bits)
    digits = libmp.prec_to_dps(precision)
    if digits > MAX_DIGITS or abs(exponent + bits) > libmp.dps_to_prec(MAX_DIGITS):
        raise BadModel(f"{what} has more than {MAX_DIGITS} digits, or an exponent beyond ±{MAX_DIGITS}")
    if precision == sys.float_info.mant_dig and sys.float_info.min_exp <= exponent + bits <= sys.float_info.max_exp:
        return Decimal(repr(float(value)))
    texts = [libmp.to_str(raw, count) for count in range(digits, digits + 4)]
    return Decimal(next((text for text in texts if libmp.from_str(text, precision, "n") == raw), texts[-1]))


def listed(value: object, what: str, most: int) -> list[Any]:
    """The entries of a list, array or matrix. Anything else is a list of one."""
    if isinstance(value, str | bytes):
        raise BadModel(f"{what} is a string, and text is never evaluated: pass SymPy objects or numbers")
    if isinstance(value, set | frozenset | Mapping):
        raise BadModel(f"{what} must be a list, whose order is known, not a {type(value).__name__}")
    if hasattr(value, "__array__") and not isinstance(value, sympy.MatrixBase | sympy.NDimArray):
        value = np.asarray(value)  # a data frame would iterate over its column labels
    if getattr(value, "shape", None) == ():
        return [cast(Any, value)[()]]  # a NumPy scalar, which keeps its own width
    entries = list(islice(value, most + 1)) if isinstance(value, Iterable | sympy.MatrixBase) else [value]
    if not entries or len(entries) > most:
        raise BadModel(f"{what} must have from 1 to {most} entries")
    return entries
