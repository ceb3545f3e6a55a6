import pytest

import verify
from verify import reader
from verify.printing import text
from verify.reader import phrasing, prose, tokens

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
        (r"\begin{IEEEeqnarray}{rCl} a &=& b \IEEEnonumber \\ &<& 1 \end{IEEEeqnarray}", ["a = b", "b < 1"]),
        (r"\begin{multline} a \\ + 1 \le b + \\ + 2 \end{multline}", ["a + 1 ≤ b + 2"]),
        (r"\[ \begin{array}{rcll} a &=& b & \text{(why)} \\ &<& 1 \end{array} \]", ["a = b", "b < 1"]),
        (r"\begin{align} \MoveEqLeft[3] a \\ ={}& \underbrace{b}_{> 0} \qedhere \end{align}", ["a = b"]),
        (r"\begin{eqnarray} \lefteqn{a + 1} \\ &\le& b \end{eqnarray}", ["a + 1 ≤ b"]),
        (r"\begin{align} a &= b \\ \intertext{and as $b > 0$,} &< 2b \end{align}", ["a = b", "b > 0", "b < 2·b"]),
        (r"\begin{align} a &= 1 & b &\le 2 \end{align}", ["a = 1", "b ≤ 2"]),
        (r"This is not tight. Some algebra, given the above, and we arrive at \[ a \le b. \]", ["a ≤ b"]),
        (r"Taking square roots and using $b > 0$, $|a| \le b$, where we used convexity.", ["b > 0", "|a| ≤ b"]),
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
        r"Let $a > 0$.",
        r"Case 1: the number is positive.",
        r"Without loss of generality the number is positive.",
        r"Plugging in $a = 1$ helps.",
        r"We use induction.",
        r"By Assumption \ref{elsewhere}.",
        r"Let $a$ vanish.",
        r"There are two cases. We start with the easy one.",
        r"For nonnegative $a$ we argue thus.",
        r"If $a > 0$ or $a = 0$ we argue thus.",
        r"Under the additional assumption $a \ge 0$ this is easy.",
        r"Say $a^3 > 0$.",
        r"Replacing $a$ by $-a$, we are fine.",
        r"First, $a > 0$: this is easy.",
        r"Choose $t > 0$ so that $t < a$.",
        r"Otherwise we argue thus.",
        r"Conversely, we argue thus.",
    ],
)
def test_prose_that_may_change_the_hypotheses(read, prose):
    result = read(STATEMENT, rf"{prose} Then \[ |a| = a. \]")
    assert result.steps[-1] == "|a| = a"
    assert not any("a" in each for each in result.given[-1])
    assert result.parts[-1].doubts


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
    source = (
        r"\begin{lemma}\label{one} Then \begin{equation}\label{eq} 0 < 1. \end{equation} \end{lemma}"
        r"\begin{lemma} Then $0 < 3$. \end{lemma} \begin{proof} \begin{align}"
        r"0 &< 1 && \text{by \eqref{eq}} \\ &< 2 && \text{prop22} \\ &< 3 \tag{\cref{one}} \end{align} \end{proof}"
    )
    lemma = reader.read_text(source, "a.tex", ["prop22"])[1].lemma
    assert [[reason.text for reason in step.reasons] for step in lemma.steps] == [["one"], ["prop22"], ["one"]]


SEQUENCE = (
    r"Let $q > 0$. Let $(a_k)$ be a sequence in $\mathbb{R}$. Assume $a_{k+1} \le q a_k$ for all $k$."
    r" Then for all $k \in \mathbb{N}$, $a_k \le q^k a_0$."
)
CLAIM = "a_k ≤ q^k·a₀"


def contexts(result):
    """What each step is given: ? marks what only some readings give, and ! a partial context."""
    found = []
    by_reading = zip(*(reading.lemma.steps for reading in result.entry.readings), strict=True)
    for part, steps in zip(result.parts, by_reading, strict=False):
        given = dict.fromkeys(each for step in steps for each in step.given)
        shown = [text(each) + "?" * any(each not in step.given for step in steps) for each in given]
        found.append(", ".join(shown) + "!" * bool(part.doubts))
    return found


@pytest.mark.parametrize(
    ("proof", "given"),
    [
        (r"Case 1: $a \ge 0$. Then #. \emph{Case 2} ($a < 0$). Here #. In both cases #.", ["a ≥ 0", "a < 0", ""]),
        (r"Case 1. Suppose $a$ is positive. Then #. Case 2 (otherwise). Then #.", ["a > 0", "a ≤ 0"]),
        (r"Case 1: $a < 0$. Subcase 1a: $b < 1$. So #. Case 2: $a \ge 0$. So #.", ["a < 0, b < 1", "a ≥ 0"]),
        (r"Case 1: $a < 0$. So #. Case 2: $a < 1$. So #.", ["a < 0", "a < 1, a ≥ 0?"]),
        (r"If $a = b$, then #. Otherwise #." "\n\nTherefore #.", ["a = b", "a ≠ b", "a ≠ b?"]),
        (r"If $a > 0$ then #. Also #.", ["a > 0", "a > 0?, a ≤ 0?"]),
        (r"For $a \ge 0$ we have #, while for $a < 0$ we have #.", ["a ≥ 0", "a < 0"]),
        (r"Suppose $a \ge 0$. If $a \le 1$, then #. If $a > 1$, then #.", ["a ≥ 0, a ≤ 1", "a ≥ 0, a > 1"]),
        (r"If $a = 0$ the claim is trivial. We have #.", ["a ≠ 0?"]),
        (r"If $a = 0$ the claim is trivial, so assume $a \ne 0$. Then #.", ["a ≠ 0"]),
        (r"We may assume $a \ne 0$, since otherwise there is nothing to prove. Then #.", ["a ≠ 0"]),
        (r"If $a > 0$, then clearly #. Then #.", ["a > 0", "a > 0"]),
        (r"\begin{itemize} \item $a > 0$: #. \item $a \le 0$: #. \end{itemize} So #.", ["a > 0", "a ≤ 0", "a ≤ 0?"]),
        (r"Suppose $a > 0$. Then #. Now assume the same of the other number. Then #.", ["a > 0", "a > 0?!"]),
        (r"Case 1: $a > 0$. Let $0 < t < a$. So #. Case 2: $a \le 0$. So #.", ["0 < t, t < a, a > 0", "a ≤ 0"]),
        (r"Suppose not. Then #, a contradiction, so #.", ["a² < 0", ""]),
        (r"Suppose, to the contrary, that $a < 0$. Then #. This is absurd. Hence #.", ["a < 0", ""]),
        (r"We have #. Suppose not. Then #.", ["", "!"]),
        (r"\[ |a| = a \quad \text{if } a > 0 \]", ["a > 0"]),
        (r"\[ |a| = a \qquad (a > 0) \]", ["a > 0?"]),
        (r"\[ a > 0 \implies |a| = a \]", ["!", "a > 0?"]),
        (r"\[ a \le b \iff 2a \le 2b \]", ["!", "a ≤ b?"]),
        (r"It is not true that #. But #.", ["!", ""]),
        (r"Writing $c = 2a$, \[ c \le d, \] where $d := c + b$.", ["c := 2·a, d := c + b"]),
        (r"For any $t \in [0,1]$ we have $t \le 1$.", ["0 ≤ t, t ≤ 1"]),
        (r"For all $t \in [0,1]$, #. For $t > 1$, #.", ["0 ≤ t, t ≤ 1", "t > 1"]),
        (r"Applying this with $a = b$ gives $b^2 \ge 0$. So #.", ["", "!"]),
    ],
)
def test_what_each_step_is_given(read, proof, given):
    assert contexts(read(STATEMENT, proof.replace("#", r"$|a| \ge a$"))) == given


@pytest.mark.parametrize(
    ("proof", "given"),
    [
        (r"By induction. In the base case $k = 0$, #. Suppose the bound holds for some $k$. Then #.", ["k = 0", CLAIM]),
        (r"We induct on $k$. \textbf{Inductive step} ($k \to k+1$): we have #.", [CLAIM]),
        (r"The case $k = 0$ is clear. Induction hypothesis: $a_k \le a_0$. Then #.", ["a_k ≤ a₀"]),
        (r"By induction. Assume the claim for $k - 1$. Then #.", ["k − 1 ∈ ℕ, a_{k−1} ≤ q^(k − 1)·a₀"]),
        (r"By induction. If it holds for $k$, then #. This completes the induction. So #.", [CLAIM, ""]),
        (r"By induction. Assume that the claim holds up to $k$. Then #.", [CLAIM + "!"]),
        (r"We use induction. The hard part is #. It follows that #.", ["!", "!"]),
        (r"Summing over $k = 0, \dots, n$ gives #.", [""]),
    ],
)
def test_induction(read, proof, given):
    assert contexts(read(SEQUENCE, proof.replace("#", r"$a_{k+1} \le a_0$"))) == given


@pytest.mark.parametrize(
    "proof",
    [
        r"$(\Rightarrow)$ We have #. $(\Leftarrow)$ We have #.",
        r"``$\Rightarrow$'': #. Conversely, #.",
        r"Suppose $a \le 1$. Then #. For the converse, suppose $2a \le 2$. Then #.",
    ],
)
def test_the_directions_of_an_equivalence(read, proof):
    statement = r"Let $a \in \mathbb{R}$. Then $a \le 1$ if and only if $2a \le 2$."
    assert contexts(read(statement, proof.replace("#", "$a^2 < 2$"))) == ["a ≤ 1", "2·a ≤ 2"]


def test_the_structure_is_kept(read):
    proof = r"Suppose not. Case 1: $a > 0$. Then $a^2 > 0$, which is absurd. Case 2: $a \le 0$. Then $a^2 \ge 0$."
    steps = read(STATEMENT, proof).entry.lemma.steps
    assert [[(each.kind, *map(text, each.assumed)) for each in step.under] for step in steps] == [
        [("contradiction", "a² < 0"), ("case", "a > 0")],
        [("contradiction", "a² < 0"), ("case", "a ≤ 0")],
    ]


@pytest.mark.parametrize(
    ("display", "said"),
    [
        (r"\forall x, y \in H: x = y", r"for all [x, y \in H] , [x = y]"),
        (r"(\forall x \in H) \quad f(x) > 0", r"for all [x \in H] , [f(x) > 0]"),
        (r"f(x) > 0 \quad \forall x \in H", r"[f(x) > 0] for all [x \in H]"),
        (r"a < b \iff c < d \text{ and } d < 1", r"[a < b] \iff [c < d] and [d < 1]"),
        (r"\begin{cases} x_1 = y_0, \\ y_1 = x_0 \end{cases}", "[x_1 = y_0] and [y_1 = x_0]"),
        (r"x_1 = y_0, \qquad y_1 = x_0", "[x_1 = y_0] and [y_1 = x_0]"),
        (r"a = \begin{cases} 1 \\ 2 \end{cases}", r"[a = \begin{cases} 1 \\ 2 \end{cases}]"),
    ],
)
def test_a_display_as_words_and_formulas(display, said):
    items = phrasing.spoken(list(prose.items(tokens.tokenize(rf"\[{display}\]", comments=False))))
    shown = [each.text if isinstance(each, prose.Word) else f"[{tokens.spelling(each.tokens)}]" for each in items]
    assert " ".join(shown) == said


def test_each_part_is_given_its_own_conditions(read):
    entries = r"\item[(i)] If $a \ge 1$ then $a^2 \ge a$. \item[(ii)] If $a \le 0$ then $a^3 \le 0$."
    statement = rf"Let $a \in \mathbb{{R}}$. Then: \begin{{enumerate}} {entries} \end{{enumerate}}"
    proof = r"First, $a^2 \ge 0$. (i) We have $a^2 \ge a$. For (ii), $a^3 \le 0$."
    assert contexts(read(statement, proof)) == ["!", "a ≥ 1", "a ≤ 0"]


def test_a_false_step_within_a_case_is_refuted_there(tmp_path):
    path = tmp_path / "cases.tex"
    path.write_text(
        r"\begin{lemma} Let $t \in \mathbb{R}$. Then $t \le |t|$. \end{lemma}"
        r"\begin{proof} If $t \ge 0$, then $|t| = t$. Otherwise $|t| = -t < t$. \end{proof}"
    )
    [result] = verify.check(path, jobs=1).results
    assert [step.verdict for step in result.steps] == ["proved", "proved", "refuted"]
