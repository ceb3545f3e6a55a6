"""Edits, variants and the choice of mutants: no search runs here."""

from fractions import Fraction

import pytest
from flint import fmpq

from verify.engine import library
from verify.printing import text
from verify.probing.constants import UnknownConstant, find_constant
from verify.probing.edits import MOST_PLACES, Kind, edits, places, redefine
from verify.probing.mutants import mutants
from verify.probing.variants import Variant, added_conditions, hypothesis_edits, without_each
from verify.properties import polyak_lojasiewicz, smooth
from verify.terms import FORMULA, REAL, Hypothesis, Lemma, Map, Space, Step, as_term
from verify.terms.build import all_of, defined, equal, forall, named, natural, norm, sequence, variable

H = Space("H")
a, b, k, L, mu = map(variable, ["a", "b", "k", "L", "mu"])
x, f = variable("x", H), variable("f", Map(H, REAL))


def lemma(hypotheses, claim, *steps):
    return Lemma("l", tuple(map(Hypothesis, hypotheses)), claim, tuple(map(Step, steps)))


def edited(formula, kind):
    return {text(edit.result) for edit in edits(formula) if edit.kind is kind}


def test_the_usual_slips_are_among_the_edits():
    formula = 2 * a - b < norm(x) ** 2
    assert {"a − b < ‖x‖²", "3·a − b < ‖x‖²", "2·a − b/2 < ‖x‖²"} <= edited(formula, Kind.CONSTANT)
    assert {"2·a − b < ‖x‖", "2·a − b < ‖x‖³"} <= edited(formula, Kind.EXPONENT)
    assert "2·a + b < ‖x‖²" in edited(formula, Kind.SIGN)
    assert edited(formula, Kind.RELATION) == {"2·a − b ≤ ‖x‖²", "2·a − b > ‖x‖²"}
    assert edited(equal(a, b), Kind.RELATION) == {"a ≤ b", "a ≥ b"}
    assert not edited(equal(x, 2 * x), Kind.RELATION)


def test_an_index_stays_whole_and_a_bound_letter_stays_inside():
    u = sequence("u")
    formula = all_of([forall([k], u(k + 1) <= u(k), [natural(k)]), a >= 0])
    assert all(edit.result.free <= formula.free for edit in edits(formula))
    indices = {edit.new for edit in edits(formula) if edit.place.term is as_term(1)}
    assert indices == {as_term(0), as_term(2)}


def test_edits_of_the_library_are_distinct_statements_in_order_of_size():
    for each in library()[::6]:
        found = edits(each.claim)
        results = {edit.result for edit in found}
        assert len(results) == len(found) and each.claim not in results
        assert all(result.sort == FORMULA and result.free <= each.claim.free for result in results)
        assert [edit.size for edit in found] == sorted(edit.size for edit in found)


def test_shared_subterms_do_not_make_the_places_explode():
    term = a
    for _ in range(60):
        term = term + term
    assert len(places(term)) == MOST_PLACES


def test_an_edited_definition_changes_everywhere():
    c = named("c", 2 * a)
    d = named("d", c + 1)
    assert redefine(d <= c, c, b) is (named("d", named("c", b) + 1) <= named("c", b))
    original = Variant(lemma([defined(c)], c >= a, c >= 0), 0)
    triple = next(each for each in hypothesis_edits(original) if text(each.after) == "c := 3·a")
    assert triple.variant.goal.conclusion is (named("c", 3 * a) >= 0)
    assert triple.variant.goal.hypotheses == (triple.after,)


def test_a_dropped_property_leaves_what_gives_the_statement_a_meaning():
    hypotheses = [all_of([polyak_lojasiewicz(f, mu), a <= 1 / L]), natural(k), defined(named("c", a))]
    found = {text(each.hypothesis): each for each in without_each(lemma(hypotheses, a >= 0))}
    assert {name: list(map(text, each.kept)) for name, each in found.items()} == {
        "f is μ-PL": ["μ > 0", "f is differentiable", "f is bounded below"],
        "a ≤ 1/L": ["L ≠ 0"],
    }
    assert all(each.hypothesis not in each.variant.goal.hypotheses for each in found.values())


def test_no_added_condition_is_the_claim_itself():
    def conditions(claim):
        return {text(each.after) for each in added_conditions(Variant(lemma([smooth(f, L)], claim)))}

    assert {"a ≥ 0", "a ≤ 1/L", "f is convex"} <= conditions(a * f(x) <= a**2)
    for claim in a >= 0, 2 * a + 1 > 0, a <= 1 / L:
        assert not {each for each in conditions(claim) if each.startswith("a ")}


def test_mutants_are_seeded_distinct_and_capped():
    prop22 = next(each for each in library() if each.id == "prop22")
    targets = [None, *range(len(prop22.steps))]

    def goals(count, seed):
        return [each.variant.goal for each in mutants(prop22, targets, count, seed)]

    assert goals(30, 0) == goals(30, 0) != goals(30, 1)
    assert len(set(goals(30, 0))) == 30
    assert {each.variant.step for each in mutants(prop22, targets, 30, 0)} == set(targets)
    assert goals(0, 0) == []
    assert 0 < len(mutants(lemma([], a <= b), [None], 1000, 0)) < 50


@pytest.mark.parametrize(
    ("name", "shown"),
    [
        ("1/32", "3·a ≤ L·b + 2·μ"),
        ("0.03125", "3·a ≤ L·b + 2·μ"),
        ("L", "(1/32)·a ≤ 3·L·b + 2·μ"),
        ("\\mu", "(1/32)·a ≤ L·b + 2·(3·μ)"),
        ("μ", "(1/32)·a ≤ L·b + 2·(3·μ)"),
        ("2", "(1/32)·a ≤ L·b + 3·μ"),
    ],
)
def test_a_constant_is_found_as_people_type_it(name, shown):
    original = lemma([L <= 2], all_of([fmpq(1, 32) * a <= L * b + 2 * mu, a**2 >= 0]))
    goal = find_constant(original, name).at(Fraction(3)).goal
    assert text(goal.conclusion).translate(dict.fromkeys(b"()")) == shown.translate(dict.fromkeys(b"()"))
    assert goal.hypotheses == (L <= 2,)


def test_a_number_that_occurs_twice_must_be_singled_out():
    original = lemma([a <= 2 / L], 2 * a <= b / 2)
    with pytest.raises(UnknownConstant, match="2@1 in 2·a; 2@2 in b/2; 2@3 in 2/L"):
        find_constant(original, "2")
    assert find_constant(original, "2@3").at(Fraction(1)).goal.hypotheses == (a <= 1 / L,)
    for name in "K", "2@0", "2@4", "1/0", "", "9" * 5000:
        with pytest.raises(UnknownConstant):
            find_constant(original, name)
