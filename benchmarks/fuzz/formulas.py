"""Well-typed formulas with as few brackets as convention allows, and their values at one point."""

import math
from collections.abc import Mapping
from enum import IntEnum, auto
from random import Random
from typing import Any, NamedTuple

import numpy as np

from verify.terms import Op, Term

SETTING = (
    r"Let $a, b, \mu \in \mathbb{R}$ and $x, y \in H$. Let $A : H \to H$ be linear. "
    r"Let $f : H \to \mathbb{R}$ be differentiable."
)
_SCALARS = {"a": 0.7, "b": -1.3, r"\mu": 1.9, "2": 2.0, "3": 3.0, "0.25": 0.25, "12": 12.0, r"\pi": math.pi}
_VECTORS = {"x": np.array([0.3, -1.1]), "y": np.array([1.7, 0.6])}
_MATRIX = np.array([[0.4, 1.2], [-0.9, 0.8]])
_FUNCTIONS = {"sin": np.sin, "cos": np.cos, "exp": np.exp, "log": np.log, "tanh": np.tanh, "sqrt": np.sqrt}
_NORMS = [(r"\|", r"\|"), (r"\lVert ", r"\rVert "), (r"\left\|", r"\right\|"), ("‖", "‖"), ("||", "||")]
_BRACKETS = [("(", ")"), ("(", ")"), (r"\left(", r"\right)"), (r"\bigl(", r"\bigr)")]


class Level(IntEnum):
    SUM = auto()
    SIGNED = auto()
    OPEN = auto()  # sin a, which would take in a further factor
    QUOTIENT = auto()  # or a product with a dot
    PRODUCT = auto()
    POWER = auto()
    ATOM = auto()


class Written(NamedTuple):
    latex: str
    value: Any
    level: Level = Level.ATOM


def _f(point: Any) -> Any:
    return np.sin(point).sum()


class Writer:
    def __init__(self, random: Random) -> None:
        self._random = random

    def _at(self, part: Written, level: Level) -> str:
        left, right = self._random.choice(_BRACKETS)
        return part.latex if part.level >= level else left + part.latex + right

    def _linear(self, one: Written, other: Written, factor: Written) -> Written:
        """What numbers and vectors have in common."""
        at = self._at
        match self._random.randrange(7):
            case 0:
                return Written(f"{one.latex} + {at(other, Level.OPEN)}", one.value + other.value, Level.SUM)
            case 1:
                return Written(f"{one.latex} - {at(other, Level.OPEN)}", one.value - other.value, Level.SUM)
            case 2:
                return Written(f"-{at(one, Level.OPEN)}", -one.value, Level.SIGNED)
            case 3:
                return Written(rf"\frac{{{one.latex}}}{{{factor.latex}}}", one.value / factor.value, Level.POWER)
            case 4:
                latex = f"{at(one, Level.QUOTIENT)} / {at(factor, Level.POWER)}"
                return Written(latex, one.value / factor.value, Level.QUOTIENT)
        right = at(one, Level.PRODUCT)
        if right[0].isdigit() or self._random.random() < 0.3:
            return Written(rf"{at(factor, Level.QUOTIENT)} \cdot {right}", factor.value * one.value, Level.QUOTIENT)
        return Written(f"{at(factor, Level.PRODUCT)} {right}", factor.value * one.value, Level.PRODUCT)

    @np.errstate(all="ignore")
    def scalar(self, depth: int) -> Written:
        random, below = self._random, depth - 1
        if depth <= 0 or random.random() < 0.15:
            name = random.choice([*_SCALARS])
            return Written(name, np.float64(_SCALARS[name]))
        one = self.scalar(below)
        match random.randrange(16):
            case 0:
                exponent = random.choice([2, 3, -1])
                latex = f"{self._at(one, Level.ATOM)}^" + ("{-1}" if exponent < 0 else str(exponent))
                return Written(latex, one.value**exponent, Level.POWER)
            case 1:
                return Written(f"e^{{{one.latex}}}", np.exp(one.value), Level.POWER)
            case 2:
                name = random.choice(["sin", "cos", "exp", "log", "tanh"])
                if one.latex in _SCALARS:
                    return Written(f"\\{name} {one.latex}", _FUNCTIONS[name](one.value), Level.OPEN)
                return Written(f"\\{name}({one.latex})", _FUNCTIONS[name](one.value), Level.POWER)
            case 3:
                return Written(rf"\sqrt{{{one.latex}}}", np.sqrt(one.value))
            case 4:
                return Written(f"|{one.latex}|", abs(one.value))
            case 5:
                other = self.scalar(below)
                return Written(
                    rf"\max\{{{one.latex}, {other.latex}\}}", np.maximum(one.value, other.value), Level.POWER
                )
            case 6:
                (left, right), vector = random.choice(_NORMS), self.vector(below)
                return Written(left + vector.latex + right, np.linalg.norm(vector.value))
            case 7:
                u, v = self.vector(below), self.vector(below)
                return Written(rf"\langle {u.latex}, {v.latex} \rangle", u.value @ v.value)
            case 8:
                u, v = self.vector(below), self.vector(below)
                latex = rf"{self._at(u, Level.ATOM)}^\top {self._at(v, Level.POWER)}"
                return Written(latex, u.value @ v.value, Level.PRODUCT)
            case 9:
                vector = self.vector(below)
                return Written(f"f({vector.latex})", _f(vector.value))
            case 10 if "sum" not in one.latex:
                return Written(rf"\sum_{{i=1}}^3 i {self._at(one, Level.ATOM)}", 6 * one.value, Level.SUM)
        return self._linear(one, self.scalar(below), self.scalar(below))

    def vector(self, depth: int) -> Written:
        random, below = self._random, depth - 1
        if depth <= 0 or random.random() < 0.2:
            return Written(*random.choice([*_VECTORS.items()]))
        one = self.vector(below)
        match random.randrange(7):
            case 0:
                name, matrix = random.choice([("A", _MATRIX), ("A^*", _MATRIX.T), ("A^2", _MATRIX @ _MATRIX)])
                return Written(f"{name} {self._at(one, Level.PRODUCT)}", matrix @ one.value, Level.PRODUCT)
            case 1:
                return Written(rf"\nabla f({one.latex})", np.cos(one.value), Level.POWER)
        return self._linear(one, self.vector(below), self.scalar(below))


_POINT = {"a": _SCALARS["a"], "b": _SCALARS["b"], "μ": _SCALARS[r"\mu"], **_VECTORS, "A": _MATRIX, "f": _f}
_OPERATIONS: dict[Op, Any] = {
    Op.PI: lambda: math.pi,
    Op.ADD: np.add,
    Op.SUB: np.subtract,
    Op.NEG: np.negative,
    Op.MUL: np.multiply,
    Op.DIV: np.divide,
    Op.POW: np.power,
    Op.MAX: np.maximum,
    Op.INNER: np.dot,
    Op.NORM: lambda value: np.linalg.norm(value, 2 if np.ndim(value) else None),
    Op.ADJOINT: np.transpose,
    Op.COMPOSE: np.matmul,
    Op.APPLY: lambda head, point: head(point) if callable(head) else head @ point,
    Op.GRADIENT: lambda _, point: np.cos(point),
    Op.SUM: lambda f, first, last: sum(f(float(index)) for index in range(int(first), int(last) + 1)),
}


@np.errstate(all="ignore")
def value(term: Term, point: Mapping[str, Any] = _POINT) -> Any:
    if term.op is Op.NUMBER:
        return int(term.data.p) / int(term.data.q)
    if term.op is Op.VARIABLE:
        return point[term.name]
    if term.op is Op.LAMBDA:
        return lambda at: value(term.args[1], {**point, term.args[0].name: at})
    operation = _FUNCTIONS[term.data] if term.op is Op.ELEMENTARY else _OPERATIONS[term.op]
    return operation(*(value(arg, point) for arg in term.args))
