"""Whether true steps make a proof of the claim, rather than stand beside it or repeat it."""

from collections.abc import Callable
from dataclasses import replace
from enum import Enum, auto
from functools import cached_property

from verify.classroom.resemblance import Outlines, conclusions, equivalent, successors
from verify.classroom.steps import Searches
from verify.kernel import Theorem
from verify.prover.lemmas import OUT_OF_BUDGET
from verify.prover.limited import Found, Means
from verify.prover.usage import Usage, is_sign
from verify.terms import REAL, Hypothesis, Lemma, Op, Step, Term
from verify.terms.build import all_of, implies
from verify.terms.ops import RELATIONS

# A claim with one of these may need steps to be summed, averaged or iterated.
_STRUCTURED = {Op.NATURAL, Op.SUM, Op.EXPECTATION, Op.CONDITIONAL, Op.INTEGRAL, Op.LIMIT, Op.CONVERGES, Op.INFIMUM}
_STRUCTURED |= {Op.HAS, Op.FORALL, Op.EXISTS, Op.MEMBER, Op.SUBSET}


class Reach(Enum):
    RESTATED = auto()
    SHORT = auto()
    UNKNOWN = auto()


def is_in_denial(step: Step) -> bool:
    return any(branch.kind == "contradiction" for branch in step.under)


def denials(step: Step) -> set[Term]:
    return {each for branch in step.under if branch.kind == "contradiction" for each in branch.assumed}


def _has_defined_point(term: Term) -> bool:
    return any(each.op is Op.NAMED and each.sort != REAL for each in term.subterms())


class Reaching:
    """It is told of the steps in order."""

    def __init__(self, lemma: Lemma, searches: Searches) -> None:
        self.lemma, self.searches, self.outlines = lemma, searches, Outlines()
        self.claimed = list(conclusions(lemma.claim))
        self.usable: dict[int, Theorem] = {}  # what later steps and the claim may rest on
        self.usages: dict[int, Usage] = {}
        self.unaided: set[int] = set()  # the usable steps that rest on no other
        self.restated: list[int] = []  # steps that only repeat the claim
        self.is_unsure = False  # a step was set aside that may be honest

    def _targets(self, step: Step) -> list[Term]:
        if not any(branch.kind == "inductive" for branch in step.under):
            return self.claimed
        return [later for part in self.claimed for later in successors(part, self.lemma.goal(step).hypotheses)]

    def restates(self, index: int) -> bool:
        step = self.lemma.steps[index]
        return any(
            self.outlines.restates(own, part) for own in conclusions(step.formula) for part in self._targets(step)
        )

    def _follows(self, step: int | None, steps: dict[int, Theorem], means: Means) -> Found | None:
        found = self.searches.joined(self.lemma, step, steps, means)
        return found if isinstance(found, Found) else None

    def _is_free(self, means: Means) -> bool:
        """Whether these means prove the claim from no step at all, and so show nothing about a proof."""
        return self._follows(None, {}, means) is not None

    @cached_property
    def _is_structured(self) -> bool:
        counts = [each.formula for each in self.lemma.hypotheses if each.formula.op is Op.NATURAL]
        return any(term.op in _STRUCTURED for formula in (self.lemma.claim, *counts) for term in formula.subterms())

    @property
    def _working(self) -> list[int]:
        """The usable steps that say something."""
        stated = {part for each in self.lemma.hypotheses for part in conclusions(each.formula)}
        formulas = {index: self.lemma.steps[index].formula for index in self.usable}
        return [at for at, each in formulas.items() if each not in stated and not self.outlines.is_idle(each)]

    def plainly(self, index: int) -> Found | None:
        """A step that is mere arithmetic on the earlier ones."""
        return self._follows(index, dict(self.usable), Means.SIGNS)

    def add(self, index: int, found: Found) -> None:
        """A proved step, which is set aside if it is the claim in disguise."""
        step, used = self.lemma.steps[index], found.usage
        is_alone = not any(self.usages[each].depth for each in used.steps)
        wholes = [part for part in self._targets(step) if len(self.claimed) == 1 and equivalent(step.formula, part)]
        is_leap = bool(wholes) and is_alone and used.size > 1
        claimed, shown = self.outlines.symbols(wholes), self.outlines.symbols([step.formula])
        is_whole = any(part.args[0] in step.formula.args for part in wholes) or set() < claimed <= shown
        is_chained = any(each.continues for each in self.lemma.steps[index : index + 2]) or bool(self._expansions)
        is_denying = bool(denials(step) & used.assumed)
        if is_denying and (used.depth or (used.size and not step.formula.free)):  # a true claim's denial gives anything
            self.restated.append(index)
            self.is_unsure |= bool(step.formula.free)
        elif not is_denying and (self.restates(index) or (is_leap and is_whole)):
            self.restated.append(index)
        elif not is_denying and is_leap and is_chained and used.depth and not self._exposes([step.formula], used):
            self.restated.append(index)
            self.is_unsure = True
        else:
            self._keep(index, found)

    def _exposes(self, formulas: list[Term], used: Usage) -> bool:
        """Whether they bring out a term, hidden in the claim, that the facts are about."""
        symbols, facts = self.outlines.symbols, [*used.results, *used.instances, *used.bounds]
        if (symbols(formulas) - symbols(self.claimed)) & symbols(facts):
            return True
        # A lemma that was used for all points names no term. Then it is enough to have written the points out.
        sides = [side for each in formulas for side in each.args if not _has_defined_point(side)]
        is_general = any(each.free - self._fixed for each in facts)
        return is_general and bool(symbols(sides) - symbols(self.claimed))

    @cached_property
    def _fixed(self) -> frozenset[Term]:
        return self.lemma.claim.free.union(*(each.formula.free for each in self.lemma.hypotheses))

    @property
    def _expansions(self) -> list[Term]:
        """The equations that rewrite a side of the claim, or a term of it."""
        symbols, sides = self.outlines.symbols, {side for part in self.claimed for side in part.args}
        formulas = [self.lemma.steps[each].formula for each in self._working]
        equations = [each for each in formulas if each.op is Op.EQ]
        if claimed := symbols(self.claimed):
            return [each for each in equations if claimed & (symbols(each.args[:1]) ^ symbols(each.args[1:]))]
        return [each for each in equations if sides & set(each.args)]

    def _keep(self, index: int, found: Found) -> None:
        self.usable[index] = found.theorem
        if not found.usage.steps:
            self.unaided.add(index)
        inherited = [self.usages[each] for each in found.usage.steps]
        self.usages[index] = max([found.usage, *inherited], key=lambda each: each.depth)

    def derived(self, index: int) -> Found | None:
        """A step that states the claim counts only if what comes before it has done part of the work."""
        found = self._derivation(index)
        if found and found.usage.size <= self.searches.question.step:
            self._keep(index, found)
            if self._exposes(self._expansions, found.usage):
                self.unaided.discard(index)
            return found
        self.restated.append(index)
        self.is_unsure = self.is_unsure or self._is_reworked(index)
        return None

    def _is_reworked(self, index: int) -> bool:
        """Whether it is one fact, to which the claim was reduced by clearing or joining fractions."""
        step, literal = self.lemma.steps[index], Outlines(hides_divisors=True)
        if any(literal.moves(own, part) for own in conclusions(step.formula) for part in self._targets(step)):
            return False
        found = self.searches.proved(self.lemma, index, {})
        return isinstance(found, Found) and found.usage.size <= 1

    def _derivation(self, index: int) -> Found | None:
        usable, step = dict(self.usable), self.lemma.steps[index]
        supposed = [each for branch in step.under if branch.kind == "case" for each in branch.assumed]
        if any(self.outlines.restates(each, part) for each in supposed for part in self.claimed):
            return None
        if self._working or any(branch.assumed for branch in step.under):
            for means in (Means.SIGNS, Means.BOUNDS, *[Means.STRUCTURE] * self._is_structured):
                if not self._is_free(means) and (found := self._follows(index, usable, means)):
                    return found
        is_part = len(self.claimed) > 1
        if not is_part and not self._is_begun:
            return None
        result = self.searches.proved(self.lemma, index, usable)
        if not isinstance(result, Found):
            self.is_unsure |= bool(self._working)
            return None
        result, is_complete = self.searches.smallest(self.lemma, index, usable, result)
        self.is_unsure |= not is_complete and self._is_begun
        is_helped = any(self.usages[each].depth for each in result.usage.steps)
        if is_helped or self._exposes(self._expansions, result.usage) or (is_part and result.usage.size <= 1):
            return result
        self.is_unsure |= self._may_have_helped(result.usage)
        return None

    def _may_have_helped(self, used: Usage) -> bool:
        """Whether the steps bear on a short proof. A search can find again what they say, instead of using it."""
        symbols = self.outlines.symbols
        wanted = symbols([*self.claimed, *used.results, *used.instances])

        def bears(index: int) -> bool:
            own = self.usages[index]
            is_alike = (own.has_squares and used.has_squares) or {*own.results.values()} & {*used.results.values()}
            return bool(index in used.steps or is_alike or (own.depth and wanted & symbols([formulas[index]])))

        formulas = {index: self.lemma.steps[index].formula for index in self._working}
        return used.size <= self.searches.question.step and (bool(self._expansions) or any(map(bears, formulas)))

    @property
    def _is_begun(self) -> bool:
        return bool(self._expansions) or any(self.usages[each].depth for each in self._working)

    def is_near(self) -> bool:
        """Whether one more step would reach the claim, so that a sentence may stand for it."""
        if not self._is_begun and not any(self.usages[each].size for each in self._working):
            return False
        found = self.searches.proved(self.lemma, None, dict(self.usable))
        return isinstance(found, Found) and self._may_have_helped(found.usage)

    def _contradiction(self) -> Theorem | None:
        """The claim, if its denial was worked into the opposite of one fact, such as a hypothesis."""
        steps, working = self.lemma.steps, self._working
        last = max((at for at, step in enumerate(steps) if is_in_denial(step) and at in working), default=None)
        if last is None or self.restated or self.restates(last):
            return None
        found = self.searches.proved(self.lemma, None, dict(self.usable))
        if not isinstance(found, Found) or found.usage.size > 1:
            return None
        facts = [*found.usage.results, *found.usage.instances, *found.usage.bounds]
        is_opposed = any(equivalent(steps[last].formula, each) for each in facts)
        is_worked = any(not self.restates(each) for each in working if each != last)
        return found.theorem if is_opposed and is_worked else None

    def claim(self, *, has_closing_words: bool) -> Theorem | Reach:
        working = self._working
        if all(map(self.restates, working)) and not any(self.lemma.steps[each].under for each in working):
            return self._unreached(has_closing_words=False)
        usable, is_late = dict(self.usable), False
        is_argued = self._is_structured or any(self.lemma.steps[each].under for each in usable)
        for means in (Means.SIGNS, *[Means.STRUCTURE] * is_argued):
            if not self._is_free(means):
                found = self.searches.joined(self.lemma, None, usable, means)
                if isinstance(found, Found):
                    return self._unless_a_leap(found, has_closing_words)
                is_late |= found is OUT_OF_BUDGET
        for outline in (self.outlines.of_sides, Outlines(hides_divisors=True).of, self.outlines.of):
            if self._on_the_page(usable, outline):  # then only side conditions are left, or the claim is mere algebra
                whole = self._follows(None, usable, Means.STRUCTURE) or self.searches.proved(self.lemma, None, usable)
                if isinstance(whole, Found) and not self._on_the_page({}, outline):
                    return self._unless_a_leap(whole, has_closing_words)
                self.is_unsure = True
        if theorem := self._contradiction():
            return theorem
        self.is_unsure |= is_late
        return self._unreached(has_closing_words=has_closing_words)

    def _unless_a_leap(self, found: Found, has_closing_words: bool) -> Theorem | Reach:
        """One step is a proof only if it is one fact, and the proof goes on to draw the conclusion."""
        working = self._working
        used = [each for each in working if each in found.usage.steps] or working
        if len(used) == 1 and self._is_leap(used[0]):
            self.restated.append(used[0])
            return Reach.RESTATED
        is_drawn = len(working) > 1 or self.lemma.steps[working[0]].under or has_closing_words or self.restated
        return found.theorem if is_drawn else Reach.SHORT

    def _is_leap(self, index: int) -> bool:
        """Whether a step that gives the claim takes several facts at once, and owes nothing to the other steps."""
        step, own = self.lemma.steps[index], {index: self.usable[index]}
        if index not in self.unaided or self.usages[index].size <= 1 or step.under or self._is_iterated(step):
            return False
        if any(each.continues for each in self.lemma.steps[index : index + 2]) and len(self._working) > 1:
            return False
        return self._on_the_page(own, self.outlines.of) or not self._on_the_page(self.usable, self.outlines.of)

    def _is_iterated(self, step: Step) -> bool:
        return any(each.op is Op.NATURAL for each in self.lemma.goal(step).hypotheses)

    def _on_the_page(self, steps: dict[int, Theorem], outline: Callable[[Term], Term]) -> bool:
        """Whether the steps lead to the claim when nothing is expanded, as they must if it is an identity."""
        chosen = [self.lemma.steps[each] for each in steps]
        inductive = [step for step in self.lemma.steps if any(branch.kind == "inductive" for branch in step.under)]
        stated = [each.formula for each in self.lemma.hypotheses if each.formula.op in RELATIONS]
        facts = [each for each in stated if self.restated or is_sign(each) or any(map(is_in_denial, self.lemma.steps))]
        facts += [each for step in inductive[:1] for b in step.under if b.kind == "inductive" for each in b.assumed]
        for step in (each for each in chosen if all(branch.kind != "base" for branch in each.under)):
            cases = [each for branch in step.under if branch.kind != "inductive" for each in branch.assumed]
            facts.append(implies(all_of(cases), step.formula) if cases else step.formula)
        claim = all_of(self._targets(inductive[0]) if inductive else self.claimed)
        hypotheses = tuple(Hypothesis(outline(each)) for each in facts)
        lemma = replace(self.lemma, hypotheses=hypotheses, claim=outline(claim), steps=())
        return isinstance(self.searches.joined(lemma, None, {}, Means.BOUNDS), Found)

    def _unreached(self, *, has_closing_words: bool) -> Reach:
        """Words may finish a proof in ways that are not followed: by a limit, or by choosing a new variable."""
        working = self._working
        is_open = any(self.lemma.steps[each].formula.free - self._fixed for each in working if not self._is_structured)
        is_open |= any(part.op not in RELATIONS for part in self.claimed)
        is_open |= self._is_structured and (has_closing_words or bool(self.restated))
        is_long = sum(not self.restates(each) for each in working) > 1
        if self.is_unsure or self.searches.is_late or (is_open and is_long):
            return Reach.UNKNOWN
        return Reach.RESTATED if self.restated or any(map(self.restates, self.usable)) else Reach.SHORT
