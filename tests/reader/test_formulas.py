import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from verify import reader, symbolic

DECLARED = (
    r"Let $f, g : H \to \mathbb{R}$. Let $F : G \to H$. Let $A, B : H \to H$ be linear. Let $x, y, x^*, x_0 \in H$. "
    r"Let $u \in G$. Let $a, b, t, L, L_f \in \mathbb{R}$. Let $\varphi : \mathbb{R} \to \mathbb{R}$. "
)


@pytest.mark.parametrize(
    ("written", "meant"),
    [
        (r"\|L(x+y)\|", "‖L·(x + y)‖"),
        (r"f(x+y)^2", "f(x + y)²"),
        (r"L(a+b)^2", "L·(a + b)²"),
        (r"f^* + f_* + f^\star + \inf f + \inf_{z \in H} f(z)", "f* + f* + f* + f* + f*"),
        (r"\|A^* x^*\| \|A\|", "‖A*x*‖·‖A‖"),
        (r"\|2 a A B x\|", "‖2·a·A(B(x))‖"),
        (r"\|(I - t A) x\|", "‖(I − t·A)x‖"),
        (r"\|A^2 x\|", "‖(A∘A)x‖"),
        (r"\|\partial F(u)^* x\|", "‖∂F(u)*x‖"),
        (r"\|\partial F(u) u\|", "‖∂F(u)u‖"),
        (r"\|\nabla (f \circ F)(u)\|", "‖∇(f∘F)(u)‖"),
        (r"f \circ F(u)", "(f∘F)(u)"),
        (r"\nabla f(x)^\top (y - x) + x^T A y + x \cdot y", "⟨∇f(x), y − x⟩ + ⟨x, A(y)⟩ + ⟨x, y⟩"),
        (r"\sin^2(a) + \sin(a)^2 + \sin a^2", "sin(a)² + sin(a)² + sin(a²)"),
        (r"\sin a \cos b", "sin(a)·cos(b)"),
        (r"e^{t} + e^t + e^{(a+b)} + \pi", "exp(t) + exp(t) + exp(a + b) + π"),
        (r"\log_2(a) + \ln a", "log(a)/log(2) + log(a)"),
        (r"||a| - |b||", "||a| − |b||"),
        (r"|2|a| - 1|", "|2·|a| − 1|"),
        (r"|a| - t|b|", "|a| − t·|b|"),
        (r"|\|x\| - \|y\||", "|‖x‖ − ‖y‖|"),
        (r"||x||^2 + \left\lVert y \right\rVert_2^2", "‖x‖² + ‖y‖²"),
        (r"\max\{a, b, 0\} - \min(a, b)", "max(max(a, b), 0) − min(a, b)"),
        (r"\int_0^1 \langle \nabla f(x + s y), y \rangle \, ds", "∫₀¹ ⟨∇f(x + s·y), y⟩ ds"),
        (r"\left|\int_0^1 |\varphi(s)| \mathrm{d}s\right|", "|∫₀¹ |φ(s)| ds|"),
        (r"\frac12 a + \tfrac{a}{b} + 0.1 + \sqrt2", "1/2·a + a/b + 0.1 + √2"),
        (r"-a^2 - -b", "−a² − (−b)"),
        (r"a/b \cdot t", "a/b·t"),
        (r"\|1/L \nabla f(x)\|", "‖1/L·∇f(x)‖"),
        (r"\varphi'(t) + f(0)", "φ′(t) + f(0)"),
        (r"L_f^2 + L^2_{f} + \|x_{0}\|", "L_f² + L_f² + ‖x₀‖"),
        ("‖∇f(x)‖² − ⟨x₀, y⟩ · a", "‖∇f(x)‖² − ⟨x₀, y⟩·a"),
    ],
)
def test_types_settle_the_notation(read, written, meant):
    result = read(rf"{DECLARED} Then ${written} \le 1$.")
    assert result.claims == [f"{meant} ≤ 1"]
    assert result.doubts == []
    assert symbolic.Lemma.from_statement(result.entry.lemma).statement() == result.entry.lemma


@pytest.mark.parametrize(
    ("written", "readings"),
    [
        ("1/2L", ["1/(2·L)", "1/2·L"]),
        (r"\log a b", ["log(a·b)", "log(a)·b"]),
        (r"1/2L\|x\|", ["1/(2·L·‖x‖)", "1/(2·L)·‖x‖", "1/2·L·‖x‖"]),
    ],
)
def test_an_ambiguous_formula_has_every_reading(read, written, readings):
    assert read(rf"{DECLARED} Then ${written} \le 1$.").claims == [f"{each} ≤ 1" for each in readings]


@pytest.mark.parametrize(
    ("written", "cause", "place"),
    [
        (r"x + a", "cannot form a sum of a vector in H and a scalar", "+ a"),
        (r"f(u)", "cannot form an application", "f(u)"),
        (r"(a + b", "this ( is never closed", "(a"),
        (r"a + b)", "this ) closes nothing", ")"),
        (r"\|x", "do not pair up", r"\|x"),
        (r"a +", "an expression is missing before", r"\le"),
        (r"a^10", "put braces", "^10"),
        (r"\foo a", r"unknown command \foo", r"\foo"),
        (r"h(x)", "h is not declared", "h(x)"),
        (r"\langle M x, x \rangle", "M is not declared", "M x"),
        (r"f x", "needs brackets", "f x"),
        ("(" * 40 + "a" + ")" * 40, "nested more than 30 deep", "((((((((((a"),
        ("1" * 101, "more than 100 digits", "111"),
        ("+".join("a" * 200), "more than 150 levels", "a+a"),
        ("+".join("a" * 2000), "more than 2,000 symbols", "a+a"),
    ],
)
def test_a_malformed_formula_has_a_place_and_a_cause(read, written, cause, place):
    line = rf"Then ${written} \le 1$."
    fault = read(f"{DECLARED}\n{line}").fault
    assert cause in fault.message
    assert not fault.unsupported
    assert fault.line == 3
    assert line[fault.column - 1 :].startswith(place)


@pytest.mark.parametrize(
    ("written", "construct"),
    [
        (r"\sum_i a", "no range"),
        (r"\mathbb{E}[\|x\|^2]", "expectations"),
        (r"\mathbb{P}(a \ge t)", "probabilities"),
        (r"\lim_{t \to 0} a", "limits"),
        (r"\|x_{k/2}\|", "sequences"),
        (r"\|x^{(k)}\|", "sequences"),
        (r"\|x\|_1", "norms other than"),
        (r"f^*(y)", "conjugate"),
        (r"\|\nabla^2 f(x)\|", "second"),
        (r"\|A^{-1}\|", "power"),
        (r"\sqrt[3]{a}", "roots"),
    ],
)
def test_what_has_no_term_is_named(read, written, construct):
    fault = read(rf"{DECLARED} Then ${written} \le 1$.").fault
    assert fault.unsupported
    assert construct in fault.message


PIECES = (
    r"x y f A F a L e 0 2 .5 + - / ^ _ * ' , | \| ( ) [ ] { } \{ \} \langle \rangle \le = \in \to : := H \mathbb{R} "
    r"\nabla \partial \circ \frac \sqrt \int dt \log \max \inf \cdot \top \left \right & \\ \quad \text{and} \tag "
    r"\sum_{i=0}^n \lim_{k\to\infty} \mathbb{E} \mathbb{P} \mid \mathcal{F}_k x_k x_{k+1} x_0 k \mathbb{N} \dots "
    r"\forall \implies \overset \bar $ . Let Then be convex for all on Define where such that"
)


@settings(max_examples=300, deadline=None, derandomize=True)
@given(st.lists(st.sampled_from(PIECES.split()), max_size=9).map(" ".join), st.sampled_from(["tex", "md"]))
def test_any_text_gives_a_claim_or_a_fault(noise, suffix):
    statement = rf"{DECLARED} Let ${noise}$. Then ${noise} \le 1$."
    proof = rf"Let ${noise}$. \[ a = {noise} \] {noise}"
    tex = rf"\begin{{lemma}}{statement}\end{{lemma}}\begin{{proof}}{proof}\end{{proof}}"
    [entry] = reader.read_text(tex if suffix == "tex" else f"**Lemma.** {statement}\n\n*Proof.* {proof}", f"a.{suffix}")
    for reading in entry.readings:
        assert reading.lemma.standard == (reading.claim.fault is None)
        assert len(reading.lemma.steps) == sum(part.fault is None for part in reading.steps)
