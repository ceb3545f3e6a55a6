"""The JSON report. docs/command.md describes its fields."""

import json
from collections.abc import Mapping
from dataclasses import asdict

from verify.results import Counterexample, Outcome, Problem, Report, Result, Trials

SCHEMA = 1


def to_json(report: Report, settings: Mapping[str, object], exit_status: int) -> str:
    document = {
        "schema": SCHEMA,
        "exit_status": exit_status,
        "interrupted": report.interrupted,
        "seconds": round(report.seconds, 3),
        "settings": settings,
        "problems": list(map(_problem, report.problems)),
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
        "unread": list(map(_problem, result.unread)),
        **_outcome(result.claim),
        "line": result.line,
        "claim_line": result.claim.line,
        "steps": [_outcome(step) for step in result.steps],
    }


def _outcome(outcome: Outcome) -> dict[str, object]:
    trials = outcome.trials
    optional = {
        "reason": outcome.reason,
        "internal_error": outcome.internal_error,
        "given": outcome.given,
        "conditions": outcome.conditions,
        "certificate": outcome.certificate and asdict(outcome.certificate),
        "trials": trials and _trials(trials),
        "counterexample": outcome.counterexample and _instance(outcome.counterexample),
        "instance": outcome.instance and _instance(outcome.instance),
        "column": outcome.column,
        "fault": outcome.fault and _problem(outcome.fault),
        "partial": list(map(_problem, outcome.partial)),
    }
    always = {"line": outcome.line, "formula": outcome.formula, "verdict": outcome.verdict, "tested": outcome.tested}
    return always | {name: value for name, value in optional.items() if value}


def _trials(trials: Trials) -> dict[str, object]:
    return {
        "run": trials.run,
        "admissible": trials.admissible,
        "tightest_ratio": trials.tightest_ratio,
        "tightest": _values(trials.tightest),
        "note": trials.note,
    }


def _problem(problem: Problem) -> dict[str, object]:
    column = {"column": problem.column} if problem.column else {}
    return {"message": problem.message, "file": problem.file, "line": problem.line, **column}


def _instance(instance: Counterexample) -> dict[str, object]:
    return asdict(instance) | {"values": _values(instance.values)}


def _values(values: tuple[tuple[str, str], ...]) -> list[dict[str, str]]:
    return [{"name": name, "value": value} for name, value in values]
