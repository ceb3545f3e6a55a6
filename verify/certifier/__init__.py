"""Shows that an instance meets every hypothesis and breaks the conclusion, as written. Trusted.

The goal is split into cases with one claim each. Terms are evaluated in rationals and square roots, or else in Arb
balls. Functions and sets come from families whose properties can be shown on a whole domain. Whatever is in doubt
raises `NotCertified`: nothing is sampled or assumed.

Limits: a function variable is a matrix times one continuous profile for each coordinate. A function given by a formula
has properties only if it is linear, a sum of quadratics, or a spline of one variable. There are no second derivatives.
A sequence follows a recurrence or ends constant. A probability space has two to four outcomes.

counterexample  `certify`, the one entry
outcomes        a goal about chance, restated for a few outcomes
cases           the ways in which a goal can fail
strictness      why an undefined relation decides nothing
instance        the families of functions, sequences and sets
truth           formulas
universal       formulas under ∀
tails, indices  formulas under ∀k ∈ ℕ, and limits
infima, extent  bounds on a formula over the whole space
recognition     formulas under ∀ that spell out a property
nearest         projections and proximal points
sets            membership and inclusion
bounds          properties of functions
evaluation      terms
calculus        derivatives of formulas
polynomials, intervals, matrices, numbers   arithmetic
description     instances as text
"""

from verify.certifier.cases import cases
from verify.certifier.counterexample import Counterexample, certify
from verify.certifier.description import describe
from verify.certifier.instance import WAVES, Function, Functions, Instance, Profile, Recurrence, Region, Sequence
from verify.certifier.numbers import NotCertified, root
from verify.certifier.outcomes import on_outcomes

__all__ = [
    "WAVES",
    "Counterexample",
    "Function",
    "Functions",
    "Instance",
    "NotCertified",
    "Profile",
    "Recurrence",
    "Region",
    "Sequence",
    "cases",
    "certify",
    "describe",
    "on_outcomes",
    "root",
]
