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
} | _table(
    r"ε \varepsilon; ϵ \epsilon; φ \varphi; ϕ \phi; ϑ \vartheta; ϱ \varrho; ℓ \ell; μ µ; Ω Ω; Δ ∆; ⊤ \top \intercal ᵀ ⊺"
)
LETTER_VARIANTS = {"ϵ": "ε", "ϕ": "φ", "ϑ": "θ", "ϱ": "ρ"}

RELATIONS = _table(
    r"≤ \le \leq \leqslant \leqq ⩽ ≦; ≥ \ge \geq \geqslant \geqq ⩾ ≧; < \lt; > \gt; =; ≠ \ne \neq; ∈ \in; ∉ \notin;"
    r"⊂ \subset \subseteq \subseteqq ⊆;"
    r"→ \to \rightarrow \longrightarrow ⟶; : \colon; := \coloneqq \coloneq \triangleq ≔ ≜ ≝;"
    r"∣ \mid; ≈ \approx \simeq; ∼ \sim; ≲ \lesssim; ≳ \gtrsim; ≪ \ll; ≫ \gg; ↦ \mapsto;"
    r"⪯ \preceq \preccurlyeq ≼; ⪰ \succeq \succcurlyeq ≽; ≺ \prec; =: \eqqcolon ≕; ≻ \succ; ≡ \equiv; ⊥ \perp;"
    r"∝ \propto; ← \leftarrow \gets; ⊃ \supset \supseteq ⊇"
)
OPS = {"≤": Op.LE, "<": Op.LT, "≥": Op.GE, ">": Op.GT, "=": Op.EQ, ":=": Op.EQ, "=:": Op.EQ, "≠": Op.NE}
ORDERS = frozenset("≤≥<>")
MATRIX_ORDERS = frozenset("⪯⪰≺≻")
COMPARISONS = ORDERS | {"="}  # what a step is made of
ARROWS = _commands("implies Rightarrow Longrightarrow iff Leftrightarrow Longleftrightarrow Leftarrow impliedby")
ARROWS |= frozenset("⇒⟹⇔⟺⇐")
SIGNS = _table(r"+ ＋; - − – ‐ ‑ ‒ ﹣ －")
TIMES = _table(r"· \cdot \cdotp \centerdot ⋅ ∙; × \times; * \ast \star ∗ ⋆ ★")
OPENING = _table(r"(; [ \lbrack; \{ \lbrace; ⟨ \langle 〈; ⌊ \lfloor; ⌈ \lceil")
CLOSING = _table(r"); ] \rbrack; \} \rbrace; ⟩ \rangle 〉; ⌋ \rfloor; ⌉ \rceil")
BARS = _table(r"| \vert \lvert \rvert; ‖ \| \Vert \lVert \rVert \parallel ∥")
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
    "⊕": "other products and sums",
    "binom": "binomial coefficients",
    "·": "a dot for an argument, except in a norm or as f(·)",
}
_OTHER_FUNCTIONS = "argmin tan cot arctan arcsin arccos det dim ker max min inf sup arg lim limsup liminf"
NAMES = {"\\" + name: name for name in (*ELEMENTARY, *_OTHER_FUNCTIONS.split())} | _table(
    r"∇ \nabla; ∂ \partial; ∘ \circ; ∞ \infty; … \dots \ldots \cdots \dotsc \dotsb ⋯; ± \pm \mp; !; ∃ \exists;"
    r"∪ \cup; ∩ \cap; ∖ \setminus; ∅ \emptyset \varnothing; ⊕ \oplus \otimes \odot \bigcap \bigcup;"
    r"binom \binom \choose"
)
NAMES |= {"\\ln": "log", "\\sum": "sum", "∑": "sum", "\\prod": "prod", "∏": "prod", "\\Pr": "P"}
NAMES |= {"\\Re": "R", "ℝ": "R", "ℕ": "N", "ℤ": "Z", "ℚ": "Q", "ℂ": "C", "𝔼": "E", "ℙ": "P", "𝟙": "1"}
# Other spellings of upright words, in lower case.
WORDS = _table("argmin; argmax; prox; proj; dom; Var var; log ln; op")
MEANS = ("E", "P", "Var")

FRACTIONS = _commands("frac dfrac tfrac cfrac nicefrac sfrac")
VULGAR_FRACTIONS = {"½": "12", "⅓": "13", "⅔": "23", "¼": "14", "¾": "34", "⅛": "18"}
ROOTS = frozenset({"\\sqrt", "√"})
INTEGRALS = frozenset({"\\int", "∫"})
ACCENTS = {"\\bar": "\u0304", "\\overline": "\u0304", "\\hat": "\u0302", "\\widehat": "\u0302", "\\vec": "\u20d7"}
ACCENTS |= {"\\tilde": "\u0303", "\\widetilde": "\u0303", "\\check": "\u030c", "\\underline": "\u0332"}
FONTS = dict.fromkeys(_commands("mathbf bm boldsymbol pmb bold mathbfit textbf"), "BOLD")
FONTS |= {"\\mathcal": "BOLD SCRIPT", "\\mathscr": "BOLD SCRIPT", "\\mathfrak": "BOLD FRAKTUR"}
BLACKBOARD = _commands("mathbb mathbbm mathds Bbb")
FONT_SWITCHES = {f"\\{font}": f"\\math{font}" for font in ("bf", "rm", "cal", "sf", "it")}
# How many arguments each drops, and whether one more follows that stays.
WRAPPERS = dict.fromkeys(_commands("boxed fbox ensuremath smash mathrel mathbin mathord mathop mathclap"), (0, True))
WRAPPERS |= dict.fromkeys(_commands("textcolor colorbox mathcolor"), (1, True))
WRAPPERS |= dict.fromkeys(_commands("color hspace vspace mspace phantom hphantom vphantom"), (1, False))
DEFINING_MARKS = frozenset({"def", "defn", "\\Delta", "\\triangle", "\\vartriangle"})  # above an equals sign
# Scripts that are no expression, as in x^† and ℝ_{>0}.
MARKS = _table(r"† \dagger \dag; ♯ \sharp; ∘ \circ; ** \ast\ast \star\star; ++; >0; ≥0; ≥1")
TEXTS = _commands("text textrm textit textnormal textup mbox intertext shortintertext")
UPRIGHT = _commands("mathrm operatorname mathsf mathit mathtt textsf") | TEXTS
SUPERSCRIPTS = dict(zip("⁰¹²³⁴⁵⁶⁷⁸⁹⁺⁻ᵀ⁽⁾ⁱʲᵏⁿᵗ", "0123456789+-⊤()ijknt", strict=True))
SUBSCRIPTS = dict(zip("₀₁₂₃₄₅₆₇₈₉₊₋₌ᵢⱼₖₘₙₛₜ", "0123456789+-=ijkmnst", strict=True))

GAPS = _commands("quad qquad")
SIZES = _commands("left right middle big Big bigg Bigg bigl bigr Bigl Bigr biggl biggr Biggl Biggr")
SIZES |= _commands("bigm Bigm biggm Biggm mleft mright")
SPACING = GAPS | _commands(", ; : ! > displaystyle textstyle limits nolimits thinspace enspace") | {"\\ ", "~"}
SPACING |= _commands("scriptstyle medspace thickspace negthinspace mathstrut strut")
UNSEEN = _commands("nonumber notag qedhere qed allowbreak displaybreak")
STYLES = _commands("emph textbf textsc em it bf rm itshape noindent indent leavevmode fi")
STYLES |= _commands("smallskip medskip bigskip hfill newline par")
DISPLAYS = frozenset(
    {"equation", "align", "gather", "multline", "eqnarray", "displaymath", "flalign", "alignat", "math"}
    | {"aligned", "split", "gathered", "IEEEeqnarray", "dmath", "xalignat"}
)
REFERENCES = _commands("ref eqref cref Cref autoref")

# What an undeclared letter is taken for, when its use allows several things.
VECTOR_LETTERS = frozenset("xyzuvwg") | frozenset(
    map(chr, [*range(0x1D41A, 0x1D434), *range(0x1D6C2, 0x1D6DB)])
)  # bold
NUMBER_LETTERS = frozenset("αβγδεϵηλμτLKct")  # before a bracket, any other could be a function
OPERATOR_LETTERS = frozenset("ABDFHJMPQSTUVW") | frozenset(map(chr, range(0x1D400, 0x1D41A)))  # bold
FUNCTION_LETTERS = frozenset("fℓ")
APPLIED_LETTERS = FUNCTION_LETTERS | frozenset("ghFJφϕψΦΨ")  # functions too, before a bracket
BALL_LETTERS = frozenset("B𝓑")
PROJECTION_LETTERS = frozenset("ΠπP𝓟𝐏")
LISTED_INDEX = "𝑖"  # stands for the numbers in x_1, …, x_n. No author's letter is read as this one.
INDEX_LETTERS = frozenset("ijkn") | {LISTED_INDEX}
COUNTING_LETTERS = INDEX_LETTERS | frozenset("lmstKNT")  # indices too, in x_{t+1} or on a known sequence
FILTRATION_LETTERS = frozenset("𝓕𝓖𝓗ℱ")
SPACE_LETTERS = ("H", "G", "𝓗", "𝓖")
