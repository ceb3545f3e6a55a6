"""Small edits that make a false step or claim provable.

The candidates of one size are screened against every counterexample so far, and then by the harness, whose finds
join those counterexamples. The prover gets what is left, the tightest first.
"""

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass, replace
from itertools import groupby
from statistics import fmean

from verify import refuter
from verify.certifier import Instance, NotCertified, cases, certify
from verify.engine.summaries import ratio_of
from verify.kernel import Theorem
from verify.probing.deciding import Decider
from verify.probing.edits import LARGE, Kind
from verify.probing.findings import Repairs
from verify.probing.mutants import change
from verify.probing.variants import Edited, Variant, added_conditions, conclusion_edits, hypothesis_edits, is_definition
from verify.properties import constant_value
from verify.results import Verdict
from verify.terms import Goal, Op, Term, as_term
from verify.terms.build import FALSE, conjuncts
from verify.terms.ops import ORDERS, RELATIONS

MOST_REPAIRS = 3
MOST_INSTANCES = 8  # that a candidate is screened against
SEARCH_SHARE = 0.4  # of the time-out
SCREENING_SHARE = 0.75  # of the search, after which no more candidates are screened
QUICK_SECONDS = 0.8
HUNT_SECONDS = 0.8
PROMISING = 2  # of the candidates of one size, so many get a thorough search before larger ones are screened
THOROUGH_SHARE = 0.3  # of the time that is left, for one candidate
LEAST_RATIO = 0.01  # an edited bound that is never this near to equality says nothing, like ‖x‖ ≥ −1

_STRICT = {Op.LE: Op.LT, Op.GE: Op.GT}


@dataclass(frozen=True)
class _Survivor:
    edited: Edited
    trials: refuter.Trials

    @property
    def likeness(self) -> object:
        """Constants that give the same trials, as in a/2 ≤ b and a ≤ 2·b, are one repair."""
        if self.edited.kind is Kind.CONSTANT and any(self.trials.ratio_counts[1:]):
            return self.edited.before, self.trials.ratio_counts
        return self.edited.after

    @property
    def rank(self) -> tuple[int, float]:
        """By size, then by the mean ratio of the sides: the worst ratio is often 1 for a dull reason, as at α = 0."""
        counts = self.trials.ratio_counts
        if self.edited.kind is Kind.CONDITION or not any(counts):
            return _size(self.edited), -1.0
        return _size(self.edited), -fmean(range(len(counts)), counts) / len(counts)


def repairs(decider: Decider, step: int | None, found: Repairs) -> Iterator[Repairs]:
    """Each is better than the one before. `found` has the target and its refutation."""
    search = _Search(decider, Variant(decider.subject.lemma, step))
    ranked = []
    for survivor, proof in search.proofs():
        outcome = decider.proved(survivor.edited.variant, proof, survivor.trials)
        if outcome.verdict is Verdict.PROVED:
            ranked.append((survivor.rank, change(found.target, survivor.edited, outcome)))
            ranked.sort(key=lambda each: each[0])
            yield (found := replace(found, found=tuple(each for _, each in ranked), tried=search.tried))
    unscreened = len(search.candidates) - search.tried
    note = f"{unscreened} larger edits were not tried" if unscreened and not found.found else ""
    yield replace(found, tried=search.tried, note=note)


class _Search:
    def __init__(self, decider: Decider, original: Variant) -> None:
        self.decider = decider
        self.clock, self.screening = decider.clock(SEARCH_SHARE), decider.clock(SEARCH_SHARE * SCREENING_SHARE)
        edits = [*conclusion_edits(original), *added_conditions(original), *hypothesis_edits(original)]
        self.candidates = sorted(filter(_is_sensible, edits), key=_size)
        self.tried = 0
        self.instances: list[Instance] = []
        self.filled: set[object] = set()  # slots: a looser constant in the same place is no further repair
        self.offered: set[object] = set()  # likenesses
        self._remember(decider.test(original.goal))

    def proofs(self) -> Iterator[tuple[_Survivor, Theorem]]:
        """Larger edits are screened only while there is no choice among smaller ones."""
        postponed: list[_Survivor] = []
        for _, group in groupby(self.candidates, key=_size):
            unproved = []
            survivors = sorted(filter(None, map(self._screened, group)), key=lambda survivor: survivor.rank)
            for survivor in filter(self._is_wanted, survivors):
                if (proof := self._proof(survivor, min(QUICK_SECONDS, self.clock.left), thorough=False)) is not None:
                    yield survivor, proof
                else:
                    unproved.append(survivor)
            yield from self._thoroughly(unproved[:PROMISING])
            postponed += unproved[PROMISING:]
            if len(self.filled) > 1:
                return
        yield from self._thoroughly(postponed)

    def _thoroughly(self, survivors: list[_Survivor]) -> Iterator[tuple[_Survivor, Theorem]]:
        """Only until there is one repair."""
        for survivor in filter(self._is_wanted, survivors):
            goal = survivor.edited.variant.goal
            if self.filled:
                return
            if not self._fails_as_before(goal) and not self._remember(self.decider.hunt(goal, HUNT_SECONDS)):
                if (proof := self._proof(survivor, THOROUGH_SHARE * self.clock.left, thorough=True)) is not None:
                    yield survivor, proof

    def _is_wanted(self, survivor: _Survivor) -> bool:
        is_new = survivor.edited.slot not in self.filled and survivor.likeness not in self.offered
        return is_new and self.clock.left > 0 and len(self.filled) < MOST_REPAIRS

    def _proof(self, survivor: _Survivor, seconds: float, *, thorough: bool) -> Theorem | None:
        found = self.decider.prove(survivor.edited.variant, seconds, thorough=thorough)
        if not isinstance(found, Theorem):
            return None
        self.filled.add(survivor.edited.slot)
        self.offered.add(survivor.likeness)
        return found

    def _screened(self, edited: Edited) -> _Survivor | None:
        if not self.screening.left:
            return None
        self.tried += 1
        goal = edited.variant.goal
        if edited.slot in self.filled or self._fails_as_before(goal):
            return None
        trials = self.decider.test(goal)
        if self._remember(trials) or not trials.admissible:
            return None
        is_worthwhile = not edited.in_hypotheses or (self._leaves_room(edited) and self._is_met(goal))
        return _Survivor(edited, trials) if is_worthwhile and _says_something(goal, trials) else None

    def _fails_as_before(self, goal: Goal) -> bool:
        for instance in self.instances:
            with suppress(NotCertified):
                certify(goal, instance)
                return True
        return False

    def _remember(self, trials: refuter.Trials) -> bool:
        if trials.counterexample:
            self.instances = [trials.counterexample.instance, *self.instances][:MOST_INSTANCES]
        return trials.counterexample is not None

    def _is_met(self, goal: Goal) -> bool:
        """Trials only sample a quantifier, and so miss that a sequence cannot fall by c for ever and stay positive."""
        if not any(term.op is Op.FORALL for each in goal.hypotheses for term in each.subterms()):
            return True
        return self.decider.test(Goal(goal.hypotheses, FALSE)).counterexample is not None

    def _leaves_room(self, edited: Edited) -> bool:
        """A new bound must be met strictly somewhere: α ≤ 0 beside α ≥ 0 repairs many a step, and helps nobody."""
        others = [each for each in edited.variant.goal.hypotheses if each is not edited.after]

        def has_room(bound: Term) -> bool:
            strictly = _strict(bound)
            return strictly is bound or self.decider.test(Goal((*others, strictly), FALSE)).admissible > 0

        # A bound for all x and y may be met with equality at x = y, through no fault of the edit.
        before = edited.before
        return has_room(edited.after) or (before is not None and before.op is Op.FORALL and not has_room(before))


def _strict(formula: Term) -> Term:
    if formula.op in (Op.FORALL, Op.IMPLIES):
        return Term(formula.op, (formula.args[0], _strict(formula.args[1])))
    return Term(_STRICT[formula.op], formula.args) if formula.op in _STRICT else formula


def _size(edited: Edited) -> int:
    """Some constants are seldom the slip: "f is L-smooth" only says what L is, and λ > 0 only gives a sign."""
    before = edited.before
    if not edited.in_hypotheses or before is None:
        return edited.size
    is_sign = edited.kind is Kind.CONSTANT and as_term(0) in before.args
    return LARGE if before.op is Op.HAS or is_sign else edited.size


def _is_sensible(edited: Edited) -> bool:
    goal, before, after = edited.variant.goal, edited.before, edited.after
    facts = {_oriented(part) for each in goal.hypotheses for part in conjuncts(each)}
    for part in conjuncts(goal.conclusion):
        is_new = not edited.in_hypotheses and before is not None and part not in conjuncts(before)
        if is_new and ((part.op in RELATIONS and part.args[0] is part.args[1]) or _oriented(part) in facts):
            return False
    if edited.kind is Kind.SYMBOL and before is not None:
        # Turning ⟨y, z⟩ into ⟨z, z⟩ takes away what the statement was about.
        if any(
            term.op is Op.INNER and term.args[0] is term.args[1] for term in {*after.subterms()} - {*before.subterms()}
        ):
            return False
    if not edited.in_hypotheses:
        return True
    # A hypothesis that is reversed or pinned to a point belongs to another lemma.
    is_other = edited.kind is Kind.RELATION and (before is None or _STRICT.get(before.op) is not after.op)
    is_other |= edited.kind is Kind.SIGN and edited.size == LARGE and not is_definition(after)
    return not is_other and _oriented(after) not in map(_oriented, conjuncts(goal.conclusion))


def _oriented(formula: Term) -> Term:
    flipped = {Op.GE: Op.LE, Op.GT: Op.LT}.get(formula.op)
    return formula if flipped is None else Term(flipped, formula.args[::-1])


def _says_something(goal: Goal, trials: refuter.Trials) -> bool:
    """No ratio at all means that the sides of an inequality vanish together."""
    relations = [case.conclusion for case in cases(goal)]
    if not all(each.op in ORDERS and all(constant_value(side) != 0 for side in each.args) for each in relations):
        return True
    return (ratio_of(trials) or 0) >= LEAST_RATIO
