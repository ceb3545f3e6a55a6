"""What a sum or an expectation runs over."""

from collections.abc import Iterator
from dataclasses import dataclass

from verify.kernel import Proof
from verify.prover import derive
from verify.prover.context import Context
from verify.terms import OUTCOMES, REAL, Op, Term, as_term
from verify.terms.build import all_of, function, natural
from verify.terms.ops import BINDERS

AVERAGES = (Op.SUM, Op.EXPECTATION)


@dataclass(frozen=True)
class Range:
    limits: tuple[Term, ...]  # none for an expectation
    index: Term

    def total(self, body: Term) -> Term:
        return Term(Op.SUM if self.limits else Op.EXPECTATION, (function(self.index, body), *self.limits))

    def count(self) -> Term:
        return self.limits[1] + 1 - self.limits[0] if self.limits else as_term(1)

    def within(self) -> Term:
        i = self.index
        return all_of([natural(i), self.limits[0] <= i, i <= self.limits[1]] if self.limits else [])

    def monotone(self, body: Term) -> Proof:
        f = function(self.index, body)
        if self.limits:
            return derive.rule("sum-monotone", phi=f, a=self.limits[0], b=self.limits[1])
        return derive.rule("mean-monotone", Z=f)

    def telescope(self, potential: Term) -> Proof:
        return derive.rule("telescope", gamma=function(self.index, potential), a=self.limits[0], b=self.limits[1])


def outside_binders(term: Term) -> Iterator[Term]:
    yield term
    if term.op not in BINDERS:
        for arg in term.args:
            yield from outside_binders(arg)


def averages_in(terms: list[Term]) -> list[Term]:
    return list(dict.fromkeys(part for term in terms for part in outside_binders(term) if part.op in AVERAGES))


def ranges(context: Context, terms: list[Term]) -> Iterator[tuple[Range, list[Term]]]:
    """Each with the averages over it that the terms hold."""
    groups: dict[object, list[Term]] = {}
    for term in averages_in(terms):
        groups.setdefault(tuple(map(context.value, term.args[1:])), []).append(term)
    for first, *others in groups.values():
        index = context.search.fresh("i", REAL) if first.op is Op.SUM else context.search.fresh("ω", OUTCOMES)
        yield Range(first.args[1:], index), [first, *others]
