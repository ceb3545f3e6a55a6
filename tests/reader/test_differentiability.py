"""To write a gradient is to assume that the function is differentiable everywhere, and never to claim it."""

FUNCTION = r"Let $f : \mathbb{R} \to \mathbb{R}$ be convex. Let $x \in \mathbb{R}$."


def test_a_gradient_in_the_claim_gives_the_steps_differentiability(read):
    assert read(rf"{FUNCTION} Then $\nabla f(x) \le f(x + 1) - f(x)$.").hypotheses[-1] == "f is differentiable"


def test_it_is_not_assumed_twice(read):
    result = read(rf"{FUNCTION} Assume that $f$ is $1$-smooth. Then $\nabla f(x) \le f(x + 1) - f(x)$.")
    assert result.hypotheses == ["f is convex", "f is 1-smooth"]


def test_it_is_not_assumed_where_it_is_claimed(read):
    assert read(rf"{FUNCTION} Then $f$ is differentiable and $\nabla f(2) = 1$.").hypotheses == ["f is convex"]


def test_a_claim_of_differentiability_on_a_set_is_not_widened(read):
    assert read(rf"{FUNCTION} Then $f$ is differentiable on $[2, 3]$ and $\nabla f(2) = 1$.").fault.unsupported
