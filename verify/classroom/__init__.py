"""Grades students' proofs against a teacher's statements."""

from verify.classroom.grades import BadExercise, Exercise, Grade, Mark, Question, Standing, Submission

__all__ = ["BadExercise", "Exercise", "Grade", "Mark", "Question", "Standing", "Submission"]
