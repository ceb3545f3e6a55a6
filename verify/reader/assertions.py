"""What one clause with no quantifier declares, defines or states."""

from collections.abc import Sequence

from verify import properties
from verify.properties import constant_value
from verify.reader import names
from verify.reader.definitions import defines_template, value_of
from verify.reader.descriptions import Descriptions
from verify.reader.facts import Definition, Facts, Link, integer
from verify.reader.products import applied
from verify.reader.qualities import meanings
from verify.reader.scope import Scope, typed_at
from verify.reader.sequences import Sequences
from verify.reader.syntax import Clause, has_relation, subjects_of
from verify.reader.tokens import NotUnderstood, Token, Unread
from verify.terms import Map, Op, Operator, Term, build, ops


class Assertions:
    def __init__(self, scope: Scope) -> None:
        self.scope, self.facts = scope, Facts(scope)
        self.descriptions = Descriptions(self.facts)
        self.sequences = Sequences(self.facts)
        self.parameters: dict[str, Token] = {}  # the x of each definition f(x) = …

    def links(self, clause: Clause) -> list[Link]:
        return [link for node in clause.subjects if has_relation(node) for link in self.facts.links(node)]

    def clause(self, clause: Clause, mood: str) -> list[Term]:
        measured = [each.meaning for phrase in clause.description for each in phrase.qualities if each.constant]
        if len(subjects_of(clause)) > 1 and len(set(measured)) < len(measured):
            raise NotUnderstood("cannot tell which constant belongs to which function", clause.subjects[0].token)
        links = self.links(clause)
        found: list[Term] = []
        if mood == "claim":
            if declaration := next((link for link in links if link.sign.text in (":", ":=")), None):
                raise NotUnderstood("a conclusion cannot declare or define", declaration.sign.token)
            found += self.facts.formulas(links)
        elif definitions := self.definitions(clause, mood):
            found += [self.define(each) for each in definitions if not defines_template(self.facts, each)]
        else:
            self.facts.declare(links)
            for subject in subjects_of(clause) if clause.description else ():
                self.descriptions.declare(subject, clause.description)
            self.sequences.declare(links)
            if "random" not in meanings(clause.description) and mood == "let":
                found += [formula for link in links for formula in self.sequences.start(link)]
            found += self.facts.formulas(links)
        for subject in subjects_of(clause) if clause.description else ():
            found += self.descriptions.formulas(subject, clause.description, is_claimed=mood == "claim")
        found = found if mood == "claim" else with_naturals(list(map(_without_gloss, found)))
        return [self.scope.within_limits(formula, clause.subjects[0].token) for formula in found]

    def definitions(self, clause: Clause, mood: str) -> list[Definition]:
        """Under "Assume", an equation defines only a new symbol. Otherwise it is a hypothesis."""
        links = self.links(clause)
        found = [definition for definition in map(self.facts.definition, links) if definition]
        if mood != "define":
            found = [each for each in found if each.link.sign.text == ":=" or self._introduces(each, mood)]
        if found and len(found) < len(links):
            raise NotUnderstood("a definition and another relation need separate formulas", links[-1].sign.token)
        return found

    def _introduces(self, definition: Definition, mood: str) -> bool:
        if definition.name not in self.scope.symbols:
            used = names.mentioned(definition.link.right, bases=False)
            is_bound = all(each in used and not self.scope.is_declared(each) for each in definition.parameters)
            return definition.name not in used and (
                mood == "let" or is_bound or len(used & set(definition.parameters)) > 1
            )
        is_formula = bool(definition.parameters) and not any(map(self.scope.is_declared, definition.parameters))
        return mood == "let" and is_formula

    def define(self, definition: Definition) -> Term:
        """A symbol that hypotheses already mention stays a variable, and the definition is an equation about it."""
        name, at = definition.name, definition.link.left.token
        if name in self.scope.spaces:
            raise Unread(f"{name} is a space already", at)
        self.parameters |= dict.fromkeys(definition.parameters, at)
        value, known = value_of(self.facts, definition), self.scope.symbols.get(name)
        with typed_at(at):
            if known is not None and (
                name in self.scope.used or known.op is Op.NAMED or _is_operator_for(known, value)
            ):
                if known.op is Op.NAMED:
                    raise Unread(f"{name} is defined twice", at)
                self.scope.guessed.pop(known, None)
                if not isinstance(value.sort, Map):
                    return build.equal(known, value)
                point = build.fresh("u", value.sort.domain, known, value)
                return build.forall([point], build.equal(known(point), applied(value, point)))
            if known is not None and known.sort != value.sort:
                raise Unread(f"{name} is declared as {known.sort}, but this is {value.sort}", at)
            self.scope.symbols[name] = build.named(name, value)
            return build.defined(self.scope.symbols[name])


def with_naturals(formulas: Sequence[Term]) -> list[Term]:
    """An integer that is not negative is a natural number, and then "k ≥ 0" says no more."""
    found = list(formulas)
    for formula in formulas:
        if formula.op in ops.ORDERS:
            lower, number = formula.args if formula.op in (Op.LE, Op.LT) else formula.args[::-1]
            if (least := constant_value(lower)) is not None and least >= 0:
                found = [build.natural(number) if each is integer(number) else each for each in found]
                if least == 0 and formula.op in (Op.LE, Op.GE) and build.natural(number) in found:
                    found.remove(formula)
    return list(dict.fromkeys(found))


def _is_operator_for(known: Term, value: Term) -> bool:
    return isinstance(known.sort, Operator) and isinstance(value.sort, Map)


def _without_gloss(formula: Term) -> Term:
    """All that "f* = inf f" says is that there is an infimum."""
    if formula.op is Op.EQ and formula.args[0] is formula.args[1] and formula.args[0].op is Op.INFIMUM:
        return properties.bounded_below(formula.args[0].args[0])
    return formula
