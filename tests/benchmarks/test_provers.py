"""The goals, their translation, and the ratios that are drawn from the answers."""

from dataclasses import replace

import pytest
import sympy

from benchmarks.findings import Plan
from benchmarks.provers import algebra, comparison, estimation, ours, smt
from benchmarks.provers.attempt import Answer, Attempt
from benchmarks.provers.coordinates import Problem, in_coordinates
from benchmarks.provers.facts import without_quantifiers
from benchmarks.provers.goals import tasks
from benchmarks.refuters.variants import lowered
from verify import Space, eq, norm
from verify.prover import Failure
from verify.prover.lemmas import cited_names
from verify.terms import Goal

TASKS = {task.name: task for task in tasks()}
NO_LIMIT = 0


def problem(name, dimension, percent=0):
    task = TASKS[name]
    goal = lowered(task.goal, percent) if percent else task.goal
    return in_coordinates(without_quantifiers(goal, task.facts), dimension)


def test_every_goal_has_coordinates():
    assert len(TASKS) == len(tasks()) >= 30
    assert all("(assert" in smt.script(problem(name, 1)) for name in TASKS)


def test_a_whole_goal_has_no_steps_and_cannot_cite_itself():
    task = TASKS["prop22"]
    assert task.lemma.standard and not task.lemma.steps
    found = ours._search(ours._prepared(task, ()), task, 100)
    assert not isinstance(found, Failure)
    cited = cited_names(found.certificate)
    assert "mean-value-bound" in cited and "prop22" not in cited


def test_equal_points_share_an_unknown_and_others_do_not():
    H = Space("H")
    f, (x, y) = H.function("f"), H.vectors("x y")
    assert in_coordinates(Goal((), eq(f(x + (y - x)), f(y)).term), 2).claim is sympy.true
    assert len(in_coordinates(Goal((), eq(f(x), f(y)).term), 2).claim.free_symbols) == 2
    assert len(in_coordinates(Goal((), (norm(x - y) <= norm(y - x) + norm(x)).term), 2).facts) == 4


@pytest.mark.parametrize("peer", ["z3", "cvc5"])
def test_a_solver_proves_a_goal_but_not_a_lower_bound_or_without_the_facts(peer):
    pytest.importorskip(peer)
    solve, true = getattr(smt, peer), problem("cocoercivity", 2)
    assert solve(true, NO_LIMIT).answer is Answer.PROVED
    assert solve(problem("cocoercivity", 1, percent=1), NO_LIMIT).answer is Answer.SATISFIABLE
    assert solve(replace(true, facts=()), NO_LIMIT).answer is Answer.SATISFIABLE


def test_clearing_a_denominator_keeps_its_sign():
    pytest.importorskip("z3")
    x = sympy.Symbol("x", real=True)
    assert smt.z3(Problem((x < 0,), 1 / x < 0), NO_LIMIT).answer is Answer.PROVED
    assert smt.z3(Problem((x < 0,), 1 / x > 0), NO_LIMIT).answer is Answer.SATISFIABLE


@pytest.mark.parametrize("peer", [algebra.simplify, algebra.ask])
def test_sympy_is_told_the_signs(peer):
    x = sympy.Symbol("x", real=True)
    assert peer(Problem((x > 0,), x**3 + x > 0), NO_LIMIT).is_proof
    assert not peer(Problem((), x**3 + x > 0), NO_LIMIT).is_proof


def test_pepit_confirms_a_tight_rate_and_no_lower_one():
    pytest.importorskip("PEPit")
    goal = TASKS["gd-two-steps"].goal
    assert estimation.applies(goal) and not estimation.applies(TASKS["prop22"].goal)
    assert estimation.pepit(goal, NO_LIMIT).is_proof
    assert not estimation.pepit(lowered(goal, 1), NO_LIMIT).is_proof


def test_a_goal_that_only_a_peer_proves_is_a_miss_and_failures_cost_their_time(tmp_path):
    chosen = [TASKS[name] for name in ("prop17/1", "prop15", "prop22")]
    quick, failed = Attempt(Answer.PROVED, 0.1), Attempt(Answer.TIME_OUT, 10)
    columns = {"Ours": [quick, failed, quick], "Z3, d = 1": [quick] * 3, "Z3, d = 3": [quick, failed, failed]}
    proved, step, _, total = comparison.ratios("Ours", chosen, columns, Plan(tmp_path, 10, 1))
    assert (proved.ratio, proved.is_met, proved.objection) == (2, False, "only peers prove prop15")
    assert step.is_met and not total.is_met and total.ratio == pytest.approx(10.2 / 20.1)
