"""The space L², random functions at random points, and Fréchet derivatives from a bound on the remainder.

A class has many versions. Each rule holds whichever is chosen, since none speaks of a version's value at one outcome.
"""

from verify.kernel.rules.rule import Rule, stated
from verify.properties import differentiable, linear, smooth, square_integrable
from verify.terms import OUTCOMES, REAL, Family, Map, Space, Term
from verify.terms.build import (
    OUTCOME,
    all_of,
    class_of,
    differentiable_at,
    equal,
    expectation,
    forall,
    function,
    gradient,
    has_mean,
    inner,
    jacobian,
    norm,
    variable,
    version,
)
from verify.terms.sorts import square_integrable_space

_G, _H = Space("G"), Space("H")
omega, u = OUTCOME, variable("u", square_integrable_space(_H))
c, r, K, L = (variable(name) for name in "crKL")
x, h, z = variable("x", _G), variable("h", _G), variable("z", _H)
F, T = variable("F", Map(_G, _H)), variable("T", Map(_G, _H))
X, Y, Z = variable("X", Map(OUTCOMES, _H)), variable("Y", Map(OUTCOMES, _H)), variable("Z", Map(OUTCOMES, REAL))
phi, Phi = variable("phi", Family(OUTCOMES, _H, REAL)), variable("Phi", Family(OUTCOMES, _G, _H))

_value, _slope = phi(omega)(X(omega)), gradient(phi(omega), X(omega))
_change = jacobian(Phi(omega), x)(h)


def _random(value: Term) -> Term:
    return function(omega, value)


def _dominated(size: Term) -> Term:
    return all_of([has_mean(Z), forall([omega], size <= Z(omega))])


RULES: tuple[Rule, ...] = (
    stated(
        "version",
        "A point of L² is the class of a square-integrable random vector.",
        all_of([square_integrable(version(u)), equal(class_of(version(u)), u)]),
    ),
    stated(
        "l2-inner",
        "The definition of the inner product of L².",
        equal(inner(class_of(X), class_of(Y)), expectation(_random(inner(X(omega), Y(omega))))),
        square_integrable(X),
        square_integrable(Y),
    ),
    stated(
        "caratheodory",
        "A continuous random function is measurable at a random point, so it has an expectation if it is dominated.",
        has_mean(_random(_value)),
        forall([omega], differentiable(phi(omega))),
        forall([z], has_mean(_random(phi(omega)(z)))),
        has_mean(X),
        _dominated(norm(_value)),
    ),
    stated(
        "caratheodory-gradient",
        "A continuous random gradient is measurable at a random point, so it is in L² if its square is dominated.",
        square_integrable(_random(_slope)),
        forall([omega], smooth(phi(omega), L)),
        forall([z], square_integrable(_random(gradient(phi(omega), z)))),
        has_mean(X),
        _dominated(norm(_slope) ** 2),
    ),
    stated(
        "measurable-derivative",
        "A directional derivative is a limit of measurable quotients, so it is in L² if its square is dominated.",
        square_integrable(_random(_change)),
        forall([omega], differentiable(Phi(omega))),
        forall([x], square_integrable(_random(Phi(omega)(x)))),
        _dominated(norm(_change) ** 2),
    ),
    stated(
        "frechet",
        "A bounded linear map that leaves a quadratic remainder near a point is the derivative there.",
        all_of([differentiable_at(F, x), forall([h], equal(jacobian(F, x)(h), T(h)))]),
        linear(T),
        forall([h], norm(T(h)) <= K * norm(h)),
        r > 0,
        forall([h], norm(F(x + h) - F(x) - T(h)) <= c * norm(h) ** 2, [norm(h) <= r]),
    ),
)
