"""A proof's steps, each with what the proof has introduced before it, and the prose that may govern it."""

import re
from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from itertools import pairwise, product

from verify.reader import displays, names, renaming
from verify.reader.clauses import Clauses
from verify.reader.descriptions import meanings
from verify.reader.facts import Definition, Link
from verify.reader.formulas import Node, parse
from verify.reader.notation import ARROWS, COMPARISONS, RELATIONS
from verify.reader.passages import Part
from verify.reader.prose import Item, Maths, Reference, Remark, Word, sentences
from verify.reader.scope import Scope
from verify.reader.sentences import Body, Clause, formula_of, formulas_in, parse_sentence, units
from verify.reader.statement import Statement
from verify.reader.tokens import MAX_STEPS, Fault, NotUnderstood, Token, Tokens, Unread, doubt, spelling, unsupported
from verify.reader.wording import (
    ASSERTING,
    CITING,
    CONDITIONAL,
    CONNECTIVES,
    GOVERNING,
    INTRODUCING,
    OF_EVENTS,
    SUBSTITUTING,
    SUPPOSING,
)
from verify.terms import Op, Reason, Sort, Step, Term, as_term, build

_INTRODUCERS = ("let", "define")
_ALREADY_IN_USE = "is already in use, so it is not clear what is assumed of it"


@dataclass(frozen=True)
class ProofStep:
    part: Part
    step: Step | None = None


class ProofReader:
    """`citable` gives the result that each label or id stands for, or "" for a label within this proof."""

    def __init__(self, scope: Scope, hypotheses: Sequence[Term], citable: Mapping[str, str], *, on_event: bool) -> None:
        self.scope, self.hypotheses, self.citable = scope, hypotheses, citable
        self.clauses = Clauses(scope)
        self.steps: list[ProofStep] = []
        self.outside: list[Fault] = []  # references to what may be a hypothesis of the whole result
        self.reasons: list[Reason] = []
        self._given: list[Term] = []
        self._doubts: list[Fault] = []  # for every later step
        self._end_of_chain: Tokens = ()
        self._on_event = on_event  # a random relation may be meant on some event only

    def read(self, tokens: Tokens) -> None:
        written = sentences(tokens)
        nodes = [node for sentence in written for node in formulas_in(sentence)]
        self.scope.usage.survey(nodes, taken=self.scope.symbols)
        for sentence in written:
            self._on_event |= any(isinstance(item, Word) and item.text in OF_EVENTS for item in sentence)
            self._sentence(self._after_introduction(sentence))
        if len(self.steps) > MAX_STEPS:
            part = self.steps[MAX_STEPS].part
            fault = Fault(f"this proof has more than {MAX_STEPS} steps", part.line, part.column)
            self.steps[MAX_STEPS:] = [ProofStep(replace(part, fault=fault))]

    def _sentence(self, items: list[Item]) -> None:
        """A "for all t ≥ 0" lasts for its sentence, and what was assumed of t does not hold there."""
        for node in renaming.redefined(items):
            for name in self.scope.symbols.keys() & renaming.subject_names(node):
                self._replace(name, self.scope.symbols[name].sort, node.token)
        outer: dict[str, Term] = {}
        local: list[Term] = []
        for node in renaming.ranges(items):
            about = {name: self._about(name) for name in renaming.subject_names(node) if name in self.scope.symbols}
            with suppress(Unread):
                links = self.clauses.facts.links(node)
                said = set(self.clauses.facts.formulas(links)) if any(about.values()) else set()
                for name in (name for name, formulas in about.items() if not formulas <= said):
                    outer.setdefault(name, self.scope.symbols[name])
                    self._replace(name, outer[name].sort, node.token)
                    local += self.clauses.facts.formulas(links)
        self._given += local
        self._commentary(items)
        for formula in local:
            self._given.remove(formula)
        self.scope.symbols |= outer

    def _about(self, name: str) -> set[Term]:
        """What is assumed of a variable."""
        context = [each for each in (*self.hypotheses, *self._given) if each.op not in (Op.DEFINED, Op.NATURAL)]
        return {each for each in context if self.scope.symbols[name] in each.free}

    def _replace(self, name: str, sort: Sort, at: Token) -> None:
        self.scope.symbols[name] = build.fresh(name, sort, *self.scope.symbols.values(), *self.hypotheses, *self._given)
        self._doubts.append(doubt(f"{name} {_ALREADY_IN_USE}", at))

    def _after_introduction(self, items: list[Item]) -> list[Item]:
        """Reads "Let …" or "Define …", and returns what the sentence goes on to say."""
        words = [item for item in items[:3] if isinstance(item, Word)]
        opener = units(words)[0] if words and words[0] is items[0] else None
        if opener is None or opener.meaning not in _INTRODUCERS or not any(isinstance(each, Maths) for each in items):
            return items
        texts = [item.text if isinstance(item, Word) else "" for item in items]
        if texts[1] == "us":
            return items[2:]
        ends = [at for at, text in enumerate(texts) if text in CONNECTIVES - {"and"} and at > 1]
        end = ends[0] if ends else len(items)
        while texts[end - 1] in ("and", ",", ";", ":"):
            end -= 1
        try:
            sentence = parse_sentence(items[:end])
            if sentence.claim is not None:
                raise NotUnderstood("this sentence is not understood", opener.token)
            known = frozenset().union(*(symbol.free for symbol in self.scope.symbols.values()))
            self._require_nothing_random(sentence.commands)
            self.scope.usage.note_hypotheses(
                [node for body in sentence.commands for c in body.clauses for node in c.subjects]
            )
            for command in sentence.commands:
                self._command(command, known)
        except NotUnderstood as error:
            if isinstance(items[1], Maths) and not {"be", "denote"}.isdisjoint(texts[2:3]):
                with suppress(Unread):  # the name has a new meaning, which is not known
                    self.scope.symbols.pop(names.name_of(formula_of(items[1]).parts("chain")[0]) or "", None)
            self._lose(items[:end], error.fault)
            return items
        except Unread as error:
            self._lose(items[:end], error.fault)
            self._add(Part(error.fault.line, error.fault.column, _written(items[:end]), error.fault))
        finally:
            self._doubts += self.scope.doubts
            self.scope.doubts = []
        return items[end:]

    def _require_nothing_random(self, commands: Sequence[Body]) -> None:
        """The probability space may have no room for a new random variable."""
        for clause in (clause for body in commands for clause in body.clauses):
            if meanings(clause.description) & {"random", "measure", "filtration"}:
                raise NotUnderstood("a proof cannot declare something random", clause.subjects[0].token)

    def _lose(self, items: Sequence[Item], fault: Fault) -> None:
        self._doubts.append(fault)
        self.clauses.salvage(items, fault)

    def _command(self, body: Body, known: frozenset[Term]) -> None:
        """`known` has the variables that were in use before this sentence."""
        if body.ranges:
            self._constrain(self.clauses.assumed(body), body.token, known)
            return
        for clause in self.clauses.sharing(body.clauses):
            is_equation = all(self.clauses.facts.definition(link) for link in self.clauses.links(clause))
            mood = "define" if body.mood == "let" and is_equation else body.mood
            if not clause.description and (definitions := self.clauses.definitions(clause, mood)):
                for definition in definitions:
                    self._define(definition)
                continue
            if mood != "assume":
                self._renew(clause)
            self._constrain(self.clauses.hypotheses(clause, mood), clause.subjects[0].token, known)

    def _constrain(self, formulas: Sequence[Term], at: Token, known: frozenset[Term]) -> None:
        for formula in formulas:
            if self._is_implied(formula):
                continue
            if formula.op is Op.DEFINED or formula.free - known:
                self._given.append(formula)
            elif formula not in (*self.hypotheses, *self._given):
                self._doubts.append(doubt("this adds a condition on symbols that are already in use", at))

    def _is_implied(self, formula: Term) -> bool:
        return formula.op is Op.GE and self.scope.is_index(formula.args[0]) and formula.args[1] is as_term(0)

    def _is_idle(self, condition: Maths) -> bool:
        """As in "for all k ∈ ℕ" or "for k ≥ 0"."""
        for node in formulas_in([condition]):
            match node.parts("chain"):
                case (index, sign, where) if names.name_of(index) in self.scope.usage.indices:
                    return (sign.text, where.kind, where.text) in (("∈", "name", "N"), ("≥", "number", "0"))
        return False

    def _renew(self, clause: Clause) -> None:
        """A declaration may repeat an earlier one or bring a new variable. If that matters it is new, and in doubt."""
        facts, links = self.clauses.facts, self.clauses.links(clause)
        bounded = [node for node in clause.subjects if not any(facts.declared_sort(link) for link in links)]
        for name in [name for node in bounded for name in renaming.subject_names(node) if name in self.scope.symbols]:
            about = self._about(name)  # "Let t ≥ 0" is a case of the statement's t, but replaces the proof's
            is_new = "arbitrary" in meanings(clause.description) or about.isdisjoint(self.hypotheses)
            if is_new and about and not about <= set(facts.formulas(links)):
                self._replace(name, self.scope.symbols[name].sort, clause.subjects[0].token)
        for link in links:
            name, sort = names.name_of(link.left) or "", facts.declared_sort(link)
            if sort is None or (symbol := self.scope.symbols.get(name)) is None:
                continue
            context = [*self.hypotheses, *self._given]
            about = {each for each in context if each.op is not Op.DEFINED and symbol in each.free}
            if symbol.op is Op.NAMED or sort != symbol.sort or not about <= set(facts.formulas(links)):
                self._replace(name, sort, link.left.token)

    def _define(self, definition: Definition) -> None:
        """A name that is in use gets its new meaning, and keeps none of the hypotheses on the old one."""
        name, at = definition.name, definition.link.left.token
        value, known = self.clauses.facts.value(definition), self.scope.symbols.get(name)
        symbol = self.scope.symbols[name] = build.named(name, value)
        if known is symbol:
            return
        if known is not None:
            users = [each for each in (*self.hypotheses, *self._given) if known in each.subterms()]
            is_spare = known.op is Op.NAMED and users == [build.defined(known)] and users[0] in self._given
            if is_spare:
                self._given.remove(users[0])
            elif users or not definition.parameters:
                self._doubts.append(doubt(f"{name} {_ALREADY_IN_USE}", at))
        self._given.append(build.defined(symbol))

    def _commentary(self, items: list[Item]) -> None:
        conditions = _conditions(items)
        if governing := _governing(items) or next((each.token for each in conditions if not self._is_idle(each)), None):
            fault = doubt("this part of the proof may change the hypotheses, and is not understood", governing)
            self._doubts.append(fault)
        reasons = self._cited(items, " ".join(item.text for item in items if isinstance(item, Word)))
        for item in items:
            if isinstance(item, Word) and RELATIONS.get(item.text) in COMPARISONS:
                fault = doubt("this relation is not within a formula", item.token)
                self._add(Part(fault.line, fault.column, item.text, fault))
            elif isinstance(item, Maths) and item in conditions:
                with suppress(Unread):  # to leave a condition out only loses proofs, but its types are needed
                    self.clauses.declare_types(formula_of(item))
            elif isinstance(item, Maths):
                self._chain(item, reasons)

    def _cited(self, items: Sequence[Item], written: str) -> list[Reason]:
        labels = [word.rstrip(".") for word in re.findall(r"[\w:.-]+", written) if not word.isalpha()]
        for item, following in pairwise([*items, None]):
            if isinstance(item, Reference):
                labels.append(item.label)
                if item.label not in self.citable:
                    self.outside.append(
                        doubt(f"the reference to {item.label} is to no result, and is not read", item.token)
                    )
            elif isinstance(item, Word) and item.text in CITING and isinstance(following, Word):
                if any(map(str.isdigit, following.text)):
                    self.outside.append(doubt("this cites an assumption that is not in the statement", item.token))
        reasons = [Reason(self.citable[label]) for label in dict.fromkeys(labels) if self.citable.get(label)]
        self.reasons += [reason for reason in reasons if reason not in self.reasons]
        return reasons

    def _chain(self, maths: Maths, reasons: list[Reason]) -> None:
        tokens = maths.tokens
        signs = displays.relation_signs(tokens)
        macro = next((token for token in tokens if token.is_macro), None)
        if maths.fault or (macro and maths.is_displayed and not signs):
            fault = maths.fault or unsupported(f"the macro {macro and macro.text}", macro or maths.token).fault
            self._add(Part(fault.line, fault.column, spelling(tokens), fault))
            return
        for remark in maths.remarks:
            if governing := _governing(remark.items) or next((each.token for each in _conditions(remark.items)), None):
                self._doubts.append(doubt("this remark may change the hypotheses, and is not understood", governing))
        if not COMPARISONS & set(maths.relations):
            return
        for start, end in _statements(tokens, signs):
            inner = [at for at in signs if start <= at < end]
            sides: list[Tokens] = [tokens[left + 1 : right] for left, right in pairwise([start - 1, *inner, end])]
            is_resumed = not displays.trimmed(sides[0]) and bool(self._end_of_chain)
            sides[0] = self._end_of_chain if is_resumed else sides[0]
            for index, (at, after) in enumerate(pairwise([*inner, end])):
                remarks = [remark for remark in maths.remarks if at < remark.after <= after]
                self._step(sides[index], tokens[at], sides[index + 1], reasons, remarks, index > 0 or is_resumed)
            self._end_of_chain = sides[-1]

    def _step(
        self, left: Tokens, sign: Token, right: Tokens, reasons: list[Reason], remarks: list[Remark], continues: bool
    ) -> None:
        relation = RELATIONS[sign.text]
        if relation in ("∈", "⊂"):
            return
        part = Part(sign.line, sign.column, f"{spelling(left)} {sign.text} {spelling(right)}")
        reasons = [*reasons, *(each for remark in remarks for each in self._cited(remark.items, remark.written))]
        if len(self.steps) > MAX_STEPS:
            return
        try:
            if sign.is_macro:
                raise unsupported(f"the macro {sign.text}", sign)
            link = Link(parse(tuple(left), sign), Node("RELATION", sign, relation), parse(tuple(right), sign))
            if relation == ":=" and (definition := self.clauses.facts.definition(link)):
                self._define(definition)
                return
            pairs = product(link.left.parts("formula"), link.right.parts("formula"))  # as in a, b ≥ 0
            formula = build.all_of(self.clauses.facts.formulas([Link(a, link.sign, b) for a, b in pairs]))
        except Unread as error:
            self._add(replace(part, fault=error.fault))
            return
        context = [*self.hypotheses, *self._given]
        naturals = self.clauses.sequences.naturals([*context, formula])
        doubts = [*self._doubts, *self.scope.doubts_about([*context, formula])]
        if self._on_event and any(
            part.op is Op.FORALL and part.args[0] is build.OUTCOME for part in (formula, *formula.args)
        ):
            doubts.append(doubt("this may be meant on an event, and not almost surely", sign))
        if self.clauses.sequences.loose([formula]) and any(map(self._restricts_an_index, [*context])):
            doubts.append(doubt("the range of this step's index is not given", sign))
        continues = continues and bool(self.steps) and self.steps[-1].step is not None
        step = Step(formula, (*naturals, *self._given), tuple(dict.fromkeys(reasons)), None, continues)
        self.steps.append(ProofStep(replace(part, doubts=tuple(doubts)), step))

    def _restricts_an_index(self, formula: Term) -> bool:
        is_counted = formula.op is Op.FORALL and self.scope.is_index(formula.args[0])
        return is_counted and formula.args[1].op is Op.IMPLIES and formula.args[1].args[0].op is not Op.NATURAL

    def _add(self, part: Part) -> None:
        self.steps.append(ProofStep(part))


def _written(items: Sequence[Item]) -> str:
    return ", ".join(spelling(item.tokens) for item in items if isinstance(item, Maths))


def _statements(tokens: Tokens, signs: list[int]) -> list[tuple[int, int]]:
    """Where each chain of "a ≤ b, c ≤ d" starts and ends."""
    commas = [at for at in displays.top_level(tokens) if tokens[at].text in (",", ";") and signs[0] < at < signs[-1]]
    return [(left + 1, right) for left, right in pairwise([-1, *commas, len(tokens)])]


def _governing(items: Sequence[Item]) -> Token | None:
    """The first word that may change the hypotheses."""
    last_formula = max((at for at, item in enumerate(items) if isinstance(item, Maths)), default=-1)
    for position, item in enumerate(items):
        if isinstance(item, Maths):
            if macro := next((token for token in item.tokens if token.is_macro), None):
                return macro
            if len(signs := displays.relation_signs(item.tokens)) > 1 and len(_statements(item.tokens, signs)) > 1:
                return item.token  # the second may be a condition of the first
        elif isinstance(item, Word):
            is_command = item.text[0] == "\\" and item.text not in ("\\cite", "\\end") and item.text not in ARROWS
            is_arrow = item.text in ARROWS and position > 0
            is_introducing = item.text in INTRODUCING and any(
                isinstance(each, Maths) and not each.is_displayed for each in items[position : last_formula + 1]
            )
            if is_command or is_arrow or is_introducing or item.text in GOVERNING:
                return item.token
    return None


def _conditions(items: Sequence[Item]) -> list[Maths]:
    """The relations that the sentence supposes, or substitutes, and does not assert."""
    found: list[Maths] = []
    cue = ""  # the word that leads to the next formula
    for item, following in pairwise([*items, None]):
        if isinstance(item, Word):
            is_waiting = cue in SUPPOSING and not found
            if not is_waiting and not (item.text in ("that", "and", "or") and cue in CONDITIONAL) and item.text != "-":
                cue = item.text
        elif isinstance(item, Maths) and item.relations and not item.fault and ":=" not in item.relations:
            is_plain = item.is_displayed or cue in ASSERTING or (cue == "and" and not found)
            is_plain &= item.is_displayed or not (isinstance(following, Word) and following.text in SUBSTITUTING)
            if cue in CONDITIONAL or (not is_plain and _is_about_a_symbol(item)):
                found.append(item)
            else:
                cue = ""
    return found


def _is_about_a_symbol(maths: Maths) -> bool:
    try:
        node = formula_of(maths)
    except Unread:
        return False
    return names.could_declare(node) or names.name_of(node.parts("formula")[0].parts("chain")[0]) is not None


def read_proof(tokens: Tokens, scope: Scope, statement: Statement, citable: Mapping[str, str]) -> ProofReader:
    reader = ProofReader(scope, statement.formulas, citable, on_event=statement.is_likely)
    reader.read(tokens)
    return reader
