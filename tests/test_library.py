"""The bundled library, and Proposition 22's constant."""

import pytest

import verify
from verify.engine import library
from verify.symbolic import BG, BJ, LG, LJ, Lemma, Space, convex, reals
from verify.terms import Op


@pytest.fixture(scope="module")
def results(library_report):
    return {result.id: result for result in library_report}


@pytest.mark.parametrize("lemma", [lemma for lemma in library() if not lemma.erratum], ids=lambda lemma: lemma.id)
def test_every_step_is_proved_and_tested(results, lemma):
    denied = [part.args[0] for part in lemma.claim.subterms() if part.op is Op.NOT]
    formulas = [*(step.formula for step in lemma.steps), lemma.claim]
    for formula, outcome in zip(formulas, results[lemma.id].outcomes, strict=True):
        assert outcome.verdict == "proved"
        is_towards_a_contradiction = formula.op is Op.IMPLIES and formula.args[0] in denied
        assert outcome.tested != is_towards_a_contradiction


@pytest.mark.parametrize("lemma", [lemma for lemma in library() if lemma.erratum], ids=lambda lemma: lemma.id)
def test_an_erratum_is_refuted(results, lemma):
    verdicts = [outcome.verdict for outcome in results[lemma.id].outcomes]
    assert verdicts.count("refuted") == 1
    assert verdicts.count("proved") == len(verdicts) - 1


def test_the_descent_lemma_comes_from_the_fundamental_theorem(results):
    assert "prop12" in results["prop14"].steps[0].certificate.citations
    assert {"fundamental-theorem", "chain-rule"} <= set(results["prop12"].claim.certificate.rules)


def test_the_harness_comes_close_to_the_composite_constant(results):
    assert 0.99 <= results["prop22"].claim.trials.tightest_ratio <= 1 + 1e-9


G, H = Space("G"), Space("H")
F, f, D = G.map("F", H), H.function("f"), G.subset("D")
K_F, L_F, K_f, L_f = reals("K_F L_F K_f L_f")
L = K_F**2 * L_f + K_f * L_F


def composition(constant, *domain):
    lemma = Lemma("mutant")
    lemma.assume(*domain, BJ(F, K_F, on=D), LJ(F, L_F, on=D), BG(f, K_f, on=F(D)), LG(f, L_f, on=F(D)))
    lemma.claim(LG(f @ F, constant, on=D))
    return lemma


@pytest.mark.parametrize(
    "mutant",
    [
        composition(K_F * L_f + K_f * L_F, convex(D)),
        composition(K_F**2 * L_f, convex(D)),
        composition(0.999 * L, convex(D)),
        composition(L),
    ],
    ids=["no square", "no second term", "0.999 L", "not convex"],
)
def test_a_slip_in_proposition_22_is_refuted(mutant):
    (result,) = verify.check(mutant).results
    assert result.claim.verdict == "refuted"
    assert result.claim.counterexample.dimension <= 2
