"""Sums, limits, integrals and minima: how far they reach, and their terms."""

from collections.abc import Callable, Sequence
from dataclasses import replace

from verify.properties import constant_value
from verify.reader import names
from verify.reader.formulas import Node
from verify.reader.notation import ELEMENTARY, INDEX_LETTERS
from verify.reader.products import pointwise
from verify.reader.scope import Scope, typed_at
from verify.reader.tokens import Unread, unsupported
from verify.reader.usage import indexed
from verify.terms import REAL, Op, Term, as_term, build

Read = Callable[[Node], Term]


def _operator_at(factors: Sequence[Node]) -> int | None:
    """The first sum, limit, or expectation with no brackets."""
    for position, factor in enumerate(factors):
        is_bracketed = any(each.is_bracket("[]", "()", "\\{\\}") for each in factors[position + 1 : position + 2])
        if factor.is_name("sum", "lim") or (factor.is_name("E") and not is_bracketed):
            return position
    return None


def joined(kind: str, parts: Sequence[Node]) -> Node:
    return parts[0] if len(parts) == 1 else Node(kind, parts[0].token, "", tuple(parts))


def gathered(node: Node, tail: Sequence[Node] = ()) -> Node:
    """A summand, with its first operator and all that follows as one factor. `tail` has more signs and summands."""
    if node.kind == "sign":
        return replace(node, args=(gathered(node.args[0], tail),))
    operands = node.parts("term")
    for at, operand in enumerate(operands):
        factors = operand.parts("product")
        if (position := _operator_at(factors)) is None:
            continue
        operator, after = factors[position], factors[position + 1 :]
        if not after:
            raise Unread(f"{operator.token.text} lacks its argument", operator.token)
        if at and operands[at - 1].text == "/" and operands[at + 1 :]:
            raise Unread("cannot tell how far this divisor reaches: use \\frac", operator.token)
        body = joined("sum", [joined("term", [joined("product", after), *operands[at + 1 :]]), *tail])
        whole = Node("ranging", operator.token, "", (operator, body))
        return joined("term", [*operands[:at], joined("product", [*factors[:position], whole])])
    return node


def _factors(summand: Node) -> list[Node]:
    if summand.kind == "sign":
        return _factors(summand.args[0])
    return [factor for operand in summand.parts("term") for factor in operand.parts("product")]


def bound_by(summand: Node, *operators: str) -> set[str]:
    return {index_name(factor) for factor in _factors(summand) if factor.is_name(*operators)}


def _bound_by(summand: Node) -> set[str]:
    return bound_by(summand, "sum", "lim")


def free_letters(node: Node) -> set[str]:
    """Without the indices of its own sums and limits."""
    if node.kind == "letter":
        return {node.text}
    inner = set().union(*map(free_letters, node.args))
    return inner - bound_by(node, "sum", "lim", "min", "max", "inf") if node.kind in ("product", "term") else inner


def with_reaches(node: Node, scope: Scope) -> Node:
    """A sum covers each later summand that has its index. Whether it covers more is a matter of reading."""
    parts = list(node.args)
    for at in range(0, len(parts), 2):
        if at >= len(parts) or not (bound := _bound_by(parts[at])):
            continue
        later = parts[at + 2 :: 2]
        later = later[: next((n for n, each in enumerate(later) if _bound_by(each) & bound), len(later))]
        uses = [n + 1 for n, each in enumerate(later) if free_letters(each) & bound]
        least = max(uses, default=0) if bound.isdisjoint(scope.symbols) else 0
        *_, before, last = _factors(parts[at])[:1] + _factors(parts[at])
        is_closed = before.is_name("lim") or (before.is_name("sum") and last.kind == "bracket" and last.text in "()[]")
        most = max(uses, default=0) if is_closed else len(later)
        question = "it is not clear how far this sum or limit reaches: put brackets round it, or round its terms"
        reach = least + scope.choose(f"reach {parts[at]} {node}", most - least + 1, question, parts[at].token)
        end = at + 1 + 2 * reach
        parts[at:end] = [gathered(parts[at], parts[at + 1 : end])]
    return replace(node, args=tuple(parts))


def with_minima(node: Node, scope: Scope) -> Node:
    """min_u a(u) + b(u) reaches over all that follows, if u has no other meaning. Otherwise it needs brackets."""
    for at in range(0, len(node.args) - 2, 2):
        bound = bound_by(node.args[at], "inf", "min")
        if not any(bound & free_letters(later) for later in node.args[at + 2 :: 2]):
            continue
        operator, *factors = node.args[at].parts("product")
        is_added = node.kind == "sum" and (at == 0 or node.args[at - 1].text == "+")
        if not (is_added and factors and operator.is_name("inf", "min") and bound.isdisjoint(scope.symbols)):
            raise Unread("cannot tell how far inf or min reaches: put brackets round it", node.args[at + 1].token)
        body = joined("sum", [joined("product", factors), *node.args[at + 1 :]])
        whole = joined("product", [operator, Node("bracket", body.token, "()", (body,))])
        return joined("sum", [*node.args[:at], whole])
    return node


def integral(node: Node, scope: Scope, read: Read) -> Term:
    *scripts, integrand, letter = node.args
    limits = {script.kind: read(script.args[0]) for script in scripts if script.args}
    if len(scripts) != 2 or limits.keys() != {"sub", "sup"}:
        raise unsupported("an integral without two limits", node.token)
    t = build.fresh(letter.text, REAL, *scope.symbols.values())
    with scope.binding({letter.text: t}):
        return build.integral(build.function(t, read(integrand)), limits["sub"], limits["sup"])


def with_arguments(node: Node, scope: Scope) -> Node:
    """In log x/2, the function may or may not reach past the slash."""
    for at in range(0, len(node.args) - 2, 2):
        factors = node.args[at].parts("product")
        last = max((n for n, factor in enumerate(factors[:-1]) if factor.is_name(*ELEMENTARY)), default=None)
        if last is None or factors[last + 1].is_bracket("()", "[]", "\\{\\}") or node.args[at + 1].text != "/":
            continue
        question = f"it is not clear how far {factors[last].atom.text} reaches: put brackets round its argument"
        if scope.choose(f"argument {node.args[at]}", 2, question, factors[last].token) == 1:
            inside = joined("term", [joined("product", factors[last + 1 :]), *node.args[at + 1 : at + 3]])
            call = joined("product", [*factors[: last + 1], Node("bracket", inside.token, "()", (inside,))])
            return with_arguments(replace(node, args=(*node.args[:at], call, *node.args[at + 3 :])), scope)
    return node


def _script(operator: Node, kind: str) -> Node | None:
    return next((script.args[0] for script in operator.scripts if script.kind == kind), None)


def index_name(operator: Node) -> str:
    below = _script(operator, "sub")
    sides = below.parts("chain")[::2] if below else ()
    return (names.name_of(sides[len(sides) == 3]) or "") if sides else ""


def whole_number(term: Term, scope: Scope, node: Node, least: int = 0) -> Term:
    """An index must be an integer by its form, or writing it would assume something."""
    value = constant_value(term)
    for part in term.subterms():
        is_integer = part.op is Op.NUMBER and part.data.q == 1
        if not (is_integer or scope.is_index(part) or part.op in (Op.ADD, Op.SUB, Op.MUL, Op.NEG, Op.NAMED)):
            raise unsupported("an index that may not be a whole number", node.token)
    if value is not None and value < least:
        raise unsupported("negative indices", node.token)
    return term


def ranged(operator: Node, body: Node, scope: Scope, read: Read) -> Term:
    name, below, above = index_name(operator), _script(operator, "sub"), _script(operator, "sup")
    if operator.is_name("sum") and above is None and (below is None or below.kind == "letter"):
        return ranged(_with_range(operator, below, body, scope), body, scope, read)
    if not name or below is None or below.kind != "chain":
        raise unsupported("a sum or limit with no range for its index", operator.token)
    if operator.is_name("lim"):
        if not tends_to_infinity(below) or above or name not in scope.usage.indices | INDEX_LETTERS:
            raise unsupported("limits other than those of sequences", operator.token)
        limits: list[Term] = []
    else:
        limits = range_of(operator, scope, read)
    index = build.fresh(name, REAL, *limits, *scope.symbols.values())
    with scope.binding({name: index}), typed_at(operator.token):
        value = read(body)
        if len(limits) == 2:
            return pointwise(lambda each: build.finite_sum(build.function(index, each), *limits), value)
        if limits:
            last = build.fresh("n", REAL, index, value, *limits)
            index, value = last, build.finite_sum(build.function(index, value), limits[0], last)
        return build.limit(as_sequence(index, value, operator))


def _with_range(operator: Node, index: Node | None, body: Node, scope: Scope) -> Node:
    """A sum that gives no range has that of the lists in it, or else the one that the statement's other sums give."""
    loose = free_letters(body) & INDEX_LETTERS
    name = index.text if index else loose.pop() if len(loose) == 1 else ""
    terms = [term for term in map(indexed, body.walk()) if term and name in names.mentioned(term[1])]
    listed = {str(span): span for each, _ in terms if (span := scope.usage.spans.get(each))}
    if len(listed) == 1 and (span := next(iter(listed.values()))).args:
        at = operator.token
        below = Node("chain", at, "", (Node("letter", at, name), Node("RELATION", at, "∈"), span))
        return Node("factor", at, "", (operator.atom, Node("sub", at, "", (below,))))
    others = list(scope.usage.summed.get(name, {}).values())
    if listed or len(others) != 1:
        raise unsupported("a sum with no range for its index", operator.token)
    return others[0]


def as_sequence(index: Term, value: Term, at: Node) -> Term:
    """For a limit."""
    if build.OUTCOME in value.free:
        raise unsupported("the convergence of random variables", at.token)
    if value.op is Op.APPLY and value.args[1] is index and index not in value.args[0].free:
        return value.args[0]
    return build.function(index, value)


def tends_to_infinity(node: Node) -> bool:
    if node.kind != "chain" or len(node.args) != 3 or node.args[1].text != "→":
        return False
    end = node.args[2]
    return (end.args[0] if end.kind == "sign" and end.text == "+" else end).is_name("∞")


def range_of(operator: Node, scope: Scope, read: Read) -> list[Term]:
    """The first index, and the last unless the sum is infinite."""

    def end(node: Node, shift: int = 0, least: int = 0) -> Term:
        value = whole_number(read(node), scope, node, least)
        return value if not shift else value + 1 if shift > 0 else value - 1

    below, above = _script(operator, "sub") or operator, _script(operator, "sup")
    sides, signs = below.args[::2], [sign.text for sign in below.args[1::2]]
    match signs, above:
        case ["="], Node() as last:
            return [end(sides[1])] if last.is_name("∞") else [end(sides[1]), end(last, least=-1)]
        case ["∈"], None if sides[1].kind == "range" and sides[1].args:
            return [end(sides[1].args[0]), *(end(last, least=-1) for last in sides[1].args[1:])]
        case ["≥"], None:
            return [end(sides[1])]
        case ["<" | "≤" as sign], None:
            return [as_term(scope.first_index(below.token)), end(sides[1], -(sign == "<"))]
        case ["<" | "≤" as lower, "<" | "≤" as upper], None:
            return [end(sides[0], int(lower == "<")), end(sides[2], -(upper == "<"))]
    raise unsupported(f"{operator.atom.text} over this range", below.token)
