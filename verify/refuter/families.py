"""The certifier's functions, many at a time, with the best constant of each property."""

from collections.abc import Sequence
from dataclasses import dataclass, fields, replace
from functools import cached_property

import numpy as np

from verify.certifier import WAVES
from verify.certifier.instance import Wave
from verify.refuter.arithmetic import FAR, HUGE, Array, Floats, Untestable, sizes, stacked, transposed
from verify.refuter.boxes import Boxes

VALUE, SLOPE, CURVATURE = range(3)

# The first gene of a profile. After these come each wave alone, then each wave plus a quadratic.
QUADRATIC, HUBER, ONE_KNOT, TWO_KNOTS, FIRST_WAVE = range(5)
PROFILE_KINDS = FIRST_WAVE + 2 * len(WAVES)
PROFILE_GENES = 8  # kind, constant, slope, middle curvature, two knots, left and right curvature (or amplitude)
KINK_GENE = 7  # where kinks are allowed, a profile with one knot has a kink of this weight there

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
_KINDS = np.arange(PROFILE_KINDS)
_WAVE_OF = (_KINDS - FIRST_WAVE) % len(WAVES)
_USES = np.array(  # 1 for the kinds that have a feature, since a product is far quicker than a choice
    [
        (_KINDS < FIRST_WAVE) | (_KINDS >= FIRST_WAVE + len(WAVES)),  # a polynomial part
        (_KINDS > QUADRATIC) & (_KINDS < FIRST_WAVE),  # knots
        _KINDS == ONE_KNOT,
        _KINDS == TWO_KNOTS,
        (_KINDS != HUBER) & (_KINDS != TWO_KNOTS),  # the middle curvature on the right too
        _KINDS >= FIRST_WAVE,
    ],
    dtype=float,
)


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
        kind, constant, slope, middle, a, b, left, right = genes.transpose(2, 0, 1)
        kinds = kind.T.astype(int)
        polynomial, bent, one, two, same_right, waving = _USES.take(kinds, axis=1).swapaxes(1, 2)
        middle, a, b = middle * polynomial, a * bent, a * one + b * (bent - one)
        return Maps(
            arithmetic,
            constant=arithmetic.array(constant),
            slope=arithmetic.array(slope * polynomial),
            middle=arithmetic.array(middle),
            first_knot=arithmetic.array(np.minimum(a, b)),
            last_knot=arithmetic.array(np.maximum(a, b)),
            left=arithmetic.array(left * (one + two) + middle * (1 - bent)),
            right=arithmetic.array(right * two + middle * same_right),
            amplitude=arithmetic.array(right * waving),
            wave=_WAVE_OF.take(kinds).T,
            mixing=mixing,
            kink=arithmetic.array(right * one) if kinked else None,
        )

    @staticmethod
    def quadratics(arithmetic: Floats, constant: Array, slope: Array, curvature: Array, mixing: Array) -> "Maps":
        zero, wave = np.zeros_like(slope), np.zeros(slope.shape, dtype=int)
        return Maps(arithmetic, constant, slope, curvature, zero, zero, curvature, curvature, zero, wave, mixing)

    @cached_property
    def _is_quadratic(self) -> bool:
        return self.kink is None and not np.count_nonzero((self.left != self.middle) | (self.right != self.middle))

    def _spline(self, order: int, t: Array) -> Array:
        if self._is_quadratic:
            rise = self.middle * t
            return self.slope + rise if order == SLOPE else self.constant + t * (self.slope + rise * 0.5)
        inside = np.minimum(np.maximum(t, self.first_knot), self.last_knot)
        beyond, slope = t - inside, self.slope + self.middle * inside
        bend = np.where(beyond < 0, self.left, self.right) * beyond
        if order == SLOPE:
            return slope + bend if self.kink is None else slope + bend + self.kink * _sign(t - self.first_knot)
        value = self.constant + inside * (self.slope + slope) * 0.5 + beyond * (slope + bend * 0.5)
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
    def _waving(self) -> list[tuple[Wave, Array, Array]]:
        """Each wave that occurs, its places among the `_flattened` profiles, and its amplitudes there."""
        amplitudes = _flattened(self.amplitude, self.amplitude.ndim)
        places = (amplitudes != 0).nonzero()[0]
        if not len(places):
            return []
        waves = _flattened(self.wave, self.wave.ndim)[places]
        found = ((wave, places[(waves == index).nonzero()[0]]) for index, wave in enumerate(WAVES.values()))
        return [(wave, own, amplitudes[own]) for wave, own in found if len(own)]

    def profiles(self, order: int, t: Array) -> Array:
        """The value or slope of each profile at its coordinate."""
        result, axes = self._spline(order, t), self.amplitude.ndim
        if not self._waving:
            return result
        if result.shape[-axes:] != self.amplitude.shape:  # several points for each member of a sequence
            shape = result.shape[-axes:]
            amplitude, which = (np.broadcast_to(each, shape) for each in (self.amplitude, self.wave))
            return replace(self, amplitude=amplitude, wave=which).profiles(order, t)
        flat = _flattened(result, axes)
        points = _flattened(t if t.shape == result.shape else np.broadcast_to(t, result.shape), axes)
        for wave, places, amplitudes in self._waving:
            formula, at = wave.slope if order == SLOPE else wave.value, places if flat.ndim == 1 else (..., places)
            flat[at] += amplitudes * formula(points.take(places, axis=-1), self.arithmetic.function)
        return transposed(flat.reshape(transposed(result).shape))

    @cached_property
    def scale(self) -> Array:
        """How large the terms of a profile are near the origin."""
        reach = 1 + abs(self.first_knot) + abs(self.last_knot)
        parts = abs(self.slope) + (abs(self.middle) + abs(self.left) + abs(self.right)) * reach + abs(self.amplitude)
        return (parts if self.kink is None else parts + abs(self.kink)).astype(float)

    @cached_property
    def steepness(self) -> Array:
        """How large the terms of the Jacobian are near the origin."""
        return sizes(self.scale[..., None]) * sizes(self.mixing)

    @cached_property
    def height(self) -> Array:
        """And those of the value."""
        reach = sizes((abs(self.first_knot) + abs(self.last_knot))[..., None])
        fixed = sizes((abs(self.constant) + abs(self.amplitude))[..., None])
        return self.steepness * reach + fixed * sizes(self.mixing)

    @cached_property
    def _turning_points(self) -> Array:
        def stationary(knot: Array, curvature: Array, way: int) -> Array:
            flat, slope = curvature == 0, self.slope if self.kink is None else self.slope + way * self.kink
            return knot - np.where(flat, 0, slope + self.middle * knot) / np.where(flat, 1, curvature)

        a, b = self.first_knot, self.last_knot
        inner = [stationary(a * 0, self.middle, 1), stationary(a, self.left, -1), stationary(b, self.right, 1)]
        return stacked([*inner, a, b])

    def extremes(self, boxes: Boxes, order: int = VALUE) -> Array:
        """Points among which the spline or its slope is least and greatest: (point, box, trial, coordinate)."""
        points = stacked([self.first_knot, self.last_knot]) if order == SLOPE else self._turning_points
        return stacked([*np.minimum(np.maximum(points[:, None], boxes.low), boxes.high), boxes.low, boxes.high])

    def range(self, order: int, boxes: Boxes) -> tuple[Array, Array]:
        """Of each profile on each box. On a single point the range of curvatures is empty."""
        if self.slope.ndim > 2:
            raise Untestable("a property of a function that depends on a bound variable")
        if order == CURVATURE:
            spans = (-FAR, self.first_knot), (self.first_knot, self.last_knot), (self.last_knot, FAR)
            met = stacked([np.maximum(a, boxes.low) < np.minimum(b, boxes.high) for a, b in spans])
            curvatures = stacked([self.left, self.middle, self.right])[:, None]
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
        a, b = (self.amplitude * self.arithmetic.array(ends.take(self.wave.T).T) for ends in _WAVE_RANGES[:, order].T)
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

    def _jacobian(self, slopes: Array) -> Array:
        return self.mixing * slopes[..., None, :]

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
                return self.arithmetic.norm(self._jacobian(self._rates(VALUE, boxes)))
            case "bounded derivative":
                low, high = self.range(SLOPE, boxes)
                return self.arithmetic.norm(self._jacobian(np.maximum(abs(low), abs(high)))).max(axis=0)
            case "UC":
                low, high = self.range(SLOPE, boxes)
                least = np.maximum(np.maximum(low, -high), low * 0)
                return self.arithmetic.conditioning(self._jacobian(least)).min(axis=0)
            case "PL":
                return self._best_pl(boxes)[:, None, None]
        return self.range(CURVATURE, boxes.hull())[0][0].min(axis=-1)[:, None, None]


def _flattened(values: Array, axes: int) -> Array:
    """With the last axes as one, in the order in which they lie in memory."""
    return transposed(values).reshape(*values.shape[:-axes], -1)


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
        self._stacked = {
            name: stacked([getattr(each, name) for each in members], -3 if name == "mixing" else -2) for name in names
        }

    def _place(self, index: Array) -> tuple[Array, Array]:
        """Where to look, and what to add so that a member beyond the horizon is undefined."""
        known = index[..., 0] < len(self.members)
        member = np.where(known, index[..., 0], 0).astype(int)[..., 0]
        if member.shape[-1] == 1:  # the same in all trials
            return member[..., 0], np.where(known, 0, np.nan)
        return (member, np.arange(len(self.members[0].slope))), np.where(known, 0, np.nan)

    def at(self, index: Array) -> Maps:
        place, spoiled = self._place(index)
        parameters = {name: values[place] for name, values in self._stacked.items()}
        return Maps(self.members[0].arithmetic, **parameters | {"slope": parameters["slope"] + spoiled})

    def infimum(self, index: Array) -> Array:
        place, spoiled = self._place(index)
        return stacked([member.infimum() for member in self.members], -3)[place] + spoiled[..., None]


def is_attainable(name: str, best: Array) -> Array:
    """Whether any constant has the property."""
    if name == "convex":
        return best >= 0
    return best > NEGLIGIBLE if name in (*FROM_ABOVE, "strictly convex") else best < HUGE
