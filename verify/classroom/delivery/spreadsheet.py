"""CSV as spreadsheets read and save it."""

import csv
import io
import re
from dataclasses import dataclass, field
from pathlib import Path

from verify.report.page import inert

NAME, SCORE, MAX_SCORE, STATUS, PAGE = FIXED = "submission", "score", "max_score", "status", "page"
DELIMITERS = ",;\t"
LONGEST_TEXT = 500
NUMBER = re.compile(r"[+-]?([0-9]+[.,]?[0-9]*|[.,][0-9]+)")
# A spreadsheet that expects the other delimiter starts a cell in the middle of ours.
FORMULA_START = re.compile(r'(^\s*|[;,]"*)(?=[=+\-@＝＋－＠])')


class BadGradebook(Exception):
    """The output folder cannot be used without risk to what it holds."""


@dataclass
class Sheet:
    """Every row is as long as the header. A teacher's headings may be blank or repeated."""

    header: list[str] = field(default_factory=list)
    rows: list[list[str]] = field(default_factory=list)
    delimiter: str = ","

    @property
    def has_decimal_commas(self) -> bool:
        numbers = [cell for row in self.rows for cell in row if number(cell) is not None]
        return self.delimiter == ";" and not any("." in cell for cell in numbers)

    def to_bytes(self) -> bytes:
        text = io.StringIO()
        csv.writer(text, delimiter=self.delimiter).writerows([self.header, *self.rows])
        return text.getvalue().encode("utf-8-sig")  # without the mark, Excel garbles names that are not ASCII


def read_sheet(path: Path) -> Sheet:
    try:
        text = path.read_bytes().decode("utf-8-sig")
    except UnicodeDecodeError:
        raise BadGradebook(f'{path} is not UTF-8. Save it again as "CSV UTF-8".') from None
    for delimiter in DELIMITERS:
        reader = csv.reader(io.StringIO(text, newline=""), delimiter=delimiter, strict=True)
        try:
            header = [cell.strip().lower() if cell.strip().lower() in FIXED else cell for cell in next(reader, [])]
        except csv.Error:
            continue
        if NAME in header and SCORE in header:
            try:
                return Sheet(header, [_fitted(row, len(header)) for row in reader if row], delimiter)
            except csv.Error as error:
                raise BadGradebook(f"{path}:{reader.line_num}: {error}. Mend that row, or move the file.") from None
    raise BadGradebook(f"{path}:1: the headings `{NAME}` and `{SCORE}` are needed. Restore them, or move the file.")


def _fitted(row: list[str], width: int) -> list[str]:
    if len(row) > width:
        raise csv.Error(f"the row has {len(row)} cells, but there are {width} headings")
    return row + [""] * (width - len(row))


def as_text(text: str) -> str:
    """A cell that no spreadsheet takes for a formula."""
    shown = inert(text if len(text) <= LONGEST_TEXT else text[:LONGEST_TEXT] + "…")
    return FORMULA_START.sub(r"\1'", shown)


def as_number(value: float | None) -> str:
    return "" if value is None else f"{value:.6f}".rstrip("0").removesuffix(".")


def number(cell: str) -> float | None:
    return float(cell.replace(",", ".")) if NUMBER.fullmatch(cell.strip()) else None


def same(one: str, other: str) -> bool:
    """But for what a spreadsheet changes on saving."""
    if number(one) is not None:
        return number(one) == number(other)
    return one.strip().removeprefix("'") == other.strip().removeprefix("'")
