"""Instances of hypotheses and library lemmas, without quantifiers: what a peer is told."""

from functools import cache

from verify.engine import library
from verify.properties import demanded, granted, unfold
from verify.symbolic import Scalar, Statement, Vector
from verify.symbolic.value import to_term
from verify.terms import Goal, Lemma, Op, Term, body_at, substitute, unnamed
from verify.terms.build import TRUE, all_of, conjuncts

# Side conditions that coordinates cannot express. The peers get them for nothing.
_GRANTED = (Op.DIFFERENTIABLE_AT, Op.DEFINED, Op.SUBSET)


@cache
def entry(id: str) -> Lemma:
    return next(lemma for lemma in library() if lemma.id == id)


def use(id: str, /, **values: Scalar | Vector | object) -> Term:
    """A library lemma's claim, at these values of its variables. The others keep their names."""
    claim = entry(id).claim
    variables = {variable.name: variable for variable in claim.free}
    return substitute(claim, {variables[name]: to_term(value) for name, value in values.items()})


def at(hypothesis: Statement, *points: Scalar | Vector) -> Term:
    """A property's defining inequality, at these values of its quantified variables."""
    meaning = unfold(hypothesis.term)
    if meaning is None:
        raise ValueError(f"{hypothesis} is no property")
    formula = meaning.args[-1] if meaning.op is Op.AND else meaning
    for point in points:
        formula = body_at(formula, to_term(point))
    return formula


def without_quantifiers(goal: Goal, facts: tuple[Term, ...]) -> Goal:
    """A universal hypothesis is left out, since `facts` has its instances. A universal claim is opened."""
    parts = (_ground(formula, is_claim=False) for formula in (*map(granted, goal.hypotheses), *facts))
    hypotheses = dict.fromkeys(part for formula in parts for part in conjuncts(formula))
    return Goal(tuple(hypotheses), all_of(conjuncts(_ground(demanded(goal.conclusion), is_claim=True))))


def _ground(formula: Term, *, is_claim: bool) -> Term:
    match formula.op, formula.args:
        case op, _ if op in _GRANTED:
            return TRUE
        case Op.MEMBER, (_, domain) if unnamed(domain).op is not Op.BALL:
            return TRUE
        case Op.HAS | Op.MEMBER, _ if (meaning := unfold(formula)) is not None:
            return _ground(meaning, is_claim=is_claim)
        case Op.FORALL, (_, body):
            return _ground(body, is_claim=True) if is_claim else TRUE
        case Op.AND, parts:
            return all_of([each for part in parts for each in conjuncts(_ground(part, is_claim=is_claim))])
        case Op.IMPLIES, (premise, rest):
            premise, rest = _ground(premise, is_claim=not is_claim), _ground(rest, is_claim=is_claim)
            return rest if premise is TRUE else Term(Op.IMPLIES, (premise, rest))
    return formula
