"""A run waits only for the libraries that its format needs."""

import subprocess
import sys

import pytest

FORMATS = "summary", "as_github", "as_html", "as_json", "as_junit", "as_markdown", "as_scripts"
SLOW = {"jinja2", "markdown_it", "matplotlib", "numpy", "sympy"}


@pytest.mark.parametrize(
    ("modules", "unwanted"),
    [(FORMATS, SLOW), (("certificate",), {*SLOW, "rich"}), (("templating",), SLOW - {"jinja2"})],
)
def test_slow_libraries_load_only_when_they_are_used(modules, unwanted):
    code = f"import sys, {', '.join(f'verify.report.{each}' for each in modules)}; print(*sys.modules)"
    loaded = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True, check=True).stdout.split()
    assert f"verify.report.{modules[0]}" in loaded and unwanted.isdisjoint(loaded)
