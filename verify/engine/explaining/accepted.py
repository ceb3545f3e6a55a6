"""Whether the formulas of a case hold at an instance."""

from verify.certifier import NotCertified
from verify.certifier.evaluation import Scope
from verify.certifier.numbers import Number, ball
from verify.certifier.recognition import spelled_property
from verify.certifier.strictness import possibly, surely
from verify.certifier.truth import truth
from verify.properties import asserted
from verify.terms import Term
from verify.terms.build import negation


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
