"""The average risk c bounds the risk at the average point, and the least risk: not every R(w_i) is above c.

R need not be differentiable.
"""

from verify.symbolic import (
    Lemma,
    Scalar,
    Statement,
    Vector,
    all_of,
    cite,
    convex,
    eq,
    forall,
    implies,
    natural,
    negation,
    reals,
    summation,
)

from ..definitions import H

R, w = H.function("R"), H.sequence("w")
c, i, k, n, t = reals("c i k n t")


def centre(count: Scalar) -> Vector:
    return summation(w[i], (i, 0, count - 1)) / count


def risks(count: Scalar) -> Scalar:
    return summation(R(w[i]), (i, 0, count - 1))


jensen_sum = Lemma("jensen-sum", "Jensen's inequality for a finite average")
jensen_sum.assume(convex(R), natural(k))
jensen_sum.claim(R(centre(k + 1)) <= risks(k + 1) / (k + 1))
with jensen_sum.given(natural(n)):
    share = 1 / (n + 2)
    jensen_sum.have(eq(centre(n + 2), (1 - share) * centre(n + 1) + share * w[n + 1]))
    jensen_sum.have(R(centre(n + 2)) <= (1 - share) * R(centre(n + 1)) + share * R(w[n + 1]))
    with jensen_sum.given(R(centre(n + 1)) <= risks(n + 1) / (n + 1)):
        jensen_sum.have(R(centre(n + 2)) <= risks(n + 2) / (n + 2))


def all_above(level: Scalar) -> Statement:
    return forall(i, R(w[i]) > level, given=[natural(i), i <= t - 1])


some_term = Lemma("below-average", "Not every term of a sum is above its average")
some_term.assume(natural(t), t >= 1)
some_term.claim(implies(risks(t) <= t * c, negation(all_above(c))))
later = summation(R(w[i]), (i, 1, t - 1))
some_term.have(eq(risks(t), R(w[0]) + later))
with some_term.given(all_above(c)):
    some_term.have(later >= (t - 1) * c)
    some_term.have(R(w[0]) > c)

average = Lemma("lecture-average", "Two lower bounds on the average risk")
average.assume(convex(R), natural(t), t >= 1, eq(c, risks(t) / t))
at_centre, at_best = R(centre(t)) <= c, negation(all_above(c))
average.claim(all_of(at_centre, at_best))
average.have(at_centre, by=cite(jensen_sum, R=R, w_=w, k=t - 1))
average.have(at_best, by=cite(some_term, R=R, w_=w, t=t, c=c))
