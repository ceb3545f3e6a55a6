"""Numbers, vectors, functions and sets as text."""

from flint import fmpq

from verify.printing.layout import Layout, Level, Text
from verify.printing.symbols import LOWERED, RAISED, kind_of, space_name
from verify.properties import constant_value
from verify.terms import REAL, Op, Operator, Term, as_term
from verify.terms.build import fresh, function

MAX_DECIMALS = 12
_RAISED_MARKS = "⁺⁻⁰¹²³⁴⁵⁶⁷⁸⁹"  # at the end of a name, they would run into an exponent


def _number(value: fmpq) -> Text:
    if value < 0:
        return Text("−" + _number(-value).text, Level.SIGNED)
    if value.q % 10 == 0 and 10**MAX_DECIMALS % value.q == 0:
        whole, decimals = divmod(int((value * 10**MAX_DECIMALS).p), 10**MAX_DECIMALS)
        return Text(f"{whole}.{decimals:0{MAX_DECIMALS}}".rstrip("0"))
    return Text(str(value), Level.ATOM if value.q == 1 else Level.PRODUCT)


def _is_integer(term: Term) -> bool:
    return term.op is Op.NUMBER and bool(term.data.q == 1)


class Values(Layout):
    def _arithmetic(self, term: Term) -> Text | None:
        match term.op, term.args:
            case Op.NAMED, (value,):
                return self._show(value)
            case Op.NUMBER, _:
                return _number(term.data)
            case Op.PI, _:
                return Text("arccos(−1)", Level.CALL) if "π" in self.names.values() else Text("π")
            case Op.ZERO, _:
                return Text("0")
            case Op.IDENTITY, _:
                return Text(f"id_{space_name(term.data)}" if "I" in self.names.values() else "I")
            case Op.ADD | Op.SUB, (left, right):
                sign = "+" if term.op is Op.ADD else "−"
                return Text(f"{self.text(left, Level.SUM)} {sign} {self.text(right, Level.PRODUCT)}", Level.SUM)
            case Op.NEG, (value,):
                return Text("−" + self.text(value, Level.PRODUCT), Level.SIGNED)
            case Op.MUL | Op.DIV, (left, right):
                return self._product(term.op, left, right)
            case Op.POW, (base, exponent):
                shown = self.text(base, Level.CALL)
                shown = f"({shown})" if shown[-1] in _RAISED_MARKS else shown
                return Text(shown + self._script(exponent, "^", RAISED), Level.POWER)
            case Op.ELEMENTARY, (value,) if term.data == "sqrt":
                return Text("√" + self.text(value, Level.ATOM), Level.POWER)
            case Op.ELEMENTARY | Op.MAX | Op.MIN, values:
                return Text(f"{term.data or term.op.name.lower()}({self._list(values)})", Level.CALL)
            case Op.INNER, values:
                return Text(f"⟨{self._list(values)}⟩")
            case Op.NORM, (value,):
                bar = "|" if value.sort == REAL else "‖"
                return Text(bar + self.text(value) + bar, Level.CALL)
            case Op.TUPLE, values:
                return Text(f"({self._list(values)})")
        return None

    def _product(self, op: Op, left: Term, right: Term) -> Text:
        first = self._show(left)
        stacked = op is Op.DIV and (left.op is Op.DIV or (left.op is Op.NUMBER and "/" in first.text))
        if stacked or first.level < Level.SIGNED or (left.op is Op.INTEGRAL and left not in self.names):
            first = Text(f"({first.text})")
        second = self.text(right, Level.PRODUCT if op is Op.MUL and right.op is Op.INTEGRAL else Level.COMPOSITION)
        return Text(first.text + ("·" if op is Op.MUL else "/") + second, min(first.level, Level.PRODUCT))

    def _script(self, value: Term, mark: str, digits: dict[int, int]) -> str:
        return str(value.data).translate(digits) if _is_integer(value) else mark + self.text(value, Level.ATOM)

    def _analysis(self, term: Term) -> Text | None:
        match term.op, term.args:
            case Op.APPLY, (head, point):
                return self._application(head, point)
            case Op.ADJOINT, (operator,):
                return Text(self.text(operator, Level.CALL) + "*", Level.STARRED)
            case Op.COMPOSE, (outer, inner):
                both = f"{self.text(outer, Level.COMPOSITION)}∘{self.text(inner, Level.POWER)}"
                return Text(both, Level.COMPOSITION)
            case Op.COLUMN, (vector,):
                t = fresh("t", REAL, vector)
                return self._show(function(t, t * vector))
            case Op.LAMBDA, (bound, body):
                if body.op is Op.APPLY and body.args[1] is bound and bound not in body.args[0].free:
                    return self._show(body.args[0])
                inside = self._inside(bound, term)
                space = "" if bound.sort == REAL else f" {kind_of(bound.sort)}"
                return Text(f"{inside.text(bound)}{space} ↦ {inside.text(body)}", Level.OPEN)
            case Op.GRADIENT, (f, point) if point.sort == REAL and self._can_mark(f, "′"):
                return Text(f"{self.text(f)}′({self.text(point)})", Level.CALL)
            case Op.GRADIENT | Op.JACOBIAN, (f, point):
                sign = "∇" if term.op is Op.GRADIENT else "∂"
                return Text(f"{sign}{self.text(f, Level.ATOM)}({self.text(point)})", Level.CALL)
            case Op.INFIMUM, (f,) if self._can_mark(f, "*"):
                return Text(self.text(f) + "*", Level.STARRED)
            case Op.INFIMUM, (f,):
                return Text(f"inf({self.text(f)})", Level.CALL)
            case Op.PROJECTION, (region, point):
                return Text(f"proj_{self._subscript(region)}({self.text(point)})", Level.CALL)
            case Op.PROX, (f, step, point):
                scaled = f"{{{self.text(step, Level.PRODUCT)}·{self.text(f, Level.CALL)}}}"
                return Text(
                    f"prox_{self._subscript(f) if step is as_term(1) else scaled}({self.text(point)})", Level.CALL
                )
            case Op.INTEGRAL, (f, lower, upper):
                return self._integral(f, lower, upper)
        return None

    def _subscript(self, term: Term) -> str:
        shown = self.text(term)
        return shown if len(shown) == 1 else f"{{{shown}}}"

    def _can_mark(self, f: Term, mark: str) -> bool:
        return f in self.names and self.names[f][-1:] not in "′*" and self.names[f] + mark not in self.names.values()

    def _application(self, head: Term, point: Term) -> Text:
        if head.op is Op.JACOBIAN and point is as_term(1) and self._can_mark(head.args[0], "′"):
            return Text(f"{self.text(head.args[0])}′({self.text(head.args[1])})", Level.CALL)
        applied, argument = self.text(head, Level.STARRED), self._show(point)
        if not isinstance(head.sort, Operator) or applied[-1] not in ")*":
            return Text(f"{applied}({argument.text})", Level.CALL)
        bare = point in self.names or point.op in (Op.GRADIENT, Op.TUPLE)
        return Text(applied + (argument.text if bare else f"({argument.text})"), Level.POWER)

    def _integral(self, f: Term, lower: Term, upper: Term) -> Text:
        inside, bound, body = self._opened(f, "t", lower, upper)
        limits = self._script(lower, "_", LOWERED) + self._script(upper, "^", RAISED)
        integrand = inside.text(body, Level.PRODUCT)
        return Text(f"∫{limits} {integrand} d{inside.text(bound)}", Level.PRODUCT)

    def _set(self, term: Term) -> Text | None:
        match term.op, term.args:
            case Op.WHOLE, _:
                return Text(space_name(term.data))
            case Op.SEGMENT, (start, _):
                # Between scalars, brackets would claim that the ends are in order.
                lower, upper = map(constant_value, term.args)
                if start.sort != REAL or (lower is not None and upper is not None and lower <= upper):
                    return Text(f"[{self._list(term.args)}]")
                return Text(f"segment({self._list(term.args)})", Level.CALL)
            case Op.BALL, values:
                return Text(f"ball({self._list(values)})", Level.CALL)
            case Op.IMAGE, (f, source):
                return Text(f"{self.text(f, Level.STARRED)}({self.text(source)})", Level.CALL)
        return None
