"""Checked access to untrusted JSON, and the limits on it."""

import json
import re
import reprlib
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from functools import lru_cache
from typing import Any, TypeVar

from flint import fmpq, fmpz

MAX_BYTES = 200_000_000
MAX_CONTAINERS = 10_000_000  # lists and objects, each of which takes far more memory than its two bytes
MAX_OUTCOMES = 100_000  # claims and steps of one report
MAX_ROWS = 500_000  # of one table
MAX_DEPTH = 1_000  # of a term
MAX_VARIABLES = 1_000  # free in one term
MAX_NAME = 200  # characters
MAX_DIGITS = 50_000  # of a numerator or denominator
MAX_COUNT = 10_000  # a dimension, or any other whole number that is no coefficient
# A table of n rows can hold a term of 2ⁿ symbols, so these count a shared subterm each time that it occurs.
MAX_SHOWN_SIZE = 100_000  # in a statement or an instance, which are printed
MAX_PROOF_SIZE = 10_000_000

_RATIONAL = re.compile(r"(-?[0-9]+)(?:/([1-9][0-9]*))?")
_KINDS = {dict: "an object", list: "a list", str: "text", int: "a whole number", bool: "true or false"}

Value = TypeVar("Value")


class BadEvidence(Exception):
    """What is wrong, after the places that lead to it."""


@contextmanager
def at(place: str) -> Iterator[None]:
    """The kernel, the certifier and the printer expect our own data, so other data may make them raise anything."""
    try:
        yield
    except RecursionError:
        raise BadEvidence(f"{place}: it is nested too deeply") from None
    except MemoryError:
        raise BadEvidence(f"{place}: it needs more memory than there is") from None
    except Exception as error:
        raise BadEvidence(f"{place}: {str(error) or type(error).__name__}") from error


def quoted(value: object) -> str:
    """Short, whatever its size."""
    return reprlib.repr(value)


def parse(content: bytes) -> Any:
    if len(content) > MAX_BYTES:
        raise BadEvidence(f"it is larger than the limit of {MAX_BYTES:,} bytes")
    if content.count(b"[") + content.count(b"{") > MAX_CONTAINERS:
        raise BadEvidence(f"it has more than {MAX_CONTAINERS:,} lists and objects")
    with at("it cannot be read as JSON"):
        return json.loads(content, object_pairs_hook=_without_repeats)


def _without_repeats(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    """A person could read the first value of a name, while the replay checked the last."""
    found: dict[str, Any] = {}
    for key, value in pairs:
        if key in found:
            raise BadEvidence(f"an object has the field {quoted(key)} twice")
        found[key] = value
    return found


def expect(value: object, kind: type[Value]) -> Value:
    if type(value) is not kind:
        raise BadEvidence(f"expected {_KINDS[kind]}, but found {quoted(value)}")
    return value


def field(holder: object, key: str, kind: type[Value]) -> Value:
    fields = expect(holder, dict)
    if key not in fields:
        raise BadEvidence(f"the field `{key}` is missing")
    with at(key):
        return expect(fields[key], kind)


def read_table(record: object, key: str, rows: list[Value], read: Callable[[list[Any]], Value]) -> None:
    """Appends each row to `rows`, where `read` finds the earlier ones."""
    table = field(record, key, list)
    if len(table) > MAX_ROWS:
        raise BadEvidence(f"{key} has more than {MAX_ROWS:,} rows")
    try:
        for row in table:
            rows.append(read(expect(row, list)))
    except Exception:
        with at(f"{key}[{len(rows)}]"):
            raise


def earlier(rows: Sequence[Value], index: object) -> Value:
    if type(index) is not int or not 0 <= index < len(rows):
        raise BadEvidence(f"{quoted(index)} is not the number of an earlier row")
    return rows[index]


def all_earlier(rows: Sequence[Value], indices: object) -> tuple[Value, ...]:
    """Most of a record is such lists, so a good number costs no call."""
    end = len(rows)
    return tuple([rows[i] if type(i) is int and 0 <= i < end else earlier(rows, i) for i in expect(indices, list)])


def name(value: object) -> str:
    text = expect(value, str)
    if len(text) > MAX_NAME:
        raise BadEvidence(f"a name is longer than {MAX_NAME} characters")
    return text


def count(value: object, least: int) -> int:
    number = expect(value, int)
    if not least <= number <= MAX_COUNT:
        raise BadEvidence(f"{quoted(number)} is not between {least} and {MAX_COUNT:,}")
    return number


def rational(value: object) -> fmpq:
    return _rational(expect(value, str))


@lru_cache(maxsize=1 << 8)
def _rational(text: str) -> fmpq:
    match = _RATIONAL.fullmatch(text)
    if match is None:
        raise BadEvidence(f"{quoted(text)} is not a whole number or a fraction")
    if max(map(len, match.groups("1"))) > MAX_DIGITS:
        raise BadEvidence(f"a number has more than {MAX_DIGITS:,} digits")
    return fmpq(fmpz(match[1]), fmpz(match[2] or "1"))
