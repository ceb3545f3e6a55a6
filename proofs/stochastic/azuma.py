"""The Azuma–Hoeffding inequality, which is the lecture's Theorem 7.8.

Repaired: |Z_i| ≤ R must hold almost surely. A bound on the mean absolute value is not enough (erratum 20).
The terms count from 0, so Z_i is centred given what is known at time i, and is known at time i + 1.
The trivial cases t = 0, R = 0 and δ = 1 are left out.
"""

from verify.symbolic import (
    E,
    Lemma,
    P,
    Reals,
    Scalar,
    Statement,
    all_of,
    almost_surely,
    cite,
    conditional,
    eq,
    exp,
    forall,
    function,
    has_mean,
    known_at,
    log,
    natural,
    omega,
    reals,
    sqrt,
    summation,
)

from .expectations import tail_bound

R, delta, i, k, n, s, t = reals("R delta i k n s t")

X, Y, W = (Reals.random(name) for name in "XYW")
before, after, growth = (function(omega, exp(s * V(omega))) for V in (X, Y, W))
factor = exp(s**2 * R**2 / 2)

one_step = Lemma("hoeffding-step", "One centred, bounded increment raises an exponential moment only a little")
one_step.assume(known_at(X, k), has_mean(before), has_mean(W), s >= 0)
one_step.assume(almost_surely(abs(W(omega)) <= R), almost_surely(eq(conditional(W, k)(omega), 0)))
one_step.assume(almost_surely(eq(Y(omega), X(omega) + W(omega))))
one_step.claim(all_of(has_mean(after), E(after(omega)) <= factor * E(before(omega))))
product, forecast = exp(s * X(omega)) * exp(s * W(omega)), conditional(growth, k)(omega)
one_step.have(almost_surely(s * W(omega) <= s * R))
one_step.have(almost_surely(exp(s * W(omega)) <= exp(s * R)))
one_step.have(eq(exp(s * Y(omega)), exp(s * X(omega) + s * W(omega))))
one_step.have(eq(exp(s * Y(omega)), product), by=cite("exp", a=s * X(omega), b=s * W(omega)))
one_step.have(has_mean(function(omega, product)))
one_step.have(has_mean(after))
one_step.have(almost_surely(forecast <= factor), by=cite("hoeffding", Z=W, c=R, s=s, k=k))
one_step.have(
    has_mean(function(omega, exp(s * X(omega)) * forecast)), by=cite("tower-product", X=growth, Y=before, k=k)
)
(
    one_step.chain(E(after(omega)))
    .eq(E(product), by=cite("same-random", X=function(omega, product), Y=after, k=k))
    .eq(E(exp(s * X(omega)) * forecast), by=cite("tower-product", X=growth, Y=before, k=k))
    .le(factor * E(before(omega)))
)

Z = Reals.random_sequence("Z")
before_t = [natural(i), i <= t - 1]
known = forall(i, known_at(Z[i], i + 1), given=before_t)
centred = forall(i, almost_surely(eq(conditional(Z[i], i)(omega), 0)), given=before_t)
differences = (known, forall(i, almost_surely(abs(Z[i](omega)) <= R), given=before_t), centred)


def total(count: Scalar | int) -> Scalar:
    return summation(Z[i](omega), (i, 0, count - 1))


def moment_bound(count: Scalar | int) -> Statement:
    power = exp(s * total(count))
    return all_of(has_mean(function(omega, power)), E(power) <= exp(count * s**2 * R**2 / 2))


moment = Lemma("martingale-moment", "The exponential moments of a martingale with bounded differences")
moment.assume(natural(t), s >= 0, *differences)
moment.claim(moment_bound(t))
moment.have(almost_surely(eq(exp(s * total(0)), 1)))
moment.have(moment_bound(0), by=cite("same-random", X=function(omega, 1), Y=function(omega, exp(s * total(0))), k=0))
with moment.given(natural(n), n <= t - 1, moment_bound(n)):
    so_far, following = (function(omega, total(count)) for count in (n, n + 1))
    step = cite(one_step, X=so_far, Y=following, W=Z[n], k=n, s=s, R=R)
    moment.have(almost_surely(eq(total(n + 1), total(n) + Z[n](omega))))
    moment.have(has_mean(function(omega, exp(s * total(n + 1)))), by=step)
    (
        moment.chain(E(exp(s * total(n + 1))))
        .le(factor * E(exp(s * total(n))), by=step)
        .le(factor * exp(n * s**2 * R**2 / 2))
        .eq(exp((n + 1) * s**2 * R**2 / 2), by=cite("exp", a=s**2 * R**2 / 2, b=n * s**2 * R**2 / 2))
    )
    moment.have(moment_bound(n + 1))
with moment.given(natural(n), n <= t):
    moment.have(moment_bound(n))

radius = R * sqrt(2 * t * log(1 / delta))

azuma = Lemma("lecture-azuma", "The Azuma–Hoeffding inequality")
azuma.assume(natural(t), t >= 1, R > 0, delta > 0, delta < 1, *differences)
rate = radius / (t * R**2)
azuma.have(log(1 / delta) > 0)
azuma.have(rate >= 0)
azuma.have(eq(rate * radius, t * rate**2 * R**2 / 2 + log(1 / delta)))
exponent, whole = t * rate**2 * R**2 / 2, function(omega, total(t))
azuma.have(has_mean(whole))
azuma.claim(
    P(total(t) <= radius) >= 1 - delta,
    by=[cite(moment, Z_=Z, R=R, s=rate, t=t), cite(tail_bound, X=whole, s=rate, a=radius, b=exponent, delta=delta)],
)

erratum20 = Lemma("erratum-20", "Azuma–Hoeffding under a bound on the mean absolute value", erratum=True)
erratum20.assume(natural(t), t >= 1, R > 0, delta > 0, delta < 1, known, centred)
erratum20.assume(forall(i, E(abs(Z[i](omega))) <= R, given=before_t))
erratum20.claim(P(total(t) <= radius) >= 1 - delta)
