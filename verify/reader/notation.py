"""The symbols of formulas, as data."""

import unicodedata

from verify.terms import Op


def _table(text: str) -> dict[str, str]:
    """From "meaning spelling spelling; …"."""
    return {spelling: row.split()[0] for row in text.split(";") for spelling in row.split()}


def _commands(text: str) -> frozenset[str]:
    return frozenset("\\" + name for name in text.split())


_GREEK = (
    "alpha beta gamma delta zeta eta theta iota kappa lambda mu nu xi pi rho sigma tau upsilon chi psi omega "
    "Gamma Delta Theta Lambda Xi Pi Sigma Phi Psi Omega"
)
LETTERS = {
    "\\" + name: unicodedata.lookup(
        f"GREEK {'CAPITAL' if name.istitle() else 'SMALL'} LETTER {name.upper().replace('LAMBDA', 'LAMDA')}"
    )
    for name in _GREEK.split()
} | _table(r"ε \varepsilon; ϵ \epsilon; φ \varphi; ϕ \phi; ϑ \vartheta; ϱ \varrho; ℓ \ell; μ µ; ⊤ \top \intercal ᵀ")
LETTER_VARIANTS = {"ϵ": "ε", "ϕ": "φ", "ϑ": "θ", "ϱ": "ρ"}

RELATIONS = _table(
    r"≤ \le \leq \leqslant \leqq ⩽ ≦; ≥ \ge \geq \geqslant \geqq ⩾ ≧; < \lt; > \gt; =; ≠ \ne \neq; ∈ \in; ∉ \notin;"
    r"⊂ \subset \subseteq ⊆; → \to \rightarrow \longrightarrow; : \colon; := \coloneqq \triangleq ≔; ∣ \mid;"
    r"≈ \approx \simeq; ∼ \sim; ≲ \lesssim; ≳ \gtrsim; ≪ \ll; ≫ \gg; ⪯ \preceq \prec; ⪰ \succeq \succ; ↦ \mapsto;"
    r"≡ \equiv; ⊥ \perp"
)
OPS = {"≤": Op.LE, "<": Op.LT, "≥": Op.GE, ">": Op.GT, "=": Op.EQ, ":=": Op.EQ, "≠": Op.NE}
ORDERS = frozenset("≤≥<>")
COMPARISONS = ORDERS | {"="}  # what a step is made of
ARROWS = _commands("implies Rightarrow Longrightarrow iff Leftrightarrow Longleftrightarrow Leftarrow impliedby")
ARROWS |= frozenset("⇒⟹⇔⟺⇐")
SIGNS = _table(r"+; - − – ‐ ‑")
TIMES = _table(r"· \cdot ⋅ ∙; × \times; * \ast \star ∗ ⋆")
OPENING = _table(r"(; [ \lbrack; \{ \lbrace; ⟨ \langle 〈; ⌊ \lfloor; ⌈ \lceil")
CLOSING = _table(r"); ] \rbrack; \} \rbrace; ⟩ \rangle 〉; ⌋ \rfloor; ⌉ \rceil")
BARS = _table(r"| \vert \lvert \rvert; ‖ \| \Vert \lVert \rVert ∥")
# An interval may open with one kind of bracket and close with the other.
PARTNERS = {"(": (")", "]"), "[": ("]", ")"), "\\{": ("\\}",), "⟨": ("⟩",), "⌊": ("⌋",), "⌈": ("⌉",), "{": ("}",)}

ELEMENTARY = ("exp", "log", "sin", "cos", "sinh", "cosh", "tanh")
# Well-formed, but with no terms: the name of each construct.
UNSUPPORTED = {
    "prod": "products (∏)",
    "sup": "suprema",
    "∞": "infinity",
    "…": "an ellipsis",
    "±": "the sign ±",
    "!": "factorials",
    "∃": "existence (∃)",
    "Q": "rational numbers",
    "C": "complex numbers",
    **dict.fromkeys(["limsup", "liminf"], "upper and lower limits"),
    **dict.fromkeys(["∪", "∩", "∖", "∅"], "operations on sets"),
}
_OTHER_FUNCTIONS = "tan cot arctan arcsin arccos det dim ker max min inf sup arg argmin lim limsup liminf"
NAMES = {"\\" + name: name for name in (*ELEMENTARY, *_OTHER_FUNCTIONS.split())} | _table(
    r"∇ \nabla; ∂ \partial; ∘ \circ; ∞ \infty; … \dots \ldots \cdots; ± \pm \mp; !; ∃ \exists; ∪ \cup; ∩ \cap;"
    r"∖ \setminus; ∅ \emptyset"
)
NAMES |= {"\\ln": "log", "\\sum": "sum", "∑": "sum", "\\prod": "prod", "∏": "prod", "\\Pr": "P"}
NAMES |= {"ℝ": "R", "ℕ": "N", "ℤ": "Z", "ℚ": "Q", "ℂ": "C", "𝔼": "E", "ℙ": "P", "𝟙": "1"}
MEANS = ("E", "P", "Var")

FRACTIONS = _commands("frac dfrac tfrac cfrac nicefrac")
ROOTS = frozenset({"\\sqrt", "√"})
INTEGRALS = frozenset({"\\int", "∫"})
ACCENTS = {"\\bar": "\u0304", "\\overline": "\u0304", "\\hat": "\u0302", "\\widehat": "\u0302", "\\vec": "\u20d7"}
ACCENTS |= {"\\tilde": "\u0303", "\\widetilde": "\u0303"}
FONTS = {"\\mathbf": "BOLD", "\\bm": "BOLD", "\\boldsymbol": "BOLD", "\\mathcal": "BOLD SCRIPT"}
TEXTS = _commands("text textrm textit textnormal textup mbox intertext shortintertext")
UPRIGHT = _commands("mathrm operatorname mathsf mathit") | TEXTS
SUPERSCRIPTS = dict(zip("⁰¹²³⁴⁵⁶⁷⁸⁹⁺⁻ᵀ", "0123456789+-⊤", strict=True))
SUBSCRIPTS = dict(zip("₀₁₂₃₄₅₆₇₈₉", "0123456789", strict=True))

GAPS = _commands("quad qquad")
SIZES = _commands("left right middle big Big bigg Bigg bigl bigr Bigl Bigr biggl biggr Biggl Biggr")
SPACING = GAPS | _commands(", ; : ! > displaystyle textstyle limits nolimits thinspace enspace") | {"\\ ", "~"}
UNSEEN = _commands("nonumber notag qedhere qed allowbreak displaybreak")
STYLES = _commands("emph textbf textsc em it bf rm itshape noindent indent leavevmode fi")
STYLES |= _commands("smallskip medskip bigskip hfill newline par")
DISPLAYS = frozenset(
    {"equation", "align", "gather", "multline", "eqnarray", "displaymath", "flalign", "alignat", "math"}
    | {"aligned", "split", "gathered"}
)
REFERENCES = _commands("ref eqref cref Cref autoref")

# What an undeclared letter is taken for, when its use allows several things.
VECTOR_LETTERS = frozenset("xyzuvwg")
NUMBER_LETTERS = frozenset("αβγδεϵηλμτLKct")  # before a bracket, any other could be a function
OPERATOR_LETTERS = frozenset("ABDFHJMPQSTUVW")
INDEX_LETTERS = frozenset("ijkn")
COUNTING_LETTERS = INDEX_LETTERS | frozenset("lmstKNT")  # indices too, in x_{t+1} or on a known sequence
FILTRATION_LETTERS = frozenset("𝓕𝓖𝓗ℱ")
SPACE_LETTERS = ("H", "G", "𝓗", "𝓖")
