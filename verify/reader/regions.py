"""Intervals and boxes. No term stands for them, so membership is written out as inequalities."""

from collections.abc import Callable

from verify.properties import constant_value, unfold
from verify.reader.formulas import Node
from verify.reader.ranging import Read
from verify.reader.scope import Scope
from verify.reader.tokens import Unread
from verify.terms import REAL, Op, Space, Subset, Term, build, euclidean

MAX_SIDES = 8


def is_interval(node: Node) -> bool:
    return node.kind == "bracket" and node.text in ("[]", "()", "[)", "(]") and len(node.entries) == 2


def as_interval(node: Node, scope: Scope) -> Node:
    """ℝ_{>0} and its kin as intervals. Anything else is returned as it is."""
    if not node.is_name("R") or len(node.scripts) != 1 or not node.scripts[0].args:
        return node
    mark, at = node.scripts[0].args[0], node.token
    if mark.kind != "mark" or mark.text not in ("+", "++", ">0", "≥0"):
        return node
    question = "ℝ₊ may or may not hold 0: write > 0 or \\ge 0"
    has_zero = mark.text == "≥0" or (mark.text == "+" and scope.choose("positive reals", 2, question, at) == 0)
    ends = Node("formula", at, "", (Node("number", at, "0"), Node("name", at, "∞")))
    return Node("bracket", at, "[)" if has_zero else "()", (ends,))


def is_extended_line(node: Node) -> bool:
    """ℝ ∪ {+∞}, (−∞, +∞] or ℝ with a bar."""
    spelt = [each.text for each in node.walk() if each.text and each.text != "+"]
    return spelt in (["R", "∪", "\\{\\}", "∞"], ["(]", "-", "∞", "∞"], ["R\u0304"])


def are_ordered(lower: Term, upper: Term) -> bool:
    """By their form: two numbers in order, or ends such as −π and π/2."""
    first, last = constant_value(lower), constant_value(upper)
    if first is not None and last is not None:
        return bool(first <= last)
    is_at_most_zero = first <= 0 if first is not None else lower.op is Op.NEG and _is_positive(lower.args[0])
    return bool(is_at_most_zero) and _is_positive(upper)


def _is_positive(end: Term) -> bool:
    if end.op in (Op.MUL, Op.DIV):
        return all(map(_is_positive, end.args))
    return end.op is Op.PI or (end.op is Op.NUMBER and bool(end.data > 0))


def sides(node: Node) -> list[Node]:
    """The intervals of [a, b], [a, b] × [c, d] or [a, b]^2. There are none if it is something else."""
    if node.kind == "term" and all(sign.text == "×" for sign in node.args[1::2]):
        return list(node.args[::2]) if all(map(is_interval, node.args[::2])) else []
    match node.scripts:
        case ():
            return [node] if is_interval(node) else []
        case (Node("sup", _, _, (Node("number", _, digits),)),) if digits.isdigit() and int(digits) <= MAX_SIDES:
            return [node.atom] * int(digits) if is_interval(node.atom) else []
    return []


def bounds(point: Term, region: Node, read: Read) -> list[Term]:
    intervals = sides(region)
    count = len(intervals)
    if point.sort != euclidean(count):
        raise Unread(f"{point.sort} cannot lie in this set", region.token)
    found = []
    for position, interval in enumerate(intervals):
        entry = point if point.sort == REAL else build.inner(point, build.basis_vector(position, count))
        entry = point.args[position] if point.op is Op.TUPLE else entry
        lower, upper = interval.entries
        if not (lower.kind == "sign" and lower.text == "-" and lower.args[0].is_name("∞")):
            found.append(build.relation(Op.LE if interval.text[0] == "[" else Op.LT, read(lower), entry))
        if not (upper.args[0] if upper.kind == "sign" and upper.text == "+" else upper).is_name("∞"):
            found.append(build.relation(Op.LE if interval.text[1] == "]" else Op.LT, entry, read(upper)))
    return found


def holding_on(state: Callable[[Term], Term], space: Space, holds: Callable[[Term], list[Term]]) -> Term:
    """A property on a region, by its definition. `state` gives it on any set, and `holds` puts a point inside."""
    point = build.variable("the point", space)
    inside = build.function(point, build.indicator(build.all_of(holds(point))))
    # The property's own variables avoid those of its set, and so those of the ends.
    stand_in = build.image(build.function(point, inside(point) * point), build.variable("the set", Subset(space)))

    def written_out(formula: Term) -> list[Term]:
        if formula.op is Op.MEMBER and formula.args[1] is stand_in:
            return holds(formula.args[0])
        if formula.op is Op.AND:
            return [each for part in formula.args for each in written_out(part)]
        if formula.op in (Op.FORALL, Op.IMPLIES):
            return [Term(formula.op, tuple(build.all_of(written_out(part)) for part in formula.args))]
        return [formula]

    stated = state(stand_in)
    meaning = unfold(stated)
    return build.all_of(written_out(stated if meaning is None else meaning))
