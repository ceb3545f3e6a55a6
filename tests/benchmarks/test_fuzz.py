"""A slice of the fuzzer, and that its oracles can fail."""

import math
from random import Random

import pytest

from benchmarks.fuzz import formulas, reading, reports, running
from verify.evidence import Replayed, StoredReport
from verify.reader import Sources
from verify.reader.sources import Place


def test_a_slice_finds_no_fault():
    tally = running.Fuzzer(seed=0, slow=math.inf).run(range(120))
    assert tally.faults == []
    assert {"read", "refused", "same value"} <= {outcome for _, outcome in tally.counts}


def test_another_value_is_a_fault():
    written = formulas.Writer(Random(0)).scalar(0)
    with pytest.raises(reading.Wrong, match="another value"):
        running.check_formula(written._replace(latex=f"-{written.latex}"))


def test_a_place_outside_the_file_is_a_fault(tmp_path, monkeypatch):
    monkeypatch.setattr(Sources, "place", lambda sources, _: Place(sources.main.name, 9, ""))
    with pytest.raises(reading.Wrong, match="outside its file"):
        reading.check({"a.md": "**Lemma.** Then $0 < 1$."}, tmp_path)


def test_a_changed_verdict_that_replays_is_a_fault(monkeypatch):
    original = (running.ROOT / "tests" / "evidence" / "format_1.json").read_text("utf-8")
    monkeypatch.setattr(StoredReport, "replay", lambda *_: Replayed("credulous"))
    with pytest.raises(reading.Wrong, match="changed statement or verdict"):
        reports.check(original.replace('"refuted"', '"proved"'), original)
