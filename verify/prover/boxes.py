"""Signs of polynomials in elementary functions, from enclosures on the box that the facts give."""

from collections.abc import Iterator, Sequence, Set
from functools import reduce

from flint import fmpq

from verify.kernel import Inference, Proof
from verify.kernel.enclosure import bound_in, box_of, formula_of
from verify.kernel.polynomial import UNIT, Polynomial, Quotient, factorise
from verify.prover import derive, rows
from verify.prover.arithmetic import fact_rows, sign, with_atom_rows
from verify.prover.context import Context
from verify.prover.linear import linear_in
from verify.prover.rows import POSITIVE, Row
from verify.prover.subdivision import Subdivision, atoms_within, coordinates_of, enclosure_of
from verify.terms import Op

MAX_COORDINATES = 5
CONSTANT_SCALE = 10**6  # a constant such as log 2 is bounded to one part in this


def calls(context: Context, atoms: Set[int], *names: str) -> list[int]:
    """Those with one of these functions, among the atoms and within them."""
    within = atoms_within(context.atoms, atoms)
    return [atom for atom in within if (formula_of(context.atoms, atom) or ("",))[0] in names]


def by_enclosure(context: Context, denied: Row) -> Proof | None:
    """A contradiction with an inequality."""
    op = Op.GE if denied.op is Op.GT else Op.GT
    for multiples in _reductions(context, denied.polynomial):
        p = -reduce(Polynomial.__add__, [row.polynomial for row in multiples], denied.polynomial)
        if (row := _by_factors(context, p, op) or enclosed(context, p, op)) is not None:
            return rows.contradiction(context, [denied, *multiples, row])
    return None


def _reductions(context: Context, p: Polynomial) -> Iterator[list[Row]]:
    """Multiples of equations to add: those that remove the squares of roots and cos, of roots and sin, and none."""
    for name in ("cos", "sin"):
        multiples, rest = [], p
        for atom in reversed(calls(context, p.atoms(), name, "sqrt")):
            if (equation := _square_of(context, atom)) is None:
                continue
            scale = -1 / equation.polynomial.terms[atom, atom]
            while squared := [(m, m.index(atom), c) for m, c in rest.terms.items() if m.count(atom) > 1]:
                context.search.tick()
                multiples.append(equation.multiple(Polynomial((m[:i] + m[i + 2 :], scale * c) for m, i, c in squared)))
                rest += multiples[-1].polynomial
        if multiples:
            yield multiples
    yield []


def _square_of(context: Context, atom: int) -> Row | None:
    """An equation in which the atom occurs only as its square."""
    call = context.atom(atom)
    if call.data == "sqrt":
        defining = with_atom_rows(context, [], {atom})
    else:
        defining = fact_rows(context, [derive.rule("circle", a=call.args[0])])
    equations = (row for row in defining if row.op is Op.EQ)
    return next((row for row in equations if [m for m in row.polynomial.terms if atom in m] == [(atom, atom)]), None)


def _by_factors(context: Context, p: Polynomial, op: Op) -> Row | None:
    constant, factors = factorise(p)
    if not constant:
        return sign(context, p, op)
    if len(factors) < 2:
        return None
    product = POSITIVE.scaled(abs(constant))
    for factor, power in factors:
        if op is Op.GE and power % 2 == 0:
            product *= rows.square(factor ** (power // 2))
            continue
        ways = (way(context, signed, op) for way in (enclosed, sign) for signed in (factor, -factor))
        if (row := next(filter(None, ways), None)) is None:
            return None
        product = reduce(Row.__mul__, [row] * power, product)
    return product if product.polynomial == p else None


def enclosed(context: Context, p: Polynomial, op: Op) -> Row | None:
    """The row `p op 0`."""
    statement = rows.sign_statement(context, p, op)
    value = context.value(statement.args[0])
    coordinates = set(coordinates_of(context.atoms, value))
    if len(coordinates) > MAX_COORDINATES or value != Quotient(p):
        return None
    bounds = _bounds(context, coordinates)
    try:
        box = box_of(context.algebra, [bound.conclusion for bound in bounds])
    except ValueError:  # it is empty, which a linear program sees
        return None
    key = p, op, frozenset(box.items())
    if key in context.search.unenclosed:
        return None
    if (moves := Subdivision(context).moves(value, op is Op.GT, box)) is None:
        context.search.unenclosed.add(key)
        return None
    return Row(p, op, (Inference("enclosure", statement, tuple(bounds), tuple(moves), context.using),))


def _bounds(context: Context, coordinates: set[int]) -> list[Proof]:
    given = [row for row in with_atom_rows(context, fact_rows(context), coordinates) if row.op is not Op.EQ]
    implied = (sign(context, p, Op.GE) for row in given for p in _ends(context, row.polynomial, coordinates))
    linear = [row for row in [*given, *filter(None, implied)] if _is_bound(row.polynomial, coordinates)]
    facts = [rows.as_fact(context, row) for row in linear]
    return [fact for fact in facts if bound_in(context.algebra, fact.conclusion) is not None]


def _is_bound(p: Polynomial, coordinates: set[int]) -> bool:
    return p.degree() == 1 and len(p.atoms()) == 1 and p.atoms() <= coordinates


def _ends(context: Context, p: Polynomial, coordinates: set[int]) -> list[Polynomial]:
    """The bounds r ± (x − c) ≥ 0 that a row r − |x − c| ≥ 0 suggests."""
    if len(p.atoms()) != 1 or (line := linear_in(Quotient(p), min(p.atoms()))) is None:
        return []
    name, arguments = formula_of(context.atoms, min(p.atoms())) or ("", ())
    if name != "abs" or line[0].numerator.leading() > 0 or not _is_bound(arguments[0].numerator, coordinates):
        return []
    return [(line[1] + line[0] * side).numerator for side in (arguments[0], -arguments[0])]


def constant_bounds(context: Context, given: Sequence[Row]) -> list[Proof]:
    """Rational bounds on each constant, such as log 2, in the rows."""
    found: list[Proof] = []
    for atom in sorted(set[int]().union(*(row.polynomial.atoms() for row in given))):
        if formula_of(context.atoms, atom) is None or coordinates_of(context.atoms, Quotient.atom(atom)):
            continue
        for end, side in zip(enclosure_of(context.atoms, Quotient.atom(atom), {}), (1, -1), strict=True):
            below = fmpq((side * end.value * CONSTANT_SCALE).ceil() - 1, CONSTANT_SCALE)
            row = None if end.infinite else enclosed(context, Polynomial.of((atom,), side) - UNIT.scaled(below), Op.GT)
            found += row.facts if row else ()
    return found
