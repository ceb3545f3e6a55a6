"""What a proof defines, declares and substitutes. A symbol that gets a new meaning keeps none of its hypotheses."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from itertools import pairwise, takewhile

from verify.reader import cues, names
from verify.reader import proof_wording as wording
from verify.reader.branches import Branches, Open, are_alternatives
from verify.reader.clauses import Clauses
from verify.reader.definitions import defines_template, value_of
from verify.reader.facts import Definition, Link
from verify.reader.formulas import Node
from verify.reader.phrasing import formula_of, formulas_in
from verify.reader.prose import Item, Maths, word_of
from verify.reader.qualities import meanings
from verify.reader.scope import Scope
from verify.reader.sentences import parse_sentence
from verify.reader.syntax import Body, Clause, subjects_of
from verify.reader.tokens import Fault, NotUnderstood, Token, Unread, doubt
from verify.terms import Op, Sort, Term, as_term, build


def not_understood(at: Token) -> Fault:
    return doubt("this part of the proof may change the hypotheses, and is not understood", at)


def subject_names(node: Node) -> list[str]:
    return list(filter(None, map(names.name_of, subjects_of(Clause((node,))))))


def _in_use(name: str, at: Token) -> Fault:
    message = f"{name} is already in use, so it is not clear what is assumed of it"
    return doubt(message, at, cause="a proof gives a symbol a second meaning")


class Introductions:
    def __init__(self, branches: Branches, clauses: Clauses, hypotheses: Sequence[Term]) -> None:
        self.branches, self.clauses, self.hypotheses = branches, clauses, hypotheses
        self.scope, self.facts = branches.scope, clauses.facts
        self.substituted: dict[str, Fault] = {}  # a later step that has such a symbol may mean either thing

    @property
    def context(self) -> list[Term]:
        return [*self.hypotheses, *self.branches.certain]

    def _about(self, name: str) -> set[Term]:
        """What is assumed of a variable, outside the branches."""
        context = (each for each in (*self.hypotheses, *self.branches.given) if each.op not in (Op.DEFINED, Op.NATURAL))
        return {each for each in context if self.scope.symbols[name] in each.free}

    def _replace(self, name: str, sort: Sort, at: Token) -> None:
        self.scope.symbols[name] = build.fresh(name, sort, *self.scope.symbols.values(), *self.context)
        self.branches.doubts.append(_in_use(name, at))

    def _known(self) -> frozenset[Term]:
        declared = (symbol for symbol in self.scope.symbols.values() if symbol not in self.scope.guessed)
        return frozenset().union(*(each.free for each in (*declared, *self.context)))

    def leading(self, items: list[Item]) -> tuple[list[Item], Unread | None]:
        """Reads "Let …" or "Define …". Gives what the sentence goes on to say, and the error in a formula."""
        start = cues.starting(wording.LEAD_IN, items)
        texts = list(map(word_of, items))
        if wording.LETTING.isdisjoint(texts[start : start + 1]) or cues.starting(wording.HARMLESS, items[start:]):
            return items, None
        end = next((at for at, text in enumerate(texts) if text in wording.CONNECTIVES and at > start + 1), len(items))
        while texts[end - 1] in ("and", ",", ";", ":"):
            end -= 1
        said, is_plain = items[start:end], texts[start] in ("let", "fix", "define")
        if not any(isinstance(each, Maths) for each in said) or (not is_plain and self._is_aside(said)):
            return items, None
        try:
            self._sentence(said)
        except NotUnderstood as error:
            if len(said) > 2 and isinstance(said[1], Maths) and word_of(said[2]) in ("be", "denote"):
                with suppress(Unread):  # the name has a new meaning, which is not known
                    self.scope.symbols.pop(names.name_of(formula_of(said[1]).parts("chain")[0]) or "", None)
            if not cues.starting(wording.PLAIN_INTRODUCTION, said):
                self._lose(said, error.fault)
            return items, None
        except Unread as error:
            self._lose(said, error.fault)
            return items[end:], error
        finally:
            self.branches.doubts += self.scope.doubts
            self.scope.doubts = []
        return items[end:], None

    def _is_aside(self, said: Sequence[Item]) -> bool:
        """As in "Take y = x in (1)" and "Consider the second term of s", which declare nothing."""
        formulas = [at for at, item in enumerate(said) if isinstance(item, Maths)]
        if formulas[0] > 2 and set(cues.shape(said).split()).isdisjoint("RD"):
            return True
        is_substitution = isinstance(said[1], Maths) and said[1].relations == ["="]
        return is_substitution and word_of(said[0]) in wording.PLUGGING and "in" in map(word_of, said[2:3])

    def _sentence(self, said: Sequence[Item]) -> None:
        sentence = parse_sentence(said)
        if sentence.claim is not None:
            raise NotUnderstood("this sentence is not understood", said[0].token)
        known, clauses = self._known(), [clause for body in sentence.commands for clause in body.clauses]
        for clause in clauses:  # the probability space may have no room for a new random variable
            if meanings(clause.description) & {"random", "measure", "filtration"}:
                raise NotUnderstood("a proof cannot declare something random", clause.subjects[0].token)
        self.scope.usage.note_hypotheses([node for clause in clauses for node in clause.subjects])
        for command in sentence.commands:
            self._command(command, known)

    def _lose(self, items: Sequence[Item], fault: Fault) -> None:
        self.branches.doubts.append(fault)
        self.clauses.salvage(items, fault)

    def _command(self, body: Body, known: frozenset[Term]) -> None:
        """`known` has the variables that were in use before this sentence."""
        if body.ranges:
            self._constrain(self.clauses.assumed(body), body.token, known)
            return
        for clause in self.clauses.sharing(body.clauses):
            is_equation = all(self.facts.definition(link) for link in self.clauses.links(clause))
            mood = "define" if body.mood == "let" and is_equation else body.mood
            if not clause.description and (definitions := self.clauses.definitions(clause, mood)):
                for definition in definitions:
                    self.define(definition)
                continue
            if mood != "assume":
                self._renew(clause)
            self._constrain(self.clauses.hypotheses(clause, mood), clause.subjects[0].token, known)

    def _constrain(self, formulas: Sequence[Term], at: Token, known: frozenset[Term]) -> None:
        for formula in formulas:
            if self.is_implied(formula):
                continue
            if formula.op is Op.DEFINED or formula.free - known:
                self.branches.introduce(formula)
                if self.branches.open and formula.op is not Op.DEFINED:
                    self.branches.open[-1].declared += formula.free - known
            else:
                self.branches.doubts.append(doubt("this adds a condition on symbols that are already in use", at))

    def is_implied(self, formula: Term) -> bool:
        return formula in self.context or self.is_natural_range(formula)

    def is_natural_range(self, formula: Term) -> bool:
        """As in k ∈ ℕ and k ≥ 0, of an index."""
        is_index = formula.op in (Op.GE, Op.NATURAL) and self.scope.is_index(formula.args[0])
        return is_index and formula.args[1:] in ((), (as_term(0),))

    def _renew(self, clause: Clause) -> None:
        """A declaration may repeat an earlier one or bring a new variable. If that matters it is new, and in doubt."""
        facts, links = self.facts, self.clauses.links(clause)
        bounded = [node for node in clause.subjects if not any(facts.declared_sort(link) for link in links)]
        for name in [name for node in bounded for name in subject_names(node) if name in self.scope.symbols]:
            about = self._about(name)  # "Let t ≥ 0" is a case of the statement's t, but replaces the proof's
            is_new = "arbitrary" in meanings(clause.description) or about.isdisjoint(self.hypotheses)
            if is_new and about and not about <= set(facts.formulas(links)):
                self._replace(name, self.scope.symbols[name].sort, clause.subjects[0].token)
        for link in links:
            name, sort = names.name_of(link.left) or "", facts.declared_sort(link)
            if sort is None or (symbol := self.scope.symbols.get(name)) is None:
                continue
            about = {each for each in self.context if each.op not in (Op.DEFINED, Op.NATURAL) and symbol in each.free}
            if symbol.op is Op.NAMED or sort != symbol.sort or not about <= set(facts.formulas(links)):
                self._replace(name, sort, link.left.token)

    def defines(self, link: Link) -> bool:
        """Within a chain, ":=" may name either side, or only recall a definition."""
        either = map(self.facts.definition, (link, Link(link.right, link.sign, link.left)))
        definition = next((each for each in either if each and not self.scope.is_declared(each.name)), None)
        if definition:
            self.define(definition)
        elif (known := self.facts.definition(link)) and not known.parameters and not self._equation(known, ""):
            self.branches.doubts.append(_in_use(known.name, link.left.token))
        return definition is not None

    def define(self, definition: Definition) -> None:
        name, at = definition.name, definition.link.left.token
        if defines_template(self.facts, definition):
            return
        value, known = value_of(self.facts, definition), self.scope.symbols.get(name)
        symbol = self.scope.symbols[name] = build.named(name, value)
        self.substituted.pop(name, None)
        if known is not None and known is not symbol:
            users = [each for each in self.context if known in each.subterms()]
            if known.op is Op.NAMED and users == [build.defined(known)] and users[0] in self.branches.given:
                self.branches.given.remove(users[0])
            elif users or not (definition.parameters or known.op is Op.NAMED):
                self.branches.doubts.append(_in_use(name, at))
        if build.defined(symbol) not in self.context:
            self.branches.introduce(build.defined(symbol))

    @contextmanager
    def in_passing(self, items: Sequence[Item], conditions: dict[int, str]) -> Iterator[None]:
        """What a sentence introduces on its way, or after its display. "For all t ≥ 0" may last for it alone."""
        for lead, item in pairwise(items):
            for node in formulas_in([item]) if word_of(lead) in wording.REDEFINING else ():
                for name in self.scope.symbols.keys() & subject_names(node):
                    self._replace(name, self.scope.symbols[name].sort, node.token)
        outer: dict[str, Term] = {}
        before = list(self.branches.open)
        is_applying = not wording.APPLYING.isdisjoint(map(word_of, items))
        for maths, cue in _in_order_of_use(items, conditions):
            try:
                if cue in wording.PLUGGING and _is_first_use(maths, items, self.scope):
                    cue = "define"
                is_read = self._aside(formula_of(maths), "at" if is_applying and cue == "with" else cue, outer)
            except Unread:
                is_read = False
            if not is_read:
                self.branches.doubt(not_understood(maths.token))
                with suppress(Unread):  # to leave a condition out only loses proofs, but its types are needed
                    self.clauses.declare_types(formula_of(maths))
        ranges = [each for each in self.branches.open if each not in before]
        led = [item for item in items[: min(conditions, default=0)] if isinstance(item, Maths) and item.relations]
        for branch in ranges:  # it is not clear which of the sentence's relations such a range is for
            is_indexed = any(self.scope.is_index(symbol) for each in branch.assumed for symbol in each.free)
            is_rivalled = any(
                are_alternatives(each.assumed, branch.assumed) for each in self.branches.open if each is not branch
            )
            branch.is_sure = not is_rivalled and (len(led) < 2 or is_indexed)
        yield
        for branch in ranges:
            branch.is_sure = False
        if outer:
            self.branches.close(ranges[0])
            self.scope.symbols |= outer

    def _aside(self, node: Node, cue: str, outer: dict[str, Term]) -> bool:
        links = self.facts.links(node)
        if links[0].sign.text == "=:" and len(links) == 1:
            links = [Link(links[0].right, Node("RELATION", links[0].sign.token, ":="), links[0].left)]
        definitions = [each for each in map(self.facts.definition, links) if each]
        if len(definitions) == 1 and (index := definitions[0].name) in self.scope.usage.indices:
            is_fixed = cue in wording.PLUGGING and index not in names.mentioned(links[0].right)
            return is_fixed and self._range(node, [index], "for", outer)
        if len(definitions) == len(links) and cue not in wording.EVERY:
            return all(self._equation(each, cue) for each in definitions)
        if cue in wording.NAMING and self.clauses.sequences.is_recurrence(links):
            named = self.clauses.sequences.named(links)
            if named is not None:
                self.branches.introduce(named)
                return True
        is_chosen = cue in wording.NAMING - {"where", "with", "here"} and links[0].sign.text in ("=", ":=")
        if (cue in wording.RANGING or is_chosen) and (subjects := subject_names(node)):
            if is_chosen and any(map(self.scope.is_declared, subjects)):
                return False
            return self._range(node, subjects, cue, outer)
        with self.scope.trying():
            said = self.facts.formulas(links)
        return bool(said) and all(map(self._is_restated, said))

    def _is_restated(self, formula: Term) -> bool:
        bodies = [each.args[1].args[-1] for each in self.hypotheses if each.op is Op.FORALL and each.args[1].args]
        return self.is_implied(formula) or formula in bodies

    def _equation(self, definition: Definition, cue: str) -> bool:
        name, at = definition.name, definition.link.left.token
        known = self.scope.symbols.get(name)
        is_new = known is None and name not in self.scope.usage.indices
        if cue in wording.NAMING and (is_new or definition.link.sign.text == ":="):
            self.define(definition)
            return True
        with suppress(Unread), self.scope.trying():
            if known is not None and known is build.named(name, value_of(self.facts, definition)):
                return True
            if known is not None and all(map(self.is_implied, self.facts.formulas([definition.link]))):
                return True
        if cue not in wording.PLUGGING | wording.USING or (known is not None and self._is_entangled(known)):
            return False
        self._substitute(name, at)
        return True

    def optimized(self, items: Sequence[Item]) -> None:
        """After "minimizing over t", a t that is still written may be the best one."""
        for _, end in cues.spans(wording.OPTIMIZED, items):
            for name in {name for node in formulas_in(items[end - 1 : end]) for name in names.mentioned(node)}:
                self._substitute(name, items[end - 1].token)

    def _substitute(self, name: str, at: Token) -> None:
        message = f"{name} is given a value here, so it is not clear what it means in a later step"
        self.substituted[name] = doubt(message, at, cause="a proof substitutes for a symbol and goes on using it")

    def _is_entangled(self, symbol: Term) -> bool:
        """A value for it would also bear on steps that do not show it."""
        users = [each for each in self.context if symbol in each.free and each.op is not Op.NATURAL]
        others = (each for each in users if each.op is not Op.MEMBER or each.args[0] is not symbol)
        return symbol.op is Op.NAMED or any(each.free != {symbol} or each.op is Op.DEFINED for each in others)

    def _range(self, node: Node, subjects: list[str], cue: str, outer: dict[str, Term]) -> bool:
        links, known = self.facts.links(node), self._known()
        old = [name for name in subjects if self.scope.is_declared(name)]
        for name in subjects:
            self.substituted.pop(name, None)
        self.facts.declare(links)
        said = self.facts.formulas(links)
        if any(build.OUTCOME in part.free for formula in said for part in formula.args):
            return False
        if not old and self.scope.usage.indices.isdisjoint(subjects):
            self._constrain(said, node.token, known)
            return True
        for name in (name for name in old if cue in wording.EVERY or self._about(name).isdisjoint(self.hypotheses)):
            if not self._about(name) <= set(said) and not (said and all(map(self.is_implied, said))):
                outer.setdefault(name, self.scope.symbols[name])
                self._replace(name, outer[name].sort, node.token)
        if (assumed := [each for each in self.facts.formulas(links) if not self.is_implied(each)]) or outer:
            ended = (each for each in self.branches.open if each.is_brief and not each.is_sure)
            self.branches.close(next((each for each in ended if are_alternatives(each.assumed, assumed)), None))
            self.branches.open.append(Open("case", node.token, assumed=assumed, is_brief=True))
        return True


def _is_first_use(maths: Maths, items: Sequence[Item], scope: Scope) -> bool:
    """In "Look at the point y = …", a y that nothing has used can only be a name for that point."""
    subjects = set(subject_names(formula_of(maths)))
    earlier = formulas_in(list(takewhile(lambda item: item is not maths, items)))
    is_used = any(subjects & names.mentioned(node) for node in earlier)
    is_new = subjects.isdisjoint({*scope.symbols, *scope.usage.indices})
    return maths.relations == ["="] and bool(subjects) and is_new and not is_used


def _in_order_of_use(items: Sequence[Item], conditions: dict[int, str]) -> list[tuple[Maths, str]]:
    """In "where a = 2b and b = 1", the last comes first."""
    found = [(item, conditions[at]) for at, item in enumerate(items) if at in conditions and isinstance(item, Maths)]
    nodes = formulas_in([maths for maths, cue in found if cue in ("where", "with")])
    is_backwards = any(set(subject_names(later)) & names.mentioned(node) for node, later in pairwise(nodes))
    return found[::-1] if is_backwards else found
