"""Find-the-error sheets: a proved proof with slips planted in it, for each student, and an answer key.

The result is checked, and its wholly proved chains are kept. A slip changes one expression or one sign, and so touches
one or two steps. It is used only if the certifier refutes one of them and every other is refuted or proved. No two
slips of a sheet touch the same step, and a step is judged on its own, so the key lists exactly the false steps.

Each student ranks the slips by a hash of the seed and their name, and gets the first that fit together.

Limits: searches stop by the clock, so a slip that is barely decided on one machine may be passed over on another.

roster    the students' names, and their files' names
slips     chains, and the plausible slips in them
choosing  which slips a student gets
planting  a whole run, with the workers that decide the slips
pages     the sheets and the key as HTML, and their folder
"""

from verify.classroom.sheets.pages import KEY, SHEETS, write_sheets
from verify.classroom.sheets.planting import MOST_ERRORS, Handout, NoSheet, Planted, make_sheets
from verify.classroom.sheets.roster import BadRoster, file_name, read_roster

__all__ = [
    "KEY",
    "MOST_ERRORS",
    "SHEETS",
    "BadRoster",
    "Handout",
    "NoSheet",
    "Planted",
    "file_name",
    "make_sheets",
    "read_roster",
    "write_sheets",
]
