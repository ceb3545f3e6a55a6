"""Parts of a claim, and chains in running text, are replayed like steps."""

import json
from dataclasses import replace

import pytest

from verify.engine import check
from verify.evidence import StoredReport
from verify.report.as_json import to_json
from verify.results import Report
from verify.terms import Hypothesis, Lemma, Step
from verify.terms.build import all_of, implies, variable

a = variable("a")
STEPS = Step(a > 5), Step(a >= 0), Step(a > 2, given=(a > 1,))  # a false step, then the claim's two parts
LEMMA = Lemma("two", (Hypothesis(a > 0),), all_of([a >= 0, implies(a > 1, a > 2)]), STEPS)


@pytest.fixture(scope="module")
def written():
    [whole, sound] = check(LEMMA, replace(LEMMA, id="chain", steps=STEPS[1:2]), trials=200, jobs=1, evidence=True)
    step, *parts = whole.steps
    claim = replace(parts[1], formula=whole.claim.formula, given=(), symbols=())
    result = replace(whole, claim=claim, steps=(step,), parts=tuple(parts))
    return to_json(Report((result,), chains=(sound,)))


def findings(document):
    stored = StoredReport(json.dumps(document).encode())
    return "; ".join(
        [*(str(each) for n in range(len(stored)) for each in stored.replay(n).findings), *stored.failures()]
    )


def test_they_are_confirmed(written):
    stored = StoredReport(written.encode())
    assert [stored.replay(n).confirmed for n in (0, 1)] == [("refuted", "proved", "refuted", "refuted"), ("proved",)]
    assert not findings(json.loads(written))


def test_a_part_cannot_be_dropped_or_borrow_evidence(written):
    document = json.loads(written)
    parts = document["results"][0]["parts"]
    parts[1] = parts[0] | {"step": 2}
    assert "part 2: its certificate proves another statement" in findings(document)
    parts.pop()
    assert "each once" in findings(document)


def test_a_claim_does_not_fall_with_a_step_of_its_proof(written):
    document = json.loads(written)
    [result] = document["results"]
    result |= {key: result["steps"][0][key] for key in ("step", "evidence", "counterexample")}
    assert "claim: its counterexample is about a step that is no part of it" in findings(document)


def test_a_chain_needs_evidence_and_hides_no_refutation(written):
    document = json.loads(written)
    del document["chains"][0]["steps"][0]["evidence"]
    assert "has no evidence" in findings(document)
    document["chains"] = [document["results"].pop()]
    assert "never refuted" in findings(document)
