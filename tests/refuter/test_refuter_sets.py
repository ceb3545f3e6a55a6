"""Projections, proximal points, subgradients and finite sums: each slip is refuted, and its correction is not."""

import json

import pytest
from flint import fmpq

from verify import properties as p
from verify.engine.explaining.reasons import CHECKED
from verify.engine.instances import shown
from verify.evidence.records import Archive, counterexample_record
from verify.refuter import Settings, hunt, run_trials
from verify.terms import REAL, Goal, Map, Space, Subset
from verify.terms import build as b
from verify.terms.build import equal, function, gradient, implies, inner, member, natural, norm, prox

H, HALF = Space("H"), fmpq(1, 2)
a, s, t, h, i, j, k, n, L, M, mu = (b.variable(name) for name in "asthijknLMμ")
u, x, y, z, g, d = (b.variable(name, H) for name in "uxyzgd")
C, f, r = b.variable("C", Subset(H)), b.variable("f", Map(H, REAL)), b.variable("r", Map(H, REAL))
fs, xs, gs = b.sequence("f", Map(H, REAL)), b.sequence("x", H), b.sequence("g", H)
ws, Ls, steps = b.sequence("w"), b.sequence("L"), b.sequence("α")


def P(point):
    return b.projection(C, point)


def sq(value):
    return norm(value) ** 2


def total(body):
    return b.finite_sum(function(i, body), 1, n)


def each(body):
    return b.forall([i], body, [natural(i), i >= 1, i <= n])


def always(body):
    return b.forall([k], body, [natural(k)])


CLOSED = p.closed_set(C), p.nonempty_set(C)
CONVEX = *CLOSED, p.convex_set(C)
SUB = p.convex(f), p.subgradient(f, x, g)
TWO = *SUB, p.subgradient(f, y, d)
COUNT = natural(n), n >= 1
MEAN = b.named("F", function(u, total(fs(i)(u)) / n))
COMPOSITE = b.named("F", function(u, f(u) + r(u)))
ABSOLUTE = function(s, norm(s))
DESCENT = always(equal(xs(k + 1), P(xs(k) - h * gradient(f, xs(k))))), natural(j), member(xs(0), C), *CONVEX
METHOD = (
    *(p.convex(f), always(p.subgradient(f, xs(k), gs(k))), natural(j)),
    always(equal(xs(k + 1), P(xs(k) - steps(k) * gs(k)))),
    *(always(equal(steps(k), 1 / b.elementary("sqrt", k + 1))), always(steps(k) > 0)),
    *(always(norm(gs(k)) <= M), *CONVEX, member(z, C)),
)
PROXIMAL = p.convex(f), h > 0, always(equal(xs(k + 1), prox(f, h, xs(k)))), natural(j)
PROGRESS = sq(xs(j) - z) - 2 * steps(j) * (f(xs(j)) - f(z))

# The hypotheses that the slip forgets, those that it keeps, its claim, and the right claim if that differs.
SLIPS = {
    "a point outside the set": ([member(z, C)], CONVEX, norm(P(x) - z) <= norm(x - z)),
    "a set that is not convex": ([p.convex_set(C)], CLOSED, norm(P(x) - P(y)) <= norm(x - y)),
    "an obtuse angle without convexity": ([p.convex_set(C)], (*CLOSED, member(z, C)), inner(x - P(x), z - P(x)) <= 0),
    "Pythagoras as an equation": (
        *([], (*CONVEX, member(z, C))),
        *(equal(sq(P(x) - z) + sq(x - P(x)), sq(x - z)), sq(P(x) - z) + sq(x - P(x)) <= sq(x - z)),
    ),
    "a linear projection": ([], CONVEX, equal(P(x + y), P(x) + P(y)), equal(P(P(x)), P(x))),
    "a projection onto a ball": ([], [a > 0], equal(norm(b.projection(b.ball(z, a), x) - z), a), a >= 0),
    "a projection onto a segment": ([], [], norm(b.projection(b.segment(y, z), x)) <= norm(x), sq(x) >= 0),
    "one direction of a characterisation": (
        *([member(y, C)], CONVEX),
        implies(b.forall([z], inner(x - y, z - y) <= 0, [member(z, C)]), equal(y, P(x))),
    ),
    "a constrained minimum with no slope": (
        *([], (*CONVEX, p.convex(f), member(z, C))),
        implies(p.minimizer(f, x, on=C), equal(gradient(f, x), 0)),
        implies(p.minimizer(f, x, on=C), inner(gradient(f, x), z - x) >= 0),
    ),
    "a bound that is not squared": (
        *([], (*CONVEX, *SUB, h > 0, M > 0, member(x, C), member(z, C), norm(g) <= M)),
        *(sq(P(x - h * g) - z) <= sq(x - z) - 2 * h * (f(x) - f(z)) + h**2 * bound for bound in (M, M**2)),
    ),
    "a unique subgradient": ([p.differentiable(f)], (*SUB, p.subgradient(f, x, d)), equal(g, d)),
    "Lipschitz subgradients": ([], (*TWO, p.lipschitz(f, L)), norm(g - d) <= L * norm(x - y), norm(g - d) <= 2 * L),
    "a zero subgradient at a minimum": ([], (*SUB, p.minimizer(f, x)), equal(g, 0), p.subgradient(f, x, 0 * g)),
    "strictly monotone subgradients": ([], (*TWO, b.unequal(x, y)), inner(g - d, x - y) > 0, inner(g - d, x - y) >= 0),
    "a subgradient that descends": ([], (*SUB, p.minimizer(f, x), h > 0), f(x - h * g) <= f(x), f(x - h * g) >= f(x)),
    "bounded subgradients": (
        *([], (p.convex(f), b.forall([x, g], norm(g) <= M, [p.subgradient(f, x, g)]), M > 0)),
        *(p.lipschitz(f, M / 2), p.lipschitz(f, M)),
    ),
    "a convex function is differentiable": ([], [p.convex(f)], p.differentiable(f), p.continuous(f)),
    "strict convexity": ([], [p.continuously_differentiable(f), p.convex(f)], p.strictly_convex(f), p.convex(f)),
    "strict is not strong": ([], [p.strictly_convex(f), p.continuous(f)], p.strongly_convex(f, 1), p.convex(f)),
    "a prox without convexity": ([p.convex(f)], [h > 0], norm(prox(f, h, x) - prox(f, h, y)) <= norm(x - y)),
    "a prox without its step": (
        *([], (p.convex(f), h > 0)),
        *(p.subgradient(f, prox(f, h, x), (x - prox(f, h, x)) / scale) for scale in (1, h)),
    ),
    "soft thresholding": (
        *([], (h > 0, t >= 0)),
        *(equal(prox(ABSOLUTE, h, t), t - h), equal(prox(ABSOLUTE, h, t), b.maximum(t - h, 0))),
    ),
    "a fixed point with the wrong sign": (
        *([], (p.convex(f), p.smooth(f, L), p.convex(r), h > 0, p.minimizer(COMPOSITE, x))),
        *(equal(prox(r, h, x + way * h * gradient(f, x)), x) for way in (1, -1)),
    ),
    "projected descent with a long step": (
        *([h * L <= 2], (*DESCENT, p.smooth(f, L), h > 0)),
        f(xs(j + 1)) <= f(xs(j)),
    ),
    "the subgradient method": (
        *([], METHOD),
        *(sq(xs(j + 1) - z) <= PROGRESS + steps(j) ** 2 * M**2 / scale for scale in (2, 1)),
    ),
    "the proximal point method": (
        *([], PROXIMAL),
        *(f(xs(j + 1)) <= f(xs(j)) - scale * sq(xs(j + 1) - xs(j)) / h for scale in (2, 1)),
    ),
    "the gradient of a mean": (
        *([], (*COUNT, each(p.differentiable(fs(i))))),
        *(sq(gradient(MEAN, x)) <= total(sq(gradient(fs(i), x))) / scale for scale in (n**2, n)),
    ),
    "the smoothness of a mean": ([], (*COUNT, each(p.smooth(fs(i), L))), p.smooth(MEAN, L / n), p.smooth(MEAN, L)),
    "a constant for each summand": (
        *([], (*COUNT, each(p.smooth(fs(i), Ls(i))))),
        *(p.smooth(MEAN, Ls(1)), p.smooth(MEAN, total(Ls(i)) / n)),
    ),
    "strong convexity of a mean": (
        *([], (*COUNT, each(p.strongly_convex(fs(i), mu)))),
        *(p.strongly_convex(MEAN, n * mu), p.strongly_convex(MEAN, mu)),
    ),
    "every summand is least at the minimizer": (
        *([], (*COUNT, each(p.convex(fs(i))), each(p.smooth(fs(i), L)), p.minimizer(MEAN, x))),
        *(each(equal(gradient(fs(i), x), 0)), equal(total(gradient(fs(i), x)), 0)),
    ),
    "the mean of the infima": (
        *([], (*COUNT, each(p.bounded_below(fs(i))), p.minimizer(MEAN, x))),
        *(MEAN(x) <= total(b.infimum(fs(i))) / n, MEAN(x) >= total(b.infimum(fs(i))) / n),
    ),
    "Jensen with negative weights": (
        *([each(ws(i) >= 0)], (*COUNT, p.convex(f), equal(total(ws(i)), 1))),
        f(total(ws(i) * xs(i))) <= total(ws(i) * f(xs(i))),
    ),
    "subgradients of the summands": (
        *([], (*COUNT, each(p.convex(fs(i))), each(p.subgradient(fs(i), x, gs(i))))),
        *(p.subgradient(MEAN, x, total(gs(i)) / scale) for scale in (1, n)),
    ),
    "a bound on every summand's gradient": (
        *([], (*COUNT, b.forall([u, i], norm(gradient(fs(i), u)) <= M, [natural(i), i >= 1, i <= n]))),
        *(norm(gradient(MEAN, x)) <= M / n, norm(gradient(MEAN, x)) <= M),
    ),
    "a bound on the variance": (
        *([], (*COUNT, b.forall([u], total(sq(gradient(fs(i), u) - gradient(MEAN, u))) / n <= s**2))),
        *(total(sq(gradient(fs(i), x))) / n <= sq(gradient(MEAN, x)) + s**2 / scale for scale in (2, 1)),
    ),
    "a composite with a kink": (
        *([], (p.convex(r), p.minimizer(function(u, sq(u - y) + r(u)), x), p.subgradient(r, x, g))),
        *(equal(g, 2 * (y - x)), p.subgradient(r, x, 2 * (y - x))),
    ),
    "a tangent inequality on a set": (
        *([], (*CONVEX, b.forall([x, y], f(y) >= f(x) + inner(gradient(f, x), y - x), [member(x, C), member(y, C)]))),
        *(p.convex(f), p.convex(f, on=C)),
    ),
    "a half-line": ([], (*CONVEX, p.minimizer(f, x, on=C), p.strongly_convex(f, 1)), f(x) <= f(y), member(x, C)),
    "positive steps": ([], (b.forall([k], 1 / k > 0, [natural(k), k >= 1]), a > 0), a >= 1, a >= 0),
    "terms that keep their sign": (
        *([], (always(equal(ws(k + 1), ws(k) / 2)), always(ws(k) >= 0))),
        *(ws(0) <= ws(1), ws(1) <= ws(0)),
    ),
}


@pytest.mark.parametrize("name", SLIPS)
def test_a_slip_is_refuted_explained_exported_and_replayed(name, capsys):
    _, kept, claim, *_ = SLIPS[name]
    goal = Goal(tuple(kept), claim)
    found = run_trials(goal, Settings()).counterexample or hunt(goal, Settings(), 10).counterexample
    assert found.dimension == 1
    report = shown(found)
    assert bool(report.holds) == bool(found.case.hypotheses)
    assert all(why != CHECKED for what, why in report.holds if "u ∈ H" not in what)
    exec(report.script, {})
    assert capsys.readouterr().out.splitlines()[-1].startswith("is false: ")
    stored = Archive({"": json.loads(counterexample_record(found).text)})
    assert stored.counterexample("").values == found.values


@pytest.mark.parametrize("name", SLIPS)
def test_its_correction_is_tested_and_stands(name):
    forgotten, kept, *_, claim = SLIPS[name]
    trials = run_trials(Goal((*forgotten, *kept), claim), Settings(trials=300, max_dim=2))
    assert trials.counterexample is None
    assert trials.admissible >= 10
