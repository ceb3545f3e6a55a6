"""Natural powers, each by induction."""

from verify.symbolic import Lemma, eq, exp, natural, reals

from .elementary import fact

p, q, k = reals("p q k")

POWERS = (
    fact(Lemma("power-nonnegative", "A power of a nonnegative number", standard=True), q**k >= 0, q >= 0, natural(k)),
    fact(Lemma("power-positive", "A power of a positive number", standard=True), q**k > 0, q > 0, natural(k)),
    fact(
        Lemma("power-below-one", "A power of a number in [0, 1]", standard=True), q**k <= 1, q >= 0, q <= 1, natural(k)
    ),
    fact(
        Lemma("power-increasing", "A power increases with its base", standard=True),
        p**k <= q**k,
        p >= 0,
        p <= q,
        natural(k),
    ),
    fact(
        Lemma("power-bernoulli", "Bernoulli's inequality", standard=True), q**k >= 1 + k * (q - 1), q >= 0, natural(k)
    ),
    fact(Lemma("power-of-square", "A power of a square", standard=True), eq((q * q) ** k, q**k * q**k), natural(k)),
    fact(
        Lemma("power-below-exp", "A power is at most an exponential", standard=True),
        q**k <= exp(k * (q - 1)),
        q >= 0,
        natural(k),
    ),
)
