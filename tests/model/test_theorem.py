"""What is promised is what the library states, and descent keeps the promise."""

import runpy
from dataclasses import replace
from fractions import Fraction
from math import sqrt
from pathlib import Path

import pytest
import sympy as sp
from flint import ctx, fmpq

from verify.engine import library
from verify.model import Standing, analyse, descend, formulas, network, plot
from verify.model.analysis import apply
from verify.model.intervals import PRECISION
from verify.model.outer import OnImage, certify_outer, composite_constant
from verify.model.theorem import gather
from verify.properties import convex
from verify.terms import Hypothesis, Op, Term, as_term, substitute

PROJECT = Path(__file__).parents[2]
x, u = sp.symbols("x u")
BENT = formulas(2 * x + sp.sin(x) / 4, (u - 1) ** 2 / 2, x=x, h=u, start=0)


def lemma(name):
    return next(each for each in library() if each.id == name)


def scalar(F, f=u**2 / 2, start=1, **options):
    return analyse(formulas(F, f, x=x, h=u, start=start), **options)


def assert_promise_is_kept(result, steps=40):
    run, promise = descend(result, steps), result.promise
    assert all(gap <= float(promise.gap) * float(promise.rate) ** k + 1e-40 for k, gap in enumerate(run.gaps))
    assert max(run.distances) <= float(promise.radius) <= float(result.radius)


@pytest.fixture(scope="module")
def examples():
    return runpy.run_path(str(PROJECT / "examples/networks.py"))


def test_the_wide_example_meets_both_theorems_as_the_manual_shows(examples):
    result = examples["wide"]()
    assert [theorem.promise.theorem for theorem in result.theorems] == ["thm20", "thm20-sharp"]
    assert [len(each.checks) for each in result.theorems] == [len(lemma(t.id).hypotheses) for t in result.theorems]
    assert result.sampled.L_F > 1 and result.sampled.curvature <= result.constants.L
    assert_promise_is_kept(result)
    assert str(result) in (PROJECT / "docs/models.md").read_text(encoding="utf-8")


def test_the_narrow_example_is_told_why_not(examples):
    result = examples["narrow"]()
    assert not result.applies
    assert "certainly fails: F is λ_F-UC on D\n    F has more outputs (9) than parameters (7)" in str(result)


def test_the_rate_and_radii_are_the_papers():
    result = analyse(BENT, radius=3, step=0.1)
    K_F, L_F, lam = (float(getattr(result.constants, name)) for name in ("K_F", "L_F", "lambda_F"))
    L = K_F**2 + L_F  # the gap is 1/2, so K_f = 1
    q = 1 - lam * 0.1 * (2 - L * 0.1)
    r, rho = 0.1 * sqrt(L) / (1 - sqrt(q)), 0.1 * sqrt(lam) / (1 - sqrt(q))
    found = [float(each) for t in result.theorems for each in (t.promise.rate, t.promise.radius, t.ball)]
    assert found == pytest.approx([q, r, r + (1 / L + 0.1) * sqrt(L), q, rho, rho], rel=2e-5)


def test_the_composite_constant_is_that_of_prop22():
    stated = lemma("prop22").claim.args[1]
    K_F, L_F, K_f, L_f = (next(s for s in stated.free if s.name == name) for name in ("K_F", "L_F", "K_f", "L_f"))
    assert stated is K_F**2 * L_f + K_f * L_F
    assert composite_constant(fmpq(2), fmpq(3), OnImage(K_f=fmpq(5), L_f=fmpq(7))) == 4 * 7 + 5 * 3


@pytest.mark.usefixtures("coarse")
def test_a_change_in_the_statement_changes_the_answer():
    original = lemma("thm20-sharp")
    named = {symbol.name: symbol for each in original.hypotheses for symbol in each.formula.free}

    def promise(*extra, claim=original.claim):
        changed = replace(original, hypotheses=original.hypotheses + tuple(map(Hypothesis, extra)), claim=claim)
        with ctx.workprec(PRECISION):
            return apply(changed, gather(BENT, certify_outer(BENT.f), fmpq(3)), fmpq(1, 10)).promise

    assert promise(named["K_F"] <= 3) == promise() is not None
    assert promise(named["K_F"] <= 2) is None
    assert promise(convex(named["f"])) is None
    assert promise(named["K_F"] <= Term(Op.PI)) is None
    assert promise(claim=Term(Op.CONVERGES, (named["x_"],))) is None
    assert promise(claim=substitute(original.claim, {named["alpha"]: as_term(fmpq(1, 20))})).rate > promise().rate


@pytest.fixture
def coarse(monkeypatch):
    """Fewer cubes, where tightness is not the point."""
    monkeypatch.setattr("verify.model.inner.MAX_CUBES", 8)


@pytest.mark.usefixtures("coarse")
@pytest.mark.parametrize(("start", "tenths"), [(-20, 1), (0, 10), (1, 15), (17, 19)])
def test_descent_stays_under_the_promise(start, tenths):
    F, f = 3 * x + sp.tanh(x) / 2, (u - 1) ** 2 + sp.cos(u) / 2
    step = scalar(F, f, start / 4, radius=200).step * Fraction(tenths, 10)
    assert_promise_is_kept(scalar(F, f, start / 4, radius=200, step=step))


@pytest.mark.usefixtures("coarse")
def test_exact_ties_are_decided():
    result = scalar(x, 5 * u**2 / 2, radius=2, step=0.2)
    assert result.promise.rate == 0 and 1 <= result.promise.radius <= 1.00001
    assert scalar(x, start=0, radius=1).promise.radius == 0
    assert "α < 2/L" in [check.hypothesis for check in scalar(x, radius=9, step=2).theorems[1].obstacles]


@pytest.mark.usefixtures("coarse")
def test_a_ball_that_is_too_small_is_named_and_a_radius_can_be_found():
    result = scalar(x, radius=0.99)
    assert [(c.hypothesis, c.standing) for c in result.theorems[1].obstacles] == [
        ("ball(x₀, ρ) ⊂ D", Standing.UNCERTIFIED)
    ]
    assert "does not fit" in str(result) and not result.applies
    assert_promise_is_kept(analyse(BENT))


@pytest.mark.usefixtures("coarse")
def test_a_radius_that_the_user_did_not_choose_is_not_why_a_hypothesis_fails():
    assert scalar(x**2, (u - 0.25) ** 2, start=0.5).applies  # it starts at a minimizer
    assert scalar(sp.log(x), u**2 + 3 * sp.sin(u) ** 2, start=0.5).constants.K_F >= 2
    for f in u**2 + 3 * sp.sin(u) ** 2, (u + 1) ** 2:
        assert {check.standing for check in scalar(x**2, f, start=0.5).theorems[0].obstacles} == {Standing.UNCERTIFIED}


@pytest.mark.usefixtures("coarse")
def test_huge_numbers_are_told_briefly_and_with_the_reason():
    result = scalar(x, start=1e250, radius=1e260)
    assert not result.applies and all("too large" in each.obstacles[0].reason for each in result.theorems)
    result = scalar(1e180 * x, u**4, start=0, radius=1e-180)
    assert "≤ 1.00001e+180 " in str(result) and 0 < result.step * Fraction(result.constants.L) <= 1


@pytest.mark.usefixtures("coarse")
@pytest.mark.parametrize(
    ("F", "f", "standing", "reason"),
    [
        ((x - 1) ** 2, u**2, Standing.FAILS, "dependent at the start"),
        (x**2, u**2, Standing.FAILS, "changes sign"),
        (x**3, u**2, Standing.UNCERTIFIED, "lose rank"),
        (sp.log(x), u**2, Standing.UNCERTIFIED, "logarithm"),
        (sp.sqrt(x), u**2, Standing.UNCERTIFIED, "root"),
        (1 / x, u**2, Standing.UNCERTIFIED, "divisor"),
        (abs(x), u**2, Standing.UNCERTIFIED, "kink"),
        (sp.exp(sp.exp(sp.exp(9 * x))), u**2, Standing.UNCERTIFIED, "overflows"),
        (1e200 * x, u**2, Standing.UNCERTIFIED, "too large or too small"),
        (x, u**4 + u**2, Standing.UNCERTIFIED, "Hessian"),
        (x, u**2 - sp.log(u), Standing.UNCERTIFIED, "whole space"),
        (x, -(u**2), Standing.UNCERTIFIED, "strong convexity"),
        (x, sp.S.One, Standing.UNCERTIFIED, "strong convexity"),
        (x, sp.log(1 + sp.exp(-u)), Standing.FAILS, "no minimizer"),
    ],
    ids=str,
)
def test_the_obstacle_is_named(F, f, standing, reason):
    result = scalar(F, f, radius=2)
    assert not result.applies
    assert any(check.standing is standing and reason in check.reason for check in result.theorems[0].obstacles)
    assert reason in str(result)


def test_repeated_data_and_the_logistic_loss_certainly_fail():
    result = analyse(network([1, 3, 1], [0.3, 0.3], [1, 1], loss="logistic"), radius=0.1)
    assert [check.standing for check in result.theorems[0].obstacles] == [Standing.FAILS] * 2


def test_a_map_that_is_smooth_only_near_the_ball_carries_a_note():
    result = scalar(sp.log(x), start=1.05, radius=0.3)
    assert "cut-off" in str(result) and not analyse(BENT, radius=1).notes
    assert_promise_is_kept(result)


@pytest.mark.usefixtures("coarse")
def test_descent_stops_where_it_runs_away_or_leaves_the_domain():
    assert len(descend(scalar(x, radius=1, step=1000)).gaps) < 30
    assert len(descend(scalar(sp.log(x), start=2, radius=1, step=50)).gaps) == 1
    assert len(descend(scalar(sp.exp(sp.exp(x)), (u - 10**9) ** 2, start=0, radius=1, step=1)).gaps) == 1


@pytest.mark.usefixtures("coarse")
def test_the_plot_shows_a_promise_only_if_there_is_one(tmp_path):
    for radius, is_promised in (3, True), (0.01, False):
        plot(analyse(BENT, radius=radius), tmp_path / "descent.svg", steps=10)
        assert ("promised: " in (tmp_path / "descent.svg").read_text(encoding="utf-8")) == is_promised


def test_the_manuals_code_runs(capsys):
    page = (PROJECT / "docs/models.md").read_text(encoding="utf-8")
    exec(page.split("```python")[1].split("```")[0], {})
    assert capsys.readouterr().out.startswith("Promise(theorem='thm20-sharp'")
