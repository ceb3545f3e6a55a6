"""Contradictions that need squares of many terms.

Constants that only set the units are taken to be 1. The other scalars stay as they are: rows are multiplied
by the facts about them, and vectors by their powers, to a degree that is raised a few times. A semidefinite
program suggests which sums to square, and then the linear program chooses among these as among any rows.
"""

from collections.abc import Iterator, Sequence, Set
from fractions import Fraction
from functools import reduce
from itertools import combinations, combinations_with_replacement, islice
from typing import NamedTuple

from flint import fmpq, fmpq_mat

from verify.kernel import Proof
from verify.kernel.atoms import Kind
from verify.kernel.polynomial import UNIT, Monomial, Polynomial, Quotient
from verify.prover import rows
from verify.prover.arithmetic import certify, fact_rows, settle, sign, with_atom_rows
from verify.prover.context import Context
from verify.prover.linear import null_space
from verify.prover.linear_program import cancellable, vanishing_sum
from verify.prover.mentions import Mentions
from verify.prover.rows import POSITIVE, Row, atoms_of
from verify.prover.sampling import Numeric, Sample
from verify.prover.scaling import Scaling
from verify.prover.squares import gram
from verify.prover.weights import has_loose_atom
from verify.terms import Op

MAX_EXTRA_DEGREE = 3  # in the scalars, above the goal's


class Size(NamedTuple):
    columns: int
    candidates: int  # for a block, before those that cannot be used are dropped
    unknowns: int


SMALL = Size(columns=1200, candidates=80, unknowns=900)
LARGE = Size(columns=3000, candidates=120, unknowns=1800)


class Block(NamedTuple):
    """The factor, times the square of any sum of the basis."""

    factor: Row
    basis: list[Polynomial]


def by_long_squares(context: Context, focus: Sequence[Proof], size: Size) -> Proof | None:
    settle(context)
    goals = [row for row in fact_rows(context, focus) if row.polynomial.degree()]
    if len(goals) != 1 or goals[0].op is Op.EQ:
        return None
    facts, written = fact_rows(context), [fact for fact in context.relations if fact.conclusion in context.written]
    stated = atoms_of(goals + fact_rows(context, written))
    brought_in = {atom for atom in atoms_of(facts) - stated if context.atoms[atom].kind is Kind.NORM}
    # Each norm is one more scalar, so those that only lemmas speak of are left out at first.
    for left_out in dict.fromkeys([frozenset(brought_in), frozenset[int]()]):
        chosen = goals + [row for row in facts if left_out.isdisjoint(row.polynomial.atoms())]
        given = [row for row in with_atom_rows(context, chosen, set()) if row.polynomial.degree()]
        if not has_loose_atom(context, goals[0].polynomial, given[1:]):
            if (falsity := _Problem(context, given, size).contradiction()) is not None:
                return falsity
    return None


class _Problem:
    """The first row is the denied goal."""

    def __init__(self, context: Context, given: Sequence[Row], size: Size) -> None:
        self.context, self.size = context, size
        variables = [atom for atom in sorted(atoms_of(given)) if context.atom(atom).op is Op.VARIABLE]
        positive = [atom for atom in variables if sign(context, Polynomial.of((atom,)), Op.GT)]
        self.scaling = Scaling(context, [row.polynomial for row in given], positive)
        self.ones = Sample(dict.fromkeys(self.scaling.constants, 1.0))
        self._entries: dict[tuple[Row, Polynomial, Polynomial], Numeric] = {}
        self.goal, *others = given
        self.others = [row for row in others if self.scaling.without(row.polynomial).degree()]
        # A value that is only ever multiplied by variables, such as f(x), has no place in a square.
        terms = [[atom for atom in m if atom not in variables] for row in given for m in row.polynomial.terms]
        multiplied = {atom for term in terms if len(term) > 1 for atom in term}
        self.scalars = sorted(multiplied.union(variables) - self.scaling.constants)
        self.spaces = _vectors(context, atoms_of(given))

    def contradiction(self) -> Proof | None:
        for extra in range(MAX_EXTRA_DEGREE + 1 if self.scalars else 1):
            degree = self._degree(self.goal.polynomial) + extra
            if (offer := self._offer(degree, self.size)) is None:
                return None
            is_new = self.size is SMALL or self._offer(degree, SMALL) is None
            if is_new and (falsity := self._solved(*offer)) is not None:
                return falsity
        return None

    def _degree(self, polynomial: Polynomial) -> int:
        return max(sum(atom in self.scalars for atom in monomial) for monomial in polynomial.terms)

    def _monomials(self, degree: int) -> Iterator[Polynomial]:
        return (Polynomial.of(m) for d in range(degree + 1) for m in combinations_with_replacement(self.scalars, d))

    def _multiples(self, row: Row, factors: Sequence[Row], degree: int) -> Iterator[Row]:
        """Up to this degree."""
        self.context.search.tick()
        if (room := degree - self._degree(row.polynomial)) >= 0 and row.op is Op.EQ:
            yield from (row.multiple(m) for monomial in self._monomials(room) for m in (monomial, -monomial))
        elif room >= 0:
            yield row
            for i, factor in enumerate(factors):
                if self._degree(factor.polynomial) <= room:
                    yield from self._multiples(row * factor, factors[i:], degree)

    def _offer(self, degree: int, size: Size) -> tuple[list[Row], list[Block]] | None:
        """None if it would be too large."""
        allowed = self.scaling.constants.union(self.scalars)
        plain = [row for row in self.others if row.op is not Op.EQ and row.polynomial.atoms() <= allowed]
        unsigned = [p for p in self._monomials(1) if p.degree() and p not in self.context.signs]
        factors = plain + list(map(rows.square, unsigned))
        products = [self._multiples(row, factors, degree) for row in (self.goal, POSITIVE)]
        products += [
            self._multiples(row, factors, max(degree, self._degree(row.polynomial)))
            for row in self.others
            if row not in plain
        ]
        if len(made := list(islice((row for each in products for row in each), size.columns))) == size.columns:
            return None
        columns = list({(self.scaling.without(row.polynomial), row.op): row for row in made}.values())
        blocks = []
        for factor in [POSITIVE, *plain]:
            powers = list(islice(self._monomials((degree - self._degree(factor.polynomial)) // 2), size.candidates + 1))
            blocks += [Block(factor, [m * v for m in powers for v in vectors]) for vectors in [[UNIT], *self.spaces]]
        if sum(len(block.basis) ** 2 for block in blocks) > size.candidates**2:
            return None
        columns, blocks = self._usable(columns, blocks)
        unknowns = len(columns) + sum(len(basis) * (len(basis) + 1) // 2 for _, basis in blocks)
        return (columns, blocks) if unknowns <= size.unknowns else None

    def _numeric(self, polynomial: Polynomial) -> Numeric:
        return self.ones.evaluated(polynomial)

    def _entry(self, block: Block, u: Polynomial, v: Polynomial) -> Numeric:
        if (key := (block.factor, u, v)) not in self._entries:
            self._entries[key] = self._numeric(block.factor.polynomial * gram(self.context, u, v).numerator)
        return self._entries[key]

    def _usable(self, columns: list[Row], blocks: list[Block]) -> tuple[list[Row], list[Block]]:
        """Without the rows and squares that have a term which nothing could cancel."""
        while True:
            self.context.search.tick()
            entries: dict[object, Numeric] = {row: self._numeric(row.polynomial) for row in columns}
            crossed = set[Monomial]()
            for i, block in enumerate(blocks):
                entries |= {(i, u): self._entry(block, u, u) for u in block.basis}
                for u, v in combinations(block.basis, 2):
                    crossed.update(self._entry(block, u, v))
            uncrossed = {key: {m: c for m, c in entry.items() if m not in crossed} for key, entry in entries.items()}
            kept = set(cancellable(uncrossed))
            blocks = [Block(factor, [u for u in basis if (i, u) in kept]) for i, (factor, basis) in enumerate(blocks)]
            if len(kept) == len(entries):
                return columns, [block for block in blocks if block.basis]
            columns = [row for row in columns if row in kept]

    def _solved(self, columns: Sequence[Row], blocks: Sequence[Block]) -> Proof | None:
        strict = [row.op is Op.GT for row in columns]
        if not blocks or not any(self.goal.facts[0] in row.facts for row in columns):
            return None
        from verify.prover.semidefinite import hints  # with Clarabel and SciPy, which few goals need

        numeric = [self._numeric(row.polynomial) for row in columns]
        tables = [[[self._entry(b, u, v) for v in b.basis] for u in b.basis] for b in blocks]
        for used, roots in hints(numeric, strict, tables, self.context.search):
            squares = [
                self._square(block, root.tolist()) for block, some in zip(blocks, roots, strict=True) for root in some
            ]
            if (falsity := self._combined([*(columns[j] for j in used), *filter(None, squares)])) is not None:
                return falsity
        return None

    def _square(self, block: Block, weights: Sequence[Fraction]) -> Row | None:
        self.context.search.tick()
        parts = [u.scaled(fmpq(*w.as_integer_ratio())) for u, w in zip(block.basis, weights, strict=True) if w]
        if not parts or (powers := self.scaling.balancing([min(part.terms) for part in parts])) is None:
            return None
        root = reduce(Polynomial.__add__, map(Polynomial.__mul__, parts, powers)).monic()
        return block.factor * Row(gram(self.context, root, root).numerator, Op.GE, squares=(Quotient(root),))

    def _combined(self, offered: Sequence[Row]) -> Proof | None:
        numeric, strict = [self._numeric(row.polynomial) for row in offered], [row.op is Op.GT for row in offered]
        costs = [1.0 + len(row.facts) for row in offered]
        if not (support := vanishing_sum(numeric, strict, costs, self.context.search.tick())):
            return None
        chosen = [offered[j] for j in sorted(support, key=lambda j: strict[j])]
        values = [self.scaling.without(row.polynomial).terms for row in chosen]
        table = fmpq_mat([[value.get(m, 0) for value in values] for m in {m for value in values for m in value}])
        weights = null_space(table).get(len(chosen) - 1)
        powers = self.scaling.balancing([min(row.polynomial.terms) for row in chosen])
        if weights is None or powers is None:
            return None
        weighted = [(row, power.scaled(w)) for row, power, w in zip(chosen, powers, weights, strict=True) if w]
        if reduce(Polynomial.__add__, [row.polynomial * weight for row, weight in weighted]).terms:
            return None
        return None if isinstance(falsity := certify(self.context, weighted[::-1]), tuple) else falsity


def _vectors(context: Context, atoms: Set[int]) -> list[list[Polynomial]]:
    """Those that are written or in these inner products, by space."""
    sides = [side for a in sorted(atoms) if context.atoms[a].kind is Kind.INNER for side in context.atom(a).args]
    values = map(context.value, [*sides, *Mentions(context, context.written).vectors()])
    spaces: dict[object, list[Polynomial]] = {}
    for atom in dict.fromkeys(atom for value in values for atom in context.atoms.components(value)):
        spaces.setdefault(context.atom(atom).sort, []).append(Polynomial.of((atom,)))
    return list(spaces.values())
