"""Sums of any number of vectors."""

from verify.symbolic import (
    Lemma,
    Reals,
    Scalar,
    Statement,
    always,
    cite,
    convex,
    inner,
    natural,
    norm,
    reals,
    summation,
)

from ..definitions import H, f

gamma, u = Reals.map("gamma", H), H.vector("u")
a, b, i, m, n = reals("a b i m n")
count, total = b + 1 - a, summation(gamma(i), (i, a, b))
limits = natural(a), natural(b + 1), a <= b + 1


triangle = Lemma("sum-triangle", "The triangle inequality for a sum", standard=True)
triangle.assume(*limits)
lengths = summation(norm(gamma(i)), (i, a, b))
triangle.claim(norm(total) <= lengths)
triangle.have(lengths >= 0)
triangle.have(summation(inner(u, gamma(i)), (i, a, b)) <= norm(u) * lengths)
triangle.have(norm(total) ** 2 <= norm(total) * lengths, by=cite("sum-inner", v=total, gamma=gamma, a=a, b=b))

mean_square = Lemma("sum-square", "The square of a mean is at most the mean of the squares", standard=True)
mean_square.assume(natural(a), natural(b), a <= b)
mean_square.claim(norm(total) ** 2 <= count * summation(norm(gamma(i)) ** 2, (i, a, b)))


def below_mean(more: Scalar) -> Statement:
    """For one point and so many more."""
    return (more + 1) * f(summation(gamma(i), (i, a, a + more)) / (more + 1)) <= summation(
        f(gamma(i)), (i, a, a + more)
    )


counted = Lemma("sum-jensen-induction", "Jensen's inequality, one point at a time")
counted.assume(convex(f), natural(a), natural(n))
counted.claim(below_mean(n))
with counted.given(natural(m)):
    so_far, latest = summation(gamma(i), (i, a, a + m)), gamma(a + m + 1)
    counted.have((m + 2) * f((so_far + latest) / (m + 2)) <= (m + 1) * f(so_far / (m + 1)) + f(latest))
    with counted.given(below_mean(m)):
        counted.have(below_mean(m + 1))
counted.have(always(m, below_mean(m)), by="induction")

jensen = Lemma("sum-jensen", "Jensen's inequality for a mean", standard=True)
jensen.assume(convex(f), natural(a), natural(b), a <= b)
jensen.claim(
    f(total / count) <= summation(f(gamma(i)), (i, a, b)) / count, by=cite(counted, f=f, gamma=gamma, a=a, n=b - a)
)

SUMS = (triangle, mean_square, counted, jensen)
