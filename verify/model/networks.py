"""A fully connected network with its data and loss, as a model. Trusted as a reader."""

import math
import numbers
import random
from collections.abc import Callable, Mapping
from itertools import pairwise
from typing import Any

import sympy
from flint import fmpq

from verify.model.arguments import BadModel, exact, listed
from verify.model.program import Model, Program
from verify.model.reading import MAX_OUTPUTS, MAX_PARAMETERS, Builder

Formula = Callable[..., Any]  # from SymPy symbols to an expression

ACTIVATIONS: Mapping[str, Formula] = {
    "tanh": sympy.tanh,
    "sigmoid": lambda u: 1 / (1 + sympy.exp(-u)),
    "softplus": lambda u: sympy.log(1 + sympy.exp(u)),
    "silu": lambda u: u / (1 + sympy.exp(-u)),
    "gelu": lambda u: u * (1 + sympy.erf(u / sympy.sqrt(2))) / 2,
    "sin": sympy.sin,
    "identity": lambda u: u,
}
LOSSES: Mapping[str, Formula] = {
    "squared": lambda z, y: (z - y) ** 2 / 2,
    "logistic": lambda z, y: sympy.log(1 + sympy.exp(-y * z)),
    "log-cosh": lambda z, y: sympy.log(sympy.cosh(z - y)),
}


def network(
    layers: object,
    inputs: object,
    targets: object,
    *,
    activation: str | Formula = "tanh",
    loss: str | Formula = "squared",
    weights: object = None,
    seed: int = 0,
    output_scale: object = 1,
) -> Model:
    """F takes the weights to the outputs on all the data, and f is the mean loss over the data points.

    `layers` lists the widths from input to output. The last layer is affine, times `output_scale`. `weights` has
    a pair (matrix, biases) for each layer, with a row for each unit. Without it, they are drawn from `seed`.
    """
    widths = listed(layers, "layers", MAX_PARAMETERS)
    if len(widths) < 2 or not all(isinstance(width, numbers.Integral) and int(width) > 0 for width in widths):
        raise BadModel("layers must list two or more positive whole numbers, from the input's width to the output's")
    widths = [int(width) for width in widths]
    count = sum((before + 1) * after for before, after in pairwise(widths))
    if count > MAX_PARAMETERS:
        raise BadModel(f"the network has {count} parameters, and the limit is {MAX_PARAMETERS}")
    points, labels = (
        _table(inputs, "inputs", widths[0], MAX_OUTPUTS),
        _table(targets, "targets", widths[-1], MAX_OUTPUTS),
    )
    if len(points) != len(labels):
        raise BadModel(f"inputs has {len(points)} rows, and targets has {len(labels)}")
    if len(points) * widths[-1] > MAX_OUTPUTS:
        raise BadModel(f"the data give {len(points) * widths[-1]} outputs, and the limit is {MAX_OUTPUTS}")
    if loss == "logistic" and any(abs(label) != 1 for row in labels for label in row):
        raise BadModel("the logistic loss needs targets of 1 and -1")
    scale = exact(output_scale, "output_scale")
    return Model(
        _outputs(widths, count, points, _chosen(activation, ACTIVATIONS, "activation"), scale),
        _mean_loss(labels, _chosen(loss, LOSSES, "loss")),
        tuple(_drawn(widths, seed) if weights is None else _flattened(widths, weights)),
    )


def _chosen(choice: str | Formula, known: Mapping[str, Formula], what: str) -> Formula:
    if callable(choice):
        return choice
    if isinstance(choice, str) and choice in known:
        return known[choice]
    raise BadModel(f"the {what} must be smooth: one of {', '.join(known)}, or a function of SymPy symbols")


def _called(formula: Formula, what: str, *symbols: Any) -> Any:
    try:
        return formula(*symbols)
    except (TypeError, AttributeError) as error:
        raise BadModel(f"the {what} must take the SymPy symbols {list(symbols)}, and use SymPy's functions") from error


def _table(value: object, what: str, columns: int, most: int) -> list[list[fmpq]]:
    table = []
    for index, row in enumerate(listed(value.tolist() if isinstance(value, sympy.MatrixBase) else value, what, most)):
        entries = listed(row, f"{what}[{index}]", MAX_PARAMETERS)
        if len(entries) != columns:
            raise BadModel(f"{what}[{index}] has length {len(entries)}, and the layers ask for {columns}")
        table.append([exact(entry, f"each entry of {what}[{index}]") for entry in entries])
    return table


def _drawn(widths: list[int], seed: int) -> list[fmpq]:
    """Normal with variance 1/(inputs of the unit), to four decimals."""
    if not isinstance(seed, numbers.Integral):
        raise BadModel("seed must be a whole number")
    source = random.Random(int(seed))
    return [
        fmpq(round(source.gauss(0, 10_000 / math.sqrt(before))), 10_000)
        for before, after in pairwise(widths)
        for _ in range((before + 1) * after)
    ]


def _flattened(widths: list[int], weights: object) -> list[fmpq]:
    """Unit by unit: its weights, then its bias."""
    pairs = [
        listed(pair, "each layer of weights", MAX_PARAMETERS) for pair in listed(weights, "weights", MAX_PARAMETERS)
    ]
    if len(pairs) != len(widths) - 1 or any(len(pair) != 2 for pair in pairs):
        raise BadModel(f"weights must have a pair (matrix, biases) for each layer after the input: {len(widths) - 1}")
    flat = []
    for index, ((matrix, biases), (before, after)) in enumerate(zip(pairs, pairwise(widths), strict=True)):
        rows = _table(matrix, f"weights[{index}][0]", before, MAX_PARAMETERS)
        offsets = _table(biases, f"weights[{index}][1]", 1, MAX_PARAMETERS)
        if len(rows) != after or len(offsets) != after:
            raise BadModel(f"weights[{index}] must have a row and a bias for each of its {after} units")
        flat += [entry for row, offset in zip(rows, offsets, strict=True) for entry in row + offset]
    return flat


def _outputs(widths: list[int], count: int, points: list[list[fmpq]], activation: Formula, scale: fmpq) -> Program:
    builder, u = Builder("the network", count), sympy.Symbol("u", real=True)
    bent = _called(activation, "activation", u)
    outputs = []
    for row in points:
        signal, parameters = [builder.number(entry) for entry in row], iter(builder.inputs)
        for depth, width in enumerate(widths[1:]):
            if depth:
                signal = [builder.formula(bent, {u: unit}) for unit in signal]
            signal = [
                builder.sum([*(builder.product(next(parameters), unit) for unit in signal), next(parameters)])
                for _ in range(width)
            ]
        outputs += [builder.product(builder.number(scale), unit) for unit in signal]
    return builder.program(outputs)


def _mean_loss(labels: list[list[fmpq]], loss: Formula) -> Program:
    flat = [label for row in labels for label in row]
    builder, (z, y) = Builder("the loss", len(flat)), sympy.symbols("z y", real=True)
    each = _called(loss, "loss", z, y)
    terms = [
        builder.formula(each, {z: output, y: builder.number(label)})
        for output, label in zip(builder.inputs, flat, strict=True)
    ]
    return builder.program([builder.product(builder.number(fmpq(1, len(labels))), builder.sum(terms))])
