"""Statements as text."""

from verify.printing.indexed import Indexed
from verify.printing.layout import Level, Text
from verify.printing.symbols import kind_of
from verify.terms import OUTCOMES, REAL, Map, Op, Subset, Term
from verify.terms.build import natural
from verify.terms.ops import RELATIONS
from verify.terms.sorts import spaces_of

_ADJECTIVES = {"convex set": "convex", "bounded set": "bounded", "closed set": "closed", "nonempty set": "nonempty"}
_NOT_ADJECTIVES = ("minimizer", "subgradient", "proximinal", "proximable")
_ADJECTIVES_BY_CODOMAIN = {"smooth": ("smooth", "LJ"), "bounded derivative": ("BG", "BJ")}  # scalar, vector


def _is_random(value: Term) -> bool:
    return isinstance(value.sort, Map) and value.sort.domain == OUTCOMES


class Printer(Indexed):
    def _construct(self, term: Term) -> Text | None:
        return (
            self._arithmetic(term)
            or self._indexed(term)
            or self._analysis(term)
            or self._set(term)
            or self._formula(term)
        )

    def _formula(self, term: Term) -> Text | None:
        match term.op, term.args:
            case op, (left, right) if op in RELATIONS | {Op.MEMBER, Op.SUBSET}:
                return Text(f"{self.text(left)} {op.value} {self.text(right)}", Level.RELATION)
            case Op.DIFFERENTIABLE_AT, (f, point):
                return self._sentence(f, f"is differentiable at {self.text(point)}")
            case Op.INTEGRABLE, (f, lower, upper):
                return self._sentence(f, f"is integrable from {self.text(lower)} to {self.text(upper)}")
            case Op.NATURAL, (value,):
                return Text(f"{self.text(value, Level.SUM)} ∈ ℕ", Level.RELATION)
            case Op.CONVERGES, (f,):
                return self._sentence(f, "converges")
            case Op.HAS_MEAN, (f,):
                return Text(f"{self._mean(f, '').text} exists", Level.RELATION)
            case Op.MEASURABLE, (f, time):
                return self._sentence(f, f"is {self._known(time)}-measurable")
            case Op.HAS, _:
                return self._property(term)
            case Op.NOT, (part,) if part.op is Op.HAS and part.data not in _NOT_ADJECTIVES:
                return self._property(part, "is not")
            case Op.DEFINED, (value,) if value in self.stems and value.op is Op.NAMED:
                inside, index, body = self._opened(value.args[0], "k")
                return Text(f"{self.stems[value]}{inside._mark('_', index)} := {inside.text(body)}", Level.RELATION)
            case Op.DEFINED, (value,) if value.op is Op.NAMED and value in self.names and _is_random(value):
                inside, outcome, body = self._opened(value.args[0], "omega")
                inside.outcome = outcome
                return Text(f"{self.text(value)} := {inside.text(body)}", Level.RELATION)
            case Op.FORALL, (bound, body) if bound.sort == OUTCOMES:
                inside = self._inside(bound, term)
                inside.outcome = bound
                return Text(f"{inside.text(body, Level.RELATION)} almost surely", Level.CONNECTIVE)
            case Op.DEFINED, (value,) if value.op is Op.NAMED and value in self.names:
                return Text(f"{self.text(value)} := {self.text(value.args[0])}", Level.RELATION)
            case Op.DEFINED, (value,):
                return self._sentence(value, "is defined")
            case Op.AND | Op.OR, ():
                return Text("true" if term.op is Op.AND else "false")
            case Op.AND | Op.OR, parts:
                word = " and " if term.op is Op.AND else " or "
                return Text(word.join(self.text(part, Level.RELATION) for part in parts), Level.CONNECTIVE)
            case Op.NOT, (part,):
                return Text(f"not ({self.text(part)})", Level.RELATION)
            case Op.IMPLIES, (premise, conclusion):
                return Text(f"if {self.text(premise, Level.CONNECTIVE)}, then {self.text(conclusion)}", Level.OPEN)
            case Op.FORALL, _:
                return self._universal(term)
            case Op.EXISTS, (bound, body):
                inside = self._inside(bound, term)
                return Text(f"there is {inside.text(bound)} {kind_of(bound.sort)}: {inside.text(body)}", Level.OPEN)
        return None

    def _sentence(self, subject: Term, predicate: str) -> Text:
        return Text(f"{self.text(subject, Level.SUM)} {predicate}", Level.RELATION)

    def _property(self, term: Term, verb: str = "is") -> Text:
        subject, *rest = term.args
        where = ""
        if rest and isinstance(rest[-1].sort, Subset):
            domain = rest.pop()
            where = "" if domain.op is Op.WHOLE else f" on {self.text(domain)}"
        if term.data == "minimizer":
            return self._sentence(rest[0], f"minimizes {self.text(subject, Level.SUM)}{where}")
        if term.data == "subgradient":
            at = f"{self.text(subject, Level.SUM)} at {self.text(rest[0])}"
            return self._sentence(rest[1], f"is a subgradient of {at}{where}")
        if term.data == "proximinal":
            return Text(f"projections onto {self.text(subject)} exist", Level.RELATION)
        if term.data == "proximable":
            return self._sentence(subject, f"has proximal points with step {self.text(rest[0])}")
        adjective = _ADJECTIVES.get(term.data, term.data)
        if term.data in _ADJECTIVES_BY_CODOMAIN:
            adjective = _ADJECTIVES_BY_CODOMAIN[term.data][spaces_of(subject.sort)[-1] != REAL]
        constant = "".join(self.text(value, Level.POWER) + "-" for value in rest)
        return self._sentence(subject, f"{verb} {constant}{adjective}{where}")

    def _universal(self, term: Term) -> Text:
        inside, body = self, term
        variables: list[Term] = []
        while body.op is Op.FORALL and body.args[0] not in variables and body.args[0].sort != OUTCOMES:
            variables.append(body.args[0])
            inside, body = inside._inside(body.args[0], body), body.args[1]
        guards: list[Term] = []
        if body.op is Op.IMPLIES:
            premise, body = body.args
            guards = list(premise.args) if premise.op is Op.AND else [premise]
        groups: list[tuple[list[Term], str]] = []
        for position, variable in enumerate(variables):
            kind = kind_of(variable.sort)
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
            head += " with " + " and ".join(inside.text(guard, Level.RELATION) for guard in guards)
        return Text(f"for all {head}: {inside.text(body)}", Level.OPEN)
