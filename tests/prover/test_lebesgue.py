"""Proofs about L² and families of functions, and the side conditions of the rule for Fréchet derivatives."""

import pytest
from verify.proofs.networks import definitions
from verify.proofs.networks.lemma26 import lemma26
from verify.proofs.networks.lemma27 import lemma27
from verify.proofs.networks.ntk_bound import ntk_bound
from verify.proofs.networks.thm7 import thm7

from verify.kernel import RULES, Theorem
from verify.prover import Failure, Prover
from verify.refuter import Settings, run_trials
from verify.symbolic import (
    L2,
    LG,
    E,
    Lemma,
    Reals,
    Space,
    all_of,
    almost_surely,
    class_of,
    eq,
    forall,
    from_term,
    function,
    grad,
    has_mean,
    inner,
    member,
    norm,
    omega,
    reals,
    square_integrable,
    to_term,
    version,
)
from verify.terms import REAL, Goal, as_term, body_at, euclidean, substitute
from verify.terms import Space as Sort
from verify.terms.build import negation, whole

H = Space("H")
X, Y, phi, D = H.random("X"), H.random("Y"), H.random_map("phi", Reals), H.subset("D")
u, v = L2(H).vectors("u v")
x, y = H.vectors("x y")
L, t = reals("L t")
both = (square_integrable(X), square_integrable(Y))
at_x = function(omega, phi[omega](x))


def attempt(claim, *hypotheses):
    lemma = Lemma("lemma")
    lemma.assume(*hypotheses)
    lemma.claim(claim)
    return Prover([]).prove(lemma.statement(), None, thorough=False, seconds=120)


@pytest.mark.parametrize(
    ("claim", "hypotheses"),
    [
        (eq(norm(u) ** 2, E(norm(version(u)(omega)) ** 2)), ()),
        (eq(inner(u, class_of(X)), E(inner(version(u)(omega), X(omega)))), both),
        (eq(class_of(X - 2 * Y), class_of(X) - 2 * class_of(Y)), both),
        (eq(class_of(version(u)), u), ()),
        (has_mean(function(omega, inner(version(u)(omega), version(v)(omega)))), ()),
        (has_mean(at_x), (forall(y, has_mean(function(omega, phi[omega](y))), given=member(y, D)), member(x, D))),
        (
            almost_surely(norm(grad(phi[omega], x) - grad(phi[omega], y)) <= L * norm(x - y)),
            (almost_surely(LG(phi[omega], L)),),
        ),
    ],
)
def test_a_fact_about_l2_needs_no_hint(claim, hypotheses):
    assert isinstance(attempt(claim, *hypotheses), Theorem)


@pytest.mark.parametrize(
    ("claim", "hypotheses"),
    [
        # A version is fixed only up to a null set.
        (eq(version(class_of(X))(omega), X(omega)), both),
        (eq(inner(u, v), inner(E(version(u)(omega)), E(version(v)(omega)))), ()),
        (has_mean(at_x), (forall(y, has_mean(function(omega, phi[omega](y))), given=member(y, D)),)),
        # The point of a universal fact cannot depend on ω.
        (has_mean(function(omega, phi[omega](X(omega)))), (forall(x, has_mean(at_x)), *both)),
    ],
)
def test_a_false_fact_is_not_proved(claim, hypotheses):
    result = attempt(claim, *hypotheses)
    assert isinstance(result, Failure)
    assert "kernel" not in result.reason


@pytest.mark.parametrize(
    ("dropped", "F", "T", "r"),
    [(0, t / (1 + t * t), t / (1 + t * t), 1), (2, t, 2 * t, -1), (3, t, 2 * t, 1)],
    ids=["linear", "radius", "remainder"],
)
def test_the_frechet_rule_needs_its_condition(dropped, F, T, r):
    rule = RULES["frechet"]
    formula = substitute(rule.formula(), {}, {Sort("G"): REAL, Sort("H"): REAL})
    values = {"F": function(t, F), "T": function(t, T), "r": r, "x": 0, "K": 2, "c": 0}
    given, conclusion = substitute(formula, {free: to_term(values[free.name]) for free in formula.free}).args
    others = given.args[:dropped] + given.args[dropped + 1 :]
    broken = negation(body_at(conclusion.args[1], as_term(1)))
    assert isinstance(attempt(all_of(*map(from_term, [*others, broken]))), Theorem)


@pytest.mark.parametrize("lemma", [lemma26, lemma27, ntk_bound, thm7], ids=lambda lemma: lemma.id)
def test_finite_data_meets_the_hypotheses_and_the_claim(lemma):
    """Conditioning needs as many parameters as outputs at all the data points together."""
    goal, plane = lemma.statement().goal(), euclidean(2)
    everywhere, spaces = {definitions.D.term: whole(plane)}, {definitions.Theta.sort: plane, H.sort: REAL}
    *hypotheses, conclusion = (substitute(part, everywhere, spaces) for part in (*goal.hypotheses, goal.conclusion))
    trials = run_trials(Goal(tuple(hypotheses), conclusion), Settings())
    assert trials.counterexample is None
    assert trials.admissible > 0
