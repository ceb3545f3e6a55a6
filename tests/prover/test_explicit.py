"""Functions that are given by a formula need no hints."""

import pytest

from verify.engine import library
from verify.kernel import Theorem
from verify.prover import Failure, Prover
from verify.symbolic import (
    LG,
    PL,
    Lemma,
    Rational,
    Space,
    convex,
    cos,
    cosh,
    eq,
    exp,
    function,
    inf,
    inner,
    lipschitz,
    log,
    maximum,
    negation,
    pi,
    reals,
    segment,
    sin,
    sinh,
    sqrt,
    strongly_convex,
    tanh,
    vector,
)

x, y, a = reals("x y a")
z = Space("P", dimension=2).vector("z")
u, v = inner(z, vector(1, 0)), inner(z, vector(0, 1))
bowl, softplus = function(x, x**2 + 3 * sin(x) ** 2), function(x, log(1 + exp(x)))
huber, quartic = function(x, sqrt(1 + x**2)), function(x, x**4)

TRUE = {
    "e": (exp(1) < 3,),
    "two powers": (exp(pi) > pi ** exp(1),),
    "a constant among variables": (a * log(2) <= Rational("0.7") * a, a >= 0),
    "a tight wave": (abs(2 + 6 * cos(2 * x)) <= 8,),
    "a double angle": (eq(cos(2 * x), 1 - 2 * sin(x) ** 2),),
    "a hyperbola": (eq(cosh(x) ** 2 - sinh(x) ** 2, 1),),
    "tanh": (tanh(x) <= x, x >= 0),
    "equality of third order": (sin(x) >= x - x**3 / 6, x >= 0),
    "bounds under bars": (exp(x) <= 1 + x + x**2, abs(x) <= 1),
    "equality at infinity": ((a - 1) / (a + 1) <= exp(-2 / a), a >= 1),
    "an open end": (x * log(x) >= Rational("-0.37"), x > 0),
    "a square": (exp(x) * cos(y) + x * y <= 3, x >= 0, x <= 1, y >= 0, y <= 1),
    "log cosh": (log(cosh(x)) >= abs(x) - log(2),),
    "softplus and the ramp": (softplus(x) <= maximum(x, 0) + log(2),),
    "softplus is convex": (convex(softplus),),
    "softplus is Lipschitz": (lipschitz(softplus, 1),),
    "an infimum that is not attained": (inf(softplus) >= 0,),
    "the logistic loss": (LG(function(x, log(1 + exp(-a * x))), a**2 / 4),),
    "a parameter": (LG(function(x, x**2 + a * sin(x) ** 2), 2 + 2 * a), a >= 0),
    "pseudo-Huber is smooth": (LG(huber, 1),),
    "pseudo-Huber is convex": (convex(huber),),
    "a quartic is smooth on an interval": (LG(quartic, 12, on=segment(-1, 1)),),
    "a quartic is strongly convex away from 0": (strongly_convex(quartic, 12, on=segment(1, 2)),),
    "a double well": (PL(function(x, (x**2 - 1) ** 2), 2, on=segment(Rational(1, 2), 2)),),
    "a coupled quadratic": (LG(function(z, u**2 + u * v + v**2), 3),),
    "log-sum-exp": (convex(function(z, log(exp(u) + exp(v)))),),
    "a saddle": (negation(convex(function(z, u * v))),),
    "a constant that is too small": (negation(LG(bowl, Rational("7.9"))),),
}
FALSE = {
    "e": (exp(1) < Rational("2.718"),),
    "a narrow dip": (x**2 + 3 * sin(x) ** 2 >= x / 10**6,),
    "a far tail": (exp(x / 1000) <= 2 + x**2,),
    "strictness": (exp(x) > 1 + x,),
    "a wider interval": (exp(x) <= 1 + x + x**2, abs(x) <= 2),
}


@pytest.fixture(scope="module")
def prover():
    return Prover(library())


def attempt(prover, claim, *hypotheses, seconds):
    lemma = Lemma("lemma")
    lemma.assume(*hypotheses)
    lemma.claim(claim)
    return prover.prove(lemma.statement(), None, thorough=False, seconds=seconds)


@pytest.mark.parametrize("name", TRUE)
def test_a_true_claim_is_proved(prover, name):
    assert isinstance(attempt(prover, *TRUE[name], seconds=120), Theorem)


@pytest.mark.parametrize("name", FALSE)
def test_a_false_claim_gets_no_certificate(prover, name):
    result = attempt(prover, *FALSE[name], seconds=1)
    assert isinstance(result, Failure)
    assert "rejected" not in result.reason
