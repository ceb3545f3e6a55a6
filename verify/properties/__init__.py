"""What statements mean. Trusted.

definitions  each property (LG, PL, convex…) and each kind of set, defined once
definedness  the conditions that a division, root, infimum, gradient or integral brings with it
readings     a formula with its conditions, as a counterexample and as a proof must take it
events       what a proof needs of an event with a quantifier
null_sets    which almost-sure statements a proof may use at every outcome
"""

from verify.properties.definedness import conditions, constant_value, is_below_zero
from verify.properties.definitions import (
    PROPERTIES,
    Property,
    bounded_below,
    bounded_derivative,
    bounded_set,
    closed_set,
    coercive,
    conditioned,
    continuous,
    continuously_differentiable,
    convex,
    convex_set,
    differentiable,
    has_projection,
    has_prox,
    linear,
    lipschitz,
    minimizer,
    nonempty_set,
    polyak_lojasiewicz,
    positive_semidefinite,
    self_adjoint,
    smooth,
    square_integrable,
    strictly_convex,
    strongly_convex,
    subgradient,
    unfold,
)
from verify.properties.readings import asserted, claimed, demanded, granted, meaning

__all__ = [
    "PROPERTIES",
    "Property",
    "asserted",
    "bounded_below",
    "bounded_derivative",
    "bounded_set",
    "claimed",
    "closed_set",
    "coercive",
    "conditioned",
    "conditions",
    "constant_value",
    "continuous",
    "continuously_differentiable",
    "convex",
    "convex_set",
    "demanded",
    "differentiable",
    "granted",
    "has_projection",
    "has_prox",
    "is_below_zero",
    "linear",
    "lipschitz",
    "meaning",
    "minimizer",
    "nonempty_set",
    "polyak_lojasiewicz",
    "positive_semidefinite",
    "self_adjoint",
    "smooth",
    "square_integrable",
    "strictly_convex",
    "strongly_convex",
    "subgradient",
    "unfold",
]
