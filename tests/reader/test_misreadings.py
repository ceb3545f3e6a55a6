"""Wording that would give a wrong verdict if an assumption were missed, invented or kept too long."""

import pytest

from verify import check, reader
from verify.engine.options import Options
from verify.engine.targets import make_plan
from verify.printing import text
from verify.reader.tokens import MAX_GROUP_DEPTH, argument, tokenize

REAL = r"Let $t \in \mathbb{R}$. Then $t \le |t|$."
SEQUENCE = r"Let $(a_k)$ be a sequence in $\mathbb{R}$ with $a_0 = 1$. Then $a_k \le 1$ for all $k$."


def givens(found, step=-1):
    return {tuple(map(text, reading.lemma.steps[step].given)) for reading in found.entry.readings}


def doubts(document, name="notes.tex"):
    return [bool(entry.readings[0].claim.doubts) for entry in reader.read_text(document, name)]


@pytest.mark.parametrize(
    "lead",
    [
        "Should $t$ be negative,",
        "Once $t$ exceeds one,",
        r"\textbf{Positive $t$.} Here",
        "Start with $t$ nonnegative. Then",
        "We focus on the right half-line. Then",
        "The best value is one. With this choice,",
        "Setting the derivative to zero gives",
        "At a minimizer we have",
        "We need",
        "We solve",
    ],
)
def test_a_condition_in_words_leaves_a_doubt(read, lead):
    assert read(REAL, f"{lead} $t^3 = 1$.").parts[-1].doubts


@pytest.mark.parametrize("lead", ["At this point we have", "Let $s = 2t$. With this choice,", "Since $t$ is real,"])
def test_commentary_leaves_none(read, lead):
    assert not read(REAL, f"{lead} $t^3 = 1$.").parts[-1].doubts


@pytest.mark.parametrize(
    "end",
    [
        "Now drop this assumption. Then",
        "For general $t$, we have",
        "This proves the claim. Also",
        r"Hence $t \le 1$. Also",
        "Then $t^2 > 1$, which cannot be. So",
        "Then $t^2 > 1$, contrary to the hypothesis. So",
        "Then $t^2 > 1$, violating the bound. So",
    ],
)
def test_an_assumption_is_not_kept_past_its_end(read, end):
    assert () in givens(read(REAL, rf"Suppose $t > 1$. {end} $t^3 \ge 0$."))


@pytest.mark.parametrize(
    "proof",
    [
        r"We have $|t| = t$ for $t \ge 0$ and $|t| = -t$ for $t < 0$.",
        r"For $t \ge 0$ we have $|t| = t$, for $t < 0$ we have $|t| = -t$.",
        r"If $t \ge 0$ then $|t| = t$, if $t < 0$ then $|t| = -t$.",
        r"If $t \ge 0$ then $|t| = t$, else $|t| = -t$.",
        r"First let $t \ge 0$. Then $|t| = t$. Now let $t < 0$. Then $|t| = -t$.",
    ],
)
def test_each_case_has_its_own_condition(read, proof):
    found = read(REAL, proof)
    assert found.given == [["t ≥ 0"], ["t < 0"]]
    assert not any(part.doubts for part in found.parts)


def test_a_range_after_two_relations_may_be_for_the_last_alone(read):
    found = read(REAL, r"\begin{align} t^3 &\ge 0 \\ t^2 &\ge t \quad\text{for } t \ge 1 \end{align}")
    assert givens(found, 0) == {(), ("t ≥ 1",)}


def test_implies_is_an_arrow(read):
    found = read(REAL, r"Note that $t \ge 2$ implies $t^2 \ge 4$.")
    assert found.parts[0].doubts
    assert givens(found) == {(), ("t ≥ 2",)}


@pytest.mark.parametrize("base", ["The base case is clear. Now $a_1 = 5$.", "Base case: $a_1 = 5$."])
def test_a_step_after_a_heading_is_not_assumed(read, base):
    found = read(SEQUENCE, f"We use induction. {base}")
    assert (found.steps, found.given) == (["a₁ = 5"], [[]])


@pytest.mark.parametrize("naming", ["Write $s$ for $2t$.", "Let $s$ denote $2t$.", "Denote by $s$ the number $2t$."])
def test_a_name_in_words_is_a_definition(read, naming):
    found = read(REAL, f"{naming} Then $s - t = t$.")
    assert found.given == [["s := 2·t"]]
    assert not found.parts[0].doubts


@pytest.mark.parametrize(
    ("title", "is_partial"), [(r"Proof for $t \ge 0$", True), ("Proof in the easy case", True), ("Short proof", False)]
)
def test_a_proofs_title_may_restrict_it(read, title, is_partial):
    document = rf"\begin{{lemma}}{REAL}\end{{lemma}}\begin{{proof}}[{title}] Here $|t| = t$.\end{{proof}}"
    [entry] = reader.read_text(document, "notes.tex")
    assert bool(entry.readings[0].steps[0].doubts) == is_partial


def test_titles_and_headings_may_state_a_hypothesis():
    lemma = r"\begin{lemma}%s Let $f : H \to \mathbb{R}$%s. Then $f(0) \le 1$.\end{lemma}"
    plain, convex = lemma % ("", ""), lemma % ("", " be convex")
    assert doubts(lemma % ("[$f > 0$]", "")) == [True]
    assert doubts(rf"\section{{The convex case}} {plain} {convex} \section{{More}} {plain}") == [True, False, False]


def test_a_reference_is_not_assumed_of_another_symbol():
    lemmas = "".join(
        rf"\begin{{lemma}}Let $a, b \in \mathbb{{R}}$. Let ${subject}$ satisfy %s. Then $b \ge 1$.\end{{lemma}}"
        for subject in ("a", "b", "a, b")
    )
    for source, cited in (("assumption", r"Assumption~\ref{e}"), ("equation", r"\eqref{e}")):
        formula = r"$a \ge 1$." if source == "assumption" else r"a \ge 1"
        document = rf"\begin{{{source}}}\label{{e}}{formula}\end{{{source}}}" + lemmas.replace("%s", cited)
        assert doubts(document) == [False, True, True]


@pytest.mark.parametrize(("between", "count"), [(r"We return to Lemma~\ref{a}.", 0), (r"See Lemma~\ref{a}.", 1)])
def test_a_proof_of_an_earlier_result_is_not_given_to_the_last(between, count):
    document = rf"\begin{{lemma}}\label{{a}}{REAL}\end{{lemma}}\begin{{lemma}}{REAL}\end{{lemma}} {between}"
    entries = reader.read_text(document + r"\begin{proof}So $t^2 \ge 0$.\end{proof}", "notes.tex")
    assert len(entries[1].lemma.steps) == count


def test_a_markdown_proof_goes_on_under_the_headings_of_its_cases():
    cases = "### Case 1: $t \\ge 0$\nThen $|t| = t$.\n\n### Case 2: $t < 0$\nThen $|t| = -t$. ∎\n"
    [entry] = reader.read_text(f"**Lemma.** {REAL}\n\n**Proof.**\n\n{cases}\n### Case 3\nSo $t^2 = 1$.", "notes.md")
    assert [list(map(text, step.given)) for step in entry.lemma.steps] == [["t ≥ 0"], ["t < 0"]]


@pytest.mark.parametrize("value", ["dy/dw_3", r"\frac{dy}{dt}", r"\frac{d}{dt} y", r"\frac{d^2 y}{dt^2}", "E_t[y]"])
def test_derivatives_and_expectations_are_no_products(read, value):
    assert read(rf"Let $t, y, w_3 \in \mathbb{{R}}$. Then ${value} \le 1$.").fault.unsupported


def test_a_number_named_d_may_be_divided(read):
    assert read(r"Let $d > 0$. Then $\frac{d}{d + 1} \le d/d$.").claims == ["d/(d + 1) ≤ d/d"]


def test_a_message_names_a_symbol_as_it_is_written(read):
    assert read(r"Let $f : H \to \mathbb{R}$. Then $f(x^*) \le f(0)$.").doubts == ["x* is not declared"]


@pytest.mark.parametrize(("depth", "is_closed"), [(MAX_GROUP_DEPTH, True), (MAX_GROUP_DEPTH + 1, False)])
def test_the_search_for_a_closing_brace_is_bounded(depth, is_closed):
    tokens = tokenize("{" * depth + "}" * depth, comments=False)
    assert (argument(tokens, 0)[1] == len(tokens)) == is_closed


def test_a_missing_include_is_a_source_only_within_the_project(tmp_path):
    main = tmp_path.resolve() / "paper" / "main.tex"
    main.parent.mkdir()
    main.write_text(rf"\input{{parts/later}}\input{{../outside}}\begin{{lemma}}{REAL}\end{{lemma}}")
    assert set(make_plan([str(main)], Options()).sources) == {main, main.parent / "parts" / "later.tex"}


@pytest.mark.parametrize(("index", "count"), [("T", 2), ("k", 1)])
def test_a_hypothesis_at_a_capital_index_may_be_for_that_one_alone(read, index, count):
    found = read(rf"Let $(a_i)$ be a sequence in $\mathbb{{R}}$. Suppose $a_{index} \le 1$. Then $a_0 \le 1$.")
    assert len(found.entry.readings) == count


def test_no_trial_counts_under_contradictory_assumptions(tmp_path):
    path = tmp_path / "notes.tex"
    path.write_text(
        r"\begin{lemma}Let $a > 0$ and $b \in \mathbb{R}$. Suppose $a t^2 \le b t$ and $t > 0$. Then $t \le b/a$."
        r"\end{lemma}\begin{proof}Suppose not. Then $a t > b$, a contradiction.\end{proof}"
    )
    [step] = check(path, timeout=6, jobs=1).results[0].steps
    assert (step.verdict, step.trials.admissible) == ("proved", 0)
    assert "contradict each other" in step.reason


def test_a_symbol_that_was_optimized_over_may_have_its_best_value(read):
    found = read(rf"Let $a \in \mathbb{{R}}$. {REAL}", r"Optimizing over $t$, we obtain $t^2 - t = -1/4 \le a^2$.")
    assert [bool(part.doubts) for part in found.parts] == [True, False]


def test_the_count_in_an_equation_between_functions_is_one_number(read):
    found = read(
        r"Let $f : \mathbb{R}^d \to \mathbb{R}$ be $L$-smooth. Suppose that $f = \frac1n \sum_{i=1}^n f_i$,"
        r" where each $f_i$ is convex. Then $f$ is convex."
    )
    assert found.hypotheses[-2:] == ["n ∈ ℕ", "for all u ∈ ℝ^d: f(u) = 1/n·(∑_{i=1}^n f_i(u))"]


@pytest.mark.parametrize(
    ("proof", "steps", "is_doubted"),
    [
        (r"$t \le t^2 \le t^4$.", ["t ≤ t²", "t² ≤ t⁴"], False),
        (r"$t \le t^2$ by convexity.", ["t ≤ t²"], False),
        (r"$t \le 0$.", ["t ≤ 0"], True),
        (r"$0 < t < 1$: here $t^2 \le t$.", ["t² ≤ t"], True),
    ],
)
def test_an_inequality_that_opens_a_sentence_is_not_lost(read, proof, steps, is_doubted):
    found = read(REAL, proof)
    assert found.steps == steps
    assert {bool(part.doubts) for part in found.parts} == {is_doubted}
