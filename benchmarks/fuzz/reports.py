"""Mutants of a JSON report. One that still replays must say nothing that the original did not."""

import copy
import json
import sys
from collections.abc import Iterator
from random import Random
from typing import Any
from unittest.mock import patch

from benchmarks.fuzz.reading import Wrong
from verify.evidence import BadEvidence, StoredReport
from verify.terms import IllTyped

_DECIDED = ("proved", "refuted", "vacuous")
_ODD: list[object] = [
    None,
    True,
    -1,
    0,
    1,
    10_000,
    10**30,
    0.5,
    "",
    "0",
    "-1",
    "1/0",
    "9" * 400,
    "\ud800",
    [],
    [[]],
    {},
]
_SLIPS = (TypeError, AttributeError, LookupError, ArithmeticError, AssertionError, NameError, NotImplementedError)


def _slots(holder: Any) -> Iterator[tuple[Any, Any]]:
    for key in holder if isinstance(holder, dict) else range(len(holder)) if isinstance(holder, list) else ():
        yield holder, key
        yield from _slots(holder[key])


def split(whole: str) -> list[str]:
    """A report for each result, with the records that it needs, so that a replay is quick."""
    report = json.loads(whole)
    records, found = report["evidence"]["records"], []
    for result in report["results"]:
        used: dict[str, Any] = {}
        while new := [key for key in records if key not in used and key in json.dumps([result, used])]:
            used |= {key: records[key] for key in new}
        found.append(json.dumps({**report, "results": [result], "evidence": {**report["evidence"], "records": used}}))
    return found


def mutant(random: Random, original: str) -> str:
    report = json.loads(original)
    [result], records = report["results"], report["evidence"]["records"]
    used = list(records.values())
    for _ in range(random.choice([1, 1, 2, 3])):
        slots = list(_slots(random.choice([report, result, result, *used]))) or [(report, "schema")]
        holder, key = random.choice(slots)
        alike = [each[at] for each, at in slots if at == key] if key in holder or isinstance(holder, list) else []
        match random.randrange(6):
            case 0 if alike:
                del holder[key]
            case 1 if isinstance(holder, list):
                holder.insert(int(key), copy.deepcopy(random.choice(holder)))
            case 2 | 3 if alike:
                holder[key] = (
                    holder[key] + random.choice([-1, 1])
                    if type(holder[key]) is int
                    else copy.deepcopy(random.choice(alike))
                )
            case 4:
                holder[key] = random.choice([*records, *_DECIDED])
            case _:
                holder[key] = copy.deepcopy(random.choice(_ODD))
    return json.dumps(report)


def _said(result: Any) -> set[str]:
    """Each verdict that a reader would take from it, with its statement."""
    context = [result.get(key, []) for key in ("declarations", "hypotheses")]
    return {
        json.dumps([*context, *(part.get(key, []) for key in ("verdict", "formula", "given", "symbols"))])
        for part in (result, *result["steps"], *result.get("parts", []))
        if part["verdict"] in _DECIDED
    }


def check(text: str, original: str) -> str:
    slips: list[BaseException] = []

    def noting(_: BadEvidence, *__: object) -> None:
        """The loader turns any exception into a refusal, which would hide a slip of ours."""
        if isinstance(cause := sys.exception(), _SLIPS) and not isinstance(cause, IllTyped):
            slips.append(cause)

    with patch.object(BadEvidence, "__init__", noting):
        try:
            stored = StoredReport(text.encode())
            replayed = [stored.replay(index) for index in range(len(stored))]
            stored.failures()
        except BadEvidence:
            replayed = []
    if slips:
        raise slips[0]
    true = set().union(*map(_said, json.loads(original)["results"]))
    for found, result in zip(replayed, json.loads(text)["results"] if replayed else [], strict=False):
        if found.ok and (false := _said(result) - true):
            raise Wrong(f"a changed statement or verdict replays: {min(false)}")
    return "replayed unchanged" if replayed and all(each.ok for each in replayed) else "refused"
