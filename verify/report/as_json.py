"""The JSON report. docs/json.md describes its fields, and docs/evidence.md its records."""

import json
from collections.abc import Mapping
from dataclasses import asdict

from verify.evidence import FORMAT, SCHEMA, versions
from verify.report import coverage
from verify.results import Counterexample, Outcome, Problem, Report, Result, Trials


def to_json(report: Report, settings: Mapping[str, object] | None = None, exit_status: int | None = None) -> str:
    """It can be replayed if the run kept evidence. The settings and the status are by default the report's own."""
    document = {
        "schema": SCHEMA,
        "exit_status": report.status() if exit_status is None else exit_status,
        "interrupted": report.interrupted,
        "seconds": round(report.seconds, 3),
        "settings": dict(report.settings) if settings is None else settings,
        "versions": versions(),
        "problems": list(map(problem_json, report.problems)),
        "results": [_result(result) for result in report.results],
        "chains": [_result(chain) for chain in report.chains],
        "unchecked": list(map(problem_json, report.unchecked)),
        "coverage": asdict(coverage.measure(report)),
        "causes": list(map(_cause, coverage.causes(report))),
        "sources": report.sources,
    }
    text = json.dumps(document, indent=2, ensure_ascii=False, allow_nan=False)
    checked = (*report.results, *report.chains)
    records = [result.statement for result in checked if result.statement]
    records += [record for result in checked for outcome in result.outcomes for record in outcome.evidence]
    if not records:
        return text
    # The records are JSON already. Each takes one line, where indenting would give a line to each number.
    lines = ",\n".join(f'    "{record.key}": {record.text}' for record in dict.fromkeys(records))
    return text.removesuffix("\n}") + f',\n  "evidence": {{"format": {FORMAT}, "records": {{\n{lines}\n  }}}}\n}}'


def _cause(cause: coverage.Cause) -> dict[str, object]:
    first = problem_json(cause.first)
    return {"cause": cause.words, "count": cause.count, "in_result": cause.in_result, "first": first, "fix": cause.fix}


def _result(result: Result) -> dict[str, object]:
    claim = {"ok": result.ok, "erratum": result.erratum, **outcome_json(result.claim), "claim_line": result.claim.line}
    optional = {
        "claim_file": result.claim.file,
        "parts": list(map(outcome_json, result.parts)),
        "remarks": list(map(problem_json, result.remarks)),
        "definitions": [{"property": name, "meaning": meaning} for name, meaning in result.definitions],
    }
    return {
        "id": result.id,
        "title": result.title,
        "seconds": round(result.seconds, 3),
        "cached": result.cached,
        "declarations": result.declarations,
        "hypotheses": result.hypotheses,
        "unread": list(map(problem_json, result.unread)),
        **({"statement": result.statement.key} if result.statement else {}),
        **({} if result.is_chain else claim),
        "file": result.file,
        "line": result.line,
        **{name: value for name, value in optional.items() if value},
        "steps": [outcome_json(step) for step in result.steps],
    }


def outcome_json(outcome: Outcome) -> dict[str, object]:
    trials = outcome.trials
    optional = {
        "label": outcome.label,
        "file": outcome.file,
        "reason": outcome.reason,
        "internal_error": outcome.internal_error,
        "given": outcome.given,
        "symbols": outcome.symbols,
        "evidence": outcome.evidence and outcome.evidence[-1].key,
        "conditions": outcome.conditions,
        "certificate": outcome.certificate and asdict(outcome.certificate),
        "trials": trials and _trials(trials),
        "counterexample": outcome.counterexample and _instance(outcome.counterexample),
        "instance": outcome.instance and _instance(outcome.instance),
        "column": outcome.column,
        "fault": outcome.fault and problem_json(outcome.fault),
        "partial": list(map(problem_json, outcome.partial)),
    }
    always = {"line": outcome.line, "formula": outcome.formula, "verdict": outcome.verdict, "tested": outcome.tested}
    position = {} if outcome.step is None else {"step": outcome.step}
    return always | position | {name: value for name, value in optional.items() if value}


def _trials(trials: Trials) -> dict[str, object]:
    return {
        "run": trials.run,
        "admissible": trials.admissible,
        "tightest_ratio": trials.tightest_ratio,
        "tightest": values_json(trials.tightest),
        "note": trials.note,
    }


def problem_json(problem: Problem) -> dict[str, object]:
    always = {"message": problem.message, "file": problem.file, "line": problem.line}
    optional = {"column": problem.column, "cause": problem.cause, "fix": problem.fix, "empty": problem.is_emptiness}
    return {**always, **{name: value for name, value in optional.items() if value}}


def _instance(instance: Counterexample) -> dict[str, object]:
    always = {
        "dimension": instance.dimension,
        "values": values_json(instance.values),
        "relation": instance.relation,
        "left": instance.left,
        "right": instance.right,
    }
    holds = [{"hypothesis": hypothesis, "why": why} for hypothesis, why in instance.holds]
    optional = {"holds": holds, "script": instance.script, "nonpositive": instance.nonpositive}
    return always | {name: value for name, value in optional.items() if value}


def values_json(values: tuple[tuple[str, str], ...]) -> list[dict[str, str]]:
    return [{"name": name, "value": value} for name, value in values]
