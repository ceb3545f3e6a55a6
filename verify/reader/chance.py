"""Expectations, probabilities and integrals against a probability measure. A random value has ω in it."""

from collections import deque
from collections.abc import Callable
from dataclasses import replace

from verify.reader import names, ranging
from verify.reader.formulas import Node
from verify.reader.notation import FILTRATION_LETTERS, NUMBER_LETTERS, OPS
from verify.reader.products import applied
from verify.reader.ranging import Read
from verify.reader.scope import Scope, is_random, typed_at, written_name
from verify.reader.tokens import Token, Unread, unsupported
from verify.reader.usage import indexed
from verify.terms import REAL, Map, Op, Term, build
from verify.terms.build import OUTCOME

_BRACKETS = ("[]", "()", "\\{\\}")


def surely(formula: Term) -> Term:
    return build.forall([OUTCOME], formula) if OUTCOME in formula.free else formula


def as_random(value: Term) -> Term:
    """As a function of ω."""
    if value.op is Op.APPLY and value.args[1] is OUTCOME and OUTCOME not in value.args[0].free:
        return value.args[0]
    return build.function(OUTCOME, value)


class Chance:
    def __init__(self, scope: Scope, read: Read) -> None:
        self.scope, self.read = scope, read

    def operator(self, factor: Node, rest: deque[Node]) -> str | None:
        """Which of "E", "P", "Var" and "1" it is. An undeclared plain E or P before a bracket counts."""
        if factor.is_name("E", "P", "Var", "1"):
            return factor.atom.text
        letter = (
            {"E": "E", "𝐄": "E", "P": "P", "𝐏": "P"}.get(factor.atom.text) if factor.atom.kind == "letter" else None
        )
        is_free = factor.atom.text not in self.scope.symbols and self.scope.usage.random
        is_unknown = not any(map(self.scope.is_declared, (factor.atom.text, names.name_of(factor) or "")))
        if letter == "E" and is_unknown and not self.scope.usage.random and rest and rest[0].is_bracket("[]"):
            raise unsupported("an expectation, where nothing is declared to be random", factor.token)
        return letter if is_free and rest and rest[0].is_bracket(*_BRACKETS) else None

    def applied(self, name: str, operator: Node, rest: deque[Node]) -> tuple[Term, tuple[Node, ...]]:
        """The value, and the scripts that are left for it."""
        if name == "1" and len(operator.scripts) == 1 and operator.scripts[0].kind == "sub":
            inside = operator.scripts[0].args[0]
            return build.indicator(self._event(inside.args[0] if inside.kind == "bracket" else inside)), ()
        if not rest or not rest[0].is_bracket(*_BRACKETS):
            raise unsupported(f"{operator.token.text} with no brackets after it", operator.token)
        bracket = rest.popleft()
        if name == "E" and self._reaches_on(bracket, rest):
            whole = Node("product", bracket.token, "", (bracket, *rest))
            rest.clear()
            return self.mean(operator, whole), ()
        inside = bracket.atom.args[0]
        if name == "1" and not operator.scripts:
            return build.indicator(self._event(inside)), bracket.scripts
        if name == "Var":
            centred = self._number(inside) - self.mean(operator, inside)
            return build.expectation(as_random(centred**2)), bracket.scripts
        return self.mean(operator, inside, self._indicator if name == "P" else None), bracket.scripts

    def _reaches_on(self, bracket: Node, rest: deque[Node]) -> bool:
        is_round, inside = bracket.is_bracket("()"), bracket.atom.args[0]
        goes_on = bool(rest) and not rest[0].is_name("E", "P") and self.scope.usage.is_random(rest[0])
        is_open = (bracket.scripts and (is_round or inside.kind == "sum")) or (is_round and goes_on)
        if not is_open or inside.kind == "chain":
            return False
        question = "it is not clear how far this expectation reaches: write E[X^2] or (E[X])^2"
        return self.scope.choose(f"mean {bracket}", 2, question, bracket.token) == 1

    def _number(self, node: Node) -> Term:
        if node.kind == "chain" or (value := self.read(node)).sort != REAL:
            raise unsupported("the variance of anything but a real random variable", node.token)
        return value

    def _indicator(self, node: Node) -> Term:
        return build.indicator(self._event(node))

    def _event(self, node: Node) -> Term:
        found = []
        for part in node.parts("formula"):
            links = list(names.links(part))
            if not links or any(sign.text not in OPS for _, sign, _ in links):
                raise unsupported("an event that is not a comparison", part.token)
            for left, sign, right in links:
                with typed_at(sign.token):
                    found.append(build.relation(OPS[sign.text], self.read(left), self.read(right)))
        return build.all_of(found)

    def mean(self, operator: Node, inside: Node, read: Callable[[Node], Term] | None = None) -> Term:
        if operator.scripts:
            raise unsupported("an expectation or probability with a script", operator.token)
        time = None
        if inside.kind == "formula" and any(
            sign.text == "∣" for each in inside.args for _, sign, _ in names.links(each)
        ):
            raise unsupported("conditioning on anything but a filtration", inside.token)
        if inside.kind == "chain" and inside.args[-2].text == "∣":
            time = self.time(inside.args[-1])
            inside = inside.args[0] if len(inside.args) == 3 else replace(inside, args=inside.args[:-2])
        value = (read or self.read)(inside)
        self.require_known_randomness(value, operator.token)
        with typed_at(operator.token):
            random = as_random(value)
            return build.expectation(random) if time is None else build.conditional(random, time)(OUTCOME)

    def require_known_randomness(self, value: Term, at: Token) -> None:
        """To take what is random for a constant could prove a statement that the author never made."""
        for symbol in sorted(value.free - {OUTCOME}, key=lambda each: each.name):
            is_guessed = symbol in self.scope.guessed and symbol.name[0] not in NUMBER_LETTERS
            is_lost = symbol.name[0] in self.scope.lost and not is_random(symbol) and not self.scope.is_index(symbol)
            if is_guessed or is_lost:
                raise unsupported(f"expectations of {written_name(symbol)}, which may or may not be random", at)
        if not self.scope.usage.random:
            raise unsupported("expectations and probabilities where nothing is declared to be random", at)

    def time(self, node: Node) -> Term:
        """The k of 𝓕_k."""
        found = indexed(node)
        if found is None or len(node.scripts) > 1 or node.atom.text not in FILTRATION_LETTERS:
            raise unsupported("conditioning on anything but a filtration, such as \\mathcal{F}_k", node.token)
        if self.scope.filtration.setdefault(node.atom.text, node.token) and len(self.scope.filtration) > 1:
            del self.scope.filtration[node.atom.text]
            raise unsupported("two filtrations", node.token)
        return ranging.whole_number(self.read(found[1]), self.scope, found[1])

    def law(self, space: Node) -> Term | None:
        """For L^2(μ), a random point whose law is μ. The measure may be left out if there is only one."""
        head, *rest = space.parts("product")
        exponents = [script.args[0].text for script in head.scripts if script.kind == "sup"]
        if head.atom.text != "L" or exponents != ["2"] or len(head.scripts) > 1 or len(rest) > 1:
            return None
        named = [names.name_of(each.args[0]) if each.kind == "bracket" else None for each in rest]
        found = [point for name, point in self.scope.measures.items() if named in ([], [name])]
        return found[0](OUTCOME) if len(found) == 1 else None

    def in_mean_square(self, bracket: Node, point: Term) -> Term:
        """A norm or inner product of functions in L²."""
        values = [applied(self.read(entry), point) for entry in bracket.entries]
        if bracket.is_bracket("⟨⟩") and len(values) == 2:
            return build.expectation(as_random(build.inner(*values)))
        if bracket.is_bracket("‖‖") and len(values) == 1:
            return build.elementary("sqrt", build.expectation(as_random(build.norm(values[0]) ** 2)))
        raise Unread("only a norm or an inner product can have this subscript", bracket.token)

    def integral(self, node: Node, rest: deque[Node]) -> Term:
        """∫ f dμ or ∫ f(x) dμ(x), as the expectation at a random point whose law is μ."""
        *scripts, integrand, letter = node.args
        point = self.scope.measures[letter.text](OUTCOME)
        if scripts and (
            len(scripts) > 1 or self.scope.spaces.get(names.name_of(scripts[0].args[0]) or "") != point.sort
        ):
            raise unsupported("an integral over part of a space", node.token)
        has_variable = rest and rest[0].kind == "bracket" and rest[0].text == "()"
        name = names.name_of(rest.popleft().args[0]) if has_variable else None
        if has_variable and name is None:
            raise Unread("the variable of integration must be a symbol", letter.token)
        stand_in = build.fresh(name or "u", point.sort, *self.scope.symbols.values())
        with self.scope.binding({name: stand_in} if name else {}):
            value = self.read(integrand)
        if OUTCOME in value.free:
            raise unsupported("an integral of something random", node.token)
        f = value if isinstance(value.sort, Map) and not name else build.function(stand_in, value)
        if stand_in in f.free or (name is None and f is not value and not value.free.isdisjoint(self.scope.guessed)):
            raise unsupported("this integrand", integrand.token)
        if any(part.op is Op.EXPECTATION and stand_in in part.free for part in value.subterms()):
            raise unsupported("double integrals", node.token)
        return build.expectation(as_random(applied(f, point)))
