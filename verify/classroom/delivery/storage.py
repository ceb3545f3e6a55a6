"""Grades as JSON. A file can name only the plain data in `KINDS`, so reading one runs nothing."""

import json
from dataclasses import fields, is_dataclass
from enum import Enum
from functools import cache
from importlib.metadata import version
from pathlib import Path
from typing import Any

from verify.classroom import grades
from verify.classroom.grades import Grade
from verify.printing import shapes
from verify.printing.shapes import Formula
from verify.report.destination import write_atomically
from verify.results import instances, outcomes

FORMAT = 1


def _tag(kind: type) -> str:
    return f"{kind.__module__.rpartition('.')[2]}.{kind.__name__}"


KINDS: dict[str, Any] = {
    _tag(kind): kind
    for module in (grades, instances, outcomes, shapes)
    for kind in vars(module).values()
    if isinstance(kind, type) and kind.__module__ == module.__name__
    if is_dataclass(kind) or issubclass(kind, Enum)
}


@cache
def checker_version() -> str:
    return version("verify-proofs")


def store(path: Path, grade: Grade, timeout: float) -> None:
    document = {"format": FORMAT, "verify": checker_version(), "timeout": timeout, "grade": _encoded(grade)}
    write_atomically(path, json.dumps(document).encode())


def load(path: Path) -> tuple[Grade, float] | None:
    """The grade and its time limit. None if the file is missing, damaged or from another version: grade it again."""
    try:
        document = json.loads(path.read_bytes())
        if (document["format"], document["verify"]) != (FORMAT, checker_version()):
            return None
        grade = _decoded(document["grade"])
        return (grade, float(document["timeout"])) if isinstance(grade, Grade) else None
    except (OSError, ValueError, KeyError, TypeError, RecursionError):
        return None


def _encoded(value: Any) -> object:
    if isinstance(value, Enum):
        return {"is": _tag(type(value)), "value": value.value}
    if is_dataclass(value):
        parts = {field.name: _encoded(getattr(value, field.name)) for field in fields(value)}
        return {"is": _tag(type(value)), "fields": parts}
    if isinstance(value, Formula):
        return {"formula": str(value), "row": _encoded(value.row), "sides": _encoded(value.sides)}
    if isinstance(value, Path):
        return {"path": str(value)}
    return list(map(_encoded, value)) if isinstance(value, tuple) else value


def _decoded(value: Any) -> Any:
    match value:
        case list():
            return tuple(map(_decoded, value))
        case {"is": tag, "value": member}:
            return KINDS[tag](member)
        case {"is": tag, "fields": dict(parts)}:
            return KINDS[tag](**{name: _decoded(part) for name, part in parts.items()})
        case {"formula": text, "row": row, "sides": sides}:
            formula = Formula(text)
            formula.row, formula.sides = _decoded(row), _decoded(sides)
            return formula
        case {"path": path}:
            return Path(path)
        case dict():
            raise ValueError("not a stored value")
    return value
