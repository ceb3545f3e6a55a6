"""Words that a formula explains, conventions outside a result, and further turns of phrase."""

import pytest

V = r"\mathbb{R}^d"
F = rf"Let $f : {V} \to \mathbb{{R}}$"
X = r"Let $x \in \mathbb{R}$."
PAIR = rf"Let $u, v \in {V}$"


@pytest.mark.parametrize(
    ("written", "claim"),
    [
        (rf"{X} Then the square never decreases the sum: $x^2 + x \ge x$.", "x² + x ≥ x"),
        (rf"{X} Then the square splits as $x^2 + 1 = (x + 1)^2 - 2x$.", "x² + 1 = (x + 1)² − 2·x"),
        (rf"{X} Then the square is small: $x^2 \le 1$.", "x² ≤ 1"),
        (rf"{F}. Then the gap of any point $y \in {V}$ is controlled: $f(y) \le 1$.", "f(y) ≤ 1"),
        (rf"{F}. Then $f$ is self-bounding: $f(0) \le 1$.", "f(0) ≤ 1"),
        (rf"{PAIR} make an obtuse angle, i.e. $\langle u, v \rangle \le 0$. Then $\|u\| \ge 0$.", "‖u‖ ≥ 0"),
    ],
)
def test_a_formula_stands_for_the_words_that_it_explains(read, written, claim):
    found = read(written)
    assert (found.claims, found.doubts) == ([claim], [])
    assert found.entry.remarks


@pytest.mark.parametrize(
    "written",
    [
        rf"{X} Then the small numbers obey a bound: $x^2 \le 1$.",
        rf"{F}. Then the convex functions do well: $f(0) \le 1$.",
        rf"{X} Then the admissible blend $y = 2x$ satisfies $y \le 1$.",
    ],
)
def test_words_that_may_hold_a_condition_leave_the_context_partial(read, written):
    found = read(written)
    assert found.claims
    assert found.doubts


@pytest.mark.parametrize(
    "words",
    ["the claim fails, namely", "one cannot have the bound:", "the bound holds for convex functions:"],
)
def test_a_denial_or_a_condition_is_no_gloss(read, words):
    assert read(rf"{X} Then {words} $x^2 \ge 0$.").fault


@pytest.mark.parametrize(
    "assumed",
    [
        r"the next condition is violated: $x \ge 0$",
        r"the value eventually grows: $x \ge 0$",
        r"$x$ is approximately equal to $1$",
        r"$x$ is roughly at least $1$",
    ],
)
def test_a_weakened_hypothesis_is_not_assumed(read, assumed):
    assert read(rf"{X} Assume {assumed}. Then $x \ge 0$.").hypotheses == []


@pytest.mark.parametrize(
    ("text", "is_partial"),
    [
        ("Unless stated otherwise, step sizes lie in $(0, 1]$.", True),
        ("The learning rate is chosen to ensure stability.", True),
        ("We keep the step size below the threshold.", True),
        ("Data points have unit norm.", True),
        ("We retain the hypotheses of the last section.", True),
        ("With a short step we get the following.", True),
        ("The solver stops when the step is small.", False),
        ("The step size is the only parameter of the method.", False),
        ("We take a closer look at one step.", False),
    ],
)
def test_a_convention_in_words_alone_leaves_the_context_partial(read, text, is_partial):
    assert bool(read(rf"{X} Then $x \le 1$.", before=f"{text}\n").doubts) == is_partial


def test_a_bound_with_its_sign_is_no_formula_for_the_words(read):
    assert read(r"Let $c > 0$. Then the error is controlled by $c > 0$.").fault


def test_a_gloss_after_the_conclusion_is_not_taken_for_a_claim(read):
    assert read(rf"{X} Then $x^2 \le 1$. The value is small: $|x| \le 1$.").doubts


def test_a_convention_may_come_as_an_afterthought(read):
    assert read(rf"{X} Then $x \le 1$.", after="Here the step size is at most one.").doubts
    assert not read(rf"{X} Then $x \le 1$.", after="Step sizes are at most one in the next section.").doubts


@pytest.mark.parametrize(
    ("written", "hypothesis"),
    [
        (rf"{F} be $L$-smooth ($L > 0$) with minimizer $z$.", "z minimizes f"),
        (rf"{F} be convex, and let $z$ solve $\min_x f(x)$.", "z minimizes f"),
        (rf"{F} be of class $C^1$.", "f is continuously differentiable"),
        (rf"{F} be convex with subgradients bounded by $G > 0$.", "f is G-Lipschitz"),
        (rf"{F} be convex, and let $p$ be the proximal point of $f$ at $x \in {V}$.", "p := prox_f(x)"),
        (rf"{F}, and let $m$ be the infimum of $f + 1$.", "m := inf(u ∈ ℝ^d ↦ f(u) + 1)"),
        (rf"{PAIR}, and let $w$ denote the point $u - v$.", "w := u − v"),
        (rf"{PAIR}, and assume the distance between $u$ and $v$ is at most $1$.", "‖u − v‖ ≤ 1"),
        (rf"{PAIR}, and let $u^+ \leftarrow u + v$.", "u⁺ := u + v"),
        (rf"Let $T : {V} \to {V}$ be nonexpansive and $z$ one of its fixed points.", "T(z) = z"),
        (rf"Let $T : {V} \to {V}$ be a contraction with factor $q$.", "q < 1"),
        (r"Let $A$ be a symmetric positive definite $n \times n$ matrix.", "A is positive semidefinite"),
        (r"Let $t$ be in the interval $[0, 1]$.", "t ≤ 1"),
        (r"Let $\eta > 0$, and assume the step size is chosen as $\eta \le 1$.", "η ≤ 1"),
        (rf"Let $a_{{t+1}} = b_t$, where $a_t, b_t \in {V}$ for all $t$.", "for all t ∈ ℕ: a_{t+1} = b_t"),
    ],
)
def test_a_hypothesis_is_read_in_full(read, written, hypothesis):
    found = read(f"{written} Then $0 < 1$.")
    assert hypothesis in found.hypotheses
    assert not found.doubts


def test_a_function_that_a_formula_gives_is_a_definition(read):
    found = read(r"The function $f : \mathbb{R} \to \mathbb{R}$ given by $f(x) = x^2$ is convex.")
    assert found.hypotheses == ["f := x ↦ x²"]


def test_only_a_function_on_the_whole_space_is_lipschitz_by_its_subgradients(read):
    written = rf"Let $C \subset {V}$. Let $f : C \to \mathbb{{R}}$ be convex with subgradients bounded by $G > 0$."
    assert read(f"{written} Then $0 < 1$.").doubts
