"""Prose that is passed over: it withholds a refutation unless each word is accounted for."""

import pytest

from verify.reader.vocabulary import CHANGING, PLAIN, SELECTING, stem

CLAIM = r"Let $x, y \in H$ and $t \in \mathbb{R}$. Then $\|x\| \le \|y\| + t$."
WHOLE = r"\[ \|x\| \le \|y\| + 1 \le \|y\| + t \]"
ASIDE = r"\[ t \le 1 \]"


def is_partial(read, prose, chain):
    return bool(read(CLAIM, prose.replace("#", chain)).parts[-1].doubts)


@pytest.mark.parametrize("chain", [WHOLE, ASIDE])
@pytest.mark.parametrize(
    "prose",
    [
        "We record what happens where the gradient vanishes: #",
        "Shrinking the step, we get #",
        "Orthogonal vectors give #",
        "Saturated coordinates satisfy #",
        "Linear functions give #",
        "Multiples of the period give #",
        "Translate the picture. Then #",
        "Name the points so that the first has the lower value. #",
        "The inequality reads # for the minimiser.",
        "We get # (at least for well-conditioned problems).",
        "We have # only along a common line.",
        "Left of $-1$ we get #",
        "Using a unit vector, #",
        "To first order, #",
        "Barring overshoot, #",
        "One possibility is that nothing moves: #",
        "The first-order condition reads #",
        "We get #. This settles the right half of the line.",
        "We get #. Negative values are dealt with by reflection.",
        "We get #. Elsewhere take logarithms.",
    ],
)
def test_words_that_pick_or_change_values_leave_a_doubt(read, prose, chain):
    assert is_partial(read, prose, chain)


@pytest.mark.parametrize("chain", [WHOLE, ASIDE])
@pytest.mark.parametrize(
    "prose",
    [
        "Rearranging and using convexity, we obtain #",
        "Discarding a nonpositive term leads to #",
        "Since the square of a real number is nonnegative, #",
        "Both sides are nonnegative, so we can square them. #",
        "The gradient vanishes at the origin, so #",
        "By the Hermite--Hadamard inequality, #",
        "Expand the unwieldy cubic form. #",
        "Shrinking the denominator can only increase a fraction. #",
        "Add the gradient at the other point; monotonicity does the rest. #",
        "We get #. Equality holds for parallel vectors.",
        "We get #, which is exactly what we wanted to show.",
    ],
)
def test_reasons_and_operations_leave_none(read, prose, chain):
    assert not is_partial(read, prose, chain)


def test_an_unknown_word_spares_only_the_one_chain_through_the_claim(read):
    prose = "The function is wedged between two parabolas. #"
    assert not is_partial(read, prose, WHOLE)
    assert is_partial(read, prose, ASIDE)
    assert is_partial(read, prose, f"${WHOLE[2:-2]}$")
    assert is_partial(read, prose, f"{WHOLE} and {WHOLE}")


@pytest.mark.parametrize(
    ("remark", "expected"), [("(obtuse angle)", True), ("(left half-line)", True), ("(Young)", False)]
)
def test_a_remark_beside_a_row_is_prose_too(read, remark, expected):
    assert is_partial(read, "#", rf"\begin{{align*}} t &\le 1 && \text{{{remark}}} \end{{align*}}") == expected


def test_words_that_pick_other_values_may_end_a_case(read):
    found = read(CLAIM, r"Suppose $t \ge 0$. Then $|t| = t$. Negative numbers give $|t| = t$.")
    assert () in {reading.lemma.steps[-1].given for reading in found.entry.readings}


@pytest.mark.parametrize("forms", ["apply applies applying", "drop dropped", "need needed", "minimise minimizing"])
def test_the_forms_of_a_word_share_a_stem(forms):
    assert len(set(map(stem, forms.split()))) == 1


def test_no_plain_word_hides_one_that_restricts():
    assert not PLAIN & (SELECTING | CHANGING)
