"""General lemmas. The prover applies the `standard` ones without being told to. Each may use those before it."""

from .combinations import COMBINATIONS
from .composite import COMPOSITE
from .constants import CONSTANTS
from .convexity import CONVEXITY
from .elementary import ELEMENTARY
from .finite_sums import FINITE_SUMS
from .first_order import FIRST_ORDER
from .gradient_descent import GRADIENT_DESCENT
from .limits import LIMITS
from .mean_value import MEAN_VALUE
from .minimizers import MINIMIZERS
from .operators import OPERATORS
from .powers import POWERS
from .projections import PROJECTIONS
from .quadratic import best_step
from .smoothness import SMOOTHNESS
from .subgradients import SUBGRADIENTS
from .sums import SUMS

TOOLBOX = (
    *ELEMENTARY,
    *POWERS,
    *CONSTANTS,
    best_step,
    *MEAN_VALUE,
    *MINIMIZERS,
    *CONVEXITY,
    *SMOOTHNESS,
    *OPERATORS,
    *COMBINATIONS,
    *LIMITS,
    *FIRST_ORDER,
    *SUBGRADIENTS,
    *PROJECTIONS,
    *COMPOSITE,
    *SUMS,
    *FINITE_SUMS,
    *GRADIENT_DESCENT,
)
