"""Sequences, sums, limits, probability, and properties on intervals."""

import pytest

from verify.printing import text

A = r"Let $(a_k)$ be a real sequence."
Z = r"Let $Z$ be a real random variable."
G = r"Let $(g_k)$ be a sequence of random vectors in $H$."
MU = r"Let $\mu$ be a probability measure on $H$."


@pytest.mark.parametrize(
    ("written", "hypotheses"),
    [
        (r"Fix an integer $n \ge 1$.", ["n ≥ 1", "n ∈ ℕ"]),
        (r"Let $m \in \mathbb{Z}$.", ["m ∈ ℕ or −m ∈ ℕ"]),
        (r"Let $x_0 \in H$. Define $x_{k+1} = x_k/2$.", ["for all k ∈ ℕ: x_{k+1} = x_k/2"]),
        (r"Let $a_0 = 1$ and $a_t = 2 a_{t-1}$.", ["a₀ = 1", "for all t ∈ ℕ with t ≥ 1: a_t = 2·a_{t−1}"]),
        (r"Let $(a_t)_{t \ge 0}$ be a sequence of positive numbers.", ["for all t ∈ ℕ: a_t > 0"]),
        (rf"{A} Assume $a_k \le 1$ for $k = 2, 3, \dots$.", ["for all k ∈ ℕ with 2 ≤ k: a_k ≤ 1"]),
        (rf"{A} Define $V_k = a_k^2$.", ["V_k := a_k²"]),
        (
            r"Let $v \in H$ and $m_0 = 0$. Define $m_{k+1} = m_k + v$.",
            ["m₀ = 0", "for all k ∈ ℕ: m_{k+1} = m_k + v"],
        ),
        (r"Let $t \in [0,1]$ and $x \in H$. Define $x_t = t x$.", ["0 ≤ t", "t ≤ 1", "x_t := t·x"]),
        (rf"{Z} Assume $Z \le 1$ a.s. Define $W = 2Z$.", ["Z is square-integrable", "Z ≤ 1 almost surely", "W := 2·Z"]),
        (
            rf"{G} Let $x_0 \in H$. Define $x_{{k+1}} = x_k - g_k$. Assume that $(x_k)$ is adapted. "
            r"Assume $\mathbb{E}[g_k | \mathcal{F}_k] = x_k$ for all $k$.",
            [
                "for all k ∈ ℕ: g_k is square-integrable",
                "x₀ = x_init almost surely",
                "for all k ∈ ℕ: x_{k+1} = x_k − g_k almost surely",
                "for all k ∈ ℕ: x_k is ℱ_k-measurable",
                "for all k ∈ ℕ: 𝔼[g_k | ℱ_k] = x_k almost surely",
            ],
        ),
    ],
)
def test_hypotheses(read, written, hypotheses):
    result = read(f"{written} Then $0 < 1$.")
    assert (result.hypotheses, result.doubts, len(result.claims)) == (hypotheses, [], 1)


@pytest.mark.parametrize(
    ("written", "claims"),
    [
        (rf"{A} Then $\sum_{{i<n}} a_i - a_{{i+1}} = 0$.", ["∑_{i=0}^{n−1} (a_i − a_{i+1}) = 0"]),
        (rf"{A} Then $\sum_{{i=2}}^n (a_i - 1) + 2 = 0$.", ["(∑_{i=2}^n (a_i − 1)) + 2 = 0"]),
        (rf"{A} Then $\sum_{{i=0}}^n a_i + 2 = 0$.", ["(∑_{i=0}^n a_i) + 2 = 0", "∑_{i=0}^n (a_i + 2) = 0"]),
        (rf"{A} Then $\lim_{{k \to \infty}} a_k = 0$.", ["(a_k) converges and lim_{k→∞} a_k = 0"]),
        (rf"{A} Then $a_k \to 0$ as $k \to \infty$.", ["(a_k) converges and lim_{k→∞} a_k = 0"]),
        (rf"{Z} Then, with probability at least $0.9$, $Z \le 1$.", ["ℙ[Z ≤ 1] ≥ 0.9"]),
        (rf"{Z} Then $\mathbb{{E}}(Z - 1)^2 \ge 0$.", ["𝔼[Z − 1]² ≥ 0", "𝔼[(Z − 1)²] ≥ 0"]),
        (rf"{Z} Then $\operatorname{{Var}}(Z) \le \mathbb{{E}} Z^2$.", ["𝔼[(Z − 𝔼[Z])²] ≤ 𝔼[Z²]"]),
        (rf"{G} Then with probability at least $0.9$, for all $k$, $g_k = 0$.", ["ℙ[for all k ∈ ℕ: g_k = 0] ≥ 0.9"]),
        (rf"{G} Then for all $k$, with probability at least $0.9$, $g_k = 0$.", ["ℙ[g_k = 0] ≥ 0.9"]),
        (
            rf"{MU} Let $f \in L^2(\mu)$. Then $\int f(x) \, d\mu(x) \le \|f\|_{{L^2(\mu)}}$.",
            ["𝔼[f(ξ_μ)] ≤ √𝔼[|f(ξ_μ)|²]"],
        ),
        (r"Define $f(t) = \sin(t)$. Then $f$ is $1$-smooth but not convex.", ["f is 1-smooth and f is not convex"]),
        (r"Define $f(t) = t^4$. Then $f$ is $12$-smooth on $[-1, 1]$.", ["f is 12-smooth on [−1, 1]"]),
        (
            r"Let $x > 0$. Define $f(t) = t$. Then $f$ is $1$-BG on $(0, x]$.",
            ["1 ≥ 0 and f is differentiable and (for all x′ ∈ ℝ with 0 < x′ and x′ ≤ x: |f′(x′)| ≤ 1)"],
        ),
        (
            r"Let $x > 0$. Then $\log x/2 \le 2\frac{1}{2}$.",
            ["log(x)/2 ≤ 2·(1/2)", "log(x)/2 ≤ 2 + 1/2", "log(x/2) ≤ 2·(1/2)", "log(x/2) ≤ 2 + 1/2"],
        ),
    ],
)
def test_claims(read, written, claims):
    result = read(written)
    assert (result.claims, result.doubts) == (claims, [])


@pytest.mark.parametrize(
    ("written", "readings"),
    [
        (r"Let $x_k \in H$. Assume $x_k = 0$. Then $x_{k+1} = 0$.", ["for all k ∈ ℕ: x_k = 0", "x_k = 0"]),
        (
            r"Let $a_1 = 1$. Define $a_{k+1} = a_k^2 + 2$. Then $a_2 = 3$.",
            ["for all k ∈ ℕ: a_{k+1} = a_k² + 2", "for all k ∈ ℕ with k ≥ 1: a_{k+1} = a_k² + 2"],
        ),
    ],
)
def test_an_unwritten_range_is_read_in_each_way(read, written, readings):
    found = [[text(h.formula) for h in each.lemma.hypotheses] for each in read(written).entry.readings]
    assert [next(h for h in reversed(each) if h != "k ∈ ℕ") for each in found] == readings


@pytest.mark.parametrize(
    ("written", "cause"),
    [
        (rf"{Z} Then $\mathbb{{E}}[X]^2 = \mathbb{{E}}[X^2]$.", "may or may not be random"),
        (rf"{Z} Then $\mathbb{{E}}[Z \mid Z] = Z$.", "filtration"),
        (rf"{A} Then $a_{{-1}} \le a_k$.", "negative indices"),
        (rf"{G} Then $g_k \to 0$.", "convergence of random"),
        (r"Let $x \in \mathbb{R}$. Then $x \le t$ for some $t > 0$.", "exists"),
        (r"Let $x \in \mathbb{R}$. Then $x \le 0$ or $x \ge 0$.", "“or”"),
    ],
)
def test_what_is_beyond_the_reader_is_named(read, written, cause):
    fault = read(written).fault
    assert fault.unsupported
    assert cause in fault.message


@pytest.mark.parametrize(
    ("written", "cause"),
    [
        (rf"{G} Let $x_0 \in H$. Assume $x_{{k+1}} - x_k = g_k$ for all $k$.", "random recurrence"),
        (rf"{Z} Assume $Z \ne t$ for all $t \in \mathbb{{R}}$.", "all real numbers"),
        (rf"{G} Assume $\mathbb{{E}}[g_k \mid \mathcal{{F}}_k] = 0$ for all $k$.", "adapted"),
        (r"Let $f : H \to \mathbb{R}$. Assume $f(x) \ge 0$, $x \in H$.", "for all"),
        (r"Let $\varepsilon > 0$ and $\epsilon \le 1$.", "one symbol"),
    ],
)
def test_the_context_is_partial(read, written, cause):
    assert any(cause in each for each in read(f"{written} Then $0 < 1$.").doubts)


def test_a_steps_own_index_is_natural(read):
    result = read(rf"{A} Then $a_0 \le a_0$.", r"We have \[ a_j \le |a_j| \]")
    assert (result.steps, result.given, result.parts[0].doubts) == (["a_j ≤ |a_j|"], [["j ∈ ℕ"]], ())


@pytest.mark.parametrize(
    "proof",
    [
        r"On the good event, \[ Z \le 1 \]",
        r"By induction, \[ x \le 0 \]",
        r"The inequality $x^2 + 1 < 2x$ is impossible.",
        r"We never have $x^2 + 1 < 2x$.",
        r"It is tight: $x = 1$ gives $x^2 + 1 = 2x$.",
    ],
)
def test_what_is_not_asserted_is_in_doubt(read, proof):
    [part] = read(rf"{Z} Let $x \in \mathbb{{R}}$. Then $x \le |x|$.", proof).parts
    assert part.doubts


@pytest.mark.parametrize(
    ("proof", "steps"),
    [
        (r"We have $x^2 \le x$ for all $x \in \mathbb{R}$. So $x^3 \le x$.", ["x′² ≤ x′", "x³ ≤ x"]),
        (r"For all $x \in [0,1]$ we have $x^2 \le x$.", ["x² ≤ x"]),
        (r"Let $t \in [0,1]$. Now let $t \ge 0$. We have $t^2 \le t$.", ["t′² ≤ t′"]),
        (r"Define $y = x^2$. Now redefine $y$ as $-1$. Then $y \ge 0$.", ["y ≥ 0"]),
    ],
)
def test_a_symbol_with_a_new_meaning_loses_its_hypotheses(read, proof, steps):
    result = read(r"Let $x \in [0,1]$. Then $x \le 1$.", proof)
    assert result.steps == steps
    assert all(part.op.name != "NAMED" for part in result.entry.lemma.steps[-1].formula.subterms())


def test_chains_side_by_side_are_not_mixed_up(read):
    proof = r"\begin{align*} x^2 &\le x & 0 &\le x \\ &\le 1 & &\le 2x \end{align*}"
    [part] = read(r"Let $x \in [0,1]$. Then $x \le 1$.", proof).parts
    assert "side by side" in part.fault.message
