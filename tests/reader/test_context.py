import pytest

import verify
from verify import reader
from verify.printing import text

CLAIM = r"Let $a \in \mathbb{R}$. Then $a \ge 0$."
ASSUMPTIONS = r"""\newtheorem{hyp}{Assumption}\newtheorem{lemma}{Lemma}
We need the following assumptions.
\begin{hyp}[A1]\label{one} Let $a > 1$. \end{hyp}
\begin{hyp}\label{two} Suppose that $a > 2$. \end{hyp}
\begin{hyp}\label{three} $a > 3$. \end{hyp}
\begin{hyp}\begin{enumerate}\item[(B1)] $a > 4$. \item[(B2)]\label{five} $a > 5$.\end{enumerate}\end{hyp}
"""


def lemma(statement=CLAIM):
    return f"\\begin{{lemma}}{statement}\\end{{lemma}}\n"


def contexts(written, file="a.tex"):
    """The bounds that each result assumes, or None if its context is partial."""
    return [
        None
        if each.readings[0].claim.doubts or each.readings[0].claim.fault
        else sorted(int(text(one.formula)[-1]) for one in each.lemma.hypotheses)
        for each in reader.read_text(written, file)
    ]


@pytest.mark.parametrize(
    ("statement", "bounds"),
    [
        (r"Under Assumption~\ref{two}, $a \ge 0$.", [2]),
        (r"Under Assumptions 1--3, we have $a \ge 0$.", [1, 2, 3]),
        (r"Let \cref{one,three} hold. Then $a \ge 0$.", [1, 3]),
        (r"Suppose that Assumptions \ref{one} and \ref{two} are satisfied and $a > 7$. Then $a \ge 0$.", [1, 2, 7]),
        (r"Let $a > 7$ and assume \textbf{(A1)}. Then $a \ge 0$.", [1, 7]),
        (r"If (A1) holds, then $a \ge 0$.", [1]),
        (r"Let $a$ satisfy Assumption 2. Then $a \ge 0$.", [2]),
        (r"Let $a > 7$. Then, under \ref{five}, $a \ge 0$.", [5, 7]),
        (r"Assume Condition (B1). Then $a \ge 0$.", [4]),
        (r"Let $a > 7$. Then $a \ge 0$ under Assumption 1.", [1, 7]),
        (r"[Under Assumption 1] Assume (A1). Then $a \ge 0$.", [1]),
        (r"[Under Assumption 2] Assume (A1). Then $a \ge 0$.", None),
        (CLAIM, None),
        (r"Let $a > 7$. Under Assumption 9, $a \ge 0$.", None),
        (r"Let $a > 7$ and suppose that \ref{absent} holds. Then $a \ge 0$.", None),
        (r"Let $a > 7$. Then Assumption 1 holds.", None),
        (r"Suppose that Assumption 1 fails. Then $a \ge 0$.", None),
        (r"Under Assumption 1 or 2, $a \ge 0$.", None),
        (r"Let $b$ satisfy Assumption 2. Then $b \ge 0$.", None),
        (r"Let $a \in \mathbb{R}$. Then $a \ge 0$. Under Assumption 2, $a \ge 1$.", None),
        (r"Under Assumption 1, $a \ge 2$, and under Assumption 2, $a \ge 1$.", None),
    ],
)
def test_assumptions_are_in_force_where_they_are_cited(statement, bounds):
    assert contexts(ASSUMPTIONS + lemma(statement)) == [bounds]


@pytest.mark.parametrize(
    ("assumption", "mention"),
    [
        ("**Assumption 2.** $a > 2$.", "Assumption 2"),
        ("- **(A1)** $a > 2$.", "(A1)"),
        ("::: {#asm-big}\n$a > 2$.\n:::", "@asm-big"),
        ("```{prf:assumption}\n:label: big\n$a > 2$.\n```", "{prf:ref}`big`"),
    ],
)
def test_assumptions_in_markdown(assumption, mention):
    assert contexts(f"{assumption}\n\nA first bound.\n\n**Lemma.** Under {mention}, $a \\ge 0$.", "a.md") == [[2]]


@pytest.mark.parametrize(
    ("first", "mention", "bounds"),
    [
        (r"\label{l} Let $a > 1$. Then $a > 0$.", r"the hypotheses of Lemma~\ref{l}", [1]),
        (r"Let $a > 1$. Then $a > 0$.", "the same assumptions as in Lemma 1", [1]),
        (r"Let $a > 1$. Then $a > 0$.", "the conditions of the previous lemma", [1]),
        (r"Let $a > 1$. If $a > 2$, then $a > 0$.", "the hypotheses of Lemma 1", None),
        (r"Let $a > 1$. Then $a > 0$, provided $a > 2$.", "the hypotheses of Lemma 1", None),
        (r"Let $a > 1$. Then $a > 0$.", "the hypotheses of Lemma 5", None),
    ],
)
def test_the_hypotheses_of_another_result(first, mention, bounds):
    assert contexts(lemma(first) + lemma(rf"Under {mention}, $a \ge 2$."))[1] == bounds


def test_a_claim_within_a_proof_may_share_its_hypotheses():
    proof = rf"\begin{{proof}} First, {lemma()} \begin{{proof}} Clear. \end{{proof}} Done. \end{{proof}}"
    assert contexts(lemma() + proof + lemma()) == [[], None, []]
    assert contexts(f"**Lemma.** {CLAIM}\n\n*Proof.* First:\n\n**Claim.** {CLAIM}", "a.md") == [[], None]


def test_a_numbered_equation():
    written = r"Consider the bound \begin{equation} a > 3. \label{e} \end{equation}"
    assert contexts(written + lemma(r"Suppose that \eqref{e} holds. Then $a \ge 0$.")) == [[3]]


def test_a_proof_may_cite_what_is_in_force(read):
    statement, proof = r"Under Assumption 1, $a \ge 0$.", r"By Assumption {}, we have $a + 1 \ge 2$."
    assert not read(statement, proof.format(1), before=ASSUMPTIONS).parts[0].doubts
    assert read(statement, proof.format(2), before=ASSUMPTIONS).parts[0].doubts


@pytest.mark.parametrize(
    ("pieces", "expected"),
    [
        (["assume $a > 1$", 0, 0], [[1], []]),
        ([r"\section{A}", "assume-all $a > 1$", 0, r"\subsection{B}", 0, r"\section{C}", 0], [[1], [1], []]),
        (["skip", 0, "assume $a > 2$", 0], [[2]]),
        (["The number $a$ is large.", "assume $a > 1$", 0, 0], [[1], None]),
        (["The number $a$ is large.", r"assume $b > 1$", 0], [None]),
        (["assume-all $a > 1$", "Throughout, numbers are large.", 0, "complete", 0], [None, [1]]),
        (["asume $a > 1$", 0], [None]),
    ],
)
@pytest.mark.parametrize("file", ["a.tex", "a.md"])
def test_comments(pieces, expected, file):
    def written(piece):
        if not piece:
            return lemma() if file == "a.tex" else f"::: {{.lemma}}\n{CLAIM}\n:::"
        if piece[0].islower():
            return f"% verify: {piece}" if file == "a.tex" else f"<!-- Verify: {piece} -->"
        return piece if file == "a.tex" else piece.replace(r"\section", "# ").replace(r"\subsection", "## ")

    assert contexts("\n\n".join(map(written, pieces)), file) == expected


def test_running_text_parts_and_comments_in_a_report(tmp_path):
    (tmp_path / "proof.tex").write_text("\n\\begin{proof} So $a^2 \\ge a$. \\end{proof}")
    (tmp_path / "a.tex").write_text(
        "\\def\\R{\\mathbb{R}}\n"
        "% verify: assume $c \\in \\R$\n% verify: check\n\\[ c^2 \\ge c \\]\n"
        + lemma(r"Let $a \in \R$. Then $a^2 \ge 0$.")
        + "\\input{proof}\n\\[ (t + 1)^2 = t^2 + 2t + 1 \\le t \\]\n\\[ s = 2 \\]\n"
        + lemma(r"Let $u \in \R$. Then $u > 1$ if and only if $u^2 > 1$.").replace("}", "}\n% verify: complete\n", 1)
        + "% verify: chek\n"
    )
    report = verify.check(tmp_path / "a.tex", trials=200, jobs=1)
    assert [(each.id, each.line, each.verdict) for each in report] == [
        ("display-1", 4, "refuted"),
        ("lemma-1", 5, "proved"),
        ("lemma-2", 9, "refuted"),
    ]
    assert ([part.verdict for part in report[2].parts], report[2].steps) == (["proved", "refuted"], ())
    assert [(step.file, step.line) for step in report[1].steps] == [(str(tmp_path / "proof.tex"), 2)]
    [chain] = report.chains
    assert [(step.line, step.verdict) for step in chain.steps] == [(7, "proved"), (7, "undecided")]
    assert [(each.line, each.fix) for each in report.unchecked] == [(8, "% verify: check")]
    assert [(each.line, "did you mean `verify: check`" in each.message) for each in report.problems] == [(12, True)]
    assert len(reader.read_document(tmp_path / "a.tex", access=reader.Access(comments=False)).entries) == 2
