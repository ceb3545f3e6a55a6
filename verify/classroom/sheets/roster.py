"""The students' names, and their files' names."""

import csv
import hashlib
import io
import os
import re
import unicodedata
from collections import Counter
from pathlib import Path

from verify.classroom.delivery.spreadsheet import DELIMITERS

MOST_STUDENTS = 5_000
MOST_BYTES = 2_000_000
LONGEST_STEM = 40  # characters, of up to four bytes each
NAME_COLUMNS = ("name", "full name", "student")
LIKE_A_PATH = re.compile(r"[^,]*(\.(txt|csv|tsv|xlsx?)|[/\\][^,]*)", re.IGNORECASE)


class BadRoster(Exception):
    """The message says why the class list cannot be used."""


def read_roster(students: str) -> list[str]:
    """From a file with a name on each line, a table with a column `name`, or names with commas between them."""
    if os.path.exists(students) or LIKE_A_PATH.fullmatch(students):  # noqa: PTH110 (a long list is no valid path)
        written = _in_file(Path(students))
    else:
        written = students.split(",")
    names = [name for each in written if (name := " ".join(unicodedata.normalize("NFC", each).split()))]
    if not 0 < len(names) <= MOST_STUDENTS:
        raise BadRoster(f"the class list must have from 1 to {MOST_STUDENTS:,} names, and it has {len(names):,}")
    if repeated := [name for name, count in Counter(names).items() if count > 1]:
        raise BadRoster(f"{repeated[0]!r} is in the class list more than once: add a number to tell them apart")
    return names


def file_name(name: str) -> str:
    """The digest keeps apart the names that differ only in case or punctuation, whoever else is in the class."""
    stem = "-".join(re.findall(r"[^\W_]+", name.lower()))[:LONGEST_STEM].rstrip("-")
    return f"{stem or 'student'}-{hashlib.sha256(name.encode(errors='backslashreplace')).hexdigest()[:8]}.html"


def _in_file(path: Path) -> list[str]:
    try:
        with path.open("rb") as file:
            content = file.read(MOST_BYTES + 1)
        if len(content) > MOST_BYTES:
            raise BadRoster(f"{path}: a class list may have at most {MOST_BYTES:,} bytes")
        text = content.decode("utf-8-sig")
        return _in_table(path, text) if path.suffix.lower() in (".csv", ".tsv") else text.splitlines()
    except OSError as error:
        raise BadRoster(f"cannot read {path}: {error.strerror or error}") from None
    except UnicodeDecodeError:
        raise BadRoster(f"{path}: not UTF-8 text; save the class list as UTF-8") from None


def _in_table(path: Path, text: str) -> list[str]:
    """The delimiter is the one that sets the heading of the names apart."""
    for delimiter in DELIMITERS:
        rows = csv.reader(io.StringIO(text, newline=""), delimiter=delimiter, strict=True)
        try:
            header = [cell.strip().lower() for cell in next(filter(None, rows), [])]
        except csv.Error:
            continue
        column = next((header.index(each) for each in NAME_COLUMNS if each in header), None)
        if column is None:
            continue
        try:
            return [_cell(row, column, len(header)) for row in rows]
        except csv.Error as error:
            raise BadRoster(f"{path}:{rows.line_num}: {error}") from None
    raise BadRoster(f"{path}: the first row must head a column `name`")


def _cell(row: list[str], column: int, width: int) -> str:
    if any(cell.strip() for cell in row[width:]):
        raise csv.Error('the row has more cells than there are headings: put a name such as "Lee, Ann" in quotes')
    return row[column] if column < len(row) else ""
