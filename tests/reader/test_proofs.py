import pytest

from verify import reader

STATEMENT = r"Let $a, b \in \mathbb{R}$. Assume $b > 0$. Then $a^2 \ge 0$."


@pytest.mark.parametrize(
    ("proof", "steps"),
    [
        (r"Since $b \ge 0$, we get $a \le a + b = b + a$.", ["b ≥ 0", "a ≤ a + b", "a + b = b + a"]),
        (r"Note that $b, a^2 \ge 0$.", ["b ≥ 0 and a² ≥ 0"]),
        (r"\begin{align} a &= b \\ &\quad + 1 \\ &\le 2. \end{align}", ["a = b + 1", "b + 1 ≤ 2"]),
        (r"\begin{align} a &= b \\ -a &= -b \end{align}", ["a = b", "−a = −b"]),
        (r"\begin{align} &a \\ &= b = \\[2pt] &= 1 \end{align}", ["a = b", "b = 1"]),
        (r"\begin{eqnarray} a &=& b \nonumber \\ & & - 1 \label{x} \end{eqnarray}", ["a = b − 1"]),
        (r"\[ a \overset{(i)}{\le} b \tag{1} \] and so \[ < 1 \]", ["a ≤ b", "b < 1"]),
        (r"\[ a \le b \quad \text{and} \quad b \le 1 \]", ["a ≤ b", "b ≤ 1"]),
        (r"\begin{align} a &\le b && \text{since $b > 0$} \\ &< 1 && \text{(Young)} \end{align}", ["a ≤ b", "b < 1"]),
        (r"Let us bound $a$ and $b$. % $a = 1$", []),
    ],
)
def test_chains(read, proof, steps):
    result = read(STATEMENT, proof)
    assert result.steps == steps
    assert [(part.fault, part.doubts) for part in result.parts] == [(None, ())] * len(steps)


def test_a_step_is_where_its_sign_is(read):
    result = read(STATEMENT, "\\[ a\n  \\le b\n + 1 = \n 2 \\]")
    assert [(part.line, part.column) for part in result.parts] == [(6, 3), (7, 6)]
    assert [step.continues for step in result.entry.lemma.steps] == [False, True]


def test_what_a_proof_introduces_is_given_to_later_steps(read):
    result = read(STATEMENT, r"We have $a = a$. Let $t \in [0,1]$. Define $c = t a$, so that $c \le a$.")
    assert result.given == [[], ["0 ≤ t", "t ≤ 1", "c := t·a"]]
    assert not any(part.doubts for part in result.parts)
    assert result.hypotheses == ["b > 0"]


@pytest.mark.parametrize(
    "prose",
    [
        r"Suppose, to the contrary, that $a < 0$.",
        r"Let $a > 0$.",
        r"Case 1: the number is positive.",
        r"Without loss of generality the number is positive.",
        r"If $a > 0$ we argue thus.",
        r"For $a > 0$ we argue thus.",
        r"Plugging in $a = 1$ helps.",
        r"We use induction.",
        r"By Assumption \ref{elsewhere}.",
        r"Let $a$ vanish.",
    ],
)
def test_prose_that_may_change_the_hypotheses(read, prose):
    result = read(STATEMENT, rf"{prose} Then \[ |a| = a. \]")
    assert result.steps[-1] == "|a| = a"
    assert result.given[-1] == []
    assert result.parts[-1].doubts


@pytest.mark.parametrize(
    "display",
    [r"|a| = a \quad \text{if } a > 0", r"|a| = a \qquad (a > 0)", r"|a| = a, \quad a > 0", r"a > 0 \implies |a| = a"],
)
def test_a_condition_beside_a_step(read, display):
    assert all(part.doubts for part in read(STATEMENT, rf"\[ {display} \]").parts)


@pytest.mark.parametrize("sentence", [r"Set $b = a$.", r"Let $b \in \mathbb{R}$."])
def test_a_name_that_is_used_again_keeps_no_hypothesis(read, sentence):
    result = read(STATEMENT, rf"{sentence} Then $b > 0$.")
    assert result.entry.lemma.steps[0].formula is not result.entry.lemma.hypotheses[0].formula
    assert result.parts[0].doubts


def test_a_bad_expression_loses_only_its_own_steps(read):
    result = read(STATEMENT, r"\[ a = b \le b + + \le 1 < 2 \]")
    assert [part.fault is None for part in result.parts] == [True, False, False, True]
    assert result.claims == ["a² ≥ 0"]


@pytest.mark.parametrize(
    "proof", [r"so a = b.", r"so $a = b.", r"\begin{align} & a \le b \\ & -a \le b \end{align}", r"so $(a = b$."]
)
def test_no_step_is_lost_in_silence(read, proof):
    assert any(part.fault for part in read(STATEMENT, proof).parts)


def test_steps_are_read_when_the_statement_is_not(read):
    result = read(r"Let $a \in \mathbb{R}$. Then something holds for $a$.", r"We have $a^2 \ge 0$.")
    assert result.fault is not None
    assert result.steps == ["a² ≥ 0"]
    assert result.parts[0].doubts


def test_reasons_cite_earlier_results():
    text = (
        r"\begin{lemma}\label{one} Then \begin{equation}\label{eq} 0 < 1. \end{equation} \end{lemma}"
        r"\begin{lemma} Then $0 < 3$. \end{lemma} \begin{proof} \begin{align}"
        r"0 &< 1 && \text{by \eqref{eq}} \\ &< 2 && \text{prop22} \\ &< 3 \tag{\cref{one}} \end{align} \end{proof}"
    )
    lemma = reader.read_text(text, "a.tex", ["prop22"])[1].lemma
    assert [[reason.text for reason in step.reasons] for step in lemma.steps] == [["one"], ["prop22"], ["one"]]
