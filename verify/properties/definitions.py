"""Each property, defined once.

`smooth(f, L, on=D)` builds the statement, and `unfold` gives what it means. A property that names
a derivative includes differentiability on the whole space, and a property includes its constant's sign.
"""

from collections.abc import Callable
from dataclasses import dataclass
from functools import lru_cache
from types import MappingProxyType

from verify.terms import REAL, IllTyped, Map, Op, Operand, Operator, Space, Subset, Term, as_term, unnamed
from verify.terms.build import (
    TRUE,
    adjoint,
    all_of,
    as_map,
    codomain_of,
    differentiable_at,
    domain_of,
    equal,
    exists,
    forall,
    fresh,
    function,
    gradient,
    has_mean,
    infimum,
    inner,
    jacobian,
    member,
    norm,
    projection,
    prox,
    unequal,
    whole,
)


@dataclass(frozen=True)
class Property:
    """Its statement's arguments are the subject, then the parameter, the slope and the domain where it has them."""

    name: str
    meaning: Callable[..., Term]
    subject: type[Map | Operator | Subset]
    has_parameter: bool = False  # a constant, or the point of `minimizer` and `subgradient`
    has_domain: bool = False
    has_slope: bool = False  # the vector of `subgradient`

    def __call__(
        self, subject: Term, parameter: Operand | None = None, slope: Operand | None = None, *, on: Term | None = None
    ) -> Term:
        subject = as_map(subject) if self.subject is Map else subject
        if not isinstance(subject.sort, self.subject):
            raise IllTyped(f"{subject.sort} cannot be {self.name}")
        if (parameter is not None) != self.has_parameter:
            raise IllTyped(f"{self.name} takes {'a' if self.has_parameter else 'no'} constant")
        if (slope is not None) != self.has_slope:
            raise IllTyped(f"{self.name} takes {'a' if self.has_slope else 'no'} vector")
        if on is not None and not self.has_domain:
            raise IllTyped(f"{self.name} takes no domain")
        args = [subject, *(as_term(given) for given in (parameter, slope) if given is not None)]
        if self.has_domain:
            args.append(whole(domain_of(subject)) if on is None else on)
        try:
            self.meaning(*args)
        except IllTyped as error:
            raise IllTyped(f"{self.name} does not apply to {subject.sort} in this way: {error}") from None
        return Term(Op.HAS, tuple(args), self.name)


def _points(names: str, space: Space, *avoid: Term) -> list[Term]:
    return [fresh(name, space, *avoid) for name in names.split()]


def _derivative(f: Term, x: Term) -> Term:
    return gradient(f, x) if codomain_of(f) == REAL else jacobian(f, x)


def _differentiable(f: Term) -> Term:
    (x,) = _points("x", domain_of(f), f)
    return forall([x], differentiable_at(f, x))


def _smooth(f: Term, L: Term, D: Term) -> Term:
    x, y = _points("x y", domain_of(f), f, L, D)
    bound = norm(_derivative(f, x) - _derivative(f, y)) <= L * norm(x - y)
    return all_of([L >= 0, differentiable(f), forall([x, y], bound, [member(x, D), member(y, D)])])


def _bounded_derivative(f: Term, K: Term, D: Term) -> Term:
    (x,) = _points("x", domain_of(f), f, K, D)
    return all_of([K >= 0, differentiable(f), forall([x], norm(_derivative(f, x)) <= K, [member(x, D)])])


def _lipschitz(f: Term, K: Term, D: Term) -> Term:
    x, y = _points("x y", domain_of(f), f, K, D)
    return all_of([K >= 0, forall([x, y], norm(f(x) - f(y)) <= K * norm(x - y), [member(x, D), member(y, D)])])


def _conditioned(F: Term, lam: Term, D: Term) -> Term:
    (x,) = _points("x", domain_of(F), F, lam, D)
    (v,) = _points("v", codomain_of(F), F, lam, D)
    bound = norm(adjoint(jacobian(F, x))(v)) ** 2 >= lam * norm(v) ** 2
    return all_of([lam > 0, differentiable(F), forall([x, v], bound, [member(x, D)])])


def _bounded_below(f: Term) -> Term:
    # Whatever number "inf f" denotes when f has no lower bound, it is then no lower bound.
    (x,) = _points("x", domain_of(f), f)
    return forall([x], infimum(f) <= f(x))


def _polyak_lojasiewicz(f: Term, mu: Term, D: Term) -> Term:
    (x,) = _points("x", domain_of(f), f, mu, D)
    bound = norm(gradient(f, x)) ** 2 / 2 >= mu * (f(x) - infimum(f))
    return all_of([mu > 0, differentiable(f), bounded_below(f), forall([x], bound, [member(x, D)])])


def _convex(f: Term, D: Term) -> Term:
    x, y = _points("x y", domain_of(f), f, D)
    t = fresh("t", REAL, f, D)
    between = t * x + (1 - t) * y
    guards = [member(x, D), member(y, D), t >= 0, t <= 1, member(between, D)]
    return forall([x, y, t], f(between) <= t * f(x) + (1 - t) * f(y), guards)


def _strictly_convex(f: Term, D: Term) -> Term:
    x, y = _points("x y", domain_of(f), f, D)
    t = fresh("t", REAL, f, D)
    between = t * x + (1 - t) * y
    guards = [member(x, D), member(y, D), unequal(x, y), t > 0, t < 1, member(between, D)]
    # The first part follows from the second. It is there for proofs to use.
    return all_of([convex(f, on=D), forall([x, y, t], f(between) < t * f(x) + (1 - t) * f(y), guards)])


def _strongly_convex(f: Term, mu: Term, D: Term) -> Term:
    (u,) = _points("u", domain_of(f), f, mu)
    return all_of([mu > 0, _convex(function(u, f(u) - mu / 2 * norm(u) ** 2), D)])


def _minimizer(f: Term, x: Term, D: Term) -> Term:
    (y,) = _points("y", domain_of(f), f, x, D)
    return all_of([member(x, D), forall([y], f(x) <= f(y), [member(y, D)])])


def _subgradient(f: Term, x: Term, g: Term, D: Term) -> Term:
    (y,) = _points("y", domain_of(f), f, x, g, D)
    return all_of([member(x, D), forall([y], f(y) >= f(x) + inner(g, y - x), [member(y, D)])])


def _has_projection(D: Term) -> Term:
    # As with "inf f": whatever the term denotes when there is no nearest point, it is then no nearest point.
    x, y = _points("x y", domain_of(D), D)
    nearest = projection(D, x)
    is_least = forall([y], norm(nearest - x) ** 2 <= norm(y - x) ** 2, [member(y, D)])
    return forall([x], all_of([member(nearest, D), is_least]))


def _has_prox(f: Term, step: Term) -> Term:
    x, y = _points("x y", domain_of(f), f, step)
    best = prox(f, step, x)
    return forall([x, y], step * f(best) + norm(best - x) ** 2 / 2 <= step * f(y) + norm(y - x) ** 2 / 2)


def _varies_continuously(value: Callable[[Term], Term], f: Term, D: Term) -> Term:
    x, y = _points("x y", domain_of(f), f, D)
    epsilon, delta = _points("epsilon delta", REAL, f, D)
    near = forall([y], norm(value(y) - value(x)) < epsilon, [member(y, D), norm(y - x) < delta])
    return forall([x, epsilon], exists(delta, all_of([delta > 0, near])), [member(x, D), epsilon > 0])


def _continuous(f: Term, D: Term) -> Term:
    return _varies_continuously(f, f, D)


def _continuously_differentiable(f: Term) -> Term:
    return all_of([differentiable(f), _varies_continuously(lambda x: _derivative(f, x), f, whole(domain_of(f)))])


def _linear(f: Term) -> Term:
    x, y = _points("x y", domain_of(f), f)
    c = fresh("c", REAL, f)
    return forall([x, y, c], equal(f(c * x + y), c * f(x) + f(y)))


def _self_adjoint(A: Term) -> Term:
    return equal(adjoint(A), A)


def _positive_semidefinite(A: Term) -> Term:
    (v,) = _points("v", domain_of(A), A)
    return forall([v], inner(v, A(v)) >= 0)


def _coercive(A: Term, lam: Term) -> Term:
    (v,) = _points("v", domain_of(A), A, lam)
    return all_of([lam > 0, forall([v], inner(v, A(v)) >= lam * norm(v) ** 2)])


def _square_integrable(X: Term) -> Term:
    (omega,) = _points("omega", domain_of(X), X)
    return all_of([has_mean(X), has_mean(function(omega, norm(X(omega)) ** 2))])


def _convex_set(D: Term) -> Term:
    x, y = _points("x y", domain_of(D), D)
    t = fresh("t", REAL, D)
    return forall([x, y, t], member(x + t * (y - x), D), [member(x, D), member(y, D), t >= 0, t <= 1])


def _bounded_set(D: Term) -> Term:
    (x,) = _points("x", domain_of(D), D)
    radius = fresh("R", REAL, D)
    return exists(radius, forall([x], norm(x) <= radius, [member(x, D)]))


def _closed_set(D: Term) -> Term:
    x, y = _points("x y", domain_of(D), D)
    epsilon = fresh("epsilon", REAL, D)
    is_approached = forall([epsilon], exists(y, all_of([member(y, D), norm(y - x) < epsilon])), [epsilon > 0])
    return forall([x], member(x, D), [is_approached])


def _nonempty_set(D: Term) -> Term:
    (x,) = _points("x", domain_of(D), D)
    return exists(x, member(x, D))


continuous = Property("continuous", _continuous, Map, has_domain=True)
continuously_differentiable = Property("continuously differentiable", _continuously_differentiable, Map)
differentiable = Property("differentiable", _differentiable, Map)
smooth = Property("smooth", _smooth, Map, has_parameter=True, has_domain=True)  # LG, or LJ for a map
bounded_derivative = Property("bounded derivative", _bounded_derivative, Map, has_parameter=True, has_domain=True)
lipschitz = Property("Lipschitz", _lipschitz, Map, has_parameter=True, has_domain=True)
conditioned = Property("UC", _conditioned, Map, has_parameter=True, has_domain=True)
bounded_below = Property("bounded below", _bounded_below, Map)
polyak_lojasiewicz = Property("PL", _polyak_lojasiewicz, Map, has_parameter=True, has_domain=True)
convex = Property("convex", _convex, Map, has_domain=True)
strictly_convex = Property("strictly convex", _strictly_convex, Map, has_domain=True)
strongly_convex = Property("strongly convex", _strongly_convex, Map, has_parameter=True, has_domain=True)
minimizer = Property("minimizer", _minimizer, Map, has_parameter=True, has_domain=True)
subgradient = Property("subgradient", _subgradient, Map, has_parameter=True, has_domain=True, has_slope=True)
has_prox = Property("proximable", _has_prox, Map, has_parameter=True)  # what writing prox takes for granted
linear = Property("linear", _linear, Map)
self_adjoint = Property("self-adjoint", _self_adjoint, Operator)
positive_semidefinite = Property("positive semidefinite", _positive_semidefinite, Operator)
coercive = Property("coercive", _coercive, Operator, has_parameter=True)
square_integrable = Property("square-integrable", _square_integrable, Map)
convex_set = Property("convex set", _convex_set, Subset)
bounded_set = Property("bounded set", _bounded_set, Subset)
closed_set = Property("closed set", _closed_set, Subset)
nonempty_set = Property("nonempty set", _nonempty_set, Subset)
has_projection = Property("proximinal", _has_projection, Subset)  # what writing a projection takes for granted

PROPERTIES = MappingProxyType({p.name: p for p in list(globals().values()) if isinstance(p, Property)})


@lru_cache(maxsize=1 << 12)
def unfold(formula: Term) -> Term | None:
    """What a property, inclusion or membership means, by one level. None for anything primitive."""
    match formula.op, formula.args:
        case Op.HAS, args:
            return PROPERTIES[formula.data].meaning(*args)
        case Op.SUBSET, (smaller, larger):
            z = fresh("z", domain_of(smaller), formula)
            return forall([z], member(z, larger), [member(z, smaller)])
        case Op.MEMBER, (point, domain):
            return _membership(point, unnamed(domain))
    return None


def _membership(point: Term, domain: Term) -> Term | None:
    match domain.op, domain.args:
        case Op.WHOLE, _:
            return TRUE
        case Op.BALL, (centre, radius):
            return norm(point - centre) <= radius
        case Op.SEGMENT, (start, end):
            t = fresh("t", REAL, point, domain)
            return exists(t, all_of([t >= 0, t <= 1, equal(point, start + t * (end - start))]))
        case Op.IMAGE, (f, source):
            z = fresh("z", domain_of(f), point, domain)
            return exists(z, all_of([member(z, source), equal(point, f(z))]))
    return None
