"""Isolation, the plain baselines, generated files, profiles and the table of ratios."""

import json
import math
import os
import random
import sys
from functools import partial

import pytest

from benchmarks import __main__ as command
from benchmarks import profiles
from benchmarks.commands import growth, running
from benchmarks.findings import Findings, Row
from benchmarks.isolation import TIMED_OUT, Lost, isolated, timed
from benchmarks.refuters import near_misses
from benchmarks.refuters.plain import Dice, fails
from benchmarks.refuters.variants import TIGHT, variants
from verify import refuter


def test_a_crash_or_a_time_out_costs_one_result():
    def endless():
        with timed(0.05):
            while True:
                pass

    results = isolated([lambda: 1, partial(os._exit, 3), endless, lambda: 1 / 0, lambda: 5], jobs=2)
    assert results == [1, Lost("crashed (3)"), TIMED_OUT, Lost("ZeroDivisionError: division by zero"), 5]


@pytest.mark.parametrize("id", TIGHT)
def test_a_plain_trial_never_breaks_the_true_bound_but_comes_near_it(id):
    rng = random.Random(0)
    sides = [TIGHT[id](Dice(rng.uniform, partial(rng.randint, 1, 3), math)) for _ in range(500)]
    assert not any(map(fails, sides))
    assert any(fails(each, 0.5) for each in sides)


def test_every_variant_is_false():
    assert [
        each.name for each in variants() if not refuter.run_trials(each.goal, refuter.Settings()).counterexample
    ] == []


@pytest.mark.parametrize("hunter", [near_misses.sampling, near_misses.with_hypothesis])
def test_a_baseline_finds_an_easy_failure_and_stops_where_there_is_none(hunter):
    easy = next(each for each in variants() if each.name == "cocoercivity, 10% lower")
    assert hunter(easy, 0, 60) is not None
    assert hunter(near_misses.Variant("true", easy.goal, easy.trial), 0, 0.05) is None


@pytest.mark.parametrize("form", growth.FORMS, ids=lambda form: form.suffix)
def test_generated_lemmas_are_proved_with_every_step(form, tmp_path):
    file = tmp_path / f"lemmas{form.suffix}"
    file.write_text(form.write([1, 2], 6), encoding="utf-8")
    found = running.check([str(file), "--jobs", "1"], tmp_path)
    assert found.verdicts == {"step-1": ["proved"] * 7, "step-2": ["proved"] * 7}


def test_the_processor_time_of_a_command_counts_its_workers(tmp_path):
    worker = "import time\nwhile time.process_time() < 0.2: pass"
    command = f"import subprocess, sys; subprocess.run([sys.executable, '-c', {worker!r}])"
    assert running.run([sys.executable, "-c", command], tmp_path).work >= 0.15


def test_a_command_that_fails_is_not_timed(tmp_path):
    with pytest.raises(RuntimeError, match="status 2"):
        running.run([sys.executable, "-c", "exit(2)"], tmp_path)


def test_a_profile_gives_own_time_to_packages_and_counts_recursion_once():
    outer, inner = "prove (/p/verify/prover/goals.py:3)", "solve (/v/site-packages/highspy/highs.py:9)"
    table = profiles.of_stacks(
        [f"process 1:python;{outer};{outer};{inner} 3", f"{outer} 1", "a (/p/verify/cli/b.py:1) 4"]
    )
    shares = {name.strip("`"): share for kind, name, share in table.cells if kind != "function, own"}
    assert (shares["highspy"], shares["verify.prover"], shares["prover/goals.py: prove"]) == ("38%", "12%", "50%")


def test_the_command_prints_every_row_and_a_broken_section_loses_no_other(tmp_path, monkeypatch, capsys):
    rows = [
        Row("Quick", 3, 1, "s", "peer", most=4),
        Row("Slow", 5, 1, "s", "peer", most=4, profiler=profiles.Costs().table),
    ]
    monkeypatch.setattr(command, "SECTIONS", {"broken": lambda plan: 1 / 0, "fine": lambda plan: Findings(rows)})
    monkeypatch.setattr(sys, "argv", ["benchmarks", "--json", str(tmp_path / "out.json"), "--profile"])
    assert command.main() == 1
    printed, saved = capsys.readouterr().out, json.loads((tmp_path / "out.json").read_bytes())
    assert "| Quick | 3 s | 1 s (peer) | 3 | ≤ 4 | met |" in printed and "| 5 | ≤ 4 | **missed** |" in printed
    assert "Profile: Slow" in printed and "Profile: Quick" not in printed
    assert [row["is_met"] for row in saved["rows"]] == [True, False] and "broken stopped" in saved["faults"][0]
