"""The certifier's instances. Each dataclass that `Instance` can hold is stored under its name, field by field.

So a new kind of value needs no code here, provided that the certifier checks whatever its annotations do not say.
"""

from collections.abc import Mapping
from dataclasses import MISSING, fields, is_dataclass
from functools import cache
from types import UnionType
from typing import Any, Literal, Union, get_args, get_origin, get_type_hints

from flint import fmpq

from verify.certifier import Instance, root
from verify.certifier.numbers import MAX_ROOTS, Surd
from verify.evidence.reading import MAX_COUNT, BadEvidence, at, count, name, quoted, rational
from verify.evidence.tables import TableReader, TableWriter
from verify.terms import Space, Term


@cache
def kinds() -> dict[str, Any]:
    """The only classes that a file can make us construct."""
    found: dict[str, Any] = {}
    pending: list[Any] = [Instance]
    while pending:
        hint = pending.pop()
        pending += get_args(hint)
        if isinstance(hint, type) and is_dataclass(hint) and hint not in (Space, Surd, *found.values()):
            found[hint.__name__.lower()] = hint
            pending += get_type_hints(hint).values()
    return found


def write_value(value: Any, tables: TableWriter) -> object:
    match value:
        case None | int():
            return value
        case fmpq():
            return str(value)
        case str():
            return {"text": value}
        case Surd():
            return {"roots": [[str(radicand), str(weight)] for radicand, weight in value.terms]}
        case Term():
            return {"term": tables.term(value)}
        case Space():
            return {"space": tables.sort(value)}
        case tuple():
            return [write_value(item, tables) for item in value]
        case Mapping():
            return {"pairs": [write_value(pair, tables) for pair in value.items()]}
    kind = type(value).__name__.lower()
    if kinds().get(kind) is not type(value):
        raise TypeError(f"a {type(value).__name__} has no stored form")
    return {kind: {each.name: write_value(getattr(value, each.name), tables) for each in fields(value)}}


def read_instance(stored: object, tables: TableReader) -> Instance:
    instance = _read(stored, tables)
    if not isinstance(instance, Instance):
        raise BadEvidence("it is not an instance")
    return instance


def _read(stored: object, tables: TableReader) -> Any:
    match stored:
        case None | bool():
            return stored
        case int():
            return count(stored, -MAX_COUNT)
        case str():
            return rational(stored)
        case list():
            return tuple(_read(item, tables) for item in stored)
    match [*stored.items()] if isinstance(stored, dict) else None:
        case [("text", text)]:
            return name(text)
        case [("roots", list(parts))] if len(parts) <= MAX_ROOTS and all(map(_is_pair, parts)):
            # Summed again, since the certifier's exact comparisons rely on the roots being independent.
            return sum((root(rational(radicand)) * rational(weight) for radicand, weight in parts), fmpq(0))
        case [("term", index)]:
            return tables.term(index)
        case [("space", index)]:
            return tables.space(index)
        case [("pairs", list(pairs))] if all(map(_is_pair, pairs)):
            return dict(_read(pairs, tables))
        case [(kind, dict(given))] if kind in kinds():
            with at(kind):
                return _construct(kinds()[kind], given, tables)
    raise BadEvidence(f"{quoted(stored)} is not a value that this release knows")


def _is_pair(stored: object) -> bool:
    return isinstance(stored, list) and len(stored) == 2


def _construct(kind: Any, given: dict[str, object], tables: TableReader) -> object:
    """A field that a later release adds takes its default in an older record."""
    hints, values = get_type_hints(kind), {}
    for each in fields(kind):
        if each.name in given:
            with at(each.name):
                values[each.name] = _read(given[each.name], tables)
                if not _conforms(values[each.name], hints[each.name]):
                    raise BadEvidence(f"{quoted(given[each.name])} has the wrong form")
        elif each.default is MISSING and each.default_factory is MISSING:
            raise BadEvidence(f"the field `{each.name}` is missing")
    if unknown := given.keys() - values.keys():
        raise BadEvidence(f"{quoted(min(unknown))} is not a field that this release knows")
    return kind(**values)


def _conforms(value: Any, hint: Any) -> bool:
    origin, args = get_origin(hint), get_args(hint)
    if hint is Any:  # the certifier's `Number`
        return isinstance(value, fmpq | Surd)
    if origin in (Union, UnionType):
        return any(_conforms(value, arg) for arg in args)
    if origin is Literal:
        return value in args
    if origin is tuple and isinstance(value, tuple):
        wanted = args[:1] * len(value) if args[-1] is ... else args
        return len(value) == len(wanted) and all(map(_conforms, value, wanted))
    if origin is Mapping and isinstance(value, dict):
        return all(_conforms(key, args[0]) and _conforms(item, args[1]) for key, item in value.items())
    return type(value) is hint
