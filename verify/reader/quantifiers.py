"""What "for all" and "with probability at least" make of their clauses."""

from collections.abc import Sequence
from dataclasses import replace

from verify.reader import names, ranging
from verify.reader.assertions import Assertions, with_naturals
from verify.reader.chance import surely
from verify.reader.formulas import Node
from verify.reader.notation import INDEX_LETTERS, ORDERS
from verify.reader.passages import where
from verify.reader.scope import typed_at
from verify.reader.syntax import Body, Clause, has_relation, is_before, subjects_in, subjects_of
from verify.reader.tokens import NotUnderstood, unsupported
from verify.terms import REAL, Op, Space, Term, build
from verify.terms.build import OUTCOME


class Quantifiers(Assertions):
    def bound_names(self, ranges: Sequence[Node]) -> list[str]:
        found: list[str] = []
        for node in ranges:
            for subject in subjects_in(node):
                name = names.name_of(subject)
                if name is None:
                    raise NotUnderstood("“for all” needs a symbol here", subject.token)
                signs = {part.text for part in node.walk()}
                is_placed = "∈" in signs
                if found and not is_placed and has_relation(node) and ":" not in signs and self.scope.is_declared(name):
                    raise NotUnderstood(f"cannot tell whether “for all” reaches {name}", subject.token)
                found.append(name)
        return found

    def guards(self, body: Body) -> list[Term]:
        ranges = [Clause((node,)) for node in body.ranges if has_relation(node)]
        found = []
        for node in body.ranges:
            for subject in subjects_in(node):
                if self._is_counted(name := names.name_of(subject) or "", node, body):
                    found.append(build.natural(self.scope.declare(name, REAL, subject.token)))
        found += [formula for clause in (*ranges, *body.guards) for formula in self._condition(clause)]
        is_random = any(OUTCOME in part.free for formula in found if formula.op is Op.FORALL for part in formula.args)
        if is_random and not body.bound <= self.scope.usage.random:
            raise unsupported("“for all” with a random condition", body.token)
        return with_naturals(found)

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
            for subject in subjects_in(node):
                index = self.scope.symbols.get(names.name_of(subject) or "")
                if index is not None and self.scope.is_index(index):
                    is_written = has_relation(node) or bool(body.guards)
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
        bound = self.bound_names(body.ranges)
        bare = {names.name_of(each) for node in body.ranges if not has_relation(node) for each in subjects_in(node)}
        outer = {name: self.scope.symbols.get(name) for name in bound}
        kept = {
            name: each if name in bare and each is not None and each.op is Op.VARIABLE else None
            for name, each in outer.items()
        }
        doubts = len(self.scope.doubts)
        with self.scope.binding(kept):
            guards = self.guards(body)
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

    def claimed(self, body: Body, hypotheses: Sequence[Term]) -> tuple[list[Term], list[Term]]:
        """The guards of its quantifiers, and what it claims. Their variables stay free, for the proof to use."""
        if body.probability and self._is_within_event(body, body.probability):
            return [], [self._likely(body, body.probability)]
        bound = self.bound_names(body.ranges)
        telling = [each for each in hypotheses if each.op not in (Op.DEFINED, Op.NATURAL)]
        constrained = frozenset().union(*(each.free for each in telling))
        for name in bound:
            known = self.scope.symbols.get(name)
            if known is not None and (known in constrained or known.op is Op.NAMED):
                question = f"“for all {name}” may or may not keep what is assumed of {name}: use another letter"
                if self.scope.choose(f"for all {name}", 2, question, body.ranges[0].token) == 1:
                    if body.probability or not body.clauses:
                        raise NotUnderstood(question, body.ranges[0].token)
                    return [], [self.universal(body, is_claimed=True)]
        guards = self.guards(body)
        if body.probability:
            said = [self._likely(replace(body, ranges=[], guards=[]), body.probability)]
        else:
            said = [formula for clause in body.clauses for formula in self.clause(clause, "claim")]
        guards = list(dict.fromkeys([*guards, *self._starts(body, build.all_of(said))]))
        for name in bound:
            if name in self.scope.symbols:
                self.scope.guessed.pop(self.scope.symbols[name], None)
        if body.clauses and not said:
            raise NotUnderstood("this conclusion states nothing that can be checked", body.token)
        return guards, said

    def _likely(self, body: Body, probability: Node) -> Term:
        """That the clauses, under the body's quantifiers, hold with at least this probability."""
        if any(clause.description for clause in body.clauses):
            raise unsupported("the probability of a description", body.token)
        with self.scope.binding(dict.fromkeys(bound := self.bound_names(body.ranges))):
            guards = self.guards(body)
            said = self.facts.events([link for clause in body.clauses for link in self.links(clause)])
            variables = [self.scope.symbols[name] for name in bound if name in self.scope.symbols]
        if len(variables) < len(bound) or not all(map(self.scope.is_index, variables)):
            raise unsupported("an event about all real numbers or vectors", body.token)
        event = build.forall(variables, build.all_of(said), guards)
        self.facts.expressions.chance.require_known_randomness(event, probability.token)
        least = self.scope.inferring(lambda: self.facts.expressions.term(probability))
        with typed_at(probability.token):
            return surely(build.expectation(build.function(OUTCOME, build.indicator(event))) >= least)

    def _is_within_event(self, body: Body, probability: Node) -> bool:
        """Whether one event has all the cases of "for all", or each case has the probability."""
        first = body.clauses[0].subjects[0].token
        lead = min(first, probability.token, key=where)
        outside = [is_before(node.token, lead) for node in body.ranges]
        if all(outside) or ranging.free_letters(probability).issuperset(self.bound_names(body.ranges)):
            return False
        if any(outside):
            raise unsupported("“for all” on both sides of a probability", probability.token)
        if all(is_before(node.token, first) for node in body.ranges):
            return True
        question = "the probability may be of all the cases together, or of each: put “for all” first"
        return self.scope.choose("within event", 2, question, probability.token) == 0
