"""The questions that a worker answers. Each yields better and better answers, so that a time-out loses little."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from fractions import Fraction

from verify.engine.judge import judge
from verify.engine.options import Options
from verify.engine.outline import Abandoned
from verify.engine.suites import one_line
from verify.printing import text
from verify.probing.bracket import bracket
from verify.probing.constants import Constant
from verify.probing.deciding import Decider, InternalError, Subject
from verify.probing.findings import Bracket, Change, Necessity, Repairs, Sharpness
from verify.probing.mutants import change
from verify.probing.repairs import repairs
from verify.probing.sharpness import sharpness
from verify.probing.variants import Dropped, Edited
from verify.terms import Goal, Lemma

# Of the time-out. The rest is for proving the lemmas that a certificate cites.
HYPOTHESIS_SHARE = 0.15
MUTANT_SHARE = 0.1

UNFINISHED = "stopped before it was decided"


@dataclass(frozen=True)
class Needed:
    dropped: Dropped

    def answers(self, decider: Decider) -> Iterator[Necessity]:
        variant, kept = self.dropped.variant, tuple(map(text, self.dropped.kept))
        found = Necessity(text(self.dropped.hypothesis), kept, replace(decider.open(variant), reason=UNFINISHED))
        yield found
        yield replace(found, outcome=decider.decide(variant, decider.clock(HYPOTHESIS_SHARE)))


@dataclass(frozen=True)
class Sharp:
    inequality: Goal

    def answers(self, decider: Decider) -> Iterator[Sharpness]:
        return sharpness(decider, self.inequality)


@dataclass(frozen=True)
class Best:
    constant: Constant
    width: Fraction

    def answers(self, decider: Decider) -> Iterator[Bracket]:
        yield Bracket(self.constant.name, self.constant.is_factor, note=UNFINISHED)
        yield from bracket(decider, self.constant, self.width)


@dataclass(frozen=True)
class Repairable:
    step: int | None
    fault: Repairs

    def answers(self, decider: Decider) -> Iterator[Repairs]:
        yield replace(self.fault, note="the search was stopped")
        yield from repairs(decider, self.step, self.fault)


@dataclass(frozen=True)
class Noticed:
    target: str
    mutant: Edited

    def answers(self, decider: Decider) -> Iterator[Change]:
        variant = self.mutant.variant
        yield (found := change(self.target, self.mutant, replace(decider.open(variant), reason=UNFINISHED)))
        yield replace(found, outcome=decider.decide(variant, decider.clock(MUTANT_SHARE)))


Question = Needed | Sharp | Best | Repairable | Noticed


def answer(context: Subject | tuple[tuple[Lemma, ...], Options], question: Question | int) -> Iterator[object]:
    """A position asks for the ordinary check, which thus shares the workers."""
    if isinstance(context, tuple) and isinstance(question, int):
        yield from judge(context, question)
    elif isinstance(context, Subject) and not isinstance(question, int):
        try:
            yield from question.answers(Decider(context))
        except Exception as error:
            yield Abandoned(str(error) if isinstance(error, InternalError) else one_line(error))
