"""Tests a goal on concrete instances, and searches for a counterexample. Untrusted: only the certifier refutes.

A row of genes stands for an instance. Variables get their values one after another, each within the limits that
its hypotheses set, so tight hypotheses are built rather than waited for. Rows are screened in NumPy and improved by
hill climbing; ties and the tightest row are evaluated again in mpmath. A row that seems to fail is made exact,
certified, and shrunk.

The cases of a goal and the steps of a lemma draw the same genes for the same variables, and build them only once.

A goal about chance is first restated for a few outcomes, and each term of a sequence up to a horizon is a variable.

Limits: the certifier's families; quantifiers in hypotheses are screened at probe points; a hypothesis that cannot
be solved for its last variable is met only by chance or by climbing.

settings     the seed, the number of trials, the dimensions and the digits
harness      `run_trials` and `hunt`
search       sampling, climbing and certifying
shrinking    the order of simplicity
realisation  genes to an exact instance
sampler      genes to a batch of instances, within a limit on memory
scoring      how a batch fares against the conclusion
sharing      what other cases and steps have already built
drawing      where each variable's genes lie, and how rows are drawn
recipes      how each variable gets its value
problem      the variables of a case, and what each must meet
ordering     which variable comes first
demands      which functions and sets are worth drawing
unrolling    sequences up to a horizon
scalars, points, equations   choosing one variable
parts        the subterms of formulas, remembered
genes        dice, numbers and profiles, and how genes are varied
formulas, evaluation   formulas and terms on a batch
probes       the points at which a quantifier is judged
series, quadrature, infima   sums, limits, integrals and infima on a batch
fitting      a formula as a member of the families
forms        the worst direction of a quadratic form on L²
nearest      projections, proximal points and subgradients on a batch
families     functions on a batch, with their best constants
boxes        sets on a batch
arithmetic   floats and mpmath behind one interface
"""

import importlib
from typing import TYPE_CHECKING

from verify.refuter.settings import Settings

if TYPE_CHECKING:
    from verify.refuter.harness import Trials, hunt, run_trials
else:

    def __getattr__(name: str) -> object:
        """Loaded on first use, so that a process that runs no trials imports no NumPy."""
        if name not in __all__:
            raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
        return getattr(importlib.import_module(f"{__name__}.harness"), name)


__all__ = ["Settings", "Trials", "hunt", "run_trials"]
