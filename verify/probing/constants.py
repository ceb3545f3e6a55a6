"""Finds the constant that a user names, and states the claim for other values of it."""

import re
from dataclasses import dataclass
from fractions import Fraction

from flint import fmpq

from verify.printing import symbol_name, text
from verify.probing.edits import Place, literal, places
from verify.probing.variants import Variant, editable
from verify.properties import constant_value
from verify.terms import REAL, Lemma, Op, Term, as_term
from verify.terms.build import all_of, conjuncts
from verify.terms.ops import BINDERS

NUMBER = re.compile(r"(-?(?:\d{1,30}\.?\d{0,30}|\.\d{1,30}))(?:/(\d{1,30}))?(?:@(\d{1,4}))?")
MOST_SUGGESTIONS = 12


class UnknownConstant(ValueError):
    """With what the user might have meant."""


@dataclass(frozen=True)
class Constant:
    """A number at one place, or a symbol wherever the claim shows it. A symbol's hypotheses stay as they are."""

    name: str
    lemma: Lemma
    start: Fraction  # as written, or the factor 1
    symbol: Term | None = None
    place: Place | None = None
    hypothesis: Term | None = None  # which holds the place, unless a part of the claim does

    @property
    def is_factor(self) -> bool:
        return self.symbol is not None and constant_value(self.symbol) is None

    def at(self, value: Fraction) -> Variant:
        """Parts of the claim that do not hold the constant are left out."""
        number, original = as_term(fmpq(value.numerator, value.denominator)), Variant(self.lemma)
        if self.place is not None:
            changed = self.place.holding(number)
            return (
                original.claiming(changed)
                if self.hypothesis is None
                else original.with_hypothesis(self.hypothesis, changed)
            )
        new = number
        if self.symbol is not None and self.is_factor:
            new = self.symbol if value == 1 else number * self.symbol
        parts = [part for part in conjuncts(self.lemma.claim) if self.symbol in _terms(part)]
        return original.claiming(all_of(self._replaced(part, new) for part in parts))

    def _replaced(self, term: Term, new: Term) -> Term:
        if term is self.symbol:
            return new
        if term.op in (Op.NAMED, Op.NATURAL) or (term.op in BINDERS and term.args[0] is self.symbol):
            return term
        return Term(term.op, tuple(self._replaced(arg, new) for arg in term.args), term.data)


def find_constant(lemma: Lemma, name: str) -> Constant:
    """`name` is a symbol, a number, or a number and which of its occurrences, as in 2@3."""
    typed = "".join(name.replace("−", "-").split())
    numbers = _numbers(lemma)
    if (match := NUMBER.fullmatch(typed)) and int(match[2] or 1):
        value = Fraction(match[1]) / int(match[2] or 1)
        found = [(place, hypothesis) for place, hypothesis in numbers if _fraction(literal(place.term)) == value]
        if match[3]:
            chosen = [each for n, each in enumerate(found, 1) if n == int(match[3])]
        else:
            chosen = [each for each in found if each[1] is None] or found  # the claim goes before the hypotheses
        written = typed.partition("@")[0]
        if len(chosen) == 1:
            return Constant(written, lemma, value, place=chosen[0][0], hypothesis=chosen[0][1])
        if found:
            choices = (
                f"{written}@{n} in {text((place.parent or place).term)}" for n, (place, _) in enumerate(found, 1)
            )
            raise UnknownConstant(f"say which {written} of {lemma.id} is meant: {'; '.join(choices)}")
    symbols = [*dict.fromkeys(term for term in _terms(lemma.claim) if _is_symbol(term, lemma.claim))]
    for symbol in symbols:
        if _spelling(symbol.name) == _spelling(typed):
            start = _fraction(constant_value(symbol))
            return Constant(symbol_name(symbol.name), lemma, Fraction(1) if start is None else start, symbol)
    names = [*dict.fromkeys([*map(text, symbols), *(text(place.term) for place, _ in numbers)])][:MOST_SUGGESTIONS]
    raise UnknownConstant(f"{lemma.id} has no constant {name!r}" + (f"; it has {', '.join(names)}" if names else ""))


def _numbers(lemma: Lemma) -> list[tuple[Place, Term | None]]:
    """Each with its hypothesis, those of the claim first. An exponent is not a constant."""
    formulas: list[tuple[Term, Term | None]] = [(part, None) for part in conjuncts(lemma.claim)]
    formulas += [(editable(each), each) for each in Variant(lemma).hypotheses]
    return [
        (place, hypothesis)
        for formula, hypothesis in formulas
        for place in places(formula)
        if literal(place.term) is not None and not place.is_exponent
    ]


def _terms(formula: Term) -> list[Term]:
    return [place.term for place in places(formula)]


def _is_symbol(term: Term, claim: Term) -> bool:
    return term.op in (Op.VARIABLE, Op.NAMED) and term.sort == REAL and term.free <= claim.free


def _spelling(name: str) -> str:
    """The same for `lambda_F`, `\\lambda_{F}` and `λ_F`."""
    return symbol_name(re.sub(r"[\\{}$]", "", name))


def _fraction(value: fmpq | None) -> Fraction | None:
    return None if value is None else Fraction(int(value.p), int(value.q))
