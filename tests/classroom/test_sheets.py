"""Find-the-error sheets."""

import html
import re
from dataclasses import replace
from fractions import Fraction
from itertools import combinations

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from typer.testing import CliRunner

from verify.classroom.sheets import BadRoster, NoSheet, file_name, make_sheets, read_roster, write_sheets
from verify.classroom.sheets.choosing import choose
from verify.classroom.sheets.slips import Slip, chains, is_discreet, slips
from verify.cli import app
from verify.engine import Options
from verify.printing import text
from verify.reader import read_document
from verify.terms import Op

# The last chain is false, so no sheet may have it.
PROOF = r"""
\begin{lemma}[Squares]Let $a, b \in \mathbb{R}$. Then $(a + b)^2 \le 2 a^2 + 2 b^2$.\end{lemma}
\begin{proof}
\[ (a + b)^2 = a^2 + 2 a b + b^2 \le a^2 + 2 a b + b^2 + (a - b)^2 = 2 a^2 + 2 b^2. \]
Also $a \le a^2$.
\end{proof}
"""
NAMES = ["<script>x</script>", "../up", "Zoë", "s1", "s2", "s3"]
OPERATIONS = {
    Op.ADD: lambda a, b: a + b,
    Op.SUB: lambda a, b: a - b,
    Op.MUL: lambda a, b: a * b,
    Op.DIV: lambda a, b: a / b,
    Op.POW: lambda a, b: a**b,
    Op.LE: lambda a, b: a <= b,
    Op.EQ: lambda a, b: a == b,
}


def value(term, point):
    if term.op is Op.NUMBER:
        return Fraction(str(term.data))
    return point[term.name] if term.op is Op.VARIABLE else OPERATIONS[term.op](*(value(a, point) for a in term.args))


def fails_somewhere(step):
    grid = [Fraction(n, 2) for n in range(-6, 7)]
    return not all(value(step, {"a": a, "b": b}) for a in grid for b in grid)


@pytest.fixture(scope="module")
def document(tmp_path_factory):
    path = tmp_path_factory.mktemp("sheets") / "squares.tex"
    path.write_text(PROOF)
    return path


@pytest.fixture(scope="module")
def handout(document):
    return make_sheets(document, NAMES, 1, 7, Options(jobs=1))


def test_the_key_lists_exactly_the_false_steps(handout, tmp_path):
    write_sheets(handout, tmp_path)
    rows = re.findall(r"<tr><td><bdi>(.*?)</bdi></td><td>(.*?)</td>", (tmp_path / "key.html").read_text())
    assert [html.unescape(name) for name, _ in rows] == NAMES
    for (_, listed), [planted] in zip(rows, handout.sheets.values(), strict=True):
        steps = [dict(planted.slip.changed).get(n, handout.lemma.steps[n].formula) for n in range(3)]
        assert listed and listed == ", ".join(str(n) for n, step in enumerate(steps, 1) if fails_somewhere(step))
    assert len({planted.slip for [planted] in handout.sheets.values()}) > 2


def test_a_chain_that_is_not_proved_is_left_out(handout):
    assert handout.chains == ((0, 1, 2),) and "1 step" in handout.notes[0]


def test_a_sheet_has_its_slip_and_nothing_of_the_key(handout, tmp_path):
    write_sheets(handout, tmp_path)
    assert sorted(path.name for path in tmp_path.iterdir()) == ["key.html", "sheets"]
    original = re.findall(r'<div class="step.*', (tmp_path / "key.html").read_text())
    for name in NAMES:
        page = (tmp_path / "sheets" / file_name(name)).read_text()
        assert "<script" not in page and "seed" not in page and html.escape(name) in page
        assert sum(a != b for a, b in zip(re.findall(r'<div class="step.*', page), original, strict=True)) == 1


def test_a_sheet_is_the_same_in_another_class(document, handout, tmp_path):
    run = CliRunner().invoke(app, ["sheet", str(document), "--students=s3,new", "--seed=7", f"-o{tmp_path}/a", "-j1"])
    assert run.exit_code == 0 and "2 sheets" in run.output
    write_sheets(handout, tmp_path / "b")
    assert len({(tmp_path / each / "sheets" / file_name("s3")).read_bytes() for each in "ab"}) == 1


def test_students_can_be_added_but_no_sheet_loses_its_key(handout, tmp_path):
    few = replace(handout, sheets={"s1": handout.sheets["s1"]})
    write_sheets(few, tmp_path)
    write_sheets(handout, tmp_path)
    with pytest.raises(NoSheet, match="would lose its key"):
        write_sheets(few, tmp_path)
    assert "s3" in (tmp_path / "key.html").read_text()


def test_nothing_is_planted_under_a_partial_context(tmp_path):
    (path := tmp_path / "partial.tex").write_text("Throughout, we assume that $a$ is small.\n" + PROOF)
    run = CliRunner().invoke(app, ["sheet", str(path), "--students=s1", f"-o{tmp_path}/out", "-j1", "--timeout=2"])
    assert run.exit_code == 2 and "context is partial" in run.output and not (tmp_path / "out").exists()


def test_slips_are_written_as_an_author_would(document):
    lemma = read_document(document).entries[0].lemma
    written = {text(each.after) for each in slips(lemma, chains(lemma)[0], ()) if is_discreet(each)}
    assert {"a² + a·b + b²", "a² − 2·a·b + b²", "a + 2·a·b + b²"} <= written
    assert not [each for each in written if re.search(r"[³⁴≥<]|\b[01]·|2·\(a·", each)]


@settings(max_examples=60, derandomize=True)
@given(st.lists(st.tuples(st.integers(0, 6), st.integers(1, 2)), unique=True, max_size=7), st.integers(1, 4))
def test_the_choice_fits_whenever_one_can_and_ignores_the_slips_passed_over(spans, count):
    def fit(some):
        steps = [step for each in some for step in each.steps]
        return len(steps) == len(set(steps))

    offered = [Slip(tuple((start + n, None) for n in range(size)), None, None, False) for start, size in spans]
    chosen = choose(offered, count)
    assert fit(chosen) and len(chosen) == max(n for n in range(count + 1) if any(map(fit, combinations(offered, n))))
    for other in set(offered) - set(chosen):
        assert choose([each for each in offered if each != other], count) == chosen


def test_a_class_list_is_read_as_it_is_saved(tmp_path):
    (tmp_path / "a.txt").write_bytes("\ufeffZoe\u0308\r\n\r\n B,  C \r\n".encode())
    (tmp_path / "a.csv").write_bytes('\ufeffid,Name\r\n1,Zoë\r\n2,"B, C"\r\n'.encode())
    assert read_roster(str(tmp_path / "a.txt")) == read_roster(str(tmp_path / "a.csv")) == ["Zoë", "B, C"]
    assert read_roster("a, b,") == ["a", "b"]


@pytest.mark.parametrize(("name", "delimiter"), [("a.csv", ";"), ("a.csv", "\t"), ("a.tsv", "\t")])
def test_a_class_list_may_have_another_delimiter(tmp_path, name, delimiter):
    (tmp_path / name).write_text('"id"|"Name"\n1|Lee, Ann\n2|Bo\n'.replace("|", delimiter))
    assert read_roster(str(tmp_path / name)) == ["Lee, Ann", "Bo"]


@pytest.mark.parametrize("rows", ["Bo\nLee, Ann\n", '"Bo\nAnn\n'])
def test_no_name_is_cut_short_or_joined_to_another(tmp_path, rows):
    (tmp_path / "a.csv").write_text("name\n" + rows)
    with pytest.raises(BadRoster, match=r"a\.csv:3: "):
        read_roster(str(tmp_path / "a.csv"))


@pytest.mark.parametrize(("students", "cause"), [("a,a", "more than once"), (" ,", "has 0"), ("no.txt", "cannot read")])
def test_a_bad_class_list_is_refused(students, cause):
    with pytest.raises(BadRoster, match=cause):
        read_roster(students)


def test_file_names_are_safe_and_distinct():
    names = [file_name(each) for each in ("a b", "A B", "a/b", "..", "CON", "é" * 500, "\x1b[0m")]
    assert len(set(names)) == len(names) and all(re.fullmatch(r"\w[\w-]{9,50}\.html", each) for each in names)
