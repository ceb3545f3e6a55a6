"""Random terms of a given sort, over the variables that a statement already has and a few new ones."""

from collections.abc import Callable, Iterable
from contextlib import suppress
from random import Random

from flint import fmpq

from verify.properties import PROPERTIES
from verify.terms import OUTCOMES, REAL, IllTyped, Map, Op, Operator, Sort, Space, Subset, Term, as_term
from verify.terms import build as m
from verify.terms.ops import ELEMENTARY_NAMES, RELATIONS

NUMBERS = [fmpq(n) for n in ("0", "0", "1", "1", "1", "2", "2", "3", "-1", "-2", "1/2", "1/4", "3/2")]
EXPONENTS = [fmpq(n) for n in ("2", "2", "2", "3", "0", "1", "-1", "-2", "1/2", "3/2", "1/3")]
SHIFTS = [fmpq(n) for n in ("0", "0", "1", "2", "-2", "-3", "1/2")]
COMPARISONS = sorted(RELATIONS, key=lambda op: op.name)
NEW_VARIABLE = 0.15  # the chance of one, where an old one would do
RARE = 0.2  # the chance of a construct that binds a variable

Maker = Callable[[], Term]


class Subterms:
    def __init__(self, rng: Random, formulas: Iterable[Term], space: Space) -> None:
        self.rng, self.space = rng, space
        self.variables = sorted({x for formula in formulas for x in formula.free}, key=lambda x: x.name)
        self._names = {t.name for formula in formulas for t in formula.subterms() if t.op in (Op.VARIABLE, Op.NAMED)}
        self._bound: list[Term] = []

    def new_name(self, stem: str) -> str:
        name = next(name for n in range(1, len(self._names) + 2) if (name := f"{stem}{n}") not in self._names)
        self._names.add(name)
        return name

    def variable(self, sort: Sort) -> Term:
        old = [x for x in [*self.variables, *self._bound * 3] if x.sort == sort and not m.is_sequence(x)]
        if old and self.rng.random() > NEW_VARIABLE:
            return self.rng.choice(old)
        stem = {Space: "a" if sort == REAL else "x", Operator: "A", Map: "f", Subset: "D"}.get(type(sort), "N")
        self.variables.append(m.variable(self.new_name(stem), sort))
        return self.variables[-1]

    def term(self, sort: Sort, depth: int) -> Term:
        if depth <= 0:
            return self._leaf(sort)

        def part(other: Sort = sort) -> Term:
            return self.term(other, depth - self.rng.choice([1, 1, 2]))

        match sort:
            case Space() if self.rng.random() < RARE:
                makers = self._binding(sort, depth, part)
            case Space():
                makers = self._linear(part) + (self._scalars(part) if sort == REAL else self._vectors(sort, part))
            case Operator():
                makers = self._linear(part) + self._operators(sort, part)
            case Map():
                makers = self._maps(sort, depth, part)
            case Subset(space):
                makers = [
                    lambda: m.whole(space),
                    lambda: m.ball(part(space), part(REAL)),
                    lambda: m.segment(part(space), part(space)),
                    lambda: m.image(part(Map(space, space)), part()),
                ]
            case _:
                return self.variable(sort)
        return self.rng.choice(makers)()

    def shifted_letters(self) -> list[Term]:
        """Such as a − 2 and b. Their product need not lead with the product of their leading terms."""
        letters, count = dict[Term, None](), self.rng.choice([2, 2, 3])
        while len(letters) < count:
            letters[self.variable(REAL)] = None
        return [x - shift if (shift := self.rng.choice(SHIFTS)) else x for x in letters]

    def _leaf(self, sort: Sort) -> Term:
        chance = self.rng.random()
        if isinstance(sort, Space) and m.OUTCOME in self._bound and chance < 0.6:
            return self.variable(Map(OUTCOMES, sort))(m.OUTCOME)
        if sort == REAL and chance > 0.7:
            return m.PI if chance > 0.99 else as_term(self.rng.choice(NUMBERS))
        return m.zero(sort) if isinstance(sort, Space | Operator) and chance > 0.93 else self.variable(sort)

    def _linear(self, part: Callable[..., Term]) -> list[Maker]:
        return [
            lambda: part() + part(),
            lambda: part() - part(),
            lambda: -part(),
            lambda: part(REAL) * part(),
            lambda: part() / part(REAL),
        ]

    def _scalars(self, part: Callable[..., Term]) -> list[Maker]:
        rng, space = self.rng, self.space
        return [
            lambda: part() ** (rng.choice(EXPONENTS) if rng.random() < 0.8 else part()),
            lambda: m.elementary(rng.choice(ELEMENTARY_NAMES), part()),
            lambda: m.elementary(rng.choice(["sqrt", "log"]), part()),
            lambda: rng.choice([m.maximum, m.minimum])(part(), part()),
            lambda: m.inner(part(space), part(space)),
            lambda: m.norm(part(rng.choice([REAL, space, space, Operator(space, space)]))),
            lambda: part(Map(space, REAL))(part(space)),
            lambda: m.indicator(self.relation(0)),
            lambda: m.named(self.new_name("d"), part()),
        ]

    def _vectors(self, space: Space, part: Callable[..., Term]) -> list[Maker]:
        makers: list[Maker] = [
            lambda: part(Operator(space, space))(part()),
            lambda: part(Map(space, space))(part()),
            lambda: m.gradient(part(Map(space, REAL)), part()),
            lambda: m.projection(part(Subset(space)), part()),
            lambda: m.prox(part(Map(space, REAL)), part(REAL), part()),
        ]
        if space.dimension:
            makers += [lambda: m.coordinates(*(part(REAL) for _ in range(space.dimension or 0)))] * 3
        if values := space.values:
            makers += [lambda: m.class_of(part(Map(OUTCOMES, values)))] * 3
        return makers

    def _binding(self, space: Space, depth: int, part: Callable[..., Term]) -> list[Maker]:
        def formula(domain: Space) -> Term:
            return self.function(Map(domain, space), depth - 1)

        makers: list[Maker] = [
            lambda: m.finite_sum(formula(REAL), self.rng.choice([0, 1, -1]), self._leaf(REAL)),
            lambda: m.integral(formula(REAL), self.rng.choice([0, -1]), self._leaf(REAL)),
            lambda: m.limit(formula(REAL)),
            lambda: m.sequence(f"s{space.name[0] if space != REAL else ''}", space)(self._leaf(REAL)),
        ]
        if space.values is None and m.OUTCOME not in self._bound:
            makers.append(lambda: m.expectation(formula(OUTCOMES)))
        if space == REAL:
            makers += [lambda: m.infimum(part(Map(self.space, REAL))), lambda: m.gradient(formula(REAL), part())]
        return makers

    def _operators(self, sort: Operator, part: Callable[..., Term]) -> list[Maker]:
        domain, codomain = sort.domain, sort.codomain
        return [
            lambda: m.adjoint(part(Operator(codomain, domain))),
            lambda: m.compose(part(), part(Operator(domain, domain))),
            lambda: m.compose(m.column(part(codomain)), m.adjoint(m.column(part(domain)))),
            lambda: m.jacobian(part(Map(domain, codomain)), part(domain)),
            lambda: m.identity(domain) if domain == codomain else m.zero(sort),
        ]

    def _maps(self, sort: Map, depth: int, part: Callable[..., Term]) -> list[Maker]:
        makers: list[Maker] = [lambda: self.function(sort, depth)] * 4
        makers.append(lambda: m.compose(part(Map(sort.codomain, sort.codomain)), part()))
        if sort.domain == OUTCOMES:
            makers.append(lambda: m.conditional(part(), self._leaf(REAL)))
        return makers

    def function(self, sort: Map, depth: int) -> Term:
        bound = m.OUTCOME if sort.domain == OUTCOMES else m.variable(self.new_name("u"), sort.domain)
        self._bound.append(bound)
        body = self.term(sort.codomain, depth)
        self._bound.pop()
        return m.function(bound, body)

    def relation(self, depth: int) -> Term:
        return m.relation(self.rng.choice(COMPARISONS), self.term(REAL, depth), self.term(REAL, 0))

    def property(self) -> Term:
        """Any property, of any subject that can have it."""
        while True:
            chosen, space = self.rng.choice(list(PROPERTIES.values())), self.space
            domain = OUTCOMES if chosen.name == "square-integrable" else space
            sorts: dict[type, Sort] = {Map: Map(domain, REAL), Operator: Operator(space, space), Subset: Subset(space)}
            subject = self.term(sorts[chosen.subject], self.rng.choice([0, 1, 1]))
            parameter = self.term(self.rng.choice([REAL, space]), 0) if chosen.has_parameter else None
            on = self.term(Subset(space), 1) if chosen.has_domain and self.rng.random() < 0.3 else None
            with suppress(IllTyped):
                return chosen(subject, parameter, self.term(space, 0) if chosen.has_slope else None, on=on)
