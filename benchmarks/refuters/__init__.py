"""Our refuter and harness, against the programs that one would write without them.

plain        random trials for single goals, in floats or in mpmath
variants     false statements near true ones
near_misses  who finds a counterexample in the time
throughput   trials a second
"""
