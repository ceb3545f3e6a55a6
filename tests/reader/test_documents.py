import json
import re
import subprocess
import sys
from pathlib import Path

import pytest

import verify
from verify import reader
from verify.printing import text
from verify.reader.tokens import MAX_FILE_BYTES

FALSE = r"Let $a \in \mathbb{R}$. Then $a \ge 0$."
TRUE = r"Let $a \in \mathbb{R}$. Then $a^2 \ge 0$."
MANUAL = Path(__file__).parents[2] / "docs"
PAGES = ("input", "documents", "statements", "formulas", "proofs")


def lemma(statement, label="", proof=""):
    label = label and rf"\label{{{label}}}"
    return f"\\begin{{lemma}}{label}\n{statement}\n\\end{{lemma}}\n" + (
        proof and rf"\begin{{proof}}{proof}\end{{proof}}"
    )


def shape(entries):
    return [(text(each.lemma.claim), [step.source.line for step in each.lemma.steps]) for each in entries]


@pytest.mark.parametrize(
    ("heading", "proof", "name", "title"),
    [
        ("## Lemma 2 (One step)\n", "### Proof\n", "lemma-2", "One step"),
        ("# THEOREM 3.1: Rate {#rate}\n", "## proof\n", "rate", "Rate"),
        ("**Lemma.**\n", "*Proof.*\n", "lemma-1", ""),
        ("**Claim 4** (Sign).\n", "**Proof**:\n", "claim-4", "Sign"),
        ("> __Fact.__\n> ", "- _Proof._\n", "fact-1", ""),
    ],
)
def test_markdown(heading, proof, name, title):
    written = (
        f"{heading}{TRUE}\n\n{proof}$$\na^2\n=\na a\n- 0\n$$\n∎\n\nLater, $a = 1$.\n```\n**Lemma.** $1 < 0$\n```\n"
    )
    [entry] = reader.read_text(written, "a.md")
    assert (entry.lemma.id, entry.lemma.title) == (name, title)
    assert shape([entry]) == [("a² ≥ 0", [7])]
    assert text(entry.lemma.steps[0].formula) == "a² = a·a − 0"


def test_what_latex_does_not_print_is_not_read():
    hidden = lemma(FALSE)
    written = (
        f"\\newtheorem{{satz}}{{Theorem}}\\newcommand{{\\x}}{{{hidden}}}\\iffalse {hidden} \\fi % \\begin{{lemma}}\n"
        f"\\begin{{verbatim}}{hidden}\\end{{verbatim}}\\begin{{satz}}{TRUE}\\end{{satz}}\\end{{document}}{hidden}"
    )
    assert shape(reader.read_text(written, "a.tex")) == [("a² ≥ 0", [])]


def test_one_bad_lemma_loses_no_other():
    written = lemma("Then ${a$.") + r"\begin{lemma} Then $0 < 1$. " + lemma(TRUE, "same") + lemma(TRUE, "same")
    entries = reader.read_text(written, "a.tex")
    assert [each.readings[0].claim.fault is None for each in entries] == [False, False, True, True]
    assert len({each.lemma.id for each in entries}) == 4


def test_a_proof_goes_to_the_result_that_it_names():
    written = lemma(TRUE, "one") + lemma(TRUE) + r"\begin{proof}[Proof of \ref{one}] So $a^2 = a a$.\end{proof}"
    assert [len(each.lemma.steps) for each in reader.read_text(written, "a.tex")] == [1, 0]


@pytest.mark.parametrize(
    ("before", "after", "is_partial"),
    [
        ("We now bound a number. ", "", False),
        ("Here $z$ is a vector. ", "Now suppose that $a < 0$.", False),
        ("Throughout, numbers are positive. ", "", True),
        ("The number $a$ is positive. ", "", True),
        ("We write a star for the optimum. ", "", True),
        ("The step size is taken positive. ", "", True),
        (r"\begin{assumption}$a > 0$\end{assumption}", "", True),
        (r"\input{setting}", "", True),
        ("In this section we prove a bound. ", "It all starts from here, in this chapter.", False),
        ("", "Here $a$ is positive.", True),
    ],
)
def test_hypotheses_outside_the_result(read, before, after, is_partial):
    assert bool(read(FALSE, before=before, after=after).doubts) == is_partial


def test_a_redefined_command_is_not_given_its_usual_meaning(read):
    result = read(FALSE, r"So $a + 1 \ge 1$.", before=r"\renewcommand{\ge}{\le}")
    assert (result.claims, result.steps) == (["a ≤ 0"], ["a + 1 ≤ 1"])


def test_files_as_they_are_saved(tmp_path):
    written, path = lemma(TRUE, proof="\nSo $a^2 = a a$."), tmp_path / "a.tex"
    path.write_bytes(written.replace("\n", "\r\n").replace(" ", "\u00a0").replace(r"\ge", "≥").encode("utf-8-sig"))
    assert shape(reader.read_file(path)) == [("a² ≥ 0", [5])]
    for content, cause in (
        (written.encode("utf-16"), "not UTF-8"),
        (("é" + written).encode("latin-1"), "not UTF-8"),
        (b" " * (MAX_FILE_BYTES + 1), "larger than"),
    ):
        path.write_bytes(content)
        with pytest.raises(reader.Refused, match=cause):
            reader.read_file(path)


def test_verdicts_and_statuses(tmp_path):
    statements = {
        "true": (TRUE, "proved", 0),
        "false": (FALSE, "refuted", 1),
        "undeclared": (r"Then $a \ge 0$.", "undecided", 3),
        "needless": (r"Let $a \in \mathbb{R}$ be prime. Then $a^2 \ge 0$.", "proved", 0),
        "needed": (r"Let $a \in \mathbb{R}$ be prime. Then $a \ge 0$.", "undecided", 3),
        "both-true": (r"Let $L > 0$. Then $1/2L > 0$.", "proved", 0),
        "both-false": (r"Let $L > 0$. Then $1/2L < 0$.", "refuted", 1),
        "either": (r"Let $L > 1$. Then $1/2L < 1$.", "undecided", 3),
        "empty": (r"Let $0 < a < 0$. Then $a = 1$.", "vacuous", 1),
        "beyond": (r"Let $a \in \mathbb{R}$. Assume $\limsup_{k \to \infty} a > 0$. Then $a > 0$.", "unsupported", 3),
        "broken": (r"Let $a \in H$. Then $a \ge 0$.", "unreadable", 2),
    }
    (tmp_path / "a.tex").write_text("".join(lemma(each[0], name) for name, each in statements.items()))
    (tmp_path / "README.md").write_text("No results here.")
    report = verify.check(tmp_path, timeout=20, trials=200)
    assert not report.problems
    assert {each.id: (each.verdict, each.status) for each in report} == {k: v[1:] for k, v in statements.items()}
    for name in "undeclared", "needed", "either":
        assert report[name].claim.instance and report[name].claim.partial and not report[name].counterexample
    assert "prime" in report["needless"].unread[0].message


def test_the_command(tmp_path):
    def run(*arguments):
        command = [sys.executable, "-m", "verify", *arguments]
        return subprocess.run(command, cwd=tmp_path, capture_output=True, encoding="utf-8", check=False)

    written = lemma(TRUE, "lem:a", "\nSo $a^2 \\ge a$.\n") + "\n" + lemma("Then $1 + \\oops \\le \x1b[31m2$.", "b")
    (tmp_path / "a.tex").write_text(written)
    first, second = json.loads(run("check", "a.tex", "--format", "json").stdout)["results"]
    assert (first["file"], first["line"], first["claim_line"], first["verdict"]) == ("a.tex", 1, 2, "proved")
    assert [(step["line"], step["column"], step["verdict"]) for step in first["steps"]] == [(5, 9, "refuted")]
    assert [second["fault"][key] for key in ("file", "line", "column")] == ["a.tex", 8, 11]
    assert second["fault"]["message"] == "unknown command \\oops"

    shown = run("show", "a.tex:b")
    assert shown.returncode == 2
    assert "\x1b" not in shown.stdout and "lem:a" not in shown.stdout
    line, caret = shown.stdout.rstrip().splitlines()[-2:]
    assert line[caret.index("^") :].startswith("\\oops")
    assert run("check", "a.tex:b", "--fail-on", "refuted").returncode == 0


def test_the_examples_of_the_manual(tmp_path):
    manual = "".join(page.read_text("utf-8") for page in sorted(MANUAL.glob("*.md")) if page.stem in PAGES)
    examples = re.findall(r"```(latex|markdown)\n((?:(?!```).)*)```\n\nVerdicts: (.*?)\.", manual, re.DOTALL)
    assert len(examples) >= 4
    paths = [tmp_path / f"{n}.{'tex' if each[0] == 'latex' else 'md'}" for n, each in enumerate(examples)]
    for path, (_, written, _) in zip(paths, examples, strict=True):
        path.write_text(written, "utf-8")
    found = [[each.verdict for each in (result.claim, *result.steps)] for result in verify.check(paths, trials=300)]
    assert found == [re.findall(r"`(\w+)`", verdicts) for _, _, verdicts in examples]


@pytest.mark.parametrize(
    ("written", "file"),
    [
        (lemma(TRUE) + r"\begin{example} $1 < 2$ \end{example} \begin{proof} So $a = 1$. \end{proof}", "a.tex"),
        (f"## Lemma\n{TRUE}\n## Something else\n*Proof.* So $a = 1$.", "a.md"),
    ],
)
def test_a_proof_of_something_else_is_not_attached(written, file):
    [entry] = reader.read_text(written, file)
    assert entry.readings[0].steps == ()
    assert "may be of another result" in entry.unread[0].message


@pytest.mark.parametrize(
    ("title", "is_partial"), [("Descent under smoothness", False), ("Convex case", True), (r"under \ref{a1}", True)]
)
def test_a_title_may_state_a_hypothesis(read, title, is_partial):
    assert bool(read(f"[{title}] {FALSE}").doubts) == is_partial
