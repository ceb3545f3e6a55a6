"""Expectations, and what is known at each time. That an expectation is linear is part of the normal form.

A conditional expectation is fixed only up to a null set, but a rule about its values must hold at every
outcome. So those rules speak only of bounded variables: they then hold everywhere for the integral
against a regular conditional distribution. The other rules hold for every version.
"""

from verify.kernel.rules.rule import Rule, stated
from verify.properties import square_integrable
from verify.terms import OUTCOMES, REAL, Map, Space
from verify.terms.build import (
    OUTCOME,
    all_of,
    conditional,
    elementary,
    equal,
    expectation,
    forall,
    function,
    has_mean,
    implies,
    inner,
    measurable,
    norm,
    variable,
)

_H = Space("H")
omega, c, v = OUTCOME, variable("c"), variable("v", _H)
X, Y, Z = variable("X", Map(OUTCOMES, _H)), variable("Y", Map(OUTCOMES, _H)), variable("Z", Map(OUTCOMES, REAL))
j, k, s = variable("j"), variable("k"), variable("s")

_along = function(omega, inner(v, X(omega)))
_forecast = conditional(X, k)
_product, _forecast_product = (function(omega, inner(Y(omega), factor(omega))) for factor in (X, _forecast))
_affine = function(omega, inner(Y(omega), X(omega)) + Z(omega))
_growth = function(omega, elementary("exp", s * Z(omega)))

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
    Rule("mean-sum", "A finite sum passes under an expectation."),
    Rule("mean-dominated", "A Borel formula in random vectors has an expectation if a bound on its norm has one."),
    Rule("known-formula", "A Borel formula in what is known at some time is known at that time."),
    stated(
        "same-random",
        "Random vectors that are equal at every outcome are the same.",
        all_of(
            [
                equal(expectation(Y), expectation(X)),
                implies(has_mean(X), has_mean(Y)),
                implies(measurable(X, k), measurable(Y, k)),
                implies(has_mean(X), forall([omega], equal(conditional(Y, k)(omega), _forecast(omega)))),
            ]
        ),
        forall([omega], equal(Y(omega), X(omega))),
    ),
    stated("known-later", "What is known stays known.", measurable(X, k), measurable(X, j), j <= k),
    stated(
        "tower",
        "The tower rule: a conditional expectation is known, and has the same expectation.",
        all_of([measurable(_forecast, k), has_mean(_forecast), equal(expectation(_forecast), expectation(X))]),
        has_mean(X),
    ),
    stated(
        "tower-product",
        "The tower rule, with a factor that is known.",
        all_of([has_mean(_forecast_product), equal(expectation(_product), expectation(_forecast_product))]),
        has_mean(X),
        has_mean(_product),
        measurable(Y, k),
    ),
    stated(
        "take-out-known",
        "What is known comes out of a conditional expectation.",
        forall([omega], equal(conditional(_affine, k)(omega), inner(Y(omega), _forecast(omega)) + Z(omega))),
        has_mean(X),
        has_mean(_affine),
        forall([omega], norm(X(omega)) <= c),
        measurable(Y, k),
        measurable(Z, k),
    ),
    stated(
        "hoeffding",
        "Hoeffding's lemma, given what is known.",
        forall([omega], conditional(_growth, k)(omega) <= elementary("exp", s**2 * c**2 / 2)),
        has_mean(Z),
        forall([omega], norm(Z(omega)) <= c),
        forall([omega], equal(conditional(Z, k)(omega), 0)),
    ),
)
