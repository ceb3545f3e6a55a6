"""Why a counterexample's hypotheses hold, and its plots, from instances that are written out here."""

import math
from dataclasses import replace

import pytest
from flint import fmpq

from verify import properties as has
from verify.certifier import Function, Instance, Profile, Recurrence, Region, Sequence, certify
from verify.engine import instances
from verify.engine.explaining.reasons import CHECKED
from verify.report.as_html import to_html
from verify.report.as_markdown import to_markdown
from verify.report.detail import write_faults, write_whole
from verify.report.page import plain_text
from verify.results import Outcome, Report, Result, Verdict
from verify.results.instances import Curve, Plot, Standing
from verify.terms import OUTCOMES, REAL, Goal, Map, Space, Subset
from verify.terms.build import FALSE, equal, expectation, forall, has_mean, member, natural, norm, variable

a, k, L = map(variable, "akL")
f, x, D = variable("f", Map(REAL, REAL)), variable("x_", Map(REAL, REAL)), variable("D", Subset(REAL))
ZERO, ONE = fmpq(0), fmpq(1)
BENT = Function((Profile((ZERO, ZERO, -ONE / 2), ((ZERO, fmpq(2)),)),), ((ONE,),))  # −t²/2, then t²
VALUES = {a: (fmpq(3, 2),), k: (fmpq(2),), L: (fmpq(2),), f: BENT, D: Region((((ONE, fmpq(2)),),))}
VALUES[x] = Sequence(((ONE,),), Recurrence(k, 1, x(k) / 2))


@pytest.fixture(autouse=True)
def no_hurry(monkeypatch):
    monkeypatch.setattr(instances, "EXPLAINING_SECONDS", 600.0)


def shown(*hypotheses, claim=FALSE, instance=None):
    return instances.shown(certify(Goal(hypotheses, claim), instance or Instance({}, VALUES)))


@pytest.mark.parametrize(
    ("hypothesis", "reason"),
    [
        (a < L**2, "3/2 < 4"),
        (natural(k), "k = 2"),
        (member(a, D), "a = 3/2, and D = [1, 2]"),
        (has.smooth(f, L), "f″ lies in [−1, 2] everywhere, and L = 2"),
        (has.convex(f, on=D), "f″ is 2 on [1, 2]"),
        (has.bounded_derivative(f, 5, on=D), "f′ lies in [2, 4] on [1, 2], and the constant is 5"),
        (has.conditioned(f, L, on=D), "the derivative of f has squared norm at least 4 on [1, 2], and L = 2"),
        (has.differentiable(f), "its pieces meet with equal values and slopes"),
        (
            forall([k], equal(x(k + 1), x(k) / 2), [natural(k)]),
            "by construction: the sequence is defined by this recurrence",
        ),
        (
            forall([k], k >= 0, [natural(k), k >= 1]),
            "1 ≥ 0 at k = 1; 2 ≥ 0 at k = 2; the certifier showed it for every k",
        ),
    ],
)
def test_a_reason_gives_the_numbers(hypothesis, reason):
    assert [why for _, why in shown(hypothesis, claim=a < 0).holds] == [reason]


def test_reasons_in_two_dimensions():
    H = Space("H")
    g, F = variable("g", Map(H, REAL)), variable("F", Map(H, H))
    line, stretch = Profile((ZERO, ONE, ZERO)), ((fmpq(3), ZERO), (ZERO, fmpq(2)))
    values = {g: Function((*BENT.profiles, line), ((ONE, ONE),)), F: Function((line, line), stretch), a: (ONE,)}
    hypotheses = has.smooth(g, 2), has.bounded_derivative(F, 4), has.conditioned(F, 4), has.smooth(F, 1)
    found = shown(*hypotheses, claim=a < 0, instance=Instance({H: 2}, values))
    assert [why.rpartition(", and the constant")[0] for _, why in found.holds] == [
        "the Hessian of g is diagonal, and each diagonal entry lies in [−1, 2] everywhere",
        "the derivative of F has norm at most 3 everywhere",
        "∂F(u)∘∂F(u)* ⪰ [[9, 0], [0, 4]] everywhere, which has no eigenvalue below the constant",
        "F has no mixed second derivatives, and the others have norm at most 0 everywhere",
    ]


def test_a_recurrence_that_merely_holds_is_not_called_a_construction():
    constant = Instance({}, VALUES | {x: Sequence(((ZERO,),))})
    [(_, why)] = shown(forall([k], equal(x(k + 1), x(k) / 2), [natural(k)]), claim=a < 0, instance=constant).holds
    assert why.startswith("0 = 0 at k = 0")


def test_a_hypothesis_about_chance_is_given_as_written():
    X = variable("X", Map(OUTCOMES, REAL))
    values = {variable("X(ω₁)"): (ONE,), variable("X(ω₂)"): (ZERO,), variable("P(ω₁)"): (ONE / 4,)}
    found = shown(has_mean(X), expectation(X) < 1, claim=expectation(X) < 0, instance=Instance({}, values, outcomes=2))
    assert found.holds[:2] == (
        ("𝔼[X] exists", "there are finitely many outcomes, and it is defined at each"),
        ("𝔼[X] < 1", "1/4 < 1"),
    )


def test_the_plot_tells_breaking_within_the_hypotheses_from_breaking_outside():
    plot = shown(a <= 2, claim=f(a) <= 1).plot
    assert (plot.sweep.quantity, plot.sweep.marked.at, plot.sweep.marked.sides) == ("a", 1.5, (2.25, 1))
    for sample in plot.sweep.samples:
        assert sample.standing == ("outside" if sample.at > 2 else "breaks" if sample.at > 1 else "holds")
    assert {sample.standing for sample in plot.sweep.samples} == set(Standing)
    [curve] = plot.curves
    assert curve.marks == (("a", 1.5, 2.25),)
    assert all(math.isclose(y, t * t if t > 0 else -t * t / 2) for t, y in curve.points)


def test_an_index_takes_whole_values():
    sweep = shown(natural(k), claim=x(k) >= a / 4).plot.sweep
    assert (sweep.quantity, sweep.is_discrete) == ("k", True)
    assert [(sample.at, sample.sides[0]) for sample in sweep.samples[:3]] == [(0, 1), (1, 0.5), (2, 0.25)]


def test_an_equation_of_vectors_is_plotted_as_a_distance():
    H = Space("H")
    u = variable("u", H)
    sweep = shown(norm(u) >= 0, claim=equal(2 * u, u), instance=Instance({H: 2}, {u: (fmpq(3), fmpq(4))})).plot.sweep
    assert (sweep.is_distance, sweep.marked.sides) == (True, (5, 0))


def test_a_fault_or_no_time_costs_only_the_explanation(monkeypatch):
    monkeypatch.setattr(instances, "sweep", lambda *_: 1 / 0)
    found = shown(a <= 2, claim=f(a) <= 1)
    assert (found.left, found.holds, found.plot) == ("9/4", (("a ≤ 2", "3/2 ≤ 2"),), None)
    monkeypatch.setattr(instances, "EXPLAINING_SECONDS", -1.0)
    assert shown(a <= 2, claim=f(a) <= 1).holds == (("a ≤ 2", CHECKED),)
    monkeypatch.setattr(instances, "reasons", lambda *_: 1 / 0)
    assert shown(a <= 2, claim=f(a) <= 1) == replace(found, holds=())


def refuted(found):
    return Result("slip", "", "notes.py", 1, Outcome(found.relation, 1, Verdict.REFUTED, counterexample=found))


def test_every_full_account_has_the_reasons_and_html_has_the_plots():
    result = refuted(shown(a <= 2, claim=f(a) <= 1))
    html = to_html(Report((result,)), {})
    for account in html, to_markdown(Report((result,)), brief=True), plain_text(lambda page: write_whole(page, result)):
        assert "3/2 ≤ 2" in account
    assert "3/2 ≤ 2" not in plain_text(lambda page: write_faults(page, result))
    assert html.count("<svg") == 2
    assert "illustration" in html
    assert "stroke: var(--ink)" in html
    assert "#00000" not in html
    assert "http" not in html.replace("http-equiv", "")


def test_a_name_in_a_plot_stays_text(markup):
    found, name = shown(a <= 2, claim=f(a) <= 1), markup + " $\\oops$ 漢\x00"
    plot = Plot(replace(found.plot.sweep, quantity=name), (Curve(name, ((0, 0), (1, 1)), ((name, 0, 0),)),))
    html = to_html(Report((refuted(replace(found, plot=plot, holds=((name, name),))),)), {})
    assert "<script" not in html
    assert "<img" not in html
    assert html.count("$\\oops$ 漢\\x00</text>") == 2
