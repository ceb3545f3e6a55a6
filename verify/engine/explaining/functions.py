"""Why a function has a property: the ranges of its derivatives, which are what the certifier compared."""

from collections.abc import Callable, Sequence
from dataclasses import replace

from verify.certifier import bounds, sets
from verify.certifier.description import number_text, value_text
from verify.certifier.evaluation import Scope
from verify.certifier.intervals import Box, Interval, hull, is_point, largest_size, smallest_size, times
from verify.certifier.matrices import Matrix, diagonal, dot, operator_norm, product, transpose
from verify.certifier.numbers import ends, root
from verify.printing import text
from verify.terms import Op, Term, unnamed
from verify.terms.build import adjoint, compose, domain_of, fresh, jacobian

DIGITS = 8


def interval_text(side: Interval) -> str:
    low, high = side
    if is_point(side):
        return f"{{{number_text(low, DIGITS)}}}"
    start = "(−∞" if low is None else f"[{number_text(low, DIGITS)}"
    return f"{start}, ∞)" if high is None else f"{start}, {number_text(high, DIGITS)}]"


def boxes_text(boxes: Sequence[Box]) -> str:
    return " ∪ ".join(" × ".join(map(interval_text, box)) for box in dict.fromkeys(boxes))


def _lies(side: Interval) -> str:
    return f"is {number_text(side[0], DIGITS)}" if is_point(side) else f"lies in {interval_text(side)}"


class Derivatives:
    """Of the subject of a property whose last argument is a domain, on boxes that hold that domain."""

    def __init__(self, scope: Scope, statement: Term) -> None:
        self.subject, region = statement.args[0], statement.args[-1]
        self.f, self.boxes = scope.function(self.subject), tuple(dict.fromkeys(sets.enclosure(scope, region)))
        name = text(self.subject)
        self.name = f"({name})" if " " in name or "∘" in name else name
        self.is_scalar = len(self.f.profiles) == len(self.f.mixing) == 1
        self.where = "everywhere" if unnamed(region).op is Op.WHOLE else f"on {boxes_text(self.boxes)}"

    def _range(self, order: int, boxes: Sequence[Box]) -> Interval:
        """Of every partial derivative of a function with one value."""
        return hull(
            times(weight, bounds.profile_range(profile, order, side))
            for box in boxes
            for weight, profile, side in zip(self.f.mixing[0], self.f.profiles, box, strict=True)
            if order == bounds.SLOPE or not is_point(side)
        )

    def _jacobian(self, box: Box, size: Callable[[Interval], object]) -> Matrix:
        pairs = zip(self.f.profiles, box, strict=True)
        return product(self.f.mixing, diagonal([size(bounds.profile_range(p, bounds.SLOPE, s)) for p, s in pairs]))

    def _curvature(self, boxes: Sequence[Box], where: str) -> str:
        if all(is_point(side) for box in boxes for side in box):
            return f"the set is only {boxes_text(boxes)}"
        if self.is_scalar:
            return f"{self.name}″ {_lies(self._range(bounds.CURVATURE, boxes))} {where}"
        if any(is_point(side) for box in boxes for side in box):
            where += ", along the coordinates that vary"
        if len(self.f.mixing) == 1:
            entry = _lies(self._range(bounds.CURVATURE, boxes))
            return f"the Hessian of {self.name} is diagonal, and each diagonal entry {entry} {where}"
        squares = (
            largest_size(bounds.profile_range(profile, bounds.CURVATURE, side)) ** 2 * dot(column, column)
            for box in boxes
            for profile, side, column in zip(self.f.profiles, box, transpose(self.f.mixing), strict=True)
            if not is_point(side)
        )
        most = number_text(root(max(squares)), DIGITS)
        return f"{self.name} has no mixed second derivatives, and the others have norm at most {most} {where}"

    def _gaps(self) -> str:
        return ", the rate of change across each gap is within the constant" if len(self.boxes) > 1 else ""

    def smooth(self) -> str:
        return self._curvature(self.boxes, self.where) + self._gaps()

    def convex(self) -> str:
        around = tuple(map(hull, zip(*self.boxes, strict=True)))
        where = self.where if len(self.boxes) == 1 else f"on {boxes_text([around])}"
        if not self.f.has_kink or all(map(is_point, around)):
            return self._curvature([around], where)
        self.f = replace(self.f, profiles=tuple(replace(profile, kinks=()) for profile in self.f.profiles))
        return f"away from its kinks {self._curvature([around], where)}, and at a kink inside the slope rises"

    def bounded_derivative(self) -> str:
        if self.is_scalar:
            return f"{self.name}′ {_lies(self._range(bounds.SLOPE, self.boxes))} {self.where}"
        most = max((operator_norm(self._jacobian(box, largest_size)) for box in self.boxes), key=ends)
        return f"the derivative of {self.name} has norm at most {number_text(most, DIGITS)} {self.where}"

    def lipschitz(self) -> str:
        if len(self.boxes) == 1 and all(map(is_point, self.boxes[0])):
            return f"the set is only {boxes_text(self.boxes)}"
        return "away from its kinks " * self.f.has_kink + self.bounded_derivative() + self._gaps()

    def conditioned(self) -> str:
        grams = [product(j, transpose(j)) for j in (self._jacobian(box, smallest_size) for box in self.boxes)]
        if len(self.f.mixing) == 1:
            least = number_text(min(gram[0][0] for gram in grams), DIGITS)
            return f"the derivative of {self.name} has squared norm at least {least} {self.where}"
        derivative = jacobian(self.subject, fresh("u", domain_of(self.subject), self.subject))
        square = compose(derivative, adjoint(derivative))
        least = " or ".join(dict.fromkeys(value_text(square, gram, DIGITS) for gram in grams))
        return f"{text(square)} ⪰ {least} {self.where}, which has no eigenvalue below the constant"

    def polyak_lojasiewicz(self) -> str:
        least = number_text(bounds.infimum(self.f), DIGITS)
        return (
            f"inf {self.name} = {least}, the slack of the PL inequality is piecewise quadratic"
            f" with an exact minimum ≥ 0 {self.where.replace('everywhere', 'on the whole space')}"
        )


BY_PROPERTY: dict[str, Callable[[Derivatives], str]] = {
    "smooth": Derivatives.smooth,
    "convex": Derivatives.convex,
    "strictly convex": Derivatives.convex,
    "strongly convex": Derivatives.convex,
    "bounded derivative": Derivatives.bounded_derivative,
    "Lipschitz": Derivatives.lipschitz,
    "UC": Derivatives.conditioned,
    "PL": Derivatives.polyak_lojasiewicz,
}
