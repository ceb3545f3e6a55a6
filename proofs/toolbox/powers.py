"""Natural powers, each by induction."""

from verify.symbolic import eq, exp, natural, reals

from .elementary import fact

p, q, k = reals("p q k")

POWERS = (
    fact("power-nonnegative", "A power of a nonnegative number", q**k >= 0, q >= 0, natural(k)),
    fact("power-positive", "A power of a positive number", q**k > 0, q > 0, natural(k)),
    fact("power-below-one", "A power of a number in [0, 1]", q**k <= 1, q >= 0, q <= 1, natural(k)),
    fact("power-increasing", "A power increases with its base", p**k <= q**k, p >= 0, p <= q, natural(k)),
    fact("power-bernoulli", "Bernoulli's inequality", q**k >= 1 + k * (q - 1), q >= 0, natural(k)),
    fact("power-of-square", "A power of a square", eq((q * q) ** k, q**k * q**k), natural(k)),
    fact("power-below-exp", "A power is at most an exponential", q**k <= exp(k * (q - 1)), q >= 0, natural(k)),
)
