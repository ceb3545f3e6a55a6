"""Each rule holds on random instances, and fails without any one of its side conditions."""

import pytest
from flint import fmpq

from verify.certifier import Function, Instance, Profile, cases, certify
from verify.kernel import RULES
from verify.properties import conditions
from verify.refuter import Settings, hunt, run_trials
from verify.terms import Goal, Op
from verify.terms.build import conjuncts
from verify.terms.sorts import spaces_of

STATED = {name: rule.statement for name, rule in RULES.items() if rule.statement is not None}
# The conditions of these make the conclusion defined. Without them it is meaningless, which no instance can show.
ONLY_DEFINING = ("root", "log", "power", "natural-power", "fundamental-theorem")
# These conditions are needed, but no instance of the refuter's can show it. They are reported as skipped.
OUT_OF_REACH = {
    ("cauchy", 1): "needs a bounded sequence that diverges",
    ("cauchy", 3): "needs a bounded sequence that diverges",
    ("limit-continuous", 1): "needs a discontinuous function",
    ("take-out-known", 2): "needs an unbounded random variable",
    ("frechet", 1): "needs an unbounded linear map",
}


def is_defining(name, index):
    """The conclusion, or another hypothesis, is undefined without it."""
    goal = STATED[name]
    hypothesis = goal.hypotheses[index]
    others = (goal.conclusion, *(other for other in goal.hypotheses if other is not hypothesis))
    presumed = {condition for formula in others for condition in conditions(formula)}
    return name in ONLY_DEFINING or hypothesis.op in (Op.INTEGRABLE, Op.DIFFERENTIABLE_AT) or hypothesis in presumed


def is_about_integrability(formula):
    if formula.op is Op.FORALL:
        return is_about_integrability(formula.args[1])
    return all(part.op is Op.HAS_MEAN or part.data == "square-integrable" for part in conjuncts(formula))


def dropped(name, index):
    goal = STATED[name]
    reason = OUT_OF_REACH.get((name, index))
    if is_about_integrability(goal.hypotheses[index]) or is_about_integrability(goal.conclusion):
        reason = "needs infinitely many outcomes"
    return pytest.param(name, index, marks=[pytest.mark.skip(reason=reason)] if reason else [])


DROPPED = [
    dropped(name, index)
    for name, goal in STATED.items()
    for index in range(len(goal.hypotheses))
    if not is_defining(name, index) and (name, index) != ("frechet", 0)
]


@pytest.mark.parametrize("name", STATED)
def test_a_rule_holds(name):
    trials = run_trials(STATED[name], Settings())
    assert trials.counterexample is None
    assert trials.admissible > 0


@pytest.mark.parametrize(("name", "index"), DROPPED)
def test_a_side_condition_is_needed(name, index):
    goal = STATED[name]
    weakened = Goal(goal.hypotheses[:index] + goal.hypotheses[index + 1 :], goal.conclusion)
    found = run_trials(weakened, Settings()).counterexample or hunt(weakened, Settings(), 10).counterexample
    assert found is not None


def test_a_derivative_must_be_linear():
    """The search does not find this one: Huber's function leaves a quadratic remainder from 0."""
    goal = STATED["frechet"]
    weakened, zero, one = Goal(goal.hypotheses[1:], goal.conclusion), fmpq(0), fmpq(1)
    huber = Profile((-one / 2, -one, zero), ((-one, one), (one, zero)))
    values = {"F": Function((Profile((zero, zero, zero)),), ((one,),)), "T": Function((huber,), ((one,),))}
    case = cases(weakened)[-1]
    free = case.conclusion.free.union(*(hypothesis.free for hypothesis in case.hypotheses))
    dimensions = {space: 1 for variable in free for space in spaces_of(variable.sort) if space.is_arbitrary}
    found = certify(weakened, Instance(dimensions, {v: values.get(v.name, (one,)) for v in free}))
    assert (found.left, found.right) == ("0", "1/2")
