"""A step or claim with one thing changed: a hypothesis dropped, a formula edited, or a condition added."""

from collections.abc import Iterator
from dataclasses import dataclass, replace

from verify.probing.edits import LARGE, MODERATE, SLIGHT, Kind, Place, edits, redefine
from verify.properties import conditions, convex, self_adjoint, smooth, unfold
from verify.terms import OUTCOMES, REAL, Goal, Hypothesis, Lemma, Map, Op, Operator, Step, Term
from verify.terms.build import conjuncts, domain_of, is_sequence, natural, unequal
from verify.terms.ops import ORDERS

# These properties end in their inequality, after a constant's sign and what gives the inequality a meaning.
_WITH_PRELIMINARIES = ("smooth", "bounded derivative", "Lipschitz", "UC", "PL", "strongly convex", "coercive")


@dataclass(frozen=True)
class Variant:
    """What is to be decided: a step of the lemma, or its claim."""

    lemma: Lemma
    step: int | None = None

    @property
    def goal(self) -> Goal:
        return self.lemma.goal(None if self.step is None else self.lemma.steps[self.step])

    def claiming(self, formula: Term) -> "Variant":
        if self.step is None:
            return Variant(replace(self.lemma, claim=formula))
        steps = list(self.lemma.steps)
        steps[self.step] = replace(steps[self.step], formula=formula)
        return Variant(replace(self.lemma, steps=tuple(steps)), self.step)

    def assuming(self, hypotheses: list[Term]) -> "Variant":
        return Variant(replace(self.lemma, hypotheses=tuple(map(Hypothesis, hypotheses))), self.step)

    @property
    def hypotheses(self) -> list[Term]:
        """The lemma's own, with conjunctions split."""
        return [*dict.fromkeys(part for each in self.lemma.hypotheses for part in conjuncts(each.formula))]

    def with_hypothesis(self, old: Term, new: Term) -> "Variant":
        """For a definition, `new` is the symbol's value."""
        if not is_definition(old):
            return self.assuming([new if each is old else each for each in self.hypotheses])

        def moved(term: Term) -> Term:
            return redefine(term, old.args[0], new)

        def moved_step(step: Step) -> Step:
            return replace(step, formula=moved(step.formula), given=tuple(map(moved, step.given)))

        lemma = replace(self.lemma, claim=moved(self.lemma.claim), steps=tuple(map(moved_step, self.lemma.steps)))
        return Variant(lemma, self.step).assuming(list(map(moved, self.hypotheses)))

    def given(self, condition: Term) -> "Variant":
        if self.step is None:
            return self.assuming([*self.goal.hypotheses, condition])
        steps = list(self.lemma.steps)
        steps[self.step] = replace(steps[self.step], given=(*steps[self.step].given, condition))
        return Variant(replace(self.lemma, steps=tuple(steps)), self.step)


@dataclass(frozen=True)
class Dropped:
    hypothesis: Term
    kept: tuple[Term, ...]
    variant: Variant


@dataclass(frozen=True)
class Edited:
    kind: Kind
    size: int
    before: Term | None  # the whole formula
    after: Term
    in_hypotheses: bool
    variant: Variant
    slot: tuple[Term | None, Place | Term, Kind]  # edits with the same slot are alternatives to each other


def is_definition(hypothesis: Term) -> bool:
    return hypothesis.op is Op.DEFINED and hypothesis.args[0].op is Op.NAMED


def editable(hypothesis: Term) -> Term:
    """A definition's value, or any other hypothesis itself."""
    return hypothesis.args[0].args[0] if is_definition(hypothesis) else hypothesis


def without_each(lemma: Lemma) -> Iterator[Dropped]:
    """Definitions and `k ∈ ℕ` say what a symbol is, so they stay."""
    whole = Variant(lemma)
    for hypothesis in whole.hypotheses:
        if hypothesis.op not in (Op.DEFINED, Op.NATURAL):
            others = [each for each in whole.hypotheses if each is not hypothesis]
            kept = tuple(each for each in _preliminaries(hypothesis) if each not in others)
            yield Dropped(hypothesis, kept, whole.assuming([*others, *kept]))


def _preliminaries(hypothesis: Term) -> list[Term]:
    found = [] if hypothesis.op is Op.FORALL else [each for each in conditions(hypothesis) if each is not hypothesis]
    if (
        hypothesis.op is Op.HAS
        and hypothesis.data in _WITH_PRELIMINARIES
        and (meaning := unfold(hypothesis)) is not None
    ):
        found += [each for each in meaning.args[:-1] if each.free]
    return [*dict.fromkeys(found)]


def conclusion_edits(original: Variant) -> Iterator[Edited]:
    formula = original.goal.conclusion
    for edit in edits(formula):
        slot = None, edit.place, edit.kind
        yield Edited(edit.kind, edit.size, formula, edit.result, False, original.claiming(edit.result), slot)


def hypothesis_edits(original: Variant) -> Iterator[Edited]:
    for hypothesis in original.hypotheses:
        for edit in edits(editable(hypothesis)):
            variant = original.with_hypothesis(hypothesis, edit.result)
            after = redefine(hypothesis, hypothesis.args[0], edit.result) if is_definition(hypothesis) else edit.result
            yield Edited(edit.kind, edit.size, hypothesis, after, True, variant, (hypothesis, edit.place, edit.kind))


def added_conditions(original: Variant) -> Iterator[Edited]:
    """Signs, step-size ranges and the two properties that are most often left out. The weaker come first."""
    goal = original.goal
    for subject, size, condition in _conditions(goal):
        if condition not in goal.hypotheses and not _bounds(goal.conclusion, subject):
            slot = None, subject, Kind.CONDITION
            yield Edited(Kind.CONDITION, size, None, condition, True, original.given(condition), slot)


def _bounds(conclusion: Term, subject: Term) -> bool:
    """Whether a condition on the subject would merely assume the conclusion."""
    for part in conjuncts(conclusion):
        if part.op is Op.HAS and part.args[0] is subject and part.data in (convex.name, self_adjoint.name):
            return True
        if part.op in (*ORDERS, Op.NE) and subject in part.free and (subject in part.args or _is_affine(part)):
            if sum(subject in side.free for side in part.args) == 1:
                return True
    return False


def _is_affine(relation: Term) -> bool:
    def affine(term: Term) -> bool:
        varying = [arg for arg in term.args if arg.free]
        if term.op in (Op.ADD, Op.SUB, Op.NEG) or (term.op is Op.MUL and len(varying) == 1):
            return all(map(affine, varying))
        return not varying or (term.op is Op.DIV and not term.args[1].free and affine(term.args[0]))

    return all(map(affine, relation.args))


def _conditions(goal: Goal) -> Iterator[tuple[Term, int, Term]]:
    free = sorted(goal.conclusion.free.union(*(each.free for each in goal.hypotheses)), key=lambda each: each.name)
    facts = [part for each in goal.hypotheses for part in conjuncts(each)]
    curvatures = [each.args[1] for each in facts if each.op is Op.HAS and each.data == smooth.name]
    scalars = [each for each in free if each.sort == REAL and natural(each) not in facts]
    for letter in free:
        if letter.sort == REAL and natural(letter) in facts:
            yield letter, MODERATE, letter >= 1
        elif letter.sort == REAL:
            yield from ((letter, SLIGHT, each) for each in (letter >= 0, letter > 0))
            yield letter, MODERATE, unequal(letter, 0)
            for L in curvatures:
                if letter not in L.free:
                    limits = letter <= 2 / L, letter < 2 / L, letter <= 1 / L, letter <= 1 / (2 * L)
                    yield from ((letter, MODERATE, each) for each in limits)
            yield from ((letter, MODERATE, each) for each in (letter <= 1, letter < 1))
            yield letter, LARGE, letter >= 1
            for other in scalars:
                if other is not letter:
                    yield from ((letter, LARGE, each) for each in (letter <= other, letter <= 1 / other))
        elif isinstance(letter.sort, Map) and letter.sort.codomain == REAL and _is_plain_function(letter):
            yield letter, MODERATE, convex(letter)
        elif isinstance(letter.sort, Operator) and letter.sort.domain == letter.sort.codomain:
            yield letter, MODERATE, self_adjoint(letter)


def _is_plain_function(letter: Term) -> bool:
    return not is_sequence(letter) and domain_of(letter) != OUTCOMES
