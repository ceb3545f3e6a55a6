import pytest

F = r"Let $f : H \to \mathbb{R}$"


@pytest.mark.parametrize(
    ("written", "hypotheses"),
    [
        (r"Let $L > 0$ and $0 < \alpha \le 1/L$.", ["L > 0", "0 < α", "α ≤ 1/L"]),
        (r"Fix $a, b > 0$, $t \in (0, 1]$ and $s \in [0, \infty)$.", ["a > 0", "b > 0", "0 < t", "t ≤ 1", "0 ≤ s"]),
        (r"Let $a, b$ be positive real numbers with $a \ne b$.", ["a > 0", "b > 0", "a ≠ b"]),
        (rf"{F} be convex, $L$-smooth, and bounded below.", ["f is convex", "f is L-smooth", "f is bounded below"]),
        (r"Let $f$ be a convex, $L$-smooth function.", ["f is convex", "f is L-smooth"]),
        (rf"{F} be strongly convex with parameter $\mu > 0$.", ["μ > 0", "f is μ-strongly convex"]),
        (rf"{F} and $g : H \to \mathbb{{R}}$ be convex.", ["f is convex", "g is convex"]),
        (rf"{F}. Assume that $\nabla f$ is $L$-Lipschitz.", ["f is L-smooth"]),
        (rf"{F}. Let $x^*$ be a minimizer of $f$.", ["x* minimizes f"]),
        (rf"{F}. Let $x^* \in \arg\min_x f(x)$.", ["x* minimizes f"]),
        (r"Let $F : G \to H$ be $K$-BJ and $L$-LJ.", ["F is K-BJ", "F is L-LJ"]),
        (r"Let $A : G \to H$ be linear and $\lambda$-UC.", ["A is λ-UC"]),
        (r"Let $A : H \to H$. Suppose that $A$ is linear and self-adjoint.", ["A is self-adjoint"]),
        (
            rf"Let $D \subset H$ be a convex set. {F} be $L$-smooth on $D$. Let $x \in D$.",
            ["D is convex", "f is L-smooth on D", "x ∈ D"],
        ),
        (rf"{F}. Suppose that $f(z) > f^*$ for all $z \in H$.", ["for all z ∈ H: f(z) > f*"]),
        (rf"{F}. Suppose $f(z) \ge 0$ for all $z$ with $\|z\| \le 1$.", ["for all z ∈ H with ‖z‖ ≤ 1: f(z) ≥ 0"]),
        (rf"{F}. Let $x \in H$. Assume $\|\nabla f(x)\| \le K$.", ["‖∇f(x)‖ ≤ K"]),
        (r"Assume $\|x\| \le 1$. Let $x \in \mathbb{R}^2$.", ["‖x‖ ≤ 1"]),
        (r"Let $x \in H$. Set $y = 2x$ and $z := -y$.", ["y := 2·x", "z := −y"]),
        (r"Let $x, y \in H$. Assume $y = 2x$.", ["y = 2·x"]),
        (r"Let $a > 0$ and $b \le 1/L$. Define $L = 2a$.", ["a > 0", "b ≤ 1/L", "L = 2·a"]),
        (r"Let $f, g : H \to \mathbb{R}$. Define $h = f + 2 g$.", ["h := u ∈ H ↦ f(u) + 2·g(u)"]),
        (r"Define $f(x) = x^2$.", ["f := x ↦ x²"]),
        (
            rf"{F}. Let $x \in H$. Define $g = \nabla f(x)$. Define $h(x) = \langle g, x \rangle$.",
            ["g := ∇f(x)", "h := x′ ∈ H ↦ ⟨g, x′⟩"],
        ),
        (
            r"Let $f : \mathbb{R} \to \mathbb{R}$ be convex. Define $f(x) = x^2$.",
            ["f is convex", "for all u ∈ ℝ: f(u) = u²"],
        ),
        (r"Let $e > 0$ and $x \ge \pi$. Define $y = e^2$.", ["e > 0", "x ≥ π", "y := e²"]),
        (r"Let $D \subset H$ and $x, y \in H$. Assume $[x, y] \subset D$.", ["[x, y] ⊂ D"]),
        ("LET $a>0$\n\nSuppose~that  $a<1$", ["a > 0", "a < 1"]),
    ],
)
def test_hypotheses(read, written, hypotheses):
    result = read(f"{written} Then $0 < 1$.")
    assert (result.hypotheses, result.doubts, result.claims) == (hypotheses, [], ["0 < 1"])


@pytest.mark.parametrize(
    ("written", "hypotheses", "claim"),
    [
        (r"Then for all $t \in [0,1]$, \[ t^2 \le t. \]", ["0 ≤ t", "t ≤ 1"], "t² ≤ t"),
        (r"Then \[ t^2 \le t \quad \forall t \in [0,1]. \]", ["0 ≤ t", "t ≤ 1"], "t² ≤ t"),
        (r"Then \[ t^2 \le t \quad \text{for all } t \in [0,1]. \]", ["0 ≤ t", "t ≤ 1"], "t² ≤ t"),
        (r"If $t > 1$, then $1 < t < t^2$.", ["t > 1"], "1 < t and t < t²"),
        (r"Let $t > 0$. Then $t^2 \le t$, provided that $t \le 1$.", ["t > 0", "t ≤ 1"], "t² ≤ t"),
        (r"Let $t > 0$. Then $q > 0$, where $q = t^2$.", ["t > 0", "q := t²"], "q > 0"),
        (r"Let $t > 0$. Then $t \ge 0$. If $t > 1$, then $t < t^2$.", ["t > 0"], "t ≥ 0 and (if t > 1, then t < t²)"),
        (r"Let $t > 0$. Then \begin{align} t &\ge 0, \\ -t &\le 0. \end{align}", ["t > 0"], "t ≥ 0 and −t ≤ 0"),
    ],
)
def test_conclusions(read, written, hypotheses, claim):
    result = read(written)
    assert (result.hypotheses, result.doubts, result.claims) == (hypotheses, [], [claim])


@pytest.mark.parametrize(
    ("written", "cause"),
    [
        (rf"{F} be quasiconvex. Let $x \in H$. Then $f(x) \ge 0$.", "“quasiconvex”"),
        (rf"{F} be smooth. Let $x \in H$. Then $f(x) \ge 0$.", "without a constant"),
        (rf"{F} be not convex and smooth. Let $x \in H$. Then $f(x) \ge 0$.", "not understood"),
        (rf"{F} be convex. Then $f$ is $L$-smooth.", "L is not declared"),
        (rf"{F}. Then $f(x) \ge 0$.", "x is not declared"),
        (r"Let $f, g$ be $K$-smooth and $L$-smooth. Then $0 < 1$.", "which constant"),
        (r"Let $a < 1/L$. Then $a < 1$.", "L is not declared"),
        (r"Let $a \in \mathbb{R}$.\footnote{It is positive.} Then $a > 0$.", "footnote"),
        (r"Let $a \in \mathbb{R}$. Assume \ref{positive}. Then $a > 0$.", "reference to positive"),
        (r"Let $d \ge 1$ and $x \in \mathbb{R}^d$. Then $d^2 \ge 2d - 1$.", "dimension"),
    ],
)
def test_a_partial_context_says_why(read, written, cause):
    result = read(written)
    assert result.fault is None
    assert cause in result.doubts[0]


@pytest.mark.parametrize(
    "written",
    [
        r"Let $a > 0$.",
        r"Let $a > 0$. Then $a \ge 0$. The converse is true too.",
        r"Let $a > 0$. Then $a \ge 0$ or $a < 0$.",
        r"Let $a > 0$. Then $a \le c$, where $c > 0$.",
        r"Let $a > 0$. Then $a \le c$ for some $c > 0$.",
        r"Let $a > 0$. Then $a > 0$. Suppose $a < 0$. Then $a > 1$.",
        r"For all $a > 0$, $a < 0$. For all $b > 0$, $b > 0$.",
        r"Let $p$ and $q$ be quaternions. Then $p q = q p$.",
        r"Let $n \in \mathbb{Q}$. Let $a \in \mathbb{R}$. Then $a^n \ge 0$.",
        r"Let $Z \sim N$. Then $Z = Z$.",
        r"Let $x \in H$. Define $x = 2x$. Then $x = 0$.",
        r"Let $x \in H$. Let $x \in \mathbb{R}$. Then $x = x$.",
        r"Let $a > 0. Then $a \ge 0$.",
    ],
)
def test_no_claim_is_made_up(read, written):
    assert read(written).fault is not None


def test_an_undeclared_symbol_in_a_norm_is_a_vector(read):
    claim = read(r"Then $\|a\| \|b\| = |\langle a, b \rangle|$.").entry.lemma.claim
    assert {str(each.sort) for each in claim.free} == {"a vector in H"}


def test_on_may_belong_to_each_property(read):
    readings = read(rf"Let $D \subset H$. {F} be convex and $L$-smooth on $D$. Then $0 < 1$.").entry.readings
    assert [each.lemma.hypotheses[0].formula.args[-1].op.name for each in readings] == ["VARIABLE", "WHOLE"]
