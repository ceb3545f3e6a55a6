"""A probe's answers as JSON. docs/probe.md describes the fields."""

import json
from collections.abc import Mapping

from verify.probing.findings import Bracket, Change, End, Probe, ProbeReport, Sharpness
from verify.report.as_json import outcome_json, problem_json, values_json

SCHEMA = 1


def to_json(report: ProbeReport, settings: Mapping[str, object], exit_status: int) -> str:
    document = {
        "format": "verify-probe",
        "schema": SCHEMA,
        "exit_status": exit_status,
        "interrupted": report.interrupted,
        "seconds": round(report.seconds, 3),
        "settings": settings,
        "problems": list(map(problem_json, report.problems)),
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
            {"hypothesis": each.hypothesis, "kept": each.kept, "need": each.need, "outcome": outcome_json(each.outcome)}
            for each in probe.hypotheses
        ],
        "sharpness": list(map(_sharpness, probe.sharpness)),
        "bracket": probe.bracket and _bracket(probe.bracket),
        "repairs": [
            {
                "target": each.target,
                "outcome": outcome_json(each.outcome),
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
        "instance": values_json(sharpness.instance),
        "certified": None if sharpness.certified is None else str(sharpness.certified),
        "outcome": sharpness.outcome and outcome_json(sharpness.outcome),
    }


def _bracket(bracket: Bracket) -> dict[str, object]:
    def end(found: End | None) -> dict[str, object] | None:
        return None if found is None else {"value": str(found.value), "outcome": outcome_json(found.outcome)}

    return {
        "constant": bracket.constant,
        "is_factor": bracket.is_factor,
        "proved": end(bracket.proved),
        "refuted": end(bracket.refuted),
        "width": None if bracket.width is None else str(bracket.width),
        "note": bracket.note,
    }


def _change(change: Change) -> dict[str, object]:
    return vars(change) | {"outcome": outcome_json(change.outcome)}
