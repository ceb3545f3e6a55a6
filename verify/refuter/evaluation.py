"""Terms on a batch of instances, with a running estimate of the rounding and quadrature error."""

from __future__ import annotations

from collections.abc import Callable, Hashable
from dataclasses import dataclass, field
from functools import lru_cache
from math import prod
from typing import Any
from weakref import proxy

import numpy as np

from verify.certifier import Recurrence
from verify.certifier.calculus import applied, derivative, without_root
from verify.properties import constant_value
from verify.refuter import fitting, infima, nearest, quadrature, series
from verify.refuter.arithmetic import (
    FLOATS,
    HUGE,
    SEQUENCE_AS_FUNCTION,
    Array,
    Floats,
    TooLarge,
    Untestable,
    dot,
    product,
    sizes,
    transposed,
)
from verify.refuter.boxes import Boxes
from verify.refuter.families import SLOPE, VALUE, Maps
from verify.terms import REAL, Map, Op, Operator, Space, Term, is_opaque, unnamed
from verify.terms.build import fresh, is_sequence
from verify.terms.sorts import Sort, spaces_of

MAX_DEPTH = 3  # of nested integrals and quantifiers
MAX_EXPONENT = 10_000

_NUMBER = Op.NUMBER  # which is slow to look up


@dataclass(frozen=True)
class Frame:
    """What all the trials of a batch share."""

    dimensions: dict[Space, int]
    horizon: int  # the last index of a sequence
    rules: dict[Term, Recurrence]  # of the sequences that have one
    truth: Callable[[Scope, Term], tuple[Array, Array]]  # where an event happens, and where it does not
    widest: int  # the largest dimension
    entries: dict[Sort, int] = field(default_factory=dict)  # of a value of each sort, as they are needed

    def dimension(self, space: Space) -> int:
        return space.dimension or self.dimensions.get(space, 1)


class Scope:
    """A value has shape (…, trial, row, column): a vector is a column, and each binder adds a leading axis."""

    def __init__(self, arithmetic: Floats, frame: Frame, points: int, outer: Scope | None = None) -> None:
        """`points` is the number of trials, times that of the values of each variable that is bound."""
        self.arithmetic, self.frame, self.horizon = arithmetic, frame, frame.horizon
        self.outer: Scope | None = outer and proxy(outer)  # a cycle would keep large arrays until the next collection
        self.depth: int = outer.depth + 1 if outer else 0
        self.points = points
        self._room: list[int] = [outer._room[0] if outer else arithmetic.room]  # numbers that may still be stored
        self.given: dict[Term, Any] = {}
        self._values: dict[Term, Any] = {}
        self._sizes: dict[Term, Array] = {}
        self._errors: dict[Term, Array] = {}
        self._inner: dict[Hashable, Scope] = {}
        self.truths: dict[Term, Any] = {}  # many hypotheses share their guards
        self.gaps: dict[Term, tuple[Array, Array]] = {}  # by relation
        self.constants: dict[tuple[str, Term, Term | None], Array] = {}  # the best, by property, subject and domain

    def dimension(self, space: Space) -> int:
        return self.frame.dimension(space)

    def assign(self, variable: Term, value: Any, error: Array | None) -> None:
        self.given[variable] = self._values[variable] = value
        if error is not None:
            self._errors[variable] = error

    def binding(self, values: dict[Term, Array]) -> Scope:
        if self.depth == MAX_DEPTH:
            raise Untestable("quantifiers and integrals are nested too deeply")
        inner = Scope(self.arithmetic, self.frame, self.points * max(map(len, values.values()), default=1), self)
        inner.given = values
        return inner

    def varying(self, variable: Term, value: Array) -> Scope:
        """With one more variable, on the axes that there are. What does not depend on it is computed only once."""
        inner = Scope(self.arithmetic, self.frame, self.points, self)
        inner.given, inner.depth = {variable: value}, self.depth
        return inner

    def shared_binding(self, key: Hashable, values: Callable[[], dict[Term, Array]]) -> Scope:
        """One scope for all the binders whose variables take the same values, which the key stands for."""
        if key not in self._inner:
            self._inner[key] = self.binding(values())
            self._inner[key]._room = self._room  # since it is kept
        return self._inner[key]

    def require_room(self, numbers: int) -> None:
        """For so many in each trial."""
        if self.points * numbers > self.arithmetic.room:
            raise TooLarge

    def on_new_axis(self, points: Array) -> Array:
        """Points of shape (point, coordinate), as the values of a variable bound here."""
        self.require_room(points.size)
        return points.reshape(len(points), *[1] * (self.depth + 1), -1, 1)

    def knows(self, variable: Term) -> bool:
        return variable in self.given or (self.outer is not None and self.outer.knows(variable))

    def value(self, term: Term) -> Any:
        """An array, `Maps`, `Members`, `Boxes` or a `Table`."""
        if (found := self._values.get(term)) is None:
            if self.outer is not None and term.free.isdisjoint(self.given):
                return self.outer.value(term)
            found = self._values[term] = self._evaluate(term)
        return found

    def maps(self, f: Term) -> Maps:
        if not isinstance(found := self.value(f), Maps):
            raise Untestable(SEQUENCE_AS_FUNCTION)
        return found

    def size(self, term: Term) -> Array:
        if (found := self._sizes.get(term)) is None:
            found = self._sizes[term] = sizes(self.value(term))
        return found

    def error(self, term: Term) -> Array:
        if (found := self._errors.get(term)) is not None:
            return found
        if term.op is _NUMBER:
            return _rounding(self.arithmetic, term)
        if self.outer is not None and term.free.isdisjoint(self.given):
            return self.outer.error(term)
        size = self.size(term)  # whose value may record its own error
        if term not in self._errors:
            rounding = self.arithmetic.epsilon * size
            self._errors[term] = self._inherited_error(term, size) + rounding if term.args else rounding
        return self._errors[term]

    def estimated(self, term: Term, value: Array, error: Array) -> Array:
        """The value, whose error is recorded."""
        self._errors[term] = error + self.arithmetic.epsilon * sizes(value)
        return value

    def _make_room(self, term: Term) -> None:
        """For the value, before it is computed."""
        if (entries := self.frame.entries.get(term.sort)) is None:
            entries = self.frame.entries[term.sort] = prod(map(self.dimension, spaces_of(term.sort)))
        self._room[0] -= entries * self.points
        if self._room[0] < 0:
            raise TooLarge

    def _evaluate(self, term: Term) -> Any:
        """The commonest cases come first."""
        value, arithmetic = self.value, self.arithmetic
        if term.op is _NUMBER:
            return _number(arithmetic, term)
        self._make_room(term)
        match term.op, term.args:
            case Op.ADD, (a, b):
                return value(a) + value(b)
            case Op.SUB, (a, b):
                return value(a) - value(b)
            case Op.MUL, (a, b):
                return value(a) * value(b)
            case Op.NAMED | Op.COLUMN, (a,):
                return value(a)
            case Op.DIV, (a, b):  # what cannot be told from zero may be zero
                if np.count_nonzero(clear := self.size(b) > self.error(b)) == clear.size:
                    return value(a) / value(b)
                return value(a) / np.where(clear, value(b), np.nan)
            case Op.POW, (base, exponent):
                squared = _without_root(term)
                return self._power(value(base), exponent) if squared is None else value(squared)
            case Op.INNER, (a, b):
                return dot(value(a), value(b))
            case Op.NORM, (a,):
                return arithmetic.norm(value(a))
            case Op.APPLY, (f, point) if isinstance(f.sort, Map):
                if not is_opaque(f):
                    return value(applied(f, point))
                if is_sequence(unnamed(f)):
                    return self.estimated(term, *series.looked_up(value(f), value(point)))
                maps = self.maps(f)
                return product(maps.mixing, maps.profiles(VALUE, value(point)[..., 0])[..., None])
            case Op.LAMBDA | Op.COMPOSE, _ if isinstance(term.sort, Map):
                return fitting.fitted(self, term)
            case Op.APPLY | Op.COMPOSE, (a, b):
                return product(value(a), value(b))
            case Op.GRADIENT | Op.JACOBIAN, (f, point):
                if is_sequence(f):
                    raise Untestable("a sequence has no derivative")
                if is_opaque(f):
                    jacobian = self.maps(f).mixing * self.maps(f).profiles(SLOPE, value(point)[..., 0])[..., None, :]
                else:  # undefined where the function is
                    jacobian = value(derivative(f, point)) + 0 * value(applied(f, point))
                return transposed(jacobian) if term.op is Op.GRADIENT else jacobian
            case Op.ELEMENTARY, (a,):
                return arithmetic.function(term.data, value(a))
            case Op.NEG, (a,):
                return -value(a)
            case Op.PI, _:
                return arithmetic.pi()
            case Op.ZERO, _ if isinstance(term.sort, Operator):
                return np.zeros((1, self.dimension(term.sort.codomain), self.dimension(term.sort.domain)))
            case Op.ZERO, _:
                return np.zeros((1, self.dimension(term.data), 1))
            case Op.IDENTITY, _:
                return arithmetic.array(np.eye(self.dimension(term.data))[None])
            case Op.MAX | Op.MIN, (a, b):
                return (np.maximum if term.op is Op.MAX else np.minimum)(value(a), value(b))
            case Op.TUPLE, parts:
                return np.concatenate(np.broadcast_arrays(*map(value, parts)), axis=-2)
            case Op.ADJOINT, (a,):
                return transposed(value(a))
            case Op.VARIABLE, _:
                if term not in self.given:
                    raise Untestable(f"{term.name} is needed before it has a value")
                return self.given[term]
            case Op.AT, (family, index):
                return value(family).at(series.whole_number(value(index)))
            case Op.PROJECTION | Op.PROX, args:
                return self.estimated(term, *(nearest.prox if term.op is Op.PROX else nearest.projection)(self, *args))
            case Op.INFIMUM, (f,):
                return self._infimum(term)
            case Op.SUM, _:
                return self.estimated(term, *series.summed(self, term))
            case Op.LIMIT, (f,):
                return self.estimated(term, *series.limit(self, f)[:2])
            case Op.INDICATOR, (event,):
                happens, fails = (np.zeros((1, 1, 1), dtype=bool) | mask for mask in self.frame.truth(self, event))
                return self.estimated(term, np.where(happens | fails, arithmetic.array(happens * 1.0), np.nan), 0)
            case Op.INTEGRAL, _:
                return self._integral(term)
        return self._enclosure(term)

    def _power(self, base: Array, exponent: Term) -> Array:
        if (n := _whole_exponent(exponent)) is not None:
            positive = self.arithmetic.power(base, abs(n)) if n != 0 else base * 0 + 1
            return positive if n >= 0 else self.arithmetic.divide(1, positive)
        p, of = self.value(exponent), self.arithmetic.function
        odd = series.whole_number(abs(p)) % 2
        size = of("exp", p * of("log", abs(base)))
        size = np.where(base < 0, size * (1 - 2 * odd), size)
        return np.where((base == 0) & (p >= 0), base + (p == 0).astype(int), size)

    def _infimum(self, term: Term) -> Array:
        f = unnamed(term.args[0])
        if f.op is Op.AT:
            exact = self.value(f.args[0]).infimum(series.whole_number(self.value(f.args[1])))
        else:
            exact = self.maps(f).infimum()
        unknown, least = np.isnan(exact.astype(float)), np.where(exact > -HUGE, exact, np.nan)
        if not unknown.any() or not infima.is_explicit(f):
            return least
        found, error = infima.least_found(self, f)
        return self.estimated(term, np.where(unknown, found, least), error)

    def _integral(self, term: Term) -> Array:
        f, lower, upper = term.args
        t, length = fresh("t", REAL, f), self.value(upper) - self.value(lower)
        nodes = self.on_new_axis(quadrature.rule(self.arithmetic)[0][:, None])
        inner = self.shared_binding((t, lower, upper), lambda: {t: self.value(lower) + length * nodes})
        mean, error = quadrature.integrate(self.arithmetic, inner.value(applied(f, t)) + 0 * nodes)
        rounding = (inner.error(applied(f, t)) + np.zeros(nodes.shape)).max(axis=0)
        self._errors[term] = sizes(length) * (error + rounding) + sizes(mean) * self.error(upper - lower)
        return length * mean

    def _enclosure(self, region: Term) -> Boxes:
        if self.depth:
            raise Untestable("a set that depends on a bound variable")
        match region.op, region.args:
            case Op.WHOLE, _:
                return Boxes.whole(self.dimension(region.data))
            case Op.IMAGE, (f, source):
                return self.maps(f).image(self.value(source))
            case Op.SEGMENT, (start, end):
                a, b = self.value(start), self.value(end)
            case Op.BALL, (centre, radius):
                a, b = self.value(centre) - self.value(radius), self.value(centre) + self.value(radius)
            case _:
                raise Untestable(f"{region.op.value} has no numerical value")
        return Boxes(np.minimum(a, b)[None, ..., 0], np.maximum(a, b)[None, ..., 0])

    def _inherited_error(self, term: Term, size: Array) -> Array:
        of, error, epsilon = self.size, self.error, self.arithmetic.epsilon
        match term.op, term.args:
            case Op.ADD | Op.SUB, (a, b):
                return error(a) + error(b)
            case Op.APPLY | Op.GRADIENT | Op.JACOBIAN, (f, point) if isinstance(f.sort, Map):
                if not is_opaque(f):
                    return error(applied(f, point) if term.op is Op.APPLY else derivative(f, point))
                maps = self.maps(f)
                if term.op is not Op.APPLY:
                    return (maps.steepness + size) * error(point) + epsilon * maps.steepness
                rounding = epsilon * (maps.steepness * of(point) + maps.height)
                return (maps.steepness * (1 + of(point)) + size) * error(point) + rounding
            case Op.MUL | Op.INNER | Op.APPLY | Op.COMPOSE, (a, b):
                return error(a) * of(b) + (of(a) + error(a)) * error(b)
            case Op.DIV, (a, b):
                return (error(a) + size * error(b)) / of(b)
            case Op.POW, (a, p):
                if (squared := _without_root(term)) is not None:
                    return error(squared)
                if (n := _whole_exponent(p)) is not None and n > 0:
                    return n * (FLOATS.power(of(a) + 4 * error(a), n - 1) if n > 1 else 1) * 4 * error(a)
                moved = np.abs((of(a) + 4 * error(a)) ** self.value(p).astype(float) - size)
                return moved + size * np.abs(np.log(np.where(of(a) > 0, of(a), 1))) * error(p)
            case Op.ELEMENTARY, (a,) if term.data == "sqrt":
                return np.fmin(error(a) / size, np.sqrt(error(a)))
            case Op.ELEMENTARY, (a,):
                return error(a) * (1 / of(a) if term.data == "log" else size if term.data == "exp" else 1 + size)
            case Op.INFIMUM, (f,):
                return epsilon * sizes((abs(self.maps(f).constant) + self.maps(f).scale)[..., None])
        return sum(map(error, term.args))


_without_root = lru_cache(maxsize=1 << 12)(without_root)


@lru_cache(maxsize=1 << 10)
def _number(arithmetic: Floats, term: Term) -> Array:
    return arithmetic.number(term.data)


@lru_cache(maxsize=1 << 10)
def _rounding(arithmetic: Floats, number: Term) -> Array:
    return arithmetic.epsilon * sizes(_number(arithmetic, number))


@lru_cache(maxsize=1 << 10)
def _whole_exponent(exponent: Term) -> int | None:
    n = constant_value(exponent)
    return int(n.p) if n is not None and n.q == 1 and abs(n) <= MAX_EXPONENT else None
