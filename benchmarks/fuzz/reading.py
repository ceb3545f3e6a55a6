"""What must hold of any document that is read."""

from collections.abc import Iterator
from pathlib import Path

from benchmarks.fuzz.documents import Files
from verify import reader
from verify.evidence import statement_record
from verify.evidence.wording import require_faithful_text
from verify.printing import declarations
from verify.printing.shapes import formula
from verify.terms import Lemma, Source


class Wrong(Exception):
    """The product gave an answer that it must not give."""


def check(files: Files, folder: Path) -> str:
    """Gives how far the document was read. The folder is empty, and is left so."""
    try:
        for name, text in files.items():
            (folder / name).write_bytes(text.encode())
        try:
            document = reader.read_document(folder / next(iter(files)))
        except reader.Refused:
            return "refused"
        for place in _places(document):
            if not isinstance(place, Source):
                found = document.sources.place(place.line)
                place = Source(found.file, found.line, place.column)
            _require_within(place)
    finally:
        for name in files:
            (folder / name).unlink()
    readings = [reading for entry in (*document.entries, *document.chains) for reading in entry.readings]
    for reading in readings:
        _show(reading.lemma)
    return "no result" if not readings else "read" if any(not each.claim.fault for each in readings) else "refused"


def _places(document: reader.Document) -> Iterator[reader.Fault | reader.Part | Source]:
    yield from (*document.unchecked, *document.sources.errors)
    for entry in (*document.entries, *document.chains):
        yield from (*entry.ambiguities, *entry.unread, *entry.remarks)
        for reading in entry.readings:
            for part in (reading.claim, *reading.steps, *reading.parts):
                yield from filter(None, (part, part.fault, *part.doubts))
            lemma = reading.lemma
            yield from filter(None, [lemma.source, *(each.source for each in lemma.hypotheses)])
            yield from filter(None, (each.source for each in lemma.steps))


def _require_within(place: Source) -> None:
    lines = Path(place.file).read_text("utf-8-sig").split("\n")
    if not (1 <= place.line <= len(lines) and 1 <= (place.column or 1) <= len(lines[place.line - 1]) + 1):
        raise Wrong(f"a place is outside its file: {Path(place.file).name}:{place.line}:{place.column}")


def _show(lemma: Lemma) -> None:
    """As a report prints and stores it, and as a replay admits it."""
    steps = [each for step in lemma.steps for each in (step.formula, *step.given)]
    formulas = [*lemma.goal().hypotheses, lemma.claim, *steps]
    declarations(formulas)
    for each in dict.fromkeys(formulas):
        formula(each)
    statement_record(lemma)
    require_faithful_text(lemma)
