"""The chain rule, and continuity, read off a formula."""

from collections.abc import Mapping
from functools import lru_cache, reduce

from verify.properties import conditions, constant_value, differentiable
from verify.terms import Op, Operator, Term, is_opaque, substitute, unnamed, value_at
from verify.terms.build import (
    adjoint,
    basis_vector,
    codomain_of,
    column,
    compose,
    domain_of,
    elementary,
    fresh,
    identity,
    inner,
    jacobian,
    member,
    unequal,
    zero,
)


class NoRule(Exception):
    """No rule shows that the formula is differentiable, or continuous."""


@lru_cache(maxsize=1 << 12)
def chain_rule(f: Term, point: Term) -> tuple[Term, tuple[Term, ...]]:
    """The Jacobian of f at the point, and conditions under which it is that. Raises `NoRule`."""
    u = fresh("u", domain_of(f), f, point)
    needs: list[Term] = []
    derivative = _derivative(value_at(f, u), u, needs)
    if derivative is None:
        derivative = zero(Operator(domain_of(f), codomain_of(f)))
    return substitute(derivative, {u: point}), tuple(substitute(need, {u: point}) for need in dict.fromkeys(needs))


def _derivative(term: Term, u: Term, needs: list[Term]) -> Term | None:
    """None stands for zero."""
    if u not in term.free:
        return None
    if term is u:
        return identity(domain_of(u))
    parts = []
    for argument, partial in _partials(term, u, needs):
        if (inside := _derivative(argument, u, needs)) is not None:
            parts.append(compose(partial, inside))
    return reduce(Term.__add__, parts) if parts else None


def _partials(term: Term, u: Term, needs: list[Term]) -> list[tuple[Term, Term]]:
    """Each argument of the term, with the term's derivative by that argument."""
    same = identity(domain_of(term))
    match term.op, term.args:
        case Op.NAMED, (a,):
            return [(a, same)]
        case Op.ADD, (a, b):
            return [(a, same), (b, same)]
        case Op.SUB, (a, b):
            return [(a, same), (b, -same)]
        case Op.NEG, (a,):
            return [(a, -same)]
        case Op.MUL, (a, b):
            return [(a, column(b)), (b, a * same)]
        case Op.DIV, (a, b):
            if u in b.free:
                needs.append(unequal(b, 0))
            return [(a, same / b), (b, column(-a / b / b))]
        case Op.INNER, (a, b):
            return [(a, adjoint(column(b))), (b, adjoint(column(a)))]
        case Op.TUPLE, entries:
            return [(entry, column(basis_vector(i, len(entries)))) for i, entry in enumerate(entries)]
        case Op.NORM, (a,) if not isinstance(a.sort, Operator):
            needs.append(unequal(term, 0))
            return [(a, adjoint(column(a / term)))]
        case Op.POW, (a, b):
            return _power_partials(a, b, u, needs)
        case Op.ELEMENTARY, (a,):
            if term.data in ("sqrt", "log"):
                needs.append(a > 0)
            return [(a, column(_slope(term.data, a)))]
        case Op.APPLY, (f, a) if isinstance(f.sort, Operator):
            if u not in f.free:
                return [(a, f)]
        case Op.APPLY, (f, a):
            if not is_opaque(f):
                return [(value_at(f, a), same)]
            if u not in f.free:
                needs.append(differentiable(unnamed(f)))
                return [(a, jacobian(f, a))]
    raise NoRule(f"cannot differentiate {term.op.value}")


def _power_partials(base: Term, exponent: Term, u: Term, needs: list[Term]) -> list[tuple[Term, Term]]:
    value = constant_value(exponent)
    if value is None or value.q != 1:
        needs.append(base > 0)
        power = base**exponent
        return [(base, column(exponent * power / base)), (exponent, column(power * elementary("log", base)))]
    if value == 0:
        # Zero, but the base must still be defined near the point.
        return [(base, column(exponent))] if conditions(base) else []
    if value < 0:
        needs.append(unequal(base, 0))
    elif value.p % 2 == 0 and (plain := unnamed(base)).op is Op.NORM and not isinstance(plain.args[0].sort, Operator):
        square = inner(plain.args[0], plain.args[0])  # differentiable at zero too
        return [(square, column(value / 2 * square ** (value / 2 - 1)))]
    return [(base, column(value * base ** (value - 1)))]


def _slope(name: str, a: Term) -> Term:
    if name == "sqrt":
        return 1 / (2 * elementary("sqrt", a))
    if name == "log":
        return 1 / a
    if name == "cos":
        return -elementary("sin", a)
    if name == "tanh":
        return 1 - elementary("tanh", a) ** 2
    return elementary({"exp": "exp", "sin": "cos", "sinh": "cosh", "cosh": "sinh"}[name], a)


_ALWAYS_CONTINUOUS = frozenset(
    {Op.VARIABLE, Op.NAMED, Op.ADD, Op.SUB, Op.NEG, Op.MUL, Op.MAX, Op.MIN, Op.INNER, Op.NORM, Op.TUPLE, Op.ADJOINT}
)


def continuity(term: Term, t: Term, smooth_on: Mapping[Term, Term]) -> list[Term]:
    """Conditions that make the term continuous in t, on any set where they all hold. Raises `NoRule`.

    `smooth_on` gives, for some functions, a set on which the derivative is Lipschitz.
    """
    if t not in term.free:
        return []
    inside, needs = term.args, []
    match term.op, term.args:
        case op, _ if op in _ALWAYS_CONTINUOUS:
            pass
        case Op.DIV, (_, divisor):
            needs = [unequal(divisor, 0)] if t in divisor.free else []
        case Op.POW, (base, exponent):
            value = constant_value(exponent)
            needs = [] if value is not None and value.q == 1 and value >= 0 else [base > 0]
        case Op.ELEMENTARY, (argument,):
            needs = {"sqrt": [argument >= 0], "log": [argument > 0]}.get(term.data, [])
        case Op.APPLY, (f, _) if isinstance(f.sort, Operator):
            pass
        case Op.APPLY, (f, point) if is_opaque(f) and t not in f.free:
            inside, needs = (point,), [differentiable(unnamed(f))]
        case Op.APPLY, (f, point) if not is_opaque(f):
            inside = (value_at(f, point),)
        case Op.GRADIENT | Op.JACOBIAN, (f, point) if f in smooth_on and t not in f.free | smooth_on[f].free:
            inside, needs = (point,), [member(point, smooth_on[f])]
        case _:
            raise NoRule(f"cannot show that {term.op.value} is continuous")
    return list(dict.fromkeys([need for part in inside for need in continuity(part, t, smooth_on)] + needs))
