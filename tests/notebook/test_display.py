import re
import subprocess
import sys
from fractions import Fraction
from importlib import import_module

import pytest
from IPython.core.error import UsageError
from IPython.core.interactiveshell import InteractiveShell
from traitlets.config import Config

from verify import Counterexample, Lemma, Outcome, Problem, Report, Result, Space, Verdict, norm, reader, real
from verify.notebook import SHOWN
from verify.notebook.cells import as_document
from verify.probing.findings import Bracket, Change, End, Necessity, Probe, ProbeReport, Repairs, Sharpness

MARKUP = "<img src=x>\x1b[31m"


@pytest.fixture(scope="module")
def shell(tmp_path_factory):
    config = Config({"HistoryManager": {"enabled": False}})
    with pytest.MonkeyPatch.context() as patch:
        patch.setitem(sys.modules, "__main__", sys.modules["__main__"])  # which a shell replaces
        shell = InteractiveShell.instance(config=config, ipython_dir=str(tmp_path_factory.mktemp("ipython")))
        shell.run_line_magic("load_ext", "verify")
        yield shell
        InteractiveShell.clear_instance()


def shown(shell, value):
    formats, _ = shell.display_formatter.format(value)
    return formats["text/html"].partition("</style>")[2], formats["text/plain"]


def test_importing_verify_does_not_load_ipython():
    code = "import sys, verify, verify.notebook; verify.Report; sys.exit('IPython' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", code], check=False).returncode == 0


def test_each_type_is_registered_under_the_module_that_defines_it():
    for module, names in SHOWN.items():
        assert {getattr(import_module(module), name).__module__ for name in names} == {module}


def test_formulas_are_mathml(shell, capsys):
    x = Space("H").vector("x")
    for value in (norm(x) / 2, x / 2, norm(x) / 2 <= 1):
        html, text = shown(shell, value)
        assert "<math>" in html
        assert text == str(value)
    assert capsys.readouterr() == ("", "")


def test_a_lemma_is_shown_before_it_is_finished_and_with_no_verdict(shell):
    a, lemma = real("a"), Lemma("draft", "A title")
    lemma.assume(a > 1)
    assert all("no claim yet" in each and "Then" not in each for each in shown(shell, lemma))
    lemma.claim(a > 0)
    html, text = shown(shell, lemma.chain(a).gt(1))
    assert text.splitlines() == ["draft: A title", "  Let a ∈ ℝ", "  Assume a > 1", "  Then a > 0", "  1. a > 1"]
    assert "in 1 step" in html
    assert not any(verdict in html for verdict in Verdict)


def test_text_stays_text_in_every_type(shell):
    found = Counterexample(1, ((MARKUP, MARKUP),), MARKUP, "1", "0", script=MARKUP, holds=((MARKUP, MARKUP),))
    refuted = Outcome(MARKUP, 1, Verdict.REFUTED, given=(MARKUP,), counterexample=found)
    proved = Outcome(MARKUP, 1, Verdict.PROVED, conditions=(MARKUP,))
    result = Result(MARKUP, MARKUP, MARKUP, 1, refuted, (proved,), hypotheses=(MARKUP,))
    change = Change("the claim", "sign", MARKUP, MARKUP, True, proved)
    probe = Probe(
        result,
        (Necessity(MARKUP, (MARKUP,), refuted),),
        (Sharpness(MARKUP, 1.0, found.values, Fraction(1, 2), refuted), Sharpness(MARKUP)),
        Bracket(MARKUP, False, End(Fraction(1, 4), proved), End(Fraction(1, 8), refuted), MARKUP),
        (Repairs("the claim", refuted, (change,)), Repairs("step 1", refuted)),
        (change,),
        (MARKUP,),
    )
    problems = (Problem(MARKUP, MARKUP),)
    reports = Report((result, result), problems), Report((), problems), ProbeReport((probe,), problems)
    for value in (found, refuted, result, probe, *reports, Lemma("a", MARKUP)):
        html, text = shown(shell, value)
        assert "&lt;img" in html
        assert "<img" not in html
        assert "<img src=x>" in text
        assert "\x1b" not in html + text
    assert all("etween 0.125 and 0.25" in each for each in shown(shell, probe))


def test_every_style_is_inside_the_scope(shell):
    html = shell.display_formatter.format(real("a"))[0]["text/html"]
    styles = re.sub(r"/\*.*?\*/", "", re.search(r"<style>(.*)</style>", html, re.DOTALL)[1])
    scope, _, inside = styles.removesuffix("}").partition("{")
    assert scope.strip() == ".verify-output.verify-output"
    assert ":root" not in inside
    while (flatter := re.sub(r"\{[^{}]*\}", "", inside)) != inside:
        inside = flatter
    assert not set("{}") & set(inside)


STATEMENT, STEP = "Let $a > 1$. Then $a^2 > a$.", "$a^2 = a \\cdot a$."


@pytest.mark.parametrize(
    ("cell", "name", "line"),
    [
        (f"\\begin{{lemma}}{STATEMENT}\\end{{lemma}}\n\\begin{{proof}}{STEP}\\end{{proof}}", "cell.tex", 3),
        (f"**Lemma.** {STATEMENT}\n\n*Proof.* {STEP}", "cell.md", 4),
        (f"{STATEMENT}\n\\begin{{proof}}\n{STEP}\n\\end{{proof}}", "cell.tex", 4),
        (f"{STATEMENT} Proof: {STEP}", "cell.tex", 2),
        (f"\ufeff{STATEMENT}\r\n\r\n**Proof.** {STEP} % done", "cell.tex", 4),
        (f"{STATEMENT} % Proof. No\n\\emph{{Proof.}}\n{STEP}", "cell.tex", 4),
        (f"\\newcommand{{\\sq}}[1]{{\n#1^2}}\n{STATEMENT}\nProof\n$\\sq{{a}} = a \\cdot a$.", "cell.tex", 6),
    ],
)
def test_each_way_to_write_a_cell_gives_the_same_lemma(cell, name, line):
    source = as_document(cell)
    [entry] = reader.read_text(source.text, source.name)
    [step] = entry.readings[0].steps
    assert (source.name, source.lines[step.line - 1][0]) == (name, line)
    assert not (entry.unread or step.fault or step.doubts or entry.readings[0].claim.doubts)
    assert ["", "", *cell.splitlines()][line][step.column - 1] == "="


def test_a_cell_gives_its_report_with_the_places_of_the_cell(shell):
    cell = f"%%verify --as kept --timeout 30 --seed 7\n{STATEMENT}\n\nProof. We have $a^2 = a$.\nAlso $a < \\oops$.\n"
    report = shell.run_cell(cell).result
    assert report is shell.user_ns["kept"]
    assert dict(report.settings).items() >= {("timeout", 30), ("seed", 7)}
    [result] = report
    wrong, unread = result.steps
    assert (result.verdict, wrong.verdict, result.place_of(wrong)) == ("proved", "refuted", "cell.tex:4:21")
    assert (unread.fault.file, unread.fault.line) == ("cell.tex", 5)
    assert all("cell.tex:4:21" in each for each in shown(shell, report))
    assert "verify-" not in repr(report)


def test_an_empty_cell_says_so(shell):
    report = shell.run_cell_magic("verify", "", "% nothing\n")
    assert not report.ok
    assert all("cell.tex: nothing to check" in each for each in shown(shell, report))


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ("--timeout 0", "--timeout must be above 0"),
        ("--max-dim 0", "--max-dim must be"),
        ("--timeout {1+1}", "invalid float value"),
        ("--as 2x", "name of a variable"),
        ("--fast", "unrecognized arguments"),
        ("--preamble 'a", "No closing quotation"),
    ],
)
def test_a_bad_option_is_a_usage_error(shell, options, message):
    with pytest.raises(UsageError, match=message):
        shell.run_cell_magic("verify", options, STATEMENT)
