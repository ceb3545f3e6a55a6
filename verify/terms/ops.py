"""The constructs that terms are made of, and the sort that each one yields."""

from enum import Enum
from functools import lru_cache

from verify.terms.sorts import (
    FORMULA,
    OUTCOMES,
    REAL,
    Family,
    IllTyped,
    Map,
    Operator,
    Sort,
    Space,
    Subset,
    euclidean,
    square_integrable_space,
)


class Op(Enum):
    """A value is the construct's name in error messages."""

    __hash__ = object.__hash__  # members are equal only to themselves, and Enum's own hash is slow

    VARIABLE = "a variable"  # data: (name, sort)
    NUMBER = "a number"  # data: fmpq
    PI = "π"
    ZERO = "zero"  # data: a space, or an operator sort
    IDENTITY = "the identity"  # data: a space
    NAMED = "a definition"  # data: the name; means its one argument

    ADD = "a sum"
    SUB = "a difference"
    NEG = "a negation"
    MUL = "a product"  # a scalar, then a scalar, vector or operator
    DIV = "a quotient"
    POW = "a power"
    ELEMENTARY = "an elementary function"  # data: one of ELEMENTARY_NAMES
    MAX = "a maximum"
    MIN = "a minimum"

    INNER = "an inner product"
    NORM = "a norm"  # the absolute value of a scalar, and the operator norm of an operator
    TUPLE = "a list of coordinates"
    APPLY = "an application"  # a map or operator, then its argument
    ADJOINT = "an adjoint"
    COMPOSE = "a composition"  # outer, inner: two maps or two operators
    COLUMN = "a column"  # the operator t ↦ t·v

    LAMBDA = "a function"  # variable, body
    GRADIENT = "a gradient"  # map, point
    JACOBIAN = "a Jacobian"  # map, point
    INFIMUM = "an infimum"  # of a map, over its whole domain
    INTEGRAL = "an integral"  # map of a scalar, lower limit, upper limit
    PROJECTION = "a projection"  # set, point: a nearest point of the set
    PROX = "a proximal point"  # map f, step, point: a minimizer of u ↦ step·f(u) + ½‖u − point‖²
    AT = "a member of a family"  # family, index

    SUM = "a finite sum"  # map of a scalar, first index, last index; 0 if the last is below the first
    LIMIT = "a limit"  # of a map of a scalar, along the natural numbers

    EXPECTATION = "an expectation"  # of a map on OUTCOMES
    INDICATOR = "an indicator"  # 1 if the statement holds, or else 0
    CONDITIONAL = "a conditional expectation"  # random vector, k: given what is known at time k, in one filtration
    CLASS = "an element of L²"  # that of a random vector
    VERSION = "a function from L²"  # some random vector in a class

    WHOLE = "the whole space"  # data: a space
    SEGMENT = "a segment"
    BALL = "a closed ball"  # centre, radius
    IMAGE = "an image"  # map, set

    LE = "≤"
    LT = "<"
    GE = "≥"
    GT = ">"
    EQ = "="
    NE = "≠"
    MEMBER = "∈"
    SUBSET = "⊂"
    DIFFERENTIABLE_AT = "differentiability"  # map, point; Fréchet
    INTEGRABLE = "integrability"  # as INTEGRAL; Lebesgue, or Bochner for vectors
    NATURAL = "being a natural number"  # 0 is one
    CONVERGES = "convergence"  # as LIMIT
    HAS_MEAN = "having an expectation"  # Bochner integrable
    MEASURABLE = "being known"  # random vector, k: it is determined by what is known at time k
    HAS = "a property"  # data: its name in `verify.properties`
    DEFINED = "definedness"  # says only that its argument is defined
    AND = "a conjunction"  # true when empty
    OR = "a disjunction"  # false when empty
    NOT = "a negated statement"
    IMPLIES = "an implication"
    FORALL = "a universal statement"  # variable, body
    EXISTS = "an existence statement"  # variable, body


ELEMENTARY_NAMES = ("sqrt", "exp", "log", "sin", "cos", "sinh", "cosh", "tanh")
BINDERS = frozenset({Op.LAMBDA, Op.FORALL, Op.EXISTS})
ORDERS = frozenset({Op.LE, Op.LT, Op.GE, Op.GT})
RELATIONS = ORDERS | {Op.EQ, Op.NE}
OPPOSITE = {Op.LE: Op.GT, Op.LT: Op.GE, Op.GE: Op.LT, Op.GT: Op.LE, Op.EQ: Op.NE, Op.NE: Op.EQ}


@lru_cache(maxsize=1 << 12)
def sort_of(op: Op, sorts: tuple[Sort, ...]) -> Sort:
    """The sort of a construct whose arguments have these sorts. Raises `IllTyped` if there is none."""
    sort = _value_sort(op, sorts) or _formula_sort(op, sorts)
    if sort is None:
        construct = f"a comparison with {op.value}" if len(op.value) == 1 else op.value
        raise IllTyped(f"cannot form {construct} of {' and '.join(map(str, sorts)) or 'nothing'}")
    return sort


def _value_sort(op: Op, sorts: tuple[Sort, ...]) -> Sort | None:
    match op, sorts:
        case Op.NAMED, (Space() | Operator() | Map() | Subset() as sort,):
            return sort
        case Op.ADD | Op.SUB, (Space() | Operator() as left, right) if left == right:
            return left
        case Op.NEG, (Space() | Operator() as sort,):
            return sort
        case (Op.MUL, (scalar, Space() | Operator() as sort)) | (Op.DIV, (Space() | Operator() as sort, scalar)):
            return sort if scalar == REAL else None
        case (Op.POW | Op.MAX | Op.MIN, (_, _)) | (Op.ELEMENTARY, (_,)) if set(sorts) == {REAL}:
            return REAL
        case Op.INNER, (Space() as left, right) if left == right:
            return REAL
        case Op.NORM, (Space() | Operator(),):
            return REAL
        case Op.TUPLE, (_, _, *_) if set(sorts) == {REAL}:
            return euclidean(len(sorts))
        case Op.APPLY, (Map(domain, codomain) | Operator(domain, codomain), point) if point == domain:
            return codomain
        case Op.ADJOINT, (Operator(domain, codomain),):
            return Operator(codomain, domain)
        case Op.COMPOSE, (Map(middle, codomain), Map(domain, inner)) if middle == inner:
            return Map(domain, codomain)
        case Op.COMPOSE, (Operator(middle, codomain), Operator(domain, inner)) if middle == inner:
            return Operator(domain, codomain)
        case Op.COLUMN, (Space() as space,):
            return Operator(REAL, space)
        case Op.LAMBDA, (Space() as domain, Space() as codomain):
            return Map(domain, codomain)
        case Op.GRADIENT, (Map(domain, codomain), point) if point == domain and codomain == REAL:
            return domain
        case Op.JACOBIAN, (Map(domain, codomain), point) if point == domain:
            return Operator(domain, codomain)
        case Op.INFIMUM, (Map(_, codomain),) if codomain == REAL:
            return REAL
        case Op.PROJECTION, (Subset(space), point) if point == space:
            return space
        case Op.PROX, (Map(domain, codomain), step, point) if point == domain and codomain == step == REAL:
            return domain
        case Op.INTEGRAL | Op.SUM, (Map(domain, codomain), lower, upper) if domain == lower == upper == REAL:
            return codomain
        case Op.AT, (Family(index, domain, codomain), position) if position == index:
            return Map(domain, codomain)
        case Op.LIMIT | Op.EXPECTATION, (Map(domain, codomain),):
            return codomain if domain == (REAL if op is Op.LIMIT else OUTCOMES) else None
        case Op.INDICATOR, (statement,) if statement == FORMULA:
            return REAL
        case Op.CONDITIONAL, (Map(domain, _) as random, time) if domain == OUTCOMES and time == REAL:
            return random
        case Op.CLASS, (Map(domain, codomain),) if domain == OUTCOMES:
            return square_integrable_space(codomain)
        case Op.VERSION, (Space(values=Space() as values),):
            return Map(OUTCOMES, values)
        case Op.SEGMENT, (Space() as start, end) if start == end:
            return Subset(start)
        case Op.BALL, (Space() as centre, radius) if radius == REAL:
            return Subset(centre)
        case Op.IMAGE, (Map(domain, codomain), Subset(space)) if space == domain:
            return Subset(codomain)
    return None


def _formula_sort(op: Op, sorts: tuple[Sort, ...]) -> Sort | None:
    match op, sorts:
        case Op.LE | Op.LT | Op.GE | Op.GT, (left, right):
            fits = left == right == REAL
        case (Op.EQ | Op.NE, (Space() | Operator() as left, right)) | (Op.SUBSET, (Subset() as left, right)):
            fits = left == right
        case (Op.MEMBER, (point, Subset(space))) | (Op.DIFFERENTIABLE_AT, (Map(space, _), point)):
            fits = point == space
        case Op.INTEGRABLE, (Map(domain, _), lower, upper):
            fits = domain == lower == upper == REAL
        case (Op.NATURAL, (scalar,)) | (Op.CONVERGES, (Map(scalar, _),)):
            fits = scalar == REAL
        case Op.HAS_MEAN, (Map(domain, _),):
            fits = domain == OUTCOMES
        case Op.MEASURABLE, (Map(domain, _), time):
            fits = domain == OUTCOMES and time == REAL
        case (Op.HAS, (_, *_)) | (Op.DEFINED, (_,)):
            fits = FORMULA not in sorts
        case (Op.AND | Op.OR, _) | (Op.NOT, (_,)) | (Op.IMPLIES, (_, _)):
            fits = set(sorts) <= {FORMULA}
        case Op.FORALL | Op.EXISTS, (Space(), body):
            fits = body == FORMULA
        case _:
            fits = False
    return FORMULA if fits else None
