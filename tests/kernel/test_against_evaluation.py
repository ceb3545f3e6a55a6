"""The normal form and the enclosures agree with the stress run's evaluator, given facts that are true at the point."""

from collections import Counter
from contextlib import suppress
from fractions import Fraction
from math import floor, prod

from flint import fmpq
from hypothesis import given, settings
from hypothesis import strategies as st

from benchmarks.stress.evaluator import linear, worlds
from benchmarks.stress.evaluator.formulas import event, truth
from benchmarks.stress.evaluator.reals import OutOfRange, Real, Undefined, Unknown
from benchmarks.stress.evaluator.sampling import Exhausted, Sampler, Truth
from benchmarks.stress.evaluator.scope import Scope
from benchmarks.stress.generator.subterms import Subterms
from verify.kernel import intervals
from verify.kernel.algebra import Algebra
from verify.kernel.atoms import Atoms
from verify.kernel.enclosure import Enclosures, holds_on_box, slope
from verify.kernel.polynomial import TooLarge
from verify.properties import differentiable, self_adjoint
from verify.prover.reify import Reifier
from verify.terms import OUTCOMES, REAL, Map, Op, Operator, Space, as_term, euclidean, value_at
from verify.terms import build as m
from verify.terms.ops import ELEMENTARY_NAMES
from verify.terms.sorts import spaces_of

H = Space("H")
LETTERS = a, b, c = [m.variable(name) for name in "abc"]
NO_OPINION = Undefined, Unknown, OutOfRange, Exhausted, TooLarge, intervals.Undefined
EXPONENTS = [2, 3, -1, -2, fmpq(1, 2), fmpq(-3, 2), fmpq(1, 3)]


class Clashing(Subterms):
    """Its binders reuse the names of free letters, and of the normal form's placeholders."""

    def new_name(self, stem):
        return self.rng.choice(["a", "b", "u", "#", "#′"]) if stem == "u" else super().new_name(stem)

    def term(self, sort, depth):
        if depth > 0 and isinstance(sort, Space | Operator) and self.rng.random() < 0.2:
            return super().term(sort, depth - 1) / prod(self.shifted_letters())
        return super().term(sort, depth)


def any_term(rng):
    space = rng.choice([H, H, euclidean(2), REAL])
    terms = Clashing(rng, [a + b + c], space)
    sort = rng.choice([REAL, REAL, space])
    match rng.randrange(8):
        case 0:
            return m.norm(terms.term(rng.choice([sort, Operator(space, space)]), 2))
        case 1:
            return m.jacobian(terms.function(Map(space, sort), 2), terms.term(space, 1))(terms.term(space, 0))
        case 2:
            limits = (rng.choice([0, -1, b, b - 1, 1 + c, 2 * c]) for _ in range(2))
            return rng.choice([m.finite_sum, m.finite_sum, m.integral])(terms.function(Map(REAL, sort), 2), *limits)
        case 3:
            forecast = m.conditional(terms.function(Map(OUTCOMES, REAL), 1), terms.term(REAL, 0))(m.OUTCOME)
            return m.expectation(m.function(m.OUTCOME, forecast * terms.function(Map(OUTCOMES, sort), 2)(m.OUTCOME)))
        case 4:
            return m.gradient(m.function(a, elementary_term(rng, 2)), rng.choice([a, c, b + 1, a * c]))
        case 5:
            inside = m.finite_sum(m.function(a, elementary_term(rng, 2)), 1, rng.choice([2, b, b + 1]))
            return m.finite_sum(m.function(b, rng.choice([inside, m.function(c, inside * c)(a)])), 0, 2)
    return terms.term(sort, 3)


def elementary_term(rng, depth):
    if depth <= 0:
        return rng.choice([a, b, a - rng.randint(-3, 3), b - rng.randint(-3, 3), as_term(rng.randint(-3, 3))])
    p, q = (elementary_term(rng, depth - rng.randint(1, 2)) for _ in "pq")
    shifted = prod(Subterms(rng, [a + b], REAL).shifted_letters())
    functions = [m.norm(p), m.maximum(p, q), m.minimum(p, q), m.elementary(rng.choice(ELEMENTARY_NAMES), p)]
    return rng.choice([p + q, p - q, p * q, p / q, p / shifted, p ** rng.choice([*EXPONENTS, q]), *functions])


def scope_for(rng, *terms):
    spaces = dict.fromkeys(space for term in terms for part in term.subterms() for space in spaces_of(part.sort))
    letters = sorted({x for term in terms for x in term.free}, key=lambda x: (x.name, str(x.sort)))
    return Scope(worlds.redrawn(rng, worlds.empty_world(rng, list(spaces)), letters), Sampler(rng, 5, 3000), event)


def true_facts(rng, scope, term):
    """Most of the signs of its parts, some of their values, and the properties that the normal form can use."""
    opened = [value_at(*part.args) for part in term.subterms() if part.op in (Op.GRADIENT, Op.JACOBIAN)]
    for part in reversed(dict.fromkeys(part for whole in (term, *opened) for part in whole.subterms())):
        if not part.free or not part.free <= term.free or rng.random() < 0.15:
            continue
        facts = []
        if part.sort == REAL:
            facts = [part > 0, part < 0] * 3 + [part >= 0, m.negation(part > 0), m.unequal(part, 0), m.equal(part, a)]
        elif part.op is Op.VARIABLE and isinstance(part.sort, Map) and not m.is_sequence(part):
            facts = [differentiable(part)] * (part.sort.domain != OUTCOMES)
        elif part.op is Op.VARIABLE and isinstance(part.sort, Operator) and part.sort.domain == part.sort.codomain:
            facts = [self_adjoint(part)]
        rng.shuffle(facts)
        yield from [fact for fact in facts if truth(scope, fact, Truth.FALSE) > Truth.UNKNOWN][:1]


def informed(rng, scope, term):
    algebra = Algebra(Atoms())
    for fact in true_facts(rng, scope, term):
        algebra = algebra.knowing(fact)
    return algebra


def compare_normal_form(rng):
    term = any_term(rng)
    scope = scope_for(rng, term, a)
    expected, algebra = scope.value(term), informed(rng, scope, term)
    normal = Reifier(algebra.atoms).term(algebra.value(term), term.sort)
    assert linear.is_zero(linear.minus(scope.value(normal), expected)), (term, normal)


def exact(number):
    return fmpq(number.numerator, number.denominator)


def assert_inside(interval, value, term):
    for end, side in zip(interval, (1, -1), strict=True):
        assert end.infinite == -side or side * (value - Real(Fraction(str(end.value)))).sign >= 0, term


def compare_enclosure(rng):
    term = elementary_term(rng, rng.randint(1, 3))
    scope, bounds, box = scope_for(rng, term, a + b), [], {}
    expected, algebra = scope.scalar(term), informed(rng, scope, term)
    for letter in a, b:
        width = Fraction(1, rng.choice([1, 7, 50]))
        lower = floor(scope.scalar(letter).value / width) * width
        if (coordinate := algebra.value(letter).as_atom()) is not None:
            bounds += [letter >= exact(lower), letter <= exact(lower + width)]
            box[coordinate] = intervals.Interval(*(intervals.End(0, exact(x)) for x in (lower, lower + width)))
    false = {1: term <= 0, 0: rng.choice([term < 0, term > 0]), -1: term >= 0}[expected.sign]
    for moves in [m.TRUE], *([direction, m.TRUE, m.TRUE] for direction in (a, -a, b, -b)):
        assert not holds_on_box(algebra, false, bounds, moves), (false, bounds, moves)
    assert_inside(Enclosures(algebra.atoms, box).of(algebra.value(term)), expected, term)
    with suppress(*NO_OPINION):
        plain = Algebra(algebra.atoms)  # an equation among the facts holds at the point alone
        smooth = Enclosures(algebra.atoms, box, smooth=True)
        smooth.of(plain.value(term))
        rate = smooth.of(slope(algebra.atoms, plain.value(term), plain.value(a).as_atom()))
        assert_inside(rate, scope.scalar(m.gradient(m.function(a, term), a)), term)


def assert_agreement(compare, batches, size):
    counts = Counter()

    @settings(derandomize=True, max_examples=batches, deadline=None, database=None)
    @given(st.randoms(use_true_random=True))
    def agree(rng):
        for _ in range(size):
            counts["drawn"] += 1
            with suppress(*NO_OPINION):
                compare(rng)
                counts["compared"] += 1

    agree()
    assert counts["compared"] > counts["drawn"] / 4


def test_a_normal_form_has_the_value_of_its_term():
    assert_agreement(compare_normal_form, 40, 20)


def test_an_enclosure_holds_the_value_and_the_slope_and_shows_no_false_sign():
    assert_agreement(compare_enclosure, 30, 20)
