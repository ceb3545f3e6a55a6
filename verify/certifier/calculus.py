"""Derivatives of formulas, as terms in which only function variables are differentiated.

Where f(p) and `derivative(f, p)` are both defined, f is differentiable at p with that Jacobian: each rule
divides by whatever must stay away from zero.
"""

from functools import lru_cache, reduce

from verify.certifier.numbers import NotCertified
from verify.properties import constant_value
from verify.terms import REAL, Map, Op, Operator, Term, as_term, is_opaque, substitute, unnamed, value_at
from verify.terms.build import (
    adjoint,
    basis_vector,
    column,
    compose,
    domain_of,
    elementary,
    finite_sum,
    fresh,
    function,
    identity,
    inner,
    jacobian,
    norm,
    zero,
)


@lru_cache(maxsize=1 << 12)
def applied(f: Term, point: Term) -> Term:
    return value_at(f, point)


@lru_cache(maxsize=1 << 12)
def derivative(f: Term, point: Term) -> Term:
    u = fresh("u", domain_of(f), f)
    return substitute(_along(value_at(f, u), u), {u: point})


def without_root(term: Term) -> Term | None:
    """An even power of a vector's norm, as a power of an inner product."""
    base, exponent = unnamed(term.args[0]), constant_value(term.args[1])
    if base.op is not Op.NORM or isinstance(base.args[0].sort, Operator) or exponent is None or (exponent / 2).q != 1:
        return None
    return inner(base.args[0], base.args[0]) ** (exponent / 2)


def _along(term: Term, u: Term) -> Term:
    def d(part: Term) -> Term:
        return _along(part, u)

    def row(vector: Term) -> Term:
        return adjoint(column(vector))

    if isinstance(term.sort, Operator):
        raise NotCertified("an operator that depends on the argument cannot be differentiated")
    if u not in term.free:
        return zero(Operator(domain_of(u), domain_of(term)))
    match term.op, term.args:
        case Op.VARIABLE, _:
            return identity(domain_of(u))
        case Op.NAMED, (a,):
            return d(a)
        case Op.ADD | Op.SUB | Op.NEG, parts:
            return Term(term.op, tuple(map(d, parts)))
        case Op.MUL, (c, a):
            return c * d(a) + compose(column(a), d(c))
        case Op.DIV, (a, c):
            return (d(a) - compose(column(term), d(c))) / c
        case Op.POW, (a, p):
            if (squared := without_root(term)) is not None:
                return d(squared)
            if (n := constant_value(p)) is not None and n.q == 1 and n >= 1:
                return p * a ** (n - 1) * d(a)
            return term * (p / a * d(a) + elementary("log", a) * d(p)) if u in p.free else term * p / a * d(a)
        case Op.ELEMENTARY, (a,):
            return _slope(term, a) * d(a)
        case Op.MAX | Op.MIN, (a, b):
            return d((a + b + (1 if term.op is Op.MAX else -1) * norm(a - b)) / 2)
        case Op.INNER, (a, b):
            return compose(row(a), d(b)) + compose(row(b), d(a))
        case Op.NORM, (a,):
            inside = d(a)
            return compose(row(a / term), inside)
        case Op.TUPLE, parts:
            columns = (compose(column(basis_vector(i, len(parts))), d(part)) for i, part in enumerate(parts))
            return reduce(Term.__add__, columns)
        case Op.APPLY, (f, a) if isinstance(f.sort, Map):
            return compose(jacobian(f, a), d(a)) if is_opaque(f) and u not in f.free else d(_opened(f, a))
        case Op.SUM, (f, first, last) if term.sort == REAL and u not in first.free | last.free:
            i = fresh("i", REAL, f)
            return row(finite_sum(function(i, adjoint(d(value_at(f, i)))(1)), first, last))
        case Op.APPLY, (f, a) if u not in f.free:
            return compose(f, d(a))
    raise NotCertified(f"{term.op.value} that depends on the argument cannot be differentiated")


def _opened(f: Term, point: Term) -> Term:
    if is_opaque(f):
        raise NotCertified("a function whose index depends on the argument cannot be differentiated")
    return value_at(f, point)


def _slope(term: Term, a: Term) -> Term:
    one = as_term(1)
    return {
        "sqrt": one / (2 * term),
        "exp": term,
        "log": one / a,
        "sin": elementary("cos", a),
        "cos": -elementary("sin", a),
        "sinh": elementary("cosh", a),
        "cosh": elementary("sinh", a),
        "tanh": one / elementary("cosh", a) ** 2,
    }[term.data]
