"""Natural deduction, and the few rules that depend on a formula's shape.

A rule looks at one inference and returns the assumptions under which its conclusion holds,
or None if the conclusion does not follow.
"""

from collections.abc import Callable, Mapping, Sequence
from functools import reduce
from typing import NamedTuple

from verify.kernel.algebra import Algebra
from verify.kernel.calculus import continuity
from verify.kernel.measurability import domination_demand, interchange, knowledge_demand
from verify.properties import smooth, unfold
from verify.terms import Op, Operator, Term, as_term, body_at, euclidean, substitute
from verify.terms.build import (
    FALSE,
    all_of,
    basis_vector,
    domain_of,
    equal,
    forall,
    fresh,
    implies,
    indicator,
    inner,
    natural,
    negation,
)

Assumptions = frozenset[Term]


class Sequent(NamedTuple):
    assumptions: Assumptions
    formula: Term


class Use(NamedTuple):
    conclusion: Term
    premises: Sequence[Sequent]
    terms: Sequence[Term]
    algebra: Algebra

    @property
    def formulas(self) -> tuple[Term, ...]:
        return tuple(premise.formula for premise in self.premises)

    def follows_if(self, condition: bool) -> Assumptions | None:
        return frozenset().union(*(premise.assumptions for premise in self.premises)) if condition else None


def expansion(formula: Term) -> Term | None:
    """What the formula means by definition. Operators are equal when they agree on every vector."""
    if formula.op is Op.EQ and isinstance(formula.args[0].sort, Operator):
        v = fresh("v", domain_of(formula.args[0]), formula)
        return forall([v], equal(formula.args[0](v), formula.args[1](v)))
    return unfold(formula)


def instance(formula: Term, values: Sequence[Term]) -> Term:
    """A universal statement, with values for its first variables."""
    chosen = {}
    for value in values:
        if formula.op is not Op.FORALL or formula.args[0].sort != value.sort:
            raise ValueError("the value fits no universal variable")
        chosen[formula.args[0]] = value
        formula = formula.args[1]
    return substitute(formula, chosen)


def in_coordinates(vector: Term) -> Term:
    """v = Σ ⟨v, eᵢ⟩·eᵢ, for a vector of ℝⁿ."""
    dimension = domain_of(vector).dimension or 0
    if vector.sort != euclidean(dimension):
        raise ValueError("only vectors of ℝⁿ have coordinates")
    basis = [basis_vector(i, dimension) for i in range(dimension)]
    return equal(vector, reduce(Term.__add__, [inner(vector, e) * e for e in basis]))


def continuity_demand(integrability: Term, smoothness: Sequence[Term]) -> Term:
    """What must hold for the integrand to be continuous between its limits, given these LJ properties."""
    if integrability.op is not Op.INTEGRABLE or any(s.op is not Op.HAS or s.data != smooth.name for s in smoothness):
        raise ValueError("expected an integrability statement and smoothness properties")
    f, lower, upper = integrability.args
    t = fresh("t", lower.sort, integrability, *smoothness)
    needs = continuity(f(t), t, {s.args[0]: s.args[2] for s in smoothness})
    return all_of([lower <= upper, forall([t], Term(Op.AND, tuple(needs)), [lower <= t, t <= upper])])


def _assume(use: Use) -> Assumptions | None:
    return frozenset([use.conclusion])


def _discharge(use: Use) -> Assumptions | None:
    (premise,), (assumed,) = use.premises, use.terms
    return premise.assumptions - {assumed} if use.conclusion is implies(assumed, premise.formula) else None


def _detach(use: Use) -> Assumptions | None:
    implication, premise = use.formulas
    return use.follows_if(implication is implies(premise, use.conclusion))


def _join(use: Use) -> Assumptions | None:
    return use.follows_if(use.conclusion is Term(Op.AND, use.formulas))


def _pick(use: Use) -> Assumptions | None:
    (conjunction,) = use.formulas
    return use.follows_if(conjunction.op is Op.AND and use.conclusion in conjunction.args)


def _either(use: Use) -> Assumptions | None:
    (alternative,) = use.formulas
    return use.follows_if(use.conclusion.op is Op.OR and alternative in use.conclusion.args)


def _excluded_middle(use: Use) -> Assumptions | None:
    (formula,) = use.terms
    return use.follows_if(use.conclusion is Term(Op.OR, (formula, negation(formula))))


def _cases(use: Use) -> Assumptions | None:
    disjunction, *branches = use.formulas
    covered = disjunction.op is Op.OR and branches == [implies(case, use.conclusion) for case in disjunction.args]
    return use.follows_if(covered)


def _absurd(use: Use) -> Assumptions | None:
    formula, denial = use.formulas
    return use.follows_if(denial is negation(formula) and use.conclusion is FALSE)


def _contradiction(use: Use) -> Assumptions | None:
    (premise,), (assumed,) = use.premises, use.terms
    opposite = assumed is negation(use.conclusion) or use.conclusion is negation(assumed)
    return premise.assumptions - {assumed} if premise.formula is FALSE and opposite else None


def _generalize(use: Use) -> Assumptions | None:
    (premise,), (variable,) = use.premises, use.terms
    arbitrary = all(variable not in formula.free for formula in [use.conclusion, *premise.assumptions])
    fits = variable.op is Op.VARIABLE and instance(use.conclusion, [variable]) is premise.formula
    return use.follows_if(arbitrary and fits)


def _specialize(use: Use) -> Assumptions | None:
    (universal,) = use.formulas
    return use.follows_if(use.conclusion is instance(universal, use.terms))


def _witness(use: Use) -> Assumptions | None:
    (formula,), (witness,) = use.formulas, use.terms
    return use.follows_if(use.conclusion.op is Op.EXISTS and body_at(use.conclusion, witness) is formula)


def _obtain(use: Use) -> Assumptions | None:
    (existence, consequence), (variable,) = use.premises, use.terms
    if existence.formula.op is not Op.EXISTS or variable.op is not Op.VARIABLE:
        return None
    others = consequence.assumptions - {body_at(existence.formula, variable)}
    is_new = all(variable not in formula.free for formula in [existence.formula, use.conclusion, *others])
    return existence.assumptions | others if is_new and consequence.formula is use.conclusion else None


def _definition(use: Use) -> Assumptions | None:
    (formula,) = use.formulas
    return use.follows_if(expansion(formula) is use.conclusion or expansion(use.conclusion) is formula)


def _normal_form(use: Use) -> Assumptions | None:
    (formula,) = use.formulas
    return use.follows_if(use.algebra.form(formula) == use.algebra.form(use.conclusion))


def _coordinates(use: Use) -> Assumptions | None:
    (vector,) = use.terms
    return use.follows_if(use.conclusion is in_coordinates(vector))


def _numeral(use: Use) -> Assumptions | None:
    value = use.algebra.value(use.conclusion.args[0]).constant() if use.conclusion.op is Op.NATURAL else None
    return use.follows_if(value is not None and value.q == 1 and value >= 0)


def induction_premises(goal: Term) -> tuple[Term, Term]:
    """The base case and the step, for a statement about every natural number."""
    k, body = goal.args if goal.op is Op.FORALL else (goal, goal)
    if goal.op is not Op.FORALL or body.op is not Op.IMPLIES or body.args[0] is not natural(k):
        raise ValueError("expected a statement about every natural number")
    claim = body.args[1]
    step = forall([k], implies(natural(k), implies(claim, substitute(claim, {k: k + 1}))))
    return substitute(claim, {k: as_term(0)}), step


def _induction(use: Use) -> Assumptions | None:
    return use.follows_if(use.formulas == induction_premises(use.conclusion))


def indicator_meaning(event: Term) -> Term:
    return all_of([implies(event, equal(indicator(event), 1)), implies(negation(event), equal(indicator(event), 0))])


def _indicator(use: Use) -> Assumptions | None:
    (event,) = use.terms
    return use.follows_if(use.conclusion is indicator_meaning(event))


def _chain_rule(use: Use) -> Assumptions | None:
    conclusion = use.conclusion
    return use.follows_if(conclusion.op is Op.DIFFERENTIABLE_AT and use.algebra.is_differentiable(*conclusion.args))


def _continuity(use: Use) -> Assumptions | None:
    demand, *smoothness = use.formulas
    return use.follows_if(demand is continuity_demand(use.conclusion, smoothness))


def _known(use: Use) -> Assumptions | None:
    (demand,) = use.formulas
    return use.follows_if(demand is knowledge_demand(use.conclusion))


def _dominated(use: Use) -> Assumptions | None:
    (demand,), (bound,) = use.formulas, use.terms
    return use.follows_if(demand is domination_demand(use.conclusion, bound))


def _interchange(use: Use) -> Assumptions | None:
    (random,) = use.terms
    return use.follows_if(use.conclusion is interchange(random))


# Each inference, with the rule that `verify rules` lists it under.
INFERENCES: Mapping[str, tuple[Callable[[Use], Assumptions | None], str]] = {
    "assume": (_assume, "logic"),
    "discharge": (_discharge, "logic"),
    "detach": (_detach, "logic"),
    "join": (_join, "logic"),
    "pick": (_pick, "logic"),
    "either": (_either, "logic"),
    "excluded middle": (_excluded_middle, "logic"),
    "cases": (_cases, "logic"),
    "absurd": (_absurd, "logic"),
    "contradiction": (_contradiction, "logic"),
    "generalize": (_generalize, "logic"),
    "specialize": (_specialize, "logic"),
    "witness": (_witness, "logic"),
    "obtain": (_obtain, "logic"),
    "definition": (_definition, "logic"),
    "normal form": (_normal_form, "algebra"),
    "coordinates": (_coordinates, "algebra"),
    "indicator": (_indicator, "logic"),
    "numeral": (_numeral, "algebra"),
    "induction": (_induction, "induction"),
    "chain rule": (_chain_rule, "chain-rule"),
    "continuity": (_continuity, "continuous-integrable"),
    "known": (_known, "known-formula"),
    "dominated": (_dominated, "mean-dominated"),
    "interchange": (_interchange, "mean-sum"),
}
