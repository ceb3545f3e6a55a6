"""SymPy formulas, to programs. Trusted as a reader: it translates and simplifies nothing."""

import numbers
from collections.abc import Iterable, Mapping
from decimal import Decimal
from functools import reduce
from typing import Any

import sympy
from flint import fmpq

from verify.model.arguments import BadModel, exact, listed
from verify.model.functions import FUNCTIONS
from verify.model.program import Model, Node, Program

MAX_PARAMETERS = 128
MAX_OUTPUTS = 32
MAX_OPERATIONS = 20_000
MAX_WORK = 1_000_000  # entries of gradients and Hessians, over all operations
MAX_EXPONENT = 100

SYMPY_FUNCTIONS = {getattr(sympy, name): name for name in FUNCTIONS if hasattr(sympy, name)}


class Builder:
    """Makes a program in which equal operations are one node."""

    def __init__(self, name: str, inputs: int) -> None:
        self._name = name
        self._nodes: dict[Node, int] = {}
        self._shapes: list[tuple[frozenset[int], int]] = []  # each node's inputs, and the size of its Hessian
        self._work = 0
        self.inputs = [self.add(Node("input", data=fmpq(index))) for index in range(inputs)]

    def add(self, node: Node) -> int:
        if node not in self._nodes:
            self._charge(node)
            self._nodes[node] = len(self._nodes)
        return self._nodes[node]

    def number(self, value: fmpq) -> int:
        return self.add(Node("number", data=value))

    def sum(self, terms: Iterable[int]) -> int:
        return self.add(Node("sum", tuple(terms)))

    def product(self, left: int, right: int) -> int:
        return self.add(Node("product", (left, right)))

    def formula(self, expression: object, symbols: Mapping[Any, int]) -> int:
        if not isinstance(expression, sympy.Expr | numbers.Real | Decimal):
            raise BadModel(
                f"{self._name} must be made of SymPy expressions, not {type(expression).__name__}: "
                "text is never evaluated"
            )
        try:
            return self._read(expression, dict(symbols))
        except RecursionError:
            raise BadModel(f"{self._name} is nested too deeply") from None

    def program(self, outputs: Iterable[int]) -> Program:
        return Program(len(self.inputs), tuple(self._nodes), tuple(outputs))

    def _charge(self, node: Node) -> None:
        shapes = [self._shapes[arg] for arg in node.args]
        support = frozenset([len(self._nodes)] if node.op == "input" else []).union(*(each for each, _ in shapes))
        pairs = 0 if node.op == "sum" or not shapes else len(shapes[0][0]) * len(shapes[-1][0])
        entries = pairs + sum(size for _, size in shapes)
        self._shapes.append((support, min(entries, len(support) * (len(support) + 1) // 2)))
        self._work += entries + len(support)
        if self._work > MAX_WORK or len(self._nodes) >= MAX_OPERATIONS:
            raise BadModel(
                f"{self._name} is too large to certify: the limits are {MAX_OPERATIONS:,} operations and "
                f"{MAX_WORK:,} entries of their derivatives"
            )

    def _read(self, expression: Any, done: dict[Any, int]) -> int:
        if not isinstance(expression, sympy.Expr) or expression.is_Rational or expression.is_Float:
            return self.number(exact(expression, f"a number in {self._name}"))
        if expression not in done:
            done[expression] = self._operation(expression, done)
        return done[expression]

    def _operation(self, expression: Any, done: dict[Any, int]) -> int:
        def call(name: str, argument: Any) -> int:
            return self.add(Node(name, (self._read(argument, done),)))

        if expression is sympy.pi:
            return self.add(Node("pi"))
        if expression is sympy.E:
            return call("exp", 1)
        if expression.is_Add:
            return self.sum(self._read(term, done) for term in expression.args)
        if expression.is_Mul:
            return reduce(self.product, (self._read(factor, done) for factor in expression.args))
        # Taken whole, softplus, log cosh and the sigmoid have bounded derivatives on the whole line.
        if expression.func is sympy.log and len(expression.args) == 1:
            (argument,) = expression.args
            if argument.func is sympy.cosh:
                return call("log_cosh", argument.args[0])
            if (exponent := _in_one_plus_exp(argument)) is not None:
                return call("softplus", exponent)
        if expression.func in SYMPY_FUNCTIONS and len(expression.args) == 1:
            return call(SYMPY_FUNCTIONS[expression.func], expression.args[0])
        if expression.is_Pow:
            base, exponent = expression.args
            if exponent == -1 and (inside := _in_one_plus_exp(base)) is not None:
                return self.add(Node("sigmoid", (self.product(self.number(fmpq(-1)), self._read(inside, done)),)))
            if not (exponent.is_Rational or exponent.is_Float):
                return self.add(Node("exp", (self.product(self._read(exponent, done), call("log", base)),)))
            return self._power(self._read(base, done), exact(exponent, f"an exponent in {self._name}"))
        if expression.is_Symbol:
            raise BadModel(
                f"{self._name} uses {expression.name!r}, which is not among its variables "
                "(symbols with one name and different assumptions are different)"
            )
        raise BadModel(
            f"{self._name} uses {type(expression).__name__}, which is not supported. Formulas are real and smooth, "
            f"made of arithmetic, powers and {', '.join(SYMPY_FUNCTIONS.values())}"
        )

    def _power(self, base: int, exponent: fmpq) -> int:
        if abs(exponent) > MAX_EXPONENT:
            raise BadModel(f"{self._name} has an exponent beyond ±{MAX_EXPONENT}")
        return base if exponent == 1 else self.add(Node("power", (base,), exponent))


def _in_one_plus_exp(expression: Any) -> Any:
    """The u of 1 + exp(u), or None."""
    if expression.is_Add and len(expression.args) == 2:
        for one, other in expression.args, expression.args[::-1]:
            if one is sympy.S.One and other.func is sympy.exp:
                return other.args[0]
    return None


def formulas(F: object, f: object, *, x: object, h: object, start: object) -> Model:
    """F is a list of SymPy expressions in the symbols `x`, and f is one expression in the symbols `h`.

    `h` has a symbol for each entry of F, and `start` a number for each of `x`. A list of one needs no brackets.
    """
    components = listed(F, "F", MAX_OUTPUTS)
    parameters, outputs = _symbols(x, "x", MAX_PARAMETERS), _symbols(h, "h", MAX_OUTPUTS)
    coordinates = tuple(exact(each, "each entry of start") for each in listed(start, "start", MAX_PARAMETERS))
    if len(outputs) != len(components):
        raise BadModel(f"h needs a symbol for each entry of F: it has {len(outputs)}, and F has {len(components)}")
    if len(coordinates) != len(parameters):
        raise BadModel(f"start needs a number for each symbol of x: it has {len(coordinates)}, and x {len(parameters)}")
    return Model(_program("F", components, parameters), _program("f", listed(f, "f", 1), outputs), coordinates)


def _symbols(value: object, what: str, most: int) -> list[Any]:
    symbols = listed(value, what, most)
    if not all(isinstance(each, sympy.Symbol) for each in symbols) or len(set(symbols)) < len(symbols):
        raise BadModel(f"{what} must list SymPy symbols, each once")
    # SymPy has already used such an assumption, as in √(p²) = p, and the formula may be wrong without it.
    for symbol in symbols:
        if not symbol.assumptions0.items() <= sympy.Symbol("r", real=True).assumptions0.items():
            raise BadModel(f"{symbol.name!r} ranges over all real numbers, so it may assume no more than real=True")
    return symbols


def _program(name: str, expressions: list[Any], symbols: list[Any]) -> Program:
    builder = Builder(name, len(symbols))
    inputs = dict(zip(symbols, builder.inputs, strict=True))
    return builder.program([builder.formula(expression, inputs) for expression in expressions])
