import pickle

import pytest

from verify.properties import asserted, claimed, conditions, demanded, granted, smooth
from verify.terms import REAL, IllTyped, Map, Op, Space, body_at, substitute
from verify.terms.build import all_of, elementary, forall, function, implies, infimum, inner, named, unequal, variable

H, G = Space("H"), Space("G")
a, b = variable("a"), variable("b")
x, y = variable("x", H), variable("y", H)


def test_equal_terms_are_one_object_even_after_pickling():
    term = inner(x, y) / 3 + a
    assert term is inner(x, y) / 3 + a
    assert pickle.loads(pickle.dumps(term)) is term


def test_equal_spaces_are_one_object_and_others_differ():
    assert pickle.loads(pickle.dumps(H)) is Space("H") is H
    assert len({H, G, Space("H", 2), Space("H", None, G), Space("H", None, H)}) == 5


def test_a_substitution_is_not_confused_with_an_earlier_one():
    assert substitute(a - b, {a: b, b: a}) is b - a
    assert substitute(a - b, {a: a, b: b}) is a - b
    assert [substitute(x, {}, {H: space}).sort for space in (G, REAL)] == [G, REAL]


@pytest.mark.parametrize(
    "build",
    [lambda: x + a, lambda: x * y, lambda: a / x, lambda: x <= y, lambda: a + 0.5, lambda: inner(x, variable("u", G))],
)
def test_ill_typed_terms_cannot_be_built(build):
    with pytest.raises(IllTyped):
        build()


def test_a_property_checks_its_constant_and_subject():
    f = variable("f", Map(H, REAL))
    for build in (lambda: smooth(f), lambda: smooth(f, x), lambda: smooth(a, 1)):
        with pytest.raises(IllTyped):
            build()


def test_substitution_does_not_capture():
    constant = substitute(function(a, b), {b: a})
    assert body_at(constant, b) is a


def test_changing_the_space_keeps_bound_and_free_variables_apart():
    moved = substitute(forall([variable("x", G)], inner(x, x) >= 0), {}, {G: H})
    assert moved.free == {x}


def test_a_space_of_known_dimension_cannot_be_replaced():
    with pytest.raises(IllTyped):
        substitute(a, {}, {REAL: H})


def test_a_definition_loses_its_name_when_its_meaning_changes():
    assert substitute(named("q", a + 1), {a: b}) is b + 1


def test_a_hypothesis_asserts_its_conditions_and_a_conclusion_assumes_them():
    formula = elementary("sqrt", a) / b <= 1
    needed = (a >= 0, unequal(b, 0))
    assert conditions(formula) == needed
    assert asserted(formula) is all_of([*needed, formula])
    assert claimed(formula) is implies(all_of(needed), formula)


def test_a_formula_is_defined_where_it_is_applied():
    assert conditions(function(a, 1 / a)(b + 1) <= 1) == (unequal(b + 1, 0),)


def test_a_universal_hypothesis_grants_nothing_where_it_is_undefined():
    assert granted(forall([a], b / a <= 1)) is forall([a], implies(unequal(a, 0), b / a <= 1))


def test_a_proof_must_show_that_a_formula_is_defined_throughout():
    claim = infimum(function(a, a / a)) <= 0
    (throughout,) = (condition for condition in conditions(claim) if condition.op is Op.FORALL)
    assert demanded(claim).args[1] is all_of([throughout, claim])
