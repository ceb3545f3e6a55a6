"""`import verify`, and `verify.check`."""

import pickle
import re
import subprocess
import sys
from dataclasses import replace
from pathlib import Path

import pytest

import verify
from verify import symbolic


def python(*arguments):
    done = subprocess.run([sys.executable, *arguments], capture_output=True, encoding="utf-8")
    assert done.returncode == 0, done.stderr
    return done.stdout


def test_the_kernel_loads_no_sympy_and_no_search():
    loaded = python("-c", "import sys; from verify import certifier, kernel; print(*sys.modules)").split()
    assert "verify.kernel" in loaded
    assert not {"sympy", "numpy", "mpmath", "highspy", "verify.prover", "verify.refuter"} & set(loaded)


def test_the_package_offers_the_whole_language():
    names = {}
    exec("from verify import *", names)
    assert all(names[name] is getattr(symbolic, name) for name in symbolic.__all__)
    assert {"check", "Report", "Result", "Verdict"} <= names.keys()
    assert not hasattr(verify, "no_such_name")


def test_the_manuals_example_runs_once_as_a_script_with_no_guard(tmp_path):
    manual = (Path(__file__).parents[2] / "docs/command.md").read_text(encoding="utf-8")
    [example] = re.findall(r"```python\n(.*?)```", manual, re.DOTALL)
    (tmp_path / "script.py").write_text(f"print('started')\n{example}print(report[0].verdict)", encoding="utf-8")
    assert python(tmp_path / "script.py") == "started\nproved\n"


def test_results_are_plain_data_and_the_same_for_any_number_of_jobs():
    a, b = verify.reals("a b")
    lemmas = [verify.Lemma(name) for name in ("true", "false", "vacuous")]
    lemmas[0].claim(2 * a * b <= a**2 + b**2)
    lemmas[1].claim(3 * a * b <= a**2 + b**2)
    lemmas[2].assume(a < 0, a > 0)
    lemmas[2].claim(b > 0)
    alone, together = (verify.check(lemmas, "prop21", jobs=jobs) for jobs in (1, 3))
    assert [result.verdict for result in alone] == ["proved", "refuted", "vacuous", "proved"]
    assert [replace(each, seconds=0) for each in alone] == [replace(each, seconds=0) for each in together]
    assert pickle.loads(pickle.dumps(alone)) == alone


def test_an_empty_list_is_not_the_library():
    report = verify.check([])
    assert (len(report), report.ok) == (0, False)


@pytest.mark.parametrize(
    ("name", "value"), [("jobs", 0), ("timeout", 0), ("timeout", float("nan")), ("trials", 0), ("seed", -1)]
)
def test_a_bad_option_is_named(name, value):
    with pytest.raises(ValueError, match=f"^{name} must be"):
        verify.check("prop21", **{name: value})
