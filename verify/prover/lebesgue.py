"""What the definition of L² says of a formula: each inner product there is an expectation."""

from __future__ import annotations

from collections.abc import Iterator
from functools import lru_cache
from typing import TYPE_CHECKING

from verify.kernel import Inference, Proof
from verify.kernel.atoms import Kind
from verify.prover import derive
from verify.terms import Op, Space, Term
from verify.terms.build import equal, implies, inner, version

if TYPE_CHECKING:
    from verify.prover.context import Context


def _is_class(term: Term) -> bool:
    return isinstance(term.sort, Space) and term.sort.values is not None


@lru_cache(maxsize=1 << 14)
def speaks_of_classes(formula: Term) -> bool:
    return any(map(_is_class, formula.subterms()))


def version_facts(formula: Term) -> Iterator[Proof]:
    """That each version in the formula is square-integrable."""
    for term in formula.subterms() if speaks_of_classes(formula) else ():
        if term.op is Op.VERSION and term.free <= formula.free:
            yield derive.parts(derive.rule("version", u=term.args[0]))[0]


def inner_products(context: Context, scalar: Term) -> Iterator[Proof]:
    """For each inner product of L² in the normal form, its value if both sides are square-integrable."""
    atoms = context.value(scalar).atoms()
    for atom in sorted(atoms):
        if context.atoms[atom].kind is Kind.NORM and _is_class(vector := context.atom(atom).args[0]):
            atoms = atoms | context.value(inner(vector, vector)).atoms()
    for atom in sorted(atoms):
        if context.atoms[atom].kind is Kind.INNER and _is_class((product := context.atom(atom)).args[0]):
            # An operator's image is known through equations about it, and its version would add nothing.
            if not context.atoms[atom].parts[1] and ("l2-inner", atom) not in context.done:
                context.done.add(("l2-inner", atom))
                yield _as_expectation(product)


def _as_expectation(product: Term) -> Proof:
    X, Y = (side.args[0] if side.op is Op.CLASS else version(side) for side in product.args)
    rule = derive.rule("l2-inner", X=X, Y=Y)
    guard, equation = rule.conclusion.args
    points = dict.fromkeys(side for side in product.args if side.op is not Op.CLASS)
    using = tuple(derive.parts(derive.rule("version", u=point))[1] for point in points)
    return Inference("normal form", implies(guard, equal(product, equation.args[1])), (rule,), using=using)
