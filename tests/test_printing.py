import re
import subprocess
import sys
from fractions import Fraction

import pytest
from flint import fmpq
from hypothesis import given, settings
from hypothesis import strategies as st

from verify import properties as p
from verify.printing import declarations, text
from verify.terms import OUTCOMES, REAL, Family, Map, Op, Operator, Space, Subset, Term, as_term
from verify.terms import build as b

G, H = Space("G"), Space("H")
x, y, v, star = (b.variable(name, H) for name in ("x", "y", "v", "x_star"))
a, c, t, L, alpha = map(b.variable, ["a", "c", "t", "L", "alpha"])
f, F, phi = b.variable("f", Map(H, REAL)), b.variable("F", Map(H, H)), b.variable("phi", Map(REAL, REAL))
A, D = b.variable("A", Operator(H, H)), b.variable("D", Subset(H))
step = b.named("y", x - alpha * b.gradient(f, x))
k, i, omega = b.variable("k"), b.variable("i"), b.OUTCOME
xs, gs, X = b.sequence("x", H), b.sequence("g", Map(OUTCOMES, H)), b.variable("X", Map(OUTCOMES, REAL))
N, other = b.variable("N", Family(OUTCOMES, H, REAL)), b.variable("omega′", OUTCOMES)


def mean(value, outcome=omega):
    return b.expectation(b.function(outcome, value))


CASES = {
    "f(y) − f* ≤ ⟨∇f(x), y − x⟩ + L/2·‖y − x‖²": (
        f(y) - b.infimum(f) <= b.inner(b.gradient(f, x), y - x) + L / 2 * b.norm(y - x) ** 2
    ),
    "proj_D(x − y) = prox_{α·f}(prox_f(x))": b.equal(b.projection(D, x - y), b.prox(f, alpha, b.prox(f, 1, x))),
    "v is a subgradient of f at x on D": p.subgradient(f, x, v, on=D),
    "D is closed and projections onto D exist": b.all_of([p.closed_set(D), p.has_projection(D)]),
    "f has proximal points with step α": p.has_prox(f, alpha),
    "(x⁻)²": b.variable("x⁻") ** 2,
    "a − (c − t) < a/(c·t)": a - (c - t) < a / (c * t),
    "(−a)² > −a²": (-a) ** 2 > -(a**2),
    "(a/c)/t ≥ a·(−1)": a / c / t >= a * -1,
    "(a²)³ ≠ a^(1/2) + a⁻¹ + a^t": b.unequal((a**2) ** 3, a ** fmpq(1, 2) + a**-1 + a**t),
    "0.999·L + (1/3)²": fmpq(999, 1000) * L + as_term(fmpq(1, 3)) ** 2,
    "(√a)² + √(a + π)·exp(|t|)": (
        b.elementary("sqrt", a) ** 2 + b.elementary("sqrt", a + b.PI) * b.elementary("exp", b.norm(t))
    ),
    "(max(a, 0), min(a, 1))": b.coordinates(b.maximum(a, 0), b.minimum(a, 1)),
    "∂F(x)*v = 0": b.equal(b.adjoint(b.jacobian(F, x))(v), 0),
    "(A*∘A − I)x + A(y)": (b.compose(b.adjoint(A), A) - b.identity(H))(x) + A(y),
    "‖t ↦ t·x‖": b.norm(b.column(x)),
    "(f∘F)(x)": b.compose(f, F)(x),
    "inf(f∘A)": b.infimum(b.compose(f, A)),
    "L·∫₀¹ (φ′(t) − a) dt": L * b.integral(b.function(t, b.gradient(phi, t) - a), 0, 1),
    "(∫₀^t φ(t′) dt′)²": b.integral(phi, 0, t) ** 2,
    "[x, y] ⊂ F(D)": b.subset(b.segment(x, y), b.image(F, D)),
    "t ∈ [0, 1] or t ∈ segment(a, c)": b.any_of([b.member(t, b.segment(0, 1)), b.member(t, b.segment(a, c))]),
    "f is L-smooth on D": p.smooth(f, L, on=D),
    "F is (2·L)-LJ on ball(x, 1)": p.smooth(F, 2 * L, on=b.ball(x, 1)),
    "f is L-BG and F is L-BJ": b.all_of([p.bounded_derivative(f, L), p.bounded_derivative(F, L)]),
    "A is λ_F-coercive": p.coercive(A, b.variable("lambda_F")),
    "x* minimizes f": p.minimizer(f, star),
    "D is convex": p.convex_set(D),
    "f is differentiable at x": b.differentiable_at(f, x),
    "φ is integrable from 0 to a": b.integrable(phi, 0, a),
    "y := x − α·∇f(x)": b.defined(step),
    "1/L is defined": b.defined(1 / L),
    "for all x, y ∈ D: f(x) ≤ f(y)": b.forall([x, y], f(x) <= f(y), [b.member(x, D), b.member(y, D)]),
    "for all x ∈ H with x ∈ [x, y]: false": b.forall([x], b.FALSE, [b.member(x, b.segment(x, y))]),
    "if (there is t ∈ ℝ: t > a), then not (true)": b.implies(b.exists(t, t > a), b.negation(b.TRUE)),
    "(a > 0 or c > 0) and t > 0": b.all_of([b.any_of([a > 0, c > 0]), t > 0]),
    "for all k ∈ ℕ: x_{k+1} = x_k − x₀": b.forall([k], b.equal(xs(k + 1), xs(k) - xs(0)), [b.natural(k)]),
    "∑_{i=0}^{k−1} ‖x_i‖ ≤ (∑_{i=1}^k (i + 1)) + 1": (
        b.finite_sum(b.function(i, b.norm(xs(i))), 0, k - 1) <= b.finite_sum(b.function(i, i + 1), 1, k) + 1
    ),
    "(x_k) converges and lim_{k→∞} x_k = x": b.all_of([b.converges(xs), b.equal(b.limit(xs), x)]),
    "V_k := f(x_k)": b.defined(b.named("V_", b.function(k, f(xs(k))))),
    "ℙ[X ≥ t] ≤ 𝔼[X²·𝟙[X > 0]]": mean(b.indicator(X(omega) >= t)) <= mean(X(omega) ** 2 * b.indicator(X(omega) > 0)),
    "𝔼[g_k | ℱ_k] = 0 almost surely": b.forall([omega], b.equal(b.conditional(gs(k), k)(omega), 0)),
    "g₀ is ℱ_{k+1}-measurable and 𝔼[X] exists": b.all_of([b.measurable(gs(0), k + 1), b.has_mean(X)]),
    "version(class(X))(ω) + N[ω](x)": b.version(b.class_of(X))(omega) + N(omega)(x),
    "f is not convex": b.negation(p.convex(f)),
    # Different symbols never look the same.
    "for all y′ ∈ H: f(y) ≤ f(y′)": b.forall([y], f(step) <= f(y)),
    "for all x ∈ H: f(x − α·∇f(x)) ≤ 0": b.forall([x], f(step) <= 0),
    "y − (x − α·∇f(x))": y - step,
    "𝔼[𝔼[X(ω)·X]]": mean(mean(X(omega) * X(other), other)),
    "x[0] − x₀": xs(0) - b.variable("x_0", H),
    "alpha + α": alpha + b.variable("α"),
    "(x ∈ ℝ)·(x ∈ H)": b.variable("x") * x,
    "inf(f) − f* + f_star": b.infimum(f) - b.variable("f*") + b.variable("f_star"),
    "'\\x1b[2J'": b.variable("\x1b[2J"),
}


@pytest.mark.parametrize("expected", CASES)
def test_text(expected):
    assert text(CASES[expected]) == expected


def test_the_cases_cover_every_construct():
    assert {part.op for term in CASES.values() for part in term.subterms()} == set(Op)


def test_declarations_group_free_variables_by_sort():
    plane = b.variable("w", Space("E", 2))
    terms = [L * f(x) <= alpha * f(y), b.forall([v], b.member(A(v), D)), b.norm(plane) > 0]
    expected = ["dim E = 2", "f : H → ℝ", "A : H → H bounded linear", "x, y ∈ H", "D ⊂ H", "w ∈ E", "L, α ∈ ℝ"]
    assert declarations(terms) == expected


def test_declarations_of_sequences_and_random_vectors():
    lines = declarations([b.norm(xs(0) + gs(0)(omega)) <= mean(X(omega)), b.natural(k)])
    assert lines == ["(x_k) ⊂ H", "(g_k) ⊂ H random", "X ∈ ℝ random", "ω ∈ Ω", "k ∈ ℕ"]


def value(term):
    if term.op is Op.NUMBER:
        return Fraction(str(term.data))
    method = {Op.ADD: "add", Op.SUB: "sub", Op.MUL: "mul", Op.DIV: "truediv", Op.NEG: "neg", Op.POW: "pow"}[term.op]
    return getattr(Fraction, f"__{method}__")(*map(value, term.args))


ARITHMETIC = st.recursive(
    st.builds(fmpq, st.integers(-9, 9), st.sampled_from([1, 3, 10])).map(as_term),
    lambda parts: (
        st.builds(Term, st.sampled_from([Op.ADD, Op.SUB, Op.MUL, Op.DIV]), st.tuples(parts, parts))
        | parts.map(lambda part: -part)
        | parts.map(lambda part: part**2)
    ),
    max_leaves=8,
)


@settings(derandomize=True, deadline=None, max_examples=300)
@given(ARITHMETIC)
def test_the_text_has_the_value_of_the_term(term):
    try:
        expected = value(term)
    except ZeroDivisionError:
        return
    python = re.sub(r"[0-9.]+", r"Fraction('\g<0>')", text(term))
    assert eval(python.replace("−", "-").replace("·", "*").replace("²", "**2")) == expected


def test_printing_needs_no_sympy():
    code = "import sys, verify.printing; sys.exit('sympy' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", code], check=False).returncode == 0


def test_a_chain_that_doubles_is_not_written_out():
    t = b.variable("t")
    defined = plain = t
    for index in range(1, 61):
        defined, plain = b.named(f"y_{index}", defined + defined), plain + plain
    assert text(defined <= t) == "y₆₀ ≤ t"
    assert text(plain <= t) == "… ≤ t"
    assert text(b.forall([t], defined <= t)) == "for all t ∈ ℝ: … ≤ t"
