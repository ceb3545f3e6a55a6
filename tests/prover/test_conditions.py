"""The conditions that a report names, because the hypotheses leave them open."""

import pytest

from verify.printing import text
from verify.prover import Prover
from verify.reader import read_file
from verify.terms import Hypothesis, Lemma
from verify.terms.build import any_of, equal, finite_sum, forall, function, natural, sequence, variable

CONVEX = r"Let $x \in \mathbb{R}$. Let $f : \mathbb{R} \to \mathbb{R}$ be convex."
RANDOM = r"Let $Z$ be a real random variable. Let $L \in \mathbb{R}$."


def conditions_of_last(folder, *statements):
    path = folder / "lemmas.tex"
    path.write_text("".join(f"\\begin{{lemma}}\n{statement}\n\\end{{lemma}}\n" for statement in statements))
    lemmas = [entry.lemma for entry in read_file(path)]
    return list(map(text, Prover(()).with_known(lemmas, seconds=60).open_conditions(lemmas[-1], None)))


def test_a_false_lemma_does_not_settle_a_condition(tmp_path):
    lemmas = f"{CONVEX} Then $f(x) > 0$.", f"{CONVEX} Then $f(x)/f(x) = 1$."
    assert conditions_of_last(tmp_path, *lemmas) == ["f(x) ≠ 0"]


@pytest.mark.parametrize(
    ("statement", "named"),
    [
        (f"{RANDOM} Then $L Z / L = Z$ almost surely.", "L ≠ 0"),
        (f"{RANDOM} Then $Z / Z = 1$ almost surely.", "Z ≠ 0 almost surely"),
        (r"Let $L \in \mathbb{R}$. Then $L t / L = t$ for all $t > 0$.", "L ≠ 0"),
    ],
)
def test_a_condition_under_a_quantifier_is_named(tmp_path, statement, named):
    (condition,) = conditions_of_last(tmp_path, statement)
    assert named in condition


def test_one_that_the_hypotheses_give_is_not(tmp_path):
    assert not conditions_of_last(tmp_path, f"{RANDOM} Assume $Z > 0$ almost surely. Then $Z / Z = 1$ almost surely.")


def test_nor_is_one_that_the_variables_range_gives():
    t, L = variable("t"), variable("L")
    assert not named(forall([t], t / L < 1, [t > 0, t < L]))


def test_a_sum_must_be_defined_at_its_negative_indices():
    i, k, n = map(variable, "ikn")
    total = finite_sum(function(i, sequence("a")(i)), n - k, n)
    assert named(equal(total, total), natural(k), natural(n))[-1] is any_of([n - k >= 0, n < n - k])
    assert not named(equal(total, total), natural(k), natural(n), k <= n)


def named(claim, *given):
    lemma = Lemma("lemma", tuple(map(Hypothesis, given)), claim)
    return Prover([lemma]).open_conditions(lemma, None)
