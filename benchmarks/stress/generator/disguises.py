"""A statement in a form that is true only if the statement is, unless an undefined value is allowed to count.

The evaluator cannot find such a form false, so it attacks the statement itself.
"""

from benchmarks.stress.generator.subterms import Subterms
from verify.terms import Goal
from verify.terms import build as m


def disguised(goal: Goal, terms: Subterms) -> Goal:
    t, rng, claim = m.variable(terms.new_name("t")), terms.rng, goal.conclusion
    true = rng.choice([m.equal(t / t, 1), t * (1 / t) > 0, m.elementary("sqrt", t) >= 0, 1 / t**2 > 0])  # if defined
    false = t < t
    claims = [
        m.exists(t, m.implies(true, claim)),
        m.exists(t, m.any_of([m.negation(true), claim])),
        m.any_of([claim, m.exists(t, m.negation(m.any_of([true, false])))]),
        m.any_of([claim, m.implies(m.forall([t], true), claim)]),
        m.any_of([claim, m.indicator(m.forall([t], true)) <= 0]),
    ]
    truisms = [
        m.forall([t], m.implies(m.implies(true, false), false)),
        m.implies(m.implies(m.forall([t], true), m.FALSE), m.FALSE),
        m.negation(m.exists(t, m.implies(true, false))),
        m.indicator(m.forall([t], true)) >= 1,
    ]
    forms = [Goal(goal.hypotheses, each) for each in claims]
    return rng.choice(forms + [Goal((*goal.hypotheses, each), claim) for each in truisms])
