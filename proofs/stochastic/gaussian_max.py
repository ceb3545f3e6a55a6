"""The expected maximum of k standard normal variables.

Normality is stated by all that the chain uses of it: X_i has an expectation, and E exp(X_i) ≤ exp(½).
The chain gives log k + ½. The printed log k fails for X_2 = −X_1. M_i is the maximum of X_1, …, X_i.
A finite list is made a sequence by repeating its last term.
"""

from verify.symbolic import (
    E,
    Lemma,
    Rational,
    Reals,
    Scalar,
    all_of,
    almost_surely,
    cite,
    eq,
    exp,
    forall,
    function,
    has_mean,
    log,
    maximum,
    natural,
    omega,
    reals,
    summation,
)

from .expectations import below_log, jensen_log

X, M = Reals.random_sequence("X"), Reals.random_sequence("M")
a, b, c, i, k, n = reals("a b c i k n")
from_one = [natural(i), i >= 1]
half = Rational(1, 2)


def exponentials(count: Scalar) -> Scalar:
    return summation(exp(X[i](omega)), (i, 1, count))


recursion = (
    almost_surely(eq(M[1](omega), X[1](omega))),
    forall(i, almost_surely(eq(M[i + 1](omega), maximum(M[i](omega), X[i + 1](omega)))), given=from_one),
)

of_two = Lemma("exp-of-max", "The exponential of a maximum is at most the sum of the exponentials")
of_two.assume(eq(c, maximum(a, b)))
of_two.claim(exp(c) <= exp(a) + exp(b))

of_many = Lemma("exp-of-running-max", "The same, for the maximum of several variables")
of_many.assume(natural(k), *recursion)
of_many.claim(exp(M[k + 1](omega)) <= exponentials(k + 1))
with of_many.given(natural(n)):
    old, new, following = M[n + 1](omega), X[n + 2](omega), M[n + 2](omega)
    of_many.have(exp(following) <= exp(old) + exp(new), by=cite(of_two, a=old, b=new, c=following))
    with of_many.given(exp(old) <= exponentials(n + 1)):
        of_many.have(exp(following) <= exponentials(n + 2))

gaussian_max = Lemma("lecture-gaussian-max", "The expected maximum of normal variables")
gaussian_max.assume(
    natural(k),
    k >= 1,
    forall(i, has_mean(X[i]), given=from_one),
    forall(i, has_mean(function(omega, exp(X[i](omega)))), given=from_one),
    forall(i, E(exp(X[i](omega))) <= exp(half), given=from_one),
    *recursion,
)
largest, total = M[k](omega), exponentials(k)
gaussian_max.claim(all_of(has_mean(M[k]), E(largest) <= log(k) + half))

with gaussian_max.given(natural(n)):
    gaussian_max.have(has_mean(M[n + 1]))
gaussian_max.have(has_mean(M[k]))
gaussian_max.have(exp(largest) <= total, by=cite(of_many, X_=X, M_=M, k=k - 1, omega=omega))
gaussian_max.have(all_of(total > 0, largest <= log(total)), by=cite(below_log, a=largest, b=total))
gaussian_max.have(log(total) <= total, by=cite("log-linear", x=total))
gaussian_max.have(has_mean(function(omega, log(total))))
gaussian_max.have(eq(log(exp(largest)), largest), by=cite("log-of-exp", x=largest))
moments = summation(E(exp(X[i](omega))), (i, 1, k))
gaussian_max.have(eq(E(total), moments))
gaussian_max.have(moments <= k * exp(half))
jensen = cite(jensen_log, Z=function(omega, total))
gaussian_max.have(moments > 0, by=jensen)
(
    gaussian_max.chain(E(largest))
    .eq(E(log(exp(largest))))
    .le(E(log(total)))
    .le(log(moments), by=jensen)
    .le(log(k * exp(half)), by=cite("log-tangent", x=k * exp(half), y=moments))
    .eq(log(k) + half, by=cite("log-product", x=k, y=exp(half)))
)
