"""Checks that the translation can fail: the facts alone have a model, and so does a bound that is 1% too low."""

from collections.abc import Sequence
from dataclasses import replace
from functools import partial

import sympy

from verify.terms import Goal

from ..isolation import isolated
from ..refuters.variants import TIGHT, lowered
from . import smt
from .attempt import Answer, Attempt
from .coordinates import in_coordinates
from .facts import without_quantifiers
from .goals import Task

LIMIT_SECONDS = 1.0


def faults(tasks: Sequence[Task], dimensions: Sequence[int], jobs: int) -> list[str]:
    """Z3 must find each model in dimension 1. Above that it may run out of time, but must never say `unsat`."""
    checks = [(f"the facts of {task.name}", task, task.goal, True) for task in tasks]
    checks += [(f"{task.name}, 1% lower", task, lowered(task.goal, 1), False) for task in tasks if task.name in TIGHT]
    runs = [(check, dimension) for check in checks for dimension in dimensions]
    results = isolated([partial(_solved, *check[1:], dimension) for check, dimension in runs], jobs)
    answers = (Attempt.of(result, LIMIT_SECONDS).answer for result in results)
    return [
        f"{check[0]}: Z3 should find a model in dimension {dimension}, but its answer is '{answer}'"
        for (check, dimension), answer in zip(runs, answers, strict=True)
        if answer is not Answer.SATISFIABLE and (dimension == 1 or answer is not Answer.TIME_OUT)
    ]


def _solved(task: Task, goal: Goal, facts_alone: bool, dimension: int) -> Attempt:
    problem = in_coordinates(without_quantifiers(goal, task.facts), dimension)
    return smt.z3(replace(problem, claim=sympy.false) if facts_alone else problem, LIMIT_SECONDS)
