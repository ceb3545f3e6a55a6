"""Which products of rows to offer the linear program.

Starting from the negated goal, a product is offered only if it can cancel a term of one that is
already there. That keeps to the goal's multi-degree, and leaves irrelevant facts out.
"""

from collections import deque
from collections.abc import Iterator, Mapping, Sequence, Set
from functools import lru_cache, reduce
from itertools import combinations, groupby
from typing import NamedTuple

from flint import fmpq

from verify.kernel.atoms import Kind
from verify.kernel.polynomial import UNIT, Monomial, Polynomial, Quotient
from verify.prover.context import Context
from verify.prover.linear import coefficients
from verify.prover.rows import POSITIVE, Row, atoms_of, square
from verify.prover.sampling import Numeric, Sample
from verify.terms import REAL, Op, Term

SHORT_ROW = 4  # terms. Longer rows are multiplied only by monomials, unless they are the goal.
SMALL_PROGRAM = 1000  # columns. One this small is only a first try, so filling it is not running out of budget.
MAX_RATIOS = 12
FIRST_COLUMNS = 200
GROWTH = 3
_TWO, _HALF = Quotient.number(2), Quotient.number(fmpq(1, 2))
_PLAIN_RATIOS = (Quotient(UNIT), _TWO, _HALF)


class Effort(NamedTuple):
    factors: int  # rows in a product, beside a monomial; 0 for plain rows
    extra_degree: int = 0  # above the goal's
    max_columns: int = 3000
    squares: bool = True  # offer squares of two monomials, and multiples of the goal as the strict term
    pairs: bool = False  # offer squares of two vectors


# The rows and the monomial that are multiplied, and a sign, since an equation can be taken either way.
Column = tuple[tuple[int, ...], Monomial, int]


@lru_cache(maxsize=1 << 14)
def _splits(monomial: Monomial) -> tuple[tuple[Monomial, Monomial], ...]:
    """Each way to write it as divisor × rest."""
    splits: list[tuple[Monomial, Monomial]] = [((), ())]
    for atom, repeats in groupby(monomial):
        power = len(list(repeats))
        splits = [(a + (atom,) * k, b + (atom,) * (power - k)) for a, b in splits for k in range(power + 1)]
    return tuple(splits)


def _times(left: Numeric, right: Numeric) -> Numeric:
    product: Numeric = {}
    for m, a in left.items():
        for n, b in right.items():
            key = tuple(sorted(m + n))
            product[key] = product.get(key, 0.0) + a * b
    return product


class _Degrees(dict[Monomial, int]):
    """Each atom counts 1, and 1 more or less if it is among these."""

    def __init__(self, more: Set[int], less: Set[int]) -> None:
        self._more, self._less = more.__contains__, less.__contains__

    def __missing__(self, monomial: Monomial) -> int:
        degree = self[monomial] = len(monomial) + sum(map(self._more, monomial)) - sum(map(self._less, monomial))
        return degree


def _is_constant(call: Term) -> bool:
    return call.op is Op.POW or (call.data == "sqrt" and all(free.sort == REAL for free in call.free))


def _light_atoms(context: Context, rows: Sequence[Row], sample: Sample) -> set[int]:
    """Atoms that act as constants, such as ‖A‖, qᵏ and bounded norms. A product may hold one beyond its degree."""
    every = atoms_of(rows).difference(sample)
    light = {atom for atom in every if context.atoms[atom].kind is Kind.OPERATOR_NORM}
    light |= {atom for atom in every if context.atoms[atom].kind is Kind.CALL and _is_constant(context.atom(atom))}
    norms = {atom for atom in every if context.atoms[atom].kind is Kind.NORM}
    for row in rows if norms else ():
        if len(atoms := row.polynomial.atoms() & every) == 1 and (atom := min(atoms)) in norms:
            if sample.evaluated(row.polynomial).get((atom,), 0) < 0:
                light.add(atom)
    return light


class Columns:
    """The first `goals` rows are those that a contradiction is expected to use."""

    def __init__(self, context: Context, rows: Sequence[Row], goals: int, sample: Sample, effort: Effort) -> None:
        self.columns: dict[Column, Numeric] = {}
        self._context, self._sample, self._effort, self._goals = context, sample, effort, goals
        self._rows: list[Row] = []
        self._numeric: list[Numeric] = []
        self._degrees: list[int] = []
        # The rows that have a term, each with the term's sign and how far it is below the row's degree.
        self._holding: dict[Monomial, list[tuple[int, int, int]]] = {}
        self._short: dict[Monomial, list[tuple[int, int, int]]] = {}
        self._signed: dict[int, int] = {}  # the row that shows an atom to be nonnegative
        self._nonzero: dict[int, int] = {}  # the row that shows its square to be positive
        self._wanted: set[tuple[Monomial, int]] = set()
        self._queue: deque[tuple[Monomial, int]] = deque()
        self._paired: set[tuple[Monomial, Monomial, int]] = set()
        self._squares: dict[Polynomial, int] = {}
        self._covers: dict[tuple[Monomial, int, int, int], list[Column]] = {}
        self._heavy_degrees: list[int] = []
        self._light = _light_atoms(context, rows, sample) if effort.factors else set()
        inner = {atom for atom in atoms_of(rows) if context.atoms[atom].kind is Kind.INNER}
        self._degree = _Degrees(inner, set()).__getitem__
        self._heavy_degree = _Degrees(inner, self._light).__getitem__
        self._strict = {i for i, row in enumerate(rows) if row.op is Op.GT}
        self._nonnegative: dict[Monomial, bool] = {}
        for row in rows:
            self._index(self._register(row))
        self._limit = max([2, *self._degrees[:goals]]) + effort.extra_degree

    def _register(self, row: Row) -> int:
        numeric = self._sample.evaluated(row.polynomial)
        degree = max(map(self._degree, numeric or [()])) if self._effort.factors else 0
        self._rows.append(row)
        self._numeric.append(numeric)
        self._degrees.append(degree)
        self._heavy_degrees.append(max(map(self._heavy_degree, numeric or [()])) if self._light else degree)
        return len(self._rows) - 1

    def _index(self, i: int) -> None:
        row, numeric = self._rows[i], self._numeric[i]
        if len(row.polynomial.terms) == 1 and row.op is not Op.EQ and i >= self._goals:
            ((monomial, coefficient),) = row.polynomial.terms.items()
            if coefficient > 0 and len(monomial) == 1:
                if monomial[0] not in self._signed or row.op is Op.GT:
                    self._signed[monomial[0]] = i
                return
            if coefficient > 0 and len(monomial) == 2 and monomial[0] == monomial[1] and row.op is Op.GT:
                self._nonzero[monomial[0]] = i
        degree = self._degrees[i]
        is_short = row.op is not Op.EQ and degree and (i < self._goals or len(numeric) <= SHORT_ROW)
        for monomial, value in numeric.items():
            entry = i, 1 if value > 0 else -1, degree and degree - self._degree(monomial)
            self._holding.setdefault(monomial, []).append(entry)
            if is_short:
                self._short.setdefault(monomial, []).append(entry)

    def _is_nonnegative(self, monomial: Monomial) -> bool:
        if monomial not in self._nonnegative:
            self._nonnegative[monomial] = all(a in self._signed or monomial.count(a) % 2 == 0 for a in monomial)
        return self._nonnegative[monomial]

    def _is_positive(self, atom: int, power: int) -> bool:
        if atom in self._signed and self._rows[self._signed[atom]].op is Op.GT:
            return True
        return power % 2 == 0 and atom in self._nonzero

    def is_strict(self, column: Column) -> bool:
        indices, monomial, _ = column
        return self._strict.issuperset(indices) and all(self._is_positive(a, monomial.count(a)) for a in monomial)

    def cost(self, column: Column) -> float:
        """Fewer factors and earlier rows make a certificate that is easier to read."""
        indices, monomial, _ = column
        return 1 + len(monomial) + len(indices) + sum(indices) / len(self._rows)

    def exact(self, column: Column) -> Row:
        indices, monomial, sign = column
        rows = [self._rows[i] for i in indices]
        if rows and rows[0].op is Op.EQ:
            return rows[0].multiple(Polynomial.of(monomial, sign))
        for atom, repeats in groupby(monomial):
            power = len(list(repeats))
            if atom in self._signed and (power % 2 or self._rows[self._signed[atom]].op is Op.GT):
                rows += [self._rows[self._signed[atom]]] * power
            else:
                even = self._rows[self._nonzero[atom]] if atom in self._nonzero else square(Polynomial.of((atom,)))
                rows += [even] * (power // 2)
        return reduce(Row.__mul__, rows, POSITIVE)

    def _add(self, column: Column) -> None:
        if column in self.columns:
            return
        rows, factor, sign = column
        if len(rows) == 1 and not factor and sign > 0:
            numeric = self._numeric[rows[0]]
        elif len(rows) == 1:
            numeric = {tuple(sorted(m + factor)): sign * value for m, value in self._numeric[rows[0]].items()}
        else:
            numeric = reduce(_times, map(self._numeric.__getitem__, rows), {factor: float(sign)})
        if numeric and min(sizes := list(map(abs, numeric.values()))) <= (floor := 1e-13 * max(sizes)):
            numeric = {m: value for m, value in numeric.items() if abs(value) > floor}
        self.columns[column] = numeric
        for monomial, value in numeric.items():
            if (want := (monomial, -1 if value > 0 else 1)) not in self._wanted:
                self._wanted.add(want)
                self._queue.append(want)

    def growing(self) -> Iterator[Mapping[Column, Numeric]]:
        """The columns so far, a few times over, since the first ones often suffice. Nothing if none can."""
        for seed in self._seeds():
            self._add(seed)
        needed = set(self._wanted) if len(self.columns) == 1 and not self._effort.squares else set()
        most, pause = self._effort.max_columns, FIRST_COLUMNS
        while self._queue and len(self.columns) < most:
            if not self._meet(want := self._queue.popleft()) and want in needed:
                return
            if not self._queue and self._effort.squares:
                self._add_squares()
            if self._queue and pause <= len(self.columns) < most // 2:
                yield self.columns
                pause = GROWTH * len(self.columns)
        yield self.columns
        self._context.search.was_cut_short |= bool(self._queue) and most > SMALL_PROGRAM

    def _meet(self, want: tuple[Monomial, int]) -> bool:
        """Add the products that have this term. Whether there are any."""
        if self._effort.factors:
            self._context.search.tick()
        is_met = False
        for column in self._cover(*want):
            if column in self.columns:
                is_met = True
            elif self._allowed(column):
                is_met = True
                if len(self.columns) < 2 * self._effort.max_columns:
                    self._add(column)
        return is_met

    def _seeds(self) -> Iterator[Column]:
        for i in range(self._goals):
            if self._rows[i].op is Op.EQ:
                yield from (((i,), (), 1), ((i,), (), -1))
                continue
            yield (i,), (), 1
            if self._effort.squares:
                # To cancel a factor, the strict term must be a multiple of the goal.
                strict = [j for j, row in enumerate(self._rows) if row.op is Op.GT and self._degrees[j]]
                products: list[Column] = [(tuple(sorted((i, j))), (), 1) for j in strict]
                yield from filter(self._allowed, [*products, ((i, i, i), (), 1)])

    def _allowed(self, column: Column) -> bool:
        indices, monomial, _ = column
        if len(indices) + bool(monomial) <= 1:
            return True
        if not self._effort.factors:
            return False
        excess = sum(map(self._degrees.__getitem__, indices)) + self._degree(monomial) - self._limit
        if excess != 1:
            return excess < 1
        heavy = sum(map(self._heavy_degrees.__getitem__, indices)) + self._heavy_degree(monomial)
        return heavy <= self._limit

    def _cover(self, monomial: Monomial, sign: int) -> Iterator[Column]:
        """Products that have this term with this sign."""
        room = self._limit + bool(self._light) - self._degree(monomial) if self._effort.factors else -1
        for divisor, rest in _splits(monomial) if room >= 0 else [(monomial, ())]:
            for i, held, excess in self._holding.get(divisor, ()):
                if excess <= room or not rest:
                    if self._rows[i].op is Op.EQ:
                        yield (i,), rest, sign * held
                    elif held == sign and self._is_nonnegative(rest):
                        yield (i,), rest, 1
        yield from self._short_cover(monomial, sign, self._effort.factors if room >= 0 else 0, room)

    def _short_cover(self, monomial: Monomial, sign: int, factors: int, room: int) -> list[Column]:
        """Those of at most so many short rows, whose degree is at most `room` above the monomial's."""
        key = monomial, sign, factors, room
        if key not in self._covers:
            if factors > 1:
                self._context.search.tick()
            found: list[Column] = [((), monomial, 1)] if sign > 0 and self._is_nonnegative(monomial) else []
            for divisor, rest in _splits(monomial) if factors else ():
                for i, held, excess in self._short.get(divisor, ()):
                    if excess <= room:
                        others = self._short_cover(rest, sign * held, factors - 1, room - excess)
                        found += [((i, *rows), left, 1) for rows, left, _ in others if not rows or rows[0] >= i]
            self._covers[key] = found
        return self._covers[key]

    def _add_squares(self) -> None:
        """w·(a ± c·b)², where w·a² and w·b² are both wanted with a plus sign, and w·a·b is wanted."""
        by_parity: dict[Monomial, list[Monomial]] = {}
        for monomial, sign in sorted(self._wanted):
            if sign > 0 and self._is_nonnegative(monomial):
                odd = tuple(atom for atom in dict.fromkeys(monomial) if monomial.count(atom) % 2)
                by_parity.setdefault(odd, []).append(monomial)
        for group in by_parity.values():
            self._context.search.tick()
            for p, q in combinations(group, 2):
                if len(self.columns) >= self._effort.max_columns:
                    return
                a, b, common = _half_difference(p, q)
                middle = tuple(sorted(common + a + b))
                for sign in (1, -1):
                    if (middle, sign) in self._wanted and (p, q, sign) not in self._paired:
                        self._paired.add((p, q, sign))
                        for left, right in self._ratios(p, middle, q):
                            self._add_square(Polynomial.of(a) * left, Polynomial.of(b) * right, sign, common)

    def _add_square(self, left: Polynomial, right: Polynomial, sign: int, common: Monomial) -> None:
        cross = next(iter(self._sample.evaluated(left * right).values()))
        root = (left + right if cross * sign > 0 else left - right).monic()
        if root not in self._squares:
            self._squares[root] = self._register(square(root))
        self._add(((self._squares[root],), common, 1))

    def _ratios(self, p: Monomial, middle: Monomial, q: Monomial) -> list[tuple[Polynomial, Polynomial]]:
        """Plain ratios, and those that complete the square in a row that has these terms."""
        ratios = list(_PLAIN_RATIOS)
        for i, *_ in self._holding.get(middle, ()):
            if p in self._numeric[i] or q in self._numeric[i]:
                held = coefficients(self._rows[i].polynomial, self._sample)
                if p in held:
                    ratios += [(ratio := Quotient.of(held[middle], held[p])) * _HALF, ratio]
                if q in held:
                    ratios += [(ratio := Quotient.of(held[q], held[middle])) * _TWO, ratio]
        for atom in self._parameters_beside(p, middle, q):
            ratios += [Quotient.atom(atom), Quotient(UNIT) / Quotient.atom(atom)]
        return [(ratio.denominator, ratio.numerator) for ratio in list(dict.fromkeys(ratios))[:MAX_RATIOS]]

    def _parameters_beside(self, *monomials: Monomial) -> list[int]:
        rows = [self._rows[i] for monomial in monomials for i, *_ in self._holding.get(monomial, ())]
        return list(dict.fromkeys(atom for row in rows for atom in sorted(row.polynomial.atoms() & set(self._sample))))


def _half_difference(p: Monomial, q: Monomial) -> tuple[Monomial, Monomial, Monomial]:
    """(a, b, w) with p = w·a² and q = w·b²."""
    powers: Mapping[int, tuple[int, int]] = {atom: (p.count(atom), q.count(atom)) for atom in sorted({*p, *q})}
    a = tuple(atom for atom, (i, j) in powers.items() for _ in range((i - j) // 2))
    b = tuple(atom for atom, (i, j) in powers.items() for _ in range((j - i) // 2))
    return a, b, tuple(atom for atom, (i, j) in powers.items() for _ in range(min(i, j)))
