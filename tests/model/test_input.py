from decimal import Decimal
from fractions import Fraction
from functools import cache

import mpmath
import numpy as np
import pytest
import sympy as sp
from flint import fmpq

from verify.model import BadModel, analyse, descend, formulas, network, plot

x, y, u = sp.symbols("x y u")


def model(**changes):
    return formulas(**{"F": x, "f": u**2, "x": x, "h": u, "start": 1} | changes)


@cache
def result():
    return analyse(model(), radius=1, seed=np.int64(1))


def net(**changes):
    return network(**{"layers": [1, 2, 1], "inputs": [0, 1], "targets": [0, 1]} | changes)


@pytest.mark.parametrize(
    "tenth",
    [
        0.1,
        np.float32(0.1),
        np.array(0.1),
        np.array([0.1]),
        Decimal("0.1"),
        Fraction(1, 10),
        sp.Float(0.1),
        sp.Float("0.1", 40),
        mpmath.mpf(0.1),
        sp.S.One / 10,
    ],
    ids=repr,
)
def test_a_number_means_the_shortest_decimal_that_reads_back(tenth):
    assert model(start=tenth).start == (fmpq(1, 10),)


@pytest.mark.parametrize("number", [1.000000000000001, 0.1 + 0.2, 2.0**-44, 1e15 + 4, np.float32(1.0000001)], ids=str)
def test_a_float_keeps_its_last_digits_inside_a_formula(number):
    assert model(F=x + sp.sympify(number)) == model(F=x + sp.Rational(str(number)))
    assert model(start=mpmath.mpf(float(number))) == model(start=float(number))


def test_a_table_is_read_by_its_rows_whatever_it_iterates_over():
    class Frame:
        def __iter__(self):
            return iter([0])  # its column labels

        def __array__(self, dtype=None, copy=None):
            return np.array([[3], [4]])

    assert net(inputs=Frame(), targets=Frame()) == net(inputs=[3, 4], targets=[3, 4])


def test_matrices_and_lists_are_read_alike():
    assert model(F=sp.Matrix([x + 0.5 * y]), x=sp.Matrix([x, y]), start=np.array([1, 2])) == model(
        F=[x + 0.5 * y], x=(x, y), start=[1, 2]
    )
    assert net(seed=3) == net(seed=3) != net(seed=4)


@pytest.mark.parametrize(
    ("attempt", "message"),
    [
        (lambda: model(F="x"), "never evaluated"),
        (lambda: model(F=["x"]), "never evaluated"),
        (lambda: model(f="u**2"), "never evaluated"),
        (lambda: model(F=x > 0), "SymPy expressions"),
        (lambda: model(F=x + y), "'y', which is not among"),
        (lambda: model(F=sp.Max(x, 0)), "Max, which is not supported"),
        (lambda: model(F=sp.Function("tanh")(x)), "not supported"),
        (lambda: model(F=sp.I * x), "not supported"),
        (lambda: model(F=x + sp.oo), "not supported"),
        (lambda: model(F=x**1000), "exponent"),
        (lambda: model(F=[x, x]), "a symbol for each"),
        (lambda: model(x=[x, x]), "each once"),
        (lambda: model(x={x, y}), "order"),
        (lambda: model(x=sp.Symbol("p", positive=True)), "all real numbers"),
        (lambda: model(start=[1, 2]), "a number for each"),
        (lambda: model(start=float("nan")), "finite"),
        (lambda: model(start=10**5000), "digits"),
        (lambda: model(start=mpmath.inf), "finite"),
        (lambda: model(F=sp.Float(2) ** 10**20 * x), "exponent"),
        (lambda: net(activation=lambda u: u.tanh()), "SymPy"),
        (lambda: descend(model()), "result of"),
        (lambda: model(start=[]), "from 1 to"),
        (lambda: net(layers=[1, 1000, 1]), "3001 parameters"),
        (lambda: net(layers=[1, 0, 1]), "positive whole"),
        (lambda: net(inputs=range(10**9)), "from 1 to 32"),
        (lambda: net(inputs=[[0, 1], [1, 0]]), r"inputs\[0\] has length 2"),
        (lambda: net(targets=[1]), "2 rows"),
        (lambda: net(activation="relu"), "must be smooth"),
        (lambda: net(activation=np.tanh), "SymPy"),
        (lambda: net(loss="logistic"), "1 and -1"),
        (lambda: net(weights=[([1, 1], [0, 0])]), "a pair"),
        (lambda: net(weights=[([1], [0]), ([[1, 1]], [0])]), "each of its 2 units"),
        (lambda: net(layers=[1, 5, 5, 5, 5, 1], inputs=range(32), targets=range(32)), "too large"),
        (lambda: analyse(x), "must come from"),
        (lambda: analyse(model(), radius=0), "radius must be positive"),
        (lambda: analyse(model(), step="0.1"), "not str"),
        (lambda: analyse(model(F=sp.log(x), start=-1)), "at the start"),
        (lambda: descend(result(), 0), "steps"),
        (lambda: plot(result(), "descent.txt"), "must end in"),
        (lambda: plot(result(), None), "must end in"),
    ],
)
def test_bad_input_is_refused_with_its_cause(attempt, message):
    with pytest.raises(BadModel, match=message):
        attempt()
