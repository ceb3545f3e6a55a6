"""Our prover and its peers, on the same goals.

Ours starts from the statement, and finds the facts itself. A peer is handed the instances that the goal needs, in
the coordinates of one dimension. Ours is also run on just those instances.

goals, facts     the goals, and the instances for each
coordinates      a goal as formulas over the reals
ours, smt, algebra, estimation   our prover; Z3 and cvc5; SymPy; PEPit
attempt          one prover's answer
controls         checks that the translation can fail
comparison       the run, its tables and its ratios
"""
