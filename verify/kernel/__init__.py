"""The certificate checker. Trusted, exact, and free of search: only `check` makes a `Theorem`.

A certificate is a natural-deduction proof of `properties.meaning(goal)`. Its leaves are assumptions,
textbook rules and accepted theorems. Its arithmetic is contradictions of one form: a sum of
nonnegative terms, one of them positive, whose normal form is zero. A theorem can be cited only after
it was accepted, so no circle of citations can form.

polynomial   exact polynomials and quotients, with their size limits
atoms        what the normal form leaves whole
algebra      the normal form
calculus     the chain rule, and continuity
intervals    exact intervals, and Arb's bounds on the elementary functions
enclosure    an inequality on a box
certificate  the data
arithmetic   the check of a contradiction
logic        the inferences
measurability  what is known at a time, and has an expectation
rules        the textbook facts
check        the replay
"""

from verify.kernel.certificate import Citation, Combination, Inference, Multiple, Product, Proof, Rejected, premises_of
from verify.kernel.check import Theorem, check
from verify.kernel.rules import RULES, Rule

__all__ = [
    "RULES",
    "Citation",
    "Combination",
    "Inference",
    "Multiple",
    "Product",
    "Proof",
    "Rejected",
    "Rule",
    "Theorem",
    "check",
    "premises_of",
]
