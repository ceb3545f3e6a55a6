"""Finding a contradiction among polynomial inequalities.

Scalar variables such as L and α are parameters. A linear program over products of rows is solved at one
generic value of them; its support is solved again exactly, which gives weights that are polynomials in
the parameters; and each weight's sign is proved by the same method with no parameters. Where a weight
can vanish or change sign, the proof splits into cases.
"""

from collections.abc import Iterator, Sequence
from functools import reduce

from verify.kernel import Proof
from verify.kernel.atoms import Kind
from verify.kernel.polynomial import Polynomial, Quotient, factorise
from verify.prover import derive, rows
from verify.prover.arithmetic import (
    LINEAR,
    PRODUCTS,
    certify,
    fact_rows,
    settle,
    sign,
    with_atom_rows,
)
from verify.prover.columns import Effort
from verify.prover.context import Context
from verify.prover.mentions import Mentions
from verify.prover.rows import POSITIVE, Row, atoms_of
from verify.prover.sampling import Samples, evaluate
from verify.prover.squares import vector_squares
from verify.prover.weights import has_loose_atom, parameters_among, sampled, vanishing_weights
from verify.terms import Op
from verify.terms.build import negation

SQUARES = Effort(factors=1, pairs=True, max_columns=5000)
HIGHER = Effort(factors=3, extra_degree=1, max_columns=6000)
HIGHEST = Effort(factors=3, extra_degree=2, max_columns=12000)
MAX_SPLITS = 4
MAX_RESAMPLES = 3
MAX_CANCELLED = 30


def cancel_factors(context: Context) -> bool:
    """From p·q ≥ 0 and q > 0, add p ≥ 0. Whether any fact was added."""
    before = len(context.relations)
    for row in fact_rows(context, context.relations[:MAX_CANCELLED]):
        factors = factorise(row.polynomial)[1] if row.op is not Op.EQ else ()
        scale = POSITIVE
        for factor, power in factors if len(factors) > 1 else ():
            if len(factor.terms) > 1 or context.atom(min(factor.atoms())).op is not Op.VARIABLE:
                if (positive := sign(context, factor, Op.GT) or sign(context, -factor, Op.GT)) is not None:
                    scale = reduce(Row.__mul__, [positive] * power, scale)
        if scale is not POSITIVE:
            rest = Quotient.of(row.polynomial, scale.polynomial).numerator
            falsity = rows.contradiction(context, [row, scale * rows.denial(context, rest, row.op)])
            context.add(rows.concluded(context, rest, row.op, falsity).facts[0])
    return len(context.relations) > before


def _views(context: Context, given: Sequence[Row], goals: int, effort: Effort) -> Iterator[Samples]:
    """Choices of which variables are parameters, each as samples of them."""
    in_goal, parameters = atoms_of(given[:goals]), parameters_among(context, given, atoms_of(given))
    points = sampled(given, parameters)
    if not in_goal <= parameters and points.first():
        yield points
        arguments = {
            context.atoms[atom].parts[1].as_atom() for atom in in_goal if context.atoms[atom].kind is Kind.VALUE
        }
        if parameters & arguments and (fewer := sampled(given, parameters - arguments)).first():
            yield fewer
    if all(context.atoms[atom].kind is not Kind.INNER for atom in in_goal) or effort is HIGHER or not points.first():
        yield sampled([], set())
    if effort is HIGHER and len(in_goal & parameters) > 1:
        for atom in sorted(in_goal & parameters)[:4]:
            if (fewer := sampled(given, parameters - {atom})).first():
                yield fewer


def _absurdity(row: Row) -> list[Row] | None:
    """Rows that add up to zero, if this one says something false of a number."""
    value = row.polynomial.constant()
    if value is None or (value == 0 and row.op is not Op.GT) or (value > 0 and row.op is not Op.EQ):
        return None
    if row.op is Op.EQ:
        return [row.multiple(Polynomial.of((), -1 / value)), POSITIVE]
    return [row, POSITIVE.scaled(-value)] if value else [row]


def refute(context: Context, focus: Sequence[Proof], effort: Effort, splits: int = MAX_SPLITS) -> Proof | None:
    """A contradiction that uses the facts in `focus`, which the context must hold."""
    settle(context)
    goals = fact_rows(context, focus)
    if absurd := next(filter(None, map(_absurdity, goals)), None):
        return rows.contradiction(context, absurd)
    goals = list({(row.polynomial, row.op): row for row in goals if row.polynomial.terms}.values())
    given = with_atom_rows(context, goals + fact_rows(context), set())
    if absurd := next(filter(None, map(_absurdity, given)), None):
        return rows.contradiction(context, absurd)
    goals = [row for row in goals if row.polynomial.degree()]
    given = [row for row in given if row.polynomial.degree()]
    count = len(goals) or len(given)
    if len(goals) == 1 and not context.search.thorough and has_loose_atom(context, goals[0].polynomial, given[1:]):
        return None
    formulas = [fact.conclusion for fact in focus] + context.written + [fact.conclusion for fact in context.relations]
    written = [context.value(vector) for vector in Mentions(context, formulas).vectors()]
    for points in _views(context, given, count, effort):
        parameters = set(points.first())
        problem = given[:count] + [row for row in given[count:] if not parameters >= row.polynomial.atoms()]
        in_rows = parameters & atoms_of(problem)
        problem += vector_squares(context, written, problem, in_rows, pairs=effort.pairs)
        match _uniform(context, problem, count, points, effort):
            case None:
                continue
            case (Polynomial() as doubt,):
                if splits and (falsity := _split(context, focus, effort, splits - 1, doubt)) is not None:
                    return falsity
            case falsity if not isinstance(falsity, tuple):
                return falsity
    return None


def _uniform(
    context: Context, problem: Sequence[Row], goals: int, points: Samples, effort: Effort
) -> Proof | tuple[Polynomial] | None:
    """A contradiction for every value of the parameters, or else a polynomial to split on."""
    point, doubt = points.first(), None
    for _ in range(MAX_RESAMPLES):
        if (weighted := vanishing_weights(context, problem, goals, point, effort)) is None:
            return None
        weights = [weight for row, weight in weighted if row.op is not Op.EQ and not _is_plain(context, weight)]
        wrong = next(((weight, p) for weight in weights for p in points if evaluate(weight, p) < 0), None)
        if wrong is None:
            return certify(context, weighted)
        changing = (f for f, _ in factorise(wrong[0])[1] if evaluate(f, point) * evaluate(f, wrong[1]) < 0)
        doubt, point = doubt or next(changing, None), wrong[1]
    return None if doubt is None else (doubt,)


def _is_plain(context: Context, weight: Polynomial) -> bool:
    """Whether it keeps its sign, as a product of factors whose signs are known."""
    factors = factorise(weight)[1]
    return all(power % 2 == 0 or f in context.signs or -f in context.signs for f, power in factors)


def _implied_sign(context: Context, p: Polynomial) -> Proof | None:
    """p ≥ 0, from facts about more than the parameters, such as ‖v‖ ≤ p."""
    denied = rows.denial(context, p, Op.GE).facts
    falsity = refute(context.child(*denied), denied, LINEAR, splits=0)
    return falsity and rows.concluded(context, p, Op.GE, falsity).facts[0]


def _split(context: Context, focus: Sequence[Proof], effort: Effort, splits: int, p: Polynomial) -> Proof | None:
    if not p.degree() or ("split", p.monic()) in context.done:
        return None
    weak = sign(context, p, Op.GE) or sign(context, -p, Op.GE)
    if weak is None and (implied := _implied_sign(context, p) or _implied_sign(context, -p)) is not None:
        return refute(context.child(implied), focus, effort, splits)
    p = p if weak is None else weak.polynomial
    positive = rows.sign_statement(context, p, Op.GT)
    branches = []
    for case in (negation(positive), positive):
        branch = context.assuming(case)
        if weak is not None:
            branch.done.add(("split", p.monic()))
            if case is not positive:
                branch.add(rows.vanishing(context, weak, rows.denial(context, p, Op.GT)))
        # A boundary case is often simpler, but may need products that the general case did not.
        efforts = dict.fromkeys([LINEAR, effort, PRODUCTS])
        attempts = (
            refute(branch, [*focus, *extra], e, splits) for extra in ([], [branch.known[case]]) for e in efforts
        )
        if (falsity := next(filter(None, attempts), None)) is None:
            return None
        branches.append(falsity)
    return derive.cases(derive.excluded_middle(positive), branches[::-1])
