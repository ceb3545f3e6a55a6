"""Each rule of logic, tried without its side condition."""

from dataclasses import replace

import pytest
from flint import fmpq

from verify.kernel import Citation, Combination, Inference, Multiple, Product, Rejected, Theorem, check
from verify.kernel.logic import continuity_demand, indicator_meaning, induction_premises
from verify.properties import meaning, smooth
from verify.prover import derive
from verify.terms import REAL, Goal, Map, Op, Space, Term, as_term, euclidean
from verify.terms.build import (
    FALSE,
    any_of,
    differentiable_at,
    equal,
    exists,
    forall,
    function,
    gradient,
    integrable,
    natural,
    negation,
    norm,
    variable,
)

a, b = variable("a"), variable("b")
ONE = fmpq(1)
assume = derive.assume


def accept(proof, *hypotheses, theorems=None):
    """Check a proof that assumes the hypotheses."""
    together = Term(Op.AND, hypotheses)
    for part in derive.parts(assume(together)):
        proof = derive.detach(derive.discharge(part.conclusion, proof), part)
    return check(Goal(hypotheses, proof.conclusion), derive.discharge(together, proof), theorems or {})


def nonnegative_square(root):
    goal = root * root >= 0
    falsity = Combination((Product(ONE, (assume(negation(goal)),)), Product(ONE, squares=(root,))))
    return derive.by_contradiction(goal, falsity)


def test_a_correct_certificate_is_accepted():
    assert accept(derive.generalize(a, nonnegative_square(a))).rules == {"logic", "algebra", "order"}


positive, some = a > 0, exists(a, a > 0)
always_positive = forall([a], positive, [natural(a)])
next_positive = induction_premises(always_positive)[1]
WRONG = {
    "an undischarged assumption": (assume(positive), []),
    "generalising a hypothesis": (derive.generalize(a, assume(positive)), [positive]),
    "generalising one occurrence": (
        Inference("generalize", forall([b], a * b >= 0), (nonnegative_square(a),), (a,)),
        [],
    ),
    "a witness that escapes": (Inference("obtain", positive, (assume(some), assume(positive)), (a,)), [some]),
    "a witness that is not new": (
        Inference("obtain", FALSE, (assume(some), derive.absurd(assume(positive), assume(negation(positive)))), (a,)),
        [some, negation(positive)],
    ),
    "a wrong witness": (Inference("witness", some, (assume(b > 0),), (as_term(1),)), [b > 0]),
    "a missing case": (
        Inference("cases", positive, (assume(any_of([positive, b > 0])), derive.discharge(positive, assume(positive)))),
        [any_of([positive, b > 0])],
    ),
    "picking from a disjunction": (
        Inference("pick", positive, (assume(any_of([positive, b > 0])),)),
        [any_of([positive, b > 0])],
    ),
    "a contradiction without falsity": (
        Inference("contradiction", b > 0, (assume(positive),), (negation(b > 0),)),
        [positive],
    ),
    "another normal form": (Inference("normal form", a > 0, (assume(a >= 0),)), [a >= 0]),
    "an unproved fact in the normal form": (
        Inference("normal form", b > 0, (assume(positive),), using=(assume(equal(a, b)),)),
        [positive],
    ),
    "no strict term": (
        Combination((Product(ONE, (assume(a >= 0),)), Product(ONE, (assume(a <= 0),)))),
        [a >= 0, a <= 0],
    ),
    "a square as the strict term": (Combination((Product(ONE, squares=(as_term(0),)),)), []),
    "a zero weight": (Combination((Product(fmpq(0)),)), []),
    "a negative weight": (Combination((Product(ONE), Product(-ONE))), []),
    "an inequality as an equation": (
        Combination((Product(ONE),), (Multiple(assume(as_term(1) >= 0), as_term(-1)),)),
        [as_term(1) >= 0],
    ),
    "dividing by what may be zero": (
        Combination((Product(ONE),), (Multiple(assume(equal(a, 0)), -1 / a),)),
        [equal(a, 0)],
    ),
    "a zeroth power": (Inference("chain rule", differentiable_at(function(a, (1 / a) ** 0), 0)), []),
    "a kink": (Inference("chain rule", differentiable_at(function(a, norm(a)), b)), []),
    "coordinates in any space": (Inference("coordinates", positive, terms=(variable("x", Space("H")),)), []),
    "induction with no base case": (Inference("induction", always_positive, (assume(next_positive),)), [next_positive]),
    "induction over the reals": (
        Inference("induction", forall([a], positive), (assume(as_term(0) > 0), assume(next_positive))),
        [as_term(0) > 0, next_positive],
    ),
    "a fraction as a natural number": (Inference("numeral", natural(fmpq(1, 2))), []),
    "a negative natural number": (Inference("numeral", natural(-1)), []),
    "an indicator of another event": (Inference("indicator", indicator_meaning(b > 0), terms=(positive,)), []),
    "a rule that does not exist": (Inference("obvious", positive), []),
    "a result that is not proved": (Citation("prop14", positive), []),
    "a rule with no statement": (Citation("logic", positive), []),
    "a wrong instance": (replace(derive.rule("triangle", u=a, v=b), conclusion=positive), []),
    "specialising a known dimension": (Citation("pi", FALSE, spaces=((euclidean(2), REAL),)), []),
}


@pytest.mark.parametrize("name", WRONG)
def test_a_wrong_inference_is_rejected(name):
    proof, hypotheses = WRONG[name]
    with pytest.raises(Rejected):
        accept(proof, *hypotheses)


def test_a_certificate_proves_only_its_own_goal():
    theorem = accept(nonnegative_square(a))
    with pytest.raises(Rejected, match="another statement"):
        check(Goal((), a >= 0), theorem.certificate)


def test_only_a_theorem_from_the_kernel_can_be_cited():
    real, false = accept(nonnegative_square(a)), Goal((), FALSE)
    assert check(real.goal, Citation("t", meaning(real.goal)), {"t": real}).citations == {"t"}
    for forged in (replace(real, goal=false), Theorem(false, real.certificate, {}, frozenset())):
        with pytest.raises(Rejected, match="not proved"):
            check(false, Citation("t", meaning(false)), {"t": forged})


def test_continuity_asks_for_the_divisor_and_the_domain():
    f = variable("f", Map(REAL, REAL))
    demand = continuity_demand(integrable(function(a, gradient(f, a) / a), 0, 1), [smooth(f, b)])
    assert {Op.NE, Op.MEMBER} <= {term.op for term in demand.subterms()}
    with pytest.raises(Rejected):
        accept(Inference("continuity", integrable(function(a, 1 / a), 0, 1), (derive.TRUTH,)))


def test_a_certificate_may_be_deeper_than_the_stack():
    proof = nonnegative_square(a)
    for _ in range(5000):
        proof = Inference("pick", proof.conclusion, (derive.join([proof]),))
    assert accept(proof).goal.conclusion is proof.conclusion


def test_a_node_cannot_rest_on_itself():
    circular = Inference("normal form", a > a)
    object.__setattr__(circular, "premises", (Inference("normal form", a > a, (circular,)),))
    with pytest.raises(Rejected):
        accept(circular)
