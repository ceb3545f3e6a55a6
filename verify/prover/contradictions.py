"""The order in which a denied relation is attacked, cheapest first."""

from collections.abc import Iterator, Sequence
from functools import partial, reduce
from itertools import combinations

from verify.kernel import Inference, Proof
from verify.kernel.algebra import comparison
from verify.kernel.atoms import Kind
from verify.kernel.logic import in_coordinates
from verify.kernel.polynomial import Quotient
from verify.prover import derive, rows
from verify.prover.arithmetic import FEW_PRODUCTS, LINEAR, MULTIPLES, PRODUCTS, fact_rows
from verify.prover.auxiliary import at_new_points, by_discriminants
from verify.prover.averages import add_identities, add_indicators, with_averages
from verify.prover.cases import by_cases, disjunctions, signs_under_bars
from verify.prover.conditions import Deeper, side
from verify.prover.context import Context
from verify.prover.explicit import by_formula, by_real_powers, on_box
from verify.prover.integrals import integral_facts
from verify.prover.linear import linear_in
from verify.prover.long_squares import LARGE, SMALL, by_long_squares
from verify.prover.mentions import Mentions
from verify.prover.monotonicity import by_derivative
from verify.prover.norms import add_norm_facts
from verify.prover.occasions import use_occasions
from verify.prover.refutation import HIGHER, HIGHEST, SQUARES, cancel_factors, refute
from verify.prover.saturation import instantiate, use_conditionals, use_tools
from verify.prover.squares import directions
from verify.terms import REAL, Op, Space, Term, euclidean
from verify.terms.build import FALSE, basis_vector, conjuncts, domain_of, equal
from verify.terms.build import inner as inner_product

MAX_DEPTH = 3  # of case splits and auxiliary goals; below 0, only the quick attempts are made
LONG_SQUARES_SECONDS = 2.0
LARGE_SQUARES_SECONDS = 6.0
NEW_POINTS_SECONDS = 1.0
FEW_FACTS = 6
MANY_FACTS = 150  # with more, products of three fill the linear program before the useful ones come
LINEAR_ONLY = -2  # the depth at which no products are tried


def find_contradiction(context: Context, focus: Sequence[Proof], depth: int, prove: Deeper) -> Proof | None:
    """`focus` holds the negated goal. It may be empty."""
    if FALSE in context.known:
        return context.known[FALSE]
    inner = context.child()
    falsity = next(filter(None, _attempts(inner, focus, depth, prove)), None)
    return falsity and inner.close(falsity)


def _attempts(context: Context, focus: Sequence[Proof], depth: int, prove: Deeper) -> Iterator[Proof | None]:
    use_conditionals(context)
    yield refute(context, focus, LINEAR)
    if drawn := _drawn_from(context, focus):
        yield refute(context, drawn, LINEAR) or refute(context, drawn, FEW_PRODUCTS, splits=0)
    if cited := [fact for fact in context.cited if fact.conclusion.op is Op.FORALL]:
        instantiate(context, context.written, cited)
        yield refute(context, focus, LINEAR)
    yield refute(context, focus, FEW_PRODUCTS, splits=0)
    if any(context.atoms[a].kind is Kind.NORM for row in fact_rows(context, focus) for a in row.polynomial.atoms()):
        triangles = context.child()
        add_norm_facts(triangles, focus)
        yield refute(triangles, focus, LINEAR, splits=0)
    yield by_formula(context, focus, partial(prove, depth=-1))
    yield by_real_powers(context, focus)
    use_occasions(context, partial(prove, depth=-1))
    if has_averages := add_identities(context):
        yield refute(context, focus, LINEAR)
    add_indicators(context)
    has_bars = depth > 0 and next(signs_under_bars(context, focus), None) is not None
    if has_bars:
        yield by_cases(context, signs_under_bars(context, focus), lambda branch: refute(branch, focus, LINEAR))
    plain = context.child()
    yield from _with_integrals(context, focus, depth, prove)

    unrolled = len(context.written)
    use_tools(context, context.written)
    stages: list[Context] = []
    for formulas in ([*context.written[:1], *context.written[unrolled:]], context.written):  # the goal's points first
        before = len(context.relations)
        instantiate(context, formulas)
        if not stages or len(context.relations) > before:
            yield refute(context, focus, LINEAR)
            stages.append(context.child())
    for stage in stages if depth > LINEAR_ONLY else ():
        add_norm_facts(stage, focus)
        yield refute(stage, focus, MULTIPLES)
    in_goal = any(term.op in (Op.SUM, Op.EXPECTATION) for fact in focus for term in fact.conclusion.subterms())
    if has_averages and (in_goal or "termwise" not in context.done):
        yield from with_averages(plain, stages[-1], focus, depth, prove)
    if depth <= LINEAR_ONLY:
        return
    in_branch = partial(find_contradiction, focus=focus, depth=depth - 1, prove=prove)
    if has_bars:
        yield by_cases(context, disjunctions(context, focus), in_branch)
    for denial in context.denials:
        proof = side(context, denial.conclusion.args[0])
        yield proof and derive.absurd(proof, denial)
    if len(context.relations) > len(plain.relations) + FEW_FACTS:  # fewer facts make fewer products
        stages.insert(0, plain.child())
        add_norm_facts(stages[0], focus)
    if cancel_factors(stages[-1]):
        yield refute(stages[-1], focus, LINEAR)
    for stage in stages:
        yield refute(stage, focus, PRODUCTS)
    yield on_box(plain, focus)
    yield by_derivative(plain, focus, partial(prove, depth=-1))
    if depth < 0:
        return
    yield refute(context, focus, SQUARES)

    if depth > 0:
        yield _with_vanishing(context, focus, depth - 1, prove)
        yield from _with_bounds(context, focus, depth - 1, prove)
    if depth > 0 and not has_bars:
        yield by_cases(context, disjunctions(context, focus), in_branch)

    yield _at_defined_points(context, focus)
    wide = context.child()
    instantiate(wide, wide.written + wide.nearby + [fact.conclusion for fact in wide.relations], widely=True)
    if len(wide.relations) > len(context.relations):
        yield refute(wide, focus, LINEAR)
        add_norm_facts(wide, focus)
        yield refute(wide, focus, MULTIPLES)
        yield refute(wide, focus, PRODUCTS)
    if context.search.thorough:
        yield from _thoroughly(context, stages, focus, depth)
        yield _in_coordinates(context, focus, depth, prove)


def _thoroughly(
    context: Context, stages: Sequence[Context], focus: Sequence[Proof], depth: int
) -> Iterator[Proof | None]:
    """New squares and points are sought once, not again in each case and auxiliary goal."""
    small = [stage for stage in stages if len(stage.relations) <= MANY_FACTS]
    if depth == MAX_DEPTH:
        yield context.search.within(LONG_SQUARES_SECONDS, partial(by_long_squares, context.child(), focus, SMALL))
    yield from (refute(stage, focus, HIGHER) for stage in small)
    for attempt in (by_discriminants, at_new_points) if depth == MAX_DEPTH else ():
        yield context.search.within(NEW_POINTS_SECONDS, partial(attempt, context, focus))
    yield from (refute(stage, focus, HIGHEST) for stage in small)
    if depth == MAX_DEPTH:
        yield context.search.within(LARGE_SQUARES_SECONDS, partial(by_long_squares, context.child(), focus, LARGE))


def _at_defined_points(context: Context, focus: Sequence[Proof]) -> Proof | None:
    """A statement that defines a point often needs it, though its claim does not mention it."""
    if not (points := [point for point in context.defined_points if point.sort != REAL]):
        return None
    inner = context.child()
    inner.named_points += points
    instantiate(inner, inner.written)
    instantiate(inner, inner.written + [fact.conclusion for fact in inner.relations[len(context.relations) :]])
    falsity = refute(inner, focus, LINEAR) if len(inner.relations) > len(context.relations) else None
    return falsity and inner.close(falsity)


def _drawn_from(context: Context, focus: Sequence[Proof]) -> list[Proof]:
    """What a proof by contradiction has drawn from the denied goal. These may clash with no further use of it."""
    denied = {context.form(fact.conclusion) for fact in focus}
    drawn = [
        part
        for guard, result in (conditional.conclusion.args for conditional in context.conditionals)
        if result in context.known
        if any(comparison(each) and context.form(each) in denied for each in conjuncts(guard))
        for part in conjuncts(result)
    ]
    return [context.known[part] for part in drawn if comparison(part)]


def _goal_value(context: Context, focus: Sequence[Proof]) -> Quotient | None:
    """What the negated goal says is nonnegative."""
    found = fact_rows(context, focus)
    return Quotient(found[0].polynomial) if len(found) == 1 and found[0].op is not Op.EQ else None


def _with_integrals(context: Context, focus: Sequence[Proof], depth: int, prove: Deeper) -> Iterator[Proof | None]:
    value = _goal_value(context, focus)
    if value is not None and depth > 0 and any(context.atoms[atom].kind is Kind.INTEGRAL for atom in value.atoms()):
        inner = context.child()
        for fact in integral_facts(context, value, side, partial(prove, depth=depth - 1)):
            inner.add(fact)
            yield refute(inner, focus, LINEAR)
        yield refute(inner, focus, PRODUCTS)


def _with_vanishing(context: Context, focus: Sequence[Proof], depth: int, prove: Deeper) -> Proof | None:
    """In a case of equality some vectors are zero, which the normal form can then use."""
    inner = context.child()
    for vector in directions(context, map(context.value, Mentions(context, context.written).vectors()))[:FEW_FACTS]:
        vanishes = equal(context.term(vector), 0)
        apart = context.child(derive.assume(derive.opposite(vanishes)))
        if (falsity := refute(apart, apart.relations[-1:], LINEAR, splits=0)) is not None:
            inner.add(derive.by_contradiction(vanishes, falsity))
    return find_contradiction(inner, focus, depth, prove) if len(inner.relations) > len(context.relations) else None


def _with_bounds(context: Context, focus: Sequence[Proof], depth: int, prove: Deeper) -> Iterator[Proof | None]:
    """Bound an infimum from below, or an operator norm from above, so as to contradict the goal or a strict fact."""
    strict = [row for row in fact_rows(context) if row.op is Op.GT]
    values = dict.fromkeys(
        Quotient(row.polynomial) for row in fact_rows(context, focus) + strict if row.op is not Op.EQ
    )
    for value, atom in [(each, atom) for each in values for atom in sorted(each.atoms())]:
        kind = context.atoms[atom].kind
        if kind not in (Kind.INFIMUM, Kind.OPERATOR_NORM) or (line := linear_in(value, atom)) is None:
            continue
        slope, subject, bound = context.term(line[0]), context.atom(atom).args[0], context.term(-line[1] / line[0])
        if ("bounded", atom) in context.done or not side(context, slope < 0 if kind is Kind.INFIMUM else slope > 0):
            continue
        inner = context.child()
        inner.done.add(("bounded", atom))
        if kind is Kind.INFIMUM:
            conditional = derive.rule("infimum", f=subject, c=bound)
        else:
            conditional = derive.rule("operator-norm-least", A=subject, c=bound)
        if (guard := prove(inner, conditional.conclusion.args[0], depth)) is not None:
            inner.add(derive.detach(conditional, guard))
            yield refute(inner, inner.relations[-1:], LINEAR)


def _in_coordinates(context: Context, focus: Sequence[Proof], depth: int, prove: Deeper) -> Proof | None:
    free = sorted({v for term in context.written for v in term.free}, key=lambda v: v.name)
    vectors = [v for v in free if isinstance(v.sort, Space) and v.sort != REAL and v.sort.dimension in (2, 3)]
    vectors = [v for v in vectors if isinstance(v.sort, Space) and v.sort == euclidean(v.sort.dimension or 1)]
    if not vectors or "coordinates" in context.done:
        return None
    inner = context.child()
    inner.done.add("coordinates")
    for vector in vectors:
        inner.learn(Inference("coordinates", in_coordinates(vector), terms=(vector,)))
    for space in dict.fromkeys(map(domain_of, vectors)):
        for root in _anisotropy([vector for vector in vectors if vector.sort == space], space.dimension or 0):
            inner.add(rows.as_fact(inner, rows.square(inner.value(root).numerator)))
    return find_contradiction(inner, focus, depth, prove)


def _anisotropy(vectors: Sequence[Term], dimension: int) -> Iterator[Term]:
    """How far Σ v·vᵀ is from a multiple of the identity. Its squares say that too many vectors cannot be orthogonal."""

    def entry(left: Term, right: Term) -> Term:
        return reduce(Term.__add__, [inner_product(v, left) * inner_product(v, right) for v in vectors])

    basis = [basis_vector(i, dimension) for i in range(dimension)]
    for first, second in combinations(basis, 2) if len(vectors) > dimension else ():
        yield from (entry(first, second), entry(first, first) - entry(second, second))
