"""Generic values of the parameters, at which a linear program with symbolic coefficients is solved."""

import math
import random
from collections.abc import Collection, Iterator, Mapping, Sequence
from functools import lru_cache

from verify.kernel.polynomial import Monomial, Polynomial

Numeric = dict[Monomial, float]  # shared, so never changed

SAMPLES = 24
ATTEMPTS = 300


class Sample(dict[int, float]):
    """The parameters' values. One search after another asks for the same rows at them."""

    __hash__ = object.__hash__  # type: ignore[assignment]

    def evaluated(self, polynomial: Polynomial) -> Numeric:
        return _remembered(polynomial, self)


NO_PARAMETERS = Sample()


def evaluate(polynomial: Polynomial, sample: Mapping[int, float]) -> float:
    value = sample.__getitem__
    return sum([float(c) * math.prod(map(value, monomial)) for monomial, c in polynomial.terms.items()])


def _partly_evaluated(polynomial: Polynomial, sample: Mapping[int, float]) -> Numeric:
    if polynomial.atoms().isdisjoint(sample):
        return dict(zip(polynomial.terms, map(float, polynomial.terms.values()), strict=True))
    result: dict[Monomial, float] = {}
    for monomial, coefficient in polynomial.terms.items():
        value, rest = float(coefficient), []
        for atom in monomial:
            if atom in sample:
                value *= sample[atom]
            else:
                rest.append(atom)
        key = tuple(rest)
        result[key] = result.get(key, 0.0) + value
    return result


_remembered = lru_cache(maxsize=1 << 13)(_partly_evaluated)


class Samples:
    """Points at which each of some polynomials is positive, drawn as they are asked for. Possibly none."""

    def __init__(self, parameters: tuple[int, ...], positives: frozenset[Polynomial]) -> None:
        self._parameters = parameters
        self._constraints = {atom: [p for p in positives if atom in p.atoms()] for atom in parameters}
        self._generator = random.Random(0)
        self._found: list[Sample] = [] if parameters else [NO_PARAMETERS]
        self._attempts = 0 if parameters else ATTEMPTS

    def __iter__(self) -> Iterator[Sample]:
        for index in range(SAMPLES):
            while index == len(self._found) and self._attempts < ATTEMPTS:
                self._attempt()
            if index == len(self._found):
                return
            yield self._found[index]

    def first(self) -> Sample:
        """Empty if there is none."""
        return next(iter(self), NO_PARAMETERS)

    def _attempt(self) -> None:
        # The first points are moderate, to keep the linear program well scaled.
        spread = 0.5 if not self._found and self._attempts < ATTEMPTS // 10 else 2.0
        self._attempts += 1
        sample: dict[int, float] = {}
        drawn = set()
        for atom in self._generator.sample(self._parameters, len(self._parameters)):
            drawn.add(atom)
            ready = [_partly_evaluated(p, sample) for p in self._constraints[atom] if p.atoms() <= drawn]
            if (value := _draw(atom, ready, self._generator, spread)) is None:
                return
            sample[atom] = value
        self._found.append(Sample(sample))


def samples(parameters: Collection[int], positives: Collection[Polynomial]) -> Samples:
    return _samples(tuple(sorted(parameters)), frozenset(positives))


_samples = lru_cache(maxsize=1 << 10)(Samples)


def _draw(atom: int, positives: Sequence[Mapping[Monomial, float]], rng: random.Random, spread: float) -> float | None:
    low, high = -math.inf, math.inf
    for p in positives:
        if set(p) <= {(), (atom,)} and (slope := p.get((atom,))):
            root = -p.get((), 0.0) / slope
            low, high = (max(low, root), high) if slope > 0 else (low, min(high, root))
    for _ in range(8 if low < high else 0):
        size = math.exp(rng.uniform(-spread, spread))
        if math.isfinite(low) and math.isfinite(high):
            value = low + (high - low) / (1 + size**2)
        elif math.isfinite(low) or math.isfinite(high):
            value = low + size if math.isfinite(low) else high - size
        else:
            value = rng.choice((-size, size))
        if all(sum(c * value ** len(monomial) for monomial, c in p.items()) > 0 for p in positives):
            return value
    return None
