"""Grades students' proofs against a teacher's statements. Not trusted: the kernel and the certifier decide.

A student's proof is read under the teacher's statement, whatever the student states. Each step is refuted, or proved
from the earlier steps and the permitted lemmas, and its size is the number of facts in its certificate. A step that
restates the claim counts only if it follows from the work before it. The proof is correct if the kernel then derives
the claim from the steps with no lemma and no property. A student's own lemmas are not checked.

grades       the data
exercise     the teacher's file, with its `settings`
submissions  each student's files, and `matching` for which proof answers which statement
running      a class, in workers
marking      one answer, with what could not be read in it
judgement    the mark for a proof that was read
steps        searches under the teacher's limits
reaching     whether the steps lead to the claim
resemblance  whether a step is the claim, rearranged
delivery     what is written for the teacher and the students
sheets       "find the error" sheets
"""

from verify.classroom.exercise import read_exercise
from verify.classroom.grades import BadExercise, Exercise, Grade, Mark, Question, Standing, Submission
from verify.classroom.running import grade, grade_each
from verify.classroom.submissions import find_submissions

__all__ = [
    "BadExercise",
    "Exercise",
    "Grade",
    "Mark",
    "Question",
    "Standing",
    "Submission",
    "find_submissions",
    "grade",
    "grade_each",
    "read_exercise",
]
