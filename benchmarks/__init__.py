"""Measurements of the product. `python -m benchmarks` prints the ratios."""
