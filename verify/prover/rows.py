"""A row is a polynomial that is known to be ≥ 0, > 0 or = 0, with the facts that it is a product of."""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import dataclass

from flint import fmpq

from verify.kernel import Combination, Multiple, Product, Proof
from verify.kernel.polynomial import UNIT, Polynomial, Quotient
from verify.prover import derive
from verify.prover.context import Context
from verify.terms import Op, Term
from verify.terms.build import domain_of, equal, unequal

_ONE = fmpq(1)
_NO_ATOMS = frozenset[int]()


@dataclass(eq=False, slots=True)
class Row:
    polynomial: Polynomial
    op: Op
    facts: tuple[Proof, ...] = ()  # for an equation, just that equation
    squares: tuple[Quotient, ...] = ()
    weight: fmpq = _ONE
    multiplier: Quotient | None = None  # of an equation

    def __mul__(self, other: Row) -> Row:
        """Of two inequalities."""
        return Row(
            self.polynomial * other.polynomial,
            Op.GT if self.op is other.op is Op.GT else Op.GE,
            self.facts + other.facts,
            self.squares + other.squares,
            self.weight * other.weight,
        )

    def scaled(self, factor: fmpq) -> Row:
        """Of an inequality, by a positive number."""
        return Row(self.polynomial.scaled(factor), self.op, self.facts, self.squares, self.weight * factor)

    def multiple(self, factor: Polynomial) -> Row:
        """Of an equation."""
        multiplier = Quotient(factor) * (self.multiplier or Quotient(UNIT))
        return Row(self.polynomial * factor, Op.EQ, self.facts, multiplier=multiplier)


POSITIVE = Row(UNIT, Op.GT)


def atoms_of(rows: Iterable[Row]) -> frozenset[int]:
    return _NO_ATOMS.union(*[row.polynomial.atoms() for row in rows])


def square(root: Polynomial) -> Row:
    return Row(root * root, Op.GE, squares=(Quotient(root),))


def contradiction(context: Context, rows: Iterable[Row], using: tuple[Proof, ...] | None = None) -> Proof:
    """From rows that add up to zero, one of them strict."""
    products, multiples = [], []
    for row in rows:
        if row.multiplier is None:
            products.append(Product(row.weight, row.facts, tuple(map(context.term, row.squares))))
        else:
            equation = row.facts[0].conclusion
            space = domain_of((equation.args[0] if equation.op is Op.NOT else equation).args[0])
            multiples.append(Multiple(row.facts[0], context.term(row.multiplier, space)))
    return Combination(tuple(products), tuple(multiples), context.using if using is None else using)


def sign_statement(context: Context, polynomial: Polynomial, op: Op) -> Term:
    return context.term(polynomial) > 0 if op is Op.GT else context.term(polynomial) >= 0


def denial(context: Context, polynomial: Polynomial, op: Op) -> Row:
    """The row that assumes the opposite of `polynomial op 0`."""
    assumed = derive.assume(derive.opposite(sign_statement(context, polynomial, op)))
    return Row(-polynomial, Op.GE if op is Op.GT else Op.GT, (assumed,))


def concluded(context: Context, polynomial: Polynomial, op: Op, falsity: Proof) -> Row:
    """The row `polynomial op 0`, from a contradiction that rests on its `denial`."""
    return Row(polynomial, op, (derive.by_contradiction(sign_statement(context, polynomial, op), falsity),))


def as_fact(context: Context, row: Row) -> Proof:
    """A row as one inequality. An equation gives ≥."""
    op = Op.GE if row.op is Op.EQ else row.op
    falsity = contradiction(context, [row, denial(context, row.polynomial, op)])
    return concluded(context, row.polynomial, op, falsity).facts[0]


def nonzero_square(context: Context, divisor: Polynomial) -> Row:
    """p² > 0, for a p that the normal form already divides by."""
    p = context.term(divisor)
    falsity = Combination((Product(_ONE),), (Multiple(derive.assume(equal(p, 0)), -1 / p),), context.using)
    denied = derive.by_contradiction(derive.opposite(equal(p, 0)), falsity)
    return Row(divisor * divisor, Op.GT, (context.restated(denied, unequal(p, 0)),))


def vanishing(context: Context, nonnegative: Row, nonpositive: Row) -> Proof:
    """p = 0, from p ≥ 0 and −p ≥ 0."""
    p = nonnegative.polynomial
    goal = equal(context.term(p), 0)
    apart = Row(p * p, Op.GT, (derive.assume(derive.opposite(goal)),))
    return derive.by_contradiction(goal, contradiction(context, [apart, nonnegative * nonpositive]))
