"""Whole records: a statement, a theorem or a counterexample. Each can be read without the report around it."""

import hashlib
import json
from collections.abc import Mapping
from typing import Any
from weakref import WeakKeyDictionary

from verify.certifier import Counterexample, NotCertified, certify
from verify.evidence import reading
from verify.evidence.instances import read_instance, write_value
from verify.evidence.proofs import read_proof, write_proof
from verify.evidence.reading import BadEvidence, at, expect, field, quoted
from verify.evidence.tables import TableReader, TableWriter, children_first
from verify.kernel import Rejected, Theorem, check
from verify.results import Record
from verify.terms import FORMULA, Hypothesis, Lemma, Step

FORMAT = 1
KEY_LENGTH = 20  # hexadecimal digits. A key only names a record: no verdict rests on it.

_WRITTEN: WeakKeyDictionary[Theorem, Record] = WeakKeyDictionary()


def _record(kind: str, content: dict[str, object], tables: TableWriter) -> Record:
    whole = {"kind": kind, **content, "sorts": tables.sorts, "terms": tables.terms}
    text = json.dumps(whole, ensure_ascii=False, separators=(",", ":"))
    return Record(hashlib.sha256(text.encode(errors="backslashreplace")).hexdigest()[:KEY_LENGTH], text)


def statement_record(lemma: Lemma) -> Record:
    tables = TableWriter()
    steps = [{"given": tables.several(step.given), "formula": tables.term(step.formula)} for step in lemma.steps]
    return _record("statement", {"goal": tables.goal(lemma.goal()), "steps": steps}, tables)


def counterexample_record(found: Counterexample) -> Record:
    tables = TableWriter()
    content = {"goal": tables.goal(found.goal), "instance": write_value(found.instance, tables)}
    return _record("counterexample", content, tables)


def theorem_records(root: Theorem) -> tuple[Record, ...]:
    """Those of all that it rests on, and then its own."""
    records: dict[Theorem, Record] = {}
    for theorem in children_first(root, lambda theorem: theorem.cited.values(), records):
        if theorem not in _WRITTEN:
            tables = TableWriter()
            content: dict[str, object] = {
                "goal": tables.goal(theorem.goal),
                "cites": {name: records[cited].key for name, cited in sorted(theorem.cited.items())},
                "proof": write_proof(theorem.certificate, tables),
            }
            _WRITTEN[theorem] = _record("theorem", content, tables)
        records[theorem] = _WRITTEN[theorem]
    return tuple(records.values())


class Archive:
    """Parsed records by key. Each is checked when it is first asked for, and raises `BadEvidence` if it fails."""

    def __init__(self, records: Mapping[str, Any]) -> None:
        self._records = records
        self._theorems: dict[str, Theorem | str] = {}  # or the first cause of its failure

    def statement(self, key: str) -> Lemma:
        with at(_place(key)):
            record = self._get(key, "statement")
            tables = TableReader(record, reading.MAX_SHOWN_SIZE)
            goal = tables.goal(field(record, "goal", dict))
            steps = tuple(
                Step(tables.term(field(step, "formula", int)), tables.several(field(step, "given", list)))
                for step in field(record, "steps", list)
            )
            parts = [*goal.hypotheses, goal.conclusion, *(term for s in steps for term in (s.formula, *s.given))]
            if any(part.sort != FORMULA for part in parts):
                raise BadEvidence("a hypothesis, claim or step is not a statement")
            return Lemma(key, tuple(map(Hypothesis, goal.hypotheses)), goal.conclusion, steps)

    def counterexample(self, key: str) -> Counterexample:
        with at(_place(key)):
            record = self._get(key, "counterexample")
            tables = TableReader(record, reading.MAX_SHOWN_SIZE)
            goal = tables.goal(field(record, "goal", dict))
            instance = read_instance(field(record, "instance", dict), tables)
            try:
                return certify(goal, instance)
            except NotCertified as error:
                raise BadEvidence(f"the certifier rejects it: {error}") from None

    def theorem(self, key: str) -> Theorem:
        entered: set[str] = set()
        pending = [key]
        while pending:
            if (current := pending[-1]) in self._theorems:
                pending.pop()
                continue
            try:
                with at(_place(current)):
                    cites = field(self._get(current, "theorem"), "cites", dict)
                    waiting = [each for each in cites.values() if expect(each, str) not in self._theorems]
                    entered.add(current)
                    if not entered.isdisjoint(waiting):
                        raise BadEvidence("it rests on itself, through a circle of citations")
                    pending += waiting
                    if not waiting:
                        self._theorems[current] = self._checked(current, cites)
            except BadEvidence as error:
                self._theorems[current] = str(error)
        found = self._theorems[key]
        if isinstance(found, str):
            raise BadEvidence(found)
        return found

    def _checked(self, key: str, cites: dict[str, str]) -> Theorem | str:
        cited: dict[str, Theorem] = {}
        for name, other in cites.items():
            if isinstance(found := self._theorems[other], str):
                return found
            cited[name] = found
        record = self._records[key]
        tables = TableReader(record, reading.MAX_PROOF_SIZE)
        try:
            return check(tables.goal(field(record, "goal", dict)), read_proof(record, tables), cited)
        except Rejected as error:
            raise BadEvidence(f"the kernel rejects it: {error}") from None

    def _get(self, key: str, kind: str) -> object:
        if key not in self._records:
            raise BadEvidence("it is missing")
        if (found := field(self._records[key], "kind", str)) != kind:
            raise BadEvidence(f"it is a {quoted(found)} record, where a {kind} is needed")
        return self._records[key]


def _place(key: str) -> str:
    return f"record {quoted(key)}"
