"""True statements that differ a little from what a lemma or a hypothesis says."""

from verify.kernel import Theorem
from verify.prover import Failure, Prover
from verify.symbolic import LG, Lemma, Reals, Space, almost_surely, cite, differentiable, eq, inner, norm, omega, real

H = Space("H")
phi, K, L = H.random_map("phi", Reals), Reals.random("K"), real("L")


def lemma(name, claim, *hypotheses, by=None):
    builder = Lemma(name)
    builder.assume(*hypotheses)
    builder.claim(claim, by=by)
    return builder.statement()


def outcome(statement, known=(), *, thorough=False):
    return Prover(known).prove(statement, None, thorough=thorough, seconds=120)


def test_an_almost_sure_property_gives_the_sign_of_a_fixed_constant():
    assert isinstance(outcome(lemma("zero", eq(L, 0), almost_surely(LG(phi[omega], L)), L <= 0)), Theorem)
    assert isinstance(outcome(lemma("positive", L > 0, almost_surely(LG(phi[omega], L)))), Failure)


def test_a_cited_lemma_takes_the_random_constant_that_is_known():
    claim = almost_surely(differentiable(phi[omega]))
    cited = lemma("cited", claim, almost_surely(LG(phi[omega], K(omega))))
    doubled = almost_surely(LG(phi[omega], 2 * K(omega)))
    theorem = outcome(lemma("doubled", claim, doubled, by=cite("cited", phi=phi, K=K)), [cited])
    assert "cited" in theorem.citations


def test_three_directions_in_a_plane_are_not_nearly_orthogonal():
    x, y, z = Space("E", dimension=2).vectors("x y z")
    overlap = inner(x, y) ** 2 + inner(y, z) ** 2 + inner(z, x) ** 2
    statement = lemma("directions", 4 * overlap >= 3, *(eq(norm(v), 1) for v in (x, y, z)))
    assert isinstance(outcome(statement, thorough=True), Theorem)
