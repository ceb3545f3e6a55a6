"""The facts as rows, and the signs of polynomials. Each needs the other: a denominator is cleared by its sign."""

from collections.abc import Iterator, Sequence, Set
from functools import reduce
from itertools import islice

from flint import fmpq

from verify.kernel import Combination, Multiple, Product, Proof
from verify.kernel.algebra import PLACEHOLDER, comparison
from verify.kernel.atoms import Kind
from verify.kernel.polynomial import ONE, UNIT, Polynomial, Quotient, factorise
from verify.prover import derive, rows
from verify.prover.columns import Effort
from verify.prover.context import Context
from verify.prover.equations import solve_equations
from verify.prover.mentions import Mentions
from verify.prover.rows import POSITIVE, Row, atoms_of
from verify.prover.sampling import NO_PARAMETERS, evaluate
from verify.prover.weights import has_loose_atom, parameters_among, sampled, vanishing_weights
from verify.terms import REAL, Op, Space, Term, as_term
from verify.terms.build import domain_of, inner, zero

LINEAR = Effort(factors=0, squares=False)
MULTIPLES = Effort(factors=1, squares=False)
FEW_MULTIPLES = MULTIPLES._replace(max_columns=300)
FEW_PRODUCTS = Effort(factors=2, max_columns=300)
PRODUCTS = Effort(factors=2)
SIGN_EFFORTS = (Effort(factors=3, extra_degree=2, squares=False), Effort(factors=2, extra_degree=1))
FIRST_SAMPLES = 4  # at which a sign is tested before the first linear program; the others wait for it to fail


def settle(context: Context, terms: Sequence[Term] = ()) -> None:
    """Give the normal form what it needs to divide, and to drop absolute values, in the facts and these terms."""
    while True:
        before = context.using
        for term in terms:
            context.form(term)
        state = "settled", before, len(context.relations), len(context.algebra.doubts)
        if state in context.exhausted:
            return
        differences = [(fact, c) for fact in context.relations if (c := comparison(fact.conclusion)) is not None]
        values = [(fact, op, context.value(difference)) for fact, (op, difference) in differences]
        doubts = [p for p in context.algebra.doubts if not _under_binder(context, p)]
        for fact, op, value in values if doubts else ():
            if op in (Op.GT, Op.NE) and _is_scalar(context, value.numerator):
                if any(p in doubts for p, _ in value.factors()[1]):
                    context.learn(fact)
        if context.using is before:
            divisors = {p for p in doubts if context.algebra.doubts[p]}
            bounded = _bounded_above(context) - divisors if doubts else set()
            for doubt in doubts:
                if doubt in bounded:
                    row = _stated(fact_rows(context), doubt, Op.GE) or _stated(fact_rows(context), -doubt, Op.GE)
                elif doubt not in divisors and not _has_news(context, doubt, [value for *_, value in values]):
                    continue
                elif (row := _signed(context, doubt, Op.GE)) and doubt in divisors:
                    row = _irreducible_sign(context, row.polynomial, Op.GT) or row
                if row is not None:
                    context.learn(rows.as_fact(context, row) if len(row.facts) != 1 or row.squares else row.facts[0])
        if context.using is before and not solve_equations(context):
            context.exhausted.add(state)
            return


def _has_news(context: Context, p: Polynomial, facts: Sequence[Quotient]) -> bool:
    """Whether more facts speak of its atoms than when this was last asked."""
    atoms = p.atoms()
    state = "news", p, context.using, sum(not atoms.isdisjoint(fact.numerator.atoms()) for fact in facts)
    is_new = state not in context.exhausted
    context.exhausted.add(state)
    return is_new


def _under_binder(context: Context, polynomial: Polynomial) -> bool:
    return any(free.name.startswith(PLACEHOLDER) for atom in polynomial.atoms() for free in context.atom(atom).free)


def _is_scalar(context: Context, polynomial: Polynomial) -> bool:
    return context.atoms.vectors.isdisjoint(polynomial.atoms())


def _bounded_above(context: Context) -> set[Polynomial]:
    """Each long p of a fact |p| ≤ c. That gives ±p ≤ c as it stands, so the sign of p is not worth a search."""
    sides = [fact.conclusion.args[0] for fact in context.relations if fact.conclusion.op is Op.LE]
    values = [context.value(side.args[0]) for side in sides if side.op is Op.NORM and side.args[0].sort == REAL]
    return {p for value in values for p, _ in value.factors()[1] if len(p.terms) > 2}


def _stated(given: Sequence[Row], p: Polynomial, op: Op) -> Row | None:
    for row in given:
        if row.polynomial.terms.keys() == p.terms.keys() and row.op is not Op.EQ and op in (Op.GE, row.op):
            if (scale := p.leading() / row.polynomial.leading()) > 0 and row.polynomial.scaled(scale) == p:
                return row.scaled(scale)
    return None


def _signed(context: Context, p: Polynomial, op: Op) -> Row | None:
    """Of p or of −p. The one that is plain to see saves a vain search for the other."""
    if (row := _at_sight(context, p, op) or _at_sight(context, -p, op)) is not None:
        return row
    return _irreducible_sign(context, p, op) or _irreducible_sign(context, -p, op)


def _at_sight(context: Context, p: Polynomial, op: Op) -> Row | None:
    """Shown before, or stated by a fact that has no denominator to clear."""
    if (known := context.signs.get(p)) is not None and op in (Op.GE, known.op):
        return known
    if (known := _stated(fact_rows(context, _plain_facts(context, p)), p, op)) is not None:
        context.signs[p] = known
    return known


def _plain_facts(context: Context, p: Polynomial) -> list[Proof]:
    if context.indexed != (state := (context.algebra, len(context.relations))):
        start = context.indexed[1] if context.indexed and context.indexed[0] is context.algebra else 0
        context.by_atoms, context.indexed = context.by_atoms if start else {}, state
        for fact in context.relations[start:]:
            if (compared := comparison(fact.conclusion)) is not None and compared[0] in (Op.GE, Op.GT):
                if (value := context.value(compared[1])).denominator is UNIT:
                    context.by_atoms[value.atoms()] = (*context.by_atoms.get(value.atoms(), ()), fact)
    return list(context.by_atoms.get(p.atoms(), ()))


def sign(context: Context, p: Polynomial, op: Op) -> Row | None:
    """The row `p op 0`, or a stronger one, if plain facts show it."""
    constant, factors = factorise(p)
    product = POSITIVE.scaled(abs(constant)) if constant else Row(p, Op.GE, squares=(Quotient(p),))
    is_positive = constant > 0  # what the remaining factors must multiply to
    last_odd = next((factor for factor, power in reversed(factors) if power % 2), None)
    for factor, power in factors:
        if op is Op.GE and power % 2 == 0:
            row: Row | None = rows.square(factor ** (power // 2))
        else:
            if factor is last_odd:  # only one of its signs will do
                row = _irreducible_sign(context, factor if is_positive else -factor, op)
            else:
                row = _signed(context, factor, op)
                is_positive ^= row is not None and power % 2 == 1 and row.polynomial != factor
            row = row and reduce(Row.__mul__, [row] * power)
        if row is None:
            return _irreducible_sign(context, p, op) if len(factors) > 1 or power > 1 else None
        product *= row
    if product.polynomial == p and op in (Op.GE, product.op):
        return product
    return None


def _irreducible_sign(context: Context, p: Polynomial, op: Op) -> Row | None:
    if (known := _at_sight(context, p, op)) is not None:
        return known
    state = "sign", p, len(context.relations), len(context.using)
    if ("proving", p) in context.failed or not context.exhausted.isdisjoint([(state, op), (state, Op.GE)]):
        return None
    context.failed.add(("proving", p))  # clearing a row's denominator may ask for this very sign
    try:
        row = _search_sign(context, p, op)
    finally:
        context.failed.discard(("proving", p))
    if row is None:
        context.exhausted.add((state, op))
    else:
        context.signs[p] = row
    return row


def _search_sign(context: Context, p: Polynomial, op: Op) -> Row | None:
    if (row := _stated(available := with_atom_rows(context, fact_rows(context), p.atoms()), p, op)) is not None:
        return row
    opposite = Op.GE if op is Op.GT else Op.GT
    if _at_sight(context, -p, opposite) or _stated(available, -p, opposite) or has_loose_atom(context, p, available):
        return None
    denied = None
    for given, effort in _plans(context, p, available):
        key = effort, p, op, frozenset([(row.polynomial, row.op) for row in given])
        if key not in context.search.tables.unprovable:
            denied = denied or rows.denial(context, p, op)
            if weighted := vanishing_weights(context, [denied, *given], 1, NO_PARAMETERS, effort):
                if not isinstance(falsity := certify(context, weighted), tuple):
                    return rows.concluded(context, p, op, falsity)
            context.search.tick()  # a program that ran out of time says nothing to later goals
            context.search.tables.unprovable.add(key)
    return None


def _plans(context: Context, p: Polynomial, available: Sequence[Row]) -> Iterator[tuple[Sequence[Row], Effort]]:
    """Which rows to try, and how hard."""
    parameters = parameters_among(context, available, atoms_of(available) | p.atoms())
    if p.atoms() <= parameters:
        near = _connected([row for row in available if row.polynomial.atoms() <= parameters], p.atoms())
        if (points := sampled(near, atoms_of(near) | p.atoms())).first():
            if all(evaluate(p, point) >= 0 for point in islice(points, FIRST_SAMPLES)):
                yield near, LINEAR
                if all(evaluate(p, point) >= 0 for point in points):
                    yield from ((near, effort) for effort in (PRODUCTS, *SIGN_EFFORTS))
            return
    yield available, LINEAR
    own = parameters.union(p.atoms(), atoms_of(with_atom_rows(context, [], p.atoms())))
    near = _connected([row for row in available if row.polynomial.atoms() <= own], p.atoms())
    others = p.atoms() - parameters
    yield [row for row in available if row.polynomial.atoms() & others or row in near], FEW_MULTIPLES
    yield near, FEW_PRODUCTS


def _connected(given: Sequence[Row], atoms: Set[int]) -> list[Row]:
    """The rows that are linked to these atoms by shared atoms."""
    reached = atoms_of([row for row in given if row.polynomial.atoms() & atoms]) | atoms
    return _connected(given, reached) if reached != atoms else [r for r in given if r.polynomial.atoms() <= atoms]


def fact_rows(context: Context, facts: Sequence[Proof] | None = None) -> list[Row]:
    found = []
    for fact in context.relations if facts is None else facts:
        if fact not in context.rows:
            made, is_final = _rows_of(context, fact)
            if not is_final:
                found += made
                continue
            context.rows[fact] = made
        found += context.rows[fact]
    return found


def _rows_of(context: Context, fact: Proof) -> tuple[list[Row], bool]:
    """With denominators cleared. They are not final while a denominator's sign is unknown."""
    compared = comparison(fact.conclusion)
    if compared is None:
        return [], True
    op, value, space = compared[0], context.value(compared[1]), domain_of(compared[1])
    if op is Op.EQ and space != REAL:
        return _projections(context, fact, value, space), False
    if op is Op.EQ:
        return [Row(value.numerator, op, (fact,), multiplier=Quotient(value.denominator))], True
    if op is Op.NE:
        op, value = Op.GT, context.algebra.inner(value, value, space)
    scale, is_final = POSITIVE, True
    for factor, power in factorise(value.denominator)[1]:
        weak = power % 2 and _signed(context, factor, Op.GE)
        if weak and weak.op is Op.GE:
            apart = rows.nonzero_square(context, factor)
            falsity = rows.contradiction(context, [apart, weak * rows.denial(context, weak.polynomial, Op.GT)])
            weak = context.signs[weak.polynomial] = rows.concluded(context, weak.polynomial, Op.GT, falsity)
        is_final = is_final and (bool(weak) or power % 2 == 0)
        factors = [weak] * power if weak else [rows.nonzero_square(context, factor)] * ((power + 1) // 2)
        scale = reduce(Row.__mul__, factors, scale)
    polynomial = (value * Quotient(scale.polynomial)).numerator
    row = Row(polynomial, op, (fact, *scale.facts), scale.squares, scale.weight)
    return [row.scaled(1 / abs(polynomial.leading())) if polynomial.terms else row], is_final


def _projections(context: Context, equation: Proof, value: Quotient, space: Space) -> list[Row]:
    """Of an equation between vectors, on each vector that is written so far."""
    if value.is_zero():
        return []
    key = equation, tuple(context.written)
    if key not in context.rows:
        written = [context.value(v) for v in Mentions(context, context.written).vectors(space)]
        atoms = dict.fromkeys(atom for v in [value, *written] for atom in context.atoms.components(v))
        products = [(context.algebra.inner(value, Quotient.atom(atom), space), Quotient.atom(atom)) for atom in atoms]
        context.rows[key] = [
            Row(p.numerator, Op.EQ, (equation,), multiplier=w * Quotient(p.denominator)) for p, w in products
        ]
    return context.rows[key]


def with_atom_rows(context: Context, given: Sequence[Row], more_atoms: Set[int]) -> list[Row]:
    """The rows, and what the definitions say about the norms and roots in them."""
    found, seen = list(given), set[int]()
    pending = atoms_of(given) | more_atoms
    while pending:
        seen |= pending
        new = [row for atom in sorted(pending) for row in _atom_rows(context, atom)]
        found += new
        pending = atoms_of(new) - seen
    found += [row for row in context.signs.values() if row.polynomial.atoms() <= seen]
    distinct: dict[tuple[Polynomial, Op], Row] = {}
    for row in found:
        if row.polynomial.terms or row.op is Op.GT:
            distinct.setdefault((row.polynomial, row.op), row)
    return list(distinct.values())


def _atom_rows(context: Context, atom: int) -> list[Row]:
    kind, _, parts = context.atoms[atom]
    if kind is Kind.INNER:
        left, word, right = parts
        is_square = left == right and not word
        return [Row(Quotient.atom(atom).numerator, Op.GE, squares=(Quotient.atom(left),))] if is_square else []
    if atom not in context.about:
        facts = _atom_facts(context, atom)
        if facts is None:
            return []
        context.about[atom] = facts
    return fact_rows(context, context.about[atom])


def _atom_facts(context: Context, atom: int) -> list[Proof] | None:
    """None if more may be known later."""
    kind, _, parts = context.atoms[atom]
    term = context.atom(atom)
    if kind is Kind.NORM:
        facts, argument = derive.parts(derive.rule("norm", u=term.args[0])), term.args[0]
        if argument.sort == REAL:
            facts += [derive.rule("cauchy-schwarz", u=argument, v=context.term(unit)) for unit in (ONE, -ONE)]
        elif _is_said_nonzero(context, argument) and (positive := by_sign(context, inner(argument, argument) > 0)):
            facts = [*facts, _positive_by_square(context, term, facts, positive)]
        return facts
    if kind is Kind.OPERATOR_NORM:
        operator = term.args[0]
        nonnegative, _, as_adjoint = derive.parts(derive.rule("operator-norm", A=operator, x=zero(domain_of(operator))))
        return [nonnegative, as_adjoint]
    if term.op is Op.PI:
        return derive.parts(derive.rule("pi"))
    if kind is Kind.CALL and parts[0] == "exp":
        return derive.parts(derive.rule("exp", a=term.args[0], b=term.args[0]))[:1]
    if kind is Kind.CALL and parts[0] == "sqrt":
        defining = derive.rule("root", a=term.args[0])
        guard = by_sign(context, defining.conclusion.args[0])
        if guard is None:
            return None
        facts = derive.parts(derive.detach(defining, guard))
        positive = by_sign(context, term.args[0] > 0)
        return facts if positive is None else [*facts, positive_root(context, term, guard, positive)]
    return []


def positive_root(context: Context, root: Term, nonnegative: Proof, positive: Proof) -> Proof:
    """√a > 0, from the guard a ≥ 0 of the root and from a > 0."""
    defining = derive.parts(derive.detach(derive.rule("root", a=root.args[0]), nonnegative))
    return _positive_by_square(context, root, defining, positive)


def _is_said_nonzero(context: Context, vector: Term) -> bool:
    square = context.value(inner(vector, vector)).numerator
    return any(row.op is Op.GT and row.polynomial.terms.keys() == square.terms.keys() for row in fact_rows(context))


def _positive_by_square(context: Context, root: Term, defining: Sequence[Proof], positive: Proof) -> Proof:
    """r > 0, from r ≥ 0 and r·r = a, and from a > 0."""
    at_least_zero, squared = defining
    denied = derive.assume(derive.opposite(root > 0))
    products = Product(fmpq(1), (positive,)), Product(fmpq(1), (at_least_zero, denied))
    return derive.by_contradiction(root > 0, Combination(products, (Multiple(squared, as_term(1)),), context.using))


def by_sign(context: Context, goal: Term) -> Proof | None:
    """An inequality that follows from the signs of its factors."""
    compared = comparison(goal)
    if compared is None or compared[0] not in (Op.GE, Op.GT):
        return None
    denied = _rows_of(context, derive.assume(derive.opposite(goal)))[0][0]
    row = sign(context, -denied.polynomial, compared[0])
    return None if row is None else derive.by_contradiction(goal, rows.contradiction(context, [denied, row]))


def certify(context: Context, weighted: Sequence[tuple[Row, Polynomial]]) -> Proof | tuple[Polynomial]:
    """Prove the weights' signs, or name a factor whose sign is in doubt."""
    summands, needs_strict = [], True
    for row, weight in weighted:
        if row.op is Op.EQ:
            summands.append(row.multiple(weight))
            continue
        scale = sign(context, weight, Op.GT) if needs_strict and row.op is Op.GT else None
        needs_strict = needs_strict and scale is None
        if (scale := scale or sign(context, weight, Op.GE)) is None:
            return (_doubtful(context, weight, Op.GE),)
        summands.append(row * scale)
    return (_doubtful(context, weighted[0][1], Op.GT),) if needs_strict else rows.contradiction(context, summands)


def _doubtful(context: Context, weight: Polynomial, op: Op) -> Polynomial:
    factors = [factor for factor, power in factorise(weight)[1] if power % 2 or op is Op.GT]
    return next((f for f in factors if not (sign(context, f, op) or sign(context, -f, op))), weight)
