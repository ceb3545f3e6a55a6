"""Statements, certificates and instances as JSON, and their replay with the kernel and the certifier alone.

A record is one statement, theorem or counterexample, with its own tables of sorts, terms and proof nodes. A row
refers only to earlier rows, so a table has no cycle. A theorem names the records that it cites by their keys, which
are digests of their text, so each is stored once. Nothing that is read is believed: terms are typed again, theorems go
through the kernel, instances through the certifier, and a report's words are printed again and compared.

Limits: those of size are in `reading`. This package sets none on time; `verify.engine.replay` does.

reading     checked access to untrusted JSON, and the limits
tables      sorts, terms and goals
proofs      the kernel's certificates
instances   the certifier's instances
records     whole records, written and checked
names       the names that a statement or an instance may use
wording     what a statement's text must say
findings    what a replay found
replaying   a report's verdicts and words, against its records
"""

from verify.evidence.findings import Finding, Replay, Replayed
from verify.evidence.reading import BadEvidence
from verify.evidence.records import FORMAT, Archive, counterexample_record, statement_record, theorem_records
from verify.evidence.replaying import SCHEMA, StoredReport, versions
from verify.evidence.wording import symbols

__all__ = [
    "FORMAT",
    "SCHEMA",
    "Archive",
    "BadEvidence",
    "Finding",
    "Replay",
    "Replayed",
    "StoredReport",
    "counterexample_record",
    "statement_record",
    "symbols",
    "theorem_records",
    "versions",
]
