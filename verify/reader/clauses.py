"""What a sentence's commands say, as hypotheses."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace
from itertools import pairwise

from verify.reader import names, regions
from verify.reader.facts import Definition, Link
from verify.reader.formulas import Node
from verify.reader.notation import INDEX_LETTERS, ORDERS
from verify.reader.phrasing import formula_of, spoken
from verify.reader.prose import Item, Maths, word_of
from verify.reader.qualities import declares_early, described, makes_linear, meanings
from verify.reader.quantifiers import Quantifiers
from verify.reader.syntax import Body, Clause, has_relation, subjects_in, subjects_of, tail_of
from verify.reader.tokens import Fault, NotUnderstood, Unread, doubt, unsupported
from verify.terms import Term, build

_COUNTS = frozenset("knNT")


def _is_bound_of_number(node: Node) -> bool:
    links = names.links_in(node)
    return bool(links) and all(sign.text in ORDERS or regions.is_interval(right) for _, sign, right in links)


class Clauses(Quantifiers):
    _counts: frozenset[str] = frozenset()  # n, and the letters for a count that stand in an exponent
    _claimed_only: frozenset[str] = frozenset()  # free in a claim, and not introduced by a command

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
        named = {names.name_of(s) for b in commands if not b.ranges for c in b.clauses for s in subjects_of(c)}
        self._claimed_only = frozenset(name for b in claims for name in b.mentioned - b.bound if name not in named)
        usage.indices |= INDEX_LETTERS & {
            names.name_of(each) or "" for node in ranges for each in node.parts("formula")
        }
        listed = [each for each, kinds in said if kinds & {"sequence", "filtration"}]
        nodes = [*(node for clause in clauses for node in clause.nodes), *ranges, *others]
        exponents = [part for node in nodes for part in node.walk() if part.kind == "sup"]
        self._counts = _COUNTS & {"n", *(part.text for each in exponents for part in each.walk())}
        usage.indices -= usage.placed_elsewhere(nodes)
        usage.survey(nodes, listed, self.scope.symbols)
        usage.random.update(
            filter(None, (usage.subject(each) for each, kinds in said if kinds & {"random", "measure"}))
        )
        usage.note_hypotheses([node for body in commands for clause in body.clauses for node in clause.subjects])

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
        indexed = [each for body in bodies if body.bound <= self.scope.usage.indices for each in body.clauses]
        for clause in (*clauses, *(each for each in indexed if each not in clauses)):
            for node in clause.subjects:
                self.declare_types(node)
        for clause in (clause for body in bodies for clause in body.clauses):
            with suppress(Unread):
                for subject in subjects_of(clause) if meanings(clause.description) & {"sequence", "random"} else ():
                    self.descriptions.declare(subject, clause.description)

    def foresee_functions(self, bodies: Sequence[Body], nodes: Sequence[Node]) -> None:
        """A function that only its properties declare is on the space that the statement writes anywhere."""
        for part in (part for node in nodes for part in node.walk() if part.is_name("R") and part.scripts):
            with suppress(Unread):
                self.facts.expressions.space(part)
        clauses = [clause for body in bodies for clause in (*self._unquantified(body), *body.guards)]
        factors = [part.args for node in nodes for part in node.walk() if part.kind == "product"]
        pairs = [pair for each in factors for pair in pairwise(each)]
        self.descriptions.differentiated = {names.name_of(f) for sign, f in pairs if sign.is_name("∇")}
        self._declare_squared_bounds([node for clause in clauses for node in clause.subjects], nodes)
        defined = {each.name for node in nodes for each in self._equations(node)}
        for clause in sorted(clauses, key=lambda each: "subset" not in meanings(each.description)):
            for subject in subjects_of(clause) if declares_early(clause.description) else ():
                if names.mentioned(subject).isdisjoint(defined) and not any(map(has_relation, clause.subjects)):
                    with suppress(Unread):  # it is reported when its sentence is read
                        self.descriptions.declare(subject, clause.description)

    def _declare_squared_bounds(self, assumed: Sequence[Node], nodes: Sequence[Node]) -> None:
        """ "… ≤ σ²" declares σ, if its sign matters nowhere."""
        parts = [part for node in nodes for part in node.walk() if part.kind == "factor"]
        squares = [
            part for part in parts if [(s.kind, s.args[0].atom.text) for s in part.scripts if s.args] == [("sup", "2")]
        ]
        links = names.links_in(*assumed)
        for _, sign, bound in links:
            if sign.text in ("≤", "<") and bound in squares and bound.atom.kind == "letter":
                uses = [
                    part
                    for node in nodes
                    for part in node.walk()
                    if part.kind == "letter" and part.text == bound.atom.text
                ]
                if len(uses) == sum(each.atom.text == bound.atom.text for each in squares) and not any(
                    names.name_of(left) == bound.atom.text for left, _, _ in links
                ):
                    self.facts.declare_number(bound.atom)

    def _equations(self, node: Node) -> list[Definition]:
        with suppress(Unread):
            return [each for each in map(self.facts.definition, self.facts.links(node)) if each]
        return []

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
            if not isinstance(item, Maths) or word_of(following) == "-":
                continue
            try:
                node = formula_of(item)
            except Unread:
                self.scope.lose(names.letters_in(item.tokens), fault)
                continue
            self.declare_types(node)
            if fault.unsupported or not item.relations or not ORDERS.issuperset(item.relations):
                subjects = [node] if not item.relations else subjects_in(node)
                self.scope.lose((name[0] for each in subjects for name in names.mentioned(each)), fault)

    def _unquantified(self, body: Body) -> list[Clause]:
        bound = {names.name_of(subject) for node in body.ranges for subject in subjects_in(node)}
        return [clause for clause in body.clauses if not bound & self._mentions(clause)]

    def sharing(self, clauses: Sequence[Clause]) -> list[Clause]:
        """In "f : H → ℝ and g : H → ℝ be convex" the description is of both."""
        shared = list(clauses)
        for position in reversed(range(len(shared) - 1)):
            clause, following = shared[position], shared[position + 1]
            is_telling = meanings(following.description) not in ({"number"}, {"constant"})
            if not clause.description and following.description and not following.is_singular and is_telling:
                tails = [tail_of(each.subjects[0]) for each in (clause, following)]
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
        body = self._with_fixed_conditions(body)
        plain = self._unquantified(body)
        quantified = [clause for clause in body.clauses if clause not in plain]
        if len(quantified) == 1 and not body.guards and self._defines_pointwise(body):
            plain, quantified = body.clauses, []
        elif body.ranges and not quantified:
            self.bound_names(body.ranges)
            raise NotUnderstood("nothing here mentions what “for all” ranges over", body.ranges[0].token)
        self._doubt_trailing_range(plain if body.mood == "assume" else [])
        found = [formula for clause in self.sharing(plain) for formula in self.hypotheses(clause, body.mood)]
        if quantified:
            formula = self.universal(replace(body, clauses=quantified), is_claimed=False)
            found.append(self.sequences.closed(formula, body.token, is_recurrence=False))
        return found

    def _with_fixed_conditions(self, body: Body) -> Body:
        """In "… for all k ≥ 0, with η > 0" and "… for all k ≥ 0 and 0 < q < 1", the last formula may be assumed."""
        ranges, fixed = body.ranges[:1], []
        used = replace(body, clauses=[*body.clauses, *(each for each in body.guards if not each.description)]).mentioned
        for node in body.ranges[1:]:
            bound = replace(body, ranges=[node]).bound
            is_fixed = has_relation(node) and bound.isdisjoint(used)
            if not is_fixed and bound <= self._claimed_only and _is_bound_of_number(node):
                question = "“for all” may or may not reach this: put it first, or repeat “for all”"
                is_fixed = self.scope.choose(f"fixed {node}", 2, question, node.token) == 0
            fixed += [Clause((node,))] if is_fixed else []
            ranges += [] if is_fixed else [node]
        bound = replace(body, ranges=ranges).bound
        guards = [each for each in body.guards if bound & replace(body, clauses=[each]).mentioned]
        guards = [each for each in guards if not self._is_assumed_throughout(each, body)]
        fixed += [each for each in body.guards if each not in guards]
        return replace(body, clauses=[*fixed, *body.clauses], ranges=ranges, guards=guards)

    def _is_assumed_throughout(self, guard: Clause, body: Body) -> bool:
        """After a recurrence, "for all k ≥ 0, with η_k > 0" says that every η_k is positive."""
        is_of_terms = any(self.scope.usage.sequence_of(part) for node in guard.subjects for part in node.walk())
        if not is_of_terms or not body.bound <= self.scope.usage.indices:
            return False
        if any(self.sequences.is_recurrence(self.links(each)) for each in body.clauses):
            return True
        question = "this may be assumed for every index, or only select some: state it separately"
        return self.scope.choose(f"throughout {guard.subjects[0]}", 2, question, guard.subjects[0].token) == 0

    def _doubt_trailing_range(self, clauses: Sequence[Clause]) -> None:
        """Many write "f(x) ≥ 0, x ∈ H" for "for all x ∈ H"."""
        used: set[str] = set()
        for link in (link for clause in clauses for link in self.links(clause)):
            if link.sign.text == "∈" and names.name_of(link.left) in used:
                self.scope.doubts.append(doubt("this may mean “for all”: say so, or put it first", link.left.token))
            if link.target is not None:  # what follows a function's type is a list of declarations
                used = set()
            used |= names.mentioned(link.left) | names.mentioned(link.right) if link.sign.text != "∈" else set()

    def hypotheses(self, clause: Clause, mood: str) -> list[Term]:
        """Of a clause with no quantifier, in which an index may need one."""
        links, at = self.links(clause), clause.subjects[0].token
        is_method = any(part.is_name("∇") for link in links for part in link.right.walk())
        is_recurrence = self.sequences.is_recurrence(links) and (is_method or mood in ("let", "define", "where"))
        if is_recurrence and not clause.description and (definition := self.sequences.named(links)) is not None:
            return [self.sequences.closed(definition, at, is_recurrence=False)]
        counted = [] if clause.description else self._counted(links)
        said = self.clause(clause, mood)
        naturals = [build.natural(self.scope.symbols[name]) for name in counted if name in self.scope.symbols]
        return [*naturals, *(self.sequences.closed(each, at, is_recurrence=is_recurrence) for each in said)]

    def _counted(self, links: Sequence[Link]) -> list[str]:
        """ "Let n ≥ 1" may be about a natural number, though nothing has it as an index."""
        found = []
        for link in links if len(links) == 1 else ():
            name = names.name_of(link.left) or ""
            is_new = name in self._counts and name not in self.scope.usage.indices and not self.scope.is_declared(name)
            if is_new and link.sign.text == "≥" and link.right.atom.text.isdigit():
                question = f"{name} may be a natural or a real number: write {name} \\in \\mathbb{{N}} or \\mathbb{{R}}"
                found += [name] if self.scope.choose(f"counted {name}", 2, question, link.left.token) == 0 else []
        return found

    def _defines_pointwise(self, body: Body) -> bool:
        """As in "Define h(u) = … for all u ∈ H"."""
        links = [link for clause in body.clauses for link in self.links(clause)]
        definition = self.facts.definition(links[0]) if len(links) == len(body.ranges) == 1 else None
        if definition is None or list(definition.parameters) != self.bound_names(body.ranges):
            return False
        if body.mood != "define" and (body.mood != "let" or definition.name in self.scope.symbols):
            return False
        ranges = self.facts.links(body.ranges[0]) if has_relation(body.ranges[0]) else []
        return all(link.sign.text == "∈" and self.facts.expressions.space(link.right) for link in ranges)
