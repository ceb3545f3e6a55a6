"""Measurements of the product. `python -m benchmarks` runs it beside its peers, and prints the ratios.

Each section measures both sides of its ratios in the same run. The method and its caveats are in docs/benchmark.md.
It needs a system with `fork`.

provers      our prover against Z3, cvc5, SymPy and PEPit
refuters     our refuter against random sampling and Hypothesis; our harness against an mpmath loop
commands     start-up, the library, replay, growth and the cache, by running `verify`
findings     rows and tables
isolation    a new process for each measurement
profiles     where the time goes

`probe`, `classroom`, `stress` and `fuzz` are programs of their own.
"""
