import pickle
import runpy
from decimal import Decimal
from fractions import Fraction
from pathlib import Path

import pytest
import sympy
from hypothesis import given, settings
from hypothesis import strategies as st

import verify.symbolic as language
from verify import properties
from verify.symbolic import LanguageError, Reals, Scalar, Space, from_term, reals, to_term
from verify.terms import Op

G, H, E = Space("G"), Space("H"), Space("E", dimension=2)
a, b, t = reals("a b t")
SCOPE = vars(language) | {
    "sympy": sympy, "Fraction": Fraction, "G": G, "H": H, "E": E, "a": a, "b": b, "t": t,
    "x": H.vector("x"), "y": H.vector("y"), "u": G.vector("u"), "D": G.subset("D"),
    "f": H.function("f"), "F": G.map("F", H), "A": G.operator("A", H), "phi": Reals.function("phi"),
    "s": H.sequence("s"), "g": H.random("g"), "mean": language.E,
    "Decimal": Decimal, "X": Reals.random("X"), "N": H.random_map("N", G), "c": Reals.sequence("c"),
    "r": sympy.Symbol("r", real=True), "p": sympy.Symbol("p", positive=True),
}  # fmt: skip


def table(rows):
    return [tuple(cell.strip() for cell in row.split("=>")) for row in rows.strip().splitlines()]


WRITTEN = table("""
a / a + 0 * (1 / b) => a/a + 0·(1/b)
sympy.sqrt(a) ** 2 => (√a)²
sympy.exp(sympy.log(a)) => exp(log(a))
sympy.sin(a) / sympy.sin(a) - sympy.cos(a) / sympy.cos(a) => sin(a)/sin(a) − cos(a)/cos(a)
sympy.Abs(a) / sympy.Abs(a) => |a|/|a|
sympy.Integer(0) * (1 / a) => 0·(1/a)
sympy.Max(a / a, 1) => max(1, a/a)
sympy.tanh(a) / sympy.cosh(b) => tanh(a)/cosh(b)
a**2 >= 0 => a² ≥ 0
eq(a, a) => a = a
sympy.Eq(a / a, 1) => a/a = 1
sympy.Rational(1, 2) <= a => 1/2 ≤ a
sympy.sqrt(2) * x => √2·x
r**2 - 2 * r + 1 <= a / r => r² − 2·r + 1 ≤ a/r
0.999 * a + 1e-3 + Fraction(1, 3) + Rational(0.1) => 0.999·a + 0.001 + 1/3 + 0.1
Rational("1/3") < Rational(1, 2) => 1/3 < 1/2
always(t, norm(s[t + 1]) <= summation(a**b, (b, 0, t))) => for all t ∈ ℕ: ‖s_{t+1}‖ ≤ ∑_{b=0}^t a^b
norm(mean(g) - limit(s)) <= P(norm(g(omega)) > a) => ‖𝔼[g] − (lim_{k→∞} s_k)‖ ≤ ℙ[‖g‖ > a]
(a / b).subs(a, b) => b/b
(a - b).subs({a: b, b: a}) => b − a
sympy.Max(a + 1, b).subs(a, 3) => max(3 + 1, b)
f(x).subs(x, F(u)) => f(F(u))
sympy.expand((a + b) ** 2) => a² + 2·a·b + b²
sympy.simplify(a / a) + sympy.simplify(a + a) => a/a + 2·a
sympy.diff(a**3, a) + sympy.diff(a * r, r) => 3·a² + a
f @ F + 2 * (f @ A) => u ∈ G ↦ (f∘F)(u) + (u ∈ G ↦ 2·(f∘A)(u))(u)
(adjoint(A) @ A - a * G.identity()) @ u => (A*∘A − a·I)u
adjoint(jacobian(F, u))(grad(f, 0 * x)) => ∂F(u)*∇f(0·x)
integral(derivative(phi, t), (t, 0, pi)) => ∫₀^π φ′(t) dt
derivative(function(t, t * x), a) => ∂(t ↦ t·x)(a)(1)
E.vector("w") + vector(1, -a) => w + (1, −a)
subset(F(D), ball(x, 1)) & ~member(y, segment(x, y)) => F(D) ⊂ ball(x, 1) and not (y ∈ [x, y])
forall(u, exists(t, eq(A(u), 0)), given=member(u, D)) => for all u ∈ D: there is t ∈ ℝ: A(u) = 0
any_of(LG(f, a, on=F(D)), UC(F, b), convex(D)) => f is a-smooth on F(D) or F is b-UC or D is convex
sympy.Mul(Rational(-1), r) => r·(−1)
sympy.Mul(-1, a, b) => −a·b
(a - b).replace(a, t) => t − b
sympy.Float("0.1", 2) * a + sympy.N(sympy.pi, 3) => 0.1·a + 3.14
sympy.diff(sympy.tanh(a * r), r) => (1 − tanh(a·r)²)·a
mean(X - mean(X)) => 𝔼[X − 𝔼[X]]
minimizer(x, f, on=H) => x minimizes f
minimum(inf(f), maximum(inner(x, y), norm(A))) => min(f*, max(⟨x, y⟩, ‖A‖))
""")

MISTAKES = table("""
0 < a < 1 => no truth value
a > 0 and b > 0 => all_of
a > 0 or b > 0 => any_of
a != 0 and b > 0 => ne(a, b)
a == 0 or b > 0 => eq(a, b)
x == y => eq(a, b)
u in D => member(x, D)
x + a => a sum of a vector in H and a scalar
1 + x => a sum of a scalar and a vector in H
x - u => a vector in H and a vector in G
x <= y => a comparison
x * y => a product
x**2 => norm(x)**2
abs(x) => norm
a ^ 2 => **
f(u) => an application
f(x, y) => one argument
derivative(f, x) => grad or jacobian
LG(x, a) => cannot be smooth
LG(f, a, on=D) => does not apply
all_of(a) => expected a statement
1 / 3 * a => looks rounded
(0.1 + 0.2) * r => looks rounded
a * float("inf") => not a real number
sympy.sqrt(-4) * a => not a real number
p > 0 => evaluated to True
r**2 >= 0 => evaluated to True
sympy.Eq(a, a) => evaluated to True
p + a => hidden assumptions
1 / r + a => may have cancelled
sympy.log(r) => may have cancelled
sympy.tan(a) => tan is not part of the language
sympy.diff(f(a * x), a) => cannot differentiate
sympy.integrate(a * a, a) => to_sympy
sympy.summation(c[r], (r, 0, 3)) => the language's summation
sympy.summation(r, (real("r"), 0, 3)) => the language's summation
sympy.product(a * r, (r, 1, 3)) => to_sympy
sympy.integrate(a * r, r) => to_sympy
sympy.limit(sin(a * r), r, 0) => to_sympy
sympy.diff(r**2, real("r")) => use one of the two
sympy.diff(r * sympy.sinh(a * r), real("r")) => use one of the two
sympy.factor(to_sympy(c[0] ** 2 - 1)) => made c₀ a bare symbol
to_sympy(inf(f)) + a => made f* a bare symbol
a != Decimal(0) and b > 0 => ne(a, b)
(a**2 + 2 * a).coeff(a) => to_sympy
a % 2 => not part of the language
mean(X * indicator(X(omega) > 0)) => write X(omega)
conditional(X(omega) * g, 1) => write X(omega)
mean(N[omega] @ g) => write X(omega)
mean(compose(N[omega], g)) => write X(omega)
mean(jacobian(N[omega], x) @ g) => write X(omega)
X[0] => write X(omega)
a + "1 / 0" => type str
a.subs("a", 1) => type str
Rational("1 + 1") => not a fraction
Rational(1, 0) => not a rational
real("a b") => not a name
reals("a a") => repeated
Space("E", dimension=0) => at least 1
G.map("F", "H") => expected a space
integral(t, t) => limits
summation(t, t) => limits
s[-1] => none at -1
s[0.5] => none at 1/2
norm(s) => write s[k]
norm(g) => write X(omega)
mean(a > 0) => write P
P(a) => expected a statement
L2("H") => expected a space
Reals.function("a_") => marks a sequence
forall(2 * t, t > 0) => only a variable
""")


@pytest.mark.parametrize(("code", "expected"), WRITTEN)
def test_the_written_form_is_kept(code, expected):
    assert str(from_term(to_term(eval(code, SCOPE)))) == expected


@pytest.mark.parametrize(("code", "message"), MISTAKES)
def test_a_mistake_gets_one_clear_line(code, message):
    with pytest.raises(LanguageError) as caught:
        to_term(eval(code, SCOPE))
    assert message in str(caught.value)
    assert "\n" not in str(caught.value)


def test_every_construct_round_trips():
    terms = runpy.run_path(str(Path(__file__).parents[1] / "test_printing.py"))["CASES"].values()
    parts = {part for term in terms for part in term.subterms()}
    assert {part.op for part in parts} == set(Op)
    for part in parts:
        assert to_term(pickle.loads(pickle.dumps(from_term(part)))) is part


def test_every_property_can_be_written():
    code = """LG(f, a), BJ(F, a), PL(f, a), UC(F, a), lipschitz(F, a), convex(f), convex(D), strongly_convex(f, a),
        differentiable(F), bounded_below(f), bounded(D), minimizer(x, f), linear(F), square_integrable(g),
        self_adjoint(H.identity()), closed(D), nonempty(D), has_projection(D), has_prox(f, a), strictly_convex(f),
        subgradient(x, f, x), continuous(F), continuously_differentiable(F),
        positive_semidefinite(H.identity()), coercive(H.identity(), a)"""
    assert {to_term(statement).data for statement in eval(f"[{code}]", SCOPE)} == set(properties.PROPERTIES)


def test_scalars_are_sympy_expressions():
    assert isinstance(a / b, Scalar) and isinstance(a / b, sympy.Expr)
    assert (a / b).free_symbols == {a, b}
    assert sympy.latex(a / a - sympy.sqrt(language.real("alpha"))) == r"\frac{a}{a} - \sqrt{\alpha}"
    assert (a**2).subs(a, 3) == 9
    assert float(language.sqrt(a).subs(a, 4)) == 2


def test_a_float_of_sympy_is_not_rounded_to_one_of_python():
    assert to_term(sympy.Float("1e-400")) is to_term(Fraction(1, 10**400))


PLAIN = st.recursive(
    st.sampled_from([*sympy.symbols("r s", real=True), sympy.Rational(-2, 3), sympy.Integer(3), 1 / sympy.pi]),
    lambda parts: st.one_of(
        st.builds(sympy.Add, parts, parts),
        st.builds(sympy.Mul, parts, parts),
        st.builds(lambda left, right: left - right**2, parts, parts),
    ),
    max_leaves=6,
)


@settings(derandomize=True, deadline=None, max_examples=60)
@given(PLAIN)
def test_a_plain_expression_keeps_its_value(expression):
    assert sympy.expand(language.to_sympy(expression) - expression) == 0


MIXED = st.recursive(
    st.sampled_from(["a", "b", "r", "Rational(-1)", "Rational(1, 2)", "sympy.Integer(-1)"]),
    lambda parts: st.builds(
        str.format,
        st.sampled_from(
            [
                *("({} - {})", "({} * {})", "sympy.Mul({}, {})", "sympy.Add({}, {})", "sympy.sinh({})"),
                *("sympy.cos({})", "sympy.expand({})", "sympy.diff({}, r)", "sympy.diff({}, a)", "{}.replace(a, b)"),
            ]
        ),
        parts,
        parts,
    ),
    max_leaves=8,
)


@settings(derandomize=True, deadline=None, max_examples=150)
@given(MIXED)
def test_scalars_among_plain_symbols_give_what_plain_symbols_alone_give(code):
    symbols = {name: sympy.Symbol(name, real=True) for name in "abr"}
    expected = eval(code, {"sympy": sympy, "Rational": sympy.Rational, **symbols})
    point = dict(zip(symbols.values(), (0.3, -0.7, 0.5), strict=True))
    assert float(language.to_sympy(eval(code, SCOPE)).subs(point)) == pytest.approx(float(expected.subs(point)))
