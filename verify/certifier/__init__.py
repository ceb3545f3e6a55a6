"""Shows that an instance meets every hypothesis and breaks the conclusion, as written. Trusted.

The goal is split into cases with one claim each. Terms are evaluated in rationals and square roots, or else in Arb
balls. Functions and sets come from families whose properties can be shown on a whole domain. Whatever is in doubt
raises `NotCertified`: nothing is sampled or assumed.

Limits: a function variable is a matrix times one smooth profile for each coordinate. A function given by a formula
has properties or an infimum only if it is linear or a sum of quadratics. There are no second derivatives.

counterexample  `certify`, the one entry
cases           the ways in which a goal can fail
strictness      why an undefined relation decides nothing
instance        the families of functions and sets
truth           formulas
universal       formulas under ∀
recognition     formulas under ∀ that spell out a property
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
from verify.certifier.instance import WAVES, Function, Instance, Profile, Region
from verify.certifier.numbers import NotCertified, root

__all__ = [
    "WAVES",
    "Counterexample",
    "Function",
    "Instance",
    "NotCertified",
    "Profile",
    "Region",
    "cases",
    "certify",
    "describe",
    "root",
]
