"""What grading leaves on disk: a table, a page for each student, a summary, and the records that a rerun needs.

Each grade is stored as it finishes. The table is merged three ways: a cell that differs from what verify last wrote
is the teacher's, and stays. Two runs must not write to one folder at the same time.

gradebook    the output folder, as the command uses it
storage      grades as JSON
names        a safe file name for each student
spreadsheet  CSV as spreadsheets read and save it
ledger       what verify last wrote in the table, kept in step with it
merging      new grades into a table that a teacher has edited
feedback     what a student is told, and its form on a terminal
overview     the class's scores, mistakes and answers to review
pages        the HTML pages, from `templates`
gradescope   Gradescope's results.json
"""

from verify.classroom.delivery.feedback import write_feedback
from verify.classroom.delivery.gradebook import Gradebook, write_totals
from verify.classroom.delivery.gradescope import ReviewPolicy, write_gradescope
from verify.classroom.delivery.spreadsheet import BadGradebook

__all__ = ["BadGradebook", "Gradebook", "ReviewPolicy", "write_feedback", "write_gradescope", "write_totals"]
