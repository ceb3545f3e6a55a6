"""The search for the moves of an enclosure: where to cut a box, and where to follow a derivative."""

from collections.abc import Hashable, Iterable, Mapping

from flint import fmpq

from verify.kernel.atoms import Atoms
from verify.kernel.enclosure import Box, Enclosures, face, formula_of, halves, is_settled, open_part, slope
from verify.kernel.intervals import NOUGHT, End, Interval, Undefined
from verify.kernel.polynomial import Quotient
from verify.prover.context import Context
from verify.terms import Term
from verify.terms.build import TRUE

MAX_BOXES = 1500
MAX_BOXES_THOROUGH = 15000
MAX_CUTS = 48  # on the way to one box
MAX_REACH = 300  # a tail that is still open this far out is given up
MAX_DERIVATIVES = 5
MAX_DERIVATIVE_TERMS = 60


def atoms_within(atoms: Atoms, outer: Iterable[int]) -> list[int]:
    """These, and those in the arguments of their formulas. Inner ones come first."""
    found = set(outer)
    for atom in list(found):
        for argument in (formula_of(atoms, atom) or ("", ()))[1]:
            found.update(atoms_within(atoms, argument.atoms()))
    return sorted(found)


def coordinates_of(atoms: Atoms, value: Quotient) -> list[int]:
    return [atom for atom in atoms_within(atoms, value.atoms()) if formula_of(atoms, atom) is None]


def enclosure_of(atoms: Atoms, value: Quotient, box: Box) -> Interval:
    """The whole line, where the value may be undefined."""
    try:
        return Enclosures(atoms, box).of(value)
    except Undefined:
        return Interval()


def _simplest(lower: fmpq, upper: fmpq) -> fmpq:
    whole = lower.ceil()
    if whole <= upper:
        return fmpq(whole)
    return whole - 1 + 1 / _simplest(1 / (upper - whole + 1), 1 / (lower - whole + 1))


def _inside(interval: Interval) -> End:
    """A simple number well inside, since equality tends to hold at simple numbers."""
    lower, upper = interval
    if lower < NOUGHT < upper:
        return NOUGHT
    if lower.infinite or upper.infinite:
        return End(0, 2 * lower.value + 1 if upper.infinite else 2 * upper.value - 1)
    margin = (upper.value - lower.value) / 4
    return End(0, _simplest(lower.value + margin, upper.value - margin)) if margin else lower


def _extent(interval: Interval) -> fmpq:
    """The width once the line is squeezed into [−1, 1], so that a tail takes its turn to be cut."""
    lower, upper = (end.infinite + end.value / (1 + abs(end.value)) for end in interval)
    return upper - lower


class Subdivision:
    def __init__(self, context: Context) -> None:
        self._context, self._atoms = context, context.atoms
        self._boxes_left = MAX_BOXES_THOROUGH if context.search.thorough else MAX_BOXES
        self._slopes: dict[tuple[Quotient, int], Quotient] = {}
        self._at_points: dict[Hashable, End | None] = {}

    def moves(self, value: Quotient, strict: bool, box: Box, cuts: int = MAX_CUTS, order: int = 0) -> list[Term] | None:
        """That show value ≥ 0 on the box, or > 0. The value is a derivative of this order."""
        self._context.search.tick()
        self._boxes_left -= 1
        sides = {atom: box.get(atom, Interval()) for atom in coordinates_of(self._atoms, value)}
        try:
            rest = open_part(self._atoms, value, box, strict=strict)
        except Undefined:
            rest = None
        if rest is not None and is_settled(rest, strict=strict):
            return [TRUE]
        if self._boxes_left < 0:
            self._context.search.was_cut_short = True
            return None
        if self._fails_somewhere(value, strict, sides):
            return None
        wide = [atom for atom, side in sides.items() if side.lower < side.upper]
        if rest is not None and order < MAX_DERIVATIVES and len(rest.numerator.terms) <= MAX_DERIVATIVE_TERMS:
            for coordinate in wide:
                if (found := self._along(rest, strict, sides, coordinate, cuts, order)) is not None:
                    return found
        if not cuts or not wide:
            return None
        coordinate = max(wide, key=lambda atom: _extent(sides[atom]))
        cut = _inside(sides[coordinate])
        if abs(cut.value) > MAX_REACH and any(end.infinite for end in sides[coordinate]):
            return None
        found = [self._context.atom(coordinate) <= cut.value]
        for half in halves(box, coordinate, cut):
            if (part := self.moves(value, strict, half, cuts - 1, order)) is None:
                return None
            found += part
        return found

    def _fails_somewhere(self, value: Quotient, strict: bool, box: Box) -> bool:
        """A look at the middle and two corners."""
        middle = {atom: _inside(side) for atom, side in box.items()}
        corners = [{atom: middle[atom] if side[i].infinite else side[i] for atom, side in box.items()} for i in (0, 1)]
        for point in (middle, *corners):
            if (key := (value, *point.values())) not in self._at_points:  # neighbouring boxes share corners
                self._at_points[key] = self._upper_bound(value, point)
            if (upper := self._at_points[key]) is None or upper < NOUGHT or (strict and upper == NOUGHT):
                return True
        return False

    def _upper_bound(self, value: Quotient, point: Mapping[int, End]) -> End | None:
        try:
            return Enclosures(self._atoms, {atom: Interval(end, end) for atom, end in point.items()}).of(value).upper
        except Undefined:
            return None

    def _along(
        self, value: Quotient, strict: bool, box: Box, coordinate: int, cuts: int, order: int
    ) -> list[Term] | None:
        try:
            Enclosures(self._atoms, box, smooth=True).of(value)
        except Undefined:
            return None
        if (value, coordinate) not in self._slopes:
            self._slopes[value, coordinate] = slope(self._atoms, value, coordinate)
        rate, direction = self._slopes[value, coordinate], self._context.atom(coordinate)
        for rising in (True, False):
            if (start := face(box, coordinate, rising=rising)) is None:
                continue
            if (monotone := self.moves(rate if rising else -rate, False, box, 0, order + 1)) is not None:
                on_face = self.moves(value, strict, start, cuts, order)
                return on_face and [direction if rising else -direction, *monotone, *on_face]
        return None
