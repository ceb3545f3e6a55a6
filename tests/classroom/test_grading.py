"""Exercises, settings, folders of submissions, and the command."""

import csv

import pytest
from typer.testing import CliRunner

from verify.classroom import BadExercise, find_submissions, read_exercise
from verify.classroom.marking import mark_answer
from verify.cli import app

MEANS = r"Let $a, b \in \mathbb{R}$. Then $ab \le \frac{a^2 + b^2}{2}$."
FOUR = r"Let $a, b \in \mathbb{R}$. Then $4ab \le (a + b)^2$."
FIRST = r"We have $0 \le (a - b)^2 = a^2 - 2ab + b^2$."
SECOND = r"We have $(a + b)^2 = 4ab + (a - b)^2 \ge 4ab$."
SLIP = r"We have $0 \le (a - b)^2 = a^2 - ab + b^2$."


def lemma(statement, heading=""):
    return f"\\begin{{lemma}}{heading}\n{statement}\n\\end{{lemma}}\n"


def proof(text, heading=""):
    return f"\\begin{{proof}}{heading}\n{text}\n\\end{{proof}}\n"


def written(folder, files):
    for name, text in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_bytes(text if isinstance(text, bytes) else text.encode())
    return folder


def statuses(exercise, submission):
    marks = [next(mark_answer((exercise, 120), (submission, at))) for at in range(len(exercise.questions))]
    return [mark.status for mark in marks]


@pytest.fixture(scope="module")
def sheet(tmp_path_factory):
    text = "\\newcommand{\\sq}[1]{(#1)^2}\n% grade: points-all 2\n" + lemma(MEANS, r"[Means]\label{means}")
    text += proof("A secret.") + lemma(FOUR + "\n% grade: points 5\n% grade: step 2", r"[Four]\label{four}")
    return read_exercise(written(tmp_path_factory.mktemp("sheet"), {"sheet.tex": text}) / "sheet.tex")


@pytest.fixture(scope="module")
def single(tmp_path_factory):
    text = f"---\nmath:\n  '\\sq': '(#1)^2'\n---\n<!-- grade: points 2.5 -->\n## Exercise 1\n{MEANS}\n"
    return read_exercise(written(tmp_path_factory.mktemp("single"), {"single.md": text}) / "single.md")


def test_settings_apply_to_their_statements(sheet, single):
    assert [(each.id, each.points, each.step) for each in sheet.questions] == [("means", 2, 3), ("four", 5, 2)]
    assert single.max_score == 2.5


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("% grade: pionts 5\n" + lemma(MEANS), "did you mean `points`"),
        ("% grade: points many\n" + lemma(MEANS), "needs a number"),
        ("% grade: step 0\n" + lemma(MEANS), "number of facts"),
        ("% grade: allow decsent\n" + lemma(MEANS), "did you mean `descent`"),
        (lemma(MEANS) + lemma(FOUR) + "% grade: points 5\n", "no statement follows"),
        (lemma(MEANS.replace("{2}$", "{3}$")), "is false"),
        (lemma("Let $a > 1$ and $a < 0$. Then $a = 2$."), "contradict each other"),
        ("Throughout, $a$ is small.\n" + lemma(MEANS), "is partial"),
        (lemma("Let $x \\in H$. Then $\\|x\\|_1 \\ge 0$."), "not supported"),
        ("Hello.", "nothing to grade"),
    ],
)
def test_a_bad_exercise_is_refused_with_the_cause(tmp_path, text, cause):
    with pytest.raises(BadExercise, match=cause):
        read_exercise(written(tmp_path, {"bad.tex": text}) / "bad.tex")


@pytest.mark.parametrize(
    ("name", "text", "expected"),
    [
        ("order.tex", proof(FIRST) + proof(SECOND), "correct correct"),
        ("label.tex", proof(SECOND, r"[Proof of \ref{four}]") + proof(SLIP), "incorrect correct"),
        ("wording.tex", lemma(FOUR) + proof(SECOND), "incomplete correct"),
        ("title.tex", proof(SECOND, "[Proof of Four]"), "incomplete correct"),
        ("sections.tex", f"\\section*{{Problem 2}}\n{SECOND}\n\\section*{{Problem 1}}\n{FIRST}", "correct correct"),
        (
            "headings.md",
            f"# Ann\n\n## Exercise 2\n\n{SECOND}\n\n## Exercise 1\n\n{MEANS}\n\n{FIRST}",
            "correct correct",
        ),
        ("solutions.md", f"**Solution 2.** {SECOND}\n\n**Solution 1.** {FIRST}\n", "correct correct"),
        ("which.tex", proof(SECOND), "review review"),
        ("macros.tex", proof(FIRST.replace("(a - b)^2", r"\sq{a - b}")) + proof("Clear."), "correct incomplete"),
    ],
)
def test_proofs_are_matched_to_statements(sheet, tmp_path, name, text, expected):
    [submission] = find_submissions(written(tmp_path, {name: text}))
    assert statuses(sheet, submission) == expected.split()


def test_a_markdown_exercise_lends_its_macros(single, tmp_path):
    [submission] = find_submissions(written(tmp_path, {"a.tex": FIRST.replace("(a - b)^2", r"\sq{a - b}")}))
    assert statuses(single, submission) == ["correct"]


def test_an_exercise_lends_its_assumptions_and_late_macros_but_not_its_proof(tmp_path):
    text = "\\begin{document}\\newcommand{\\half}{\\frac{1}{2}}\n"
    text += "\\begin{assumption}\\label{small}Let $0 \\le t \\le \\half$.\\end{assumption}\n"
    text += lemma(r"Let $x \in H$. Under Assumption~\ref{small}, $\|t x\| \le \half \|x\|$.")
    files = {"e.tex": text + proof("$t = 271828$") + "\\end{document}"}
    files["a.tex"] = r"By Assumption~\ref{small}, $\|t x\| = t \|x\| \le \half \|x\|$."
    files["b.tex"] = r"\renewcommand{\half}{1} We have $\|t x\| = t \|x\| \le \half \|x\|$."
    exercise = read_exercise(written(tmp_path, files) / "e.tex")
    assert [statuses(exercise, each) for each in find_submissions(tmp_path, exercise)] == [["correct"], ["incomplete"]]
    assert not any(each.context.proof or each.passage.proof for each in exercise.paper.posed)


def test_a_student_reads_only_their_own_files(single, tmp_path):
    files = {"ann/main.tex": proof(r"\input{body}"), "ann/body.tex": FIRST, ".git/HEAD": "", "eve/note.txt": ""}
    files |= {"bob/main.tex": proof(r"\input{../ann/body}"), "cy.tex": proof(r"\input{ann/body}")}
    written(tmp_path, files)
    (tmp_path / "di.tex").symlink_to(tmp_path / "ann/body.tex")
    (tmp_path / "eve/main.tex").symlink_to(tmp_path / "ann/body.tex")
    found = {each.name: each.fault or statuses(single, each)[0] for each in find_submissions(tmp_path)}
    assert [found[name] for name in ("ann", "bob", "cy")] == ["correct", "review", "review"]
    assert "link" in found["di"]
    assert "link" in found["eve"]


def test_every_student_is_found_once(tmp_path):
    names = ["ann.tex", "ann.pdf", "ann.synctex.gz", "bob.tex", "bob.md", "cy.pdf", ".DS_Store", "out/grades.csv"]
    found = find_submissions(written(tmp_path, dict.fromkeys(names, "")), ignore=[tmp_path / "out"])
    assert [(each.name, bool(each.fault)) for each in found] == [
        ("ann", False),
        ("bob.md", False),
        ("bob.tex", False),
        ("cy", True),
    ]


def test_the_command_grades_a_class(single, tmp_path):
    files = {"good.md": "\ufeff" + FIRST + "\r\n", "slip.tex": SLIP, "empty.tex": "", "binary.tex": b"\xff\x00"}
    folder = written(tmp_path / "class", files | {"huge.tex": "x" * 600_000, "run.py": "raise SystemExit"})
    run = CliRunner().invoke(app, ["grade", str(single.path), str(folder), "-o", str(tmp_path / "out"), "-j", "1"])
    assert run.exit_code == 0, run.output
    with (tmp_path / "out/grades.csv").open(encoding="utf-8-sig") as table:
        rows = {row["submission"]: (row["status"], row["score"]) for row in csv.DictReader(table)}
    assert rows == {
        "good": ("correct", "2.5"),
        "slip": ("incorrect", "0"),
        "empty": ("incomplete", "0"),
        **dict.fromkeys(["binary", "huge", "run"], ("review", "")),
    }
