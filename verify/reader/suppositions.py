"""What the condition of a case, an induction hypothesis or a contradiction says."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace

from verify.properties import constant_value
from verify.reader import cues, names
from verify.reader import proof_wording as wording
from verify.reader.facts import Link
from verify.reader.formulas import Node
from verify.reader.introductions import Introductions, subject_names
from verify.reader.notation import ORDERS
from verify.reader.phrasing import formula_of, formulas_in
from verify.reader.prose import Item, Maths, Word, word_of
from verify.reader.sentences import parse_sentence
from verify.reader.tokens import NotUnderstood, Token, Unread
from verify.terms import Op, Term, build, ops, substitute


class Suppositions:
    def __init__(self, introductions: Introductions, clauses: Sequence[list[Item]]) -> None:
        self.introductions, self.scope, self.facts = introductions, introductions.scope, introductions.facts
        self._written = "".join(cues.written(items) for items in clauses).replace(" ", "").replace("−", "-")

    def term(self, item: Item) -> Term:
        if not isinstance(item, Maths):
            raise NotUnderstood("a formula is missing here", item.token)
        return self.scope.inferring(lambda: self.facts.expressions.term(formula_of(item)))

    def is_a_case(self, item: Item) -> bool:
        """The words "for t ≥ 0" open one only if t is in use, and "for x ∈ H" never do."""
        for node in formulas_in([item]):
            subjects = subject_names(node)
            is_known = all(self.scope.is_declared(name) or name in self.scope.usage.indices for name in subjects)
            return is_known and all(part.text != "∈" for part in node.walk())
        return False

    def as_supposed(self, items: list[Item], claim: Term | None) -> list[Item]:
        """The words "now let t < 0" open a case, if t is a variable of the claim with no bounds of its own."""
        last = items[-1]
        if claim is None or not cues.starting(wording.RESTRICTING, items) or not isinstance(last, Maths):
            return items
        symbols = [self.scope.symbols.get(name) for name in cues.letters(items)]
        bounded = {symbol for each in self.introductions.hypotheses if each.op in ops.ORDERS for symbol in each.free}
        is_free = all(
            each in claim.free - bounded and not self._is_natural(each) for each in symbols if each is not None
        )
        if not (symbols and None not in symbols and is_free and {*ORDERS, "≠"}.issuperset(last.relations)):
            return items
        return [*items[:-2], Word("suppose", items[-2].token), last]

    def is_start(self, assumed: Sequence[Term]) -> bool:
        """As in k = 0."""
        if len(assumed) != 1 or assumed[0].op is not Op.EQ:
            return False
        return self._is_natural(assumed[0].args[0]) and constant_value(assumed[0].args[1]) is not None

    def is_indexed(self, assumed: Sequence[Term]) -> bool:
        return any(self._is_natural(symbol) for formula in assumed for symbol in formula.free)

    def _is_natural(self, term: Term) -> bool:
        return self.scope.is_index(term) or any(
            each.op is Op.NATURAL and each.args[0] is term for each in self.introductions.hypotheses
        )

    def condition(self, items: list[Item], *, may_be_worded: bool) -> tuple[list[Term], list[Term], list[Item]] | None:
        """What the items start by supposing, the variables that it declares, and the items after it."""
        known = {each for each in self.scope.symbols.values() if each not in self.scope.guessed}
        existing = cues.starting(wording.EXISTING, items)
        try:
            if length := cues.starting(wording.CONDITION, items[existing:]):
                end = existing + length
                said = self._relations(items[:end])
            elif may_be_worded and items and isinstance(items[0], Maths):
                end = next((start for start, _ in cues.spans(wording.END_OF_CONDITION, items)), len(items))
                said = self._worded(items[:end])
            else:
                return None
        except Unread:
            return None
        if any(
            build.OUTCOME in part.free for formula in said for part in formula.subterms() if formula.op is Op.FORALL
        ):
            return None  # it is an event, and need not hold almost surely
        new = [each for each in self.scope.symbols.values() if each not in known and each not in self.scope.guessed]
        return said, [each for each in new if not self.scope.is_index(each)], items[end:]

    def _relations(self, items: Sequence[Item]) -> list[Term]:
        links: list[Link] = []
        for at, item in enumerate(items):
            if isinstance(item, Maths) and item.remarks and any(len(each.items) > 1 for each in item.remarks):
                raise NotUnderstood("this remark is not understood", item.token)
            if isinstance(item, Maths) and item.relations:
                links += self.facts.links(formula_of(item))
            elif isinstance(item, Maths) and word_of(items[at - 1]) not in ("some", "fixed"):
                sign = next(wording.SIGN_WORDS[text] for text in map(word_of, items[at:]) if text in wording.SIGN_WORDS)
                links.append(
                    Link(formula_of(item), Node("RELATION", item.token, sign), Node("number", item.token, "0"))
                )
        self.facts.declare([link for link in links if link.sign.text == "∈" or link.right.kind == "number"])
        said = self.facts.formulas(links)
        return [each for each in said if not self.introductions.is_natural_range(each)]

    def _worded(self, items: Sequence[Item]) -> list[Term]:
        """As in "f is convex"."""
        sentence = parse_sentence([Word("assume", items[0].token), *items])
        if sentence.claim is not None or len(sentence.commands) != 1:
            raise NotUnderstood("this condition is not understood", items[0].token)
        said = self.introductions.clauses.assumed(replace(sentence.commands[0], mood="if"))
        if self.scope.doubts:
            doubts, self.scope.doubts = self.scope.doubts, []
            raise NotUnderstood(doubts[0].message, doubts[0])
        return said

    def hypothesis(self, target: Term | None, at: Maths | None) -> tuple[list[Term], bool]:
        """The target at the index that is named, and whether that is all that the induction may assume."""
        indices = [] if target is None else [each for each in target.free if self._is_natural(each)]
        if target is None or len(indices) != 1:
            return [], False
        [index] = indices
        with suppress(Unread):
            if found := self._index(index, at):
                value, said = found
                context = self.introductions.context
                bounds = [each for each in context if each.free == {index} and each.op in ops.ORDERS]
                said += [substitute(each, {index: value}) for each in (build.natural(index), *bounds, target)]
                is_fixed = target.free <= {index}.union(*(each.free for each in context))
                is_alone = value is index or all(index not in each.free or each.free == {index} for each in context)
                return [each for each in said if not self.introductions.is_implied(each)], is_fixed and is_alone
        return [], False

    def _index(self, index: Term, at: Maths | None) -> tuple[Term, list[Term]] | None:
        """From "k", "k − 1", "k = n", "k ≥ 1" or "k → k + 1", with what it says of k."""
        if at is None:
            goes_up, goes_down = (f"{index.name}{sign}1" in self._written for sign in "+-")
            return None if goes_up == goes_down else (index if goes_up else index - 1, [])
        first, *rest = formula_of(at).parts("chain")
        if len(rest) == 2 and rest[0].text == "=" and names.name_of(first) == index.name:
            first, rest = rest[1], []
        if (name := names.name_of(first)) and name not in self.scope.symbols:
            self.scope.usage.indices.add(name)
        value = self.scope.inferring(lambda: self.facts.expressions.term(first))
        is_passage = not rest or rest[0].text == "→"
        said = [] if is_passage else self.facts.formulas(self.facts.links(formula_of(at)))
        return (value, said) if value.free and all(map(self._is_natural, value.free)) else None

    def divisors(self, items: Sequence[Item]) -> list[tuple[Term, Token]]:
        """To divide by a norm may be to assume that it is not zero."""
        found = []
        for _, end in cues.spans(wording.DIVIDING, items):
            with suppress(Unread):
                divisor = self.term(items[end])
                if any(part.op is Op.NORM for part in divisor.subterms()):
                    found.append((build.unequal(divisor, 0), items[end].token))
        return found
