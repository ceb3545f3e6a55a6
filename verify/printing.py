"""Terms as readable Unicode mathematics.

Sums and products read from left to right, so `L/2·t` is (L/2)·t. Within one text, two different
symbols never look the same: a bound variable gains a prime, and a definition is written out.
"""

import re
from collections import defaultdict
from collections.abc import Iterable
from enum import IntEnum, auto
from typing import NamedTuple

from flint import fmpq

from verify.terms import REAL, Family, Map, Op, Operator, Sort, Space, Subset, Term, as_term
from verify.terms.build import domain_of, fresh, function, is_sequence, natural
from verify.terms.ops import RELATIONS
from verify.terms.sorts import spaces_of

MAX_DECIMALS = 12

# No pi, which is the constant, and no omicron, which looks like o.
_LETTERS = "alpha beta gamma delta epsilon zeta eta theta iota kappa lambda mu nu xi rho sigma tau upsilon phi chi psi"
_GREEK = dict(zip(_LETTERS.split(), "αβγδεζηθικλμνξρστυφχψ", strict=True)) | {"omega": "ω"}
_GREEK |= {word.title(): letter.upper() for word, letter in _GREEK.items() if letter in "γδθλξσφψω"}
_RAISED = str.maketrans("-0123456789", "⁻⁰¹²³⁴⁵⁶⁷⁸⁹")
_LOWERED = str.maketrans("-0123456789", "₋₀₁₂₃₄₅₆₇₈₉")
_ADJECTIVES = {"convex set": "convex", "bounded set": "bounded"}
_ADJECTIVES_BY_CODOMAIN = {"smooth": ("smooth", "LJ"), "bounded derivative": ("BG", "BJ")}  # scalar, vector


class _Level(IntEnum):
    """How tightly a text holds together, loosest first."""

    OPEN = auto()  # reaches as far to the right as it can
    CONNECTIVE = auto()
    RELATION = auto()
    SUM = auto()
    SIGNED = auto()
    PRODUCT = auto()
    COMPOSITION = auto()
    POWER = auto()
    STARRED = auto()
    CALL = auto()
    ATOM = auto()


class _Text(NamedTuple):
    text: str
    level: _Level = _Level.ATOM

    def at(self, level: _Level) -> str:
        return self.text if self.level >= level else f"({self.text})"


def text(term: Term) -> str:
    """One line, with the brackets that it needs."""
    return _Printer([term]).text(term)


def declarations(terms: Iterable[Term]) -> list[str]:
    """What the free variables are, such as `f : H → ℝ` and `x, y ∈ H`, and which spaces have a fixed dimension."""
    terms = list(terms)
    printer = _Printer(terms)
    by_sort: dict[tuple[Sort, bool], list[str]] = defaultdict(list)
    for symbol in printer.free:
        by_sort[symbol.sort, is_sequence(symbol)].append(printer.names[symbol])
    spaces = dict.fromkeys(space for term in terms for part in term.subterms() for space in spaces_of(part.sort))
    lines = [f"dim {_space(s)} = {s.dimension}" for s in spaces if s.dimension and not s.name.startswith("ℝ")]
    for sort, counted in sorted(by_sort, key=lambda key: (isinstance(key[0], Space | Subset), key[0] == REAL)):
        lines.append(f"{', '.join(by_sort[sort, counted])} {_kind(sort).replace('ℝ', 'ℕ', counted)}")
    return lines


def symbol_name(name: str, sort: Sort = REAL) -> str:
    """`lambda_F` as λ_F, `x_0` as x₀, and a vector's `x_star` as x*. On anything else a star has its own meaning."""
    if isinstance(sort, Space) and sort != REAL:
        name = re.sub(r"_star(?=′*$)", "*", name)
    if isinstance(sort, Map | Family):
        name = name.removesuffix("_")  # which marks a sequence
    name = re.sub(r"[A-Za-z]+", lambda word: _GREEK.get(word[0], word[0]), name)
    return _printable(re.sub(r"(?<=.)_([0-9]+)(?=[*′]*$)", lambda index: index[1].translate(_LOWERED), name))


def _printable(name: str) -> str:
    return name if name.isprintable() else ascii(name)


def _space(space: Space) -> str:
    return _printable(re.sub(r"\^([0-9]+)$", lambda power: power[1].translate(_RAISED), space.name))


def _kind(sort: Sort) -> str:
    match sort:
        case Map(domain, codomain):
            return f": {_space(domain)} → {_space(codomain)}"
        case Operator(domain, codomain):
            return f": {_space(domain)} → {_space(codomain)} bounded linear"
        case Family(index, domain, codomain):
            return f": {_space(index)} → ({_space(domain)} → {_space(codomain)})"
        case Subset(space):
            return f"⊂ {_space(space)}"
        case Space():
            return f"∈ {_space(sort)}"
    return f": {sort}"


def _number(value: fmpq) -> _Text:
    if value < 0:
        return _Text("−" + _number(-value).text, _Level.SIGNED)
    if value.q % 10 == 0 and 10**MAX_DECIMALS % value.q == 0:
        whole, decimals = divmod(int((value * 10**MAX_DECIMALS).p), 10**MAX_DECIMALS)
        return _Text(f"{whole}.{decimals:0{MAX_DECIMALS}}".rstrip("0"))
    return _Text(str(value), _Level.ATOM if value.q == 1 else _Level.PRODUCT)


def _is_integer(term: Term) -> bool:
    return term.op is Op.NUMBER and bool(term.data.q == 1)


class _Printer:
    """`names` has the symbols in scope. A definition that is not among them is written out."""

    def __init__(self, terms: list[Term]) -> None:
        parts = list(dict.fromkeys(part for term in terms for part in term.subterms()))
        free = frozenset().union(*(term.free for term in terms))
        self.free = [part for part in parts if part in free]
        self.names: dict[Term, str] = {}
        namesakes: dict[str, list[Term]] = defaultdict(list)
        for symbol in self.free + [part for part in parts if part.op is Op.NAMED]:
            namesakes[symbol_name(symbol.name, symbol.sort)].append(symbol)
        for name, symbols in namesakes.items():
            variables = [symbol for symbol in symbols if symbol.op is Op.VARIABLE]
            if len(variables or symbols) == 1:
                self.names[symbols[0]] = name
            elif len({variable.name for variable in variables}) == len(variables):
                self.names |= {variable: _printable(variable.name) for variable in variables}
            else:
                self.names |= {v: f"({_printable(v.name)} {_kind(v.sort)})" for v in variables}

    def text(self, term: Term, level: _Level = _Level.OPEN) -> str:
        return self._show(term).at(level)

    def _list(self, terms: Iterable[Term]) -> str:
        return ", ".join(map(self.text, terms))

    def _show(self, term: Term) -> _Text:
        if term in self.names:
            return _Text(self.names[term])
        shown = (
            self._arithmetic(term)
            or self._indexed(term)
            or self._analysis(term)
            or self._set(term)
            or self._formula(term)
        )
        if shown is None:
            raise NotImplementedError(f"no notation for {term.op.value}")
        return shown

    def _inside(self, bound: Term, binder: Term) -> "_Printer":
        """The printer for a binder's body. A definition that depends on the bound variable loses its name there."""
        inner = _Printer([])
        inner.names = {symbol: name for symbol, name in self.names.items() if bound not in symbol.free}
        taken = {inner.names.get(part) for part in binder.subterms()}
        name = symbol_name(bound.name, bound.sort)
        while name in taken:
            name += "′"
        inner.names[bound] = name
        return inner

    def _arithmetic(self, term: Term) -> _Text | None:
        match term.op, term.args:
            case Op.NAMED, (value,):
                return self._show(value)
            case Op.NUMBER, _:
                return _number(term.data)
            case Op.PI, _:
                return _Text("arccos(−1)", _Level.CALL) if "π" in self.names.values() else _Text("π")
            case Op.ZERO, _:
                return _Text("0")
            case Op.IDENTITY, _:
                return _Text(f"id_{_space(term.data)}" if "I" in self.names.values() else "I")
            case Op.ADD | Op.SUB, (left, right):
                sign = "+" if term.op is Op.ADD else "−"
                return _Text(f"{self.text(left, _Level.SUM)} {sign} {self.text(right, _Level.PRODUCT)}", _Level.SUM)
            case Op.NEG, (value,):
                return _Text("−" + self.text(value, _Level.PRODUCT), _Level.SIGNED)
            case Op.MUL | Op.DIV, (left, right):
                return self._product(term.op, left, right)
            case Op.POW, (base, exponent):
                power = self._script(exponent, "^", _RAISED)
                return _Text(self.text(base, _Level.CALL) + power, _Level.POWER)
            case Op.ELEMENTARY, (value,) if term.data == "sqrt":
                return _Text("√" + self.text(value, _Level.ATOM), _Level.POWER)
            case Op.ELEMENTARY | Op.MAX | Op.MIN, values:
                return _Text(f"{term.data or term.op.name.lower()}({self._list(values)})", _Level.CALL)
            case Op.INNER, values:
                return _Text(f"⟨{self._list(values)}⟩")
            case Op.NORM, (value,):
                bar = "|" if value.sort == REAL else "‖"
                return _Text(bar + self.text(value) + bar, _Level.CALL)
            case Op.TUPLE, values:
                return _Text(f"({self._list(values)})")
        return None

    def _product(self, op: Op, left: Term, right: Term) -> _Text:
        first = self._show(left)
        stacked = op is Op.DIV and (left.op is Op.DIV or (left.op is Op.NUMBER and "/" in first.text))
        if stacked or first.level < _Level.SIGNED or (left.op is Op.INTEGRAL and left not in self.names):
            first = _Text(f"({first.text})")
        second = self.text(right, _Level.PRODUCT if op is Op.MUL and right.op is Op.INTEGRAL else _Level.COMPOSITION)
        return _Text(first.text + ("·" if op is Op.MUL else "/") + second, min(first.level, _Level.PRODUCT))

    def _script(self, value: Term, mark: str, digits: dict[int, int]) -> str:
        return str(value.data).translate(digits) if _is_integer(value) else mark + self.text(value, _Level.ATOM)

    def _analysis(self, term: Term) -> _Text | None:
        match term.op, term.args:
            case Op.APPLY, (head, point):
                return self._application(head, point)
            case Op.ADJOINT, (operator,):
                return _Text(self.text(operator, _Level.CALL) + "*", _Level.STARRED)
            case Op.COMPOSE, (outer, inner):
                both = f"{self.text(outer, _Level.COMPOSITION)}∘{self.text(inner, _Level.POWER)}"
                return _Text(both, _Level.COMPOSITION)
            case Op.COLUMN, (vector,):
                t = fresh("t", REAL, vector)
                return self._show(function(t, t * vector))
            case Op.LAMBDA, (bound, body):
                if body.op is Op.APPLY and body.args[1] is bound and bound not in body.args[0].free:
                    return self._show(body.args[0])
                inside = self._inside(bound, term)
                space = "" if bound.sort == REAL else f" {_kind(bound.sort)}"
                return _Text(f"{inside.text(bound)}{space} ↦ {inside.text(body)}", _Level.OPEN)
            case Op.GRADIENT, (f, point) if point.sort == REAL and self._can_mark(f, "′"):
                return _Text(f"{self.text(f)}′({self.text(point)})", _Level.CALL)
            case Op.GRADIENT | Op.JACOBIAN, (f, point):
                sign = "∇" if term.op is Op.GRADIENT else "∂"
                return _Text(f"{sign}{self.text(f, _Level.ATOM)}({self.text(point)})", _Level.CALL)
            case Op.INFIMUM, (f,) if self._can_mark(f, "*"):
                return _Text(self.text(f) + "*", _Level.STARRED)
            case Op.INFIMUM, (f,):
                return _Text(f"inf({self.text(f)})", _Level.CALL)
            case Op.INTEGRAL, (f, lower, upper):
                return self._integral(f, lower, upper)
        return None

    def _indexed(self, term: Term) -> _Text | None:
        match term.op, term.args:
            case Op.APPLY | Op.AT, (head, index) if is_sequence(head) and head in self.names:
                return _Text(self.names[head] + self._script(index, "_", _LOWERED))
            case Op.AT, (family, index):
                return _Text(f"{self.text(family)}[{self.text(index)}]")
            case Op.SUM, (f, first, last):
                inside, bound, body = self._opened(f, "i", first, last)
                limits = f"{inside.text(bound)} = {self.text(first)}…{self.text(last)}"
                return _Text(f"Σ({limits}; {inside.text(body)})", _Level.CALL)
            case Op.EXPECTATION, (f,):
                inside, _, body = self._opened(f, "omega")
                sign, body = ("ℙ", body.args[0]) if body.op is Op.INDICATOR else ("𝔼", body)
                return _Text(f"{sign}[{inside.text(body)}]")
            case Op.INDICATOR, (event,):
                return _Text(f"𝟙[{self.text(event)}]")
            case Op.CONDITIONAL, (f, time):
                return _Text(f"𝔼[{self.text(f)} | time {self.text(time)}]")
            case Op.LIMIT | Op.CLASS | Op.VERSION, (value,):
                return _Text(
                    f"{'lim' if term.op is Op.LIMIT else term.op.name.lower()}({self.text(value)})", _Level.CALL
                )
            case Op.NATURAL, (value,):
                return _Text(f"{self.text(value)} ∈ ℕ", _Level.RELATION)
            case Op.CONVERGES | Op.HAS_MEAN, (f,):
                return self._sentence(f, "converges" if term.op is Op.CONVERGES else "has an expectation")
            case Op.MEASURABLE, (f, time):
                return self._sentence(f, f"is known at time {self.text(time)}")
        return None

    def _opened(self, f: Term, name: str, *limits: Term) -> tuple["_Printer", Term, Term]:
        """The printer for a function's body, its variable and the body. The variable differs from those of `limits`."""
        if f.op is not Op.LAMBDA:
            point = fresh(name, domain_of(f), f)
            f = function(point, f(point))
        bound, body = f.args
        inside = self._inside(bound, f)
        if any(bound in limit.free for limit in limits):  # never "∫₀^t … dt"
            while inside.names[bound] in self.names.values():
                inside.names[bound] += "′"
        return inside, bound, body

    def _can_mark(self, f: Term, mark: str) -> bool:
        return f in self.names and self.names[f][-1:] not in "′*" and self.names[f] + mark not in self.names.values()

    def _application(self, head: Term, point: Term) -> _Text:
        if head.op is Op.JACOBIAN and point is as_term(1) and self._can_mark(head.args[0], "′"):
            return _Text(f"{self.text(head.args[0])}′({self.text(head.args[1])})", _Level.CALL)
        applied, argument = self.text(head, _Level.STARRED), self._show(point)
        if not isinstance(head.sort, Operator) or applied[-1] not in ")*":
            return _Text(f"{applied}({argument.text})", _Level.CALL)
        bare = point in self.names or point.op in (Op.GRADIENT, Op.TUPLE)
        return _Text(applied + (argument.text if bare else f"({argument.text})"), _Level.POWER)

    def _integral(self, f: Term, lower: Term, upper: Term) -> _Text:
        inside, bound, body = self._opened(f, "t", lower, upper)
        limits = self._script(lower, "_", _LOWERED) + self._script(upper, "^", _RAISED)
        integrand = inside.text(body, _Level.PRODUCT)
        return _Text(f"∫{limits} {integrand} d{inside.text(bound)}", _Level.PRODUCT)

    def _set(self, term: Term) -> _Text | None:
        match term.op, term.args:
            case Op.WHOLE, _:
                return _Text(_space(term.data))
            case Op.SEGMENT, (start, end):
                # Between scalars, brackets would claim that the ends are in order.
                if start.sort != REAL or (start.op is end.op is Op.NUMBER and start.data <= end.data):
                    return _Text(f"[{self._list(term.args)}]")
                return _Text(f"segment({self._list(term.args)})", _Level.CALL)
            case Op.BALL, values:
                return _Text(f"ball({self._list(values)})", _Level.CALL)
            case Op.IMAGE, (f, source):
                return _Text(f"{self.text(f, _Level.STARRED)}({self.text(source)})", _Level.CALL)
        return None

    def _formula(self, term: Term) -> _Text | None:
        match term.op, term.args:
            case op, (left, right) if op in RELATIONS | {Op.MEMBER, Op.SUBSET}:
                return _Text(f"{self.text(left)} {op.value} {self.text(right)}", _Level.RELATION)
            case Op.DIFFERENTIABLE_AT, (f, point):
                return self._sentence(f, f"is differentiable at {self.text(point)}")
            case Op.INTEGRABLE, (f, lower, upper):
                return self._sentence(f, f"is integrable from {self.text(lower)} to {self.text(upper)}")
            case Op.HAS, _:
                return self._property(term)
            case Op.DEFINED, (value,) if value.op is Op.NAMED and value in self.names:
                return _Text(f"{self.text(value)} := {self.text(value.args[0])}", _Level.RELATION)
            case Op.DEFINED, (value,):
                return self._sentence(value, "is defined")
            case Op.AND | Op.OR, ():
                return _Text("true" if term.op is Op.AND else "false")
            case Op.AND | Op.OR, parts:
                word = " and " if term.op is Op.AND else " or "
                return _Text(word.join(self.text(part, _Level.RELATION) for part in parts), _Level.CONNECTIVE)
            case Op.NOT, (part,):
                return _Text(f"not ({self.text(part)})", _Level.RELATION)
            case Op.IMPLIES, (premise, conclusion):
                return _Text(f"if {self.text(premise, _Level.CONNECTIVE)}, then {self.text(conclusion)}", _Level.OPEN)
            case Op.FORALL, _:
                return self._universal(term)
            case Op.EXISTS, (bound, body):
                inside = self._inside(bound, term)
                return _Text(f"there is {inside.text(bound)} {_kind(bound.sort)}: {inside.text(body)}", _Level.OPEN)
        return None

    def _sentence(self, subject: Term, predicate: str) -> _Text:
        return _Text(f"{self.text(subject, _Level.SUM)} {predicate}", _Level.RELATION)

    def _property(self, term: Term) -> _Text:
        subject, *rest = term.args
        where = ""
        if rest and isinstance(rest[-1].sort, Subset):
            domain = rest.pop()
            where = "" if domain.op is Op.WHOLE else f" on {self.text(domain)}"
        if term.data == "minimizer":
            return self._sentence(rest[0], f"minimizes {self.text(subject, _Level.SUM)}{where}")
        adjective = _ADJECTIVES.get(term.data, term.data)
        if term.data in _ADJECTIVES_BY_CODOMAIN:
            adjective = _ADJECTIVES_BY_CODOMAIN[term.data][spaces_of(subject.sort)[-1] != REAL]
        constant = "".join(self.text(value, _Level.POWER) + "-" for value in rest)
        return self._sentence(subject, f"is {constant}{adjective}{where}")

    def _universal(self, term: Term) -> _Text:
        inside, body = self, term
        variables: list[Term] = []
        while body.op is Op.FORALL and body.args[0] not in variables:
            variables.append(body.args[0])
            inside, body = inside._inside(body.args[0], body), body.args[1]
        guards: list[Term] = []
        if body.op is Op.IMPLIES:
            premise, body = body.args
            guards = list(premise.args) if premise.op is Op.AND else [premise]
        groups: list[tuple[list[Term], str]] = []
        for position, variable in enumerate(variables):
            kind = _kind(variable.sort)
            if variable.sort == REAL and natural(variable) in guards:
                kind = "∈ ℕ"
                guards.remove(natural(variable))
            for guard in guards if kind != "∈ ℕ" else ():
                ranges = guard.op is Op.MEMBER and guard.args[0] is variable
                if ranges and guard.args[1].free.isdisjoint(variables[position:]):
                    kind = f"∈ {inside.text(guard.args[1])}"
                    guards.remove(guard)
                    break
            if groups and groups[-1][1] == kind:
                groups[-1][0].append(variable)
            else:
                groups.append(([variable], kind))
        head = ", ".join(f"{inside._list(members)} {kind}" for members, kind in groups)
        if guards:
            head += " with " + " and ".join(inside.text(guard, _Level.RELATION) for guard in guards)
        return _Text(f"for all {head}: {inside.text(body)}", _Level.OPEN)
