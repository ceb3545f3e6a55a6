"""The output folder: the table, its merging with a teacher's edits, the records and the pages."""

import csv
import io
import json
import math
import re
from dataclasses import replace
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import verify
from verify.classroom.delivery import BadGradebook, Gradebook, ReviewPolicy, write_feedback, write_gradescope
from verify.classroom.delivery.names import page_names
from verify.classroom.delivery.spreadsheet import as_text
from verify.classroom.grades import Exercise, Grade, Mark, Question, Standing, Submission
from verify.printing.shapes import formula
from verify.report.page import plain_text
from verify.results import Certificate, Counterexample, Outcome, Problem, Result, Verdict
from verify.results.instances import Curve, Plot

CORRECT, INCORRECT, INCOMPLETE, REVIEW = Standing
QUESTIONS = Question("one", "First", 2.5, hypotheses=("a < b",), claim="a ≤ b"), Question("two", claim="0 ≤ a²")
EXERCISE = Exercise(Path("/teacher/sheet.tex"), QUESTIONS, "exercise")


def graded(name, *statuses, digest="first", **details):
    path = Path("/teacher/class", f"{name}.tex")
    marks = [
        Mark(question, status, **{"reason": f"It is {status}."} | details)
        for question, status in zip(QUESTIONS, (*statuses, CORRECT, CORRECT), strict=False)
    ]
    return Grade(Submission(name, path, (path,), digest), EXERCISE.digest, tuple(marks))


ANN, BO, CY = CLASS = graded("ann"), graded("bo", INCORRECT), graded("cy", REVIEW)


def opened(folder, grades, exercise=EXERCISE, timeout=30):
    return Gradebook(folder, exercise, [grade.submission for grade in grades], timeout=timeout)


def run(folder, grades=CLASS, exercise=EXERCISE):
    book = opened(folder, grades, exercise)
    for grade in grades:
        if grade.submission in book.pending:
            book.keep(grade)
    return " ".join(book.publish())


def table(folder, delimiter=","):
    text = (folder / "grades.csv").read_bytes().decode("utf-8-sig")
    return {row["submission"]: row for row in csv.DictReader(io.StringIO(text, newline=""), delimiter=delimiter)}


def save(folder, rows, delimiter=","):
    with (folder / "grades.csv").open("w", encoding="utf-8-sig", newline="") as file:
        writer = csv.DictWriter(file, list({key: 0 for row in rows for key in row}), delimiter=delimiter)
        writer.writeheader()
        writer.writerows(rows)


def edit(folder, name, cells):
    rows = table(folder)
    rows[name] |= cells
    save(folder, list(rows.values()))


def page(folder, name):
    return (folder / name).read_text(encoding="utf-8")


def test_a_review_has_a_blank_score(tmp_path):
    assert run(tmp_path) == ""
    assert [
        [row[key] for key in ("score", "max_score", "status", "one score")] for row in table(tmp_path).values()
    ] == [
        ["3.5", "3.5", "correct", "2.5"],
        ["1", "3.5", "incorrect", "0"],
        ["", "3.5", "review", ""],
    ]
    assert (tmp_path / "grades.csv").read_bytes().startswith(b"\xef\xbb\xbfsubmission,score,max_score,status,")
    assert "not a zero" in page(tmp_path, "feedback/cy.html")


def test_names_and_reasons_stay_text(tmp_path):
    names = [
        "=1+1",
        "+1",
        "-1",
        "@a",
        "\t=1",
        "\r=1",
        "a;=1",
        "<i>x",
        "Zoë 李",
        "zoë 李",
        "..",
        "CON",
        "é" * 200,
        "\udcff",
    ]
    grades = [graded(name, INCOMPLETE, reason="=<i>\x1b[31m") for name in names]
    run(tmp_path, grades)
    rows = table(tmp_path)
    assert len(rows) == len(list((tmp_path / "feedback").iterdir())) == len(names) and "Zoë 李" in rows
    assert not any(re.search(r"(^|;)[=+\-@\t\r]", cell) for row in rows.values() for cell in row.values())
    assert not any(re.search("<i>|\x1b", page(tmp_path, each)) for each in tmp_path.rglob("*.html"))
    assert "\x1b" not in plain_text(lambda terminal: write_feedback(terminal, grades[0]))
    before = (tmp_path / "grades.csv").read_bytes()
    assert run(tmp_path, grades) == "" and (tmp_path / "grades.csv").read_bytes() == before


@settings(derandomize=True, deadline=None, database=None, max_examples=60)
@given(st.lists(st.text() | st.text("aA-2/.", max_size=4), unique=True))
def test_any_names_get_safe_distinct_and_lasting_files(names):
    pages = page_names(names, {})
    assert len({each.casefold() for each in pages.values()}) == len(names)
    assert all(re.fullmatch(r"\w[\w-]*\.html", each) and len(each.encode()) < 255 for each in pages.values())
    assert page_names(["a", *reversed(names)], pages).items() >= pages.items()
    assert not any(as_text(name).lstrip().startswith(tuple("=+-@")) for name in names)


def test_a_killed_run_resumes_and_only_changes_are_graded_again(tmp_path):
    opened(tmp_path, CLASS).keep(BO)
    assert opened(tmp_path, CLASS).grades == [BO]
    assert "Not graded yet, so run the command again: ann, cy." in opened(tmp_path, CLASS).publish()
    assert (table(tmp_path)["ann"]["status"], table(tmp_path)["ann"]["score"]) == ("pending", "")
    assert run(tmp_path) == "" and table(tmp_path)["ann"]["score"] == "3.5"
    changed = graded("bo", digest="second")
    assert opened(tmp_path, [ANN, changed, CY]).pending == [changed.submission]
    assert opened(tmp_path, CLASS, timeout=60).pending == [CY.submission]
    assert len(opened(tmp_path, CLASS, replace(EXERCISE, digest="other")).pending) == 3


@pytest.mark.parametrize("damage", [("}", ""), ('"format": 1', '"format": 2'), ("grades.Mark", "os.system")])
def test_a_damaged_record_is_graded_again(tmp_path, damage):
    opened(tmp_path, [ANN]).keep(ANN)
    [record] = (tmp_path / "records").iterdir()
    record.write_text(record.read_text().replace(*damage))
    assert opened(tmp_path, [ANN]).pending == [ANN.submission]


def test_an_edit_outlives_changes_and_the_teacher_is_told(tmp_path):
    run(tmp_path)
    edit(tmp_path, "bo", {"score": "3.5"})
    assert run(tmp_path) == "Kept your edited grades: bo."
    assert "3.5 of 3.5 points" in page(tmp_path, "feedback/bo.html")
    # In the first of these verify agrees with the edit, which must not make it verify's own.
    for grade in graded("bo", digest="second"), *[graded("bo", INCOMPLETE, digest="third")] * 2:
        assert "bo: the submission changed after you edited" in run(tmp_path, [ANN, grade, CY])
        assert (table(tmp_path)["bo"]["score"], table(tmp_path)["bo"]["status"]) == ("3.5", grade.status)
    edit(tmp_path, "bo", {"comment": "seen"})
    assert run(tmp_path, [ANN, grade, CY]) == "Kept your edited grades: bo."
    save(tmp_path, [row for name, row in table(tmp_path).items() if name != "bo"])
    assert run(tmp_path) == "Wrote a missing row again: bo." and table(tmp_path)["bo"]["score"] == "1"


def test_the_total_follows_a_statements_score(tmp_path):
    run(tmp_path)
    assert "1 answer needs your review" in page(tmp_path, "summary.html")
    book = opened(tmp_path, CLASS)
    edit(tmp_path, "cy", {"one score": "2"})  # during the run
    book.publish()
    assert table(tmp_path)["cy"]["score"] == "3" and "your review" not in page(tmp_path, "summary.html")
    edit(tmp_path, "cy", {"one score": "0.5"})
    run(tmp_path)
    assert table(tmp_path)["cy"]["score"] == "1.5"


def test_a_table_saved_by_a_spreadsheet_keeps_its_form_and_additions(tmp_path):
    run(tmp_path, [*CLASS, graded("007")])
    rows = table(tmp_path)
    for row in rows.values():
        row |= {key: f"{float(cell):.2f}".replace(".", ",") for key, cell in row.items() if "score" in key and cell}
    rows["007"]["submission"] = "7"
    rows["cy"] |= {"score": "1,25", "comment": 'Fine; but\r\n"terse"'}
    save(tmp_path, [{"submission": "late", "score": "2"}, *reversed(rows.values())], ";")
    notes = run(tmp_path, [graded("ann", CORRECT, INCORRECT, digest="second"), BO, CY, graded("007"), graded("new")])
    rows = table(tmp_path, ";")
    scores = [("late", "2"), ("007", "3,5"), ("cy", "1,25"), ("bo", "1"), ("ann", "2,5"), ("new", "3,5")]
    assert [(name, row["score"]) for name, row in rows.items()] == scores
    assert rows["cy"]["comment"] == 'Fine; but\r\n"terse"' and notes == "Kept your edited grades: cy."


def test_a_late_submission_keeps_the_others_and_its_own_typed_row(tmp_path):
    run(tmp_path)
    save(tmp_path, [*table(tmp_path).values(), {"submission": "late", "score": "2", "page": "feedback/ann.html"}])
    assert "left in the table: ann, bo, cy" in run(tmp_path, [graded("late")])
    assert [row["score"] for row in table(tmp_path).values()] == ["3.5", "1", "", "2"]
    assert table(tmp_path)["late"]["page"] == "feedback/late.html" and "4 submissions" in page(tmp_path, "summary.html")


def test_a_removed_statement_keeps_only_an_edited_column(tmp_path):
    run(tmp_path)
    edit(tmp_path, "bo", {"two score": "0.5"})
    shorter = Exercise(EXERCISE.path, QUESTIONS[:1], "shorter")
    notes = run(tmp_path, [replace(each, marks=each.marks[:1], exercise_digest="shorter") for each in CLASS], shorter)
    assert "bo: the exercise or verify's version changed after" in notes and "two status" not in table(tmp_path)["bo"]
    assert [row["two score"] for row in table(tmp_path).values()] == ["", "0.5", ""]


@pytest.mark.parametrize(
    ("spoil", "message"),
    [
        (lambda text: text.replace(b",score,", b",mark,"), "headings `submission` and `score`"),
        (lambda text: text.replace(b",max_score,", b",score,"), "two columns"),
        (lambda text: text.replace(b"bo,1,", b"bo,1,5,"), "csv:3: the row has 12 cells"),
        (lambda text: text.replace(b"bo,1,", b'bo,"1,'), "unexpected end"),
        (lambda text: text.replace(b"It is", b"\xe9"), "CSV UTF-8"),
        (lambda text: text + text.splitlines()[1], "rows 2 and 5"),
        (lambda text: b"", "headings"),
    ],
)
def test_a_table_that_is_not_understood_stops_the_run(tmp_path, spoil, message):
    run(tmp_path)
    path = tmp_path / "grades.csv"
    path.write_bytes(spoilt := spoil(path.read_bytes()))
    with pytest.raises(BadGradebook, match=message):
        opened(tmp_path, CLASS)
    assert path.read_bytes() == spoilt


def test_a_table_without_its_record_stops_the_run(tmp_path):
    (tmp_path / "grades.csv").write_text("submission,score\nann,1\n")
    with pytest.raises(BadGradebook, match="no readable record"):
        opened(tmp_path, CLASS)
    with pytest.raises(BadGradebook, match="cannot use"):
        opened(tmp_path / "grades.csv", CLASS)
    assert [each.name for each in tmp_path.iterdir()] == ["grades.csv"]


@pytest.mark.parametrize(
    "damage", [('"ann.html"', "7"), ('"ann.html"', '"../ann.html"'), ('"score": "1"', '"score": 1'), ('"score"', '"x"')]
)
def test_a_damaged_record_of_the_table_stops_the_run_and_is_never_used(tmp_path, damage):
    output = tmp_path / "out"
    run(output)
    record = output / "records/table.json"
    record.write_text(record.read_text().replace(*damage))
    with pytest.raises(BadGradebook, match="no readable record"):
        run(output, [ANN])
    (output / "grades.csv").unlink()  # as the message advises
    assert run(output) == "" and table(output)["bo"]["score"] == "1"
    assert list(tmp_path.rglob("ann.html")) == [output / "feedback/ann.html"]


def test_a_table_that_could_not_be_replaced_is_not_taken_for_edits(tmp_path, monkeypatch):
    run(tmp_path)
    changed, rename = [ANN, graded("bo", digest="second"), CY], Path.replace

    def locked(source, target):
        if Path(target).name == "grades.csv":
            raise PermissionError(13, "Permission denied")
        return rename(source, target)

    with monkeypatch.context() as patch:
        patch.setattr(Path, "replace", locked)
        for _ in range(2):
            with pytest.raises(BadGradebook, match="close it"):
                run(tmp_path, changed)
    assert run(tmp_path, changed) == "" and table(tmp_path)["bo"]["score"] == "3.5"
    assert not list(tmp_path.rglob("draft*"))


def test_a_page_shows_the_wrong_step_the_same_after_a_resume(tmp_path):
    false = formula((verify.real("a") <= verify.real("a") / 2).term)
    plot = Plot(None, (Curve("f", ((0.0, 0.0), (1.0, math.inf), (2.0, 4.0))),))
    found = Counterexample(1, (("a", "1"),), false, "1", "1/2", plot=plot)
    steps = Outcome("a = a", 8, Verdict.PROVED), Outcome(false, 9, Verdict.REFUTED, counterexample=found)
    result = Result("one", "", "/teacher/class/bo.tex", 1, steps[0], steps)
    grades = [ANN, *(graded(name, INCORRECT, result=result, step=1, mistake="a lost half") for name in ("bo", "zed"))]
    run(tmp_path, grades)
    first = page(tmp_path, "feedback/bo.html")
    for part in "The first wrong step", "Step 2 is refuted", "Counterexample in", "<math", "<svg", "bo.tex:9":
        assert part in first
    assert "/teacher" not in first and "zed" not in first
    assert re.search(r"2×</b>\s*<span>.*a lost half", page(tmp_path, "summary.html"))
    assert "step 2 is refuted" in plain_text(lambda terminal: write_feedback(terminal, grades[1]))
    (tmp_path / "feedback/bo.html").unlink()
    opened(tmp_path, grades).publish()
    assert page(tmp_path, "feedback/bo.html") == first


@pytest.mark.parametrize("verdict", list(Verdict))
def test_feedback_has_no_folder_and_no_certificate(tmp_path, verdict):
    file = "/teacher/class/bo.tex"
    fault = Problem("cannot include /teacher/class/x.tex", file, 3, 1, "<i>") if verdict == "unreadable" else None
    step = Outcome("a ≤ c", 3, verdict, certificate=Certificate(("the way",), (), ()), fault=fault, file=file)
    grade = graded("bo", REVIEW, reason=f"See {file}.", result=Result("one", "", file, 1, step, (step,)), step=0)
    run(tmp_path, [grade])
    for shown in page(tmp_path, "feedback/bo.html"), plain_text(lambda terminal: write_feedback(terminal, grade)):
        assert "See bo.tex." in shown and "bo.tex:3" in shown and "What a person must look at" in shown
        assert "/teacher" not in shown and "the way" not in shown


def test_many_scores_are_grouped_in_ranges(tmp_path):
    grades = [graded(f"s{n}") for n in range(13)]
    run(tmp_path, grades)
    save(tmp_path, [row | {"score": str(n / 4)} for n, row in enumerate(table(tmp_path).values())])
    run(tmp_path, grades)
    bars = re.findall(r"<dt>(.*?)</dt><dd><span.*?</span>(\d+)", page(tmp_path, "summary.html"))
    assert bars[0] == ("2.7 to 3", "2") and sum(int(count) for _, count in bars) == 13


@pytest.mark.parametrize(("policy", "total", "own"), [(ReviewPolicy.HOLD, 1, None), (ReviewPolicy.CREDIT, 3.5, 2.5)])
def test_gradescope_says_that_a_review_is_provisional(tmp_path, policy, total, own):
    write_gradescope(tmp_path / "results.json", CY, policy)
    results = json.loads(page(tmp_path, "results.json"))
    waiting, passed = results["tests"]
    assert results["score"] == total and results["output"].startswith("PROVISIONAL")
    assert waiting.get("score") == own and "status" not in waiting and waiting["name"].endswith("(needs review)")
    assert (passed["status"], passed["score"]) == ("passed", 1)
    assert {value for each in (results, waiting) for key, value in each.items() if key.endswith("format")} == {"text"}
