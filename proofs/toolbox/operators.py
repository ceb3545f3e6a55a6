from verify.symbolic import (
    BJ,
    UC,
    Lemma,
    adjoint,
    cite,
    coercive,
    eq,
    inner,
    jacobian,
    norm,
    positive_semidefinite,
    reals,
    self_adjoint,
)

from ..definitions import F, G, H
from .quadratic import best_step

A = H.operator("A", H)
x, y = H.vectors("x y")
K, lam, s = reals("K lambda s")

coercive_is_positive = Lemma("coercive-is-positive", "A coercive operator is positive", standard=True)
coercive_is_positive.assume(coercive(A, lam))
coercive_is_positive.claim(positive_semidefinite(A))

coercive_norm = Lemma("coercive-norm", "Coercivity is at most the norm", standard=True)
coercive_norm.assume(coercive(A, lam))
coercive_norm.claim(lam <= norm(A), by="unit-vector")

conditioning = Lemma("conditioning-order", "Conditioning is at most the squared bound", standard=True)
conditioning.assume(UC(F, lam), BJ(F, K))
conditioning.claim(lam <= K**2, by="unit-vector")
with conditioning.given(eq(norm(x), 1)):
    conditioning.chain(lam).le(norm(adjoint(jacobian(F, G.zero()))(x)) ** 2).le(K**2)
    conditioning.have(lam <= K**2)

energy = Lemma("energy-cauchy-schwarz", "Cauchy–Schwarz for a positive operator", standard=True)
energy.assume(self_adjoint(A), positive_semidefinite(A))
xx, xy, yy = inner(A(x), x), inner(A(x), y), inner(A(y), y)
energy.claim(xy**2 <= xx * yy, by=cite(best_step, n=xy**2, L=yy, C=xx / 2))
residual = x - s * xy * y
energy.chain(xy**2 * s - yy / 2 * xy**2 * s**2).eq(xx / 2 - inner(A(residual), residual) / 2).le(xx / 2)
energy.have(xy**2 * s - yy / 2 * xy**2 * s**2 <= xx / 2)

positive_cocoercive = Lemma("positive-cocoercive", "A positive operator is co-coercive", standard=True)
positive_cocoercive.assume(self_adjoint(A), positive_semidefinite(A))
n = norm(A(x)) ** 2
positive_cocoercive.claim(n <= norm(A) * xx, by=cite(best_step, n=n, L=norm(A), C=xx / 2))
step = x - s * A(x)
positive_cocoercive.have(inner(A(A(x)), A(x)) <= norm(A) * n)
positive_cocoercive.have(inner(A(step), step) >= 0)
positive_cocoercive.have(n * s - norm(A) / 2 * n * s**2 <= xx / 2)

OPERATORS = (coercive_is_positive, coercive_norm, conditioning, energy, positive_cocoercive)
