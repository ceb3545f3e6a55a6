"""What a sentence's clauses and quantifiers say, as hypotheses or as a claim."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace

from verify.properties import constant_value
from verify.reader import names, ranging
from verify.reader.chance import surely
from verify.reader.descriptions import Descriptions, described, makes_linear, meanings
from verify.reader.facts import Definition, Facts, Link, integer
from verify.reader.formulas import Node
from verify.reader.notation import INDEX_LETTERS, ORDERS
from verify.reader.products import applied
from verify.reader.prose import Item, Maths, Word
from verify.reader.scope import Scope, typed_at
from verify.reader.sentences import Body, Clause, formula_of, is_before, spoken
from verify.reader.sequences import Sequences
from verify.reader.tokens import Fault, NotUnderstood, Unread, doubt, unsupported
from verify.terms import REAL, Map, Op, Operator, Space, Term, build
from verify.terms.build import OUTCOME


def subjects_of(clause: Clause) -> list[Node]:
    """What a description is about: x and y in "x, y ∈ H are nonzero", and t in "0 < t < 1 is arbitrary"."""
    return [subject for node in clause.subjects for subject in _subjects(node)]


def _subjects(node: Node) -> list[Node]:
    found = []
    for part in node.parts("formula"):
        sides = part.parts("chain")[::2]
        is_bounded = len(sides) > 1 and part.args[1].text in ORDERS and (len(sides) > 2 or not names.name_of(sides[0]))
        found.append(sides[1] if is_bounded else sides[0])
    return found


def _has_relation(node: Node) -> bool:
    return any(part.kind == "chain" for part in node.parts("formula"))


class Clauses:
    def __init__(self, scope: Scope) -> None:
        self.scope, self.facts = scope, Facts(scope)
        self.descriptions = Descriptions(self.facts)
        self.sequences = Sequences(self.facts)

    def _mentions(self, clause: Clause) -> set[str]:
        if "sequence" in meanings(clause.description):
            return set()
        return set().union(*map(names.mentioned, clause.nodes), *map(self.scope.usage.indices_in, clause.nodes))

    def survey(self, commands: Sequence[Body], claims: Sequence[Body], others: Sequence[Node]) -> None:
        """Finds the indices, the sequences and what is random. `others` has the formulas of unread sentences."""
        usage, bodies = self.scope.usage, [*commands, *claims]
        clauses = [clause for body in bodies for clause in (*body.clauses, *body.guards)]
        said = [(described(each, c.description), meanings(c.description)) for c in clauses for each in subjects_of(c)]
        usage.indices.update(filter(None, (names.name_of(each) for each, kinds in said if "natural" in kinds)))
        ranges = [node for body in bodies for node in body.ranges]
        usage.indices |= INDEX_LETTERS & {
            names.name_of(each) or "" for node in ranges for each in node.parts("formula")
        }
        listed = [each for each, kinds in said if kinds & {"sequence", "filtration"}]
        nodes = [*(node for clause in clauses for node in clause.nodes), *ranges, *others]
        usage.indices -= usage.placed_elsewhere(nodes)
        usage.survey(nodes, listed, self.scope.symbols)
        usage.random.update(
            filter(None, (usage.subject(each) for each, kinds in said if kinds & {"random", "measure"}))
        )
        usage.note_hypotheses([node for body in commands for clause in body.clauses for node in clause.subjects])

    def links(self, clause: Clause) -> list[Link]:
        return [link for node in clause.subjects if _has_relation(node) for link in self.facts.links(node)]

    def foresee(self, bodies: Sequence[Body]) -> None:
        """Types hold throughout a statement, so that the order of its sentences does not matter."""
        clauses = [clause for body in bodies for clause in self._unquantified(body)]
        for clause in self.sharing(clauses):
            if makes_linear(clause.description):
                self.scope.linear.update(filter(None, map(names.name_of, subjects_of(clause))))
        for clause in clauses:
            with suppress(Unread):  # it is reported when its sentence is read
                for subject in subjects_of(clause) if "space" in meanings(clause.description) else ():
                    self.descriptions.declare(subject, clause.description)
        for clause in clauses:
            for node in clause.subjects:
                self.declare_types(node)
        for clause in (clause for body in bodies for clause in body.clauses):
            with suppress(Unread):
                for subject in subjects_of(clause) if meanings(clause.description) & {"sequence", "random"} else ():
                    self.descriptions.declare(subject, clause.description)

    def declare_types(self, node: Node) -> None:
        """Only what names a whole space, such as x ∈ H and f : H → ℝ."""
        with suppress(Unread):
            for link in self.facts.links(node):
                if link.sign.text in (":", "∈", "⊂") and link.right.atom.kind in ("letter", "name"):
                    self.facts.declare([link])

    def salvage(self, items: Sequence[Item], fault: Fault) -> None:
        """An unread sentence still gives the types that it spells out. What it may describe must not be guessed."""
        said = list(spoken(items))
        for item, following in zip(said, [*said[1:], None], strict=False):
            if not isinstance(item, Maths) or (isinstance(following, Word) and following.text == "-"):
                continue
            try:
                node = formula_of(item)
            except Unread:
                self.scope.lose(names.letters_in(item.tokens), fault)
                continue
            self.declare_types(node)
            if fault.unsupported or not item.relations or not ORDERS.issuperset(item.relations):
                subjects = [node] if not item.relations else _subjects(node)
                self.scope.lose((name[0] for each in subjects for name in names.mentioned(each)), fault)

    def _unquantified(self, body: Body) -> list[Clause]:
        bound = {names.name_of(subject) for node in body.ranges for subject in _subjects(node)}
        return [clause for clause in body.clauses if not bound & self._mentions(clause)]

    def sharing(self, clauses: Sequence[Clause]) -> list[Clause]:
        """In "f : H → ℝ and g : H → ℝ be convex" the description is of both."""
        shared = list(clauses)
        for position in reversed(range(len(shared) - 1)):
            clause, following = shared[position], shared[position + 1]
            if not clause.description and following.description and not following.is_singular:
                tails = [
                    [str(part) for part in each.subjects[0].parts("formula")[-1].parts("chain")[1:]]
                    for each in (clause, following)
                ]
                is_adjacent = clause.joined_to is following.subjects[0]
                if is_adjacent and tails[0] and tails[0] == tails[1] and self._is_shared(clause):
                    shared[position] = replace(clause, description=following.description)
                elif is_adjacent and tails[0][:1] == tails[1][:1] == ["RELATION[:]"]:
                    self.scope.doubts.append(
                        doubt("the description may also be of this function", clause.subjects[0].token)
                    )
        return shared

    def _is_shared(self, clause: Clause) -> bool:
        node = clause.subjects[0]
        if node.parts("formula")[-1].parts("chain")[1].text in (":", "⊂"):
            return True
        question = "the description that follows may also be of this: use two sentences"
        return self.scope.choose(f"shared {node}", 2, question, node.token) == 0

    def assumed(self, body: Body) -> list[Term]:
        """The hypotheses that a command makes. It also declares and defines."""
        if body.probability:
            if body.ranges:
                raise unsupported("a hypothesis with both a probability and “for all”", body.token)
            return [self.sequences.closed(self._likely(body, body.probability), body.token, is_recurrence=False)]
        plain = self._unquantified(body)
        quantified = [clause for clause in body.clauses if clause not in plain]
        if body.mood == "define" and len(quantified) == 1 and not body.guards and self._defines_pointwise(body):
            plain, quantified = body.clauses, []
        elif body.ranges and not quantified:
            self._bound_names(body.ranges)
            raise NotUnderstood("nothing here mentions what “for all” ranges over", body.ranges[0].token)
        self._doubt_trailing_range(plain if body.mood == "assume" else [])
        found = [formula for clause in self.sharing(plain) for formula in self.hypotheses(clause, body.mood)]
        if quantified:
            formula = self.universal(replace(body, clauses=quantified), is_claimed=False)
            found.append(self.sequences.closed(formula, body.token, is_recurrence=False))
        return found

    def _doubt_trailing_range(self, clauses: Sequence[Clause]) -> None:
        """Many write "f(x) ≥ 0, x ∈ H" for "for all x ∈ H"."""
        used: set[str] = set()
        for link in (link for clause in clauses for link in self.links(clause)):
            if link.sign.text == "∈" and names.name_of(link.left) in used:
                self.scope.doubts.append(doubt("this may mean “for all”: say so, or put it first", link.left.token))
            used |= names.mentioned(link.left) | names.mentioned(link.right) if link.sign.text != "∈" else set()

    def hypotheses(self, clause: Clause, mood: str) -> list[Term]:
        """Of a clause with no quantifier, in which an index may need one."""
        links, at = self.links(clause), clause.subjects[0].token
        is_recurrence = self.sequences.is_recurrence(links) and mood in ("let", "define", "where")
        if is_recurrence and not clause.description and (definition := self.sequences.named(links)) is not None:
            return [self.sequences.closed(definition, at, is_recurrence=False)]
        return [self.sequences.closed(each, at, is_recurrence=is_recurrence) for each in self.clause(clause, mood)]

    def _likely(self, body: Body, probability: Node) -> Term:
        """That the clauses, under the body's quantifiers, hold with at least this probability."""
        if any(clause.description for clause in body.clauses):
            raise unsupported("the probability of a description", body.token)
        with self.scope.binding(dict.fromkeys(bound := self._bound_names(body.ranges))):
            guards = self._guards(body)
            said = self.facts.events([link for clause in body.clauses for link in self.links(clause)])
            variables = [self.scope.symbols[name] for name in bound if name in self.scope.symbols]
        if len(variables) < len(bound) or not all(map(self.scope.is_index, variables)):
            raise unsupported("an event about all real numbers or vectors", body.token)
        event = build.forall(variables, build.all_of(said), guards)
        self.facts.expressions.chance.require_known_randomness(event, probability.token)
        least = self.scope.inferring(lambda: self.facts.expressions.term(probability))
        with typed_at(probability.token):
            return surely(build.expectation(build.function(OUTCOME, build.indicator(event))) >= least)

    def _defines_pointwise(self, body: Body) -> bool:
        """As in "Define h(u) = … for all u ∈ H"."""
        links = [link for clause in body.clauses for link in self.links(clause)]
        definition = self.facts.definition(links[0]) if len(links) == len(body.ranges) == 1 else None
        if definition is None or list(definition.parameters) != self._bound_names(body.ranges):
            return False
        ranges = self.facts.links(body.ranges[0]) if _has_relation(body.ranges[0]) else []
        return all(link.sign.text == "∈" and self.facts.expressions.space(link.right) for link in ranges)

    def clause(self, clause: Clause, mood: str) -> list[Term]:
        measured = [each.meaning for phrase in clause.description for each in phrase.qualities if each.constant]
        if len(subjects_of(clause)) > 1 and len(set(measured)) < len(measured):
            raise NotUnderstood("cannot tell which constant belongs to which function", clause.subjects[0].token)
        links = self.links(clause)
        found: list[Term] = []
        if mood == "claim":
            if declaration := next((link for link in links if link.sign.text in (":", ":=")), None):
                raise NotUnderstood("a conclusion cannot declare or define", declaration.sign.token)
            found += self.facts.formulas(links)
        elif definitions := self.definitions(clause, mood):
            found += [self.define(definition) for definition in definitions]
        else:
            self.facts.declare(links)
            for subject in subjects_of(clause) if clause.description else ():
                self.descriptions.declare(subject, clause.description)
            self.sequences.declare(links)
            if "random" not in meanings(clause.description) and mood == "let":
                found += [formula for link in links for formula in self.sequences.start(link)]
            found += self.facts.formulas(links)
        for subject in subjects_of(clause) if clause.description else ():
            found += self.descriptions.formulas(subject, clause.description, is_claimed=mood == "claim")
        found = found if mood == "claim" else _with_naturals(found)
        return [self.scope.within_limits(formula, clause.subjects[0].token) for formula in found]

    def definitions(self, clause: Clause, mood: str) -> list[Definition]:
        """Under "Assume", an equation defines only a new symbol. Otherwise it is a hypothesis."""
        links = self.links(clause)
        found = [definition for definition in map(self.facts.definition, links) if definition]
        if mood != "define":
            found = [each for each in found if each.link.sign.text == ":=" or self._introduces(each, mood)]
        if found and len(found) < len(links):
            raise NotUnderstood("a definition and another relation need separate formulas", links[-1].sign.token)
        return found

    def _introduces(self, definition: Definition, mood: str) -> bool:
        if definition.name not in self.scope.symbols:
            return definition.name not in names.mentioned(definition.link.right, bases=False) and (
                mood == "let" or not definition.parameters
            )
        is_formula = bool(definition.parameters) and not any(map(self.scope.is_declared, definition.parameters))
        return mood == "let" and is_formula

    def define(self, definition: Definition) -> Term:
        """A symbol that hypotheses already mention stays a variable, and the definition is an equation about it."""
        name, at = definition.name, definition.link.left.token
        if name in self.scope.spaces:
            raise Unread(f"{name} is a space already", at)
        value, known = self.facts.value(definition), self.scope.symbols.get(name)
        with typed_at(at):
            if known is not None and (
                name in self.scope.used or known.op is Op.NAMED or _is_operator_for(known, value)
            ):
                if known.op is Op.NAMED:
                    raise Unread(f"{name} is defined twice", at)
                self.scope.guessed.pop(known, None)
                if not isinstance(value.sort, Map):
                    return build.equal(known, value)
                point = build.fresh("u", value.sort.domain, known, value)
                return build.forall([point], build.equal(known(point), applied(value, point)))
            if known is not None and known.sort != value.sort:
                raise Unread(f"{name} is declared as {known.sort}, but this is {value.sort}", at)
            self.scope.symbols[name] = build.named(name, value)
            return build.defined(self.scope.symbols[name])

    def _bound_names(self, ranges: Sequence[Node]) -> list[str]:
        found: list[str] = []
        for node in ranges:
            for subject in _subjects(node):
                name = names.name_of(subject)
                if name is None:
                    raise NotUnderstood("“for all” needs a symbol here", subject.token)
                is_placed = any(part.text == "∈" for part in node.walk())
                if found and not is_placed and _has_relation(node) and self.scope.is_declared(name):
                    raise NotUnderstood(f"cannot tell whether “for all” reaches {name}", subject.token)
                found.append(name)
        return found

    def _guards(self, body: Body) -> list[Term]:
        ranges = [Clause((node,)) for node in body.ranges if _has_relation(node)]
        found = []
        for node in body.ranges:
            for subject in _subjects(node):
                if self._is_counted(name := names.name_of(subject) or "", node, body):
                    found.append(build.natural(self.scope.declare(name, REAL, subject.token)))
        found += [formula for clause in (*ranges, *body.guards) for formula in self._condition(clause)]
        if any(OUTCOME in part.free for formula in found if formula.op is Op.FORALL for part in formula.args):
            raise unsupported("“for all” with a random condition", body.token)
        return _with_naturals(found)

    def _is_counted(self, name: str, written: Node, body: Body) -> bool:
        """Whether "for all k ≥ 1" is about natural numbers."""
        if name in self.scope.usage.indices:
            return True
        is_described = any(written in clause.subjects for clause in body.guards)
        is_placed = any(part.text == "∈" for part in written.walk())
        if name not in INDEX_LETTERS or is_placed or is_described or self.scope.is_declared(name):
            return False
        question = f"{name} may range over natural or real numbers: write {name} \\in \\mathbb{{N}} or \\mathbb{{R}}"
        return self.scope.choose(f"counted {name}", 2, question, written.token) == 0

    def _starts(self, body: Body, said: Term) -> list[Term]:
        """Where the quantifier's indices start, if it does not say."""
        found = []
        for node in body.ranges:
            for subject in _subjects(node):
                index = self.scope.symbols.get(names.name_of(subject) or "")
                if index is not None and self.scope.is_index(index):
                    is_written = _has_relation(node) or bool(body.guards)
                    found += self.sequences.least(index, said, subject.token, is_written=is_written)
        return found

    def _condition(self, clause: Clause) -> list[Term]:
        """It declares, but does not define."""
        if clause.description:
            return self.clause(clause, "assume")
        links = self.links(clause)
        self.facts.declare(links)
        return self.facts.formulas(links)

    def universal(self, body: Body, *, is_claimed: bool) -> Term:
        """With variables of its own, whatever their names mean outside it."""
        bound = self._bound_names(body.ranges)
        bare = {names.name_of(each) for node in body.ranges if not _has_relation(node) for each in _subjects(node)}
        outer = {name: self.scope.symbols.get(name) for name in bound}
        kept = {
            name: each if name in bare and each is not None and each.op is Op.VARIABLE else None
            for name, each in outer.items()
        }
        doubts = len(self.scope.doubts)
        with self.scope.binding(kept):
            guards = self._guards(body)
            if len(self.scope.doubts) > doubts:  # without one of its guards, a hypothesis would say too much
                raise NotUnderstood(self.scope.doubts[-1].message, self.scope.doubts.pop())
            said = [
                formula
                for clause in body.clauses
                for formula in (self.clause(clause, "claim") if is_claimed else self._quantified(clause))
            ]
            variables = [self.scope.symbols[name] for name in bound if name in self.scope.symbols]
            guards = list(dict.fromkeys([*guards, *self._starts(body, build.all_of(said))]))
        is_random = any(part.op is Op.FORALL and part.args[0] is OUTCOME for part in said)
        if is_random and not is_claimed and not all(map(self.scope.is_index, variables)):
            # Uncountably many null sets cannot be removed at once.
            raise unsupported("a random hypothesis for all real numbers or vectors", body.ranges[0].token)
        if not all(isinstance(each.sort, Space) for each in variables):
            raise unsupported("“for all” over functions or sets, within a statement", body.ranges[0].token)
        for part in () if is_claimed else build.all_of([*guards, *said]).subterms():
            if part.op is Op.NAMED and not part.free.isdisjoint(variables):
                raise NotUnderstood(f"cannot tell whether “for all” also varies {part.name}", body.ranges[0].token)
        return build.forall(variables, build.all_of(said), guards)

    def _quantified(self, clause: Clause) -> list[Term]:
        """A bare side of an inequality is declared, as it would be outside the quantifier."""
        if clause.description:
            is_of_terms = all(map(self.scope.usage.sequence_of, subjects_of(clause)))
            return self.clause(clause, "assume" if is_of_terms else "claim")
        links = self.links(clause)
        self.facts.declare(
            [link for link in links if link.sign.text in ORDERS or self.scope.usage.sequence_of(link.left)]
        )
        self.sequences.declare(links)
        return self.facts.formulas(links)

    def claimed(self, body: Body, hypotheses: Sequence[Term]) -> tuple[list[Term], Term]:
        """The claim, and the guards of its quantifiers. Their variables stay free, so that the proof can use them."""
        if body.probability and self._is_within_event(body, body.probability):
            return [], self._likely(body, body.probability)
        bound = self._bound_names(body.ranges)
        telling = [each for each in hypotheses if each.op not in (Op.DEFINED, Op.NATURAL)]
        constrained = frozenset().union(*(each.free for each in telling))
        for name in bound:
            known = self.scope.symbols.get(name)
            if known is not None and (known in constrained or known.op is Op.NAMED):
                question = f"“for all {name}” may or may not keep what is assumed of {name}: use another letter"
                if self.scope.choose(f"for all {name}", 2, question, body.ranges[0].token) == 1:
                    if body.probability:
                        raise NotUnderstood(question, body.ranges[0].token)
                    return [], self.universal(body, is_claimed=True)
        guards = self._guards(body)
        if body.probability:
            said = [self._likely(replace(body, ranges=[], guards=[]), body.probability)]
        else:
            said = [formula for clause in body.clauses for formula in self.clause(clause, "claim")]
        guards = list(dict.fromkeys([*guards, *self._starts(body, build.all_of(said))]))
        for name in bound:
            if name in self.scope.symbols:
                self.scope.guessed.pop(self.scope.symbols[name], None)
        if not said:
            raise NotUnderstood("this conclusion states nothing that can be checked", body.token)
        return guards, build.all_of(said)

    def _is_within_event(self, body: Body, probability: Node) -> bool:
        """Whether one event has all the cases of "for all", or each case has the probability."""
        first = body.clauses[0].subjects[0].token
        lead = min(first, probability.token, key=lambda token: (token.line, token.column))
        outside = [is_before(node.token, lead) for node in body.ranges]
        if all(outside) or ranging.free_letters(probability).issuperset(self._bound_names(body.ranges)):
            return False
        if any(outside):
            raise unsupported("“for all” on both sides of a probability", probability.token)
        if all(is_before(node.token, first) for node in body.ranges):
            return True
        question = "the probability may be of all the cases together, or of each: put “for all” first"
        return self.scope.choose("within event", 2, question, probability.token) == 0


def _with_naturals(formulas: Sequence[Term]) -> list[Term]:
    """An integer that is not negative is a natural number, and then "k ≥ 0" says no more."""
    found = list(formulas)
    for formula in formulas:
        if formula.op in (Op.LE, Op.LT, Op.GE, Op.GT):
            lower, number = formula.args if formula.op in (Op.LE, Op.LT) else formula.args[::-1]
            if (least := constant_value(lower)) is not None and least >= 0:
                found = [build.natural(number) if each is integer(number) else each for each in found]
                if least == 0 and formula.op in (Op.LE, Op.GE) and build.natural(number) in found:
                    found.remove(formula)
    return list(dict.fromkeys(found))


def _is_operator_for(known: Term, value: Term) -> bool:
    return isinstance(known.sort, Operator) and isinstance(value.sort, Map)
