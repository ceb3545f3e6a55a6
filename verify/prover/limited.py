"""Searches that may use only some of the facts, for judging whether a written proof does its own work."""

import time
from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from enum import Enum, auto
from functools import partial

from verify.kernel import Proof, Rejected, Theorem, check
from verify.kernel.algebra import comparison
from verify.kernel.polynomial import TooLarge
from verify.properties import granted
from verify.prover import derive, goals
from verify.prover.arithmetic import FEW_PRODUCTS, LINEAR, MULTIPLES, by_sign, settle
from verify.prover.cases import by_cases, disjunctions
from verify.prover.columns import Effort
from verify.prover.conditions import by_both_sides, by_identity, by_shape, side
from verify.prover.context import Context, OutOfTime, Prove, Search
from verify.prover.lemmas import INSUFFICIENT, OUT_OF_BUDGET, Failure, Prover, cited_names
from verify.prover.mentions import core_of
from verify.prover.refutation import cancel_factors, refute
from verify.prover.saturation import instantiate, use_conditionals
from verify.prover.shelf import Shelf
from verify.prover.steps import find_certificate, step_name
from verify.prover.usage import Usage, is_sign, origin, usage
from verify.terms import REAL, Goal, Lemma, Op, Term
from verify.terms.build import FALSE
from verify.terms.ops import ORDERS

PLAIN_PRODUCTS = Effort(factors=2, squares=False, max_columns=600)
MOST_CASES = 3  # nested splits, when steps are joined
CITING_SECONDS = 20.0  # for proving the lemmas that a certificate cites, which is done once


class Means(Enum):
    """What a search may do with the steps that it is given."""

    SIGNS = auto()  # add, scale, multiply and rearrange them, knowing only the signs of symbols
    BOUNDS = auto()  # also use the inequalities that are hypotheses as they stand
    STRUCTURE = auto()  # also induct, sum and take expectations
    FACTS = auto()  # also use properties and lemmas
    THOROUGH = auto()


@dataclass(frozen=True)
class Found:
    theorem: Theorem
    usage: Usage


class LimitedProver(Prover):
    def attempt(
        self,
        lemma: Lemma,
        step: int | None,
        steps: Mapping[int, Theorem],
        means: Means,
        seconds: float,
        lemmas: Sequence[Lemma] = (),
        without: frozenset[Term] = frozenset(),
    ) -> Found | Failure:
        """From these proved `steps` and `lemmas` alone, and with no inequality of the hypotheses in `without`."""
        goal = lemma.goal(None if step is None else lemma.steps[step])
        try:
            if (proof := self._certificate(lemma, goal, steps, means, seconds, lemmas, without)) is None:
                return INSUFFICIENT
            names = {step_name(lemma, index): index for index in steps}
            theorems, cited = {name: steps[index] for name, index in names.items()}, cited_names(proof)
            for other in (each for each in lemmas if each.id in cited):
                if (theorem := self._establish(other, time.monotonic() + CITING_SECONDS)) is OUT_OF_BUDGET:
                    return OUT_OF_BUDGET
                if isinstance(theorem, Failure):
                    rest = [each for each in lemmas if each is not other]
                    return self.attempt(lemma, step, steps, means, seconds, rest, without)
                theorems[other.id] = theorem
            theorem = check(goal, proof, theorems)
        except (OutOfTime, RecursionError, TooLarge):
            return OUT_OF_BUDGET
        except Rejected as error:
            return Failure(f"the kernel rejected the certificate that was found: {error}")
        written = [lemma.steps[index].formula for index in steps]
        return Found(theorem, usage(goal, proof, lemma.goal().hypotheses, names, written))

    def sketch(self, lemma: Lemma, seconds: float, lemmas: Sequence[Lemma]) -> Usage | None:
        """What a proof of the claim would use. It is not checked, so the lemmas need not be proved first."""
        goal = lemma.goal()
        with suppress(OutOfTime, RecursionError, TooLarge):
            if proof := self._certificate(lemma, goal, {}, Means.FACTS, seconds, lemmas, frozenset()):
                return usage(goal, proof, goal.hypotheses, {})
        return None

    def _certificate(
        self,
        lemma: Lemma,
        goal: Goal,
        steps: Mapping[int, Theorem],
        means: Means,
        seconds: float,
        lemmas: Sequence[Lemma],
        without: frozenset[Term],
    ) -> Proof | None:
        is_full = means in (Means.FACTS, Means.THOROUGH)
        standard = tuple(each if each.standard else replace(each, standard=True) for each in lemmas if is_full)
        tools = Shelf(standard).tools(lemma, (), self._memory.unprovable, every=True) if is_full else []
        search = Search(time.monotonic() + seconds, means is Means.THOROUGH, tools)
        written = [lemma.steps[index].formula for index in steps]
        stated = {granted(each.formula): each.formula in without for each in lemma.hypotheses}

        def keeps(fact: Proof) -> bool:
            formula, source = fact.conclusion, origin(fact).conclusion
            if source not in stated or formula in written or is_sign(formula) or not _is_inequality(formula):
                return True
            return not stated[source] and (is_full or (formula.op in ORDERS and means is not Means.SIGNS))

        prove: Prove = _join if means in (Means.SIGNS, Means.BOUNDS) else goals.prove

        def with_fewer(context: Context, formula: Term) -> Proof | None:
            if not is_full:  # any hypothesis may show that a step is defined
                settle(context, written)
                use_conditionals(context)
            for facts in (context.relations, context.universals, context.conditionals):
                for fact in [fact for fact in facts if not keeps(fact)]:
                    context.forget(fact)
            return prove(context, formula)

        return find_certificate(search, lemma, goal, dict(steps), with_fewer)


def _is_inequality(formula: Term) -> bool:
    """Also under quantifiers and conditions, unless it is a sign."""
    if formula.op in (Op.FORALL, Op.IMPLIES):
        return _is_inequality(formula.args[1])
    if formula.op is Op.AND:
        return any(map(_is_inequality, formula.args))
    return formula.op in ORDERS and not is_sign(formula)


def _join(context: Context, goal: Term, cases: int = MOST_CASES) -> Proof | None:
    """With no lemma, and no square but those that are written."""
    again = partial(_join, cases=cases)
    if goal in context.known:
        return context.known[goal]
    context.search.tick()
    if comparison(goal) is None:
        is_compound = goal.op in (Op.AND, Op.IMPLIES, Op.FORALL)
        return (None if is_compound else side(context, goal)) or by_shape(context, goal, again)
    if (proof := by_identity(context, goal)) is not None:
        return proof
    if goal.op is Op.EQ and goal.args[0].sort == REAL:
        return by_both_sides(context, goal, again)
    inner, denied = context.child(), derive.assume(derive.opposite(goal))
    inner.add(denied)
    inner.written.insert(0, goal)
    falsity = _clash(inner, denied, cases)
    return falsity and derive.by_contradiction(goal, inner.close(falsity))


def _clash(context: Context, denied: Proof, cases: int) -> Proof | None:
    use_conditionals(context)
    instantiate(context, context.written, [each for each in context.universals if _is_relation(each.conclusion)])
    for fact in [fact for fact in context.relations if fact is not denied]:
        for square in (term for term in fact.conclusion.subterms() if _is_square(term, fact.conclusion)):
            if (nonnegative := by_sign(context, square >= 0)) is not None:
                context.add(nonnegative)
    if falsity := refute(context, [denied], LINEAR) or refute(context, [], LINEAR, splits=0):
        return falsity
    if falsity := refute(context, [denied], MULTIPLES) or refute(context, [denied], PLAIN_PRODUCTS, splits=0):
        return falsity
    if cancel_factors(context) and (falsity := refute(context, [denied], LINEAR)):
        return falsity
    falsity = refute(context, [denied], FEW_PRODUCTS, splits=0)  # as in dividing by a norm, which may be zero
    if (
        falsity
        and not usage(Goal((), FALSE), falsity, (), {}, [each.conclusion for each in context.relations]).has_squares
    ):
        return falsity
    if not cases or not (context.disjunctions or context.conditionals):
        return None
    return by_cases(context, disjunctions(context, []), lambda branch: _clash(branch, denied, cases - 1))


def _is_relation(universal: Term) -> bool:
    return comparison(core_of(universal)[1]) is not None


def _is_square(term: Term, formula: Term) -> bool:
    """One that is a whole side of the relation."""
    return term in formula.args and term.op is Op.POW and term.args[1].op is Op.NUMBER and term.args[1].data == 2
