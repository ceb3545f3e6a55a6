"""The cross-check covers every construct, finds nothing in a quick slice, and reports the faults that are planted."""

import ast
from dataclasses import replace
from fractions import Fraction
from functools import cache
from pathlib import Path
from random import Random

import pytest

from benchmarks.stress import __main__ as command
from benchmarks.stress import checking, evaluator
from benchmarks.stress.checking import Finding, checked, written
from benchmarks.stress.evaluator import verdicts
from benchmarks.stress.evaluator.formulas import event, truth
from benchmarks.stress.evaluator.functions import Curve, Separable, spline
from benchmarks.stress.evaluator.reals import ONE, ZERO
from benchmarks.stress.evaluator.sampling import Sampler, Truth
from benchmarks.stress.evaluator.scope import Scope, World
from benchmarks.stress.generator import CONSTRUCTS, Statement, constructs, statement
from benchmarks.stress.generator.disguises import disguised
from benchmarks.stress.generator.subterms import Subterms
from benchmarks.stress.summary import fault
from verify.certifier import counterexample
from verify.kernel import RULES
from verify.kernel.algebra import Algebra
from verify.properties import PROPERTIES, minimizer
from verify.prover import Prover
from verify.terms import REAL, Goal, Map, Op, Reason, as_term, euclidean
from verify.terms.build import (
    differentiable_at,
    elementary,
    forall,
    function,
    indicator,
    infimum,
    norm,
    segment,
    variable,
)

SLICE = 80
SEARCHED = 1500
PROVER = Prover(())


@cache
def statements():
    return [statement(0, number) for number in range(SEARCHED)]


def test_every_construct_is_generated():
    assert {*(op.name for op in Op), *PROPERTIES} <= set(CONSTRUCTS)
    assert set(CONSTRUCTS) == set().union(*(constructs(made.goal) for made in statements()))


def test_a_statement_depends_on_its_seed_and_number_alone():
    assert [statement(0, number) for number in (700, 3)] == [statements()[700], statements()[3]]
    assert statement(1, 3) != statements()[3]


def test_the_evaluator_imports_only_terms_and_the_types_of_an_instance():
    trees = [ast.parse(path.read_text()) for path in Path(evaluator.__file__).parent.glob("*.py")]
    nodes = [node for tree in trees for node in ast.walk(tree) if isinstance(node, ast.Import | ast.ImportFrom)]
    names = {f"{getattr(node, 'module', '')}.{name.name}".lstrip(".") for node in nodes for name in node.names}
    ours = {name for name in names if name.startswith(("verify", "benchmarks"))}
    allowed = "verify.terms", "verify.certifier.instance", "benchmarks.stress.evaluator"
    assert ours and [name for name in ours if not name.startswith(allowed)] == []


@pytest.mark.parametrize("shape", [norm, lambda t: indicator(t < 0), lambda t: elementary("sqrt", norm(t))])
def test_the_evaluator_sees_a_kink_a_jump_and_a_cusp(shape):
    t = variable("t")
    claim = differentiable_at(function(t, shape(t)), t)
    assert evaluator.attack(Goal((), claim), 0).objection == "it fails at t = (0,)"


@pytest.mark.parametrize("seed", range(3))
def test_a_disguised_statement_is_attacked_in_its_plain_form(seed, monkeypatch):
    t = variable("t")
    plain = Goal((), t > 0)
    made = Statement(disguised(plain, Subterms(Random(seed), [t], REAL)), Reason("logic"), (), plain)
    monkeypatch.setattr(checking, "TRIALS", 0)
    monkeypatch.setattr(checking, "GUESSES", 0)
    verdict, opinion = checking.judged(made, seed, PROVER)  # as an instance of a rule, it counts as proved
    assert verdict == "proved" and opinion.objection.startswith("it fails at t")


def test_an_objection_is_withdrawn_if_a_hypothesis_fails_at_a_minimizer():
    f, x, c = variable("f", Map(euclidean(2), REAL)), variable("x", euclidean(2)), variable("c")
    narrow = Curve(spline((Fraction(0), Fraction(1, 50), Fraction(1))))  # negative only on (−1/50, 0)
    world = World({}, {f: Separable([narrow, narrow], ((ONE, ONE),)), c: (ZERO,)})
    scope = Scope(world, Sampler(Random(0), 5, 1000), event)
    assert verdicts._objection(scope, Goal((), c <= infimum(f)))
    assert not verdicts._objection(scope, Goal((forall([x], c <= f(x)),), c <= infimum(f)))


def test_an_objection_is_withdrawn_if_a_hypothesis_fails_next_to_a_supposed_minimizer():
    x, y = variable("x"), variable("y")
    dip = function(y, (y - x - as_term(1) / 10**9) ** 2)  # lower only just beyond x
    scope = Scope(World({}, {x: (ONE,)}), Sampler(Random(0), 5, 1000), event)
    assert verdicts._objection(scope, Goal((), minimizer(dip, x)))
    assert not verdicts._objection(scope, Goal((forall([y], dip(x) <= dip(y)),), minimizer(dip, x)))


@pytest.mark.parametrize(("point", "expected"), [(ZERO, Truth.TRUE), (ONE + ONE, Truth.UNKNOWN)])
def test_an_undefined_function_does_not_excuse_a_minimizer_outside_its_set(point, expected):
    x, y = variable("x"), variable("y")
    scope = Scope(World({}, {x: (point,)}), Sampler(Random(0), 5, 1000), event)
    assert (
        truth(scope, minimizer(function(y, 1 / (y - y)), x, on=segment(as_term(0), as_term(1))), Truth.TRUE) is expected
    )


def test_a_quick_slice_finds_nothing():
    found = [checked(0, number, PROVER) for number in range(SLICE)]
    assert [fault(finding) for finding in found if fault(finding)] == []
    for verdict in "proved", "refuted":
        assert sum(finding.verdict == verdict and finding.is_checked for finding in found) >= SLICE // 8


def first_wrong(is_relevant):
    """Among the statements that a fault could touch, by a prover that remembers nothing."""
    numbers = (number for number in range(10 * SEARCHED) if is_relevant(statement(0, number)))
    return next(filter(None, (checked(0, number, Prover(())).wrong for number in numbers)), "")


@pytest.mark.parametrize(("name", "objection"), [("mean-value", "it is refuted too"), ("known-later", "it fails at")])
def test_a_rule_without_its_side_condition_is_reported(name, objection, monkeypatch):
    sound = RULES[name].statement
    monkeypatch.setitem(vars(RULES[name]), "statement", replace(sound, hypotheses=sound.hypotheses[1:]))
    if objection == "it fails at":  # the evaluator must see it alone
        monkeypatch.setattr(checking, "TRIALS", 0)
        monkeypatch.setattr(checking, "GUESSES", 0)
    assert first_wrong(lambda made: made.source.text == name).startswith(f"proved, but {objection}")


def test_a_normal_form_that_cancels_any_divisor_is_reported(monkeypatch):
    monkeypatch.setattr(Algebra, "_is_nonzero", lambda self, scalar: not scalar.is_zero())
    monkeypatch.setattr(checking, "known_lemmas", tuple)
    wrong = first_wrong(lambda made: made.goal.conclusion.op is Op.DIFFERENTIABLE_AT and made.history)
    assert wrong.startswith("proved, but")


def test_a_certifier_that_skips_a_hypothesis_is_reported(monkeypatch):
    cases = counterexample.cases
    monkeypatch.setattr(
        counterexample, "cases", lambda goal: [replace(case, hypotheses=case.hypotheses[1:]) for case in cases(goal)]
    )
    monkeypatch.setattr(checking, "REFUTED_SECONDS", -1)  # the evaluator must see it alone
    wrong = first_wrong(lambda made: len(made.goal.hypotheses) == 1)
    assert wrong.startswith("refuted, but the counterexample does not meet hypothesis 1")


def test_an_exception_is_a_traceback(monkeypatch):
    monkeypatch.setattr(checking, "judged", lambda *arguments: 1 / 0)
    assert "ZeroDivisionError" in fault(checked(0, 0, PROVER))


def test_a_hang_or_a_crash_costs_one_statement(tmp_path, monkeypatch, capsys):
    (tmp_path / "unruly.py").write_text(UNRULY)
    monkeypatch.syspath_prepend(tmp_path)
    monkeypatch.setattr(checking, "work", __import__("unruly").work)
    monkeypatch.setattr(command, "HANG_SECONDS", 1.0)
    assert command.main(["--statements", "2"]) == 1
    printed = capsys.readouterr().out
    assert (
        "TRACEBACK 0: no answer in 1 s" in printed and "TRACEBACK 1: the worker process ended with status 3" in printed
    )
    assert printed.endswith("0 wrong, 2 tracebacks\n")


UNRULY = """
import os, time

def work(seed, number):
    yield os._exit(3) if number else time.sleep(60)
"""


@pytest.mark.parametrize(("wrong", "status"), [("", 0), ("proved, but it fails", 1)])
def test_one_statement_is_printed_with_its_verdict(wrong, status, monkeypatch, capsys):
    monkeypatch.setattr(command, "findings", lambda seed, numbers, jobs: [Finding(*numbers, "proved", wrong=wrong)])
    assert command.main(["--only", "7"]) == status
    printed = capsys.readouterr().out
    assert printed.startswith(written(statements()[7])) and ("WRONG 7" in printed) == bool(wrong)
