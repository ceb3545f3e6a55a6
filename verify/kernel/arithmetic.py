"""The check of an arithmetic contradiction."""

from flint import fmpq

from verify.kernel.algebra import Algebra, comparison
from verify.kernel.certificate import Combination, Multiple, Product, Rejected
from verify.kernel.polynomial import ZERO, Quotient
from verify.terms import Op
from verify.terms.build import inner


def check_combination(combination: Combination, algebra: Algebra) -> None:
    products = [_product(product, algebra) for product in combination.products]
    if not any(positive for _, positive in products):
        raise Rejected("no term of the sum is strictly positive")
    total = sum((value for value, _ in products), ZERO)
    if not sum((_multiple(multiple, algebra) for multiple in combination.multiples), total).is_zero():
        raise Rejected("the sum is not identically zero")


def _product(product: Product, algebra: Algebra) -> tuple[Quotient, bool]:
    """Its value, and whether that is known to be positive."""
    if not (isinstance(product.weight, fmpq) and product.weight > 0):
        raise Rejected("a weight is not a positive rational")
    value, positive = Quotient.number(product.weight), True
    for fact in product.facts:
        compared = comparison(fact.conclusion)
        if compared is None or compared[0] is Op.EQ:
            raise Rejected("a factor is not an inequality")
        op, difference = compared
        value *= algebra.value(inner(difference, difference) if op is Op.NE else difference)
        positive = positive and op is not Op.GE
    for root in product.squares:
        value *= algebra.value(inner(root, root))
    return value, positive and not product.squares


def _multiple(multiple: Multiple, algebra: Algebra) -> Quotient:
    compared = comparison(multiple.equation.conclusion)
    if compared is None or compared[0] is not Op.EQ:
        raise Rejected("only an equation may have a multiplier of any sign")
    return algebra.value(inner(compared[1], multiple.multiplier))
