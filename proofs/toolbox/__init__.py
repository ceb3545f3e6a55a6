"""Standard lemmas, which the prover applies without being told to. Each may use those before it."""

from . import combinations, convexity, limits, mean_value, minimizers, operators, smoothness
from .composite import COMPOSITE
from .constants import CONSTANTS
from .elementary import ELEMENTARY
from .finite_sums import FINITE_SUMS
from .first_order import FIRST_ORDER
from .gradient_descent import GRADIENT_DESCENT
from .powers import POWERS
from .projections import PROJECTIONS
from .quadratic import best_step
from .subgradients import SUBGRADIENTS
from .sums import SUMS

TOOLBOX = (
    *ELEMENTARY,
    *POWERS,
    *CONSTANTS,
    best_step,
    mean_value.mean_value_bound,
    mean_value.taylor,
    mean_value.lipschitz_gradient,
    minimizers.minimum_value,
    minimizers.optimality,
    minimizers.fermat,
    convexity.strong_is_convex,
    convexity.convex_tangent,
    convexity.strong_tangent,
    convexity.jensen,
    convexity.growth,
    convexity.strong_is_pl,
    smoothness.descent,
    smoothness.gradient_gap,
    smoothness.curvature,
    smoothness.smooth_two_point,
    smoothness.convex_two_point,
    smoothness.strong_two_point,
    smoothness.cocoercivity,
    operators.coercive_is_positive,
    operators.coercive_norm,
    operators.conditioning,
    operators.energy,
    operators.positive_cocoercive,
    combinations.smooth_sum,
    combinations.convex_sum,
    combinations.strong_sum,
    combinations.smooth_regularised,
    combinations.strong_regularised,
    combinations.lipschitz_composition,
    limits.ball_convex,
    limits.short_steps,
    limits.value_at_limit,
    limits.geometric,
    *FIRST_ORDER,
    *SUBGRADIENTS,
    *PROJECTIONS,
    *COMPOSITE,
    *SUMS,
    *FINITE_SUMS,
    *GRADIENT_DESCENT,
)
