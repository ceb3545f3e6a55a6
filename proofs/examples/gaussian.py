"""The loss of a Gaussian with fixed standard deviations, for two outputs (section 3.3.1).

The paper's constant term is wrong (erratum 12). It changes no gradient and no gap, so the result allows any constant c.
"""

from verify.symbolic import LG, PL, Lemma, all_of, eq, exp, function, inf, log, pi, reals, sqrt

from .plane import z, z_1, z_2

t_1, t_2, sigma_1, sigma_2, sigma_min, sigma_max, c = reals("t_1 t_2 sigma_1 sigma_2 sigma_min sigma_max c")

gaussian_fixed = Lemma("ex-gaussian-fixed", "The Gaussian loss with fixed variance is smooth and PL")
gaussian_fixed.assume(sigma_min > 0)
for deviation in (sigma_1, sigma_2):
    gaussian_fixed.assume(sigma_min <= deviation, deviation <= sigma_max)
iota = gaussian_fixed.define("iota", function(z, (((t_1 - z_1) / sigma_1) ** 2 + ((t_2 - z_2) / sigma_2) ** 2) / 2 + c))
gaussian_fixed.claim(all_of(LG(iota, 1 / sigma_min**2), PL(iota, 1 / sigma_max**2)))

gaussian_fixed.have(eq(inf(iota), c))
gaussian_fixed.have(LG(iota, 1 / sigma_min**2))
gaussian_fixed.have(PL(iota, 1 / sigma_max**2))

t, mean, sigma = reals("t m sigma")
squared = ((t - mean) / sigma) ** 2 / 2

erratum12 = Lemma("erratum-12", "The Gaussian integrand is minus the log of the density", erratum=True)
erratum12.assume(sigma > 0)
erratum12.claim(eq(-log(exp(-squared) / (sqrt(2 * pi) * sigma)), squared + sqrt(2 * pi) * sigma))
