"""Does Theorem 20 apply to my model? Certified constants for a given F and f, and what the library then promises.

F and f become lists of operations. Interval differentiation encloses their first two derivatives, F's on a ball D
and f's on the whole space, and matrix bounds turn those into constants. The library's own statements are then
evaluated at the constants, hypothesis by hypothesis. Floats appear only in the sampled estimates and the plot.

The bounds grow loose on a wide ball or a deep network. PL is certified only for a strongly convex f.

arguments, reading, networks    numbers, SymPy formulas and networks, to programs (trusted as readers)
program, findings               programs, and what is known of a hypothesis (trusted)
intervals, functions, jets      enclosures of values and derivatives (trusted)
matrices                        norms and least eigenvalues of interval matrices (trusted)
inner, outer                    the constants of F, and of f (trusted)
theorem                         a lemma's hypotheses and claim at those constants (trusted)
analysis, results               defaults, outward rounding, and the printed result
numeric, sampling, descent      estimates, high-precision descent and its plot
"""

from verify.model.analysis import analyse
from verify.model.arguments import BadModel
from verify.model.descent import Descent, descend, plot
from verify.model.findings import Standing
from verify.model.networks import network
from verify.model.program import Model
from verify.model.reading import formulas
from verify.model.results import Analysis, Check, Constants, Promise, Sampled, Theorem

__all__ = [
    "Analysis",
    "BadModel",
    "Check",
    "Constants",
    "Descent",
    "Model",
    "Promise",
    "Sampled",
    "Standing",
    "Theorem",
    "analyse",
    "descend",
    "formulas",
    "network",
    "plot",
]
