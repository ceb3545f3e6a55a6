from pathlib import Path

import pytest

from verify import reader
from verify.engine.options import Options
from verify.engine.targets import make_plan

LEMMA = "\\begin{lemma}\nLet $a \\in \\R$. Then $a \\ge 0$.\n\\end{lemma}\n"
REALS = r"\newcommand{\R}{\mathbb{R}}"


@pytest.fixture
def project(tmp_path):
    def project(files):
        for name, content in files.items():
            path = tmp_path / "paper" / name
            path.parent.mkdir(parents=True, exist_ok=True)
            path.write_bytes(content if isinstance(content, bytes) else content.encode())
        return tmp_path / "paper"

    return project


def places(document):
    assert all(each.readings[0].claim.fault is None for each in document.entries)
    return [(Path(each.lemma.source.file).name, each.lemma.source.line) for each in document.entries]


@pytest.mark.parametrize(
    "include",
    [r"\input{parts/one}", r"\input parts/one.tex ", r"\include{parts/one}", r"\import{parts/}{one}", r"\two"],
)
def test_results_have_their_own_file_and_line(project, include):
    main = f"\\usepackage{{amsmath,own}}\\def\\two{{\\subfile{{parts/one}}\\input{{empty}} }}\n{include}\n{LEMMA}"
    files = {"own.sty": r"\RequirePackage{more}", "more.sty": r"\def\my@R{\mathbb{R}}\let\R\my@R", "empty.tex": "\n"}
    folder = project({"main.tex": main, "parts/one.tex": "\n" * 6 + LEMMA, **files})
    assert places(reader.read_document(folder / "main.tex")) == [("one.tex", 7), ("main.tex", 3)]


def test_markdown_includes(project):
    lemma = "**Lemma.** Let $a \\in \\R$. Then $a \\ge 0$.\n"
    main = f"{{{{< include _macros.qmd >}}}}\n\n```{{include}} part.md\n```\n\n{lemma}"
    folder = project({"main.qmd": main, "_macros.qmd": f"$${REALS}$$", "part.md": "\n" + lemma})
    assert places(reader.read_document(folder / "main.qmd")) == [("part.md", 2), ("main.qmd", 6)]


@pytest.mark.parametrize("name", ["../other", "link", "{outside}", ".hidden/notes", "notes.txt", "folder", "absent"])
def test_what_is_not_read_leaves_the_context_partial(project, tmp_path, name):
    outside = tmp_path / "other.tex"
    outside.write_text(LEMMA)
    main = f"{REALS}{LEMMA}\\input{{{name.format(outside=outside)}}}\n{LEMMA}"
    folder = project({"main.tex": main, ".hidden/notes.tex": LEMMA, "notes.txt": LEMMA, "folder.tex/a": ""})
    (folder / "link.tex").symlink_to(outside)
    document = reader.read_document(folder / "main.tex")
    assert [bool(each.readings[0].claim.doubts) for each in document.entries] == [False, True]
    assert document.sources.read == [folder / "main.tex"]


def test_a_home_folder_behind_a_link_is_no_project(project, tmp_path, monkeypatch):
    home = project({".git/HEAD": "", "private.tex": LEMMA, "own/main.tex": rf"{REALS}\input{{../private}}"})
    (tmp_path / "home").symlink_to(home)
    monkeypatch.setattr(Path, "home", lambda: tmp_path / "home")
    assert reader.read_document(home / "own/main.tex").entries == []


def test_the_project_folder_and_the_preamble(project):
    folder = project({"macros.tex": REALS, "text/one.tex": r"\input{../macros}" + LEMMA, "text/two.tex": LEMMA})
    one, two = folder / "text/one.tex", folder / "text/two.tex"
    assert reader.read_document(one).sources.missed
    assert places(reader.read_document(two, access=reader.Access(folder / "macros.tex"))) == [("two.tex", 1)]
    (folder / ".git").mkdir()
    assert places(reader.read_document(one)) == [("one.tex", 1)]
    assert reader.read_document(one, access=reader.Access(includes=False)).sources.read == [one]


@pytest.mark.parametrize(
    ("files", "cause"),
    [
        ({"a.tex": r"\input{main}"}, "includes itself"),
        ({"a.tex": "é".encode("latin-1")}, "not UTF-8"),
        ({"a.tex": r"\input{b}" * 30, "b.tex": r"\input{c}" * 30, "c.tex": ""}, "more than 500 includes"),
    ],
)
def test_a_bad_include_is_an_error_and_loses_no_result(project, files, cause):
    document = reader.read_document(project({"main.tex": REALS + r"\input{a}" + LEMMA, **files}) / "main.tex")
    assert cause in document.sources.errors[0].message
    assert places(document) == [("main.tex", 1)]


def test_a_folder_has_each_chapter_once_with_its_macros(project):
    chapter = f"\\documentclass[main]{{subfiles}}\\begin{{document}}{LEMMA}\\end{{document}}"
    main = REALS + r"\begin{document}\input{a}\subfile{b}\input{z}\end{document}"
    folder = project({"main.tex": main, "a.tex": LEMMA, "b.tex": chapter, "z.tex": LEMMA})
    plan = make_plan([folder], Options())
    assert [job.entry.readings[0].claim.fault for job in plan.jobs.values()] == [None] * 3
    assert {path.name for path in plan.sources} == {"main.tex", "a.tex", "b.tex", "z.tex"}
    assert places(reader.read_document(folder / "b.tex")) == [("b.tex", 1)]
