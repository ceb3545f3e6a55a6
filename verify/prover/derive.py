"""Builders for the nodes of a certificate. They check nothing: the kernel does."""

from collections.abc import Mapping, Sequence
from functools import lru_cache

from verify.kernel import RULES, Citation, Inference, Proof, premises_of
from verify.kernel.logic import expansion, instance
from verify.terms import Op, Space, Term, substitute
from verify.terms.build import FALSE, forall, implies, negation
from verify.terms.sorts import matching_spaces

TRUTH = Inference("join", Term(Op.AND))


def nodes(proof: Proof) -> list[Proof]:
    """Each one once."""
    found, seen = [proof], {proof}
    for node in found:
        for premise in premises_of(node):
            if premise not in seen:
                seen.add(premise)
                found.append(premise)
    return found


def assume(formula: Term) -> Proof:
    return Inference("assume", formula)


def discharge(assumed: Term, proof: Proof) -> Proof:
    return Inference("discharge", implies(assumed, proof.conclusion), (proof,), (assumed,))


def detach(implication: Proof, premise: Proof) -> Proof:
    return Inference("detach", implication.conclusion.args[1], (implication, premise))


def join(parts: Sequence[Proof]) -> Proof:
    return Inference("join", Term(Op.AND, tuple(part.conclusion for part in parts)), tuple(parts))


def parts(conjunction: Proof) -> list[Proof]:
    if conjunction.conclusion.op is not Op.AND:
        return [conjunction]
    return [Inference("pick", part, (conjunction,)) for part in conjunction.conclusion.args]


def absurd(proof: Proof, denial: Proof) -> Proof:
    return Inference("absurd", FALSE, (proof, denial))


def opposite(formula: Term) -> Term:
    return formula.args[0] if formula.op is Op.NOT else negation(formula)


def by_contradiction(goal: Term, falsity: Proof) -> Proof:
    """`falsity` may assume `opposite(goal)`."""
    return Inference("contradiction", goal, (falsity,), (opposite(goal),))


def excluded_middle(formula: Term) -> Proof:
    return Inference("excluded middle", Term(Op.OR, (formula, negation(formula))), terms=(formula,))


def cases(disjunction: Proof, branches: Sequence[Proof], goal: Term = FALSE) -> Proof:
    """Each branch proves the goal, and may assume its own alternative."""
    implications = map(discharge, disjunction.conclusion.args, branches)
    return Inference("cases", goal, (disjunction, *implications))


def generalize(variable: Term, proof: Proof, goal: Term | None = None) -> Proof:
    return Inference(
        "generalize", forall([variable], proof.conclusion) if goal is None else goal, (proof,), (variable,)
    )


_instance = lru_cache(maxsize=1 << 12)(instance)


def specialize(universal: Proof, values: Sequence[Term]) -> Proof:
    return Inference("specialize", _instance(universal.conclusion, tuple(values)), (universal,), tuple(values))


def unfold(proof: Proof) -> Proof:
    meaning = expansion(proof.conclusion)
    return proof if meaning is None else Inference("definition", meaning, (proof,))


def fold(goal: Term, proof: Proof) -> Proof:
    return Inference("definition", goal, (proof,))


def cite(name: str, formula: Term, values: Mapping[Term, Term]) -> Proof:
    """An instance of a rule's or theorem's formula. The values decide the spaces."""
    spaces: dict[Space, Space] = {}
    for variable, value in values.items():
        spaces |= matching_spaces(variable.sort, value.sort)
    spaces = {old: new for old, new in spaces.items() if old != new}
    return Citation(name, substitute(formula, values, spaces), tuple(values.items()), tuple(spaces.items()))


_FORMULAS = {name: rule.formula() for name, rule in RULES.items() if rule.statement is not None}


@lru_cache(maxsize=1 << 11)
def rule(name: str, **values: Term) -> Proof:
    formula = _FORMULAS[name]
    variables = {free.name: free for free in formula.free}
    return cite(name, formula, {variables[key]: value for key, value in values.items()})
