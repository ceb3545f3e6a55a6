"""A statement's conclusions as parts, each under its own conditions."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from itertools import pairwise

from verify.reader import domains, names
from verify.reader.clauses import Clauses
from verify.reader.formulas import Node
from verify.reader.passages import where
from verify.reader.qualities import meanings
from verify.reader.sequences import with_convergence
from verify.reader.syntax import Body, Sentence, is_before, subjects_of
from verify.reader.tokens import Fault, NotUnderstood, Token, Unread, doubt, unsupported
from verify.terms import Op, Term, build

_POSITIVE = {"strongly convex", "strongly concave", "PL", "UC", "coercive"}  # the other constants may be 0


@dataclass(frozen=True)
class Conclusion:
    """One part of a claim, or one direction of an equivalence."""

    label: str
    at: Token
    formula: Term | None = None
    given: tuple[Term, ...] = ()
    fault: Fault | None = None  # why there is no formula


@dataclass
class Claimed:
    """What one sentence concludes under one set of conditions."""

    conditions: list[tuple[Term, Token]]
    parts: list[Conclusion]


class Conclusions:
    def __init__(self, clauses: Clauses, formulas: Sequence[Node]) -> None:
        """`formulas` has all those of the statement."""
        self.clauses, self.scope, self.formulas = clauses, clauses.scope, formulas
        self.found: list[Claimed] = []
        self.added: list[tuple[Term, Token]] = []  # hypotheses for the later conclusions only
        self.unread: list[Conclusion] = []
        self.doubts: list[Fault] = []
        self.step_doubts: list[Fault] = []
        self._governing: set[Term] = set()  # the conditions of the earlier conclusions
        self._ranging: dict[Term, set[Term]] = {}  # the guards of their quantifiers, with the variables of each

    def read(
        self, sentence: Sentence, hypotheses: Sequence[Term], label: str, *, is_added: bool, is_last: bool
    ) -> None:
        """An entry of a list has a label, and the conditions of the entry before it do not govern it.

        They may if it has a word such as "moreover", which is what `is_added` says.
        """
        guessed = {each.name for each in self.scope.guessed} if self.found else set()
        for claim in sentence.claims:
            if claim.bound & guessed:
                self.doubts.append(doubt("this “for all” may also govern the conclusion before it", claim.token))
        conditions = list(self.added)
        for body in (*sentence.commands, *sentence.provisos):
            if body.mood != "let" or body in sentence.provisos:
                self._foresee(sentence)
            known = [*hypotheses, *(formula for formula, _ in conditions)]
            conditions += [(formula, body.token) for formula in self._condition(body, known)]
        if sentence.sides:
            conditions += self._constants(sentence)
        formulas = {formula for formula, _ in conditions}
        if self._governing - formulas and (is_added or not label):
            self.doubts.append(doubt("a conclusion's conditions may also govern the next", sentence.claims[0].token))
        self._governing |= formulas
        for claim in sentence.claims:
            guards, said = self.clauses.claimed(claim, hypotheses)
            guards = [guard for guard in guards if guard.op is not Op.NATURAL or guard not in hypotheses]
            said = [domains.restricted(formula, self.scope) for formula in said]
            parts = self._directions(sentence) if sentence.sides else _parts(claim, said)
            free = {
                each for part in parts for term in (*part.given, part.formula) if term is not None for each in term.free
            }
            unbound = {each for each in free if each.name not in claim.bound}
            if any(guard not in guards and ranged & unbound for guard, ranged in self._ranging.items()):
                self.doubts.append(doubt("an earlier “for all” may also govern this conclusion", claim.token))
            for guard in (each for each in guards if each.op is not Op.NATURAL):
                self._ranging[guard] = {each for each in guard.free if each.name in claim.bound}
            if label and is_last:
                self._doubt_closing(sentence, claim, [*conditions, *((guard, claim.token) for guard in guards)])
            early = [each for each in conditions if not claim.ranges or is_before(each[1], claim.ranges[0].token)]
            placed = [*early, *((guard, claim.token) for guard in guards), *(c for c in conditions if c not in early)]
            self.found.append(Claimed(placed, [replace(p, label=f"{label} {p.label}".strip()) for p in parts]))

    def _doubt_closing(self, sentence: Sentence, claim: Body, conditions: Sequence[tuple[Term, Token]]) -> None:
        """A condition at the very end of a list may be of all its entries, unless they have their own."""
        is_late = bool(claim.ranges and claim.clauses) and is_before(
            claim.clauses[0].subjects[0].token, claim.ranges[0].token
        )
        if not is_late and not any(body.mood == "if" for body in sentence.provisos):
            return
        common = {formula for each in self.found for formula, _ in each.conditions}
        own = [(formula, at) for formula, at in conditions if formula not in common and formula.op is not Op.NATURAL]
        free = {
            each
            for found in self.found
            for part in found.parts
            if part.formula is not None
            for each in part.formula.free
        }
        for formula, at in own if common <= {formula for formula, _ in conditions} else ():
            if formula.free <= free:
                self.doubts.append(doubt("this condition may govern every entry of the list", at))

    def _foresee(self, sentence: Sentence) -> None:
        """The conditions may mention what the claim's quantifiers declare."""
        for claim in sentence.claims:
            for node in claim.ranges:
                self.clauses.declare_types(node)
            for clause in claim.guards:
                for subject in subjects_of(clause) if clause.description else ():
                    with suppress(Unread):  # it is reported when the claim is read
                        self.clauses.descriptions.declare(subject, clause.description)

    def _condition(self, body: Body, hypotheses: Sequence[Term]) -> list[Term]:
        """ "…, where c > 0" may assume it, claim it, or claim that some such c exists."""
        for clause in body.clauses if body.mood == "where" else ():
            links, subjects = self.clauses.links(clause), [names.name_of(each) or "" for each in subjects_of(clause)]
            is_gloss = all(name and self.clauses.facts.is_marked_function(name) for name in subjects)
            is_gloss &= all(
                link.sign.text in ("=", ":=") and link.right.parts("product")[0].is_name("inf") for link in links
            )
            is_rule = self.clauses.sequences.is_recurrence(links) and not any(
                symbol.name.rstrip("_") == subjects_of(clause)[0].atom.text
                for each in hypotheses
                for symbol in each.free
            )
            if not (
                is_gloss
                or is_rule
                or self.clauses.definitions(clause, "assume")
                or all(self._is_step(name, hypotheses) for name in subjects)
            ):
                raise NotUnderstood("after a conclusion, only a definition is understood here", body.token)
        return self.clauses.assumed(body)

    def _is_step(self, name: str, hypotheses: Sequence[Term]) -> bool:
        """A step size is chosen, so that its first bound is a hypothesis."""
        products = [part.args for node in self.formulas for part in node.walk() if part.kind == "product"]
        pairs = [pair for factors in products for pair in pairwise(factors)]
        is_before_gradient = any(names.name_of(first) == name and second.is_name("∇") for first, second in pairs)
        symbol = self.scope.symbols.get(name)
        is_bounded = any(symbol in each.args for each in hypotheses if each.op in (Op.LT, Op.LE, Op.GT, Op.GE, Op.EQ))
        return is_before_gradient and (symbol is None or symbol.op is Op.VARIABLE) and not is_bounded

    def _constants(self, sentence: Sentence) -> list[tuple[Term, Token]]:
        """The sides of an equivalence declare their symbols, and a property's constant has its sign throughout."""
        found = []
        clauses = [clause for side in sentence.sides for body in side if not body.ranges for clause in body.clauses]
        for clause in (each for each in clauses if each.description):
            for subject in subjects_of(clause):
                self.clauses.descriptions.declare(subject, clause.description)
            for quality in (each for phrase in clause.description for each in phrase.qualities):
                symbol = self.scope.symbols.get((quality.constant and names.name_of(quality.constant)) or "")
                if symbol is not None and symbol.op is Op.VARIABLE and "measurable" not in meanings(clause.description):
                    found.append((symbol > 0 if quality.meaning in _POSITIVE else symbol >= 0, quality.token))
        for clause in clauses:
            self.clauses.facts.declare([link for link in self.clauses.links(clause) if link.sign.text == "∈"])
        return found

    def _directions(self, sentence: Sentence) -> list[Conclusion]:
        """Each side implies the next, and the last implies the first."""
        sides = [[formula for body in side for formula in self._side(body)] for side in sentence.sides]
        for formulas, side in zip(sides, sentence.sides, strict=True):
            if not formulas:
                raise NotUnderstood("this side of the equivalence states nothing that can be checked", side[0].token)
            if any(part.op is Op.LIMIT for formula in formulas for part in formula.subterms()):
                raise unsupported("a limit in an equivalence", side[0].token)
        self.step_doubts.append(doubt("these steps may assume one side of the equivalence", sentence.claims[0].token))
        found = []
        for position, given in enumerate(sides):
            following = (position + 1) % len(sides)
            label = "⇒⇐"[position] if len(sides) == 2 else f"({position + 1}) ⇒ ({following + 1})"
            at = sentence.sides[following][0].token
            assumed = tuple(domains.restricted(each, self.scope, is_assumed=True) for each in given)
            found.append(Conclusion(label, at, domains.restricted(build.all_of(sides[following]), self.scope), assumed))
        return found

    def _side(self, body: Body) -> list[Term]:
        if body.ranges:
            return [self.clauses.universal(body, is_claimed=True)]
        return [formula for clause in body.clauses for formula in self.clauses.clause(clause, "claim")]

    def gathered(self) -> tuple[list[tuple[Term, Token]], list[Conclusion]]:
        """The conditions that all conclusions share, and the parts under the others."""
        each_has = [{formula for formula, _ in each.conditions} for each in self.found]
        shared = set.intersection(*each_has) if each_has else set()
        parts: list[Conclusion] = []
        for each in self.found:
            own = [(formula, at) for formula, at in each.conditions if formula not in shared]
            self.step_doubts += [doubt("this condition may govern some of the steps", at) for _, at in own[:1]]
            for part in each.parts:
                given = tuple(dict.fromkeys([*(formula for formula, _ in own), *part.given]))
                parts.append(replace(part, label=part.label or f"part {len(parts) + 1}", given=given))
        parts += [
            replace(each, label=each.label or f"part {number}")
            for number, each in enumerate(self.unread, len(parts) + 1)
        ]
        return [each for each in self.found[0].conditions if each[0] in shared] if shared else [], parts


def _parts(claim: Body, said: Sequence[Term]) -> list[Conclusion]:
    """Each relation and each property is a part, at its own sign or word where that can be told."""
    places = [sign.token for clause in claim.clauses for _, sign, _ in names.links_in(*clause.subjects)]
    places += [each.token for clause in claim.clauses for phrase in clause.description for each in phrase.qualities]
    if any(part.op in (Op.LIMIT, Op.CONVERGES) for formula in said for part in formula.subterms()):
        return [Conclusion("", claim.token, with_convergence(build.all_of(said)))]
    places = sorted(places, key=where) if len(places) == len(said) else [claim.token] * len(said)
    return [Conclusion("", at, formula) for formula, at in zip(said, places, strict=True)]
