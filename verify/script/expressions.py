"""Values as Python. A vector or operator with one entry is a SymPy number, and any other is a Matrix."""

import ast
import keyword
import re
import unicodedata
from collections.abc import Callable, Sequence

from flint import arb, fmpq

from verify.certifier import Functions, Instance, NotCertified
from verify.certifier.evaluation import Scope
from verify.certifier.matrices import Matrix
from verify.certifier.numbers import Number, Surd
from verify.script.preamble import RESERVED
from verify.terms import Map, Op, Operator, Space, Term, substitute, unnamed
from verify.terms.build import codomain_of, domain_of, fresh, infimum, inner, maximum, minimum, norm

BALL_DIGITS = 150
LONGEST_NAME = 40

_REPORTED = "  # taken from the report"
_INFIX = {Op.ADD: "+", Op.SUB: "-", Op.MUL: "*"}
_SPELLING = str.maketrans({"*": "_star", "′": "_prime", "'": "_prime", "+": "_plus"})


class Untranslatable(Exception):
    """A script cannot compute it."""


def number(x: Number) -> str:
    if isinstance(x, arb):
        return f"N('{x.mid().str(BALL_DIGITS, radius=False)}', {BALL_DIGITS})"
    if isinstance(x, Surd):
        return f"({' + '.join(number(c) if n == 1 else f'{number(c)} * sqrt({n})' for n, c in x.terms)})"
    return f"S({x})" if fmpq(x).q == 1 else f"(S({x.p}) / {x.q})"


def matrix(rows: Matrix) -> str:
    return vector([number(row[0]) if len(row) == 1 else f"[{', '.join(map(number, row))}]" for row in rows])


def vector(entries: Sequence[str]) -> str:
    return entries[0] if len(entries) == 1 and entries[0][0] != "[" else f"Matrix([{', '.join(entries)}])"


class Expressions:
    """`definitions` gathers the lines that the expressions so far rest on, in order."""

    def __init__(self, scope: Scope, statement: Callable[[Term], str]) -> None:
        self.scope, self._statement = scope, statement
        self.definitions: list[str] = []
        self._names: dict[Term, str] = {}
        self._defined: set[Term] = set()

    @property
    def instance(self) -> Instance:
        return self.scope.instance

    def name(self, term: Term, stem: str = "") -> str:
        if term not in self._names:
            letters = unicodedata.normalize("NFKC", (stem or term.name).translate(_SPELLING))
            name = "_".join(re.findall("[A-Za-z0-9α-ωΑ-ΡΣ-Ω]+", letters))[:LONGEST_NAME]
            name = name if name.isidentifier() else f"v{name}"
            while name in RESERVED or keyword.iskeyword(name) or name in self._names.values():
                name += "_"
            self._names[term] = name
        return self._names[term]

    def size(self, term: Term) -> int:
        """How many entries a vector or operator has."""
        if isinstance(term.sort, Operator):
            return self.instance.dimension(term.sort.domain) * self.instance.dimension(term.sort.codomain)
        return self.instance.dimension(domain_of(term))

    def exact(self, term: Term) -> str:
        """Never one of Python's own numbers, whose quotients are floats."""
        code = self.value(term)
        return f"S({code})" if re.fullmatch(r"[-+*() \d]+", code) else code

    def value(self, term: Term) -> str:
        value, exact = self.value, self.exact
        match term.op, term.args:
            case Op.VARIABLE, _ if term in self.instance.definitions:
                return self._define(term, term.name, lambda: exact(self.instance.definitions[term]))
            case Op.VARIABLE, _:
                return self.name(term)
            case Op.NAMED, (a,):
                return self._define(term, term.name, lambda: exact(a)) if self._is_fixed(term) else value(a)
            case Op.NUMBER, _:
                return f"({term.data})" if term.data.q == 1 else number(term.data)
            case Op.PI, _:
                return "pi"
            case Op.ZERO | Op.IDENTITY, _:
                return matrix(self.scope.matrix(term))
            case op, (a, b) if op in _INFIX:
                return f"({value(a)} {_INFIX[op]} {value(b)})"
            case Op.NEG, (a,):
                return f"(-{value(a)})"
            case Op.DIV | Op.POW, (a, b):
                return f"({exact(a)} {'/' if term.op is Op.DIV else '**'} {value(b)})"
            case Op.ELEMENTARY, (a,):
                return f"{term.data}({value(a)})"
            case Op.MAX | Op.MIN, (a, b):
                return f"{term.op.name.title()}({value(a)}, {value(b)})"
            case Op.INDICATOR, (a,):
                return f"S(int({self._statement(a)}))"
            case Op.INFIMUM | Op.LIMIT, (f,) if self._is_fixed(term):
                stem = f"{term.op.name[:3].lower()} {f.name if f.op in (Op.VARIABLE, Op.NAMED) else ''}"
                return self._define(term, stem, lambda: self._reported(term), _REPORTED)
            case Op.INFIMUM, (f,) if f.op is Op.AT:
                family, index = f.args
                listed = self._define(family(0), f"inf {family.name}", lambda: self._infima(family), _REPORTED)
                return f"{listed}[min({exact(index)}, len({listed}) - 1)]"
        return self._linear(term) or self._of_function(term)

    def _linear(self, term: Term) -> str | None:
        value, size = self.value, self.size
        match term.op, term.args:
            case Op.INNER, (a, b):
                return f"({value(a)} * {value(b)})" if size(a) == 1 else f"{value(a)}.dot({value(b)})"
            case Op.NORM, (a,) if size(a) == 1:
                return f"abs({value(a)})"
            case Op.NORM, (a,):
                return f"{value(a)}.norm()" if isinstance(a.sort, Space) else f"operator_norm({value(a)})"
            case Op.TUPLE, parts:
                return vector([value(part) for part in parts])
            case Op.COLUMN, (a,):
                return value(a)
            case Op.ADJOINT, (a,):
                return value(a) + ".T" * (size(a) > 1)
            case Op.APPLY | Op.COMPOSE, (a, b) if isinstance(a.sort, Operator):
                return f"({value(a)} * {value(b)})" + "[0]" * (size(term) == 1 < size(b))
        return None

    def _of_function(self, term: Term) -> str:
        value, exact = self.value, self.exact
        match term.op, term.args:
            case Op.PROJECTION, (region, point):
                return self._projection(unnamed(region), point)
            case Op.PROX, (f, step, point):
                return f"prox({value(f)}, {exact(step)}, {exact(point)})"
            case Op.APPLY | Op.AT, (f, point):
                return f"{value(f)}({exact(point)})"
            case Op.LAMBDA, (u, body):
                bound, body = self.bound(u, body)
                return f"(lambda {self.name(bound)}: {exact(body)})"
            case Op.COMPOSE, (outer, first) if isinstance(outer.sort, Map):
                t = self.name(fresh("u", domain_of(first), term, *self.instance.values))
                return f"(lambda {t}: {value(outer)}({value(first)}({t})))"
            case Op.GRADIENT | Op.JACOBIAN, (f, point):
                return f"jacobian({value(f)}, {exact(point)})" + ".T" * (term.op is Op.GRADIENT and self.size(term) > 1)
            case Op.INTEGRAL, (f, lower, upper):
                return f"integral({value(f)}, {exact(lower)}, {exact(upper)})"
            case Op.SUM, (f, first, last):
                nothing = matrix(((fmpq(0),),) * self.instance.dimension(codomain_of(f)))
                return f"sum(map({value(f)}, map(S, range({value(first)}, {value(last + 1)}))), {nothing})"
        raise Untranslatable(term.op.value)

    def _projection(self, region: Term, point: Term) -> str:
        match region.op, region.args:
            case Op.VARIABLE, _:
                return f"nearest_in_boxes({self.exact(point)}, {self.value(region)})"
            case Op.WHOLE, _:
                return self.value(point)
            case Op.BALL, (centre, radius):
                moved, is_kept = (
                    centre + radius / norm(point - centre) * (point - centre),
                    norm(point - centre) <= radius,
                )
                return f"({self.exact(point)} if {self._statement(is_kept)} else {self.exact(moved)})"
            case Op.SEGMENT, (start, end):
                share = maximum(0, minimum(1, inner(point - start, end - start) / norm(end - start) ** 2))
                moved, is_long = start + share * (end - start), norm(end - start) > 0
                return f"({self.exact(moved)} if {self._statement(is_long)} else {self.exact(start)})"
        raise Untranslatable(region.op.value)

    def bound(self, variable: Term, body: Term) -> tuple[Term, Term]:
        """With a variable that the instance gives no value."""
        new = fresh(variable.name, variable.sort, *self.instance.values, *self.instance.definitions)
        new = variable if new is variable else fresh(new.name, new.sort, body)
        return new, substitute(body, {variable: new})

    def _is_fixed(self, term: Term) -> bool:
        return term.free <= self.instance.values.keys() | self.instance.definitions.keys()

    def _reported(self, term: Term) -> str:
        try:
            return matrix(self.scope.matrix(term))
        except NotCertified:
            raise Untranslatable(term.op.value) from None

    def _infima(self, family: Term) -> str:
        """Of the members that are listed. None stands where the report has none."""
        members, found = self.instance.values.get(family), []
        for m in range(len(members.start) if isinstance(members, Functions) else 0):
            try:
                found.append(self._reported(infimum(family(m))))
            except Untranslatable:
                found.append("None")
        return f"[{', '.join(found)}]"

    def _define(self, term: Term, stem: str, code: Callable[[], str], remark: str = "") -> str:
        if term not in self._defined:
            line = f"{self.name(term, stem)} = {code()}"
            self.definitions.append(tidy(line) + remark)
            self._defined.add(term)
        return self.name(term)


def tidy(code: str) -> str:
    """Without needless brackets."""
    try:
        return ast.unparse(ast.parse(code))
    except (SyntaxError, RecursionError, MemoryError):  # Python's three answers to deep nesting
        raise Untranslatable("a formula this long") from None
