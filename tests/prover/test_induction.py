import pytest

from verify.engine import library
from verify.engine.cache import Cache
from verify.engine.certificates import Certificates
from verify.kernel import Theorem
from verify.prover import Failure, Prover
from verify.symbolic import (
    LG,
    PL,
    Lemma,
    Reals,
    Space,
    all_of,
    always,
    converges,
    eq,
    grad,
    implies,
    inf,
    limit,
    natural,
    reals,
)

H = Space("H")
f, x = H.function("f"), H.sequence("x")
a, b = Reals.sequence("a"), Reals.sequence("b")
c, k, q, L, mu = reals("c k q L mu")
contracts = always(k, a[k + 1] <= q * a[k] + c)


def lemma(claim, *hypotheses):
    builder = Lemma("lemma")
    builder.assume(*hypotheses)
    builder.claim(claim)
    return builder.statement()


TRUE = {
    "a recursion with noise": lemma(always(k, a[k] <= q**k * a[0] + c / (1 - q)), 0 < q, q < 1, c >= 0, contracts),
    "from 1 on": lemma(q**k <= q, natural(k), k >= 1, 0 <= q, q <= 1),
    "two invariants at once": lemma(
        always(k, all_of(a[k] >= 1, b[k] >= 1)),
        *(a[0] >= 1, b[0] >= 1, always(k, a[k + 1] >= b[k]), always(k, b[k + 1] >= a[k])),
    ),
    "a rate that may be negative": lemma(
        always(k, f(x[k]) - inf(f) <= (1 - mu / L) ** k * (f(x[0]) - inf(f))),
        *(L > 0, LG(f, L), PL(f, mu), always(k, eq(x[k + 1], x[k] - grad(f, x[k]) / L))),
    ),
}


@pytest.mark.parametrize("name", TRUE)
def test_a_simple_induction_is_found(name):
    assert "induction" in Prover(library()).prove(TRUE[name], None, thorough=True, seconds=120).rules


def test_claimed_convergence_is_not_named_as_a_condition():
    assert Prover(()).open_conditions(lemma(all_of(converges(a), limit(a) <= c)), None) == ()
    assert Prover(()).open_conditions(lemma(limit(a) <= c), None) == (converges(a).term,)


def test_a_false_base_case_is_noticed():
    statement = lemma(always(k, a[k] >= 1), always(k, a[k + 1] >= a[k]))
    assert isinstance(Prover(()).prove(statement, None, thorough=False, seconds=60), Failure)


def test_a_certificate_from_another_worker_is_used_and_checked(tmp_path):
    true, exchange = TRUE["two invariants at once"], Certificates(Cache(tmp_path))

    def prove(statement, seconds):
        prover = Prover(()).with_known((), seconds=0, exchange=exchange)
        return prover.prove(statement, None, thorough=False, seconds=seconds)

    assert isinstance(prove(true, 0), Failure)
    assert isinstance(prove(true, 60), Theorem)
    assert isinstance(prove(true, 0), Theorem)  # with no time to search

    false = lemma(a[0] >= 2, a[0] >= 1)
    exchange.put(false, None, exchange.get(true, None))
    assert isinstance(prove(false, 60), Failure)


def test_a_claim_follows_from_what_was_drawn_from_its_denial():
    builder = Lemma("by contradiction")
    builder.assume(a[2] <= 1, implies(c > 0, a[2] > 1))
    builder.claim(c <= 0)
    assert isinstance(Prover(()).prove(builder.statement(), None, thorough=False, seconds=60), Theorem)


def test_a_weakened_step_follows_at_once_and_a_stronger_one_does_not():
    builder = Lemma("steps")
    builder.assume(always(k, a[k + 1] <= a[k]), a[0] <= c)
    builder.claim(c >= c)
    for bound in (c, abs(c) + 1, c - 1):
        builder.have(a[1] <= bound)
    prover, statement = Prover(()), builder.statement()
    assert prover.at_once(statement, 1, seconds=60) is None
    prover.prove(statement, 0, thorough=False, seconds=60)
    assert isinstance(prover.at_once(statement, 1, seconds=60), Theorem)
    assert prover.at_once(statement, 2, seconds=60) is None
