"""An honest report replays. One that would make its reader believe something else does not."""

import json
from dataclasses import replace

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from verify.evidence import Replay, StoredReport, statement_record, theorem_records
from verify.kernel import Citation, Inference, check
from verify.printing import text
from verify.properties import meaning
from verify.prover import Prover, derive
from verify.terms import Goal, Hypothesis, Lemma, Space, Step, as_term
from verify.terms.build import FALSE, defined, named, negation, norm, variable

a = variable("a")


def replayed(report):
    stored = StoredReport(json.dumps(report).encode())
    return {stored.id(index): stored.replay(index) for index in range(len(stored))}


def failures(report):
    return {id: "\n".join(map(str, each.findings)) for id, each in replayed(report).items() if not each.ok}


def result(report, id):
    return next(each for each in report["results"] if each["id"] == id)


def record(report, part, name="evidence"):
    return report["evidence"]["records"][part[name]]


def test_an_honest_report_replays(report):
    found = replayed(report)
    assert {id: [*each.confirmed] for id, each in found.items()} == {
        "young": ["proved"],
        "slip": ["proved", "refuted", "proved", "proved"],
        "false": ["refuted"],
        "surd": ["refuted"],
        "empty": ["vacuous"],
        "never": [],
        "named": ["proved"],
        "chance": ["refuted"],
    }
    assert [each.findings for each in found.values()] == [()] * len(found)
    assert StoredReport(json.dumps(report).encode()).failures() == ()


def as_proved(part, evidence_of=None):
    part.pop("counterexample", None)
    part.update(verdict="proved", ok=True)
    if evidence_of:
        part.update(evidence=evidence_of["evidence"], certificate=evidence_of["certificate"])


def give_a_hypothesis_to_a_step(part, report):
    statement = record(report, part, "statement")
    statement["goal"]["hypotheses"] += statement["steps"][2]["given"]


ALTERATIONS = [
    ("young", lambda p, r: p.update(formula="⟨x, y⟩ ≤ 0"), "`formula` is"),
    ("young", lambda p, r: p.update(declarations=["x, y ∈ ℝ"]), "`declarations` is"),
    ("young", lambda p, r: p["certificate"].update(rules=[]), "`rules` is"),
    ("young", lambda p, r: p.pop("evidence"), "has no evidence"),
    ("young", lambda p, r: p.pop("statement"), "`statement` is missing"),
    ("young", lambda p, r: p.update(verdict="Proved"), "is not a verdict"),
    ("young", lambda p, r: p.update(verdict="vacuous"), "proves another statement"),
    ("young", lambda p, r: p.update(evidence=result(r, "named")["evidence"]), "proves another statement"),
    ("young", lambda p, r: record(r, p)["proof"].pop(), "the kernel rejects it"),
    ("young", lambda p, r: record(r, p)["cites"].update(me=p["evidence"]), "circle of citations"),
    ("young", lambda p, r: record(r, p)["cites"].update(other="absent"), "'absent': it is missing"),
    ("young", lambda p, r: record(r, p)["cites"].update(other=p["statement"]), "where a theorem is needed"),
    ("slip", lambda p, r: p["hypotheses"].pop(), "`hypotheses` is"),
    ("slip", lambda p, r: p["steps"][2].pop("given"), "`given` is"),
    ("slip", lambda p, r: p["steps"].pop(1), "its steps are not those of its statement"),
    ("slip", lambda p, r: p["steps"][1].update(verdict="undecided"), "but has the field"),
    ("slip", lambda p, r: as_proved(p["steps"][1], p["steps"][0]), "proves another statement"),
    ("slip", lambda p, r: p.update(ok=True), "`ok` does not agree"),
    ("slip", give_a_hypothesis_to_a_step, "proves another statement"),
    ("false", lambda p, r: as_proved(p), "where a theorem is needed"),
    ("false", lambda p, r: p["counterexample"].update(left="99"), "`left` is"),
    ("false", lambda p, r: p["counterexample"]["values"][0].update(value="7"), "`values` is"),
    ("false", lambda p, r: p["counterexample"].update(holds=[{"hypothesis": "a ≥ 9", "why": ""}]), "`holds` is"),
    ("false", lambda p, r: p.update(evidence=result(r, "surd")["evidence"]), "about another statement"),
    (
        "surd",
        lambda p, r: record(r, p)["instance"]["instance"]["values"]["pairs"][0].__setitem__(1, ["2"]),
        "certifier",
    ),
    ("empty", lambda p, r: as_proved(p), "proves another statement"),
    ("never", lambda p, r: as_proved(p), "has no evidence"),
    ("named", lambda p, r: p.pop("symbols"), "`symbols` is"),
]


@pytest.mark.parametrize(("id", "alter", "cause"), ALTERATIONS)
def test_an_alteration_fails_its_result_and_no_other(report, id, alter, cause):
    alter(result(report, id), report)
    found = failures(report)
    assert list(found) == [id]
    assert cause in found[id]


def test_the_exit_status_must_follow_from_the_verdicts(report):
    [failure] = StoredReport(json.dumps(report | {"exit_status": 0}).encode()).failures()
    assert "its verdicts give 1" in failure


@pytest.mark.parametrize("versions", [{}, {"verify": "0.0"}, {"python-flint": "0.0"}])
def test_other_words_are_never_confirmed_whatever_the_versions(report, versions):
    report["versions"] |= versions
    result(report, "slip")["hypotheses"] = []
    result(report, "false")["counterexample"]["left"] = "99"
    found = replayed(report)
    assert [id for id, each in found.items() if not each.ok] == ["slip", "false"]
    assert Replay(tuple(found.values())).status == 3
    assert found["slip"].statement[:4] == ("a, b ∈ ℝ", "assume a > 0", "assume b > 0", "step 1 is proved: a + b > 0")
    as_proved(result(report, "empty"))
    assert Replay(tuple(replayed(report).values())).status == 1


def forged(report, lemma, theorem, **words):
    """With one result, whose kernel proof is sound, and whose words are the forger's."""
    records = [statement_record(lemma), *theorem_records(theorem)]
    report["evidence"]["records"] = {each.key: json.loads(each.text) for each in records}
    claim = result(report, "young") | {"statement": records[0].key, "evidence": records[-1].key}
    claim |= {"hypotheses": [text(h) for h in lemma.goal().hypotheses], "formula": text(lemma.claim)}
    claim |= {"certificate": {"rules": sorted(theorem.rules), "citations": sorted(theorem.citations)}}
    return report | {"results": [claim | {"declarations": ["a ∈ ℝ"]} | words]}


def proof(lemma, step=None):
    return Prover(()).prove(lemma, step, thorough=False, seconds=20)


def test_a_definition_cannot_hide_behind_its_namesake(report):
    lemma = Lemma("l", (Hypothesis(defined(named("c", a - 5))),), named("c", a**2) >= 0)
    lines = ["c := a²", "“c := a − 5” stands for “a − 5 is defined”", "“c ≥ 0” stands for “a² ≥ 0”"]
    assert failures(forged(report, lemma, proof(lemma), symbols=lines)) == {}
    assert "c := a²" in failures(forged(report, lemma, proof(lemma)))["young"]


def test_a_name_cannot_pass_for_a_formula(report):
    lemma = Lemma("l", (), named("2", as_term(0)) <= 1)
    assert "would be read as a formula" in failures(forged(report, lemma, proof(lemma)))["young"]


def test_a_step_cannot_move_to_a_smaller_space_in_silence(report):
    lemma = Lemma("l", (), a**2 >= 0, (Step(norm(variable("x", Space("K", 1))) >= 0),))
    step = forged(dict(report), replace(lemma, claim=lemma.steps[0].formula), proof(lemma, 0))["results"][0]
    theorems = report["evidence"]["records"]
    report = forged(report, lemma, proof(lemma), steps=[step | {"step": 0}])
    report["evidence"]["records"] |= theorems
    assert "dim K = 1" in failures(report)["young"]


def test_a_proof_from_a_cited_contradiction_is_no_proof(report):
    lemma = Lemma("l", (Hypothesis(a > 1), Hypothesis(a < 0)), a > 5)
    absurd = proof(replace(lemma, claim=FALSE))
    together = meaning(lemma.goal()).args[0]
    false = derive.detach(Citation("c", meaning(Goal(lemma.goal().hypotheses, FALSE))), derive.assume(together))
    anything = Inference("contradiction", lemma.claim, (false,), (negation(lemma.claim),))
    theorem = check(lemma.goal(), derive.discharge(together, anything), {"c": absurd})
    assert "contradict each other" in failures(forged(report, lemma, theorem))["young"]


def cells(value):
    for key, item in value.items() if isinstance(value, dict) else enumerate(value):
        yield value, key
        if isinstance(item, dict | list):
            yield from cells(item)


@settings(max_examples=80, derandomize=True, deadline=None, database=None)
@given(st.integers(0, 10**6), st.sampled_from([None, -1, 0, 1, 2, 10**30, 0.5, "", "0", "-1", "ge", "proved", [], {}]))
def test_no_damage_raises_or_changes_a_confirmed_verdict(written, position, junk):
    report = json.loads(written)
    report["results"] = [result(report, "slip")]
    parts = [*report["results"][0]["steps"], report["results"][0]]
    used = [record(report, parts[-1], "statement"), *(record(report, part) for part in parts)]
    places = [*cells(report["results"][0]), *(cell for each in used for cell in cells(each))]
    holder, key = places[position * 7919 % len(places)]
    holder[key] = junk
    [found] = replayed(report).values()
    assert not found.ok or found.confirmed == ("proved", "refuted", "proved", "proved")


def test_any_change_to_a_number_of_a_statement_fails(report):
    rows = [(each["id"], row) for each in report["results"] for row in record(report, each, "statement")["terms"]]
    numbers = [(id, row) for id, row in rows if row[0] == "number" and id not in ("never", "empty")]
    assert len(numbers) > 6
    for id, row in numbers:
        was, row[1] = row[1], "17"
        assert [name for name, each in replayed(report).items() if each.fails] == [id]
        row[1] = was
