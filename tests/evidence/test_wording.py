"""A sound proof or instance must not be shown in words that say something else."""

import json

import pytest
from flint import fmpq

from verify.certifier import Instance, Region, certify
from verify.evidence import Archive, BadEvidence, counterexample_record, symbols
from verify.evidence.names import require_no_decoys
from verify.evidence.wording import require_faithful_text
from verify.printing import text
from verify.properties import differentiable
from verify.reader import read_text
from verify.terms import FORMULA, OUTCOMES, REAL, Goal, Hypothesis, Lemma, Map, Op, Operator, Space, Step, Subset, Term
from verify.terms.build import (
    OUTCOME,
    adjoint,
    defined,
    equal,
    identity,
    member,
    named,
    natural,
    norm,
    sequence,
    variable,
    zero,
)

H = Space("H")
a, k, x, D = variable("a"), variable("k"), variable("x", H), variable("D", Subset(H))
A, Z = variable("A", Operator(H, H)), variable("Z", Map(OUTCOMES, REAL))


def faithful(claim):
    require_faithful_text(Lemma("l", (), claim))


@pytest.mark.parametrize(
    "name",
    ["a+b", "2a", "(a)", "|a|", "√a", "a/b", "a*b", "a,b", "a b", "a\ufe0f", "א+", "a²+b", "‹a›", ""]
)  # fmt: skip
def test_a_name_is_one_word(name):
    for claim in variable(name) >= 0, named(name, a) >= 0, norm(variable("x", Space(name))) >= 0:
        with pytest.raises(BadEvidence, match="would be read as a formula"):
            faithful(claim)


@pytest.mark.parametrize("name", ["a²", "aⁿ", "½", "_", "_1", "א", "a\u3164"])
def test_a_python_name_that_looks_like_a_formula_is_set_apart(name):
    for symbol in variable(name), named(name, a):
        faithful(symbol >= a**2)
        assert text(symbol >= a**2) == (f"{name!a} ≥ a²" if name in ("א", "a\u3164") else f"‹{name}› ≥ a²")
    with pytest.raises(BadEvidence, match="would be read as a formula"):
        faithful(norm(variable("x", Space(name))) >= 0)


@pytest.mark.parametrize("name", ["x_0′", "x₀", "xᵢ", "x⁺", "f*", "x_∞", "x\u0302", "𝒜", "ℓ", "lambda_F", "_t", "长"])
def test_usual_names_are_words(name):
    faithful(variable(name) <= norm(variable("v", Space("ℝ^n"))))


@pytest.mark.parametrize(
    ("claim", "cause"),
    [
        (variable("exp", Map(REAL, REAL))(a) > 0, "a meaning of its own"),
        (member(a, variable("ℕ", Subset(REAL))), "a meaning of its own"),
        (norm(variable("n", Space("ℕ"))) >= 1, "a set of numbers"),
        (norm(variable("y", Space("L²(H)"))) >= 1, "read as a formula"),
        (norm(x) <= norm(variable("y", Space("H", 1))), "'H' stands for two things"),
        (Z(OUTCOME) <= norm(variable("y", Space("Ω"))), "'Ω' stands for two things"),
        (Term(Op.AND, (member(x, D), norm(variable("y", Space("D"))) <= 1)), "'D' stands for two things"),
        (equal(adjoint(A), variable("A*", A.sort)), "stands for two things"),
        (variable("true", FORMULA), "stands for a statement"),
        (Term(Op.OR, (1 / a**2 > 0,)), "only one alternative"),
        (norm(OUTCOME) >= 0, "treats the outcomes"),
        (Z(zero(OUTCOMES)) >= 0, "treats the outcomes"),
        (norm(identity(OUTCOMES)) >= 1, "treats the outcomes"),
        (differentiable(Z), "treats the outcomes"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_statement_that_would_be_misread_is_refused(claim, cause):
    with pytest.raises(BadEvidence, match=cause):
        faithful(claim)


@pytest.mark.parametrize(
    ("assumed", "claimed", "line"),
    [
        (variable("alpha"), variable("α"), "“α > 0” stands for “alpha > 0”"),
        (a, named("a", k), "“a > 0” stands for “k > 0”"),
        (variable("s_0"), sequence("s")(0), "“s₀ > 0” stands for “s[0] > 0”"),
        (variable("π"), Term(Op.PI), "“π > 0” stands for “arccos(−1) > 0”"),
    ],
)
def test_namesakes_in_two_formulas_are_told_apart(assumed, claimed, line):
    assert line in symbols(Lemma("l", (Hypothesis(assumed > 0),), claimed > 0), None)


def test_a_definition_does_not_pass_for_a_hypothesis_on_its_namesake():
    lemma = Lemma("l", (Hypothesis(defined(named("a", k))),), equal(a, k))
    assert symbols(lemma, None) == ("“a := k” stands for “k is defined”",)


def test_a_counterexample_cannot_ignore_what_is_said_of_a_dimension():
    space, n = Space("ℝ^n"), variable("n")
    v = variable("v", space)
    instance = Instance({space: 2}, {v: (fmpq(1), fmpq(0)), n: (fmpq(1),)})
    with pytest.raises(BadEvidence, match="'n' stands for two things"):
        require_no_decoys(certify(Goal((equal(n, 1),), norm(v) <= 0), instance))


def test_a_claim_declares_nothing():
    step = Step(k >= 0)
    assert symbols(Lemma("l", (), natural(k), (step,)), step) == ("k ∈ ℝ",)


LINE, POINT = Region((((None, None),),)), Region((((fmpq(0), fmpq(0)),),))


@pytest.mark.parametrize(
    ("dimensions", "values", "cause"),
    [
        ({}, {variable("D", Subset(REAL)): LINE}, "'D' stands for two things"),
        ({}, {variable("x ", Subset(REAL)): LINE}, "read as a formula"),
        ({REAL: 5}, {}, "which it does not have"),
        ({Space("H", 7): 7}, {}, "'H' stands for two things"),
    ],
)
def test_an_instance_cannot_show_values_that_were_not_used(dimensions, values, cause):
    def stored(dimensions, values):
        instance = Instance({H: 1} | dimensions, {x: (fmpq(1),), D: POINT} | values)
        record = counterexample_record(certify(Goal((), member(x, D)), instance))
        return Archive({"": json.loads(record.text)}).counterexample("")

    require_no_decoys(stored({}, {}))
    with pytest.raises(BadEvidence, match=cause):
        require_no_decoys(stored(dimensions, values))


@pytest.mark.parametrize(
    "name",
    [r"x^\dagger", r"x^\sharp", r"x^\circ", "x^{**}", r"x^{\text{new}}", r"x_{\min}", r"\Pi_{\operatorname{dom} f}(y)"],
)
def test_the_names_of_documents_can_be_replayed(name):
    statement = rf"Let $f : H \to \mathbb{{R}}$ be convex and $y \in \operatorname{{dom}} f$. Then $\|{name}\| \ge 0$."
    [entry] = read_text(f"**Lemma.** {statement}", "a.md")
    assert entry.readings[0].claim.fault is None
    require_faithful_text(entry.lemma)


def test_a_raised_word_cannot_pass_for_an_exponent():
    for claim in variable("a^new") >= a ** variable("new"), variable("a^alpha") >= 0, variable("a^b") >= 0:
        with pytest.raises(BadEvidence):
            faithful(claim)
