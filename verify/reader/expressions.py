"""A syntax tree as a typed term. Types settle what a star, a bracket or a pair of bars means."""

from collections import deque
from collections.abc import Callable
from fractions import Fraction
from functools import reduce
from itertools import pairwise

from flint import fmpq

from verify.reader import names, products, ranging
from verify.reader.chance import Chance
from verify.reader.extremes import Extremes
from verify.reader.formulas import Node
from verify.reader.notation import ELEMENTARY, NUMBER_LETTERS, OPERATOR_LETTERS, UNSUPPORTED
from verify.reader.products import Value, as_value, pointwise
from verify.reader.scope import UNDECLARED, Scope, is_random, typed_at, written_name
from verify.reader.scripts import require_plain_norm, scripted
from verify.reader.sets import Sets
from verify.reader.tokens import Token, Unread, unsupported
from verify.reader.usage import indexed
from verify.terms import REAL, Map, Op, Operator, Space, Term, as_term, build

_TRANSPOSED = ([("sup", "T")], [("sup", "⊤")])


class Expressions(Sets):
    def __init__(self, scope: Scope) -> None:
        super().__init__(scope, self.term)
        self.chance = Chance(scope, self.term)
        self.extremes = Extremes(scope, self.term, self.set)

    def term(self, node: Node) -> Term:
        return self.scope.within_limits(as_value(self._value(node), node.token), node.token)

    def _value(self, node: Node) -> Value:
        node = ranging.gathered(node) if node.kind in ("term", "product") else node
        node = ranging.with_minima(node, self.scope) if node.kind in ("sum", "term") else node
        match node.kind:
            case "sum":
                return self._sum(ranging.with_reaches(node, self.scope))
            case "sign":
                value = self.term(node.args[0])
                with typed_at(node.token):
                    return value if node.text == "+" else pointwise(lambda each: -each, value)
            case "term":
                return self._quotient(ranging.with_arguments(node, self.scope))
            case "formula":
                raise Unread("a comma is out of place here", node.args[1].token)
            case "chain":
                raise Unread("a relation is out of place here", node.args[1].token)
            case "mark":
                raise Unread(f"the script {node.text} has no meaning here", node.token)
        return products.multiplied(self._operands(node), node.token)

    def _sum(self, node: Node) -> Term:
        total = self.term(node.args[0])
        for sign, summand in zip(node.args[1::2], node.args[2::2], strict=True):
            value = self.term(summand)
            with typed_at(sign.token):
                total = products.added(Op.ADD if sign.text == "+" else Op.SUB, total, value)
        return total

    def _quotient(self, node: Node) -> Value:
        total = self._value(node.args[0])
        for sign, operand in zip(node.args[1::2], node.args[2::2], strict=True):
            if sign.text != "/":
                total = products.dotted(total, self._value(operand), sign)
                continue
            factors = [self._value(operand)] if operand.kind == "sign" else self._operands(operand)
            question = "a/bc can mean a/(bc) or (a/b)c: use \\frac or brackets"
            count = self._reach(factors, operand, question, sign.token)
            divisor = as_value(products.multiplied(factors[:count], sign.token), sign.token)
            total = products.multiplied([products.divided(total, divisor, sign.token), *factors[count:]], sign.token)
        return total

    def _reach(self, factors: list[Value], node: Node, question: str, at: Token) -> int:
        """How many of the factors belong to a slash or function before them. Only numbers can."""
        numbers = next((n for n, each in enumerate(factors) if not products.is_scalar(each)), len(factors))
        return max(numbers, 1) - self.scope.choose(str(node), max(numbers, 1), question, at)

    def _operands(self, node: Node) -> list[Value]:
        """The factors of a product, once each function has taken its argument."""
        rest = deque(node.parts("product"))
        found: list[Value] = []
        while rest:
            found += self._operand(rest)
        for left, right in pairwise(found):
            left = _symbol_of(left) if isinstance(left, Term) else left
            if isinstance(left, Term) and left in self.scope.guessed and left.name[0] in OPERATOR_LETTERS:
                if not products.is_scalar(right):
                    raise Unread(
                        f"{written_name(left)} is not declared: is it a number or an operator?",
                        self.scope.guessed[left],
                    )
        return found

    def _operand(self, rest: deque[Node]) -> list[Value]:
        factor = rest.popleft()
        with typed_at(factor.token):
            if factor.is_name(*ELEMENTARY):
                return self._elementary(factor, rest)
            if rest and names.is_mixed_number(factor, rest[0]):
                question = "this may be a mixed number or a product: write + or \\cdot"
                if self.scope.choose(f"mixed {factor} {rest[0]}", 2, question, factor.token) == 1:
                    return [self.term(factor) + self.term(rest.popleft())]
            if name := self.chance.operator(factor, rest):
                return [self._scripted(*self.chance.applied(name, factor, rest))]
            if factor.kind == "integral" and factor.args[-1].text in self.scope.measures:
                return [self.chance.integral(factor, rest)]
            if (operator := self.extremes.operator(factor)) is not None:
                return [self._operated(operator, rest)]
            if rest and rest[0].is_bracket("()") and (name := self.scope.usage.subject(factor)):
                if name in self.scope.templates and name not in self.scope.symbols:
                    bracket = rest.popleft()
                    arguments = list(map(self.term, bracket.entries))
                    return [self._scripted(self.scope.templates[name].at(arguments, factor.token), bracket.scripts)]
                self.scope.function_named(name, factor.token, is_applied=True)
            value = self._named(factor, rest) if factor.atom.kind == "name" else self._factor(factor)
            while rest and rest[0].is_name("∘"):
                sign = rest.popleft()
                inner = self._factor(_next(rest, sign))
                value = build.compose(as_value(value, sign.token), as_value(inner, sign.token))
            while rest and rest[0].is_bracket("()") and isinstance(value, Term):
                if (applied := self._applied(value, rest[0], factor)) is None:
                    break
                value = self._scripted(applied, rest.popleft().scripts)
        return [value]

    def _operated(self, operator: Term, rest: deque[Node]) -> Value:
        """A projection or prox takes any kind of bracket, or a last letter."""
        if rest and rest[0].is_bracket("()", "[]", "\\{\\}"):
            point = self._point(rest[0], build.domain_of(operator))
            return self._scripted(products.applied(operator, point), rest.popleft().scripts)
        is_point = len(rest) == 1 and rest[0].atom.kind == "letter"
        return products.applied(operator, self.term(rest.popleft())) if is_point else operator

    def _applied(self, head: Term, bracket: Node, written: Node) -> Term | None:
        """None if the bracket is only the next factor."""
        symbol = _symbol_of(head)
        if head in self.scope.guessed and head.name[0] in "λσκρ" and head.sort == REAL:
            if isinstance(self.term(bracket.atom).sort, Operator):
                raise unsupported("eigenvalues and singular values", written.token)
        if symbol in self.scope.guessed and symbol.name[0] not in NUMBER_LETTERS and written.atom.kind == "letter":
            if not isinstance(head.sort, Map):
                message = f"{written_name(symbol)} is not declared: is it a number or a function?"
                raise Unread(message, written.token, cause=UNDECLARED)
        if head.op is Op.INFIMUM and written.atom.kind == "letter":
            if self.term(bracket.atom).sort == build.domain_of(head.args[0]):
                raise unsupported("the conjugate of a function", written.token)
        if not isinstance(head.sort, Map | Operator):
            return None
        if bracket.atom.args[0].is_name("·") and "·" not in self.scope.symbols:
            return head
        point = self._point(bracket, head.sort.domain)
        return (
            None
            if isinstance(head.sort, Operator) and point.sort != head.sort.domain
            else products.applied(head, point)
        )

    def _point(self, bracket: Node, space: Space) -> Term:
        point = as_value(self._atom(bracket.atom), bracket.token)
        return build.zero(space) if point is as_term(0) else point

    def _elementary(self, function: Node, rest: deque[Node]) -> list[Value]:
        after: tuple[Node, ...] = ()
        others: list[Value] = []
        if rest and rest[0].is_bracket("()", "[]", "\\{\\}"):
            bracket = rest.popleft()
            argument, after = self.term(bracket.atom), bracket.scripts
        else:
            written = [_next(rest, function)]
            while rest and not rest[0].is_name(*ELEMENTARY):
                written.append(rest.popleft())
            node = Node("product", function.token, "", tuple(written))
            factors = self._operands(node)
            question = f"it is not clear how far {function.atom.text} reaches: put brackets round its argument"
            count = self._reach(factors, node, question, function.token)
            argument = as_value(products.multiplied(factors[:count], function.token), function.token)
            others = factors[count:]
        value = build.elementary(function.atom.text, argument)
        for script in names.ordered_scripts(function):
            if script.kind == "sub" and function.is_name("log"):
                value /= build.elementary("log", self.term(script.args[0]))
            elif script.kind == "sup" and script.args[0].kind == "number":
                value **= self.term(script.args[0])
            else:
                raise unsupported(f"this script on {function.atom.text}", script.token)
        return [self._scripted(value, after), *others]

    def _named(self, factor: Node, rest: deque[Node]) -> Value:
        name = factor.atom.text
        if name in ("∇", "∂"):
            return self._derivative(factor, rest)
        if name == "·" and name in self.scope.symbols:
            return self.scope.symbols[name]
        if name == "inf":
            return self.extremes.least(factor, rest)
        if name in ("max", "min") and not factor.scripts and rest and rest[0].is_bracket("()", "\\{\\}", "[]"):
            if len(rest[0].entries) > 1:
                bracket = rest.popleft()
                extreme = build.maximum if name == "max" else build.minimum
                return self._scripted(reduce(extreme, map(self.term, bracket.entries)), bracket.scripts)
        if name == "min":
            return self.extremes.least(factor, rest)
        if name in ("max", "argmin", "argmax"):
            raise unsupported(f"{name} in this place", factor.token)
        if name in ("R", "N", "Z", "∘", "sum", "lim"):
            raise Unread(f"{factor.token.text} is out of place here", factor.token)
        raise unsupported(UNSUPPORTED.get(name, f"the function {name}"), factor.token)

    def _derivative(self, sign: Node, rest: deque[Node]) -> Value:
        if sign.is_name("∇") and [(each.kind, each.args[0].text) for each in sign.scripts if each.args] in _TRANSPOSED:
            return products.Row(as_value(self._derivative(sign.atom, rest), sign.token))
        if sign.scripts and not names.is_of_variable(sign, rest):
            raise unsupported("second and partial derivatives", sign.token)
        written = _next(rest, sign)
        self.scope.function_named(self.scope.usage.subject(written) or " ", written.token, is_applied=True)
        f = as_value(self._factor(written), written.token)
        if _symbol_of(f) in self.scope.guessed and not isinstance(f.sort, Map):
            name = _symbol_of(f).name.rstrip("_")
            fix = f"verify: assume ${name} : H \\to \\mathbb{{R}}$"
            raise Unread(f"the function {name} is not declared", written.token, cause=UNDECLARED, fix=fix)
        if not isinstance(f.sort, Map | Operator):
            raise Unread(f"{sign.atom.text} needs a function, but this is {f.sort}", written.token)
        derivative: Callable[[Term, Term], Term] = build.gradient if sign.is_name("∇") else build.jacobian
        if rest and rest[0].is_bracket("()"):
            bracket = rest.popleft()
            return self._scripted(derivative(f, self._point(bracket, f.sort.domain)), bracket.scripts)
        point = build.fresh("u", f.sort.domain, f)
        return build.function(point, derivative(f, point))

    def _factor(self, factor: Node) -> Value:
        if factor.atom.kind != "letter":
            scripts = names.ordered_scripts(factor)
            if scripts and scripts[0].kind == "sub" and (point := self.chance.law(scripts[0].args[0])) is not None:
                return self._scripted(self.chance.in_mean_square(factor, point), tuple(scripts[1:]))
            if (
                factor.is_bracket("‖‖")
                and "·" not in self.scope.symbols
                and any(each.is_name("·") for each in factor.walk())
            ):
                point = build.fresh("u", self.scope.only_space("·", factor.token), *self.scope.symbols.values())
                with self.scope.binding({"·": point}):
                    return build.function(point, self.term(factor))
            value = self._atom(factor.atom)
            if factor.is_bracket("‖‖", "||", "⟨⟩") and scripts and scripts[0].kind == "sub":
                below = scripts.pop(0)
                space = self.scope.spaces.get(names.name_of(below.args[0]) or "")
                space = self.space(below.args[0]) if below.args[0].is_name("R") else space
                require_plain_norm(below, as_value(value, below.token), space)
            return self._scripted(value, tuple(scripts))
        if (term := self._sequence_term(factor)) is not None:
            return term
        name, scripts = factor.atom.text, names.ordered_scripts(factor)
        while scripts and (suffix := names.suffix(scripts[0])):
            if self.scope.is_function(name) and suffix in ("*", "′") and name + suffix not in self.scope.symbols:
                break
            name, scripts = name + suffix, scripts[1:]
        is_base = name == "e" or (self.scope.is_declared(name) and self.scope.value_sort(name) == REAL)
        for script in scripts:
            if (script.kind == "sub" and not names.suffix(script)) or (
                script.kind == "sup" and not is_base and names.is_iteration(script.args[0])
            ):
                raise unsupported("sequences with this kind of index", factor.token)
        if name not in self.scope.symbols and name in ("e", "π", "I", "𝐈"):
            self.scope.require_not_lost(name)
            if name == "e" and scripts and scripts[0].kind == "sup":
                return self._scripted(build.elementary("exp", self.term(scripts[0].args[0])), tuple(scripts[1:]))
            return self._scripted(self.scope.constant(name, factor.token), tuple(scripts))
        self.scope.function_named(name.rstrip("*"), factor.token)
        symbol = self.scope.lookup(name, factor.token)
        return self._scripted(symbol(build.OUTCOME) if is_random(symbol) else symbol, tuple(scripts))

    def _sequence_term(self, factor: Node) -> Value | None:
        name, found = self.scope.usage.sequence_of(factor), indexed(factor)
        if name is None or found is None:
            return None
        first, *scripts = names.ordered_scripts(factor)
        if self.scope.is_function(f"{factor.atom.text}_"):
            name = f"{factor.atom.text}_"
        else:
            scripts = [script for script in scripts if not names.suffix(script)]
        if any(script.kind == "sup" and names.is_iteration(script.args[0]) for script in scripts):
            raise unsupported("sequences with this kind of index", factor.token)
        value = self.scope.symbols.get(name[:-1] + (names.suffix(first) or "_?"))  # a start that is not random
        if value is None:
            symbol = self.scope.lookup(name, factor.token)
            if (span := self.scope.usage.spans.get(name)) and symbol not in self.scope.spans:
                if len(span.args) != 2:
                    raise unsupported("a list with two ranges", span.token)
                start, end = (ranging.whole_number(self.term(each), self.scope, each) for each in span.args)
                self.scope.spans[symbol] = start, end, span.token
            value = symbol(ranging.whole_number(self.term(found[1]), self.scope, found[1]))
        return self._scripted(value(build.OUTCOME) if is_random(value) else value, tuple(scripts))

    def _scripted(self, value: Value, scripts: tuple[Node, ...]) -> Value:
        return scripted(value, scripts, self.term)

    def _atom(self, node: Node) -> Value:
        with typed_at(node.token):
            match node.kind:
                case "number":
                    return as_term(fmpq(*Fraction(node.text).as_integer_ratio()))
                case "group":
                    return self._value(node.args[0])
                case "fraction":
                    return products.divided(self._value(node.args[0]), self.term(node.args[1]), node.token)
                case "root":
                    return build.elementary("sqrt", self.term(node.args[0]))
                case "integral":
                    return ranging.integral(node, self.scope, self.term)
                case "ranging" if node.args[0].is_name("E"):
                    return self.chance.mean(node.args[0], node.args[1])
                case "ranging":
                    return ranging.ranged(node.args[0], node.args[1], self.scope, self.term)
                case "bracket":
                    return self._bracket(node)
        raise unsupported(UNSUPPORTED.get(node.text, f"{node.token.text} in this place"), node.token)

    def _bracket(self, node: Node) -> Value:
        entries = node.entries
        match node.text, len(entries):
            case "()" | "[]" | "\\{\\}", 1:
                return self._value(entries[0])
            case "()", _:
                return build.coordinates(*map(self.term, entries))
            case "⟨⟩", 2:
                left, right = (self._vector(each) for each in entries)
                return build.inner(*products.with_zeros(left, right))
            case "‖‖", 1:
                return build.norm(self._vector(entries[0]))
            case "||", 1 if entries[0].kind == "bracket" and entries[0].text == "||":
                return build.norm(self._vector(entries[0].args[0]))
            case "||", 1:
                value = self.term(entries[0])
                if isinstance(value.sort, Operator):
                    raise unsupported("determinants", node.token)
                if value.sort != REAL and self.scope.is_guess(value):
                    raise Unread("this must be a number", node.token)
                return build.norm(value)
            case "⟨⟩", _:
                raise Unread("an inner product takes two vectors, with a comma between them", node.token)
            case "⌊⌋" | "⌈⌉", _:
                raise unsupported("rounding", node.token)
        raise Unread("these brackets do not make a value", node.token)

    def _vector(self, node: Node) -> Term:
        """What holds for numbers may fail for vectors, so an undeclared symbol is never made a number here."""
        value = self.term(node)
        has_function = any(
            isinstance(each.sort, Map) and not build.is_sequence(each)
            for each in value.free & self.scope.guessed.keys()
        )
        if value.sort == REAL and (has_function or self.scope.is_guess(value)):
            raise Unread("this must be a vector", node.token)
        return value


def _symbol_of(value: Term) -> Term:
    """The sequence of a term. Anything else is returned as it is."""
    return value.args[0] if value.op in (Op.APPLY, Op.AT) and build.is_sequence(value.args[0]) else value


def _next(rest: deque[Node], owner: Node) -> Node:
    if not rest:
        raise Unread(f"{owner.token.text} lacks its argument", owner.token)
    return rest.popleft()
