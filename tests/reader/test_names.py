"""Names and notes around a formula, definitions with several arguments, balls, and what stays in doubt."""

import pytest

from verify import reader

V = r"\mathbb{R}^d"
F = rf"Let $f : {V} \to \mathbb{{R}}$ be $L$-smooth and $x, y \in {V}$."
X = r"Let $t \in \mathbb{R}$."
STEP = rf"{F} Let $\eta > 0$ and $z = x - \eta \nabla f(x)$."
GAP = r"$D(u, v) = f(u) - f(v)$"


@pytest.mark.parametrize(
    ("written", "claim"),
    [
        (rf"{F} Define {GAP}. Then $D(y, x) \le 1$.", "f(y) − f(x) ≤ 1"),
        (rf"{F} Then $D(y, x) \le 1$, where $D(x, y) = f(x) - f(y)$.", "f(y) − f(x) ≤ 1"),
        (rf"{F} Define $m(s, u) = s f(u)$. Then $m(2, x) \le 1$.", "2·f(x) ≤ 1"),
        (rf"{F} Then $x \in \bar B(y, 2)$.", "‖x − y‖ ≤ 2"),
        (rf"{F} Then $x$ lies in the open ball $B_2(y)$.", "‖x − y‖ < 2"),
        (rf"{F} Then $x$ lies in the closed unit ball.", "‖x‖ ≤ 1"),
        (rf"{X} Then $t \notin [0, 1]$.", "not (0 ≤ t and t ≤ 1)"),
        (rf"{F} The Halpern iterate $z = x + y$ satisfies $f(z) \le 1$.", "f(z) ≤ 1"),
        (rf"{F} Fix a scaling factor $c > 0$. Then $c \le 1$.", "c ≤ 1"),
        (rf"{F} Any $u \in {V}$ with excess risk $f(u) - f(x) \le 1$ satisfies $f(u) \le 2$.", "f(u) ≤ 2"),
        (rf"{STEP} Then its residual obeys $\|z\| \le 1$.", "‖z‖ ≤ 1"),
        (rf"{STEP} Then the step makes progress, \[ f(z) \le f(x). \]", "f(z) ≤ f(x)"),
        (rf"{STEP} Then the value never grows. That is, $f(z) \le f(x)$.", "f(z) ≤ f(x)"),
        (rf"{F} For $c > 0$ define $f_c(u) = c f(u)$. Then $f_c(x) \le 1$.", "f_c(x) ≤ 1"),
        (rf"{X} [check the constant] Then $t \le 1$.", "t ≤ 1"),
        (rf"{X} \todo{{reword}} Then $t \le 1$ (see \cite[Thm 2]{{a}}).", "t ≤ 1"),
        (rf"{X} Then $t \le 1$.\footnote{{This is due to Polyak.}}", "t ≤ 1"),
        (rf"Fix a dimension $d \ge 1$ and $x \in {V}$. Then $\|x\| \le 1$.", "‖x‖ ≤ 1"),
        (
            rf"{F} With step size $h = 1/L$, gradient descent with any $w_0$ satisfies $f(w_k) \le 1$, $k \ge 0$.",
            "f(w_k) ≤ 1",
        ),
    ],
)
def test_a_claim_is_read_with_no_doubt(read, written, claim):
    found = read(written)
    assert (set(found.claims), found.doubts) == ({claim}, [])


@pytest.mark.parametrize(
    ("written", "hypothesis"),
    [
        (rf"{F} Suppose $f$ is convex on $\bar B(x, 1)$.", "f is convex on ball(x, 1)"),
        (rf"{F} Consider a point $z \in {V}$, and any subgradient $g$ there.", "g is a subgradient of f at z"),
        (rf"Consider a convex $g : {V} \to \mathbb{{R}}$ whose minimum is at $z$.", "z minimizes g"),
        (rf"Let $g : {V} \to \mathbb{{R}}$ be $K$-smooth with respect to the Euclidean norm.", "g is K-smooth"),
        (r"Let $A$ be a real square matrix of order $n$, and suppose that it is symmetric.", "A is self-adjoint"),
        (rf"{STEP} Assume the step size is at most $2$.", "η ≤ 2"),
        (rf"Suppose $u, v \in {V}$ are at most $2$ apart.", "‖u − v‖ ≤ 2"),
        (rf"{F} Suppose $f$ satisfies the PL condition with some $c > 0$.", "f is c-PL"),
        (rf"Let $C \subset {V}$ and $x \notin C$.", "not (x ∈ C)"),
        (rf"{F} Assume all of its gradients have norm at most $G$.", "f is G-BG"),
        (rf"Let $g : {V} \to \mathbb{{R}}$ have a gradient that is $K$-Lipschitz.", "g is K-smooth"),
        (r"Let $g : \mathbb{R} \to \mathbb{R}$ be a convex function vanishing at zero.", "g(0) = 0"),
        (rf"{F} Let $z \in {V}$ be a point, and fix $u \in {V}$ within $2$ of $z$.", "‖u − z‖ ≤ 2"),
        (
            rf"Let $a_1, \dots, a_n \in {V}$ be points of norm at most $2$.",
            "for all i ∈ ℕ with 1 ≤ i and i ≤ n: ‖a_i‖ ≤ 2",
        ),
    ],
)
def test_a_hypothesis_is_read_with_no_doubt(read, written, hypothesis):
    found = read(f"{written} Then $0 < 1$.")
    assert hypothesis in found.hypotheses
    assert not found.doubts


@pytest.mark.parametrize(
    "written",
    [
        rf"{F} Suppose the function lies above its tangents: $f(y) \ge f(x)$. Then $f(x) \le 1$.",
        rf"{F} Suppose $x$ beats every point, in the sense that $f(x) \le f(y)$. Then $f(x) \le 1$.",
        rf"{F} Suppose the gradient changes slowly: $\|\nabla f(x) - \nabla f(y)\| \le 1$. Then $f(x) \le 1$.",
        rf"{STEP} Then a careful step lowers the value: $f(z) \le f(x)$.",
        rf"{STEP} Then the value drops once the step is short: $f(z) \le f(x)$.",
        rf"{STEP} Then its convexity gives a bound: $f(z) \le f(x)$.",
        rf"{STEP} Then $z$ stays feasible while the value drops: $f(z) \le f(x)$.",
        rf"{F} Then the limit satisfies $\nabla f(x) = 0$.",
        rf"{F} Let $z \in {V}$ be the next point. Then $f(z) \le f(x)$.",
        rf"{F} Let $\eta > 0$. Then the Armijo step $z = x - \eta \nabla f(x)$ satisfies $f(z) \le f(x)$.",
        rf"{X} Then the bound is no longer true: $t^2 \ge 0$.",
        rf"{X} Then, dropping small terms, \[ t \le 1. \]",
        rf"{X} [check: is $t \le 1$ needed?] Then $t \le 1$.",
        rf"{X}\footnote{{See the last page for its range.}} Then $t \le 1$.",
        rf"Let $d \ge 2$ and $x \in {V}$. Then $\|x\| \le 1$.",
        r"Given $c > 0$, $t > 0$ satisfies $t^2 \le c$, $t \ge 0$.",
        rf"{X} Then $t \le 1$. Moreover $t \le 2$. Here we assume that $t \le 0$.",
        rf"{F} Define {GAP}. Then $D$ is convex.",
        rf"{F} Define {GAP}. Then $D(x, 1) \le 1$.",
    ],
)
def test_what_may_hide_a_condition_is_not_refutable(read, written):
    found = read(written)
    assert found.fault or found.doubts


def test_a_property_before_namely_is_claimed_too(read):
    assert read(rf"{F} Then $f$ is convex, namely $f(x) \le 1$.").claims == ["f is convex and f(x) ≤ 1"]


def test_an_afterthought_to_the_only_conclusion_is_assumed(read):
    assert read(rf"{X} Then $t \le 1$. Here we assume that $t \le 0$.").hypotheses == ["t ≤ 0"]


@pytest.mark.parametrize(("letter", "is_assumed"), [("t", True), ("s", False)])
def test_an_assumption_holds_for_the_symbol_that_it_is_about(read, letter, is_assumed):
    before = r"\begin{assumption}\label{a} $t \le 1$. \end{assumption}"
    found = read(rf"Let ${letter}$ be a real number for which Assumption \ref{{a}} holds. Then $0 < 1$.", before=before)
    assert ("t ≤ 1" in found.hypotheses, not found.doubts) == (is_assumed, is_assumed)


def test_a_plain_ball_is_read_closed_and_open(read):
    assert read(rf"{F} Then $x \in B(y, 1)$.").claims == ["‖x − y‖ ≤ 1", "‖x − y‖ < 1"]


def test_a_property_on_an_open_ball_is_written_out(read):
    found = read(rf"{F} Suppose $f$ is $2$-Lipschitz on the open ball $B(x, 1)$. Then $0 < 1$.")
    assert any(each.count("− x‖ < 1") == 2 for each in found.hypotheses)


@pytest.mark.parametrize(
    ("text", "is_partial"),
    [
        ("Under convexity we can say more.", True),
        ("The next lemma is for convex objectives.", True),
        ("We only treat step sizes below the threshold.", True),
        ("No convexity is needed below.", False),
        ("Under smoothness we can say more.", False),
    ],
)
def test_a_property_may_be_imposed_from_outside(read, text, is_partial):
    assert bool(read(rf"{F} Then $f(x) \le 1$.", before=f"{text}\n").doubts) == is_partial


@pytest.mark.parametrize(
    "prose",
    [
        "Swap the roles of the two points and add:",
        "For the sake of completeness we may estimate",
        "We enlarge the fraction by shrinking its denominator. [is this tight?]",
    ],
)
def test_harmless_prose_keeps_a_step_refutable(read, prose):
    assert not read(rf"{F} Then $f(x) \le 1$.", rf"{prose} \[ f(y) \le 2. \]").parts[0].doubts


def test_a_new_letter_names_the_point_that_a_proof_looks_at(read):
    found = read(rf"{F} Then $f(x) \le 1$.", r"Look at the point $z = x + y$. Then \[ f(z) \le 2. \]")
    assert (found.given, found.parts[0].doubts) == ([["z := x + y"]], ())


def test_a_proof_belongs_to_the_result_that_is_restated_before_it():
    first, second = reader.read_text(
        rf"\begin{{restatable}}{{lemma}}{{firstbound}} {X} Then $t \le 1$. \end{{restatable}}"
        rf"\begin{{lemma}} {X} Then $t \le 2$. \end{{lemma}}"
        r"\section{Proofs} \firstbound* \begin{proof} \[ t \le 0 \le 1 \] \end{proof}",
        "notes.tex",
    )
    assert (len(first.lemma.steps), len(second.lemma.steps)) == (2, 0)


@pytest.mark.parametrize("sign", [r"\oplus", r"\otimes", r"\mp", r"\cap", r"\dots", "!", r"a \circ"])
def test_an_operation_in_a_subscript_makes_no_name(sign):
    [entry] = reader.read_text(rf"\begin{{lemma}} Then $K_{{{sign}}} \le 1$. \end{{lemma}}", "a.tex")
    assert entry.readings[0].claim.fault


@pytest.mark.parametrize(("sign", "name"), [(r"\infty", "K_∞"), (r"\pm", "K_±"), (r"\max", "K_max")])
def test_a_word_or_a_usual_sign_in_a_subscript_is_part_of_the_name(sign, name):
    [entry] = reader.read_text(rf"\begin{{lemma}} Then $K_{{{sign}}} \le 1$. \end{{lemma}}", "a.tex")
    assert [each.name for each in entry.lemma.claim.free] == [name]


@pytest.mark.parametrize("written", [r"Then $t \top t \ge 0$.", r"Let $\top > 0$. Then $\top \ge 0$."])
def test_the_sign_of_a_transpose_is_no_symbol(written):
    [entry] = reader.read_text(rf"\begin{{lemma}} {X} {written} \end{{lemma}}", "a.tex")
    assert "⊤ is not a symbol" in entry.readings[0].claim.fault.message
