"""Weights with which products of rows add up to zero: found at a sample of the parameters, then made exact."""

from collections.abc import Sequence, Set

from verify.kernel.atoms import Kind
from verify.kernel.polynomial import ONE, Polynomial, Quotient
from verify.prover.columns import Columns, Effort
from verify.prover.context import Context
from verify.prover.linear import cleared, coefficients, solve
from verify.prover.linear_program import cancellable, vanishing_sum
from verify.prover.rows import Row, atoms_of
from verify.prover.sampling import Sample, Samples, evaluate, samples
from verify.terms import Op
from verify.terms.build import is_sequence


def has_loose_atom(context: Context, p: Polynomial, others: Sequence[Row]) -> bool:
    """Whether p is linear in a value that the rows say nothing of, so that it can be made as large as one likes."""
    for atom in p.atoms() - atoms_of(others):
        if context.atoms[atom].kind is not Kind.INNER:  # squares may yet speak of it
            having = [monomial for monomial in p.terms if atom in monomial]
            beside = {other for monomial in having for other in monomial} - {atom}
            if all(m.count(atom) == 1 for m in having) and all(context.atom(a).op is Op.VARIABLE for a in beside):
                return True
    return False


def parameters_among(context: Context, given: Sequence[Row], atoms: Set[int]) -> set[int]:
    """The scalar variables and step sizes, but for those that an equation ties to each other."""
    variables = {atom for atom in atoms if context.atom(atom).op is Op.VARIABLE}
    if terms := {atom for atom in atoms if (t := context.atom(atom)).op is Op.APPLY and is_sequence(t.args[0])}:
        variables |= _step_sizes(context, given, terms)
    return variables - atoms_of(row for row in given if row.op is Op.EQ and row.polynomial.atoms() <= variables)


def _step_sizes(context: Context, given: Sequence[Row], terms: Set[int]) -> set[int]:
    """The terms of sequences that multiply an inner product."""
    products = (m for row in given if not terms.isdisjoint(row.polynomial.atoms()) for m in row.polynomial.terms)
    return {a for m in products if any(context.atoms[b].kind is Kind.INNER for b in m) for a in m if a in terms}


def sampled(given: Sequence[Row], parameters: Set[int]) -> Samples:
    pure = [row.polynomial for row in given if row.polynomial.atoms() <= parameters]
    return samples(parameters, [p for p in pure if p.degree()])


def vanishing_weights(
    context: Context, problem: Sequence[Row], goals: int, point: Sample, effort: Effort
) -> list[tuple[Row, Polynomial]] | None:
    """Rows, and polynomials in the parameters that are positive at the point, whose products add up to zero."""
    offered = Columns(context, problem, goals, point, effort)
    for so_far in offered.growing():
        columns = cancellable(so_far)
        if any(strict := list(map(offered.is_strict, columns))):
            numeric, costs = [so_far[column] for column in columns], list(map(offered.cost, columns))
            if support := vanishing_sum(numeric, strict, costs, context.search.tick()):
                chosen = [offered.exact(columns[j]) for j in sorted(support, key=lambda j: not strict[j])]
                if (weighted := _exactly(chosen, point)) is not None:
                    return weighted
    return None


def _exactly(chosen: Sequence[Row], point: Sample) -> list[tuple[Row, Polynomial]] | None:
    first, *others = chosen
    vectors = [{m: Quotient(c) for m, c in coefficients(row.polynomial, point).items()} for row in [first, *others]]
    if (solution := solve(vectors[1:], {m: -c for m, c in vectors[0].items()})) is None:
        return None
    weights = cleared([ONE, *solution])
    if evaluate(weights[0], point) < 0:
        weights = [-weight for weight in weights]
    return [(row, weight) for row, weight in zip([first, *others], weights, strict=True) if weight.terms]
