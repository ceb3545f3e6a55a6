"""One result, as a lemma for each of its readings, with what is known of how well it was read."""

import itertools
import math
import re
from collections.abc import Mapping
from dataclasses import dataclass, field, replace

from verify.reader import iterates, timing
from verify.reader.headings import RELATION_IN_TITLE
from verify.reader.passages import Part, Passage
from verify.reader.proof import read_proof
from verify.reader.references import Context
from verify.reader.scope import Scope
from verify.reader.sources import Sources
from verify.reader.statement import Statement, read_statement
from verify.reader.tokens import Fault, Token, Unread, doubt
from verify.terms import Hypothesis, Lemma, Source, Step, build

_BORDER = Token(".", 0, 0)
_RESTRICTING = re.compile(r"\b(?:cases?|for|when|if|under|assuming)\b(?! (?:the )?(?:lemma|theorem|prop|cor))", re.I)


@dataclass(frozen=True)
class Reading:
    """The lemma has a step for each of `steps`, and then of `parts`, that has no fault.

    If the claim has a fault, the lemma claims only truth.
    """

    lemma: Lemma
    claim: Part
    steps: tuple[Part, ...]
    parts: tuple[Part, ...] = ()  # of the claim


@dataclass(frozen=True)
class Entry:
    """One result. It has several readings, with the same parts, when something in it is ambiguous."""

    readings: tuple[Reading, ...]
    sources: Sources = field(repr=False, compare=False)  # gives the file and line of each part and fault
    ambiguities: tuple[Fault, ...] = ()
    unread: tuple[Fault, ...] = ()  # in the statement, or a proof that could not be placed
    remarks: tuple[Fault, ...] = ()  # closing words of the statement that are not checked

    @property
    def lemma(self) -> Lemma:
        return self.readings[0].lemma


@dataclass
class EntryReader:
    passage: Passage
    context: Context
    id: str
    sources: Sources
    citable: Mapping[str, str]
    doubts: list[Fault]
    has_claim: bool = True  # a chain in running text has none

    def entry(self, deadline: float = math.inf) -> Entry:
        if self.passage.fault:
            return self._broken(self.passage.fault)
        scope = Scope({})
        try:
            with timing.for_result(self.passage.start, deadline):
                self.context = _with_lowered_iterates(self.context)
                first, statement = self._reading(scope)
                choices = list(itertools.product(*(range(count) for count, _ in scope.ambiguities.values())))[1:]
                others = [self._reading(Scope(dict(zip(scope.ambiguities, each, strict=True))))[0] for each in choices]
        except Unread as error:
            return self._broken(error.fault)
        ambiguities = tuple(fault for _, fault in scope.ambiguities.values())
        if any(len(other.steps) != len(first.steps) for other in others):
            return self._broken(ambiguities[0])
        readings = [first, *others]
        if any(len(other.parts) != len(first.parts) for other in others):
            readings = list(map(_without_parts, readings))
        unread, remarks = tuple(dict.fromkeys(statement.unread)), tuple(statement.remarks)
        return Entry(tuple(dict.fromkeys(readings)), self.sources, ambiguities, unread, remarks)

    def _source(self, at: Token | Part | Source) -> Source:
        place = self.sources.place(at.line)
        return Source(place.file, place.line, at.column)

    def _placed(self, step: Step, part: Part) -> Step:
        under = tuple(replace(each, source=each.source and self._source(each.source)) for each in step.under)
        return replace(step, source=self._source(part), under=under)

    def _broken(self, fault: Fault) -> Entry:
        start = self.passage.start
        lemma = Lemma(self.id, (), build.TRUE, title=self.passage.title, source=self._source(start))
        return Entry((Reading(lemma, Part(start.line, start.column, fault=fault), ()),), self.sources)

    def _statement(self, scope: Scope) -> Statement:
        start, context = self.passage.start, self.context
        if not self.has_claim and not context.assumed:
            return Statement(start)
        return read_statement(context.statement, start, scope, context.assumed)

    def _reading(self, scope: Scope) -> tuple[Reading, Statement]:
        passage, statement = self.passage, self._statement(scope)
        claim = build.TRUE if statement.claim is None else statement.claim
        undeclared = scope.doubts_about([*statement.formulas, claim])
        conclusions: list[Part] = []
        claimed: list[Step] = []
        for each in statement.parts:
            part = Part(each.at.line, each.at.column, fault=each.fault, label=each.label)
            if each.formula is not None and each.fault is None:
                part = replace(part, doubts=tuple(scope.doubts_about([*statement.formulas, *each.given, each.formula])))
                claimed.append(Step(each.formula, each.given, source=self._source(part)))
            conclusions.append(part)
        proof = read_proof(self.context.proof, scope, statement, self.citable)

        shared = [*statement.unread, *self.doubts, *proof.outside]
        message = "the title of this proof may state a hypothesis"
        titled = [doubt(message, at) for title, at in passage.proof_titles if _is_conditional(title)]
        parts = [_under(each.part, [*shared, *titled]) for each in proof.steps]
        if fault := passage.proof_fault:
            parts.append(Part(fault.line, fault.column, fault=fault))
        reasons = tuple(reason for reason in proof.reasons if reason.text != self.id)
        steps = [self._placed(each.step, each.part) for each in proof.steps if each.step]
        steps += [replace(each, reasons=reasons) for each in claimed]
        hypotheses = tuple(Hypothesis(formula, self._source(at)) for formula, at in statement.hypotheses)
        source, is_read = self._source(passage.start), statement.claim is not None
        lemma = Lemma(self.id, hypotheses, claim, tuple(steps), reasons, passage.title, source, standard=is_read)
        whole = Part(statement.at.line, statement.at.column, fault=statement.fault, doubts=tuple(undeclared))
        beside = {each.fault for each in conclusions}  # what is unsupported in one part is only a doubt for another
        shared = [replace(each, unsupported=False) if each in beside else each for each in shared]
        conclusions = [_under(each, shared) for each in conclusions]
        return Reading(lemma, _under(whole, shared), tuple(parts), tuple(conclusions)), statement


def _with_lowered_iterates(context: Context) -> Context:
    """What is assumed and what is stated must agree on whether x^k is an iterate, so they are rewritten together."""
    joined = [token for each in (*context.assumed, context.statement) for token in (*each, _BORDER)]
    stated, proof = iterates.lowered(joined, context.proof)
    ends = [at for at, token in enumerate(stated) if token == _BORDER]
    *assumed, statement = (stated[start + 1 : end] for start, end in itertools.pairwise([-1, *ends]))
    return replace(context, statement=statement, proof=proof, assumed=assumed)


def _is_conditional(title: str) -> bool:
    return bool(RELATION_IN_TITLE.search(title) or _RESTRICTING.search(title))


def _under(part: Part, doubts: list[Fault]) -> Part:
    return replace(part, doubts=tuple(dict.fromkeys([*doubts, *part.doubts])))


def _without_parts(reading: Reading) -> Reading:
    count = sum(step.fault is None for step in reading.steps)
    return replace(reading, lemma=replace(reading.lemma, steps=reading.lemma.steps[:count]), parts=())
