"""Whether a step says what the claim says, and formulas as they look on the page.

The outline of a formula keeps its sums, quotients and scalar factors. Each norm, inner product, function value or power
of a sum becomes one symbol. So moving terms about keeps an outline's normal form, and expanding a square does not.
"""

from collections.abc import Hashable, Iterable, Iterator

from verify.kernel.algebra import Algebra, comparison
from verify.kernel.atoms import Atoms
from verify.kernel.polynomial import Polynomial, factorise
from verify.terms import FORMULA, REAL, Op, Space, Term, substitute, unnamed
from verify.terms.build import TRUE, inner, norm, unequal, variable, zero
from verify.terms.ops import RELATIONS

_KEPT = RELATIONS | {Op.AND, Op.OR, Op.NOT, Op.IMPLIES, Op.ADD, Op.SUB, Op.NEG, Op.DIV}
_MARK = "#"  # no reader makes a name with it


def conclusions(claim: Term) -> Iterator[Term]:
    """The relations that it asserts, without their quantifiers and conditions."""
    if claim.op in (Op.FORALL, Op.IMPLIES):
        yield from conclusions(claim.args[1])
    elif claim.op is Op.AND:
        for part in claim.args:
            yield from conclusions(part)
    else:
        yield claim


def successors(formula: Term, context: tuple[Term, ...]) -> list[Term]:
    """With k + 1 for k, for each natural number k of the context."""
    counts = [each.args[0] for each in context if each.op is Op.NATURAL and each.args[0] in formula.free]
    return [substitute(formula, {k: k + 1}) for k in dict.fromkeys(counts)]


class Outlines:
    def __init__(self, *, hides_divisors: bool = False) -> None:
        """A hidden divisor's reciprocal is a symbol too, so that nothing has to be shown to be nonzero."""
        self._hides_divisors = hides_divisors
        self._algebra = Algebra(Atoms())
        self._symbols: dict[Hashable, Term] = {}

    def of(self, term: Term) -> Term:
        op, args = term.op, term.args
        if op is Op.NAMED and term.sort == REAL:
            return self.of(args[0])
        if op in (Op.VARIABLE, Op.NUMBER, Op.ZERO):
            return term
        if op is Op.DIV and self._hides_divisors and args[1].free:
            return self._symbol(("reciprocal", self._algebra.value(args[1])), args[1]) * self.of(args[0])
        if op in _KEPT or (op is Op.MUL and (not all(map(_is_sum, args)) or _is_scaling(term))):
            return Term(op, tuple(map(self.of, args)))
        if op is Op.POW and args[1].op is Op.NUMBER and not _is_sum(args[0]):
            return self.of(args[0]) ** args[1]
        if isinstance(term.sort, Space) and self._algebra.value(term).is_zero():
            return zero(term.sort)
        if op is Op.NORM and isinstance(args[0].sort, Space):
            return norm(self._symbol(("norm", self._algebra.value(inner(args[0], args[0]))), args[0]))
        if op is Op.INNER and self._algebra.value(args[0]) == self._algebra.value(args[1]):
            return self.of(norm(args[0])) ** 2
        if term.sort == FORMULA:
            return self._symbol(self._algebra.form(term), term) > 0
        if not isinstance(term.sort, Space):
            return term
        value = self._algebra.value(term)
        return -self._symbols[-value, term.sort] if (-value, term.sort) in self._symbols else self._symbol(value, term)

    def _symbol(self, key: Hashable, term: Term) -> Term:
        sort = REAL if term.sort == FORMULA else term.sort
        return self._symbols.setdefault((key, sort), variable(f"s{_MARK}{len(self._symbols)}", sort))

    def restates(self, step: Term, claim: Term) -> bool:
        """Whether they differ only by moving terms, and by a factor of constants."""
        if comparison(step) is None or comparison(claim) is None:
            return self._algebra.form(step) == self._algebra.form(claim)
        if self._factored(step) - self._factored(claim):
            return False
        return step is claim or _proportional(self.of(step), self.of(claim))

    def symbols(self, formulas: Iterable[Term]) -> set[Term]:
        """The norms, inner products and so on that they show."""
        return {free for each in formulas for free in self.of(each).free if _MARK in free.name}

    def moves(self, step: Term, claim: Term) -> bool:
        """Whether they differ only by moving terms, and by a number as a factor."""
        first, second = self.of(step), self.of(claim)
        algebra = _algebra(first, second)
        own, other = _difference(first, algebra), _difference(second, algebra)
        return not own.terms or not other.terms or own.monic() == other.monic()

    def _factored(self, relation: Term) -> set[Hashable]:
        """Its products with a sum, if it has only scalar symbols: there, factoring is the work of a proof."""
        if any(free.sort != REAL for free in relation.free):
            return set()
        products = [each for each in relation.subterms() if each.op is Op.MUL and each not in relation.args]
        factored = [each for each in products if any(map(_is_sum, each.args)) and all(arg.free for arg in each.args)]
        return set(map(self._algebra.value, factored))

    def of_sides(self, term: Term) -> Term:
        """Coarser still: each side of a relation is one symbol, so that only transitivity is left."""
        if term.op in _KEPT and term.sort == FORMULA:
            return Term(term.op, tuple(map(self.of_sides, term.args)))
        outline = self.of(term)
        if not isinstance(term.sort, Space) or not outline.free:
            return outline
        return self._symbol(("side", self._algebra.value(outline)), term)

    def is_idle(self, step: Term) -> bool:
        """Whether it only moves terms about, or gives the sign of one product."""
        if step is TRUE or comparison(step) is None:
            return step is TRUE
        if self._factored(step):
            return False
        outline = self.of(step)
        difference = _difference(outline, _algebra(outline))
        return not difference.terms or (len(difference.terms) == 1 and _is_sign_of_squares(step))


def equivalent(step: Term, claim: Term) -> bool:
    """Whether they are the same once every definition and square is written out."""
    return comparison(step) is not None and comparison(claim) is not None and _proportional(step, claim)


def _is_sign_of_squares(step: Term) -> bool:
    return not any(map(_is_sum, step.subterms())) and all(each.op is not Op.INNER for each in step.subterms())


def _is_scaling(product: Term) -> bool:
    """Constants times something else, as in (1 - q)(f(x) - f(y))."""
    return len({all(free.sort == REAL for free in each.free) for each in product.args}) > 1


def _is_sum(term: Term) -> bool:
    return unnamed(term).op in (Op.ADD, Op.SUB)


def _algebra(*formulas: Term) -> Algebra:
    """One that divides freely."""
    algebra = Algebra(Atoms())
    for term in reversed([term for formula in formulas for term in formula.subterms() if term.op is Op.DIV]):
        algebra = algebra.knowing(unequal(term.args[1], 0))
    return algebra


def _difference(relation: Term, algebra: Algebra) -> Polynomial:
    compared = comparison(relation)
    return algebra.value(compared[1]).numerator if compared and isinstance(compared[1].sort, Space) else Polynomial({})


def _proportional(first: Term, second: Term) -> bool:
    algebra = _algebra(first, second)
    constants = {free for free in first.free | second.free if free.sort == REAL and _MARK not in free.name}
    atoms = {atom for each in constants for atom in algebra.value(each).atoms()}

    def essence(relation: Term) -> set[Polynomial]:
        factors = [factor.monic() for factor, _ in factorise(_difference(relation, algebra))[1]]
        return {each for each in factors if not each.atoms() <= atoms} or {f for f in factors if len(f.terms) > 1}

    return essence(first) == essence(second) != set()
