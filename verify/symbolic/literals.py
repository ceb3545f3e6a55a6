"""Names and numbers as an author types them."""

import re
from decimal import Decimal
from fractions import Fraction

from flint import fmpq

from verify.symbolic.errors import LanguageError
from verify.terms import Term, as_term

MAX_FLOAT_DIGITS = 12  # a float with more significant digits is taken for the result of rounding

_NAME = re.compile(r"[^\W\d]\w*[*′']*")


def checked_name(name: object) -> str:
    if not isinstance(name, str) or not _NAME.fullmatch(name):
        raise LanguageError(f"{name!r} is not a name: use one word, such as x, x_0 or lambda_F")
    if name in ("π", "ℝ"):
        raise LanguageError(f"the name {name} is taken: use pi for the constant and Reals for the space")
    return name


def split_names(names: object) -> list[str]:
    if not isinstance(names, str) or not (words := names.replace(",", " ").split()):
        raise LanguageError(f'expected names in one string, such as "x y", but got {names!r}')
    if len(set(words)) < len(words):
        raise LanguageError(f"a name is repeated in {names!r}")
    return words


def number(value: int | float | Fraction | Decimal) -> Term:
    """A float means the short decimal that it prints as."""
    if isinstance(value, float | Decimal):
        decimal = Decimal(str(value))
        if not decimal.is_finite():
            raise LanguageError(f"{value} is not a real number")
        if isinstance(value, float) and len(decimal.normalize().as_tuple().digits) > MAX_FLOAT_DIGITS:
            raise LanguageError(f"the float {value} looks rounded: write an exact number, such as Rational(1, 3)")
        value = decimal
    return as_term(fmpq(*Fraction(value).as_integer_ratio()))
