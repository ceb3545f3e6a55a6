"""A small report with each kind of verdict, from the real engine."""

import json

import pytest

from verify.engine import check
from verify.properties import square_integrable
from verify.report.as_json import to_json
from verify.terms import OUTCOMES, REAL, Hypothesis, Lemma, Map, Space, Step
from verify.terms.build import all_of, elementary, equal, expectation, inner, named, norm, variable

H = Space("H")
a, b = variable("a"), variable("b")
x, y, f = variable("x", H), variable("y", H), variable("f", Map(H, H))
Z = variable("Z", Map(OUTCOMES, REAL))


def lemma(id, claim, *hypotheses, **more):
    return Lemma(id, tuple(map(Hypothesis, hypotheses)), claim, **more)


LEMMAS = [
    lemma("young", 2 * inner(x, y) <= norm(x) ** 2 + norm(y) ** 2),
    lemma("slip", a * b >= 0, a > 0, b > 0, steps=(Step(a + b > 0), Step(a >= b), Step(a > 1, given=(a > 2,)))),
    lemma("false", norm(f(x)) <= a, a >= 1),
    lemma("surd", a < 1, equal(a**2, 2)),
    lemma("empty", a > 5, a > 1, a < 0),
    lemma("never", elementary("sqrt", a) > 1, a < 0),
    lemma("named", named("c", a**2) >= 0),
    lemma("chance", expectation(Z) >= 1, all_of([square_integrable(Z), expectation(Z) >= 0])),
]


@pytest.fixture(scope="session")
def written():
    return to_json(check(LEMMAS, trials=300, jobs=1, evidence=True))


@pytest.fixture
def report(written):
    return json.loads(written)
