"""What a relation says of two sides: numbers, vectors, functions, operators, or a least term of a finite run."""

from verify import properties
from verify.reader import names, products, ranging
from verify.reader.expressions import Expressions
from verify.reader.extremes import after_leading, leading
from verify.reader.formulas import Node
from verify.reader.notation import OPS, ORDERS
from verify.reader.scope import Scope
from verify.reader.tokens import Unread, unsupported
from verify.reader.usage import has_subscript
from verify.terms import REAL, Map, Op, Operator, Term, build


def compared(op: Op, left: Term, right: Term) -> Term:
    """Functions are equal when their values are."""
    if op is Op.EQ and isinstance(left.sort, Map) and left.sort == right.sort:
        point = build.fresh("u", left.sort.domain, left, right)
        return build.forall([point], build.equal(products.applied(left, point), products.applied(right, point)))
    return build.relation(op, left, right)


def ordered(sign: Node, left: Term, right: Term, scope: Scope) -> list[Term]:
    """A ⪰ B. Some authors mean by it that A − B is symmetric too, and others do not."""
    large, small = products.with_zeros(*((left, right) if sign.text in "⪰≻" else (right, left)))
    if not isinstance(large.sort, Operator) or not isinstance(small.sort, Operator):
        raise unsupported(f"the relation {sign.text} between anything but declared operators", sign.token)
    gap = large if small.op is Op.ZERO else large - small
    found = _positive(gap, is_strict=sign.text in "≻≺")
    question = f"{sign.text} may or may not also say that the operators are symmetric: say that they are"
    is_symmetric = scope.choose("symmetric order", 2, question, sign.token) == 0
    return [*found, *([properties.self_adjoint(gap)] if is_symmetric else [])]


def _positive(operator: Term, *, is_strict: bool) -> list[Term]:
    v = build.fresh("v", build.domain_of(operator), operator)
    definite = build.forall([v], build.inner(v, operator(v)) > 0, [build.unequal(v, 0)])
    return [properties.positive_semidefinite(operator), *([definite] if is_strict else [])]


def in_cone(operator: Term, cone: Node) -> list[Term]:
    """𝕊^n has the symmetric matrices, 𝕊^n_+ the positive semidefinite ones and 𝕊^n_{++} the definite ones."""
    marks = [names.suffix(script) for script in cone.scripts if script.kind == "sub"]
    if marks not in ([], ["⁺"], ["⁺⁺"]):
        raise unsupported("this set", cone.token)
    return [properties.self_adjoint(operator), *(_positive(operator, is_strict=marks == ["⁺⁺"]) if marks else [])]


def is_running(node: Node, scope: Scope) -> bool:
    """It is min_{k ≤ T} a_k, or such a maximum. What is added to it may as well be added to each term."""
    operator = leading(node)
    if node.parts("sum")[0].kind != "product" or any(
        each.is_name("min", "max") and each.scripts for each in after_leading(node).walk()
    ):
        return False
    if not operator.is_name("min", "max") or not operator.scripts:
        return False
    name = ranging.index_name(operator)
    return name in scope.usage.indices and has_subscript(after_leading(node), name)


def with_running(left: Node, sign: Node, right: Node, expressions: Expressions) -> Term:
    """A minimum is below B when all the lower bounds of its terms are, and above B when all its terms are."""
    scope, is_left = expressions.scope, is_running(left, expressions.scope)
    node, other = (left, right) if is_left else (right, left)
    operator, body = leading(node), after_leading(node)
    if sign.text not in ORDERS or is_running(other, scope):
        raise unsupported(f"{operator.atom.text} over a range, except as one side of an inequality", operator.token)
    limits = ranging.range_of(operator, scope, expressions.term)
    if len(limits) != 2:
        raise unsupported(f"{operator.atom.text} over infinitely many terms", operator.token)
    bound, name = expressions.term(other), ranging.index_name(operator)
    index = build.fresh(name, REAL, bound, *limits, *scope.symbols.values())
    with scope.binding({name: index}):
        value = expressions.term(body)
    if build.OUTCOME in value.free | bound.free:
        raise unsupported(f"{operator.atom.text} of random variables", operator.token)
    if value.sort != REAL:
        raise Unread("this must be a number", body.token)
    guards = [build.natural(index), limits[0] <= index, index <= limits[1]]

    def related(term: Term) -> Term:
        return build.relation(OPS[sign.text], *((term, bound) if is_left else (bound, term)))

    if ((sign.text in "<≤") == is_left) != operator.is_name("min"):
        return build.forall([index], related(value), guards)
    edge = build.fresh("m", REAL, value, bound, index, *limits)
    is_bound = build.forall([index], edge <= value if operator.is_name("min") else value <= edge, guards)
    return build.forall([edge], related(edge), [limits[0] <= limits[1], is_bound])
