"""Instances of Cauchy–Schwarz, the triangle inequality and the operator norm."""

import random
from collections.abc import Iterator, Sequence
from itertools import combinations, islice

from verify.kernel import Proof
from verify.kernel.atoms import Kind
from verify.kernel.polynomial import ONE, Polynomial, Quotient
from verify.prover import derive
from verify.prover.arithmetic import fact_rows, settle
from verify.prover.context import Context
from verify.prover.linear import cleared, entries, solve
from verify.prover.mentions import Mentions
from verify.prover.sampling import evaluate
from verify.prover.squares import direction, directions, gram
from verify.terms import Term
from verify.terms.build import adjoint, domain_of

MAX_VECTORS = 24
MAX_PAIRS = 60
MAX_TRIANGLES = 40


def add_norm_facts(context: Context, focus: Sequence[Proof]) -> None:
    settle(context)
    in_goal = _atoms(context, focus)
    everywhere = list(dict.fromkeys([*in_goal, *_atoms(context, context.relations)]))
    written = Mentions(context, [fact.conclusion for fact in focus] + context.written).vectors()
    normed = [context.atoms[atom].parts[0] for atom in everywhere if context.atoms[atom].kind is Kind.NORM]
    bounded = directions(context, normed)
    vectors = directions(context, [*map(context.value, written), *normed])[:MAX_VECTORS]
    operators = [context.atom(a).args[0] for a in everywhere if context.atoms[a].kind is Kind.OPERATOR_NORM]
    images = _add_stretches(
        context, operators, vectors, _hidden_images(context, in_goal) or _hidden_images(context, everywhere)
    )
    _add_cauchy_schwarz(context, list(dict.fromkeys(vectors + images)), set(in_goal), set(everywhere))
    if bounded:
        for fact in islice(_triangles(context, list(dict.fromkeys(bounded + images))[:MAX_VECTORS]), 3 * MAX_TRIANGLES):
            context.add(fact)


def _atoms(context: Context, facts: Sequence[Proof]) -> list[int]:
    return list(dict.fromkeys(atom for row in fact_rows(context, facts) for atom in sorted(row.polynomial.atoms())))


def _hidden_images(context: Context, atoms: Sequence[int]) -> set[int]:
    """Av, for each ⟨u, Av⟩ or ⟨v, A*u⟩: the chain rule makes these without writing them."""
    found: set[int] = set()
    for atom in atoms:
        if context.atoms[atom].kind is Kind.INNER and context.atoms[atom].parts[1]:
            left, image = context.atom(atom).args
            found |= context.value(image).atoms() | context.value(adjoint(image.args[0])(left)).atoms()
    return found


def _add_stretches(
    context: Context, operators: Sequence[Term], vectors: Sequence[Polynomial], hidden: set[int]
) -> list[Polynomial]:
    """‖Av‖ ≤ ‖A‖·‖v‖ wherever Av has a part in common with a written vector. Returns the Av and the v."""
    seen = hidden | {atom for vector in vectors for atom in context.atoms.components(Quotient(vector))}
    beneath = [context.atoms[atom].parts[1] for atom in sorted(seen) if context.atoms[atom].kind is Kind.IMAGE]
    beneath = [atom for atom in beneath if atom is not None]
    beneath += [context.atoms.peel(atom)[1] for atom in beneath]
    seen.update(beneath)
    sources = dict.fromkeys([*vectors, *(Polynomial.of((atom,)) for atom in beneath)])
    found = []
    for operator in dict.fromkeys([*operators, *map(adjoint, operators)]):
        for source in sources:
            if (v := context.term(source)).sort != domain_of(operator):
                continue
            image = context.value(operator(v))
            if not seen.isdisjoint(context.atoms.components(image)) and (along := direction(context, image)):
                context.add(derive.rule("operator-norm", A=operator, x=v))
                found += [along, source]
    return found


def _add_cauchy_schwarz(context: Context, vectors: Sequence[Polynomial], in_goal: set[int], known: set[int]) -> None:
    ranked: list[tuple[bool, int, int, Polynomial, Polynomial]] = []
    for u, v in combinations(vectors, 2):
        product = {atom for atom in gram(context, u, v).atoms() if context.atoms[atom].kind is Kind.INNER}
        if product & known:
            ranked.append((not product & in_goal, len(product - known), len(ranked), u, v))
    for *_, u, v in sorted(ranked)[:MAX_PAIRS]:
        for left in (context.term(u), context.term(-u)):
            context.add(derive.rule("cauchy-schwarz", u=left, v=context.term(v)))


def _triangles(context: Context, vectors: Sequence[Polynomial]) -> Iterator[Proof]:
    """For three or four vectors with one linear relation, each is bounded by the others."""
    parts = [context.atoms.components(Quotient(vector)) for vector in vectors]
    basis = sorted({atom for part in parts for atom in part})
    generator = random.Random(0)
    point = {atom: generator.uniform(1, 2) for atom in sorted(set[int]().union(*(v.atoms() for v in vectors)))}
    matrix = [[evaluate(part[atom], point) if atom in part else 0.0 for atom in basis] for part in parts]
    masks = [sum(1 << basis.index(atom) for atom in part) for part in parts]  # each atom must be in two of them
    related: list[set[int]] = []
    for size in (3, 4):
        for chosen in combinations(range(len(vectors) if size == 3 else min(len(vectors), 12)), size):
            once, twice = 0, 0
            for i in chosen:
                once, twice = once | masks[i], twice | once & masks[i]
            if once != twice or any(smaller.issubset(chosen) for smaller in related):
                continue
            if _rank([matrix[i] for i in chosen]) == size - 1:
                related.append(set(chosen))
                yield from _bounds(context, [vectors[i] for i in chosen])


def _rank(matrix: list[list[float]]) -> int:
    from numpy.linalg import matrix_rank  # only a search needs NumPy

    return int(matrix_rank(matrix, tol=1e-9))


def _bounds(context: Context, vectors: Sequence[Polynomial]) -> Iterator[Proof]:
    columns = [entries(context.atoms, Quotient(vector)) for vector in vectors]
    if (weights := solve(columns[1:], columns[0])) is None:
        return
    sides = [weight * vector for weight, vector in zip(cleared([-ONE, *weights]), vectors, strict=True)]
    for left_out in range(len(sides)):
        total, *others = (context.term(side) for i, side in enumerate(sides) if i != left_out and side.terms)
        for other in others:
            yield derive.rule("triangle", u=total, v=other)
            total += other
