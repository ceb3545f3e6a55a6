"""What verify last wrote in the table, by which a teacher's edits are told apart.

Two files cannot be replaced at once. So the new table is first a numbered draft, the ledger holds the entries both
before and after it, and renaming the draft is the one step that switches from the first to the second.
"""

import json
import os
import shutil
from dataclasses import asdict, dataclass, field
from pathlib import Path
from typing import Any

from verify.classroom.delivery.spreadsheet import FIXED, BadGradebook, Sheet, read_sheet
from verify.report.destination import write_atomically

FORMAT = 1


@dataclass(frozen=True)
class Entry:
    """One submission's row. Cells are by heading."""

    page: str
    cells: dict[str, str] = field(default_factory=dict)  # as verify gave them
    work: str = ""  # the digests of the submission and the exercise that they are for
    edits: dict[str, str] = field(default_factory=dict)  # the teacher's cells
    edited_work: str = ""  # `work` when the teacher last edited the row


class Ledger:
    """The table and its entries, as they are on disk now."""

    def __init__(self, table: Path, records: Path) -> None:
        self._table, self._path = table, records / "table.json"
        self._generation = 0
        self.entries: dict[str, Entry] = {}
        is_known = self._path.exists() and self._read()
        if table.exists() and not is_known:
            raise BadGradebook(
                f"{table} has no readable record in {self._path}, so edits to it cannot be told from verify's grades. "
                "Restore the record, move the table, or choose another output folder."
            )
        self.sheet = read_sheet(table) if table.exists() else Sheet()

    def save(self, sheet: Sheet, entries: dict[str, Entry]) -> None:
        draft = self._draft(self._generation + 1)
        write_atomically(draft, sheet.to_bytes())
        if self._table.exists():
            shutil.copymode(self._table, draft)
        document = {
            "format": FORMAT,
            "generation": self._generation + 1,
            "before": {name: asdict(entry) for name, entry in self.entries.items()},
            "after": {name: asdict(entry) for name, entry in entries.items()},
        }
        write_atomically(self._path, json.dumps(document, indent=1).encode())
        try:
            draft.replace(os.path.realpath(self._table))
        except OSError as error:
            advice = "If it is open in a spreadsheet, close it and run again: the grades are stored."
            raise BadGradebook(f"cannot write {self._table}: {error.strerror}. {advice}") from None
        for abandoned in self._path.parent.glob("draft-*.csv"):
            abandoned.unlink()

    def _draft(self, generation: int) -> Path:
        return self._path.with_name(f"draft-{generation}.csv")

    def _read(self) -> bool:
        try:
            document = json.loads(self._path.read_bytes())
            if document["format"] != FORMAT:
                raise BadGradebook(f"{self._path} is from another version of verify. Choose another output folder.")
            self._generation = int(document["generation"])
            entries = document["before" if self._draft(self._generation).exists() else "after"]
            self.entries = {name: _entry(stored) for name, stored in entries.items()}
        except (ValueError, KeyError, TypeError, AttributeError, RecursionError, OverflowError):
            return False
        return True


def _entry(stored: dict[str, Any]) -> Entry:
    """Raises `ValueError` unless verify could have written it. Its page must not lead out of the folder."""
    entry = Entry(**stored)
    texts = entry.page, entry.work, entry.edited_work, *entry.cells.values(), *entry.edits.values()
    is_whole = all(isinstance(each, str) for each in texts) and entry.cells.keys() >= set(FIXED)
    if not is_whole or Path(entry.page).name != entry.page:
        raise ValueError("a damaged entry")
    return entry
