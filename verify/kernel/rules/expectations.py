"""Expectations. That they are linear is part of the normal form."""

from verify.kernel.rules.rule import stated
from verify.properties import square_integrable
from verify.terms import OUTCOMES, REAL, Map, Space
from verify.terms.build import OUTCOME, all_of, equal, expectation, forall, function, has_mean, inner, norm, variable

_H = Space("H")
omega, c, v = OUTCOME, variable("c"), variable("v", _H)
X, Y, Z = variable("X", Map(OUTCOMES, _H)), variable("Y", Map(OUTCOMES, _H)), variable("Z", Map(OUTCOMES, REAL))

_along = function(omega, inner(v, X(omega)))

RULES = (
    stated("mean-constant", "A constant has an expectation.", has_mean(function(omega, v))),
    stated(
        "mean-linear",
        "Random vectors with an expectation form a vector space, and their norms have one.",
        all_of([has_mean(function(omega, X(omega) + c * Y(omega))), has_mean(function(omega, norm(X(omega))))]),
        has_mean(X),
        has_mean(Y),
    ),
    stated(
        "mean-product",
        "The inner product of square-integrable vectors has an expectation.",
        has_mean(function(omega, inner(X(omega), Y(omega)))),
        square_integrable(X),
        square_integrable(Y),
    ),
    stated(
        "mean-inner",
        "An inner product passes under an expectation.",
        all_of([has_mean(_along), equal(inner(v, expectation(X)), expectation(_along))]),
        has_mean(X),
    ),
    stated(
        "mean-monotone",
        "A nonnegative random variable has a nonnegative expectation.",
        expectation(Z) >= 0,
        has_mean(Z),
        forall([omega], Z(omega) >= 0),
    ),
)
