"""The mark that each kind of answer earns. They are judged in this process, which proves the library once."""

from functools import cache

import pytest

from verify.classroom import find_submissions, read_exercise, steps
from verify.classroom.marking import mark_answer
from verify.prover.lemmas import OUT_OF_BUDGET
from verify.prover.limited import LimitedProver

DESCENT = r"""\begin{lemma}\label{step}
Let $f : H \to \mathbb{R}$ be convex and differentiable. Let $x, z \in H$ and $0 < \alpha \le 1$.
Define $y = x - \alpha \nabla f(x)$.
Then $\|y - z\|^2 \le \|x - z\|^2 - 2\alpha (f(x) - f(z)) + \alpha \|\nabla f(x)\|^2$.
\end{lemma}
"""
START = r"\|y - z\|^2"
EXPANDED = r"\|x - z\|^2 - 2\alpha \langle \nabla f(x), x - z \rangle + \alpha^2 \|\nabla f(x)\|^2"
CONVEX = r"\|x - z\|^2 - 2\alpha (f(x) - f(z)) + \alpha^2 \|\nabla f(x)\|^2"
END = r"\|x - z\|^2 - 2\alpha (f(x) - f(z)) + \alpha \|\nabla f(x)\|^2"
CLAIM = rf"{START} \le {END}"
CHAIN = rf"\[ {START} = {EXPANDED} \le {CONVEX} \le {END} \]"
SLIP = CHAIN.replace(r"\alpha^2", r"\alpha^3", 1)
WIDER = DESCENT.replace(r"0 < \alpha \le 1", r"\alpha = 1")


def lemma(statement):
    return rf"\begin{{lemma}}{statement}\end{{lemma}}" + "\n"


def proof(text):
    return "\\begin{proof}\n" + text + "\n\\end{proof}\n"


MEANS = lemma(r"Let $a, b \in \mathbb{R}$. Then $ab \le \frac{a^2 + b^2}{2}$.")
GAIN = r"1 - c \alpha (2 - L \alpha) \ge 1 - \frac{c}{L}"
EXPANSION = r"1 - c \alpha (2 - L \alpha) = 1 - 2 c \alpha + c L \alpha^2"
BEST = lemma(rf"Let $L > 0$, $c > 0$ and $\alpha \in \mathbb{{R}}$. Then ${GAIN}$.")
LAW = lemma(r"Let $x, y \in H$. Then $\|x + y\|^2 + \|x - y\|^2 = 2\|x\|^2 + 2\|y\|^2$.")
PLUS = r"\|x + y\|^2 = \|x\|^2 + 2\langle x, y \rangle + \|y\|^2"
MINUS = r"\|x - y\|^2 = \|x\|^2 - 2\langle x, y \rangle + \|y\|^2"
MONOTONE = lemma(
    r"Let $f : H \to \mathbb{R}$ be convex and differentiable. Let $x, y \in H$. "
    r"Then $\langle \nabla f(x) - \nabla f(y), x - y \rangle \ge 0$."
)
TANGENTS = (
    r"We have $f(y) \ge f(x) + \langle \nabla f(x), y - x \rangle$ "
    r"and $f(x) \ge f(y) + \langle \nabla f(y), x - y \rangle$. Adding them gives the claim."
)
DECAY = lemma(
    r"Let $(a_k)$ be a sequence of real numbers and $0 \le q \le 1$. "
    r"Assume $a_{k+1} \le q a_k$ for all $k \ge 0$. Then $a_k \le q^k a_0$ for all $k \ge 0$."
)
INDUCTION = r"By induction. Base case $k = 0$: $a_0 = q^0 a_0$. Suppose the claim holds for $k$. Then "
NORMS = lemma(r"Let $u, v \in H$ and assume $\|u\|^2 \le \langle u, v \rangle$. Then $\|u\| \le \|v\|$.")
DIVIDING = r"$\|u\|^2 \le \langle u, v \rangle \le \|u\| \|v\|$. Now divide by the norm."
RATE = lemma(
    r"Let $f : H \to \mathbb{R}$ be $L$-smooth and $\mu$-PL. Let $L > 0$ and $x \in H$. "
    r"Define $y = x - \frac{1}{L} \nabla f(x)$. Then $f(y) - f^* \le (1 - \mu/L)(f(x) - f^*)$."
)
GAP, SHRUNK = "f(y) - f^*", r"(1 - \mu/L)(f(x) - f^*)"
DECREASE = rf"{GAP} \le f(x) - f^* - \frac{{1}}{{2L}} \|\nabla f(x)\|^2"
RATIOS = lemma(r"Let $a > 0$ and $b > 0$. Then $a/b + b/a \ge 2$.")
DISC = lemma(r"Let $x, y \in \mathbb{R}$. Assume $x^2 + y^2 \le 2$. Then $x + y \le 2$.")

CORRECT = {
    "an expansion, and then the claim": (DESCENT, f"${START} = {EXPANDED}$. By convexity, ${CLAIM}$."),
    "a property contradicted": (
        RATE,
        rf"Suppose not. Then ${SHRUNK} < {DECREASE}$, so $\|\nabla f(x)\|^2 < 2\mu (f(x) - f^*)$. This contradicts PL.",
    ),
    "a hypothesis contradicted": (
        DISC,
        r"Suppose not. Then $x^2 + y^2 = (x - 1)^2 + (y - 1)^2 + 2(x + y) - 2 \ge 2(x + y) - 2 > 2$. "
        "This contradicts the hypothesis.",
    ),
    "the statement and its proof": (DESCENT, DESCENT + proof(CHAIN)),
    "only a proof": (DESCENT, proof(CHAIN)),
    "bare prose": (DESCENT, f"Expanding and using convexity, {CHAIN}"),
    "the claim announced and concluded": (DESCENT, f"We want to show ${CLAIM}$. {CHAIN} Hence ${CLAIM}$."),
    "separate facts": (
        DESCENT,
        rf"We have ${START} = {EXPANDED}$ and $f(x) - f(z) \le \langle \nabla f(x), x - z \rangle$. So ${CLAIM}$.",
    ),
    "two facts in a step": (DESCENT, rf"\[ {START} = {EXPANDED} \le {END} \]"),
    "one fact in each step": ("% grade: step 1\n" + DESCENT, CHAIN),
    "a square": (MEANS, r"$0 \le (a - b)^2 = a^2 - 2ab + b^2$, so $ab \le \frac{a^2 + b^2}{2}$."),
    "a square, in one line": (MEANS, r"Since $(a - b)^2 \ge 0$, we get $ab \le \frac{a^2 + b^2}{2}$."),
    "a completed square": (
        BEST,
        rf"${EXPANSION} = 1 - \frac{{c}}{{L}} + \frac{{c}}{{L}} (1 - L\alpha)^2 \ge 1 - \frac{{c}}{{L}}$.",
    ),
    "contradiction": (MEANS, r"Suppose not. Then $(a - b)^2 = a^2 + b^2 - 2ab < 0$, a contradiction."),
    "an identity": (LAW, f"Add ${PLUS}$ and ${MINUS}$."),
    "adding": (MONOTONE, TANGENTS),
    "induction": (DECAY, INDUCTION + r"$a_{k+1} \le q a_k \le q \cdot q^k a_0 = q^{k+1} a_0$."),
    "dividing": (NORMS, DIVIDING),
}
INCORRECT = {
    "a slip": (DESCENT, SLIP),
    "a slip that a changed hypothesis hides": (DESCENT, WIDER + proof(SLIP)),
    "a slip that a comment hides": (DESCENT, "% verify: assume $\\alpha = 1$\n" + DESCENT + proof(SLIP)),
    "a redefined sign": (DESCENT, r"\renewcommand{\le}{\ge}" + CHAIN),
}
INCOMPLETE = {
    "scaled by a constant": (RATE, rf"$L({GAP}) \le (L - \mu)(f(x) - f^*)$, so ${GAP} \le {SHRUNK}$."),
    "multiplied out": (
        RATE,
        rf"$f(y) - f^* = f(x - \nabla f(x)/L) - f^* \le f(x) - f^* - \frac{{\mu}}{{L}}(f(x) - f^*) = {SHRUNK}$",
    ),
    "padded with terms that cancel": (
        RATE,
        rf"${GAP} = {GAP} + \langle x, x + y \rangle - \|x\|^2 - \langle x, y \rangle \le {SHRUNK}$",
    ),
    "two facts, over the limit": ("% grade: step 1\n" + DESCENT, rf"\[ {START} = {EXPANDED} \le {END} \]"),
    "stops after one step": (DESCENT, rf"\[ {START} = {EXPANDED} \]"),
    "stops before the last": (DESCENT, rf"\[ {START} = {EXPANDED} \le {CONVEX} \]"),
    "an added assumption": (DESCENT, rf"Suppose $\alpha = 1$. Then {SLIP}"),
    "restated": (DESCENT, f"Clearly ${CLAIM}$."),
    "padded": (DESCENT, rf"$\|x\|^2 \ge 0$ and $\alpha \le 1$, so ${START} = {START} \le {END} + 0 = {END}$."),
    "rearranged": (DESCENT, rf"$2 \|z - y\|^2 - 2({END}) \le 0$, so ${CLAIM}$."),
    "disguised, after a true but idle fact": (
        DESCENT,
        r"$\|x + z\|^2 \le 2\|x\|^2 + 2\|z\|^2$. So $2\alpha (f(x) - f(z)) + \|y - z\|^2 \le \|x - z\|^2 "
        r"+ \frac{1}{\alpha} \|y - x\|^2$, as required.",
    ),
    "assumed": (DESCENT, f"Assume ${CLAIM}$. Then ${CLAIM}$."),
    "denied": (DESCENT, "Suppose not. Then $1 < 0$, a contradiction."),
    "cited": (DESCENT, DESCENT + proof(r"By Lemma~\ref{step}.")),
    "a helper that restates it": (
        DESCENT,
        DESCENT.replace("{step}", "{mine}") + DESCENT + proof(rf"By \ref{{mine}}, ${CLAIM}$."),
    ),
    "empty": (DESCENT, ""),
    "no proof": (DESCENT, DESCENT),
    "a square's inequality, assumed": (BEST, rf"Assume that ${GAIN}$. Then ${GAIN}$, as required."),
    "a square in one case only": (BEST, rf"If $\alpha = 0$, then ${GAIN}$."),
    "a square that is never completed": (BEST, f"${EXPANSION}$."),
    "no square": (MEANS, r"$a^2 \ge 0$ and $2ab \le a^2 + b^2$."),
    "half an identity": (LAW, f"We have ${PLUS}$."),
    "an identity, restated": (LAW, r"$\|x + y\|^2 = 2\|x\|^2 + 2\langle y, y \rangle - \|y - x\|^2$"),
    "the lemma that is the claim": (
        MONOTONE,
        r"By monotone-gradient, $\langle \nabla f(x), x - y \rangle \ge \langle \nabla f(y), x - y \rangle$.",
    ),
    "a lemma that is not allowed": ("% grade: allow none\n" + MONOTONE, TANGENTS),
    "induction with no step": (DECAY, INDUCTION + r"$a_{k+1} \le q^{k+1} a_0$."),
    "a forbidden rule": ("% grade: forbid cauchy-schwarz\n" + NORMS, DIVIDING),
}
REVIEW = {
    "an expansion that is of no use": (DESCENT, rf"${START} = \|y\|^2 - 2\langle y, z \rangle + \|z\|^2 \le {END}$"),
    "the last step in words": (RATE, f"${DECREASE}$. Now the PL inequality gives the claim."),
    "all in words": (RATIOS, "Apply AM-GM to $a/b$ and $b/a$, whose product is $1$."),
    "a common denominator": (RATIOS, r"$a/b + b/a = \frac{a^2 + b^2}{ab} \ge \frac{2ab}{ab} = 2$."),
    "a scalar claim, padded": (DISC, r"$x + y = (x + 1)^2 - x^2 - x - 1 + y \le 2$."),
    "half left to symmetry": (DISC, r"$2x \le x^2 + 1$. Similarly for $y$. Hence $x + y \le 2$."),
    "no word before the steps": (DISC, r"$x \le (x^2 + 1)/2$ and $y \le (y^2 + 1)/2$. So $x + y \le 2$."),
    "a hypothesis just denied": (DISC, "Suppose not. Then $x^2 + y^2 > 2$. This contradicts the hypothesis."),
    "unreadable": (DESCENT, CHAIN + r" and $\frac{x}{ \le$."),
}
ANSWERS = {"correct": CORRECT, "incorrect": INCORRECT, "incomplete": INCOMPLETE, "review": REVIEW}


@pytest.fixture(scope="module")
def marked(tmp_path_factory):
    folder = tmp_path_factory.mktemp("judgement")

    @cache
    def exercise(text):
        (folder / "exercise.tex").write_text(text)
        return read_exercise(folder / "exercise.tex")

    def mark(statement, answer):
        (folder / "answer.tex").write_text(answer)
        [found] = mark_answer((exercise(statement), 120), (find_submissions(folder / "answer.tex")[0], 0))
        return found

    return mark


@pytest.mark.parametrize(("status", "name"), [(status, name) for status in ANSWERS for name in ANSWERS[status]])
def test_each_kind_of_answer(marked, status, name):
    mark = marked(*ANSWERS[status][name])
    assert mark.status == status, mark.reason
    assert mark.score == {"correct": 1, "review": None}.get(status, 0)


def test_the_first_false_step_has_its_counterexample(marked):
    mark = marked(DESCENT, "\n\n" + SLIP)
    assert (mark.step, mark.wrong_step.line) == (0, 3)
    assert mark.wrong_step.counterexample
    assert mark.mistake == marked(DESCENT, proof(SLIP)).mistake


def test_a_step_that_is_too_large_to_expand_says_so(marked):
    mark = marked(MEANS, r"We have $(a + b)^{1000} = ((a + b)^{500})^2$.")
    assert (mark.status, mark.wrong_step.reason) == ("review", "the formula is too large")


def test_a_search_that_runs_out_of_time_gives_no_zero(marked, monkeypatch):
    answer = r"Since $(a - b)^2 \ge 0$, we get $ab \le \frac{a^2 + b^2}{2}$."
    attempt = LimitedProver.attempt

    def slow_after_one_step(self, lemma, step, *rest):
        return OUT_OF_BUDGET if step != 0 else attempt(self, lemma, step, *rest)

    monkeypatch.setattr(steps, "_SEARCHES", {})
    monkeypatch.setattr(LimitedProver, "attempt", slow_after_one_step)
    mark = marked(MEANS, answer)
    assert (mark.status, mark.score) == ("review", None)
