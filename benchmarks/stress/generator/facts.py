"""Statements to start from, by topic. Most are true, and some are familiar fallacies."""

from flint import fmpq

from verify import properties as p
from verify.terms import OUTCOMES, REAL, Family, Goal, Map, Operand, Operator, Space, Subset, Term, as_term
from verify.terms import build as m
from verify.terms.build import OUTCOME as omega
from verify.terms.build import equal, forall, function, gradient, inner, member, natural, norm, unequal, variable
from verify.terms.sorts import square_integrable_space

G, H = Space("G"), Space("H")
a, b, c, t, i, k, n, L = (variable(name) for name in "abctiknL")
x, y, z, u = (variable(name, H) for name in "xyzu")
A, B = (variable(name, Operator(H, H)) for name in "AB")
f, g = (variable(name, Map(H, REAL)) for name in "fg")
C, D = (variable(name, Subset(H)) for name in "CD")
h, F = variable("h", Map(REAL, REAL)), variable("F", Map(H, G))
s, xs, fs, Zs = m.sequence("s"), m.sequence("v", H), m.sequence("r", Map(H, REAL)), m.sequence("M", Map(OUTCOMES, REAL))
X, Y, Z = variable("X", Map(OUTCOMES, H)), variable("Y", Map(OUTCOMES, REAL)), variable("Z", Map(OUTCOMES, REAL))
w, net = variable("w", square_integrable_space(H)), variable("N", Family(OUTCOMES, H, REAL))


def _fact(conclusion: Term, *given: Term) -> Goal:
    return Goal(given, conclusion)


def _sum(body: Operand, first: Operand, last: Operand) -> Term:
    return m.finite_sum(function(i, body), first, last)


def _integral(body: Operand, lower: Operand, upper: Operand) -> Term:
    return m.integral(function(t, body), lower, upper)


def _mean(body: Operand) -> Term:
    return m.expectation(function(omega, body))


def _always(formula: Term) -> Term:
    return forall([k], formula, [natural(k)])


def _of(name: str, argument: Operand = a) -> Term:
    return m.elementary(name, argument)


_NUMBERS = (
    _fact(equal((a + b) ** 2, a**2 + 2 * a * b + b**2)),
    _fact(2 * a * b <= c * a**2 + b**2 / c, c > 0),
    _fact(a * c <= b * c, a <= b, c >= 0),
    _fact(equal(a, b), equal(a * c, b * c), unequal(c, 0)),
    _fact(equal(a, 0), equal(a * b, 0), unequal(b, 0)),
    _fact(1 / b <= 1 / a, a > 0, a <= b),
    _fact(a <= b / c, a * c <= b, c > 0),
    _fact(equal(a / a, 1)),
    _fact(equal(1 / a + 1 / b, (a + b) / (a * b))),
    _fact(m.defined(1 / a), a > 0),
    _fact(unequal(a, 0), m.defined(b / a)),
    _fact(a <= b, a**2 <= b**2, b >= 0),
    _fact(equal(_of("sqrt", a**2), norm(a))),
    _fact(equal(_of("sqrt", a * b), _of("sqrt") * _of("sqrt", b))),
    _fact(_of("sqrt", a * b) <= (a + b) / 2, a >= 0, b >= 0),
    _fact(equal((a**2) ** fmpq(1, 2), a), a >= 0),
    _fact(equal(a ** (b + c), a**b * a**c), a > 0),
    _fact(equal(a**n * a, a ** (n + 1)), natural(n)),
    _fact(equal(as_term(0) ** a, 0), a > 0),
    _fact(a**b > 0, a > 0),
    _fact(equal(_of("log", a**2), 2 * _of("log"))),
    _fact(_of("log") <= _of("log", b), a <= b),
    _fact(equal(_of("cosh") ** 2 - _of("sinh") ** 2, 1)),
    _fact(_of("tanh") < 1),
    _fact(_of("sin") >= 0, a >= 0, a <= 3),
    _fact(_of("exp") <= 3 * _of("cos", a - 1), a >= 0, a <= 1),
    _fact(m.PI * a**2 >= 3 * a**2),
    _fact(equal(m.maximum(a, b) + m.minimum(a, b), a + b)),
    _fact(m.maximum(a, b) <= c, a <= c, b <= c),
    _fact(equal(norm(a * b) / b, norm(a)), b > 0),
    _fact(equal(m.indicator(a < b) + m.indicator(a >= b), 1)),
    _fact(m.indicator(a >= b) * b <= a, a >= 0),
    _fact(equal(norm(a - b) * (a - b), (a - b) ** 2), a > b),
    _fact(equal(a ** fmpq(3, 2), a * _of("sqrt"))),
    _fact(a**-2 * b <= b, a >= 1, b >= 0),
    _fact(_of("log", 1 + a) >= a / 2, a >= 0, a <= 2),
    _fact(_of("sqrt") + 1 / (a - 3) >= -1, a >= 0, a <= 2),
    _fact(_of("sinh", a * b) <= 4, a >= -1, a <= 1, b >= 0, b <= 2),
    _fact(n**2 >= n, natural(n)),
    _fact(k + 1 <= n, natural(k), natural(n), k < n),
    _fact(natural(n - 1), natural(n), n > 0),
)

_LOGIC = (
    _fact(forall([t], m.exists(c, c > t + a))),
    _fact(m.exists(t, equal(a * t, b)), unequal(a, 0)),
    _fact(m.exists(t, forall([c], t <= c**2 + a))),
    _fact(h(a) <= b, forall([t], h(t) <= b)),
    _fact(h(a) <= b, forall([t], h(t) <= b / t * t, [t >= 0]), a > 0),
    _fact(a <= b, forall([t], a <= b + t, [t > 0])),
    _fact(b**2 <= 4 * a * c, forall([t], a * t**2 + b * t + c >= 0)),
    _fact(a >= 0, m.exists(t, equal(t**2, a))),
    _fact(m.any_of([a <= b, b < a])),
    _fact(m.any_of([1 / a > 0, 1 / a < 0]), unequal(a, 0)),
    _fact(m.negation(m.all_of([a < b, b < c])), c <= a),
    _fact(m.negation(forall([t], a * t <= b)), unequal(a, 0)),
    _fact(a * b >= 0, m.any_of([equal(a, 0), m.all_of([a > 0, b >= 0])])),
    _fact(b > 0, m.implies(_of("log") > 0, b > 0), a > 1),
    _fact(a >= 1, m.negation(_of("sqrt") < 1)),
)

_LINEAR = (
    _fact(equal(norm(x + y) ** 2 + norm(x - y) ** 2, 2 * norm(x) ** 2 + 2 * norm(y) ** 2)),
    _fact(inner(x, y) ** 2 <= norm(x) ** 2 * norm(y) ** 2),
    _fact(equal(norm(a * x), a * norm(x)), a >= 0),
    _fact(equal(norm(x / norm(x)), 1)),
    _fact(equal(x, 0), norm(x) <= 0),
    _fact(equal(x, 0), equal(a * x, 0), unequal(a, 0)),
    _fact(equal(norm(-2 * A + B - B), 2 * norm(m.adjoint(A)))),
    _fact(equal(x, y), forall([u], equal(inner(u, x), inner(u, y)))),
    _fact(equal(inner(m.coordinates(a, b), m.coordinates(b, -a)), 0)),
    _fact(norm(m.coordinates(a, b)) >= a),
    _fact(equal(inner(A(x), y), inner(x, A(y))), p.self_adjoint(A)),
    _fact(equal(m.adjoint(m.compose(A, B)), m.compose(m.adjoint(B), m.adjoint(A)))),
    _fact(norm(m.compose(A, B)) <= norm(A) * norm(B)),
    _fact(equal(norm(a * m.identity(H)), norm(a))),
    _fact(equal(m.adjoint(m.column(x))(y), inner(x, y))),
    _fact(equal((A - m.zero(A.sort))(x - y) / a, A(x / a) - A(y) / a)),
    _fact(p.positive_semidefinite(m.compose(m.adjoint(A), A))),
    _fact(p.coercive(A + a * m.identity(H), a), p.positive_semidefinite(A), a > 0),
    _fact(p.self_adjoint(A + m.adjoint(A))),
    _fact(p.linear(function(u, A(u) + a * u))),
    _fact(equal(F(a * x), a * F(x)), p.linear(F)),
)

_SETS = (
    _fact(member(x + a * (y - x), D), p.convex_set(D), member(x, D), member(y, D), a >= 0, a <= 1),
    _fact(m.subset(m.segment(x, y), D), p.convex_set(D), member(x, D), member(y, D)),
    _fact(member(x, D), member(x, C), m.subset(C, D)),
    _fact(m.subset(m.ball(x, a), m.ball(y, b)), norm(x - y) + a <= b),
    _fact(member(F(x), m.image(F, D)), member(x, D)),
    _fact(m.subset(m.image(F, C), m.image(F, D)), m.subset(C, D)),
    _fact(norm(z - x) <= norm(y - x), member(z, m.segment(x, y))),
    _fact(p.convex_set(m.ball(x, a))),
    _fact(p.bounded_set(C), m.subset(C, m.ball(x, a))),
    _fact(p.nonempty_set(m.ball(x, a)), a >= 0),
    _fact(p.closed_set(m.whole(H))),
    _fact(p.has_projection(D), p.closed_set(D), p.convex_set(D), p.nonempty_set(D)),
    _fact(member(m.projection(D, x), D), p.closed_set(D), p.nonempty_set(D)),
    _fact(norm(m.projection(D, x) - x) <= norm(y - x), member(y, D), p.bounded_set(D)),
    _fact(norm(m.projection(m.ball(y, a), x) - y) <= a),
    _fact(equal(m.projection(m.segment(x, y), x), x)),
    _fact(f(m.prox(f, a, x)) <= f(x), a > 0),
    _fact(equal(m.prox(f, a, x), x), p.minimizer(f, x), a >= 0),
    _fact(equal(m.prox(function(u, norm(u) ** 2 / 2), a, x), x / (1 + a)), a > 0),
    _fact(p.has_prox(f, a), p.convex(f), p.continuous(f), a > 0),
    _fact(inner(z - u, x - y) >= 0, p.subgradient(f, x, z, on=D), p.subgradient(f, y, u, on=D)),
    _fact(p.minimizer(f, x, on=D), p.subgradient(f, x, m.zero(H), on=D)),
    _fact(p.subgradient(f, x, gradient(f, x)), p.convex(f)),
)

_FUNCTIONS = (
    _fact(norm(F(x) - F(y)) <= L * norm(x - y), p.lipschitz(F, L, on=D), member(x, D), member(y, D)),
    _fact(norm(m.jacobian(F, x)(y)) <= L * norm(y), p.bounded_derivative(F, L)),
    _fact(norm(m.jacobian(F, x)) ** 2 >= L, p.conditioned(F, L)),
    _fact(p.smooth(f, L, on=C), p.smooth(f, L, on=D), m.subset(C, D)),
    _fact(p.continuous(f), p.lipschitz(f, L)),
    _fact(p.differentiable(f), p.continuously_differentiable(f)),
    _fact(m.differentiable_at(function(t, norm(t) + 1 / (t - 1)), a), a > 1),
    _fact(m.differentiable_at(function(u, norm(u)), x), unequal(x, 0)),
    _fact(m.differentiable_at(function(t, m.maximum(t, b)), a), unequal(a, b)),
    _fact(m.differentiable_at(function(t, t**b), a), a > 0),
    _fact(p.differentiable(function(t, h(t) * _of("exp", t))), p.differentiable(h)),
    _fact(p.differentiable(function(t, _of("sqrt", t**2 + a))), a > 0),
    _fact(p.convex(function(u, a * f(u) + g(u))), p.convex(f), p.strictly_convex(g), a >= 0),
    _fact(p.convex(function(t, a * t**2 + b * t)), a >= 0),
    _fact(p.strongly_convex(function(u, a * norm(u - x) ** 2), 2 * a), a > 0),
    _fact(p.smooth(function(t, a * _of("sin", t)), a), a >= 0),
    _fact(p.lipschitz(function(t, m.maximum(t, a)), 1)),
    _fact(p.polyak_lojasiewicz(function(t, (t - a) ** 2), 2)),
    _fact(p.bounded_below(function(t, a * t**2 + b * t)), a > 0),
    _fact(m.infimum(f) <= f(x)),
    _fact(m.infimum(f) + m.infimum(g) <= m.infimum(function(u, f(u) + g(u)))),
    _fact(equal(m.infimum(function(t, (t - a) ** 2 + b)), b)),
    _fact(equal(gradient(function(u, inner(u, A(u))), x), A(x) + m.adjoint(A)(x))),
    _fact(equal(gradient(function(u, norm(u)), x), x / norm(x))),
    _fact(equal(gradient(m.compose(h, f), x), gradient(h, f(x)) * gradient(f, x))),
    _fact(equal(gradient(function(t, t**n), a), n * a ** (n - 1)), natural(n)),
    _fact(f(m.named("p", x - gradient(f, x) / L)) <= f(x), p.smooth(f, L)),
    _fact(equal(_integral(2 * c * t, a, b), c * (b**2 - a**2))),
    _fact(_integral(h(t), a, b) <= c * (b - a), a <= b, forall([t], h(t) <= c, [a <= t, t <= b])),
    _fact(_integral(h(t) ** 2, a, b) >= 0, a <= b),
    _fact(equal(_integral(gradient(h, t), 0, 1), h(1) - h(0)), p.smooth(h, L)),
    _fact(m.integrable(function(t, 1 / t), a, b), a > 0, b > 0),
)

_SEQUENCES = (
    _fact(equal(_sum(i, 0, n), n * (n + 1) / 2)),
    _fact(equal(_sum(a, k, n), (n - k + 1) * a), k <= n),
    _fact(equal(_sum(i, -n, n), 0), natural(n)),
    _fact(_sum(1 / (i + 3) + h(i) ** 2, -2, n) > 0, natural(n)),
    _fact(_sum(_of("sqrt", i) ** 2, 0, 2) >= 3),
    _fact(equal(_sum(_sum(s(i), 0, k), 0, n), (n + 1) * _sum(s(i), 0, k))),
    _fact(equal(_sum(s(i) / (a + i), 0, 1), s(0) / a + s(1) / (a + 1))),
    _fact(_sum(h(i), -1, 1) >= 0, _always(h(k) >= 0)),
    _fact(equal((1 - a) * _sum(a**i, 0, n - 1), 1 - a**n)),
    _fact(equal(_sum(s(i + 1) - s(i), 0, n - 1), s(n) - s(0))),
    _fact(equal(_sum(a * xs(i), 1, n), a * _sum(xs(i), 1, n))),
    _fact(_sum(s(i), 1, n) <= n * a, _always(s(k) <= a)),
    _fact(_sum(fs(i)(x), 0, n) >= 0, _always(fs(k)(x) >= 0)),
    _fact(fs(n)(y) >= fs(n)(x) + inner(gradient(fs(n), x), y - x), _always(p.convex(fs(k)))),
    _fact(_always(s(k) <= a**k * s(0)), _always(s(k + 1) <= a * s(k)), a >= 0),
    _fact(_always(s(k) >= s(0) + k * a), _always(equal(s(k + 1), s(k) + a))),
    _fact(_always(norm(xs(k)) <= norm(xs(0))), _always(equal(xs(k + 1), a * xs(k))), a >= 0, a <= 1),
    _fact(f(xs(n + 1)) <= f(xs(n)), _always(equal(xs(k + 1), m.prox(f, a, xs(k)))), a > 0),
    _fact(_always(as_term(2) ** k >= k + 1)),
    _fact(m.limit(s) >= a, _always(s(k) >= a)),
    _fact(m.converges(function(i, b * a**i)), a >= 0, a < 1),
    _fact(equal(m.limit(function(i, a + b / (i + 1))), a)),
)

_CHANCE = (
    _fact(equal(_mean(a * Y(omega) + b), a * m.expectation(Y) + b)),
    _fact(m.expectation(Y) ** 2 <= _mean(Y(omega) ** 2), p.square_integrable(Y)),
    _fact(norm(m.expectation(X)) <= _mean(norm(X(omega))), m.has_mean(X)),
    _fact(equal(_mean(Y(omega) * Z(omega)), m.expectation(Y) * m.expectation(Z)), forall([omega], equal(Z(omega), a))),
    _fact(_mean(m.indicator(Y(omega) >= a)) <= m.expectation(Y) / a, forall([omega], Y(omega) >= 0), a > 0),
    _fact(_mean(m.indicator(m.any_of([Y(omega) > a, Z(omega) > b]))) <= 1),
    _fact(m.expectation(Y) <= a, forall([omega], Y(omega) <= a)),
    _fact(m.exists(omega, Y(omega) >= a), m.expectation(Y) >= a),
    _fact(_mean(1 / Y(omega)) >= 0, forall([omega], Y(omega) > 0)),
    _fact(equal(m.expectation(m.conditional(Y, k)), m.expectation(Y))),
    _fact(forall([omega], equal(m.conditional(Y, k)(omega), Y(omega))), m.measurable(Y, k)),
    _fact(
        equal(_mean(Y(omega) * Z(omega)), 0), m.measurable(Y, k), forall([omega], equal(m.conditional(Z, k)(omega), 0))
    ),
    _fact(m.measurable(function(omega, Y(omega) * Z(omega)), n), m.measurable(Y, k), m.measurable(Z, n), k <= n),
    _fact(m.expectation(Zs(n)) <= m.expectation(Zs(0)), _always(m.expectation(Zs(k + 1)) <= m.expectation(Zs(k)))),
    _fact(equal(_mean(_sum(Zs(i)(omega), 0, n)), _sum(m.expectation(Zs(i)), 0, n)), _always(m.has_mean(Zs(k)))),
    _fact(_mean(net(omega)(x)) <= _mean(net(omega)(y)), forall([omega], p.minimizer(net(omega), x))),
    _fact(m.measurable(function(omega, _sum(Zs(i)(omega), 0, n)), n), _always(m.measurable(Zs(k), k))),
    _fact(m.measurable(function(omega, m.indicator(Y(omega) > a) + m.expectation(Z)), k), m.measurable(Y, k)),
    _fact(equal(_mean(Y(omega) * m.expectation(Z) / (1 + a**2)), m.expectation(Y) * m.expectation(Z) / (1 + a**2))),
    _fact(equal(norm(w) ** 2, _mean(norm(m.version(w)(omega)) ** 2))),
    _fact(norm(m.expectation(X)) <= norm(m.class_of(X)), p.square_integrable(X)),
)

TOPICS = {
    "numbers": _NUMBERS,
    "logic": _LOGIC,
    "linear algebra": _LINEAR,
    "sets": _SETS,
    "functions": _FUNCTIONS,
    "sequences": _SEQUENCES,
    "chance": _CHANCE,
}
FACTS = [(f"{topic} {number}", goal) for topic, goals in TOPICS.items() for number, goal in enumerate(goals, 1)]
