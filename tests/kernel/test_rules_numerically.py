"""Each rule holds on random instances, and fails without any one of its side conditions."""

import pytest

from verify.kernel import RULES
from verify.refuter import Settings, hunt, run_trials
from verify.terms import Goal, Op

STATED = {name: rule.statement for name, rule in RULES.items() if rule.statement is not None}
# These conditions make the conclusion defined. Without them it is meaningless, which no instance can show.
ONLY_DEFINING = ("root", "log", "power", "fundamental-theorem")
DROPPED = [
    (name, index)
    for name, goal in STATED.items()
    for index, hypothesis in enumerate(goal.hypotheses)
    if name not in ONLY_DEFINING and hypothesis.op not in (Op.INTEGRABLE, Op.DIFFERENTIABLE_AT)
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
    assert hunt(weakened, Settings(), 1).counterexample is not None
