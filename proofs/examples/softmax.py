"""The softmax loss for two classes, of which the first is the target (section 3.3.1).

The paper offers it as an example without claiming that it is PL. Erratum 14 states what its theorems would need,
for one small constant, and with the loss at any w in place of the infimum, which is not attained.
"""

from verify.symbolic import (
    LG,
    PL,
    Lemma,
    Rational,
    Scalar,
    Vector,
    all_of,
    cite,
    exp,
    function,
    grad,
    implies,
    inf,
    log,
    negation,
    norm,
    reals,
    vector,
)

from .plane import plane, z, z_1, z_2

lam, u = reals("lambda u")
loss = function(z, log(exp(z_1) + exp(z_2)) - z_1)


def at_odds(odds: Scalar) -> Vector:
    """Outputs that give the wrong class these odds."""
    return vector(0, log(odds))


softmax_tail = Lemma("softmax-tail", "The softmax loss flattens faster than it falls")
softmax_tail.assume(u > 0, u <= 1)
softmax_tail.claim(
    all_of(loss(at_odds(u)) - loss(at_odds(u / 2)) >= u / 4, norm(grad(loss, at_odds(u))) ** 2 / 2 <= u**2)
)

softmax = Lemma("ex-softmax", "The softmax loss is smooth, but not PL for any constant")
softmax.assume(lam > 0)
iota = softmax.define("iota", loss)
softmax.claim(all_of(LG(iota, Rational(1, 2)), negation(PL(iota, lam))))

softmax.have(LG(iota, Rational(1, 2)))
small = lam / (4 + lam)
near, far = at_odds(small), at_odds(small / 2)
steepness = norm(grad(iota, near)) ** 2 / 2
(
    softmax.chain(steepness)
    .le(small**2, by=cite(softmax_tail, u=small))
    .lt(lam * small / 4)
    .le(lam * (iota(near) - iota(far)), by=cite(softmax_tail, u=small))
)
softmax.have(implies(PL(iota, lam), inf(iota) <= iota(far)))
softmax.have(implies(PL(iota, lam), steepness >= lam * (iota(near) - inf(iota))))
softmax.have(negation(PL(iota, lam)))

erratum14 = Lemma("erratum-14", "The softmax loss is PL with the constant 1/1000", erratum=True)
w = plane.vector("w")
iota = erratum14.define("iota", loss)
erratum14.claim(norm(grad(iota, z)) ** 2 / 2 >= (iota(z) - iota(w)) / 1000)
