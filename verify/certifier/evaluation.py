"""The value of a term at an instance. Whatever is undefined raises `NotCertified`."""

from __future__ import annotations

from collections.abc import Callable, Mapping
from itertools import pairwise

from flint import arb, fmpq, fmpq_mpoly

from verify.certifier import bounds, numbers
from verify.certifier.calculus import applied, derivative, without_root
from verify.certifier.instance import Function, Functions, Instance, Profile, Sequence
from verify.certifier.intervals import LINE, ONE, ZERO, Box, Quadratic, finite
from verify.certifier.matrices import (
    Matrix,
    Vector,
    added,
    diagonal,
    dot,
    entries,
    operator_norm,
    product,
    scaled,
    total,
    transpose,
)
from verify.certifier.numbers import NotCertified, Number
from verify.certifier.polynomials import Split, monomials, on_cells, separated, settled, side, unknowns
from verify.printing import text
from verify.terms import REAL, Map, Op, Operator, Term, is_opaque, unnamed
from verify.terms.build import codomain_of, domain_of, fresh

INTEGRAL_STRIPS = 256  # for an integrand that is no spline; the enclosure's width falls as their number grows
INNER_STRIPS = 16  # for an integral that is enclosed again on each strip of another

MAX_INDEX = 2000  # of a sequence or a sum
MAX_EVALUATIONS = 200_000  # of subterms at one instance, which bounds sums within sums
ENTRIES_PER_EVALUATION = 8  # a longer vector or matrix counts as several
MAX_TERM_BITS = 4000  # a longer term of a recurrence becomes a ball


class Scope:
    """Values are matrices: a vector is a column, and a scalar is 1×1.

    `reasoned` gives the values that take an argument rather than a computation, such as infima and limits.
    """

    def __init__(self, instance: Instance, reasoned: Callable[[Scope, Term], Vector]) -> None:
        self.instance, self.reasoned, self.root = instance, reasoned, self
        self._terms: dict[Term, list[Vector]] = {}  # of sequences, as far as they were needed
        self._extending: set[Term] = set()  # the sequences whose next term is being computed
        self.outer: Scope | None = None
        self.bound: Mapping[Term, Vector] = {}
        self.cell: Box = ()  # where the bound coordinates range, if they are unknowns
        self._known: dict[Term, Matrix] = {}
        self._evaluations = 0  # the root counts those of every scope

    def binding(self, values: Mapping[Term, Vector], cell: Box = ()) -> Scope:
        if cell and self.cell:
            raise NotCertified("quantifiers and integrals are nested too deeply")
        inner = Scope(self.instance, self.reasoned)
        inner.outer, inner.bound, inner.cell = self, values, cell or self.cell
        inner.root = self.root
        return inner

    def around(self, term: Term) -> Scope:
        """The outermost scope in which the term has the same meaning."""
        return self.outer.around(term) if self.outer and term.free.isdisjoint(self.bound) else self

    def scalar(self, term: Term) -> Number:
        return self.matrix(term)[0][0]

    def vector(self, term: Term) -> Vector:
        return entries(self.matrix(term))

    def matrix(self, term: Term) -> Matrix:
        scope = self.around(term)
        if term not in scope._known:
            self.root._evaluations += 1
            if self.root._evaluations > MAX_EVALUATIONS:
                raise NotCertified("the evaluation is too long")
            try:
                value = scope._evaluate(term)
            except TypeError:  # FLINT's answer to a polynomial times a ball
                if not scope.cell:
                    raise
                raise NotCertified("a polynomial has an irrational coefficient") from None
            self.root._evaluations += sum(map(len, value)) // ENTRIES_PER_EVALUATION
            scope._known[term] = tuple(tuple(numbers.within_limits(settled(x)) for x in row) for row in value)
        return scope._known[term]

    def function(self, f: Term) -> Function:
        """A function as a member of the family. A formula must be linear, a real sum of quadratics, or a spline."""
        if is_opaque(f):
            return self._function_variable(f)
        u, count = fresh("u", domain_of(f), f), self.instance.dimension(domain_of(f))

        def on(cell: Box) -> Vector:
            return self.around(f).binding({u: unknowns(count)}, cell).vector(applied(f, u))

        try:
            value = on((LINE,) * count)
        except Split:
            if count > 1 or codomain_of(f) != REAL:
                raise NotCertified("a function given by a formula has several pieces") from None
            return Function((_joined(dict(on_cells((LINE,), lambda cell: (cell[0][0], on(cell)[0])))),), ((ONE,),))
        rows = [row for x in value if (row := separated(x, count))]
        if rows and codomain_of(f) == REAL:
            return Function(tuple(map(Profile, rows[0])), ((ONE,) * count,))
        if len(rows) == len(value) and all(c == 0 == a for row in rows for c, _, a in row):
            return Function((Profile((ZERO, ONE, ZERO)),) * count, tuple(tuple(b for _, b, _ in r) for r in rows))
        raise NotCertified("a function given by a formula is neither linear nor a sum of quadratics")

    def _evaluate(self, term: Term) -> Matrix:
        value, size = self.matrix, self.instance.dimension
        match term.op, term.args:
            case Op.VARIABLE, _:
                return self._variable(term)
            case Op.NAMED | Op.COLUMN, (a,):
                return value(a)
            case Op.ZERO, _ if isinstance(term.sort, Operator):
                return ((ZERO,) * size(term.sort.domain),) * size(term.sort.codomain)
            case Op.ZERO, _:
                return ((ZERO,),) * size(term.data)
            case Op.IDENTITY, _:
                return diagonal([ONE] * size(term.data))
            case Op.ADD, (a, b):
                return added(value(a), value(b))
            case Op.SUB, (a, b):
                return added(value(a), scaled(-1, value(b)))
            case Op.NEG, (a,):
                return scaled(-1, value(a))
            case Op.MUL, (c, a):
                return scaled(self.scalar(c), value(a))
            case Op.DIV, (a, c):
                return scaled(numbers.reciprocal(self.scalar(c)), value(a))
            case Op.TUPLE, parts:
                return tuple((self.scalar(part),) for part in parts)
            case Op.ADJOINT, (a,):
                return transpose(value(a))
            case Op.APPLY, (f, point) if isinstance(f.sort, Map):
                if not is_opaque(f):
                    return value(applied(f, point))
                if isinstance(sequence := self.instance.values.get(unnamed(f)), Sequence):
                    return _column(self.root._term(unnamed(f), sequence, self._index(point)))
                return product(self._function_variable(f).mixing, _column(self._profiles(f, bounds.VALUE, point)))
            case Op.APPLY | Op.COMPOSE, (a, b):
                return product(value(a), value(b))
            case Op.GRADIENT, (f, point):
                return transpose(self._jacobian(f, point))
            case Op.JACOBIAN, (f, point):
                return self._jacobian(f, point)
            case Op.INTEGRAL, (f, lower, upper):
                return self._integral(f, self.scalar(lower), self.scalar(upper))
            case Op.SUM, (f, first, last):
                i, indices = fresh("i", REAL, f), range(self._index(first), self._index(last + 1))
                summands = [self.binding({i: (fmpq(m),)}).vector(applied(f, i)) for m in indices]
                return _column([total(each[j] for each in summands) for j in range(size(codomain_of(f)))])
            case Op.INDICATOR | Op.INFIMUM | Op.LIMIT | Op.PROJECTION | Op.PROX, _:
                return _column(self.reasoned(self, term))
        return ((self._real(term),),)

    def _index(self, term: Term) -> int:
        value = self.scalar(term)
        if not isinstance(value, fmpq) or value.q != 1 or not 0 <= value <= MAX_INDEX:
            raise NotCertified(f"an index is not a natural number up to {MAX_INDEX}")
        return int(value.p)

    def _term(self, x: Term, sequence: Sequence, index: int) -> Vector:
        if (rule := sequence.rule) is None:
            return sequence.start[min(index, len(sequence.start) - 1)]
        known = self._terms.setdefault(x, list(sequence.start))
        while len(known) <= index:
            if x in self._extending:  # a limit in the recurrence looks at the far terms of every sequence
                raise NotCertified(f"the recurrence of {x.name} needs its own later terms")
            inner = self.binding({rule.index: (fmpq(len(known) - rule.offset),)})
            self._extending.add(x)
            try:
                value = inner._least_slopes(*rule.value.args) if rule.allows_kinks else inner.vector(rule.value)
            finally:
                self._extending.remove(x)
            known.append(tuple(numbers.ball(x) if numbers.bits(x) > MAX_TERM_BITS else x for x in value))
        return known[index]

    def _least_slopes(self, f: Term, point: Term) -> Vector:
        return tuple(map(bounds.least_slope, self.function(f).profiles, self.vector(point)))

    def _real(self, term: Term) -> Number:
        match term.op, term.args:
            case Op.NUMBER, _:
                return term.data
            case Op.PI, _:
                return arb.pi()
            case Op.POW, (base, exponent):
                if (squared := without_root(term)) is not None:
                    return self.scalar(squared)
                if isinstance(n := self.scalar(exponent), fmpq) and n.q == 1:
                    return numbers.integer_power(self.scalar(base), int(n.p))
                return numbers.power(self.scalar(base), self.scalar(exponent))
            case Op.ELEMENTARY, (a,):
                return numbers.elementary(term.data, self.scalar(a))
            case Op.MAX | Op.MIN, (a, b):
                x, y = self.scalar(a), self.scalar(b)
                return (x + y + (1 if term.op is Op.MAX else -1) * self._absolute(x - y)) * fmpq(1, 2)
            case Op.INNER, (a, b):
                return dot(self.vector(a), self.vector(b))
            case Op.NORM, (a,):
                rows, flat = self.matrix(a), self.vector(a)
                if len(flat) == 1:
                    return self._absolute(flat[0])
                if len(flat) in (len(rows), len(rows[0])):
                    return numbers.root_of_squares(dot(flat, flat))
                return operator_norm(rows)
        raise NotCertified(f"{term.op.value} has no value")

    def _variable(self, term: Term) -> Matrix:
        if term in self.bound:
            return _column(self.bound[term])
        if term in self.instance.definitions:
            return self.matrix(self.instance.definitions[term])
        value = self.instance.values.get(term)
        if not isinstance(value, tuple):
            raise NotCertified(f"{term.name} has no value")
        return value if isinstance(term.sort, Operator) else _column(value)

    def _function_variable(self, f: Term) -> Function:
        f = unnamed(f)
        if f.op is Op.AT and isinstance(members := self.instance.values.get(f.args[0]), Functions):
            return members.start[min(self._index(f.args[1]), len(members.start) - 1)]
        if not isinstance(given := self.instance.values.get(f), Function):
            raise NotCertified(f"{text(f)} has no value")
        return given

    def _absolute(self, x: Number) -> Number:
        return abs(x) if isinstance(x, arb) else side(x, self.cell) * x

    def _profiles(self, f: Term, order: int, point: Term) -> list[Number]:
        pairs = zip(self._function_variable(f).profiles, self.vector(point), strict=True)
        return [self._profile(profile, order, t) for profile, t in pairs]

    def _profile(self, profile: Profile, order: int, t: Number) -> Number:
        if not isinstance(t, fmpq_mpoly):
            return bounds.profile_at(profile, order, t)
        if profile.amplitude != 0:
            raise NotCertified("a wave is not a polynomial")
        piece = next(q for (_, end), q in profile.pieces if end is None or side(end - t, self.cell) > 0)
        c, b, a = bounds.differentiated(piece, order)
        return c + t * (b + t * a)

    def _jacobian(self, f: Term, point: Term) -> Matrix:
        if is_opaque(f):
            if self._function_variable(f).has_kink:
                raise NotCertified("a function with a kink has no derivative")
            return product(self._function_variable(f).mixing, diagonal(self._profiles(f, bounds.SLOPE, point)))
        self.matrix(applied(f, point))  # it must be defined
        return self.matrix(derivative(f, point))

    def _integral(self, f: Term, lower: Number, upper: Number) -> Matrix:
        """Over s ∈ [0, 1], with t = lower + s·(upper − lower). Success shows that the integrand is bounded."""
        t, length = fresh("t", REAL, f), upper - lower
        if self.cell:
            raise NotCertified("quantifiers and integrals are nested too deeply")

        def exactly(cell: Box) -> Vector:
            a, b = map(finite, cell[0])
            value = self.binding({t: (settled(lower + length * unknowns(1)[0]),)}, cell).vector(applied(f, t))
            powers = ([(len(factors) + 1, c) for factors, c in monomials(x)] for x in value)
            return tuple(total(c * (b**n - a**n) / n for n, c in terms) for terms in powers)

        def enclosed(a: fmpq, b: fmpq) -> Vector:
            value = self.binding({t: (lower + length * numbers.between(a, b),)}).vector(applied(f, t))
            return tuple(x * (b - a) for x in value)

        try:
            if not isinstance(lower, fmpq) or not isinstance(length, fmpq):
                raise NotCertified("the limits are irrational")
            parts = list(on_cells(((ZERO, ONE),), exactly))
        except NotCertified:
            is_inner = any(isinstance(x, arb) for value in self.bound.values() for x in value)
            count = INNER_STRIPS if is_inner else INTEGRAL_STRIPS
            parts = [enclosed(*ends) for ends in pairwise(fmpq(i, count) for i in range(count + 1))]
        return _column([length * total(coordinate) for coordinate in zip(*parts, strict=True)])


def _joined(pieces: Mapping[fmpq | None, Number]) -> Profile:
    """From polynomials, by the left ends of their cells. The cells are closed, so neighbours agree where they meet."""
    knots, quadratics = sorted(knot for knot in pieces if knot is not None), list[Quadratic]()
    for start in None, *knots:
        if (parts := separated(pieces[start], 1)) is None:
            raise NotCertified("a piece of a function given by a formula is not quadratic")
        quadratics += parts
    joints = list(zip(knots, pairwise(quadratics), strict=True))
    weights = [(knot, (after[1] - before[1]) / 2 + (after[2] - before[2]) * knot) for knot, (before, after) in joints]
    c, b, a = quadratics[0]
    first = c - total(knot * weight for knot, weight in weights), b + total(weight for _, weight in weights), a
    bends = tuple((knot, 2 * after[2]) for knot, (_, after) in joints)
    return Profile(first, bends, kinks=tuple(kink for kink in weights if kink[1] != 0))


def _column(vector: Vector | list[Number]) -> Matrix:
    return tuple((x,) for x in vector)
