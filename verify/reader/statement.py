"""A statement's hypotheses and claim."""

import re
from bisect import bisect_right
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from functools import partial
from typing import NamedTuple

from verify.properties import differentiable, unfold
from verify.reader import names
from verify.reader.asides import is_idle, without_asides
from verify.reader.clauses import Clauses
from verify.reader.conclusions import Conclusion, Conclusions
from verify.reader.listing import is_remark, only_concludes, unlisted, with_equality_cases
from verify.reader.passages import where
from verify.reader.phrases import ADDING, REFERRING_BACK
from verify.reader.phrasing import formulas_in
from verify.reader.prose import Item, Word, outline, sentences, word_of
from verify.reader.qualities import EXTENDED, FINITE, OF_SETS, SET_LETTERS, meanings
from verify.reader.ranging import free_letters
from verify.reader.scope import Scope
from verify.reader.sentences import antecedents_for, parse_sentence
from verify.reader.syntax import Body, Sentence, subjects_of
from verify.reader.tokens import (
    Fault,
    NotUnderstood,
    Token,
    Tokens,
    Unread,
    argument,
    doubt,
    option,
    spelling,
    unsupported,
)
from verify.reader.vocabulary import subject_matter
from verify.reader.wording import CONCLUDING, STARTERS, properties_named
from verify.terms import Op, Term, build

_DERIVATIVES = (Op.GRADIENT, Op.JACOBIAN)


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
    named: frozenset[str] = frozenset()  # the properties that its words name
    stems: frozenset[str] = frozenset()  # of all its words
    remarks: list[Fault] = field(default_factory=list)  # closing words that are neither assumed nor checked

    @property
    def formulas(self) -> list[Term]:
        return [formula for formula, _ in self.hypotheses]


class _Parsed(NamedTuple):
    items: list[Item]
    sentence: Sentence | Unread
    label: str = ""  # of an entry of a list
    is_assumed: bool = False  # it comes from outside the statement, and is never a claim


def read_statement(tokens: Tokens, start: Token, scope: Scope, assumed: Sequence[Tokens] = ()) -> Statement:
    """Every sentence of `assumed` is a hypothesis, with or without a word such as "assume"."""
    written = " ".join(map(spelling, (*assumed, tokens))).lower()
    words = subject_matter(written)
    return _Reader(scope, Statement(start, named=properties_named(written), stems=words)).read(tokens, assumed)


def _footnotes(tokens: Tokens) -> Iterator[tuple[Token, list[list[Item]]]]:
    for position, token in enumerate(tokens):
        if token.text == "\\footnote":
            yield token, sentences(argument(tokens, option(tokens, position + 1)[1])[0])


def _bodies(sentence: Sentence) -> list[Body]:
    return [*sentence.commands, *sentence.provisos, *sentence.claims, *(b for side in sentence.sides for b in side)]


def _may_conclude(parsed: _Parsed) -> bool:
    if isinstance(parsed.sentence, Sentence):
        return bool(parsed.sentence.claims)
    return not parsed.is_assumed and word_of(parsed.items[0]) not in STARTERS - {"then"}


def _differentiability(claims: Sequence[Term], hypotheses: Sequence[Term]) -> list[Term]:
    """Of each function whose gradient only the claim writes. The proof's steps may rely on it too."""
    said = [term for formula in hypotheses for term in formula.subterms()]
    said += [part for term in said if (meaning := unfold(term)) is not None for part in meaning.subterms()]
    written = [term for claim in claims for term in claim.subterms()]
    settled = {term.args[0] for term in said if term.op in _DERIVATIVES or term.data == differentiable.name}
    settled |= {term.args[0] for term in written if term.op is Op.HAS and term.data.endswith(differentiable.name)}
    functions = (term.args[0] for term in written if term.op in _DERIVATIVES)
    return [differentiable(f) for f in dict.fromkeys(functions) if f.op is Op.VARIABLE and f not in settled]


class _Reader:
    def __init__(self, scope: Scope, statement: Statement) -> None:
        self.scope, self.statement, self.clauses = scope, statement, Clauses(scope)
        self.has_concluded = False

    def read(self, tokens: Tokens, assumed: Sequence[Tokens]) -> Statement:
        parsed = self._parse(tokens, assumed)
        read = [each.sentence for each in parsed if isinstance(each.sentence, Sentence)]
        bodies = [body for sentence in read for body in _bodies(sentence)]
        nodes = [node for body in bodies for clause in (*body.clauses, *body.guards) for node in clause.nodes]
        nodes += [node for body in bodies for node in body.ranges]
        self._survey(parsed, read)
        # An undeclared f whose gradient is written has real values, and only leaves the context partial.
        self.scope.guesses_functions = bool(self.scope.usage.differentiated)
        commands = [body for sentence in read for body in sentence.commands]
        self.clauses.foresee(commands)
        for each in parsed:
            if isinstance(each.sentence, Unread):
                self.clauses.salvage(each.items, each.sentence.fault)
        self._find_extended_values(bodies)
        self.clauses.foresee_functions(commands, nodes)
        self.conclusions = Conclusions(self.clauses, nodes)
        for position, each in enumerate(parsed):
            try:
                if isinstance(each.sentence, Unread):
                    raise each.sentence
                self._sentence(each.sentence, each, parsed[position + 1 :])
            except Unread as error:
                self.clauses.salvage(each.items, error.fault)
                if each.is_assumed:
                    self.statement.unread.append(error.fault)
                else:
                    self._unread(error, each, [later.items for later in parsed[position + 1 :]])
        self.statement.unread += self.scope.doubts
        self.scope.doubts = []
        self._conclude(parsed)
        return self.statement

    def _parse(self, tokens: Tokens, assumed: Sequence[Tokens]) -> list[_Parsed]:
        tokens, assumed = self._without_asides(tokens), list(map(self._without_asides, assumed))
        own = unlisted([[item for item in items if word_of(item) != "\\footnote"] for items in sentences(tokens)])
        outside = [each.items for passage in assumed for each in unlisted(sentences(passage), opener="assume")]
        own = with_equality_cases(own)
        if own and re.match(REFERRING_BACK, outline(own[0].items)):
            self.statement.unread.append(doubt("this refers to text outside the statement", own[0].items[0].token))
        while len(own) > 1 and is_remark(own[-1].items):
            self.statement.remarks.insert(0, doubt("this closing remark is not checked", own.pop().items[0].token))
        self.antecedents = antecedents_for(
            [item for items in (*outside, *(each.items for each in own)) for item in items]
        )
        parsed = [_Parsed(items, self._assumption(items), is_assumed=True) for items in outside]
        for written in own:
            is_claim = written is own[-1] and not any(map(_may_conclude, parsed))
            parsed.append(_Parsed(written.items, self._parsed(written.items, is_claim=is_claim), written.label))
        for at, notes in (note for passage in (*assumed, tokens) for note in _footnotes(passage)):
            found = [_Parsed(items, self._parsed(items), is_assumed=True) for items in notes if not is_idle(items)]
            if all(isinstance(each.sentence, Sentence) and not each.sentence.claims for each in found):
                claims = (
                    n for n, each in enumerate(parsed) if isinstance(each.sentence, Sentence) and each.sentence.claims
                )
                first = next(claims, max(len(parsed) - 1, 0))
                parsed[first:first] = found
            else:
                self.statement.unread.append(doubt("a footnote is not read, and may hold a hypothesis", at))
        return parsed

    def _without_asides(self, tokens: Tokens) -> Tokens:
        kept, asides = without_asides(tokens)
        message = "this note is not read, and may hold a hypothesis"
        self.statement.unread += [doubt(message, each.at) for each in asides if not each.is_idle]
        return kept

    def _parsed(self, items: list[Item], *, is_claim: bool = False) -> Sentence | Unread:
        """`is_claim` says that no other sentence can be the conclusion."""
        try:
            sentence = parse_sentence(items, self.antecedents)
        except NotUnderstood as error:
            return self._without_gloss(items, is_claim=is_claim) or error
        except Unread as error:
            return error
        clauses = (clause for body in _bodies(sentence) for clause in body.clauses)
        is_known = all(each.is_known for clause in clauses for said in clause.description for each in said.qualities)
        return sentence if is_known else self._without_gloss(items, is_claim=is_claim, only_plain=True) or sentence

    def _without_gloss(self, items: list[Item], *, is_claim: bool, only_plain: bool = False) -> Sentence | None:
        from verify.reader.glosses import unglossed  # few statements need its patterns

        for plain in (
            each
            for each in unglossed(items, self.antecedents, self.statement.named, is_claim=is_claim)
            if each.is_plain or not only_plain
        ):
            try:
                sentence = parse_sentence(plain.items, self.antecedents)
            except Unread:
                continue
            if plain.has_gloss and sentence.claims and not sentence.is_announced and not is_claim:
                continue  # "The step is small: …" may be one more hypothesis
            notes = self.statement.remarks if plain.is_plain else self.statement.unread
            if plain.has_gloss or not plain.is_plain:
                notes.append(doubt("these words are not understood: their formula is taken instead", plain.at))
            return sentence
        return None

    def _assumption(self, items: list[Item]) -> Sentence | Unread:
        for attempt in (items, [Word("assume", items[0].token), *items]):
            sentence = self._parsed(attempt)
            if isinstance(sentence, Sentence) and not sentence.claims:
                return sentence
        return (
            sentence
            if isinstance(sentence, Unread)
            else NotUnderstood("this assumption is not understood", items[0].token)
        )

    def _survey(self, parsed: Sequence[_Parsed], read: Sequence[Sentence]) -> None:
        unread = [node for each in parsed if isinstance(each.sentence, Unread) for node in formulas_in(each.items)]
        commands = [body for each in read for body in (*each.commands, *each.provisos)]
        claims = [(each, body) for each in read for body in _bodies(each) if body.mood == "claim"]
        self.clauses.survey(commands, [body for _, body in claims], unread)
        shared = self.scope.usage.unquantified
        shared.update(*map(free_letters, unread))
        for sentence, claim in claims:
            letters = set().union(*(free_letters(node) for clause in claim.clauses for node in clause.nodes))
            has_conditions = any(body.mood in ("if", "where") for body in (*sentence.commands, *sentence.provisos))
            shared |= letters if has_conditions else letters.difference(*map(free_letters, claim.ranges))

    def _find_extended_values(self, bodies: Sequence[Body]) -> None:
        """A "proper" or "closed" function may be +∞ somewhere, so that what holds for real values does not prove it."""
        clauses = [clause for body in bodies for clause in (*body.clauses, *body.guards)]
        said: dict[str, set[str]] = {}
        nodes = [
            *(node for clause in clauses for node in clause.subjects),
            *(n for body in bodies for n in body.ranges),
        ]
        typed = {names.name_of(left) for left, sign, _ in names.links_in(*nodes) if sign.text in (":", "⊂")}
        for clause in clauses:
            for subject in subjects_of(clause):
                said.setdefault(names.name_of(subject.parts("product")[-1]) or "", set()).update(
                    meanings(clause.description)
                )
        for clause in clauses:
            for subject in subjects_of(clause) if meanings(clause.description) & EXTENDED else ():
                name = names.name_of(subject) or ""
                is_set = said.get(name, set()) & {"subset", "nonempty"} or (
                    name[:1] in SET_LETTERS and said[name] <= OF_SETS.keys()
                )
                if name and not is_set and name not in self.scope.symbols.keys() | typed and not said[name] & FINITE:
                    self.clauses.descriptions.extended.add(name)

    def _unread(self, error: Unread, parsed: _Parsed, later: Sequence[Sequence[Item]]) -> None:
        """A claim can be proved without a hypothesis, but not when some of it is missing, or the input is broken."""
        items = parsed.items
        leads_on = word_of(items[0]) in STARTERS or any(word_of(each[0]) == "then" for each in later)
        concludes = not CONCLUDING.isdisjoint(map(word_of, items))
        self.has_concluded |= concludes or not (later and leads_on)
        is_broken = not (isinstance(error, NotUnderstood) or error.fault.unsupported)
        if (self.has_concluded or is_broken) and self.statement.fault is None:
            self.statement.fault = error.fault
        if self.has_concluded:
            self.conclusions.unread.append(Conclusion(parsed.label, items[0].token, fault=error.fault))
        is_listed_claim = parsed.label and concludes and word_of(items[0]) not in STARTERS - {"then"}
        is_further_claim = self.conclusions.found and only_concludes(items)
        if not ((is_listed_claim or is_further_claim) and error.fault.unsupported):  # no hypothesis of the others
            self.statement.unread.append(error.fault)

    def _sentence(self, sentence: Sentence, parsed: _Parsed, later: Sequence[_Parsed]) -> None:
        is_last = not later
        is_followed = bool(later) and isinstance(later[0].sentence, Sentence) and bool(later[0].sentence.claims)
        is_added = not ADDING.isdisjoint(map(word_of, parsed.items))
        if sentence.claim is None:
            for command in (each for each in sentence.commands if each.mood == "if"):
                raise NotUnderstood("this “if” has no “then”", command.token)
            for command in sentence.commands:
                formulas = self.clauses.assumed(command)
                if self.has_concluded and is_added and is_followed and command.mood == "assume":
                    self.conclusions.added += [(formula, command.token) for formula in formulas]
                    continue
                if self.has_concluded and (is_last or any(each.op is not Op.DEFINED for each in formulas)):
                    raise unsupported("a hypothesis after a conclusion", command.token)
                self.statement.hypotheses += [(formula, command.token) for formula in formulas]
            return
        goes_on = is_followed and word_of(later[0].items[0]) in ADDING
        is_setting = word_of(parsed.items[0]) == "we" and is_followed and word_of(later[0].items[0]) == "then"
        if (is_setting or not sentence.is_announced) and not is_last and not goes_on and not self.has_concluded:
            raise NotUnderstood("cannot tell whether this is assumed or claimed", sentence.claim.token)
        if not self.has_concluded:
            self.statement.at = sentence.claim.token
        self.has_concluded = True
        self.conclusions.read(sentence, self.statement.formulas, parsed.label, is_added=is_added, is_last=is_last)
        self.statement.is_likely |= bool(sentence.claim.probability)

    def _restricted_function(self, claims: Sequence[Term], parsed: Sequence[_Parsed]) -> Fault | None:
        """In "For x ≥ 0 let f(x) = x³. Then f is convex", the bound says where f is defined."""
        sentence_of = partial(bisect_right, sorted(where(each.items[0].token) for each in parsed))
        claimed = {each.name for formula in claims for each in formula.free}
        for name, at in self.clauses.parameters.items() if claims else ():
            for formula, place in self.statement.hypotheses:
                is_bound = formula.op is not Op.DEFINED and name in {each.name for each in formula.free} - claimed
                if is_bound and sentence_of(where(place)) == sentence_of(where(at)):
                    return unsupported(f"a function that may be defined only for some {name}", at).fault
        return None

    def _conclude(self, parsed: Sequence[_Parsed]) -> None:
        statement = self.statement
        if statement.fault is None and not self.conclusions.found:
            statement.fault = doubt("this statement has no conclusion: start one with “Then”", statement.at)
        shared, parts = self.conclusions.gathered()
        places: dict[Term, Token] = {}
        for formula, at in (*statement.hypotheses, *shared):
            places.setdefault(formula, at)
        statement.hypotheses = list(places.items())
        statement.unread += self.conclusions.doubts
        statement.step_doubts += self.conclusions.step_doubts
        claims = [build.forall([], part.formula, part.given) for part in parts if part.formula is not None]
        if fault := self._restricted_function(claims, parsed):
            statement.fault, parts = statement.fault or fault, []
            statement.unread.append(fault)
        if statement.fault is None:
            statement.claim = build.all_of(claims)
        if claims and len(parts) > 1 and (statement.fault is None or statement.fault in [p.fault for p in parts]):
            statement.parts = parts
        statement.hypotheses += [(each, statement.at) for each in _differentiability(claims, statement.formulas)]
        for natural in self.clauses.sequences.naturals([*statement.formulas, *claims]):
            index = natural.args[0]
            self.scope.symbols.setdefault(index.name, index)
            users = [at for at, (formula, _) in enumerate(statement.hypotheses) if index in formula.free]
            position = users[0] if users else len(statement.hypotheses)
            statement.hypotheses.insert(
                position, (natural, statement.hypotheses[position][1] if users else statement.at)
            )
