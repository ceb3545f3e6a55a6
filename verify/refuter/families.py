"""The certifier's functions and sets, many at a time, with the best constant of each property."""

from collections.abc import Sequence
from dataclasses import dataclass, fields, replace
from functools import cached_property

import numpy as np

from verify.certifier import WAVES
from verify.refuter.arithmetic import FAR, HUGE, Array, Floats, Mask, Untestable, transposed

VALUE, SLOPE, CURVATURE = range(3)

# The first gene of a profile. After these come each wave alone, then each wave plus a quadratic.
QUADRATIC, HUBER, ONE_KNOT, TWO_KNOTS, FIRST_WAVE = range(5)
PROFILE_KINDS = FIRST_WAVE + 2 * len(WAVES)
PROFILE_GENES = 8  # kind, constant, slope, middle curvature, two knots, left and right curvature (or amplitude)
KINK_GENE = 7  # where kinks are allowed, a profile with one knot has a kink of this weight there

# The first gene of a set. Three corners follow.
WHOLE, BOX, WIDE, HALF, TWO_POINTS, TWO_BOXES = range(6)
WIDE_FACTOR = 10

FROM_ABOVE = ("UC", "strongly convex", "PL", "coercive")  # a smaller constant asks for less
NEED_DERIVATIVE = ("smooth", "bounded derivative", "UC", "PL")
NEGLIGIBLE = 1e-20  # such a constant is rounding noise

_WAVE_RANGES = np.array(
    [
        [
            [-FAR if a is None else float(a), FAR if b is None else float(b)]
            for a, b in (w.values, w.slopes, w.curvatures)
        ]
        for w in WAVES.values()
    ]
)
_WAVE_ATTAINS = np.array([wave.attains for wave in WAVES.values()])


@dataclass(frozen=True, eq=False)
class Boxes:
    """A union of boxes for each trial. The corners have shape (box, trial, coordinate)."""

    low: Array
    high: Array

    @staticmethod
    def whole(dimension: int) -> "Boxes":
        return Boxes(np.full((1, 1, dimension), -FAR), np.full((1, 1, dimension), FAR))

    @staticmethod
    def decode(kind: Array, a: Array, b: Array, c: Array) -> "Boxes":
        low = np.select(
            [kind == WHOLE, kind == WIDE, (kind == BOX) | (kind == TWO_BOXES)],
            [a * 0 - FAR, -WIDE_FACTOR * (1 + abs(a)), np.minimum(a, b)],
            a,
        )
        high = np.select(
            [(kind == WHOLE) | (kind == HALF), kind == WIDE, kind == TWO_POINTS],
            [a * 0 + FAR, WIDE_FACTOR * (1 + abs(b)), a],
            np.maximum(a, b),
        )
        other = [kind == TWO_POINTS, kind == TWO_BOXES]
        second = np.select(other, [b, c], low), np.select(other, [b, c + high - low], high)
        return Boxes(np.stack([low, second[0]]), np.stack([high, second[1]]))

    def hull(self) -> "Boxes":
        return Boxes(self.low.min(axis=0, keepdims=True), self.high.max(axis=0, keepdims=True))


@dataclass(frozen=True, eq=False)
class Maps:
    """A function for each trial. Each parameter has shape (trial, coordinate).

    A profile is constant + slope·t + middle·t²/2 between its knots, and has curvature `left` and `right` outside.
    To that comes kink·|t − first_knot|. The members of a sequence at a bound index have further axes in front.
    """

    arithmetic: Floats
    constant: Array
    slope: Array
    middle: Array
    first_knot: Array
    last_knot: Array
    left: Array
    right: Array
    amplitude: Array
    wave: Array  # its index in WAVES
    mixing: Array  # (trial, row, coordinate)
    kink: Array | None = None

    @staticmethod
    def decode(arithmetic: Floats, genes: Array, mixing: Array, *, kinked: bool = False) -> "Maps":
        """From genes of shape (trial, coordinate, gene)."""
        kind = genes[..., 0].astype(int)
        constant, slope, middle, a, b, left, right = np.moveaxis(arithmetic.array(genes[..., 1:]), -1, 0)
        zero, waving = constant * 0, kind >= FIRST_WAVE
        alone = waving & (kind < FIRST_WAVE + len(WAVES))
        slope, middle = np.where(alone, zero, slope), np.where(alone, zero, middle)
        plain = waving | (kind == QUADRATIC)
        a, b = np.where(plain, zero, a), np.where(plain, zero, np.where(kind == ONE_KNOT, a, b))
        return Maps(
            arithmetic,
            constant,
            slope,
            middle,
            np.minimum(a, b),
            np.maximum(a, b),
            left=np.where(plain, middle, np.where(kind == HUBER, zero, left)),
            right=np.where(kind == TWO_KNOTS, right, np.where(kind == HUBER, zero, middle)),
            amplitude=np.where(waving, right, zero),
            wave=(kind - FIRST_WAVE) % len(WAVES),
            mixing=mixing,
            kink=np.where(kind == ONE_KNOT, right, zero) if kinked else None,
        )

    @staticmethod
    def quadratics(arithmetic: Floats, constant: Array, slope: Array, curvature: Array, mixing: Array) -> "Maps":
        zero, wave = np.zeros_like(slope), np.zeros(slope.shape, dtype=int)
        return Maps(arithmetic, constant, slope, curvature, zero, zero, curvature, curvature, zero, wave, mixing)

    def _spline(self, order: int, t: Array) -> Array:
        inside = np.minimum(np.maximum(t, self.first_knot), self.last_knot)
        beyond, slope = t - inside, self.slope + self.middle * inside
        bend = np.where(beyond < 0, self.left, self.right) * beyond
        if order == SLOPE:
            return slope + bend if self.kink is None else slope + bend + self.kink * _sign(t - self.first_knot)
        value = self.constant + inside * (self.slope + slope) / 2 + beyond * (slope + bend / 2)
        return value if self.kink is None else value + self.kink * abs(t - self.first_knot)

    @cached_property
    def has_kink(self) -> Array:
        """As 1×1 matrices."""
        return np.False_ if self.kink is None else (self.kink != 0).any(axis=-1)[..., None, None]

    def or_else(self, other: "Maps") -> "Maps":
        """With the other's functions in the trials where this has none."""
        known, chosen = np.isfinite(self.slope.astype(float)).all(axis=-1, keepdims=True), {}
        for name in (each.name for each in fields(Maps) if each.name != "arithmetic"):
            mine, theirs = getattr(self, name), getattr(other, name)
            if mine is not None or theirs is not None:
                pair = (0 * other.slope if each is None else each for each in (mine, theirs))
                chosen[name] = np.where(known[..., None] if name == "mixing" else known, *pair)
        return Maps(self.arithmetic, **chosen)

    def tilted(self, slope: Array) -> "Maps":
        """A real function, less the linear one with this gradient."""
        return replace(self, slope=self.slope - slope[..., 0])

    @cached_property
    def _waving(self) -> list[tuple[str, Mask]]:
        masks = ((name, (self.wave == index) & (self.amplitude != 0)) for index, name in enumerate(WAVES))
        return [(name, mask) for name, mask in masks if mask.any()]

    def profiles(self, order: int, t: Array) -> Array:
        """The value or slope of each profile at its coordinate."""
        result = self._spline(order, t)
        if self._waving and t.shape != result.shape:
            t = np.broadcast_to(t, result.shape)
        for name, mask in self._waving:
            formula = WAVES[name].slope if order == SLOPE else WAVES[name].value
            amplitude = self.amplitude
            if mask.ndim > 2:
                mask, amplitude, _ = np.broadcast_arrays(mask, amplitude, result)
            result[..., mask] += amplitude[mask] * formula(t[..., mask], self.arithmetic.function)
        return result

    @cached_property
    def scale(self) -> Array:
        """How large the terms of a profile are near the origin."""
        reach = 1 + abs(self.first_knot) + abs(self.last_knot)
        parts = abs(self.slope) + (abs(self.middle) + abs(self.left) + abs(self.right)) * reach + abs(self.amplitude)
        return (parts if self.kink is None else parts + abs(self.kink)).astype(float)

    @cached_property
    def _turning_points(self) -> Array:
        def stationary(knot: Array, curvature: Array, way: int) -> Array:
            flat, slope = curvature == 0, self.slope if self.kink is None else self.slope + way * self.kink
            return knot - np.where(flat, 0, slope + self.middle * knot) / np.where(flat, 1, curvature)

        a, b = self.first_knot, self.last_knot
        inner = [stationary(a * 0, self.middle, 1), stationary(a, self.left, -1), stationary(b, self.right, 1)]
        return np.stack(np.broadcast_arrays(*inner, a, b))

    def extremes(self, boxes: Boxes, order: int = VALUE) -> Array:
        """Points among which the spline or its slope is least and greatest: (point, box, trial, coordinate)."""
        points = self._turning_points[3 if order == SLOPE else 0 :, None]
        inside = np.minimum(np.maximum(points, boxes.low), boxes.high)
        ends = [np.broadcast_to(end, inside[:1].shape) for end in (boxes.low, boxes.high)]
        return np.concatenate([inside, *ends])

    def range(self, order: int, boxes: Boxes) -> tuple[Array, Array]:
        """Of each profile on each box. On a single point the range of curvatures is empty."""
        if self.slope.ndim > 2:
            raise Untestable("a property of a function that depends on a bound variable")
        if order == CURVATURE:
            spans = (-FAR, self.first_knot), (self.first_knot, self.last_knot), (self.last_knot, FAR)
            met = np.stack([np.maximum(a, boxes.low) < np.minimum(b, boxes.high) for a, b in spans])
            curvatures = np.stack([self.left, self.middle, self.right])[:, None]
            low, high = np.where(met, curvatures, FAR).min(axis=0), np.where(met, curvatures, -FAR).max(axis=0)
            if self.kink is not None:
                inside = (boxes.low < self.first_knot) & (self.first_knot < boxes.high)
                low, high = np.where(inside & (self.kink < 0), -FAR, low), np.where(inside & (self.kink > 0), FAR, high)
        else:
            values = self._spline(order, points := self.extremes(boxes, order))
            if order == SLOPE and self.kink is not None:
                jump = np.where(points == self.first_knot, self.kink, 0)
                values = np.concatenate([values - jump, values + jump])
            low, high = values.min(axis=0), values.max(axis=0)
        if not self._waving:
            return low, high
        ends = self.arithmetic.array(_WAVE_RANGES[:, order])[self.wave]
        a, b = self.amplitude * ends[..., 0], self.amplitude * ends[..., 1]
        return low + np.minimum(a, b), high + np.maximum(a, b)

    def image(self, boxes: Boxes) -> Boxes:
        a, b = (self.mixing * end[..., None, :] for end in self.range(VALUE, boxes))
        return Boxes(np.minimum(a, b).sum(axis=-1), np.maximum(a, b).sum(axis=-1))

    @cached_property
    def _infima(self) -> Array:
        low = self.range(VALUE, Boxes.whole(1))[0][0]
        return np.where((self.amplitude == 0) | ((self.slope == 0) & (self.middle == 0)), low, np.nan)

    def infimum(self) -> Array:
        """NaN where it is not known, and below −HUGE where there is none."""
        return self._infima.sum(axis=-1)[:, None, None]

    def misses_infimum(self) -> Array:
        attains = _WAVE_ATTAINS[self.wave, (self.amplitude < 0).astype(int)]
        return ((self.amplitude != 0) & ~attains).any(axis=-1)

    def _rates(self, order: int, boxes: Boxes) -> Array:
        low, high = self.range(order + 1, boxes)
        rates = np.where(boxes.low < boxes.high, np.maximum(abs(low), abs(high)), self.slope * 0).max(axis=0)
        if len(boxes.low) == 1:
            return rates
        start, end = boxes.high.min(axis=0), boxes.low.max(axis=0)
        apart = start < end
        rise = self.profiles(order, np.where(apart, end, 0)) - self.profiles(order, np.where(apart, start, 0))
        return np.maximum(rates, abs(rise) / np.where(apart, end - start, 1))

    def _gram(self, slopes: Array) -> tuple[Array, Array]:
        jacobian = self.mixing * slopes[..., None, :]
        return self.arithmetic.eigenvalues(jacobian @ transposed(jacobian))

    def _best_pl(self, boxes: Boxes) -> Array:
        # On each piece φ′²/(φ − inf φ) is monotone in |φ′|.
        points = self.extremes(boxes)
        gap, slope = self._spline(VALUE, points) - self._infima, self._spline(SLOPE, points)
        clear = gap > 1000 * self.arithmetic.epsilon * (abs(self._infima) + abs(self.constant)) + NEGLIGIBLE**2
        best = np.where(clear, slope * slope / np.where(clear, 2 * gap, 1), FAR).min(axis=(0, 1))
        return np.where((self.amplitude == 0) & (self._infima > -HUGE), best, 0).min(axis=-1)

    def best(self, name: str, boxes: Boxes) -> Array:
        """The best constant of a property that the certifier accepts, as 1×1 matrices."""
        if self.kink is None or name not in NEED_DERIVATIVE:
            return self._best(name, boxes)
        return np.where(self.has_kink, 0 if name in FROM_ABOVE else FAR, self._best(name, boxes))

    def _best(self, name: str, boxes: Boxes) -> Array:
        root = self.arithmetic.function
        match name:
            case "smooth":
                lengths = (self.mixing * self.mixing).sum(axis=-2)
                return (self._rates(SLOPE, boxes) * root("sqrt", lengths)).max(axis=-1)[:, None, None]
            case "Lipschitz":
                return root("sqrt", self._gram(self._rates(VALUE, boxes))[1])
            case "bounded derivative":
                low, high = self.range(SLOPE, boxes)
                return root("sqrt", self._gram(np.maximum(abs(low), abs(high)))[1].max(axis=0))
            case "UC":
                low, high = self.range(SLOPE, boxes)
                least, greatest = self._gram(np.maximum(np.maximum(low, -high), low * 0))
                return np.where(least > 1000 * self.arithmetic.epsilon * greatest, least, 0).min(axis=0)
            case "PL":
                return self._best_pl(boxes)[:, None, None]
        return self.range(CURVATURE, boxes.hull())[0][0].min(axis=-1)[:, None, None]


def _sign(t: Array) -> Array:
    return (t > 0).astype(int) - (t < 0)


class Members:
    """A sequence of functions up to the horizon."""

    def __init__(self, members: Sequence[Maps]) -> None:
        self.members = members
        names = [each.name for each in fields(Maps) if isinstance(getattr(members[0], each.name), np.ndarray)]
        if any(member.kink is not None for member in members):
            members = [replace(each, kink=0 * each.slope) if each.kink is None else each for each in members]
            names.append("kink")
        self._stacked = {name: np.stack([getattr(member, name) for member in members]) for name in names}

    def _place(self, index: Array) -> tuple[tuple[Array, Array], Array]:
        """Where to look, and what to add so that a member beyond the horizon is undefined."""
        known = index[..., 0] < len(self.members)
        place = np.where(known, index[..., 0], 0).astype(int)[..., 0], np.arange(len(self.members[0].slope))
        return place, np.where(known, 0, np.nan)

    def at(self, index: Array) -> Maps:
        place, spoiled = self._place(index)
        parameters = {name: values[place] for name, values in self._stacked.items()}
        return Maps(self.members[0].arithmetic, **parameters | {"slope": parameters["slope"] + spoiled})

    def infimum(self, index: Array) -> Array:
        place, spoiled = self._place(index)
        return np.stack([member.infimum() for member in self.members])[place] + spoiled[..., None]


def is_attainable(name: str, best: Array) -> Array:
    """Whether any constant has the property."""
    if name == "convex":
        return best >= 0
    return best > NEGLIGIBLE if name in (*FROM_ABOVE, "strictly convex") else best < HUGE
