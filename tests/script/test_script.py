"""A counterexample's script runs on SymPy and mpmath alone, confirms it, and stops when it is altered."""

import ast
import re
import subprocess
import sys

import pytest
from typer.testing import CliRunner

from verify import properties as has
from verify import reader, refuter
from verify.certifier import Instance, Region, certify
from verify.cli import app
from verify.engine import library
from verify.script import script
from verify.terms import REAL, Goal, Subset, as_term
from verify.terms.build import variable

FALSE_STATEMENTS = {
    "functions": r"Let $f : H \to \mathbb{R}$ be convex and $L$-smooth. Let $x, y \in H$."
    r" Then $f(y) \le f(x) + \langle \nabla f(x), y - x \rangle + \frac{L}{3}\|y - x\|^2$.",
    "two dimensions": r"Let $x, y \in H$. Then $|\langle x, y \rangle| = \|x\| \|y\|$.",
    "operators": r"Let $A : H \to H$ be linear. Let $x \in H$. Then $\|A x\| = \|A^* x\|$.",
    "operator norm": r"Let $A : H \to H$ be linear. Let $x \in H$. Then $\|A x\| = \|A\| \|x\|$.",
    "sequences": r"Let $(a_k)$ be a sequence in $\mathbb{R}$. Define $a_{k+1} = a_k / 2$. Let $n \in \mathbb{N}$."
    r" Assume $a_0 = 1$. Then $\sum_{k=0}^{n} a_k \le 19/10$.",
    "chance": r"Let $Z$ be a real random variable. Then $\mathbb{E}[Z^2] \le (\mathbb{E}[Z])^2$.",
    "integrals": r"Let $a \in \mathbb{R}$. Then $\int_0^1 (t - a)^2 \, dt \ge 1/10$.",
    "transcendental": r"Let $t \in \mathbb{R}$. Then $\exp(t) \le 1 + t + t^2$.",
}


def script_of(goal):
    return script(refuter.hunt(goal, refuter.Settings(), 20).counterexample)


def document_script(statement):
    (entry,) = reader.read_text(rf"\begin{{lemma}} {statement} \end{{lemma}}", "notes.tex")
    return script_of(entry.lemma.goal())


def output_of(source, capsys):
    exec(source, {})
    return capsys.readouterr().out


@pytest.mark.parametrize("kind", FALSE_STATEMENTS)
def test_it_checks_every_hypothesis_and_the_conclusion(kind, capsys):
    output = output_of(document_script(FALSE_STATEMENTS[kind]), capsys)
    assert "not checked" not in output
    assert output.splitlines()[-1].startswith("is false: ")


def test_it_runs_alone_and_imports_only_sympy_and_mpmath(tmp_path):
    erratum = next(lemma for lemma in library() if lemma.id == "erratum-3")
    source = script_of(erratum.goal(erratum.steps[1]))
    imports = [node for node in ast.walk(ast.parse(source)) if isinstance(node, ast.Import | ast.ImportFrom)]
    assert {getattr(node, "module", None) or node.names[0].name for node in imports} <= {"sympy", "mpmath"}
    (tmp_path / "example.py").write_text(source, encoding="utf-8")
    run = subprocess.run([sys.executable, "example.py"], cwd=tmp_path, capture_output=True, encoding="utf-8")
    assert run.returncode == 0
    assert "holds at the points tried: F is K_F-BJ on D" in run.stdout
    assert "not checked" not in run.stdout


@pytest.mark.parametrize(("constant", "line"), [("0", "f is L-smooth"), ("10**6", "f(y) ≤")])
def test_it_stops_when_a_hypothesis_fails_or_the_conclusion_holds(constant, line, capsys):
    altered = re.sub(r"(?m)^L = .*", f"L = S({constant})", document_script(FALSE_STATEMENTS["functions"]))
    with pytest.raises(SystemExit, match="1"):
        exec(altered, {})
    assert capsys.readouterr().out.splitlines()[-1].startswith(f"NOT CONFIRMED: {line}")


@pytest.mark.parametrize("name", ["lambda", "sign", "S", "x'); print('run'); ('", '"""\nprint("run")', "1", "ℓ"])
def test_a_name_is_never_code(name, capsys):
    a, b = variable(name), variable("l")
    instance = Instance({}, {a: (as_term(2).data,), b: (as_term(1).data,)})
    output = output_of(script(certify(Goal((b > 0,), a / b <= 1), instance)), capsys)
    assert "run" not in output.splitlines()
    assert "left  = 2.0" in output


@pytest.mark.parametrize(
    ("hypothesis", "altered"),
    [(has.nonempty_set, "[[(2, 1)]]"), (has.has_projection, "[[(2, 1)]]"), (has.bounded_set, "[[(1, None)]]")],
)
def test_a_property_of_a_set_is_checked_and_not_taken_for_granted(hypothesis, altered, capsys):
    a, D, one = variable("a"), variable("D", Subset(REAL)), as_term(1).data
    instance = Instance({}, {a: (one,), D: Region((((one, 2 * one),),))})
    source = script(certify(Goal((hypothesis(D), has.closed_set(D)), a < 0), instance))
    assert "not checked" not in output_of(source, capsys)
    with pytest.raises(SystemExit, match="1"):
        exec(re.sub(r"(?m)^D = .*", f"D = {altered}", source), {})


def test_the_command_writes_one_for_each_counterexample(tmp_path, capsys):
    lemma = r"\begin{lemma}\label{../Same name} Let $a > 0$. Then $a \le a^2$. \end{lemma}"
    for name in "first.tex", "second.tex":
        (tmp_path / name).write_text(lemma, encoding="utf-8")
    ran = CliRunner().invoke(app, ["check", str(tmp_path), "--scripts", str(tmp_path / "out"), "--jobs", "1"])
    assert ran.exit_code == 1
    written = sorted((tmp_path / "out").iterdir())
    assert [path.name for path in written] == ["same-name-claim-2.py", "same-name-claim.py"]
    assert output_of(written[0].read_text(encoding="utf-8"), capsys).endswith("is false: a ≤ a²\n")
