"""An inequality on a box, by interval arithmetic on its normal form.

The coordinates of the box are the atoms that have no formula. They vary independently, and over the whole
line where no premise bounds them. The certificate lists its moves, each followed by those of its two parts:

    true     the enclosures of the factors show the sign
    c ≤ q    the box is cut where the coordinate c is q
    c or −c  the formula does not fall in this direction, and the inequality holds on the face where that starts
"""

from collections.abc import Iterator, Mapping, Sequence
from functools import lru_cache

from verify.kernel import intervals
from verify.kernel.algebra import Algebra, comparison
from verify.kernel.atoms import Atoms, Kind
from verify.kernel.intervals import NOUGHT, End, Interval, Undefined
from verify.kernel.polynomial import ONE, UNIT, ZERO, Polynomial, Quotient
from verify.terms import REAL, Op, Term
from verify.terms.build import PI, TRUE

Box = Mapping[int, Interval]

_FUNCTIONS = {
    "exp": intervals.exp,
    "log": intervals.log,
    "sqrt": intervals.sqrt,
    "sin": intervals.sin,
    "cos": intervals.cos,
    "abs": Interval.size,
    "reciprocal": Interval.reciprocal,
}


def formula_of(atoms: Atoms, atom: int) -> tuple[str, tuple[Quotient, ...]] | None:
    """The name of its function, and the arguments. None for a coordinate."""
    kind, _, parts = atoms[atom]
    if kind is Kind.CALL:
        return parts[0], parts[1:]
    if kind is Kind.NORM and atoms.vectors.isdisjoint(parts[0].atoms()):
        return "abs", parts
    return ("pi", ()) if kind is Kind.SYMBOL and parts[0] is PI else None


class Enclosures:
    """Of values on one box. Raises `Undefined` unless the value exists throughout, and its derivative if `smooth`."""

    def __init__(self, atoms: Atoms, box: Box, *, smooth: bool = False) -> None:
        self._atoms, self._box, self._smooth = atoms, box, smooth
        self._found: dict[int, Interval] = {}

    def of(self, value: Quotient) -> Interval:
        top = self._polynomial(value.numerator)
        return top if value.denominator == UNIT else top.times(self._polynomial(value.denominator).reciprocal())

    def _polynomial(self, p: Polynomial) -> Interval:
        if (constant := p.constant()) is not None:
            return Interval.point(constant)
        # Horner's form, with the coordinates outermost, keeps the leading power in charge far from the origin.
        atom = min(p.atoms(), key=lambda atom: (self._atoms[atom].kind is Kind.CALL, atom))
        power, multiple, rest = _divided(p, atom)
        return self._atom(atom).power(power).times(self._polynomial(multiple)).plus(self._polynomial(rest))

    def _atom(self, atom: int) -> Interval:
        if atom not in self._found:
            formula = formula_of(self._atoms, atom)
            self._found[atom] = self._box.get(atom, Interval()) if formula is None else self._call(*formula)
        return self._found[atom]

    def _call(self, name: str, arguments: Sequence[Quotient]) -> Interval:
        if name == "pi":
            return intervals.PI
        first, *others = map(self.of, arguments)
        if name == "power":
            return intervals.exp(others[0].times(intervals.log(first)))
        if self._smooth and name in ("sqrt", "abs") and not first.sign(strict=True):
            raise Undefined
        return _FUNCTIONS[name](first)


@lru_cache(maxsize=1 << 12)
def _divided(p: Polynomial, atom: int) -> tuple[int, Polynomial, Polynomial]:
    """k, q and r with p = atomᵏ·q + r, where r is free of the atom."""
    having = [(monomial, monomial.index(atom), c) for monomial, c in p.terms.items() if atom in monomial]
    power = min(monomial.count(atom) for monomial, _, _ in having)
    multiple = Polynomial((monomial[:at] + monomial[at + power :], c) for monomial, at, c in having)
    return power, multiple, Polynomial(term for term in p.terms.items() if atom not in term[0])


def open_part(atoms: Atoms, value: Quotient, box: Box, *, strict: bool) -> Quotient:
    """The value without the factors whose sign is plain. If that is ≥ 0 on the box (> 0 if `strict`), so is the value.

    Raises `Undefined` unless the value exists throughout the box.
    """
    constant, factors = value.factors()
    enclosures = Enclosures(atoms, box)
    ranges = [enclosures.of(Quotient(factor)) for factor, _ in factors]
    rest, vanishes = Quotient.number((constant > 0) - (constant < 0)), False
    for (factor, power), enclosure in zip(factors, ranges, strict=True):
        if sign := enclosure.sign(strict=strict or power < 0):
            rest = -rest if sign < 0 and power % 2 else rest
            vanishes = vanishes or enclosure == (NOUGHT, NOUGHT)
        elif power < 0:
            raise Undefined
        elif strict or power % 2:
            rest *= Quotient(factor) ** (2 - power % 2)
    return ZERO if vanishes else rest


def is_settled(rest: Quotient, *, strict: bool) -> bool:
    return rest == ONE or (rest.is_zero() and not strict)


def slope(atoms: Atoms, value: Quotient, coordinate: int) -> Quotient:
    """The partial derivative, on any box where the value has a `smooth` enclosure."""

    def of(p: Polynomial) -> Quotient:
        total = ZERO
        for atom in p.atoms():
            having = ((m, m.index(atom), c) for m, c in p.terms.items() if atom in m)
            partial = Polynomial((m[:at] + m[at + 1 :], c * m.count(atom)) for m, at, c in having)
            total += Quotient(partial) * _atom_slope(atoms, atom, coordinate)
        return total

    return (of(value.numerator) - value * of(value.denominator)) / Quotient(value.denominator)


def _atom_slope(atoms: Atoms, atom: int, coordinate: int) -> Quotient:
    if (formula := formula_of(atoms, atom)) is None:
        return ONE if atom == coordinate else ZERO
    name, arguments = formula
    slopes = [slope(atoms, argument, coordinate) for argument in arguments]
    if all(inner.is_zero() for inner in slopes):
        return ZERO
    itself, argument, inner = Quotient.atom(atom), arguments[0], slopes[0]

    def call(function: str) -> Quotient:
        return Quotient.atom(atoms.index(Kind.CALL, REAL, function, argument))

    match name:
        case "exp":
            return inner * itself
        case "log":
            return inner / argument
        case "sqrt":
            return inner / (itself + itself)
        case "sin":
            return inner * call("cos")
        case "cos":
            return -inner * call("sin")
        case "abs":
            return inner * itself / argument
        case "reciprocal":
            return -inner * itself * itself
        case "power":
            return itself * (slopes[1] * call("log") + arguments[1] * inner / argument)
    raise ValueError(f"{name} has no derivative")


def halves(box: Box, coordinate: int, cut: End) -> tuple[Box, Box]:
    lower, upper = box.get(coordinate, Interval())
    if not lower < cut < upper:
        raise ValueError("a cut lies outside its box")
    return {**box, coordinate: Interval(lower, cut)}, {**box, coordinate: Interval(cut, upper)}


def face(box: Box, coordinate: int, *, rising: bool) -> Box | None:
    """Where a walk through the box starts, if it starts anywhere."""
    end = box.get(coordinate, Interval())[0 if rising else 1]
    return None if end.infinite else {**box, coordinate: Interval(end, end)}


def bound_in(algebra: Algebra, formula: Term) -> tuple[int, Interval] | None:
    """The coordinate that a linear inequality bounds by a number, and the half-line that it allows."""
    compared = comparison(formula)
    if compared is None or compared[0] not in (Op.GE, Op.GT):
        return None
    value = algebra.value(compared[1])
    if value.denominator != UNIT or value.numerator.degree() != 1 or len(value.atoms()) != 1:
        return None
    (atom,) = value.atoms()
    if formula_of(algebra.atoms, atom) is not None:
        return None
    scale = value.numerator.terms[atom,]
    end = End(0, -value.numerator.terms.get((), NOUGHT.value) / scale)
    return atom, Interval(lower=end) if scale > 0 else Interval(upper=end)


def box_of(algebra: Algebra, bounds: Sequence[Term]) -> Box:
    box: dict[int, Interval] = {}
    for formula in bounds:
        if (bound := bound_in(algebra, formula)) is None:
            raise ValueError("a premise does not bound a coordinate by a number")
        atom, (lower, upper) = bound
        before = box.get(atom, Interval())
        box[atom] = Interval(max(lower, before.lower), min(upper, before.upper))
        if box[atom].lower > box[atom].upper:
            raise ValueError("the box is empty")
    return box


def holds_on_box(algebra: Algebra, inequality: Term, bounds: Sequence[Term], moves: Sequence[Term]) -> bool:
    compared = comparison(inequality)
    if compared is None or compared[0] not in (Op.GE, Op.GT):
        return False
    return _holds(algebra, algebra.value(compared[1]), compared[0] is Op.GT, box_of(algebra, bounds), iter(moves))


def _holds(algebra: Algebra, value: Quotient, strict: bool, box: Box, moves: Iterator[Term]) -> bool:
    atoms, move = algebra.atoms, next(moves, None)
    if move is None:
        return False
    if (cut := bound_in(algebra, move)) is not None:
        return all(_holds(algebra, value, strict, half, moves) for half in halves(box, cut[0], cut[1].upper))
    try:
        rest = open_part(atoms, value, box, strict=strict)
        if move is TRUE:
            return is_settled(rest, strict=strict)
        Enclosures(atoms, box, smooth=True).of(rest)
    except Undefined:
        return False
    rising = move.op is not Op.NEG
    coordinate = algebra.value(move if rising else move.args[0]).as_atom()
    if coordinate is None or formula_of(atoms, coordinate) is not None:
        return False
    start, rate = face(box, coordinate, rising=rising), slope(atoms, rest if rising else -rest, coordinate)
    return (
        start is not None and _holds(algebra, rate, False, box, moves) and _holds(algebra, rest, strict, start, moves)
    )
