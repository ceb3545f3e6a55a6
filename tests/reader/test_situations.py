"""Words that may add or weaken a hypothesis with no formula, beside the commentary that must not count as such."""

import pytest

CONVEX = r"Let $f : H \to \mathbb{R}$ be convex and $x \in H$. Then $f(x) \le f(x) + 1$."
STEP = r" \[ f(x) \le 0. \]"


@pytest.mark.parametrize(
    "prose",
    [
        "In the unconstrained setting we have",
        "This gives, in the noiseless regime,",
        "As the step is small,",
        "We treat numbers of equal sign first:",
        "For quadratics,",
        "For a long step we get",
        "For smooth functions we have",
        "Near the solution,",
        "Close to the optimum we get",
        "Away from the origin,",
        "On the sphere,",
        "At convergence,",
        "Without noise,",
        "With exact line search,",
        "Now, during the warm start, we get",
        "After many iterations,",
        "It is enough to work in one dimension:",
        "Locally,",
        "Begin with the easy half:",
        "For the exact solution we use",
        "With a suitable normalization,",
        "We only work with centred data, so",
    ],
)
def test_prose_that_may_narrow_a_proof_leaves_it_partial(read, prose):
    assert read(CONVEX, prose + STEP).parts[-1].doubts


@pytest.mark.parametrize(
    "prose",
    [
        "In particular,",
        "In other words,",
        "In short,",
        "Nothing else is needed:",
        "For the difference we use smoothness.",
        "By the triangle inequality and homogeneity,",
        "On the other hand,",
        "For the second term we use Young's inequality:",
        "For the cross term,",
        "In the first step we expand the square:",
        "For a convex function the graph lies above its tangent:",
        "After expanding the square,",
        "After rearranging,",
        "After collecting terms we get",
        "With this in hand,",
        "At this point we drop a square:",
        "In view of convexity,",
        "Along the segment we integrate:",
        "Write down the lower bound at each of the two points and add.",
        "Under the hypotheses,",
        "With a little algebra,",
    ],
)
def test_commentary_leaves_the_context_complete(read, prose):
    assert not read(CONVEX, prose + STEP).parts[-1].doubts


@pytest.mark.parametrize(
    ("before", "is_partial"),
    [
        ("We only ever deal with smooth losses here.", True),
        ("Everything below is nonnegative.", True),
        ("Our steps never exceed one.", True),
        ("We only ever deal with convex losses here.", False),
        ("We now show that smooth functions are no better.", False),
        ("A small gradient certifies a small error.", False),
    ],
)
def test_outside_text_may_add_a_property_that_the_statement_lacks(read, before, is_partial):
    assert bool(read(CONVEX, before=f"{before}\n").doubts) == is_partial


@pytest.mark.parametrize("adjectives", ["weakly convex", "locally $L$-Lipschitz", "positive definite", "convex like"])
def test_a_property_beside_an_unknown_word_is_not_assumed(read, adjectives):
    result = read(rf"Consider a {adjectives} function $f : H \to \mathbb{{R}}$. Then $f(0) \ge 0$.")
    assert result.hypotheses == []
    assert result.doubts


def test_a_local_minimizer_is_no_minimizer(read):
    result = read(r"Let $f : H \to \mathbb{R}$. Consider a local minimizer $z \in H$. Then $f(z) \le f(0)$.")
    assert result.hypotheses == []


@pytest.mark.parametrize(
    "definition",
    [
        r"Consider the function $f(x) = x^3$ on $[0, 1]$.",
        r"Let $f(x) = x^3$ on $\mathbb{R}_+$.",
        r"Let $f(x) = x^3$, $x \ge 0$.",
        r"For $x \in [0, 1]$ define $f(x) = x^3$.",
        r"Define $f(x) = x^3$, where $x > 0$.",
    ],
)
def test_a_function_on_a_set_is_not_taken_for_one_on_the_line(read, definition):
    assert read(f"{definition} Then $f$ is convex.").fault


def test_a_bound_on_the_point_of_the_claim_restricts_no_function(read):
    assert read(r"For $x \ge 0$ let $f(x) = x^3$. Then $f(x) \ge 0$.").claims == ["f(x) ≥ 0"]


@pytest.mark.parametrize(
    "lead",
    [
        "Under Assumption 7,",
        "Under the above assumptions,",
        "In the setting of this section,",
        "With the notation and hypotheses of the previous section,",
    ],
)
def test_hypotheses_that_are_not_found_leave_a_claim_in_partial_context(read, lead):
    result = read(rf"Let $x \in \mathbb{{R}}$. {lead} $x \ge 0$.")
    assert result.claims == ["x ≥ 0"]
    assert any("was not found" in each for each in result.doubts)


def test_a_bound_in_another_sentence_restricts_no_function(read):
    assert read(r"Let $x \le y$. Define $f(x) = x^2$. Then $f(y) \ge 0$.").claims == ["f(y) ≥ 0"]


def test_a_list_that_is_denied_is_not_assumed(read):
    listed = r"Let $f : H \to \mathbb{R}$ not satisfy the following: (i) $f$ is convex; (ii) $f(0) = 0$."
    assert read(rf"{listed} Then $f(0) = 0$.").hypotheses == []


@pytest.mark.parametrize(
    ("proof", "is_partial"),
    [
        (r"This reads $|x| = x$, and the other side is symmetric.", True),
        (r"If $x \ge 0$, then $|x| = x$. The rest is similar.", False),
        (r"This reads $|x| = x$, and the lower bound is similar.", False),
    ],
)
def test_an_analogy_shows_that_the_steps_before_it_were_of_one_case(read, proof, is_partial):
    assert bool(read(r"Let $x \in \mathbb{R}$. Then $|x| \ge x$.", proof).parts[0].doubts) == is_partial
