"""The JSON report. docs/command.md describes its fields."""

import json
from collections.abc import Mapping
from dataclasses import asdict

from verify.results import Outcome, Report, Result

SCHEMA = 1


def to_json(report: Report, settings: Mapping[str, object], exit_status: int) -> str:
    document = {
        "schema": SCHEMA,
        "exit_status": exit_status,
        "interrupted": report.interrupted,
        "seconds": round(report.seconds, 3),
        "settings": settings,
        "problems": [asdict(problem) for problem in report.problems],
        "results": [_result(result) for result in report.results],
    }
    return json.dumps(document, indent=2, ensure_ascii=False, allow_nan=False)


def _result(result: Result) -> dict[str, object]:
    return {
        "id": result.id,
        "title": result.title,
        "file": result.file,
        "ok": result.ok,
        "erratum": result.erratum,
        "seconds": round(result.seconds, 3),
        "declarations": result.declarations,
        "hypotheses": result.hypotheses,
        **_outcome(result.claim),
        "steps": [_outcome(step) for step in result.steps],
    }


def _outcome(outcome: Outcome) -> dict[str, object]:
    trials, counterexample = outcome.trials, outcome.counterexample
    optional = {
        "reason": outcome.reason,
        "internal_error": outcome.internal_error,
        "given": outcome.given,
        "conditions": outcome.conditions,
        "certificate": outcome.certificate and asdict(outcome.certificate),
        "trials": trials and asdict(trials) | {"tightest": _values(trials.tightest)},
        "counterexample": counterexample and asdict(counterexample) | {"values": _values(counterexample.values)},
    }
    always = {"line": outcome.line, "formula": outcome.formula, "verdict": outcome.verdict, "tested": outcome.tested}
    return always | {name: value for name, value in optional.items() if value}


def _values(values: tuple[tuple[str, str], ...]) -> list[dict[str, str]]:
    return [{"name": name, "value": value} for name, value in values]
