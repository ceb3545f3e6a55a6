"""What statements mean. Trusted.

definitions  each property (LG, PL, convex…) and each kind of set, defined once
definedness  the conditions that a division, root, infimum, gradient or integral brings with it
"""

from verify.properties.definedness import asserted, claimed, conditions, constant_value, demanded, granted, meaning
from verify.properties.definitions import (
    PROPERTIES,
    Property,
    bounded_below,
    bounded_derivative,
    bounded_set,
    coercive,
    conditioned,
    convex,
    convex_set,
    differentiable,
    linear,
    lipschitz,
    minimizer,
    polyak_lojasiewicz,
    positive_semidefinite,
    self_adjoint,
    smooth,
    square_integrable,
    strongly_convex,
    unfold,
)

__all__ = [
    "PROPERTIES",
    "Property",
    "asserted",
    "bounded_below",
    "bounded_derivative",
    "bounded_set",
    "claimed",
    "coercive",
    "conditioned",
    "conditions",
    "constant_value",
    "convex",
    "convex_set",
    "demanded",
    "differentiable",
    "granted",
    "linear",
    "lipschitz",
    "meaning",
    "minimizer",
    "polyak_lojasiewicz",
    "positive_semidefinite",
    "self_adjoint",
    "smooth",
    "square_integrable",
    "strongly_convex",
    "unfold",
]
