"""Instances drawn blindly for the certifier. The refuter screens its own, which would hide a certifier that is lax."""

from collections.abc import Iterator
from contextlib import suppress
from random import Random

from flint import fmpq

from verify.certifier import (
    WAVES,
    Counterexample,
    Function,
    Functions,
    Instance,
    NotCertified,
    Profile,
    Recurrence,
    Region,
    Sequence,
    cases,
    certify,
    on_outcomes,
    root,
)
from verify.certifier.instance import Value
from verify.certifier.intervals import Interval
from verify.certifier.matrices import Matrix, Vector
from verify.certifier.outcomes import WEIGHTS, is_random
from verify.terms import REAL, Family, Goal, Map, Operator, Space, Subset, Term
from verify.terms.build import is_sequence, variable
from verify.terms.sorts import spaces_of

NUMBERS = [fmpq(n) for n in ("0", "0", "0", "1", "1", "1", "2", "2", "3", "1/2", "1/2", "-1", "-1", "-2", "-1/2")]
ZERO, ONE = fmpq(0), fmpq(1)
INDEX = variable("k")


def certified_guesses(goal: Goal, seed: int, count: int) -> Iterator[Counterexample]:
    rng = Random(seed)
    for _ in range(count):
        outcomes = rng.choice([2, 3]) if is_random(goal) else 0
        with suppress(NotCertified):
            if ways := cases(on_outcomes(goal, outcomes)):
                yield certify(goal, _Guesser(rng, rng.choice(ways)).instance(outcomes))


class _Guesser:
    def __init__(self, rng: Random, case: Goal) -> None:
        formulas = (*case.hypotheses, case.conclusion)
        spaces = dict.fromkeys(s for formula in formulas for t in formula.subterms() for s in spaces_of(t.sort))
        self.rng = rng
        self.variables = sorted({x for formula in formulas for x in formula.free}, key=lambda x: x.name)
        self.dimensions = {space: rng.choice([1, 2]) for space in spaces if space.dimension is None}

    def instance(self, outcomes: int) -> Instance:
        return Instance(self.dimensions, {x: self._value(x) for x in self.variables}, outcomes=outcomes)

    def _size(self, space: Space) -> int:
        return space.dimension or self.dimensions[space]

    def _number(self) -> fmpq:
        return self.rng.choice(NUMBERS)

    def _vector(self, space: Space) -> Vector:
        return tuple(self._number() for _ in range(self._size(space)))

    def _matrix(self, domain: Space, codomain: Space) -> Matrix:
        return tuple(self._vector(domain) for _ in range(self._size(codomain)))

    def _value(self, x: Term) -> Value:
        rng = self.rng
        match x.sort:
            case Space() if x in WEIGHTS:
                return (fmpq(1, rng.choice([3, 4])),)
            case Space() as space:
                return tuple(c * root(fmpq(2)) if rng.random() < 0.05 else c for c in self._vector(space))
            case Operator(domain, codomain):
                return self._matrix(domain, codomain)
            case Subset(space):
                sizes = [self._size(space)] * rng.choice([1, 1, 2])
                return Region(tuple(tuple(self._side() for _ in range(size)) for size in sizes))
            case Map(_, codomain) if is_sequence(x):
                start = tuple(self._vector(codomain) for _ in range(rng.randint(1, 3)))
                following = self._number() * x(INDEX) + rng.choice([0, 1]) * x(0)
                return Sequence(start, rng.choice([None, Recurrence(INDEX, 1, following)]))
            case Map(domain, codomain):
                return self._function(domain, codomain)
            case Family(_, domain, codomain):
                return Functions(tuple(self._function(domain, codomain) for _ in range(rng.randint(1, 3))))
        raise NotImplementedError(x.sort)

    def _side(self) -> Interval:
        low, high = sorted([self._number(), self._number()])
        return self.rng.choice([(low, high), (low, high), (low, None), (None, high), (None, None)])

    def _function(self, domain: Space, codomain: Space) -> Function:
        mixing = ((ONE,) * self._size(domain),) if codomain == REAL else self._matrix(domain, codomain)
        return Function(tuple(self._profile() for _ in range(self._size(domain))), mixing)

    def _profile(self) -> Profile:
        (c, b, a, knot), size = (self._number() for _ in range(4)), self._number() or ONE
        choices = [
            Profile((c, b, a)),
            Profile((c, ZERO, abs(a) / 2)),
            Profile((c, b, a / 2), bends=((knot, size),)),
            Profile((c, ZERO, a), kinks=((knot, size),)),
            Profile((c, ZERO, self.rng.choice([ZERO, a])), amplitude=size, wave=self.rng.choice(list(WAVES))),
        ]
        return self.rng.choice(choices)
