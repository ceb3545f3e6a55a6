"""The soundness cross-check: `python -m benchmarks.stress`. docs/stress.md gives the method.

generator  random statements near the boundary of truth
evaluator  a second opinion on what a statement means
guesses    blind instances for the certifier
checking   one statement before the prover, the refuter and the evaluator
summary    the counts, and what went wrong
"""
