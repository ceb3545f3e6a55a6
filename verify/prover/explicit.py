"""Inequalities between formulas in elementary functions, or in the coordinates of ℝⁿ."""

from collections.abc import Iterator, Sequence
from functools import reduce
from itertools import combinations

from flint import fmpq

from verify.kernel import Inference, Proof
from verify.kernel.atoms import Kind
from verify.kernel.logic import in_coordinates
from verify.kernel.polynomial import Polynomial, Quotient
from verify.prover import derive, rows
from verify.prover.arithmetic import LINEAR, PRODUCTS, fact_rows, settle
from verify.prover.boxes import by_enclosure, calls, constant_bounds, enclosed
from verify.prover.cases import by_cases, signs_under_bars
from verify.prover.conditions import side
from verify.prover.context import Context, Prove, Search
from verify.prover.identities import as_exponentials, expand_calls
from verify.prover.linear import coefficients
from verify.prover.refutation import refute
from verify.prover.rows import Row, atoms_of
from verify.prover.subdivision import atoms_within, coordinates_of
from verify.terms import REAL, Op, Term, body_at, euclidean
from verify.terms.build import all_of, elementary, equal, exists, variable

TRANSCENDENTAL = ("exp", "log", "sin", "cos")
PLANES = tuple(map(euclidean, (2, 3, 4)))


def _denied(context: Context, focus: Sequence[Proof]) -> Row | None:
    found = fact_rows(context, focus)
    return found[0] if len(found) == 1 and found[0].op is not Op.EQ and found[0].polynomial.degree() else None


def _is_coordinate(context: Context, atom: int) -> bool:
    kind, _, parts = context.atoms[atom]
    return kind is Kind.INNER and Kind.BASIS in (context.atoms[parts[0]].kind, context.atoms[parts[2]].kind)


def by_formula(context: Context, focus: Sequence[Proof], prove: Prove) -> Proof | None:
    """Nothing is tried unless the goal has an elementary function or a coordinate, or is a curve in two scalars."""
    if (denied := _denied(context, focus)) is None:
        return None
    within = atoms_within(context.atoms, denied.polynomial.atoms())
    in_plane = any(_is_coordinate(context, atom) for atom in within)
    if not in_plane and not calls(context, set(within), *TRANSCENDENTAL):
        is_curve = denied.polynomial.degree() > 2 and len(within) - len(calls(context, set(within), "sqrt")) <= 2
        return on_box(context, focus) if is_curve else None
    inner = context.child()
    for vector in sorted(focus[0].conclusion.free, key=lambda v: v.name) if in_plane else ():
        if vector.sort in PLANES:
            inner.learn(Inference("coordinates", in_coordinates(vector), terms=(vector,)))
    return _in_cases(inner, focus, prove)


def by_real_powers(context: Context, focus: Sequence[Proof]) -> Proof | None:
    """For powers such as 2^(−k), which no recurrence relates."""
    if (denied := _denied(context, focus)) is None or not calls(context, denied.polynomial.atoms(), "power"):
        return None
    inner = context.child()
    if not as_exponentials(inner, denied.polynomial.atoms()):
        return None
    expand_calls(inner, atoms_of(fact_rows(inner, focus)))
    return refute(inner, focus, LINEAR)


def on_box(context: Context, focus: Sequence[Proof]) -> Proof | None:
    """For polynomials and roots in scalar variables."""
    if (denied := _denied(context, focus)) is None:
        return None
    coordinates = coordinates_of(context.atoms, Quotient(denied.polynomial))
    return by_enclosure(context, denied) if all(context.atom(a).op is Op.VARIABLE for a in coordinates) else None


def _in_cases(context: Context, focus: Sequence[Proof], prove: Prove) -> Proof | None:
    settle(context)
    falsity = by_cases(context, signs_under_bars(context, focus), lambda branch: _in_cases(branch, focus, prove))
    return falsity or next(filter(None, _attempts(context, focus, prove)), None)


def _attempts(context: Context, focus: Sequence[Proof], prove: Prove) -> Iterator[Proof | None]:
    if (denied := _denied(context, focus)) is None:
        yield refute(context, focus, LINEAR)
        return
    if bounds := constant_bounds(context, fact_rows(context)):
        yield refute(context.child(*bounds), focus, LINEAR)
    expanded = context.child()
    if expand_calls(expanded, denied.polynomial.atoms()):
        yield refute(expanded, focus, LINEAR)
    if (simpler := _denied(expanded, focus)) is None:
        return
    yield _as_quadratic_form(expanded, simpler, prove)
    yield _exponentiated(context, denied)
    yield from _in_other_variable(context, focus, denied)
    yield by_enclosure(expanded, simpler)
    yield by_enclosure(context, denied)


def _as_quadratic_form(context: Context, denied: Row, prove: Prove) -> Proof | None:
    """a·u² + 2b·uv + c·v² ≥ 0, from a ≥ 0, c ≥ 0 and ac ≥ b²."""
    form = -denied.polynomial
    outer = [atom for atom in sorted(form.atoms()) if _is_coordinate(context, atom)]
    pairs = (p for p in combinations(outer, 2) if all(sum(map(m.count, p)) == 2 for m in form.terms))
    if denied.op is not Op.GT or (pair := next(pairs, None)) is None:
        return None
    u, v = pair
    weights = coefficients(form, form.atoms() - {u, v})
    a, twice_b, c = (weights.get(monomial, Polynomial()) for monomial in ((u, u), (u, v), (v, v)))
    signs = []
    for p in (a, c, (a * c).scaled(fmpq(4)) - twice_b * twice_b):
        if (proof := prove(context, rows.sign_statement(context, p, Op.GE))) is None:
            return None
        signs.append(Row(p, Op.GE, (proof,)))
    first, second = (sign * rows.square(Polynomial.of((atom,))) for sign, atom in zip(signs, pair, strict=False))
    doubled = denied.scaled(fmpq(2))
    squares = [rows.square(first.polynomial - second.polynomial), signs[2] * rows.square(Polynomial.of(pair))]
    return rows.contradiction(context, [denied * denied, doubled * first, doubled * second, *squares])


def _exp_above_tangent(search: Search) -> Proof | None:
    """exp(u) ≥ 1 + u, for all u."""
    context, u = Context(search), variable("u")
    row = enclosed(context, context.value(elementary("exp", u) - 1 - u).numerator, Op.GE)
    return None if row is None else derive.generalize(u, row.facts[0])


def _exponentiated(context: Context, denied: Row) -> Proof | None:
    """From s ≥ 0 to exp(s) ≥ 1, which turns a sum of logarithms into a product."""
    p = denied.polynomial
    logs = [atom for atom in calls(context, p.atoms(), "log") if atom in p.atoms()]
    if not logs or any(len(m) > 1 and not set(m).isdisjoint(logs) for m in p.terms):
        return None
    if any(context.atoms[atom].kind is Kind.SUM for atom in p.atoms()):  # no box holds it
        return None
    exponent = context.term(p.scaled(1 / reduce(fmpq.gcd, [p.terms[atom,] for atom in logs], fmpq(0))))
    if (tangent := _exp_above_tangent(context.search)) is None:
        return None
    power = elementary("exp", exponent)
    above = side(context.child(derive.specialize(tangent, [exponent])), power > 1 if denied.op is Op.GT else power >= 1)
    if above is None:
        return None
    inner = context.child(above)
    expand_calls(inner, inner.value(power).atoms())
    if (raised := _denied(inner, [above])) is None:
        return refute(inner, [above], LINEAR)
    return by_enclosure(inner, raised) or refute(inner, [above], PRODUCTS, splits=0)


def _in_other_variable(context: Context, focus: Sequence[Proof], denied: Row) -> Iterator[Proof | None]:
    """With u = 1/x, which moves equality at infinity to 0, or with u = log x, which opens the end x = 0."""
    for atom in calls(context, denied.polynomial.atoms(), *TRANSCENDENTAL):
        call, divisors = context.atom(atom), context.atoms[atom].parts[1].denominator.atoms()
        if call.data == "log" and (x := call.args[0]).op is Op.VARIABLE:
            inverse = derive.rule("log", a=x)
            if (guard := side(context, inverse.conclusion.args[0])) is not None:
                inner = context.child()
                inner.learn(derive.detach(inverse, guard))
                u = context.search.fresh("u", REAL)
                power = elementary("exp", u)
                change = exists(u, all_of([equal(x, power), equal(elementary("log", power), u)]))
                yield _after_change(context, focus, change, call, side(inner, body_at(change, call)))
        for x in map(context.atom, sorted(divisors)):
            if x.op is Op.VARIABLE and side(context, x >= 1):
                u = context.search.fresh("u", REAL)
                change = exists(u, all_of([u > 0, u <= 1, equal(x, 1 / u)]))
                yield _after_change(context, focus, change, 1 / x, side(context, body_at(change, 1 / x)))


def _after_change(
    context: Context, focus: Sequence[Proof], change: Term, witness: Term, shown: Proof | None
) -> Proof | None:
    if shown is None:
        return None
    inner = context.child(Inference("witness", change, (shown,), (witness,)))
    for fact in inner.relations[len(context.relations) :]:
        inner.learn(fact)
    settle(inner)
    falsity = None if (denied := _denied(inner, focus)) is None else by_enclosure(inner, denied)
    return falsity and inner.close(falsity)
