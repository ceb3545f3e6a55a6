"""What the refuter finds and what it leaves alone. FALSE gives the lowest dimension in which each goal fails."""

import pytest
from flint import fmpq

from verify import properties as p
from verify.certifier import certify
from verify.refuter import Settings, harness, hunt, run_trials
from verify.terms import REAL, Goal, Map, Operator, Space, Subset, as_term, euclidean, substitute
from verify.terms import build as b
from verify.terms.build import equal, forall, gradient, infimum, inner, jacobian, member, norm, segment, subset

G, H = Space("G"), Space("H")
f, g, F = b.variable("f", Map(H, REAL)), b.variable("g", Map(H, REAL)), b.variable("F", Map(G, H))
phi = b.variable("φ", Map(REAL, REAL))
A, B = b.variable("A", Operator(H, H)), b.variable("B", Operator(G, H))
D, E = b.variable("D", Subset(G)), b.variable("E", Subset(H))
x, y, x0 = (b.variable(name, G) for name in ("x", "y", "x_0"))
u, v, w = (b.variable(name, H) for name in "uvw")
L, K, mu, alpha, s, t, r = (b.variable(name) for name in "LKμαstr")
KF, LF, Kf, Lf, lF, lf = (b.variable(name) for name in ("K_F", "L_F", "K_f", "L_f", "λ_F", "λ_f"))
h, FD = b.named("h", b.compose(f, F)), b.image(F, D)
LH = b.named("L", KF**2 * Lf + Kf * LF)
SHORT = fmpq(999, 1000)


def goal(*formulas):
    return Goal(formulas[:-1], formulas[-1])


def exp(a):
    return b.elementary("exp", a)


def log(a):
    return b.elementary("log", a)


def sqrt(a):
    return b.elementary("sqrt", a)


def step(point, size, function=f):
    return point - size * gradient(function, point)


def gap(point, function=f):
    return function(point) - infimum(f)


def remainder(function, start, end):
    return function(end) - function(start) - inner(gradient(function, start), end - start)


def unit_integral(body):
    return b.integral(b.function(t, body), 0, 1)


OUTER = p.bounded_derivative(F, KF, on=D), p.smooth(F, LF, on=D), p.smooth(f, Lf, on=FD)
LOCAL = p.bounded_set(D), member(x, D), *OUTER, norm(gradient(f, F(x))) <= Kf
RATE = b.named("q", 1 + LH * alpha**2 * lF * lf - 2 * alpha * lF * lf)
DESCENT = (
    *(p.bounded_set(D), member(x0, D), lF <= KF**2, lf <= Lf, *OUTER, p.conditioned(F, lF, on=D)),
    *(p.polyak_lojasiewicz(f, lf, on=FD), norm(gradient(f, F(x0))) <= Kf, alpha > 0, alpha < 2 / LH),
    subset(segment(x0, step(x0, alpha, h)), D),
)
ON_E = p.smooth(f, L, on=E), L > 0, member(u, E)
PATH = segment(u, step(u, alpha))
SMOOTH, CONVEX = p.smooth(f, L), p.convex(f)
ORTHONORMAL = equal(norm(u), 1), equal(norm(v), 1), equal(inner(u, v), 0)
UPPER_BOUND = forall([u, v], f(v) <= f(u) + inner(gradient(f, u), v - u) + L / 2 * norm(v - u) ** 2)
GRADIENT_BOUND = forall([v], norm(gradient(f, v)) <= K)
FORM_BOUND = forall([v], inner(v, A(v)) >= mu * norm(v) ** 2)
UNATTAINED = L > 0, SMOOTH, forall([v], f(v) > infimum(f))


def prop22(constant, convex=True):
    shape = [p.convex_set(D)] * convex
    return goal(*shape, *OUTER, p.bounded_derivative(f, Kf, on=FD), p.smooth(h, constant, on=D))


def composite_step(share):
    constant = KF**2 * Lf + share * Kf * LF
    given = p.bounded_derivative(F, KF), p.smooth(F, LF), p.bounded_derivative(f, Kf), p.smooth(f, Lf), constant > 0
    return goal(*given, h(step(x, 1 / constant, h)) <= h(x) - norm(gradient(h, x)) ** 2 / (2 * constant))


PROPOSITIONS = {
    "prop12": goal(
        *(p.smooth(F, L, on=D), L > 0, subset(segment(x, y), D)),
        equal(F(y) - F(x), unit_integral(jacobian(F, x + t * (y - x))(y - x))),
    ),
    "prop13": goal(p.bounded_set(E), *ON_E[:2], b.exists(K, p.bounded_derivative(f, K, on=E))),
    "prop14": goal(*ON_E, subset(segment(u, v), E), norm(remainder(f, u, v)) <= L / 2 * norm(v - u) ** 2),
    "prop15": goal(
        *ON_E, p.bounded_below(f), subset(segment(u, step(u, 1 / L)), E), norm(gradient(f, u)) ** 2 / 2 <= L * gap(u)
    ),
    "prop17": goal(
        *(mu > 0, mu <= L, alpha > 0, alpha < 2 / L, p.polyak_lojasiewicz(f, mu, on=PATH), p.smooth(f, L, on=PATH)),
        gap(step(u, alpha)) <= (1 + L * alpha**2 * mu - 2 * alpha * mu) * gap(u),
    ),
    "prop21": goal(
        *(p.conditioned(F, lF, on=D), p.polyak_lojasiewicz(f, lf, on=FD), member(x, D)),
        norm(gradient(h, x)) ** 2 / 2 >= lf * lF * gap(x, h),
    ),
    "prop22": prop22(LH),
    "prop23": goal(*LOCAL, subset(segment(x, y), D), norm(remainder(h, x, y)) <= LH / 2 * norm(y - x) ** 2),
    "prop24": goal(*LOCAL, subset(segment(x, step(x, 1 / LH, h)), D), norm(gradient(h, x)) ** 2 / 2 <= LH * gap(x, h)),
    "prop25": goal(*DESCENT, gap(step(x0, alpha, h), h) <= RATE * gap(x0, h)),
}

TRUE = {
    "Cauchy-Schwarz": goal(inner(u, v) <= norm(u) * norm(v)),
    "Bessel": goal(*ORTHONORMAL, inner(w, u) ** 2 + inner(w, v) ** 2 <= norm(w) ** 2),
    "tangent of exp": goal(1 + s <= exp(s)),
    "product of exps": goal(equal(exp(s) * exp(t), exp(s + t))),
    "strictly rising exp": goal(s > 1, t > 0, exp(-s * t) < exp(-t)),
    "Taylor": goal(s >= 0, s <= fmpq(1, 10000), log(1 + s) <= s - s**2 / 2 + s**3 / 3),
    "conjugate": goal(s >= 0, s < 1, equal(1 / (1 - sqrt(s)), (1 + sqrt(s)) / (1 - s))),
    "operator norm": goal(norm(B(x)) <= norm(B) * norm(x)),
    "norm of adjoint": goal(equal(norm(b.adjoint(B)), norm(B))),
    "semidefinite form": goal(p.positive_semidefinite(A), inner(A(u), v) ** 2 <= inner(A(u), u) * inner(A(v), v)),
    "composite step": composite_step(1),
    "unattained, convex": goal(*UNATTAINED, CONVEX, f(step(u, 1 / L)) < f(u)),
    "written upper bound": goal(L > 0, UPPER_BOUND, f(step(u, 1 / L)) <= f(u) - norm(gradient(f, u)) ** 2 / (2 * L)),
    "written gradient bound": goal(GRADIENT_BOUND, f(u) - f(w) <= K * norm(u - w)),
    "written form bound": goal(mu > 0, FORM_BOUND, norm(A(u)) >= mu * norm(u)),
    "growth": goal(p.strongly_convex(f, mu), p.minimizer(f, v), f(u) - f(v) >= mu / 2 * norm(u - v) ** 2),
    "fundamental theorem": goal(
        forall([t], b.differentiable_at(phi, t), [member(t, segment(s, r))]),
        b.integrable(b.function(t, gradient(phi, t)), s, r),
        equal(b.integral(b.function(t, gradient(phi, t)), s, r), phi(r) - phi(s)),
    ),
    "sum of convex": goal(CONVEX, p.convex(g), p.convex(b.function(u, f(u) + g(u)))),
    "powers": goal(s > 0, equal(s**t * s**r, s ** (t + r))),
    "coordinates": goal(b.maximum(s, t) - b.minimum(s, t) <= sqrt(2) * norm(b.coordinates(s, t)) + b.PI - 3),
    "columns": goal(equal(b.compose(b.identity(H), b.column(u))(s) + b.zero(H), s * u)),
    "ball": goal(member(u, b.ball(v, r)), norm(u) <= norm(v) + r),
}

ERRATA = {
    "E1": goal(*DESCENT, b.all_of([RATE > 0, RATE < 1])),
    "E3": goal(
        *PROPOSITIONS["prop24"].hypotheses,
        equal(
            inner(gradient(h, x), -(1 / LH) * gradient(h, x))
            + (KF**2 * Lf + norm(gradient(f, F(x))) * LF) / 2 * norm(1 / LH * gradient(h, x)) ** 2,
            -(norm(gradient(h, x)) ** 2) / (2 * LH),
        ),
    ),
    "E4": goal(*DESCENT, member(x, D), gap(step(x, alpha, h), h) <= RATE * gap(x, h)),
    "E7": goal(p.smooth(f, 0), p.linear(f)),
    "prop22 without a square": prop22(KF * Lf + Kf * LF),
    "prop22 without a term": prop22(KF**2 * Lf),
    "prop22 0.1% short": prop22(SHORT * LH),
    "prop22 on any set": prop22(LH, convex=False),
}

plane = [b.variable(name, euclidean(2)) for name in "ab"]
wide = b.function(x, f(B(x)))

FALSE = {
    "strict Cauchy-Schwarz": (1, goal(norm(u) * norm(v) > 0, inner(u, v) < norm(u) * norm(v))),
    "strict at a root": (1, goal(equal(s**2, 2), s > 0, s * sqrt(2) < 2)),
    "end of a range": (1, goal(L > 0, mu > 0, alpha > 0, alpha <= 2 / L, 1 + L * mu * alpha**2 - 2 * mu * alpha < 1)),
    "range too wide": (1, goal(mu > 0, alpha >= 0, alpha <= 8 / (5 * mu), exp(-alpha * mu) <= 1 - alpha * mu / 2)),
    "below 1e-12": (1, goal(s >= 0, s <= fmpq(1, 10000), log(1 + s) <= s - s**2 / 2 + s**3 / 4)),
    "below 1e-30": (1, goal(s >= 0, s <= fmpq(1, 10**12), exp(s) <= 1 + s + s**2 / 2)),
    "large scale": (1, goal(s > 0, s**2 <= 10**8 * s + 1)),
    "negative square": (1, goal(t**2 > 0, norm(t * u) / t >= 0)),
    "no variables": (1, goal(b.PI <= as_term(fmpq(314, 100)))),
    "negative infimum": (1, goal(CONVEX, p.bounded_below(f), gap((u + v) / 2) <= (f(u) + f(v) - infimum(f)) / 2)),
    "unattained": (1, goal(*UNATTAINED, f(step(u, 1 / L)) < f(u))),
    "composite step 0.1% short": (1, composite_step(SHORT)),
    "step leaves the set": (1, goal(p.convex_set(E), *ON_E, f(step(u, 1 / L)) <= f(u))),
    "step 0.05% long": (
        1,
        goal(
            *(L > 0, alpha >= 0, alpha <= fmpq(2001, 1000) / L, CONVEX, SMOOTH),
            norm(step(u, alpha) - step(v, alpha)) <= norm(u - v),
        ),
    ),
    "no distance": (1, goal(p.strongly_convex(f, mu), r >= 0, norm(u - v) >= r, remainder(f, u, v) > 0)),
    "minimizer": (1, goal(p.strongly_convex(f, mu), p.minimizer(f, v), f(u) - f(v) >= mu * norm(u - v) ** 2)),
    "stationary point": (1, goal(SMOOTH, p.bounded_below(f), equal(gradient(f, u), 0), p.minimizer(f, u))),
    "given by an equation": (1, goal(SMOOTH, equal(v, step(u, exp(s))), f(v) <= f(u))),
    "written upper bound": (1, goal(L > 0, UPPER_BOUND, norm(gradient(f, u) - gradient(f, w)) <= L * norm(u - w))),
    "written gradient bound": (1, goal(GRADIENT_BOUND, f(u) - f(w) <= SHORT * K * norm(u - w))),
    "written form bound": (1, goal(FORM_BOUND, norm(A(u)) ** 2 >= mu**2 * norm(u) ** 2)),
    "integral": (1, goal(SMOOTH, equal(f(v) - f(u), unit_integral(inner(gradient(f, u + t * v), v - u))))),
    "integral of exp": (1, goal(unit_integral(exp(s * t)) <= exp(s / 2))),
    "reversed limits": (
        1,
        goal(forall([t], phi(t) >= 0, [member(t, segment(s, r))]), b.integral(phi, s, r) >= 0),
    ),
    "point of an image": (1, goal(member(u, FD), member(x, D), equal(u, F(x)))),
    "segment in any set": (1, goal(member(x, D), member(y, D), subset(segment(x, y), D))),
    "convex is not bounded": (1, goal(CONVEX, p.bounded_below(f))),
    "PL constant of a formula": (1, goal(p.strongly_convex(f, mu), p.polyak_lojasiewicz(b.function(u, f(u) / 2), mu))),
    "not symmetric": (2, goal(p.coercive(A, mu), inner(A(u), v) ** 2 <= inner(A(u), u) * inner(A(v), v))),
    "not symmetric, bounded": (2, goal(p.coercive(A, mu), norm(A) <= K, norm(A(u)) ** 2 <= K * inner(u, A(u)))),
    "wide operator": (2, goal(p.conditioned(B, mu), norm(B(x)) ** 2 >= mu * norm(x) ** 2)),
    "wide model": (2, goal(p.conditioned(B, s), p.strongly_convex(f, mu), p.strongly_convex(wide, s * mu))),
    "the plane": (2, goal(*(equal(norm(a), 1) for a in plane), norm(inner(*plane)) > 0)),
    "Parseval": (3, goal(*ORTHONORMAL, equal(inner(w, u) ** 2 + inner(w, v) ** 2, norm(w) ** 2))),
    "three directions": (
        3,
        goal(
            *(equal(norm(a), 1) for a in (u, v, w)),
            inner(u, v) ** 2 + inner(v, w) ** 2 + inner(w, u) ** 2 >= fmpq(3, 4),
        ),
    ),
}


def refuted(claim, seed=0):
    settings = Settings(seed=seed)
    return run_trials(claim, settings).counterexample or hunt(claim, settings, float("inf")).counterexample


@pytest.mark.parametrize("name", PROPOSITIONS | TRUE)
def test_true_goals_are_well_tested_and_never_refuted(name):
    trials = run_trials((PROPOSITIONS | TRUE)[name], Settings())
    assert trials.counterexample is None
    assert trials.run == Settings().trials
    assert trials.admissible >= trials.run // 20
    if name != "prop13":  # it has no sides
        assert (0.9 if name in TRUE else 0.99) <= trials.tightest_ratio <= 1
        assert trials.tightest


@pytest.mark.parametrize("seed", range(2))
@pytest.mark.parametrize("name", ERRATA)
def test_errata_and_mutants_are_refuted_on_the_line(name, seed):
    assert refuted(ERRATA[name], seed).dimension == 1


@pytest.mark.parametrize("name", FALSE)
def test_false_goals_are_refuted_in_their_lowest_dimension(name):
    dimension, claim = FALSE[name]
    found = refuted(claim)
    assert found.dimension == dimension
    assert certify(claim, found.instance) == found


def test_counterexamples_are_shrunk_to_simple_numbers():
    found = refuted(goal(SMOOTH, norm(gradient(f, u)) ** 2 <= L * gap(u)))
    assert dict(found.values)["L"] == "1"
    assert {found.left, found.right} == {"1", "1/2"}


def test_names_and_the_order_of_hypotheses_do_not_change_the_trials():
    claim = PROPOSITIONS["prop23"]
    names = {old: b.variable(new, old.sort) for old, new in ((x, "z"), (y, "a"), (f, "Z"), (KF, "c"), (D, "S"))}
    other = goal(*(substitute(formula, names) for formula in (*claim.hypotheses[::-1], claim.conclusion)))
    assert run_trials(other, Settings()).admissible == run_trials(claim, Settings()).admissible


def test_irrelevant_hypotheses_cost_no_trials():
    rare = [c * c * c + c > 8 for c in map(b.variable, "abcdefgh")]
    trials = run_trials(goal(*rare, p.strongly_convex(g, 1), p.smooth(g, 1), s <= s * s + 1), Settings())
    assert trials.admissible == trials.run


def test_a_seed_fixes_the_result():
    claim = PROPOSITIONS["prop17"]
    assert run_trials(claim, Settings(seed=5)) == run_trials(claim, Settings(seed=5))
    assert run_trials(claim, Settings(seed=5)) != run_trials(claim, Settings(seed=-6))


@pytest.mark.parametrize("count", [0, 1, 7, 9001])
def test_the_number_of_trials_is_as_asked(count):
    assert run_trials(TRUE["Cauchy-Schwarz"], Settings(trials=count, digits=5, max_dim=6)).run == count


def test_the_largest_dimension_is_respected():
    assert run_trials(FALSE["Parseval"][1], Settings(max_dim=2)).counterexample is None


def test_impossible_settings_are_refused():
    with pytest.raises(ValueError, match="at least 1"):
        Settings(max_dim=0)


def test_no_admissible_trial_is_said_plainly():
    trials = run_trials(goal(p.strongly_convex(f, mu), SMOOTH, L < mu, f(u) <= 0), Settings())
    assert (trials.admissible, trials.tightest_ratio, trials.tightest, trials.counterexample) == (0, None, (), None)
    assert "no trial met the hypotheses" in trials.note


def test_what_cannot_be_evaluated_is_named():
    claim = goal(gradient(b.function(t, gradient(phi, t)), s) <= 0)
    for trials in run_trials(claim, Settings()), hunt(claim, Settings(), 1):
        assert trials.run == 0
        assert "cannot be differentiated" in trials.note


def test_a_hunt_ends_by_itself_or_when_it_has_no_time():
    claim = TRUE["tangent of exp"]
    trials = hunt(claim, Settings(), float("inf"))
    assert trials.admissible > 10 * Settings().trials
    assert trials.counterexample is None
    assert hunt(claim, Settings(), 0).run == 0


def test_a_hypothesis_beyond_the_certifier_is_named_and_never_assumed():
    trials = hunt(goal(forall([t], exp(t) + s > t), s >= 0), Settings(), float("inf"))
    assert trials.counterexample is None
    assert "was not certified (the hypothesis for all t" in trials.note


def test_an_unrelated_hypothesis_that_fails_admits_no_trial():
    assert run_trials(goal(exp(t) < 0, s <= s * s + 1), Settings()).admissible == 0


def test_dimensions_left_to_a_hunt_are_tried_when_no_trial_is_admissible(monkeypatch):
    monkeypatch.setattr(harness, "_spread", lambda samplers: samplers[:1])
    plane = equal(norm(x), 1), equal(norm(y), 1), equal(inner(x, y), 0)
    assert run_trials(goal(*plane, norm(x + y) <= 2), Settings()).admissible >= 200
