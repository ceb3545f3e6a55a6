"""The case of a goal that the certifier accepted, and whether its formulas hold at an instance."""

from verify.certifier import Counterexample, NotCertified, cases, on_outcomes
from verify.certifier.evaluation import Scope
from verify.certifier.numbers import Number, ball
from verify.certifier.recognition import spelled_property
from verify.certifier.strictness import possibly, surely
from verify.certifier.truth import scope_of, truth
from verify.printing import text
from verify.properties import asserted
from verify.terms import Goal, Term
from verify.terms.build import negation


def accepted_case(found: Counterexample) -> Goal:
    instance = found.instance
    given = instance.values.keys() | instance.definitions.keys()
    alike = [
        case
        for case in cases(on_outcomes(found.goal, instance.outcomes))
        if all(part.free <= given for part in (*case.hypotheses, case.conclusion))
        and text(case.conclusion) == found.relation
    ]
    if len(alike) == 1:
        return alike[0]
    scope = scope_of(instance)
    return next(c for c in alike if breaks(scope, c.conclusion) and all(holds(scope, h) for h in c.hypotheses))


def is_shown(scope: Scope, formula: Term) -> bool:
    try:
        return truth(scope, formula)
    except NotCertified:
        return False


def shown_property(scope: Scope, hypothesis: Term) -> Term | None:
    """The property that the hypothesis spells out, if the instance has it."""
    statement = spelled_property(hypothesis)
    return statement if statement is not None and is_shown(scope, asserted(statement)) else None


def holds(scope: Scope, hypothesis: Term) -> bool:
    return shown_property(scope, hypothesis) is not None or is_shown(scope, surely(hypothesis))


def breaks(scope: Scope, conclusion: Term) -> bool:
    return is_shown(scope, negation(possibly(conclusion)))


def rounded(x: Number) -> float:
    return float(ball(x))
