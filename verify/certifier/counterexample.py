"""The verdict `refuted`, and the only way to reach it."""

from dataclasses import InitVar, dataclass

from flint import ctx

from verify.certifier.cases import cases
from verify.certifier.description import SHOWN_DIGITS, describe, value_text
from verify.certifier.evaluation import Scope
from verify.certifier.instance import Instance
from verify.certifier.intervals import largest_size, smallest_size
from verify.certifier.matrices import entries
from verify.certifier.numbers import PRECISION, NotCertified, ends
from verify.certifier.outcomes import filtration_text, on_outcomes
from verify.certifier.recognition import spelled_property
from verify.certifier.strictness import possibly, surely
from verify.certifier.truth import scope_of, truth
from verify.printing import text
from verify.properties import asserted
from verify.terms import Goal, Term
from verify.terms.build import any_of
from verify.terms.ops import RELATIONS
from verify.terms.sorts import spaces_of

MAX_DIGITS = 150

_SEAL = object()


@dataclass(frozen=True)
class Counterexample:
    """An instance at which every hypothesis is defined and true, and the conclusion defined and false."""

    seal: InitVar[object]
    goal: Goal
    case: Goal  # the way in which the goal fails: one of `cases`
    instance: Instance
    dimension: int  # the largest
    values: tuple[tuple[str, str], ...]
    relation: str  # the one that is broken
    left: str  # its sides, which are empty unless it is a comparison
    right: str

    def __post_init__(self, seal: object) -> None:
        if seal is not _SEAL:
            raise TypeError("only `certify` makes a counterexample")


def certify(goal: Goal, instance: Instance) -> Counterexample:
    """Raises `NotCertified` with the reason. Witnesses of quantifiers are the new variables of `cases(goal)`."""
    instance.check()
    given = instance.values.keys() | instance.definitions.keys()
    reason = NotCertified("the instance does not give every variable a value")
    with ctx.workprec(PRECISION):
        scope = scope_of(instance)
        for variable in instance.definitions:
            scope.matrix(variable)  # it must be defined
        for case in cases(on_outcomes(goal, instance.outcomes)):
            if all(formula.free <= given for formula in (*case.hypotheses, case.conclusion)):
                try:
                    return _broken(goal, case, scope)
                except NotCertified as failure:
                    reason = failure
    raise reason


def _require(scope: Scope, formula: Term, wanted: bool, role: str, written: Term) -> None:
    try:
        found = truth(scope, formula)
    except NotCertified as doubt:
        raise NotCertified(f"{role} {text(written)}: {doubt}") from None
    if found != wanted:
        raise NotCertified(f"{role} {text(written)} is {'true' if found else 'false'} or undefined")


def _broken(goal: Goal, case: Goal, scope: Scope) -> Counterexample:
    claim, instance = case.conclusion, scope.instance
    _require(scope, possibly(claim), False, "the conclusion", claim)
    for hypothesis in case.hypotheses:
        # A property's inequality is defined wherever the property holds.
        spelled = [asserted(statement)] if (statement := spelled_property(hypothesis)) is not None else []
        _require(scope, any_of([*spelled, surely(hypothesis)]), True, "the hypothesis", hypothesis)
    subterms = (term for formula in (*case.hypotheses, claim) for term in formula.subterms())
    dimension = max((instance.dimension(space) for term in subterms for space in spaces_of(term.sort)), default=1)
    values = describe(case, instance) + filtration_text(goal, instance.outcomes)
    return Counterexample(_SEAL, goal, case, instance, dimension, values, text(claim), *_sides(scope, claim))


def _sides(scope: Scope, claim: Term) -> tuple[str, str]:
    if claim.op not in RELATIONS:
        return "", ""
    left, right = map(scope.matrix, claim.args)
    apart = max(smallest_size(ends(x)) for x in scope.vector(claim.args[0] - claim.args[1]))
    size = max(largest_size(ends(x)) for x in entries(left + right))
    # Enough digits to show that the sides differ.
    digits = next((n for n in range(SHOWN_DIGITS, MAX_DIGITS, 5) if apart * 10 ** (n - 3) > size), SHOWN_DIGITS)
    return value_text(claim.args[0], left, digits), value_text(claim.args[1], right, digits)
