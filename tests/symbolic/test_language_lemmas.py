import inspect
import re
import subprocess
import sys
from pathlib import Path

import pytest

from verify.printing import text
from verify.symbolic import LG, LanguageError, Lemma, Space, cite, forall, grad, real, reals, to_term
from verify.terms import Reason

ROOT = Path(__file__).parents[2]
H = Space("H")
f, x = H.function("f"), H.vector("x")
L, a, t = reals("L a t")


def started():
    lemma = Lemma("one", "A title", erratum=True)
    lemma.assume(LG(f, L), 0 < a)
    return lemma


def test_the_statement_holds_what_was_written():
    lemma = started()
    y = lemma.define("y", x - a * grad(f, x))
    lemma.claim(f(y) <= f(x), by=["PL", Lemma("other"), cite("prop14", y=y, L=2 * L)])
    statement = lemma.statement()
    assert [text(h.formula) for h in statement.hypotheses] == ["f is L-smooth", "a > 0", "y := x − a·∇f(x)"]
    assert (statement.title, statement.erratum, statement.standard) == ("A title", True, False)
    bindings = (("y", to_term(y)), ("L", to_term(2 * L)))
    assert statement.reasons == (Reason("PL"), Reason("other"), Reason("prop14", bindings))
    assert Lemma.from_statement(statement).statement() == statement


def test_each_link_of_a_chain_has_its_own_line():
    line = inspect.currentframe().f_lineno
    lemma = Lemma("lines")
    lemma.assume(a > 0)
    with lemma.given(t > 0):
        chain = (
            lemma.chain(a)
            .lt(a + t, by="a reason long enough to keep every link of this chain on a line of its own")
            .eq(t + a)
        )
    lemma.have(a > -1)
    chain.ge(t)
    lemma.claim(a >= 0)
    statement = lemma.statement()
    steps = [(text(step.formula), step.source.line - line, step.continues) for step in statement.steps]
    assert steps == [
        ("a < a + t", 6, False),
        ("a + t = t + a", 7, True),
        ("a > −1", 9, False),
        ("t + a ≥ t", 10, False),
    ]
    assert (statement.source.file, statement.source.line) == (__file__, line + 1)
    assert statement.hypotheses[0].source.line == line + 2
    later = Lemma("later")
    assert sorted([later, lemma]) == [lemma, later]


def test_given_and_let_reach_only_their_own_steps():
    lemma = started()
    z = lemma.let("z", 1 / a)
    with lemma.given(t >= 0):
        with lemma.given(t <= 1):
            lemma.have(lemma.let("w", t / L) >= 0)
        lemma.have(lemma.let("w", t * z) >= 0)
    lemma.have(z > 0)
    lemma.claim(a >= 0)
    statement = lemma.statement()
    assert [list(map(text, step.given)) for step in statement.steps] == [
        ["z := 1/a", "t ≥ 0", "t ≤ 1", "w := t/L"],
        ["z := 1/a", "t ≥ 0", "w := t·z"],
        ["z := 1/a"],
    ]
    assert len(statement.hypotheses) == 2


def assume_inside_given(lemma):
    with lemma.given(t > 0):
        lemma.assume(t < 1)


@pytest.mark.parametrize(
    ("mistake", "message"),
    [
        (lambda lemma: lemma.statement(), "no claim"),
        (lambda lemma: (lemma.claim(a > 0), lemma.claim(a > 1)), "already has a claim"),
        (lambda lemma: (lemma.claim(a > 0), lemma.chain(a), lemma.statement()), "has no step"),
        (lambda lemma: lemma.assume(1 < 2), "evaluated to True"),
        (lambda lemma: lemma.assume(a), "expected a statement"),
        (lambda lemma: lemma.claim(f(H.vector("a")) > 0), "two meanings"),
        (lambda lemma: lemma.assume(real("mu") > real("μ")), "two meanings"),
        (lambda lemma: lemma.define("a", 2 * L), "two meanings"),
        (lambda lemma: lemma.claim(lemma.let("z", 1 / a) > 0), "use define"),
        (lambda lemma: forall(x, f(lemma.define("y", 2 * x)) > 0), "y is defined from x"),
        (lambda lemma: lemma.chain(x).le(a), "a comparison"),
        (lambda lemma: lemma.have(a > 0, by=3), "a reason is"),
        (lambda lemma: (lemma.claim(a > 0), cite(lemma, b=1)), "no variable named b"),
        (assume_inside_given, "outside"),
    ],
)
def test_a_mistake_in_a_lemma_is_named(mistake, message):
    with pytest.raises(LanguageError, match=message):
        mistake(started())


@pytest.fixture
def manual(tmp_path):
    examples = re.findall(r"```python\n(.*?)```", (ROOT / "docs/python.md").read_text(encoding="utf-8"), re.DOTALL)
    suite = tmp_path / "manual.py"
    suite.write_text("\n".join([*examples, "print(step.statement().id, len(between.statement().steps))"]), "utf-8")
    return suite


def test_the_manual_runs_and_exits_quietly(manual):
    code = "import runpy, sys; scope = runpy.run_path(sys.argv[1])"
    run = subprocess.run([sys.executable, "-c", code, manual], cwd=ROOT, capture_output=True, text=True, check=False)
    assert (run.stdout, run.stderr) == ("step 1\n", "")


def test_the_manual_passes_strict_typing_and_a_mistake_does_not(manual):
    source = manual.read_text("utf-8") + "\nx + L\n"
    manual.write_text(source, "utf-8")
    command = [sys.executable, "-m", "mypy", "--strict", "--follow-imports=silent", manual]
    run = subprocess.run(command, cwd=ROOT, capture_output=True, text=True, check=False)
    assert re.findall(r":(\d+): error", run.stdout) == [str(source.count("\n"))], run.stdout


def test_conditions_without_a_block_are_not_dropped():
    lemma = Lemma("loose")
    lemma.claim(a * a >= 0)
    lemma.given(a > 0)
    lemma.have(a >= 0)
    with pytest.raises(LanguageError, match="needs a block"):
        lemma.statement()
