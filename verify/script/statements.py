"""Formulas as Python conditions. One about every point or index is tried at a few."""

from verify.certifier import Function, Functions
from verify.certifier.evaluation import Scope
from verify.certifier.sets import is_closed
from verify.properties import conditions, nonempty_set, unfold
from verify.script.expressions import Expressions, Untranslatable
from verify.terms import Map, Op, Term, is_opaque, unnamed
from verify.terms.build import conjuncts, domain_of, fresh
from verify.terms.ops import RELATIONS

INDICES_TRIED = 8

SIGNS = {Op.LE: "<=", Op.LT: "<", Op.GE: ">=", Op.GT: ">", Op.EQ: "==", Op.NE: "!="}
_TRUE = "True"
_SMOOTH = (
    *(Op.VARIABLE, Op.NAMED, Op.LAMBDA, Op.APPLY, Op.COMPOSE, Op.AT, Op.SUM),
    *(Op.ADD, Op.SUB, Op.NEG, Op.MUL, Op.INNER, Op.ADJOINT),
)
_DIFFERENTIABLE = (None, "differentiable", "continuously differentiable")


class Statements:
    """`sampled` turns true when a condition tries only some points."""

    def __init__(self, scope: Scope) -> None:
        self.values = Expressions(scope, self.condition)
        self.sampled = False

    def condition(self, formula: Term) -> str:
        value, condition = self.values.value, self.condition
        match formula.op, formula.args:
            case Op.AND, parts:
                return _joined([condition(part) for part in parts])
            case Op.OR, parts:
                return f"({' or '.join(map(condition, parts)) or False})"
            case Op.NOT, (part,):
                return f"(not {self.decided(part)})"
            case Op.IMPLIES, (premise, conclusion):
                return f"(not {self.decided(premise)} or {condition(conclusion)})"
            case op, (left, right) if op in RELATIONS:
                if self.values.size(left) > 1:
                    return f"(sign({value(left - right)}.norm()) {SIGNS[op]} 0)"
                is_zero = right.op is Op.NUMBER and right.data == 0
                return f"(sign({value(left if is_zero else left - right)}) {SIGNS[op]} 0)"
            case Op.NATURAL, (a,):
                return f"is_natural({self.values.exact(a)})"
            case Op.MEMBER, (point, region) if unnamed(region).op is Op.VARIABLE:
                return f"in_boxes({value(point)}, {value(unnamed(region))})"
            case Op.MEMBER, (point, region) if unnamed(region).op is Op.SEGMENT:
                return f"on_segment({', '.join(map(self.values.exact, (point, *unnamed(region).args)))})"
            case Op.FORALL, _:
                return self._throughout(formula)
            case (Op.HAS | Op.DIFFERENTIABLE_AT, (f, *_)) if formula.data in _DIFFERENTIABLE and _is_smooth(f):
                if not any(member.has_kink for member in self._functions(f)):
                    return _TRUE
                if formula.op is Op.HAS and is_opaque(f):
                    return f"has_no_kink({value(f)}, {self.values.instance.dimension(domain_of(f))})"
            case Op.HAS, (f, _) if formula.data == "continuous" and _is_smooth(f):
                return _TRUE
            case Op.HAS, (region,) if formula.data == "closed set" and is_closed(region):
                return _TRUE
            case Op.HAS, (region,) if formula.data == "proximinal" and is_closed(region):  # in finite dimension
                return condition(nonempty_set(region))
            case Op.HAS, (region,) if formula.data == "nonempty set":
                return f"(len(list({self._points(region)})) > 0)"
            case Op.HAS, (region,) if formula.data == "bounded set" and unnamed(region).op is Op.VARIABLE:
                return f"is_bounded({value(unnamed(region))})"
            case Op.DEFINED, (a,):
                return _joined([condition(each) for each in conditions(a)])
        if (meaning := unfold(formula)) is None:
            raise Untranslatable(formula.op.value)
        return condition(meaning)

    def _functions(self, f: Term) -> list[Function]:
        given = [self.values.instance.values.get(variable) for variable in f.free]
        members = [member for value in given if isinstance(value, Functions) for member in value.start]
        return members + [value for value in given if isinstance(value, Function)]

    def decided(self, formula: Term) -> str:
        """A few points can only miss a failure, so they may not stand under a negation."""
        before, self.sampled = self.sampled, False
        code = self.condition(formula)
        if self.sampled:
            raise Untranslatable("a statement about every point")
        self.sampled = before
        return code

    def _throughout(self, formula: Term) -> str:
        self.sampled, body, variables = True, formula, []
        while body.op is Op.FORALL:
            variable, body = self.values.bound(*body.args)
            variables.append(variable)
        guards: list[Term] = []
        if body.op is Op.IMPLIES:
            guards, body = list(conjuncts(body.args[0])), body.args[1]
        if body.op in RELATIONS:
            guards += [each for each in conditions(body) if each.op in (*RELATIONS, Op.NATURAL)]
        loops = []
        for position, variable in enumerate(variables):
            ranging = (each for each in guards if each.op in (Op.MEMBER, Op.NATURAL) and each.args[0] is variable)
            guard = next((g for g in ranging if all(a.free.isdisjoint(variables[position:]) for a in g.args[1:])), None)
            guards = [each for each in guards if each is not guard]
            loops.append(f"for {self.values.name(variable)} in {self._range(variable, guard)}")
        filtered = _joined([self.decided(each) for each in guards])
        return f"all({self.condition(body)} {' '.join(loops)}{'' if filtered == _TRUE else f' if {filtered}'})"

    def _range(self, variable: Term, guard: Term | None) -> str:
        size = self.values.size(variable)
        if guard is None:
            return f"points({size})"
        return f"map(S, range({INDICES_TRIED}))" if guard.op is Op.NATURAL else self._points(guard.args[1])

    def _points(self, region: Term) -> str:
        value, region = self.values.value, unnamed(region)
        size = self.values.instance.dimension(domain_of(region))
        u = self.values.name(fresh("w", domain_of(region), region, *self.values.instance.values))
        match region.op, region.args:
            case Op.VARIABLE, _:
                return f"points({size}, {value(region)})"
            case Op.WHOLE, _:
                return f"points({size})"
            case Op.IMAGE, (f, source):
                return f"map({value(f)}, {self._points(source)})"
            case Op.SEGMENT, (start, end):
                return f"[{value(start)} + {value(end - start)} * S({u}) / 4 for {u} in range(5)]"
            case Op.BALL, (centre, radius):
                length = f"abs({u})" if size == 1 else f"{u}.norm()"
                inside = f"{value(centre)} + {value(radius)} * {u} / Max(1, {length})"
                return f"[{inside} for {u} in points({size}) if sign({value(radius)}) >= 0]"
        raise Untranslatable(region.op.value)


def _is_smooth(f: Term) -> bool:
    """Whether it is as smooth as the functions in it: a sum, product or composition of them."""
    bound = {term.args[0] for term in f.subterms() if term.op is Op.LAMBDA}
    steps = (index for term in f.subterms() if term.op in (Op.AT, Op.SUM) for index in term.args[1:])
    argument = unnamed(f).args[:1] if unnamed(f).op is Op.LAMBDA else ()
    varying = (term for term in f.subterms() if term.free & bound or isinstance(term.sort, Map))
    return all(term.op in _SMOOTH for term in varying) and all(index.free.isdisjoint(argument) for index in steps)


def _joined(parts: list[str]) -> str:
    kept = [part for part in parts if part != _TRUE]
    return f"({' and '.join(kept)})" if kept else _TRUE
