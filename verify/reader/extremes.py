"""Minima, minimizers, projections and proximal points."""

from collections import deque
from collections.abc import Callable, Sequence
from typing import NamedTuple

from verify.reader import names, ranging
from verify.reader.formulas import Node
from verify.reader.notation import PROJECTION_LETTERS
from verify.reader.ranging import Read
from verify.reader.scope import Scope, typed_at
from verify.reader.tokens import Token, Unread, unsupported
from verify.terms import REAL, Map, Op, Space, Subset, Term, as_term, build, unnamed


class Problem(NamedTuple):
    objective: Term
    region: Term | None  # None for the objective's whole domain


def is_argmin(node: Node) -> bool:
    return leading(node).is_name("argmin")


def leading(node: Node) -> Node:
    """The first factor that is written."""
    return node.parts("sum")[0].parts("term")[0].parts("product")[0]


def after_leading(node: Node) -> Node:
    """The same expression without that factor."""
    if node.kind not in ("sum", "term", "product"):
        raise Unread(f"{node.token.text} lacks its argument", node.token)
    first = [] if node.kind == "product" else [after_leading(node.args[0])]
    return ranging.joined(node.kind, [*first, *node.args[1:]])


class Extremes:
    def __init__(self, scope: Scope, read: Read, region: Callable[[Node], Term]) -> None:
        self.scope, self.read, self.region = scope, read, region

    def problem(self, operator: Node, body: Node) -> Problem:
        """Of "min f", "min_C f", "min_x f(x)" or "min_{u ∈ C} {…}"."""
        if [script.kind for script in operator.scripts] not in ([], ["sub"]):
            raise unsupported("a minimum with this script", operator.token)
        if not operator.scripts:
            return Problem(self._function(body), None)
        bound, *where = operator.scripts[0].args[0].parts("chain")
        name = names.name_of(bound)
        if name is None and not bound.is_name("R"):
            raise unsupported("a minimum over this range", bound.token)
        if not where and (name is None or name not in names.mentioned(body)):
            return Problem(self._function(body), self._part(self.region(bound)))
        if name is None or [each.text for each in where[::2]] not in ([], ["∈"]):
            raise unsupported("a minimum over this range", bound.token)
        region = self.region(where[1]) if where else None
        failures = []
        for space in [build.domain_of(region)] if region is not None else self.scope.likely_spaces(name):
            try:
                objective = self._objective(name, space, body)
            except Unread as failure:
                failures.append(failure)
                continue
            return Problem(objective, None if region is None else self._part(region))
        raise next((each for each in failures if each.fault.unsupported), failures[0])

    def _part(self, region: Term) -> Term | None:
        return None if region.op is Op.WHOLE else region

    def _function(self, node: Node) -> Term:
        f = self.read(node)
        if not isinstance(f.sort, Map) or f.sort.codomain != REAL:
            raise unsupported("a minimum that names no variable, of anything but a function", node.token)
        return f

    def _objective(self, name: str, space: Space, body: Node) -> Term:
        point = build.fresh(name, space, *(each for other, each in self.scope.symbols.items() if other != name))
        with self.scope.binding({name: point}):
            value = self.read(body)
        if value.sort != REAL or build.OUTCOME in value.free:
            raise unsupported("a minimum of anything but a number that is not random", body.token)
        is_named = value.op is Op.APPLY and value.args[1] is point and point not in value.args[0].free
        return value.args[0] if is_named and isinstance(value.args[0].sort, Map) else build.function(point, value)

    def least(self, operator: Node, rest: deque[Node]) -> Term:
        """An infimum, or a minimum, which also takes for granted that it is attained."""
        if not rest:
            raise Unread(f"{operator.token.text} lacks its argument", operator.token)
        problem = self.problem(operator, ranging.joined("product", list(rest)))
        rest.clear()
        if problem.region is not None:
            raise unsupported("the value of a minimum or infimum over a set", operator.token)
        if operator.is_name("min"):
            self.scope.minima.setdefault(problem.objective, operator.token)
        return build.infimum(problem.objective)

    def operator(self, factor: Node) -> Term | None:
        """The function, if the factor names a projection or a prox."""
        if below := self._projected_on(factor):
            return self._projection(below)
        return self._prox(factor) if factor.is_name("prox") else None

    def _projected_on(self, factor: Node) -> Node | None:
        """The C of proj_C, or of Π_C where neither Π nor Π_C has another meaning."""
        if [script.kind for script in factor.scripts] != ["sub"]:
            return None
        below, letter = factor.scripts[0].args[0], factor.atom.text
        if factor.is_name("proj"):
            return below
        if factor.atom.kind != "letter" or letter not in PROJECTION_LETTERS:
            return None
        known = self.scope.symbols.get(names.name_of(below) or "")
        is_taken = not self.scope.symbols.keys().isdisjoint({letter, f"{letter}_", names.name_of(factor)})
        if is_taken or known is None or not isinstance(known.sort, Subset):
            return None
        self.scope.require_not_lost(letter)
        return below

    def _projection(self, below: Node) -> Term:
        region = self.region(below)
        point = build.fresh("u", build.domain_of(region), region)
        return build.function(point, build.projection(region, point))

    def _prox(self, factor: Node) -> Term:
        """Of prox_r, prox_{αr}, prox_{r/L} or prox_{α,r}, as a function."""
        if [script.kind for script in factor.scripts] != ["sub"]:
            raise unsupported("prox with anything but its function and step below it", factor.token)
        below = factor.scripts[0].args[0]
        f, step = _scaled([self.read(each) for each in below.parts("formula")], below.token)
        with typed_at(factor.token):
            point = build.fresh("u", build.domain_of(f), f, step)
            return build.function(point, build.prox(f, step, point))


def _scaled(values: Sequence[Term], at: Token) -> tuple[Term, Term]:
    """A function and the number that it is multiplied by."""
    functions = [each for each in values if isinstance(each.sort, Map)]
    numbers = [each for each in values if each.sort == REAL]
    if len(functions) != 1 or len(numbers) != len(values) - 1 or len(numbers) > 1:
        raise Unread("prox needs a declared function below it", at)
    f = functions[0]
    if numbers:
        return f, numbers[0]
    if f.op is Op.LAMBDA and f.args[1].op in (Op.MUL, Op.DIV):
        point, body = f.args
        number, value = body.args if body.op is Op.MUL else (1 / body.args[1], body.args[0])
        if value.op is Op.APPLY and value.args[1] is point and point not in number.free | unnamed(value.args[0]).free:
            return value.args[0], number
    return f, as_term(1)
