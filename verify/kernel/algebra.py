"""The normal form: each scalar or vector as a quotient of polynomials in atoms.

Inner products are expanded by bilinearity, and operators moved across by adjoints, so equal normal
forms mean equal values in every Hilbert space. A step that needs a side condition (cancelling a
divisor, dropping an absolute value, the chain rule) is taken only if a given fact supplies it.
Otherwise the term stays an atom, and the missing condition is noted in `doubts`.
"""

from __future__ import annotations

from collections.abc import Hashable
from copy import copy
from functools import lru_cache

from flint import fmpq

from verify.kernel.atoms import Abstraction, Atoms, Kind, Letter, Opaque
from verify.kernel.calculus import NoRule, chain_rule
from verify.kernel.polynomial import ONE, ZERO, Polynomial, Quotient, factorise
from verify.properties import self_adjoint
from verify.terms import REAL, Map, Op, Operator, Space, Term, body_at, is_opaque, unnamed, value_at
from verify.terms.build import codomain_of, domain_of, elementary, fresh, jacobian
from verify.terms.ops import BINDERS, OPPOSITE, RELATIONS

PLACEHOLDER = "#"
_HALF = Quotient.number(fmpq(1, 2))
_KNOWN_VALUES = {("exp", ZERO): ONE, ("log", ONE): ZERO, ("sin", ZERO): ZERO, ("cos", ZERO): ONE}


@lru_cache(maxsize=1 << 14)
def comparison(formula: Term) -> tuple[Op, Term] | None:
    """A relation, or a negated one, as `difference op 0` with op one of ≥, >, = and ≠."""
    negated = formula.op is Op.NOT
    relation = formula.args[0] if negated else formula
    if relation.op not in RELATIONS or not isinstance(relation.args[0].sort, Space):
        return None
    op = OPPOSITE[relation.op] if negated else relation.op
    left, right = relation.args
    if op in (Op.LE, Op.LT):
        return Op.GE if op is Op.LE else Op.GT, right - left
    return op, left - right


class Algebra:
    def __init__(self, atoms: Atoms) -> None:
        self.atoms = atoms
        self.doubts: dict[Polynomial, bool] = {}  # whose sign would have helped; if True, its being nonzero
        self._facts: tuple[Term, ...] = ()
        self._signs: dict[Polynomial, int] = {}  # sign · polynomial ≥ 0
        self._nonzero: set[Polynomial] = set()
        self._replacements: dict[int, Term] = {}
        self._values: dict[Term, Quotient] = {}

    def knowing(self, fact: Term) -> Algebra:
        """An algebra that also uses this fact. An equation replaces its left side, if that is an atom."""
        if any(free.name.startswith(PLACEHOLDER) for free in fact.free):
            raise ValueError(f"names that start with {PLACEHOLDER} are reserved")
        wiser = copy(self)
        wiser._facts = (*self._facts, fact)
        wiser._signs, wiser._nonzero = dict(self._signs), set(self._nonzero)
        wiser._replacements, wiser._values, wiser.doubts = dict(self._replacements), dict(self._values), {}
        wiser._learn(fact)
        if fact.op in (Op.EQ, Op.HAS):
            for earlier in self._facts:  # their normal forms may have changed
                wiser._learn(earlier)
        wiser.doubts = {}
        return wiser

    def _learn(self, fact: Term) -> None:
        if fact.op is Op.EQ and isinstance(fact.args[0].sort, Space):
            left, right = self.value(fact.args[0]), self.value(fact.args[1])
            if (atom := left.as_atom()) is not None and atom not in right.atoms():
                self._replacements.setdefault(atom, fact.args[1])
        elif (compared := comparison(fact)) is not None and compared[1].sort == REAL:
            constant, factors = self.value(compared[1]).factors()
            if compared[0] in (Op.GT, Op.NE):
                self._nonzero.update(factor for factor, _ in factors)
            if compared[0] in (Op.GT, Op.GE) and len(factors) == 1 and factors[0][1] == 1:
                self._signs[factors[0][0]] = 1 if constant > 0 else -1
        self._values = {}

    def form(self, term: Term) -> Hashable:
        """Of a term of any sort. Terms of one sort with equal forms mean the same."""
        if isinstance(term.sort, Space):
            return term.sort, self.value(term)
        if isinstance(term.sort, Map | Operator):
            return self._abstraction(term)
        term = unnamed(term)
        if term.op is Op.VARIABLE:
            return term
        if term.op in BINDERS:
            placeholder = fresh(PLACEHOLDER, term.args[0].sort, term)
            return term.op, placeholder, self.form(body_at(term, placeholder))
        if (compared := comparison(term)) is not None:
            op, difference = compared[0], self.value(compared[1])
            return op, frozenset({difference, -difference}) if op in (Op.EQ, Op.NE) else difference
        return term.op, term.data, tuple(map(self.form, term.args))

    def value(self, term: Term) -> Quotient:
        """Of a scalar or vector."""
        value = self._values.get(term)
        if value is None:
            value = self._values[term] = self._evaluate(term)
        return value

    def _evaluate(self, term: Term) -> Quotient:
        value, space = self.value, domain_of(term)
        match term.op, term.args:
            case Op.VARIABLE | Op.PI, _:
                return self._atom(Kind.SYMBOL, space, term)
            case Op.NUMBER, _:
                return Quotient.number(term.data)
            case Op.ZERO, _:
                return ZERO
            case Op.NAMED, (a,):
                return value(a)
            case Op.ADD, (a, b):
                return value(a) + value(b)
            case Op.SUB, (a, b):
                return value(a) - value(b)
            case Op.NEG, (a,):
                return -value(a)
            case Op.MUL, (a, b):
                return value(a) * value(b)
            case Op.DIV, (a, b):
                return value(a) * self._reciprocal(value(b))
            case Op.POW, (a, b):
                return self._power(a, value(b))
            case Op.ELEMENTARY, (a,):
                return self._elementary(term.data, a)
            case Op.MAX | Op.MIN, (a, b):
                gap = self._norm(value(a) - value(b))
                return (value(a) + value(b) + (gap if term.op is Op.MAX else -gap)) * _HALF
            case Op.INNER, (a, b):
                return self.inner(value(a), value(b), domain_of(a))
            case Op.NORM, (a,):
                return self._operator_norm(a) if isinstance(a.sort, Operator) else self._norm(value(a))
            case Op.TUPLE, entries:
                return sum((value(entry) * self._atom(Kind.BASIS, space, i) for i, entry in enumerate(entries)), ZERO)
            case Op.APPLY, (f, a) if isinstance(f.sort, Operator):
                return self._act(f, False, value(a))
            case Op.APPLY, (f, a) if is_opaque(f):
                f = unnamed(f)
                parts = (f,) if f.op is Op.VARIABLE else tuple(map(self.form, f.args))
                return self._atom(Kind.VALUE, space, Opaque(f.op, parts), value(a))
            case Op.APPLY, (f, a):
                return value(value_at(f, a))
            case Op.GRADIENT, (f, a):
                return self._act(jacobian(f, a), True, ONE)
            case Op.INFIMUM, (f,):
                return self._atom(Kind.INFIMUM, REAL, self._abstraction(f))
            case Op.PROJECTION | Op.PROX, args:
                return self._atom(Kind[term.op.name], space, *map(self.form, args))
            case Op.INTEGRAL, (f, lower, upper):
                return self._atom(Kind.INTEGRAL, space, self._abstraction(f), value(lower), value(upper))
            case Op.SUM, (f, first, last):
                return self._linear(Kind.SUM, self._abstraction(f), value(first), value(last))
            case Op.EXPECTATION, (f,):
                return self._linear(Kind.EXPECTATION, self._abstraction(f))
            case Op.LIMIT | Op.CLASS, (f,):
                return self._atom(Kind[term.op.name], space, self._abstraction(f))
            case Op.INDICATOR, (statement,):
                return self._atom(Kind.INDICATOR, REAL, self.form(statement))
        raise ValueError(f"{term.op.value} has no normal form")

    def _linear(self, kind: Kind, f: Abstraction, *limits: Quotient) -> Quotient:
        """A sum or expectation, term by term, with the constant factors outside.

        This needs no integrability: where an expectation does not exist, it denotes some linear extension.
        """
        moving = {atom for atom in f.body.atoms() if self.atoms.depends_on(atom, f.placeholder)}
        divisor = ONE
        for factor, power in factorise(f.body.denominator)[1]:
            divisor *= ONE if moving.isdisjoint(factor.atoms()) else Quotient(factor**power)
        parts = []
        for monomial, c in f.body.numerator.terms.items():
            inside = Quotient(Polynomial.of(tuple(atom for atom in monomial if atom in moving))) / divisor
            space = REAL if self.atoms.vectors.isdisjoint(inside.atoms()) else f.codomain
            is_constant = kind is Kind.EXPECTATION and inside == ONE
            mean = ONE if is_constant else self._atom(kind, space, Abstraction(f.placeholder, inside, space), *limits)
            parts.append((Polynomial.of(tuple(atom for atom in monomial if atom not in moving), c), mean))
        return _combination(parts, (Quotient(f.body.denominator) / divisor).numerator)

    def _atom(self, kind: Kind, space: Space, *parts: Hashable) -> Quotient:
        index = self.atoms.index(kind, space, *parts)
        if index not in self._replacements:
            return Quotient.atom(index)
        replacement = self._replacements.pop(index)  # set aside, so that circular equations end
        try:
            return self.value(replacement)
        finally:
            self._replacements[index] = replacement

    def _abstraction(self, f: Term) -> Abstraction:
        placeholder = fresh(PLACEHOLDER, domain_of(f), f)
        return Abstraction(placeholder, self.value(f(placeholder)), codomain_of(f))

    def _is_nonzero(self, scalar: Quotient) -> bool:
        unknown = [factor for factor, power in scalar.factors()[1] if power > 0 and factor not in self._nonzero]
        self.doubts.update(dict.fromkeys(unknown, True))
        return not unknown and not scalar.is_zero()

    def _reciprocal(self, scalar: Quotient) -> Quotient:
        return ONE / scalar if self._is_nonzero(scalar) else self._atom(Kind.CALL, REAL, "reciprocal", scalar)

    def _power(self, base: Term, exponent: Quotient) -> Quotient:
        n = exponent.constant()
        if n is None or n.q > 2:
            return self._atom(Kind.CALL, REAL, "power", self.value(base), exponent)
        times, plain = abs(int(n.p)), unnamed(base)
        if n.q == 2:
            power = self._elementary("sqrt", base) ** times
        elif n > 0 and times % 2 == 0 and plain.op is Op.NORM and isinstance(space := plain.args[0].sort, Space):
            power = self.inner(self.value(plain.args[0]), self.value(plain.args[0]), space) ** (times // 2)
        else:
            power = self.value(base) ** times
        return power if n >= 0 else self._reciprocal(power)

    def _elementary(self, name: str, argument: Term) -> Quotient:
        if name in ("sinh", "cosh", "tanh"):
            up, down = elementary("exp", argument), elementary("exp", -argument)
            return self.value((up + down if name == "cosh" else up - down) / (up + down if name == "tanh" else 2))
        value = self.value(argument)
        c = value.constant()
        if name == "sqrt" and c is not None and c >= 0 and (root := fmpq(c.p.isqrt(), c.q.isqrt())) ** 2 == c:
            return Quotient.number(root)
        return _KNOWN_VALUES.get((name, value)) or self._atom(Kind.CALL, REAL, name, value)

    def _sign(self, factor: Polynomial) -> int | None:
        """1 if the factor is known to be ≥ 0, and −1 if ≤ 0."""
        atom = Quotient(factor).as_atom()
        if atom is not None and self.atoms[atom].kind in (Kind.NORM, Kind.OPERATOR_NORM):
            return 1
        if factor not in self._signs:
            self.doubts.setdefault(factor, False)
        return self._signs.get(factor)

    def _norm(self, value: Quotient) -> Quotient:
        """‖c·v‖ = |c|·‖v‖, factor by factor."""
        constant, factors = value.factors()
        result = Quotient.number(abs(constant))
        for factor, power in factors:
            size = Quotient(factor) ** (abs(power) - power % 2)
            if power % 2:
                sign = self._sign(factor) if self.atoms.vectors.isdisjoint(factor.atoms()) else None
                plain = Quotient(factor)
                size *= self._atom(Kind.NORM, REAL, plain) if sign is None else Quotient.number(sign) * plain
            result *= size if power > 0 else self._reciprocal(size)
        return result

    def _operator_norm(self, operator: Term) -> Quotient:
        if REAL in (domain_of(operator), codomain_of(operator)):
            return self._norm(self._act(operator, domain_of(operator) != REAL, ONE))
        placeholder, body, codomain = self._abstraction(operator)
        if body.is_zero():
            return ZERO
        scale = body.numerator.leading()
        direction = Abstraction(placeholder, body / Quotient.number(scale), codomain)
        return Quotient.number(abs(scale)) * self._atom(Kind.OPERATOR_NORM, REAL, direction)

    def inner(self, left: Quotient, right: Quotient, space: Space) -> Quotient:
        if space == REAL:
            return left * right
        on_right = self.atoms.components(right).items()
        products = [(a * b, self._gram(u, v)) for u, a in self.atoms.components(left).items() for v, b in on_right]
        return _combination(products, left.denominator * right.denominator)

    def _gram(self, left: int, right: int) -> Quotient:
        (on_left, u), (on_right, v) = self.atoms.peel(left), self.atoms.peel(right)
        word = self._adjoint_word(on_left) + on_right
        if not word and self.atoms[u].kind is self.atoms[v].kind is Kind.BASIS:
            return ONE if u == v else ZERO
        return self._atom(Kind.INNER, REAL, *min((u, word, v), (v, self._adjoint_word(word), u)))

    def _adjoint_word(self, word: tuple[Letter, ...]) -> tuple[Letter, ...]:
        return tuple(self._letter(operator, not starred) for operator, starred in reversed(word))

    def _letter(self, operator: int, starred: bool) -> Letter:
        kind, sort, parts = self.atoms[operator]
        if isinstance(sort, Operator) and sort.domain == sort.codomain:
            if sort.domain == REAL or (kind is Kind.SYMBOL and self_adjoint(parts[0]) in self._facts):
                return operator, False
        return operator, starred

    def _act(self, operator: Term, starred: bool, vector: Quotient) -> Quotient:
        """The operator, or its adjoint, applied to a normal form."""
        act, sort = self._act, Operator(domain_of(operator), codomain_of(operator))
        match operator.op, operator.args:
            case Op.VARIABLE, _:
                return self._act_atom(self.atoms.index(Kind.SYMBOL, sort, operator), sort, starred, vector)
            case Op.ZERO, _:
                return ZERO
            case Op.IDENTITY, _:
                return vector
            case Op.NAMED, (a,):
                return act(a, starred, vector)
            case Op.ADD, (a, b):
                return act(a, starred, vector) + act(b, starred, vector)
            case Op.SUB, (a, b):
                return act(a, starred, vector) - act(b, starred, vector)
            case Op.NEG, (a,):
                return -act(a, starred, vector)
            case Op.MUL, (c, a):
                return self.value(c) * act(a, starred, vector)
            case Op.DIV, (a, c):
                return self._reciprocal(self.value(c)) * act(a, starred, vector)
            case Op.ADJOINT, (a,):
                return act(a, not starred, vector)
            case Op.COMPOSE, (a, b):
                return act(b, True, act(a, True, vector)) if starred else act(a, False, act(b, False, vector))
            case Op.COLUMN, (v,):
                return self.inner(self.value(v), vector, sort.codomain) if starred else vector * self.value(v)
            case Op.JACOBIAN, (f, point):
                if not is_opaque(f) and self.is_differentiable(f, point):
                    self.atoms.used_chain_rule = True
                    return act(chain_rule(f, point)[0], starred, vector)
                atom = self.atoms.index(Kind.JACOBIAN, sort, self._abstraction(f), self.value(point))
                return self._act_atom(atom, sort, starred, vector)
        raise ValueError(f"{operator.op.value} has no normal form")

    def _act_atom(self, operator: int, sort: Operator, starred: bool, vector: Quotient) -> Quotient:
        source, target = (sort.codomain, sort.domain) if starred else (sort.domain, sort.codomain)
        letter = self._letter(operator, starred)
        if source == REAL:
            return vector * self._atom(Kind.IMAGE, target, letter, None)
        if target == REAL:
            return self.inner(self._act_atom(operator, sort, not starred, ONE), vector, source)
        images = [(c, self._atom(Kind.IMAGE, target, letter, v)) for v, c in self.atoms.components(vector).items()]
        return _combination(images, vector.denominator)

    def is_differentiable(self, f: Term, point: Term) -> bool:
        """Whether the chain rule and the facts show it."""
        try:
            needs = chain_rule(f, point)[1]
        except NoRule:
            return False
        return not [need for need in needs if not self._holds(need)]  # no early exit, to note every doubt

    def _holds(self, need: Term) -> bool:
        if need.op is Op.HAS:
            wanted = self.form(need)
            return any(fact.data == need.data and self.form(fact) == wanted for fact in self._facts)
        value = self.value(need.args[0])
        if not self._is_nonzero(value):
            return False
        sign, factors = value.factors()
        for factor, power in factors:
            sign *= (self._sign(factor) or 0) if power % 2 else 1
        return need.op is Op.NE or sign > 0


def _combination(parts: list[tuple[Polynomial, Quotient]], denominator: Polynomial) -> Quotient:
    """Σ coefficient · value / denominator, cancelling only once."""
    plain = [(c * value.numerator).terms.items() for c, value in parts if not value.denominator.degree()]
    total = Quotient(Polynomial(term for terms in plain for term in terms))
    total = sum((Quotient(c) * value for c, value in parts if value.denominator.degree()), total)
    return Quotient.of(total.numerator, total.denominator * denominator)
