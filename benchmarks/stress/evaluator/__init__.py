"""A second opinion on what a statement means. Of `verify` it imports only the terms and the types of an instance.

A statement is evaluated in one world: values for its variables, and a finite probability space. Numbers are fractions,
with an error bound once mpmath or a numerical method has touched them. Quantifiers and properties are tried at sample
points, derivatives of formulas are difference quotients, and integrals are quadratures.

Limits: a sampled truth is only likely, an existence statement is never false, and the infimum and prox of a formula
are known only if it is a sum of quadratics.

verdicts    `attack` a proved statement, and `recheck` a counterexample
worlds      values for the variables, drawn at random
instances   a certified instance as a world
formulas    the truth of a formula
meanings    the truth of a property
scope       the value of a term
calculus    derivatives, integrals and limits
functions, regions, sampling, linear, reals   what those are made of
"""

from benchmarks.stress.evaluator.verdicts import Opinion, attack, recheck

__all__ = ["Opinion", "attack", "recheck"]
