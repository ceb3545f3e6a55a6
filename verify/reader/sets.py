"""Sets and spaces, as they are written."""

from collections.abc import Callable
from typing import NamedTuple

from verify.reader import names, regions
from verify.reader.formulas import Node
from verify.reader.notation import BALL_LETTERS
from verify.reader.ranging import Read
from verify.reader.scope import Scope, typed_at
from verify.reader.tokens import Unread, unsupported
from verify.terms import REAL, Op, Space, Term, as_term, build, euclidean

MAX_DIMENSION = 64


class Ball(NamedTuple):
    centre: Term
    radius: Term
    is_open: bool

    def holds(self, point: Term) -> Term:
        offset = point if self.centre is build.zero(self.centre.sort) else point - self.centre
        return build.relation(Op.LT if self.is_open else Op.LE, build.norm(offset), self.radius)


class Sets:
    def __init__(self, scope: Scope, read: Read) -> None:
        self.scope, self._read = scope, read

    def set(self, node: Node) -> Term:
        if space := self.space(node):
            return build.whole(space)
        if node.kind == "bracket" and node.text == "[]" and len(node.entries) == 2:
            ends = [self._read(end) for end in node.entries]
            if ends[0].sort != REAL or regions.are_ordered(*ends):  # a segment has no direction, but [1, 0] is empty
                with typed_at(node.token):
                    return build.segment(*ends)
        if ball := self.ball(node):
            if ball.is_open:
                raise unsupported("an open ball in this place: write \\bar B for a closed one", node.token)
            return build.ball(ball.centre, ball.radius)
        if (name := names.name_of(node)) is None:
            raise unsupported("this set", node.token)
        return self.scope.set_named(name, node.token)

    def holding_on(self, state: Callable[[Term], Term], node: Node, otherwise: Unread) -> Term:
        """A property on an interval, a box or an open ball, for which no term stands."""
        if ball := self.ball(node):
            space = build.domain_of(build.ball(ball.centre, ball.radius))
            return regions.holding_on(state, space, lambda point: [ball.holds(point)])
        if sides := regions.sides(node):
            return regions.holding_on(state, euclidean(len(sides)), lambda at: regions.bounds(at, node, self._read))
        raise otherwise

    def space(self, node: Node) -> Space | None:
        """H, ℝ, ℝ^d or ℝ^2."""
        if not node.is_name("R"):
            name = names.name_of(node)
            return self.scope.space_named(name) if name else None
        match node.scripts:
            case ():
                return REAL
            case (Node("sup", _, _, (exponent,)),):
                return self.coordinate_space(exponent)
        return None

    def coordinate_space(self, dimension: Node) -> Space | None:
        if dimension.kind == "number" and dimension.text.isdigit():
            if not 0 < int(dimension.text) <= MAX_DIMENSION:
                raise Unread(f"a dimension must be from 1 to {MAX_DIMENSION}", dimension.token)
            return euclidean(int(dimension.text))
        if (name := names.name_of(dimension)) is None:
            return None
        self.scope.dimensions.setdefault(name, dimension.token)
        return self.scope.spaces.setdefault(f"ℝ^{name}", Space(f"ℝ^{name}"))

    def ball(self, node: Node, space: Space | None = None) -> Ball | None:
        """B(x, r) or B_r(x). A bar makes it closed, and a ring above makes it open. `space` is that of a centre 0."""
        head, *rest = node.parts("product")
        letter = head.atom.text.removesuffix("\u0304")
        if letter not in BALL_LETTERS or len(rest) != 1 or rest[0].text != "()":
            return None
        if names.name_of(head) in self.scope.symbols or names.name_of(head.atom) in self.scope.symbols:
            return None
        below = [each.args[0] for each in head.scripts if each.kind == "sub"]
        above = [names.suffix(each) for each in head.scripts if each.kind != "sub"]
        parts = [*rest[0].entries, *below]
        if len(parts) != 2 or above not in ([], ["°"]):
            return None
        centre, radius = (self._read(each) for each in parts)
        if centre is as_term(0):
            centre = build.zero(space or self.scope.only_space("the centre", node.token))
        if radius.sort != REAL or not isinstance(centre.sort, Space):
            raise Unread("a ball needs a point and then a number", node.token)
        question = "this ball may be open or closed: say which"
        is_plain = letter == head.atom.text and not above
        return Ball(centre, radius, bool(above or (is_plain and self.scope.choose("ball", 2, question, node.token))))
