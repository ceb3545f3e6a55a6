import json

import pytest

import verify
from verify.certifier import Instance, certify
from verify.evidence import Archive, BadEvidence, StoredReport, counterexample_record
from verify.terms import Goal, Space
from verify.terms.build import identity, norm, zero


def test_a_huge_report_is_refused(tmp_path):
    with (tmp_path / "huge.json").open("wb") as file:
        file.truncate(200 * 2**20)
    assert "larger than the limit" in verify.replay(tmp_path / "huge.json").problem
    with pytest.raises(BadEvidence, match="lists and objects"):
        StoredReport(b"[" + b"[]," * 10_000_000 + b"0]")


@pytest.mark.parametrize("is_fixed", [False, True])
def test_an_instance_has_the_certifiers_limit_on_its_dimension(is_fixed):
    space = Space("H", 277 if is_fixed else None)
    found = certify(Goal((), norm(identity(space)(zero(space))) > 0), Instance({space: 277}, {}))
    record = counterexample_record(found)
    assert Archive({"k": json.loads(record.text)}).counterexample("k").dimension == 277
    with pytest.raises(BadEvidence, match="dimension above 1000"):
        Archive({"k": json.loads(record.text.replace("277", "10000"))}).counterexample("k")
