import pytest

from verify import reader
from verify.printing import text

GIVEN = r"Let $x, y \in H$ and $a, b \in \mathbb{R}$. "
NORM = r"$\|x\| \le a$"


def lemma(claim):
    return f"\\begin{{lemma}}{GIVEN} Then {claim}.\\end{{lemma}}\n"


def claims(written, file="a.tex"):
    entries = reader.read_text(written, file)
    return [
        each.sources.explained(fault).message if (fault := each.readings[0].claim.fault) else text(each.lemma.claim)
        for each in entries
    ]


@pytest.mark.parametrize(
    ("definitions", "use", "meant"),
    [
        (r"\newcommand*\n[1]{\|#1\|}", r"$\n x \le a$", NORM),
        (r"\newcommand{\p}[2][2]{#2^{#1}}", r"$\p{a} \le \p[3]{b}$", r"$a^2 \le b^3$"),
        (r"\def\ip<#1|#2>{\langle #1, #2 \rangle}", r"$\ip<x+y|y> \le a$", r"$\langle x+y, y \rangle \le a$"),
        (r"{\global\long\def\n#1{\|#1\|}}", r"$\n{x} \le a$", NORM),
        (r"\def\c{a}{\def\c{b}}", r"$\|x\| \le \c$", NORM),
        (r"\def\c{a}\begin{remark}\def\c{b}\end{remark}", r"$\|x\| \le \c$", NORM),
        (r"\def\c{a}\let\d=\c\def\c{b}", r"$\|x\| \le \d$", NORM),
        (r"\def\c{a}\edef\d{\c}\def\c{b}", r"$\|x\| \le \d$", NORM),
        (r"\newenvironment{a}{b}{}\let\c=a \edef\d{a}", r"$\c \le \d$", r"$a \le a$"),
        (r"\newenvironment{}{b}{b}\begin{}\end{}", NORM, NORM),
        (r"\def\c{b}{\def\c{b}{\def\c{b}\gdef\c{a}\def\c{b}}}", r"$\|x\| \le \c$", NORM),
        (r"\let\old\le \let\le\ge \let\ge\old", r"$\|x\| \ge a$", NORM),
        (r"\renewcommand{\le}{\leqslant}\providecommand{\leqslant}{>}", NORM, NORM),
        (r"\def\c{a}\providecommand{\c}{b}", r"$\|x\| \le \c$", NORM),
        (r"\DeclareMathOperator*{\Exp}{exp}", r"$\Exp(a) > 0$", r"$\exp(a) > 0$"),
        (r"\DeclarePairedDelimiter\n\lVert\rVert", r"$\n*{x} \le \n[\big]{y}$", r"$\|x\| \le \|y\|$"),
        (r"\DeclarePairedDelimiterX{\ip}[2]{\langle}{\rangle}{#1,#2}", r"$\ip*xy = 0$", r"$\langle x, y\rangle = 0$"),
        (
            r"\DeclarePairedDelimiter\n\|\|\makeatletter\let\o@n\n\def\n{\@ifstar{\o@n}{\o@n*}}\makeatother",
            r"$\n{x} \le a$",
            NORM,
        ),
        (
            r"\NewDocumentCommand\p{s O{2} m o}{\IfBooleanT{#1}{-}#3^{#2}\IfValueTF{#4}{+#4}{}}",
            r"$\p*{a} \le \p[3]{b}[1]$",
            r"$-a^2 \le b^3 + 1$",
        ),
        (r"\newcommand\c{\ensuremath{\|x\| \le a}\xspace}", r"\c", NORM),
        (r"\newcommand\c{\ensuremath{a}}", r"$\|x\| \le \c$", NORM),
        (r"\def\c{\ifmmode a\else b\fi}", r"$\|x\| \le \c$", NORM),
        (r"\newif\ifold\oldfalse\ifold\def\c{b}\else\def\c{a}\fi", r"$\|x\| \le \c$", NORM),
        (r"\def\be{\begin{equation}}\def\ee{\end{equation}}", r"\be \|x\| \le a \ee", NORM),
        (r"\newenvironment{bound}[1]{\[#1}{\le a\]}", r"\begin{bound}{\|}x\|\end{bound}", NORM),
        (r"\def\make#1{\def\n##1{#1##1#1}}\make\|", r"$\n{x} \le a$", NORM),
        (r"\def\s{a+b}", r"$\frac\s2 \le \sqrt\s$", r"$\frac{a+b}{2} \le \sqrt{a+b}$"),
        (r"\def\s{a+b}", r"$2\s = 0$", r"$2a + b = 0$"),
        (r"\usepackage{amsmath, physics}", r"$\norm{x} \le \abs*{a}$", r"$\|x\| \le |a|$"),
        (r"\usepackage{physics}", r"$2\qty{a + b} \le \qty(a - b)^2$", r"$2(a + b) \le (a - b)^2$"),
        (r"\makeatletter\def\p{\@ifnextchar[\q{\q[2]}}\def\q[#1]#2{#2^#1}", r"$\p a \le \p[3]b$", r"$a^2 \le b^3$"),
        (r"\def\odd{\expandafter\csname x\endcsname}", r"$\|x\| \textcolor{red}{\le} a$", NORM),
    ],
)
def test_definitions(definitions, use, meant):
    [expected] = reader.read_text(lemma(meant), "a.tex")
    assert claims(definitions + lemma(use)) == [text(expected.lemma.claim)]


@pytest.mark.parametrize(
    ("definitions", "cause"),
    [
        ("", r"\n"),
        (r"\def\n#1{\csname #1\endcsname}", r"uses \csname"),
        (r"\NewDocumentCommand\n{r()}{#1}", "argument types"),
        (r"\ifdefined\wide\def\n#1{#1}\else\def\n#1{2#1}\fi", "depends on a condition"),
        (r"\def\n#1#2{#1}", "argument is missing"),
        (r"\def\n{\n}", "nested more than"),
        (r"\def\n{a\m}\def\m{(\n\n)}", "nested more than"),
        (r"\def\d#1{#1#1}\def\n{\d\d}", "nested more than"),
        (r"\def\d#1{#1#1}\def\n{" + r"\d{" * 40 + "a" + "}" * 41, "gives over"),
    ],
)
def test_a_macro_that_cannot_be_expanded_loses_no_other_result(definitions, cause):
    found = claims(definitions + lemma(r"$0 \le \n{a}$") * 5 + lemma(r"$a \le b$"))
    assert cause in found[0]
    assert r"\n" in found[4]
    assert found[5] == "a ≤ b"


def test_a_macro_has_the_meaning_that_it_has_where_it_is_used():
    use = lemma(r"$a \rel b$")
    assert claims(r"\newcommand\rel{<}" + use + r"\renewcommand\rel{>}" + use) == ["a < b", "a > b"]


def test_a_step_keeps_the_line_of_its_sign(read):
    result = read(GIVEN + "Then $a = a$.", "\\eq{a\n= a + 0\n\\rel a}", before=r"\def\eq#1{\[#1\]}\def\rel{\le}")
    assert [step.source.line for step in result.entry.lemma.steps] == [6, 7]


@pytest.mark.parametrize(
    "definition",
    [
        "$$\n\\newcommand{\\n}[1]{\\|#1\\|}\n$$",
        "::: {.hidden}\n$\\def\\n#1{\\|#1\\|}$\n:::",
        "---\nmath:\n  '\\n': '\\|#1\\|'\n---",
        '---\ntitle: A\nmacros:\n  "\\\\n": "\\\\|#1\\\\|"\n---',
        "---\ninclude-in-header:\n  text: |\n    \\newcommand{\\n}[1]{\\|#1\\|}\n---",
    ],
)
def test_macros_in_markdown(definition):
    assert claims(f"{definition}\n\n**Lemma.** {GIVEN} Then $\\n{{x}} \\le a$.", "a.md") == ["‖x‖ ≤ a"]
