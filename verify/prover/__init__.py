"""The search for certificates. Not trusted: whatever it finds goes through the kernel.

A goal is taken apart by its shape down to one relation, which is denied. Lemmas whose property
hypotheses match are applied, universal facts are taken at the points that the formulas mention, and
a linear program looks for products of these facts that add up to a contradiction. The thorough
search also restates the goal, and tries a few kinds of auxiliary point, one at a time, and squares that a
semidefinite program suggests. Any other point must come from the proof, or from a standard lemma.

A goal costs about the same however long its file or proof is: the quick search has only the latest
standard lemmas of its own file, and a step of a long proof is first tried with a few of the steps before it.

lemmas, exchange                    the interface: searching, proving what is cited, and the kernel's check
shelf, steps, presumptions          the lemmas and steps that a goal may use; what it takes for granted
limited, usage                      searches with fewer facts, and counting the facts in a certificate
goals, conditions, matching         goals by their shape; side conditions
contradictions, cases               the order of attempts on a denied relation
context, tables                     known facts; the normal forms that the goals of a lemma share
derive, reify                       certificate nodes; normal forms as terms
tools, saturation, instances        applying lemmas and universal facts, at the points in `mentions`
recognition                         properties that a hypothesis spells out
occasions                           lemmas about finite sums, argmins, and inequalities between gradients
sets, norms, integrals              memberships; Cauchy–Schwarz and its kin; integrals
naturals, induction                 natural numbers
averages, termwise, ranges          sums and expectations
means, outcomes, lebesgue           that an expectation exists; L²
explicit, formulas, identities      functions given by a formula, with `monotonicity` and `witnesses`
boxes, subdivision                  enclosures by ball arithmetic
refutation, arithmetic, equations   contradictions among `rows`; signs; solved equations
weights, linear_program, linear     a vanishing sum, found numerically and solved again exactly
detours                             restated goals: `invariants`, `radicals`, `logarithms` and `moments`
auxiliary                           new points: steps, partial averages, and the discriminant along a line
long_squares, semidefinite, scaling squares of many terms, found numerically where the constants are 1
columns, squares, sampling          what the linear program is offered
"""

from verify.prover.exchange import Exchange
from verify.prover.lemmas import Failure, Prover

__all__ = ["Exchange", "Failure", "Prover"]
