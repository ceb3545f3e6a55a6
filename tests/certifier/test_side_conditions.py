"""Each side condition of sets, projections, proximal points and subgradients, dropped in turn.

A case is a formula that holds at one instance, and a change of that instance which breaks one condition alone.
"""

from fractions import Fraction
from random import Random

import pytest
from flint import fmpq

from benchmarks.stress.evaluator import formulas
from benchmarks.stress.evaluator.reals import Real
from benchmarks.stress.evaluator.sampling import Sampler, Truth
from benchmarks.stress.evaluator.scope import Scope, World
from verify import properties as p
from verify.certifier import Function, Instance, NotCertified, Profile, Region
from verify.certifier.strictness import possibly, surely
from verify.certifier.truth import scope_of, truth
from verify.properties import unfold
from verify.terms import REAL, Map, Op, Subset, Term, as_term, body_at, euclidean, substitute
from verify.terms import build as b
from verify.terms.build import ball, equal, image, member, projection, prox, segment, subset

PLANE = euclidean(2)
g, h, r, t, x, y = map(b.variable, "ghrtxy")
f, f2 = (b.variable(name, Map(REAL, REAL)) for name in ("f", "f2"))
C, D = (b.variable(name, Subset(REAL)) for name in "CD")
u, v, w = (b.variable(name, PLANE) for name in "uvw")
B, F = b.variable("B", Subset(PLANE)), b.variable("F", Map(REAL, PLANE))


def q(*numbers):
    return tuple(None if n is None else fmpq(n) for n in numbers)


def curve(*coefficients, kinks=(), bends=(), amplitude=0):
    profile = Profile(q(*coefficients), tuple(q(*x) for x in bends), fmpq(amplitude), kinks=tuple(q(*x) for x in kinks))
    return Function((profile,), (q(1),))


def intervals(*sides):
    return Region(tuple((q(*side),) for side in sides))


SQUARE, VEE, CAP = curve(0, 0, 1), curve(0, 0, 0, kinks=[(0, 1)]), curve(0, 0, -1)
UNIT, APART = intervals((0, 1)), intervals((0, 1), (3, 4))
BASE = {
    g: 0,
    h: 1,
    r: 1,
    x: 0,
    y: 1,
    f: SQUARE,
    f2: CAP,
    C: UNIT,
    D: UNIT,
    u: q(0, 0),
    v: q(2, 2),
    w: q(1, 1),
    B: Region(((q(0, 1), q(0, 1)),)),
    F: Function(SQUARE.profiles, (q(1), q(1))),
}

CASES = {
    # sets.py
    "a ball's radius is not negative": (member(x, ball(0, r)), {r: -1}),
    "a point is within the radius": (member(y, ball(x, r)), {y: 2}),
    "a point of a segment is not past its end": (member(w, segment(u, v)), {w: q(3, 3)}),
    "nor before its start": (member(w, segment(u, v)), {w: q(-1, -1)}),
    "nor off its line": (member(w, segment(u, v)), {w: q(1, 0)}),
    "a point is in a box in every coordinate": (member(w, B), {w: q(1, 2)}),
    "a point is in one of the boxes": (member(y, D), {y: 2, D: APART}),
    "a preimage is in the set": (member(f(y), image(f, D)), {y: 2}),
    "a subset has every box covered": (subset(C, D), {C: APART}),
    "a subset does not bridge a gap": (subset(segment(x, y), D), {y: 4, D: APART}),
    "a segment has its start in a ball": (subset(segment(x, y), ball(0, r)), {x: -2}),
    "and its end": (subset(segment(x, y), ball(0, r)), {y: 2}),
    "a ball within a ball is no larger": (subset(ball(x, h), ball(0, r)), {h: 3}),
    "and is near enough": (subset(ball(x, h), ball(0, r)), {x: 1}),
    "every corner is in the ball": (subset(B, ball(u, 2)), {u: q(-1, 1)}),
    "a set within a ball is bounded": (subset(D, ball(0, r)), {D: intervals((0, None))}),
    "images need nested sets": (subset(image(f, C), image(f, D)), {C: APART}),
    "a convex set is one box": (p.convex_set(D), {D: APART}),
    "a convex image needs a convex set": (p.convex_set(image(f, D)), {D: APART}),
    "a nonempty ball": (p.nonempty_set(ball(x, r)), {r: -1}),
    "a nonempty image": (p.nonempty_set(image(f, ball(x, r))), {r: -1}),
    "a bounded set": (p.bounded_set(D), {D: intervals((None, 0))}),
    # nearest.py
    "a projection needs a point to project onto": (p.has_projection(ball(x, r)), {r: -1}),
    "onto an empty ball there is none": (projection(ball(x, r), y) <= 5, {r: -1}),
    "a projection stops at the upper end": (equal(projection(D, y), y), {y: 2}),
    "and at the lower end": (equal(projection(D, y), y), {y: -1}),
    "and at the end of a segment": (equal(projection(segment(u, v), w), w), {w: q(3, 3)}),
    "and at its start": (equal(projection(segment(u, v), w), w), {w: q(-1, -1)}),
    "and at a segment that is a point": (equal(projection(segment(u, v), w), w), {v: q(0, 0)}),
    "and at the sphere": (equal(projection(ball(x, r), y), y), {y: 2}),
    "it is in the nearest box": (projection(D, y) <= 1, {y: 3, D: APART}),
    "it is the only nearest point": (projection(D, y) <= 4, {y: 2, D: APART}),
    "a prox needs more than a flat objective": (p.has_prox(f, h), {f: CAP, h: "1/2"}),
    "on every piece": (p.has_prox(f, h), {f: curve(0, 0, 1, bends=[(5, -2)])}),
    "and a step that is not negative": (p.has_prox(f, h), {h: -1}),
    "a concave kink gives two proximal points": (prox(f, h, x) <= 9, {f: curve(0, 0, 0, kinks=[(0, -1)])}),
    "a wave moves the proximal point": (equal(prox(f, h, x), 0), {f: curve(0, 0, 1, amplitude=1)}),
    "a prox stays at a kink only while it is near": (equal(prox(f, h, x), 0), {f: VEE, x: 2}),
    "on either side": (equal(prox(f, h, x), 0), {f: VEE, x: -2}),
    # subgradients and minimizers
    "a subgradient's point is in the domain": (p.subgradient(f, x, g, on=D), {D: intervals((1, 2))}),
    "a subgradient is at most the right slope": (p.subgradient(f, x, g), {f: VEE, g: 2}),
    "and at least the left slope": (p.subgradient(f, x, g), {f: VEE, g: -2}),
    "a slope is a subgradient only under convexity": (p.subgradient(f, x, g), {f: CAP}),
    "a minimizer is in the domain": (p.minimizer(f, x, on=D), {D: intervals((1, 2))}),
    "a minimizer beats every box": (p.minimizer(f, y, on=C), {C: APART}, {C: intervals((1, 2))}),
}


def shown(formula, changes=()):
    values = {
        name: q(value) if isinstance(value, int | str) else value for name, value in (BASE | dict(changes)).items()
    }
    try:
        return truth(scope_of(Instance({}, values)), formula)
    except NotCertified:
        return None


@pytest.mark.parametrize("name", CASES)
def test_the_certifier_needs_each_condition(name):
    formula, broken, *sound = CASES[name]
    assert shown(surely(formula), *sound) is True
    assert shown(surely(formula), broken) is not True


@pytest.mark.parametrize(
    ("formula", "changes"),
    [
        (member(y, image(f, D)), {f: curve(0, 0, 0, amplitude=1)}),  # within the enclosure, but sin 1 < 1
        (member(f2(y), image(f, D)), {}),
        (subset(image(f2, D), image(f, D)), {}),
        (subset(D, image(f, D)), {f: curve(0, 0, 0, amplitude=1)}),
        (p.convex_set(image(F, D)), {}),  # off the line it is not known
        (p.closed_set(image(f, D)), {}),
        (p.has_projection(image(f, D)), {}),
        (projection(image(f, D), x) <= 9, {}),
    ],
)
def test_an_image_is_not_taken_for_its_enclosure(formula, changes):
    assert shown(surely(formula), changes) is not True


HOLE, TRUE, FALSE = 1 / x > 0, y > 0, y < 0  # x is 0


@pytest.mark.parametrize(
    ("formula", "value"),
    [
        (HOLE, None),
        (b.negation(HOLE), None),
        (b.all_of([HOLE, TRUE]), None),
        (b.all_of([HOLE, FALSE]), False),
        (b.any_of([HOLE, FALSE]), None),
        (b.any_of([HOLE, TRUE]), True),
        (b.implies(HOLE, FALSE), None),
        (b.implies(TRUE, HOLE), None),
        (b.implies(FALSE, HOLE), True),
        (b.negation(b.any_of([HOLE, FALSE])), None),
        (b.negation(b.implies(HOLE, FALSE)), None),
        (b.forall([t], b.implies(HOLE, FALSE)), None),
    ],
)
def test_an_undefined_relation_counts_neither_way(formula, value):
    assert (shown(surely(formula)) is True, shown(possibly(formula)) is False) == (value is True, value is False)


def weakenings(formula):
    """The formula without one conjunct or guard."""
    if formula.op is Op.AND:
        yield from (b.all_of(formula.args[:i] + formula.args[i + 1 :]) for i in range(len(formula.args)))
    if formula.op is Op.IMPLIES and formula.args[0].op is not Op.AND:
        yield formula.args[1]
    if formula.op in (Op.AND, Op.IMPLIES, Op.FORALL, Op.EXISTS):
        for i, part in enumerate(formula.args):
            yield from (Term(formula.op, (*formula.args[:i], x, *formula.args[i + 1 :])) for x in weakenings(part))


def with_candidate(formula, candidate):
    """A projection or prox that may not exist denotes some point, for which the candidate stands."""
    if formula.op in (Op.PROJECTION, Op.PROX):
        return b.function(t, candidate)(formula.args[-1])
    return Term(formula.op, tuple(with_candidate(arg, candidate) for arg in formula.args), formula.data)


def holds(formula):
    """By the independent evaluator, for a formula with no free variable. A witness that it misses does not exist."""
    scope = Scope(
        World({}, {}),
        Sampler(Random(0), 10, 10**6, hints=[(Real(Fraction(n, 2)),) for n in (-2, 0, 1, 2, 4)]),
        formulas.event,
    )
    return formulas.truth(scope, formula, Truth.FALSE) > Truth.UNKNOWN


ORIGIN, SPAN, PARABOLA = ball(0, 0), segment(0, 1), b.function(t, t**2)

# Statements that hold, then statements that fail, each with the candidate for its projection or prox.
DEFINITIONS = {
    "subgradient": (
        [p.subgradient(PARABOLA, 1, 4, on=SPAN)],
        [p.subgradient(PARABOLA, 2, 4, on=SPAN), p.subgradient(PARABOLA, 1, 1, on=SPAN)],
    ),
    "minimizer": (
        [p.minimizer(PARABOLA, 1, on=segment(1, 2))],
        [p.minimizer(PARABOLA, 0, on=segment(1, 2)), p.minimizer(PARABOLA, 1, on=SPAN)],
    ),
    "convex set": ([p.convex_set(SPAN)], []),
    "nonempty set": ([p.nonempty_set(ORIGIN)], [p.nonempty_set(ball(0, -1))]),
    "subset": ([subset(ORIGIN, SPAN)], [subset(SPAN, ORIGIN)]),
    "ball": ([member(1, ball(0, 1))], [member(2, ball(0, 1)), member(0, ball(0, -1))]),
    "segment": ([member(0, SPAN), member(1, SPAN)], [member(-1, SPAN), member(2, SPAN)]),
    "image": ([member(1, image(PARABOLA, SPAN))], [member(4, image(PARABOLA, SPAN))]),
    "projection": ([(p.has_projection(ORIGIN), 0)], [(p.has_projection(ORIGIN), t), (p.has_projection(SPAN), 0)]),
    "prox": ([(p.has_prox(PARABOLA, 2), t / 5)], [(p.has_prox(PARABOLA, 2), guess) for guess in (0, t / 3, t / 9, t)]),
}


@pytest.mark.parametrize("name", DEFINITIONS)
def test_a_definition_is_right_with_every_condition_and_wrong_without_any_one(name):
    true, false = DEFINITIONS[name]
    cases = [case if isinstance(case, tuple) else (case, 0) for case in true + false]
    meanings = [with_candidate(unfold(statement), candidate) for statement, candidate in cases]
    expected = [True] * len(true) + [False] * len(false)
    assert list(map(holds, meanings)) == expected
    for weakened in zip(*map(weakenings, meanings), strict=True):
        assert list(map(holds, weakened)) != expected


def test_a_bound_is_on_the_points_of_the_set_and_no_others():
    small, large = (body_at(unfold(p.bounded_set(region)), as_term(1)) for region in (SPAN, ball(0, 2)))
    assert holds(small) and not holds(large) and not any(map(holds, weakenings(small)))


def test_a_closed_set_holds_the_points_that_it_approaches_and_no_others():
    approached, conclusion = unfold(p.closed_set(SPAN)).args[1].args
    assert conclusion is member(x, SPAN)
    variants = [approached, *weakenings(approached)]
    found = [[holds(substitute(each, {x: as_term(point)})) for point in (1, 2)] for each in variants]
    assert found[0] == [True, False] and found[0] not in found[1:]
