"""The shape of a proof: where its cases, inductions, contradictions, directions and parts open and end."""

from collections.abc import Sequence
from dataclasses import replace

from verify.reader import cues
from verify.reader import proof_wording as wording
from verify.reader.branches import Open, are_alternatives, directions_of, opposite
from verify.reader.introductions import Introductions, not_understood
from verify.reader.prose import Item, Maths, word_of
from verify.reader.statement import Statement
from verify.reader.suppositions import Suppositions
from verify.reader.tokens import Fault, Token
from verify.terms import Term, build

LOOKAHEAD = 60  # clauses, for the heading that ends a branch
MAX_OPENINGS, MAX_DEPTH = 300, 20  # past these, headings and suppositions are prose that is not understood
_RANKS = {"case": 1, "subcase": 2}
_SUPPOSING = ("supposition", "situation", "conditional", "settling", "remainder")
_STEPPING = ("inductive", "hypothesis", "passage")


class Argument:
    def __init__(self, introductions: Introductions, statement: Statement, clauses: Sequence[list[Item]]) -> None:
        self.branches, self.statement = introductions.branches, statement
        self.suppositions = Suppositions(introductions, clauses)
        self.clauses = [self.suppositions.as_supposed(items, statement.claim) for items in clauses]
        self.announced: Term | None = None  # by "we claim that"
        self.has_steps = False
        self._openings = list(map(cues.first_opening, self.clauses))
        self._position = self._opened = 0
        self._pending: Open | None = None  # a heading, whose condition may come next
        self._ended: Open | None = None  # the case that "otherwise" would follow
        self._is_listed = False
        self._is_inducting = any(cues.says(wording.INDUCTION, items) for items in clauses)
        self._awaited: dict[str, Token | None] = {}  # where cases or an induction are announced, until they are found
        self._direction: int | None = None

    @property
    def goal(self) -> Term | None:
        parts = [each for each in self.branches.open if each.kind in ("direction", "part")]
        return parts[-1].goal if parts else self.statement.claim

    @property
    def doubts(self) -> list[Fault]:
        """A step may lie in a case or an inductive step that was announced, and whose start was not understood."""
        base = self.branches.innermost("base")
        awaited = [
            at for kind, at in self._awaited.items() if at and not (kind == "inductive" and base and base.is_sure)
        ]
        return list(map(not_understood, awaited))

    def enter(self, position: int, *, is_new_paragraph: bool) -> list[Item]:
        """Opens what a clause opens, and gives the rest of it."""
        items, branches = self.clauses[position], self.branches
        self._position, self._is_listed = position, self._is_listed and self._pending is not None
        if (at := cues.says(wording.INDUCTION, items)) and not cues.says(wording.AFTER_INDUCTION, items):
            self._awaited.setdefault("inductive", at)
        if at := cues.says(wording.SPLITTING, items):
            self._awaited["case"] = at
        if not cues.starting(wording.STAYING, items):
            for branch in (
                each for each in branches.open if each.is_brief and not each.is_bounded and each is not self._pending
            ):
                branch.is_sure = False
        if is_new_paragraph and not self._pending and not cues.starting(wording.STAYING, items):
            branches.unsettle("case", "base")
        if cues.says(wording.MOVING_ON, items) and not self._pending:
            branches.unsettle("case", "base", "inductive", "contradiction")
        if cues.says(wording.AFTER_CASES, items):
            branches.close_cases()
        if cues.says(wording.AFTER_INDUCTION, items) and not any(isinstance(each, Maths) for each in items[:-4]):
            branches.close(branches.innermost("inductive"))
        while items and self._opened < MAX_OPENINGS and len(branches.open) < MAX_DEPTH:
            found = cues.opening_of(items)
            rest = self._open(found.name, items[found.start : found.end], items[found.end :]) if found.name else None
            if rest is None and self._pending:
                rest = self._bare_condition(items[cues.starting(wording.LEAD_IN, items) :])
            if rest is None:
                break
            items, self._opened = rest, self._opened + 1
        is_disposed = self._pending and self._pending.kind != "inductive" and cues.starting(wording.DISPOSING, items)
        if is_disposed or any(isinstance(item, Maths) and item.relations for item in items):
            self._pending = None
        return self._trailing(items) if len(branches.open) < MAX_DEPTH else items

    def leave(self, items: Sequence[Item]) -> None:
        """Closes what a clause's words end."""
        branches = self.branches
        last = branches.open[-1] if branches.open else None
        if cues.says(wording.AFTER_INDUCTION, items):
            branches.close(branches.innermost("inductive"))
        elif cues.says(wording.CONTRADICTION, items) and (ended := branches.innermost("case", "contradiction")):
            self._end(ended)
            if ended.kind == "case" and not ended.is_bounded:
                branches.unsettle("contradiction", "case", even_if_bounded=True)
        elif last and last.kind in ("case", "base") and not last.rank:
            clause = self.clauses[self._position]
            is_alone = cues.says(wording.SETTLED, clause) and last.at in (item.token for item in clause)
            is_supposed = word_of(clause[0]) != "if" and not {"otherwise", "else"}.isdisjoint(map(word_of, clause))
            if is_alone and last.kind == "base":
                branches.close(last)
            elif is_alone and not is_supposed and (rest := opposite(last.conditions[-1])) is not None:
                self._end(last)  # the proof may go on in the other case without saying so
                branches.open.append(Open("case", last.at, assumed=[rest], is_sure=False, earlier=last.conditions))

    def _end(self, branch: Open) -> None:
        self.branches.close(branch)
        self._ended, self._pending = branch, None

    def _later(self) -> list[tuple[str, list[Item]]]:
        ahead = slice(self._position + 1, self._position + LOOKAHEAD)
        return list(zip(self._openings[ahead], self.clauses[ahead], strict=True))

    def _push(self, branch: Open, *, is_pending: bool = False) -> Open:
        branch.goal = self.goal if branch.goal is None and branch.kind not in ("direction", "part") else branch.goal
        self.branches.open.append(branch)
        self._pending = branch if is_pending else None
        if branch.kind == "inductive" or (branch.kind == "case" and (branch.is_bounded or branch.earlier)):
            self._awaited[branch.kind] = None
        return branch

    def _open(self, name: str, head: list[Item], rest: list[Item]) -> list[Item] | None:
        """None if these words open nothing after all."""
        at = head[0].token
        if name == "item":
            self._is_listed = True
            return self._listed_case(rest)
        if name in ("part", "implication"):
            return self._part(head, rest, is_implication=name == "implication")
        if name in ("forward", "backward", "converse"):
            self._turn(name, at)
        elif name in _RANKS:
            self._case(_RANKS[name], at)
        elif name == "otherwise":
            return rest if self._otherwise(at) else None
        elif name == "absurd":
            self._push(Open("contradiction", at, doubt=not_understood(at)), is_pending=True)
        elif name == "denial":
            self._denial(at)
        elif name == "base":
            self._base(at, is_pending=True).doubt = not_understood(at)
        elif name in _STEPPING:
            return self._inductive(name, head, rest)
        else:
            return self._supposition(name, head, rest)
        return rest

    def _listed_case(self, rest: list[Item]) -> list[Item]:
        """An item may be nothing but its condition, if its neighbour is one on the same symbols."""
        found = [
            items
            for items in self.clauses[max(0, self._position - LOOKAHEAD) : self._position + LOOKAHEAD]
            if cues.starting(wording.LISTED_CONDITION, items)
        ]
        own = self.clauses[self._position]
        if sum(cues.letters(items) == cues.letters(own) for items in found) < 2 or own not in found:
            return rest
        start = next(position for position, item in enumerate(rest) if isinstance(item, Maths))
        after = self._supposition("situation", own[:1], rest[start:])
        return rest if after is None else after

    def _part(self, head: list[Item], rest: list[Item], *, is_implication: bool) -> list[Item] | None:
        first = next((item for item in rest if word_of(item) not in (":", "]", ",")), None)
        is_heading = first is None or isinstance(first, Maths) or first.token.text[0].isupper()
        if not is_heading and len(head) == 2:
            return None
        at, said = head[0].token, cues.label_of(cues.shape(head).replace("implies", "⇒"))
        label = said[-3:] if is_implication else said[-1:]
        if is_implication and directions_of(self.statement.claim) and sorted(label) == ["1", "2", "⇒"]:
            self._turn("forward" if label[0] == "1" else "backward", at)
            return rest
        labels = [cues.label_of(each.label) for each in self.statement.parts]
        parts = [
            part
            for part, own in zip(self.statement.parts, labels, strict=True)
            if own[: len(label)] == label and ("⇒" in own) == is_implication
        ]
        if not parts and not is_implication:
            self._is_listed = True
            self.branches.unsettle("case", "part", "direction")
            return rest
        self.branches.close(next(iter(self.branches.open), None))
        branch = Open("direction" if is_implication else "part", at, doubt=not_understood(at))
        claimed = [each.formula for each in parts if each.formula is not None and each.given == parts[0].given]
        if parts and len(claimed) == len(parts):
            branch = replace(branch, assumed=list(parts[0].given), goal=build.all_of(claimed), doubt=None)
        self._push(branch, is_pending=is_implication)
        self.announced, self.has_steps = None, False
        return rest

    def _turn(self, name: str, at: Token) -> None:
        """To one direction of an equivalence."""
        branches = self.branches
        branches.close(next((each for each in branches.open if each.kind != "part"), None))
        directions = directions_of(self.goal)
        turned = None if self._direction is None else 1 - self._direction
        self._direction = {"forward": 0, "backward": 1, "converse": turned}[name]
        branch = Open("direction", at, doubt=not_understood(at))
        if directions and self._direction is not None:
            premise, branch.goal = directions[self._direction].args
            branch.assumed, branch.doubt = build.conjuncts(premise), None
        self._push(branch, is_pending=True)
        self.announced, self.has_steps = None, False

    def _case(self, rank: int, at: Token) -> None:
        before = next((each for each in self.branches.open if each.kind == "case" and each.rank == rank), None)
        before = before or (self._ended if self._ended and self._ended.rank == rank else None)
        self.branches.close(before)
        is_bounded = any(
            0 < _RANKS.get(name, 0) <= rank or cues.says(wording.AFTER_CASES, items) for name, items in self._later()
        )
        earlier = before.conditions if before else []
        self._push(
            Open("case", at, rank, doubt=not_understood(at), is_bounded=is_bounded, earlier=earlier), is_pending=True
        )

    def _otherwise(self, at: Token) -> bool:
        heading = self._pending if self._pending and self._pending.rank else None
        before = self.branches.innermost("case")
        if self._ended and (before is None or before.at == self._ended.at or before.at[1:3] < self._ended.at[1:3]):
            self.branches.close(before if before and before.at == self._ended.at else None)
            before = self._ended
        if heading is None and (before is None or before.kind != "case"):
            return False
        earlier = heading.earlier if heading else before.conditions if before else []
        assumed = [each for each in map(opposite, earlier) if each is not None]
        self.branches.close(heading or before)
        branch = Open("case", at, heading.rank if heading else 0, assumed, earlier=earlier)
        branch.doubt = None if earlier and len(assumed) == len(earlier) else not_understood(at)
        branch.is_bounded = any(cues.says(wording.AFTER_CASES, items) for _, items in self._later())
        self._push(branch, is_pending=True)
        self._ended = None
        return True

    def _denial(self, at: Token) -> None:
        if self._pending and self._pending.kind == "contradiction":
            self.branches.close(self._pending)
        denied = opposite(self._target(names_the_claim=False))
        branch = Open("contradiction", at, assumed=[] if denied is None else [denied], is_bounded=self._ends_absurdly())
        branch.doubt = not_understood(at) if denied is None else None
        self._push(branch)

    def _target(self, *, names_the_claim: bool) -> Term | None:
        """What "it" or "the bound" is. After other steps, it may be one of those."""
        if self.announced is not None:
            return self.announced
        return self.goal if names_the_claim or not self.has_steps else None

    def _ends_absurdly(self, *, directly: bool = False) -> bool:
        for name, items in [("", self.clauses[self._position]), *self._later()]:
            if name and directly:
                return False
            if name not in ("absurd", "denial", "supposition") and cues.says(wording.CONTRADICTION, items):
                return True
        return False

    def _base(self, at: Token, *, is_pending: bool) -> Open:
        self.branches.close(self.branches.innermost("base"))
        is_bounded = any(name in (*_STEPPING, "supposition") for name, _ in self._later())
        return self._push(Open("base", at, is_bounded=is_bounded, is_brief=True), is_pending=is_pending)

    def _step(self, at: Token) -> Open:
        """The inductive step, which may have been opened by its heading."""
        if self._pending and self._pending.kind == "inductive":
            return self._pending
        self.branches.close(self.branches.innermost("base", "inductive"))
        while self.branches.open and self.branches.open[-1].is_brief and not self.branches.open[-1].is_sure:
            self.branches.close(self.branches.open[-1])
        return self._push(Open("inductive", at), is_pending=True)

    def _inductive(self, name: str, head: list[Item], rest: list[Item]) -> list[Item] | None:
        formulas = [item for item in head if isinstance(item, Maths)]
        if name != "inductive" and not self._is_inducting and not (name == "hypothesis" and self.branches.open):
            return None
        current = self.branches.innermost("inductive")
        if current and current.assumed and name != "hypothesis":
            return rest  # the hypothesis came before the heading
        branch = self._step(head[0].token)
        target = self._target(names_the_claim=bool(cues.says(wording.NAMES_THE_CLAIM, head)))
        branch.assumed = []
        assumed, is_all = self.suppositions.hypothesis(target, formulas[0] if formulas else None)
        branch.assumed, branch.goal = assumed, target
        branch.doubt = None if is_all and "up" not in map(word_of, head) else not_understood(head[0].token)
        self._pending = None if name == "hypothesis" else branch
        return rest

    def _bare_condition(self, items: list[Item]) -> list[Item] | None:
        """As in "Case 1: t ≥ 0" and "Inductive step (k → k + 1)"."""
        branch, start = self._pending, cues.starting(wording.AFTER_HEADING, items)
        first = items[start] if start < len(items) else None
        if branch is None or not isinstance(first, Maths) or first.is_displayed:
            return None
        if branch.kind == "inductive" and first.relations == ["→"]:
            return self._inductive("passage", [first], items[1:])
        is_headed = any(word_of(item) in ("hypothesis", "assumption") for item in self.clauses[self._position][:3])
        is_awaited = branch.doubt is not None and branch.kind in ("case", "base") and not branch.assumed
        is_awaited &= branch.kind != "base" or {"_", "^", "("}.isdisjoint(token.text for token in first.tokens)
        if not (is_awaited or (branch.kind == "inductive" and is_headed)):
            return None
        return self._supposition("situation", [first], items[start:])

    def _supposition(self, name: str, head: list[Item], rest: list[Item]) -> list[Item] | None:
        at, pending, name = head[0].token, self._pending, "conditional" if name == "settling" else name
        is_loose = word_of(head[-1]) in ("for", "at")
        if is_loose and not self.suppositions.is_a_case(rest[0]):
            return None
        read = self.suppositions.condition(rest, may_be_worded=not is_loose)
        if read is None:
            return None
        assumed, declared, rest = read
        if is_loose and all(map(self.suppositions.introductions.is_implied, assumed)):
            return rest
        is_absurd = bool(cues.says(wording.FOR_ABSURDITY, head))
        starts = self._is_inducting and self.suppositions.is_start(assumed)
        if pending and pending.kind == "direction" and not is_absurd and name != "conditional":
            if (
                pending.doubt is None
                and not self._ends_absurdly(directly=True)
                and set(assumed) <= set(pending.assumed)
            ):
                return rest
            pending = pending if pending.doubt else None
        if pending and pending.kind != "direction" and is_absurd and pending.kind != "contradiction":
            pending = None
        if pending and pending.kind == "inductive" and name != "conditional":
            branch, pending.assumed = pending, []
        elif pending and pending.kind != "inductive" and (pending.doubt or pending.kind == "case"):
            branch = pending
        elif starts:
            branch = self._base(at, is_pending=False)
        elif (
            self._is_inducting
            and name == "supposition"
            and not is_absurd
            and self.suppositions.is_indexed(assumed)
            and not self.branches.innermost("inductive")
        ):
            branch = self._step(at)
        elif is_absurd or (name == "supposition" and self._ends_absurdly(directly=True)):
            branch = self._push(Open("contradiction", at))
        elif name == "supposition" and (direction := self._direction_of(assumed)) is not None:
            self._turn(("forward", "backward")[direction], at)
            branch = self.branches.open[-1]
        else:
            branch = self._alternative(at, assumed, is_brief=name == "conditional" and not self._is_listed)
        self.branches.withdraw_ranges(assumed)
        is_known = branch.doubt is None or not branch.earlier or branch.rank > 0
        branch.assumed += [each for each in assumed if each not in branch.assumed]
        branch.declared += declared
        branch.doubt, self._pending = None if is_known else branch.doubt, None
        branch.is_bounded |= branch.kind == "contradiction" and self._ends_absurdly()
        others = [
            each for each in branch.earlier if each is not None and not are_alternatives(build.conjuncts(each), assumed)
        ]
        branch.perhaps = [each for each in map(opposite, others) if each is not None and each not in branch.assumed]
        return rest

    def _direction_of(self, assumed: Sequence[Term]) -> int | None:
        premises = [build.conjuncts(each.args[0]) for each in directions_of(self.statement.claim)]
        return next((at for at, premise in enumerate(premises) if premise == list(assumed)), None)

    def _alternative(self, at: Token, assumed: Sequence[Term], *, is_brief: bool) -> Open:
        """A case with no heading replaces one that it excludes. It may lie within any other, or follow it."""
        cases = [each for each in self.branches.open if each.kind == "case"]
        before = next((each for each in cases if are_alternatives(each.assumed, assumed)), None)
        self.branches.close(before)
        for other in (each for each in cases if not each.rank):
            other.is_sure &= other is cases[0] and not (other.is_brief or other.is_listed or other.earlier) and is_brief
        branch = Open("case", at, is_brief=is_brief, is_listed=self._is_listed)
        branch.earlier, branch.may_turn = before.conditions if before else [], is_brief and before is None
        for name, items in self._later():
            if name == "otherwise" or cues.says(wording.AFTER_CASES, items):
                branch.is_bounded = True
            elif name in _SUPPOSING:
                branch.is_bounded = cues.letters(items) == cues.letters(self.clauses[self._position])
            if name or branch.is_bounded:
                break
        return self._push(branch)

    def _trailing(self, items: list[Item]) -> list[Item]:
        """As in "|t| = t if t ≥ 0"."""
        match cues.spans(wording.TRAILING_CONDITION, items):
            case [(start, end)] if read := self.suppositions.condition(items[end:], may_be_worded=False):
                assumed, declared, rest = read
                if not any(isinstance(item, Maths) for item in rest) and "otherwise" not in map(word_of, rest):
                    before = [item for item in items[:start] if isinstance(item, Maths) and item.relations]
                    branch = self._alternative(items[start].token, assumed, is_brief=True)
                    branch.assumed, branch.declared, branch.is_bounded = assumed, declared, False
                    branch.is_sure = len(before) == 1 and len(before[0].relations) == 1
                    return [*items[:start], *rest]
        return items
