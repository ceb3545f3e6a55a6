"""New grades into a table that a teacher has edited. Rows and columns keep their order, and new ones go last."""

from collections import defaultdict
from collections.abc import Mapping
from dataclasses import dataclass, replace

from verify.classroom.delivery.ledger import Entry
from verify.classroom.delivery.names import page_names
from verify.classroom.delivery.spreadsheet import (
    MAX_SCORE,
    NAME,
    PAGE,
    SCORE,
    STATUS,
    BadGradebook,
    Sheet,
    as_number,
    as_text,
    number,
    same,
)
from verify.classroom.grades import Exercise, Grade, Question
from verify.report.page import counted

FEEDBACK = "feedback"  # the pages' folder
PENDING = "pending"  # the status of a submission that an interrupted run did not reach
MOST_NAMES = 8  # in one note


def heading(question: Question, part: str) -> str:
    return as_text(f"{question.id} {part}")


@dataclass(frozen=True)
class Merged:
    sheet: Sheet
    entries: dict[str, Entry]
    absent: list[str]  # they have a row, but are not in this run
    notes: list[str]


def merge(sheet: Sheet, old: Mapping[str, Entry], exercise: Exercise, grades: Mapping[str, Grade | None]) -> Merged:
    """`grades` has every submission of this run. The rows of any others stay as they are."""
    pages = page_names(grades, {name: entry.page for name, entry in old.items()})
    links = set(map(_link, pages.values()))
    own = list(_cells(exercise, "", "", None))
    if repeated := [each for each in own if sheet.header.count(each) > 1]:
        raise BadGradebook(f"two columns of the table have the heading `{repeated[0]}`. Rename one.")
    header = [*sheet.header, *(each for each in own if each not in sheet.header)]
    rows = [row + [""] * (len(header) - len(row)) for row in sheet.rows]
    places, entries, commas = _places(sheet, pages), dict(old), sheet.has_decimal_commas
    for name, page in pages.items():
        entry = old.get(name, Entry(page))
        found = dict(zip(sheet.header, sheet.rows[places[name]], strict=True)) if name in places else {}
        if found.get(PAGE) in links:  # a copied row must not lead to another student's page
            del found[PAGE]
        edits = {column: cell for column, cell in found.items() if _is_edited(entry, column, cell)}
        entry = entries[name] = replace(entry, edits=edits, edited_work=_edited_work(entry, edits))
        if name not in grades:
            continue
        grade = grades[name]
        cells = _totalled(_cells(exercise, name, page, grade), edits, exercise)
        # The edited score of a statement that has left the exercise is still an edited grade.
        cells = {column: "" for column in edits if column in entry.cells} | cells
        work = f"{grade.submission.digest} {grade.exercise_digest}" if grade else entry.work
        entries[name] = replace(entry, cells=cells, work=work, edited_work=entry.edited_work or work)
        if name not in places:
            rows.append([""] * len(header))
        row = rows[places.get(name, -1)]
        for position, column in enumerate(header):
            if column not in edits and (column in cells or column in entry.cells):
                cell = cells.get(column, "")  # blank for a statement that has left the exercise
                row[position] = cell.replace(".", ",") if commas and column.endswith(SCORE) else cell
    former = {column for entry in old.values() for column in entry.cells}.difference(own)
    kept = [n for n, column in enumerate(header) if column not in former or any(row[n] for row in rows)]
    merged = Sheet([header[n] for n in kept], [[row[n] for n in kept] for row in rows], sheet.delimiter)
    restored = [name for name in grades if name in old and name not in places] if sheet.header else []
    absent = [name for name in places if name not in grades]
    return Merged(merged, entries, absent, _notes({name: entries[name] for name in grades}, restored, absent))


def _link(page: str) -> str:
    return f"{FEEDBACK}/{page}"


def _cells(exercise: Exercise, name: str, page: str, grade: Grade | None) -> dict[str, str]:
    cells = {
        NAME: as_text(name),
        SCORE: as_number(grade.score if grade else None),
        MAX_SCORE: as_number(exercise.max_score),
        STATUS: grade.status.value if grade else PENDING,
        PAGE: _link(page),
    }
    for position, question in enumerate(exercise.questions):
        mark = grade.marks[position] if grade else None
        cells[heading(question, SCORE)] = as_number(mark.score if mark else None)
        cells[heading(question, STATUS)] = mark.status.value if mark else PENDING
        cells[heading(question, "reason")] = as_text(mark.reason) if mark else ""
    return cells


def _totalled(cells: dict[str, str], edits: Mapping[str, str], exercise: Exercise) -> dict[str, str]:
    """The total follows the statements' scores that the teacher has set."""
    columns = [heading(question, SCORE) for question in exercise.questions]
    if edits.keys().isdisjoint(columns):
        return cells
    scores = [number(edits.get(column, cells[column])) for column in columns]
    return cells | {SCORE: as_number(None if None in scores else sum(filter(None, scores)))}


def _is_edited(entry: Entry, column: str, cell: str) -> bool:
    """An edit stays one even while verify happens to agree with it."""
    is_as_edited = column in entry.edits and same(cell, entry.edits[column])
    return is_as_edited or not same(cell, entry.cells.get(column, ""))


def _edited_work(entry: Entry, edits: Mapping[str, str]) -> str:
    is_new = any(column not in entry.edits or not same(cell, entry.edits[column]) for column, cell in edits.items())
    return entry.work if is_new else entry.edited_work


def _places(sheet: Sheet, pages: Mapping[str, str]) -> dict[str, int]:
    """Each submission's row. The page tells it too, since spreadsheets turn names into numbers and dates."""
    rows = [dict(zip(sheet.header, row, strict=True)) for row in sheet.rows]
    places: dict[str, int] = {}
    for columns in (NAME, PAGE), (PAGE,), (NAME,):
        free, taken = defaultdict(list), set(places.values())
        for position, row in enumerate(rows):
            if position not in taken:
                free[tuple(_key(row.get(column, "")) for column in columns)].append(position)
        for name, page in pages.items():
            own = {NAME: as_text(name), PAGE: _link(page)}
            if name not in places and (found := free.pop(tuple(_key(own[column]) for column in columns), None)):
                if len(found) > 1:
                    raise BadGradebook(f"rows {found[0] + 2} and {found[1] + 2} of the table are both {name}'s.")
                places[name] = found[0]
    return places


def _key(cell: str) -> str:
    return cell.strip().removeprefix("'")


def _notes(entries: Mapping[str, Entry], restored: list[str], absent: list[str]) -> list[str]:
    edited = {
        name: entry
        for name, entry in entries.items()
        if any(column.endswith((SCORE, STATUS)) and column in entry.cells for column in entry.edits)
    }
    groups = {
        "Kept your edited grades": list(edited),
        "Wrote a missing row again": restored,
        "Not in this run, and left in the table": absent,
        "Not graded yet, so run the command again": [n for n, each in entries.items() if each.cells[STATUS] == PENDING],
    }
    notes = [f"{words}: {_listed(names)}." for words, names in groups.items() if names]
    for name, entry in edited.items():
        if entry.work != entry.edited_work:
            is_same_submission = entry.work.split()[:1] == entry.edited_work.split()[:1]
            changed = "the exercise or verify's version" if is_same_submission else "the submission"
            notes.append(
                f"{name}: {changed} changed after you edited its grade. "
                f"Your edit is kept; verify now finds it {entry.cells[STATUS]}."
            )
    return notes


def _listed(names: list[str]) -> str:
    more = f" and {counted(len(names) - MOST_NAMES, 'other')}" if len(names) > MOST_NAMES else ""
    return ", ".join(names[:MOST_NAMES]) + more
