"""Input past a limit gets an answer with its place, and costs no other result."""

import json
import re
import subprocess
import sys

import pytest

from verify import reader
from verify.printing import text
from verify.reader import entries, latex, timing
from verify.reader.tokens import MAX_NESTING

DEEP = 10_000
MACROS = r"\newcommand\sq[1]{#1^2}\newcommand\norm[1]{\|#1\|}"
GOOD = r"Let $a \in \mathbb{R}$. Then $\sq{a} \ge 0$."


def lemma(statement):
    return f"\\begin{{lemma}}\n{statement}\n\\end{{lemma}}\n"


def before_a_good_one(statement, preamble=""):
    """Its fault, which is on line 2."""
    bad, good = reader.read_text(MACROS + preamble + lemma(statement) + lemma(GOOD), "a.tex")
    assert text(good.lemma.claim) == "a² ≥ 0"
    fault = bad.readings[0].claim.fault
    assert fault is None or fault.line == 2
    return fault and bad.sources.explained(fault).message


def nested(opening, closing, depth):
    return f"Let $x > 0$. Then ${opening * depth}x{closing * depth} > 0$."


@pytest.mark.parametrize(
    ("opening", "closing"),
    [("(", ")"), ("[", "]"), ("{", "}"), ("|", "|"), (r"\left(", r"\right)"), (r"\frac1{", "}"), (r"\norm{", "}")],
)
def test_brackets_ten_thousand_deep(opening, closing):
    assert re.search("more than [0-9]", before_a_good_one(nested(opening, closing, DEEP)))


@pytest.mark.parametrize(("opening", "closing"), [("(1+2", ")"), (r"\frac{1}{1+", "}"), ("x^{1+", "}")])
def test_the_limit_on_nesting_is_exact(opening, closing):
    assert before_a_good_one(nested(opening, closing, MAX_NESTING)) is None
    assert f"more than {MAX_NESTING} deep" in before_a_good_one(nested(opening, closing, MAX_NESTING + 1))


def test_environments_ten_thousand_deep():
    written = r"\begin{a}" * DEEP + r"\end{a}" * DEEP + MACROS + lemma(GOOD)
    assert [text(each.lemma.claim) for each in reader.read_text(written, "a.tex")] == ["a² ≥ 0"]


def test_a_sum_of_a_hundred_thousand_terms():
    assert "more than 5,000 symbols" in before_a_good_one(f"Let $x > 0$. Then ${'x+' * 100_000}x > 0$.")


def test_a_power_of_powers_of_an_operator():
    statement = rf"Let $A : H \to H$ be linear. Then $\|{'(' * 12}A{')^8' * 12}\| \ge 0$."
    assert "more than 100,000 symbols" in before_a_good_one(statement)


@pytest.mark.parametrize(
    "definitions",
    [
        r"\def\a{\a\a}",
        r"\def\a{\b}\def\b{\a}",
        "".join(f"\\def\\{a}{{{(chr(92) + b) * 10}}}" for a, b in zip("abcdefghi", "bcdefghi,", strict=True)),
    ],
    ids=["recursive", "mutual", "bomb"],
)
def test_a_macro_without_end(definitions):
    assert "nested more than 50 deep, or gives over" in before_a_good_one(
        "Then $" + r"\a" * 500 + " > 0$.", definitions
    )


@pytest.mark.parametrize(
    "text_before",
    [
        ">" * DEEP + " x",
        "- " * DEEP + "x",
        "".join("  " * depth + "- x\n" for depth in range(12)),
        "".join("\t" * depth + "- - x\n" for depth in range(100)),
        "::: {.aside}\n" * DEEP + ":::\n" * DEEP,
        "# Example {#" + "a" * 40_000,
    ],
    ids=["quotes", "bullets", "list", "tabs", "divs", "anchor"],
)
def test_deep_markdown_hides_no_later_heading(text_before):
    [entry] = reader.read_text(f"{text_before}\n\n# Lemma\n${MACROS}$\n\n# Lemma\n{GOOD}", "a.md")[1:]
    assert text(entry.lemma.claim) == "a² ≥ 0"


def backtrack(*_):
    re.match("(a+)+b", "a" * 100)


@pytest.mark.skipif(sys.platform == "win32", reason="the limits on time need signals")
def test_reading_that_would_never_end_is_stopped(monkeypatch):
    read_statement = entries.read_statement
    with monkeypatch.context() as patched:

        def stuck_once(*_):
            patched.undo()
            backtrack()

        patched.setattr(entries, "read_statement", stuck_once)
        patched.setattr(timing, "RESULT_SECONDS", 0.05)
        bad, good = reader.read_text(MACROS + lemma(GOOD) * 2, "a.tex")
    assert entries.read_statement is read_statement
    assert "takes more than the limit" in bad.readings[0].claim.fault.message
    assert text(good.lemma.claim) == "a² ≥ 0"

    monkeypatch.setattr(timing, "DOCUMENT_SECONDS", 0)
    [late] = reader.read_text(lemma(GOOD), "a.tex")
    assert "this document takes more than" in late.readings[0].claim.fault.message

    monkeypatch.setattr(timing, "LAYOUT_SECONDS", 0.05)
    monkeypatch.setattr(latex, "layout", backtrack)
    with pytest.raises(reader.Refused, match="not found within the limit"):
        reader.read_text("", "a.tex")


def test_huge_files_and_powers_cost_no_other_result(tmp_path):
    with (tmp_path / "huge.tex").open("wb") as file:
        file.truncate(200 * 2**20)
    (tmp_path / "line.md").write_text("x" * 5_000_000)
    powers = [r"Let $x > 1$. Then $x^{10^{10}} \ge x$.", r"Let $a, b, c, d > 0$. Then $(a+b+c+d)^{1000} < 0$."]
    (tmp_path / "a.tex").write_text(MACROS + "".join(map(lemma, [*powers, GOOD])) + r"\input{huge}\input{a}")
    command = [sys.executable, "-m", "verify", "check", "--format", "json", "--jobs", "1", "--timeout", "10"]
    done = subprocess.run([*command, "line.md", "a.tex"], cwd=tmp_path, capture_output=True, check=False)
    report = json.loads(done.stdout)
    tower, power, good = (each["verdict"] for each in report["results"])
    assert tower in ("proved", "undecided") and (power, good) == ("refuted", "proved")
    assert sorted((each["file"], each["message"].split(": ")[-1]) for each in report["problems"]) == [
        ("a.tex", "it includes itself"),
        ("a.tex", "it is larger than the limit of 2,000,000 bytes"),
        ("line.md", "it is larger than the limit of 2,000,000 bytes"),
    ]
    for path, access in ("huge.tex", reader.Access()), ("a.tex", reader.Access(tmp_path / "huge.tex")):
        with pytest.raises(reader.Refused, match="larger than the limit"):
            reader.read_document(tmp_path / path, access=access)


def test_reading_latex_loads_only_what_it_needs():
    code = "import sys, verify.reader as r; r.read_text(sys.argv[1], 'a.tex'); print(*sys.modules)"
    done = subprocess.run(
        [sys.executable, "-c", code, MACROS + lemma(GOOD)], capture_output=True, text=True, check=True
    )
    assert {"numpy", "sympy", "markdown_it"}.isdisjoint(done.stdout.split())
