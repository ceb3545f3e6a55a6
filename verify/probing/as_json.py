"""A probe's answers as JSON. docs/probe.md describes the fields."""

import json
from collections.abc import Mapping

from verify.probing.findings import Bracket, Change, End, Probe, ProbeReport, Sharpness
from verify.results import Counterexample, Outcome

SCHEMA = 1


def to_json(report: ProbeReport, settings: Mapping[str, object], exit_status: int) -> str:
    document = {
        "format": "verify-probe",
        "schema": SCHEMA,
        "exit_status": exit_status,
        "interrupted": report.interrupted,
        "seconds": round(report.seconds, 3),
        "settings": settings,
        "problems": [{"message": each.message, "file": each.file, "line": each.line} for each in report.problems],
        "results": list(map(_probe, report)),
    }
    return json.dumps(document, indent=2, ensure_ascii=False, allow_nan=False)


def _probe(probe: Probe) -> dict[str, object]:
    result = probe.result
    return {
        "id": result.id,
        "title": result.title,
        "file": result.file,
        "line": result.line,
        "claim": result.claim.formula,
        "verdict": result.verdict,
        "hypotheses": [
            {"hypothesis": each.hypothesis, "kept": each.kept, "need": each.need, "outcome": _outcome(each.outcome)}
            for each in probe.hypotheses
        ],
        "sharpness": list(map(_sharpness, probe.sharpness)),
        "bracket": probe.bracket and _bracket(probe.bracket),
        "repairs": [
            {
                "target": each.target,
                "outcome": _outcome(each.outcome),
                "found": list(map(_change, each.found)),
                "tried": each.tried,
                "note": each.note,
            }
            for each in probe.repairs
        ],
        "mutant_counts": probe.mutant_counts,
        "mutants": list(map(_change, probe.mutants)),
        "notes": probe.notes,
        "errors": probe.errors,
    }


def _sharpness(sharpness: Sharpness) -> dict[str, object]:
    return {
        "formula": sharpness.formula,
        "ratio": sharpness.ratio,
        "instance": _values(sharpness.instance),
        "certified": None if sharpness.certified is None else str(sharpness.certified),
        "outcome": sharpness.outcome and _outcome(sharpness.outcome),
    }


def _bracket(bracket: Bracket) -> dict[str, object]:
    def end(found: End | None) -> dict[str, object] | None:
        return None if found is None else {"value": str(found.value), "outcome": _outcome(found.outcome)}

    return {
        "constant": bracket.constant,
        "is_factor": bracket.is_factor,
        "proved": end(bracket.proved),
        "refuted": end(bracket.refuted),
        "width": None if bracket.width is None else str(bracket.width),
        "note": bracket.note,
    }


def _change(change: Change) -> dict[str, object]:
    return vars(change) | {"outcome": _outcome(change.outcome)}


def _outcome(outcome: Outcome) -> dict[str, object]:
    proof = outcome.certificate
    optional = {
        "reason": outcome.reason,
        "internal_error": outcome.internal_error,
        "given": outcome.given,
        "conditions": outcome.conditions,
        "certificate": proof and {"words": proof.words, "rules": proof.rules, "citations": proof.citations},
        "counterexample": outcome.counterexample and _instance(outcome.counterexample),
        "instance": outcome.instance and _instance(outcome.instance),
    }
    always = {"line": outcome.line, "formula": outcome.formula, "verdict": outcome.verdict}
    return always | {name: value for name, value in optional.items() if value}


def _instance(found: Counterexample) -> dict[str, object]:
    sides = {"relation": found.relation, "left": found.left, "right": found.right}
    return {"dimension": found.dimension, "values": _values(found.values), **sides}


def _values(values: tuple[tuple[str, str], ...]) -> list[dict[str, str]]:
    return [{"name": name, "value": value} for name, value in values]
