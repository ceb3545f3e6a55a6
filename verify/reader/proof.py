"""A proof's steps, each with what the proof has introduced or supposed before it."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from itertools import pairwise, product

from verify.reader import cues, displays
from verify.reader import proof_wording as wording
from verify.reader.argument import Argument
from verify.reader.asides import without_asides
from verify.reader.branches import Branches
from verify.reader.clauses import Clauses
from verify.reader.commentary import examine, whole_chain
from verify.reader.facts import Link
from verify.reader.formulas import Node, parse
from verify.reader.introductions import Introductions, not_understood
from verify.reader.notation import ARROWS, COMPARISONS, RELATIONS
from verify.reader.passages import Part
from verify.reader.phrasing import formulas_in
from verify.reader.prose import Item, Maths, Reference, Remark, Word, sentences, word_of
from verify.reader.rows import trimmed
from verify.reader.scope import Scope
from verify.reader.situations import BY_ANALOGY, narrowing
from verify.reader.statement import Statement
from verify.reader.tokens import MAX_STEPS, PARAGRAPH, Fault, Token, Tokens, Unread, doubt, spelling, unsupported
from verify.terms import Branch, Op, Reason, Source, Step, Term, build


@dataclass(frozen=True)
class ProofStep:
    part: Part
    step: Step | None = None


@dataclass(frozen=True)
class _Setting:
    """What a sentence adds to the steps of one of its chains."""

    reasons: Sequence[Reason]
    doubts: Sequence[Fault]
    perhaps: Sequence[tuple[Term, Token]]  # what it may or may not assume


def read_proof(tokens: Tokens, scope: Scope, statement: Statement, citable: Mapping[str, str]) -> "Proof":
    """`citable` gives the result that each label or id stands for, or "" for a label within this proof."""
    written = sentences(without_asides(tokens, only_idle=True)[0])
    scope.usage.survey([node for sentence in written for node in formulas_in(sentence)], taken=scope.symbols)
    scope.guesses_functions = True
    clauses = [clause for sentence in written for clause in cues.clauses(sentence)]
    reader = Proof(scope, statement, citable, clauses)
    reader.read(_paragraph_starts(tokens))
    return reader


def _paragraph_starts(tokens: Tokens) -> set[Token]:
    """The capital letter that starts each."""
    letters = [token for token in tokens if token.text == PARAGRAPH or token.text.isalpha()]
    return {token for before, token in pairwise(letters) if before.text == PARAGRAPH and token.text.isupper()}


class Proof:
    def __init__(
        self, scope: Scope, statement: Statement, citable: Mapping[str, str], clauses: Sequence[list[Item]]
    ) -> None:
        self.scope, self.statement, self.citable = scope, statement, citable
        self.clauses, self.branches = Clauses(scope), Branches(scope)
        self.introductions = Introductions(self.branches, self.clauses, statement.formulas)
        self.argument = Argument(self.introductions, statement, clauses)
        self.steps: list[ProofStep] = []
        self.outside: list[Fault] = []  # references to what may be a hypothesis of the whole result
        self.reasons: list[Reason] = []
        self._ends: dict[bool, Tokens] = {}  # of the last chain, displayed and inline
        self._perhaps: list[tuple[Term, Token]] = []  # what the later steps may or may not assume
        self._doubted = 0  # how many steps `_doubt_earlier_steps` has seen
        self._unknown: tuple[int, Token] | None = None  # the first unknown word, and how many steps came before it
        self._inline: set[int] = set()  # the positions of the steps that are not displayed
        self._on_event = statement.is_likely  # a random relation may be meant on some event only

    def read(self, paragraphs: set[Token]) -> None:
        for position, clause in enumerate(self.argument.clauses):
            if len(self.steps) > MAX_STEPS:
                break
            self._on_event |= not wording.OF_EVENTS.isdisjoint(map(word_of, clause))
            reasons = self._cited(clause, " ".join(filter(None, map(word_of, clause))))
            items = self.argument.enter(position, is_new_paragraph=clause[0].token in paragraphs)
            rest, error = self.introductions.leading(items)
            if error:
                written = cues.written(items[: len(items) - len(rest)])
                self._add(Part(error.fault.line, error.fault.column, written, error.fault))
            absurd = next((end for _, end in cues.spans(wording.CONTRADICTION, rest)), len(rest))
            cut = next((start for start, _ in cues.spans(wording.CONSEQUENCE, rest) if start >= absurd), len(rest))
            self._commentary(rest[:cut], reasons)
            self.argument.leave(rest[:cut])
            self._commentary(rest[cut:], reasons)
            if analogy := cues.says(BY_ANALOGY, clause):
                self._doubt_earlier_steps(not_understood(analogy))
        if self._unknown:
            self._doubt_after_unknown(*self._unknown)
        if len(self.steps) > MAX_STEPS:
            part = self.steps[MAX_STEPS].part
            fault = Fault(f"this proof has more than {MAX_STEPS} steps", part.line, part.column)
            self.steps[MAX_STEPS:] = [ProofStep(replace(part, fault=fault))]

    def _doubt_earlier_steps(self, fault: Fault) -> None:
        """Unless they lie in a branch that was understood."""
        for at, each in enumerate(self.steps[self._doubted :], self._doubted):
            if each.step and not each.step.under:
                self.steps[at] = replace(each, part=replace(each.part, doubts=(*each.part.doubts, fault)))
        self._doubted = len(self.steps)

    def _doubt_after_unknown(self, first: int, word: Token) -> None:
        fault = doubt("this word is not known, and may restrict the steps", word)
        whole = whole_chain([each.step for each in self.steps], self.statement.claim)
        for at, each in enumerate(self.steps[first:], first):
            if each.step and (at not in whole or at in self._inline):
                self.steps[at] = replace(each, part=replace(each.part, doubts=(*each.part.doubts, fault)))

    def _examine(self, prose: Sequence[Item]) -> None:
        found = examine(prose, self.statement.stems)
        if found.restricting:
            fault = not_understood(found.restricting)
            self.branches.doubts.append(fault)
            self.branches.unsettle("case", "base")
            if found.looks_back:
                self._doubt_earlier_steps(fault)
        elif found.unknown:
            self._unknown = self._unknown or (len(self.steps), found.unknown)

    def _commentary(self, written: list[Item], reasons: list[Reason]) -> None:
        items = cues.telling(written)
        chosen = None if self.branches.given or self.introductions.substituted else cues.says(wording.CHOSEN, items)
        self.introductions.optimized(written)
        if governing := cues.governing(items) or chosen or narrowing(items, self.statement.named):
            self.branches.doubt(not_understood(governing))
        self._examine(written)
        hedge = cues.says(wording.UNASSERTING, items)
        if not self.branches.innermost("contradiction", "case"):
            hedge = hedge or cues.says(wording.CONTRADICTION, written)
        doubts = [_not_asserted(hedge)] if hedge else []
        announced = [end for _, end in cues.spans(wording.ANNOUNCING, written) if not hedge]
        conditions = cues.conditions(items)
        with self.introductions.in_passing(items, conditions):
            self._perhaps += self.argument.suppositions.divisors(written)
            premises: list[tuple[Term, Token]] = []
            for position, item in enumerate(items):
                if isinstance(item, Word) and RELATIONS.get(item.text) in COMPARISONS:
                    fault = doubt("this relation is not within a formula", item.token)
                    self._add(Part(fault.line, fault.column, item.text, fault))
                elif isinstance(item, Maths) and (position not in conditions or cues.is_lone_bound(items)):
                    is_announced = any(written[end].token == item.token for end in announced)
                    count, had_steps = len(self.steps), self.argument.has_steps
                    self._chain(item, _Setting(reasons, [*doubts, *_arrow_doubts(items, position)], premises))
                    self._inline.update(() if item.is_displayed else range(count, len(self.steps)))
                    said = [each.step.formula for each in self.steps[count:] if each.step]
                    self.branches.note_asserted(said)
                    if _arrow_beside(items, position, 1) not in ("", *wording.BACKWARD):
                        premises = [*premises, *((formula, item.token) for formula in said)]
                    if is_announced and not self.branches.innermost("base", "inductive", "case", "contradiction"):
                        self.argument.announced = said[0] if len(said) == len(item.relations) == 1 else build.TRUE
                    self.argument.has_steps = had_steps or (bool(said) and not self.branches.innermost("base"))

    def _cited(self, items: Sequence[Item], written: str) -> list[Reason]:
        labels = [word.rstrip(".") for word in re.findall(r"[\w:.-]+", written) if not word.isalpha()]
        for item, following in pairwise([*items, None]):
            if isinstance(item, Reference):
                labels.append(item.label)
                if item.label not in self.citable:
                    self.outside.append(
                        doubt(f"the reference to {item.label} is to no result, and is not read", item.token)
                    )
            elif isinstance(item, Word) and item.text in wording.CITING and isinstance(following, Word):
                if any(map(str.isdigit, following.text)):
                    self.outside.append(doubt("this cites an assumption that is not in the statement", item.token))
        reasons = [Reason(self.citable[label]) for label in dict.fromkeys(labels) if self.citable.get(label)]
        self.reasons += [reason for reason in reasons if reason not in self.reasons]
        return reasons

    def _chain(self, maths: Maths, setting: _Setting) -> None:
        tokens = maths.tokens
        signs = displays.relation_signs(tokens)
        macro = next((token for token in tokens if token.is_macro), None)
        if maths.fault or (macro and maths.is_displayed and not signs):
            fault = maths.fault or unsupported(f"the macro {macro and macro.text}", macro or maths.token).fault
            self._add(Part(fault.line, fault.column, spelling(tokens), fault))
            return
        for remark in maths.remarks:
            self._remark(remark)
        if maths.is_displayed and tokens and not signs:
            self._ends[True] = tokens
        if not (COMPARISONS | {":=", "=:"}) & set(maths.relations):
            return
        for start, end in cues.chains(tokens, signs):
            inner = [at for at in signs if start <= at < end]
            sides: list[Tokens] = [tokens[left + 1 : right] for left, right in pairwise([start - 1, *inner, end])]
            is_resumed = not trimmed(sides[0])
            if is_resumed and not maths.is_displayed and False not in self._ends:
                return  # as in "the last term is $\\le 0$"
            if is_resumed:
                sides[0] = self._ends.get(maths.is_displayed) or self._ends.get(False, ())
            for index, (at, after) in enumerate(pairwise([*inner, end])):
                remarks = [remark for remark in maths.remarks if at < remark.after <= after]
                cited = [each for remark in remarks for each in self._cited(remark.items, remark.written)]
                asked = filter(None, (cues.says(wording.UNASSERTING, remark.items) for remark in remarks))
                doubts = [*setting.doubts, *map(_not_asserted, asked)]
                if is_resumed and not index and not maths.is_displayed:
                    doubts.append(doubt("the left side of this relation may be in the prose", tokens[at]))
                own = replace(setting, reasons=[*setting.reasons, *cited], doubts=doubts)
                self._step(sides[index], tokens[at], sides[index + 1], own, continues=index > 0 or is_resumed)
            self._ends = (self._ends if not maths.is_displayed else {}) | {maths.is_displayed: sides[-1]}

    def _remark(self, remark: Remark) -> None:
        items = cues.telling(remark.items)
        conditions = cues.conditions(items)
        bare = [item for item in items if word_of(item) not in ("(", ")", ",")]
        if len(bare) == 1 and isinstance(bare[0], Maths) and bare[0].relations:  # a reason, or a condition
            read = self.argument.suppositions.condition(bare, may_be_worded=False)
            conditions = {} if read else {items.index(bare[0]): ""}
            self._perhaps += [
                (each, bare[0].token) for each in (read[0] if read else ()) if not self.introductions.is_implied(each)
            ]
        if governing := cues.governing(items) or narrowing(items, self.statement.named):
            self.branches.doubt(doubt("this remark may change the hypotheses, and is not understood", governing))
        self._examine(remark.items)
        with self.introductions.in_passing(items, conditions):
            pass

    def _step(self, left: Tokens, sign: Token, right: Tokens, setting: _Setting, *, continues: bool) -> None:
        relation = RELATIONS[sign.text]
        if relation in ("∈", "∉", "⊂") or len(self.steps) > MAX_STEPS:
            return
        part = Part(sign.line, sign.column, f"{spelling(left)} {sign.text} {spelling(right)}")
        if relation == "=:":
            left, relation, right = right, ":=", left
        try:
            if sign.is_macro:
                raise unsupported(f"the macro {sign.text}", sign)
            link = Link(parse(tuple(left), sign), Node("RELATION", sign, relation), parse(tuple(right), sign))
            if relation == ":=" and self.introductions.defines(link):
                return
            pairs = product(link.left.parts("formula"), link.right.parts("formula"))  # as in a, b ≥ 0
            formula = build.all_of(self.clauses.facts.formulas([Link(a, link.sign, b) for a, b in pairs]))
        except Unread as error:
            self._add(replace(part, fault=error.fault))
            return
        given, under, doubts = self.branches.in_force(formula, [*setting.perhaps, *self._perhaps])
        context = [*self.statement.formulas, *given]
        doubts += [*setting.doubts, *self.argument.doubts, *self._doubts_about(formula, context, sign)]
        if not any(each.kind in ("direction", "part") and each.is_sure for each in under):
            doubts += self.statement.step_doubts
        naturals = self.clauses.sequences.naturals([*context, formula])
        continues = continues and bool(self.steps) and self.steps[-1].step is not None
        places = tuple(Branch(each.kind, tuple(each.assumed), Source("", each.at.line)) for each in under)
        step = Step(formula, (*naturals, *given), tuple(dict.fromkeys(setting.reasons)), None, continues, places)
        self.steps.append(ProofStep(replace(part, doubts=tuple(doubts)), step))

    def _doubts_about(self, formula: Term, context: Sequence[Term], sign: Token) -> list[Fault]:
        doubts = self.scope.doubts_about([*context, formula])
        shown = {each.name for each in formula.free}
        doubts += [fault for name, fault in self.introductions.substituted.items() if name in shown]
        if self._on_event and any(
            part.op is Op.FORALL and part.args[0] is build.OUTCOME for part in (formula, *formula.args)
        ):
            doubts.append(doubt("this may be meant on an event, and not almost surely", sign))
        if self.clauses.sequences.loose([formula]) and any(map(self._restricts_an_index, context)):
            doubts.append(doubt("the range of this step's index is not given", sign))
        return doubts

    def _restricts_an_index(self, formula: Term) -> bool:
        is_counted = formula.op is Op.FORALL and self.scope.is_index(formula.args[0])
        return is_counted and formula.args[1].op is Op.IMPLIES and formula.args[1].args[0].op is not Op.NATURAL

    def _add(self, part: Part) -> None:
        self.steps.append(ProofStep(part))


def _not_asserted(at: Token) -> Fault:
    return doubt("this may state a relation without asserting it", at)


def _arrow_beside(items: Sequence[Item], position: int, side: int) -> str:
    """The arrow that joins a formula to the next one, or to the one before."""
    near = items[position + 1 : position + 3] if side > 0 else items[max(position - 2, 0) : position][::-1]
    texts = [text for text in map(word_of, near) if text != ","][:1]
    return texts[0] if texts and texts[0] in ARROWS | wording.BACKWARD else ""


def _arrow_doubts(items: Sequence[Item], position: int) -> list[Fault]:
    """Nothing asserts the first relation of "A ⇒ B" or "A ⇔ B", nor either one of "A ⇐ B".

    The second is judged with the first and without it.
    """
    item, before, after = items[position], _arrow_beside(items, position, -1), _arrow_beside(items, position, 1)
    is_led = bool(before) and any(isinstance(each, Maths) and each.relations for each in items[:position])
    is_derived = isinstance(item, Maths) and item.is_displayed and len(item.relations) > 1 and after in wording.FORWARD
    is_loose = bool(before) and not is_led and (before not in wording.FORWARD or position > 1)
    if is_loose or before in wording.BACKWARD or (after and not before and not is_derived):
        return [_not_asserted(item.token)]
    return []
