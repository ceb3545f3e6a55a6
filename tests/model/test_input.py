from decimal import Decimal
from fractions import Fraction

import numpy as np
import pytest
import sympy as sp
from flint import fmpq

from verify.model import BadModel, analyse, descend, formulas, network, plot

x, y, u = sp.symbols("x y u")


def model(**changes):
    return formulas(**{"F": x, "f": u**2, "x": x, "h": u, "start": 1} | changes)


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
        sp.S.One / 10,
    ],
    ids=repr,
)
def test_a_number_means_the_decimal_that_it_prints_as(tenth):
    assert model(start=tenth).start == (fmpq(1, 10),)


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
        (lambda: descend(analyse(model(), radius=1), 0), "steps"),
        (lambda: plot(analyse(model(), radius=1), "descent.txt"), "must end in"),
    ],
)
def test_bad_input_is_refused_with_its_cause(attempt, message):
    with pytest.raises(BadModel, match=message):
        attempt()
