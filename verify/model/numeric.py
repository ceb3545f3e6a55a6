"""Values and gradients at points, in NumPy or mpmath. Not trusted, and it shares no arithmetic with the bounds."""

import math
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any

import mpmath
import numpy as np
from flint import fmpq

from verify.model.program import Model, Program

Function = Callable[[Any], Any]
MAX_BITS = 4096  # of the whole part of a function's argument: mpmath would reduce it with as many bits of π or log 2


@dataclass(frozen=True)
class Arithmetic:
    number: Callable[[fmpq], Any]
    pi: Any
    functions: Mapping[str, tuple[Function, Function]]  # each with its derivative


def _arithmetic(lib: Any, number: Callable[[fmpq], Any], atan: Function, erf: Function) -> Arithmetic:
    def sigmoid(u: Any) -> Any:
        return (1 + lib.tanh(u / 2)) / 2

    def log_cosh(u: Any) -> Any:
        size = u * lib.sign(u.real)
        return size + lib.log((1 + lib.exp(-2 * size)) / 2)

    functions: dict[str, tuple[Function, Function]] = {
        "exp": (lib.exp, lib.exp),
        "log": (lib.log, lambda u: 1 / u),
        "Abs": (lambda u: u * lib.sign(u.real), lambda u: lib.sign(u.real)),
        "sin": (lib.sin, lib.cos),
        "cos": (lib.cos, lambda u: -lib.sin(u)),
        "sinh": (lib.sinh, lib.cosh),
        "cosh": (lib.cosh, lib.sinh),
        "tanh": (lib.tanh, lambda u: 1 - lib.tanh(u) ** 2),
        "atan": (atan, lambda u: 1 / (1 + u * u)),
        "erf": (erf, lambda u: 2 / lib.sqrt(lib.pi) * lib.exp(-u * u)),
        "sigmoid": (sigmoid, lambda u: sigmoid(u) * sigmoid(-u)),
        "softplus": (lambda u: u / 2 + log_cosh(u / 2) + lib.log(2), sigmoid),
        "log_cosh": (log_cosh, lib.tanh),
    }
    return Arithmetic(number, lib.pi, functions)


def precise(value: fmpq) -> Any:
    return mpmath.mpf(int(value.p)) / int(value.q)


def _limited(function: Function) -> Function:
    def limited(u: Any) -> Any:
        if mpmath.mag(u) > MAX_BITS:
            raise OverflowError
        return function(u)

    return limited


def _erf_near_real_axis(u: Any) -> Any:
    return np.vectorize(math.erf)(u.real) + 2j / math.sqrt(math.pi) * np.exp(-(u.real**2)) * u.imag


FLOATS = _arithmetic(np, lambda value: np.float64(float(precise(value))), np.arctan, _erf_near_real_axis)
_UNLIMITED = _arithmetic(mpmath, precise, mpmath.atan, mpmath.erf)
PRECISE = replace(
    _UNLIMITED, functions={name: (_limited(value), slope) for name, (value, slope) in _UNLIMITED.functions.items()}
)


def forward(program: Program, where: Sequence[Any], arithmetic: Arithmetic) -> list[Any]:
    """The value of every node."""
    values: list[Any] = []
    for op, args, data in program.nodes:
        match op:
            case "input":
                value = where[int(data.p)]
            case "number":
                value = arithmetic.number(data)
            case "pi":
                value = +arithmetic.pi
            case "sum":
                value = sum(values[arg] for arg in args)
            case "product":
                value = values[args[0]] * values[args[1]]
            case "power":
                value = values[args[0]] ** arithmetic.number(data)
            case _:
                value = arithmetic.functions[op][0](values[args[0]])
        values.append(value)
    return values


def backward(program: Program, values: list[Any], weights: Sequence[Any], arithmetic: Arithmetic) -> list[Any]:
    """The gradient of a weighted sum of the outputs."""
    pulls: list[Any] = [0] * len(values)
    gradient: list[Any] = [0] * program.inputs
    for output, weight in zip(program.outputs, weights, strict=True):
        pulls[output] = pulls[output] + weight
    for op, args, data in reversed(program.nodes):
        pull = pulls.pop()
        match op:
            case "input" | "number" | "pi":
                slopes = []
                if op == "input":
                    gradient[int(data.p)] = pull
            case "sum":
                slopes = [1] * len(args)
            case "product":
                slopes = [values[args[1]], values[args[0]]]
            case "power":
                slopes = [arithmetic.number(data) * values[args[0]] ** arithmetic.number(data - 1)]
            case _:
                slopes = [arithmetic.functions[op][1](values[args[0]])]
        for arg, slope in zip(args, slopes, strict=True):
            pulls[arg] = pulls[arg] + pull * slope
    return gradient


@dataclass(frozen=True)
class Evaluation:
    outputs: list[Any]  # F
    loss: Any  # f∘F
    loss_gradient: list[Any]  # ∇f at F
    gradient: list[Any]  # ∇(f∘F)


def evaluate(model: Model, where: Sequence[Any], arithmetic: Arithmetic) -> Evaluation:
    inner = forward(model.F, where, arithmetic)
    outputs = [inner[output] for output in model.F.outputs]
    outer = forward(model.f, outputs, arithmetic)
    pull = backward(model.f, outer, [1], arithmetic)
    return Evaluation(outputs, outer[model.f.outputs[0]], pull, backward(model.F, inner, pull, arithmetic))
