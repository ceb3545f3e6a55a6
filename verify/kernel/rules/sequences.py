"""Natural numbers, finite sums and limits."""

from verify.kernel.rules.rule import Rule, stated
from verify.properties import differentiable
from verify.terms import REAL, Map, Space
from verify.terms.build import (
    all_of,
    converges,
    equal,
    finite_sum,
    forall,
    function,
    implies,
    inner,
    limit,
    natural,
    norm,
    variable,
)

_G, _H = Space("G"), Space("H")
a, b, c, q, i, j = (variable(name) for name in "abcqij")
v, F = variable("v", _H), variable("F", Map(_H, _G))
phi, psi, gamma = variable("phi", Map(REAL, REAL)), variable("psi", Map(REAL, REAL)), variable("gamma", Map(REAL, _H))

_geometric = function(i, c * q**i)
_image = function(i, F(gamma(i)))

RULES = (
    Rule("induction", "Induction on the natural numbers."),
    stated(
        "natural",
        "The natural numbers are nonnegative, discrete, and closed under sums, products and differences.",
        all_of([a >= 0, natural(a + b), natural(a * b), implies(a <= b, natural(b - a)), implies(a < b, a + 1 <= b)]),
        natural(a),
        natural(b),
    ),
    stated("natural-power", "The definition of a natural power.", equal(q ** (a + 1), q * q**a), natural(a)),
    stated("empty-sum", "An empty sum is 0.", equal(finite_sum(gamma, a, b), 0), b < a),
    stated(
        "sum",
        "The definition of a finite sum, from either end.",
        all_of(
            [
                equal(finite_sum(gamma, a, b), finite_sum(gamma, a, b - 1) + gamma(b)),
                equal(finite_sum(gamma, a, b), gamma(a) + finite_sum(gamma, a + 1, b)),
            ]
        ),
        natural(b - a),
    ),
    stated(
        "telescope",
        "A sum of differences telescopes.",
        equal(finite_sum(function(i, gamma(i + 1) - gamma(i)), a, b), gamma(b + 1) - gamma(a)),
        natural(b + 1 - a),
    ),
    stated(
        "sum-monotone",
        "A sum of nonnegative terms is nonnegative.",
        finite_sum(phi, a, b) >= 0,
        natural(a),
        forall([i], phi(i) >= 0, [natural(i), a <= i, i <= b]),
    ),
    stated(
        "sum-inner",
        "An inner product passes under a sum.",
        equal(inner(v, finite_sum(gamma, a, b)), finite_sum(function(i, inner(v, gamma(i))), a, b)),
    ),
    stated(
        "geometric-limit",
        "The powers of a number in [0, 1) tend to 0.",
        all_of([converges(_geometric), equal(limit(_geometric), 0)]),
        q >= 0,
        q < 1,
    ),
    stated(
        "cauchy",
        "Completeness: a Cauchy sequence converges, within the bound on its tail.",
        all_of([converges(gamma), forall([i], norm(limit(gamma) - gamma(i)) <= phi(i), [natural(i)])]),
        forall([i, j], norm(gamma(i + j) - gamma(i)) <= phi(i), [natural(i), natural(j)]),
        forall([i], phi(i) <= psi(i), [natural(i)]),
        converges(psi),
        equal(limit(psi), 0),
    ),
    stated(
        "limit-continuous",
        "A differentiable function is continuous.",
        all_of([converges(_image), equal(limit(_image), F(limit(gamma)))]),
        converges(gamma),
        differentiable(F),
    ),
    stated(
        "limit-monotone",
        "Inequalities pass to the limit.",
        limit(phi) <= limit(psi) + c,
        converges(phi),
        converges(psi),
        forall([i], phi(i) <= psi(i) + c, [natural(i)]),
    ),
)
