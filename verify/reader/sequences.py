"""What sentences say of sequences: recurrences, and the ranges that an index has when none is written."""

from collections.abc import Iterable, Sequence

from verify import properties
from verify.properties import constant_value
from verify.reader import chance, domains, names, spans
from verify.reader.facts import Facts, Link
from verify.reader.formulas import Node
from verify.reader.notation import LISTED_INDEX
from verify.reader.tokens import Token, Unread, unsupported
from verify.reader.usage import indexed
from verify.terms import REAL, Op, Sort, Space, Term, as_term, build
from verify.terms.build import OUTCOME


class Sequences:
    def __init__(self, facts: Facts) -> None:
        self.facts, self.scope, self.usage = facts, facts.scope, facts.scope.usage

    def _defined_by(self, link: Link) -> str | None:
        name = self.usage.subject(link.left) or ""
        return name if link.sign.text in ("=", ":=") and name in self.usage.sequences else None

    def is_recurrence(self, links: Sequence[Link]) -> bool:
        return bool(links) and all(map(self._defined_by, links))

    def named(self, links: Sequence[Link]) -> Term | None:
        """The definition of a new sequence by one formula for its terms, as in V_k = f(x_k) − f*."""
        name = self._defined_by(links[0]) if len(links) == 1 else None
        term = indexed(links[0].left) if name else None
        if not name or not term or term[1].kind != "letter" or name in self.scope.symbols.keys() | self.usage.random:
            return None
        if len(self.usage.equations.get(name, ())) > 1 or self._is_recursive(name, links[0].right):
            return None
        index = build.variable(term[1].text)
        with self.scope.binding({term[1].text: index}):
            value = self.scope.inferring(lambda: self.facts.expressions.term(links[0].right))
        is_captured = any(part.op is Op.NAMED and index in part.free for part in value.subterms())
        if not isinstance(value.sort, Space) or OUTCOME in value.free or is_captured:
            return None
        self.scope.symbols[name] = build.named(name, build.function(index, value))
        return build.defined(self.scope.symbols[name])

    def _is_recursive(self, name: str, right: Node) -> bool:
        return any(self.usage.sequence_of(part) == name for part in right.walk())

    def declare(self, links: Sequence[Link]) -> None:
        """A new sequence has the type that all its equations allow. A written 0 allows any."""
        for link in links:
            if (name := self._defined_by(link)) and not self.scope.is_declared(name):
                rights = [link.right, *self.usage.equations.get(name, ())]
                sorts = (
                    [self.scope.value_sort(name)] if name in self.scope.symbols else [REAL, *self.scope.vector_spaces()]
                )
                fitting = [sort for sort in sorts if self._fits(name, sort, rights, link.left.token)]
                is_fixed = any(not self._is_recursive(name, right) for right in rights)
                if len(fitting) == 1 or (fitting and is_fixed and fitting[0] == REAL):
                    self.scope.declare(name, fitting[0], link.left.token)

    def _fits(self, name: str, sort: Sort, rights: Sequence[Node], at: Token) -> bool:
        with self.scope.trying():
            self.scope.declare(name, sort, at)
            try:
                values = self.scope.inferring(lambda: [self.facts.expressions.term(right) for right in rights])
            except Unread:
                return False
        return all(value.sort == sort or constant_value(value) == 0 for value in values)

    def start(self, link: Link) -> list[Term]:
        """After "Let x_0 ∈ H", x_0 is not random, even if the later terms are."""
        name, term = names.name_of(link.left) or "", indexed(link.left)
        key = self.usage.key(name)
        if key == name or key not in self.usage.driven or not term or term[1].kind != "number":
            return []
        if name in self.scope.symbols or key not in self.scope.symbols or link.sign.text in ("=", ":="):
            return []
        value = self.facts.expressions.term(link.left)
        self.scope.symbols[name] = build.variable(f"{key}init{term[1].text.strip('0') and term[1].text}", value.sort)
        return [chance.surely(build.equal(value, self.scope.symbols[name]))]

    def loose(self, formulas: Iterable[Term]) -> list[Term]:
        """The indices that nothing has declared."""
        free = frozenset().union(*(formula.free for formula in formulas))
        found = [each for each in free if self.scope.is_index(each) and each not in self.scope.symbols.values()]
        ends = {each for _, last, _ in self.scope.spans.values() for each in last.free}
        return sorted((each for each in found if each.name in self.usage.indices and each not in ends), key=str)

    def closed(self, formula: Term, at: Token, *, is_recurrence: bool) -> Term:
        """A hypothesis holds for every index, unless the claim may be about the same one."""
        self._require_random_sides(formula, at)
        if formula.op is Op.DEFINED:
            for index in self.loose([formula]):
                self.scope.declare(index.name, REAL, at)
            domains.require_whole(formula, self.scope)
            return formula
        formula = domains.restricted(formula, self.scope, is_assumed=True)
        for count in self._counts(formula):
            self.scope.declare(count.name, REAL, at)
        loose = self.loose([formula])
        declared = [each for each in formula.free if self.scope.is_index(each) and each not in loose]
        for index in loose + (sorted(_stepped(formula) & set(declared), key=str) if is_recurrence else []):
            is_plain = is_recurrence and not self.usage.is_one_step
            is_open = index in declared or (index.name in self.usage.unquantified - {LISTED_INDEX} and not is_plain)
            is_open |= index.name.isupper() and not is_recurrence  # a capital is usually the last index
            question = f"this may be meant for every {index.name} or for one: write “for all”, or declare {index.name}"
            if not is_open or self.scope.choose(f"every {index.name}", 2, question, at) == 0:
                formula = build.forall([index], formula, [build.natural(index), *self.least(index, formula, at)])
        return formula

    def _counts(self, formula: Term) -> list[Term]:
        """The n of "for all i ∈ [n]" or "the n weights add up to 1" is one number. That of a recurrence may be any."""
        parts = list(formula.subterms())
        if any(part.op is Op.EQ and _is_term(part.args[0]) for part in parts):
            return []
        stepped = {symbol for part in parts if _is_term(part) for symbol in part.args[1].free}
        ends = {part.args[2] for part in parts if part.op is Op.SUM}
        is_equation = any(part.op is Op.EQ for part in parts)
        return [
            each
            for each in self.loose([formula])
            if each not in stepped
            if each.name in self.usage.counts
            or (each in ends and (is_equation or each.name in self.usage.unquantified))
        ]

    def least(self, index: Term, formula: Term, at: Token, *, is_written: bool = False) -> list[Term]:
        """Where an index starts, so that x_{k−1} exists, and where it ends in a finite list."""
        if listed := spans.guards(index, formula, self.scope.spans):
            return [] if is_written else listed
        lags = [
            constant_value(part.args[1].args[1]) or 0
            for part in formula.subterms()
            if _is_term(part) and part.args[1].op is Op.SUB and part.args[1].args[0] is index
        ]
        first = max(lags, default=0) + (0 if is_written else self.scope.first_index(at))
        return [index >= first] if first > 0 else []

    def _require_random_sides(self, formula: Term, at: Token) -> None:
        """An equation would otherwise force what is random to be constant."""
        for part in formula.subterms():
            if (
                part.op is Op.EQ
                and OUTCOME in part.free
                and all(each.op is not Op.CONDITIONAL for each in part.subterms())
            ):
                fixed = [side for side in part.args if OUTCOME not in side.free]
                if any(build.is_sequence(symbol) for side in fixed for symbol in side.free):
                    raise unsupported("a random recurrence whose left side is not the next term alone", at)

    def naturals(self, formulas: Sequence[Term]) -> list[Term]:
        """What goes without saying: an index is a natural number, no list is empty, and a minimum is attained."""
        free = frozenset().union(*(formula.free for formula in formulas))
        found = [build.natural(each) for each in sorted(free, key=str) if self.scope.is_index(each)]
        for first, last, _ in self.scope.spans.values():
            if last in free and first is not as_term(0) and (first <= last) not in formulas:
                found.append(last >= first)
        for f in self.scope.unattained(formulas):
            if f.op is Op.VARIABLE and f not in self.scope.domains:
                found.append(properties.minimizer(f, build.fresh("x_min", build.domain_of(f), *formulas)))
        return [each for each in dict.fromkeys(found) if each not in formulas]


def _is_term(part: Term) -> bool:
    return part.op in (Op.APPLY, Op.AT) and build.is_sequence(part.args[0])


def _stepped(formula: Term) -> set[Term]:
    """The variables in the index on the left of an equation."""
    while formula.op is Op.FORALL:
        formula = formula.args[1]
    left = formula.args[0].subterms() if formula.op is Op.EQ else ()
    return {symbol for part in left if _is_term(part) for symbol in part.args[1].free}


def with_convergence(claim: Term) -> Term:
    """To claim something of a limit is to claim that there is one."""
    match claim.op, claim.args:
        case Op.AND, parts:
            return build.all_of(
                dict.fromkeys(each for part in parts for each in build.conjuncts(with_convergence(part)))
            )
        case Op.FORALL | Op.IMPLIES, (first, body):
            return Term(claim.op, (first, with_convergence(body)))
    limits = [part.args[0] for part in claim.subterms() if part.op is Op.LIMIT and part.free <= claim.free]
    return build.all_of([*map(build.converges, limits), claim])
