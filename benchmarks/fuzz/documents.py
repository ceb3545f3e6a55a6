"""LaTeX and Markdown from a grammar, and mutants of existing files."""

import re
from collections.abc import Sequence
from random import Random

from benchmarks.fuzz import formulas
from verify.reader import notation
from verify.reader.phrases import PHRASES

Files = dict[str, str]  # the first is the document, and it may include the others

LONGEST_EXCERPT = 1_500  # characters of an existing file
_DEEPEST = 7  # below it, a rule takes one of its first two alternatives, which end soon
# Odds of taking one of those anyway. A statement with several oddities is refused at the first.
_PLAINNESS = {"term": 0.7, "name": 0.5, "statement": 0.5, "claim": 0.4, "tex": 0.3, "md": 0.3}

# ‹name› is a rule, and alternatives are separated by ¦.
_GRAMMAR = {
    "tex": r"‹result› ¦ ‹macro› ‹result› ¦ ‹macro› ‹macro› ‹aside› ‹result› ¦ ‹result› ‹aside› ‹result› ¦ "
    r"\documentclass{article} \usepackage{physics,part} ‹macro› \begin{document} ‹aside› ‹result› \end{document}",
    "result": r"\begin{lemma} ‹statement› \end{lemma} ¦ \begin{theorem}[‹words›]\label{r} ‹statement› \end{theorem}"
    r"⏎\begin{proof} ‹proof› \end{proof} ¦ \begin{lemma} ‹statement› \end{lemma} \begin{proof}[Proof of \ref{r}] "
    r"‹proof› \end{proof} ¦ \begin{lem} ‹statement› \end{lem} \begin{proof} ‹proof› \end{proof}",
    "aside": r"‹words›. ¦ \section{‹words›} ¦ \[ ‹relation› \] ¦ \input{part} ¦ \include{main} ¦ \subimport{.}{part} ¦ "
    r"\begin{assumption}\label{h} ‹hypothesis› \end{assumption} ¦ % verify: ‹directive›⏎ ¦ \iffalse ‹aside› \else "
    r"‹aside› \fi ¦ \begin{equation}\label{e} ‹relation› \end{equation} ¦ \verb|‹words›| ¦ \endinput",
    "directive": "check ¦ skip ¦ complete-all ¦ assume ‹hypothesis› ¦ assume-all $‹relation›$ ¦ asume",
    "macro": r"\def\m{‹term›} ¦ \newcommand{\n}[1]{‹body›} ¦ \newcommand{\n}[2][‹term›]{‹body› #2} ¦ \let\m\n ¦ "
    r"\def\n#1,{‹body›} ¦ \DeclareMathOperator*{\m}{‹word›} ¦ \DeclarePairedDelimiter\n\lVert\rVert ¦ "
    r"\edef\m{‹term›} ¦ "
    r"\NewDocumentCommand\n{som}{\IfBooleanTF{#1}{‹body›}{#3}} ¦ \newtheorem{lem}{Lemma}[section] ¦ \newif\ifa ¦ "
    r"\newenvironment{lem}[1][]{\textbf{Lemma} ‹body›}{‹body›} ¦ \makeatletter\def\m{\@ifstar{‹term›}\n}\makeatother",
    "body": r"#1 ¦ \|#1\|^2 ¦ #1 + #1 ¦ \n{#1} ¦ \m ¦ \ensuremath{‹body›} ¦ \begin{proof} ¦ \end{lem} ¦ $",
    "md": "‹block› ¦ ‹note›⏎⏎‹block› ¦ ‹block›⏎⏎‹note›⏎⏎‹block› ¦ ---⏎macros:⏎  m: '‹term›'⏎---⏎‹block›",
    "block": "**Lemma 1.** ‹statement›⏎⏎*Proof.* ‹proof› ∎ ¦ ## Theorem (‹words›)⏎‹statement›⏎### Proof⏎‹proof› ¦ "
    "::: {#lem-r}⏎‹statement›⏎:::⏎::: {.proof}⏎‹proof›⏎::: ¦ ```{prf:lemma} ‹words›⏎:label: r⏎‹statement›⏎``` ¦ "
    "> **Claim.** ‹hypothesis›⏎> - ‹hypothesis›⏎>⏎> ‹claim› ¦ - **Fact.** ‹statement›⏎  1. ‹claim›",
    "note": "‹words›. ¦ # ‹words› ¦ $$‹macro›$$ ¦ <!-- verify: ‹directive› --> ¦ {{< include part.md >}} ¦ --- ¦ "
    "**(A1)** ‹hypothesis› ¦ $$ ‹relation› $$ {#eq-e} ¦ ```math⏎‹relation›⏎``` ¦ ‹words› @eq-e [‹word›](#r)",
    "statement": "‹setting› ‹claim› ¦ ‹setting› ‹hypothesis› ‹claim› ¦ ‹hypothesis› ‹hypothesis› ‹claim› ¦ "
    r"Under Assumption \ref{h}, ‹claim› ¦ ‹setting› Then \begin{enumerate} \item $‹relation›$; \item ‹claim› "
    r"\end{enumerate}",
    "setting": formulas.SETTING + r" ¦ Let $f : H \to \mathbb{R}$ be ‹quality›, $x, y \in H$ and $a, b > 0$.",
    "hypothesis": r"Assume $‹relation›$. ¦ Let $f$ be ‹quality› and ‹quality›. ¦ Define $‹name› = ‹term›$. ¦ "
    r"Let $‹name› \in ‹set›$. ¦ Suppose $‹relation›$ for all $‹name› \in ‹set›$. ¦ Let $‹name›$ be ‹words›. ¦ "
    r"Let $‹name› : ‹set› \to ‹set›$ be ‹quality› on $‹set›$. ¦ Let $‹name›$ be a random vector in $H$. ¦ ‹words›.",
    "claim": r"Then $‹relation›$. ¦ Then \[ ‹relation› \le ‹term›. \] ¦ Then $‹name›$ is ‹quality›. ¦ If $‹relation›$, "
    r"then $‹relation›$. ¦ Then $‹relation›$ if and only if $‹relation›$. ¦ Then there is $‹name› \in ‹set›$ with "
    r"$‹relation›$. ¦ Then with probability at least $‹term›$, $‹relation›$ ‹words›.",
    "quality": r"convex ¦ $‹term›$-smooth ¦ $\mu$-strongly convex ¦ $\mu$-PL ¦ linear ¦ $K$-Lipschitz ¦ ‹word›",
    "proof": r"So $‹relation›$. ¦ ‹hypothesis› Hence $‹relation›$. ¦ ‹opening› ‹proof› ¦ ‹proof›⏎⏎‹opening› ‹proof› ¦ "
    r"\begin{align*} ‹term› &\le ‹term› && \text{‹words›} \\ &= ‹term› \tag{1} \end{align*}",
    "opening": r"By induction on $k$. ¦ Case 1: $‹relation›$. ¦ Otherwise, ¦ Suppose not. ¦ For $k = 0$, ¦ "
    r"Conversely, ¦ "
    r"Assume the claim holds for $k$. ¦ A contradiction. ¦ By \eqref{e}, ¦ If $‹relation›$, then ¦ (i) ¦ ‹words›",
    "relation": r"‹term› \le ‹term› ¦ ‹name› = ‹term› ¦ ‹term› < ‹term› ¦ ‹name› \in ‹set› ¦ ‹term› ‹symbol› ‹term›",
    "name": r"a ¦ c ¦ x ¦ y ¦ k ¦ x_k ¦ x_{k+1} ¦ x_0 ¦ x^* ¦ f ¦ f(x) ¦ A ¦ g ¦ n ¦ D ¦ \hat{x} ¦ "
    r"x_1, \dots, x_n ¦ x^{(k)}",
    "set": r"H ¦ \mathbb{R} ¦ \mathbb{N} ¦ \mathbb{R}^d ¦ \mathbb{R}^{‹term›} ¦ D ¦ [‹term›, ‹term›] ¦ "
    r"(0, \infty) ¦ [n] ¦ "
    r"\{1, \dots, ‹term›\} ¦ \partial f(‹term›) ¦ \arg\min_{‹name›} ‹term› ¦ \operatorname{dom} f ¦ ‹set› \times ‹set›",
    "term": r"‹formula› ¦ a ¦ ‹name› ¦ 0 ¦ ‹term› + ‹term› ¦ ‹term› ‹term› ¦ \|‹term›\|^2 ¦ ‹term›^{‹term›} ¦ "
    r"\m ¦ \n{‹term›} ¦ "
    r"\frac{‹term›}{‹term›} ¦ \nabla f(‹term›) ¦ \sum_{k=‹term›}^{‹term›} ‹term› ¦ \int_0^1 ‹term› \, dt ¦ (‹term›) ¦ "
    r"\mathbb{E}[‹term›] ¦ \mathbb{E}[‹term› \mid \mathcal{F}_k] ¦ \mathbb{P}(‹relation›) ¦ \min_{‹relation›} ‹term› ¦ "
    r"\lim_{k \to \infty} ‹term› ¦ \Pi_{‹set›}(‹term›) ¦ ‹symbol› ‹term› ¦ ‹symbol›_{‹term›} ¦ "
    r"‹symbol›(‹term›, ‹term›)",
    "words": "‹word› ¦ ‹word› ‹word› ¦ ‹word› ‹words› ¦ ‹word› $‹name›$ ‹words› ¦ ‹word› $‹relation›$",
}
_RULES = {name: text.replace("⏎", "\n").split(" ¦ ") for name, text in _GRAMMAR.items()}
_RULES["word"] = sorted(" ".join(words) for words in PHRASES)
_RULES["symbol"] = sorted({*notation.NAMES, *notation.RELATIONS, *notation.TIMES, *notation.ACCENTS, *notation.BARS})

_PIECE = re.compile(r"\\(?:begin|end)\{[^{}]*\}|\\[A-Za-z]+|\\.|[A-Za-z]+|\s+|.", re.DOTALL)
_ODD = [
    *"{}[]()$&#^_%|*`:,.-\\\n\t\r\x0c\x1b\u00a0\u0301\u200b\u2028\u202e\ufffc²½İßא𝐱∑…",
    "$$",
    "\n\n",
    "\\\\",
    "9" * 30,
]


def _expanded(rule: str, random: Random, depth: int = 0) -> str:
    if rule == "formula":
        return formulas.Writer(random).scalar(1).latex
    choices = _RULES[rule]
    is_plain = depth > _DEEPEST or random.random() < _PLAINNESS.get(rule, 0)
    chosen = random.choice(choices[:2] if is_plain and rule not in ("word", "symbol") else choices)
    return re.sub(r"‹(\w+)›", lambda inner: _expanded(inner[1], random, depth + 1), chosen)


def generated(random: Random) -> Files:
    kind, part = random.choice([("tex", "tex"), ("tex", "aside"), ("tex", "macro"), ("md", "md"), ("md", "note")])
    files = {f"main.{kind}": _expanded(kind, random), f"part.{kind}": _expanded(part, random)}
    return {name: _mutated(text, text, random) if random.random() < 0.4 else text for name, text in files.items()}


def mutant(random: Random, corpus: Sequence[tuple[str, str]]) -> Files:
    """`corpus` has the suffix and the text of each file."""
    suffix, text = random.choice(corpus)
    return {f"main{suffix}": _mutated(_excerpt(text, random), _excerpt(random.choice(corpus)[1], random), random)}


def _excerpt(text: str, random: Random) -> str:
    starts = [each.start() for each in re.finditer(r"(?im)^.{0,8}(lemma|theorem|prop|exercise)", text)]
    start = random.choice(starts) if starts and len(text) > LONGEST_EXCERPT else 0
    return text[start : start + LONGEST_EXCERPT]


def _mutated(text: str, other: str, random: Random) -> str:
    pieces, foreign = _PIECE.findall(text), _PIECE.findall(other) or [""]
    for _ in range(random.choice([1, 1, 2, 4])):
        start, source = random.randrange(len(pieces) + 1), random.randrange(len(foreign))
        end = start + random.choice([0, 1, 1, 2, 6])
        pieces[start:end] = random.choice(
            [
                [],
                pieces[start:end] * random.choice([2, 2, 40]),
                pieces[start:end][::-1],
                foreign[source : source + random.choice([1, 3, 20])],
                [random.choice(_ODD)],
                [f" {_expanded(random.choice(['word', 'symbol', 'term', 'name']), random, _DEEPEST)} "],
            ]
        )
    return "".join(pieces)
