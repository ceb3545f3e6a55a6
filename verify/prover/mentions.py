"""The points, vectors and functions that a formula speaks of: the candidates for every instance."""

from collections.abc import Hashable, Iterable, Mapping
from functools import lru_cache
from itertools import chain
from typing import NamedTuple

from verify.kernel.polynomial import Quotient
from verify.properties import constant_value, has_projection, has_prox, minimizer, subgradient
from verify.prover.context import Context
from verify.terms import REAL, Map, Op, Operator, Space, Term, as_term, is_opaque, unnamed, value_at
from verify.terms.build import compose, domain_of, is_sequence
from verify.terms.ops import BINDERS

VECTOR = "vector"


class Mention(NamedTuple):
    head: Term | str  # a map, an elementary function's name, VECTOR, or what a projection or prox takes for granted
    argument: Term | None = None


@lru_cache(maxsize=1 << 15)
def mentions_in(term: Term) -> tuple[Mention, ...]:
    if term.op in BINDERS:
        bound = term.args[0]
        inside = mentions_in(term.args[1])
        outside = [m for m in inside if m.argument is None or bound not in m.argument.free]
        return tuple([m for m in outside if isinstance(m.head, str) or bound not in m.head.free])
    return tuple(dict.fromkeys(chain(_own(term), *map(mentions_in, term.args)))) if term.args else ()


def _own(term: Term) -> list[Mention]:
    match term.op, term.args:
        case Op.APPLY, (f, point) if isinstance(f.sort, Operator):
            return [Mention(VECTOR, point), Mention(VECTOR, term)]
        case Op.APPLY, (f, point):
            found = [Mention(unnamed(f), point)]
            if not is_opaque(f):
                found += mentions_in(value_at(f, point))
            elif point.op is Op.APPLY and isinstance(point.args[0].sort, Map) and not is_sequence(point.args[0]):
                found.append(Mention(compose(f, point.args[0]), point.args[1]))
            return found
        case Op.AT, (family, index):
            return [Mention(family, index)]
        case Op.POW, (base, exponent) if constant_value(exponent) is None:
            is_double = exponent.op is Op.MUL and as_term(2) in exponent.args  # so the recurrence is needed twice
            return [Mention("base", base), *(Mention("exponent", e) for e in [exponent, exponent - 1][: 1 + is_double])]
        case Op.GRADIENT | Op.JACOBIAN, (f, point):
            return list(mentions_in(f(point)))
        case Op.INNER | Op.NORM | Op.EQ | Op.NE, vectors if isinstance(vectors[0].sort, Space):
            return [Mention(VECTOR, vector) for vector in vectors]
        case Op.ELEMENTARY, (argument,) if term.data in ("sinh", "cosh", "tanh"):
            return [Mention("exp", argument), Mention("exp", -argument)]
        case Op.ELEMENTARY, (argument,) if term.data == "log":
            return [Mention("log", argument), Mention("exp", term)]
        case Op.ELEMENTARY, (argument,):
            return [Mention(term.data, argument)]
        case Op.PROJECTION, (region, point):
            return [Mention(has_projection(region), point)]
        case Op.PROX, (f, step, point):
            return [Mention(has_prox(f, step), point), Mention(unnamed(f), term)]
        case Op.HAS, (f, point, slope, _) if term.data == subgradient.name:
            return [*mentions_in(f(point)), Mention(VECTOR, slope)]
        case Op.HAS, (f, point, _) if term.data == minimizer.name:
            return list(mentions_in(f(point)))
        case Op.HAS | Op.INFIMUM, (f, *_) if isinstance(f.sort, Map):
            return [Mention(unnamed(f))]
    return []


def core_of(formula: Term) -> tuple[list[Term], Term]:
    """The universal variables, and what is said of them under all the conditions. Of a conjunction, the last part."""
    variables = list[Term]()
    while formula.op in (Op.FORALL, Op.IMPLIES, Op.AND) and formula.args:
        variables += formula.args[:1] if formula.op is Op.FORALL else ()
        formula = formula.args[-1]
    return variables, formula


def replaced(term: Term, values: Mapping[Term, Term]) -> Term:
    """With some subterms replaced, but not under a binder."""
    if term in values or term.op in BINDERS or not term.args:
        return values.get(term, term)
    args = tuple(replaced(arg, values) for arg in term.args)
    return term if args == term.args else args[0] if term.op is Op.NAMED else Term(term.op, args, term.data)


def sides_of(formula: Term) -> tuple[Term, Term] | None:
    """The smaller and the larger side of an inequality between scalars."""
    if formula.op not in (Op.LE, Op.LT, Op.GE, Op.GT) or formula.args[0].sort != REAL:
        return None
    left, right = formula.args
    return (left, right) if formula.op in (Op.LE, Op.LT) else (right, left)


def order_of(inequality: Term) -> Op:
    """≤ or <, as it holds between its `sides_of`."""
    return Op.LE if inequality.op in (Op.LE, Op.GE) else Op.LT


def factors_of(scalar: Term, is_divisor: bool = False) -> list[tuple[Term, bool]]:
    """As it is written. With each, whether it divides."""
    scalar = unnamed(scalar)
    if scalar.op not in (Op.MUL, Op.DIV):
        return [(scalar, is_divisor)]
    return factors_of(scalar.args[0], is_divisor) + factors_of(scalar.args[1], is_divisor != (scalar.op is Op.DIV))


class Mentions:
    """Without repeats, up to the normal form, in the order of first mention."""

    def __init__(self, context: Context, formulas: Iterable[Term]) -> None:
        self.formulas: list[Term] = []  # the functions that are not plain variables
        self._context = context
        self._arguments: dict[Hashable, dict[tuple[Space, Quotient], Term]] = {}
        for head, argument in dict.fromkeys(chain.from_iterable(map(mentions_in, formulas))):
            key = self._key(head)
            if isinstance(head, Term) and not is_opaque(head) and key not in self._arguments:
                self.formulas.append(head)
            arguments = self._arguments.setdefault(key, {})
            if argument is not None:
                arguments.setdefault((domain_of(argument), context.value(argument)), argument)
            if isinstance(head, Term) and isinstance(head.sort, Map) and not is_sequence(head):
                for point in context.named_points:
                    if point.sort == domain_of(head):
                        arguments.setdefault((domain_of(point), context.value(point)), point)

    def _key(self, head: Term | str) -> Hashable:
        return head if isinstance(head, str) else self._context.form(head)

    def has(self, head: Term | str) -> bool:
        return self._key(head) in self._arguments

    def points(self, head: Term | str) -> list[Term]:
        return list(self._arguments.get(self._key(head), {}).values())

    def vectors(self, space: Space | None = None) -> list[Term]:
        """Of one space, or of every space but the scalars."""
        written = self._arguments.get(VECTOR, {}).items()
        fitting = [(v, term) for (s, v), term in written if (s != REAL if space is None else s == space)]
        return [term for value, term in fitting if not value.is_zero()]
