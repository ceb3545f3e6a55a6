"""A statement's hypotheses and claim."""

from collections.abc import Sequence
from dataclasses import dataclass, field

from verify.reader.clauses import Clauses
from verify.reader.prose import Item, Word, sentences
from verify.reader.ranging import free_letters
from verify.reader.scope import Scope
from verify.reader.sentences import Body, Sentence, formulas_in, parse_sentence
from verify.reader.sequences import with_convergence
from verify.reader.tokens import Fault, NotUnderstood, Token, Tokens, Unread, doubt, unsupported
from verify.reader.wording import CONCLUDING, STARTERS
from verify.terms import Op, Term, build


@dataclass(frozen=True)
class Conclusion:
    """One part of a claim, or one direction of an equivalence."""

    label: str
    at: Token
    formula: Term | None = None
    given: tuple[Term, ...] = ()
    fault: Fault | None = None  # why there is no formula


@dataclass
class Statement:
    at: Token  # of the claim
    hypotheses: list[tuple[Term, Token]] = field(default_factory=list)
    claim: Term | None = None
    fault: Fault | None = None  # why there is no claim
    unread: list[Fault] = field(default_factory=list)  # hypotheses, and parts of them
    step_doubts: list[Fault] = field(default_factory=list)
    is_likely: bool = False  # it is claimed with some probability
    parts: list[Conclusion] = field(default_factory=list)  # empty unless there are several
    remarks: list[Fault] = field(default_factory=list)  # closing words that are neither assumed nor checked

    @property
    def formulas(self) -> list[Term]:
        return [formula for formula, _ in self.hypotheses]


def read_statement(tokens: Tokens, start: Token, scope: Scope) -> Statement:
    return _Reader(scope, Statement(start)).read(sentences(tokens))


def _first_word(items: Sequence[Item]) -> str:
    return items[0].text if isinstance(items[0], Word) else ""


class _Reader:
    def __init__(self, scope: Scope, statement: Statement) -> None:
        self.scope, self.statement, self.clauses = scope, statement, Clauses(scope)
        self.conclusions: list[tuple[list[tuple[Term, Token]], Term]] = []  # each with its own conditions
        self.has_concluded = False

    def read(self, written: list[list[Item]]) -> Statement:
        parsed = [(items, self._parsed(items)) for items in filter(None, map(self._without_footnotes, written))]
        self._survey(parsed)
        self.clauses.foresee([body for _, each in parsed if isinstance(each, Sentence) for body in each.commands])
        for items, sentence in parsed:
            if isinstance(sentence, Unread):
                self.clauses.salvage(items, sentence.fault)
        for position, (items, sentence) in enumerate(parsed):
            try:
                if isinstance(sentence, Unread):
                    raise sentence
                self._sentence(sentence, is_last=position == len(parsed) - 1)
            except Unread as error:
                self.clauses.salvage(items, error.fault)
                self._unread(error, items, [later for later, _ in parsed[position + 1 :]])
        self.statement.unread += self.scope.doubts
        self.scope.doubts = []
        self._conclude()
        return self.statement

    def _survey(self, parsed: Sequence[tuple[list[Item], Sentence | Unread]]) -> None:
        read = [each for _, each in parsed if isinstance(each, Sentence)]
        unread = [node for items, each in parsed if isinstance(each, Unread) for node in formulas_in(items)]
        commands = [body for each in read for body in (*each.commands, each.proviso) if body]
        self.clauses.survey(commands, [each.claim for each in read if each.claim], unread)
        shared = self.scope.usage.unquantified
        shared.update(*map(free_letters, unread))
        for sentence, claim in ((each, each.claim) for each in read if each.claim):
            letters = set().union(*(free_letters(node) for clause in claim.clauses for node in clause.nodes))
            has_conditions = sentence.proviso or any(body.mood == "if" for body in sentence.commands)
            shared |= letters if has_conditions else letters.difference(*map(free_letters, claim.ranges))

    def _without_footnotes(self, items: list[Item]) -> list[Item]:
        notes = [item for item in items if isinstance(item, Word) and item.text == "\\footnote"]
        self.statement.unread += [
            doubt("a footnote is not read, and may hold a hypothesis", each.token) for each in notes
        ]
        return [item for item in items if item not in notes]

    def _parsed(self, items: list[Item]) -> Sentence | Unread:
        try:
            return parse_sentence(items)
        except Unread as error:
            return error

    def _unread(self, error: Unread, items: Sequence[Item], later: Sequence[Sequence[Item]]) -> None:
        """A claim can be proved without a hypothesis, but not when some of it is missing, or the input is broken."""
        leads_on = _first_word(items) in STARTERS or any(_first_word(each) == "then" for each in later)
        concludes = any(isinstance(item, Word) and item.text in CONCLUDING for item in items)
        self.has_concluded |= concludes or not (later and leads_on)
        is_broken = not (isinstance(error, NotUnderstood) or error.fault.unsupported)
        if (self.has_concluded or is_broken) and self.statement.fault is None:
            self.statement.fault = error.fault
        self.statement.unread.append(error.fault)

    def _sentence(self, sentence: Sentence, *, is_last: bool) -> None:
        if sentence.claim is None:
            for command in sentence.commands:
                if command.mood == "if":
                    raise NotUnderstood("this “if” has no “then”", command.token)
                formulas = self.clauses.assumed(command)
                if self.has_concluded and (is_last or any(each.op is not Op.DEFINED for each in formulas)):
                    raise unsupported("a hypothesis after a conclusion", command.token)
                self.statement.hypotheses += [(formula, command.token) for formula in formulas]
            return
        if not sentence.is_announced and not is_last and not self.has_concluded:
            raise NotUnderstood("cannot tell whether this is assumed or claimed", sentence.claim.token)
        if not self.has_concluded:
            self.statement.at = sentence.claim.token
        self.has_concluded = True
        commands = [*sentence.commands, *filter(None, [sentence.proviso])]
        conditions = [(formula, body.token) for body in commands for formula in self._condition(body, sentence.claim)]
        guards, claim = self.clauses.claimed(sentence.claim, self.statement.formulas)
        if sentence.claim.probability:
            self.statement.is_likely = True
        guards = [guard for guard in guards if guard.op is not Op.NATURAL or guard not in self.statement.formulas]
        conditions += [(guard, sentence.claim.token) for guard in guards]
        self.conclusions.append((conditions, with_convergence(claim)))

    def _condition(self, body: Body, claim: Body) -> list[Term]:
        for node in claim.ranges if body.mood != "let" else ():
            self.clauses.declare_types(node)
        if body.mood in ("where", "such"):
            # "…, where c > 0" may assume it, claim it, or claim that some such c exists.
            for clause in body.clauses:
                if not self.clauses.definitions(clause, "assume"):
                    raise NotUnderstood("after a conclusion, only a definition is understood here", body.token)
        return self.clauses.assumed(body)

    def _conclude(self) -> None:
        statement = self.statement
        if statement.fault is None and not self.conclusions:
            statement.fault = doubt("this statement has no conclusion: start one with “Then”", statement.at)
        claims: list[Term] = []
        earlier: set[Term] = set()
        for conditions, claim in self.conclusions:
            if len(self.conclusions) == 1:
                statement.hypotheses += conditions
                conditions = []
            formulas = [formula for formula, _ in conditions]
            if earlier - set(formulas):
                statement.unread.append(doubt("a conclusion's conditions may also govern the next", statement.at))
            if conditions:
                statement.step_doubts.append(doubt("this condition may govern some of the steps", conditions[0][1]))
            earlier.update(formulas)
            claims.append(build.forall([], claim, formulas))
        if statement.fault is None:
            statement.claim = build.all_of(claims)
        for natural in self.clauses.sequences.naturals([*statement.formulas, *claims]):
            index = natural.args[0]
            self.scope.symbols.setdefault(index.name, index)
            users = [at for at, (formula, _) in enumerate(statement.hypotheses) if index in formula.free]
            position = users[0] if users else len(statement.hypotheses)
            statement.hypotheses.insert(
                position, (natural, statement.hypotheses[position][1] if users else statement.at)
            )
