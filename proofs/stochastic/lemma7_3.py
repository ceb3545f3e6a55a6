"""The lecture's Lemma 7.3.

The estimates are unbiased given the iterates so far, as an earlier slide assumes. Without that the
lemma is false (erratum 22). G bounds both g_i and ∇R(w_i), D bounds ‖w_i − z‖, and z is not random.
The trivial cases G = 0, D = 0 and δ = 1 are left out. The hypothesis on ε_i only names the noise.
"""

from verify.symbolic import (
    Function,
    Lemma,
    P,
    Reals,
    Scalar,
    Statement,
    Vector,
    all_of,
    almost_surely,
    cite,
    conditional,
    convex,
    differentiable,
    eq,
    forall,
    function,
    grad,
    has_mean,
    inner,
    known_at,
    log,
    natural,
    norm,
    omega,
    reals,
    sqrt,
    summation,
)

from ..definitions import H
from .azuma import azuma
from .expectations import likelier, renamed
from .lemma7_2 import lemma7_2
from .noise import noise

R = H.function("R")
W, g, z = H.random_sequence("w"), H.random_sequence("g"), H.vector("z")
epsilon = Reals.random_sequence("epsilon")
G, D, delta, i, t = reals("G D delta i t")
w, estimate, eta = W[i](omega), g[i](omega), 1 / sqrt(t)
before_t, steps = [natural(i), i <= t - 1], (i, 0, t - 1)
formula = inner(estimate - grad(R, w), z - w)


def at_each_step(statement: Statement) -> Statement:
    return forall(i, almost_surely(statement), given=before_t)


def is_tame(X: Function[Vector, Scalar]) -> Statement:
    """Bounded and centred, as Azuma's inequality asks."""
    return all_of(
        almost_surely(abs(X(omega)) <= 2 * G * D), has_mean(X), almost_surely(eq(conditional(X, i)(omega), 0))
    )


setting = (convex(R), differentiable(R), natural(t), t >= 1, G > 0, D > 0, delta > 0, delta < 1)
iterates = (
    at_each_step(eq(W[i + 1](omega), w - eta * estimate)),
    at_each_step(norm(estimate) <= G),
    at_each_step(norm(grad(R, w)) <= G),
    at_each_step(norm(w - z) <= D),
)
risk = summation(R(w), steps) / t
radius = 2 * G * D * sqrt(2 * t * log(1 / delta))
deviation = 2 * G * D * sqrt(2 * log(1 / delta)) / sqrt(t)
excess = D**2 / (2 * sqrt(t)) + G**2 / (2 * sqrt(t)) + deviation
bound = R(z) + excess

d, e, q, r, u, v = reals("d e q r u v")
equal_squares = Lemma("equal-squares", "Nonnegative numbers with equal squares are equal")
equal_squares.assume(u >= 0, v >= 0, eq(u**2, v**2))
equal_squares.claim(eq(u, v))

root_product = Lemma("root-product", "The root of a product")
root_product.assume(u >= 0, v >= 0)
root_product.claim(eq(sqrt(u * v), sqrt(u) * sqrt(v)), by=cite(equal_squares, u=sqrt(u * v), v=sqrt(u) * sqrt(v)))

adding_up = Lemma("sgd-terms", "The three terms in the bound on the average risk")
adding_up.assume(u > 0, eq(t, u**2), eq(q, u * v), d <= D**2, e <= 2 * G * D * q)
adding_up.assume(r <= d / (2 * u) + G**2 / (2 * u) + e / t)
adding_up.claim(r <= D**2 / (2 * u) + G**2 / (2 * u) + 2 * G * D * v / u)

lemma7_3 = Lemma("lecture-lemma7.3", "The average risk of stochastic gradient descent, with probability 1 − δ")
lemma7_3.assume(*setting, *iterates, forall(i, known_at(W[i], i), given=[natural(i), i <= t]))
lemma7_3.assume(at_each_step(eq(conditional(g[i], i)(omega), grad(R, w))), at_each_step(eq(epsilon[i](omega), formula)))
lemma7_3.claim(P(risk <= bound) >= 1 - delta)

with lemma7_3.given(*before_t):
    move = function(omega, sqrt(t) * (w - W[i + 1](omega)))
    lemma7_3.have(almost_surely(eq(estimate, move(omega))))
    lemma7_3.have(known_at(g[i], i + 1))
    lemma7_3.have(has_mean(g[i]))
    lemma7_3.have(known_at(epsilon[i], i + 1))
    written_out = function(omega, formula)
    lemma7_3.have(is_tame(written_out), by=cite(noise, R=R, w=W[i], g=g[i], z=z, G=G, D=D, i=i))
    lemma7_3.have(is_tame(epsilon[i]), by=cite(renamed, X=written_out, Y=epsilon[i], a=2 * G * D, k=i))
total = summation(epsilon[i](omega), steps)
lemma7_3.have(P(total <= radius) >= 1 - delta, by=cite(azuma, Z_=epsilon, R=2 * G * D, t=t, delta=delta))

path = function(i, w)
start = norm(path[0] - z) ** 2
lemma7_3.have(start <= D**2)
lemma7_3.have(eq(summation(formula, steps), total))
lemma7_3.have(
    risk <= R(z) + start / (2 * sqrt(t)) + G**2 / (2 * sqrt(t)) + total / t,
    by=cite(lemma7_2, R=R, w_=path, g_=function(i, estimate), z=z, G=G, t=t),
)
lemma7_3.have(log(1 / delta) > 0, by=cite("log-linear", x=1 / delta))
root, joint_root = sqrt(2 * log(1 / delta)), sqrt(2 * t * log(1 / delta))
lemma7_3.have(eq(joint_root, sqrt(t) * root), by=cite(root_product, u=t, v=2 * log(1 / delta)))
with lemma7_3.given(total <= radius):
    terms = cite(adding_up, r=risk - R(z), d=start, e=total, G=G, D=D, t=t, u=sqrt(t), v=root, q=joint_root)
    lemma7_3.have(risk <= bound, by=terms)
lemma7_3.have(
    P(total <= radius) <= P(risk <= bound),
    by=cite(likelier, X=function(omega, total), Y=function(omega, risk), a=radius, b=bound),
)

erratum22 = Lemma("erratum-22", "Lemma 7.3 without unbiased estimates", erratum=True)
erratum22.assume(*setting, *iterates)
erratum22.claim(P(risk <= bound) >= 1 - delta)
