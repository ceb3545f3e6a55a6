"""What an instance is made of. A `Function` is continuous, and continuously differentiable unless it has a kink."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from functools import cached_property

from flint import fmpq

from verify.certifier.indices import MAX_OFFSET, integer, offset
from verify.certifier.intervals import ONE, ZERO, Box, Interval, Quadratic
from verify.certifier.matrices import Matrix, Vector
from verify.certifier.numbers import NotCertified, Number, Surd
from verify.terms import REAL, Family, Map, Op, Operator, Sort, Space, Subset, Term, substitute
from verify.terms.ops import BINDERS

MAX_DIMENSION = 1000

Formula = Callable[[Number, Callable[[str, Number], Number]], Number]  # of t, given the elementary functions


@dataclass(frozen=True)
class Wave:
    """A smooth function of t, with bounds on the whole line. Those of `values` are its infimum and supremum."""

    text: str
    value: Formula
    slope: Formula
    values: Interval
    slopes: Interval
    curvatures: Interval
    attains: tuple[bool, bool] = (False, False)  # its infimum, its supremum


_UNIT, _POSITIVE = (-ONE, ONE), (ZERO, None)

WAVES = {
    "bell": Wave(
        "1/(1 + t²)",
        lambda t, of: of("reciprocal", 1 + t * t),
        lambda t, of: -2 * t * of("reciprocal", (1 + t * t) * (1 + t * t)),
        values=(ZERO, ONE),
        slopes=(fmpq(-13, 20), fmpq(13, 20)),  # 3√3/8 = 0.6495…
        curvatures=(fmpq(-2), fmpq(1, 2)),
        attains=(False, True),
    ),
    "sin": Wave("sin(t)", lambda t, of: of("sin", t), lambda t, of: of("cos", t), _UNIT, _UNIT, _UNIT, (True, True)),
    "exp": Wave("exp(t)", lambda t, of: of("exp", t), lambda t, of: of("exp", t), _POSITIVE, _POSITIVE, _POSITIVE),
    "tanh": Wave(
        "tanh(t)",
        lambda t, of: of("tanh", t),
        lambda t, of: of("reciprocal", of("cosh", t) * of("cosh", t)),
        values=_UNIT,
        slopes=(ZERO, ONE),
        curvatures=(fmpq(-77, 100), fmpq(77, 100)),  # 4/(3√3) = 0.7698…
    ),
    "log-cosh": Wave(
        "log(cosh(t))",
        lambda t, of: of("log", of("cosh", t)),
        lambda t, of: of("tanh", t),
        values=_POSITIVE,
        slopes=_UNIT,
        curvatures=(ZERO, ONE),
        attains=(True, False),
    ),
    "softplus": Wave(
        "log(1 + exp(t))",
        lambda t, of: of("log", 1 + of("exp", t)),
        lambda t, of: of("reciprocal", 1 + of("exp", -t)),
        values=_POSITIVE,
        slopes=(ZERO, ONE),
        curvatures=(ZERO, fmpq(1, 4)),
    ),
}


@dataclass(frozen=True)
class Profile:
    """A function of one variable: a quadratic spline, plus `amplitude` times a wave.

    The spline is `first` up to the first knot. Each bend (knot, curvature) gives its second derivative from there on.
    Each kink (knot, weight) adds weight·|t − knot|.
    """

    first: Quadratic
    bends: tuple[tuple[fmpq, fmpq], ...] = ()
    amplitude: fmpq = ZERO
    wave: str = "sin"
    kinks: tuple[tuple[fmpq, fmpq], ...] = ()

    def __post_init__(self) -> None:
        knots = [knot for knot, _ in self.bends]
        numbers = [*self.first, *knots, *(curvature for _, curvature in self.bends), self.amplitude]
        if not all(isinstance(x, fmpq) for x in numbers) or knots != sorted(knots) or self.wave not in WAVES:
            raise NotCertified("a profile needs rational coefficients, rising knots and a known wave")
        exact = all(isinstance(knot, fmpq) and isinstance(weight, fmpq) and weight != 0 for knot, weight in self.kinks)
        if not exact or len(dict(self.kinks)) < len(self.kinks):
            raise NotCertified("kinks need distinct rational knots, and rational weights other than zero")

    @cached_property
    def pieces(self) -> tuple[tuple[Interval, Quadratic], ...]:
        pieces: list[tuple[Interval, Quadratic]] = []
        start, (c, b, a), bends, kinks = None, self.first, dict(self.bends), dict(self.kinks)
        for knot, weight in self.kinks:
            c, b = c + weight * knot, b - weight
        for knot in sorted(bends | kinks):
            change, jump = bends.get(knot, 2 * a) / 2 - a, 2 * kinks.get(knot, ZERO)
            if change != 0 or jump != 0:
                pieces.append(((start, knot), (c, b, a)))
                # Adding change·(t − knot)² + jump·(t − knot) keeps the value at the knot.
                start, c, b, a = knot, c + (change * knot - jump) * knot, b - 2 * change * knot + jump, a + change
        return (*pieces, ((start, None), (c, b, a)))


@dataclass(frozen=True)
class Function:
    """u ↦ M·(φ₁(u₁), …, φₙ(uₙ)). For a real function M is a row of ones."""

    profiles: tuple[Profile, ...]
    mixing: Matrix

    @property
    def has_kink(self) -> bool:
        """Certain either way: whether it fails to be differentiable somewhere."""
        columns = zip(*self.mixing, strict=True)
        return any(p.kinks and any(x != 0 for x in column) for p, column in zip(self.profiles, columns, strict=True))


@dataclass(frozen=True)
class Functions:
    """The first members of a sequence of functions. The later ones repeat the last."""

    start: tuple[Function, ...]


@dataclass(frozen=True)
class Region:
    """A union of one or more closed boxes, which may be unbounded or single points."""

    boxes: tuple[Box, ...]


@dataclass(frozen=True)
class Recurrence:
    """The term at `index` + `offset` is `value`.

    If it `allows_kinks` the value is some ∇f(p), and at a kink each coordinate is the least slope between its sides'.
    """

    index: Term
    offset: int
    value: Term
    allows_kinks: bool = False


@dataclass(frozen=True)
class Sequence:
    """Its first terms. The later ones follow the rule or, if there is none, repeat the last."""

    start: tuple[Vector, ...]
    rule: Recurrence | None = None


Value = Vector | Matrix | Function | Functions | Region | Sequence  # a scalar is a vector of length 1


@dataclass(frozen=True)
class Instance:
    """`definitions` gives further variables as terms in those of `values`, so that they need not be algebraic."""

    dimensions: Mapping[Space, int]
    values: Mapping[Term, Value]
    definitions: Mapping[Term, Term] = field(default_factory=dict)
    outcomes: int = 0  # for a goal about chance, whose variables are then those of `on_outcomes`

    def dimension(self, space: Space) -> int:
        dimension = space.dimension or self.dimensions.get(space, 0)
        if dimension < 1:
            raise NotCertified(f"{space.name} has no dimension")
        if dimension > MAX_DIMENSION:
            raise NotCertified(f"{space.name} has a dimension above {MAX_DIMENSION}")
        return dimension

    def check(self) -> None:
        """That each value is exact, and of its variable's sort."""
        if any(key.op is not Op.VARIABLE for key in (*self.values, *self.definitions)):
            raise NotCertified("only a variable can be given a value")
        for variable, value in self.values.items():
            if not self._fits(variable.sort, value):
                raise NotCertified(f"the value of {variable.name} is not {variable.sort} with exact entries")
        for variable, term in self.definitions.items():
            if variable in self.values or variable.sort != term.sort or not term.free <= self.values.keys():
                raise NotCertified(f"{variable.name} is not defined in terms of the given values")
        self._check_recurrences()

    def _check_recurrences(self) -> None:
        """Each term rests on terms with a lower index, or with the same index in a sequence that is listed earlier."""
        ruled = {x: value for x, value in self.values.items() if isinstance(value, Sequence) and value.rule}
        for position, (x, sequence) in enumerate(ruled.items()):
            if (rule := sequence.rule) is None:
                continue
            k = rule.index
            value = substitute(rule.value, {v: term for v, term in self.definitions.items() if v is not k})
            captures = any(k in self.definitions[v].free for v in (rule.value.free - {k}) & self.definitions.keys())
            if captures or k.op is not Op.VARIABLE or k.sort != REAL or not 0 <= rule.offset <= MAX_OFFSET:
                raise NotCertified(f"the recurrence of {x.name} has no proper index")
            if rule.allows_kinks and rule.value.op is not Op.GRADIENT:
                raise NotCertified(f"the terms of {x.name} are not slopes of a function")
            for term in value.subterms():
                for y in (arg for arg in term.args if arg in ruled):
                    index = term.args[1] if term.op is Op.APPLY else y
                    fixed, c = integer(index), offset(index, k)
                    listed = fixed is not None and fixed < len(ruled[y].start)
                    if not listed and (c is None or (c, [*ruled].index(y)) >= (rule.offset, position)):
                        raise NotCertified(f"the recurrence of {x.name} may be circular")
                if term.op in BINDERS and term.args[0] is k:
                    raise NotCertified(f"the recurrence of {x.name} binds its own index")

    def _fits(self, sort: Sort, value: Value) -> bool:
        match sort, value:
            case Space() as space, tuple():
                return len(value) == self.dimension(space) and all(map(_is_number, value))
            case Operator(domain, codomain), tuple():
                return self._is_matrix(value, domain, codomain, _is_number)
            case Map(domain, codomain), Function(profiles, mixing):
                allowed = self._is_matrix(mixing, domain, codomain, lambda x: isinstance(x, fmpq))
                summed = codomain != REAL or all(x == 1 for row in mixing for x in row)
                return allowed and summed and len(profiles) == self.dimension(domain)
            case Family(index, domain, codomain), Functions(members):
                fitting = (isinstance(f, Function) and self._fits(Map(domain, codomain), f) for f in members)
                return index == REAL and bool(members) and all(fitting)
            case Map(domain, codomain), Sequence(start, rule):
                size = self.dimension(codomain)
                exact = all(len(term) == size and all(map(_is_number, term)) for term in start)
                goes_on = rule.value.sort == codomain and len(start) >= rule.offset if rule else bool(start)
                return domain == REAL and exact and goes_on
            case Subset(space), Region(boxes):
                sized = all(len(box) == self.dimension(space) for box in boxes)
                return bool(boxes) and sized and all(_is_interval(side) for box in boxes for side in box)
        return False

    def _is_matrix(self, rows: Matrix, domain: Space, codomain: Space, allowed: Callable[[Number], bool]) -> bool:
        width = self.dimension(domain)
        return len(rows) == self.dimension(codomain) and all(
            isinstance(row, tuple) and len(row) == width and all(map(allowed, row)) for row in rows
        )


def _is_number(x: Number) -> bool:
    return isinstance(x, fmpq | Surd)


def _is_interval(side: Interval) -> bool:
    given = [end for end in side if end is not None]
    return all(isinstance(end, fmpq) for end in given) and given == sorted(given)
