"""What makes a certified counterexample believable. It decides nothing: the verdict is already the certifier's.

It finds the case of the goal that the certifier accepted, and evaluates that again with the certifier's functions.

Limits: work stops at a deadline, which is looked at between evaluations. Each of them repeats a part of the
certification, at nearly the same values.

accepted   whether the formulas of a case hold at an instance
reasons    why a hypothesis holds, with exact numbers
functions  why a function has a property
sweeps     both sides as one quantity varies
curves     the graphs of functions of one variable
"""
