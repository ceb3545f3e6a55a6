"""What a script does to a value: a power, a transpose, an adjoint, an infimum or a derivative."""

from collections.abc import Sequence
from functools import reduce

from verify.reader import names
from verify.reader.formulas import Node
from verify.reader.products import Row, Value, as_value
from verify.reader.ranging import Read
from verify.reader.scope import typed_at
from verify.reader.tokens import Unread, unsupported
from verify.terms import REAL, Map, Operator, Space, Term, build

MAX_OPERATOR_POWER = 8


def scripted(value: Value, scripts: Sequence[Node], read: Read) -> Value:
    if len([script for script in scripts if script.kind == "sup" and not names.suffix(script)]) > 1:
        raise Unread("a double superscript needs brackets", scripts[-1].token)
    for script in scripts:
        with typed_at(script.token):
            value = _script(as_value(value, script.token), script, read)
    return value


def _script(base: Term, script: Node, read: Read) -> Value:
    sort, suffix = base.sort, names.suffix(script)
    if suffix == "*" and isinstance(sort, Map | Operator):
        return build.infimum(base) if isinstance(sort, Map) else build.adjoint(base)
    if suffix == "′" and isinstance(sort, Map) and sort.codomain == REAL:
        point = build.fresh("t" if sort.domain == REAL else "u", sort.domain, base)
        return build.function(point, build.gradient(base, point))
    if suffix == "⁺" and sort == REAL:
        return build.maximum(base, 0)
    if script.kind != "sup" or suffix:
        raise unsupported(f"this script on {sort}", script.token)
    exponent = script.args[0]
    if exponent.kind == "letter" and (exponent.text == "⊤" or (exponent.text == "T" and sort != REAL)):
        return build.adjoint(base) if isinstance(sort, Operator) else base if sort == REAL else Row(base)
    if isinstance(sort, Operator) and exponent.kind == "number" and exponent.text.isdigit():
        if 0 < int(exponent.text) <= MAX_OPERATOR_POWER:
            return reduce(build.compose, [base] * int(exponent.text))
    if isinstance(sort, Map | Operator):
        raise unsupported("this power of a function or operator", script.token)
    if sort != REAL and exponent.kind != "number":
        raise unsupported("sequences with this kind of index", script.token)
    return base ** read(exponent)


def require_plain_norm(subscript: Node, value: Term, space: Space | None) -> None:
    """`value` is a norm or an inner product, and `space` is what the subscript names, if it names one."""
    sort = value.args[0].sort
    if names.suffix(subscript) not in ("_2", "_op" if isinstance(sort, Operator) else "_2") and space != sort:
        raise unsupported("norms other than the Euclidean and operator norms", subscript.token)
