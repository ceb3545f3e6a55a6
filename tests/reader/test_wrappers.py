import pytest

from verify import reader
from verify.printing import text
from verify.reader import prose
from verify.reader.tokens import tokenize

TRUE = r"Let $a \in \mathbb{R}$. Then $a^2 \ge 0$."
STEP = r"So $a^2 = a a$."


def summary(written, file):
    [entry] = reader.read_text(written.replace("TRUE", TRUE).replace("STEP", STEP), file)
    assert (text(entry.lemma.claim), entry.readings[0].claim.doubts) == ("a² ≥ 0", ())
    return entry.lemma.id, entry.lemma.title, len(entry.lemma.steps)


@pytest.mark.parametrize(
    ("declaration", "opening", "name", "title"),
    [
        (r"\newtheorem{t}{\protect\theoremname}", r"\begin{t}", "theorem-1", ""),
        (r"\def\h{Corollary}\newtheorem*{t}{\h}", r"\begin{t}[Sign]", "corollary-1", "Sign"),
        (r"\newtheorem{t}{Satz}[section]", r"\begin{t}", "theorem-1", ""),
        (r"\newtheorem{t}{Th\'eor\`eme}", r"\begin{t}", "theorem-1", ""),
        (r"\declaretheorem[style=plain, name={Lemma}]{t}", r"\begin{t}", "lemma-1", ""),
        (r"\spnewtheorem{t}{Fact}{\bfseries}{\itshape}", r"\begin{t}", "fact-1", ""),
        (r"\newtcbtheorem[number within=section]{t}{Lemma}{colback=red}{lem}", r"\begin{t}{Sign}{s}", "lem:s", "Sign"),
        (r"\newenvironment{t}[1]{\par\noindent{\bf Lemma #1.}\it}{\par}", r"\begin{t}{2}", "lemma-1", "2"),
        (r"\newenvironment{t}{\begin{lemma}}{\end{lemma}}", r"\begin{t}[Sign]", "lemma-1", "Sign"),
        (r"\renewenvironment{proof}{\noindent{\em Proof.}}{\qed}\newtheorem{t}{Claim}", r"\begin{t}", "claim-1", ""),
    ],
)
def test_latex(declaration, opening, name, title):
    written = declaration + opening + r"TRUE\end{t}\begin{proof}STEP\end{proof}"
    assert summary(written, "a.tex") == (name, title, 1)


def test_an_empty_reference_names_no_result():
    written = r"\begin{lemma}TRUE\end{lemma}\section{B}\begin{proof}[Proof of \ref{}]STEP\end{proof}"
    assert summary(written, "a.tex") == ("lemma-1", "", 0)


def test_an_environment_is_what_its_heading_says():
    assert not reader.read_text(rf"\newtheorem{{prop}}{{Property}}\begin{{prop}}{TRUE}\end{{prop}}", "a.tex")


@pytest.mark.parametrize("title", [r"Proof of \Cref{s}", "Proof of Lemma~1.1", "Proof of the sign rule"])
def test_a_proof_far_from_its_result(title):
    written = (
        r"\newtheorem{lemma}{Lemma}[section]\section{A}\begin{restatable}[Sign rule]{lemma}{again}\label{s}TRUE"
        rf"\end{{restatable}}\section{{B}}\again*\begin{{proof}}[{title}]STEP\end{{proof}}"
    )
    assert summary(written, "a.tex") == ("s", "Sign rule", 1)


@pytest.mark.parametrize(
    ("written", "name", "title"),
    [
        ("::: {#lem-s}\n## Sign\n\nTRUE\n:::\n\nSo $b < 1$.\n\n::: proof\nSTEP\n:::\n\nSo $1 < 0$.", "lem-s", "Sign"),
        ('::: {#thm-s name="Sign"}\nTRUE\n:::\n# End\n::: {.proof name="of @thm-s"}\nSTEP\n:::', "thm-s", "Sign"),
        ('::: {.callout-note title="Lemma 3"}\nTRUE\n:::\n*Proof.* STEP', "lemma-3", ""),
        (":::: {.callout-tip}\n## Theorem\nTRUE\n\n::: {.proof}\nSTEP\n:::\n::::\n$$1 < 0$$", "theorem-1", ""),
        (":::{prf:theorem} Sign\n:label: s\n\nTRUE\n:::\n\n:::{prf:proof}\nSTEP\n:::", "s", "Sign"),
        (
            "````{admonition} Lemma 2 (Sign)\nLet {math}`a \\in \\mathbb{R}`. Then\n"
            "```{math}\n:label: e\na^2 \\ge 0\n```\n"
            "````\n```{code-cell}\n**Proof.** $1 < 0$\n```\n```{dropdown} Proof\nSTEP\n```",
            "lemma-2",
            "Sign",
        ),
        ("- Signs\n  - **Fact 1** TRUE\n    - **Proof** STEP\n  - Next, $1 < 0$", "fact-1", ""),
        (
            "> **Lemma.** TRUE\n\nIt bounds $b$.\n\n<details><summary>*Proof.*</summary>\nSTEP\n</details>",
            "lemma-1",
            "",
        ),
        ("##\xa0Lemma\xa04\xa0(Sign)\nTRUE\n\n###\u202fProof\nSTEP", "lemma-4", "Sign"),
        ("See `<!-- verify: skip -->` and `<!--`.\n\n**Lemma.** TRUE\n\nProof. STEP", "lemma-1", ""),
        ("---\ntitle: Assume nothing\n---\n## Satz 4\nTRUE\n\n**Beweis.** STEP", "theorem-4", ""),
    ],
)
def test_markdown(written, name, title):
    assert summary(written, "a.qmd") == (name, title, 1)


def test_a_list_in_markdown_is_read_as_in_latex():
    [markdown] = reader.read_text("**Lemma.** Let $a > 1$. Then:\n\n1. $a > 0$;\n2. $a^2 > 1$.\n\nNice.", "a.md")
    listed = (
        r"\begin{lemma}Let $a > 1$. Then: \begin{enumerate}\item $a > 0$; \item $a^2 > 1$.\end{enumerate}\end{lemma}"
    )
    [latex] = reader.read_text(listed, "a.tex")
    assert text(markdown.lemma.claim) == text(latex.lemma.claim) == "a > 0 and a² > 1"


def test_accents():
    written = r"\L ojasiewicz {\L}ojasiewicz \L{}ojasiewicz Łojasiewicz H\"older H{\"o}lder Fr\'{e}chet"
    words = [word.text for word in prose.items(tokenize(written, comments=False))]
    assert words == ["lojasiewicz"] * 4 + ["holder"] * 2 + ["frechet"]


def test_a_bracket_that_is_closed_outside_its_formula(read):
    assert "move it inside" in read(r"Let $a > 0$. Then $0 < \exp(a$).").fault.message
