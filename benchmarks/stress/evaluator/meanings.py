"""What each property says, as the manual gives it. `Undefined` passes through."""

from collections.abc import Callable
from contextlib import suppress
from fractions import Fraction

from benchmarks.stress.evaluator import linear as la
from benchmarks.stress.evaluator.functions import Separable
from benchmarks.stress.evaluator.linear import Vector
from benchmarks.stress.evaluator.reals import HALF, ONE, ZERO, PartlyDefined, Real, Undefined, largest_eigenvalue
from benchmarks.stress.evaluator.regions import Boxes, Region
from benchmarks.stress.evaluator.sampling import Truth, certainly
from benchmarks.stress.evaluator.scope import Scope
from verify.terms import OUTCOMES, Op, Operator, Subset, Term
from verify.terms.build import codomain_of, domain_of, infimum, prox, zero

NUDGE = Real(Fraction(1, 2**100))
JUMP = 1e-6  # a change over a nudge that shows a discontinuity

NONNEGATIVE_CONSTANT = ("smooth", "bounded derivative", "Lipschitz")
POSITIVE_CONSTANT = ("UC", "PL", "strongly convex", "coercive")
AT_A_POINT = ("minimizer", "subgradient")
WITH_DERIVATIVE = ("differentiable", "continuously differentiable", "smooth", "bounded derivative", "UC", "PL")


def has_property(scope: Scope, statement: Term) -> Truth:
    name, (subject, *rest) = statement.data, statement.args
    given = list(map(scope.value, rest))
    if isinstance(subject.sort, Subset):
        return _of_set(scope, name, subject)
    if isinstance(subject.sort, Operator):
        return certainly(_of_operator(name, scope.value(subject), *given))
    if domain_of(subject) == OUTCOMES:  # there are finitely many, so only an undefined value could spoil it
        return certainly(bool(scope.at_outcomes(subject))) if name == "square-integrable" else Truth.UNKNOWN
    domain = (
        given.pop() if rest and isinstance(rest[-1].sort, Subset) else Boxes([[(None, None)] * scope.size(subject)])
    )
    function = _Function(scope, subject, domain)
    try:
        function.check_definedness()
    except Undefined:
        if name in AT_A_POINT and not domain.holds(given[0]):  # that much is false, whatever the function is
            raise PartlyDefined from None
        raise
    if name in (*NONNEGATIVE_CONSTANT, *POSITIVE_CONSTANT) and given[0][0].sign < (name in POSITIVE_CONSTANT):
        return Truth.FALSE
    exists = function.is_differentiable() if name in WITH_DERIVATIVE else Truth.TRUE
    return exists if exists <= Truth.UNKNOWN else min(exists, function.has(name, given, rest))


def _at_most(a: Real, b: Real) -> bool:
    return (b - a).sign >= 0


def is_defined(scope: Scope, term: Term) -> bool:
    try:
        scope.value(term)
    except Undefined:
        return False
    return True


def _of_operator(name: str, a: la.Matrix, constant: Vector = (ZERO,)) -> bool:
    if name == "self-adjoint":
        return la.is_zero(sum(la.difference(a, la.transposed(a)), ()))
    negated = tuple(la.times(-HALF, la.plus(row, column)) for row, column in zip(a, la.transposed(a), strict=True))
    return (name != "coercive" or constant[0].sign > 0) and _at_most(constant[0], -largest_eigenvalue(negated))


def _of_set(scope: Scope, name: str, subject: Term) -> Truth:
    region: Region = scope.value(subject)
    if name == "proximinal":  # in finite dimension
        return min(region.has("closed set"), region.has("nonempty set"))
    if name != "convex set":
        return region.has(name)

    def inside() -> Vector:
        return region.near(scope.sampler, scope.size(subject))

    def holds_between(x: Vector, y: Vector, t: Vector) -> bool:
        return not (_is_share(t) and region.holds(x) and region.holds(y)) or region.holds(la.between(x, y, *t))

    found = scope.sampler.every(holds_between, inside, inside, scope.sampler.share)
    is_union = isinstance(region, Boxes) and len(region.boxes) > 1
    return min(found, Truth.UNKNOWN) if is_union else found  # a notch between two boxes is easily missed


def _is_share(t: Vector) -> bool:
    return t[0].sign >= 0 and _at_most(t[0], ONE)


class _Function:
    def __init__(self, scope: Scope, subject: Term, domain: Region) -> None:
        self.scope, self.sampler, self.subject, self.domain = scope, scope.sampler, subject, domain
        self.f: la.Function = scope.value(subject)
        self.anywhere = self.sampler.anywhere(scope.size(subject))

    def check_definedness(self) -> None:
        def is_defined_at(x: Vector) -> bool:
            with suppress(Undefined):
                return bool(self.f(x))
            return False

        if self.subject.op is not Op.VARIABLE:
            if self._throughout(1, is_defined_at) is Truth.FALSE:
                is_partly = self._throughout(1, lambda x: not is_defined_at(x)) is Truth.FALSE
                raise PartlyDefined if is_partly else Undefined
            self.scope.probe(self.subject, self.domain.near(self.sampler, self.scope.size(self.subject)))

    def _throughout(self, count: int, test: Callable[..., bool], *others: Callable[[], Vector]) -> Truth:
        """For so many points of the domain, and one from each other draw."""

        def inside() -> Vector:
            return self.domain.near(self.sampler, self.scope.size(self.subject))

        def guarded(*points: Vector) -> bool:
            return not all(map(self.domain.holds, points[:count])) or test(*points)

        return self.sampler.every(guarded, *[inside] * count, *others)

    def _slope(self, x: Vector) -> la.Matrix:
        return self.scope.jacobian(self.subject, x)

    def is_differentiable(self) -> Truth:
        if isinstance(self.f, Separable):
            return certainly(self.f.is_differentiable)
        try:
            found = self.sampler.every(lambda x: bool(self._slope(x)), self.anywhere)
        except Undefined:
            return Truth.FALSE
        parts = (self.scope.world.values.get(x) for x in self.subject.free)
        is_rough = any(isinstance(part, Separable) and not part.is_differentiable for part in parts)
        return Truth.UNKNOWN if is_rough else found  # a formula can move a kink off the sample points

    def has(self, name: str, given: list[Vector], written: list[Term]) -> Truth:
        f, slope, on, c = self.f, self._slope, self._throughout, given[0][0] if given else ZERO
        match name:
            case "differentiable" | "continuously differentiable":
                return Truth.TRUE  # no function of a world has a derivative that jumps
            case "continuous":
                return Truth.TRUE if isinstance(f, Separable) and f.is_continuous else on(1, self._is_continuous_at)
            case "smooth":
                return on(2, lambda x, y: _at_most(la.stretch(la.difference(slope(x), slope(y))), c * _distance(x, y)))
            case "bounded derivative":
                return on(1, lambda x: _at_most(la.stretch(slope(x)), c))
            case "Lipschitz":
                return on(2, lambda x, y: _at_most(_distance(f(x), f(y)), c * _distance(x, y)))
            case "UC":
                return on(1, lambda x: _of_operator("coercive", la.composed(slope(x), la.transposed(slope(x))), (c,)))
            case "bounded below" | "PL":
                if not is_defined(self.scope, infimum(self.subject)):
                    return Truth.FALSE
                least = self.scope.scalar(infimum(self.subject))
                if name == "bounded below":
                    return Truth.TRUE
                return on(1, lambda x: _at_most(c * (f(x)[0] - least), HALF * la.square(slope(x)[0])))
            case "convex" | "strictly convex" | "strongly convex":
                return on(2, lambda x, y, t: self._lies_below_chord(x, y, t, c, name), self.sampler.share)
            case "minimizer" | "subgradient":
                if not self.domain.holds(point := given[0]):
                    return Truth.FALSE
                tilt = given[1] if name == "subgradient" else (ZERO,) * len(point)
                return self._lies_above(point, tilt)
            case "proximable":
                return certainly(is_defined(self.scope, prox(self.subject, written[0], zero(domain_of(self.subject)))))
            case "linear":
                draws = self.anywhere, self.anywhere, self.sampler.anywhere(1)
                return self.sampler.every(self._is_linear_at, *draws)
        raise NotImplementedError(f"{name} of {codomain_of(self.subject)}")

    def _nudged(self, x: Vector, step: Real) -> list[Vector]:
        moved = (la.plus(x, la.times(way, la.axis(i, len(x)))) for i in range(len(x)) for way in (step, -step))
        return list(filter(self.domain.holds, moved))

    def _is_continuous_at(self, x: Vector) -> bool:
        return all(_distance(self.f(x), self.f(y)).value < JUMP for y in self._nudged(x, NUDGE))

    def _is_linear_at(self, x: Vector, y: Vector, c: Vector) -> bool:
        return la.is_zero(
            la.minus(self.f(la.plus(la.times(c[0], x), y)), la.plus(la.times(c[0], self.f(x)), self.f(y)))
        )

    def _lies_above(self, point: Vector, tilt: Vector) -> Truth:
        def is_above(y: Vector) -> bool:
            return _at_most(self.f(point)[0] + la.dot(tilt, la.minus(y, point)), self.f(y)[0])

        if below := [y for y in self._nudged(point, NUDGE) if not is_above(y)]:
            self.sampler.remember(*below)
            return Truth.FALSE
        return self._throughout(1, is_above)

    def _lies_below_chord(self, x: Vector, y: Vector, t: Vector, modulus: Real, name: str) -> bool:
        (share,), middle = t, la.between(y, x, *t)
        if not _is_share(t) or not self.domain.holds(middle):
            return True
        spread = share * (ONE - share) * la.square(la.minus(x, y))
        room = la.between(self.f(y), self.f(x), share)[0] - self.f(middle)[0] - HALF * modulus * spread
        return room.sign >= (name == "strictly convex" and spread.sign > 0)


def _distance(u: Vector, v: Vector) -> Real:
    return la.length(la.minus(u, v))
