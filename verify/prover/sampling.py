"""Generic values of the parameters, at which a linear program with symbolic coefficients is solved."""

import math
import random
from collections.abc import Collection, Mapping, Sequence
from functools import lru_cache

from verify.kernel.polynomial import Monomial, Polynomial

Sample = Mapping[int, float]

SAMPLES = 24
ATTEMPTS = 300


def evaluate(polynomial: Polynomial, sample: Sample) -> float:
    return sum(float(c) * math.prod(sample[atom] for atom in monomial) for monomial, c in polynomial.terms.items())


def partly_evaluated(polynomial: Polynomial, sample: Sample) -> dict[Monomial, float]:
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


def samples(parameters: Collection[int], positives: Collection[Polynomial]) -> tuple[Sample, ...]:
    """Points at which each of the polynomials is positive. Possibly none."""
    return _samples(tuple(sorted(parameters)), frozenset(positives))


@lru_cache(maxsize=1 << 10)
def _samples(parameters: tuple[int, ...], positives: frozenset[Polynomial]) -> tuple[Sample, ...]:
    generator, found = random.Random(0), list[Sample]()
    constraints = {atom: [p for p in positives if atom in p.atoms()] for atom in parameters}
    for attempt in range(ATTEMPTS):
        # The first points are moderate, to keep the linear program well scaled.
        spread = 0.5 if not found and attempt < ATTEMPTS // 10 else 2.0
        sample: dict[int, float] = {}
        for atom in generator.sample(parameters, len(parameters)):
            ready = [q for p in constraints[atom] if set().union(*(q := partly_evaluated(p, sample))) <= {atom}]
            if (value := _draw(atom, ready, generator, spread)) is None:
                break
            sample[atom] = value
        else:
            found.append(sample)
            if len(found) == SAMPLES:
                break
    return tuple(found)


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
