"""The assumptions in force at one point of a proof.

Where prose does not show whether an assumption still holds, the proof has several readings: with all such
assumptions, with none, and in the opposite case.
So a step is proved only if it needs none of them, and refuted only if it fails under all of them.
"""

import math
from collections.abc import Sequence
from dataclasses import dataclass, field

from verify.properties import constant_value
from verify.reader.scope import Scope
from verify.reader.tokens import Fault, Token, Unread
from verify.terms import Op, Term, build

_OPPOSITES = {Op.LE: Op.GT, Op.LT: Op.GE, Op.GE: Op.LT, Op.GT: Op.LE, Op.EQ: Op.NE, Op.NE: Op.EQ}
_WITH, _WITHOUT, _TURNED = range(3)
_QUESTION = "it is not clear whether what is assumed here holds for the later steps: say where it ends"


@dataclass(eq=False)
class Open:
    """A case, a part of an induction, a contradiction, a direction or a part, that has not ended."""

    kind: str
    at: Token
    rank: int = 0  # 1 for "Case 1", 2 for "Subcase 1a", 0 with no heading
    assumed: list[Term] = field(default_factory=list)
    perhaps: list[Term] = field(default_factory=list)  # such as that the earlier cases do not hold
    goal: Term | None = None  # what it sets out to show
    doubt: Fault | None = None  # what it assumes is not known
    is_sure: bool = True  # that it has not ended
    is_brief: bool = False  # it may last for its sentence only, as in "If a > 0 then …"
    may_turn: bool = False  # the proof may go on in the opposite case without saying so
    is_listed: bool = False  # it is an item of a list
    is_bounded: bool = False  # a later heading shows where it ends
    earlier: list[Term | None] = field(default_factory=list)  # the conditions of the cases before it
    local: list[Term] = field(default_factory=list)  # what was introduced within it
    declared: list[Term] = field(default_factory=list)

    @property
    def conditions(self) -> list[Term | None]:
        """Of the cases so far. None for one that is not known."""
        own = [each for each in self.assumed if each not in map(opposite, self.earlier)] or self.assumed
        return [*self.earlier, None if self.doubt or not own else build.all_of(own)]


class Branches:
    def __init__(self, scope: Scope) -> None:
        self.scope = scope
        self.open: list[Open] = []  # the outermost first
        self.given: list[Term] = []  # definitions and new variables
        self.doubts: list[Fault] = []  # for every later step

    def innermost(self, *kinds: str) -> Open | None:
        return next((each for each in reversed(self.open) if each.kind in kinds), None)

    def introduce(self, formula: Term) -> None:
        """The range of a new variable may be empty outside its branch, so it ends with it."""
        self.given.append(formula)
        if self.open:
            self.open[-1].local.append(formula)

    def close(self, branch: Open | None) -> None:
        """With all that is within it."""
        while branch in self.open:
            ended = self.open.pop()
            kept = frozenset().union(*(each.free for each in self.given if each not in ended.local))
            for formula in (each for each in ended.local if each in self.given):
                if formula.op is not Op.DEFINED or not _is_total(formula):
                    self.given.remove(formula)
            self.scope.guessed |= {symbol: ended.at for symbol in ended.declared if symbol not in kept}

    def close_cases(self) -> None:
        cases = [each for each in self.open if each.kind == "case"]
        headed = [each for each in cases if each.rank or each.earlier]
        self.close(next(reversed(headed or cases), None))
        self.unsettle("case")

    def withdraw_ranges(self, assumed: Sequence[Term]) -> None:
        """After "for all t ∈ [0, 1]", the case t > 1 is about another t."""
        clashing = {each.free for each in self.given if are_alternatives([each], assumed) and each.op is not Op.DEFINED}
        if any(each.op in (Op.LT, Op.GT) for each in assumed):
            self.given = [each for each in self.given if each.op is Op.DEFINED or each.free not in clashing]

    def unsettle(self, *kinds: str, even_if_bounded: bool = False) -> None:
        for branch in self.open:
            if (branch.kind in kinds or not kinds) and (even_if_bounded or not branch.is_bounded):
                branch.is_sure = False

    def note_asserted(self, said: Sequence[Term]) -> None:
        """To state the opposite of an assumption is usually to leave it."""
        for branch in self.open:
            if not branch.is_bounded and any(opposite(each) in said for each in branch.assumed):
                branch.is_sure = False

    def doubt(self, fault: Fault) -> None:
        """Prose that is not understood may also have ended a branch."""
        self.doubts.append(fault)
        self.unsettle(even_if_bounded=True)

    @property
    def certain(self) -> list[Term]:
        return [*self.given, *(formula for each in self.open if each.is_sure for formula in each.assumed)]

    def in_force(self, step: Term, perhaps: Sequence[tuple[Term, Token]]) -> tuple[list[Term], list[Open], list[Fault]]:
        """What a step is given in this reading, the branches that it lies under, and why that may not be all."""
        given, under, doubts = list(self.given), [], list(self.doubts)

        def reading(at: Token) -> int:
            try:
                return self.scope.choose("assumption in force", 3, _QUESTION, at)
            except Unread as error:
                doubts.append(error.fault)
                return _WITHOUT

        def takes(at: Token) -> bool:
            return reading(at) != _WITHOUT

        for branch in self.open:
            doubts += filter(None, [branch.doubt])
            # The claim itself, after the last case, may be what follows from all of them.
            is_summary = step is branch.goal and branch.kind not in ("direction", "part") and not branch.is_bounded
            is_sure = not branch.assumed or (branch.is_sure and not is_summary)
            turned = opposite(build.all_of(branch.assumed)) if branch.may_turn and not branch.is_sure else None
            if turned is not None and reading(branch.at) == _TURNED:
                given.append(turned)
            elif is_sure or takes(branch.at):
                given += [*branch.assumed, *(branch.perhaps if branch.perhaps and takes(branch.at) else ())]
                under.append(branch)
        given += [formula for formula, at in perhaps if formula not in given and takes(at)]
        return list(dict.fromkeys(given)), under, doubts


def _is_total(definition: Term) -> bool:
    """To define a quotient or a root is to assume that it exists."""
    parts = list(definition.subterms())
    divides = any(part.op is Op.DIV and constant_value(part.args[1]) is None for part in parts)
    is_root = any(part.op is Op.POW and constant_value(part.args[1]) not in range(9) for part in parts)
    return not divides and not is_root and all(part.op is not Op.ELEMENTARY for part in parts)


def opposite(formula: Term | None) -> Term | None:
    """None unless it is made of relations."""
    if formula is not None and formula.op in _OPPOSITES:
        return build.relation(_OPPOSITES[formula.op], *formula.args)
    if formula is not None and formula.op is Op.MEMBER:
        return build.negation(formula)
    if formula is None or formula.op is not Op.AND or not formula.args:
        return None
    parts = [each for each in map(opposite, formula.args) if each is not None]
    return build.any_of(parts) if len(parts) == len(formula.args) else None


def are_alternatives(first: Sequence[Term], second: Sequence[Term]) -> bool:
    """Two conditions that plainly have at most a boundary in common. It only guides the reading."""
    return any(opposite(one) is other or _are_apart(one, other) for one in first for other in second)


def _are_apart(one: Term, other: Term) -> bool:
    for subject, bound, low, high in _bounds(one):
        for same, limit, lower, upper in _bounds(other):
            values = (0, 0) if bound is limit else (constant_value(bound), constant_value(limit))
            if subject is same and values[0] is not None and values[1] is not None and one is not other:
                here, there = float(values[0]), float(values[1])
                is_within = (low == high) != (lower == upper) and here == there and {one.op, other.op} & {Op.LE, Op.GE}
                if (here + high <= there + lower or there + upper <= here + low) and not is_within:
                    return True
    return False


def _bounds(formula: Term) -> list[tuple[Term, Term, float, float]]:
    """Each side, the other side, and how far below and above that it may lie."""
    if formula.op not in _OPPOSITES or formula.op is Op.NE:
        return []
    left, right = formula.args
    below = -math.inf if formula.op in (Op.LE, Op.LT) else 0
    above = math.inf if formula.op in (Op.GE, Op.GT) else 0
    return [(left, right, below, above), (right, left, -above, -below)]


def directions_of(claim: Term | None) -> list[Term]:
    """The two implications of an equivalence."""
    if claim is None or claim.op is not Op.AND or [each.op for each in claim.args] != [Op.IMPLIES] * 2:
        return []
    return list(claim.args) if claim.args[0].args == claim.args[1].args[::-1] else []
