"""Immutable typed terms, kept as the author wrote them. Trusted.

sorts         the types: spaces, operators, maps, sets, formulas
ops           the constructs, and their typing rules
term          the one class of terms
build         short names for building them
substitution  replacing variables and spaces
statements    lemmas, steps, goals and source positions

Anything that ranges over a variable (a sum, integral, expectation, limit or infimum) takes a function term, so only
functions and quantifiers bind.
"""

from verify.terms.ops import Op
from verify.terms.sorts import FORMULA, OUTCOMES, REAL, Family, IllTyped, Map, Operator, Sort, Space, Subset, euclidean
from verify.terms.statements import Branch, Goal, Hypothesis, Lemma, Reason, Source, Step
from verify.terms.substitution import body_at, is_opaque, substitute, unnamed, value_at
from verify.terms.term import Operand, Term, as_term

__all__ = [
    "FORMULA",
    "OUTCOMES",
    "REAL",
    "Branch",
    "Family",
    "Goal",
    "Hypothesis",
    "IllTyped",
    "Lemma",
    "Map",
    "Op",
    "Operand",
    "Operator",
    "Reason",
    "Sort",
    "Source",
    "Space",
    "Step",
    "Subset",
    "Term",
    "as_term",
    "body_at",
    "euclidean",
    "is_opaque",
    "substitute",
    "unnamed",
    "value_at",
]
