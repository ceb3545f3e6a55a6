"""Norms, infima, elementary functions, derivatives and integrals."""

from verify.kernel.rules.rule import Rule, stated
from verify.properties import bounded_below
from verify.terms import REAL, Map, Operator, Space, Term
from verify.terms.build import (
    PI,
    adjoint,
    all_of,
    differentiable_at,
    elementary,
    equal,
    exists,
    forall,
    function,
    infimum,
    inner,
    integrable,
    integral,
    jacobian,
    norm,
    variable,
)

_G, _H = Space("G"), Space("H")
a, b, c, t = (variable(name) for name in "abct")
u, v, x = variable("u", _H), variable("v", _H), variable("x", _G)
A = variable("A", Operator(_G, _H))
f = variable("f", Map(_G, REAL))
phi, psi = variable("phi", Map(REAL, REAL)), variable("psi", Map(REAL, REAL))
gamma, delta = variable("gamma", Map(REAL, _H)), variable("delta", Map(REAL, _H))


def _throughout(formula: Term) -> Term:
    return forall([t], formula, [a <= t, t <= b])


def _exp(argument: Term) -> Term:
    return elementary("exp", argument)


_root, _log, _sin, _cos = (elementary(name, a) for name in ("sqrt", "log", "sin", "cos"))
_velocity = function(t, jacobian(gamma, t)(1))
_mixture = function(t, gamma(t) + c * delta(t))

RULES = (
    Rule("logic", "Classical logic: cases, contradiction, quantifiers, and unfolding a definition."),
    Rule("algebra", "The identities of real numbers, inner products and adjoints; equals replace equals."),
    Rule("order", "Squares, sums and products of nonnegative numbers are nonnegative."),
    Rule("chain-rule", "The chain, sum and product rules, and the derivatives of the elementary functions."),
    Rule("continuous-integrable", "A formula built from continuous functions can be integrated over an interval."),
    Rule(
        "enclosure",
        "Interval arithmetic bounds a formula on each part of a box; so does a face, if a derivative keeps its sign.",
    ),
    stated("norm", "The definition of the norm.", all_of([norm(u) >= 0, equal(norm(u) * norm(u), inner(u, u))])),
    stated("cauchy-schwarz", "The Cauchy–Schwarz inequality.", inner(u, v) <= norm(u) * norm(v)),
    stated("triangle", "The triangle inequality.", norm(u + v) <= norm(u) + norm(v)),
    stated("unit-vector", "A space has dimension at least 1.", exists(u, equal(norm(u), 1))),
    stated(
        "operator-norm",
        "The operator norm is a bound on stretching, and the adjoint has the same norm.",
        all_of([norm(A) >= 0, norm(A(x)) <= norm(A) * norm(x), equal(norm(adjoint(A)), norm(A))]),
    ),
    stated(
        "operator-norm-least",
        "The operator norm is the least such bound.",
        norm(A) <= c,
        forall([x], norm(A(x)) <= c * norm(x)),
    ),
    stated(
        "infimum",
        "A function with a lower bound has a greatest lower bound.",
        all_of([bounded_below(f), c <= infimum(f)]),
        forall([x], c <= f(x)),
    ),
    stated("root", "The definition of the square root.", all_of([_root >= 0, equal(_root * _root, a)]), a >= 0),
    stated(
        "exp",
        "exp is positive, and turns sums into products.",
        all_of([_exp(a) > 0, equal(_exp(a + b), _exp(a) * _exp(b))]),
    ),
    stated("log", "log is the inverse of exp.", equal(_exp(_log), a), a > 0),
    stated("power", "The definition of a real power.", equal(a**b, _exp(b * _log)), a > 0),
    stated("circle", "sin² + cos² = 1.", equal(_sin**2 + _cos**2, 1)),
    stated(
        "angle-sum",
        "The sine and cosine of a sum, and of an opposite.",
        all_of(
            [
                equal(elementary("sin", a + b), _sin * elementary("cos", b) + _cos * elementary("sin", b)),
                equal(elementary("cos", a + b), _cos * elementary("cos", b) - _sin * elementary("sin", b)),
                equal(elementary("sin", -a), -_sin),
                equal(elementary("cos", -a), _cos),
            ]
        ),
    ),
    stated("pi", "The first digits of π.", all_of([100000 * PI > 314159, 100000 * PI < 314160])),
    stated(
        "one-sided-derivative",
        "A function does not rise from a maximum.",
        jacobian(phi, a)(1) <= 0,
        a < b,
        differentiable_at(phi, a),
        _throughout(phi(t) <= phi(a)),
    ),
    stated(
        "mean-value",
        "The mean value theorem: a function with a nonnegative derivative does not fall.",
        phi(a) <= phi(b),
        a <= b,
        _throughout(all_of([differentiable_at(phi, t), jacobian(phi, t)(1) >= 0])),
    ),
    stated(
        "fundamental-theorem",
        "The fundamental theorem of calculus, for a curve.",
        equal(gamma(b) - gamma(a), integral(_velocity, a, b)),
        a <= b,
        _throughout(differentiable_at(gamma, t)),
        integrable(_velocity, a, b),
    ),
    stated(
        "integral-linear",
        "The integral is linear.",
        equal(integral(_mixture, a, b), integral(gamma, a, b) + c * integral(delta, a, b)),
        integrable(gamma, a, b),
        integrable(delta, a, b),
    ),
    stated(
        "integral-monotone",
        "The integral is monotone.",
        integral(phi, a, b) <= integral(psi, a, b),
        a <= b,
        integrable(phi, a, b),
        integrable(psi, a, b),
        _throughout(phi(t) <= psi(t)),
    ),
    stated(
        "integral-inner",
        "An inner product passes under the integral.",
        equal(inner(v, integral(gamma, a, b)), integral(function(t, inner(v, gamma(t))), a, b)),
        integrable(gamma, a, b),
    ),
)
