"""Well-typed random statements that lie near the boundary of truth.

A statement starts as a fact. Random terms are put in for its variables, and it may be combined with another fact, or
moved under a sum, an expectation or a quantifier. Most are then changed a little, which often makes them false.
Nothing here knows whether a statement is true.

statements  `statement(seed, number)`
sources     the kernel's rules and the toolbox, as facts
facts       further facts, and familiar fallacies
subterms    random terms of each sort
combining   larger statements from smaller ones
changes     small changes
disguises   forms that only an undefined value could make true
"""

from benchmarks.stress.generator.sources import known_lemmas
from benchmarks.stress.generator.statements import CONSTRUCTS, Statement, constructs, statement

__all__ = ["CONSTRUCTS", "Statement", "constructs", "known_lemmas", "statement"]
