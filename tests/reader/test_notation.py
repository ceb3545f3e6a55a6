"""Formulas as different authors type them, and the nearby forms that mean something else."""

import pytest

R, RN = r"\mathbb{R}", r"\mathbb{R}^n"
DECLARED = (
    rf"Let $f, r : {RN} \to {R}$. Let $x, y, \mathbf{{x}}, x^* \in {RN}$. Let $A \in \mathbb{{R}}^{{n \times n}}$. "
    rf"Let $a, b, L \in {R}$. Let $C \subset {RN}$. "
)
OUTSIDE = "this function may be used at a point outside its domain"


@pytest.mark.parametrize(
    ("written", "meant"),
    [
        (r"x^TAx + (x-y)^\intercal x + x^\mathsf{T} y + x^{\rm T} y", "⟨x, A(x)⟩ + ⟨x − y, x⟩ + ⟨x, y⟩ + ⟨x, y⟩"),
        (r"\nabla^T f(x) y + \nabla{f(x)}^T y + f'(x) \cdot y", "⟨∇f(x), y⟩ + ⟨∇f(x), y⟩ + ⟨∇f(x), y⟩"),
        (r"\left< x, y \right> + \langle x | y \rangle + \langle x \mid y \rangle", "⟨x, y⟩ + ⟨x, y⟩ + ⟨x, y⟩"),
        (r"||x||^2_2 + \lVert y \lVert + {\|x\|}_2 + \|A\|_{\mathrm{op}}", "‖x‖² + ‖y‖ + ‖x‖ + ‖A‖"),
        (r"\|{\bf x} - x\| + \|\bm x - \vec 0\| + ‖𝒙 − 𝑥‖", "‖𝐱 − x‖ + ‖𝐱 − 0‖ + ‖𝐱 − x‖"),
        (r"{a \over b} + \nicefrac{a}{b} + ½ a", "a/b + a/b + 1/2·a"),
        (r"\boxed{a} + \textcolor{red}{b} - \underbrace{a b}_{\ge 0} \hspace{1em} + [a]_+", "a + b − a·b + max(a, 0)"),
        (r"\|\Pi_C(x) - P_C y\| + \|\operatorname{proj}_C[x]\|", "‖proj_C(x) − proj_C(y)‖ + ‖proj_C(x)‖"),
        (r"\|\text{prox}_{a r}(x) - \mathbf{prox}_{a, r}(y)\|", "‖prox_{a·r}(x) − prox_{a·r}(y)‖"),
        (r"x^T \frac{y}{2}", "⟨x, y/2⟩"),
        (r"\|\nabla_x f(x)\| + f{(x)}", "‖∇f(x)‖ + f(x)"),
    ],
)
def test_spellings(read, written, meant):
    result = read(rf"{DECLARED} Then ${written} \le 1$.")
    assert (result.claims, result.doubts) == ([f"{meant} ≤ 1"], [])


@pytest.mark.parametrize(
    ("written", "cause"),
    [
        (r"\|x\|_\infty", "norms other than"),
        (r"\|A\|_F", "norms other than"),
        (r"\|x\|_{\mathrm{op}}", "norms other than"),
        (r"\langle x, y \rangle_A", "norms other than"),
        (r"\lambda_{\max}(A)", "eigenvalues"),
        (r"\min_{u \in C} f(u)", "over a set"),
        (r"\min_x f(x) / r(x)", "how far"),
        (r"\min_x f(x) + r(x)", "how far"),
        (r"\|\nabla_y f(x)\|", "partial"),
        (r"\mathbf{1}^T x", "no brackets"),
        (r"\sum_i a", "no range"),
    ],
)
def test_what_is_not_taken_for_something_similar(read, written, cause):
    assert cause in read(rf"{DECLARED} Then ${written} \le 1$.").fault.message


def test_an_outer_product_is_an_operator(read):
    result = read(rf"{DECLARED} Then $\|x y^T\| \le 1$.")
    assert result.entry.lemma.claim.args[0].args[0].sort.domain.name == "ℝ^n"


def test_steps_are_tried_with_an_undeclared_function(read):
    result = read(r"Then $\|\nabla f(x)\| \ge 0$.", r"We have $f_i(x) \le f(x) + \|\nabla f(x)\|$.")
    assert "f is not declared" in result.doubts
    assert result.steps == ["f_i(x) ≤ f(x) + ‖∇f(x)‖"]
    assert result.parts[0].doubts


def test_a_projection_letter_keeps_a_declared_meaning(read):
    assert "P_C" in read(rf"{DECLARED} Let $P : {RN} \to {RN}$. Then $\|P_C(x)\| \le 1$.").fault.message


def test_bold_is_another_symbol(read):
    result = read(r"Let $\mathbf{x} \in H$. Then $\|x\| = \|\mathbf{x}\|$.")
    assert result.doubts == ["x is not declared"]


@pytest.mark.parametrize("term", ["x^{(#)}", "x^{[#]}", "x^{#}", "{x}^{#}"])
def test_an_index_above_is_an_index(read, term):
    start, now, later = (term.replace("#", index) for index in ("0", "k", "k+1"))
    result = read(
        rf"Let $0 < q < 1$. Let ${start} \in H$. Define ${later} = q {now}$. "
        rf"Then for all $k$, $\|{now}\| \le q^k \|{start}\|$."
    )
    assert "for all k ∈ ℕ: x_{k+1} = q·x_k" in result.hypotheses
    assert (result.claims, result.doubts) == (["‖x_k‖ ≤ q^k·‖x₀‖"], [])


@pytest.mark.parametrize(
    ("declared", "written", "meant"),
    [
        ("x > 1", r"x^{k+1} \ge x^k", "x^(k + 1) ≥ x^k"),
        (rf"x \in {R}", r"\|x^k\| \ge x^0", "|x^k| ≥ x⁰"),
        ("q > 1", r"q^{(k+1)} \ge q", "q^(k + 1) ≥ q"),
    ],
)
def test_a_power_stays_a_power(read, declared, written, meant):
    assert read(rf"Let ${declared}$. Let $k \in \mathbb{{N}}$. Then ${written}$.").claims == [meant]


def test_a_raised_T_is_a_transpose_only_before_a_vector(read):
    result = read(r"Let $x^0 \in H$. Define $x^{t+1} = 2 x^t$. Let $T \ge 1$. Then $\|x^T\| \ge (x^0)^T x^{T+1}$.")
    assert result.claims == ["‖x_T‖ ≥ ⟨x₀, x_{T+1}⟩"]


@pytest.mark.parametrize(
    ("written", "meant"),
    [
        (r"y \in \partial f(x)", "y is a subgradient of f at x"),
        (r"0 \in \nabla f(x) + \partial r(x)", "−∇f(x) is a subgradient of r at x"),
        (r"x - y \in a \partial r(y)", "(x − y)/a is a subgradient of r at y"),
        (r"y \in x - \partial r(y)", "−(y − x) is a subgradient of r at y"),
        (r"y = \arg\min f", "y minimizes f"),
        (r"y \in \mathop{\rm argmin}\limits_{u \in C} f(u)", "y minimizes f on C"),
        (r"y = \operatorname*{arg\,min}_x r(x) + \|x\|^2", "y minimizes (x ∈ ℝ^n ↦ r(x) + ‖x‖²)"),
        (r"a \in \mathbb{R}_{>0}", "0 < a"),
        (r"A \in \mathbb{S}^n", "A is self-adjoint"),
    ],
)
def test_memberships(read, written, meant):
    assert read(rf"{DECLARED} Assume ${written}$. Then $a \le b$.").hypotheses == [meant]


def test_conventions_that_differ_give_two_readings(read):
    for written in (r"a \in \mathbb{R}_+", r"A \succeq L I"):
        assert len(read(rf"{DECLARED} Assume ${written}$. Then $a \le b$.").entry.readings) == 2


def test_a_minimum_is_attained_and_an_infimum_may_not_be(read):
    result = read(rf"{DECLARED} Then $f(x) \le \min_y f(y)$.")
    assert (result.hypotheses, result.doubts) == (["x_min minimizes f"], [])
    assert read(rf"{DECLARED} Then $f(x) \le \inf_y f(y)$.").hypotheses == []
    assert "attained" in read(rf"{DECLARED} Then $f(x) \le \min_u f(u) + r(u)$.").doubts[0]


ON_A_SET = rf"Let $C \subset H$ be convex. Let $f : C \to {R}$ be convex. Let $x, y \in C$. Let $t \in [0, 1]$. "


def test_a_function_on_a_set_has_its_properties_there(read):
    result = read(rf"{ON_A_SET} Assume $f(z) \ge f(x)$ for all $z$. Then $f(t x + (1 - t) y) \le f(x)$.")
    assert any(each.startswith("f is convex on C") for each in result.hypotheses)
    assert "for all z ∈ C: f(z) ≥ f(x)" in result.hypotheses
    assert result.doubts == []
    assert "x minimizes f on C" in read(rf"{ON_A_SET} Assume $x \in \arg\min f$. Then $t \le 1$.").hypotheses


def test_a_point_that_may_leave_the_domain_is_a_doubt(read):
    for point in ("2 x", "x + t (x - y)", "x + y", "t x", "x + 2 t (y - x)", "x + t t (y - x) - t (y - x)"):
        assert read(rf"{ON_A_SET} Then $f({point}) \le f(x)$.").doubts == [OUTSIDE]
    for point in ("x + t (y - x)", r"\frac{x + y}{2}"):
        assert read(rf"{ON_A_SET} Then $f({point}) \le f(x)$.").doubts == []
    assert read(rf"{ON_A_SET} Then $f(x) \ge f^*$.").entry.readings[0].claim.doubts
    assert read(rf"{ON_A_SET} Then $f(\Pi_C(2 x)) \le f(x)$.").doubts == []


@pytest.mark.parametrize("values", [r"\mathbb{R} \cup \{+\infty\}", r"(-\infty, \infty]", r"\overline{\mathbb{R}}", R])
def test_a_function_is_finite_on_its_domain_only(read, values):
    start = rf"Let $f : H \to {values}$ be convex. Let $x \in \operatorname{{dom}} f$. Let $y \in H$. "
    result = read(start + r"Then $f(y) \le f(x)$.")
    assert result.hypotheses[0].startswith("f is convex on dom f")
    assert result.doubts == [OUTSIDE]


LISTED = r"Let $a_1, \dots, a_n \ge 0$. "


@pytest.mark.parametrize("total", [r"\sum_i a_i", r"\sum_{i \in [n]} a_i", r"\sum a_i", r"\sum\limits_{i=1}^n a_i"])
def test_a_sum_over_a_list(read, total):
    result = read(rf"{LISTED} Then $a_1 \le {total}$.")
    assert set(result.hypotheses) == {"n ∈ ℕ", "n ≥ 1", "for all 𝑖 ∈ ℕ with 1 ≤ 𝑖 and 𝑖 ≤ n: a_𝑖 ≥ 0"}
    assert (result.claims, result.doubts) == (["a₁ ≤ ∑_{i=1}^n a_i"], [])


def test_a_sum_with_an_ellipsis(read):
    assert read(rf"{LISTED} Then $a_1^2 + \dots + a_n^2 \ge 0$.").claims == ["∑_{𝑖=1}^n a_𝑖² ≥ 0"]
    assert read(rf"{LISTED} Then $a_1 + a_3 + \dots + a_n \ge 0$.").fault.unsupported


def test_a_list_has_ends(read):
    assert read(rf"{LISTED} Then $a_{{n+1}} \ge 0$.").doubts == ["this list may be used beyond its ends"]


def test_a_count_is_one_number(read):
    result = read(r"Assume $a_i \le 1/n$ for all $i \in [n]$. Then $a_1 \le 1$.")
    assert not any("for all n" in each for each in result.hypotheses)


def test_a_count_that_is_also_a_dimension_is_a_doubt(read):
    [doubt] = read(rf"Let $x_1, \dots, x_n \in {RN}$. Then $\|\sum_i x_i\| \le n$.").doubts
    assert "dimension" in doubt


def test_the_least_term_of_a_run(read):
    start = r"Let $(a_k)$ be a sequence in $\mathbb{R}$. Let $T \ge 1$. "
    [below] = read(start + r"Then $\min_{0 \le k \le T} a_k \le 1$.").claims
    assert below == "for all m ∈ ℝ with 0 ≤ T and (for all k ∈ ℕ with 0 ≤ k and k ≤ T: m ≤ a_k): m ≤ 1"
    [above] = read(start + r"Then $\max_{0 \le k \le T} a_k \le 1$.").claims
    assert above == "for all k ∈ ℕ with 0 ≤ k and k ≤ T: a_k ≤ 1"


def test_a_maximum_over_an_interval_is_no_run(read):
    assert read(rf"Let $g : {R} \to {R}$. Then $\max_{{0 \le t \le 1}} g(t) \le 1$.").fault.unsupported
