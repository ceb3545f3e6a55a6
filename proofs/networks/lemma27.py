"""Repaired (erratum 11): ι(·, z) is integrable and ∇ι(·, z) square-integrable, or I_ι need not be finite.

We ask this for each z. For a measurable LG integrand on ℝˡ that is the same as asking it for z = 0.
The aside λ_ι ≤ L_ι is left out (erratum 5). The print takes inf I_ι from a measurable selection; comparing with each
other point of L² needs none.
"""

from verify.symbolic import (
    LG,
    PL,
    E,
    Lemma,
    Vector,
    all_of,
    almost_surely,
    bounded_below,
    cite,
    class_of,
    differentiable,
    differentiable_at,
    eq,
    forall,
    function,
    grad,
    has_mean,
    implies,
    inf,
    inner,
    norm,
    omega,
    square_integrable,
    version,
)

from ..definitions import H
from ..prop14 import prop14
from .definitions import INTEGRAND, L_iota, iota, lambda_iota, loss, smooth_integrand, v, w
from .remainder import quadratic_remainder

here, origin = iota[omega], H.zero()
X = H.random("X")
V, W = version(v)(omega), version(w)(omega)
pl_integrand = all_of(lambda_iota > 0, almost_surely(PL(here, lambda_iota)))


def slope(point: Vector) -> Vector:
    """The class of ω ↦ ∇ι(ω, point(ω))."""
    return class_of(function(omega, grad(here, version(point)(omega))))


finite = Lemma("integrand-finite", "An LG integrand is integrable along a square-integrable function")
finite.assume(*smooth_integrand, square_integrable(X))
value, gradient = here(X(omega)), grad(here, X(omega))
finite.claim(all_of(has_mean(function(omega, value)), square_integrable(function(omega, gradient))))

at_0, size = grad(here, origin), norm(X(omega)) ** 2
above_value = abs(here(origin)) + abs(inner(at_0, X(omega))) + L_iota / 2 * size
above_gradient = 2 * norm(at_0) ** 2 + 2 * L_iota**2 * size
finite.have(all_of(has_mean(function(omega, here(origin))), square_integrable(function(omega, at_0))))
finite.have(abs(value) <= above_value, by=cite(prop14, f=here, x=origin, y=X(omega)))
finite.have(has_mean(function(omega, value)), by=cite("caratheodory", phi=iota, X=X, Z=function(omega, above_value)))
finite.have(almost_surely(norm(gradient - at_0) ** 2 <= L_iota**2 * size))
finite.have(almost_surely(norm(gradient) ** 2 <= above_gradient))
finite.have(
    square_integrable(function(omega, gradient)),
    by=cite("caratheodory-gradient", phi=iota, L=L_iota, X=X, Z=function(omega, above_gradient)),
)

in_l2 = Lemma("integral-finite", "The integral functional and its slope are finite on L²")
in_l2.assume(*smooth_integrand)
defined_at_v = all_of(has_mean(function(omega, here(V))), square_integrable(function(omega, grad(here, V))))
in_l2.claim(forall(v, defined_at_v))
in_l2.have(defined_at_v, by=cite(finite, X=version(v), **INTEGRAND))
finiteness = cite(in_l2, **INTEGRAND)

tangent = Lemma("integral-tangent", "The error of the integral functional's tangent")
tangent.assume(*smooth_integrand)
error = loss(w) - loss(v) - inner(slope(v), w - v)
tangent.claim(abs(error) <= L_iota / 2 * norm(w - v) ** 2)

pointwise, room = here(W) - here(V) - inner(grad(here, V), W - V), L_iota / 2 * norm(W - V) ** 2
for sign in (1, -1):
    tangent.have(room + sign * pointwise >= 0, by=cite(prop14, f=here, x=V, y=W))
    tangent.have(
        E(room + sign * pointwise) >= 0,
        by=[finiteness, cite("mean-monotone", Z=function(omega, room + sign * pointwise))],
    )

formula = Lemma("integral-gradient", "The gradient of the integral functional")
formula.assume(*smooth_integrand)
formula.claim(all_of(differentiable(loss), forall(v, eq(grad(loss, v), slope(v)))))
formula.have(forall(v, defined_at_v), by=finiteness)
formula.have(abs(error) <= L_iota / 2 * norm(w - v) ** 2, by=cite(tangent, v=v, w=w, **INTEGRAND))
remainder = cite(quadratic_remainder, f=loss, x=v, p=slope(v), c=L_iota / 2)
formula.have(differentiable_at(loss, v), by=remainder)
formula.have(differentiable(loss))
formula.have(eq(grad(loss, v), slope(v)), by=remainder)

gradient_formula = cite(formula, **INTEGRAND)

slopes = Lemma("integral-slopes", "The slope of the integral functional is Lipschitz")
slopes.assume(*smooth_integrand)
slopes.claim(norm(slope(v) - slope(w)) <= L_iota * norm(v - w), by=finiteness)
room = L_iota**2 * norm(V - W) ** 2 - norm(grad(here, V) - grad(here, W)) ** 2
slopes.have(almost_surely(room >= 0))
slopes.have(
    norm(slope(v) - slope(w)) ** 2 <= L_iota**2 * norm(v - w) ** 2,
    by=[finiteness, cite("mean-monotone", Z=function(omega, room))],
)

gap = Lemma("integral-gap", "The slope of a PL integral functional bounds every decrease")
gap.assume(*smooth_integrand, pl_integrand)
room = norm(grad(here, V)) ** 2 / 2 - lambda_iota * (here(V) - here(W))
gap.claim(
    lambda_iota * (loss(v) - loss(w)) <= norm(slope(v)) ** 2 / 2, by=cite("mean-monotone", Z=function(omega, room))
)
gap.have(almost_surely(room >= 0))

inherits_lg = Lemma("integral-lg", "The integral functional inherits LG")
inherits_lg.assume(*smooth_integrand)
inherits_lg.claim(LG(loss, L_iota), by=gradient_formula)
inherits_lg.have(forall(v, defined_at_v), by=finiteness)
inherits_lg.have(differentiable(loss), by=gradient_formula)
(
    inherits_lg.chain(norm(grad(loss, v) - grad(loss, w)))
    .eq(norm(slope(v) - slope(w)), by=gradient_formula)
    .le(L_iota * norm(v - w), by=cite(slopes, v=v, w=w, **INTEGRAND))
)
inherits_lg.have(norm(grad(loss, v) - grad(loss, w)) <= L_iota * norm(v - w))

inherits_pl = Lemma("integral-pl", "The integral functional inherits PL")
inherits_pl.assume(*smooth_integrand, pl_integrand)
inherits_pl.claim(PL(loss, lambda_iota))
floor = loss(v) - norm(slope(v)) ** 2 / (2 * lambda_iota)
inherits_pl.have(forall(v, defined_at_v), by=finiteness)
inherits_pl.have(differentiable(loss), by=gradient_formula)
inherits_pl.have(floor <= loss(w), by=cite(gap, v=v, w=w, lambda_iota=lambda_iota, **INTEGRAND))
inherits_pl.have(bounded_below(loss), by=cite("infimum", f=loss, c=floor))
inherits_pl.have(floor <= inf(loss), by=cite("infimum", f=loss, c=floor))
inherits_pl.have(norm(grad(loss, v)) ** 2 / 2 >= lambda_iota * (loss(v) - inf(loss)), by=gradient_formula)

lemma27 = Lemma("lemma27", "An integral functional inherits LG and PL")
lemma27.assume(*smooth_integrand)
lemma27.claim(
    all_of(
        forall(v, all_of(defined_at_v, eq(grad(loss, v), slope(v)))),
        LG(loss, L_iota),
        implies(pl_integrand, PL(loss, lambda_iota)),
    )
)
lemma27.have(forall(v, defined_at_v), by=finiteness)
lemma27.have(eq(grad(loss, v), slope(v)), by=gradient_formula)
lemma27.have(LG(loss, L_iota), by=cite(inherits_lg, **INTEGRAND))
with lemma27.given(pl_integrand):
    lemma27.have(PL(loss, lambda_iota), by=cite(inherits_pl, lambda_iota=lambda_iota, **INTEGRAND))

erratum5 = Lemma("erratum-5", "Lemma 27's λ_ι is at most L_ι", erratum=True)
erratum5.assume(L_iota >= 0, almost_surely(LG(here, L_iota)), pl_integrand)
erratum5.claim(lambda_iota <= L_iota)

LEMMA27 = (finite, in_l2, tangent, formula, slopes, gap, inherits_lg, inherits_pl, lemma27)
