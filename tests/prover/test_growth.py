"""Long suites and proofs, certificates from elsewhere, and formulas past the limits."""

import sys
from dataclasses import replace

import pytest

from verify.kernel import Theorem
from verify.prover import Failure, Prover, lemmas
from verify.prover.shelf import NEIGHBOURS, Shelf
from verify.prover.steps import SHORT_PROOF, Progress, step_name
from verify.terms import Hypothesis, Lemma, Reason, Source, Step, as_term
from verify.terms.build import elementary, equal, natural, variable

a, b, c, d, k = map(variable, "abcdk")
TWO = as_term(2)


def lemma(name, claim, *hypotheses, **fields):
    return Lemma(name, tuple(map(Hypothesis, hypotheses)), claim, **fields)


def prove(prover, statement, step=None, seconds=60, thorough=False):
    return prover.prove(statement, step, thorough=thorough, seconds=seconds)


def prove_all(prover, statement):
    return [prove(prover, statement, step) for step in [*range(len(statement.steps)), None]]


class Held(dict):
    """An exchange that notes what it is asked for."""

    def __init__(self):
        self.asked = []

    def get(self, statement, step):
        self.asked.append((statement.id, step))
        return super().get((statement.id, step))

    def put(self, statement, step, certificate):
        self[statement.id, step] = certificate


def test_a_claim_follows_from_a_chain_of_300_steps():
    xs = [variable(f"x{i}") for i in range(301)]
    steps = tuple(Step(xs[i] <= xs[i + 1], continues=i > 0) for i in range(300))
    statement = lemma("chain", xs[0] <= xs[300], *(step.formula for step in steps), steps=steps)
    assert isinstance(prove(Prover(()), statement), Theorem)


def test_a_step_of_a_long_proof_is_first_given_few_steps_and_among_them_a_related_one():
    noise = [Step(b <= b + i) for i in range(3 * SHORT_PROOF)]
    progress = Progress(lemma("long", a <= a, steps=(Step(a * a >= 0), *noise, Step(a * a >= -1))))
    progress.theorems = dict.fromkeys(range(len(noise) + 1))
    likely = progress.likely(len(noise) + 1)
    assert 0 in likely and len(likely) < SHORT_PROOF


def test_the_quick_search_has_the_latest_lemmas_of_a_file_and_the_thorough_one_all():
    known = tuple(lemma(f"l{i}", a <= a + i, standard=True, source=Source("f", i)) for i in range(3 * NEIGHBOURS))

    def names(reasons=(), every=False):
        return {tool.name for tool in Shelf(known).tools(known[-1], reasons, (), every=every)}

    assert "l0" not in names() and known[-2].id in names()
    assert "l0" in names(every=True) & names([Reason("l0")])
    assert known[-1].id not in names(every=True)


def citing(count):
    """Each lemma needs the one before it, since the search has no other way to the first's bound."""
    claim = elementary("exp", a) * b >= b
    first = lemma("l0", claim, a >= 0, b >= 0, steps=(Step(elementary("exp", a) >= 1), Step(c * c >= 0)))
    itself = (("a", a), ("b", b))
    others = [replace(first, id=f"l{i}", steps=(), reasons=(Reason(f"l{i - 1}", itself),)) for i in range(1, count)]
    return [first, *others]


def test_citations_may_be_deeper_than_the_stack():
    known = citing(sys.getrecursionlimit() // 3)
    theorem = prove(Prover(known), known[-1])
    assert theorem.citations == {known[-2].id}


def test_received_certificates_need_no_search_and_no_step_that_they_do_not_cite():
    known, held = citing(2), Held()
    assert isinstance(prove(Prover(()).with_known(known, seconds=0, exchange=held), known[1]), Theorem)
    held.asked.clear()
    theorem = prove(Prover(()).with_known(known, seconds=0, exchange=held), known[1], seconds=0)
    assert theorem.cited["l0"].citations == {step_name(known[0], 0)}
    assert held.asked == [("l1", None), ("l0", None), ("l0", 0)]


def test_a_received_certificate_cannot_cite_its_own_step():
    steps = (Step(elementary("exp", a) >= 1), Step(elementary("exp", a) >= 1))
    statement, held = lemma("twice", a >= 0, a >= 0, steps=steps), Held()
    second = prove_all(Prover(()), statement)[1]
    assert step_name(statement, 0) in second.citations
    held["twice", 0] = second.certificate
    assert isinstance(prove(Prover(()).with_known((), seconds=0, exchange=held), statement, 0, seconds=0), Failure)


def test_a_prover_forgets_the_lemmas_that_it_used_longest_ago(monkeypatch):
    monkeypatch.setattr(lemmas, "REMEMBERED_LEMMAS", 2)
    prover, statements = Prover(()), [lemma(f"l{i}", a * a >= -i) for i in range(3)]
    for statement in statements:
        prove(prover, statement)
    assert [isinstance(prove(prover, each, seconds=0), Theorem) for each in statements[::-1]] == [True, True, False]


def test_a_lemma_does_not_appear_to_cite_itself():
    first, second = citing(2)
    second = replace(second, id="l0", source=Source("mine.tex", 1))
    assert prove(Prover([first, second]), second).citations == {"the earlier l0"}


@pytest.mark.parametrize(
    "value", [a ** (as_term(10) ** 10), (a + b + c + d) ** 1000, (a + b + c + d) ** 100, TWO ** (TWO ** (TWO**100))]
)
def test_a_formula_past_the_limits_is_refused_with_the_limit(value):
    assert "is too large: over" in prove(Prover(()), lemma("large", value >= 0)).reason


@pytest.mark.parametrize(("divisor", "is_true"), [(2, True), (3, False)])
def test_powers_with_negative_exponents(divisor, is_true):
    statement = lemma("halving", equal(TWO ** -(k + 1), TWO**-k / divisor), *[natural(k)] * is_true)
    assert isinstance(prove(Prover(()), statement), Theorem) == is_true
