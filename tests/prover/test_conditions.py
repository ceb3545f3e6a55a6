"""The conditions that a report names, because the hypotheses leave them open."""

import pytest

from verify.printing import text
from verify.prover import Prover
from verify.reader import read_file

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
