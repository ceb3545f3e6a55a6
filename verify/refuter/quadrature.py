"""Clenshaw–Curtis quadrature on [0, 1], with an estimate of its error that notices kinks."""

from functools import lru_cache

import numpy as np

from verify.refuter.arithmetic import Array, Floats, sizes

ORDER = 12  # one node more than this
TAIL = 4  # this many last Chebyshev coefficients give the error; integration damps them by about the order


@lru_cache(maxsize=8)
def rule(arithmetic: Floats) -> tuple[Array, Array, Array]:
    """The nodes, the weights, and the map from values to the last coefficients."""
    k = np.arange(ORDER + 1)
    circle = arithmetic.function("cos", arithmetic.pi()[0, 0] * np.arange(2 * ORDER) / ORDER)
    halved = np.where((k == 0) | (k == ORDER), 1, 2)
    coefficients = circle[np.outer(k, k) % (2 * ORDER)] * np.outer(halved, halved) / (2 * ORDER)
    weights = (coefficients[::2] / (1 - k[::2, None] ** 2)).sum(axis=0)
    return (1 - circle[k]) / 2, weights, coefficients[-TAIL:]


def integrate(arithmetic: Floats, values: Array) -> tuple[Array, Array]:
    """The mean over the first axis, which runs through the nodes, and its error."""
    _, weights, tail = rule(arithmetic)
    return np.tensordot(weights, values, 1), sizes(np.tensordot(tail, values, 1)).sum(axis=0) / ORDER
