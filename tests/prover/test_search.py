from dataclasses import replace
from pathlib import Path

import pytest

from verify.engine import library
from verify.kernel import Theorem
from verify.prover import Failure, Prover
from verify.reader import read_file
from verify.symbolic import LG, PL, Lemma, Space, cite, convex, grad, inf, inner, member, norm, reals, strongly_convex
from verify.terms import Hypothesis, substitute
from verify.terms.build import variable

TRUE_LEMMAS = [entry.lemma for entry in read_file(Path(__file__).with_name("true_lemmas.tex"))]

H = Space("H")
f, D = H.function("f"), H.subset("D")
x, y = H.vectors("x y")
a, b, L, mu = reals("a b L mu")


@pytest.fixture(scope="module")
def prover():
    return Prover(library())


def lemma(claim, *hypotheses, name="lemma", by=None, **flags):
    builder = Lemma(name, **flags)
    builder.assume(*hypotheses)
    builder.claim(claim, by=by)
    return builder.statement()


def prove(prover, statement, thorough=True):
    return prover.prove(statement, None, thorough=thorough, seconds=120)


@pytest.mark.parametrize("statement", TRUE_LEMMAS, ids=lambda statement: statement.id)
def test_a_true_lemma_needs_no_hint(prover, statement):
    assert isinstance(prove(prover, statement), Theorem)


@pytest.mark.parametrize("statement", TRUE_LEMMAS[25:40:2], ids=lambda statement: statement.id)
def test_names_order_and_irrelevant_hypotheses_do_not_matter(prover, statement):
    goal = statement.goal()
    free = sorted(goal.conclusion.free.union(*(h.free for h in goal.hypotheses)), key=lambda v: v.name)
    renamed = {v: variable(f"v{len(free) - position}", v.sort) for position, v in enumerate(free)}
    noise = lemma(a <= a, LG(H.function("other"), b), a > b, norm(H.vector("p") - H.vector("q")) <= a).hypotheses
    hypotheses = tuple(Hypothesis(substitute(h, renamed)) for h in reversed(goal.hypotheses))
    changed = replace(statement, hypotheses=noise + hypotheses, claim=substitute(goal.conclusion, renamed))
    assert isinstance(prove(prover, changed), Theorem)


def test_a_domain_condition_is_checked(prover):
    bound = f(y) <= f(x) + inner(grad(f, x), y - x) + L / 2 * norm(y - x) ** 2
    local = (LG(f, L, on=D), member(x, D), member(y, D))
    assert isinstance(prove(prover, lemma(bound, *local, by="prop14"), thorough=False), Failure)
    assert isinstance(prove(prover, lemma(bound, *local, convex(D))), Theorem)


def test_nothing_rests_on_an_unproved_result():
    false = lemma(a <= 0, name="false")
    user = lemma(b + 1 <= 0, by=cite("false", a=b + 1))
    assert isinstance(prove(Prover([false, user]), user), Failure)


def test_citations_cannot_be_circular():
    first = lemma(a <= 0, name="first", by=cite("second", a=a))
    second = lemma(a <= 0, name="second", by=cite("first", a=a))
    prover = Prover([first, second])
    assert all(isinstance(prove(prover, each), Failure) for each in (first, second))


def test_contradictory_hypotheses_are_found(prover):
    def is_vacuous(*hypotheses):
        return isinstance(prover.contradiction(lemma(a <= b, *hypotheses), None, seconds=60), Theorem)

    assert is_vacuous(strongly_convex(f, mu), LG(f, L), L < mu)
    assert not is_vacuous(PL(f, mu), LG(f, L), L < mu)  # a constant function meets these


def test_only_the_unsettled_conditions_are_named(prover):
    statement = lemma(norm(grad(f, x)) ** 2 / L / mu <= f(x) - inf(f), LG(f, L), PL(f, mu))
    assert list(map(repr, prover.open_conditions(statement, None))) == ["ne(L, 0)"]


def test_running_out_of_time_is_said():
    failure = Prover(library()).prove(TRUE_LEMMAS[30], None, thorough=False, seconds=0)
    assert "ran out of budget" in failure.reason
