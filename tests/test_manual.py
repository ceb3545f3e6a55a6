"""What the README and the library's pages say is what the product does."""

import re
import subprocess
import sys
from pathlib import Path

from verify.engine import library
from verify.engine.suites import bundled_ids, is_supporting

PROJECT = Path(__file__).parents[1]


def page(name):
    return (PROJECT / name).read_text(encoding="utf-8")


def test_the_readme_shows_its_example_and_the_real_output():
    source, shown = (re.search(rf"```{kind}\n(.*?)```", page("README.md"), re.DOTALL)[1] for kind in ("latex", "text"))
    assert source == page("examples/descent.tex")
    command = [sys.executable, "-m", "verify", "check", "examples/descent.tex"]
    run = subprocess.run(command, cwd=PROJECT, capture_output=True, encoding="utf-8", check=False)
    assert run.returncode == 1

    def without_measures(text):
        return re.sub(r"[\d,]{3,} +[\d.]+ +[\d.]+ s|[\d.]+ s", "", text).split()

    assert without_measures(run.stdout) == without_measures(shown)


def test_every_result_and_erratum_is_on_its_page():
    named = set(re.findall(r"`([^`]+)`", page("docs/library.md") + page("docs/errata.md")))
    expected = set(bundled_ids()) - {lemma.id for lemma in library() if is_supporting(lemma)}
    assert {name for name in expected if named.isdisjoint({name, name.removeprefix("lecture-")})} == set()
    assert {name for name in named if re.fullmatch(r"erratum-\d+", name)} <= expected


def test_a_restatement_names_entries_that_exist():
    assert {entry for entries in bundled_ids().values() for entry in entries} == {lemma.id for lemma in library()}
